#include "lower/mutation.h"

#include "lower/call.h"
#include "lower/expression.h"
#include "lower/store.h"
#include "lower/text.h"

typedef enum {
  MUTATE_PUSH,
  MUTATE_REMOVE,
  MUTATE_POP,
  MUTATE_CLEAR,
  MUTATE_ASSIGN,
  MUTATE_NOT
} Mutation;
static const char *const NAMES[] = {"push", "remove", "pop", "clear"};

static Mutation mutation_of(Lowering *lw, const Stmt *stmt) {
  if (stmt->kind == STMT_ASSIGN)
    return MUTATE_ASSIGN;
  for (Mutation kind = MUTATE_PUSH; kind <= MUTATE_CLEAR; kind++)
    if (call_is_built_in(lw, stmt->expr, NAMES[kind], SYMBOL_PROC))
      return kind;
  return MUTATE_NOT;
}

bool mutation_is(Lowering *lw, const Stmt *stmt) {
  return mutation_of(lw, stmt) != MUTATE_NOT;
}

void mutation_suggest(Lowering *lw) {
  for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++)
    lowering_push(lw, suggestions, NAMES[i]);
}

const Expr *mutation_target(Lowering *lw, const Stmt *stmt) {
  Mutation kind = mutation_of(lw, stmt);
  if (kind == MUTATE_ASSIGN)
    return stmt->assign.target;
  return call_check(lw, stmt->expr, NAMES[kind], kind <= MUTATE_REMOVE ? 2 : 1)
             ? call_argument_for(lw, stmt->expr, 0, NULL)
             : NULL;
}

static Value lower_target(Lowering *lw, const Expr *expr, const Head *head, uint32_t choice) {
  const Symbol *symbol = head_symbol(head, choice);
  if (symbol && symbol->kind == SYMBOL_VARIABLE)
    return access_choice(lw, expr, head, choice);
  if (symbol || lower_expression(lw, head->expr, NULL).type) {
    lowering_error(lw, head->expr->span, "'%s' cannot be changed: it is %s",
                   text_quote(lw, head->expr->span),
                   symbol ? symbol_noun(symbol) : "not a variable");
    if (!symbol && head->expr->kind == EXPR_NAME && lowering_local(lw, head->expr->name))
      lowering_hint(lw, "parameters, and names from 'let' and 'for', are read-only");
  }
  return NO_VALUE;
}

// An element of an array that has none is no place, and an error has been raised for it.
static void store_value(Lowering *lw, Value target, Value value) {
  if (value.type && target.form == VALUE_SLOTS)
    value_assign(lw, target, value);
}

static bool is_same_place(Value a, Value b) {
  return b.form == VALUE_SLOTS && a.type == b.type && a.base == b.base && a.spread == b.spread &&
         (!a.spread || a.term == b.term);
}

// The literal of `s := s + {...}` or `s := s - {...}`.
static const ChainLink *set_change(Lowering *lw, Value target, const Expr *expr) {
  if (expr->kind != EXPR_ADD || expr->chain.count != 2 ||
      expr->chain.items[1].operand->kind != EXPR_SET)
    return NULL;
  size_t mark = lw->hazards.count;
  if (is_same_place(target, lower_expression(lw, expr->chain.items[0].operand, target.type)))
    return &expr->chain.items[1];
  lw->hazards.count = mark;
  return NULL;
}

// Writes just the flags of a literal's items, so that the set's size does not matter.
static void write_members(Lowering *lw, Value set, ExprList items, Infix op, Span subject) {
  const Type *element = set.type->element;
  Value *members = lowering_new(lw, Value, items.count);
  for (uint32_t i = 0; i < items.count; i++)
    members[i] = value_snapshot(lw, lower_as(lw, items.items[i], element));
  if (op == INFIX_NONE)
    value_assign(lw, set, value_start(lw, set.type));
  for (uint32_t i = 0; i < items.count; i++) {
    if (!members[i].type)
      continue;
    Term inside = TERM_TRUE;
    Term position = value_position(lw, members[i], element, &inside);
    if (op != INFIX_MINUS)
      value_check(lw, members[i], element,
                  &(Check){items.items[i]->span, "the value ", "the range of", subject});
    Fork fork = store_fork(lw);
    store_value(lw, value_element(lw, set, &BOOL_TYPE, 0, set.type->count, position),
                value_of_term(&BOOL_TYPE, op != INFIX_MINUS));
    store_end_arm(lw, &fork, op == INFIX_MINUS ? inside : TERM_TRUE);
    store_merge(lw, &fork);
  }
}

static void assign(Lowering *lw, Value target, const Stmt *stmt) {
  const Expr *expr = stmt->assign.value;
  Span subject = stmt->assign.target->span;
  bool set = target.type && target.type->kind == SHAPE_SET && target.form == VALUE_SLOTS;
  const ChainLink *change = set ? set_change(lw, target, expr) : NULL;
  if (change)
    write_members(lw, target, change->operand->items, change->op, subject);
  else if (set && expr->kind == EXPR_SET)
    write_members(lw, target, expr->items, INFIX_NONE, subject);
  else
    store_value(lw, target, lower_into(lw, expr, target.type, "the value ", subject));
}

static void add_to_length(Lowering *lw, Value queue, Term length, int change) {
  Term sum = term_binary(lw->terms, TERM_ADD, length, number_term(lw, change));
  store_value(lw, value_part(queue, &INT_TYPE, 0), value_of_term(&INT_TYPE, sum));
}

static void push_item(Lowering *lw, Value queue, Value item, Span span) {
  Term length = value_cell(lw, queue, 0);
  Term room = term_binary(lw->terms, TERM_LESS, length, number_term(lw, queue.type->count));
  hazard_raise(lw, (Hazard){.condition = term_not(lw->terms, room),
                            .span = span,
                            .message = "push to a full queue"});
  store_value(lw, queue_item(lw, queue, length, NULL), item);
  add_to_length(lw, queue, length, 1);
}

// The items from this position on move up. Those beyond the length are all alike already.
static void remove_item(Lowering *lw, Value queue, Term position) {
  const Type *element = queue.type->element;
  Value before = value_snapshot(lw, queue);
  for (uint32_t i = 0; i < queue.type->count; i++) {
    uint32_t cell = 1 + i * element->cells;
    Value next = i + 1 < queue.type->count ? value_part(before, element, cell + element->cells)
                                           : value_start(lw, element);
    Term stays = term_binary(lw->terms, TERM_LESS, number_term(lw, i), position);
    store_value(lw, value_part(queue, element, cell),
                value_if(lw, stays, value_part(before, element, cell), next));
  }
  add_to_length(lw, queue, value_cell(lw, before, 0), -1);
}

static void mutate_queue(Lowering *lw, Mutation kind, Value queue, const Expr *call, Span subject) {
  if (kind == MUTATE_POP) {
    call_need_item(lw, queue, call->span, "pop of an empty queue");
    remove_item(lw, queue, TERM_FALSE);
    return;
  }
  const Expr *argument = call_argument_for(lw, call, 1, NULL);
  if (argument && kind == MUTATE_PUSH) {
    Value item = lower_into(lw, argument, queue.type->element, "the value ", subject);
    push_item(lw, queue, item, call->span);
    return;
  }
  Value index = argument ? lower_as(lw, argument, &INT_TYPE) : NO_VALUE;
  if (index.type) {
    Term position = value_cell(lw, index, 0);
    queue_item(lw, queue, position, &argument->span);
    remove_item(lw, queue, position);
  }
}

void mutation_apply(Lowering *lw, const Stmt *stmt, const Head *head, uint32_t choice) {
  Mutation kind = mutation_of(lw, stmt);
  const Expr *expr = mutation_target(lw, stmt);
  Value target = lower_target(lw, expr, head, choice);
  if (kind == MUTATE_ASSIGN)
    assign(lw, target, stmt);
  else if (target.type && kind == MUTATE_CLEAR)
    store_value(lw, target, value_start(lw, target.type));
  else if (target.type && target.type->kind == SHAPE_QUEUE)
    mutate_queue(lw, kind, target, stmt->expr, expr->span);
  else if (target.type)
    lowering_error(lw, expr->span, "'%s' needs a queue, but '%s' is %s", NAMES[kind],
                   text_quote(lw, expr->span), value_noun(lw, target.type));
}
