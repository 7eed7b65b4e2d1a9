#include "lower/operator.h"

#include "lower/expression.h"
#include "lower/resolve.h"
#include "lower/set.h"

static Value number_operation(Lowering *lw, Value left, const ChainLink *link) {
  static const TermOp OPS[] = {[INFIX_TIMES] = TERM_MULTIPLY,
                               [INFIX_DIVIDE] = TERM_DIVIDE,
                               [INFIX_MODULO] = TERM_REMAINDER,
                               [INFIX_PLUS] = TERM_ADD,
                               [INFIX_MINUS] = TERM_SUBTRACT};
  Value right = lower_as(lw, link->operand, &INT_TYPE);
  if (!right.type)
    return NO_VALUE;
  Term operand = value_cell(lw, right, 0);
  if (link->op == INFIX_DIVIDE || link->op == INFIX_MODULO) {
    Span span = {link->operand->span.source, link->at, link->operand->span.end};
    hazard_raise(lw, (Hazard){.condition = is_number(lw, operand, 0),
                              .span = span,
                              .message = "division by zero"});
  }
  return value_of_term(&INT_TYPE,
                       term_binary(lw->terms, OPS[link->op], value_cell(lw, left, 0), operand));
}

static Value operation(Lowering *lw, const Expr *expr, Value left, const ChainLink *link,
                       const Type *expected) {
  if (left.type && left.type->kind == SHAPE_SET && link->op != INFIX_DIVIDE &&
      link->op != INFIX_MODULO) {
    Value right = lower_expression(lw, link->operand, left.type->element ? left.type : expected);
    return expect_type(lw, link->operand, right, left.type) ? set_combine(lw, link->op, left, right)
                                                            : NO_VALUE;
  }
  if (expect_type(lw, expr->chain.items[0].operand, left, &INT_TYPE))
    return number_operation(lw, left, link);
  return lower_as(lw, link->operand, NULL);
}

Value lower_arithmetic(Lowering *lw, const Expr *expr, const Type *expected) {
  if (expr->kind == EXPR_NEGATE) {
    Value value = lower_as(lw, expr->unary.operand, &INT_TYPE);
    return value.type ? value_of_term(&INT_TYPE, term_binary(lw->terms, TERM_SUBTRACT, TERM_FALSE,
                                                             value_cell(lw, value, 0)))
                      : NO_VALUE;
  }
  ChainLinkList links = expr->chain;
  const Expr *first = links.items[0].operand;
  for (uint32_t i = 1;
       !expected && i < links.count && first->kind != EXPR_NAME && needs_clue(lw, first); i++)
    expected = clue_from(lw, first, links.items[i].operand);
  Value value = lower_expression(lw, first, expected);
  for (uint32_t i = 1; i < links.count; i++)
    value = operation(lw, expr, value, &links.items[i], expected);
  return value;
}

static Term in_range(Lowering *lw, const Expr *item, const Expr *range) {
  Value value = lower_as(lw, item, &INT_TYPE);
  Value low = lower_as(lw, range->binary.left, &INT_TYPE);
  Value high = lower_as(lw, range->binary.right, &INT_TYPE);
  if (!value.type || !low.type || !high.type)
    return TERM_FALSE;
  Term term = value_cell(lw, value, 0);
  Term above = term_at_most(lw->terms, value_cell(lw, low, 0), term);
  return term_and(lw->terms, above, term_at_most(lw->terms, term, value_cell(lw, high, 0)));
}

// A literal's items are compared one by one, so they may be of any type and any size.
static Term in_literal(Lowering *lw, const Expr *item, ExprList items) {
  const Type *clue = NULL;
  for (uint32_t i = 0; !clue && i < items.count && needs_clue(lw, item); i++)
    clue = clue_from(lw, item, items.items[i]);
  Value value = lower_expression(lw, item, clue);
  size_t first = lw->stack.count;
  for (uint32_t i = 0; i < items.count; i++) {
    Value other = lower_as(lw, items.items[i], value.type);
    Term same = other.type ? value_equal(lw, value, other) : TERM_FALSE;
    lowering_push(lw, stack, same);
  }
  return lowering_join(lw, TERM_OR, first);
}

static Term in_type(Lowering *lw, const Expr *item, const Expr *domain) {
  const Type *type = resolve_type(lw, domain);
  Value value = lower_as(lw, item, type);
  Term inside = TERM_FALSE;
  if (value.type && (type_is_scalar(type) || type_is_simple(type)))
    value_position(lw, value, type, &inside);
  else if (value.type)
    lowering_error(lw, domain->span, "'in' cannot test for %s", value_noun(lw, type));
  return inside;
}

static Term lower_membership(Lowering *lw, const Expr *item, const Expr *domain) {
  if (domain->kind == EXPR_RANGE)
    return in_range(lw, item, domain);
  if (domain->kind == EXPR_SET)
    return in_literal(lw, item, domain->items);
  if (names_type(lw, domain))
    return in_type(lw, item, domain);
  const Type *clue = clue_from(lw, item, domain);
  Value value = lower_expression(lw, item, clue && clue->kind == SHAPE_SET ? clue->element : clue);
  Value set =
      lower_expression(lw, domain, &(Type){.kind = SHAPE_SET, .element = or_unknown(value.type)});
  if (set.type && set.type->kind != SHAPE_SET)
    report_not_set(lw, domain, set.type);
  else if (set.type && expect_type(lw, item, value, set.type->element))
    return set_has(lw, set, value);
  return TERM_FALSE;
}

static Term precedes(Lowering *lw, Value left, Value right, bool strictly) {
  if (left.type->kind == SHAPE_SET) {
    Term subset = set_is_subset(lw, left, right);
    return strictly
               ? term_and(lw->terms, subset, term_not(lw->terms, set_is_subset(lw, right, left)))
               : subset;
  }
  Term a = value_cell(lw, left, 0);
  Term b = value_cell(lw, right, 0);
  return strictly ? term_binary(lw->terms, TERM_LESS, a, b) : term_at_most(lw->terms, a, b);
}

Term lower_comparison(Lowering *lw, const Expr *expr) {
  Infix op = expr->binary.op;
  if (op == INFIX_IN)
    return lower_membership(lw, expr->binary.left, expr->binary.right);
  Value left =
      lower_expression(lw, expr->binary.left, clue_from(lw, expr->binary.left, expr->binary.right));
  Value right = lower_as(lw, expr->binary.right, left.type);
  if (!right.type)
    return TERM_FALSE;
  if (op == INFIX_EQUAL || op == INFIX_UNEQUAL) {
    Term same = value_equal(lw, left, right);
    return op == INFIX_EQUAL ? same : term_not(lw->terms, same);
  }
  ShapeKind kind = left.type->kind;
  if (kind != SHAPE_NUMBER && kind != SHAPE_ENUM && kind != SHAPE_SET) {
    lowering_error(lw, expr->span,
                   "only numbers, enums and sets have an order, and this compares %s",
                   value_noun(lw, left.type));
    return TERM_FALSE;
  }
  bool strictly = op == INFIX_LESS || op == INFIX_GREATER;
  return op == INFIX_LESS || op == INFIX_AT_MOST ? precedes(lw, left, right, strictly)
                                                 : precedes(lw, right, left, strictly);
}

static void note_operand(Lowering *lw, uint32_t operand, Term term) {
  Implication *implication = &lw->implication;
  if (operand == 0)
    implication->premise = term_or(lw->terms, implication->premise, term);
  else if (operand + 1 == implication->expr->chain.count && term <= TERM_TRUE)
    implication->expr = NULL;
}

Term lower_connective(Lowering *lw, const Expr *expr) {
  if (expr->kind == EXPR_NOT)
    return term_not(lw->terms, lower_truth(lw, expr->unary.operand));
  ChainLinkList links = expr->chain;
  if (expr->kind == EXPR_IFF) {
    Term term = TERM_TRUE;
    for (uint32_t i = 0; i < links.count; i++)
      term = term_binary(lw->terms, TERM_EQUAL, term, lower_truth(lw, links.items[i].operand));
    return term;
  }
  Junction junction = junction_start(lw, expr->kind == EXPR_AND ? TERM_AND : TERM_OR);
  for (uint32_t i = 0; i < links.count; i++) {
    Term term = lower_truth_if(lw, links.items[i].operand, !junction.settled);
    if (expr == lw->implication.expr && !junction.settled && !lw->context.dead)
      note_operand(lw, i, term);
    bool premise = expr->kind == EXPR_IMPLIES && i + 1 < links.count;
    junction_add(lw, &junction, premise ? term_not(lw->terms, term) : term);
  }
  return junction_end(lw, &junction);
}

bool has_false_conjunct(Lowering *lw, const Expr *guard) {
  for (uint32_t i = 0; guard->kind == EXPR_AND && i < guard->chain.count; i++)
    if (has_false_conjunct(lw, guard->chain.items[i].operand))
      return true;
  if (guard->kind == EXPR_AND)
    return false;
  size_t mark = lw->hazards.count;
  uint64_t reads = lw->state_reads;
  bool never =
      lower_truth(lw, guard) == TERM_FALSE && reads == lw->state_reads && mark == lw->hazards.count;
  lw->hazards.count = mark;
  return never;
}
