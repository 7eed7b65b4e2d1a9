// Records the instances of actions and transitions: for properties to name, and in Model.instances.
#pragma once

#include "lower/lowering.h"

// Only if the request asks for the list. The arguments are the latest locals. `number` is that of
// the model's action, or NO_ACTION. It overwrites the text in hand.
void instance_list(Lowering *lw, const Symbol *action, const char *family, uint32_t number);

// Notes that the latest choice of parameters makes this instance of an action or a transition, and
// appends its arguments to the text that is being built.
void instance_note(Lowering *lw, Symbol *action, uint32_t number);
