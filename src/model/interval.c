#include "model/interval.h"

#include "model/arithmetic.h"

// Past this many entries that an index may select, the whole list's range will do.
enum { MOST_ENTRIES = 64 };

static const Range ONE = {1, 1};

static Range selected_range(const Terms *terms, const TermNode *node, Range index,
                            const Range *slots) {
  List list = terms_list(terms, node->detail);
  uint32_t first = clamp_index(index.lo, list.count);
  uint32_t last = clamp_index(index.hi, list.count);
  if (last - first >= MOST_ENTRIES)
    return node->range;
  Range range = RANGE_EMPTY;
  for (uint32_t i = first; i <= last; i++) {
    int64_t entry = list.items[i];
    range = range_hull(range, node->op == TERM_LOAD ? slots[entry] : (Range){entry, entry});
  }
  return range;
}

Range interval_forward(const Terms *terms, const TermNode *node, const Range *operands,
                       const Range *slots) {
  if (!node->arity)
    return node->op == TERM_SLOT ? slots[node->detail] : node->range;
  if (node->op == TERM_LOAD || node->op == TERM_LOOK_UP)
    return selected_range(terms, node, operands[0], slots);
  return arithmetic_node_range(terms, node, operands, RANGE_ALL);
}

void interval_evaluate(const Cone *cone, size_t first, size_t end, const Range *slots,
                       Range *ranges) {
  for (size_t i = first; i < end; i++) {
    const TermNode *node = term_node(cone->terms, cone->order.items[i]);
    Range operands[3] = {0};
    for (unsigned k = 0; k < node->arity; k++)
      operands[k] = ranges[cone_position(cone, node->operands[k])];
    ranges[i] = interval_forward(cone->terms, node, operands, slots);
  }
}

static Range at_least(Range range) {
  return (Range){range.lo, INT64_MAX};
}

static Range at_most(Range range) {
  return (Range){INT64_MIN, range.hi};
}

static Range unequal_to(Range own, Range other) {
  if (!range_is_single(other))
    return own;
  return (Range){own.lo + (own.lo == other.lo), own.hi - (own.hi == other.hi)};
}

static Range compared_with(Range other, bool less, bool on_left) {
  if (!less)
    return on_left ? at_least(other) : at_most(other);
  return on_left ? at_most(arithmetic_range(TERM_SUBTRACT, other, ONE))
                 : at_least(arithmetic_range(TERM_ADD, other, ONE));
}

static Range chosen_from(Range result, const Range *operands, unsigned operand) {
  if (operand == 0)
    return (Range){range_is_empty(range_meet(result, operands[2])),
                   !range_is_empty(range_meet(result, operands[1]))};
  return range_has(operands[0], operand == 2) ? RANGE_ALL : result;
}

Range interval_backward(TermOp op, Range result, const Range *operands, unsigned operand) {
  if (op == TERM_NOT)
    return (Range){!result.hi, !result.lo};
  if (op == TERM_IF)
    return chosen_from(result, operands, operand);
  if (op == TERM_LOAD || op == TERM_LOOK_UP)
    return RANGE_ALL;
  Range other = operands[1 - operand];
  switch (op) {
  case TERM_AND:
  case TERM_MIN:
    return other.lo > result.hi ? result : at_least(result);
  case TERM_OR:
  case TERM_MAX:
    return other.hi < result.lo ? result : at_most(result);
  case TERM_EQUAL:
    if (result.lo != result.hi)
      return RANGE_ALL;
    return result.lo ? other : unequal_to(operands[operand], other);
  case TERM_LESS:
    return result.lo == result.hi ? compared_with(other, result.lo, operand == 0) : RANGE_ALL;
  case TERM_ADD:
    return arithmetic_range(TERM_SUBTRACT, result, other);
  case TERM_SUBTRACT:
    return operand == 0 ? arithmetic_range(TERM_ADD, result, other)
                        : arithmetic_range(TERM_SUBTRACT, other, result);
  case TERM_MULTIPLY:
    return other.lo > 0 ? arithmetic_range(TERM_DIVIDE, result, other) : RANGE_ALL;
  default:
    return RANGE_ALL;
  }
}
