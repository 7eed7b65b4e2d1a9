#include "api/results.h"

#include "api/state.h"
#include "report/playback.h"
#include "result/conformance.h"

#include <string.h>

struct tense_result {
  tense_model *handle;
  Model *model;
  Result *result;
  ResultView *view;
  Page text, json;    // made when they are asked for
  GHashTable *traces; // from each Trace that has been asked for to its tense_trace
};

struct tense_trace {
  const tense_result *result;
  const Trace *trace;
  Playback *playback; // at the position last asked for; it has no stepper before that
};

static void trace_free(void *data) {
  tense_trace *trace = data;
  playback_end(trace->playback);
  g_free(trace->playback);
  g_free(trace);
}

tense_result *results_wrap(tense_model *handle, Model *model, Result *result, ResultView *view) {
  tense_result *wrapped = g_new(tense_result, 1);
  *wrapped = (tense_result){.handle = handle_hold(handle),
                            .model = model,
                            .result = result,
                            .view = view,
                            .text = page_new(NULL),
                            .json = page_new(NULL),
                            .traces = g_hash_table_new_full(NULL, NULL, NULL, trace_free)};
  return wrapped;
}

void tense_result_free(tense_result *result) {
  if (!result)
    return;
  g_hash_table_unref(result->traces);
  page_free(&result->text);
  page_free(&result->json);
  result_free(result->result);
  model_free(result->model);
  tense_free(result->handle);
  g_free(result);
}

const char *tense_result_text(tense_result *result) {
  if (!result->text.text->len)
    result->view(&result->text, result->result);
  return result->text.text->str;
}

const char *tense_result_json(tense_result *result) {
  if (!result->json.text->len) {
    const char *const *recorded[RECORDED_COUNT];
    handle_recorded(result->handle, recorded);
    Emitter emitter = result_json_begin(&result->json, recorded);
    result_json(&emitter, result->result);
    result_json_end(&emitter);
  }
  return result->json.text->str;
}

uint64_t tense_result_states(const tense_result *result) {
  return result->result->states;
}

uint64_t tense_result_pairs(const tense_result *result) {
  return result->result->conformance ? result->result->conformance->checked : 0;
}

static const tense_trace *wrap_trace(const tense_result *result, const Trace *trace) {
  tense_trace *wrapped = g_hash_table_lookup(result->traces, trace);
  if (wrapped || !trace)
    return wrapped;
  wrapped = g_new(tense_trace, 1);
  *wrapped = (tense_trace){result, trace, g_new0(Playback, 1)};
  g_hash_table_insert(result->traces, (void *)trace, wrapped);
  return wrapped;
}

const char *tense_error_message(const tense_result *result) {
  return result->result->error ? result->result->error->message : NULL;
}

const tense_trace *tense_error_trace(const tense_result *result) {
  return result->result->error ? wrap_trace(result, result->result->error->trace) : NULL;
}

size_t tense_verdict_count(const tense_result *result) {
  return result->result->verdict_count;
}

static const Verdict *verdict_at(const tense_result *result, size_t index) {
  return index < tense_verdict_count(result) ? &result->result->verdicts[index] : NULL;
}

const char *tense_verdict_name(const tense_result *result, size_t index) {
  const Verdict *verdict = verdict_at(result, index);
  return verdict ? property_title(verdict->property) : NULL;
}

tense_truth tense_verdict_truth(const tense_result *result, size_t index) {
  const Verdict *verdict = verdict_at(result, index);
  if (!verdict || verdict->holds == TRUTH_UNKNOWN)
    return TENSE_UNKNOWN;
  return verdict->holds == TRUTH_TRUE ? TENSE_HOLDS : TENSE_FAILS;
}

const tense_trace *tense_verdict_trace(const tense_result *result, size_t index) {
  const Verdict *verdict = verdict_at(result, index);
  return verdict ? wrap_trace(result, verdict->trace) : NULL;
}

size_t tense_warning_count(const tense_result *result) {
  return result->result->warnings.count;
}

const char *tense_warning_message(const tense_result *result, size_t index) {
  return index < tense_warning_count(result) ? result->result->warnings.items[index].message : NULL;
}

size_t tense_mismatch_count(const tense_result *result) {
  const Conformance *conformance = result->result->conformance;
  size_t count = 0;
  for (uint32_t i = 0; conformance && i < conformance->group_count; i++)
    count += conformance->groups[i]->kept_count;
  return count;
}

static const Mismatch *mismatch_at(const tense_result *result, size_t index) {
  const Conformance *conformance = result->result->conformance;
  for (uint32_t i = 0; conformance && i < conformance->group_count; i++) {
    if (index < conformance->groups[i]->kept_count)
      return &conformance->groups[i]->kept[index];
    index -= conformance->groups[i]->kept_count;
  }
  return NULL;
}

const tense_action *tense_mismatch_action(const tense_result *result, size_t index) {
  const Mismatch *mismatch = mismatch_at(result, index);
  if (!mismatch || !mismatch->instance)
    return NULL;
  return actions_of_instance(
      &result->handle->actions,
      (uint32_t)(mismatch->instance - result->result->conformance->instances));
}

const tense_trace *tense_mismatch_trace(const tense_result *result, size_t index) {
  const Mismatch *mismatch = mismatch_at(result, index);
  return mismatch ? wrap_trace(result, mismatch->trace) : NULL;
}

size_t tense_trace_length(const tense_trace *trace) {
  return trace ? trace->trace->length : 0;
}

const tense_action *tense_trace_action(const tense_trace *trace, size_t step) {
  return step < tense_trace_length(trace)
             ? tense_action_at(trace->result->handle, trace->trace->actions[step])
             : NULL;
}

bool tense_trace_loop(const tense_trace *trace, size_t *position) {
  bool loops = trace && trace->trace->loop != NO_LOOP;
  if (loops && position)
    *position = trace->trace->loop;
  return loops;
}

bool tense_trace_state(const tense_trace *trace, size_t position, tense_state *state) {
  if (!trace || position > trace->trace->length)
    return state_refuse(state, "the trace has no position %zu", position);
  if (trace->result->handle != state->handle)
    return state_refuse(state, "the trace is of another model");
  Playback *playback = trace->playback;
  if (!playback->stepper || playback->step > position) {
    playback_end(playback);
    if (!playback_begin(playback, trace->result->model, trace->trace))
      return state_give_up(state);
  }
  while (playback->step < position)
    playback_advance(playback);
  memcpy(state->values, playback->state, state->bytes);
  return true;
}
