// What the methods of arrange.h work on.
#pragma once

#include "base/arena.h"
#include "base/heap.h"

enum { LINK_COST = 4, RANK_COST = 60 };

typedef struct RankedVertex {
  int64_t key;
  uint32_t vertex;
} RankedVertex;

// The graph that links each clause and each conserved sum to its slots. The vertices are the slots,
// the clauses and the sums, in that order.
typedef struct Arranger {
  Arena arena;
  uint32_t slots, first_sum, vertices;
  int64_t sum_weight;       // where a clause has CLAUSE_WEIGHT
  uint32_t *firsts, *links; // a vertex's neighbours are links[firsts[vertex]..firsts[vertex + 1]]
  uint32_t *positions;      // by slot
  uint32_t *distances, *queue;
  int64_t *scores;
  uint8_t *stages;
  RankedVertex *ranks; // one for each slot
  Heap front;          // of Sloan's numbering; it has room for every push
  uint64_t work;
} Arranger;

#define EACH_LINK(arranger, vertex, link)                                                          \
  for (const uint32_t *(link) = (arranger)->links + (arranger)->firsts[vertex];                    \
       (link) < (arranger)->links + (arranger)->firsts[(vertex) + 1]; (link)++)

static inline uint32_t vertex_degree(const Arranger *arranger, uint32_t vertex) {
  return arranger->firsts[vertex + 1] - arranger->firsts[vertex];
}

// Sloan's numbering (1986) crosses each component from one end to the other, and prefers, by this
// weight, the vertices that add least to its front. The arranger must be fresh.
void sloan_order(Arranger *arranger, int64_t weight, uint32_t *order);
