// What the analysis of one model needs throughout: scratch memory, one associative table, and a way
// to report errors and to give up.
//
// When the budget refuses or a limit is passed, these functions do not return: they jump to `exit`.
// So all that the analysis allocates must be reachable from its context, never from a local alone.
#pragma once

#include "base/arena.h"
#include "base/diagnostic.h"
#include "base/vector.h"

#include <setjmp.h>
#include <stdnoreturn.h>

typedef struct Sema {
  Budget *budget;
  Diagnostics *diagnostics; // borrowed
  Arena arena;
  GString *text; // for building one string at a time
  struct Entry *entries;
  size_t entry_count, entry_capacity;
  Span at;      // what is being worked on, for refusals that have no better position
  bool failed;  // an error has been reported
  bool dropped; // the latest error repeated an earlier one, so it takes no hint
  jmp_buf exit;
} Sema;

void sema_init(Sema *sema, Budget *budget, Diagnostics *diagnostics);
void sema_clear(Sema *sema);

noreturn void sema_stop(Sema *sema);

// Stops unless the budget has granted what was asked of it.
static inline void sema_need(Sema *sema, bool granted) {
  if (!granted)
    sema_stop(sema);
}

#define sema_push(sema, vector, ...)                                                               \
  sema_need(sema, vector_push((sema)->budget, vector, __VA_ARGS__))

// Zeroed memory in the given arena, or in the scratch arena.
void *sema_alloc_in(Sema *sema, Arena *arena, size_t count, size_t size);
#define sema_new(sema, Item, count)                                                                \
  ((Item *)sema_alloc_in(sema, &(sema)->arena, count, sizeof(Item)))

// Empties `text` and returns it; copies it into an arena.
GString *sema_begin_text(Sema *sema);
const char *sema_keep_text(Sema *sema, Arena *arena);

// For text that unfolding repeats: stops once the budget could not keep what has been built.
void sema_afford_text(Sema *sema);

// The table maps an owner, which is any address, and a number to a pointer that starts as NULL.
void *sema_get(const Sema *sema, const void *owner, uint64_t key);
void sema_put(Sema *sema, const void *owner, uint64_t key, const void *value);

// These make `more` new entries, and one that is wanted a little later, cheaper.
void sema_reserve(Sema *sema, size_t more);
void sema_prefetch(const Sema *sema, const void *owner, uint64_t key);

// A pointer's home that never moves, so that it can own further keys: a node of a trie.
void **sema_cell(Sema *sema, const void *owner, uint64_t key);

// True just once for each node of the tree.
bool sema_first_visit(Sema *sema, const void *node);

// Whether another item of the list has had this name. The list and the item are any addresses.
bool sema_repeats(Sema *sema, const void *list, const void *item, const char *name);

// Code is unfolded many times, so only the first error at each position is kept.
void sema_error(Sema *sema, Span span, const char *format, ...) G_GNUC_PRINTF(3, 4);
void sema_hint(Sema *sema, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Reports that there are more than `limit` of something, and stops.
noreturn void sema_refuse(Sema *sema, Span span, const char *what, uint64_t limit,
                          const char *unit);
