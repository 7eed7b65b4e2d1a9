#include "report/result_json.h"

#include "report/basis_view.h"
#include "report/classes_view.h"
#include "report/conform_view.h"
#include "report/evidence_json.h"
#include "report/growth_view.h"
#include "report/lesson_json.h"
#include "report/proof_json.h"
#include "report/state_json.h"

static const char *const logic_names[] = {
    [LOGIC_INVARIANT] = "invariant", [LOGIC_CTL] = "CTL",     [LOGIC_LTL] = "LTL",
    [LOGIC_CTL_STAR] = "CTL*",       [LOGIC_BOUND] = "bound",
};

static const char *const warning_names[] = {
    [WARNING_DEADLOCK] = "deadlock",
    [WARNING_UNFAIR_STATE] = "unfair_state",
    [WARNING_DEAD_ACTION] = "dead_action",
    [WARNING_VACUOUS] = "vacuous",
};

static const char *const error_names[] = {[ERROR_IN_STATE] = "state",
                                          [ERROR_AT_START] = "start",
                                          [ERROR_UNFAIR_STATE] = "unfair_state",
                                          [ERROR_NO_EXIT] = "no_exit"};

static void emit_verdict(Emitter *emitter, const Result *result, uint32_t index) {
  const Model *model = result->model;
  const Verdict *verdict = &result->verdicts[index];
  const Property *property = verdict->property;
  bool decided = verdict->holds != TRUTH_UNKNOWN;
  emit_break(emitter);
  emit_open(emitter, '{');
  emit_string(emit_key(emitter, "name"), property->name);
  emit_name(emit_key(emitter, "logic"), logic_names[verdict->logic]);
  emit_answer(emit_key(emitter, "expected"), property->claim != CLAIM_NOTHING,
              property->claim == CLAIM_HOLDS);
  emit_truth(emit_key(emitter, "holds"), verdict->holds);
  if (property->kind == PROPERTY_BOUND && verdict->value == BOUND_NONE)
    emit_name(emit_key(emitter, "value"), "+inf");
  else if (property->kind == PROPERTY_BOUND)
    emit_quantity(emit_key(emitter, "value"), decided, verdict->value);
  emit_string(emit_key(emitter, "formula"), property->text);
  if (verdict->note)
    emit_string(emit_key(emitter, "note"), verdict->note);
  basis_json(emit_key(emitter, "basis"), verdict->basis);
  evidence_json(emitter, model, verdict);
  if (result->proof)
    attempt_json(emitter, model, &result->proof->attempts[index]);
  if (result->lesson)
    explanation_json(emitter, result->lesson, &result->lesson->explanations[index]);
  emit_close(emitter, '}');
}

static void emit_error(Emitter *emitter, const Model *model, const ReachedError *error) {
  if (!error) {
    emit_null(emitter);
    return;
  }
  const Source *source = error->span.source;
  Position at = span_position(error->span);
  emit_open(emitter, '{');
  emit_name(emit_key(emitter, "kind"), error_names[error->kind]);
  emit_string(emit_key(emitter, "message"), error->message);
  emit_string(emit_key(emitter, "action"), error->action ? error->action->name : NULL);
  emit_string(emit_key(emitter, "file"), source ? source->name : NULL);
  emit_quantity(emit_key(emitter, "line"), source, at.line);
  emit_quantity(emit_key(emitter, "column"), source, at.column);
  trace_json(emit_key(emitter, "trace"), model, error->trace);
  if (error->note)
    emit_string(emit_key(emitter, "note"), error->note);
  emit_close(emitter, '}');
}

static void emit_warning(Emitter *emitter, const Model *model, const Warning *warning) {
  emit_break(emitter);
  emit_open(emitter, '{');
  emit_name(emit_key(emitter, "kind"), warning_names[warning->kind]);
  emit_string(emit_key(emitter, "message"), warning->message);
  trace_json(emit_key(emitter, "trace"), model, warning->trace);
  emit_close(emitter, '}');
}

static void emit_counts(Emitter *emitter, const Result *result) {
  emit_number(emit_key(emitter, "states"), (int64_t)result->states);
  emit_number(emit_key(emitter, "transitions"), (int64_t)result->transitions);
  emit_number(emit_key(emitter, "deadlocks"), (int64_t)result->deadlocks);
  emit_number(emit_key(emitter, "depth"), result->depth);
  emit_bool(emit_key(emitter, "complete"), result->complete);
  if (!result->has_tokens)
    return;
  emit_break(emitter);
  emit_number(emit_key(emitter, "max_tokens_in_place"), result->max_tokens_in_place);
  emit_number(emit_key(emitter, "max_tokens_in_marking"), result->max_tokens_in_marking);
}

void result_json_findings(Emitter *emitter, const Result *result) {
  const Model *model = result->model;
  emit_break(emitter);
  emit_string(emit_key(emitter, "cut_short"), result->cut_short);
  if (result->fault)
    emit_string(emit_key(emitter, "fault"), result->fault);
  emit_error(emit_key(emitter, "error"), model, result->error);
  emit_open(emit_key(emitter, "warnings"), '[');
  for (size_t i = 0; i < result->warnings.count; i++)
    emit_warning(emitter, model, &result->warnings.items[i]);
  emit_close(emitter, ']');
  emit_break(emitter);
  emit_open(emit_key(emitter, "properties"), '[');
  for (uint32_t i = 0; i < result->verdict_count; i++)
    emit_verdict(emitter, result, i);
  emit_close(emitter, ']');
}

void result_json(Emitter *emitter, const Result *result) {
  const Model *model = result->model;
  emit_break(emitter);
  emit_open(emitter, '{');
  emit_string(emit_key(emitter, "name"), model ? model->name : NULL);
  emit_counts(emitter, result);
  if (result->has_tokens || result->growth)
    growth_json(emitter, model, result->growth);
  if (result->classes)
    classes_json(emitter, result);
  if (result->lesson)
    lesson_json(emitter, result->lesson);
  if (result->proof)
    proof_json(emitter, result);
  if (result->conformance)
    conformance_json(emitter, result);
  result_json_findings(emitter, result);
  emit_close(emitter, '}');
}

const char *const recorded_keys[RECORDED_COUNT] = {"define", "property", "formula", "properties"};

static void emit_options(Emitter *emitter, const char *const *const *recorded) {
  emit_open(emit_key(emitter, "options"), '{');
  for (size_t i = 0; i < RECORDED_COUNT; i++) {
    if (!recorded[i])
      continue;
    emit_open(emit_key(emitter, recorded_keys[i]), '[');
    for (const char *const *value = recorded[i]; *value; value++)
      emit_string(emitter, *value);
    emit_close(emitter, ']');
  }
  emit_close(emitter, '}');
}

Emitter result_json_begin(Page *page, const char *const *const *recorded) {
  Emitter emitter = emitter_new(page);
  emit_open(&emitter, '{');
  emit_number(emit_key(&emitter, "format"), RESULT_FORMAT);
  if (recorded)
    emit_options(&emitter, recorded);
  emit_open(emit_key(&emitter, "models"), '[');
  return emitter;
}

void result_json_end(Emitter *emitter) {
  emit_close(emitter, ']');
  emit_close(emitter, '}');
  page_add(emitter->page, "\n");
  emitter_free(emitter);
}
