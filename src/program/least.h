// The least input that satisfies a condition, so that what is shown does not depend on the solver's
// whims. Inputs are compared slot by slot. The values of a bounded slot go upwards from its lower
// bound, and those of an unbounded one by magnitude: 0, 1, -1, 2, -2.
#pragma once

#include "smt/encode.h"

typedef enum {
  LEAST_NONE,    // no input satisfies the condition
  LEAST_FOUND,   // the state is the least that does
  LEAST_SOME,    // the state does, but the solver could not say whether a lesser one does
  LEAST_UNKNOWN, // it gave up, the budget is spent, or every such input is beyond 64 bits
} LeastAnswer;

// The first value in that order, among a part of the declared range.
static inline int64_t least_value(Range declared, Range part) {
  part = range_meet(declared, part);
  return range_is_bounded(declared) ? part.lo : CLAMP(0, part.lo, part.hi);
}

// Whether one input of a program comes before another.
bool least_precedes(const Model *model, const int64_t *input, const int64_t *other);

// The condition is a formula over the frame, and the solver's assertions count too; it gains none.
// Only the listed slots of the state are written, with values of their ranges. All the queries
// share what smt_allow has allowed.
LeastAnswer least_input(SmtFrame *frame, Z3_solver solver, Z3_ast condition, const uint32_t *slots,
                        uint32_t count, int64_t *state);
