# make [all]     builds tense and libtense    make lint       formatters, linters, -Werror
# make deps      installs Debian packages     make sanitize   the tests under the sanitizers
# make demo      checks an example            make bench      races SPIN and Rumur
# make test      runs every test              make docs       renews the manual's examples
# make install   under PREFIX and DESTDIR     make examples   builds specs/conform
# BUILD=dir      builds in another folder     make mpi        builds tense-mpi
# make fuzz      fuzzes the readers           make coverage   counts the lines that tests reach
# make clean

BUILD ?= build
CFLAGS ?= -O2 -g
MAKEFLAGS += --no-print-directory
# Sub-makes use every processor, unless the caller has chosen a number.
JOBS = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

DEBIAN_PACKAGES := gcc libc6-dev pkg-config flex bison libglib2.0-dev libjansson-dev \
  libexpat1-dev libedit-dev libz3-dev libcunit1-dev python3 graphviz cvc5

ifneq ($(filter deps,$(MAKECMDGOALS)),)

# The other goals go to a second make, which starts once the tools that it asks about are there.
LATER := $(filter-out deps,$(MAKECMDGOALS))
APT := $(if $(filter 0,$(shell id -u)),,sudo) env DEBIAN_FRONTEND=noninteractive apt-get -q
WANTED := $(sort $(DEBIAN_PACKAGES) $(EXTRA_PACKAGES))
INSTALLED := $(shell dpkg-query -Wf '$${db:Status-Status}=$${Package} ' $(WANTED) 2>/dev/null)
MISSING := $(filter-out $(patsubst installed=%,%,$(INSTALLED)),$(WANTED))

deps:
	$(if $(MISSING),$(APT) update && $(APT) install -y --no-install-recommends $(MISSING),@:)
	$(if $(LATER),+@$(MAKE) $(JOBS) $(LATER))

$(LATER): deps
	@:

.PHONY: deps $(LATER)

else

PACKAGES := glib-2.0 jansson expat libedit
WARNINGS := -Wall -Wextra
INCLUDES := -Iinclude -Isrc -I$(BUILD) -D_GNU_SOURCE \
  $(patsubst -I%,-isystem %,$(shell pkg-config --silence-errors --cflags $(PACKAGES)))
LIBRARIES := $(shell pkg-config --silence-errors --libs $(PACKAGES)) -lz3 -lm
# One set of objects serves the program and the shared library. Nothing in them can be replaced at
# load time, so calls are still direct and inlined.
RELOCATABLE := -fPIC -fno-semantic-interposition
COMPILE = $(CC) -std=c11 -fopenmp $(RELOCATABLE) $(WARNINGS) $(INCLUDES) $(CPPFLAGS) $(CFLAGS) -MMD -MP
LINK = $(CC) -fopenmp $(CFLAGS) $(LDFLAGS)

objects = $(patsubst %.c,$(BUILD)/%.o,$(1))
CLI := $(call objects,$(wildcard src/cli/*.c))
MPI := $(call objects,$(wildcard src/mpi/*.c))
CORE := $(filter-out $(CLI) $(MPI),$(call objects,$(wildcard src/*/*.c)))
TEST_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*.c))
TEST_SCRIPTS := $(filter-out tests/test_mpi.py,$(wildcard tests/test_*.py))

all: $(BUILD)/tense library

include embed.mk
-include grammar/grammar.mk
-include src/space/kernels.mk
-include src/html/html.mk
-include tests/naive/naive.mk
-include tests/techniques/techniques.mk
-include tests/bench/bench.mk
-include tests/fuzz/fuzz.mk
-include tests/peers/peers.mk
-include tests/peers/ltlcross.mk
include install.mk
include mpi.mk
include specs/conform/examples.mk

$(BUILD)/tense: $(CLI) $(BUILD)/core.a
	$(LINK) $^ $(LIBRARIES) -o $@

$(BUILD)/core.a: $(CORE)
	@$(RM) $@
	$(AR) rcs $@ $^

# The flags are in this file.
$(CORE): Makefile

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

# One program for each file of unit tests.
$(BUILD)/tests/unit/%: $(BUILD)/tests/unit/%.o $(BUILD)/core.a
	$(LINK) $^ $(LIBRARIES) -lcunit -o $@

# This one runs whole commands. The archive follows the objects that need it.
$(BUILD)/tests/unit/starvation: %: %.o $(filter-out %/main.o,$(CLI)) $(BUILD)/core.a
	$(LINK) $^ $(LIBRARIES) -lcunit -o $@

programs: all examples $(TEST_PROGRAMS)

demo: $(BUILD)/tense
	$< check specs/mutex.mc

test: programs
	@TENSE=$(BUILD)/tense tests/run $(TEST_PROGRAMS) $(TEST_SCRIPTS)

docs: $(BUILD)/tense examples
	TENSE=$< tests/test_docs.py --update

RUFF ?= ruff
MYPY ?= mypy
# A folder that was built with -Werror can serve, and is then not built again.
STRICT ?= $(BUILD)/strict
C_FILES = $(shell find include src specs tests -name '*.[ch]')

lint:
	@clang-format --dry-run --Werror $(C_FILES)
	$(RUFF) check --quiet . && $(RUFF) format --check --quiet .
	$(MYPY) --strict --no-error-summary --cache-dir $(BUILD)/mypy tests/bench specs/conform
	+@$(MAKE) -s $(JOBS) BUILD=$(STRICT) CC=gcc CFLAGS='-O2 -g -Werror' programs mpi tidy

tidy: $(addprefix tidy/,$(filter %.c,$(C_FILES)))

# This also gives clang's own warnings. The analyser's default of 225,000 nodes for each function
# takes several times as long.
tidy/%: $(BUILD)/core.a
	clang-tidy --quiet $* -- -std=c11 -fopenmp $(WARNINGS) $(INCLUDES) $(CPPFLAGS) \
	  -fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=20000

# A sanitizer's own exit code must not pass for one of ours.
SANITIZED := SANITIZED=1 G_SLICE=always-malloc ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99 \
  TSAN_OPTIONS=exitcode=99:ignore_noninstrumented_modules=1 \
  LSAN_OPTIONS=suppressions=$(CURDIR)/tests/leaks.supp:print_suppressions=0

sanitize: sanitize-memory sanitize-threads

sanitize-memory:
	+@$(SANITIZED) $(MAKE) -s $(JOBS) BUILD=$(BUILD)/memory CC=gcc test \
	  CFLAGS='-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all'

# ThreadSanitizer understands the synchronisation of clang's OpenMP library, but not of gcc's.
# Its checks keep some `omp simd` loops from being vectorised, which clang would warn of.
sanitize-threads:
	+@$(MAKE) -s $(JOBS) BUILD=$(BUILD)/threads CC=clang \
	  CFLAGS='-O1 -g -Werror -Wno-pass-failed -fsanitize=thread' \
	  $(BUILD)/threads/tense $(BUILD)/threads/tests/unit/api
	@$(SANITIZED) TENSE=$(BUILD)/threads/tense \
	  tests/run tests/test_threads.py $(BUILD)/threads/tests/unit/api

# Threads would lose counts unless they were atomic. Some tests leave no room to write the counts.
coverage:
	@find $(BUILD)/coverage -name '*.gcda' -delete 2>/dev/null || true
	+@GCOV_ERROR_FILE=/dev/null $(MAKE) -s $(JOBS) BUILD=$(BUILD)/coverage CC=gcc test \
	  CFLAGS='-O1 --coverage -fprofile-update=atomic'
	gcovr -j $(shell nproc) --filter src/ --fail-under-line 90 --print-summary \
	  --output $(BUILD)/coverage/lines.txt $(BUILD)/coverage/src

clean:
	$(RM) -r $(BUILD)

.PHONY: all programs demo test docs lint tidy sanitize sanitize-memory sanitize-threads \
  coverage clean
.SECONDARY:
.DELETE_ON_ERROR:
-include $(shell find $(addprefix $(BUILD)/,src grammar specs tests) -name '*.d' 2>/dev/null)

endif
