// The inside of a local search: a stack of tasks, each asking about an operand of the one below.
#pragma once

#include "local/oracle.h"
#include "local/search.h"

typedef struct LocalTask LocalTask;

// Does a bounded piece of the task on top, and may put another above it.
typedef bool LocalStep(LocalSearch *search, LocalTask *task);

// To settle one subgoal in some states.
struct LocalTask {
  LocalStep *step; // NULL once it is over
  Subgoal *subgoal;
  IndexVector sources;
  IndexVector asked; // of an operand
  Work deadline;
  uint32_t forays; // those in use by this task and the ones below it

  bool goal_first; // SUBGOAL_BOTH

  // SUBGOAL_NEXT asks of every source's first successor, then of every second one, and so on.
  IndexVector askers;
  uint32_t cursor, rank, widest, offset, span;

  // The untils
  bool consults;
  Work credited;   // the oracle, for the work until then
  Work stake;      // for an operand in one state
  uint32_t stride; // the goal is tried in one batch of this many, and where a path ends
  uint32_t batches, grouped_sources;
  size_t next_settling;
};

struct LocalSearch {
  Dependencies *graph;
  LocalOracle oracle;
  GRand *random;
  LocalTask tasks[MOST_SUBGOAL_HEIGHT];
  Foray forays[MOST_SUBGOAL_HEIGHT];
  uint32_t height;
  IndexVector successors;
};

static inline uint32_t local_draw(const LocalSearch *search, uint32_t bound) {
  return (uint32_t)g_rand_int_range(search->random, 0, (gint32)bound);
}

static inline Work local_work_left(const LocalSearch *search, const LocalTask *task) {
  Work now = dependency_work(search->graph);
  return task->deadline > now ? task->deadline - now : 0;
}

static inline bool local_is_open(const LocalTask *task, StateId state) {
  return subgoal_truth(task->subgoal, state) == TRUTH_UNKNOWN;
}

static inline bool local_append(const LocalSearch *search, IndexVector *states, StateId state) {
  return vector_push(search->graph->model->budget, states, state);
}

// Puts a task on top for the states in which a glance is not enough.
bool local_ask(LocalSearch *search, Signed which, const IndexVector *states, Work share);

// Expands the states, and glances at the subgoal in their successors.
bool local_look_ahead(LocalSearch *search, const IndexVector *states, Subgoal *subgoal);

// The truth of `EX which` by what is known.
Truth local_some_successor(const LocalSearch *search, Signed which, StateId state);

// The first step for either kind of until.
LocalStep local_begin_until;
