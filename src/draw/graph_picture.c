// The picture of a state graph.
#include "draw/state_node.h"
#include "draw/step_arrow.h"

// With more arrows, Graphviz would take minutes to put them in layers, so it uses springs.
enum { MOST_NAMED_ARROWS = 400, MOST_STATES_IN_A_ROW = 5 };

static size_t count_arrows(const Sketch *sketch) {
  size_t count = 0;
  for (uint32_t i = 0; i < sketch->edges.count; i++)
    count += sketch->edges.items[i].leads;
  return count;
}

char *picture_extent(const Sketch *sketch) {
  if (sketch->whole)
    return NULL;
  return g_strdup_printf("Too large to draw whole: this is the neighbourhood of %s.",
                         sketch->traced ? "the evidence" : "the initial states");
}

static void add_steps(Dot *dot, const Overlay *overlay, bool named) {
  const Sketch *sketch = overlay->sketch;
  for (uint32_t i = 0; i < sketch->edges.count; i++) {
    SketchEdge edge = sketch->edges.items[i];
    if (edge.leads)
      step_arrow(dot, sketch, i, overlay->edges, (uint32_t[]){edge.from, edge.to}, named);
  }
  for (uint32_t i = 0; i < sketch->states.count; i++)
    if (overlay->repeats[i].count)
      step_repeat(dot, sketch->model, &overlay->repeats[i], (uint32_t[]){i, i});
}

static const char *layout_of(const Sketch *sketch, bool named) {
  if (!named)
    return "layout=neato, overlap=false, sep=\"+14\", outputorder=edgesfirst";
  if (sketch->states.count <= MOST_STATES_IN_A_ROW)
    return "rankdir=LR, nodesep=0.35, ranksep=0.3";
  return "nodesep=0.3, ranksep=0.3, nslimit=8";
}

bool picture_graph(GString *out, Sketch *sketch, const PictureOptions *options) {
  bool named = count_arrows(sketch) <= MOST_NAMED_ARROWS;
  Dot dot = dot_begin(out, options, layout_of(sketch, named));
  g_autofree char *extent = picture_extent(sketch);
  if (extent)
    dot_caption(&dot, PICTURE_INK, "%s", extent);
  if (!named)
    dot_caption(&dot, PICTURE_INK, "There are too many arrows to name their actions.");
  StateNodes nodes;
  Overlay overlay;
  bool ready = state_nodes_begin(&nodes, &dot, sketch) && overlay_init(&overlay, sketch, &dot);
  nodes.shows_hidden = true;
  for (uint32_t i = 0; ready && i < sketch->states.count; i++) {
    if (sketch->states.items[i].initial)
      state_node_start(&nodes, i);
    state_node(&nodes, i, i, overlay.colours[i]);
  }
  if (ready)
    add_steps(&dot, &overlay, named);
  state_nodes_end(&nodes);
  dot_end(&dot);
  return ready;
}
