#include "lower/access.h"

#include "base/name.h"
#include "lower/call.h"
#include "lower/expression.h"
#include "lower/kripke.h"
#include "lower/program_claim.h"
#include "lower/resolve.h"
#include "lower/start.h"
#include "lower/text.h"
#include "model/net.h"

enum { MOST_LETTERS = 8 };

bool name_is_known(Lowering *lw, Name name) {
  Meaning meaning = scope_find(&lw->sema, lw->context.scope, name);
  return meaning.symbol || meaning.enums || lowering_local(lw, name);
}

bool report_label(Lowering *lw, Ident name) {
  const char *id = lw->model->net ? net_id_behind_label(lw->model->net, name.name) : NULL;
  if (!id)
    return false;
  lowering_error(lw, name.span,
                 lw->program->places_by_id
                     ? "with --properties, nodes go by their ids, and '%s' is a name"
                     : "several nodes of the net are called '%s'",
                 name.name);
  g_autofree char *written = name_written(id);
  lowering_hint(lw, "use an id, such as %s", written);
  return true;
}

// To take `GFstop` for a slip of `stop` would change the claim.
static void suggest_space(Lowering *lw, Name name) {
  for (size_t letters = MIN(strspn(name, "AEFGX"), MOST_LETTERS); letters > 0; letters--) {
    Name rest = names_intern(lw->program->names, name + letters, strlen(name + letters));
    sema_need(&lw->sema, rest);
    if (name_is_known(lw, rest) || g_str_equal(rest, "deadlock") || g_str_equal(rest, "initial")) {
      lowering_hint(lw, "write '%.*s %s'", (int)letters, name, rest);
      return;
    }
  }
}

void report_unknown(Lowering *lw, Ident name, const char *noun) {
  if (report_label(lw, name))
    return;
  lowering_error(lw, name.span, "unknown %s '%s'", noun, name.name);
  for (const Local *local = lw->context.locals; local; local = local->outer)
    lowering_push(lw, suggestions, local->name);
  bool action = false;
  for (const Scope *scope = lw->context.scope; scope; scope = scope->parent) {
    scope_gather(&lw->sema, scope, SYMBOL_CONSTANT, &lw->suggestions);
    action = action || scope_own(&lw->sema, scope, SYMBOL_ACTION, name.name);
  }
  scope_suggest(&lw->sema, name.name, &lw->suggestions);
  if (lw->context.mode == MODE_PROPERTY)
    suggest_space(lw, name.name);
  if (name_as_constant(name.name))
    lowering_hint(lw, "write '%s'", name_as_constant(name.name));
  if (action)
    lowering_hint(lw, "that is an action; a property can say enabled(%s) or fires(%s)", name.name,
                  name.name);
}

static Value state_value(Lowering *lw, Symbol *symbol, const Head *head) {
  if (lw->context.mode == MODE_CONSTANT) {
    lowering_error(lw, head->expr->span, "a constant is needed here, but '%s' is %s", symbol->name,
                   symbol_noun(symbol));
    return NO_VALUE;
  }
  lw->state_reads += !lw->context.dead;
  if (symbol->kind != SYMBOL_VARIABLE)
    return value_of_term(&BOOL_TYPE, kripke_term(lw, symbol));
  if (!symbol->type ||
      (lw->context.mode == MODE_START && !start_variable(lw, symbol, head->expr->span)))
    return NO_VALUE;
  if (symbol->scope->phantom)
    return value_start(lw, symbol->type);
  if (lw->model->flow && lw->context.mode == MODE_PROPERTY)
    program_note_read(lw, symbol->variable.slot, head->expr->span);
  return (Value){.type = symbol->type,
                 .form = VALUE_SLOTS,
                 .base = symbol->variable.slot,
                 .spread = head->spread,
                 .term = head->position};
}

static Value symbol_value(Lowering *lw, Symbol *symbol, const Head *head) {
  const Expr *expr = head->expr;
  switch (symbol->kind) {
  case SYMBOL_CONSTANT:
    return resolve_symbol(lw, symbol, expr->span)
               ? value_of_cells(symbol->type, symbol->constant.cells)
               : NO_VALUE;
  case SYMBOL_VARIABLE:
  case SYMBOL_STATE:
  case SYMBOL_PROPOSITION:
    return state_value(lw, symbol, head);
  case SYMBOL_DEF:
  case SYMBOL_FORMULA:
    return call_definition(lw, symbol, expr);
  default:
    lowering_error(lw, expr->span, "'%s' is %s, not a value", text_quote(lw, expr->span),
                   symbol_noun(symbol));
    if (symbol->kind == SYMBOL_FAMILY)
      lowering_hint(lw, "name one member with an index in [ ]");
    return NO_VALUE;
  }
}

static Value enum_value(Lowering *lw, const Type *type, Ident name) {
  uint32_t position = 0;
  if (type_enum_value(&lw->sema, type, name.name, &position))
    return value_at(lw, type, position);
  lowering_error(lw, name.span, "'%s' is not a value of %s", name.name, type_text(&lw->sema, type));
  for (uint32_t i = 0; i < type->count; i++)
    lowering_push(lw, suggestions, type->names[i]);
  for (const Scope *scope = lw->context.scope; scope; scope = scope->parent)
    scope_gather(&lw->sema, scope, SYMBOL_CONSTANT, &lw->suggestions);
  scope_suggest(&lw->sema, name.name, &lw->suggestions);
  return NO_VALUE;
}

static Value select_field(Lowering *lw, Value record, const Expr *expr) {
  Ident name = expr->field.name;
  const Type *type = record.type;
  const TypeField *field =
      type->kind == SHAPE_RECORD ? type_field(&lw->sema, type, name.name) : NULL;
  if (field)
    return value_part(record, field->type, field->offset);
  lowering_error(lw, name.span, "'%s' has no field '%s': it is %s",
                 text_quote(lw, expr->field.base->span), name.name, value_noun(lw, type));
  for (uint32_t i = 0; type->kind == SHAPE_RECORD && i < type->count; i++)
    lowering_push(lw, suggestions, type->fields[i].name);
  scope_suggest(&lw->sema, name.name, &lw->suggestions);
  return NO_VALUE;
}

Value queue_item(Lowering *lw, Value queue, Term position, const Span *checked_at) {
  if (checked_at) {
    Term held = term_binary(lw->terms, TERM_LESS, position, value_cell(lw, queue, 0));
    held = term_and(lw->terms, within(lw, position, RANGE_NATURAL), held);
    hazard_raise(lw, (Hazard){.condition = term_not(lw->terms, held),
                              .span = *checked_at,
                              .message = "the queue has no item at index ",
                              .after = "",
                              .value = position});
  }
  return value_element(lw, queue, queue.type->element, 1, queue.type->count, position);
}

// An array literal is indexed from 0, or by bool or any enum, if that has as many values.
static Value literal_key(Lowering *lw, const Type *array, const Expr *index, const Type **indices) {
  Value key = lower_expression(lw, index, NULL);
  if (key.type && key.type->kind != SHAPE_NUMBER && type_is_scalar(key.type) &&
      key.type->values == array->count)
    *indices = key.type;
  return expect_type(lw, index, key, *indices) ? key : NO_VALUE;
}

static Value select_element(Lowering *lw, Value value, const Expr *expr, const Expr *index) {
  const Type *type = value.type;
  if (type && type->kind != SHAPE_ARRAY && type->kind != SHAPE_QUEUE) {
    lowering_error(lw, expr->span, "%s cannot be indexed", value_noun(lw, type));
    if (type->kind == SHAPE_SET)
      lowering_hint(lw, "test for a member with 'in'");
    return NO_VALUE;
  }
  if (!type)
    return NO_VALUE;
  const Type *indices = type->index ? type->index : &INT_TYPE;
  Value key =
      type->positional ? literal_key(lw, type, index, &indices) : lower_as(lw, index, indices);
  if (!key.type)
    return NO_VALUE;
  if (type->kind == SHAPE_QUEUE)
    return queue_item(lw, value, value_cell(lw, key, 0), &index->span);
  Term position = index_position(lw, key, indices, index, expr->index.base->span);
  return value_element(lw, value, type->element, 0, type->count, position);
}

Value access_choice(Lowering *lw, const Expr *expr, const Head *head, uint32_t choice) {
  Symbol *symbol = head_symbol(head, choice);
  if (expr == head->expr)
    return head->named ? symbol_value(lw, symbol, head) : lower_expression(lw, expr, NULL);
  if (expr->kind == EXPR_INDEX) {
    Value value = access_choice(lw, expr->index.base, head, choice);
    for (uint32_t i = 0; i < expr->index.indices.count; i++)
      value = select_element(lw, value, expr, expr->index.indices.items[i]);
    return value;
  }
  if (head->named && expr->field.base == head->expr && symbol->kind == SYMBOL_TYPE) {
    if (!resolve_symbol(lw, symbol, expr->span))
      return NO_VALUE;
    if (symbol->type->kind == SHAPE_ENUM)
      return enum_value(lw, symbol->type, expr->field.name);
  }
  Value record = access_choice(lw, expr->field.base, head, choice);
  return record.type ? select_field(lw, record, expr) : NO_VALUE;
}

Value access_all(Lowering *lw, const Expr *expr, const Head *head, ChoiceReader *read) {
  if (head->count == 1)
    return read(lw, expr, head, 0);
  Value result = NO_VALUE;
  for (uint32_t i = 0; i < head->count; i++) {
    size_t mark = lw->hazards.count;
    Value value = read(lw, expr, head, i);
    Term here = head_condition(lw, head, i);
    hazards_restrict(lw, mark, here);
    if (value.type && result.type && !expect_type(lw, expr, value, result.type))
      return NO_VALUE;
    if (value.type)
      result = result.type ? value_if(lw, here, value, result) : value;
  }
  return result;
}

// The expected enum's value gives way only to a local, a variable or a constant of that enum.
static bool is_shadowed(Lowering *lw, const Expr *expr, const Type *type) {
  const Local *local = lowering_local(lw, expr->name);
  if (local)
    return local->argument || local->value.type == type;
  Symbol *symbol = scope_find(&lw->sema, lw->context.scope, expr->name).symbol;
  return symbol && (symbol->kind == SYMBOL_VARIABLE || symbol->kind == SYMBOL_CONSTANT) &&
         symbol->progress != PROGRESS_BUSY && resolve_symbol(lw, symbol, expr->span) &&
         symbol->type == type;
}

static Value bare_name(Lowering *lw, const Expr *expr, const Type *expected) {
  Ident name = {expr->name, expr->span};
  const Local *local = lowering_local(lw, name.name);
  if (local)
    return local->argument ? call_argument(lw, local, expected) : local->value;
  const EnumChoice *enums = scope_find(&lw->sema, lw->context.scope, name.name).enums;
  if (expected && expected->kind == SHAPE_ENUM)
    return enum_value(lw, expected, name);
  if (enums && !enums->other)
    return enum_value(lw, enums->type, name);
  if (expected == &UNKNOWN_TYPE)
    return NO_VALUE;
  if (!enums) {
    report_unknown(lw, name, "name");
    return NO_VALUE;
  }
  const Type *other = enums->other->type;
  lowering_error(lw, name.span, "'%s' is a value of both %s and %s", name.name,
                 type_text(&lw->sema, other), type_text(&lw->sema, enums->type));
  lowering_hint(lw, "say which is meant, as in %s.%s",
                other->name         ? other->name
                : enums->type->name ? enums->type->name
                                    : "Type",
                name.name);
  return NO_VALUE;
}

Value lower_access(Lowering *lw, const Expr *expr, const Type *expected) {
  uint32_t position = 0;
  expected = expected_item(expected);
  if (expr->kind == EXPR_NAME && expected && expected->kind == SHAPE_ENUM &&
      type_enum_value(&lw->sema, expected, expr->name, &position) &&
      !is_shadowed(lw, expr, expected))
    return value_at(lw, expected, position);
  Head head = find_head(lw, expr);
  if (expr->kind == EXPR_NAME && !head.named)
    return bare_name(lw, expr, expected);
  return access_all(lw, expr, &head, access_choice);
}
