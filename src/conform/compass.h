// Finds shortest routes on a circuit, again and again, while goals are used up and edges are
// blocked. It is Adaptive A* (Koenig and Likhachev, 2005): each search leaves lower bounds on the
// distance to a goal, which keep later ones out of the places that it found empty.
#pragma once

#include "conform/circuit.h"

typedef enum {
  COMPASS_ONWARD, // to a goal
  COMPASS_WITHIN, // to a goal, without leaving the strongly connected component
  COMPASS_BACK,   // backwards to the outside
  COMPASS_HOME,   // the same, along sure edges
} CompassKind;

typedef struct Compass {
  const Circuit *circuit;
  CompassKind kind;
  const uint64_t *goals; // a set of nodes; only for the first two kinds
  bool failed;           // the budget has run out

  uint32_t work; // edges examined
  struct Bearing *bearings;
  VECTOR(struct CompassLead) leads; // a heap
  IndexVector touched;
} Compass;

// False if the budget refuses. Either way the caller clears.
bool compass_init(Compass *compass, const Circuit *circuit, CompassKind kind,
                  const uint64_t *goals);
void compass_clear(Compass *compass);

// Once a goal is added or an edge unblocked, routes may be too long or be missed, until this is
// called. It takes time in proportion to the nodes.
void compass_forget(Compass *compass);

// Appends the route's strides in the order in which they are taken, and returns the goal. NO_STATE
// if there is none, or the compass has failed.
StateId compass_route(Compass *compass, StateId from, Strides *strides);
