#include "graph/sweep.h"

#include "base/parallel.h"
#include "graph/sets.h"

#include <glib.h>

enum {
  CHUNK_WORDS = 16,  // what a task is given at a time
  STAGE_WORDS = 256, // a level narrower than this stays on one thread
  SHARE_CHUNKS = 4,  // what a thread takes at a time
  EARLY_SHARE = 64,  // of the states, that count as the first
  FIRST_PREFIX_SHARE = 256,
  CHEAP_PREFIX_SHARE = 32, // a shorter prefix gets all its turns, however little they yield
  LEAST_PREFIX_WORDS = 128,
  PREFIX_TURNS = 16,
  YIELD_SHARE = 16, // of the open states, that a turn must move to earn another
};

// How many words ahead the edges from this word's states lead, which is about their level's width.
static size_t forward_reach(const Graph *graph, size_t word) {
  size_t farthest = word;
  for (size_t state = word * 64; state < MIN((word + 1) * 64, graph->expanded); state++) {
    const StateId *targets = graph->targets + graph_first_edge(graph, state);
    for (uint32_t i = 0; i < graph_degree(graph, state); i++)
      farthest = MAX(farthest, targets[i] / 64);
  }
  return farthest - word;
}

static bool plan_stages(Sweeper *sweeper) {
  size_t width = 0;
  for (size_t word = 0; word < sweeper->words;) {
    size_t reach = forward_reach(sweeper->graph, word);
    width = MAX(reach, width / 2); // the last level has no edges ahead to measure it by
    Stage stage = {word, MIN(word + MAX(width, STAGE_WORDS), sweeper->words), width >= STAGE_WORDS};
    Stage *last = word ? &sweeper->stages.items[sweeper->stages.count - 1] : NULL;
    if (last && last->wide == stage.wide)
      last->end = stage.end;
    else if (!vector_push(sweeper->budget, &sweeper->stages, stage))
      return false;
    word = stage.end;
  }
  return true;
}

bool sweeper_init(Sweeper *sweeper, const Graph *graph, Budget *budget, unsigned threads) {
  *sweeper = (Sweeper){.graph = graph, .budget = budget, .words = bitset_words(graph->states)};
  sweeper->threads = sweeper->words > STAGE_WORDS ? MAX(threads, 1) : 1;
  return plan_stages(sweeper);
}

void sweeper_clear(Sweeper *sweeper) {
  vector_free(sweeper->budget, &sweeper->stages);
}

// The position of the row's first target whose membership is as wanted, or else its degree.
static inline uint32_t find_target(const Graph *graph, StateId state, const uint64_t *set,
                                   bool member) {
  const StateId *targets = graph->targets + graph_first_edge(graph, state);
  uint32_t degree = graph_degree(graph, state);
  uint32_t i = 0;
  while (i < degree && shared_has(set, targets[i]) != member)
    i++;
  return i;
}

typedef struct Step {
  const Graph *graph;
  const uint64_t *set;
  uint64_t *before;
} Step;

static SweepTally step_words(const void *context, size_t first, size_t end) {
  const Step *step = context;
  const Graph graph = *step->graph;
  for (size_t word = first; word < end; word++) {
    uint64_t found = 0;
    for (size_t state = word * 64; state < MIN((word + 1) * 64, graph.expanded); state++)
      found |= (uint64_t)(find_target(&graph, state, step->set, true) < graph_degree(&graph, state))
               << state % 64;
    step->before[word] = found;
  }
  return (SweepTally){0};
}

uint64_t *sweep_next(const Sweeper *sweeper, const uint64_t *set) {
  uint64_t *before = bitset_new(sweeper->budget, sweeper->graph->states);
  if (!before)
    return NULL;
  sweep_unordered(sweeper, step_words, &(Step){sweeper->graph, set, before});
  if (!budget_spent(sweeper->budget))
    return before;
  budget_free(sweeper->budget, before);
  return NULL;
}

typedef struct Pass {
  const Sweeper *sweeper;
  bool backwards;
  SweepTask task;
  const void *context;
  size_t end; // of the words
  Stage stage;
  atomic_uint_fast64_t work;
  atomic_bool moved;
} Pass;

static size_t stage_chunks(Stage stage) {
  return (stage.end - stage.first + CHUNK_WORDS - 1) / CHUNK_WORDS;
}

static void run_share(void *context, size_t share) {
  Pass *pass = context;
  if (budget_spent(pass->sweeper->budget))
    return;
  size_t chunks = stage_chunks(pass->stage);
  SweepTally sum = {0};
  for (size_t i = share * SHARE_CHUNKS; i < MIN((share + 1) * SHARE_CHUNKS, chunks); i++) {
    size_t first = pass->stage.first + (pass->backwards ? chunks - 1 - i : i) * CHUNK_WORDS;
    SweepTally tally = pass->task(pass->context, first, MIN(first + CHUNK_WORDS, pass->stage.end));
    sum = (SweepTally){sum.work + tally.work, sum.moved || tally.moved};
  }
  if (sum.work)
    atomic_fetch_add_explicit(&pass->work, sum.work, memory_order_relaxed);
  if (sum.moved)
    atomic_store_explicit(&pass->moved, true, memory_order_relaxed);
}

static void run_stage(Pass *pass, Stage stage) {
  pass->stage = stage;
  parallel_each(stage.wide ? pass->sweeper->threads : 1,
                (stage_chunks(stage) + SHARE_CHUNKS - 1) / SHARE_CHUNKS, run_share, pass);
}

static void run_stages(void *context) {
  Pass *pass = context;
  size_t stages = pass->sweeper->stages.count;
  for (size_t i = 0; i < stages; i++) {
    Stage stage = pass->sweeper->stages.items[pass->backwards ? stages - 1 - i : i];
    stage.end = MIN(stage.end, pass->end);
    if (stage.first < stage.end)
      run_stage(pass, stage);
  }
}

static SweepTally sweep_prefix(const Sweeper *sweeper, size_t end, bool backwards, SweepTask task,
                               const void *context) {
  Pass pass = {sweeper, backwards, task, context, end, .work = end};
  parallel_scope(sweeper->threads, run_stages, &pass);
  return (SweepTally){pass.work, pass.moved};
}

SweepTally sweep_words(const Sweeper *sweeper, bool backwards, SweepTask task,
                       const void *context) {
  return sweep_prefix(sweeper, sweeper->words, backwards, task, context);
}

void sweep_unordered(const Sweeper *sweeper, SweepTask task, const void *context) {
  run_stage(&(Pass){.sweeper = sweeper, .task = task, .context = context},
            (Stage){0, sweeper->words, true});
}

// Only the thread that has been given a word stores to it, in either set.
typedef struct Until {
  const Graph *graph;
  Sweep sweep;
} Until;

// Inlined for each direction and kind, which then cost no tests.
__attribute__((always_inline)) static inline SweepTally
sweep_run(const Until *until, size_t first, size_t end, bool backwards, bool some) {
  const Graph graph = *until->graph; // a copy, which the stores to the sets cannot alias
  uint64_t *open = until->sweep.open;
  uint64_t *set = until->sweep.set;
  SweepTally tally = {0};
  for (size_t i = 0; i < end - first; i++) {
    size_t word = backwards ? end - 1 - i : first + i;
    if (!open[word])
      continue;
    const uint64_t before = set[word];
    uint64_t members = before;
    for (uint64_t left = open[word] & states_below(graph.expanded, word); left;) {
      unsigned bit = backwards ? 63 - __builtin_clzll(left) : __builtin_ctzll(left);
      left ^= UINT64_C(1) << bit;
      StateId state = word * 64 + bit;
      uint32_t position = find_target(&graph, state, set, some);
      tally.work += position + 1;
      if ((position < graph_degree(&graph, state)) == some) {
        members |= UINT64_C(1) << bit;
        __atomic_store_n(&set[word], members, __ATOMIC_RELAXED);
      }
    }
    open[word] &= ~members;
    tally.moved = tally.moved || members != before;
  }
  return tally;
}

static SweepTally sweep_chunk(const void *context, size_t first, size_t end) {
  const Until *until = context;
  for (size_t word = first; word < end; word++)
    sweep_prefetch(until->graph, word, until->sweep.open[word]);
  if (until->sweep.needed == SOME_SUCCESSOR)
    return until->sweep.backwards ? sweep_run(until, first, end, true, true)
                                  : sweep_run(until, first, end, false, true);
  return until->sweep.backwards ? sweep_run(until, first, end, true, false)
                                : sweep_run(until, first, end, false, false);
}

SweepTally sweep_until(const Sweeper *sweeper, Sweep sweep) {
  return sweep_prefix(sweeper, sweeper->words, sweep.backwards, sweep_chunk,
                      &(Until){sweeper->graph, sweep});
}

// Sweeps to and fro over the words below `end`, for as long as that pays.
static uint64_t grow_in_prefix(const Sweeper *sweeper, Sweep sweep, size_t end) {
  bool cheap = end <= sweeper->words / CHEAP_PREFIX_SHARE;
  uint64_t work = 0;
  uint64_t open = 0;
  for (unsigned turn = 0; turn < PREFIX_TURNS; turn++) {
    sweep.backwards = turn % 2;
    SweepTally tally =
        sweep_prefix(sweeper, end, sweep.backwards, sweep_chunk, &(Until){sweeper->graph, sweep});
    work += tally.work;
    uint64_t before = open;
    open = set_size(sweep.open, end);
    if (!tally.moved || (turn && !cheap && before - open < open / YIELD_SHARE))
      break;
  }
  return work;
}

// Most edges lead forwards, so facts travel backwards, unless they begin among the first states.
// Such a set may need several turns to get going, each of which would read all the rows in vain, so
// it first grows in prefixes of the graph.
uint64_t sweep_begin(const Sweeper *sweeper, Sweep *sweep) {
  size_t words = sweeper->words;
  sweep->backwards = !set_size(sweep->set, MIN(words, words / EARLY_SHARE + 1));
  if (sweep->backwards || set_size(sweep->set, words) > set_size(sweep->open, words) / YIELD_SHARE)
    return 0;
  uint64_t work = 0;
  for (size_t end = MAX(words / FIRST_PREFIX_SHARE, LEAST_PREFIX_WORDS); end <= words / 2; end *= 2)
    work += grow_in_prefix(sweeper, *sweep, end);
  return work;
}
