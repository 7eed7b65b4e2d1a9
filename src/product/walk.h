// Breadth-first search of the product. Its order follows the starts, the moves and each state's
// edges, never ids. Functions that return false or LEG_EXHAUSTED have left the budget spent.
#pragma once

#include "graph/route.h"
#include "product/layers.h"

#define NO_VISIT UINT32_MAX

typedef struct Visit {
  Node node;
  uint32_t parent;   // its place in the queue, or NO_VISIT
  uint32_t position; // of the edge from the parent
} Visit;

typedef VECTOR(Visit) Visits;

typedef struct ProductWalk {
  const Slab *slab;
  uint64_t *unvisited;
  Visits queue;
  size_t at; // the visits before this have been expanded
} ProductWalk;

typedef bool (*WalkGoal)(const void *context, Node node);

// The walk keeps to the region. The caller clears it either way.
bool walk_init(ProductWalk *walk, const Slab *slab, const uint64_t *region);
void walk_clear(ProductWalk *walk);

// Forgets all visits, in time proportional to their number.
void walk_reset(ProductWalk *walk);

// Queues the visit, unless its node has been visited or is outside the region.
bool walk_add(ProductWalk *walk, Visit visit);

// Queues these states of the automaton's first layer.
bool walk_start(ProductWalk *walk, const StateId *starts, size_t count);

// Goes on until the visit at `at` is in the goal.
LegOutcome walk_until(ProductWalk *walk, WalkGoal goal, const void *context);

// Replaces `way` with the visits that lead to the one at `at`, from first to last.
bool walk_way(const ProductWalk *walk, Visits *way);
