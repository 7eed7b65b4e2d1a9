#include "shrink/lift.h"

#include <string.h>

enum { LONGEST_LIFT = 1 << 20, MOST_LAPS = 32, WORK_TO_FIRE = 150, WORK_TO_ROUTE = 10 };

typedef struct Lifter {
  const Miniature *miniature;
  const Model *model;
  Stepper *stepper;
  IndexVector actions, stack, queue;
  uint32_t *onward; // by slot, in a search for a token: the tie that it would fill, plus one
  Work work;
} Lifter;

static bool fire(Lifter *lifter, uint32_t action) {
  lifter->work += WORK_TO_FIRE;
  return lifter->actions.count < LONGEST_LIFT &&
         stepper_fire(lifter->stepper, &lifter->model->actions.items[action]) == STEP_DONE &&
         vector_push(lifter->model->budget, &lifter->actions, action);
}

static int64_t spare_tokens(const Lifter *lifter, const NetMove *move, uint32_t slot) {
  const Tie *ties = structure_ties(lifter->miniature->whole, move);
  int64_t spare = stepper_state(lifter->stepper)[slot];
  for (uint32_t i = 0; i < move->count; i++)
    spare -= ties[i].slot == slot ? ties[i].need : 0;
  return spare;
}

// Brings the slot a token from the nearest one of its pool that the move can spare it from.
static bool fetch_token(Lifter *lifter, const NetMove *move, uint32_t slot) {
  const Structure *whole = lifter->miniature->whole;
  const Tie *ties = whole->ties.items;
  IndexVector *queue = &lifter->queue;
  size_t head = 0;
  queue->items[0] = slot;
  queue->count = 1;
  for (; head < queue->count && spare_tokens(lifter, move, queue->items[head]) <= 0; head++)
    for (uint32_t i = whole->sites.items[queue->items[head]].ties; i != NO_TIE; i = ties[i].next) {
      uint32_t source = lifter->miniature->sources.items[ties[i].move];
      lifter->work += WORK_TO_ROUTE;
      if (source-- && source != slot && !lifter->onward[source]) {
        lifter->onward[source] = i + 1;
        queue->items[queue->count++] = source;
      }
    }
  bool fetched = head < queue->count;
  for (uint32_t at = fetched ? queue->items[head] : slot; fetched && at != slot;
       at = ties[lifter->onward[at] - 1].slot)
    fetched = fire(lifter, ties[lifter->onward[at] - 1].move);
  while (queue->count)
    lifter->onward[queue->items[--queue->count]] = 0;
  return fetched;
}

static bool take_action(Lifter *lifter, uint32_t action) {
  const NetMove *move = &lifter->miniature->whole->moves.items[action];
  const Tie *ties = structure_ties(lifter->miniature->whole, move);
  for (uint32_t i = 0; i < move->count; i++)
    while (lifter->miniature->structure.sites.items[ties[i].slot].pooled &&
           stepper_state(lifter->stepper)[ties[i].slot] < ties[i].need)
      if (!fetch_token(lifter, move, ties[i].slot))
        return false;
  return fire(lifter, action);
}

static bool follow_recipe(Lifter *lifter, uint32_t recipe) {
  Budget *budget = lifter->model->budget;
  size_t actions = lifter->model->actions.count;
  IndexVector *stack = &lifter->stack;
  bool ok = vector_push(budget, stack, recipe);
  while (ok && stack->count) {
    recipe = stack->items[--stack->count];
    if (recipe < actions || recipe == NO_ACTION) {
      ok = recipe == NO_ACTION || take_action(lifter, recipe);
      continue;
    }
    MoveRecipe parts = lifter->miniature->structure.recipes.items[recipe - actions];
    ok = stack->count < LONGEST_LIFT &&
         vector_reserve(budget, stack, stack->count + parts.times + 1);
    for (uint32_t i = 0; ok && i <= parts.times; i++)
      stack->items[stack->count++] = i < parts.times ? parts.second : parts.first;
  }
  return ok;
}

static bool follow(Lifter *lifter, const Trace *trace, uint32_t from, uint32_t to) {
  const NetMove *moves = lifter->miniature->structure.moves.items;
  for (uint32_t i = from; i < to && trace->actions[i] != NO_ACTION; i++)
    if (!follow_recipe(lifter, moves[trace->actions[i]].recipe))
      return false;
  return true;
}

// All that is still enabled is silent moves that were put off, and they run out.
static bool run_down(Lifter *lifter) {
  Work limit = lifter->work + (Work)LONGEST_LIFT * WORK_TO_FIRE;
  for (size_t before = SIZE_MAX; before != lifter->actions.count && lifter->work < limit;) {
    before = lifter->actions.count;
    for (uint32_t action = 0; action < lifter->model->actions.count;)
      action += !fire(lifter, action);
  }
  int64_t can_step = 0;
  return stepper_value(lifter->stepper, lifter->model->can_step, &can_step) && !can_step;
}

// Goes round until the slots that were removed repeat too.
static bool close_loop(Lifter *lifter, const Trace *trace, Arena *arena, uint32_t *loop) {
  uint32_t slots = model_slot_count(lifter->model);
  const int64_t *states[MOST_LAPS];
  uint32_t positions[MOST_LAPS];
  for (unsigned lap = 0; lap < MOST_LAPS; lap++) {
    states[lap] = arena_copy(arena, stepper_state(lifter->stepper), slots, sizeof(int64_t));
    positions[lap] = (uint32_t)lifter->actions.count;
    if (!states[lap] || !follow(lifter, trace, trace->loop, trace->length))
      return false;
    for (unsigned i = 0; i <= lap; i++) {
      *loop = positions[i];
      if (!memcmp(states[i], stepper_state(lifter->stepper), slots * sizeof(int64_t)))
        return true;
    }
  }
  return false;
}

// Of several starts, it tries the one whose free slots have the values that the trace begins with.
static bool find_start(const Lifter *lifter, const Trace *trace, int64_t *start) {
  const Miniature *miniature = lifter->miniature;
  const Site *sites = miniature->structure.sites.items;
  uint32_t slots = model_slot_count(lifter->model);
  for (uint32_t slot = 0; slot < slots; slot++)
    start[slot] = miniature->start   ? miniature->start[slot]
                  : sites[slot].gone ? terms_slot_range(lifter->model->terms, slot).lo
                                     : trace->start[miniature->slots.items[slot]];
  stepper_set(lifter->stepper, start);
  if (miniature->start)
    return true;
  if (stepper_fire(lifter->stepper, &lifter->model->start) != STEP_DONE)
    return false;
  for (uint32_t slot = 0; slot < slots; slot++) {
    int64_t value = stepper_state(lifter->stepper)[slot];
    if (!sites[slot].gone && !sites[slot].plain && value != start[slot])
      return false;
    start[slot] = value;
  }
  return true;
}

static bool retrace(Lifter *lifter, const Trace *trace, bool to_deadlock, Arena *arena,
                    uint32_t *loop) {
  const Structure *structure = &lifter->miniature->structure;
  bool loops = trace->loop != NO_LOOP && structure->keeps & KEEP_ENDINGS;
  bool stops = structure->keeps & KEEP_ENDINGS && trace->length &&
               trace->actions[trace->length - 1] == NO_ACTION;
  if (!follow_recipe(lifter, structure->opening))
    return false;
  if (loops && !stops)
    return follow(lifter, trace, 0, trace->loop) && close_loop(lifter, trace, arena, loop);
  if (!follow(lifter, trace, 0, trace->length) || ((stops || to_deadlock) && !run_down(lifter)))
    return false;
  for (uint32_t i = 0; stops && i < trace->length; i++)
    if (trace->actions[i] == NO_ACTION &&
        !vector_push(lifter->model->budget, &lifter->actions, NO_ACTION))
      return false;
  if (loops)
    *loop = (uint32_t)lifter->actions.count - 1;
  return true;
}

const Trace *lift_trace(const Miniature *miniature, const Trace *trace, bool to_deadlock,
                        Stepper *stepper, Arena *arena, Work *work) {
  const Model *model = miniature->whole->model;
  Budget *budget = model->budget;
  uint32_t slots = model_slot_count(model);
  Lifter lifter = {miniature, model, stepper,
                   .onward = budget_alloc(budget, slots, sizeof(uint32_t))};
  int64_t *start = arena_alloc(arena, slots, sizeof *start);
  uint32_t loop = NO_LOOP;
  const Trace *lifted = NULL;
  if (start && lifter.onward && vector_reserve(budget, &lifter.queue, slots) &&
      find_start(&lifter, trace, start) && retrace(&lifter, trace, to_deadlock, arena, &loop))
    lifted = trace_copy(&(Trace){start, lifter.actions.items, (uint32_t)lifter.actions.count, loop},
                        model, arena);
  *work += lifter.work;
  budget_free(budget, lifter.onward);
  vector_free(budget, &lifter.actions);
  vector_free(budget, &lifter.stack);
  vector_free(budget, &lifter.queue);
  return lifted;
}
