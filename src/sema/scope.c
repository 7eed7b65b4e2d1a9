#include "sema/scope.h"

#include "sema/walk.h"

enum { MOST_PARAMETERS = 1000 };

static const void *namespace_of(const Scope *scope, SymbolKind kind) {
  return kind == SYMBOL_ACTION ? (const void *)&scope->actions : (const void *)scope;
}

Scope *scope_new(Sema *sema, Scope *parent) {
  Scope *scope = sema_new(sema, Scope, 1);
  scope->parent = scope->host = parent;
  scope->phantom = parent && parent->phantom;
  return scope;
}

Symbol *scope_own(const Sema *sema, const Scope *scope, SymbolKind kind, Name name) {
  return sema_get(sema, namespace_of(scope, kind), (uintptr_t)name);
}

Symbol *scope_add(Sema *sema, Scope *scope, SymbolKind kind, Ident name) {
  Symbol *symbol = sema_new(sema, Symbol, 1);
  *symbol = (Symbol){.kind = kind, .name = name.name, .span = name.span, .scope = scope};
  const Symbol *old = scope_own(sema, scope, kind, name.name);
  if (old) {
    sema_error(sema, name.span, "'%s' is already declared, as %s", name.name, symbol_noun(old));
    if (old->span.source)
      sema_hint(sema, "the other is at %s:%u", old->span.source->name,
                span_position(old->span).line);
    return symbol;
  }
  sema_put(sema, namespace_of(scope, kind), (uintptr_t)name.name, symbol);
  *(scope->last ? &scope->last->next : &scope->first) = symbol;
  scope->last = symbol;
  return symbol;
}

static void declare_enum(Sema *sema, Scope *scope, const Type *type) {
  for (uint32_t i = 0; i < type->count; i++) {
    const EnumChoice *other = sema_get(sema, &scope->enum_values, (uintptr_t)type->names[i]);
    if (other && other->type == type)
      continue;
    EnumChoice *choice = sema_new(sema, EnumChoice, 1);
    *choice = (EnumChoice){type, other};
    sema_put(sema, &scope->enum_values, (uintptr_t)type->names[i], choice);
  }
}

void scope_declare_enums(Sema *sema, Scope *scope, const Expr *type) {
  if (!type || type->kind < EXPR_ENUM_TYPE)
    return;
  if (type->kind == EXPR_ENUM_TYPE)
    declare_enum(sema, scope, type_enum(sema, type));
  for (uint32_t i = 0; expr_part(type, i); i++)
    scope_declare_enums(sema, scope, expr_part(type, i));
}

static void declare(Sema *sema, Scope *scope, const Decl *decl, SymbolKind kind,
                    BinderList binders) {
  if (binders.count && (kind == SYMBOL_GROUP || kind == SYMBOL_VARIABLE))
    kind = SYMBOL_FAMILY;
  if (binders.count > MOST_PARAMETERS)
    sema_refuse(sema, decl->name.span, "this has", MOST_PARAMETERS, "parameters");
  scope_add(sema, scope, kind, decl->name)->decl = decl;
  for (uint32_t i = 0; i < binders.count; i++) {
    Ident name = binders.items[i].name;
    scope_declare_enums(sema, scope, binders.items[i].domain);
    if (sema_repeats(sema, binders.items, &binders.items[i], name.name))
      sema_error(sema, name.span, "there are two parameters named '%s'", name.name);
  }
}

static void declare_member(Sema *sema, Scope *scope, const Decl *decl) {
  const BinderList none = {0};
  switch (decl->kind) {
  case DECL_CONST:
    declare(sema, scope, decl, SYMBOL_CONSTANT, none);
    break;
  case DECL_TYPE:
    declare(sema, scope, decl, SYMBOL_TYPE, none);
    scope_declare_enums(sema, scope, decl->definition.value);
    if (decl->definition.value->kind == EXPR_ENUM_TYPE)
      type_enum(sema, decl->definition.value)->name = decl->name.name;
    break;
  case DECL_DEF:
  case DECL_FORMULA:
    declare(sema, scope, decl, decl->kind == DECL_DEF ? SYMBOL_DEF : SYMBOL_FORMULA,
            decl->definition.parameters);
    break;
  case DECL_VAR:
    declare(sema, scope, decl, SYMBOL_VARIABLE, none);
    scope_declare_enums(sema, scope, decl->var.type);
    break;
  case DECL_ACTION:
  case DECL_PROC:
    declare(sema, scope, decl, decl->kind == DECL_PROC ? SYMBOL_PROC : SYMBOL_ACTION,
            decl->action.parameters);
    break;
  case DECL_PROCESS:
    declare(sema, scope, decl, SYMBOL_GROUP, decl->process.parameters);
    break;
  case DECL_INSTANCE:
    declare(sema, scope, decl, SYMBOL_GROUP, decl->instance.indices);
    for (uint32_t i = 0; i < decl->instance.of->replacements.count; i++)
      scope_declare_enums(sema, scope, decl->instance.of->replacements.items[i].value);
    break;
  case DECL_STATE:
    declare(sema, scope, decl, SYMBOL_STATE, none);
    break;
  case DECL_PLACE:
    declare(sema, scope, decl, SYMBOL_VARIABLE, decl->place.indices);
    break;
  case DECL_TRANSITION:
    declare(sema, scope, decl, SYMBOL_ACTION, decl->transition->parameters);
    break;
  case DECL_PATH:
    declare(sema, scope, decl, SYMBOL_PATH, none);
    break;
  default:
    break;
  }
}

void scope_declare(Sema *sema, Scope *scope, DeclList members) {
  enum { AHEAD = 8 };
  unsigned inits = 0;
  sema_reserve(sema, members.count);
  for (uint32_t i = 0; i < members.count; i++) {
    if (i + AHEAD < members.count)
      sema_prefetch(sema, scope, (uintptr_t)members.items[i + AHEAD]->name.name);
    declare_member(sema, scope, members.items[i]);
    if (members.items[i]->kind == DECL_INIT && inits++)
      sema_error(sema, members.items[i]->span, "there can be only one init block here");
  }
}

Meaning scope_find(const Sema *sema, const Scope *scope, Name name) {
  for (; scope; scope = scope->parent) {
    Symbol *symbol = sema_get(sema, scope, (uintptr_t)name);
    const EnumChoice *enums = symbol ? NULL : sema_get(sema, &scope->enum_values, (uintptr_t)name);
    if (symbol || enums)
      return (Meaning){symbol, enums};
  }
  return (Meaning){0};
}

void scope_gather(Sema *sema, const Scope *scope, SymbolKind kind, NameVector *names) {
  for (const Symbol *symbol = scope->first; symbol && !sema->dropped; symbol = symbol->next) {
    if (namespace_of(scope, symbol->kind) != namespace_of(scope, kind))
      continue;
    sema_push(sema, names, symbol->name);
    const Type *type = symbol->type;
    for (uint32_t i = 0; symbol->kind == SYMBOL_TYPE && type && type->names && i < type->count; i++)
      sema_push(sema, names, type->names[i]);
  }
}

void scope_suggest(Sema *sema, Name typed, NameVector *names) {
  if (!sema->dropped)
    diagnostics_suggest(sema->diagnostics, typed, names->items, names->count);
  names->count = 0;
}

const char *symbol_noun(const Symbol *symbol) {
  static const char *const NOUNS[] = {
      [SYMBOL_CONSTANT] = "a constant", [SYMBOL_TYPE] = "a type",
      [SYMBOL_DEF] = "a def",           [SYMBOL_FORMULA] = "a formula",
      [SYMBOL_PROC] = "a proc",         [SYMBOL_VARIABLE] = "a variable",
      [SYMBOL_GROUP] = "a process",     [SYMBOL_FAMILY] = "a family of processes",
      [SYMBOL_STATE] = "a state",       [SYMBOL_PROPOSITION] = "a proposition",
      [SYMBOL_PATH] = "a path",         [SYMBOL_ACTION] = "an action"};
  bool family = symbol->kind == SYMBOL_FAMILY;
  if (symbol->decl && symbol->decl->kind == DECL_INSTANCE)
    return family ? "an array of instances" : "an instance";
  if (symbol->type == &TOKENS_TYPE || (symbol->decl && symbol->decl->kind == DECL_PLACE))
    return family ? "a family of places" : "a place";
  return NOUNS[symbol->kind];
}
