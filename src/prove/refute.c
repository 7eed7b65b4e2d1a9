#include "prove/refute.h"

#include "check/errors.h"
#include "model/failing.h"

// The solver's numbers have no limit, so a run that the stepper cannot hold is no fault.
static bool overflows(Docket *docket, const Trace *trace, Term last) {
  stepper_set(docket->stepper, trace->start);
  for (uint32_t i = 0; i < trace->length && trace->actions[i] < docket->model->actions.count; i++)
    if (stepper_fire(docket->stepper, &docket->model->actions.items[trace->actions[i]]) ==
        STEP_OVERFLOW)
      return true;
  int64_t value = 0;
  return !stepper_value(docket->stepper, last, &value);
}

// On success the stepper is in the last state.
static bool replays(Docket *docket, const Trace *trace, Term broken) {
  Term last = term_not(docket->model->terms, broken);
  if (!trace->start || overflows(docket, trace, last))
    return false;
  const char *problem = replay_evidence(docket->model, docket->stepper,
                                        &(Evidence){trace, &trace->start, 1, .last = last});
  if (problem)
    result_fault(docket->result, "a solver's trace failed its replay", problem);
  return !problem;
}

const Trace *refute_sample(Docket *docket, Trace trace, Term broken) {
  return replays(docket, &trace, broken) ? trace_copy(&trace, docket->model, &docket->result->arena)
                                         : NULL;
}

// Asks about frame 0.
static SmtAnswer ask(Docket *docket, SmtFrame *frame, Z3_ast question) {
  Z3_solver solver = smt_solver_new(docket->smt);
  if (!solver)
    return SMT_UNKNOWN;
  smt_assert(docket->smt, solver, smt_and(docket->smt, frame_typed(frame), question));
  SmtAnswer answer = smt_check(docket->smt, solver, NULL, 0);
  smt_solver_free(docket->smt, solver);
  return answer;
}

static StepOutcome start_from(Docket *docket, const int64_t *choices) {
  stepper_set(docket->stepper, choices);
  return stepper_fire(docket->stepper, &docket->model->start);
}

// The starts may be endless, so the solver names the choices that lead to the state, and the
// stepper runs `start` on them.
static bool starts_initially(Docket *docket, const int64_t *state) {
  Model *model = docket->model;
  SmtFrame *frame = encoder_frame(docket->encoder, 0);
  int64_t *choices =
      arena_copy(&docket->result->arena, state, model_slot_count(model), sizeof *choices);
  if (!frame || !choices)
    return false;
  smt_allow(docket->smt, SMT_ANY_WORK);
  SmtAnswer answer =
      ask(docket, frame,
          smt_and(docket->smt, unroll_initial(docket->unroller).formula, frame_is(frame, state)));
  if (answer == SMT_UNKNOWN || (answer == SMT_SAT && !unroll_choices(docket->unroller, choices)))
    return false;
  StepOutcome outcome = start_from(docket, choices);
  if (outcome == STEP_DONE && same_state(model, stepper_state(docket->stepper), state))
    return true;
  if (outcome != STEP_OVERFLOW)
    result_fault(docket->result, "a solver's trace failed its replay",
                 "it starts in the wrong state");
  return false;
}

static bool meets_error(Docket *docket, const Action **action) {
  const Model *model = docket->model;
  *action = errors_failing_action(model, docket->stepper);
  bool met = *action;
  for (uint32_t i = 0; !met && i < docket->result->verdict_count; i++)
    met = stepper_test(docket->stepper, docket->result->verdicts[i].property->errors) == STEP_ERROR;
  for (size_t i = 0; !met && i < model->fairness.count; i++)
    met = stepper_test(docket->stepper, model->fairness.items[i].errors) == STEP_ERROR;
  return met;
}

static void report_error(Docket *docket, ErrorKind kind, const Action *action, const Trace *trace) {
  ReachedError *error = errors_describe(docket->stepper, &docket->result->arena);
  if (error)
    *error = (ReachedError){error->message, error->span, trace, kind, .action = action};
  docket->result->error = error;
}

static bool is_violated_here(Docket *docket, const Errand *errand) {
  Model *model = docket->model;
  Term broken = failing_excluded(model, term_not(model->terms, errand->goal.items[0].term));
  return stepper_test(docket->stepper, errand->verdict->property->errors) == STEP_DONE &&
         replay_has_truth(docket->stepper, broken, true) &&
         budget_state(model->budget) != BUDGET_MEMORY;
}

bool refute_errand(Docket *docket, Errand *errand, ProofMethod method, Trace trace) {
  const Trace *kept = trace.start && starts_initially(docket, trace.start)
                          ? refute_sample(docket, trace, errand->term)
                          : NULL;
  Verdict *verdict = errand->verdict;
  bool violated = kept && verdict && is_violated_here(docket, errand);
  if (violated) {
    verdict->holds = errand->goal.items[0].negated ? TRUTH_TRUE : TRUTH_FALSE;
    verdict->trace = kept;
    errand->attempt->method = method;
    g_clear_pointer(&errand->induction, induction_free);
  }
  const Action *action = NULL;
  bool erred = kept && meets_error(docket, &action);
  if (erred) {
    report_error(docket, ERROR_IN_STATE, action, kept);
    docket->proof->no_error.method = method;
  }
  docket->overflowed |= !violated && !erred;
  return violated || erred;
}

// As in a search's report, the slots that are not free are shown at their least.
static void report_start_error(Docket *docket, SmtFrame *frame) {
  Model *model = docket->model;
  size_t slots = model_slot_count(model);
  int64_t *found = arena_alloc(&docket->result->arena, 2 * slots, sizeof *found);
  if (!found)
    return;
  int64_t *choices = found + slots;
  bool fits = frame_read(frame, found);
  for (uint32_t slot = 0; slot < slots; slot++) {
    int64_t least = terms_slot_range(model->terms, slot).lo;
    choices[slot] = least == INT64_MIN ? 0 : least;
  }
  for (size_t i = 0; i < model->free_slots.count; i++)
    choices[model->free_slots.items[i]] = found[model->free_slots.items[i]];
  StepOutcome outcome = fits ? start_from(docket, choices) : STEP_OVERFLOW;
  if (outcome == STEP_ERROR)
    report_error(docket, ERROR_AT_START, NULL,
                 trace_copy(&(Trace){choices, .loop = NO_LOOP}, model, &docket->result->arena));
  else if (outcome == STEP_OVERFLOW)
    docket->overflowed = true;
  else
    result_fault(docket->result, "a model error failed its replay",
                 "it does not happen at the start");
}

bool refute_start(Docket *docket) {
  SmtFrame *frame = encoder_frame(docket->encoder, 0);
  SmtAnswer answer = frame ? ask(docket, frame, unroll_start_error(docket->unroller)) : SMT_UNKNOWN;
  if (answer == SMT_SAT)
    report_start_error(docket, frame);
  if (answer != SMT_UNSAT)
    return false;
  Warning empty = {WARNING_VACUOUS, "the model has no initial state, so anything holds", NULL};
  return ask(docket, frame, unroll_initial(docket->unroller).formula) != SMT_UNSAT ||
         vector_push(docket->model->budget, &docket->result->warnings, empty);
}
