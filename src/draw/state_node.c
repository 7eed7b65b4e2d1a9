#include "draw/state_node.h"

#include "base/bitset.h"
#include "report/value_text.h"

#define SHADE "#bfdcf5"

// A label is a table, since Graphviz sets broken lines so close that underscores touch the next.
#define FIRST_ROW "<table border=\"0\" cellpadding=\"0\" cellspacing=\"1\"><tr><td>"
#define NEXT_ROW "</td></tr><tr><td>"

enum { LONGEST_VECTOR = 12, FEW_PARTS = 6, WIDEST_VARIABLE = 12, MOST_LINES = 12 };
enum { LINE_WIDTH = 34, LONGEST_LINE = 60, LONGEST_COMMON = 400 };

static bool has_wide_part(const Parts *parts) {
  for (size_t i = 0; i < parts->list.count; i++)
    if (parts->list.items[i].shape->slots > WIDEST_VARIABLE)
      return true;
  return false;
}

static bool varies(const Sketch *sketch, const Part *part) {
  const SketchState *states = sketch->states.items;
  for (size_t i = 1; i < sketch->states.count; i++)
    if (part_differs(sketch->model, part, states[0].values, states[i].values))
      return true;
  return false;
}

bool state_nodes_begin(StateNodes *nodes, Dot *dot, const Sketch *sketch) {
  const Model *model = sketch->model;
  *nodes = (StateNodes){.dot = dot, .sketch = sketch};
  if (!parts_init(&nodes->parts, model, GRAIN_VARIABLES))
    return false;
  if (has_wide_part(&nodes->parts)) {
    parts_clear(&nodes->parts);
    if (!parts_init(&nodes->parts, model, GRAIN_ELEMENTS))
      return false;
  }
  size_t count = nodes->parts.list.count;
  nodes->vectors = model->kind == MODEL_NET && count && count <= LONGEST_VECTOR;
  nodes->hides_common = !nodes->vectors && count > FEW_PARTS && sketch->states.count > 1;
  nodes->varying = bitset_new(model->budget, count);
  for (size_t i = 0; nodes->varying && i < count; i++)
    if (!nodes->hides_common || varies(sketch, &nodes->parts.list.items[i]))
      bitset_add(nodes->varying, i);
  g_string_append_printf(dot->out, "  node [%s];\n",
                         model->kind == MODEL_KRIPKE
                             ? "shape=ellipse, width=0.6, height=0.6, margin=\"0.04,0.03\""
                             : "shape=box, style=\"rounded,filled\", margin=\"0.12,0.06\"");
  return nodes->varying != NULL;
}

// Appends `x = 1`. A place goes by its name alone if it has one token, and is left out if it has
// none, as in a marking's usual notation.
static bool add_part(const StateNodes *nodes, GString *text, size_t index, const int64_t *values) {
  const Part *part = &nodes->parts.list.items[index];
  bool place = nodes->sketch->model->kind == MODEL_NET;
  if (!slot_is_shown(nodes->sketch->model, values, part->slot))
    return false;
  g_string_append(g_string_append(text, text->len ? ", " : ""), part->label);
  if (!place || values[part->slot] != 1)
    value_text(g_string_append(text, " = "), part->shape, values + part->slot);
  return true;
}

static void add_line(GString *label, GString *line) {
  if (line->len)
    dot_text(g_string_append(label, NEXT_ROW), line->str, LONGEST_LINE);
  g_string_truncate(line, 0);
}

static void add_values(const StateNodes *nodes, GString *label, const int64_t *values) {
  g_autoptr(GString) line = g_string_new(NULL);
  size_t count = nodes->parts.list.count;
  size_t lines = 0;
  for (size_t i = 0; i < count && lines <= MOST_LINES; i++) {
    if (!bitset_has(nodes->varying, i) || !add_part(nodes, line, i, values))
      continue;
    if (count > FEW_PARTS && line->len < LINE_WIDTH / 2)
      continue;
    if (++lines > MOST_LINES)
      g_string_assign(line, "…");
    add_line(label, line);
  }
  add_line(label, line);
}

static void add_contents(const StateNodes *nodes, GString *label, const int64_t *values) {
  const Model *model = nodes->sketch->model;
  g_autoptr(GString) line = g_string_new(NULL);
  if (model->kind == MODEL_KRIPKE) {
    const char *labels = model->labels[values[0]];
    g_string_printf(line, "{%s}", labels ? labels : "");
    add_line(label, line);
  } else if (nodes->vectors) {
    for (size_t i = 0; i < nodes->parts.list.count; i++)
      g_string_append_printf(line, "%c%" G_GINT64_FORMAT, i ? ',' : '(', values[i]);
    g_string_append_printf(label, NEXT_ROW "%s)", line->str);
  } else {
    add_values(nodes, label, values);
  }
}

static void add_label(StateNodes *nodes, const SketchState *state, const char *mark) {
  GString *out = nodes->dot->out;
  dot_text(g_string_append(out, "label=<" FIRST_ROW "<b>"), state->name, LONGEST_LINE);
  g_string_append_printf(out, "%s</b>", mark);
  add_contents(nodes, out, state->values);
  if (state->failing)
    g_string_append(out, NEXT_ROW "<b><i>model error</i></b>");
  if (state->hidden && nodes->shows_hidden)
    g_string_append_printf(out, NEXT_ROW "<i>%u more step%s</i>", state->hidden,
                           state->hidden == 1 ? "" : "s");
  g_string_append(out, "</td></tr></table>>");
}

void state_node(StateNodes *nodes, uint32_t state, uint32_t number, const char *colour) {
  const SketchState *drawn = &nodes->sketch->states.items[state];
  const Truth *shades = nodes->dot->options->shades;
  GString *out = nodes->dot->out;
  bool holds = shades && shades[state] == TRUTH_TRUE;
  bool unknown = shades && shades[state] == TRUTH_UNKNOWN;
  nodes->dead |= drawn->dead;
  nodes->unknown |= unknown;
  g_string_append_printf(out, "  n%u [id=\"s%u\", class=\"state%s%s%s%s%s%s\", ", number, number,
                         drawn->initial ? " initial" : "", drawn->dead ? " dead" : "",
                         drawn->failing ? " failing" : "", holds ? " holds" : "",
                         unknown ? " unknown" : "", colour ? " evidence" : "");
  add_label(nodes, drawn, holds ? " ✓" : unknown ? " ?" : "");
  g_string_append(out, drawn->dead ? ", peripheries=2" : "");
  g_string_append(out, holds ? ", fillcolor=\"" SHADE "\"" : "");
  if (colour)
    g_string_append_printf(out, ", color=\"%s\", penwidth=2.2", colour);
  g_string_append(out, "];\n");
}

void state_node_start(StateNodes *nodes, uint32_t number) {
  g_string_append_printf(nodes->dot->out,
                         "  i%u [id=\"i%u\", shape=point, width=0.01, height=0.01, style=invis];\n"
                         "  i%u -> n%u [id=\"start%u\", class=start, weight=10];\n",
                         number, number, number, number, number);
}

static void add_legend(StateNodes *nodes) {
  Dot *dot = nodes->dot;
  g_autoptr(GString) text = g_string_new(NULL);
  for (size_t i = 0; i < nodes->parts.list.count && text->len < LONGEST_COMMON; i++)
    if (nodes->vectors)
      g_string_append_printf(text, "%s%s", i ? ", " : "", nodes->parts.list.items[i].label);
    else if (!bitset_has(nodes->varying, i))
      add_part(nodes, text, i, nodes->sketch->states.items[0].values);
  if (nodes->vectors)
    dot_caption(dot, PICTURE_INK, "Markings are (%s).", text->str);
  else if (text->len)
    dot_caption(dot, PICTURE_INK, "In every state drawn: %s%s", text->str,
                text->len < LONGEST_COMMON ? "." : ", …");
  if (nodes->dead)
    dot_caption(dot, PICTURE_INK, "Double outline: %s.",
                nodes->sketch->model->flow ? "the end of a run"
                                           : "a deadlock, where no action is enabled");
  if (dot->options->shades)
    dot_caption(dot, PICTURE_INK, "Shaded, with ✓: %s%s", dot->options->formula,
                nodes->unknown ? "   (? is undecided)" : "");
}

void state_nodes_end(StateNodes *nodes) {
  if (nodes->varying)
    add_legend(nodes);
  budget_free(nodes->sketch->model->budget, nodes->varying);
  parts_clear(&nodes->parts);
}
