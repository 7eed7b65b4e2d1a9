// A run of `prove` whose budget refuses an allocation.
#include "loaded.h"
#include "lower/load.h"
#include "prove/claims.h"
#include "result/outcome.h"
#include "unit.h"

#include <limits.h>
#include <stdlib.h>

// Every allocation is tried only with REFUSAL_STRIDE=1, since a run costs several solvers.
static long stride(void) {
  const char *given = getenv("REFUSAL_STRIDE");
  return given ? strtol(given, NULL, 10) : 151;
}

static void inspect(const Result *result, const char *truths, bool has_error) {
  CU_ASSERT(!result->fault);
  CU_ASSERT(!result->error || has_error);
  for (uint32_t i = 0; i < result->verdict_count; i++) {
    Truth holds = result->verdicts[i].holds;
    CU_ASSERT(holds == TRUTH_UNKNOWN ? result->cut_short != NULL : "?FT"[holds] == truths[i]);
    CU_ASSERT_EQUAL(holds == TRUTH_TRUE, result->proof->attempts[i].derivation != NULL);
    CU_ASSERT_EQUAL(holds == TRUTH_FALSE, result->verdicts[i].trace != NULL);
  }
}

static void survive(const char *text, ProofMethod method, const char *truths, bool has_error) {
  LoadRequest request = {
      .path = "test.mc", .text = text, .with_properties = true, .with_candidates = true};
  bool refused = true;
  for (long allocation = 1; refused; allocation += stride()) {
    Budget budget;
    Spec spec;
    budget_init(&budget, 1 << 30, 0);
    Diagnostics *diagnostics = diagnostics_new();
    CU_ASSERT_FATAL(spec_load(&spec, &request, &budget, diagnostics) == STATUS_OK);
    budget.failure_countdown = allocation;
    Result *result = prove_model(spec.models.items[0], &(ProveOptions){.method = method});
    refused = budget.failure_countdown == 0;
    CU_ASSERT(refused || (result && (has_error ? result->error != NULL : !result->cut_short)));
    if (result)
      inspect(result, truths, has_error);
    result_free(result);
    spec_clear(&spec);
    diagnostics_free(diagnostics);
    CU_ASSERT_EQUAL(budget.used, 0);
  }
}

#define PAIR "system S { var x: int = 0; var y: int = 0; action a { x := x + 1; y := y + 2; } "

static void a_refusal_gives_no_wrong_verdict(void) {
  survive(PAIR "candidate x < 2; invariant x != 3 || y == 6; invariant y < 3; }", METHOD_ANY, "TF",
          false);
  survive(PAIR "invariant x >= 0; invariant x != -1; }", METHOD_INDUCTION, "TT", false);
  survive(PAIR "invariant y != -1; invariant x < 2; }", METHOD_PDR, "TF", false);
  survive(PAIR "action b { assert x < 2; } invariant x >= 0; }", METHOD_ANY, "?", true);
}

static ExitCode prove_without_a_way_out(long refused, long *allocations) {
  Loaded loaded;
  Model *model = loaded_open(&loaded, "program P(x: 0..3) { assume x > 3; return x; }");
  loaded.budget.failure_countdown = refused;
  Result *result = prove_claims(model, &(ProveOptions){0});
  ExitCode code = result ? exit_code_of(result) : EXIT_UNDECIDED;
  *allocations = refused - loaded.budget.failure_countdown;
  result_free(result);
  loaded_close(&loaded);
  return code;
}

static void a_spent_budget_does_not_hide_that_no_run_reaches_the_exit(void) {
  long all = 0, some = 0;
  CU_ASSERT_EQUAL(prove_without_a_way_out(LONG_MAX, &all), EXIT_CONTRADICTED);
  for (long refused = all / 8; refused < all; refused += all / 8)
    CU_ASSERT_NOT_EQUAL(prove_without_a_way_out(refused, &some), EXIT_CONFIRMED);
}

UNIT_MAIN(UNIT_TEST(a_refusal_gives_no_wrong_verdict),
          UNIT_TEST(a_spent_budget_does_not_hide_that_no_run_reaches_the_exit))
