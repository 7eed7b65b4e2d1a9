// The textbook worklist needs the predecessors, which cost several passes over the edges to build
// and are then read at random. A sweep sees its own results, so it carries a fact along any path
// that keeps to its direction. Sweeps alternate with and against the search order, and most
// fixpoints close in a few. The worklist takes over only once they have cost a fixed multiple of
// the graph's size, which keeps the worst case linear.
#include "graph/fixpoint.h"

#include "graph/sets.h"
#include "graph/transpose.h"

#include <glib.h>

enum {
  SWEEP_ALLOWANCE = 16, // readings of the graph
  SWEEP_ALLOWANCE_TRANSPOSED = 4,
  POLL_STATES = 4096,
};

struct Solver {
  Sweeper sweeper;
  Transposition predecessors; // built when a fixpoint first asks
};

Solver *solver_new(const Graph *graph, Budget *budget, unsigned threads) {
  Solver *solver = budget_alloc(budget, 1, sizeof *solver);
  if (solver && sweeper_init(&solver->sweeper, graph, budget, threads))
    return solver;
  solver_free(solver);
  return NULL;
}

void solver_free(Solver *solver) {
  if (!solver)
    return;
  transposition_clear(&solver->predecessors, solver->sweeper.budget);
  sweeper_clear(&solver->sweeper);
  budget_free(solver->sweeper.budget, solver);
}

const Sweeper *solver_sweeper(const Solver *solver) {
  return &solver->sweeper;
}

uint64_t *solver_next(Solver *solver, const uint64_t *set) {
  return sweep_next(&solver->sweeper, set);
}

typedef struct Count {
  const Graph *graph;
  Sweep sweep;
  uint32_t *missing; // for each open state, how many more of its edges must lead into the set
} Count;

static SweepTally count_missing(const void *context, size_t first, size_t end) {
  const Count *count = context;
  const Graph *graph = count->graph;
  for (size_t state = first * 64; state < MIN(end * 64, graph->expanded); state++) {
    if (!bitset_has(count->sweep.open, state))
      continue;
    const StateId *targets = graph->targets + graph_first_edge(graph, state);
    uint32_t degree = graph_degree(graph, state);
    uint32_t outside = 0;
    for (uint32_t i = 0; i < degree; i++)
      outside += !bitset_has(count->sweep.set, targets[i]);
    count->missing[state] = count->sweep.needed == EVERY_SUCCESSOR ? outside : outside == degree;
  }
  return (SweepTally){0};
}

static void admit(Sweep sweep, StateId state, StateId *queue, size_t *count) {
  bitset_remove(sweep.open, state);
  bitset_add(sweep.set, state);
  queue[(*count)++] = state;
}

// Clarke, Emerson and Sistla's algorithm, with a counter for each state in place of components.
static bool propagate(const Solver *solver, Sweep sweep, uint32_t *missing, StateId *queue) {
  const Transposition *predecessors = &solver->predecessors;
  sweep_unordered(&solver->sweeper, count_missing, &(Count){solver->sweeper.graph, sweep, missing});
  if (budget_spent(solver->sweeper.budget))
    return false;
  size_t count = 0;
  for (StateId state = 0; state < solver->sweeper.graph->expanded; state++)
    if (bitset_has(sweep.open, state) && missing[state] == 0)
      admit(sweep, state, queue, &count);
  for (size_t at = 0; at < count; at++) {
    if (at % POLL_STATES == 0 && budget_spent(solver->sweeper.budget))
      return false;
    const uint64_t *row = &predecessors->starts[queue[at]];
    for (uint64_t edge = row[0]; edge < row[1]; edge++) {
      StateId source = predecessors->sources[edge];
      if (bitset_has(sweep.open, source) &&
          (sweep.needed == SOME_SUCCESSOR || --missing[source] == 0))
        admit(sweep, source, queue, &count);
    }
  }
  return true;
}

static bool finish_by_worklist(Solver *solver, Sweep sweep) {
  Budget *budget = solver->sweeper.budget;
  if (!solver->predecessors.starts &&
      !transposition_build(&solver->predecessors, solver->sweeper.graph, budget,
                           solver->sweeper.threads))
    return false;
  uint32_t *missing = budget_alloc(budget, solver->sweeper.graph->states, sizeof *missing);
  StateId *queue = budget_alloc(budget, solver->sweeper.graph->states, sizeof *queue);
  bool finished = missing && queue && propagate(solver, sweep, missing, queue);
  budget_free(budget, missing);
  budget_free(budget, queue);
  return finished;
}

bool solver_until(Solver *solver, Quorum needed, uint64_t *open, uint64_t *set) {
  if (!set_size(set, solver->sweeper.words))
    return true; // every state has a successor, so none has all of them in an empty set

  Sweep sweep = {.needed = needed};
  sweep.open = open;
  sweep.set = set;
  sweep_begin(&solver->sweeper, &sweep);
  uint64_t allowance = (solver->sweeper.graph->edges + solver->sweeper.graph->states) *
                       (solver->predecessors.starts ? SWEEP_ALLOWANCE_TRANSPOSED : SWEEP_ALLOWANCE);
  for (uint64_t work = 0; work < allowance; sweep.backwards = !sweep.backwards) {
    SweepTally tally = sweep_until(&solver->sweeper, sweep);
    if (budget_spent(solver->sweeper.budget))
      return false;
    if (!tally.moved)
      return true;
    work += tally.work;
  }
  return finish_by_worklist(solver, sweep);
}

// A state has all its successors in the set if it has none outside.
uint64_t *solver_round(Solver *solver, Quorum needed, uint64_t *open, uint64_t *set) {
  size_t states = solver->sweeper.graph->states;
  bool every = needed == EVERY_SUCCESSOR;
  if (every)
    set_complement(set, states);
  uint64_t *moved = solver_next(solver, set);
  if (every)
    set_complement(set, states);
  if (!moved)
    return NULL;
  if (every)
    set_complement(moved, states);
  for (size_t i = 0; i < solver->sweeper.words; i++) {
    moved[i] &= open[i];
    open[i] ^= moved[i];
    set[i] |= moved[i];
  }
  return moved;
}
