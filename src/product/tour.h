// A short cycle of the product that meets every duty that it owes.
#pragma once

#include "graph/route.h"
#include "product/duty.h"

// Closes the route, which ends at the home node's state, with a loop in the component, which must
// be strongly connected and meet all that it owes. The loop is then turned back along the way in,
// as far as that leaves the path the same. False if the budget runs out.
bool tour_close(const Duties *duties, const Slab *slab, const uint64_t *component, Node home,
                Route *route);
