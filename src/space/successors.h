// One thread's successors on their way into the store. They wait in a buffer of bounded size, a key
// for each node that their action touched; a flush interns the leaves, writes the ids into their
// parents' keys, and so on up to the roots, which go to a sink.
#pragma once

#include "space/code.h"
#include "space/store.h"

// Where the ids of consecutive keys belong in their parents' keys.
typedef struct Destination {
  uint64_t *words;
  uint32_t count, shift;
} Destination;

typedef struct Tier {
  uint64_t *low, *high;
  uint32_t count;
  Destination *destinations;
  uint32_t destination_count;
} Tier;

// Successors of one action, in the order of Successors.origins.
typedef struct Run {
  uint32_t action, count;
} Run;

typedef struct Successors Successors;

// Takes up to PROBE_KEYS root keys, of the successors from Successors.taken on. False if the store
// must grow first.
typedef bool (*Sink)(Successors *successors, const Keys *keys);

struct Successors {
  Store *store;
  Sink sink;
  void *context; // the sink's
  Tier tiers[MAX_TIERS];
  uint32_t waiting, capacity; // keys, in all tiers together
  uint64_t **targets;         // for each word, where the action in hand writes it
  uint64_t *opened, serial;   // for roam_emit: the successor that last copied each node
  uint32_t *ids;
  uint8_t *marks; // of the roots that wait
  Recent recent_parts, recent_roots;

  size_t made, taken; // in this batch
  // If `traced`, the row that each successor of this batch came from, and its action.
  bool traced;
  IndexVector origins;
  VECTOR(Run) runs;
  IndexVector states; // filled by successors_store
};

typedef enum { BATCH_DONE, BATCH_FULL, BATCH_OUTGROWN, BATCH_EXHAUSTED } BatchOutcome;

// False if the budget refuses.
bool successors_init(Successors *successors, Store *store, uint32_t most_touches);
void successors_clear(Successors *successors);

// Starts a batch, and drops what an abandoned one left.
void successors_begin(Successors *successors, Sink sink, void *context, bool traced);

// Adds the successors by one action of the frame's rows.
BatchOutcome successors_add(Successors *successors, const Code *code, const Instruction *emit,
                            const Frame *frame, uint32_t action, uint8_t mark);
BatchOutcome successors_flush(Successors *successors);

// The sink that adds them to the store. No traced batch may follow an untraced one, which leaves
// the cache without its ids.
bool successors_store(Successors *successors, const Keys *keys);

typedef struct RowCounts {
  uint64_t of[MAX_ROWS];
} RowCounts;

// A traced batch's successors come action by action, so a counting sort by row keeps each row in
// that order. This counts them.
static inline void successors_count_by_row(const Successors *successors, uint32_t rows,
                                           RowCounts *counts) {
  const uint32_t *origins = successors->origins.items;
  memset(counts->of, 0, rows * sizeof *counts->of);
  for (size_t i = 0, made = successors->made; i < made; i++)
    counts->of[origins[i]]++;
}

// These write each row's from its number in `next` on, once they are stored.
static inline void successors_deal(const Successors *successors, RowCounts *next,
                                   StateId *targets) {
  const uint32_t *origins = successors->origins.items;
  const StateId *states = successors->states.items;
  for (size_t i = 0, made = successors->made; i < made; i++)
    targets[next->of[origins[i]]++] = states[i];
}

static inline void successors_deal_with_actions(const Successors *successors, RowCounts *next,
                                                StateId *targets, uint32_t *actions) {
  const uint32_t *origins = successors->origins.items;
  const StateId *states = successors->states.items;
  for (size_t run = 0, i = 0, runs = successors->runs.count; run < runs; run++) {
    const Run taken = successors->runs.items[run];
    for (size_t end = i + taken.count; i < end; i++) {
      uint64_t edge = next->of[origins[i]]++;
      actions[edge] = taken.action;
      targets[edge] = states[i];
    }
  }
}
