// Where an action fails, it is neither enabled nor disabled, and the state is no deadlock. So a
// condition that reads the action's guard, as `enabled` and `deadlock` do, is not met there.
#pragma once

#include "model/model.h"

// The condition, and that no action fails whose guard is among its terms. Here and below, a refusal
// leaves the budget spent.
Term failing_excluded(Model *model, Term condition);

// Whether this action's guard is among them.
bool failing_concerns(const Model *model, const Action *action, Term condition);
