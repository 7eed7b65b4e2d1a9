#include "result/result.h"

Result *result_new(const Model *model) {
  Result *result = budget_alloc(model->budget, 1, sizeof *result);
  if (result)
    *result = (Result){.model = model, .arena = {.budget = model->budget}};
  return result;
}

void result_free(Result *result) {
  if (!result)
    return;
  Budget *budget = result->arena.budget;
  vector_free(budget, &result->warnings);
  arena_clear(&result->arena);
  budget_free(budget, result);
}

bool verdict_contradicts(const Verdict *verdict) {
  Claim claim = verdict->property->claim;
  return (claim == CLAIM_HOLDS && verdict->holds == TRUTH_FALSE) ||
         (claim == CLAIM_FAILS && verdict->holds == TRUTH_TRUE);
}

void result_fault(Result *result, const char *what, const char *detail) {
  if (result->fault || budget_state(result->model->budget) != BUDGET_LEFT)
    return;
  const char *message = arena_printf(&result->arena, "%s: %s", what, detail);
  result->fault = message ? message : what;
}
