#include "lower/lowering.h"

#include "model/stepper.h"

#include <stdlib.h>

enum { STEPS_BETWEEN_POLLS = 1 << 14, LONG_SEARCH = 16 };

void lowering_init(Lowering *lw, const Program *program, Model *model, Diagnostics *diagnostics) {
  *lw = (Lowering){.program = program, .model = model, .terms = model->terms};
  sema_init(&lw->sema, model->budget, diagnostics);
}

static void blame_uses(Lowering *lw, const Scope *scope, const Source *source) {
  while (scope && !(scope->use && scope->used_source == source))
    scope = scope->host;
  if (!scope)
    return;
  Ident name = scope->use->name;
  blame_uses(lw, scope->host, name.span.source);
  sema_error(&lw->sema, name.span, "with these replacements, '%s' has the error that follows",
             name.name);
}

Span lowering_blame(Lowering *lw, Span span) {
  blame_uses(lw, lw->context.scope, span.source);
  return span;
}

void lowering_clear(Lowering *lw) {
  Budget *budget = lw->sema.budget;
  if (lw->stepper)
    stepper_free(lw->stepper);
  g_free(lw->path);
  vector_free(budget, &lw->store.trail);
  vector_free(budget, &lw->store.arms);
  vector_free(budget, &lw->store.scatters);
  vector_free(budget, &lw->hazards);
  vector_free(budget, &lw->strays);
  vector_free(budget, &lw->stack);
  vector_free(budget, &lw->numbers);
  vector_free(budget, &lw->suggestions);
  vector_free(budget, &lw->places);
  vector_free(budget, &lw->transitions);
  vector_free(budget, &lw->arcs);
  sema_clear(&lw->sema);
}

void lowering_spend(Lowering *lw, uint64_t steps) {
  uint64_t before = lw->steps;
  lw->steps += steps;
  if (before / STEPS_BETWEEN_POLLS == lw->steps / STEPS_BETWEEN_POLLS)
    return;
  sema_need(&lw->sema, !budget_spent(lw->sema.budget));
  if (lw->steps > MOST_STEPS)
    sema_refuse(&lw->sema, lw->sema.at, "unfolding the model takes", MOST_STEPS, "steps");
}

void lowering_enter(Lowering *lw, Span span) {
  lw->sema.at = span;
  lowering_spend(lw, 1);
  if (++lw->depth > MOST_DEPTH)
    sema_refuse(&lw->sema, span, "definitions are nested", MOST_DEPTH, "deep");
}

Context lowering_switch(Lowering *lw, Scope *scope, Mode mode, bool dead) {
  Context outer = lw->context;
  lw->context = (Context){.scope = scope, .mode = mode, .dead = dead || scope->phantom};
  return outer;
}

Context lowering_return_to(Lowering *lw, const Context *caller) {
  Context outer = lw->context;
  lw->context = (Context){caller->scope, caller->locals, caller->expansion, outer.mode, outer.dead};
  return outer;
}

void lowering_bind(Lowering *lw, Local *local, Name name, Value value) {
  *local = (Local){.outer = lw->context.locals, .name = name, .value = value};
  lw->context.locals = local;
}

// A block may have any number of `let`s, so a long search leaves its answer at the first of them.
const Local *lowering_local(Lowering *lw, Name name) {
  static const Local NONE;
  const Local *local = lw->context.locals;
  const Local *first_let = NULL;
  unsigned lets = 0;
  for (; local && local->name != name; local = local->outer) {
    if (!local->from_let)
      continue;
    first_let = lets++ ? first_let : local;
    const Local *known = sema_get(&lw->sema, local, (uintptr_t)name);
    if (known) {
      local = known == &NONE ? NULL : known;
      break;
    }
  }
  lowering_spend(lw, lets);
  if (lets > LONG_SEARCH)
    sema_put(&lw->sema, first_let, (uintptr_t)name, local ? local : &NONE);
  lw->local_read |= local != NULL;
  return local;
}

Term lowering_join(Lowering *lw, TermOp op, size_t first) {
  size_t count = lw->stack.count - first;
  lw->stack.count = first;
  return term_join(lw->terms, op, count ? lw->stack.items + first : NULL, count);
}

void lowering_sort(Lowering *lw, size_t first) {
  IndexVector *stack = &lw->stack;
  if (first == stack->count)
    return;
  qsort(stack->items + first, stack->count - first, sizeof *stack->items, compare_indices);
  size_t kept = first + 1;
  for (size_t i = kept; i < stack->count; i++)
    if (stack->items[i] != stack->items[kept - 1])
      stack->items[kept++] = stack->items[i];
  stack->count = kept;
}

ListId lowering_list(Lowering *lw) {
  lowering_spend(lw, lw->numbers.count);
  ListId list = terms_add_list(lw->terms, lw->numbers.items, (uint32_t)lw->numbers.count);
  lw->numbers.count = 0;
  sema_need(&lw->sema, budget_state(lw->sema.budget) == BUDGET_LEFT);
  return list;
}

void lowering_room_for_action(Lowering *lw, size_t count, Span span) {
  lowering_spend(lw, 1);
  if (count >= MAX_ACTIONS)
    sema_refuse(&lw->sema, span, "the model has", MAX_ACTIONS, "action instances");
}

Stepper *lowering_stepper(Lowering *lw) {
  if (!lw->stepper)
    lw->stepper = stepper_new(lw->model);
  sema_need(&lw->sema, lw->stepper);
  return lw->stepper;
}

bool lowering_has_finite_start(const Lowering *lw) {
  const IndexVector *slots = &lw->model->free_slots;
  for (size_t i = 0; i < slots->count; i++)
    if (!range_is_bounded(terms_slot_range(lw->terms, slots->items[i])))
      return false;
  return true;
}

void lowering_accept(Lowering *lw, Status status) {
  lw->sema.failed |= status == STATUS_BAD_INPUT;
  sema_need(&lw->sema, status == STATUS_OK);
}

const char *lowering_keep_name(Lowering *lw, const char *name) {
  g_string_assign(lw->sema.text, name);
  return sema_keep_text(&lw->sema, &lw->model->arena);
}
