// Whether linear equations have a rational solution within bounds that come and go: the simplex
// method of Dutertre and de Moura (2006), with the pivots of the dual method, which keep the
// solution cheap. The tableau is exact, in integers. Floating point only chooses pivots.
#pragma once

#include "model/nullspace.h"
#include "model/range.h"

typedef struct Simplex Simplex;

typedef enum {
  SIMPLEX_SOLVED,
  SIMPLEX_CONFLICT,
  SIMPLEX_TIRED,
  SIMPLEX_BROKEN, // a number grew too large, or the budget refused; until the next reset
} SimplexAnswer;

// NULL if the budget refuses.
Simplex *simplex_new(Budget *budget);
void simplex_free(Simplex *simplex);

// Forgets all variables.
void simplex_reset(Simplex *simplex);

// The steps taken so far, each of about constant time.
uint64_t simplex_work(const Simplex *simplex);

// These return a new variable, which has no bounds; the first is 0. If that breaks the simplex, the
// number means nothing, but may be used. A sum names earlier variables, each once, in any order.
uint32_t simplex_add_unknown(Simplex *simplex, double cost);
uint32_t simplex_add_sum(Simplex *simplex, WeightedSum sum);

// Narrows the bounds. False, for a conflict, if that would leave no value.
bool simplex_bound(Simplex *simplex, uint32_t variable, Range range, uint32_t reason);
Range simplex_bounds(const Simplex *simplex, uint32_t variable);

// Undoing takes back the bounds that were set since the mark. Variables stay.
size_t simplex_mark(const Simplex *simplex);
void simplex_undo(Simplex *simplex, size_t mark);

// Is tired once simplex_work has reached the limit.
SimplexAnswer simplex_solve(Simplex *simplex, uint64_t limit);

// After a conflict: the reasons of bounds that cannot hold together. They are incomplete if the
// budget has refused.
const IndexVector *simplex_reasons(const Simplex *simplex);

// The nearest to the variable's value in the solution.
double simplex_value(const Simplex *simplex, uint32_t variable);
