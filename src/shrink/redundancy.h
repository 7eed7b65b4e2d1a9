// Rules that take from a structure what makes no difference to any step, so that they serve every
// logic. Each needs a tidy structure, and leaves one that needs tidying. After Berthelot, "Checking
// properties of nets using transformations" (1985).
#pragma once

#include "shrink/structure.h"

// Moves that wait for tokens that never come, and tests for tokens that never leave.
void redundancy_drop_dead(Structure *structure);

// An unseen slot that always changes as another does. Its tests pass to the other.
void redundancy_drop_slots(Structure *structure);

// A move with the effect of another, which is enabled whenever it is.
void redundancy_drop_moves(Structure *structure);
