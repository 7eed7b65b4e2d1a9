// The batch engine against the stepper, with each set of kernels and several threads.
#include "base/bitset.h"
#include "base/parallel.h"
#include "model/stepper.h"
#include "random_models.h"
#include "space/kernels.h"
#include "space/search.h"
#include "unit.h"

enum { SEEDS = 160, STATES = 3000 };

static bool is_state(Space *space, StateId state, const Stepper *stepper) {
  size_t slots = model_slot_count(space->model);
  g_autofree int64_t *values = g_new(int64_t, slots);
  space_values(space, state, values);
  return memcmp(values, stepper_state(stepper), slots * sizeof *values) == 0;
}

// The row must be the enabled actions' successors, in order.
static bool row_is_right(Space *space, Stepper *stepper, StateId state, uint64_t *transitions) {
  const Graph *graph = space_graph(space);
  const StateId *targets = graph->targets + graph_first_edge(graph, state);
  uint32_t position = 0;
  for (uint32_t action = 0; action < space->model->actions.count; action++) {
    if (stepper_fire(stepper, &space->model->actions.items[action]) != STEP_DONE)
      continue;
    if (position == graph_degree(graph, state) || !is_state(space, targets[position], stepper) ||
        (state % 16 == 0 && space_edge_action(space, state, position) != action))
      return false;
    stepper_undo(stepper);
    position++;
  }
  *transitions += position;
  for (uint32_t k = 0; k < position; k++)
    if (space_level(space, targets[k]) > space_level(space, state) + 1)
      return false;
  return graph_degree(graph, state) == MAX(position, 1) && (position || targets[0] == state);
}

static bool trace_leads_to(Space *space, Stepper *stepper, StateId state) {
  Trace trace;
  if (!space_traces(space, &state, 1, &space->model->arena, &trace))
    return false;
  stepper_set(stepper, trace.start);
  bool right = is_state(space, 0, stepper) && trace.length == space_level(space, state);
  for (uint32_t i = 0; right && i < trace.length; i++)
    right = stepper_fire(stepper, &space->model->actions.items[trace.actions[i]]) == STEP_DONE;
  return right && is_state(space, state, stepper);
}

static bool space_is_right(Space *space, Term condition, Term number) {
  const Graph *graph = space_graph(space);
  Budget *budget = space->model->budget;
  size_t bytes = model_slot_count(space->model) * sizeof(int64_t);
  g_autoptr(GHashTable) seen =
      g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
  Stepper *stepper = stepper_new(space->model);
  uint64_t *labelled = bitset_new(budget, graph->states);
  bool right =
      space_label(space, space_graph(space)->states, &condition, 1, &labelled) == SPACE_COMPLETE;
  uint64_t transitions = 0;
  int64_t greatest = INT64_MIN;
  for (StateId state = 0; right && state < graph->expanded; state++) {
    int64_t *values = g_malloc(bytes);
    int64_t value = 0;
    space_values(space, state, values);
    stepper_set(stepper, values);
    right = g_hash_table_add(seen, g_bytes_new_take(values, bytes)) &&
            stepper_value(stepper, condition, &value) && value == bitset_has(labelled, state) &&
            stepper_value(stepper, number, &value) &&
            row_is_right(space, stepper, state, &transitions);
    greatest = MAX(greatest, value);
  }
  StateId nearest = space_nearest(space, labelled);
  right = right && transitions == space_counts(space).transitions &&
          greatest == space_maximum(space, 0) &&
          space_watch_state(space, 0) == (nearest < graph->expanded ? nearest : NO_STATE) &&
          trace_leads_to(space, stepper, graph->states - 1);
  budget_free(budget, labelled);
  stepper_free(stepper);
  return right;
}

static SpaceStatus explore_some(Space *space) {
  SpaceStatus status = SPACE_PAUSED;
  while (status == SPACE_PAUSED && space_counts(space).states < STATES)
    status = space_explore(space, STATES);
  return status;
}

// Without edges, actions sleep.
static bool same_without_edges(const Space *with_edges, const Kernels *kernels) {
  Space *space = space_new_with(with_edges->model,
                                &(SpaceOptions){.threads = with_edges->options.threads}, kernels);
  explore_some(space);
  SpaceCounts got = space_counts(space);
  SpaceCounts wanted = space_counts(with_edges);
  space_free(space);
  return got.states == wanted.states && got.transitions == wanted.transitions &&
         got.deadlocks == wanted.deadlocks && got.depth == wanted.depth;
}

static void compare_random_models(void *context) {
  (void)context;
  unsigned large = 0;
  for (uint32_t seed = 0; seed < SEEDS; seed++) {
    Budget budget;
    budget_init(&budget, 1 << 30, 0);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Model *model = random_model(&budget, random);
    Maker maker = {random, model, model_slot_count(model)};
    Term condition = term_and(model->terms, some_truth(&maker, 2), some_truth(&maker, 1));
    Term number = some_number(&maker, 3);
    uint64_t states = 0;
    for (unsigned set = 0; kernels_supported()[set]; set++) {
      SpaceOptions options = {.threads = 1 + (seed + set) % 3,
                              .keep_edges = true,
                              .keep_actions = seed % 2,
                              .watches = &condition,
                              .watch_count = 1,
                              .maxima = &number,
                              .maximum_count = 1};
      Space *space = space_new_with(model, &options, kernels_supported()[set]);
      bool right = explore_some(space) <= SPACE_COMPLETE &&
                   space_is_right(space, condition, number) &&
                   (set == 0 || states == space_counts(space).states);
      if (!right)
        printf("seed %u, set %u\n", seed, set);
      CU_ASSERT(right);
      states = space_counts(space).states;
      CU_ASSERT(same_without_edges(space, kernels_supported()[set]));
      space_free(space);
    }
    large += states >= STATES;
    model_free(model);
    CU_ASSERT_EQUAL(budget.used, 0);
  }
  CU_ASSERT(large > SEEDS / 4);
}

// Searches this small use threads only if they are standing by.
static void random_models_agree_with_the_stepper(void) {
  parallel_scope(3, compare_random_models, NULL);
}

// Two counters, side by side in a word, each step by one between `first` and `last`.
static Model *counters(Budget *budget, Range range, int64_t first, int64_t last) {
  Model *model = model_new(budget, "m", MODEL_SYSTEM);
  Terms *terms = model->terms;
  Update *starts = arena_alloc(&model->arena, 2, sizeof *starts);
  Term step = term_constant(terms, first < last ? 1 : -1);
  for (uint32_t slot = 0; slot < 2; slot++) {
    Term value = term_slot(terms, terms_add_slot(terms, range));
    starts[slot] = (Update){.slot = slot, .value = term_constant(terms, first)};
    Update update = {.slot = slot, .value = term_binary(terms, TERM_ADD, value, step)};
    Term done = term_binary(terms, TERM_EQUAL, value, term_constant(terms, last));
    Action action = {.name = "a",
                     .guard = term_not(terms, done),
                     .update_count = 1,
                     .updates = with_update(model, NULL, 0, update)};
    (void)vector_push(budget, &model->actions, action);
  }
  model->start.updates = starts;
  model->start.update_count = 2;
  model->can_step = model_enabled(model, NULL, 0);
  return model;
}

static void counters_widen_in_every_kind_of_range(void) {
  enum { STEPS = 40 };
  const Range ranges[] = {RANGE_ALL,           {INT64_MIN, STEPS}, {INT64_MIN, -3},
                          {-STEPS, INT64_MAX}, RANGE_NATURAL,      {INT64_MIN + 1, INT64_MAX - 1}};
  const int64_t lows[] = {INT64_MIN, -STEPS - 3, -STEPS / 2, 0, INT64_MAX - STEPS};
  for (size_t r = 0; r < G_N_ELEMENTS(ranges); r++)
    for (size_t k = 0; k < 2 * G_N_ELEMENTS(lows); k++) {
      const int64_t ends[] = {lows[k / 2], lows[k / 2] + STEPS};
      if (!range_covers(ranges[r], (Range){ends[0], ends[1]}))
        continue;
      Budget budget;
      budget_init(&budget, 1 << 30, 0);
      Model *model = counters(&budget, ranges[r], ends[k % 2], ends[1 - k % 2]);
      Space *space = space_new(model, &(SpaceOptions){.threads = 1});
      CU_ASSERT_EQUAL(explore_some(space), SPACE_COMPLETE);
      CU_ASSERT_EQUAL(space_counts(space).states, (uint64_t)(STEPS + 1) * (STEPS + 1));
      CU_ASSERT_EQUAL(space_counts(space).depth, 2 * STEPS);
      space_free(space);
      model_free(model);
    }
}

static void every_refused_allocation_ends_the_search(void) {
  for (uint32_t seed = 0; seed < 4; seed++) {
    Budget budget;
    budget_init(&budget, 1 << 30, 0);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Model *model = random_model(&budget, random);
    size_t used = budget.used;
    for (long failing = 1; budget.failure_countdown == 0; failing += 1 + failing / 50) {
      budget_start_afresh(&budget);
      budget.failure_countdown = failing;
      Space *space = space_new(model, &(SpaceOptions){.threads = 1, .keep_edges = true});
      bool exhausted = !space || explore_some(space) == SPACE_EXHAUSTED;
      CU_ASSERT_EQUAL(exhausted, budget.failure_countdown == 0);
      space_free(space);
      CU_ASSERT_EQUAL(budget.used, used);
    }
    model_free(model);
  }
}

// Through doublings, and the smaller steps that a guess at the final count asks for.
static void keys_keep_their_ids_as_the_table_grows(void) {
  enum { KEYS = 600 * PROBE_KEYS };
  for (const Kernels *const *kernels = kernels_supported(); *kernels; kernels++) {
    Budget budget;
    budget_init(&budget, 1 << 30, 0);
    Table table;
    table_init(&table, 4, 2, &budget);
    unsigned wrong = 0;
    for (uint32_t first = 0; first < 2 * KEYS; first += PROBE_KEYS) {
      uint64_t keys[PROBE_KEYS];
      uint32_t ids[PROBE_KEYS];
      for (uint32_t i = 0; i < PROBE_KEYS; i++)
        keys[i] = (first + i) % KEYS;
      table.expected = first + first / 4;
      wrong += table_make_room(&table, *kernels) != TABLE_GROWN ||
               !(*kernels)->intern(&table, NULL, &(Keys){.low = keys, .count = PROBE_KEYS}, ids);
      for (uint32_t i = 0; i < PROBE_KEYS; i++)
        wrong += table_key(&table, ids[i], false).low != keys[i];
    }
    CU_ASSERT_EQUAL(wrong, 0);
    CU_ASSERT_EQUAL(table.count, KEYS);
    table_clear(&table);
  }
}

// Threads that add the same keys at once must give each one id, and leave no id unused.
static void threads_agree_on_ids(void) {
  enum { THREADS = 4, KEYS = 60 * PROBE_KEYS };
  const Kernels *kernels = kernels_supported()[0];
  Budget budget;
  budget_init(&budget, 1 << 30, 0);
  Table table;
  table_init(&table, 5, THREADS, &budget);
  CU_ASSERT_FATAL(table_reserve(&table, KEYS) == TABLE_GROWN);
  unsigned wrong = 0;
#pragma omp parallel num_threads(THREADS) reduction(+ : wrong)
  for (uint64_t first = 0; first < KEYS; first += PROBE_KEYS) {
    uint64_t keys[PROBE_KEYS];
    uint32_t ids[PROBE_KEYS];
    for (uint32_t i = 0; i < PROBE_KEYS; i++)
      keys[i] = (first + i) << 20;
    wrong += !kernels->intern(&table, NULL, &(Keys){.low = keys, .count = PROBE_KEYS}, ids);
    for (uint32_t i = 0; i < PROBE_KEYS; i++)
      wrong += table_key(&table, ids[i], false).low != keys[i];
  }
  CU_ASSERT_EQUAL(wrong, 0);
  CU_ASSERT_EQUAL(table.count, KEYS);
  table_clear(&table);
}

UNIT_MAIN(UNIT_TEST(random_models_agree_with_the_stepper),
          UNIT_TEST(counters_widen_in_every_kind_of_range),
          UNIT_TEST(every_refused_allocation_ends_the_search),
          UNIT_TEST(keys_keep_their_ids_as_the_table_grows), UNIT_TEST(threads_agree_on_ids))
