#include "hunt/shorten.h"

#include "base/hash.h"
#include "base/order.h"
#include "model/cone.h"
#include "model/stepper.h"

#include <stdlib.h>
#include <string.h>

enum { FIRE_WORK = 80, TERM_WORK = 10 };

typedef struct Shortener {
  const Model *model;
  Stepper *stepper;
  const int64_t *start;
  Term goal;
  uint32_t *actions, *trial; // `length` of them reach the goal
  uint32_t length;
  int64_t *state; // after the steps that are kept for now
  Work work, test_work;
} Shortener;

typedef struct Footstep {
  uint64_t hash;
  uint32_t position;
} Footstep;

static bool fire(Shortener *shortener, uint32_t action) {
  shortener->work += FIRE_WORK;
  return action != NO_ACTION &&
         stepper_fire(shortener->stepper, &shortener->model->actions.items[action]) == STEP_DONE;
}

static void set_state(Shortener *shortener, const int64_t *state) {
  memmove(shortener->state, state, model_slot_count(shortener->model) * sizeof *state);
}

// Replaces the steps from `first` on by those of the given ones that are enabled in turn, if they
// reach the goal. The state is the one before that step.
static bool try_rest(Shortener *shortener, uint32_t first, const uint32_t *rest, uint32_t count) {
  uint32_t taken = 0;
  int64_t holds = 0;
  stepper_set(shortener->stepper, shortener->state);
  for (uint32_t i = 0; i < count; i++)
    if (fire(shortener, rest[i]))
      shortener->trial[taken++] = rest[i];
  shortener->work += shortener->test_work;
  if (!stepper_value(shortener->stepper, shortener->goal, &holds) || !holds)
    return false;
  memcpy(shortener->actions + first, shortener->trial, taken * sizeof *rest);
  shortener->length = first + taken;
  return true;
}

static uint64_t hash_value(uint32_t slot, int64_t value) {
  return hash_mix(hash_mix(hash_mix(1, slot), (uint64_t)value), 0);
}

static int compare_footsteps(const void *left, const void *right) {
  const Footstep *a = left;
  const Footstep *b = right;
  if (a->hash == b->hash)
    return compare_indices(&a->position, &b->position);
  return a->hash < b->hash ? -1 : 1;
}

// Each state is hashed by how it differs from the start.
static void hash_states(Shortener *shortener, Footstep *steps) {
  set_state(shortener, shortener->start);
  stepper_set(shortener->stepper, shortener->start);
  for (uint32_t i = 0; i < shortener->length; i++) {
    uint32_t count = 0;
    const uint32_t *changes =
        fire(shortener, shortener->actions[i]) ? stepper_changes(shortener->stepper, &count) : NULL;
    steps[i + 1] = (Footstep){steps[i].hash, i + 1};
    for (uint32_t k = 0; k < count; k++) {
      int64_t *value = &shortener->state[changes[k]];
      steps[i + 1].hash ^= hash_value(changes[k], *value);
      *value = stepper_state(shortener->stepper)[changes[k]];
      steps[i + 1].hash ^= hash_value(changes[k], *value);
    }
  }
}

// From each state it goes on as from the last visit to that state.
static void cut_loops(Shortener *shortener) {
  Budget *budget = shortener->model->budget;
  uint32_t length = shortener->length;
  Footstep *steps = budget_alloc(budget, (size_t)length + 1, sizeof *steps);
  uint32_t *last = budget_alloc(budget, (size_t)length + 1, sizeof *last);
  if (steps && last) {
    hash_states(shortener, steps);
    qsort(steps, (size_t)length + 1, sizeof *steps, compare_footsteps);
    for (uint32_t i = length + 1; i-- > 0;)
      last[steps[i].position] = i < length && steps[i].hash == steps[i + 1].hash
                                    ? last[steps[i + 1].position]
                                    : steps[i].position;
    uint32_t kept = 0;
    for (uint32_t i = last[0]; i < length; i = last[i + 1])
      shortener->trial[kept++] = shortener->actions[i];
    set_state(shortener, shortener->start);
    try_rest(shortener, 0, shortener->trial, kept);
  }
  budget_free(budget, steps);
  budget_free(budget, last);
}

static void cut_stretches(Shortener *shortener, uint32_t size, Work allowed) {
  set_state(shortener, shortener->start);
  for (uint32_t first = 0; first < shortener->length && shortener->work < allowed;) {
    uint32_t end = MIN(first + size, shortener->length);
    if (try_rest(shortener, first, shortener->actions + end, shortener->length - end))
      continue;
    stepper_set(shortener->stepper, shortener->state);
    while (first < end)
      fire(shortener, shortener->actions[first++]);
    set_state(shortener, stepper_state(shortener->stepper));
  }
}

static void cut_down(Shortener *shortener, Work allowed) {
  uint32_t before = 0;
  do {
    cut_loops(shortener);
    before = shortener->length;
    for (uint32_t size = (before + 1) / 2; size; size /= 2)
      cut_stretches(shortener, size, allowed);
  } while (shortener->length < before);
}

const Trace *shorten_trace(Model *model, const Trace *trace, Term goal, Work allowed) {
  size_t slots = model_slot_count(model);
  Cone cone = {.terms = model->terms};
  Shortener shortener = {model, stepper_new(model), trace->start, goal, .length = trace->length};
  shortener.actions = budget_alloc(model->budget, 2 * (size_t)trace->length, sizeof(uint32_t));
  shortener.state = budget_alloc(model->budget, slots, sizeof *shortener.state);
  const Trace *shorter = NULL;
  if (trace->length && shortener.stepper && shortener.actions && shortener.state &&
      cone_add(&cone, goal)) {
    shortener.trial = shortener.actions + trace->length;
    shortener.test_work = TERM_WORK * cone.order.count + slots;
    memcpy(shortener.actions, trace->actions, trace->length * sizeof *trace->actions);
    cut_down(&shortener, allowed);
    shorter = trace_copy(&(Trace){trace->start, shortener.actions, shortener.length, NO_LOOP},
                         model, &model->arena);
  }
  cone_clear(&cone);
  stepper_free(shortener.stepper);
  budget_free(model->budget, shortener.actions);
  budget_free(model->budget, shortener.state);
  return shorter ? shorter : trace;
}
