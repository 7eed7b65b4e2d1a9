// Reads a piece's traces into the model, and notes the step at which one stops working.
#include "rerun/pieces.h"

char *rerun_at_step(Rerun *rerun, uint32_t step, char *problem) {
  if (problem)
    rerun->piece->step = step;
  return problem;
}

char *rerun_start(Rerun *rerun, json_t *state, Trace *trace) {
  return rerun_at_step(rerun, 0, retrace_start(&rerun->retracer, state, trace));
}

char *rerun_steps(Rerun *rerun, json_t *saved, Trace *trace) {
  char *problem = retrace_steps(&rerun->retracer, saved, trace);
  return rerun_at_step(rerun, rerun->retracer.step, problem);
}

// Whether an `init` block overwrites a choice while there are too many starts to try them all. Only
// a solver can then tell which start made a state.
static bool hides_choices(const Model *model) {
  bool endless = false, overwritten = false;
  for (size_t i = 0; i < model->free_slots.count; i++) {
    uint32_t slot = model->free_slots.items[i];
    endless |= !range_is_bounded(terms_slot_range(model->terms, slot));
    overwritten = overwritten || model_overwrites_choice(model, slot);
  }
  return endless && overwritten;
}

char *rerun_check_initial(Rerun *rerun, const int64_t *start) {
  const char *lead = "the start is no longer an initial state";
  Stepper *stepper = rerun->retracer.stepper;
  if (replay_is_initial(rerun->model, stepper, start))
    return NULL;
  if (hides_choices(rerun->model)) {
    rerun->piece->unchecked++;
    return NULL;
  }
  bool comparable = !rerun->model->free_slots.count && stepper_first_start(stepper) == STEP_DONE;
  return rerun_at_step(
      rerun, 0,
      comparable ? retrace_difference(&rerun->retracer, lead, stepper_state(stepper), start)
                 : g_strdup(lead));
}

void *rerun_allocate(Rerun *rerun, size_t count, size_t size, char **problem) {
  void *block = arena_alloc(&rerun->retracer.arena, count, size);
  if (!block && !*problem)
    *problem = g_strdup(REPLAY_NO_MEMORY);
  return *problem ? NULL : block;
}

char *rerun_trace(Rerun *rerun, json_t *saved, bool initial, Trace *trace) {
  char *problem = rerun_start(rerun, saved_first_state(saved), trace);
  if (!problem && initial)
    problem = rerun_check_initial(rerun, trace->start);
  return problem ? problem : rerun_steps(rerun, saved, trace);
}

char *rerun_check_deadlock(const Rerun *rerun) {
  return replay_has_truth(rerun->retracer.stepper, rerun->model->can_step, false)
             ? NULL
             : g_strdup("its last state is no longer a deadlock");
}
