#include "lower/system.h"

#include "base/name.h"
#include "lower/call.h"
#include "lower/census.h"
#include "lower/expression.h"
#include "lower/group.h"
#include "lower/instance.h"
#include "lower/loop.h"
#include "lower/operator.h"
#include "lower/resolve.h"
#include "lower/start.h"
#include "lower/statement.h"
#include "lower/store.h"
#include "lower/text.h"

static void add_slots(Lowering *lw, const Type *type) {
  if (type_is_scalar(type) || type->kind == SHAPE_QUEUE)
    terms_add_slot(lw->terms, type->kind == SHAPE_QUEUE ? (Range){0, type->count} : type->range);
  for (uint32_t i = 0; type->cells && !type_is_scalar(type) && i < type->count; i++)
    add_slots(lw, type->kind == SHAPE_RECORD ? type->fields[i].type
                  : type->kind == SHAPE_SET  ? &BOOL_TYPE
                                             : type->element);
}

static const Shape *lay_out(Lowering *lw, Symbol *symbol);

static void add_field(Shape *shape, Field *fields, const char *name, const Shape *part) {
  fields[shape->count++] = (Field){name, part};
  shape->fields = fields;
  shape->slots += part->slots;
}

static const Shape *lay_out_group(Lowering *lw, Scope *scope) {
  resolve_scope(lw, scope);
  size_t most = 0;
  for (const Symbol *symbol = scope->first; symbol; symbol = symbol->next)
    most += symbol->kind >= SYMBOL_VARIABLE && symbol->kind <= SYMBOL_FAMILY;
  Shape *shape = lowering_keep(lw, Shape, 1);
  Field *fields = lowering_keep(lw, Field, most);
  shape->kind = SHAPE_GROUP;
  for (Symbol *symbol = scope->first; symbol; symbol = symbol->next) {
    const Shape *part = lay_out(lw, symbol);
    if (part)
      add_field(shape, fields, lowering_keep_name(lw, symbol->name), part);
  }
  return shape;
}

static const Shape *lay_out_family(Lowering *lw, const Symbol *family) {
  Shape *shape = lowering_keep(lw, Shape, 1);
  Field *fields = lowering_keep(lw, Field, family->family.count);
  shape->kind = SHAPE_FAMILY;
  if (family->family.phantom)
    lay_out(lw, family->family.phantom);
  for (uint32_t i = 0; i < family->family.count; i++) {
    const Shape *part = family_member(family, i) ? lay_out(lw, family_member(family, i)) : NULL;
    if (!part)
      continue;
    text_append_value(lw, sema_begin_text(&lw->sema), value_at(lw, family->type, i));
    add_field(shape, fields, sema_keep_text(&lw->sema, &lw->model->arena), part);
  }
  return shape;
}

// Gives slots to a symbol's variables. NULL if it is no part of the state.
static const Shape *lay_out(Lowering *lw, Symbol *symbol) {
  const Shape *shape = NULL;
  lowering_enter(lw, symbol->span);
  if (symbol->kind == SYMBOL_VARIABLE && symbol->type && !symbol->scope->phantom) {
    symbol->variable.slot = model_slot_count(lw->model);
    if (symbol->variable.slot + symbol->type->cells > MOST_CELLS)
      sema_refuse(&lw->sema, symbol->span, "a state has", MOST_CELLS, "parts");
    add_slots(lw, symbol->type);
    sema_need(&lw->sema, budget_state(lw->sema.budget) == BUDGET_LEFT);
    shape = type_shape(&lw->sema, &lw->model->arena, symbol->type);
  } else if (symbol->kind == SYMBOL_GROUP && symbol->inner) {
    shape = lay_out_group(lw, symbol->inner);
  } else if (symbol->kind == SYMBOL_FAMILY) {
    shape = lay_out_family(lw, symbol);
  }
  lowering_leave(lw);
  return shape;
}

typedef struct Instances {
  Symbol *action;
  const char *family;
  bool impossible; // some instance's `when` reads the state, and yet is never true
} Instances;

// Runs the body on the store, and returns the complete guard.
static Term run_action(Lowering *lw, const Decl *decl, Term chosen, Term *when) {
  Junction guard = junction_start(lw, TERM_AND);
  junction_add(lw, &guard, chosen);
  *when = decl->action.guard ? lower_truth(lw, decl->action.guard) : TERM_TRUE;
  junction_add(lw, &guard, *when);
  junction_add(lw, &guard, lower_block_if(lw, decl->action.body, !guard.settled));
  return junction_end(lw, &guard);
}

static bool may_be_enabled(Lowering *lw, const Decl *decl, Term chosen) {
  Term guard = run_action(lw, decl, chosen, &(Term){0});
  store_finish(lw, NULL);
  return guard != TERM_FALSE;
}

// The hazards that are there already are those of the parameters' domains.
static void lower_instance(Lowering *lw, Term chosen, void *data) {
  Instances *instances = data;
  const Decl *decl = instances->action->decl;
  Term when = TERM_TRUE;
  Action action = {.name = instances->family,
                   .family = instances->family,
                   .span = decl->span,
                   .guard = run_action(lw, decl, chosen, &when)};
  if (when == TERM_FALSE && !lw->context.dead && !instances->impossible &&
      !instances->action->action.count && lowering_is_sound(lw))
    instances->impossible = !has_false_conjunct(lw, decl->action.guard);
  bool exists = !lw->context.dead && (action.guard != TERM_FALSE || lw->hazards.count);
  store_finish(lw, exists && action.guard != TERM_FALSE ? &action : NULL);
  if (!lw->context.dead)
    instance_list(lw, instances->action, action.family,
                  exists ? (uint32_t)lw->model->actions.count : NO_ACTION);
  if (!exists)
    return;
  action.errors = hazards_keep(lw);
  lowering_room_for_action(lw, lw->model->actions.count, decl->name.span);
  g_string_assign(lw->sema.text, action.family);
  instance_note(lw, instances->action, (uint32_t)lw->model->actions.count);
  if (decl->action.parameters.count)
    action.name = sema_keep_text(&lw->sema, &lw->model->arena);
  lowering_push(lw, model->actions, action);
  census_check(lw, lw->model->actions.count, may_be_enabled);
}

static void lower_action(Lowering *lw, Symbol *action) {
  BinderList parameters = call_parameters(action);
  GString *name = sema_begin_text(&lw->sema);
  if (action->scope->name)
    g_string_printf(name, "%s.", action->scope->name);
  name_append(name, action->name);
  Instances instances = {action, sema_keep_text(&lw->sema, &lw->model->arena), false};
  action->action.parameters = lowering_new(lw, const Type *, parameters.count);
  lowering_switch(lw, action->scope, MODE_ACTION, lw->checking_only);
  loop_each_choice(lw, parameters, action->action.parameters, lower_instance, &instances);
  if (instances.impossible && !action->action.count)
    lowering_push(
        lw, model->impossible_actions,
        (Action){.name = instances.family, .family = instances.family, .span = action->decl->span});
  if (!lw->hazards.count)
    return;
  // The errors of empty domains have no instance to report them, so a disabled action does.
  Action reporter = {.name = instances.family,
                     .family = instances.family,
                     .span = action->decl->span,
                     .guard = TERM_FALSE,
                     .errors = hazards_take(lw)};
  lowering_room_for_action(lw, lw->model->actions.count, action->span);
  lowering_push(lw, model->actions, reporter);
}

static void lower_actions(Lowering *lw, Symbol *group, void *unused) {
  Scope *scope = group->inner;
  scope->first_action = (uint32_t)lw->model->actions.count;
  for (Symbol *symbol = scope->first; symbol; symbol = symbol->next)
    if (symbol->kind == SYMBOL_ACTION)
      lower_action(lw, symbol);
    else
      group_each(lw, symbol, lower_actions, unused);
  scope->action_count = (uint32_t)lw->model->actions.count - scope->first_action;
}

void system_lower(Lowering *lw) {
  lw->model->shape = lay_out_group(lw, lw->root);
  store_open(lw);
  start_lower(lw);
  lower_actions(lw, &(Symbol){.kind = SYMBOL_GROUP, .inner = lw->root}, NULL);
  lw->model->can_step = model_enabled(lw->model, NULL, 0);
}
