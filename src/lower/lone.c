#include "lower/lone.h"

#include "base/name.h"

#include <string.h>

bool lone_init(Lone *lone, Budget *budget, Sources *sources, Diagnostics *diagnostics) {
  *lone = (Lone){.budget = budget, .formulas = formulas_new(budget)};
  syntax_init(&lone->syntax, budget, sources, diagnostics);
  return lone->formulas;
}

void lone_clear(Lone *lone) {
  syntax_clear(&lone->syntax);
  formulas_free(lone->formulas);
  vector_free(lone->budget, &lone->atoms);
  vector_free(lone->budget, &lone->leaves);
}

static Formula refuse(const Lone *lone, Span span, const char *message, const char *hint) {
  diagnostics_error(lone->syntax.diagnostics, span, "%s", message);
  diagnostics_hint(lone->syntax.diagnostics, "%s", hint);
  return FORMULA_FALSE;
}

// Textbooks write `GFp` and `pUq`. To take those for names would mark a right answer wrong.
static void refuse_run_together(const Lone *lone, const Expr *expr) {
  Span span = expr->span;
  Name name = expr->name;
  if (!strpbrk(name, "FGXUWR"))
    return;
  g_auto(GStrv) parts = g_regex_split_simple(
      "^(?!Go$)(?:([AE]?[FGX]+)|([FGX]*\\p{Ll}\\d*)([UWR][FGX]*))(\\p{Ll}\\d*)$", name, 0, 0);
  if (g_strv_length(parts) == 1)
    return;
  g_autoptr(GString) spaced = g_string_new(NULL);
  for (char **part = parts; *part; part++)
    if (**part)
      g_string_append_printf(spaced, "%s%s", spaced->len ? " " : "", *part);
  diagnostics_error(lone->syntax.diagnostics, span, "'%s' could be a formula or one name", name);
  diagnostics_hint(lone->syntax.diagnostics, "write %s for the formula, or \"%s\" for the name",
                   spaced->str, name);
}

// Other tools write `TRUE` and `False`. As a proposition, `FALSE` would be satisfiable.
static void refuse_constant(const Lone *lone, const Expr *expr) {
  const char *constant = name_as_constant(expr->name);
  if (!constant)
    return;
  diagnostics_error(lone->syntax.diagnostics, expr->span, "'%s' could be a constant or a name",
                    expr->name);
  diagnostics_hint(lone->syntax.diagnostics, "write %s for the constant, or \"%s\" for the name",
                   constant, expr->name);
}

static Formula lower_name(Lone *lone, const Expr *expr) {
  Span span = expr->span;
  if (!memchr(span.source->text + span.start, '"', span.end - span.start)) {
    refuse_run_together(lone, expr);
    refuse_constant(lone, expr);
  }
  uint32_t number = name_number(expr->name);
  if (!vector_reserve(lone->budget, &lone->leaves, number + 1))
    return FORMULA_FALSE;
  if (!lone->leaves.items[number] && vector_push(lone->budget, &lone->atoms, expr->name)) {
    g_autofree char *text = name_written(expr->name);
    lone->leaves.items[number] =
        formula_leaf(lone->formulas, OP_ATOM, (uint32_t)lone->atoms.count - 1, text);
  }
  return lone->leaves.items[number];
}

static Formula lower(Lone *lone, const Expr *expr);

static Formula join_chain(const Lone *lone, const Expr *expr, const Formula *operands) {
  static const Operator OPS[] = {[INFIX_UNTIL] = OP_UNTIL,     [INFIX_WEAK_UNTIL] = OP_WEAK_UNTIL,
                                 [INFIX_RELEASE] = OP_RELEASE, [INFIX_AND] = OP_AND,
                                 [INFIX_OR] = OP_OR,           [INFIX_IMPLIES] = OP_IMPLIES,
                                 [INFIX_IFF] = OP_IFF};
  ChainLinkList links = expr->chain;
  if (expr->kind == EXPR_AND || expr->kind == EXPR_OR)
    return formula_join(lone->formulas, OPS[links.items[1].op], operands, links.count);
  if (links.count > NESTING_LIMIT) {
    diagnostics_error(lone->syntax.diagnostics, expr->span,
                      "this formula is nested more than %d deep", NESTING_LIMIT);
    return FORMULA_FALSE;
  }
  bool leftwards = expr->kind == EXPR_IFF;
  Formula result = operands[leftwards ? 0 : links.count - 1];
  for (uint32_t i = 1, j = links.count - 1; j > 0; i++, j--)
    result = leftwards
                 ? formula_binary(lone->formulas, OP_IFF, result, operands[i])
                 : formula_binary(lone->formulas, OPS[links.items[j].op], operands[j - 1], result);
  return result;
}

static Formula lower_chain(Lone *lone, const Expr *expr) {
  Formula *operands = arena_alloc(&lone->syntax.arena, expr->chain.count, sizeof *operands);
  if (!operands)
    return FORMULA_FALSE;
  for (uint32_t i = 0; i < expr->chain.count; i++)
    operands[i] = lower(lone, expr->chain.items[i].operand);
  return join_chain(lone, expr, operands);
}

static Formula lower(Lone *lone, const Expr *expr) {
  static const Operator UNARY[] = {[EXPR_NOT] = OP_NOT,
                                   [EXPR_NEXT] = OP_NEXT,
                                   [EXPR_EVENTUALLY] = OP_EVENTUALLY,
                                   [EXPR_ALWAYS] = OP_ALWAYS};
  switch (expr->kind) {
  case EXPR_BOOLEAN:
    return expr->number ? FORMULA_TRUE : FORMULA_FALSE;
  case EXPR_NAME:
    return lower_name(lone, expr);
  case EXPR_NOT:
  case EXPR_NEXT:
  case EXPR_EVENTUALLY:
  case EXPR_ALWAYS:
    return formula_unary(lone->formulas, UNARY[expr->kind], lower(lone, expr->unary.operand));
  case EXPR_UNTIL:
  case EXPR_AND:
  case EXPR_OR:
  case EXPR_IMPLIES:
  case EXPR_IFF:
    return lower_chain(lone, expr);
  case EXPR_ALL_PATHS:
  case EXPR_SOME_PATH:
    return refuse(lone, expr->span, "A and E are not LTL: an LTL formula speaks of a single path",
                  "leave it out, or check the formula on a model with 'tense check'");
  case EXPR_NUMBER:
    return refuse(lone, expr->span, "a number is not a formula", "write true or false");
  default:
    return refuse(lone, expr->span, "this has a meaning only in a model",
                  "give the proposition a name; any text in double quotes is one");
  }
}

Status lone_read(Lone *lone, const Source *source, Formula *formula) {
  ClaimSyntax claim;
  Status status = parse_claim(&lone->syntax, source, &claim);
  if (status != STATUS_OK)
    return status;
  if (claim.subject)
    refuse(lone, claim.subject->span, "there is no model here for a state or path to be in",
           "give just the formula, or use 'tense check'");
  *formula = lower(lone, claim.formula);
  if (diagnostics_count(lone->syntax.diagnostics))
    return STATUS_BAD_INPUT;
  return budget_spent(lone->budget) ? STATUS_EXHAUSTED : STATUS_OK;
}
