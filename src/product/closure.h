// Steps and closures over sets of product nodes, by parallel sweeps. Each adds what it reads to
// Slab.work. Functions that return false have left the budget spent.
#pragma once

#include "product/layers.h"

// The work that sweeps may do on a region before a component search of it would have been cheaper.
uint64_t closure_allowance(const Slab *slab, const uint64_t *region);

// Adds to `set` the nodes of the region that have an arc with these marks to another of its nodes.
bool closure_marked(Slab *slab, const uint64_t *region, uint64_t marks, uint64_t *set);

// Adds to `set` the nodes of the layer's region from which the move leads into `set`, which must go
// on as far as the move's target.
bool closure_leaving(Slab *slab, const uint64_t *region, uint32_t layer, const Move *move,
                     uint64_t *set);

// Adds to `set` the nodes that reach it through the region, in linear time.
bool closure_backwards(Slab *slab, const uint64_t *region, uint64_t *set);

// The same by sweeps alone, which may leave the set short of closed.
bool closure_try_backwards(Slab *slab, const uint64_t *region, uint64_t *set, bool *closed);

// Adds to `set` the nodes that it reaches through the region, in linear time.
bool closure_forwards(Slab *slab, const uint64_t *region, uint64_t *set);

// One sweep that drops nodes with no arc into the region. Whether any went.
bool closure_trim(Slab *slab, uint64_t *region, bool backwards);
