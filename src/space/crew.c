#include "space/crew.h"

#include "base/parallel.h"
#include "space/compile.h"

enum {
  STATES_FOR_THREADS = 1 << 14, // a smaller search is over before they have started
  ROWS_FOR_A_THREAD = 128,      // fewer do not pay for waking it
  BATCHES_IN_A_SHARE = 32, // neighbours have successors in common, which a thread's cache catches
};

bool crew_init(Crew *crew, const Model *model, const Kernels *kernels, unsigned threads) {
  crew->workers = budget_alloc(model->budget, threads, sizeof(Worker *));
  crew->shares = budget_alloc(model->budget, threads, sizeof *crew->shares);
  return engine_init(&crew->engine, model, kernels, threads) && crew->workers && crew->shares;
}

static void dismiss(Crew *crew) {
  for (unsigned i = 0; crew->workers && i < crew->engine.threads; i++) {
    worker_free(crew->workers[i]);
    crew->workers[i] = NULL;
  }
}

void crew_clear(Crew *crew) {
  Budget *budget = crew->engine.model->budget;
  dismiss(crew);
  engine_clear(&crew->engine);
  budget_free(budget, (void *)crew->workers);
  budget_free(budget, crew->shares);
}

bool crew_widen(Crew *crew) {
  dismiss(crew);
  return engine_widen(&crew->engine);
}

bool crew_empty(Crew *crew) {
  dismiss(crew);
  return engine_empty(&crew->engine);
}

static bool hire(Crew *crew, unsigned number) {
  if (!crew->workers[number] && engine_compile(&crew->engine))
    crew->workers[number] = worker_new(&crew->engine, number);
  return crew->workers[number];
}

Worker *crew_worker(Crew *crew) {
  return hire(crew, 0) ? crew->workers[0] : NULL;
}

bool crew_prepare(Crew *crew, Observer *observer, unsigned threads) {
  const Engine *engine = &crew->engine;
  if (observer && observer->generation != engine->generation) {
    code_clear(&observer->code, engine->model->budget);
    if (!compile_outputs(&observer->code, engine->model, &engine->store->layout, observer->terms,
                         observer->conditions, observer->count, observer->after_actions))
      return false;
    observer->generation = engine->generation;
  }
  for (unsigned i = 0; i < threads; i++) {
    if (!hire(crew, i) || (observer && !frame_reserve(&crew->workers[i]->frame, &observer->code,
                                                      engine->model->budget)))
      return false;
    crew->workers[i]->failed = crew->workers[i]->overflowed = false;
  }
  return true;
}

typedef struct Pass {
  Crew *crew;
  const Job *job;
  StateId end;
  unsigned threads;
  atomic_bool stopping;
  _Atomic uint64_t next;
} Pass;

// Shares shrink toward the end of the range, so that the threads finish together.
static bool take_share(Pass *pass, Share *share) {
  uint64_t first = atomic_load_explicit(&pass->next, memory_order_relaxed);
  if (first >= pass->end)
    return false;
  uint64_t size = (pass->end - first) / (2 * (uint64_t)pass->threads);
  size = size >= MAX_ROWS ? MIN(size / MAX_ROWS, BATCHES_IN_A_SHARE) * MAX_ROWS
                          : MAX(size / BLOCK_ROWS * BLOCK_ROWS, ROWS_FOR_A_THREAD);
  first = atomic_fetch_add_explicit(&pass->next, size, memory_order_relaxed);
  share->next = (StateId)MIN(first, pass->end);
  share->end = (StateId)MIN(first + size, pass->end);
  return share->next < share->end;
}

static void work(void *context, size_t number) {
  Pass *pass = context;
  Worker *worker = pass->crew->workers[number];
  Share *share = &pass->crew->shares[number];
  const Engine *engine = worker->engine;
  uint32_t most = worker_capacity(worker);
  share->outcome = BATCH_DONE;
  while (!atomic_load_explicit(&pass->stopping, memory_order_relaxed) &&
         (share->next < share->end || take_share(pass, share))) {
    uint32_t rows = MIN(share->end - share->next, most);
    worker_load(worker, share->next, rows);
    share->outcome = pass->job->run(worker, pass->job->context);
    // The clock is read about once in a block's worth of states.
    bool due = rows >= BLOCK_ROWS || share->next % BLOCK_ROWS + rows >= BLOCK_ROWS;
    if (share->outcome == BATCH_DONE && due && budget_spent(engine->model->budget))
      share->outcome = BATCH_EXHAUSTED;
    if (share->outcome == BATCH_DONE)
      share->next += rows;
    else
      atomic_store_explicit(&pass->stopping, true, memory_order_relaxed);
  }
}

SpaceStatus status_of_growth(TableGrowth growth) {
  return growth == TABLE_GROWN     ? SPACE_COMPLETE
         : growth == TABLE_REFUSED ? SPACE_EXHAUSTED
                                   : SPACE_TOO_MANY;
}

static SpaceStatus make_room(Crew *crew, const Pass *pass) {
  bool outgrown = false;
  for (unsigned i = 0; i < pass->threads; i++) {
    if (crew->shares[i].outcome == BATCH_EXHAUSTED)
      return SPACE_EXHAUSTED;
    outgrown |= crew->shares[i].outcome == BATCH_OUTGROWN;
  }
  if (outgrown && crew->owners)
    return SPACE_PAUSED;
  if ((outgrown && !crew_widen(crew)) || (pass->job->edges && !edges_make_room(pass->job->edges)))
    return SPACE_EXHAUSTED;
  return status_of_growth(store_make_room(crew->engine.store));
}

unsigned crew_threads(const Crew *crew, uint32_t states) {
  if (crew->engine.store->roots.count < STATES_FOR_THREADS && !parallel_in_scope())
    return 1;
  return CLAMP(states / ROWS_FOR_A_THREAD, 1, crew->engine.threads);
}

SpaceStatus crew_run(Crew *crew, const Job *job, StateId first, StateId end) {
  unsigned threads = crew_threads(crew, end - first);
  Pass pass = {
      .crew = crew, .job = job, .end = end, .threads = threads, .next = threads > 1 ? first : end};
  for (unsigned i = 0; i < threads; i++)
    crew->shares[i] = (Share){.next = first, .end = threads > 1 ? first : end};
  bool overflowed = crew->failed = false;
  for (;;) {
    if (!crew_prepare(crew, job->observer, threads))
      return SPACE_EXHAUSTED;
    parallel_each(crew->engine.threads, threads, work, &pass);
    for (unsigned i = 0; i < threads; i++) {
      crew->failed |= crew->workers[i]->failed;
      overflowed |= crew->workers[i]->overflowed;
    }
    if (!pass.stopping)
      return overflowed ? SPACE_OVERFLOW : SPACE_COMPLETE;
    SpaceStatus status = make_room(crew, &pass);
    if (status != SPACE_COMPLETE)
      return status;
    pass.stopping = false;
  }
}
