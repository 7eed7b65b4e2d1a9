// Conjunctions and disjunctions of linear constraints over integers, on a simplex. The search
// splits only a disjunction that the solution in hand violates, and after a conflict jumps back to
// the last split that had a part in it (Prosser, 1993).
#pragma once

#include "equation/simplex.h"

typedef struct Dilemma Dilemma;

// Constraints and sums are known by number. Once the budget has refused, the numbers mean nothing,
// but may be used.
enum { CONSTRAINT_FALSE, CONSTRAINT_TRUE };

// NULL if the budget refuses. It borrows the simplex, whose own bounds must have the reason 0.
Dilemma *dilemma_new(Budget *budget, Simplex *simplex);
void dilemma_free(Dilemma *dilemma);

// Forgets everything, and resets the simplex.
void dilemma_reset(Dilemma *dilemma);

// The steps taken so far, with those of the simplex.
uint64_t dilemma_work(const Dilemma *dilemma);

// Copies a sum of the simplex's variables, which becomes a row only if it comes to matter.
uint32_t dilemma_sum(Dilemma *dilemma, WeightedSum sum);

uint32_t dilemma_within(Dilemma *dilemma, uint32_t sum, Range range);
uint32_t dilemma_both(Dilemma *dilemma, uint32_t left, uint32_t right);
uint32_t dilemma_either(Dilemma *dilemma, uint32_t left, uint32_t right);

// From now on the constraint must hold. The search goes on from where it was.
void dilemma_require(Dilemma *dilemma, uint32_t constraint);

// A conflict means that there is no solution in integers; a solution, which is the simplex's, may
// have fractions. Is tired once dilemma_work has reached the limit. Only a solution may be followed
// by anything but a reset.
SimplexAnswer dilemma_solve(Dilemma *dilemma, uint64_t limit);
