// Re-runs the way to a model error or a warning.
#include "model/flow.h"
#include "rerun/pieces.h"
#include "result/claim.h"

static char *check_blocked(const Rerun *rerun) {
  const Flow *flow = rerun->model->flow;
  if (!flow || stepper_state(rerun->retracer.stepper)[flow_pc_slot(flow)] == flow_exit(flow))
    return g_strdup("the run no longer ends short of an exit");
  return rerun_check_deadlock(rerun);
}

static char *check_error(const Rerun *rerun) {
  const Model *model = rerun->model;
  Stepper *stepper = rerun->retracer.stepper;
  const char *message = rerun->piece->text;
  bool found = false;
  for (size_t i = 0; i < model->actions.count && !found; i++)
    found = retrace_happens(stepper, model->actions.items[i].errors, message);
  for (size_t i = 0; i < model->properties.count && !found; i++)
    found = retrace_happens(stepper, model->properties.items[i].errors, message);
  for (size_t i = 0; i < model->fairness.count && !found; i++)
    found = retrace_happens(stepper, model->fairness.items[i].errors, message);
  return found ? NULL : g_strdup("it no longer happens in the last state");
}

static bool is_subject(const Model *model, const int64_t *state) {
  for (size_t i = 0; i < model->properties.count; i++)
    if (model->properties.items[i].subject == SUBJECT_STATE &&
        same_state(model, model->properties.items[i].state, state))
      return true;
  return false;
}

// The trace of an error in the initialisation is not a state, only the choices that lead to it.
char *rerun_finding(Rerun *rerun, json_t *saved) {
  json_t *steps = saved_get(saved, "trace");
  const char *kind = saved_text(saved, "kind");
  bool is_error = rerun->piece->kind == PIECE_ERROR;
  Trace trace;
  char *problem = rerun_start(rerun, saved_first_state(steps), &trace);
  if (problem)
    return problem;
  if (!g_strcmp0(kind, "start")) {
    stepper_set(rerun->retracer.stepper, trace.start);
    return retrace_happens(rerun->retracer.stepper, rerun->model->start.errors, rerun->piece->text)
               ? NULL
               : g_strdup("it no longer happens in the initialisation");
  }
  if ((!is_subject(rerun->model, trace.start) &&
       (problem = rerun_check_initial(rerun, trace.start))) ||
      (problem = rerun_steps(rerun, steps, &trace)))
    return problem;
  if (!g_strcmp0(kind, "unfair_state")) {
    rerun->piece->unchecked++;
    return has_state_fairness(rerun->model) ? NULL : g_strdup("every state has a fair path now");
  }
  if (!g_strcmp0(kind, "no_exit")) {
    rerun->piece->unchecked++;
    return check_blocked(rerun);
  }
  if (is_error)
    return check_error(rerun);
  return g_strcmp0(kind, "deadlock") ? NULL : rerun_check_deadlock(rerun);
}
