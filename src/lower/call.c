#include "lower/call.h"

#include "lower/expression.h"
#include "lower/resolve.h"
#include "lower/set.h"
#include "lower/store.h"
#include "lower/text.h"
#include "syntax/library.h"

#include <string.h>

enum { MOST_REMEMBERED_CELLS = 64 };

static ArgumentList arguments_of(const Expr *use) {
  return use->kind == EXPR_CALL ? use->call.arguments : (ArgumentList){0};
}

BinderList call_parameters(const Symbol *symbol) {
  const Decl *decl = symbol->decl;
  if (!decl)
    return (BinderList){0};
  if (decl->kind == DECL_TRANSITION)
    return decl->transition->parameters;
  return decl->kind == DECL_PROC || decl->kind == DECL_ACTION ? decl->action.parameters
                                                              : decl->definition.parameters;
}

bool call_check(Lowering *lw, const Expr *use, const char *callee, uint32_t count) {
  uint32_t given = arguments_of(use).count;
  if (given != count)
    lowering_error(lw, use->span, "'%s' takes %u argument%s, not %u", callee, count,
                   count == 1 ? "" : "s", given);
  return given == count;
}

const Expr *call_argument_for(Lowering *lw, const Expr *use, uint32_t position, Name name) {
  ArgumentList arguments = arguments_of(use);
  const Argument *own = &arguments.items[position];
  if (!own->name.name || own->name.name == name)
    return own->value;
  for (uint32_t i = 0; name && i < arguments.count; i++)
    if (arguments.items[i].name.name == name)
      return arguments.items[i].value;
  if (name)
    lowering_error(lw, use->span, "no argument is given for '%s'", name);
  else
    lowering_error(lw, own->name.span, "this argument has no name");
  return NULL;
}

bool call_bind(Lowering *lw, Symbol *symbol, const Expr *use, Local *locals) {
  BinderList parameters = call_parameters(symbol);
  if (use && !call_check(lw, use, symbol->name, parameters.count))
    return false;
  bool sound = true;
  for (uint32_t i = 0; i < parameters.count; i++) {
    Ident name = parameters.items[i].name;
    const Type *type = resolve_parameter(lw, symbol, &parameters.items[i]);
    const Expr *argument = use ? call_argument_for(lw, use, i, name.name) : NULL;
    Value value = !use && type ? value_start(lw, type) : NO_VALUE;
    if (argument)
      value = lower_into(lw, argument, type, "the argument ", name.span);
    locals[i] = (Local){.outer = i ? &locals[i - 1] : NULL,
                        .name = name.name,
                        .value = symbol->kind == SYMBOL_PROC ? value_snapshot(lw, value) : value};
    sound = sound && value.type;
  }
  return sound || !use;
}

// What a call has given before. Without this, defs that each use the last twice cost 2^n.
typedef struct Memory {
  Value value;
  const Hazard *hazards;
  size_t hazard_count;
  bool reads_state;
} Memory;

static void **memory_of(Lowering *lw, const Symbol *def, const Local *locals, uint32_t count) {
  uint64_t cells = 0;
  for (uint32_t i = 0; i < count; i++)
    cells += locals[i].value.type->cells;
  if (cells > MOST_REMEMBERED_CELLS)
    return NULL;
  void **node =
      sema_cell(&lw->sema, def, store_version(lw) << 3 | lw->context.mode << 1 | lw->context.dead);
  for (uint32_t i = 0; i < count; i++)
    node = value_key(lw, node, locals[i].value);
  return node;
}

static Value recall(Lowering *lw, const Memory *memory) {
  lowering_spend(lw, memory->hazard_count);
  for (size_t i = 0; i < memory->hazard_count; i++)
    hazard_raise(lw, memory->hazards[i]);
  lw->state_reads += memory->reads_state;
  return memory->value;
}

static Value call_def(Lowering *lw, Symbol *def, const Expr *use) {
  uint32_t count = def->decl->definition.parameters.count;
  Local few[2];
  Local *locals = count <= G_N_ELEMENTS(few) ? few : lowering_new(lw, Local, count);
  if (!call_bind(lw, def, use, locals))
    return NO_VALUE;
  if (def->progress == PROGRESS_BUSY) {
    lowering_error(lw, use->span, "'%s' is defined in terms of itself", def->name);
    lowering_hint(lw, "a def cannot be recursive");
    return NO_VALUE;
  }
  void **known = memory_of(lw, def, locals, count);
  if (known && *known)
    return recall(lw, *known);
  size_t mark = lw->hazards.count;
  uint64_t reads = lw->state_reads;
  Context outer = lowering_switch(lw, def->scope, lw->context.mode, lw->context.dead);
  lw->context.locals = count ? &locals[count - 1] : NULL;
  def->progress = PROGRESS_BUSY;
  Value value = lower_expression(lw, def->decl->definition.value, NULL);
  def->progress = PROGRESS_DONE;
  lw->context = outer;
  hazards_restrict(lw, mark, TERM_TRUE);
  if (known) {
    size_t raised = lw->hazards.count - mark;
    Hazard *hazards = lowering_new(lw, Hazard, raised);
    for (size_t i = 0; i < raised; i++)
      hazards[i] = lw->hazards.items[mark + i];
    Memory *memory = *known = lowering_new(lw, Memory, 1);
    *memory = (Memory){value, hazards, raised, reads != lw->state_reads};
  }
  return value;
}

const Expr *call_enter_formula(Lowering *lw, const Symbol *formula, const Expr *use) {
  BinderList parameters = call_parameters(formula);
  if (use && !call_check(lw, use, formula->name, parameters.count))
    return NULL;
  for (const Expansion *outer = lw->context.expansion; use && outer; outer = outer->outer)
    if (outer->formula == formula) {
      lowering_error(lw, use->span, "the formula '%s' is defined in terms of itself",
                     formula->name);
      return NULL;
    }
  Context *caller = lowering_new(lw, Context, 1);
  Local *locals = lowering_new(lw, Local, parameters.count);
  for (uint32_t i = 0; i < parameters.count; i++) {
    Name name = parameters.items[i].name.name;
    locals[i] = (Local){.outer = i ? &locals[i - 1] : NULL,
                        .name = name,
                        .argument = use ? call_argument_for(lw, use, i, name) : NULL,
                        .caller = caller};
  }
  *caller = lowering_switch(lw, formula->scope, lw->context.mode, lw->context.dead);
  Expansion *expansion = lowering_new(lw, Expansion, 1);
  *expansion = (Expansion){formula, caller->expansion};
  lw->context.expansion = expansion;
  lw->context.locals = parameters.count ? &locals[parameters.count - 1] : NULL;
  return formula->decl->definition.value;
}

Value call_argument(Lowering *lw, const Local *parameter, const Type *expected) {
  Context outer = lowering_return_to(lw, parameter->caller);
  Value value = lower_expression(lw, parameter->argument, expected);
  lw->context = outer;
  return value;
}

Value call_definition(Lowering *lw, Symbol *symbol, const Expr *use) {
  if (symbol->kind == SYMBOL_DEF)
    return call_def(lw, symbol, use);
  if (lw->context.mode != MODE_PROPERTY) {
    lowering_error(lw, use->span, "'%s' is a formula, which only properties can use", symbol->name);
    lowering_hint(lw, "declare it with 'def' to use it here");
    return NO_VALUE;
  }
  Context outer = lw->context;
  const Expr *body = call_enter_formula(lw, symbol, use);
  Value value = body ? lower_expression(lw, body, NULL) : NO_VALUE;
  lw->context = outer;
  return value;
}

static Value build_record(Lowering *lw, const Symbol *symbol, const Expr *call) {
  const Type *type = symbol->type;
  if (!call_check(lw, call, symbol->name, type->count))
    return NO_VALUE;
  Term *cells = value_new_cells(lw, type);
  for (uint32_t i = 0; i < type->count; i++) {
    const TypeField *field = &type->fields[i];
    const Expr *argument = call_argument_for(lw, call, i, field->name);
    Value value = argument ? lower_as(lw, argument, field->type) : NO_VALUE;
    if (!value.type)
      return NO_VALUE;
    Check check = {argument->span, "the value ", "the range of this field of",
                   call->call.callee->span};
    value_copy(lw, value_convert(lw, value, field->type, &check), cells + field->offset);
  }
  return value_of_cells(type, cells);
}

static Value call_choice(Lowering *lw, const Expr *call, const Head *head, uint32_t choice) {
  Symbol *symbol = head_symbol(head, choice);
  if (symbol->kind == SYMBOL_DEF || symbol->kind == SYMBOL_FORMULA)
    return call_definition(lw, symbol, call);
  if (symbol->kind == SYMBOL_TYPE && !resolve_symbol(lw, symbol, call->span))
    return NO_VALUE;
  if (symbol->kind == SYMBOL_TYPE && symbol->type->kind == SHAPE_RECORD)
    return build_record(lw, symbol, call);
  lowering_error(lw, head->expr->span, "'%s' is %s, which an expression cannot call", symbol->name,
                 symbol_noun(symbol));
  if (symbol->kind == SYMBOL_VARIABLE || symbol->kind == SYMBOL_FAMILY)
    lowering_hint(lw, "an index goes in [ ]");
  return NO_VALUE;
}

bool call_is_built_in(Lowering *lw, const Expr *call, const char *name, SymbolKind rival) {
  const Expr *callee = call->call.callee;
  if (callee->kind != EXPR_NAME || strcmp(callee->name, name) != 0)
    return false;
  const Symbol *symbol = scope_find(&lw->sema, lw->context.scope, callee->name).symbol;
  return !symbol || symbol->kind != rival || symbol->progress == PROGRESS_BUSY ||
         call_parameters(symbol).count != call->call.arguments.count;
}

static Value call_extremum(Lowering *lw, const Expr *call, TermOp op) {
  Term operands[2] = {0};
  for (uint32_t i = 0; i < call->call.arguments.count; i++) {
    const Expr *argument = call_argument_for(lw, call, i, NULL);
    Value value = argument ? lower_as(lw, argument, &INT_TYPE) : NO_VALUE;
    if (!value.type)
      return NO_VALUE;
    operands[i] = value_cell(lw, value, 0);
  }
  if (call->call.arguments.count == 2)
    return value_of_term(&INT_TYPE, term_binary(lw->terms, op, operands[0], operands[1]));
  Term negated = term_binary(lw->terms, TERM_SUBTRACT, TERM_FALSE, operands[0]);
  return value_of_term(&INT_TYPE, term_binary(lw->terms, TERM_MAX, operands[0], negated));
}

void call_need_item(Lowering *lw, Value queue, Span span, const char *message) {
  hazard_raise(lw, (Hazard){.condition = is_number(lw, value_cell(lw, queue, 0), 0),
                            .span = span,
                            .message = message});
}

static Value call_on_collection(Lowering *lw, const Expr *call, bool head) {
  const Expr *argument = call_argument_for(lw, call, 0, NULL);
  Value value = argument ? lower_expression(lw, argument, NULL) : NO_VALUE;
  if (!value.type)
    return NO_VALUE;
  if (value.type->kind == SHAPE_QUEUE && head) {
    call_need_item(lw, value, call->span, "head of an empty queue");
    return queue_item(lw, value, TERM_FALSE, NULL);
  }
  if (value.type->kind == SHAPE_QUEUE)
    return value_of_term(&INT_TYPE, value_cell(lw, value, 0));
  if (value.type->kind != SHAPE_SET || head) {
    lowering_error(lw, argument->span, "expected a queue%s, but '%s' is %s",
                   head ? "" : " or a set", text_quote(lw, argument->span),
                   value_noun(lw, value.type));
    return NO_VALUE;
  }
  return value_of_term(&INT_TYPE, set_size(lw, value));
}

Value lower_call(Lowering *lw, const Expr *expr) {
  enum { MINIMUM, MAXIMUM, ABSOLUTE, LENGTH, HEAD };
  static const char *const BUILT_INS[] = {"min", "max", "abs", "len", "head"};
  for (unsigned i = MINIMUM; i <= HEAD; i++) {
    if (!call_is_built_in(lw, expr, BUILT_INS[i], SYMBOL_DEF))
      continue;
    if (!call_check(lw, expr, BUILT_INS[i], i <= MAXIMUM ? 2 : 1))
      return NO_VALUE;
    return i <= ABSOLUTE ? call_extremum(lw, expr, i == MINIMUM ? TERM_MIN : TERM_MAX)
                         : call_on_collection(lw, expr, i == HEAD);
  }
  const Expr *callee = expr->call.callee;
  Head head = find_head(lw, callee);
  if (head.named && head.expr == callee)
    return access_all(lw, expr, &head, call_choice);
  if (callee->kind == EXPR_NAME && !name_is_known(lw, callee->name)) {
    for (unsigned i = MINIMUM; i <= HEAD; i++)
      lowering_push(lw, suggestions, BUILT_INS[i]);
    report_unknown(lw, (Ident){callee->name, callee->span}, "def");
    if (g_str_equal(callee->name, "pop"))
      lowering_hint(lw, "'pop(q);' is a statement; read 'head(q)' before it");
    if (!lw->sema.dropped && lw->context.mode == MODE_PROPERTY)
      library_suggest_import(lw->sema.diagnostics, "formula", callee->name);
  } else if (lower_expression(lw, callee, NULL).type) {
    lowering_error(lw, callee->span, "'%s' cannot be called", text_quote(lw, callee->span));
  }
  return NO_VALUE;
}
