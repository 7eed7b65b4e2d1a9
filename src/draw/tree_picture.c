// The picture of a computation tree: the state graph, unfolded from its initial states.
#include "draw/state_node.h"
#include "draw/step_arrow.h"

#define NO_PARENT UINT32_MAX
#define REPEAT UINT32_MAX
#define OFF_TRACE UINT32_MAX

typedef struct TreeNode {
  uint32_t state, parent;
  uint32_t edge; // that leads the bundle from the parent, or REPEAT
  uint32_t depth;
  uint32_t position; // in the evidence's main trace, or OFF_TRACE
} TreeNode;

typedef struct Unfolding {
  Sketch *sketch;
  TreeNode nodes[PICTURE_MOST_NODES];
  uint32_t count, most;
  const Trace *trace;     // or NULL
  const uint32_t *states; // of the trace
} Unfolding;

// Where the trace's next step leaves from, which after the end of a lasso is the start of its loop.
static uint32_t departure(const Unfolding *tree, uint32_t position) {
  if (position == OFF_TRACE || position < tree->trace->length)
    return position;
  return tree->trace->loop == NO_LOOP ? OFF_TRACE : tree->trace->loop;
}

static bool add_child(Unfolding *tree, uint32_t parent, uint32_t state, uint32_t edge) {
  if (tree->count == tree->most)
    return false;
  TreeNode child = {state, parent, edge, 0, OFF_TRACE};
  if (parent != NO_PARENT) {
    uint32_t from = departure(tree, tree->nodes[parent].position);
    child.depth = tree->nodes[parent].depth + 1;
    child.position = from != OFF_TRACE && tree->states[from + 1] == state ? from + 1 : OFF_TRACE;
  } else if (tree->trace && tree->states[0] == state) {
    child.position = 0;
  }
  tree->nodes[tree->count++] = child;
  return true;
}

// Returns the depth, at most `depth`, to which the tree fits. Evidence that starts elsewhere than
// in an initial state has a tree of its own.
static uint32_t unfold(Unfolding *tree, uint32_t depth) {
  const Sketch *sketch = tree->sketch;
  for (uint32_t i = 0; i < sketch->states.count; i++)
    if ((sketch->states.items[i].initial || (tree->trace && tree->states[0] == i)) &&
        !add_child(tree, NO_PARENT, i, REPEAT))
      return 0;
  for (uint32_t at = 0; at < tree->count && tree->nodes[at].depth < depth; at++) {
    const SketchState *state = &sketch->states.items[tree->nodes[at].state];
    bool fits =
        !state->hidden && (!state->dead || add_child(tree, at, tree->nodes[at].state, REPEAT));
    for (uint32_t i = state->first_edge; fits && i < state->first_edge + state->edge_count; i++)
      fits = !sketch->edges.items[i].leads || add_child(tree, at, sketch->edges.items[i].to, i);
    if (!fits)
      return tree->nodes[at].depth;
  }
  return depth;
}

// `uses` is by edge, and is all zeros before and after.
static void add_branch(Dot *dot, const Unfolding *tree, uint32_t number, EdgeUse *uses) {
  const Sketch *sketch = tree->sketch;
  const TreeNode *node = &tree->nodes[number];
  const uint32_t ends[] = {node->parent, number};
  char steps[sizeof "4294967295"];
  g_snprintf(steps, sizeof steps, "%u", node->depth);
  EdgeUse use = {0};
  if (node->position != OFF_TRACE)
    use = (EdgeUse){steps, 1, true, node->position > tree->trace->loop};
  if (node->edge == REPEAT) {
    step_repeat(dot, tree->sketch->model, &use, ends);
    return;
  }
  uint32_t taken = use.count ? sketch_edge(sketch, tree->nodes[node->parent].state,
                                           tree->trace->actions[node->position - 1])
                             : node->edge;
  uses[taken] = use;
  step_arrow(dot, sketch, node->edge, uses, ends, true);
  uses[taken] = (EdgeUse){0};
}

static void add_nodes(StateNodes *nodes, const Unfolding *tree, uint32_t depth, EdgeUse *uses) {
  Dot *dot = nodes->dot;
  for (uint32_t i = 0; i < tree->count; i++) {
    const TreeNode *node = &tree->nodes[i];
    state_node(nodes, node->state, i, node->position == OFF_TRACE ? NULL : overlay_colour(true));
    if (node->parent != NO_PARENT)
      add_branch(dot, tree, i, uses);
    else if (tree->sketch->states.items[node->state].initial)
      state_node_start(nodes, i);
    if (node->depth == depth)
      g_string_append_printf(
          dot->out,
          "  m%u [shape=point, width=0.01, style=invis];\n"
          "  n%u -> m%u [class=onwards, style=dotted, penwidth=1.6, dir=none];\n",
          i, i, i);
  }
}

static bool add_tree(GString *out, const Unfolding *tree, uint32_t depth,
                     const PictureOptions *options) {
  Sketch *sketch = tree->sketch;
  EdgeUse *uses = arena_alloc(&sketch->arena, sketch->edges.count, sizeof *uses);
  Dot dot = dot_begin(out, options, "ordering=out, nodesep=0.25, ranksep=0.3");
  dot_caption(&dot, PICTURE_INK, "The computation tree, to depth %u.", depth);
  overlay_heading(&dot);
  StateNodes nodes;
  bool ready = state_nodes_begin(&nodes, &dot, sketch) && uses;
  if (ready)
    add_nodes(&nodes, tree, depth, uses);
  state_nodes_end(&nodes);
  dot_end(&dot);
  return ready;
}

bool picture_tree(GString *out, Sketch *sketch, const PictureOptions *options, TreeSize *size) {
  const Trace *traces[OVERLAY_MOST_TRACES];
  Unfolding tree = {.sketch = sketch, .most = MIN(size->nodes, PICTURE_MOST_NODES)};
  if (overlay_traces(options, traces)) {
    tree.trace = traces[0];
    if (!(tree.states = sketch_follow(sketch, tree.trace)))
      return false;
  }
  uint32_t wanted = size->depth;
  size->depth = unfold(&tree, wanted);
  size->nodes = tree.count;
  return size->depth < wanted || add_tree(out, &tree, wanted, options);
}
