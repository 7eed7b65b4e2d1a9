// The states found so far, in one layout. A state's id is that of its root key, so the array of
// root keys is the breadth-first queue.
#pragma once

#include "space/batch.h"
#include "space/table.h"

typedef struct Store {
  Table roots;
  Table parts; // every other node; the key of all zeros has id 0, and so has a subtree of zeros
  Layout layout;
  const Kernels *kernels;
  unsigned threads;
} Store;

// An empty store; see layout_init. NULL if the budget refuses.
Store *store_new(const Model *model, const Packing *packings, const Layout *earlier,
                 const Kernels *kernels, unsigned threads);
void store_free(Store *store);

// The same states under the same ids, in packings that are at least as wide.
Store *store_repack(const Store *store, const Model *model, const Packing *packings);

// Adds a state whose values fit, on one thread. The batch is for scratch.
TableGrowth store_add(Store *store, Batch *batch, const int64_t *values);

// The root key of a state whose values fit. Only its parts are stored.
TableGrowth store_key(Store *store, Batch *batch, const int64_t *values, Key *key);

// Given a batch's leaves, and zeros elsewhere, fills in its other nodes. `recent` is a cache of
// parts, or NULL. False if the table of parts must grow first.
bool store_fold(Store *store, Batch *batch, Recent *recent);

// Makes sure that both tables have room.
TableGrowth store_make_room(Store *store);

void store_load(const Store *store, Batch *batch, StateId first, uint32_t rows);

// The same for any states. The batch borrows the list. Unless `nodes` is NULL, only the root and
// those, parents first, are loaded, and the other columns mean nothing.
void store_gather(const Store *store, Batch *batch, const StateId *states, uint32_t rows,
                  const IndexVector *nodes);

// The same for a batch that has its rows and their root keys.
void store_unfold(const Store *store, Batch *batch, const IndexVector *nodes);

// One state's slots.
void store_values(const Store *store, StateId state, int64_t *values);
