// Which way each action tends to move a number, as far as its increments and the signs in the
// number's term show. It is a hint for a search, and proves nothing.
#pragma once

#include "technique/agenda.h"

// Writes -1, 0 or 1 for each action, and adds to the work. An action that has no slope of its own
// counts as lowering the number if it helps to enable one that does, through at most `depth` steps.
// False if the budget refuses.
bool slopes_find(const Model *model, Term number, unsigned depth, int8_t *slopes, Work *work);
