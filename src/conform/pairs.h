// What the model says of each pair of a reachable state and an action instance. States are numbered
// breadth first, the initial ones first, in the same way for any number of threads.
#pragma once

#include "result/conformance.h"
#include "space/space.h"

// One right answer. A pair that has none must be refused.
typedef struct PairEdge {
  uint32_t instance;
  uint32_t action; // of the model
  StateId target;
} PairEdge;

typedef struct PairEdges {
  const PairEdge *items;
  uint32_t count;
} PairEdges;

typedef struct Pairs {
  Model *model;
  const ActionInstance *instances;
  uint32_t instance_count;
  uint32_t start_count;
  uint32_t state_count; // the pairs are of the states below this

  // Greater than state_count only if the search was cut short. Edges may then lead to the states in
  // between, and starts may be among them. Their values are known, but not their edges.
  uint32_t known_count;

  uint64_t *rows; // where each state's edges begin, and the last one's end
  PairEdge *edges;
  StateId *parents; // a predecessor on a shortest trace; NO_STATE for a start

  Space *space;
  StateId *ids;           // in the space
  StateId *sorted_starts; // by their values
  int64_t *scratch;       // for two states
} Pairs;

// Fills in the rest of pairs that have their model and instances, from a space that has kept edges
// and actions and must outlive them. They get at most `most_states` states. False if the budget
// refuses. Either way the caller clears.
bool pairs_build(Pairs *pairs, Space *space, const uint32_t *instance_of_action,
                 uint32_t most_states);

// For pairs_find_start. False if the budget is spent.
bool pairs_sort_starts(Pairs *pairs);
void pairs_clear(Pairs *pairs);

// For a long pass that has done so many items: false if the budget is spent, which it asks now and
// then.
static inline bool pairs_may_go_on(const Pairs *pairs, uint32_t done) {
  enum { ITEMS_A_POLL = 4096 };
  return (done + 1) % ITEMS_A_POLL || !budget_spent(pairs->model->budget);
}

// By instance, and within one instance by action. The state is below state_count.
static inline PairEdges pairs_edges(const Pairs *pairs, StateId state) {
  return (PairEdges){pairs->edges + pairs->rows[state],
                     (uint32_t)(pairs->rows[state + 1] - pairs->rows[state])};
}

// Those of one instance, by bisection. Only a Kripke structure can have more than one.
PairEdges pairs_answers(const Pairs *pairs, StateId state, uint32_t instance);

void pairs_values(const Pairs *pairs, StateId state, int64_t *values);

// The start, or the target of one of the edges, that has these values; else NO_STATE.
StateId pairs_find_start(const Pairs *pairs, const int64_t *values);
StateId pairs_find_target(const Pairs *pairs, PairEdges edges, const int64_t *values);

// A shortest trace to the state, in the arena. NULL if the budget refuses.
const Trace *pairs_trace(const Pairs *pairs, StateId state, Arena *arena);
