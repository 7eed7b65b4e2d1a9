#include "lower/expression.h"

#include "lower/access.h"
#include "lower/action_set.h"
#include "lower/call.h"
#include "lower/collection.h"
#include "lower/operator.h"
#include "lower/text.h"
#include "sema/walk.h"

const char *value_noun(Lowering *lw, const Type *type) {
  if (type->kind <= SHAPE_NUMBER)
    return type->kind == SHAPE_BOOL ? "a truth value" : "a number";
  const char *text = type_text(&lw->sema, type);
  const char *article = type->kind == SHAPE_ARRAY                ? "an"
                        : type->kind == SHAPE_ENUM || type->name ? "a value of"
                                                                 : "a";
  g_string_printf(lw->sema.text, "%s %s", article, text);
  return sema_keep_text(&lw->sema, &lw->sema.arena);
}

bool expect_type(Lowering *lw, const Expr *expr, Value value, const Type *type) {
  if (!value.type || !type || type_matches(value.type, type))
    return value.type && type;
  lowering_error(lw, expr->span, "expected %s, but '%s' is %s", value_noun(lw, type),
                 text_quote(lw, expr->span), value_noun(lw, value.type));
  if (type->kind == SHAPE_BOOL && value.type->kind == SHAPE_NUMBER)
    lowering_hint(lw, "compare it with something, as in ... != 0");
  else if (type->kind == SHAPE_NUMBER && value.type->kind == SHAPE_BOOL)
    lowering_hint(lw, "to count it, write (... ? 1 : 0)");
  else if (type->kind == SHAPE_ENUM && value.type->kind == SHAPE_ENUM)
    lowering_hint(lw, "each enum that is written out is a type of its own");
  else if (type->kind == SHAPE_QUEUE && value.type->positional)
    lowering_hint(lw, "a queue starts empty; fill it with push, as in an init block");
  else if (type->kind == SHAPE_ARRAY && type_matches(value.type, type->element))
    lowering_hint(lw, "one element fills an array only in its declaration; use 'for' or 'clear'");
  return false;
}

void report_not_set(Lowering *lw, const Expr *domain, const Type *type) {
  lowering_error(lw, domain->span, "expected a type, a range or a set, but '%s' is %s",
                 text_quote(lw, domain->span), value_noun(lw, type));
  if (type->kind == SHAPE_QUEUE)
    lowering_hint(lw, "go through its positions, as in exists i in 0..len(q)-1: q[i] == x");
  else if (type->kind == SHAPE_ARRAY)
    lowering_hint(lw, "go through its indices, as in exists i in Index: a[i] == x");
  else if (type->kind == SHAPE_NUMBER)
    lowering_hint(lw, "a range of numbers is written lo..hi");
}

Value lower_as(Lowering *lw, const Expr *expr, const Type *type) {
  Value value = lower_expression(lw, expr, or_unknown(type));
  if (value.type && value.type->tokens && type && type->kind == SHAPE_BOOL)
    return value_of_term(type,
                         term_binary(lw->terms, TERM_LESS, TERM_FALSE, value_cell(lw, value, 0)));
  return expect_type(lw, expr, value, type) ? value : NO_VALUE;
}

Value lower_into(Lowering *lw, const Expr *expr, const Type *type, const char *message,
                 Span subject) {
  Value value = lower_as(lw, expr, type);
  return value.type ? value_convert(lw, value, type,
                                    &(Check){expr->span, message, "the range of", subject})
                    : NO_VALUE;
}

Term lower_truth(Lowering *lw, const Expr *expr) {
  Value value = lower_as(lw, expr, &BOOL_TYPE);
  return value.type ? value_cell(lw, value, 0) : TERM_FALSE;
}

Term lower_condition(Lowering *lw, const Expr *expr) {
  Term holds = lower_truth(lw, expr);
  Term fails = model_any_error(lw->model, hazards_take(lw));
  return term_and(lw->terms, term_not(lw->terms, fails), holds);
}

const Type *peek_type(Lowering *lw, const Expr *expr, const Type *expected) {
  size_t mark = lw->hazards.count;
  bool dead = lw->context.dead;
  lw->context.dead = true;
  const Type *type = lower_expression(lw, expr, expected).type;
  lw->context.dead = dead;
  lw->hazards.count = mark;
  return type;
}

// The type of what is never evaluated, the first time that it is met.
static void check_unreached(Lowering *lw, const Expr *expr, const Type *type, const Type *clue) {
  if (!sema_first_visit(&lw->sema, expr))
    return;
  Value value = {.type = peek_type(lw, expr, clue)};
  if (!(value.type && value.type->tokens && type == &BOOL_TYPE))
    expect_type(lw, expr, value, type);
}

Term lower_truth_if(Lowering *lw, const Expr *expr, bool reached) {
  if (reached)
    return lower_truth(lw, expr);
  check_unreached(lw, expr, &BOOL_TYPE, &BOOL_TYPE);
  return TERM_FALSE;
}

static bool is_arm(const Expr *conditional, uint32_t item) {
  return item % 2 || item + 1 == conditional->items.count;
}

bool needs_clue(Lowering *lw, const Expr *expr) {
  if (expr->kind == EXPR_NAME) {
    const Local *local = lowering_local(lw, expr->name);
    const Symbol *symbol =
        local ? NULL : scope_find(&lw->sema, lw->context.scope, expr->name).symbol;
    return local ? local->argument != NULL : !symbol;
  }
  if (expr->kind != EXPR_SET && expr->kind != EXPR_ARRAY && expr->kind != EXPR_CONDITIONAL &&
      expr->kind != EXPR_ADD && expr->kind != EXPR_MULTIPLY)
    return false;
  for (uint32_t i = 0; expr_part(expr, i); i++)
    if ((expr->kind != EXPR_CONDITIONAL || is_arm(expr, i)) && !needs_clue(lw, expr_part(expr, i)))
      return false;
  return true;
}

const Type *clue_from(Lowering *lw, const Expr *expr, const Expr *other) {
  if (!needs_clue(lw, expr))
    return NULL;
  if (!needs_clue(lw, other))
    return or_unknown(peek_type(lw, other, NULL));
  // The other may still be a formula's argument, or the value of just one enum.
  return peek_type(lw, expr, &UNKNOWN_TYPE) ? NULL : peek_type(lw, other, &UNKNOWN_TYPE);
}

typedef struct Arm {
  Term condition;
  Value value;
  const struct Arm *earlier;
} Arm;

static const Type *conditional_clue(Lowering *lw, const Expr *expr) {
  const Type *clue = NULL;
  for (uint32_t i = 0; i < expr->items.count && !clue; i++)
    if (is_arm(expr, i) && !needs_clue(lw, expr->items.items[i]))
      clue = or_unknown(peek_type(lw, expr->items.items[i], NULL));
  for (uint32_t i = 0; i < expr->items.count && !clue; i++)
    if (is_arm(expr, i))
      clue = peek_type(lw, expr->items.items[i], &UNKNOWN_TYPE);
  return clue;
}

// An array literal is indexed like the other arms, even those that a constant has ruled out.
static Value index_like_arms(Lowering *lw, const Expr *expr, Value value, const Type *expected) {
  for (uint32_t i = 0; value.type->kind == SHAPE_ARRAY && i < expr->items.count; i++) {
    const Type *arm = is_arm(expr, i) && type_has_positions(value.type)
                          ? peek_type(lw, expr->items.items[i], expected ? expected : value.type)
                          : NULL;
    if (arm && type_matches(arm, value.type))
      value = value_convert(lw, value, type_join(&lw->sema, value.type, arm), NULL);
  }
  return value;
}

static Value lower_conditional(Lowering *lw, const Expr *expr, const Type *expected) {
  ExprList items = expr->items;
  for (uint32_t i = 0; !expected && i < items.count; i++)
    if (is_arm(expr, i) && needs_clue(lw, items.items[i]) &&
        !(expected = conditional_clue(lw, expr)))
      break;
  const Arm *last = NULL;
  const Type *type = NULL;
  Term undecided = TERM_TRUE;
  bool sound = true;
  bool skipped = false;
  for (uint32_t i = 0; i < items.count; i += 2) {
    bool final = i + 1 == items.count;
    size_t mark = lw->hazards.count;
    Term condition =
        final ? TERM_TRUE : lower_truth_if(lw, items.items[i], undecided != TERM_FALSE);
    hazards_restrict(lw, mark, undecided);
    Term taken = term_and(lw->terms, undecided, condition);
    undecided = term_and(lw->terms, undecided, term_not(lw->terms, condition));
    if (taken == TERM_FALSE) {
      skipped = true;
      continue;
    }
    const Expr *item = items.items[final ? i : i + 1];
    mark = lw->hazards.count;
    Arm *arm = lowering_new(lw, Arm, 1);
    *arm = (Arm){condition,
                 expected == &BOOL_TYPE ? lower_as(lw, item, expected)
                                        : lower_expression(lw, item, expected),
                 last};
    hazards_restrict(lw, mark, taken);
    type = type ? type : arm->value.type;
    sound = expect_type(lw, item, arm->value, type) && sound;
    last = arm;
  }
  for (uint32_t i = 0; skipped && i < items.count; i++)
    if (is_arm(expr, i))
      check_unreached(lw, items.items[i], type, expected ? expected : or_unknown(type));
  if (!sound || !last)
    return NO_VALUE;
  Value result = last->value;
  for (const Arm *arm = last->earlier; arm; arm = arm->earlier) {
    if (!expect_type(lw, expr, arm->value, result.type))
      return NO_VALUE;
    result = value_if(lw, arm->condition, arm->value, result);
  }
  return skipped ? index_like_arms(lw, expr, result, expected) : result;
}

static Term initial_term(Lowering *lw, Span span) {
  if (!lw->initial_known && !model_initial(lw->model, &lw->initial)) {
    lowering_error(lw, span, "the initial states are too intricate for 'initial' to describe");
    lowering_hint(lw, "an init block overwrites variables that have very many starts");
  }
  lw->initial_known = true;
  return lw->initial;
}

static Value lower_built_in(Lowering *lw, const Expr *expr) {
  if (lw->context.mode != MODE_PROPERTY) {
    lowering_error(lw, expr->span, "'%s' can be used only in properties and fairness",
                   text_quote(lw, expr->span));
    if (lw->model->kind == MODEL_PROGRAM)
      lowering_hint(lw, "an 'ensure' reads only variables; use 'invariant' or 'check'");
    return NO_VALUE;
  }
  if (expr->kind == EXPR_ENABLED)
    return value_of_term(&BOOL_TYPE, action_set_enabled(lw, expr->unary.operand));
  if (lw->context.dead || lw->sema.failed)
    return value_of_term(&BOOL_TYPE, TERM_FALSE);
  return value_of_term(&BOOL_TYPE, expr->kind == EXPR_INITIAL
                                       ? initial_term(lw, expr->span)
                                       : term_not(lw->terms, lw->model->can_step));
}

static Value misplaced(Lowering *lw, const Expr *expr) {
  if (expr->kind == EXPR_RANGE || expr->kind >= EXPR_ENUM_TYPE) {
    lowering_error(lw, expr->span, "'%s' is a type, not a value", text_quote(lw, expr->span));
    if (expr->kind == EXPR_RANGE)
      lowering_hint(lw, "for the set of these numbers, write {i in lo..hi: true}");
  } else {
    lowering_error(lw, expr->span, "'%s' is about paths, and a value in one state is needed here",
                   text_quote(lw, expr->span));
    lowering_hint(lw,
                  "in check and refute, such formulas combine with ! && || -> <-> forall exists");
  }
  return NO_VALUE;
}

static Value dispatch(Lowering *lw, const Expr *expr, const Type *expected) {
  switch (expr->kind) {
  case EXPR_NUMBER:
  case EXPR_BOOLEAN:
    return value_of_term(expr->kind == EXPR_NUMBER ? &INT_TYPE : &BOOL_TYPE,
                         number_term(lw, expr->number));
  case EXPR_NAME:
  case EXPR_FIELD:
  case EXPR_INDEX:
    return lower_access(lw, expr, expected);
  case EXPR_INITIAL:
  case EXPR_DEADLOCK:
  case EXPR_ENABLED:
    return lower_built_in(lw, expr);
  case EXPR_CALL:
    return lower_call(lw, expr);
  case EXPR_ARRAY:
  case EXPR_SET:
    return lower_literal(lw, expr, expected);
  case EXPR_FILTER:
    return lower_filter(lw, expr);
  case EXPR_NEGATE:
  case EXPR_MULTIPLY:
  case EXPR_ADD:
    return lower_arithmetic(lw, expr, expected);
  case EXPR_COMPARE:
    return value_of_term(&BOOL_TYPE, lower_comparison(lw, expr));
  case EXPR_NOT:
  case EXPR_AND:
  case EXPR_OR:
  case EXPR_IMPLIES:
  case EXPR_IFF:
    return value_of_term(&BOOL_TYPE, lower_connective(lw, expr));
  case EXPR_CONDITIONAL:
    return lower_conditional(lw, expr, expected);
  case EXPR_FORALL:
  case EXPR_EXISTS:
  case EXPR_COUNT:
  case EXPR_SUM:
    return lower_quantifier(lw, expr);
  default:
    return misplaced(lw, expr);
  }
}

Value lower_expression(Lowering *lw, const Expr *expr, const Type *expected) {
  lowering_enter(lw, expr->span);
  Value value = dispatch(lw, expr, expected);
  lowering_leave(lw);
  return value;
}
