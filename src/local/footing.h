// The states on which a finding of the local search rests.
#pragma once

#include "local/dependency.h"

// The subgoal has this truth in every initial state, or is false in one. The footing is empty if it
// would be too large; then, or if it may not be enough, there may be a trace from the only start.
// Both live in the arena.
Response local_response(Dependencies *graph, Signed which, Truth truth, const int64_t *start,
                        Arena *arena);
