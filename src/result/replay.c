#include "result/replay.h"

#include <string.h>

bool same_state(const Model *model, const int64_t *a, const int64_t *b) {
  return memcmp(a, b, model_slot_count(model) * sizeof *a) == 0;
}

bool replay_is_initial(const Model *model, Stepper *stepper, const int64_t *state) {
  // Unless an `init` block overwrites a free slot, an initial state is its own start.
  bool in_range = true;
  bool bounded = true;
  for (size_t i = 0; i < model->free_slots.count; i++) {
    uint32_t slot = model->free_slots.items[i];
    bounded = bounded && range_is_bounded(terms_slot_range(model->terms, slot));
    in_range = in_range && range_has(terms_slot_range(model->terms, slot), state[slot]);
  }
  stepper_set(stepper, state);
  if (in_range && stepper_fire(stepper, &model->start) == STEP_DONE &&
      same_state(model, stepper_state(stepper), state))
    return true;
  for (StepOutcome outcome = bounded ? stepper_first_start(stepper) : STEP_DISABLED;
       outcome == STEP_DONE; outcome = stepper_next_start(stepper))
    if (same_state(model, stepper_state(stepper), state))
      return true;
  return false;
}

static bool starts_rightly(const Model *model, Stepper *stepper, const Evidence *evidence) {
  for (size_t i = 0; i < evidence->origin_count; i++)
    if (same_state(model, evidence->origins[i], evidence->trace->start))
      return true;
  return !evidence->origin_count && replay_is_initial(model, stepper, evidence->trace->start);
}

bool replay_has_truth(Stepper *stepper, Term condition, bool truth) {
  int64_t value = 0;
  return stepper_value(stepper, condition, &value) && (value != 0) == truth;
}

static bool take_step(const Model *model, Stepper *stepper, uint32_t action) {
  if (action == NO_ACTION)
    return replay_has_truth(stepper, model->can_step, false);
  return action < model->actions.count &&
         stepper_fire(stepper, &model->actions.items[action]) == STEP_DONE;
}

static const char *walk(const Model *model, Stepper *stepper, const Evidence *evidence,
                        int64_t *loop_state) {
  const Trace *trace = evidence->trace;
  stepper_set(stepper, trace->start);
  for (uint32_t position = 0;; position++) {
    const char *problem = evidence->visit ? evidence->visit(evidence->context, position) : NULL;
    if (problem)
      return problem;
    if (position == trace->length)
      break;
    if (position == trace->loop)
      memcpy(loop_state, stepper_state(stepper), model_slot_count(model) * sizeof *loop_state);
    if (!take_step(model, stepper, trace->actions[position]))
      return "one of its steps cannot be taken";
  }
  if (trace->loop != NO_LOOP &&
      (trace->loop >= trace->length || !same_state(model, loop_state, stepper_state(stepper))))
    return "its loop does not close";
  return replay_has_truth(stepper, evidence->last, true) ? NULL
                                                         : "its last state is not as claimed";
}

const char *replay_evidence(const Model *model, Stepper *stepper, const Evidence *evidence) {
  if (!starts_rightly(model, stepper, evidence))
    return "it starts in the wrong state";
  int64_t *loop_state = budget_alloc(model->budget, model_slot_count(model), sizeof *loop_state);
  if (!loop_state)
    return REPLAY_NO_MEMORY;
  const char *problem = walk(model, stepper, evidence, loop_state);
  budget_free(model->budget, loop_state);
  return problem;
}
