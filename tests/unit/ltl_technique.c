// LTL on the fly, on models that are far too large to enumerate.
#include "check/check.h"
#include "check/techniques.h"
#include "loaded.h"
#include "onthefly/ltl.h"

#define RING                                                                                       \
  "process P(i: 1..40) { var at: 0..2; action go { at := (at + 1) % 3; } }"                        \
  "def moved = exists i in 1..40: P[i].at != 0;"

typedef enum { NO_TRACE, FINITE_TRACE, LASSO_TRACE } TraceShape;

// The check replays whatever trace it shows, and tests its fairness.
static void expect(const char *members, Truth holds, TraceShape shape) {
  Loaded loaded;
  Model *model = load_system(&loaded.spec, &loaded.budget, members);
  CheckOptions options = {
      .threads = 1, .techniques = technique_bit("ltl"), .eager = true, .work = 300000000};
  Result *result = check_model(model, &options);
  const Trace *trace = result->verdicts[0].trace;
  TraceShape got = !trace ? NO_TRACE : trace->loop == NO_LOOP ? FINITE_TRACE : LASSO_TRACE;
  if (result->fault || result->verdicts[0].holds != holds || got != shape) {
    printf("%s: truth %d, shape %d\n", members, result->verdicts[0].holds, got);
    CU_FAIL("not the expected verdict");
  }
  result_free(result);
  loaded_close(&loaded);
}

static void finds_lassos_in_a_vast_graph(void) {
  expect(RING "check G F P[7].at == 1;", TRUTH_FALSE, LASSO_TRACE);
  expect(RING "check F G P[3].at != 2 || F G P[30].at != 1 || F G moved;", TRUTH_FALSE,
         LASSO_TRACE);
  expect(RING "check G (fires(P[2].go) -> F fires(P[9].go));", TRUTH_FALSE, LASSO_TRACE);
  expect(RING "check E (G F P[1].at == 2 && G P[2].at == 0);", TRUTH_TRUE, LASSO_TRACE);
}

static void lassos_are_fair(void) {
  expect(RING "fair weak each P; check F G P[7].at == 1;", TRUTH_FALSE, LASSO_TRACE);
  expect("var x: 0..3; action stay { x := x; } action go when x < 3 { x := x + 1; }"
         "fair weak go; check F G x == 3;",
         TRUTH_TRUE, NO_TRACE);
  const char *flicker = "var on: bool; var done: bool; action flip { on := !on; }"
                        "action end when on { done := true; } check F G done;";
  g_autofree char *weak = g_strconcat(flicker, "fair weak end;", NULL);
  g_autofree char *strong = g_strconcat(flicker, "fair strong end;", NULL);
  expect(weak, TRUTH_FALSE, LASSO_TRACE);
  expect(strong, TRUTH_TRUE, NO_TRACE);
}

static void distances_lead_to_a_deep_prefix(void) {
  expect("process C(i: 1..8) { var n: 0..200; action up when n < 200 { n := n + 1; }"
         "action down when n > 0 { n := n - 1; } }"
         "check G (C[1].n == 150 && C[2].n == 90 -> X C[3].n == 0);",
         TRUTH_FALSE, FINITE_TRACE);
}

static void a_finite_product_is_a_proof(void) {
  expect(RING "check X moved && X X (moved U P[1].at < 2 || P[1].at == 2);", TRUTH_TRUE, NO_TRACE);
  expect("var x: int; var y: int; action a { x := x + 1; } action b { y := y + 2; }"
         "check x + y < 100 U (x + y >= 100 && X x + y > 100);",
         TRUTH_TRUE, NO_TRACE);
}

static void every_start_counts(void) {
  expect("var x: 0..50 = any; action a when x != 37 && x > 0 { x := x == 38 ? 0 : x - 1; }"
         "check F G x == 0;",
         TRUTH_FALSE, LASSO_TRACE);
  expect(RING "var x: bool = any; check E G F (x && moved);", TRUTH_UNKNOWN, NO_TRACE);
}

static void refusals_decide_nothing_wrongly(void) {
  Loaded loaded;
  Model *model = load_system(&loaded.spec, &loaded.budget,
                             "var x: 0..9; action a { x := (x + 1) % 10; } action b { x := 0; }"
                             "fair weak a; check A G F x == 9; check A G F (x == 0 || fires(b));");
  Budget *budget = model->budget;
  for (long refused = 1; budget->failure_countdown == 0; refused += 1 + refused / 60) {
    budget_start_afresh(budget);
    Agenda agenda = {.model = model};
    for (size_t i = 0; i < 2; i++)
      agenda_post(&agenda, (Query){QUERY_FORMULA, .formula = model->properties.items[i].formula});
    budget->failure_countdown = refused;
    void *state = ltl_technique.open(&agenda);
    if (state) {
      ltl_technique.advance(state, 100000000);
      ltl_technique.close(state);
    }
    for (size_t i = 0; i < 2; i++) {
      Truth truth = agenda.queries.items[i].reply.truth;
      CU_ASSERT(truth == (i ? TRUTH_TRUE : TRUTH_FALSE) ||
                (truth == TRUTH_UNKNOWN && budget->failure_countdown <= 0));
    }
    vector_free(budget, &agenda.queries);
    budget->failure_countdown = MAX(budget->failure_countdown, 0);
  }
  loaded_close(&loaded);
}

UNIT_MAIN(UNIT_TEST(finds_lassos_in_a_vast_graph), UNIT_TEST(lassos_are_fair),
          UNIT_TEST(distances_lead_to_a_deep_prefix), UNIT_TEST(a_finite_product_is_a_proof),
          UNIT_TEST(every_start_counts), UNIT_TEST(refusals_decide_nothing_wrongly))
