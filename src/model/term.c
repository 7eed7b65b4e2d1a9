// The constructors of terms, and the simplifications that they make.
#include "model/arithmetic.h"
#include "model/term_store.h"

Term term_constant(Terms *terms, int64_t value) {
  return terms_intern(terms, (TermNode){.op = TERM_CONSTANT, .range = {value, value}});
}

Term term_slot(Terms *terms, uint32_t slot) {
  return terms_intern(terms, (TermNode){.op = TERM_SLOT, .detail = slot});
}

Term term_not(Terms *terms, Term operand) {
  const TermNode *node = term_node(terms, operand);
  if (node->op == TERM_NOT)
    return node->operands[0];
  return terms_intern(terms, (TermNode){.op = TERM_NOT, .arity = 1, .operands = {operand}});
}

static Term plain_binary(Terms *terms, TermOp op, Term left, Term right) {
  return terms_intern(terms, (TermNode){.op = op, .arity = 2, .operands = {left, right}});
}

static bool is_truth(const Terms *terms, Term term) {
  Range range = term_range(terms, term);
  return range.lo >= 0 && range.hi <= 1;
}

static bool has_operand(const Terms *terms, Term term, TermOp op, Term operand) {
  const TermNode *node = term_node(terms, term);
  return node->op == op &&
         (node->operands[0] == operand || (node->arity > 1 && node->operands[1] == operand));
}

static Term connective(Terms *terms, TermOp op, Term left, Term right) {
  Term neutral = op == TERM_AND ? TERM_TRUE : TERM_FALSE;
  if (left == neutral || left == right || has_operand(terms, right, op, left))
    return right;
  if (right == neutral || has_operand(terms, left, op, right))
    return left;
  if (has_operand(terms, left, TERM_NOT, right) || has_operand(terms, right, TERM_NOT, left))
    return !neutral;
  return plain_binary(terms, op, left, right);
}

// Whether the term is `base + offset` for a constant offset.
static bool is_shifted(const Terms *terms, Term term, Term *base, int64_t *offset) {
  const TermNode *node = term_node(terms, term);
  *base = node->operands[0];
  return node->op == TERM_ADD && term_is_constant(terms, node->operands[1], offset);
}

static Term compare_with_constant(Terms *terms, TermOp op, Term left, int64_t bound) {
  Term base = 0;
  int64_t offset = 0;
  int64_t moved = 0;
  if (is_shifted(terms, left, &base, &offset) && !__builtin_sub_overflow(bound, offset, &moved))
    return term_binary(terms, op, base, term_constant(terms, moved));
  if (is_truth(terms, left) && (bound == 1 || (bound == 0 && op == TERM_EQUAL)))
    return bound == 1 && op == TERM_EQUAL ? left : term_not(terms, left);
  return plain_binary(terms, op, left, term_constant(terms, bound));
}

static Term with_constant(Terms *terms, TermOp op, Term left, Term right, int64_t value) {
  Term base = 0;
  int64_t offset = 0;
  Range range = term_range(terms, left);
  if (op == TERM_EQUAL || op == TERM_LESS)
    return compare_with_constant(terms, op, left, value);
  if (op == TERM_SUBTRACT && value != INT64_MIN)
    return term_binary(terms, TERM_ADD, left, term_constant(terms, -value));
  if (op == TERM_ADD && is_shifted(terms, left, &base, &offset) &&
      !__builtin_add_overflow(offset, value, &offset))
    return term_binary(terms, TERM_ADD, base, term_constant(terms, offset));
  if ((op == TERM_ADD && value == 0) ||
      ((op == TERM_MULTIPLY || op == TERM_DIVIDE) && value == 1) ||
      (op == TERM_REMAINDER && range.lo >= 0 && range.hi < value))
    return left;
  return plain_binary(terms, op, left, right);
}

static Term extremum(Terms *terms, TermOp op, Term left, Term right) {
  Range a = term_range(terms, left);
  Range b = term_range(terms, right);
  if (left == right || arithmetic_range(TERM_LESS, b, a).hi == 0)
    return op == TERM_MIN ? left : right;
  if (arithmetic_range(TERM_LESS, a, b).hi == 0)
    return op == TERM_MIN ? right : left;
  return plain_binary(terms, op, left, right);
}

static bool commutes(TermOp op) {
  return op == TERM_EQUAL || op == TERM_ADD || op == TERM_MULTIPLY || op == TERM_MIN ||
         op == TERM_MAX;
}

// Constants end up on the right wherever the operator allows it.
Term term_binary(Terms *terms, TermOp op, Term left, Term right) {
  if (op == TERM_AND || op == TERM_OR)
    return connective(terms, op, left, right);
  int64_t a = 0;
  int64_t b = 0;
  int64_t result = 0;
  bool left_known = term_is_constant(terms, left, &a);
  bool right_known = term_is_constant(terms, right, &b);
  if (left_known && right_known)
    return arithmetic_apply(op, a, b, &result) ? term_constant(terms, result)
                                               : plain_binary(terms, op, left, right);
  if (commutes(op) && !right_known && (left_known || left > right))
    return term_binary(terms, op, right, left);
  if (op == TERM_MIN || op == TERM_MAX)
    return extremum(terms, op, left, right);
  if (right_known)
    return with_constant(terms, op, left, right, b);
  if (left_known && op == TERM_LESS && a != INT64_MAX)
    return term_not(terms, term_binary(terms, TERM_LESS, right, term_constant(terms, a + 1)));
  if (left == right && (op == TERM_EQUAL || op == TERM_LESS || op == TERM_SUBTRACT))
    return op == TERM_EQUAL;
  return plain_binary(terms, op, left, right);
}

// An arm that tests its own condition again is the matching arm of that test.
static Term known_arm(const Terms *terms, Term condition, Term arm, unsigned side) {
  const TermNode *node = term_node(terms, arm);
  return node->op == TERM_IF && node->operands[0] == condition ? node->operands[side] : arm;
}

Term term_if(Terms *terms, Term condition, Term then, Term otherwise) {
  const TermNode *test = term_node(terms, condition);
  if (test->op == TERM_CONSTANT)
    return condition == TERM_FALSE ? otherwise : then;
  if (test->op == TERM_NOT)
    return term_if(terms, test->operands[0], otherwise, then);
  then = known_arm(terms, condition, then, 1);
  otherwise = known_arm(terms, condition, otherwise, 2);
  if (then == otherwise)
    return then;
  if (then <= TERM_TRUE && is_truth(terms, otherwise))
    return then ? term_or(terms, condition, otherwise)
                : term_and(terms, term_not(terms, condition), otherwise);
  if (otherwise <= TERM_TRUE && is_truth(terms, then))
    return otherwise ? term_or(terms, term_not(terms, condition), then)
                     : term_and(terms, condition, then);
  return terms_intern(
      terms, (TermNode){.op = TERM_IF, .arity = 3, .operands = {condition, then, otherwise}});
}

Term term_indexed(Terms *terms, TermOp op, ListId list, Term index) {
  List entries = terms_list(terms, list);
  int64_t position = 0;
  if (!term_is_constant(terms, index, &position) && entries.count > 1)
    return terms_intern(terms,
                        (TermNode){.op = op, .arity = 1, .operands = {index}, .detail = list});
  int64_t entry = list_entry(entries, position);
  return op == TERM_LOAD ? term_slot(terms, (uint32_t)entry) : term_constant(terms, entry);
}

Term term_join(Terms *terms, TermOp op, const Term *operands, size_t count) {
  if (count <= 1)
    return count ? operands[0] : op == TERM_AND;
  Term left = term_join(terms, op, operands, count / 2);
  return term_binary(terms, op, left,
                     term_join(terms, op, operands + count / 2, count - count / 2));
}

bool term_conjuncts(const Terms *terms, Term term, IndexVector *conjuncts) {
  // Sharing could make the nest exponential as a tree; past this many, the rest stay unsplit.
  size_t splits_left = terms_count(terms);
  Budget *budget = terms_budget(terms);
  IndexVector pending = {0};
  bool ok = true;
  while (ok) {
    const TermNode *node = term_node(terms, term);
    if (node->op == TERM_AND && splits_left > 0) {
      splits_left--;
      ok = vector_push(budget, &pending, node->operands[1]);
      term = node->operands[0];
      continue;
    }
    ok = term == TERM_TRUE || vector_push(budget, conjuncts, term);
    if (!pending.count)
      break;
    term = pending.items[--pending.count];
  }
  vector_free(budget, &pending);
  return ok;
}
