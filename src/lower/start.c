#include "lower/start.h"

#include "lower/expression.h"
#include "lower/group.h"
#include "lower/statement.h"
#include "lower/store.h"

static Value any_value(Lowering *lw, const Symbol *variable) {
  Term *cells = value_new_cells(lw, variable->type);
  for (uint32_t i = 0; i < variable->type->cells; i++) {
    cells[i] = term_slot(lw->terms, variable->variable.slot + i);
    lowering_push(lw, model->free_slots, variable->variable.slot + i);
  }
  value_tidy(lw, variable->type, cells);
  return value_of_cells(variable->type, cells);
}

// An array may be given one element, at any depth, which fills it.
static Value given_value(Lowering *lw, const Symbol *variable) {
  const Expr *expr = variable->decl->var.value;
  Value value = lower_expression(lw, expr, variable->type);
  if (!value.type)
    return NO_VALUE;
  const Type *type = variable->type;
  while (type->kind == SHAPE_ARRAY && !type_matches(value.type, type))
    type = type->element;
  if (!expect_type(lw, expr, value, type_matches(value.type, type) ? type : variable->type))
    return NO_VALUE;
  value = value_convert(lw, value, type,
                        &(Check){expr->span, "the value ", "the range of", variable->span});
  Term *cells = value_new_cells(lw, variable->type);
  for (uint32_t i = 0; i < variable->type->cells; i += type->cells)
    value_copy(lw, value, cells + i);
  return value_of_cells(variable->type, cells);
}

// An initialiser's errors do not depend on what happened to ask for it first.
bool start_variable(Lowering *lw, Symbol *variable, Span use) {
  if (variable->variable.start == PROGRESS_BUSY) {
    lowering_error(lw, use, "the initial value of '%s' depends on itself", variable->name);
    return false;
  }
  if (variable->variable.start == PROGRESS_DONE || !variable->type)
    return true;
  const Decl *decl = variable->decl;
  size_t mark = lw->hazards.count;
  Context outer = lowering_switch(lw, variable->scope, MODE_START, lw->checking_only);
  variable->variable.start = PROGRESS_BUSY;
  bool real = !variable->scope->phantom;
  Value value = decl->var.any && real ? any_value(lw, variable)
                : decl->var.value     ? given_value(lw, variable)
                                      : value_start(lw, variable->type);
  variable->variable.start = PROGRESS_DONE;
  if (value.type && real)
    value_assign(
        lw, (Value){.type = variable->type, .form = VALUE_SLOTS, .base = variable->variable.slot},
        value);
  for (size_t i = mark; real && i < lw->hazards.count; i++)
    lowering_push(lw, strays, lw->hazards.items[i]);
  lw->hazards.count = mark;
  lw->context = outer;
  return true;
}

static void start_variables(Lowering *lw, Symbol *group, void *unused) {
  for (Symbol *symbol = group->inner->first; symbol; symbol = symbol->next)
    if (symbol->kind == SYMBOL_VARIABLE)
      start_variable(lw, symbol, symbol->span);
    else
      group_each(lw, symbol, start_variables, unused);
}

static void run_init_blocks(Lowering *lw, Symbol *group, void *blocks) {
  Scope *scope = group->inner;
  for (Symbol *symbol = scope->first; symbol; symbol = symbol->next)
    group_each(lw, symbol, run_init_blocks, blocks);
  for (uint32_t i = 0; i < scope->members.count; i++) {
    const Decl *decl = scope->members.items[i];
    if (decl->kind != DECL_INIT)
      continue;
    lowering_switch(lw, scope, MODE_START, lw->checking_only);
    Term passes = lower_block_if(lw, decl->action.body, !scope->phantom);
    junction_add(lw, blocks, passes);
    if (passes != TERM_TRUE)
      lw->model->start.span = decl->span;
  }
}

void start_lower(Lowering *lw) {
  Action *start = &lw->model->start;
  Symbol whole = {.kind = SYMBOL_GROUP, .inner = lw->root};
  start->span = lw->model->span;
  start_variables(lw, &whole, NULL);
  hazards_adopt(lw, 0);
  Junction blocks = junction_start(lw, TERM_AND);
  run_init_blocks(lw, &whole, &blocks);
  start->guard = junction_end(lw, &blocks);
  start->errors = hazards_take(lw);
  store_finish(lw, start);
}
