// Cuts a trace to a condition down: first its loops, then ever shorter stretches, as in delta
// debugging (Zeller and Hildebrandt, 2002). Later steps that a cut disables go with it, so one
// process's detour is dropped from among the steps of others. The result may not be a shortest one.
#pragma once

#include "technique/agenda.h"

// The trace is finite, and the goal holds at its end. Returns one of the same kind, in the model's
// arena, or the trace itself if the budget refuses. Beyond a few replays it does about this much
// work.
const Trace *shorten_trace(Model *model, const Trace *trace, Term goal, Work allowed);
