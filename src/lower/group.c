#include "lower/group.h"

#include "base/name.h"
#include "lower/loop.h"
#include "lower/petri.h"
#include "lower/resolve.h"
#include "lower/text.h"
#include "model/arithmetic.h"
#include "syntax/library.h"

static const char *kind_word(DeclKind kind) {
  return kind == DECL_KRIPKE   ? "kripke"
         : kind == DECL_NET    ? "net"
         : kind == DECL_SYSTEM ? "system"
                               : "program";
}

static const Decl *find_model(Lowering *lw, Ident name, DeclKind kind) {
  const Catalogue *catalogue = &lw->program->catalogue;
  const Decl *model = catalogue_model(catalogue, name.name);
  if (!model) {
    lowering_error(lw, name.span, "there is no model named '%s'", name.name);
    if (lw->sema.dropped)
      return NULL;
    diagnostics_suggest(lw->sema.diagnostics, name.name, catalogue->model_names.items,
                        catalogue->model_names.count);
    library_suggest_import(lw->sema.diagnostics, kind_word(kind), name.name);
    return NULL;
  }
  if (model->kind == kind)
    return model;
  lowering_error(lw, name.span, "'%s' is a %s, and a %s is needed here", name.name,
                 kind_word(model->kind), kind_word(kind));
  return NULL;
}

static void replace(Lowering *lw, Scope *scope, const ModelUse *use, Scope *user) {
  for (uint32_t i = 0; i < use->replacements.count; i++) {
    const Argument *argument = &use->replacements.items[i];
    Name name = argument->name.name;
    Symbol *symbol = scope_own(&lw->sema, scope, SYMBOL_CONSTANT, name);
    if (sema_repeats(&lw->sema, use->replacements.items, argument, name))
      lowering_error(lw, argument->name.span, "'%s' is replaced twice", name);
    if (symbol && symbol->kind <= SYMBOL_TYPE) {
      symbol->constant.replacement = argument->value;
      symbol->constant.replaced_in = user;
      if (symbol->decl->span.source != use->name.span.source) {
        scope->use = use;
        scope->used_source = symbol->decl->span.source;
      }
      scope_declare_enums(&lw->sema, scope, argument->value);
      continue;
    }
    lowering_error(lw, argument->name.span, "'%s' has no constant or type named '%s'",
                   use->name.name, name);
    scope_gather(&lw->sema, scope, SYMBOL_CONSTANT, &lw->suggestions);
    scope_suggest(&lw->sema, name, &lw->suggestions);
  }
}

static const Lineage *trace_lineage(Lowering *lw, const Decl *model) {
  // Brent's method: a cycle comes back to the mark, which moves on after 1, 2, 4, ... steps.
  const Decl *mark = model;
  const Lineage *line = NULL;
  for (uint32_t steps = 1;; steps++) {
    Lineage *older = lowering_new(lw, Lineage, 1);
    *older = (Lineage){model, line};
    Ident base = model->model->base.name;
    if (!base.name)
      return older;
    if (!(model = find_model(lw, base, model->kind)))
      return NULL;
    lowering_spend(lw, 1);
    if (model == mark) {
      lowering_error(lw, base.span, "'%s' extends itself", base.name);
      return NULL;
    }
    mark = steps & (steps - 1) ? mark : model;
    line = older;
  }
}

static bool is_claim(const Decl *decl) {
  return decl->kind >= DECL_PATH;
}

// An instance gives way to a later variant's instance of the same name.
static void note_instances(Lowering *lw, const Scope *scope, const Lineage *line) {
  DeclList members = line->model->model->members;
  for (uint32_t i = 0; i < members.count; i++)
    if (members.items[i]->kind == DECL_INSTANCE)
      sema_put(&lw->sema, &scope->members, (uintptr_t)members.items[i]->name.name, line);
}

static bool is_kept(Lowering *lw, const Scope *scope, const Lineage *line, const Decl *decl) {
  if (decl->kind == DECL_INSTANCE)
    return sema_get(&lw->sema, &scope->members, (uintptr_t)decl->name.name) == line;
  return !is_claim(decl) || (!line->variant && !scope->host);
}

Scope *group_open_model(Lowering *lw, const Decl *model, Scope *host) {
  const Lineage *oldest = trace_lineage(lw, model);
  if (!oldest)
    return NULL;
  Scope *scope = scope_new(&lw->sema, lw->globals);
  scope->host = host;
  scope->phantom = host && host->phantom;
  scope->model = model;
  scope->oldest = oldest;
  size_t total = 0;
  for (const Lineage *line = oldest; line; line = line->variant) {
    total += line->model->model->members.count;
    note_instances(lw, scope, line);
  }
  lowering_spend(lw, total);
  DeclList *all = &scope->members;
  all->items = lowering_new(lw, const Decl *, total);
  for (const Lineage *line = oldest; line; line = line->variant) {
    const ModelBody *body = line->model->model;
    uint32_t first = all->count;
    for (uint32_t i = 0; i < body->members.count; i++)
      if (is_kept(lw, scope, line, body->members.items[i]))
        all->items[all->count++] = body->members.items[i];
    replace(lw, scope, &body->base, lw->globals);
    scope_declare(&lw->sema, scope, (DeclList){all->items + first, all->count - first});
  }
  return scope;
}

// The indices of a family's member are its constants.
static Scope *index_scope(Lowering *lw, Scope *parent) {
  if (!lw->context.locals)
    return parent;
  Scope *scope = scope_new(&lw->sema, parent);
  scope->phantom = lw->context.dead;
  for (const Local *local = lw->context.locals; local; local = local->outer) {
    if (!local->value.type || scope_own(&lw->sema, scope, SYMBOL_CONSTANT, local->name))
      continue;
    Symbol *index = scope_add(&lw->sema, scope, SYMBOL_CONSTANT, (Ident){.name = local->name});
    index->progress = PROGRESS_DONE;
    index->type = local->value.type;
    Term *cells = value_new_cells(lw, index->type);
    value_copy(lw, local->value, cells);
    index->constant.cells = cells;
  }
  return scope;
}

static Scope *open_instance(Lowering *lw, const ModelUse *use, Scope *host) {
  const Decl *model = find_model(lw, use->name, DECL_SYSTEM);
  for (const Scope *outer = host; model && outer; outer = outer->host)
    if (outer->model == model) {
      lowering_error(lw, use->name.span, "'%s' would contain an instance of itself",
                     use->name.name);
      return NULL;
    }
  Scope *scope = model ? group_open_model(lw, model, host) : NULL;
  if (scope)
    replace(lw, scope, use, host);
  return scope;
}

static BinderList indices_of(const Decl *decl) {
  if (decl->kind == DECL_PLACE)
    return decl->place.indices;
  return decl->kind == DECL_PROCESS ? decl->process.parameters : decl->instance.indices;
}

static void write_member_name(Lowering *lw, const Symbol *member) {
  GString *out = sema_begin_text(&lw->sema);
  uint32_t indices = indices_of(member->decl).count;
  if (member->scope->name)
    g_string_printf(out, "%s.", member->scope->name);
  if (member->decl->kind == DECL_PLACE)
    g_string_append(out, member->name);
  else
    name_append(out, member->name);
  if (indices) {
    g_string_append_c(out, '[');
    text_append_locals(lw, out, lw->context.locals, indices);
    g_string_append_c(out, ']');
  }
}

static void define_member(Lowering *lw, Symbol *member) {
  const Decl *decl = member->decl;
  write_member_name(lw, member);
  if (decl->kind == DECL_PLACE) {
    petri_declare_place(lw, member, sema_keep_text(&lw->sema, &lw->model->arena));
    return;
  }
  if (++lw->groups > MOST_CELLS)
    sema_refuse(&lw->sema, member->span, "the model has", MOST_CELLS, "processes and instances");
  const char *name = sema_keep_text(&lw->sema, &lw->sema.arena);
  Scope *around = index_scope(lw, member->scope);
  member->kind = SYMBOL_GROUP;
  if (decl->kind == DECL_INSTANCE) {
    member->inner = open_instance(lw, decl->instance.of, around);
  } else {
    member->inner = scope_new(&lw->sema, around);
    member->inner->members = decl->process.members;
    lowering_spend(lw, decl->process.members.count);
    scope_declare(&lw->sema, member->inner, decl->process.members);
  }
  if (member->inner)
    member->inner->name = name;
}

static void fill_holes(Symbol *family, Symbol *filler, const Term *present) {
  for (uint32_t i = 0; i < family->family.count; i++)
    if (!present[i]) {
      family->family.members[i] = filler;
      family->family.present = present;
    }
  if (!filler)
    family->family.count = 0;
}

static void define_family(Lowering *lw, Symbol *family, uint32_t depth) {
  BinderList indices = indices_of(family->decl);
  if (depth == indices.count) {
    define_member(lw, family);
    return;
  }
  Loop loop;
  const Binder *binder = &indices.items[depth];
  size_t mark = lw->hazards.count;
  loop_start(lw, &loop, binder, binder);
  const Type *index = loop_key_type(lw, &loop);
  if (!hazards_forbid(lw, mark) || !index) {
    loop_end(lw, &loop);
    return;
  }
  if (index->values > MOST_CELLS)
    sema_refuse(&lw->sema, binder->domain->span, "the family has", MOST_CELLS, "members");
  family->type = index;
  family->family.count = (uint32_t)index->values;
  family->family.members = lowering_new(lw, Symbol *, index->values);
  Term *present = lowering_new(lw, Term, index->values);
  Symbol *last = NULL;
  while (loop_next(lw, &loop)) {
    Symbol *member = lowering_new(lw, Symbol, 1);
    *member = (Symbol){.kind = SYMBOL_FAMILY,
                       .progress = PROGRESS_DONE,
                       .name = family->name,
                       .span = family->span,
                       .decl = family->decl,
                       .scope = family->scope};
    if (lw->context.dead) {
      family->family.phantom = member;
    } else {
      Term inside = TERM_TRUE;
      Term position = value_position(lw, loop.local.value, index, &inside);
      uint32_t at = clamp_index(term_range(lw->terms, position).lo, family->family.count);
      family->family.members[at] = last = member;
      present[at] = TERM_TRUE;
    }
    define_family(lw, member, depth + 1);
  }
  fill_holes(family, last, present);
}

void group_define(Lowering *lw, Symbol *symbol) {
  define_family(lw, symbol, 0);
}

void group_each(Lowering *lw, Symbol *symbol, MemberVisitor *visit, void *data) {
  if (symbol->kind == SYMBOL_GROUP && symbol->inner)
    visit(lw, symbol, data);
  for (uint32_t i = 0; symbol->kind == SYMBOL_FAMILY && i < symbol->family.count; i++)
    if (family_member(symbol, i))
      group_each(lw, family_member(symbol, i), visit, data);
  if (symbol->kind == SYMBOL_FAMILY && symbol->family.phantom)
    group_each(lw, symbol->family.phantom, visit, data);
}
