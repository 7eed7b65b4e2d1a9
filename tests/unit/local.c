// Local CTL, on models that are infinite or far too large to enumerate.
#include "local/local.h"
#include "check/check.h"
#include "check/techniques.h"
#include "loaded.h"

// The processes go round until one of them stops them all.
#define RING                                                                                       \
  "system S { var stopped: bool;"                                                                  \
  "process P(i: 1..40) { var at: 0..2; action go when !stopped { at := (at + 1) % 3; } }"          \
  "action stop when P[1].at == 2 && P[40].at == 1 { stopped := true; }"

#define MINE                                                                                       \
  "net N { place open = 1; place shut = 0; place ore = 0; place coin = 0;"                         \
  "transition dig: open -> open + ore; transition quit: open -> shut;"                             \
  "transition mint: shut -> shut + coin;"

enum { DEFAULT_SEEDS = 40, AMPLE_WORK = 100000000, SLIGHT_WORK = 4000000 };

typedef enum { ANY_EVIDENCE, WITH_TRACE, WITH_LASSO } Showing;

static Result *check_locally(Model *model, Work work) {
  return check_model(
      model, &(CheckOptions){
                 .threads = 1, .techniques = technique_bit("ctl"), .eager = true, .work = work});
}

// The check replays whatever evidence it shows.
static void expect(const char *text, Truth holds, Showing showing) {
  Loaded loaded;
  Result *result = check_locally(loaded_open(&loaded, text),
                                 holds == TRUTH_UNKNOWN ? AMPLE_WORK / 5 : AMPLE_WORK);
  const Trace *trace = result->verdicts[0].trace;
  Showing shown = !trace ? ANY_EVIDENCE : trace->loop == NO_LOOP ? WITH_TRACE : WITH_LASSO;
  if (result->fault || result->verdicts[0].holds != holds || shown < showing) {
    printf("%s: truth %d, evidence %d\n", text, result->verdicts[0].holds, shown);
    CU_FAIL("not the expected verdict");
  }
  result_free(result);
  loaded_close(&loaded);
}

static void a_small_part_settles_a_vast_graph(void) {
  expect(RING "check AG EF P[7].at == 1; }", TRUTH_FALSE, WITH_TRACE);
  expect(RING "check EF (P[9].at == 2 && AX AG P[3].at == 1); }", TRUTH_TRUE, WITH_TRACE);
  expect(RING "check AF stopped; }", TRUTH_FALSE, WITH_LASSO);
  expect(RING "check EG (!stopped && EF stopped); }", TRUTH_TRUE, WITH_LASSO);
  expect(RING "check AX AX EX P[5].at > 0; }", TRUTH_TRUE, ANY_EVIDENCE);
}

static void an_endless_search_does_not_starve_its_neighbour(void) {
  expect("system S { var x: int; action a { x := x + 2; } action b { x := x - 2; }"
         "check EF (x == 40 && (EF x == 7 || EX EF x == -30)); }",
         TRUTH_TRUE, WITH_TRACE);
}

// `n == 0` is the negation of n itself, though the term that is assigned ranges down to -1.
static void a_horizon_keeps_to_the_declared_ranges(void) {
  expect("system S { var n: 0..1; var c: 0..499;"
         "action drop { if n > 0 { n := n - 1; } c := (c + 1) % 500; }"
         "check EF (c == 2 && EX EG n == 0); }",
         TRUTH_TRUE, ANY_EVIDENCE);
}

static void an_empty_siphon_ends_a_search(void) {
  expect(MINE "check EF AG ore == 3; }", TRUTH_TRUE, WITH_TRACE);
  expect(MINE "check AG EF enabled(dig); }", TRUTH_FALSE, WITH_TRACE);
  expect(MINE "check EF AG coin == 0; }", TRUTH_UNKNOWN, ANY_EVIDENCE);
}

static void pumps_are_infinite_paths(void) {
  expect(MINE "check AF shut == 1; }", TRUTH_FALSE, ANY_EVIDENCE);
  expect(MINE "check EG (coin <= ore && EX shut == 1); }", TRUTH_TRUE, ANY_EVIDENCE);
  expect(MINE "check EG (open == 1 && ore < 900); }", TRUTH_FALSE, ANY_EVIDENCE);
  expect(MINE "check EG (open == 1 && AX ore != 900); }", TRUTH_FALSE, ANY_EVIDENCE);
  expect("net N { place p = 0; transition t: -> p when p < 900; check EG !deadlock; }", TRUTH_FALSE,
         ANY_EVIDENCE);
}

static void an_unfair_path_proves_nothing(void) {
  expect(MINE "fair weak quit; check AF shut == 1; }", TRUTH_UNKNOWN, ANY_EVIDENCE);
  expect(RING "fair weak each P; check EG P[1].at == 0; }", TRUTH_UNKNOWN, ANY_EVIDENCE);
  expect(RING "fair weak each P; check EF EG P[1].at == 2; }", TRUTH_TRUE, WITH_TRACE);
}

static void every_start_counts(void) {
  expect("system S { var x: 0..999 = any; action a when x != 737 { x := x / 2; }"
         "check EF AG x == 0; }",
         TRUTH_FALSE, ANY_EVIDENCE);
  expect("system S { var x: 0..999 = any; action a { x := x / 2; } check AF AG x == 0; }",
         TRUTH_TRUE, ANY_EVIDENCE);
}

static void write_formula(GString *text, GRand *random, int depth) {
  static const char *const prefixes[] = {"EG", "AF", "EF", "AG", "EX", "AX", "EG", "!"};
  int choice = g_rand_int_range(random, 0, depth ? 11 : 3);
  int place = g_rand_int_range(random, 0, 4);
  int other = g_rand_int_range(random, 0, 4);
  if (!depth) {
    g_string_append_printf(text, "(p%d %s%d)", place,
                           (const char *[]){"<= ", "!= 1", "<= p"}[choice], other);
    return;
  }
  g_string_append_printf(text, "(%s(", choice < 8 ? prefixes[choice] : choice < 10 ? "" : "A");
  write_formula(text, random, depth - 1);
  if (choice >= 8) {
    g_string_append(text, (const char *[]){" && ", " || ", " U "}[choice - 8]);
    write_formula(text, random, depth - 1);
  }
  g_string_append(text, "))");
}

static char *unbounded_net(uint32_t seed) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  GString *text = g_string_new("net N {");
  for (int i = 0; i < 4; i++)
    g_string_append_printf(text, "place p%d = %d;", i, g_rand_int_range(random, 0, 3));
  for (int i = 0; i < 4; i++) {
    int p[4];
    for (int k = 0; k < 4; k++)
      p[k] = g_rand_int_range(random, 0, 4);
    g_string_append_printf(text, "transition t%d: p%d -> p%d + p%d", i, p[0], p[1], p[2]);
    g_string_append_printf(text, g_rand_int_range(random, 0, 3) ? "; // %d\n" : " when p%d < 12;",
                           p[3]);
  }
  for (int i = 0; i < 6; i++) {
    g_string_append(text, "check ");
    write_formula(text, random, 1 + i / 2);
    g_string_append(text, ";\n");
  }
  g_string_append(text, "}");
  return g_string_free(text, FALSE);
}

// A wrong pump or horizon has a finite refutation, which the plain search finds.
static void agrees_with_the_search_on_unbounded_nets(void) {
  uint32_t seeds = seeds_wanted("LOCAL_SEEDS", DEFAULT_SEEDS);
  unsigned compared = 0;
  unsigned beyond = 0;
  for (uint32_t seed = 1; seed <= seeds; seed++) {
    g_autofree char *text = unbounded_net(seed);
    Loaded loaded;
    Model *model = loaded_open(&loaded, text);
    Result *got = check_locally(model, SLIGHT_WORK);
    Result *right =
        check_model(model, &(CheckOptions){.threads = 1, .no_reduce = true, .work = SLIGHT_WORK});
    for (uint32_t i = 0; i < got->verdict_count; i++) {
      Truth truth = got->verdicts[i].holds;
      Truth known = right->verdicts[i].holds;
      compared += truth != TRUTH_UNKNOWN && truth == known;
      beyond += truth != TRUTH_UNKNOWN && known == TRUTH_UNKNOWN;
      if (got->fault || (truth != TRUTH_UNKNOWN && known != TRUTH_UNKNOWN && truth != known)) {
        printf("seed %u, property %u: %s\n", seed, i, text);
        CU_FAIL("the verdicts differ");
      }
    }
    result_free(got);
    result_free(right);
    loaded_close(&loaded);
  }
  CU_ASSERT(compared > seeds && beyond > 0);
}

static void refusals_decide_nothing_wrongly(void) {
  Loaded loaded;
  Model *model = loaded_open(&loaded, MINE "check EF (ore == 2 && AG ore == 2 && EX coin == 1);"
                                           "check EX AF shut == 1 && AX AF shut == 1; }");
  Budget *budget = model->budget;
  for (long refused = 1; budget->failure_countdown == 0; refused += 1 + refused / 100) {
    budget_start_afresh(budget);
    Agenda agenda = {.model = model};
    for (size_t i = 0; i < 2; i++)
      agenda_post(&agenda, (Query){QUERY_FORMULA, .formula = model->properties.items[i].formula});
    budget->failure_countdown = refused;
    void *state = local_technique.open(&agenda);
    if (state) {
      local_technique.advance(state, AMPLE_WORK);
      local_technique.close(state);
    }
    for (size_t i = 0; i < 2; i++) {
      Truth truth = agenda.queries.items[i].reply.truth;
      CU_ASSERT(truth == (i ? TRUTH_FALSE : TRUTH_TRUE) ||
                (truth == TRUTH_UNKNOWN && budget->failure_countdown <= 0));
    }
    vector_free(budget, &agenda.queries);
    budget->failure_countdown = MAX(budget->failure_countdown, 0);
  }
  loaded_close(&loaded);
}

UNIT_MAIN(UNIT_TEST(a_small_part_settles_a_vast_graph),
          UNIT_TEST(an_endless_search_does_not_starve_its_neighbour),
          UNIT_TEST(a_horizon_keeps_to_the_declared_ranges),
          UNIT_TEST(an_empty_siphon_ends_a_search), UNIT_TEST(pumps_are_infinite_paths),
          UNIT_TEST(an_unfair_path_proves_nothing), UNIT_TEST(every_start_counts),
          UNIT_TEST(agrees_with_the_search_on_unbounded_nets),
          UNIT_TEST(refusals_decide_nothing_wrongly))
