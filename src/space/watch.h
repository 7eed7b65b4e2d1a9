// Where an action fails, it is neither enabled nor disabled, and the state is no deadlock. So a
// condition that reads the action's guard, as `enabled` and `deadlock` do, is not met there.
#pragma once

#include "model/model.h"

// The condition, and that no action fails whose guard is among its terms. A refusal leaves the
// budget spent.
Term watch_apart_from_errors(Model *model, Term condition);
