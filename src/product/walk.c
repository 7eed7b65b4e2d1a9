#include "product/walk.h"

enum { POLL_VISITS = 4096, ROW_LEAD = 48, EDGES_LEAD = 24 };

bool walk_init(ProductWalk *walk, const Slab *slab, const uint64_t *region) {
  *walk = (ProductWalk){.slab = slab, .unvisited = slab_set(slab, region)};
  return walk->unvisited != NULL;
}

void walk_clear(ProductWalk *walk) {
  budget_free(walk->slab->budget, walk->unvisited);
  vector_free(walk->slab->budget, &walk->queue);
}

void walk_reset(ProductWalk *walk) {
  for (size_t i = 0; i < walk->queue.count; i++)
    bitset_add(walk->unvisited, slab_bit(walk->slab, walk->queue.items[i].node));
  walk->queue.count = walk->at = 0;
}

bool walk_add(ProductWalk *walk, Visit visit) {
  size_t bit = slab_bit(walk->slab, visit.node);
  if (!bitset_has(walk->unvisited, bit))
    return true;
  if (walk->queue.count == NO_VISIT) {
    budget_exhaust_memory(walk->slab->budget);
    return false;
  }
  bitset_remove(walk->unvisited, bit);
  return vector_push(walk->slab->budget, &walk->queue, visit);
}

bool walk_start(ProductWalk *walk, const StateId *starts, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (!walk_add(walk, (Visit){.node = {starts[i], 0}, .parent = NO_VISIT}))
      return false;
  return true;
}

// The expanded state that is this far ahead in the queue, or NO_STATE.
static StateId upcoming(const ProductWalk *walk, size_t lead) {
  if (walk->at + lead >= walk->queue.count)
    return NO_STATE;
  StateId state = walk->queue.items[walk->at + lead].node.state;
  return state < walk->slab->graph.expanded ? state : NO_STATE;
}

LegOutcome walk_until(ProductWalk *walk, WalkGoal goal, const void *context) {
  const Graph *graph = &walk->slab->graph;
  for (; walk->at < walk->queue.count; walk->at++) {
    if ((walk->at + 1) % POLL_VISITS == 0 && budget_spent(walk->slab->budget))
      return LEG_EXHAUSTED;
    if (upcoming(walk, ROW_LEAD) != NO_STATE)
      __builtin_prefetch(&graph->rows[upcoming(walk, ROW_LEAD)]);
    if (upcoming(walk, EDGES_LEAD) != NO_STATE)
      __builtin_prefetch(&graph->targets[graph_first_edge(graph, upcoming(walk, EDGES_LEAD))]);
    Node node = walk->queue.items[walk->at].node;
    if (goal(context, node))
      return LEG_FOUND;
    Node target;
    for (Cursor cursor = {0}; slab_next_arc(walk->slab, node, walk->unvisited, &cursor, &target);)
      if (!walk_add(walk, (Visit){target, (uint32_t)walk->at, cursor.next_position - 1}))
        return LEG_EXHAUSTED;
  }
  return LEG_NONE;
}

bool walk_way(const ProductWalk *walk, Visits *way) {
  size_t length = 0;
  for (size_t at = walk->at; at != NO_VISIT; at = walk->queue.items[at].parent)
    length++;
  if (!vector_reserve(walk->slab->budget, way, length))
    return false;
  way->count = length;
  for (size_t at = walk->at; at != NO_VISIT; at = walk->queue.items[at].parent)
    way->items[--length] = walk->queue.items[at];
  return true;
}
