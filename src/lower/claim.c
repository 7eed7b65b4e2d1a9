#include "lower/claim.h"

#include "lower/action_set.h"
#include "lower/call.h"
#include "lower/expression.h"
#include "lower/loop.h"
#include "lower/text.h"
#include "sema/walk.h"

// A formula, and its term if it is propositional.
typedef struct Part {
  Formula formula;
  Term term;
} Part;

static Part lower_part(Lowering *lw, const Expr *expr);

// If the expression uses a named formula or one's parameter, this moves the context to what it
// stands for, and sets *body to that, or to NULL if the use is wrong.
static bool expand(Lowering *lw, const Expr *expr, const Expr **body) {
  const Local *local = expr->kind == EXPR_NAME ? lowering_local(lw, expr->name) : NULL;
  if (local && local->caller) {
    lowering_return_to(lw, local->caller);
    *body = local->argument;
    return true;
  }
  const Symbol *formula =
      find_symbol(lw, expr->kind == EXPR_CALL ? expr->call.callee : expr, SYMBOL_FORMULA);
  if (formula)
    *body = call_enter_formula(lw, formula, expr);
  return formula;
}

static bool is_operator(ExprKind kind) {
  return (kind >= EXPR_FIRES && kind <= EXPR_SOME_PATH) || kind == EXPR_UNTIL;
}

static bool is_connective(ExprKind kind) {
  return kind == EXPR_NOT || (kind >= EXPR_AND && kind <= EXPR_IFF);
}

// The binders need values, since they may index the process whose formula the body names.
static bool has_temporal_body(Lowering *lw, const Expr *expr, uint32_t depth) {
  if (depth == expr->quantifier.binders.count)
    return claim_is_temporal(lw, expr->quantifier.body);
  Loop loop;
  lw->context.dead = true;
  loop_start(lw, &loop, &expr->quantifier.binders.items[depth], NULL);
  bool temporal = loop_next(lw, &loop) && has_temporal_body(lw, expr, depth + 1);
  loop_end(lw, &loop);
  return temporal;
}

// Looks only where a temporal operator may stand.
bool claim_is_temporal(Lowering *lw, const Expr *expr) {
  Context outer = lw->context;
  size_t mark = lw->hazards.count;
  const Expr *body = NULL;
  bool temporal = is_operator(expr->kind);
  lowering_enter(lw, expr->span);
  if (expr->kind == EXPR_FORALL || expr->kind == EXPR_EXISTS) {
    temporal = has_temporal_body(lw, expr, 0);
  } else if (is_connective(expr->kind) || expr->kind == EXPR_CONDITIONAL) {
    for (uint32_t i = 0; !temporal && expr_part(expr, i); i++)
      temporal = claim_is_temporal(lw, expr_part(expr, i));
  } else if (expand(lw, expr, &body)) {
    temporal = body && claim_is_temporal(lw, body);
  }
  lowering_leave(lw);
  lw->hazards.count = mark;
  lw->context = outer;
  return temporal;
}

static Formula leaf(Lowering *lw, Operator op, uint32_t key, const Expr *expr) {
  GString *text = sema_begin_text(&lw->sema);
  if (!lw->context.dead)
    text_append_expression(lw, text, expr);
  if (text->len && expr->parenthesised) {
    g_string_erase(g_string_truncate(text, text->len - 1), 0, 1);
    g_strstrip(text->str);
  }
  lowering_spend(lw, text->len / 8);
  return formula_leaf(lw->model->formulas, op, key, text->str);
}

// The variables that the `forall`s bind keep their names in the premise's text.
static void keep_premise(Lowering *lw, Formula atom, const Expr *expr) {
  for (; expr->kind == EXPR_FORALL; expr = expr->quantifier.body)
    for (uint32_t i = 0; i < expr->quantifier.binders.count; i++)
      lowering_bind(lw, lowering_new(lw, Local, 1), expr->quantifier.binders.items[i].name.name,
                    NO_VALUE);
  Formula premise = leaf(lw, OP_ATOM, lw->implication.premise, expr->chain.items[0].operand);
  sema_need(&lw->sema, vector_reserve(lw->sema.budget, &lw->model->atom_premises, atom + 1));
  lw->model->atom_premises.items[atom] = premise;
}

static Part lower_atom(Lowering *lw, const Expr *expr) {
  if (expr->kind == EXPR_BOOLEAN)
    return (Part){expr->number ? FORMULA_TRUE : FORMULA_FALSE, (Term)expr->number};
  const Expr *body = expr;
  while (body->kind == EXPR_FORALL)
    body = body->quantifier.body;
  lw->implication = (Implication){body->kind == EXPR_IMPLIES ? body : NULL, TERM_FALSE};
  Term term = lower_truth(lw, expr);
  Formula atom = leaf(lw, OP_ATOM, term, expr);
  if (lw->implication.expr && !lw->context.dead)
    keep_premise(lw, atom, expr);
  lw->implication.expr = NULL;
  return (Part){atom, term};
}

static void refuse_clash(Lowering *lw, const Expr *expr) {
  Name word = expr->unary.word;
  const Local *local = word ? lowering_local(lw, word) : NULL;
  const Symbol *symbol =
      word && !local ? scope_find(&lw->sema, lw->context.scope, word).symbol : NULL;
  const Type *type = local ? local->value.type : symbol ? symbol->type : NULL;
  SymbolKind kind = symbol ? symbol->kind : SYMBOL_CONSTANT;
  bool callable =
      ((kind == SYMBOL_DEF || kind == SYMBOL_FORMULA) && call_parameters(symbol).count) ||
      (kind == SYMBOL_TYPE && type && type->kind == SHAPE_RECORD);
  bool indexable =
      kind == SYMBOL_FAMILY ||
      (kind != SYMBOL_TYPE && type && (type->kind == SHAPE_ARRAY || type->kind == SHAPE_QUEUE));
  bool round = expr->unary.bracket == '(';
  if (round ? !callable : !indexable)
    return;
  lowering_error(lw, expr->span, "'%s' could be the operator or your own '%s'", word, word);
  lowering_hint(lw, "write \"%s\"%s for yours, or rename it", word, round ? "(...)" : "[...]");
}

static Part negate(Lowering *lw, Part part) {
  return (Part){formula_unary(lw->model->formulas, OP_NOT, part.formula),
                term_not(lw->terms, part.term)};
}

static Part lower_unary(Lowering *lw, const Expr *expr) {
  static const Operator OPS[] = {[EXPR_NEXT] = OP_NEXT,
                                 [EXPR_EVENTUALLY] = OP_EVENTUALLY,
                                 [EXPR_ALWAYS] = OP_ALWAYS,
                                 [EXPR_ALL_PATHS] = OP_ALL,
                                 [EXPR_SOME_PATH] = OP_EXISTS};
  if (expr->kind == EXPR_FIRES)
    return (Part){leaf(lw, OP_FIRES, action_set_lower(lw, expr->unary.operand), expr), TERM_FALSE};
  if (expr->kind == EXPR_NOT)
    return negate(lw, lower_part(lw, expr->unary.operand));
  refuse_clash(lw, expr);
  Formula operand = lower_part(lw, expr->unary.operand).formula;
  return (Part){formula_unary(lw->model->formulas, OPS[expr->kind], operand), TERM_FALSE};
}

static Formula join_formulas(Lowering *lw, Operator op, size_t first) {
  size_t count = lw->stack.count - first;
  lw->stack.count = first;
  return !count ? op == OP_AND
                : formula_join(lw->model->formulas, op, lw->stack.items + first, count);
}

static Part lower_operand(Lowering *lw, const Expr *chain, uint32_t number) {
  Part part = lower_part(lw, chain->chain.items[number].operand);
  if (chain->kind != EXPR_UNTIL && formula_node(lw->model->formulas, part.formula)->propositional)
    lw->excused |= part.term == (chain->kind == EXPR_OR);
  return part;
}

// Lowers the operands of a chain. Those from `from` to before `to` are one non-temporal part, in
// which each operand is evaluated only if the ones before it have left the answer open.
static Part *lower_operands(Lowering *lw, const Expr *expr, uint32_t from, uint32_t to,
                            Term *term) {
  ChainLinkList links = expr->chain;
  Part *parts = lowering_new(lw, Part, links.count);
  for (uint32_t i = 0; i < from; i++)
    parts[i] = lower_operand(lw, expr, i);
  Junction junction = junction_start(lw, expr->kind == EXPR_AND ? TERM_AND : TERM_OR);
  for (uint32_t i = from; i < to; i++) {
    parts[i] = lower_operand(lw, expr, i);
    bool premise = expr->kind == EXPR_IMPLIES && i + 1 < links.count;
    junction_add(lw, &junction, premise ? term_not(lw->terms, parts[i].term) : parts[i].term);
  }
  *term = junction_end(lw, &junction);
  for (uint32_t i = to; i < links.count; i++)
    parts[i] = lower_operand(lw, expr, i);
  return parts;
}

static Part lower_junction(Lowering *lw, const Expr *expr) {
  ChainLinkList links = expr->chain;
  uint32_t plain = 0;
  while (plain < links.count && !claim_is_temporal(lw, links.items[plain].operand))
    plain++;
  Term term = TERM_FALSE;
  const Part *parts = lower_operands(lw, expr, 0, plain, &term);
  size_t first = lw->stack.count;
  for (uint32_t i = 0; i < links.count; i++)
    lowering_push(lw, stack, parts[i].formula);
  return (Part){join_formulas(lw, expr->kind == EXPR_AND ? OP_AND : OP_OR, first), term};
}

static void limit_chain(Lowering *lw, const Expr *expr) {
  if (expr->chain.count > NESTING_LIMIT)
    sema_refuse(&lw->sema, expr->span, "this formula is nested", NESTING_LIMIT, "deep");
}

static Part lower_right_chain(Lowering *lw, const Expr *expr) {
  static const Operator OPS[] = {[INFIX_UNTIL] = OP_UNTIL,
                                 [INFIX_WEAK_UNTIL] = OP_WEAK_UNTIL,
                                 [INFIX_RELEASE] = OP_RELEASE,
                                 [INFIX_IMPLIES] = OP_IMPLIES};
  ChainLinkList links = expr->chain;
  limit_chain(lw, expr);
  uint32_t plain = links.count;
  while (expr->kind == EXPR_IMPLIES && plain > 0 &&
         !claim_is_temporal(lw, links.items[plain - 1].operand))
    plain--;
  Part result = {0};
  const Part *parts = lower_operands(lw, expr, plain, links.count, &result.term);
  result.formula = parts[links.count - 1].formula;
  for (uint32_t i = links.count - 1; i > 0; i--)
    result.formula = formula_binary(lw->model->formulas, OPS[links.items[i].op],
                                    parts[i - 1].formula, result.formula);
  return result;
}

static Part lower_iff(Lowering *lw, const Expr *expr) {
  limit_chain(lw, expr);
  Part result = lower_part(lw, expr->chain.items[0].operand);
  for (uint32_t i = 1; i < expr->chain.count; i++) {
    Part next = lower_part(lw, expr->chain.items[i].operand);
    result = (Part){formula_binary(lw->model->formulas, OP_IFF, result.formula, next.formula),
                    term_binary(lw->terms, TERM_EQUAL, result.term, next.term)};
  }
  return result;
}

// c ? f : g is (c && f) || (!c && g).
static Part lower_choice(Lowering *lw, const Expr *expr, uint32_t item) {
  Formulas *formulas = lw->model->formulas;
  Part condition = lower_part(lw, expr->items.items[item]);
  if (item + 1 == expr->items.count)
    return condition;
  lowering_enter(lw, expr->span);
  Formula then = formula_binary(formulas, OP_AND, condition.formula,
                                lower_part(lw, expr->items.items[item + 1]).formula);
  Formula otherwise = lower_choice(lw, expr, item + 2).formula;
  otherwise = formula_binary(formulas, OP_AND, negate(lw, condition).formula, otherwise);
  lowering_leave(lw);
  return (Part){formula_binary(formulas, OP_OR, then, otherwise), TERM_FALSE};
}

static void push_instances(Lowering *lw, const Expr *expr, uint32_t depth) {
  BinderList binders = expr->quantifier.binders;
  if (depth == binders.count) {
    Formula formula = lower_part(lw, expr->quantifier.body).formula;
    lowering_push(lw, stack, formula);
    return;
  }
  Loop loop;
  const Binder *binder = &binders.items[depth];
  loop_start(lw, &loop, binder, binder);
  while (loop_next(lw, &loop)) {
    size_t mark = lw->hazards.count;
    size_t first = lw->stack.count;
    if (loop.member > TERM_TRUE || loop.computed)
      lowering_error(lw, binder->domain->span,
                     "a quantifier around a temporal formula needs a constant domain");
    push_instances(lw, expr, depth + 1);
    if (loop.member == TERM_FALSE && !loop.outer.dead) {
      lw->hazards.count = mark;
      lw->stack.count = first;
    }
  }
}

static Part dispatch(Lowering *lw, const Expr *expr) {
  const Expr *body = NULL;
  if (expr->kind >= EXPR_NOT && expr->kind <= EXPR_SOME_PATH && expr->kind != EXPR_ENABLED)
    return lower_unary(lw, expr);
  if (expr->kind == EXPR_AND || expr->kind == EXPR_OR)
    return lower_junction(lw, expr);
  if (expr->kind == EXPR_UNTIL || expr->kind == EXPR_IMPLIES)
    return lower_right_chain(lw, expr);
  if (expr->kind == EXPR_IFF)
    return lower_iff(lw, expr);
  if (expr->kind == EXPR_CONDITIONAL && claim_is_temporal(lw, expr))
    return lower_choice(lw, expr, 0);
  if ((expr->kind == EXPR_FORALL || expr->kind == EXPR_EXISTS) && claim_is_temporal(lw, expr)) {
    size_t first = lw->stack.count;
    push_instances(lw, expr, 0);
    return (Part){join_formulas(lw, expr->kind == EXPR_FORALL ? OP_AND : OP_OR, first), TERM_FALSE};
  }
  if (expand(lw, expr, &body))
    return body ? lower_part(lw, body) : (Part){0};
  return lower_atom(lw, expr);
}

static Part lower_part(Lowering *lw, const Expr *expr) {
  Context outer = lw->context;
  bool excused = lw->excused;
  lowering_enter(lw, expr->span);
  Part part = dispatch(lw, expr);
  lw->excused = excused;
  lowering_leave(lw);
  lw->context = outer;
  return part;
}

Formula claim_lower(Lowering *lw, const Expr *expr) {
  return lower_part(lw, expr).formula;
}
