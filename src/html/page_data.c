#include "html/page_data.h"

#include "explain/explain.h"
#include "html/excerpts.h"
#include "html/figures.h"
#include "html/shape_json.h"
#include "logic/subformulas.h"
#include "report/result_json.h"
#include "report/state_json.h"

// A trace is cut to four runs of steps: after its start, on each side of its loop's, and before its
// end. Wide states and many traces make the runs shorter.
enum { RUNS = 4, LONGEST_RUN = 250, SHORTEST_RUN = 2 };
enum { BYTES_FOR_A_TRACE = 1 << 20, BYTES_FOR_A_MODEL = 8 << 20 };

// A subformula adds a state's name to the page for each state, and its texts are as long as 50
// more.
enum { MOST_LABELS = 500000, LABELS_FOR_TEXTS = 50 };

typedef struct Scribe {
  StepFilter filter; // first, so that its functions can find the rest
  Emitter emitter;
  Excerpts excerpts;
  Easel easel;
  const Sketch *sketch; // or NULL
  size_t allowance;     // bytes for each of the model's traces
  size_t trace_start;
  uint32_t run;
  const char *fault;
} Scribe;

static bool keeps_step(StepFilter *filter, const Playback *playback) {
  Scribe *scribe = (Scribe *)filter;
  size_t written = scribe->emitter.page->text->len;
  if (playback->step == 0) {
    scribe->trace_start = written;
    return true;
  }
  if (playback->step == 1) {
    size_t fitting = scribe->allowance / RUNS / (written - scribe->trace_start);
    scribe->run = CLAMP(fitting, SHORTEST_RUN, LONGEST_RUN);
  }
  return playback->trace->length <= RUNS * scribe->run || playback_near_ends(playback, scribe->run);
}

static void annotate_step(StepFilter *filter, const Playback *playback) {
  Scribe *scribe = (Scribe *)filter;
  Emitter *emitter = &scribe->emitter;
  const Action *action = playback->action;
  uint32_t node = scribe->sketch ? sketch_find(scribe->sketch, playback->state) : NOT_SKETCHED;
  emit_number(emit_key(emitter, "step"), playback->step);
  if (node != NOT_SKETCHED)
    emit_number(emit_key(emitter, "node"), node);
  if (action)
    excerpts_cite(&scribe->excerpts, emit_key(emitter, "span"), action->span);
  else if (playback->step)
    emit_bool(emit_key(emitter, "repeat"), true);
  if (action && playback->model->net)
    emit_number(emit_key(emitter, "transition"), action - playback->model->actions.items);
}

static bool has_few_subformulas(const Result *result, uint64_t states) {
  const Model *model = result->model;
  uint64_t labels = 0;
  for (uint32_t i = 0; i < result->verdict_count && labels <= MOST_LABELS; i++) {
    IndexVector parts = {0};
    subformulas_list(model->budget, model->formulas, result->verdicts[i].property->formula,
                     GRAIN_ATOM, &parts);
    labels += parts.count * (states + LABELS_FOR_TEXTS);
    vector_free(model->budget, &parts);
  }
  return labels <= MOST_LABELS;
}

// Returns why there is no lesson, or NULL. The verdicts stand even if the budget ends the
// labelling.
static const char *teach(Scribe *scribe, const Chapter *chapter, const CheckOptions *search) {
  Result *result = chapter->result;
  if (result->lesson || result->proof || result->error || result->fault || result->cut_short)
    return NULL;
  if (!(scribe->sketch && scribe->sketch->whole) &&
      !(result->complete && result->states <= EXPLAIN_MOST_LISTED))
    return "the model is too large to list, but 'tense explain' counts their states";
  if (!has_few_subformulas(result,
                           result->complete ? result->states : scribe->sketch->states.count))
    return "the properties have too many; choose some with -p, or use 'tense explain'";
  explain_result(chapter->model, result, search, &(ExplainOptions){.steps = true});
  if (result->fault)
    scribe->fault = result->fault;
  return g_steal_pointer(&result->cut_short);
}

static void emit_spans(Scribe *scribe, const Result *result) {
  Emitter *emitter = &scribe->emitter;
  excerpts_cite(&scribe->excerpts, emit_key(emitter, "span"), result->model->span);
  if (result->error)
    excerpts_cite(&scribe->excerpts, emit_key(emitter, "error_span"), result->error->span);
  emit_open(emit_key(emitter, "spans"), '[');
  for (uint32_t i = 0; i < result->verdict_count; i++)
    excerpts_cite(&scribe->excerpts, emitter, result->verdicts[i].property->span);
  emit_close(emitter, ']');
}

static void emit_outline(Emitter *emitter, const Model *model) {
  static const char *const kinds[] = {[MODEL_KRIPKE] = "kripke",
                                      [MODEL_NET] = "net",
                                      [MODEL_SYSTEM] = "system",
                                      [MODEL_PROGRAM] = "program"};
  emit_name(emit_key(emitter, "kind"), kinds[model->kind]);
  if (!model->net)
    shape_json(emit_key(emitter, "shape"), model->shape);
  emit_open(emit_key(emitter, "fairness"), '[');
  for (size_t i = 0; i < model->fairness.count; i++)
    emit_string(emitter, model->fairness.items[i].text);
  emit_close(emitter, ']');
}

static void emit_model(Scribe *scribe, const Chapter *chapter, const CheckOptions *search) {
  Emitter *emitter = &scribe->emitter;
  Model *model = chapter->model;
  budget_recover_memory(model->budget);
  g_autoptr(GPtrArray) traces = figures_traces(chapter->result);
  Sketch room;
  Sketch *sketch = figures_sketch(&room, model, traces) ? &room : NULL;
  scribe->sketch = sketch;
  emit_string(emit_key(emitter, "unexplained"), teach(scribe, chapter, search));
  emit_outline(emitter, model);
  scribe->allowance = MIN(BYTES_FOR_A_TRACE, BYTES_FOR_A_MODEL / MAX(traces->len, 1));
  result_json(emit_key(emitter, "result"), chapter->result);
  emit_spans(scribe, chapter->result);
  if (model->net) {
    emit_key(emitter, "net");
    figures_net(&scribe->easel, model);
  }
  emit_key(emitter, "graph");
  figures_graph(&scribe->easel, model, sketch, chapter->result->lesson);
  sketch_clear(&room);
}

const char *page_data(Page *page, const Book *book) {
  g_assert(!page->file);
  Scribe scribe = {.filter = {keeps_step, annotate_step},
                   .emitter = result_json_begin(page, book->recorded),
                   .excerpts = excerpts_new(),
                   .easel = easel_new(&scribe.emitter)};
  Emitter *emitter = &scribe.emitter;
  emitter->steps = &scribe.filter;
  for (size_t i = 0; i < book->chapter_count; i++) {
    const Chapter *chapter = &book->chapters[i];
    emit_open(emitter, '{');
    if (chapter->model)
      emit_model(&scribe, chapter, book->search);
    else
      result_json(emit_key(emitter, "result"), chapter->result);
    emit_close(emitter, '}');
  }
  emit_close(emitter, ']');
  excerpts_json(&scribe.excerpts, emit_key(emitter, "sources"));
  emit_close(emitter, '}');
  excerpts_free(&scribe.excerpts);
  emitter_free(emitter);
  return scribe.fault;
}
