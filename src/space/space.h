// A model's state space, explored breadth first, in batches, on all threads. Everything that it
// reports, except the ids of states, is the same for any number of threads, unless the budget cuts
// the search short. Functions that return false or NULL have left the budget spent.
#pragma once

#include "model/model.h"
#include "space/graph.h"
#include "space/ranks.h"

typedef struct Space Space;

typedef struct SpaceCounts {
  uint64_t states, transitions, deadlocks;
  uint32_t depth;
} SpaceCounts;

typedef struct SpaceOptions {
  unsigned threads;
  bool keep_edges;
  bool keep_actions;  // with the edges
  bool measure_slots; // of a net: for space_slot_maximum and space_sum_maximum

  // Conditions to look out for: a violated invariant, a deadlock, an error in a formula.
  const Term *watches;
  uint32_t watch_count;

  // Terms whose greatest values are wanted.
  const Term *maxima;
  uint32_t maximum_count;

  // If there are any, these distinct states are the roots, in this order, in place of the initial
  // states.
  const int64_t *const *roots;
  uint32_t root_count;
  uint32_t origin_count; // unless 0, Graph.roots; the other roots are reachable, and may repeat

  // Unless NULL, the space is spread over these ranks, of which this is rank 0 and which have no
  // other space. It then has no edges and no roots but the initial states. Its only ids are those
  // of the watch and error states; space_label, space_nearest, space_visit_steps and
  // space_edge_action are not for it. Its Graph has the totals, which past 2^31 grow only by one
  // for each level, so that space_level still works on them. A budget that ends on any rank leaves
  // this one's spent.
  Ranks *ranks;

  // Called a few times a second, on the thread that called space_explore.
  void (*progress)(void *context, const SpaceCounts *counts);
  void *progress_context;
} SpaceOptions;

typedef enum {
  SPACE_PAUSED,         // between levels, with more to explore
  SPACE_COMPLETE,       // this and the rest are final
  SPACE_ERROR,          // an action's error happens in space_error_state
  SPACE_START_ERROR,    // an error happens in Model.start; the stepper finds it again
  SPACE_ENDLESS_STARTS, // a free slot has no bound
  SPACE_OVERFLOW,       // a value is beyond 64 bits
  SPACE_TOO_MANY,       // there are more states than 32-bit ids
  SPACE_EXHAUSTED,      // the budget is spent
} SpaceStatus;

// Why a search with this status could not go on, as a phrase.
const char *space_obstacle(const Budget *budget, SpaceStatus status);

// Copies the options and their arrays. The model must outlive the space.
Space *space_new(Model *model, const SpaceOptions *options);
void space_free(Space *space);

// Expands whole levels, at least one, until the space has `states` states or more, a watch is met
// for the first time, or the status is final. Watches are tested as a state is expanded.
SpaceStatus space_explore(Space *space, uint64_t states);

SpaceCounts space_counts(const Space *space);

// Of the states nearest to a root in which the watch holds, the least by slot values; or NO_STATE.
// In a state where an action fails, see model/failing.h.
StateId space_watch_state(const Space *space, uint32_t watch);
StateId space_error_state(const Space *space);

// Over the expanded states.
int64_t space_maximum(const Space *space, uint32_t maximum);
int64_t space_slot_maximum(const Space *space, uint32_t slot);
int64_t space_sum_maximum(const Space *space);
bool space_action_fired(const Space *space, uint32_t action);

// Valid until the next space_explore. Without keep_edges it has only its numbers of states. After a
// final status other than SPACE_COMPLETE, `expanded` covers the levels that were finished.
const Graph *space_graph(const Space *space);

// Frees what only further exploration needs. Everything but space_explore still works.
void space_stop(Space *space);

// From now on the space is as if it had never had keep_edges.
void space_drop_edges(Space *space);

// Writes the state's slots.
void space_values(Space *space, StateId state, int64_t *values);

// The state's distance from a root.
uint32_t space_level(const Space *space, StateId state);

// Of the members of a set that are nearest to a root, the least by slot values; or NO_STATE.
StateId space_nearest(Space *space, const uint64_t *set);

// Fills sets[i], an empty bit set over the states below `end`, with those in which conditions[i]
// holds, in one parallel pass. Returns SPACE_COMPLETE, SPACE_OVERFLOW or SPACE_EXHAUSTED.
SpaceStatus space_label(Space *space, StateId end, const Term *conditions, uint32_t count,
                        uint64_t *const *sets);

// Calls `visit`, from any thread, for each member of a set of expanded states below `end` and each
// action that is enabled in it.
typedef void (*StepVisitor)(void *context, StateId state, uint32_t action);
bool space_visit_steps(Space *space, StateId end, const uint64_t *set, StepVisitor visit,
                       void *context);

// The action on the edge at this position of an expanded state's row, with or without
// keep_actions. NO_ACTION for a deadlock's repeat.
uint32_t space_edge_action(Space *space, StateId state, uint32_t position);

// A shortest trace from a root to each of the states, all in one sweep, with or without edges. The
// traces' arrays are in the arena.
bool space_traces(Space *space, const StateId *states, uint32_t count, Arena *arena, Trace *traces);
