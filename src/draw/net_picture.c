// The picture of a net: round places with their tokens, square transitions, and weighted arcs.
#include "draw/dot.h"
#include "draw/guard.h"
#include "model/spell.h"

#include <stdlib.h>

enum { MOST_DOTS = 3, LONGEST_NAME = 48, MOST_CURVED_NODES = 150 };
enum { MOST_CONDITIONS = 8, LONGEST_CONDITION = 2000 };

typedef struct ArcStyle {
  const char *name;
  bool from_place;
  const char *attributes, *legend;
} ArcStyle;

static const ArcStyle ARC_STYLES[] = {
    [ARC_INPUT] = {"input", true, "", NULL},
    [ARC_OUTPUT] = {"output", false, "", NULL},
    [ARC_READ] = {"read", true, ", dir=none",
                  "A line with no head reads: it needs the tokens and leaves them."},
    [ARC_INHIBITOR] = {"inhibitor", true, ", arrowhead=odot, arrowtail=odot, arrowsize=1.1",
                       "A circle inhibits: the place must hold fewer tokens than the weight."},
    [ARC_RESET] = {"reset", true,
                   ", arrowhead=normalnormal, arrowtail=normalnormal, arrowsize=1, style=dashed",
                   "A double head resets: it empties the place."},
};

typedef struct NetDrawing {
  Dot dot;
  Model *model;
  VECTOR(Arc) arcs; // of the transition at hand
  IndexVector conjuncts;
  bool drawn[G_N_ELEMENTS(ARC_STYLES)];

  // Counted from 1, in the order in which tokens can first arrive. The picture flows that way.
  uint32_t place_stages[PICTURE_MOST_NODES], transition_stages[PICTURE_MOST_NODES];
} NetDrawing;

static bool try_stage(NetDrawing *drawing, uint32_t number, uint32_t stage) {
  const Transition *transition = &drawing->model->net->transitions[number];
  const Arc *end = transition->arcs + transition->arc_count;
  for (const Arc *arc = transition->arcs; arc < end; arc++) {
    uint32_t filled = drawing->place_stages[arc->place];
    if (arc->kind == ARC_INPUT && (!filled || filled > stage))
      return false;
  }
  drawing->transition_stages[number] = stage;
  for (const Arc *arc = transition->arcs; arc < end; arc++)
    if (arc->kind == ARC_OUTPUT && !drawing->place_stages[arc->place])
      drawing->place_stages[arc->place] = stage + 1;
  return true;
}

// Where tokens get no further, the next empty place is treated as marked.
static void find_stages(NetDrawing *drawing) {
  const Net *net = drawing->model->net;
  for (uint32_t i = 0; i < net->place_count; i++)
    drawing->place_stages[i] = net->places[i].marking > 0;
  for (uint32_t stage = 1, empty = 0;; stage++) {
    bool moved = false;
    for (uint32_t i = 0; i < net->transition_count; i++)
      moved |= !drawing->transition_stages[i] && try_stage(drawing, i, stage);
    while (empty < net->place_count && drawing->place_stages[empty])
      empty++;
    if (!moved && empty == net->place_count)
      return;
    if (!moved)
      drawing->place_stages[empty] = stage + 1;
  }
}

// A cluster with no outline keeps room for the name, which arcs would cross if it were an xlabel.
static void add_place(Dot *dot, const Place *place, uint32_t number) {
  GString *out = dot->out;
  g_string_append_printf(out,
                         "  subgraph cluster%u { id=\"name%u\"; class=name; peripheries=0; "
                         "margin=2; fontsize=12; fontcolor=\"" PICTURE_INK "\"; label=<",
                         number, number);
  dot_text(out, place->name, LONGEST_NAME);
  if (place->capacity != NO_CAPACITY)
    g_string_append_printf(out, "<br/><i>capacity %" G_GINT64_FORMAT "</i>", place->capacity);
  g_string_append_printf(out, ">;\n    p%u [id=\"p%u\", class=place, shape=circle, %s, label=\"",
                         number, number,
                         place->marking < 10000 ? "width=0.55, fixedsize=true" : "margin=0");
  if (place->marking > MOST_DOTS)
    g_string_append_printf(out, "%" G_GINT64_FORMAT, place->marking);
  for (int64_t i = 0; place->marking <= MOST_DOTS && i < place->marking; i++)
    g_string_append(out, "●");
  g_string_append(out, place->marking ? "\"]; }\n" : "&#160;\"]; }\n");
}

static int compare_arcs(const void *left, const void *right) {
  const Arc *a = left;
  const Arc *b = right;
  if (a->kind != b->kind)
    return (int)a->kind - (int)b->kind;
  return (a->place > b->place) - (a->place < b->place);
}

// Parallel arcs of one kind become the one that has the same effect.
static int64_t joint_weight(ArcKind kind, int64_t a, int64_t b) {
  int64_t sum = 0;
  if (kind == ARC_INPUT || kind == ARC_OUTPUT)
    return __builtin_add_overflow(a, b, &sum) ? INT64_MAX : sum;
  return kind == ARC_READ ? MAX(a, b) : MIN(a, b);
}

static void add_arc(NetDrawing *drawing, uint32_t transition, uint32_t number, Arc arc) {
  const ArcStyle *style = &ARC_STYLES[arc.kind];
  GString *out = drawing->dot.out;
  drawing->drawn[arc.kind] = true;
  // Columns of places and of transitions take turns. An arc's length keeps each in its own.
  int columns =
      2 * ((int)drawing->transition_stages[transition] - (int)drawing->place_stages[arc.place]) + 1;
  DotNode ends[] = {{'p', arc.place}, {'t', transition}};
  dot_edge(&drawing->dot, ends[!style->from_place], ends[style->from_place],
           (columns > 0) != style->from_place);
  g_string_append_printf(out, "arc %s\", id=\"a%u-%u\"%s", style->name, transition, number,
                         style->attributes);
  if (arc.kind != ARC_RESET && arc.weight != 1)
    g_string_append_printf(out, ", label=\" %" G_GINT64_FORMAT " \"", arc.weight);
  g_string_append_printf(out, ", minlen=%d];\n", abs(columns));
}

static void add_arcs(NetDrawing *drawing, uint32_t transition) {
  Arc *arcs = drawing->arcs.items;
  size_t count = drawing->arcs.count;
  uint32_t number = 0;
  if (count)
    qsort(arcs, count, sizeof *arcs, compare_arcs);
  for (size_t i = 0; i < count; i++)
    if (i + 1 < count && !compare_arcs(&arcs[i], &arcs[i + 1]))
      arcs[i + 1].weight = joint_weight(arcs[i].kind, arcs[i].weight, arcs[i + 1].weight);
    else if (arcs[i].weight || arcs[i].kind == ARC_RESET || arcs[i].kind == ARC_INHIBITOR)
      add_arc(drawing, transition, number++, arcs[i]);
}

static void add_condition(GString *label, Model *model, Term condition) {
  const char *text = spell_reached(model, condition, true, LONGEST_CONDITION);
  g_string_append(label, "<br/><i>when ");
  dot_text(label, text ? text : "…", LONGEST_NAME);
  g_string_append(label, "</i>");
}

// What of the guard no arc can say is written under the name.
static bool add_transition(NetDrawing *drawing, uint32_t number) {
  Model *model = drawing->model;
  const Transition *transition = &model->net->transitions[number];
  GString *out = drawing->dot.out;
  drawing->conjuncts.count = drawing->arcs.count = 0;
  if ((transition->guard != TERM_TRUE &&
       !term_conjuncts(model->terms, transition->guard, &drawing->conjuncts)) ||
      !vector_reserve(model->budget, &drawing->arcs,
                      transition->arc_count + 2 * drawing->conjuncts.count))
    return false;
  for (uint32_t i = 0; i < transition->arc_count; i++)
    drawing->arcs.items[drawing->arcs.count++] = transition->arcs[i];
  g_string_append_printf(out,
                         "  t%u [id=\"t%u\", class=transition, shape=box, width=0.4, height=0.4, "
                         "margin=\"0.08,0.04\", penwidth=1.6, label=<",
                         number, number);
  dot_text(out, transition->name, LONGEST_NAME);
  size_t written = 0;
  for (size_t i = 0; i < drawing->conjuncts.count; i++) {
    Term conjunct = drawing->conjuncts.items[i];
    unsigned added = guard_as_arcs(model, conjunct, drawing->arcs.items + drawing->arcs.count);
    drawing->arcs.count += added;
    if (!added && written++ < MOST_CONDITIONS)
      add_condition(out, model, conjunct);
  }
  if (written > MOST_CONDITIONS)
    g_string_append_printf(out, "<br/><i>and %zu more</i>", written - MOST_CONDITIONS);
  g_string_append(out, ">];\n");
  add_arcs(drawing, number);
  return !budget_spent(model->budget);
}

bool picture_net(GString *out, Model *model, const PictureOptions *options) {
  const Net *net = model->net;
  g_assert(net->place_count + net->transition_count <= PICTURE_MOST_NODES);
  bool small = net->place_count + net->transition_count <= MOST_CURVED_NODES;
  NetDrawing drawing = {
      .dot = dot_begin(out, options,
                       small ? "rankdir=LR, nodesep=0.3, ranksep=0.4"
                             : "rankdir=LR, splines=line, nslimit=1, nslimit1=1, mclimit=0.2"),
      .model = model};
  find_stages(&drawing);
  for (uint32_t i = 0; i < net->place_count; i++)
    add_place(&drawing.dot, &net->places[i], i);
  bool ready = true;
  for (uint32_t i = 0; ready && i < net->transition_count; i++)
    ready = add_transition(&drawing, i);
  for (size_t kind = 0; kind < G_N_ELEMENTS(ARC_STYLES); kind++)
    if (drawing.drawn[kind] && ARC_STYLES[kind].legend)
      dot_caption(&drawing.dot, PICTURE_INK, "%s", ARC_STYLES[kind].legend);
  dot_end(&drawing.dot);
  vector_free(model->budget, &drawing.arcs);
  vector_free(model->budget, &drawing.conjuncts);
  return ready;
}
