#include "lower/action_set.h"

#include "lower/actor.h"
#include "lower/group.h"
#include "lower/kripke.h"
#include "lower/text.h"

#include <string.h>

static void push_run(Lowering *lw, uint32_t first, uint32_t count) {
  lowering_spend(lw, count);
  for (uint32_t i = 0; i < count; i++)
    lowering_push(lw, stack, first + i);
}

static void push_group(Lowering *lw, Symbol *group, void *unused) {
  (void)unused;
  push_run(lw, group->inner->first_action, group->inner->action_count);
}

static void push_actor(Lowering *lw, const Actor *actor) {
  Symbol *symbol = actor->symbol;
  if (symbol->kind != SYMBOL_ACTION) {
    group_each(lw, symbol, push_group, NULL);
  } else if (actor->instance != NO_ACTION) {
    push_run(lw, actor->instance, 1);
  } else {
    push_run(lw, symbol->action.first, symbol->action.count);
    for (const Occurrence *edge = symbol->action.edges; edge; edge = edge->previous)
      push_run(lw, edge->number, 1);
  }
}

static void push_constant_actors(Lowering *lw, const Actors *actors) {
  size_t first = lw->stack.count;
  for (const Actor *actor = actors->first; actor && !lw->context.dead; actor = actor->next)
    if (actor->meant == TERM_TRUE)
      push_actor(lw, actor);
  lowering_sort(lw, first);
}

bool action_set_push(Lowering *lw, const Expr *expr) {
  Actors actors = {0};
  if (!actors_gather(lw, expr, &actors))
    return false;
  push_constant_actors(lw, &actors);
  return true;
}

// Pops the actions from `first` on into the arena.
static ActionSet pop_set(Lowering *lw, size_t first, Arena *arena) {
  uint32_t count = (uint32_t)(lw->stack.count - first);
  uint32_t *actions = sema_alloc_in(&lw->sema, arena, count, sizeof *actions);
  for (uint32_t i = 0; i < count; i++)
    actions[i] = lw->stack.items[first + i];
  lw->stack.count = first;
  Term enabled = !count                            ? TERM_FALSE
                 : lw->model->kind == MODEL_KRIPKE ? kripke_enabled(lw, actions, count)
                                                   : model_enabled(lw->model, actions, count);
  return (ActionSet){.actions = actions, .count = count, .enabled = enabled};
}

Term action_set_enabled(Lowering *lw, const Expr *expr) {
  Actors actors = {.computed = true};
  if (!actors_gather(lw, expr, &actors) || lw->context.dead)
    return TERM_FALSE;
  size_t first = lw->stack.count;
  for (const Actor *actor = actors.first; actor; actor = actor->next) {
    if (actor->meant == TERM_TRUE)
      continue;
    size_t own = lw->stack.count;
    push_actor(lw, actor);
    Term enabled = term_and(lw->terms, actor->meant, pop_set(lw, own, &lw->sema.arena).enabled);
    lowering_push(lw, stack, enabled);
  }
  Term computed = lowering_join(lw, TERM_OR, first);
  push_constant_actors(lw, &actors);
  return term_or(lw->terms, computed, pop_set(lw, first, &lw->sema.arena).enabled);
}

// The set is named by the text that is being built. Sets with the same actions and name are one.
static uint32_t add_set(Lowering *lw, size_t first, bool shared) {
  void **known = NULL;
  if (shared) {
    Name text = names_intern_verbatim(lw->program->names, lw->sema.text->str, lw->sema.text->len);
    sema_need(&lw->sema, text);
    known = sema_cell(&lw->sema, &lw->model->action_sets, (uintptr_t)text);
  }
  if (known && *known) {
    const ActionSet *old = &lw->model->action_sets.items[GPOINTER_TO_UINT(*known) - 1];
    if (old->count == lw->stack.count - first &&
        (!old->count ||
         !memcmp(old->actions, lw->stack.items + first, old->count * sizeof *old->actions))) {
      lw->stack.count = first;
      return GPOINTER_TO_UINT(*known) - 1;
    }
  }
  const char *text = sema_keep_text(&lw->sema, &lw->model->arena);
  ActionSet set = pop_set(lw, first, &lw->model->arena);
  set.text = text;
  lowering_push(lw, model->action_sets, set);
  if (known)
    *known = GUINT_TO_POINTER(lw->model->action_sets.count);
  return (uint32_t)lw->model->action_sets.count - 1;
}

uint32_t action_set_lower(Lowering *lw, const Expr *expr) {
  size_t first = lw->stack.count;
  action_set_push(lw, expr);
  if (lw->context.dead)
    return 0;
  GString *text = sema_begin_text(&lw->sema);
  if (lw->context.scope->name)
    g_string_printf(text, "%s.", lw->context.scope->name);
  text_append_expression(lw, text, expr);
  return add_set(lw, first, true);
}

static void add_group_set(Lowering *lw, Symbol *group, void *unused) {
  if (group->inner->phantom)
    return;
  push_group(lw, group, unused);
  g_string_assign(lw->sema.text, group->inner->name);
  add_set(lw, 0, false);
}

void action_set_lower_each(Lowering *lw, const Expr *expr) {
  Actors actors = {0};
  if (!actors_gather(lw, expr, &actors) || lw->context.dead)
    return;
  for (const Actor *actor = actors.first; actor; actor = actor->next) {
    Symbol *symbol = actor->symbol;
    if (symbol->kind != SYMBOL_ACTION) {
      group_each(lw, symbol, add_group_set, NULL);
    } else if (symbol->action.edges) {
      push_actor(lw, actor);
      lowering_sort(lw, 0);
      g_string_assign(lw->sema.text, symbol->action.label);
      add_set(lw, 0, false);
    } else {
      bool all = actor->instance == NO_ACTION;
      for (uint32_t i = 0; i < (all ? symbol->action.count : 1); i++) {
        uint32_t action = all ? symbol->action.first + i : actor->instance;
        push_run(lw, action, 1);
        g_string_assign(lw->sema.text, lw->model->actions.items[action].name);
        add_set(lw, 0, false);
      }
    }
  }
}
