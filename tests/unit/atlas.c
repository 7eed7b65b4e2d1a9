// Holds the atlas to the stepper, on lists of states in no order.
#include "space/atlas.h"
#include "base/bitset.h"
#include "loaded.h"
#include "model/stepper.h"
#include "random_models.h"

enum { MOST_LISTED = 700, CONDITIONS = 70, NUMBERS = 2, MOST_SLOTS = 256 };

typedef struct Expedition {
  Maker maker;
  Atlas *atlas;
  AtlasOptions options;
  Stepper *stepper;
  AtlasGauge *gauge;
  Term terms[CONDITIONS + NUMBERS];
  StateId states[MOST_LISTED];
  unsigned asked[MOST_LISTED];
  uint32_t count;
  size_t wrong;
} Expedition;

static bool is_favoured(StateId state, uint32_t action) {
  return (state + action) % 3;
}

static bool has_values(Expedition *trip, StateId state, const int64_t *values) {
  int64_t stored[MOST_SLOTS];
  atlas_values(trip->atlas, state, stored);
  return !memcmp(stored, values, model_slot_count(trip->maker.model) * sizeof *values);
}

static void step_to(Expedition *trip, StateId state) {
  int64_t values[MOST_SLOTS];
  atlas_values(trip->atlas, state, values);
  stepper_set(trip->stepper, values);
}

static uint32_t choose(void *context, const AtlasChoice *choice) {
  Expedition *trip = context;
  trip->wrong += trip->states[choice->position] != choice->state || trip->asked[choice->position]++;
  stepper_set(trip->stepper, choice->values);
  uint32_t kept = 0;
  for (uint32_t i = 0; i < choice->count; i++) {
    int64_t enabled = 0;
    stepper_value(trip->stepper, trip->maker.model->actions.items[choice->actions[i]].guard,
                  &enabled);
    trip->wrong += !enabled;
    if (is_favoured(choice->state, choice->actions[i]))
      choice->actions[kept++] = choice->actions[i];
  }
  return kept;
}

static bool is_right_row(Expedition *trip, StateId state, AtlasRow row) {
  const Model *model = trip->maker.model;
  step_to(trip, state);
  uint32_t next = 0;
  bool deadlock = true;
  for (uint32_t action = 0; action < model->actions.count; action++) {
    if (stepper_fire(trip->stepper, &model->actions.items[action]) != STEP_DONE)
      continue;
    deadlock = false;
    if ((!trip->options.choose || is_favoured(state, action)) &&
        (next == row.count || row.actions[next] != action ||
         !has_values(trip, row.targets[next++], stepper_state(trip->stepper))))
      return false;
    stepper_undo(trip->stepper);
  }
  return deadlock ? row.count == 1 && row.targets[0] == state && row.actions[0] == NO_ACTION
                  : next == row.count;
}

static bool is_right_trace(Expedition *trip, StateId state, Trace trace) {
  stepper_set(trip->stepper, trace.start);
  for (uint32_t i = 0; i < trace.length; i++)
    if (stepper_fire(trip->stepper, &trip->maker.model->actions.items[trace.actions[i]]))
      return false;
  return has_values(trip, state, stepper_state(trip->stepper));
}

static bool read_and_compare(Expedition *trip) {
  uint64_t truths[MOST_LISTED][2];
  int64_t numbers[MOST_LISTED][NUMBERS];
  if (!atlas_read(trip->atlas, trip->gauge, trip->states, trip->count, *truths, *numbers))
    return false;
  for (uint32_t i = 0; i < trip->count; i += 1 + i / 8) {
    step_to(trip, trip->states[i]);
    for (uint32_t k = 0; k < CONDITIONS + NUMBERS; k++) {
      int64_t value = 0;
      stepper_value(trip->stepper, trip->terms[k], &value);
      trip->wrong +=
          value != (k < CONDITIONS ? bitset_has(truths[i], k) : numbers[i][k - CONDITIONS]);
    }
  }
  return true;
}

static bool expand_and_compare(Expedition *trip, uint32_t count) {
  uint32_t known = atlas_states(trip->atlas);
  trip->count = count;
  for (uint32_t i = 0; i < count; i++) {
    trip->states[i] = known - 1 - (uint32_t)below(&trip->maker, (int)MIN(known, 2 * count));
    trip->asked[i] = 0;
  }
  if (!atlas_expand(trip->atlas, trip->states, count))
    return false;
  for (uint32_t i = 0; i < count; i += 1 + i / 16) {
    StateId state = trip->states[i];
    trip->wrong += !is_right_row(trip, state, atlas_row(trip->atlas, i));
    if (trip->options.keep_edges)
      trip->wrong += !is_right_row(trip, state, atlas_edges(trip->atlas, state));
  }
  Trace trace;
  StateId last = atlas_states(trip->atlas) - 1;
  if (!atlas_trace(trip->atlas, last, &trace))
    return false;
  trip->wrong += !is_right_trace(trip, last, trace);
  return read_and_compare(trip);
}

static void make_terms(Expedition *trip) {
  Terms *terms = trip->maker.model->terms;
  for (uint32_t i = 0; i < CONDITIONS + NUMBERS; i++) {
    Term sum = term_binary(terms, TERM_ADD, some_slot(&trip->maker), some_slot(&trip->maker));
    Term bound = term_constant(terms, below(&trip->maker, 4));
    trip->terms[i] = i < CONDITIONS ? term_at_most(terms, sum, bound) : sum;
  }
  trip->terms[1] = trip->maker.model->can_step;
}

// False if the atlas fails. The variant picks its options, and which allocation is refused.
static bool travel(Model *model, uint32_t variant, long refused) {
  static const uint32_t counts[] = {1, 1, 2, 3, 9, 1, 17, 64, 65, 2, 200, MOST_LISTED, 5};
  g_autoptr(GRand) random = g_rand_new_with_seed(variant);
  Expedition trip = {.maker = {random, model, model_slot_count(model)}};
  trip.options = (AtlasOptions){variant & 1, true, variant & 2 ? choose : NULL, &trip};
  make_terms(&trip);
  trip.stepper = stepper_new(model);
  size_t used = model->budget->used;
  model->budget->failure_countdown = refused;
  trip.atlas = atlas_new(model, trip.options);
  trip.gauge = trip.atlas ? atlas_gauge(trip.atlas, trip.terms, CONDITIONS, NUMBERS) : NULL;
  bool ok = trip.gauge;
  for (size_t i = 0; ok && i < G_N_ELEMENTS(counts); i++)
    ok = expand_and_compare(&trip, counts[i]);
  CU_ASSERT_EQUAL(trip.wrong, 0);
  atlas_free(trip.atlas);
  CU_ASSERT_EQUAL(model->budget->used, used);
  stepper_free(trip.stepper);
  return ok;
}

static Model *errorless_model(Budget *budget, uint32_t seed) {
  budget_init(budget, 1 << 30, 0);
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  Model *model = random_model(budget, random);
  for (size_t i = 0; i < model->actions.count; i++)
    model->actions.items[i].errors.count = 0;
  return model;
}

static void agrees_with_the_stepper(void) {
  unsigned seeds = seeds_wanted("ATLAS_SEEDS", 40);
  unsigned finished = 0;
  for (uint32_t seed = 0; seed < seeds; seed++) {
    Budget budget;
    Model *model = errorless_model(&budget, seed);
    finished += travel(model, seed, 0);
    model_free(model);
  }
  CU_ASSERT(finished > seeds * 3 / 4); // the others overflow
}

static void explicit_graphs_may_repeat_a_state(void) {
  g_autoptr(GString) text = g_string_new("system S { var at: 0..39;");
  for (int i = 0; i < 117; i++)
    g_string_append_printf(text, "action a%d when at == %d { at := %d; }", i, i / 3, i * 7 % 40);
  Loaded loaded;
  Model *model = loaded_open(&loaded, g_string_append(text, "}")->str);
  for (uint32_t variant = 0; variant < 4; variant++)
    CU_ASSERT(travel(model, variant, 0));
  loaded_close(&loaded);
}

static void a_refusal_is_a_failure(void) {
  Budget budget;
  Model *model = errorless_model(&budget, 2);
  for (long refused = 1; budget.failure_countdown == 0; refused += 1 + refused / 16) {
    budget_start_afresh(&budget);
    bool ok = travel(model, 3, refused);
    CU_ASSERT_EQUAL(ok, budget.failure_countdown > 0);
  }
  model_free(model);
}

static void overflows_and_endless_starts_are_failures(void) {
  Loaded loaded;
  Model *model =
      loaded_open(&loaded, "system S { var x: int = 4000000000; action a { x := x * x; } }");
  Atlas *atlas = atlas_new(model, (AtlasOptions){0});
  CU_ASSERT_FALSE(atlas_expand(atlas, &(StateId){0}, 1));
  atlas_free(atlas);
  loaded_close(&loaded);
  model = loaded_open(&loaded, "system S { var x: 0..1000000000 = any; action a { x := 0; } }");
  CU_ASSERT_PTR_NULL(atlas_new(model, (AtlasOptions){0}));
  loaded_close(&loaded);
}

UNIT_MAIN(UNIT_TEST(agrees_with_the_stepper), UNIT_TEST(explicit_graphs_may_repeat_a_state),
          UNIT_TEST(a_refusal_is_a_failure), UNIT_TEST(overflows_and_endless_starts_are_failures))
