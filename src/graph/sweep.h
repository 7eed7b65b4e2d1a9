// Parallel passes over a graph's rows, which need no predecessors. They stream through memory, and
// leave a row at the first edge that decides it.
#pragma once

#include "base/vector.h"
#include "space/graph.h"

// How many of a state's successors must be in a set.
typedef enum { SOME_SUCCESSOR, EVERY_SUCCESSOR } Quorum;

// A run of words that holds wide levels, or else narrow ones. Threads that shared
// narrow levels would each start before the facts that they need had arrived.
typedef struct Stage {
  size_t first, end;
  bool wide;
} Stage;

typedef struct Sweeper {
  const Graph *graph;
  Budget *budget;
  unsigned threads;
  size_t words; // of a set of states
  VECTOR(Stage) stages;
} Sweeper;

typedef struct Sweep {
  Quorum needed;
  bool backwards; // against the search order
  uint64_t *open, *set;
} Sweep;

typedef struct SweepTally {
  uint64_t work; // about the number of edges read
  bool moved;
} SweepTally;

// For sets that other threads change during a sweep.
static inline uint64_t shared_word(const uint64_t *set, size_t word) {
  return __atomic_load_n(&set[word], __ATOMIC_RELAXED);
}

static inline bool shared_has(const uint64_t *set, StateId state) {
  return shared_word(set, state / 64) >> state % 64 & 1;
}

static inline void shared_add(uint64_t *set, size_t member) {
  uint64_t *word = &set[member / 64];
  __atomic_fetch_or(word, UINT64_C(1) << member % 64, __ATOMIC_RELAXED);
}

// The states of a word that are below the limit.
static inline uint64_t states_below(uint32_t limit, size_t word) {
  if (word != limit / 64)
    return word < limit / 64 ? UINT64_MAX : 0;
  return (UINT64_C(1) << limit % 64) - 1;
}

// Fetches the edges of some states of a word. The processor streams a dense word by itself. GCC
// drops a call to a function that only prefetches.
__attribute__((always_inline)) static inline void sweep_prefetch(const Graph *graph, size_t word,
                                                                 uint64_t states) {
  uint64_t left = states & states_below(graph->expanded, word);
  // One state for each group of four, whose rows lie side by side.
  const uint64_t ones = UINT64_C(0x1111111111111111);
  uint64_t groups = (left | left >> 1 | left >> 2 | left >> 3) & ones;
  if ((groups >> 4) * ones >> 60 > 8) // their number, leaving out one so that it fits
    return;
  for (; groups; groups &= groups - 1) {
    unsigned bit = __builtin_ctzll(groups);
    bit += __builtin_ctzll(left >> bit);
    __builtin_prefetch(graph->targets + graph_first_edge(graph, word * 64 + bit));
  }
}

// False if the budget refuses. The caller clears the sweeper either way.
bool sweeper_init(Sweeper *sweeper, const Graph *graph, Budget *budget, unsigned threads);
void sweeper_clear(Sweeper *sweeper);

// Gives each word of a set of states to one call of the task, in runs, roughly in the search order
// or against it, and adds up the tallies. Stops short if the budget is spent.
typedef SweepTally (*SweepTask)(const void *context, size_t first_word, size_t end_word);
SweepTally sweep_words(const Sweeper *sweeper, bool backwards, SweepTask task, const void *context);

// The same for tasks that do not see each other's results, so that narrow levels can be shared too.
void sweep_unordered(const Sweeper *sweeper, SweepTask task, const void *context);

// The states with a successor in the set. Release the result with budget_free. NULL if the budget
// runs out.
uint64_t *sweep_next(const Sweeper *sweeper, const uint64_t *set);

// Moves states from `open` into `set`: each that has the needed successors there, and perhaps some
// that come to have them on the way. Stops short if the budget is spent.
SweepTally sweep_until(const Sweeper *sweeper, Sweep sweep);

// Prepares a series of sweeps: chooses the first one's direction, and may move some states. Returns
// the work done, which is at most that of a fixed number of sweeps.
uint64_t sweep_begin(const Sweeper *sweeper, Sweep *sweep);
