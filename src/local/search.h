// Attempts to settle a CTL subgoal by exploring only what it depends on, as in the dependency
// graphs of Dalsgaard et al., "A distributed fixed-point algorithm for extended dependency graphs",
// 2018. Here each subgoal is asked of many states at once, which suits the batch engine, and gets a
// limited share of the work, so that no search that cannot end holds up the one that encloses it.
// Shares and orders of search are drawn afresh each time, and findings outlive the attempt.
#pragma once

#include "local/dependency.h"

typedef struct LocalSearch LocalSearch;

// NULL if the budget refuses. Each seed gives other attempts.
LocalSearch *local_search_new(Dependencies *graph, uint32_t seed);
void local_search_free(LocalSearch *search);

// Drops the attempt in hand and begins one that stops after about this much work. No subgoal may
// be added while it is in use. False as in dependency.h, as is the next.
bool local_search_begin(LocalSearch *search, Signed which, const IndexVector *states, Work share);

// Goes on until the attempt is over, or dependency_work reaches the limit.
bool local_search_run(LocalSearch *search, Work limit);
bool local_search_is_over(const LocalSearch *search);
