#include "prove/claims.h"

#include "prove/fair_start.h"
#include "prove/way_out.h"
#include "result/claim.h"
#include "result/outcome.h"

// A question that is beyond the usual effort is a warning. One that the budget cut short leaves the
// run undecided, or a shorter timeout could turn a model error into a success.
static void leave_open(Result *result, const char *doubt) {
  Budget *budget = result->model->budget;
  if (!vector_push(budget, &result->warnings, (Warning){WARNING_VACUOUS, doubt, NULL}) ||
      budget_spent(budget))
    result->cut_short = budget_obstacle(budget);
}

// Only a result that would otherwise confirm every claim is in doubt.
Result *prove_claims(Model *model, const ProveOptions *options) {
  Result *result = prove_model(model, options);
  if (!result)
    return NULL;
  if (model->flow && exit_code_of(result) == EXIT_CONFIRMED && !way_out_settle(model, result))
    leave_open(result, "no run was found that reaches the exit, and there may be none");
  if (has_state_fairness(model) && exit_code_of(result) == EXIT_CONFIRMED &&
      !fair_start_settle(model, result))
    leave_open(result,
               "an initial state may have no fair path, which is an error; 'check' looks further");
  return result;
}
