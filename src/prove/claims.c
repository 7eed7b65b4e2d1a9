#include "prove/claims.h"

#include "prove/fair_start.h"
#include "prove/way_out.h"
#include "result/claim.h"
#include "result/outcome.h"

// Only a result that would otherwise confirm every claim is in doubt.
Result *prove_claims(Model *model, const ProveOptions *options) {
  Result *result = prove_model(model, options);
  if (result && model->flow && exit_code_of(result) == EXIT_CONFIRMED)
    way_out_confirm(model, result);
  if (result && has_state_fairness(model) && exit_code_of(result) == EXIT_CONFIRMED)
    fair_start_confirm(model, result);
  return result;
}
