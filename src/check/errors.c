#include "check/errors.h"

#include <string.h>

ReachedError *errors_describe(Stepper *stepper, Arena *arena) {
  g_autofree char *message = stepper_error_message(stepper);
  ReachedError error = {.message = arena_strndup(arena, message, strlen(message)),
                        .span = stepper_error(stepper)->span};
  return error.message ? arena_copy(arena, &error, 1, sizeof error) : NULL;
}

static ReachedError *record_error(Inquiry *inquiry) {
  ReachedError *error = errors_describe(inquiry->stepper, &inquiry->result->arena);
  inquiry->result->error = error;
  return error;
}

static void report_disagreement(Inquiry *inquiry) {
  result_fault(inquiry->result, "a model error failed its replay",
               "it does not happen in its state");
}

static void report_start_error(Inquiry *inquiry) {
  StepOutcome outcome = stepper_first_start(inquiry->stepper);
  while (outcome == STEP_DONE || outcome == STEP_OVERFLOW)
    outcome = stepper_next_start(inquiry->stepper);
  if (outcome != STEP_ERROR) {
    report_disagreement(inquiry);
    return;
  }
  Arena *arena = &inquiry->result->arena;
  Trace trace = {.start = arena_copy(arena, stepper_state(inquiry->stepper),
                                     model_slot_count(inquiry->model), sizeof(int64_t)),
                 .loop = NO_LOOP};
  ReachedError *error = record_error(inquiry);
  if (error)
    error->kind = ERROR_AT_START;
  if (error && trace.start)
    error->trace = arena_copy(arena, &trace, 1, sizeof trace);
}

const Action *errors_failing_action(const Model *model, Stepper *stepper) {
  for (size_t i = 0; i < model->actions.count; i++)
    if (stepper_test(stepper, model->actions.items[i].errors) == STEP_ERROR)
      return &model->actions.items[i];
  return NULL;
}

// The error is one of the list, or, if that is NULL, an action's.
static void report_in_state(Inquiry *inquiry, StateId state, const ErrorList *errors) {
  const int64_t *values = inquiry_values(inquiry, state);
  if (!values)
    return;
  Stepper *stepper = inquiry->stepper;
  stepper_set(stepper, values);
  const Action *action = errors ? NULL : errors_failing_action(inquiry->model, stepper);
  if (errors ? stepper_test(stepper, *errors) != STEP_ERROR : !action) {
    report_disagreement(inquiry);
    return;
  }
  ReachedError *error = record_error(inquiry);
  if (!error)
    return;
  error->action = action;
  inquiry_add_finding(inquiry, (Finding){state, stepper_error(stepper)->condition, &error->trace});
}

bool errors_report(Inquiry *inquiry, SpaceStatus status) {
  if (status == SPACE_START_ERROR) {
    report_start_error(inquiry);
    return true;
  }
  if (status == SPACE_ERROR) {
    report_in_state(inquiry, space_error_state(inquiry->space), NULL);
    return true;
  }
  for (size_t i = 0; i < inquiry->plan->error_watches.count; i++) {
    const ErrorWatch *watched = &inquiry->plan->error_watches.items[i];
    StateId state = space_watch_state(inquiry->space, watched->watch);
    if (state != NO_STATE) {
      report_in_state(inquiry, state, &watched->errors);
      return true;
    }
  }
  return false;
}

void errors_report_here(Inquiry *inquiry, const Trace *trace, const char *note) {
  const Action *action = errors_failing_action(inquiry->model, inquiry->stepper);
  bool happens = action;
  for (size_t i = 0; i < inquiry->plan->error_watches.count && !happens; i++)
    happens =
        stepper_test(inquiry->stepper, inquiry->plan->error_watches.items[i].errors) == STEP_ERROR;
  ReachedError *error = happens ? record_error(inquiry) : NULL;
  if (!happens)
    report_disagreement(inquiry);
  if (!error)
    return;
  error->action = action;
  error->trace = trace;
  error->note = note;
}

bool errors_possible(const Model *model, const Plan *plan) {
  for (size_t i = 0; i < model->actions.count; i++)
    if (model->actions.items[i].errors.count)
      return true;
  return plan->error_watches.count > 0;
}
