// A few hundred packed states, with a column for each word of their tree.
#pragma once

#include "space/graph.h"
#include "space/layout.h"

#include <stdalign.h>

enum {
  BLOCK_ROWS = 64, // kernels work on whole blocks; what lies past the last row is harmless
  MAX_ROWS = 512,
  MASK_WORDS = MAX_ROWS / BLOCK_ROWS,
};

// One bit for each row.
typedef struct Mask {
  alignas(64) uint64_t words[MASK_WORDS];
} Mask;

static inline bool mask_has_rows(const Mask *mask) {
  uint64_t any = 0;
  for (size_t i = 0; i < MASK_WORDS; i++)
    any |= mask->words[i];
  return any;
}

// The mask has one.
static inline uint32_t mask_first_row(const Mask *mask) {
  uint32_t block = 0;
  while (!mask->words[block])
    block++;
  return block * BLOCK_ROWS + (uint32_t)__builtin_ctzll(mask->words[block]);
}

static inline void mask_unite(Mask *mask, const Mask *other) {
  for (size_t i = 0; i < MASK_WORDS; i++)
    mask->words[i] |= other->words[i];
}

typedef struct Batch {
  const Layout *layout;
  uint32_t capacity, stride; // in rows
  StateId first;
  const StateId *states; // of the rows; NULL if they are consecutive from `first`
  uint32_t rows;
  uint64_t *words;
  // The nodes that are not all zeros in every row, parents first. Work on a batch is kept in
  // proportion to these, so a few tokens in a vast net cost little.
  uint32_t *live, *was_live;
  uint32_t live_count;
  bool *is_live;
} Batch;

static inline uint64_t *batch_column(const Batch *batch, uint32_t word) {
  return batch->words + (size_t)word * batch->stride;
}

static inline StateId batch_state(const Batch *batch, uint32_t row) {
  return batch->states ? batch->states[row] : batch->first + row;
}

// The capacity is as large as keeps the columns in a cache. False if the budget refuses.
bool batch_init(Batch *batch, const Layout *layout);
void batch_clear(Batch *batch);

// Raises the capacity, if need be, of a batch that is about to be loaded.
bool batch_reserve(Batch *batch, uint32_t rows);

// Makes every word of this many rows zero.
void batch_blank(Batch *batch, uint32_t rows);

// Writes a state into the leaves of a blank row. The values must fit their packings.
void batch_put(Batch *batch, uint32_t row, const int64_t *values);

// Writes the states of a batch with another layout into the leaves of this one.
void batch_convert(Batch *batch, const Batch *from);
