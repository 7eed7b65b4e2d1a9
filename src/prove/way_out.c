#include "prove/way_out.h"

#include "check/no_exit.h"
#include "program/execute.h"
#include "prove/prove.h"
#include "prove/sample.h"

enum { LONGEST_RUN = 1 << 18, MOST_STEPS = 1 << 21 };

// Returns the number of steps, of which the last may have failed.
static uint32_t run_on(const Model *model, Stepper *stepper) {
  uint32_t steps = 0;
  while (steps++ < LONGEST_RUN && !budget_spent(model->budget) &&
         execute_step(stepper, model) == STEP_DONE)
    continue;
  return steps;
}

static bool walks_to_exit(Model *model) {
  StateSample sample;
  Stepper *stepper = state_sample_take(model, &sample) ? stepper_new(model) : NULL;
  bool found = false;
  for (uint32_t i = 0, steps = 0; stepper && !found && i < sample.count && steps < MOST_STEPS;
       i++) {
    if (!sample.starts.items[i])
      continue;
    stepper_set(stepper, state_sample_at(&sample, i));
    steps += run_on(model, stepper);
    found = execute_node(stepper, model) == flow_exit(model->flow);
  }
  stepper_free(stepper);
  state_sample_clear(&sample);
  return found;
}

// Asks the prover about `invariant pc != exit` in place of the model's own properties.
static Truth prove_exit_unreached(Model *model) {
  Property unreached = {.text = "the exit is not reached",
                        .span = model->span,
                        .kind = PROPERTY_INVARIANT,
                        .formula = formula_leaf(model->formulas, OP_ATOM,
                                                term_not(model->terms, no_exit_goal(model)),
                                                "the exit is not reached")};
  Property *own = model->properties.items;
  size_t count = model->properties.count;
  model->properties.items = &unreached;
  model->properties.count = 1;
  Result *result = budget_spent(model->budget) ? NULL : prove_model(model, &(ProveOptions){0});
  Truth holds = result && !result->fault ? result->verdicts[0].holds : TRUTH_UNKNOWN;
  result_free(result);
  model->properties.items = own;
  model->properties.count = count;
  return holds;
}

static bool withdraw_proofs(Result *result) {
  Proof *proof = arena_copy(&result->arena, result->proof, 1, sizeof *proof);
  Attempt *attempts = arena_alloc(&result->arena, result->verdict_count + 1, sizeof *attempts);
  if (!proof || !attempts)
    return false;
  bool reported = no_exit_report(result, NULL);
  for (uint32_t i = 0; i < result->verdict_count; i++)
    if (result->verdicts[i].holds != TRUTH_UNKNOWN)
      attempts[i] = proof->attempts[i];
  proof->attempts = attempts;
  result->proof = proof;
  return reported;
}

bool way_out_settle(Model *model, Result *result) {
  Truth unreached = walks_to_exit(model) ? TRUTH_FALSE : prove_exit_unreached(model);
  return unreached == TRUTH_FALSE || (unreached == TRUTH_TRUE && withdraw_proofs(result));
}
