// What the batch evaluator runs: straight-line instructions, each one loop over columns. A truth
// value is a column of bits, and a number one of the narrowest signed lanes that hold its range.
#pragma once

#include "base/vector.h"
#include "model/arithmetic.h"
#include "space/batch.h"

typedef enum { LANE_8, LANE_16, LANE_32, LANE_64, LANE_BIT } Lane;

static inline int64_t lane_value(const char *column, Lane lane, uint32_t row) {
  switch (lane) {
  case LANE_8:
    return ((const int8_t *)column)[row];
  case LANE_16:
    return ((const int16_t *)column)[row];
  case LANE_32:
    return ((const int32_t *)column)[row];
  case LANE_64:
    return ((const int64_t *)column)[row];
  default:
    return (int64_t)(((const uint64_t *)column)[row / BLOCK_ROWS] >> row % BLOCK_ROWS & 1);
  }
}

typedef enum {
  // These have a variant for each lane of numbers: add the lane. `number` is a constant operand.
  DO_EXTRACT = 0, // from the word `detail`, the field at `shift` of `bits`, plus `number`
  DO_FILL = 4,
  DO_SPREAD = 8,   // from bits
  DO_CONVERT = 12, // from the lane `detail`
  DO_ADD = 16,
  DO_ADD_NUMBER = 20,
  DO_SUBTRACT = 24,
  DO_MULTIPLY = 28,
  DO_DIVIDE = 32,
  DO_REMAINDER = 36,
  DO_MIN = 40,
  DO_MAX = 44,
  DO_SELECT = 48,
  DO_EQUAL = 52,
  DO_EQUAL_NUMBER = 56,
  DO_LESS = 60,
  DO_LESS_NUMBER = 64,

  DO_PLANE = 68,  // the byte at `shift` of the word `detail`, which its small fields share
  DO_PLANE_FIELD, // as DO_EXTRACT, from a plane
  DO_PLANE_BIT,
  DO_FILL_BITS,
  DO_NOT,
  DO_AND,
  DO_AND_NOT,
  DO_OR,
  DO_XOR,
  DO_STEPPED, // the rows in which some action was enabled
  DO_LOOK_UP, // in the list `detail`, from and to 64-bit lanes, as is DO_LOAD
  DO_LOAD,

  // The evaluator returns to its caller at these, if they concern any row.
  DO_CHECKED, // the TermOp `detail` on 64-bit lanes, which may overflow
  DO_FAIL,    // an error of an action
  DO_ENABLE,  // the guard of the action `detail`; without rows, skips `number` instructions
  DO_EMIT,    // that action's successors: `detail` touches from `number` on, then the patches;
              // `bits` is set if its indexed patches may touch further nodes (see roam.h)
  DO_OUTPUT,  // result number `detail`: bits, or 64-bit lanes if `shift` is set
  DO_STOP,

  // Operands of the DO_EMIT before them. The value has the lane `shift`.
  DO_PATCH,         // of the slot `detail`
  DO_PATCH_MOVE,    // `bits` bits at `shift` of the word `detail`, to bit `number` of the state
  DO_PATCH_INDEXED, // of a slot of the list `detail`; the index has the lane `bits`; unless
                    // `number` is set, only in the rows of the third operand
} Opcode;

typedef struct Instruction {
  uint8_t opcode, shift, bits;
  uint32_t detail;
  uint32_t out, in[3]; // offsets of columns, in bytes
  int64_t number;
} Instruction;

// An action's constant assignments and increments to one word, all at once:
// (word & keep) + plus - minus. A carry or borrow out of one of the `tops` means that a slot has
// outgrown its bits.
typedef struct WordEdit {
  uint64_t keep, plus, minus, tops;
} WordEdit;

// Returns those carries and borrows.
static inline uint64_t word_edit(WordEdit edit, uint64_t word, uint64_t *edited) {
  word &= edit.keep;
  uint64_t sum = word + edit.plus;
  uint64_t result = *edited = sum - edit.minus;
  uint64_t carries = (word & edit.plus) | ((word | edit.plus) & ~sum);
  return (carries | (~sum & edit.minus) | (~(sum ^ edit.minus) & result)) & edit.tops;
}

// The two ends of a DO_PATCH_MOVE.
static inline Packing move_source(const Instruction *move) {
  return (Packing){.word = move->detail, .shift = move->shift, .bits = move->bits};
}

static inline Packing move_target(const Instruction *move) {
  return (Packing){
      .word = (uint32_t)(move->number / 64), .shift = move->number % 64, .bits = move->bits};
}

// A node of the tree that an action may change. Parents come first.
typedef struct Touch {
  uint32_t node;
  WordEdit edits[2];
} Touch;

typedef struct Code {
  VECTOR(Instruction) instructions;
  VECTOR(Touch) touches;
  IndexVector entries; // if the actions were compiled apart, where each begins
  size_t column_bytes;
  uint32_t most_touches;
} Code;

void code_clear(Code *code, Budget *budget);

// One thread's evaluation of one batch.
typedef struct Frame {
  const Terms *terms;
  const Batch *batch;
  char *columns;
  size_t column_bytes;
  uint32_t begin, end; // the rows to evaluate; the first begins a block
  Mask valid;          // the batch's rows
  Mask stepped;        // see DO_STEPPED
  Mask rows;           // the rows that the instruction returned at concerns
} Frame;

// Makes sure of the columns that the code needs. False if the budget refuses.
bool frame_reserve(Frame *frame, const Code *code, Budget *budget);

// The slot that a DO_PATCH or a DO_PATCH_INDEXED writes in one row. False if it writes none.
static inline bool patch_slot(const Instruction *patch, const Frame *frame, uint32_t row,
                              uint32_t *slot) {
  *slot = patch->detail;
  if (patch->opcode != DO_PATCH_INDEXED)
    return true;
  if (!patch->number && !lane_value(frame->columns + patch->in[2], LANE_BIT, row))
    return false;
  *slot = (uint32_t)list_entry(terms_list(frame->terms, patch->detail),
                               lane_value(frame->columns + patch->in[1], patch->bits, row));
  return true;
}

static inline int64_t patch_value(const Instruction *patch, const Frame *frame, uint32_t row) {
  return lane_value(frame->columns + patch->in[0], patch->shift, row);
}
