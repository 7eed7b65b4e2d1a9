// The memory, time and patience that one run may spend, and the allocator that counts against it.
// Whatever grows with states or with unfolding is allocated here. Functions are thread-safe.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { BUDGET_LEFT, BUDGET_MEMORY, BUDGET_TIME, BUDGET_INTERRUPTED } BudgetState;

typedef struct Budget {
  struct Budget *parent; // or NULL
  size_t limit;
  int64_t deadline;  // on GLib's monotonic clock; 0: none
  int64_t held_back; // by this much the deadline has been brought forward
  atomic_size_t used;
  atomic_int state;
  atomic_bool spoiled;
  atomic_long failure_countdown; // for tests: the allocation that takes this to 0 fails
} Budget;

// Zero bytes means most of what the machine, the container and `ulimit -v` allow; zero seconds
// means no deadline.
void budget_init(Budget *budget, size_t bytes, double seconds);

// What is allocated already stays so. No other thread may be using the budget.
void budget_set_limit(Budget *budget, size_t bytes);

// For work that may fail without ending the run. Its memory also counts against the parent, whose
// interruption it shares; a refusal leaves only itself spent.
void budget_init_within(Budget *budget, Budget *parent, size_t bytes);

// Takes the parent's deadline as it is now.
void budget_follow(Budget *budget);

// Starts a new piece of work with its own deadline, whatever stopped the last one.
void budget_renew(Budget *budget, double seconds);

// Safe in a signal handler.
void budget_interrupt(Budget *budget);

// Whether work must stop. Reads the clock, so poll it every few thousand steps, not every step.
// Once true it stays true, but allocations that fit still succeed, so that results can be reported.
bool budget_spent(Budget *budget);

// Why work stopped, without reading the clock.
BudgetState budget_state(const Budget *budget);

// The same as a phrase, for work that has stopped short.
const char *budget_obstacle(const Budget *budget);

// Marks the budget as spent, for a caller that can tell that what it needs will not fit.
void budget_exhaust_memory(Budget *budget);

// The same, after a refusal that has left a meaningless value in use, such as a term. Nothing then
// lets that work go on.
void budget_spoil(Budget *budget);

// Lets work go on after a refused allocation, once the caller has freed something or wants less.
void budget_recover_memory(Budget *budget);

// The same, even if it is spoiled, for work that uses nothing of what came before.
void budget_start_afresh(Budget *budget);

// Brings the deadline forward by a tenth of the time that is left, and puts it back, which lets
// work go on. Neither may be called while other threads use the budget.
void budget_hold_back_time(Budget *budget);
void budget_release_time(Budget *budget);

// Zeroed and aligned to a cache line; large blocks lie on huge pages and cost nothing until they
// are touched. A refusal returns NULL and leaves the budget spent.
void *budget_alloc(Budget *budget, size_t count, size_t size);

// As realloc, with any new part zeroed. On a refusal the block stays valid.
void *budget_resize(Budget *budget, void *block, size_t count, size_t size);

// Says that the bytes from `first` to `end` of a block that is filled in order have been taken, so
// that the page `lead` pages on can be made ready. Threads that reach a fresh huge page together
// would each clear one, and all but one would be thrown away.
void budget_look_ahead(void *block, size_t first, size_t end, unsigned lead);

void budget_free(Budget *budget, void *block);
