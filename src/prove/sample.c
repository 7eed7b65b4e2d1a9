#include "prove/sample.h"

#include "base/bitset.h"
#include "model/cone.h"
#include "model/flow.h"
#include "model/stepper.h"

#include <string.h>

enum {
  MOST_STATES = 4096,
  MOST_VALUES = 1 << 21,
  MOST_TRIES = 1 << 18,
  LONGEST_WALK = 512,
  START_SPREAD = 16,
  TRIES_A_START = 16, // as what a start costs
  FRESH_TRIES = 32,
};

typedef struct Sampler {
  StateSample *sample;
  Stepper *stepper;
  GRand *random;
  uint32_t *order; // of actions; those that have never fired come first
  uint32_t fresh;
  int64_t *choices;
  size_t tries;
  IndexVector landmarks; // the constants in a program's conditions
} Sampler;

static uint32_t pick(Sampler *sampler, uint32_t bound) {
  return (uint32_t)g_rand_int_range(sampler->random, 0, (int32_t)bound);
}

// `assume n >= 1000` lets no walk through that starts near 0.
static bool find_landmarks(Sampler *sampler) {
  const Model *model = sampler->sample->model;
  Cone cone = {.terms = model->terms};
  bool ok = true;
  for (uint32_t i = 1; ok && model->flow && i < flow_return(model->flow); i++)
    ok = model->flow->nodes[i].kind == FLOW_ASSIGN || cone_add(&cone, model->flow->nodes[i].term);
  for (size_t i = 0; ok && i < cone.order.count; i++) {
    int64_t value = 0;
    if (term_is_constant(model->terms, cone.order.items[i], &value) &&
        !range_has((Range){-START_SPREAD / 2, START_SPREAD / 2}, value))
      ok = vector_push(model->budget, &sampler->landmarks, cone.order.items[i]);
  }
  cone_clear(&cone);
  return ok;
}

// Any value of a small range, and else one near 0 or near a landmark.
static int64_t pick_value(Sampler *sampler, Range range) {
  int64_t centre = 0;
  uint32_t landmarks = (uint32_t)sampler->landmarks.count;
  if (landmarks && pick(sampler, 2))
    term_is_constant(sampler->sample->model->terms,
                     sampler->landmarks.items[pick(sampler, landmarks)], &centre);
  int64_t near = CLAMP(MAX(centre, INT64_MIN + START_SPREAD) - START_SPREAD, range.lo, range.hi);
  uint64_t room = (uint64_t)range.hi - (uint64_t)near;
  return near + pick(sampler, (uint32_t)MIN(room, 2 * (uint64_t)START_SPREAD) + 1);
}

static bool start_walk(Sampler *sampler) {
  const Model *model = sampler->sample->model;
  for (size_t i = 0; i < model->free_slots.count; i++) {
    uint32_t slot = model->free_slots.items[i];
    sampler->choices[slot] = pick_value(sampler, terms_slot_range(model->terms, slot));
  }
  sampler->tries += TRIES_A_START + sampler->sample->slots;
  stepper_set(sampler->stepper, sampler->choices);
  return stepper_fire(sampler->stepper, &model->start) == STEP_DONE;
}

static void swap_actions(Sampler *sampler, uint32_t a, uint32_t b) {
  uint32_t action = sampler->order[a];
  sampler->order[a] = sampler->order[b];
  sampler->order[b] = action;
}

// Tries up to `most` of the actions from `first` to `end` of the order, shuffling them as it goes.
static bool fire_among(Sampler *sampler, uint32_t first, uint32_t end, uint32_t most) {
  const Action *actions = sampler->sample->model->actions.items;
  for (uint32_t i = first; i < end && i - first < most && sampler->tries < MOST_TRIES; i++) {
    if (budget_spent(sampler->sample->model->budget))
      return false;
    sampler->tries++;
    swap_actions(sampler, i, i + pick(sampler, end - i));
    if (stepper_fire(sampler->stepper, &actions[sampler->order[i]]) != STEP_DONE)
      continue;
    if (i < sampler->fresh)
      swap_actions(sampler, i, --sampler->fresh);
    return true;
  }
  return false;
}

// Actions that have never fired go first, as they have most to tell.
static bool take_step(Sampler *sampler) {
  uint32_t count = (uint32_t)sampler->sample->model->actions.count;
  return fire_among(sampler, 0, sampler->fresh, FRESH_TRIES) ||
         fire_among(sampler, sampler->fresh, count, count) ||
         fire_among(sampler, 0, sampler->fresh, count);
}

bool state_sample_add(StateSample *sample, const int64_t *state, bool start) {
  Budget *budget = sample->model->budget;
  if (!vector_reserve(budget, &sample->values, sample->values.count + sample->slots) ||
      !vector_push(budget, &sample->starts, start))
    return false;
  memcpy(sample->values.items + sample->values.count, state, sample->slots * sizeof(int64_t));
  sample->values.count += sample->slots;
  sample->count++;
  return true;
}

// Short walks show many starts and early choices, and long ones the depths.
static bool run_walks(Sampler *sampler) {
  StateSample *sample = sampler->sample;
  uint32_t most = MIN(MOST_STATES, MOST_VALUES / sample->slots);
  for (uint32_t left = 0; sample->count < most && sampler->tries < MOST_TRIES;) {
    if (budget_spent(sample->model->budget))
      return false;
    bool start = left == 0;
    if (!(start ? start_walk(sampler) : take_step(sampler)))
      left = 0;
    else if (!state_sample_add(sample, stepper_state(sampler->stepper), start))
      return false;
    else
      left = start ? (uint32_t)LONGEST_WALK >> pick(sampler, 8) : left - 1;
  }
  return true;
}

bool state_sample_take(Model *model, StateSample *sample) {
  Budget *budget = model->budget;
  *sample = (StateSample){.model = model, .slots = model_slot_count(model)};
  Sampler sampler = {.sample = sample,
                     .stepper = stepper_new(model),
                     .random = g_rand_new_with_seed(1),
                     .order = budget_alloc(budget, model->actions.count, sizeof(uint32_t)),
                     .fresh = (uint32_t)model->actions.count,
                     .choices = budget_alloc(budget, sample->slots, sizeof(int64_t))};
  bool ok = sampler.stepper && sampler.order && sampler.choices;
  for (uint32_t i = 0; ok && i < sampler.fresh; i++)
    sampler.order[i] = i;
  ok = ok && find_landmarks(&sampler) && (!sample->slots || run_walks(&sampler));
  vector_free(budget, &sampler.landmarks);
  stepper_free(sampler.stepper);
  g_rand_free(sampler.random);
  budget_free(budget, sampler.order);
  budget_free(budget, sampler.choices);
  return ok;
}

void state_sample_clear(StateSample *sample) {
  vector_free(sample->model->budget, &sample->values);
  vector_free(sample->model->budget, &sample->starts);
}

uint64_t *state_sample_truths(const StateSample *sample, const Term *conditions, size_t count) {
  Budget *budget = sample->model->budget;
  size_t words = bitset_words(sample->count);
  uint64_t *truths = budget_alloc(budget, count * words, sizeof *truths);
  Stepper *stepper = stepper_new(sample->model);
  for (uint32_t state = 0; truths && stepper && state < sample->count && !budget_spent(budget);
       state++) {
    stepper_set(stepper, state_sample_at(sample, state));
    for (size_t i = 0; i < count; i++) {
      int64_t holds = 0;
      if (stepper_value(stepper, conditions[i], &holds) && holds)
        bitset_add(truths + i * words, state);
    }
  }
  stepper_free(stepper);
  if (budget_state(budget) == BUDGET_LEFT)
    return truths;
  budget_free(budget, truths);
  return NULL;
}
