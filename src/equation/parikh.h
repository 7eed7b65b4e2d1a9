// Turns firing counts into a run of the model, by firing whatever is enabled and still due, in a
// few seeded orders. Where each run ends, the agenda's reach queries and maxima are tried.
#pragma once

#include "equation/tokens.h"
#include "technique/agenda.h"

// `firings` is by move. Stops once the query of that index is closed, or all have fired. Does
// nothing if there are several initial states. Returns its work.
Work parikh_replay(Agenda *agenda, uint32_t index, const TokenNet *net, const int64_t *firings);
