// The breadth-first search, level by level.
#include "base/parallel.h"
#include "model/failing.h"
#include "space/kernels.h"
#include "space/search.h"

enum { PROGRESS_MICROSECONDS = 200000, SCOUTED_DEPTH = 32, RETIRED_SHARE = 8 };

static void raise_flag(atomic_bool *flag) {
  // Writing only once keeps the flag's cache line shared.
  if (!atomic_load_explicit(flag, memory_order_relaxed))
    atomic_store_explicit(flag, true, memory_order_relaxed);
}

static void note_output(Worker *worker, uint32_t index, const int64_t *numbers, void *context) {
  Space *space = context;
  if (!numbers) {
    if (space->watch_states[index] != NO_STATE)
      return;
    raise_flag(&space->sighted[index]);
    raise_flag(&space->any_sighted);
    return;
  }
  int64_t *maximum = &space->tallies[worker->number].maxima[index - space->observer.conditions];
  int64_t greatest = *maximum;
  for (uint32_t row = 0; row < worker->batch.rows; row++)
    greatest = MAX(greatest, numbers[row]);
  if (greatest > *maximum)
    *maximum = greatest;
}

static void show_progress(Space *space) {
  int64_t now = g_get_monotonic_time();
  if (now < space->progress_due)
    return;
  space->progress_due = now + PROGRESS_MICROSECONDS;
  SpaceCounts counts = space_counts(space);
  counts.states += space->crew.engine.store->roots.count - space->graph.states;
  space->options.progress(space->options.progress_context, &counts);
}

static void count_batch(Space *space, const Worker *worker) {
  Tally *tally = &space->tallies[worker->number];
  tally->transitions += worker->successors.made + worker->asleep;
  for (size_t i = 0; i * BLOCK_ROWS < worker->batch.rows; i++) {
    uint64_t dead = worker->frame.valid.words[i] & ~worker->frame.stepped.words[i];
    tally->deadlocks += dead ? (uint64_t)__builtin_popcountll(dead) : 0;
  }
  for (size_t i = 0; i < worker->enabled.count; i++)
    raise_flag(&space->fired[worker->enabled.items[i]]);
  if (space->options.measure_slots)
    worker->engine->kernels->measure(&worker->batch, tally->slot_maxima, &tally->sum_maximum);
  if (space->options.progress && worker->number == 0 &&
      worker->batch.first % BLOCK_ROWS + worker->batch.rows >= BLOCK_ROWS)
    show_progress(space);
}

static BatchOutcome expand_batch(Worker *worker, void *context) {
  Space *space = context;
  BatchOutcome outcome = space->spread
                             ? post_expand(space->spread->post, worker)
                             : worker_expand(worker, space->settled ? NULL : successors_store, NULL,
                                             space->options.keep_edges);
  if (outcome == BATCH_DONE)
    outcome = worker_observe(worker, &space->observer, note_output, space);
  if (outcome == BATCH_DONE && space->options.keep_edges && !worker->failed && !worker->overflowed)
    outcome = edges_append(&space->edges, worker);
  if (outcome == BATCH_DONE)
    count_batch(space, worker);
  return outcome;
}

// Compiling costs as much as all the watches, so those that have been met leave the code in
// batches.
static void retire_watch(Space *space, uint32_t watch) {
  space->observer.terms[watch] = TERM_FALSE;
  if (++space->retired * (uint64_t)RETIRED_SHARE < --space->watching)
    return;
  space->retired = 0;
  space->observer.generation = 0;
}

// The search only notes that a watch holds somewhere in the level. A second look finds where.
static SpaceStatus locate_watches(Space *space, StateId first, StateId end, bool failed) {
  Observer *observer = &space->observer;
  for (uint32_t i = 0; i < observer->conditions; i++) {
    if (!space->sighted[i])
      continue;
    space->sighted[i] = false;
    Term watch = failed ? failing_excluded(space->model, observer->terms[i]) : observer->terms[i];
    SpaceStatus status = space_find_least(space, watch, first, end, &space->watch_states[i]);
    if (status != SPACE_COMPLETE)
      return status;
    if (space->watch_states[i] != NO_STATE)
      retire_watch(space, i);
  }
  return SPACE_COMPLETE;
}

static Term any_action_error(Model *model) {
  Term any = TERM_FALSE;
  for (size_t i = 0; i < model->actions.count; i++)
    any = term_or(model->terms, any, model_any_error(model, model->actions.items[i].errors));
  return any;
}

static void close_level(Space *space, StateId end) {
  space->graph.expanded = end;
  space->graph.edges = space->edges.count;
  SpaceCounts tallied = space_tallied(space);
  space->transitions = tallied.transitions;
  space->deadlocks = tallied.deadlocks;
}

// The analysis costs about as much as a few states for each action.
static bool prepare_sleep(Space *space, StateId first, StateId end) {
  Engine *engine = &space->crew.engine;
  table_forget_marks(&engine->store->roots, first);
  if (engine->asleep || end - first < BLOCK_ROWS || end < 4 * space->model->actions.count)
    return true;
  engine->asleep = sleep_sets(space->model);
  return engine->asleep;
}

// Where the states to expand next end: with their level, or with the last that a scout adds.
static StateId scouted_end(Space *space) {
  const Graph *graph = &space->graph;
  Engine *engine = &space->crew.engine;
  space->settled = false;
  if (space->spread || space->levels.count < SCOUTED_DEPTH ||
      !scout_suits(engine, graph->states - graph->expanded) ||
      (!space->scout && !(space->scout = scout_new(engine))))
    return graph->states;
  StateId end =
      scout_advance(space->scout, &space->observer, graph->expanded, space->pause, &space->levels);
  space->settled = scout_settled(space->scout) && !space->options.keep_edges;
  return end;
}

// If the levels are shrinking, how many states there will be if they go on at that rate; else 0.
static uint64_t expected_states(const Space *space, StateId first, StateId end) {
  size_t levels = space->levels.count;
  uint64_t width = end - first;
  uint64_t before = levels > 1 ? first - MIN(first, space->levels.items[levels - 2]) : 0;
  return width < before ? end + width * width / (before - width) : 0;
}

static bool prepare_level(Space *space, StateId first, StateId end) {
  Budget *budget = space->model->budget;
  space->crew.engine.store->roots.expected = expected_states(space, first, end);
  return budget_state(budget) == BUDGET_LEFT &&
         vector_reserve(budget, &space->levels, space->levels.count + 1) &&
         (space->options.keep_edges ? vector_reserve(budget, &space->edges.rows, end)
                                    : prepare_sleep(space, first, end));
}

// After an error or an overflow, what the level added depends on timing, and is left out.
static SpaceStatus expand_level(Space *space) {
  StateId first = space->graph.expanded;
  StateId end = space->graph.states = scouted_end(space);
  bool ready = prepare_level(space, first, end);
  if (!ready && !space->spread)
    return SPACE_EXHAUSTED;
  Job job = {expand_batch, space, &space->observer, &space->edges};
  SpaceStatus status = space->spread ? spread_expand(space, &job, first, end, ready)
                                     : crew_run(&space->crew, &job, first, end);
  bool finished = status == SPACE_COMPLETE || status == SPACE_OVERFLOW;
  bool failed = finished && space->crew.failed;
  if (finished && space->any_sighted) {
    SpaceStatus located = locate_watches(space, first, end, failed);
    status = located == SPACE_COMPLETE ? status : located;
  }
  if (failed && status != SPACE_EXHAUSTED) {
    status =
        space_find_least(space, any_action_error(space->model), first, end, &space->error_state);
    return status == SPACE_COMPLETE ? SPACE_ERROR : status;
  }
  if (status == SPACE_OVERFLOW)
    return status;
  space->graph.states = space->crew.engine.store->roots.count;
  bool grew =
      space->spread ? spread_count(space, status == SPACE_COMPLETE) : space->graph.states > end;
  if (grew && ready)
    space->levels.items[space->levels.count++] = end;
  if (status != SPACE_COMPLETE)
    return status;
  close_level(space, end);
  return grew ? SPACE_PAUSED : SPACE_COMPLETE;
}

// States that get other owners are found again, which takes less memory than moving them.
static SpaceStatus review_owners(Space *space) {
  size_t levels = space->levels.count;
  SpaceStatus status = SPACE_PAUSED;
  if (spread_review(space, &status) && status == SPACE_PAUSED)
    status = space_seed(space);
  while (status == SPACE_PAUSED && space->levels.count < levels)
    status = expand_level(space);
  return status;
}

// Returns whether to go on.
static bool advance(Space *space) {
  space->status = space->spread ? review_owners(space) : SPACE_PAUSED;
  if (space->status == SPACE_PAUSED)
    space->status = expand_level(space);
  uint64_t states = space->spread ? space->spread->counts.states : space->graph.states;
  return space->status == SPACE_PAUSED && !space->any_sighted && states < space->pause;
}

static void advance_to_pause(void *context) {
  while (advance(context))
    continue;
}

SpaceStatus space_explore(Space *space, uint64_t states) {
  const Graph *graph = &space->graph;
  if (space_leads(space))
    spread_order_explore(space->spread, states);
  if (space->status == SPACE_PAUSED && !space->levels.count)
    space->status = space_seed(space);
  space->any_sighted = false;
  space->pause = states;
  // A small search never starts its other threads.
  bool going = space->status == SPACE_PAUSED;
  while (going && crew_threads(&space->crew, graph->states - graph->expanded) == 1)
    going = advance(space);
  if (going)
    parallel_scope(space->options.threads, advance_to_pause, space);
  if (space->spread)
    spread_pool(space);
  else if (space->options.ranks)
    space->options.ranks->figures = (RanksFigures){.most_states = graph->states};
  space->graph.rows = space->edges.rows.items;
  space->graph.targets = space->edges.targets;
  space->graph.actions = space->edges.actions;
  return space->status;
}
