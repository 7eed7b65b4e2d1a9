// Counts together the tokens of unseen slots among which silent moves carry them freely, one at a
// time. The moves that did so stay, as steps that change nothing.
#pragma once

#include "shrink/structure.h"

// Each move must still be one action. Fills the empty `sources`, by action, with one more than the
// slot from which it carries a token within a pool, or 0. It needs a tidy structure, and leaves one
// that needs tidying.
void pooling_merge(Structure *structure, IndexVector *sources);
