// Up to a few hundred states that each take one step at a time, in place, on the batch evaluator.
// Nothing is stored or looked up. The model's errors are not looked for.
#pragma once

#include "space/kernels.h"

// The rows of one block that take one action.
typedef struct FlockMove {
  uint32_t action, block;
  uint64_t rows;
} FlockMove;

typedef struct PlacedEdit {
  WordEdit edit;
  uint32_t word;
} PlacedEdit;

typedef struct Flock {
  const Model *model;
  const Kernels *kernels;
  const int64_t *starts; // one state after another
  uint32_t start_count;
  unsigned width; // the bits of a slot that lacks a bound

  Layout layout;
  Batch batch;
  Frame frame;       // a row leaves `valid` when it meets a value that does not fit
  IndexVector words; // those that hold slots
  uint64_t *noted;   // see flock_note

  Code code;
  VECTOR(PlacedEdit) edits;
  uint32_t *first_edit; // by action, and then the end
  bool *computes;       // by action: whether its edits are not all that it does
  Mask *chosen;         // by action that computes; empty between steps
  VECTOR(uint64_t) moved;

  IndexVector offered; // by flock_look: the actions that some row enables
  Mask *offers;        // those rows, in the same order
  bool outgrown;       // a row was lost that a wider flock would have kept
  uint64_t work;       // so far, in about nanoseconds
} Flock;

// These return false if the budget refuses. The flock borrows the starts; clear it in either case.
bool flock_init(Flock *flock, const Model *model, const int64_t *starts, uint32_t start_count);
void flock_clear(Flock *flock);

// Loses the rows, and outdates what flock_compile has made.
bool flock_widen(Flock *flock);

// Replaces the code by one for these conditions and then numbers, as compile_outputs does.
bool flock_compile(Flock *flock, Code *code, const Term *terms, uint32_t conditions,
                   uint32_t count);

// Puts each row in the start of that number. There are at most `batch.capacity` rows.
void flock_begin(Flock *flock, uint32_t rows, const uint32_t *starts);
void flock_copy(Flock *flock, uint32_t from, uint32_t to);

// Finds the offers, and `frame.stepped`.
void flock_look(Flock *flock);

// After flock_look: calls back for each number, with its value by row, and for each condition that
// some row meets, with those in `frame.rows`.
typedef void (*FlockOutput)(void *context, uint32_t index, const int64_t *numbers);
void flock_observe(Flock *flock, const Code *code, FlockOutput output, void *context);

// Each move is enabled, and no row is in two.
void flock_fire(Flock *flock, const FlockMove *moves, size_t count);

// Remembers each row's state; and finds the rows that are in that state again.
void flock_note(Flock *flock);
Mask flock_returned(Flock *flock);

static inline uint32_t flock_blocks(const Flock *flock) {
  return (flock->batch.rows + BLOCK_ROWS - 1) / BLOCK_ROWS;
}
