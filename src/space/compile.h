// Compiles a model's actions, or terms to observe, for one layout. The functions return false if
// the budget refuses; the caller clears the code either way.
#pragma once

#include "space/code.h"

// All actions in one run, in order, with their guards sharing subterms.
bool compile_together(Code *code, const Model *model, const Layout *layout);

// A run for each action, which needs no other's. Leaves the code empty if the actions share so
// much that this would be far larger than the model.
bool compile_apart(Code *code, const Model *model, const Layout *layout);

// Outputs for the terms, of which the first `conditions` are truth values and the rest numbers.
// `after_actions` says that Frame.stepped will be there to stand for Model.can_step.
bool compile_outputs(Code *code, const Model *model, const Layout *layout, const Term *terms,
                     uint32_t conditions, uint32_t count, bool after_actions);
