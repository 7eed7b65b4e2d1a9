// Whether the model still disagrees with an answer that `conform` saved.
#include "rerun/pieces.h"

// Whether the action of this name may lead from the stepper's state to the saved one, or be refused
// if that is NULL. `room` is for a state.
static bool allows_answer(Rerun *rerun, const char *name, json_t *answer, int64_t *room) {
  const Model *model = rerun->model;
  Stepper *stepper = rerun->retracer.stepper;
  g_autofree char *misfit = answer ? state_read(&rerun->retracer.reader, answer, room) : NULL;
  bool refused = true, reached = false;
  for (size_t i = 0; i < model->actions.count && !misfit && !reached; i++) {
    if (g_strcmp0(model->actions.items[i].name, name))
      continue;
    StepOutcome outcome = stepper_fire(stepper, &model->actions.items[i]);
    refused &= outcome == STEP_DISABLED;
    if (outcome == STEP_DONE) {
      reached = answer && same_state(model, stepper_state(stepper), room);
      stepper_undo(stepper);
    }
  }
  return answer ? reached : refused;
}

static bool allows_start(Rerun *rerun, json_t *answer, int64_t *room) {
  g_autofree char *misfit = answer ? state_read(&rerun->retracer.reader, answer, room) : NULL;
  return answer && !misfit && replay_is_initial(rerun->model, rerun->retracer.stepper, room);
}

// The implementation is not asked again. A mismatch without a trace is a wrong reset.
char *rerun_mismatch(Rerun *rerun, json_t *saved) {
  bool is_step = saved_get(saved, "trace");
  Trace trace;
  char *problem = is_step ? rerun_trace(rerun, saved_get(saved, "trace"), true, &trace) : NULL;
  int64_t *room = rerun_allocate(rerun, model_slot_count(rerun->model), sizeof *room, &problem);
  if (!room)
    return problem;
  const char *name = saved_text(saved, "action");
  json_t *actual = saved_get(saved, "actual"), *expected = saved_get(saved, "expected");
  if (is_step ? allows_answer(rerun, name, actual, room) : allows_start(rerun, actual, room))
    return g_strdup("the model now allows the implementation's answer");
  if (is_step ? !allows_answer(rerun, name, expected, room) : !allows_start(rerun, expected, room))
    return g_strdup("the model no longer gives the expected answer");
  return NULL;
}
