#include "lower/resolve.h"

#include "lower/access.h"
#include "lower/expression.h"
#include "lower/group.h"
#include "lower/text.h"
#include "sema/walk.h"

#include <inttypes.h>
#include <string.h>

static Value resolve_constant(Lowering *lw, const Expr *expr, const Type *expected) {
  Mode mode = lw->context.mode;
  size_t mark = lw->hazards.count;
  lw->context.mode = MODE_CONSTANT;
  Value value = lower_expression(lw, expr, expected);
  lw->context.mode = mode;
  if (!hazards_forbid(lw, mark) || !value.type)
    return NO_VALUE;
  if (value_is_constant(lw, value))
    return value;
  lowering_error(lw, expr->span, "'%s' must be a constant within 64 bits",
                 text_quote(lw, expr->span));
  return NO_VALUE;
}

bool resolve_number(Lowering *lw, const Expr *expr, int64_t *number) {
  Value value = resolve_constant(lw, expr, NULL);
  return expect_type(lw, expr, value, &INT_TYPE) &&
         term_is_constant(lw->terms, value_cell(lw, value, 0), number);
}

bool resolve_natural(Lowering *lw, const Expr *expr, const char *what, int64_t *number) {
  if (!resolve_number(lw, expr, number))
    return false;
  if (*number < 0 && !lw->context.dead)
    lowering_error(lw, expr->span, "%s cannot be negative, and this is %" PRId64, what, *number);
  return *number >= 0;
}

static const Type *built_in_type(const Expr *expr) {
  if (expr->kind != EXPR_NAME)
    return NULL;
  return strcmp(expr->name, "bool") == 0  ? &BOOL_TYPE
         : strcmp(expr->name, "int") == 0 ? &INT_TYPE
                                          : NULL;
}

bool names_type(Lowering *lw, const Expr *expr) {
  size_t mark = lw->hazards.count;
  bool named = find_symbol(lw, expr, SYMBOL_TYPE);
  lw->hazards.count = mark;
  return named || expr->kind >= EXPR_ENUM_TYPE || built_in_type(expr);
}

static const Type *named_type(Lowering *lw, const Expr *expr) {
  size_t mark = lw->hazards.count;
  Symbol *symbol = find_symbol(lw, expr, SYMBOL_TYPE);
  if (symbol)
    return hazards_forbid(lw, mark) && resolve_symbol(lw, symbol, expr->span) ? symbol->type : NULL;
  if (built_in_type(expr))
    return built_in_type(expr);
  if (expr->kind == EXPR_NAME && !name_is_known(lw, expr->name)) {
    lowering_push(lw, suggestions, "bool");
    lowering_push(lw, suggestions, "int");
    report_unknown(lw, (Ident){expr->name, expr->span}, "type");
    if (!g_ascii_strcasecmp(expr->name, "boolean") || !g_ascii_strcasecmp(expr->name, "integer"))
      lowering_hint(lw, "write '%s'", g_ascii_tolower(*expr->name) == 'b' ? "bool" : "int");
  } else {
    lowering_error(lw, expr->span, "'%s' is not a type", text_quote(lw, expr->span));
    lowering_hint(lw, "%s",
                  expr->kind == EXPR_SET ? "a choice of names is written 'enum { a, b }'"
                                         : "a range of numbers is written lo..hi");
  }
  return NULL;
}

const Type *resolve_stored_type(Lowering *lw, const Expr *expr) {
  const Type *type = resolve_type(lw, expr);
  if (!type || type->values)
    return type;
  if (!lw->context.dead)
    lowering_error(lw, expr->span, "the range %s is empty, so nothing can be stored in it",
                   type_text(&lw->sema, type));
  return NULL;
}

static Type *record_type(Lowering *lw, const Expr *expr) {
  TypeField *fields = lowering_new(lw, TypeField, expr->fields.count);
  for (uint32_t i = 0; i < expr->fields.count; i++) {
    const Argument *field = &expr->fields.items[i];
    if (sema_repeats(&lw->sema, expr->fields.items, field, field->name.name))
      lowering_error(lw, field->name.span, "the record has two fields named '%s'",
                     field->name.name);
    fields[i] = (TypeField){field->name.name, resolve_stored_type(lw, field->value), 0};
  }
  lw->sema.at = expr->span;
  return type_record(&lw->sema, fields, expr->fields.count);
}

static const Type *key_type(Lowering *lw, const Expr *expr, bool of_set) {
  const Type *type = resolve_type(lw, expr);
  if (!type || (type_is_simple(type) && (of_set || type_is_scalar(type))))
    return type;
  lowering_error(lw, expr->span,
                 of_set ? "a set cannot hold %s" : "an array cannot be indexed by %s",
                 type_text(&lw->sema, type));
  lowering_hint(lw, of_set ? "use bool, a range, an enum or a record of those"
                           : "use bool, a range or an enum");
  return NULL;
}

static const Type *container_type(Lowering *lw, const Expr *expr) {
  Sema *sema = &lw->sema;
  int64_t capacity = 0;
  bool sized = expr->kind == EXPR_QUEUE_TYPE &&
               resolve_natural(lw, expr->container.size, "a queue's size", &capacity);
  const Type *index =
      expr->kind == EXPR_ARRAY_TYPE ? key_type(lw, expr->container.size, false) : NULL;
  const Type *element = expr->kind == EXPR_SET_TYPE
                            ? key_type(lw, expr->container.element, true)
                            : resolve_stored_type(lw, expr->container.element);
  sema->at = expr->span;
  if (expr->kind == EXPR_SET_TYPE)
    return type_set(sema, element);
  return sized ? type_queue(sema, (uint64_t)capacity, element) : type_array(sema, index, element);
}

const Type *resolve_type(Lowering *lw, const Expr *expr) {
  const Type *type = NULL;
  lowering_enter(lw, expr->span);
  if (expr->kind == EXPR_RANGE) {
    Range range = {0};
    bool low = resolve_number(lw, expr->binary.left, &range.lo);
    if (resolve_number(lw, expr->binary.right, &range.hi) && low) {
      Type *written = type_range(&lw->sema, range);
      written->written = true;
      type = written;
    }
  } else if (expr->kind == EXPR_ENUM_TYPE) {
    type = type_enum(&lw->sema, expr);
  } else if (expr->kind == EXPR_RECORD_TYPE) {
    type = record_type(lw, expr);
  } else {
    type = expr->kind > EXPR_RECORD_TYPE ? container_type(lw, expr) : named_type(lw, expr);
  }
  lowering_leave(lw);
  return type;
}

const Type *resolve_parameter(Lowering *lw, Symbol *symbol, const Binder *parameter) {
  void **type = sema_cell(&lw->sema, &symbol->type, (uintptr_t)parameter);
  if (!*type) {
    Context outer = lowering_switch(lw, symbol->scope, MODE_CONSTANT, false);
    *type = (void *)resolve_type(lw, parameter->domain);
    lw->context = outer;
  }
  return *type;
}

const Expr *resolve_define(const Lowering *lw, const Symbol *symbol) {
  const Program *program = lw->program;
  if (symbol->span.source != program->source)
    return NULL;
  for (uint32_t i = program->define_count; i-- > 0;)
    if (program->defines[i].name == symbol->name)
      return program->defines[i].value;
  return NULL;
}

// A replacement need not have the original's type, which may itself have been replaced. A -D must.
static Value constant_value(Lowering *lw, const Symbol *symbol) {
  const Expr *original = symbol->decl->definition.value;
  const Expr *replacement = symbol->constant.replacement;
  if (replacement) {
    Scope *own = lw->context.scope;
    lw->context.scope = symbol->constant.replaced_in;
    bool wants_clue = needs_clue(lw, replacement);
    lw->context.scope = own;
    const Type *clue = wants_clue ? peek_type(lw, original, NULL) : NULL;
    lw->context.scope = symbol->constant.replaced_in;
    return resolve_constant(lw, replacement, clue);
  }
  const Expr *define = resolve_define(lw, symbol);
  if (!define)
    return resolve_constant(lw, original, NULL);
  const Type *type = peek_type(lw, original, NULL);
  Value value = resolve_constant(lw, define, type);
  bool any_length = type && value.type && type->positional && value.type->positional &&
                    type_matches(type->element, value.type->element);
  return any_length || expect_type(lw, define, value, type) ? value : NO_VALUE;
}

static void define_constant(Lowering *lw, Symbol *symbol) {
  Value value = constant_value(lw, symbol);
  if (!value.type)
    return;
  Term *cells = value_new_cells(lw, value.type);
  value_copy(lw, value, cells);
  symbol->type = value.type;
  symbol->constant.cells = cells;
}

static void define_type(Lowering *lw, Symbol *symbol) {
  const Expr *expr = symbol->decl->definition.value;
  if (symbol->constant.replacement) {
    expr = symbol->constant.replacement;
    lw->context.scope = symbol->constant.replaced_in;
  }
  Type *record = expr->kind == EXPR_RECORD_TYPE ? record_type(lw, expr) : NULL;
  if (record)
    record->name = symbol->name;
  symbol->type = expr->kind == EXPR_RECORD_TYPE ? record : resolve_type(lw, expr);
}

static void define(Lowering *lw, Symbol *symbol) {
  if (symbol->kind == SYMBOL_CONSTANT)
    define_constant(lw, symbol);
  else if (symbol->kind == SYMBOL_TYPE)
    define_type(lw, symbol);
  else if (symbol->decl->kind == DECL_VAR)
    symbol->type = resolve_stored_type(lw, symbol->decl->var.type);
  else
    group_define(lw, symbol);
}

static bool has_definition(const Symbol *symbol) {
  return symbol->kind <= SYMBOL_TYPE ||
         (symbol->kind >= SYMBOL_VARIABLE && symbol->kind <= SYMBOL_FAMILY);
}

bool resolve_symbol(Lowering *lw, Symbol *symbol, Span use) {
  if (!has_definition(symbol))
    return true;
  if (symbol->progress == PROGRESS_BUSY) {
    lowering_error(lw, use, "'%s' is defined in terms of itself", symbol->name);
    lowering_hint(lw, "declarations may come in any order, but not in a cycle");
    return false;
  }
  if (symbol->progress == PROGRESS_NONE) {
    lowering_enter(lw, symbol->span);
    Context outer = lowering_switch(lw, symbol->scope, MODE_CONSTANT, false);
    symbol->progress = PROGRESS_BUSY;
    define(lw, symbol);
    symbol->progress = PROGRESS_DONE;
    lw->context = outer;
    lowering_leave(lw);
  }
  return symbol->kind == SYMBOL_GROUP ? symbol->inner != NULL : symbol->type != NULL;
}

// A symbol that waits until those that it mentions are done.
typedef struct Waiting {
  Symbol *symbol;
  struct Waiting *below;
  bool expanded;
} Waiting;

static Waiting *wait_for(Lowering *lw, Waiting *top, Symbol *symbol) {
  Waiting *waiting = lowering_new(lw, Waiting, 1);
  *waiting = (Waiting){symbol, top, false};
  return waiting;
}

// A name that a binder shadows is merely resolved a little early.
static Waiting *wait_for_mentions(Lowering *lw, Waiting *top, const Scope *scope,
                                  const Expr *expr) {
  Symbol *symbol = expr->kind == EXPR_NAME ? scope_find(&lw->sema, scope, expr->name).symbol : NULL;
  if (symbol && symbol->kind <= SYMBOL_TYPE && symbol->progress == PROGRESS_NONE)
    top = wait_for(lw, top, symbol);
  for (uint32_t i = 0; expr_part(expr, i); i++)
    top = wait_for_mentions(lw, top, scope, expr_part(expr, i));
  return top;
}

// A depth-first search with a stack of its own, so that a long chain of constants, each defined by
// the next, does not recurse.
static void resolve_after_mentions(Lowering *lw, Symbol *symbol) {
  for (Waiting *top = wait_for(lw, NULL, symbol); top;) {
    symbol = top->symbol;
    if (top->expanded)
      resolve_symbol(lw, symbol, symbol->span);
    if (top->expanded || symbol->progress != PROGRESS_NONE ||
        !sema_first_visit(&lw->sema, symbol)) {
      top = top->below;
      continue;
    }
    top->expanded = true;
    if (!symbol->constant.replacement)
      top = wait_for_mentions(lw, top, symbol->scope, symbol->decl->definition.value);
  }
}

void resolve_scope(Lowering *lw, Scope *scope) {
  for (Symbol *symbol = scope->first; symbol; symbol = symbol->next)
    if (symbol->kind <= SYMBOL_TYPE)
      resolve_after_mentions(lw, symbol);
  for (Symbol *symbol = scope->first; symbol; symbol = symbol->next)
    resolve_symbol(lw, symbol, symbol->span);
}
