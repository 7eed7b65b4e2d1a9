// The inside of a Space, for the files that implement space.h.
#pragma once

#include "space/crew.h"
#include "space/scout.h"
#include "space/spread.h"

// What one thread has counted.
typedef struct Tally {
  alignas(64) uint64_t transitions;
  uint64_t deadlocks;
  int64_t *maxima, *slot_maxima;
  int64_t sum_maximum;
} Tally;

struct Space {
  Crew crew;
  Edges edges;
  Model *model;
  SpaceOptions options;
  Arena arena;
  SpaceStatus status;
  Graph graph;
  IndexVector levels; // the first state of each
  uint64_t transitions, deadlocks;
  Tally *tallies;
  atomic_bool *fired;

  Observer observer;          // the watches, each TERM_FALSE once it has been met, then the maxima
  uint32_t watching, retired; // the watches not yet met, and those met but still in its code
  atomic_bool *sighted, any_sighted;
  StateId *watch_states, error_state;
  int64_t progress_due;
  uint64_t pause; // the number of states at which space_explore returns
  bool settled;   // the successors of the states being expanded are stored, and no edges are kept
  Scout *scout;   // NULL until the search is deep
  Spread *spread; // NULL unless this is one rank of several; all else is then of its own states

  int64_t *values, *other_values;
};

// space_new with a given set of kernels.
Space *space_new_with(Model *model, const SpaceOptions *options, const Kernels *kernels);

// Stores the roots, and returns SPACE_PAUSED or a final status.
SpaceStatus space_seed(Space *space);

// Sets *state to the least state of the range in which the condition holds, or to NO_STATE.
SpaceStatus space_find_least(Space *space, Term condition, StateId first, StateId end,
                             StateId *state);

// Whether the first state is less than the second, by slot values.
bool space_precedes(Space *space, StateId state, StateId other);
bool space_values_precede(const Space *space, const int64_t *values, const int64_t *others);

// The transitions and deadlocks that the threads have counted so far.
SpaceCounts space_tallied(const Space *space);

static inline bool space_leads(const Space *space) {
  return space->spread && space->spread->leading;
}

static inline StateId space_level_end(const Space *space, uint32_t level) {
  return level + 1 < space->levels.count ? space->levels.items[level + 1] : space->graph.states;
}
