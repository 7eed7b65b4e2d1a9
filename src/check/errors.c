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

// Enters the error that happens in the stepper's state: an action's, or else a formula's.
static ReachedError *record_error_here(Inquiry *inquiry) {
  const Plan *plan = inquiry->plan;
  const Action *action = errors_failing_action(inquiry->model, inquiry->stepper);
  bool happens = action;
  for (size_t i = 0; i < plan->error_watches.count && !happens; i++)
    happens = stepper_test(inquiry->stepper, plan->error_watches.items[i].errors) == STEP_ERROR;
  if (!happens) {
    report_disagreement(inquiry);
    return NULL;
  }
  ReachedError *error = record_error(inquiry);
  if (error)
    error->action = action;
  return error;
}

static void report_in_state(Inquiry *inquiry, StateId state) {
  const int64_t *values = inquiry_values(inquiry, state);
  if (!values)
    return;
  stepper_set(inquiry->stepper, values);
  ReachedError *error = record_error_here(inquiry);
  if (error)
    inquiry_add_finding(
        inquiry, (Finding){state, stepper_error(inquiry->stepper)->condition, &error->trace});
}

bool errors_report(Inquiry *inquiry, SpaceStatus status) {
  if (status == SPACE_START_ERROR) {
    report_start_error(inquiry);
    return true;
  }
  StateId state = status == SPACE_ERROR ? space_error_state(inquiry->space) : NO_STATE;
  for (size_t i = 0; i < inquiry->plan->error_watches.count && state == NO_STATE; i++)
    state = inquiry_watched(inquiry, inquiry->plan->error_watches.items[i].watch);
  if (state != NO_STATE)
    report_in_state(inquiry, state);
  return state != NO_STATE;
}

void errors_report_here(Inquiry *inquiry, const Trace *trace, const char *note) {
  ReachedError *error = record_error_here(inquiry);
  if (!error)
    return;
  error->trace = trace;
  error->note = note;
}

bool errors_possible(const Model *model, const Plan *plan) {
  for (size_t i = 0; i < model->actions.count; i++)
    if (model->actions.items[i].errors.count)
      return true;
  return plan->error_watches.count > 0;
}
