#include "model/arithmetic.h"

#include <glib.h>

bool arithmetic_apply(TermOp op, int64_t left, int64_t right, int64_t *result) {
  switch (op) {
  case TERM_ADD:
    return !__builtin_add_overflow(left, right, result);
  case TERM_SUBTRACT:
    return !__builtin_sub_overflow(left, right, result);
  case TERM_MULTIPLY:
    return !__builtin_mul_overflow(left, right, result);
  case TERM_DIVIDE:
    *result = euclid_quotient(left, right);
    return left != INT64_MIN || right != -1;
  case TERM_REMAINDER:
    *result = euclid_remainder(left, right);
    return true;
  case TERM_AND:
  case TERM_MIN:
    *result = MIN(left, right);
    return true;
  case TERM_OR:
  case TERM_MAX:
    *result = MAX(left, right);
    return true;
  default:
    *result = op == TERM_EQUAL ? left == right : left < right;
    return true;
  }
}

// A bound, with room for one operation. "No bound" is a number that no sum brings back into range.
typedef __int128 Bound;
#define ENDLESS ((Bound)1 << 100)

static Bound low(Range range) {
  return range.lo == INT64_MIN ? -ENDLESS : range.lo;
}

static Bound high(Range range) {
  return range.hi == INT64_MAX ? ENDLESS : range.hi;
}

static Range between(Bound lo, Bound hi) {
  return (Range){(int64_t)CLAMP(lo, INT64_MIN, INT64_MAX),
                 (int64_t)CLAMP(hi, INT64_MIN, INT64_MAX)};
}

static Bound times(Bound a, Bound b) {
  Bound product = 0;
  if (__builtin_mul_overflow(a, b, &product))
    return (a < 0) == (b < 0) ? ENDLESS : -ENDLESS;
  return product;
}

static Bound magnitude(Range range) {
  return MAX(-low(range), high(range));
}

static Range product_range(Range a, Range b) {
  Bound corners[] = {times(low(a), low(b)), times(low(a), high(b)), times(high(a), low(b)),
                     times(high(a), high(b))};
  return between(MIN(MIN(corners[0], corners[1]), MIN(corners[2], corners[3])),
                 MAX(MAX(corners[0], corners[1]), MAX(corners[2], corners[3])));
}

static Range only(int64_t value) {
  return (Range){value, value};
}

static Range quotient_range(Range a, Range b) {
  if (range_is_single(a) && range_is_single(b))
    return only(euclid_quotient(a.lo, b.lo));
  if (b.lo < 0)
    return between(-magnitude(a), magnitude(a));
  if (b.lo == 0 || !range_is_bounded(a) || !range_is_bounded(b))
    return range_hull(a, (Range){0, 0});
  return (Range){MIN(euclid_quotient(a.lo, b.lo), euclid_quotient(a.lo, b.hi)),
                 MAX(euclid_quotient(a.hi, b.lo), euclid_quotient(a.hi, b.hi))};
}

static Range remainder_range(Range a, Range b) {
  if (range_is_single(a) && range_is_single(b))
    return only(euclid_remainder(a.lo, b.lo));
  Bound greatest = MAX(magnitude(b) - 1, 0);
  return between(0, a.lo >= 0 ? MIN(greatest, high(a)) : greatest);
}

Range arithmetic_range(TermOp op, Range left, Range right) {
  switch (op) {
  case TERM_EQUAL:
    return (Range){low(left) == high(right) && high(left) == low(right),
                   low(left) <= high(right) && low(right) <= high(left)};
  case TERM_LESS:
    return (Range){high(left) < low(right), low(left) < high(right)};
  case TERM_ADD:
    return between(low(left) + low(right), high(left) + high(right));
  case TERM_SUBTRACT:
    return between(low(left) - high(right), high(left) - low(right));
  case TERM_MULTIPLY:
    return product_range(left, right);
  case TERM_DIVIDE:
    return quotient_range(left, right);
  case TERM_REMAINDER:
    return remainder_range(left, right);
  case TERM_AND:
  case TERM_MIN:
    return (Range){MIN(left.lo, right.lo), MIN(left.hi, right.hi)};
  default:
    return (Range){MAX(left.lo, right.lo), MAX(left.hi, right.hi)};
  }
}

Range arithmetic_node_range(const Terms *terms, const TermNode *node, const Range *operands,
                            Range loaded) {
  switch (node->op) {
  case TERM_NOT:
    return (Range){operands[0].hi <= 0, operands[0].lo <= 0}; // also for a range wider than 0..1
  case TERM_IF:
    if (operands[0].lo == operands[0].hi)
      return operands[operands[0].lo ? 1 : 2];
    return range_hull(operands[1], operands[2]);
  case TERM_LOOK_UP:
    return terms_list(terms, node->detail).range;
  case TERM_LOAD:
    return loaded;
  default:
    return arithmetic_range(node->op, operands[0], operands[1]);
  }
}
