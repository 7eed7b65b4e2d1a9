// The graph's rows, as the threads append them.
#pragma once

#include "space/worker.h"

typedef struct Edges {
  Budget *budget;
  bool with_actions;
  VECTOR(uint64_t) rows;
  StateId *targets;
  uint32_t *actions; // NULL unless `with_actions`
  uint64_t capacity;
  alignas(64) _Atomic uint64_t count;
  _Atomic uint64_t wanted; // the capacity that a refused batch needs
} Edges;

void edges_clear(Edges *edges);

// Appends the rows of the batch that the worker has just expanded, traced, into the store.
BatchOutcome edges_append(Edges *edges, const Worker *worker);

// Call it after BATCH_FULL. False if the budget refuses.
bool edges_make_room(Edges *edges);
