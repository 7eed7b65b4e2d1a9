// The strongly connected components of a region of the product, in time linear in its size.
#pragma once

#include "product/layers.h"

typedef struct Component {
  const Node *members;
  size_t count;
  const uint64_t *inside; // has the members, and no other node that they have an arc to
} Component;

typedef void (*ComponentVisitor)(void *context, const Component *component);

// Visits each component after all those that it leads to, and leaves the region empty. False if the
// budget runs out.
bool tarjan_search(const Slab *slab, uint64_t *region, ComponentVisitor visit, void *context);

// The same for a region of the sweeper's graph alone.
bool tarjan_search_graph(const Sweeper *sweeper, uint64_t *region, ComponentVisitor visit,
                         void *context);
