# One libFuzzer program for each reader: NAME.c is its target, and NAME.seeds is a script that
# fills the folder it is given with our own files, and FOLDER.dict with words for the fuzzer to
# try. What a run finds is left in $(FUZZED).

FUZZ_SECONDS ?= 600
FUZZERS := $(basename $(notdir $(wildcard tests/fuzz/*.seeds)))
FUZZED := $(BUILD)/fuzz

fuzz: $(addprefix fuzz-,$(FUZZERS))

fuzzers:
	+@$(MAKE) -s $(JOBS) BUILD=$(FUZZED) CC=clang $(addprefix $(FUZZED)/tests/fuzz/,$(FUZZERS)) \
	  CFLAGS='-O1 -g -Wno-pass-failed -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'

fuzz-%: fuzzers $(BUILD)/tense
	@mkdir -p $(FUZZED)/corpus/$*
	TENSE=$(BUILD)/tense tests/fuzz/$*.seeds $(FUZZED)/corpus/$*
	G_SLICE=always-malloc $(FUZZED)/tests/fuzz/$* -max_total_time=$(FUZZ_SECONDS) -timeout=20 \
	  -print_final_stats=1 -artifact_prefix=$(FUZZED)/$*- -dict=$(FUZZED)/corpus/$*.dict \
	  $(FUZZ_OPTIONS) $(FUZZED)/corpus/$*

$(BUILD)/tests/fuzz/%: $(BUILD)/tests/fuzz/%.o $(BUILD)/core.a
	$(LINK) -fsanitize=fuzzer $^ $(LIBRARIES) -o $@

# This one runs a whole command. The archive follows the objects that need it.
$(BUILD)/tests/fuzz/result: %: %.o $(filter-out %/main.o,$(CLI)) $(BUILD)/core.a
	$(LINK) -fsanitize=fuzzer $^ $(LIBRARIES) -o $@

.PHONY: fuzz fuzzers
