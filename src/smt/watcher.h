// A thread that interrupts Z3 when the budget is spent, since Z3 has no callback to poll it from.
#pragma once

#include "base/budget.h"

#include <pthread.h>
#include <z3.h>

typedef struct Watcher Watcher;

// NULL, with the budget spent, if there is no memory or no thread to be had.
Watcher *watcher_new(Budget *budget, Z3_context context);
void watcher_free(Watcher *watcher);

// Only between these two does it read the budget or interrupt. It also interrupts once the worker
// has had that many seconds of processor time, unless that is 0. The second says whether it
// has interrupted.
void watcher_begin(Watcher *watcher, pthread_t worker, double seconds);
bool watcher_end(Watcher *watcher);

// See smt_spent.
bool watcher_budget_spent(Budget *budget);
