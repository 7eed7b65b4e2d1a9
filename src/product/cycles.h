// Where the good cycles are, those that are accepted and fair, within one accepting component of
// the automaton. Functions that return false or LEG_EXHAUSTED have left the budget spent.
#pragma once

#include "graph/route.h"
#include "product/duty.h"

// Narrows the region to a set that has all its good cycles, and from each node of which one of them
// can be reached. Which such set may depend on thread timing.
bool cycles_enclose(const Duties *duties, Slab *slab, uint64_t *region);

// Narrows the region to just the nodes on its good cycles. This is slower.
bool cycles_exactly(const Duties *duties, Slab *slab, uint64_t *region);

// Fills the empty set with the node's strongly connected component in the region. LEG_FOUND if a
// cycle through all its arcs is good.
LegOutcome cycles_around(const Duties *duties, Slab *slab, const uint64_t *region, Node node,
                         uint64_t *component);
