#include "model/linear.h"

#include <stdlib.h>

enum { FARTHEST_PARTNER = 32 };

static bool add_product(int64_t *sum, int64_t a, int64_t b) {
  int64_t product = 0;
  return !__builtin_mul_overflow(a, b, &product) && !__builtin_add_overflow(*sum, product, sum) &&
         *sum != INT64_MIN;
}

// Hands a term's factor down to its operands, or else puts the term in the form.
static bool distribute(const Cone *cone, int64_t *factors, uint32_t position, LinearForm *form) {
  Term term = cone->order.items[position];
  const TermNode *node = term_node(cone->terms, term);
  int64_t factor = factors[position];
  int64_t value = 0;
  if (term_is_constant(cone->terms, term, &value))
    return add_product(&form->constant, factor, value);
  if (node->op == TERM_ADD || node->op == TERM_SUBTRACT)
    return add_product(&factors[cone_position(cone, node->operands[0])], factor, 1) &&
           add_product(&factors[cone_position(cone, node->operands[1])], factor,
                       node->op == TERM_ADD ? 1 : -1);
  if (node->op == TERM_MULTIPLY && term_is_constant(cone->terms, node->operands[1], &value))
    return add_product(&factors[cone_position(cone, node->operands[0])], factor, value);
  uint64_t rank = node->op == TERM_SLOT ? node->detail : (uint64_t)UINT32_MAX + term;
  return vector_push(terms_budget(cone->terms), &form->multiples, (Multiple){term, factor, rank});
}

static int compare_ranks(const void *a, const void *b) {
  uint64_t left = ((const Multiple *)a)->rank;
  uint64_t right = ((const Multiple *)b)->rank;
  return (left > right) - (left < right);
}

bool linear_form(const Terms *terms, Term left, Term right, LinearForm *form) {
  *form = (LinearForm){0};
  Cone cone = {.terms = terms};
  int64_t *factors = cone_add(&cone, left) && cone_add(&cone, right)
                         ? budget_alloc(terms_budget(terms), cone.order.count, sizeof *factors)
                         : NULL;
  bool ok = factors != NULL;
  if (ok) {
    factors[cone_position(&cone, left)]++;
    factors[cone_position(&cone, right)]--;
  }
  for (size_t i = cone.order.count; ok && i-- > 0;)
    ok = !factors[i] || distribute(&cone, factors, (uint32_t)i, form);
  if (form->multiples.items)
    qsort(form->multiples.items, form->multiples.count, sizeof(Multiple), compare_ranks);
  budget_free(terms_budget(terms), factors);
  cone_clear(&cone);
  return ok;
}

bool terms_have_products(const Terms *terms) {
  for (Term term = 0; term < terms_count(terms); term++) {
    const TermNode *node = term_node(terms, term);
    bool divides = node->op == TERM_DIVIDE || node->op == TERM_REMAINDER;
    if ((divides || node->op == TERM_MULTIPLY) &&
        term_node(terms, node->operands[1])->op != TERM_CONSTANT &&
        (divides || term_node(terms, node->operands[0])->op != TERM_CONSTANT))
      return true;
  }
  return false;
}

void linear_negate(LinearForm *form) {
  form->constant = -form->constant;
  for (size_t i = 0; i < form->multiples.count; i++)
    form->multiples.items[i].factor = -form->multiples.items[i].factor;
}

// Whether the condition is an inequality; it then says `*left <= *right`.
static bool is_bound(Terms *terms, Term condition, Term *left, Term *right) {
  bool negated = term_node(terms, condition)->op == TERM_NOT;
  TermNode node = *term_node(terms, negated ? term_node(terms, condition)->operands[0] : condition);
  if (node.op != TERM_LESS)
    return false;
  *left = negated ? node.operands[1] : term_binary(terms, TERM_ADD, node.operands[0], TERM_TRUE);
  *right = node.operands[!negated];
  return true;
}

// Whether the two conditions together say that two terms are equal.
static bool are_equality(Terms *terms, Term first, Term second, Term *equality) {
  Term left[2];
  Term right[2];
  if (!is_bound(terms, first, &left[0], &right[0]) || !is_bound(terms, second, &left[1], &right[1]))
    return false;
  LinearForm form;
  bool opposite = linear_form(terms, term_join(terms, TERM_ADD, left, 2),
                              term_join(terms, TERM_ADD, right, 2), &form) &&
                  !form.multiples.count && !form.constant;
  vector_free(terms_budget(terms), &form.multiples);
  if (opposite)
    *equality = term_binary(terms, TERM_EQUAL, left[0], right[0]);
  return opposite;
}

static Term as_conjunct(Terms *terms, TermOp op, Term operand) {
  return op == TERM_AND ? operand : term_not(terms, operand);
}

void linear_join_bounds(Terms *terms, TermOp op, IndexVector *operands) {
  Term *items = operands->items;
  size_t kept = 0;
  for (size_t i = 0; i < operands->count; i++) {
    Term next = as_conjunct(terms, op, items[i]);
    Term equality = TERM_FALSE;
    size_t k = kept > FARTHEST_PARTNER ? kept - FARTHEST_PARTNER : 0;
    while (k < kept && !are_equality(terms, as_conjunct(terms, op, items[k]), next, &equality))
      k++;
    if (k < kept)
      items[k] = as_conjunct(terms, op, equality);
    else
      items[kept++] = items[i];
  }
  operands->count = kept;
}
