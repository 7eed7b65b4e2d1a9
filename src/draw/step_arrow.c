#include "draw/step_arrow.h"

#include "report/trace_text.h"

enum { MOST_ACTIONS = 4, LONGEST_ACTION = 40 };

static const char *line_break(const GString *label) {
  return label->len ? "<br/>" : "";
}

static void add_use(GString *label, const EdgeUse *use, const char *name) {
  g_string_append_printf(label, "%s<font color=\"%s\"><b> %s%s%s", line_break(label),
                         overlay_colour(use->main), use->steps, use->looping ? " ↻" : "",
                         name ? ": " : "");
  if (name)
    dot_text(label, name, LONGEST_ACTION);
  g_string_append(label, " </b></font>");
}

// `use` sums up the bundle's. The main trace is thick, and a branch less so.
static void add_arrow(Dot *dot, const uint32_t nodes[2], const GString *label, EdgeUse use,
                      bool repeat) {
  GString *out = dot->out;
  dot_edge(dot, (DotNode){'n', nodes[0]}, (DotNode){'n', nodes[1]}, nodes[1] < nodes[0]);
  g_string_append_printf(out, "step%s%s%s\", id=\"e%u-%u\"", repeat ? " repeat" : "",
                         use.count ? " evidence" : "", use.looping ? " loop" : "", nodes[0],
                         nodes[1]);
  if (label->len)
    g_string_append_printf(out, ", label=<%s>", label->str);
  if (use.count)
    g_string_append_printf(out, ", color=\"%s\", penwidth=%s, weight=%d", overlay_colour(use.main),
                           use.main ? "2.6" : "1.8", use.main ? 8 : 3);
  g_string_append(out, repeat ? ", style=dashed];\n" : "];\n");
}

void step_arrow(Dot *dot, const Sketch *sketch, uint32_t edge, const EdgeUse *uses,
                const uint32_t nodes[2], bool named) {
  const SketchEdge *edges = sketch->edges.items;
  g_autoptr(GString) label = g_string_new(NULL);
  EdgeUse all = {0};
  uint32_t others = 0;
  for (uint32_t i = edge; i != NOT_SKETCHED; i = edges[i].parallel) {
    const char *name = sketch->model->actions.items[edges[i].action].name;
    if (uses && uses[i].count) {
      add_use(label, &uses[i], name);
      all = (EdgeUse){NULL, 1, all.main || uses[i].main, all.looping || uses[i].looping};
    } else if (name && named && ++others <= MOST_ACTIONS) {
      g_string_append(g_string_append(label, line_break(label)), " ");
      dot_text(label, name, LONGEST_ACTION);
      g_string_append(label, " ");
    }
  }
  if (others > MOST_ACTIONS)
    g_string_append_printf(label, "<br/><i> and %u more </i>", others - MOST_ACTIONS);
  add_arrow(dot, nodes, label, all, false);
}

void step_repeat(Dot *dot, const Model *model, const EdgeUse *use, const uint32_t nodes[2]) {
  g_autoptr(GString) label = g_string_new(NULL);
  if (use->count)
    add_use(label, use, action_label(model, NULL));
  add_arrow(dot, nodes, label, *use, true);
}
