// A space's life, and what it can tell without evaluating anything.
#include "space/kernels.h"
#include "space/search.h"

static bool init_observer(Space *space, const SpaceOptions *options) {
  Observer *observer = &space->observer;
  uint32_t watches = space->watching = options->watch_count;
  *observer = (Observer){
      .conditions = watches, .count = watches + options->maximum_count, .after_actions = true};
  observer->terms = arena_alloc(&space->arena, observer->count, sizeof(Term));
  space->sighted = arena_alloc(&space->arena, watches, sizeof *space->sighted);
  space->watch_states = arena_alloc(&space->arena, watches, sizeof(StateId));
  if (!observer->terms || !space->sighted || !space->watch_states)
    return false;
  for (uint32_t i = 0; i < observer->count; i++)
    observer->terms[i] = i < watches ? options->watches[i] : options->maxima[i - watches];
  for (uint32_t i = 0; i < watches; i++)
    space->watch_states[i] = NO_STATE;
  return true;
}

static bool init_tallies(Space *space, const SpaceOptions *options) {
  size_t slots = options->measure_slots ? model_slot_count(space->model) : 0;
  space->tallies = budget_alloc(space->model->budget, options->threads, sizeof *space->tallies);
  for (unsigned i = 0; space->tallies && i < options->threads; i++) {
    Tally *tally = &space->tallies[i];
    tally->maxima = arena_alloc(&space->arena, options->maximum_count + slots, sizeof(int64_t));
    if (!tally->maxima)
      return false;
    tally->slot_maxima = tally->maxima + options->maximum_count;
    for (uint32_t k = 0; k < options->maximum_count; k++)
      tally->maxima[k] = INT64_MIN;
  }
  return space->tallies;
}

static bool copy_roots(Space *space) {
  SpaceOptions *options = &space->options;
  const int64_t **roots = arena_alloc(&space->arena, options->root_count, sizeof *roots);
  for (uint32_t i = 0; roots && i < options->root_count; i++) {
    roots[i] = arena_copy(&space->arena, options->roots[i], model_slot_count(space->model),
                          sizeof(int64_t));
    if (!roots[i])
      return false;
  }
  options->roots = roots;
  return roots;
}

Space *space_new_with(Model *model, const SpaceOptions *options, const Kernels *kernels) {
  Space *space = budget_alloc(model->budget, 1, sizeof *space);
  if (!space)
    return NULL;
  space->model = model;
  space->options = *options;
  space->options.threads = MAX(options->threads, 1);
  space->arena.budget = space->edges.budget = model->budget;
  space->edges.with_actions = options->keep_actions;
  space->error_state = NO_STATE;
  size_t slots = model_slot_count(model);
  space->values = arena_alloc(&space->arena, slots, sizeof(int64_t));
  space->other_values = arena_alloc(&space->arena, slots, sizeof(int64_t));
  space->fired = arena_alloc(&space->arena, model->actions.count, sizeof *space->fired);
  if (crew_init(&space->crew, model, kernels, space->options.threads) && space->values &&
      space->other_values && space->fired && init_observer(space, options) &&
      init_tallies(space, &space->options) && copy_roots(space) &&
      (!options->ranks || options->ranks->count == 1 || spread_order_new(space, options)))
    return space;
  space_free(space);
  return NULL;
}

Space *space_new(Model *model, const SpaceOptions *options) {
  return space_new_with(model, options, kernels_supported()[0]);
}

void space_free(Space *space) {
  if (!space)
    return;
  Budget *budget = space->model->budget;
  if (space_leads(space))
    spread_order_free(space->spread);
  if (space->spread)
    spread_clear(space);
  scout_free(space->scout);
  crew_clear(&space->crew);
  edges_clear(&space->edges);
  code_clear(&space->observer.code, budget);
  vector_free(budget, &space->levels);
  budget_free(budget, space->tallies);
  arena_clear(&space->arena);
  budget_free(budget, space);
}

void space_stop(Space *space) {
  Store *store = space->crew.engine.store;
  if (space_leads(space))
    spread_order_stop(space->spread);
  if (space->spread)
    post_close(space->spread->post);
  table_close(&store->roots);
  if (store->parts.incomplete) // traces look parts up
    table_rehash(&store->parts, store->kernels);
}

void space_drop_edges(Space *space) {
  edges_clear(&space->edges);
  space->edges = (Edges){.budget = space->model->budget};
  space->options.keep_edges = space->options.keep_actions = false;
  Graph *graph = &space->graph;
  *graph = (Graph){.roots = graph->roots, .expanded = graph->expanded, .states = graph->states};
}

SpaceCounts space_tallied(const Space *space) {
  SpaceCounts counts = {0};
  for (unsigned i = 0; i < space->options.threads; i++) {
    counts.transitions += space->tallies[i].transitions;
    counts.deadlocks += space->tallies[i].deadlocks;
  }
  return counts;
}

SpaceCounts space_counts(const Space *space) {
  if (space->spread)
    return space->spread->counts;
  uint32_t depth = space->graph.states ? space_level(space, space->graph.states - 1) : 0;
  return (SpaceCounts){space->graph.states, space->transitions, space->deadlocks, depth};
}

StateId space_watch_state(const Space *space, uint32_t watch) {
  return space->watch_states[watch];
}

StateId space_error_state(const Space *space) {
  return space->error_state;
}

int64_t space_maximum(const Space *space, uint32_t maximum) {
  int64_t greatest = INT64_MIN;
  for (unsigned i = 0; i < space->options.threads; i++)
    greatest = MAX(greatest, space->tallies[i].maxima[maximum]);
  return greatest;
}

int64_t space_slot_maximum(const Space *space, uint32_t slot) {
  return space_maximum(space, space->options.maximum_count + slot);
}

int64_t space_sum_maximum(const Space *space) {
  int64_t greatest = 0;
  for (unsigned i = 0; i < space->options.threads; i++)
    greatest = MAX(greatest, space->tallies[i].sum_maximum);
  return greatest;
}

bool space_action_fired(const Space *space, uint32_t action) {
  return space->fired[action];
}

const Graph *space_graph(const Space *space) {
  return space->spread ? &space->spread->graph : &space->graph;
}

uint32_t space_level(const Space *space, StateId state) {
  const Landmark *landmark = space->spread ? spread_landmark(space->spread, state) : NULL;
  if (landmark)
    return landmark->level;
  const IndexVector *levels = space->spread ? &space->spread->levels : &space->levels;
  size_t low = 0;
  for (size_t high = levels->count; high - low > 1;) {
    size_t middle = low + (high - low) / 2;
    *(levels->items[middle] <= state ? &low : &high) = middle;
  }
  return (uint32_t)low;
}

void space_values(Space *space, StateId state, int64_t *values) {
  const Landmark *landmark = space->spread ? spread_landmark(space->spread, state) : NULL;
  if (landmark)
    memcpy(values, landmark->values, model_slot_count(space->model) * sizeof *values);
  else
    store_values(space->crew.engine.store, state, values);
}
