#include "html/figures.h"

#include "draw/graphviz.h"
#include "draw/picture.h"
#include "model/net.h"
#include "report/state_json.h"
#include "result/explanation.h"

#include <string.h>

enum { SECONDS_FOR_A_DRAWING = 3, SECONDS_FOR_A_PAGE = 10 };
enum { MOST_SKETCHED_SLOTS = 1 << 20 };
enum { MOST_NET_NODES = 300, MOST_NET_ARCS = 1000, MOST_GRAPH_EDGES = 2000 };

Easel easel_new(Emitter *emitter) {
  return (Easel){emitter, SECONDS_FOR_A_PAGE};
}

static void add_trace(GPtrArray *traces, const Trace *trace) {
  if (trace)
    g_ptr_array_add(traces, (void *)trace);
}

static void add_tree(GPtrArray *traces, const Branch *branch) {
  add_trace(traces, branch->trace);
  add_trace(traces, branch->sequel);
  for (uint32_t i = 0; i < branch->branch_count; i++)
    add_tree(traces, &branch->branches[i]);
}

GPtrArray *figures_traces(const Result *result) {
  GPtrArray *traces = g_ptr_array_new();
  add_trace(traces, result->error ? result->error->trace : NULL);
  for (const Verdict *it = result->verdicts; it < result->verdicts + result->verdict_count; it++) {
    if (it->evidence)
      add_tree(traces, it->evidence);
    else
      add_trace(traces, it->trace);
  }
  for (size_t i = 0; i < result->warnings.count; i++)
    add_trace(traces, result->warnings.items[i].trace);
  add_trace(traces, result->growth ? &result->growth->pump.trace : NULL);
  return traces;
}

bool figures_sketch(Sketch *sketch, Model *model, const GPtrArray *traces) {
  uint32_t most = CLAMP(MOST_SKETCHED_SLOTS / MAX(model_slot_count(model), 1), 2, SKETCH_MOST);
  SketchOptions options = {.most = most,
                           .around = MIN(most, SKETCH_AROUND),
                           .traces = (const Trace *const *)traces->pdata,
                           .trace_count = traces->len};
  return sketch_init(sketch, model, &options);
}

static void emit_problem(Easel *easel, const char *problem) {
  emit_string(emit_key(easel->emitter, "problem"), problem);
}

static void emit_exhaustion(Easel *easel, const Model *model) {
  emit_problem(easel, budget_obstacle(model->budget));
}

// What precedes the <svg> element names a DTD's address and the version of Graphviz.
static void emit_svg(Easel *easel, const Model *model, const GString *dot, const GString *caption) {
  if (easel->seconds_left <= 0) {
    emit_problem(easel, "the page's other drawings have used up the time for Graphviz");
    return;
  }
  g_autofree char *problem = NULL;
  int64_t start = g_get_monotonic_time();
  g_autoptr(GString) svg =
      graphviz_render(dot, "svg", model->budget, SECONDS_FOR_A_DRAWING, &problem);
  easel->seconds_left -= (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
  const char *element = svg ? strstr(svg->str, "<svg") : NULL;
  if (element) {
    emit_string(emit_key(easel->emitter, "svg"), element);
    emit_string(emit_key(easel->emitter, "caption"), caption->str);
  } else if (svg || problem) {
    // Its own complaint may name files of this machine.
    bool failed = svg || g_str_has_prefix(problem, "Graphviz failed");
    emit_problem(easel, failed ? "Graphviz failed ('tense graph' shows its message)" : problem);
  } else {
    emit_exhaustion(easel, model);
  }
}

static void emit_nodes(Emitter *emitter, Sketch *sketch, const Lesson *lesson) {
  emit_open(emitter, '[');
  for (uint64_t i = 0; lesson && lesson->states && i < lesson->state_count; i++) {
    uint32_t node = sketch_find(sketch, lesson->states[i].values);
    if (node == NOT_SKETCHED) {
      emit_null(emitter);
      continue;
    }
    emit_number(emitter, node);
    sketch->states.items[node].name = lesson->states[i].name;
  }
  emit_close(emitter, ']');
}

static void emit_sketch(Easel *easel, Sketch *sketch, const Lesson *lesson) {
  Emitter *emitter = easel->emitter;
  emit_bool(emit_key(emitter, "whole"), sketch->whole);
  emit_nodes(emit_key(emitter, "nodes"), sketch, lesson);
  g_autoptr(GString) dot = g_string_new(NULL);
  g_autoptr(GString) caption = g_string_new(NULL);
  if (sketch->edges.count > MOST_GRAPH_EDGES)
    emit_problem(easel, "the state graph has too many edges to be read");
  else if (picture_graph(dot, sketch, &(PictureOptions){.bare = true, .words = caption}))
    emit_svg(easel, sketch->model, dot, caption);
  else
    emit_exhaustion(easel, sketch->model);
}

void figures_graph(Easel *easel, const Model *model, Sketch *sketch, const Lesson *lesson) {
  emit_open(easel->emitter, '{');
  if (sketch)
    emit_sketch(easel, sketch, lesson);
  else
    emit_exhaustion(easel, model);
  emit_close(easel->emitter, '}');
}

static void emit_moves(Emitter *emitter, const Transition *transition, bool giving) {
  emit_open(emitter, '[');
  for (const Arc *arc = transition->arcs; arc < transition->arcs + transition->arc_count; arc++) {
    if (giving ? arc->kind != ARC_OUTPUT : arc->kind != ARC_INPUT && arc->kind != ARC_RESET)
      continue;
    emit_open(emitter, '[');
    emit_number(emitter, arc->place);
    if (arc->kind == ARC_RESET)
      emit_null(emitter);
    else
      emit_number(emitter, arc->weight);
    emit_close(emitter, ']');
  }
  emit_close(emitter, ']');
}

static void emit_structure(Emitter *emitter, const Model *model) {
  const Net *net = model->net;
  int64_t marking[MOST_NET_NODES];
  g_assert(net->place_count <= MOST_NET_NODES);
  emit_open(emit_key(emitter, "places"), '[');
  for (uint32_t p = 0; p < net->place_count; p++) {
    emit_name(emitter, model->shape->fields[p].name);
    marking[p] = net->places[p].marking;
  }
  emit_close(emitter, ']');
  state_json(emit_key(emitter, "marking"), model, marking);
  emit_open(emit_key(emitter, "transitions"), '[');
  for (uint32_t t = 0; t < net->transition_count; t++) {
    emit_open(emitter, '{');
    emit_moves(emit_key(emitter, "takes"), &net->transitions[t], false);
    emit_moves(emit_key(emitter, "gives"), &net->transitions[t], true);
    emit_close(emitter, '}');
  }
  emit_close(emitter, ']');
}

static bool is_readable(const Net *net) {
  uint64_t arcs = 0;
  for (uint32_t t = 0; t < net->transition_count; t++)
    arcs += net->transitions[t].arc_count;
  return net->place_count + net->transition_count <= MOST_NET_NODES && arcs <= MOST_NET_ARCS;
}

void figures_net(Easel *easel, Model *model) {
  g_autoptr(GString) dot = g_string_new(NULL);
  g_autoptr(GString) caption = g_string_new(NULL);
  emit_open(easel->emitter, '{');
  if (!is_readable(model->net)) {
    g_autofree char *problem =
        g_strdup_printf("the net has more than %d places and transitions, or %d arcs",
                        MOST_NET_NODES, MOST_NET_ARCS);
    emit_problem(easel, problem);
  } else if (picture_net(dot, model, &(PictureOptions){.bare = true, .words = caption})) {
    emit_structure(easel->emitter, model);
    emit_svg(easel, model, dot, caption);
  } else {
    emit_exhaustion(easel, model);
  }
  emit_close(easel->emitter, '}');
}
