#include "simulate/trial.h"

#include "check/errors.h"
#include "simulate/breach.h"
#include "simulate/starts.h"
#include "simulate/walker.h"

static void cut_short(Trial *trial, SpaceStatus status) {
  trial->result->cut_short = space_obstacle(trial->result->model->budget, status);
}

// The trace borrows the actions. NULL if the budget refuses.
static Trace *keep_run(Trial *trial, const int64_t *start) {
  Arena *arena = &trial->result->arena;
  Trace trace = {arena_copy(arena, start, model_slot_count(trial->result->model), sizeof *start),
                 trial->actions.items, (uint32_t)trial->actions.count, NO_LOOP};
  return trace.start ? arena_copy(arena, &trace, 1, sizeof trace) : NULL;
}

static void warn_of_deadlock(Trial *trial, const int64_t *start) {
  Result *result = trial->result;
  Trace run = {start, trial->actions.items, (uint32_t)trial->actions.count, NO_LOOP};
  Warning warning = {WARNING_DEADLOCK, DEADLOCK_WARNING,
                     trace_copy(&run, result->model, &result->arena)};
  (void)vector_push(result->model->budget, &result->warnings, warning);
}

static void record_error(Trial *trial, Stepper *stepper, ErrorKind kind, const Action *action) {
  ReachedError *error = errors_describe(stepper, &trial->result->arena);
  if (!error) {
    cut_short(trial, SPACE_EXHAUSTED);
    return;
  }
  *error = (ReachedError){error->message, error->span, trial->last, kind, .action = action};
  trial->result->error = error;
  trial->failed = true;
}

// Finds out what raised the alarm, from the model's own terms.
static void record_alarm(Trial *trial, Model *model, Stepper *stepper) {
  const Action *action = errors_failing_action(model, stepper);
  if (action || breach_test_formulas(model, stepper) == STEP_ERROR) {
    record_error(trial, stepper, ERROR_IN_STATE, action);
    return;
  }
  for (uint32_t i = 0; i < trial->result->verdict_count; i++) {
    Verdict *verdict = &trial->result->verdicts[i];
    Term breach = TERM_FALSE;
    if (!breach_term(model, verdict->property, &breach) || !replay_has_truth(stepper, breach, true))
      continue;
    verdict->holds = TRUTH_FALSE;
    verdict->trace = trial->last;
    verdict->note = trial->last ? NULL : NOTE_NO_TRACE;
    trial->failed = true;
  }
  if (!trial->failed)
    cut_short(trial, SPACE_OVERFLOW);
}

static void record_bad_start(Trial *trial, const Starts *starts, StepOutcome outcome) {
  trial->actions.count = 0;
  if (outcome == STEP_ERROR) {
    trial->last = keep_run(trial, stepper_state(starts->stepper));
    record_error(trial, starts->stepper, ERROR_AT_START, NULL);
  } else if (outcome == STEP_OVERFLOW || budget_spent(starts->model->budget)) {
    cut_short(trial, outcome == STEP_OVERFLOW ? SPACE_OVERFLOW : SPACE_EXHAUSTED);
  } else {
    trial->result->cut_short = STARTS_NOT_FOUND;
  }
}

static void make_runs(Trial *trial, Model *model, Starts *starts, Walker *walker, GRand *random) {
  const int64_t *start = stepper_state(starts->stepper);
  Halt halt = HALT_DONE;
  while (trial->runs < trial->plan.runs && (halt == HALT_DONE || halt == HALT_DEADLOCK)) {
    StepOutcome outcome = starts_draw(starts, random);
    if (outcome != STEP_DONE) {
      record_bad_start(trial, starts, outcome);
      return;
    }
    trial->actions.count = 0;
    halt = walker_walk(walker, start, trial->plan.steps, false, &trial->actions);
    trial->runs++;
    trial->steps += trial->actions.count;
    if (halt == HALT_DEADLOCK && !trial->deadlocks++ && !model->has_terminal)
      warn_of_deadlock(trial, start);
  }
  trial->last = keep_run(trial, start);
  if (halt == HALT_ALARM)
    record_alarm(trial, model, walker_stepper(walker));
  else if (halt == HALT_OVERFLOW || halt == HALT_SPENT || !trial->last)
    cut_short(trial, halt == HALT_OVERFLOW ? SPACE_OVERFLOW : SPACE_EXHAUSTED);
}

bool trial_run(Trial *trial, Model *model, TrialPlan plan) {
  *trial = (Trial){.plan = plan, .result = check_blank_result(model)};
  if (!trial->result)
    return false;
  for (uint32_t i = 0; i < trial->result->verdict_count; i++)
    if (!breach_term(model, trial->result->verdicts[i].property, &(Term){0}))
      trial->result->verdicts[i].note = "A simulation does not test this property.";
  g_autoptr(GRand) random = g_rand_new_with_seed(plan.seed);
  Starts starts;
  Walker *walker = starts_init(&starts, model) ? walker_new(model, random) : NULL;
  if (walker)
    make_runs(trial, model, &starts, walker, random);
  else
    cut_short(trial, SPACE_EXHAUSTED);
  walker_free(walker);
  starts_clear(&starts);
  return true;
}

void trial_clear(Trial *trial) {
  if (trial->result)
    vector_free(trial->result->model->budget, &trial->actions);
  result_free(trial->result);
}
