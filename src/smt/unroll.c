#include "smt/unroll.h"

#include "smt/firing.h"

#include <inttypes.h>

struct Unroller {
  Encoder *encoder;
  Smt *smt;
  const Model *model;
  Arena arena;
  Firing firing;
  AstVector parts;
  Relation initial;
  SmtFrame *choices;      // in which the start runs
  VECTOR(Relation) steps; // by time
};

Unroller *unroller_new(Encoder *encoder) {
  Smt *smt = encoder_smt(encoder);
  Unroller *unroller = budget_alloc(smt_budget(smt), 1, sizeof *unroller);
  if (unroller)
    *unroller = (Unroller){encoder, smt, encoder_model(encoder), .arena.budget = smt_budget(smt)};
  return unroller;
}

void unroller_free(Unroller *unroller) {
  if (!unroller)
    return;
  Budget *budget = unroller->arena.budget;
  firing_clear(&unroller->firing, budget);
  vector_free(budget, &unroller->parts);
  vector_free(budget, &unroller->steps);
  arena_clear(&unroller->arena);
  budget_free(budget, unroller);
}

Encoder *unroller_encoder(const Unroller *unroller) {
  return unroller->encoder;
}

static Relation refused(Unroller *unroller) {
  return (Relation){.formula = smt_truth(unroller->smt, true)};
}

static bool add_part(Unroller *unroller, Z3_ast part) {
  return !smt_spent(unroller->smt) && vector_push(unroller->arena.budget, &unroller->parts, part);
}

// Replaces the parts from `first` on by their conjunction, which it returns.
static Z3_ast take_parts(Unroller *unroller, size_t first) {
  size_t count = unroller->parts.count - first;
  unroller->parts.count = first;
  return smt_all(unroller->smt, count ? unroller->parts.items + first : NULL, count);
}

// Adds that the firing just found is possible, and leaves its values in `after`.
static bool add_firing(Unroller *unroller, const SmtFrame *after) {
  const Firing *firing = &unroller->firing;
  bool ok = add_part(unroller, firing->possible);
  for (size_t i = 0; ok && i < firing->assignments.count; i++) {
    SlotValue assigned = firing->assignments.items[i];
    ok = add_part(unroller,
                  smt_equal(unroller->smt, frame_variables(after)[assigned.slot], assigned.value));
  }
  return ok;
}

// The frame that the start runs in. A free slot that it leaves alone stands for its own choice.
static SmtFrame *choices(Unroller *unroller, SmtFrame *first, Relation *initial) {
  const Model *model = unroller->model;
  size_t slots = model_slot_count(model);
  Z3_ast *values = arena_alloc(&unroller->arena, slots + 1, sizeof(Z3_ast));
  Z3_ast *locals = arena_alloc(&unroller->arena, model->free_slots.count + 1, sizeof(Z3_ast));
  if (!values || !locals || !firing_find(&unroller->firing, first, &model->start))
    return NULL;
  for (size_t slot = 0; slot < slots; slot++)
    values[slot] = frame_variables(first)[slot];
  initial->locals = locals;
  for (size_t i = 0; i < model->free_slots.count; i++) {
    uint32_t slot = model->free_slots.items[i];
    Z3_ast after = firing_value(&unroller->firing, slot);
    if (!after || after == values[slot])
      continue;
    values[slot] = locals[initial->local_count++] = encoder_choice(unroller->encoder, slot);
    Range range = terms_slot_range(model->terms, slot);
    if (!smt_is_formula(unroller->smt, values[slot]) &&
        !add_part(unroller, smt_within(unroller->smt, values[slot], range)))
      return NULL;
  }
  return encoder_frame_over(unroller->encoder, values);
}

Relation unroll_initial(Unroller *unroller) {
  if (unroller->initial.formula)
    return unroller->initial;
  Relation initial = {0};
  unroller->parts.count = 0;
  SmtFrame *first = encoder_frame(unroller->encoder, 0);
  SmtFrame *before = first ? choices(unroller, first, &initial) : NULL;
  if (!before || !firing_find(&unroller->firing, before, &unroller->model->start) ||
      !add_firing(unroller, first))
    return refused(unroller);
  initial.formula = take_parts(unroller, 0);
  if (smt_spent(unroller->smt))
    return refused(unroller);
  unroller->choices = before;
  return unroller->initial = initial;
}

bool unroll_choices(Unroller *unroller, int64_t *state) {
  const IndexVector *free_slots = &unroller->model->free_slots;
  for (size_t i = 0; i < free_slots->count; i++) {
    uint32_t slot = free_slots->items[i];
    if (!smt_value(unroller->smt, frame_variables(unroller->choices)[slot], &state[slot]))
      return false;
  }
  return true;
}

Z3_ast unroll_start_error(Unroller *unroller) {
  SmtFrame *first = encoder_frame(unroller->encoder, 0);
  return first ? firing_error(first, unroller->model->start.errors) : refused(unroller).formula;
}

typedef struct Stepping {
  SmtFrame *before, *after;
  Z3_ast action;
  AstVector *writers; // by slot: that the step's action is one that may change it
} Stepping;

static bool add_action(Unroller *unroller, const Stepping *stepping, uint32_t number) {
  Smt *smt = unroller->smt;
  const Firing *firing = &unroller->firing;
  size_t first = unroller->parts.count;
  Z3_ast taken = smt_equal(smt, stepping->action, smt_number(smt, number));
  if (!firing_find(&unroller->firing, stepping->before, &unroller->model->actions.items[number]) ||
      !add_firing(unroller, stepping->after))
    return false;
  for (size_t i = 0; i < firing->assignments.count; i++)
    if (!vector_push(smt_budget(smt), &stepping->writers[firing->assignments.items[i].slot], taken))
      return false;
  return add_part(unroller, smt_implies(smt, taken, take_parts(unroller, first)));
}

// A slot changes only by an action that writes it. Saying so once for each slot, and not for each
// action too, keeps the formula linear.
static bool add_inertia(Unroller *unroller, const Stepping *stepping, uint32_t slot) {
  Smt *smt = unroller->smt;
  const AstVector *writers = &stepping->writers[slot];
  Z3_ast same = smt_equal(smt, frame_variables(stepping->after)[slot],
                          frame_variables(stepping->before)[slot]);
  return add_part(unroller, smt_or(smt, same, smt_any(smt, writers->items, writers->count)));
}

static bool add_step(Unroller *unroller, Stepping *stepping) {
  Smt *smt = unroller->smt;
  Budget *budget = smt_budget(smt);
  uint32_t slots = model_slot_count(unroller->model);
  int64_t actions = (int64_t)unroller->model->actions.count;
  stepping->writers = budget_alloc(budget, slots, sizeof *stepping->writers);
  if (!stepping->writers)
    return false;
  // A clause that lists the actions is far easier for a solver than bounds on their number.
  bool ok = true;
  for (uint32_t number = 0; ok && number < actions; number++)
    ok = add_part(unroller, smt_equal(smt, stepping->action, smt_number(smt, number)));
  Z3_ast some_action = smt_any(smt, unroller->parts.items, unroller->parts.count);
  unroller->parts.count = 0;
  ok = ok && add_part(unroller, some_action);
  for (uint32_t number = 0; ok && number < actions; number++)
    ok = add_action(unroller, stepping, number);
  for (uint32_t slot = 0; slot < slots; slot++) {
    ok = ok && add_inertia(unroller, stepping, slot);
    vector_free(budget, &stepping->writers[slot]);
  }
  budget_free(budget, stepping->writers);
  return ok;
}

Relation unroll_step(Unroller *unroller, uint32_t time) {
  if (!vector_reserve(unroller->arena.budget, &unroller->steps, (size_t)time + 1))
    return refused(unroller);
  if (unroller->steps.items[time].formula)
    return unroller->steps.items[time];
  Z3_context context = smt_context(unroller->smt);
  g_autofree char *name = g_strdup_printf("$action@%" PRIu32, time);
  Stepping stepping = {
      .before = encoder_frame(unroller->encoder, time),
      .after = encoder_frame(unroller->encoder, time + 1),
      .action = Z3_mk_const(context, Z3_mk_string_symbol(context, name), Z3_mk_int_sort(context))};
  const Z3_ast *locals =
      (Z3_ast *)arena_copy(&unroller->arena, (void *)&stepping.action, 1, sizeof(Z3_ast));
  unroller->parts.count = 0;
  if (!stepping.before || !stepping.after || !locals || !add_step(unroller, &stepping))
    return refused(unroller);
  Relation step = {take_parts(unroller, 0), locals, 1};
  return smt_spent(unroller->smt) ? refused(unroller) : (unroller->steps.items[time] = step);
}

bool unroll_trace(Unroller *unroller, uint32_t length, Arena *arena, Trace *trace) {
  int64_t *start = arena_alloc(arena, model_slot_count(unroller->model) + 1, sizeof *start);
  uint32_t *actions = arena_alloc(arena, (size_t)length + 1, sizeof *actions);
  SmtFrame *first = encoder_frame(unroller->encoder, 0);
  if (!start || !actions || !first || !frame_read(first, start))
    return false;
  for (uint32_t time = 0; time < length; time++) {
    Relation step = unroll_step(unroller, time);
    int64_t action = 0;
    if (!step.local_count || !smt_value(unroller->smt, step.locals[0], &action))
      return false;
    actions[time] = (uint32_t)action;
  }
  *trace = (Trace){start, actions, length, NO_LOOP};
  return true;
}
