// The order in which a search for an until visits its region, a batch at a time. A lane follows one
// path for as long as it can; the states that lanes pass by wait in a pool, from which new lanes
// start.
#pragma once

#include "base/heap.h"
#include "local/region.h"

typedef struct ForayStyle {
  bool dives;     // else a lane is one step long
  bool steady;    // a lane ranks the actions once, which soon closes a cycle; else at each step
  bool curious;   // a lane prefers the actions that lanes have taken least
  bool guided;    // by distance, before anything else
  bool newest;    // of the pool goes first; else the oldest
  bool scatter;   // the pool is in random order
  uint32_t depth; // there is a lane for every this many visits
} ForayStyle;

typedef struct ForayLane {
  uint32_t member, salt;
} ForayLane;

// All zeros but for the region's graph is an empty foray.
typedef struct Foray {
  Region region;
  ForayStyle style;
  uint32_t salt;
  size_t visits;
  uint32_t surveyed;       // the sources whose horizons have been tried
  VECTOR(ForayLane) lanes; // the batch: its members count as visited
  Heap pool;
  IndexVector taken; // by action, in all forays so far
  IndexVector fresh;
  VECTOR(int64_t) distances;
} Foray;

void foray_clear(Foray *foray);

// The first batch is the sources.
bool foray_begin(Foray *foray, Subgoal *until, const IndexVector *sources, ForayStyle style,
                 uint32_t seed);

// Adds the successors of the batch, which has been expanded and glanced past, to the region.
bool foray_extend(Foray *foray);

// Rebuilds the pool; see region_regroup.
bool foray_regroup(Foray *foray, bool again);

// Makes the next batch. It is empty if the pool has nothing left for an open source.
void foray_move(Foray *foray);
