// The state equation of a token net: the marking is the start plus the moves' changes, each as
// often as it has fired. Every reachable state solves it. Terms that no piles stand for are free in
// their ranges.
#pragma once

#include "equation/pile_form.h"
#include "equation/simplex.h"

typedef struct BalanceSheet BalanceSheet;

// NULL if the budget refuses. It borrows the forms.
BalanceSheet *balance_new(PileForms *forms);
void balance_free(BalanceSheet *balance);

// All that it has done.
Work balance_work(const BalanceSheet *balance);

// A conflict means that no reachable state meets the condition, unless the budget is spent. A
// solution has few firings, and no siphon or trap rules it out. Each call starts afresh.
SimplexAnswer balance_solve(BalanceSheet *balance, Term condition, Work allowed);

// Of the solution, by move; rounded up if no whole numbers were found soon.
const int64_t *balance_firings(const BalanceSheet *balance);
