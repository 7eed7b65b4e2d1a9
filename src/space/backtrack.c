// Shortest traces without parent pointers. Every state of a level has a predecessor in the level
// before, so expanding the levels again, from the deepest up, extends all traces by a step each.
// The successors are only compared with the traces' ends, which costs less than the search did.
#include "base/heap.h"
#include "space/search.h"

#include <pthread.h>
#include <stdlib.h>

enum { FEW_TARGETS = 16 }; // a scan of the successors for each beats a search among them

// A state at which some traces end so far, and the best step to it: from the least state, by the
// first action.
typedef struct Target {
  Key key;
  StateId source;
  uint32_t action;
} Target;

typedef struct Backtrack {
  Space *space;
  StateId *ends;   // of each trace, the earliest state found so far, unless the space is spread
  Key *keys;       // of the due traces' ends
  Batch batch;     // for scratch
  Heap waiting;    // the traces that are not due yet, the longest first
  IndexVector due; // the traces whose ends are in the level after the one in hand
  VECTOR(Target) targets; // their distinct ends, by key
  pthread_mutex_t lock;   // of the targets' steps, and of the space's scratch values
} Backtrack;

typedef struct Comparison {
  Backtrack *backtrack;
  StateId first; // of the batch
} Comparison;

static int compare_targets(const void *left, const void *right) {
  Key a = ((const Target *)left)->key;
  Key b = ((const Target *)right)->key;
  if (a.low != b.low)
    return a.low < b.low ? -1 : 1;
  return (a.high > b.high) - (a.high < b.high);
}

static Target *find_target(const Backtrack *backtrack, Key key) {
  return bsearch(&(Target){.key = key}, backtrack->targets.items, backtrack->targets.count,
                 sizeof(Target), compare_targets);
}

static void note_step(const Successors *successors, size_t successor, Target *target) {
  const Comparison *comparison = successors->context;
  Backtrack *backtrack = comparison->backtrack;
  const Run *run = successors->runs.items;
  for (size_t end = run->count; end <= successor; end += run->count)
    run++;
  StateId source = comparison->first + successors->origins.items[successor];
  pthread_mutex_lock(&backtrack->lock);
  if (target->source == NO_STATE ||
      (source == target->source ? run->action < target->action
                                : space_precedes(backtrack->space, source, target->source))) {
    target->source = source;
    target->action = run->action;
  }
  pthread_mutex_unlock(&backtrack->lock);
}

static bool compare_with_ends(Successors *successors, const Keys *keys) {
  const Backtrack *backtrack = ((const Comparison *)successors->context)->backtrack;
  bool wide = table_is_wide(&successors->store->roots);
  if (backtrack->targets.count > FEW_TARGETS) {
    for (uint32_t i = 0; i < keys->count; i++) {
      Target *target = find_target(backtrack, (Key){keys->low[i], wide ? keys->high[i] : 0});
      if (target)
        note_step(successors, successors->taken + i, target);
    }
    return true;
  }
  for (size_t k = 0; k < backtrack->targets.count; k++) {
    Key end = backtrack->targets.items[k].key;
    for (uint32_t i = 0; i < keys->count; i++)
      if (keys->low[i] == end.low && (!wide || keys->high[i] == end.high))
        note_step(successors, successors->taken + i, &backtrack->targets.items[k]);
  }
  return true;
}

static BatchOutcome sweep_batch(Worker *worker, void *context) {
  Comparison comparison = {context, worker->batch.first};
  return worker_expand(worker, compare_with_ends, &comparison, true);
}

// In a spread space, a trace's `start` is its end so far.
static bool extend(Backtrack *backtrack, uint32_t trace, const Target *target, int64_t *start,
                   uint32_t *action) {
  backtrack->ends[trace] = target->source;
  *action = target->action;
  return backtrack->space->spread ? spread_elect(backtrack->space, target->source, start, action)
                                  : target->source != NO_STATE;
}

static bool on_all_ranks(Space *space, bool ok) {
  bool everywhere = !space->spread ||
                    spread_agree(space, ok ? SPACE_COMPLETE : SPACE_EXHAUSTED) == SPACE_COMPLETE;
  return ok && everywhere;
}

static bool find_key(Backtrack *backtrack, uint32_t trace, const int64_t *start, Key *key) {
  Store *store = backtrack->space->crew.engine.store;
  if (backtrack->space->spread)
    return store_key(store, &backtrack->batch, start, key) == TABLE_GROWN;
  *key = table_key(&store->roots, backtrack->ends[trace], table_is_wide(&store->roots));
  return true;
}

static bool list_targets(Backtrack *backtrack, const Trace *traces) {
  Target *targets = backtrack->targets.items;
  for (size_t k = 0; k < backtrack->due.count; k++) {
    uint32_t trace = backtrack->due.items[k];
    if (!find_key(backtrack, trace, traces[trace].start, &backtrack->keys[k]))
      return false;
    targets[k] = (Target){backtrack->keys[k], NO_STATE, NO_ACTION};
  }
  qsort(targets, backtrack->due.count, sizeof *targets, compare_targets);
  size_t distinct = 0;
  for (size_t k = 0; k < backtrack->due.count; k++)
    if (!distinct || compare_targets(&targets[distinct - 1], &targets[k]))
      targets[distinct++] = targets[k];
  backtrack->targets.count = distinct;
  return true;
}

// Keys differ among ranks, so the traces are extended in the order of `due`, which does not.
static bool sweep_level(Backtrack *backtrack, uint32_t level, const Trace *traces) {
  Space *space = backtrack->space;
  while (backtrack->waiting.count && traces[(uint32_t)backtrack->waiting.items[0]].length > level)
    backtrack->due.items[backtrack->due.count++] = (uint32_t)heap_pop(&backtrack->waiting);
  Job job = {.run = sweep_batch, .context = backtrack};
  // A spread search that ran out of budget as it started again has lost its deeper levels.
  bool ok = level + 1 < space->levels.count && list_targets(backtrack, traces) &&
            crew_run(&space->crew, &job, space->levels.items[level],
                     space_level_end(space, level)) == SPACE_COMPLETE;
  ok = on_all_ranks(space, ok);
  for (size_t k = 0; ok && k < backtrack->due.count; k++) {
    uint32_t trace = backtrack->due.items[k];
    ok = extend(backtrack, trace, find_target(backtrack, backtrack->keys[k]),
                (int64_t *)traces[trace].start, (uint32_t *)&traces[trace].actions[level]);
  }
  return ok;
}

bool space_traces(Space *space, const StateId *states, uint32_t count, Arena *arena,
                  Trace *traces) {
  if (space_leads(space) && !spread_order_traces(space, states, count))
    return false;
  Budget *budget = space->model->budget;
  Backtrack backtrack = {.space = space,
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .ends = budget_alloc(budget, count, sizeof(StateId)),
                         .keys = budget_alloc(budget, count, sizeof(Key))};
  bool ok = backtrack.ends && backtrack.keys && vector_reserve(budget, &backtrack.due, count) &&
            vector_reserve(budget, &backtrack.targets, count) &&
            (!space->spread || batch_init(&backtrack.batch, &space->crew.engine.store->layout));
  uint32_t deepest = 0;
  for (uint32_t i = 0; ok && i < count; i++) {
    uint32_t length = space_level(space, states[i]);
    traces[i] =
        (Trace){.start = arena_alloc(arena, model_slot_count(space->model), sizeof(int64_t)),
                .actions = arena_alloc(arena, length, sizeof(uint32_t)),
                .length = length,
                .loop = NO_LOOP};
    backtrack.ends[i] = states[i];
    deepest = MAX(deepest, length);
    ok = traces[i].start && traces[i].actions &&
         heap_push(budget, &backtrack.waiting, (uint64_t)~length << 32 | i);
    if (ok)
      space_values(space, states[i], (int64_t *)traces[i].start);
  }
  ok = on_all_ranks(space, ok);
  for (uint32_t level = deepest; ok && level-- > 0;)
    ok = sweep_level(&backtrack, level, traces);
  for (uint32_t i = 0; ok && !space->spread && i < count; i++)
    space_values(space, backtrack.ends[i], (int64_t *)traces[i].start);
  budget_free(budget, backtrack.ends);
  budget_free(budget, backtrack.keys);
  batch_clear(&backtrack.batch);
  vector_free(budget, &backtrack.due);
  vector_free(budget, &backtrack.waiting);
  vector_free(budget, &backtrack.targets);
  return ok;
}
