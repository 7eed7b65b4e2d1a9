#include "report/playback.h"

bool playback_begin(Playback *playback, const Model *model, const Trace *trace) {
  *playback = (Playback){.model = model, .trace = trace, .stepper = stepper_new(model)};
  if (!playback->stepper)
    return false;
  stepper_set(playback->stepper, trace->start);
  playback->state = stepper_state(playback->stepper);
  return true;
}

void playback_end(Playback *playback) {
  stepper_free(playback->stepper);
}

bool playback_advance(Playback *playback) {
  if (playback->step == playback->trace->length)
    return false;
  uint32_t action = playback->trace->actions[playback->step++];
  playback->action = action == NO_ACTION ? NULL : &playback->model->actions.items[action];
  playback->change_count = 0;
  if (playback->action) {
    StepOutcome outcome = stepper_fire(playback->stepper, playback->action);
    g_assert(outcome == STEP_DONE);
    playback->changes = stepper_changes(playback->stepper, &playback->change_count);
  }
  return true;
}

bool playback_near_ends(const Playback *playback, uint32_t reach) {
  const Trace *trace = playback->trace;
  uint32_t step = playback->step;
  return step <= reach || trace->length - step <= reach ||
         (trace->loop != NO_LOOP && ABS((int64_t)step - trace->loop) <= reach);
}
