// The two operations on sets of states from which all of CTL is made: one step backwards, and the
// least fixpoint of such steps. Each takes time linear in the graph. Functions that return false or
// NULL have left the budget spent.
#pragma once

#include "graph/sweep.h"

typedef struct Solver Solver;

// The graph must outlive the solver. An unexpanded state is in no result of solver_next, and
// solver_until never moves it, so both give lower sets on a partial graph. For an upper set, add
// the unexpanded states to the result of solver_next, or the open ones to `set` beforehand.
Solver *solver_new(const Graph *graph, Budget *budget, unsigned threads);
void solver_free(Solver *solver);
const Sweeper *solver_sweeper(const Solver *solver);

// The states with a successor in the set. Release the result with budget_free.
uint64_t *solver_next(Solver *solver, const uint64_t *set);

// Moves states from `open` into `set` for as long as one has some, or all, of its successors there.
// So `set` becomes E(open U set) or A(open U set). The two must be disjoint.
bool solver_until(Solver *solver, Quorum needed, uint64_t *open, uint64_t *set);

// One synchronous round of solver_until, as a textbook has it: moves just the states that have the
// needed successors in the set as it is now, and returns them. Release the result with budget_free.
// The graph must be whole.
uint64_t *solver_round(Solver *solver, Quorum needed, uint64_t *open, uint64_t *set);
