// Takes the large strongly connected components out of a region by sweeps, which are many times
// faster than a depth-first search.
#pragma once

#include "product/duty.h"

// Sets of nodes that no good cycle runs between, so that each can be searched by a thread of its
// own.
typedef struct Workload {
  uint64_t *set;
  uint64_t size;
} Workload;

typedef VECTOR(Workload) Workloads;

// Narrows the region to the nodes that it finds to be on good cycles, and adds those that it leaves
// undecided to `rest`, which the caller frees either way. False if the budget runs out.
bool pieces_sift(const Duties *duties, Slab *slab, uint64_t *region, Workloads *rest);
