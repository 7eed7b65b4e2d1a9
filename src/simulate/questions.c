// The commands that read an expression or run the checker. Each works on a model of its own,
// lowered anew, whose slots and actions are numbered as the console's are.
#include "simulate/orders.h"
#include "simulate/scene.h"

#include "report/evidence_text.h"
#include "report/result_text.h"
#include "result/outcome.h"

// Makes the state the model's only initial one. `initial` keeps its meaning, being a term by now.
static bool move_start(Model *model, const int64_t *state) {
  uint32_t slots = model_slot_count(model);
  Update *updates = arena_alloc(&model->arena, slots, sizeof *updates);
  for (uint32_t slot = 0; updates && slot < slots; slot++) {
    updates[slot] = (Update){.value = term_constant(model->terms, state[slot]), .slot = slot};
    if (model->net)
      model->net->places[slot].marking = state[slot];
  }
  model->start = (Action){
      .span = model->start.span, .guard = TERM_TRUE, .update_count = slots, .updates = updates};
  model->free_slots.count = 0;
  return updates && budget_state(model->budget) == BUDGET_LEFT;
}

// The model has one property. Whatever the status, the caller frees *result.
static Status decide(Console *console, Model *model, Result **result) {
  CheckOptions options = console->setting.options;
  options.any_end = true;
  *result = check_model(model, &options);
  console->setting.after_search(options.progress_context);
  if (!*result)
    return STATUS_EXHAUSTED;
  (*result)->warnings.count = 0;
  if (!(*result)->fault)
    return STATUS_OK;
  outcome_report_fault(console->diagnostics, model, (*result)->fault);
  return STATUS_FAULT;
}

static void show_answer(Console *console, Model *model, Result *result) {
  Page *page = console->page;
  const Verdict *verdict = &result->verdicts[0];
  Property *property = &model->properties.items[0];
  bool from_here = property->subject == SUBJECT_INITIAL;
  if (from_here && result->error && result->error->kind == ERROR_UNFAIR_STATE) {
    console->undecided = true;
    page_add(page, "  no answer: no fair path starts here\n");
    return;
  }
  if (result->error || verdict->holds == TRUTH_UNKNOWN) {
    console->undecided = true;
    result_text_findings(page, result);
    return;
  }
  page_add(page, verdict->holds == TRUTH_TRUE ? "  true\n" : "  false\n");
  if (from_here)
    property->subject = SUBJECT_STATE; // so that the trace does not begin with "initially"
  evidence_text(page, model, verdict);
  if (from_here && verdict->trace && verdict->trace->length) {
    journey_restart(&console->answer, verdict->trace->start);
    if (journey_plan(&console->answer, verdict->trace))
      remark_text(page, "`load` follows this trace");
  }
}

static Status answer_formula(Console *console, Model *model) {
  Property *property = &model->properties.items[0];
  property->claim = CLAIM_NOTHING;
  if (property->subject == SUBJECT_INITIAL && !move_start(model, console->seen))
    return STATUS_EXHAUSTED;
  console->answer.actions.count = 0;
  Result *result = NULL;
  Status status = decide(console, model, &result);
  if (status == STATUS_OK)
    show_answer(console, model, result);
  result_free(result);
  return status;
}

Status order_eval(Console *console, const char *argument) {
  if (!*argument)
    return console_refuse(console, "`eval` takes an expression or a formula");
  Probe probe = {.state = console->seen};
  Model *model = NULL;
  Status status = spec_probe(console->setting.spec, console->model, argument, &probe,
                             console->diagnostics, &model);
  if (status == STATUS_OK && probe.value) {
    page_add(console->page, "  ");
    page_text(console->page, probe.value);
    page_add(console->page, "\n");
  } else if (status == STATUS_OK) {
    status = answer_formula(console, model);
  }
  model_free(model);
  return status;
}

static Status pass_on_trace(Console *console, Result *result, TraceUse *use) {
  Verdict *verdict = &result->verdicts[0];
  const Trace *trace = result->error ? result->error->trace : verdict->trace;
  result_text_findings(console->page, result);
  if (trace && !(result->error && result->error->kind == ERROR_AT_START))
    return use(console, trace);
  if (verdict->holds != TRUTH_UNKNOWN)
    return console_refuse(console, "no single trace shows this verdict, so nothing is loaded");
  console->undecided = true;
  return STATUS_OK;
}

Status ask_for_evidence(Console *console, const Property *property, TraceUse *use) {
  Model *model = NULL;
  Status status = spec_relower(console->setting.spec, console->model, RELOWER_PROPERTIES,
                               console->diagnostics, &model);
  if (status != STATUS_OK)
    return status;
  const Property *same = model->properties.items;
  while (g_strcmp0(same->name, property->name) || g_strcmp0(same->text, property->text))
    same++;
  model->properties.items[0] = *same;
  model->properties.count = 1;
  Result *result = NULL;
  status = decide(console, model, &result);
  if (status == STATUS_OK)
    status = pass_on_trace(console, result, use);
  result_free(result);
  model_free(model);
  return status;
}

Status judge_starts(Console *console, const Starts *starts, StepOutcome outcome) {
  if (outcome == STEP_DONE)
    return STATUS_OK;
  if (outcome == STEP_ERROR)
    return console_refuse_step(console, starts->stepper);
  if (budget_spent(console->model->budget))
    return STATUS_EXHAUSTED;
  return console_refuse(console, "%s",
                        outcome == STEP_OVERFLOW ? "an initial value is beyond 64 bits"
                        : starts->complete       ? "there is no such initial state"
                                                 : STARTS_NOT_FOUND);
}

static Status begin_at(Console *console, const int64_t *state) {
  journey_restart(&console->journey, state);
  scene_jump(console, NULL, true);
  return STATUS_OK;
}

static Status start_where(Console *console, const char *condition) {
  Probe probe = {0};
  Model *model = NULL;
  Status status = spec_probe(console->setting.spec, console->model, condition, &probe,
                             console->diagnostics, &model);
  if (status != STATUS_OK)
    return status;
  Starts starts;
  status = starts_init(&starts, model)
               ? judge_starts(console, &starts, starts_list(&starts, probe.condition))
               : STATUS_EXHAUSTED;
  if (status == STATUS_OK)
    begin_at(console, starts.found.items[0]);
  starts_clear(&starts);
  model_free(model);
  return status;
}

Status order_start(Console *console, const char *argument) {
  Starts *starts = &console->starts;
  uint32_t number = 0;
  if (!*argument) {
    scene_starts(console);
    return STATUS_OK;
  }
  if (read_number(argument, &number))
    return number >= 1 && number <= starts->found.count
               ? begin_at(console, starts->found.items[number - 1])
               : console_refuse(console, "the initial states are numbered from 1 to %zu",
                                starts->found.count);
  if (!g_str_equal(argument, "random"))
    return start_where(console, argument);
  scene_seed(console);
  Status status = judge_starts(console, starts, starts_draw(starts, console->random));
  return status == STATUS_OK ? begin_at(console, stepper_state(starts->stepper)) : status;
}
