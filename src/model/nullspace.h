// Integer solutions of sparse homogeneous linear equations. The effort is capped in proportion to
// their size, and solutions that need more, or more than 64 bits, are left out.
// An unknown that is in n equations can take n^2 steps, so the cap bites from a few thousand.
#pragma once

#include "base/arena.h"
#include "base/vector.h"

typedef struct Summand {
  uint32_t index; // first, for compare_indices
  int64_t weight; // neither 0 nor INT64_MIN
} Summand;

// The indices ascend, the weights have no common divisor, and the first is positive.
typedef struct WeightedSum {
  const Summand *summands;
  uint32_t count;
} WeightedSum;

typedef struct WeightedSums {
  VECTOR(WeightedSum) list;
  bool complete; // nothing was left out
} WeightedSums;

// `(Equations){.budget = budget, .unknowns = n}` has no equation.
typedef struct Equations {
  Budget *budget;
  uint32_t unknowns;
  VECTOR(Summand) summands;
  IndexVector ends; // of each equation's summands
} Equations;

// All functions return false if the budget is spent.

// Adds to the equation in hand, which may name an unknown once. A weight of 0 is ignored.
bool equations_add(Equations *equations, uint32_t unknown, int64_t weight);

// Says that the summands added since the last call come to 0.
bool equations_close(Equations *equations);
void equations_clear(Equations *equations);

// These two fill in an empty *sums, whose list the caller frees, with summands in the arena.

// Linearly independent solutions. If they are complete, all others are rational combinations.
bool nullspace_basis(const Equations *equations, Arena *arena, WeightedSums *sums);

// Solutions with no negative weight. If they are complete, they are those with minimal sets of
// unknowns, of which all others are combinations with no negative factor.
bool nullspace_positive(const Equations *equations, Arena *arena, WeightedSums *sums);
