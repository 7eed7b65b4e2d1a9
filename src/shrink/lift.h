// Turns a run of a miniature into a run of the model that it was made from, by firing it there.
#pragma once

#include "model/stepper.h"
#include "shrink/miniature.h"

// The run, in the arena, with the stepper of the original in its last state. With `to_deadlock`, it
// goes on to the deadlock that the miniature's last state stands for. Where the miniature does not
// keep endings, a lasso becomes a finite run. NULL if it would be too long, its loop does not close
// in the slots that were removed, its start cannot be told, or the budget refuses.
const Trace *lift_trace(const Miniature *miniature, const Trace *trace, bool to_deadlock,
                        Stepper *stepper, Arena *arena, Work *work);
