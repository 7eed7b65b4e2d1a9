#include "simulate/starts.h"

#include "result/replay.h"

enum {
  MOST_LISTED = 100,
  LISTING_EFFORT = 1 << 23, // in slots
  DRAWS = 200,              // before the list is used instead
  SMALL_INT = 9,            // a list has the values of an `int` from 0 to this
  INT_BITS = 31,
};

bool starts_init(Starts *starts, const Model *model) {
  uint32_t slots = model_slot_count(model);
  *starts = (Starts){model, stepper_new(model), .arena = {.budget = model->budget}};
  starts->choices = arena_alloc(&starts->arena, slots, sizeof *starts->choices);
  starts->ranges = arena_alloc(&starts->arena, slots, sizeof *starts->ranges);
  if (!starts->stepper || !starts->choices || !starts->ranges)
    return false;
  for (uint32_t slot = 0; slot < slots; slot++) {
    Range range = starts->ranges[slot] = terms_slot_range(model->terms, slot);
    starts->choices[slot] = range.lo == INT64_MIN ? MIN(range.hi, 0) : range.lo;
  }
  return true;
}

void starts_clear(Starts *starts) {
  stepper_free(starts->stepper);
  vector_free(starts->arena.budget, &starts->found);
  arena_clear(&starts->arena);
}

static StepOutcome try_choices(Starts *starts) {
  stepper_set(starts->stepper, starts->choices);
  return stepper_fire(starts->stepper, &starts->model->start);
}

// A conjunct `x == 5`, `b` or `!b` settles a choice, however many values the variable has.
static void pin_choice(Starts *starts, Term conjunct) {
  const Terms *terms = starts->model->terms;
  const TermNode *node = term_node(terms, conjunct);
  int64_t value = node->op != TERM_NOT;
  if (node->op == TERM_EQUAL && term_is_constant(terms, node->operands[0], &value))
    node = term_node(terms, node->operands[1]);
  else if (node->op == TERM_NOT ||
           (node->op == TERM_EQUAL && term_is_constant(terms, node->operands[1], &value)))
    node = term_node(terms, node->operands[0]);
  if (node->op == TERM_SLOT && range_has(starts->ranges[node->detail], value) &&
      !model_overwrites_choice(starts->model, node->detail))
    starts->ranges[node->detail] = (Range){value, value};
}

// What a list goes through, of a slot's choices.
static Range listed_range(const Starts *starts, uint32_t slot) {
  Range range = starts->ranges[slot];
  return range_is_bounded(range) || !range_has(range, 0) ? range
                                                         : (Range){0, MIN(range.hi, SMALL_INT)};
}

// Returns whether a list can have every choice that is left.
static bool narrow_choices(Starts *starts, Term condition) {
  const Model *model = starts->model;
  IndexVector conjuncts = {0};
  bool whole = term_conjuncts(model->terms, condition, &conjuncts);
  for (size_t i = 0; i < conjuncts.count; i++)
    pin_choice(starts, conjuncts.items[i]);
  vector_free(model->budget, &conjuncts);
  for (size_t i = 0; i < model->free_slots.count; i++) {
    uint32_t slot = model->free_slots.items[i];
    whole = whole && range_is_bounded(starts->ranges[slot]);
    starts->choices[slot] = listed_range(starts, slot).lo;
  }
  return whole;
}

static bool advance_choices(Starts *starts) {
  const IndexVector *free_slots = &starts->model->free_slots;
  for (size_t i = free_slots->count; i-- > 0;) {
    Range range = listed_range(starts, free_slots->items[i]);
    int64_t *choice = &starts->choices[free_slots->items[i]];
    *choice = *choice < range.hi ? *choice + 1 : range.lo;
    if (*choice != range.lo)
      return true;
  }
  return false;
}

static void keep_if_wanted(Starts *starts, Term condition) {
  const Model *model = starts->model;
  const int64_t *state = stepper_state(starts->stepper);
  if (!replay_has_truth(starts->stepper, condition, true))
    return;
  for (size_t i = 0; i < starts->found.count; i++)
    if (same_state(model, state, starts->found.items[i]))
      return;
  const int64_t *copy = arena_copy(&starts->arena, state, model_slot_count(model), sizeof *state);
  if (copy)
    (void)vector_push(model->budget, &starts->found, copy);
}

static int64_t draw_value(Range range, GRand *random) {
  uint64_t bits = g_rand_int(random);
  bits = bits << 32 | g_rand_int(random);
  uint64_t span = (uint64_t)range.hi - (uint64_t)range.lo;
  if (span < UINT64_MAX)
    return (int64_t)((uint64_t)range.lo + bits % (span + 1));
  int64_t size = (int64_t)(bits % (UINT64_C(2) << g_rand_int_range(random, 0, INT_BITS)));
  return g_rand_boolean(random) ? size : -size;
}

static StepOutcome try_random_choices(Starts *starts, GRand *random) {
  const IndexVector *free_slots = &starts->model->free_slots;
  for (size_t i = 0; i < free_slots->count; i++)
    starts->choices[free_slots->items[i]] =
        draw_value(starts->ranges[free_slots->items[i]], random);
  return try_choices(starts);
}

// If the first choices in order have given nothing, as many are tried at random. A model whose
// choices are finite is known to have a start, so there it goes on in order until it has one.
StepOutcome starts_list(Starts *starts, Term condition) {
  Budget *budget = starts->model->budget;
  bool whole = narrow_choices(starts, condition);
  bool certain = whole && condition == TERM_TRUE;
  uint64_t effort = LISTING_EFFORT / (model_slot_count(starts->model) + 1);
  g_autoptr(GRand) random = g_rand_new_with_seed(0);
  bool in_order = true;
  for (uint64_t tries = 0; starts->found.count < MOST_LISTED && !starts->complete; tries++) {
    if (tries > effort && !certain)
      in_order = false;
    if ((starts->found.count && (tries > effort || !in_order)) ||
        (tries > 2 * effort && !certain) || (tries % DRAWS == 0 && budget_spent(budget)))
      break;
    StepOutcome outcome = in_order ? try_choices(starts) : try_random_choices(starts, random);
    if (outcome == STEP_ERROR || outcome == STEP_OVERFLOW)
      return outcome;
    if (outcome == STEP_DONE)
      keep_if_wanted(starts, condition);
    if (in_order && !(in_order = advance_choices(starts)))
      starts->complete = whole && budget_state(budget) == BUDGET_LEFT;
  }
  return starts->found.count ? STEP_DONE : STEP_DISABLED;
}

StepOutcome starts_draw(Starts *starts, GRand *random) {
  StepOutcome outcome = STEP_DISABLED;
  for (unsigned tries = 0; outcome == STEP_DISABLED && tries < DRAWS; tries++)
    outcome = try_random_choices(starts, random);
  if (outcome != STEP_DISABLED)
    return outcome;
  outcome = starts->found.count ? STEP_DONE : starts_list(starts, TERM_TRUE);
  if (outcome == STEP_DONE)
    stepper_set(starts->stepper,
                starts->found.items[g_rand_int_range(random, 0, (int)starts->found.count)]);
  return outcome;
}
