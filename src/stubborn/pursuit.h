// A search for one goal that fires only stubborn sets. Any number of them share one atlas.
#pragma once

#include "base/heap.h"
#include "space/atlas.h"
#include "stubborn/requisite.h"

typedef struct Sighting {
  StateId state;
  uint32_t parent, action;
  uint32_t depth : 31, expanded : 1;
} Sighting;

// All zeros is one that has not begun.
typedef struct Pursuit {
  Requisite *goal;
  int64_t greatest; // so far, if the goal is a rise
  bool dives;       // mostly takes the states nearest to the goal; else it is breadth first

  VECTOR(Sighting) sightings;
  VECTOR(uint64_t) seen; // a bit for each state
  size_t oldest;         // those before it are expanded
  size_t ranked;         // those before it are expanded, or in the heap
  Heap heap;
  AtlasGauge *distance;
  uint64_t batches, expanded, enabled, fired, work;
} Pursuit;

typedef struct Pursuer Pursuer;

// NULL if the budget is spent, or the model does not suit.
Pursuer *pursuer_new(Model *model);
void pursuer_free(Pursuer *pursuer);
Requisites *pursuer_requisites(Pursuer *pursuer);

// All that it has done, in about nanoseconds.
uint64_t pursuer_work(const Pursuer *pursuer);

// Forgets any earlier search. False if the budget refuses.
bool pursuit_begin(Pursuer *pursuer, Pursuit *pursuit, Requisite *goal);
void pursuit_clear(Pursuer *pursuer, Pursuit *pursuit);

typedef enum {
  PURSUIT_GOES_ON,
  PURSUIT_FOUND,     // by a shortest trace, unless it dives
  PURSUIT_EXHAUSTED, // no goal is nearer than the horizon
  PURSUIT_FAILED,    // and so will every other of this pursuer
} PursuitOutcome;

// Expands some states, for at most about that much work. The horizon is UINT32_MAX for one that
// dives. A trace is valid until the next call.
PursuitOutcome pursuit_advance(Pursuer *pursuer, Pursuit *pursuit, uint64_t work, uint32_t horizon,
                               Trace *trace);
