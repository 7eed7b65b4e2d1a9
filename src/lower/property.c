#include "lower/property.h"

#include "lower/access.h"
#include "lower/action_set.h"
#include "lower/claim.h"
#include "lower/contest.h"
#include "lower/expression.h"
#include "lower/group.h"
#include "lower/path.h"
#include "lower/program_claim.h"
#include "lower/text.h"

static void add_fairness(Lowering *lw, Fairness fairness) {
  fairness.text = sema_keep_text(&lw->sema, &lw->model->arena);
  lowering_push(lw, model->fairness, fairness);
}

static bool names_action(Lowering *lw, const Expr *expr) {
  return expr->kind == EXPR_NAME && !name_is_known(lw, expr->name) &&
         scope_own(&lw->sema, lw->context.scope, SYMBOL_ACTION, expr->name);
}

static void lower_state_fairness(Lowering *lw, const Decl *decl) {
  if (names_action(lw, decl->fair.subject)) {
    const char *action = text_quote(lw, decl->fair.subject->span);
    lowering_error(lw, decl->fair.subject->span, "'%s' is an action, not a condition", action);
    lowering_hint(lw, "write 'fair weak %s' or 'fair strong %s'", action, action);
    return;
  }
  Fairness fairness = {
      .kind = FAIR_STATE, .span = decl->span, .condition = lower_truth(lw, decl->fair.subject)};
  fairness.errors = hazards_take(lw);
  text_append_source(g_string_assign(lw->sema.text, "fair "), decl->fair.subject->span);
  if (lw->context.scope->name)
    g_string_append_printf(lw->sema.text, " (in %s)", lw->context.scope->name);
  if (!lw->context.dead)
    add_fairness(lw, fairness);
}

static void lower_action_fairness(Lowering *lw, const Decl *decl) {
  const Model *model = lw->model;
  bool weak = decl->fair.kind == FAIRNESS_WEAK;
  uint32_t first = (uint32_t)model->action_sets.count;
  if (decl->fair.each)
    action_set_lower_each(lw, decl->fair.subject);
  else
    first = action_set_lower(lw, decl->fair.subject);
  size_t end = decl->fair.each ? model->action_sets.count : first + 1;
  for (uint32_t set = first; set < end && !lw->context.dead; set++) {
    g_string_printf(lw->sema.text, "fair %s %s", weak ? "weak" : "strong",
                    model->action_sets.items[set].text);
    add_fairness(
        lw,
        (Fairness){.kind = weak ? FAIR_WEAK : FAIR_STRONG, .span = decl->span, .action_set = set});
  }
}

static void lower_fairness(Lowering *lw, Symbol *group, void *unused) {
  Scope *scope = group->inner;
  for (Symbol *symbol = scope->first; symbol; symbol = symbol->next)
    group_each(lw, symbol, lower_fairness, unused);
  lowering_switch(lw, scope, MODE_PROPERTY, lw->checking_only);
  for (uint32_t i = 0; i < scope->members.count; i++) {
    const Decl *decl = scope->members.items[i];
    if (decl->kind == DECL_FAIR)
      (decl->fair.kind == FAIRNESS_OFTEN ? lower_state_fairness : lower_action_fairness)(lw, decl);
  }
}

static void check_logic(Lowering *lw, const Property *property, Span span) {
  FormulaNode node = *formula_node(lw->model->formulas, property->formula);
  if (property->kind != PROPERTY_FORMULA && !node.propositional) {
    lowering_error(lw, span, "this is about single states, so it cannot have a temporal operator");
    lowering_hint(lw, "use 'check' for a temporal formula");
  } else if (property->subject == SUBJECT_PATH && node.quantified) {
    lowering_error(lw, span, "a formula about one path cannot have A or E");
  } else if (node.quantified && node.needs_path) {
    lowering_error(lw, span,
                   "this formula has A or E, but also a temporal operator that is inside neither");
    lowering_hint(lw, "put A( ) or E( ) around that operator, as in A(p U q) or AF q");
  }
}

static void lower_property(Lowering *lw, Property property, ClaimSyntax claim, bool selected,
                           bool at_exit) {
  lowering_switch(lw, lw->root, MODE_PROPERTY, !selected);
  if (claim.subject)
    path_lower_subject(lw, claim.subject, &property);
  property.formula = claim_lower(lw, claim.formula);
  check_logic(lw, &property, claim.formula->span);
  if (selected && property.subject == SUBJECT_PATH)
    path_check_edges(lw, &property, claim.formula->span);
  if (lw->model->flow)
    program_confine(lw, &property, at_exit);
  if (property.kind == PROPERTY_TERMINAL)
    hazards_restrict(lw, 0, term_not(lw->terms, lw->model->can_step));
  if (selected) {
    property.errors = hazards_keep(lw);
    property.name = property.name ? lowering_keep_name(lw, property.name) : NULL;
    property.text = text_keep_source(
        lw, span_join((claim.subject ? claim.subject : claim.formula)->span, claim.formula->span));
    lowering_push(lw, model->properties, property);
  }
  lw->hazards.count = 0;
}

static void note_declared(Lowering *lw, const Decl *decl) {
  Name name = decl->name.name;
  if (name && sema_repeats(&lw->sema, &lw->model->properties, decl, name))
    lowering_error(lw, decl->name.span, "there is already a property named '%s'", name);
  if (decl->kind == DECL_TERMINAL && lw->model->has_terminal) {
    lowering_error(lw, decl->span, "a model can have only one 'terminal'");
    lowering_hint(lw, "join the intended ends with ||");
  }
  lw->model->has_terminal |= decl->kind == DECL_TERMINAL;
}

static void lower_own(Lowering *lw, const Decl *decl, const Selection *selection) {
  static const PropertyKind KINDS[] = {
      [DECL_INVARIANT] = PROPERTY_INVARIANT, [DECL_CHECK] = PROPERTY_FORMULA,
      [DECL_REFUTE] = PROPERTY_FORMULA,      [DECL_ENSURE] = PROPERTY_INVARIANT,
      [DECL_TERMINAL] = PROPERTY_TERMINAL,   [DECL_CANDIDATE] = PROPERTY_CANDIDATE};
  Name name = decl->name.name;
  note_declared(lw, decl);
  bool named = !selection->names || (name && g_strv_contains(selection->names, name));
  bool selected = decl_is_decided(decl) ? selection->own && named : selection->candidates;
  Property property = {.name = name,
                       .span = decl->span,
                       .kind = KINDS[decl->kind],
                       .claim = decl->kind == DECL_REFUTE ? CLAIM_FAILS : CLAIM_HOLDS};
  lower_property(lw, property, decl->property, selected, decl->kind == DECL_ENSURE);
}

static void add_deadlock_free(Lowering *lw) {
  Formulas *formulas = lw->model->formulas;
  Formula deadlock =
      formula_leaf(formulas, OP_ATOM, term_not(lw->terms, lw->model->can_step), "deadlock");
  Property property = {.name = DEADLOCK_FREE,
                       .text = "!deadlock",
                       .span = lw->model->span,
                       .kind = PROPERTY_INVARIANT,
                       .formula = formula_unary(formulas, OP_NOT, deadlock)};
  lowering_push(lw, model->properties, property);
}

static void lower_focus(Lowering *lw, const Expr *condition) {
  lowering_switch(lw, lw->root, MODE_PROPERTY, false);
  lw->model->focus = lower_condition(lw, condition);
  lw->model->has_focus = true;
}

void properties_lower(Lowering *lw, const Selection *selection) {
  DeclList members = lw->root->members;
  lower_fairness(lw, &(Symbol){.kind = SYMBOL_GROUP, .inner = lw->root}, NULL);
  for (Symbol *symbol = lw->root->first; symbol; symbol = symbol->next)
    if (symbol->kind == SYMBOL_PATH)
      path_lower(lw, symbol);
  for (uint32_t i = 0; i < members.count; i++)
    if (members.items[i]->kind >= DECL_INVARIANT)
      lower_own(lw, members.items[i], selection);
  for (uint32_t i = 0; i < selection->formula_count; i++)
    lower_property(lw,
                   (Property){.span = selection->formulas[i].formula->span, .from_outside = true},
                   selection->formulas[i], true, false);
  for (uint32_t i = 0; i < selection->file_count && lowering_is_sound(lw); i++)
    lowering_accept(lw, contest_read(lw->model, lw->program->sources, selection->files[i],
                                     lw->sema.diagnostics));
  if (selection->focus)
    lower_focus(lw, selection->focus);
  lw->model->has_terminal |= lw->model->kind == MODEL_PROGRAM;
  if (selection->deadlock_free && lw->model->kind != MODEL_PROGRAM)
    add_deadlock_free(lw);
}
