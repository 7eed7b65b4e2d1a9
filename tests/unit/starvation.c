// Whole commands, each run with one of its allocations refused. The run must end undecided or as it
// does otherwise, give no other verdict, and return all its memory. STARVE_EVERY=1 refuses each
// allocation in turn; by default an evenly spread few are.
#include "check/techniques.h"
#include "cli/session.h"
#include "unit.h"

#include <getopt.h>
#include <jansson.h>
#include <limits.h>

enum { USUAL_REFUSALS = 12 };

typedef struct Outing {
  ExitCode code;
  long allocations;
  size_t leaked;
  json_t *document; // or NULL
} Outing;

static Outing run_refusing(const Arguments *arguments, long allocation) {
  Page out = page_new(NULL);
  Session session = {.arguments = arguments, .out = &out, .diagnostics = diagnostics_new()};
  budget_init(&session.budget, 0, 0);
  session.budget.failure_countdown = allocation;
  LoadRequest request = arguments_request(arguments);
  Outing outing = {0};
  if (session_load(&session, &request, &outing.code))
    outing.code = arguments->command->run(&session);
  session_clear(&session);
  outing.allocations = allocation - session.budget.failure_countdown;
  outing.leaked = session.budget.used;
  outing.document = json_loads(out.text->str, 0, NULL);
  page_free(&out);
  return outing;
}

static json_t *member(const json_t *object, const char *key, size_t index) {
  return json_array_get(json_object_get(object, key), index);
}

static bool verdicts_agree(const json_t *starved, const json_t *fed) {
  const json_t *model = NULL;
  const json_t *property = NULL;
  for (size_t m = 0; (model = member(starved, "models", m)); m++)
    for (size_t p = 0; (property = member(model, "properties", p)); p++) {
      const json_t *holds = json_object_get(property, "holds");
      const json_t *original = member(member(fed, "models", m), "properties", p);
      if (json_is_boolean(holds) && !json_equal(holds, json_object_get(original, "holds")))
        return false;
    }
  return true;
}

static void starve_times(const char *line, ExitCode expected, long refusals) {
  g_autofree char *whole = g_strconcat("tense ", line, NULL);
  g_auto(GStrv) words = g_strsplit(whole, " ", -1);
  Arguments arguments;
  Diagnostics *usage = diagnostics_new();
  optind = 0; // glibc then forgets the last command line
  CU_ASSERT_FATAL(arguments_read(&arguments, (int)g_strv_length(words), words, usage));
  Outing fed = run_refusing(&arguments, LONG_MAX);
  CU_ASSERT_EQUAL(fed.code, expected);
  const char *every = g_getenv("STARVE_EVERY");
  long stride = MAX(every ? strtol(every, NULL, 10) : fed.allocations / refusals, 1);
  bool noticed = false;
  for (long allocation = 1; allocation <= fed.allocations; allocation += stride) {
    Outing starved = run_refusing(&arguments, allocation);
    noticed |= starved.code == EXIT_UNDECIDED;
    bool right = (starved.code == EXIT_UNDECIDED || starved.code == expected) && !starved.leaked &&
                 (!arguments.json || starved.document) &&
                 verdicts_agree(starved.document, fed.document);
    if (!right)
      printf("%s, allocation %ld of %ld: exit %d, %zu bytes kept\n", line, allocation,
             fed.allocations, starved.code, starved.leaked);
    CU_ASSERT(right);
    json_decref(starved.document);
  }
  CU_ASSERT(noticed);
  json_decref(fed.document);
  diagnostics_free(usage);
  arguments_clear(&arguments);
}

static void starve(const char *line, ExitCode expected) {
  starve_times(line, expected, USUAL_REFUSALS);
}

static void checking(void) {
  starve("check specs/firefighters.mc -D N=3 -j1 --no-reduce", EXIT_CONFIRMED);
  starve("check specs/mutex.mc -j1 --json", EXIT_CONFIRMED);
  starve("check specs/errors/value-out-of-range.mc -j1", EXIT_CONTRADICTED);
}

static void each_technique(void) {
  for (unsigned i = 0; technique_at(i); i++) {
    g_autofree char *line =
        g_strconcat("check specs/firefighters.mc -D N=3 -j1 --json --technique search --technique ",
                    technique_at(i)->technique->name, NULL);
    starve(line, EXIT_CONFIRMED);
  }
}

static void adopting_a_lasso(void) {
  starve_times("check specs/traps/sliced-lasso.mc -j1 --json --technique ltl", EXIT_CONFIRMED,
               LONG_MAX);
}

static void exploring(void) {
  starve("explore specs/philosophers.mc -j1 --classify --json", EXIT_CONFIRMED);
}

static void explaining(void) {
  starve("explain specs/labelling.mc -j1 --steps", EXIT_CONFIRMED);
}

static void drawing(void) {
  starve("graph specs/mutex.mc -m Mutex -j1 -p no_starvation", EXIT_CONFIRMED);
}

static void proving(void) {
  starve("prove specs/proofs/chain.mc --json", EXIT_CONFIRMED);
}

static void simulating(void) {
  starve("simulate specs/mutex.mc -m Mutex --steps 20 --seed 1 --json", EXIT_CONFIRMED);
}

static void slicing(void) {
  starve("slice specs/programs/gcd.mc --json", EXIT_CONFIRMED);
}

static void following_paths(void) {
  starve("paths specs/programs/gcd.mc -D N=3 --json", EXIT_CONFIRMED);
  starve("paths specs/programs/gcd.mc -D N=2 --concolic a=1,b=2", EXIT_CONFIRMED);
}

UNIT_MAIN(UNIT_TEST(checking), UNIT_TEST(each_technique), UNIT_TEST(adopting_a_lasso),
          UNIT_TEST(exploring), UNIT_TEST(explaining), UNIT_TEST(drawing), UNIT_TEST(proving),
          UNIT_TEST(simulating), UNIT_TEST(slicing), UNIT_TEST(following_paths))
