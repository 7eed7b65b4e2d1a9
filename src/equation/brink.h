// The states from which one step makes a condition true. A condition that holds in no initial state
// is reachable just if one of those is, and they are often easier to rule out, since the step's
// guard says more than the state equation knows. This is induction over one step.
#pragma once

#include "equation/tokens.h"
#include "technique/agenda.h"

// Replaces the condition by one that holds in those states. The net says which actions can fire.
// False, with the condition unchanged, if it may hold at the start, or depends on an indexed
// update, or the result would be too large. Adds to *work.
bool brink_of(const Agenda *agenda, const TokenNet *net, Term *condition, Work *work);
