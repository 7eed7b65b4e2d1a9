// What the binary operators of terms mean, on numbers and on ranges.
#pragma once

#include "model/term.h"

// Euclidean, and 0 for a divisor of 0. The quotient of the least number and -1 wraps.
static inline int64_t euclid_quotient(int64_t a, int64_t b) {
  if (b == 0 || b == -1)
    return (int64_t)((uint64_t)a * (uint64_t)b);
  return a / b - (a % b < 0 ? (b > 0 ? 1 : -1) : 0);
}

static inline int64_t euclid_remainder(int64_t a, int64_t b) {
  return b == 0 ? 0 : (int64_t)((uint64_t)a - (uint64_t)euclid_quotient(a, b) * (uint64_t)b);
}

// The greatest, which is 0 only if both are. Neither may be INT64_MIN.
static inline int64_t common_divisor(int64_t a, int64_t b) {
  while (b) {
    int64_t rest = a % b;
    a = b;
    b = rest;
  }
  return a < 0 ? -a : a;
}

static inline uint32_t clamp_index(int64_t index, uint32_t count) {
  return index < 0 ? 0 : index >= count ? count - 1 : (uint32_t)index;
}

static inline int64_t list_entry(List list, int64_t index) {
  return list.items[clamp_index(index, list.count)];
}

// False if the result is beyond 64 bits.
bool arithmetic_apply(TermOp op, int64_t left, int64_t right, int64_t *result);

// A range that holds every result for operands in the given ranges. It is exact for single numbers.
Range arithmetic_range(TermOp op, Range left, Range right);

// The same for a term that has operands, given their ranges. For TERM_LOAD, `loaded` is the hull of
// the slots' ranges.
Range arithmetic_node_range(const Terms *terms, const TermNode *node, const Range *operands,
                            Range loaded);
