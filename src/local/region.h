// The states that one search for an until has met, and what follows for them. Truth runs back along
// the search's tree at once; all else is found by fixpoints, which count a state that has not been
// visited first against the until, and then for it.
#pragma once

#include "local/dependency.h"

#define NO_MEMBER UINT32_MAX

typedef struct RegionMember {
  StateId state;   // it has been glanced at
  uint32_t parent; // or NO_MEMBER
  StateId source;  // the one on whose behalf it is to be visited
  uint32_t distance : 31;
  uint32_t visited : 1; // it is expanded, and its successors have been glanced at
} RegionMember;

// All zeros but for the first is an empty region.
typedef struct Region {
  Dependencies *graph;
  Subgoal *until;
  VECTOR(RegionMember) members; // the sources come first
  uint32_t sources, open_sources;
  IndexVector places; // by state: its member plus one

  VECTOR(struct RegionTally) tallies; // by member
  IndexVector steps, predecessors, pending;
} Region;

void region_clear(Region *region);

// Starts again with these sources, which are not settled and may repeat.
bool region_begin(Region *region, Subgoal *until, const IndexVector *sources);

// Makes room for all of the atlas's states, of which this many more may become members.
bool region_reserve(Region *region, size_t more);

// Or NO_MEMBER.
static inline uint32_t region_find(const Region *region, StateId state) {
  return region->places.items[state] - 1;
}

static inline void region_add(Region *region, RegionMember member) {
  region->members.items[region->members.count++] = member;
  region->places.items[member.state] = (uint32_t)region->members.count;
}

static inline bool region_is_open(const Region *region, StateId state) {
  return subgoal_truth(region->until, state) == TRUTH_UNKNOWN;
}

// Records the until's truth in an open member.
void region_decide(Region *region, uint32_t index, Truth truth);

// Decides every member that can be. Under fairness a cycle proves nothing, unless it is a deadlock.
bool region_settle(Region *region);

// Gives each member that an open source still depends on to such a source, and lists in `pending`
// those to be visited. With `again`, they include those whose operands are not known.
bool region_regroup(Region *region, bool again);
