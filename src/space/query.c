// Questions about stored states: where conditions hold, which state is least, which action an edge
// has.
#include "base/bitset.h"
#include "space/search.h"

typedef struct Labelling {
  Observer observer;
  uint64_t *const *sets;
  StateId origin; // the state of the sets' first bit
} Labelling;

static void copy_rows(Worker *worker, uint32_t index, const int64_t *numbers, void *context) {
  (void)numbers;
  const Labelling *labelling = context;
  memcpy(labelling->sets[index] + (worker->batch.first - labelling->origin) / BLOCK_ROWS,
         &worker->frame.rows, bitset_words(worker->batch.rows) * sizeof(uint64_t));
}

static BatchOutcome label_batch(Worker *worker, void *context) {
  Labelling *labelling = context;
  return worker_observe(worker, &labelling->observer, copy_rows, labelling);
}

static SpaceStatus label_range(Space *space, const Term *conditions, uint32_t count,
                               uint64_t *const *sets, StateId first, StateId end) {
  Labelling labelling = {
      {.terms = (Term *)conditions, .conditions = count, .count = count}, sets, first};
  Job job = {.run = label_batch, .context = &labelling, .observer = &labelling.observer};
  SpaceStatus status = crew_run(&space->crew, &job, first, end);
  code_clear(&labelling.observer.code, space->model->budget);
  return status;
}

SpaceStatus space_label(Space *space, StateId end, const Term *conditions, uint32_t count,
                        uint64_t *const *sets) {
  return label_range(space, conditions, count, sets, 0, end);
}

bool space_values_precede(const Space *space, const int64_t *values, const int64_t *others) {
  uint32_t slots = model_slot_count(space->model);
  uint32_t slot = 0;
  while (slot < slots && values[slot] == others[slot])
    slot++;
  return slot < slots && values[slot] < others[slot];
}

bool space_precedes(Space *space, StateId state, StateId other) {
  store_values(space->crew.engine.store, state, space->values);
  store_values(space->crew.engine.store, other, space->other_values);
  return space_values_precede(space, space->values, space->other_values);
}

// Bit 0 of the set stands for the state `origin`.
static StateId least_member(Space *space, const uint64_t *set, StateId origin, StateId first,
                            StateId end) {
  StateId least = NO_STATE;
  for (StateId state = first; state < end; state++) {
    if (!bitset_has(set, state - origin))
      continue;
    store_values(space->crew.engine.store, state, space->values);
    if (least == NO_STATE || space_values_precede(space, space->values, space->other_values)) {
      int64_t *spare = space->other_values;
      space->other_values = space->values;
      space->values = spare;
      least = state;
    }
  }
  return least;
}

SpaceStatus space_find_least(Space *space, Term condition, StateId first, StateId end,
                             StateId *state) {
  // A spent budget may have spoiled the condition.
  Budget *budget = space->model->budget;
  uint64_t *set = budget_state(budget) == BUDGET_LEFT ? bitset_new(budget, end - first) : NULL;
  SpaceStatus status = set ? label_range(space, &condition, 1, &set, first, end) : SPACE_EXHAUSTED;
  *state = status == SPACE_COMPLETE ? least_member(space, set, first, first, end) : NO_STATE;
  budget_free(space->model->budget, set);
  return space->spread ? spread_least(space, status, state) : status;
}

StateId space_nearest(Space *space, const uint64_t *set) {
  for (size_t word = 0; word < bitset_words(space->graph.states); word++) {
    if (!set[word])
      continue;
    StateId first = (StateId)(word * 64 + (size_t)__builtin_ctzll(set[word]));
    return least_member(space, set, 0, first, space_level_end(space, space_level(space, first)));
  }
  return NO_STATE;
}

typedef struct Visit {
  const uint64_t *set;
  StepVisitor visit;
  void *context;
} Visit;

static bool discard_keys(Successors *successors, const Keys *keys) {
  (void)successors;
  (void)keys;
  return true;
}

static BatchOutcome visit_batch(Worker *worker, void *context) {
  const Visit *visit = context;
  const uint64_t *members = visit->set + worker->batch.first / BLOCK_ROWS;
  uint64_t any = 0;
  for (size_t i = 0; i < bitset_words(worker->batch.rows); i++)
    any |= members[i];
  BatchOutcome outcome = any ? worker_expand(worker, discard_keys, NULL, true) : BATCH_DONE;
  if (!any || outcome != BATCH_DONE)
    return outcome;
  const Successors *successors = &worker->successors;
  const uint32_t *origin = successors->origins.items;
  for (size_t i = 0; i < successors->runs.count; i++) {
    Run run = successors->runs.items[i];
    for (const uint32_t *end = origin + run.count; origin < end; origin++)
      if (bitset_has(members, *origin))
        visit->visit(visit->context, worker->batch.first + *origin, run.action);
  }
  return BATCH_DONE;
}

bool space_visit_steps(Space *space, StateId end, const uint64_t *set, StepVisitor visit,
                       void *context) {
  Job job = {.run = visit_batch, .context = &(Visit){set, visit, context}};
  return crew_run(&space->crew, &job, 0, end) == SPACE_COMPLETE;
}

uint32_t space_edge_action(Space *space, StateId state, uint32_t position) {
  if (space->graph.actions)
    return space->graph.actions[graph_first_edge(&space->graph, state) + position];
  Worker *worker = crew_worker(&space->crew);
  if (!worker)
    return NO_ACTION;
  worker_load(worker, state, 1);
  worker_expand(worker, NULL, NULL, false);
  return position < worker->enabled.count ? worker->enabled.items[position] : NO_ACTION;
}
