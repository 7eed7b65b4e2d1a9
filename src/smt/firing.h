// What one action does to a frame. `(Firing){0}` is ready for use, and serves one action after
// another. Refusals are as in encode.h.
#pragma once

#include "smt/encode.h"

typedef struct SlotValue {
  uint32_t slot;
  Z3_ast value;
} SlotValue;

typedef struct Firing {
  Z3_ast possible;               // the action is enabled, and none of its errors happens
  VECTOR(SlotValue) assignments; // each slot that it may change, once
  IndexVector positions;         // of each slot in `assignments`, if it is there
} Firing;

// False if the budget refuses.
bool firing_find(Firing *firing, SmtFrame *frame, const Action *action);
void firing_clear(Firing *firing, Budget *budget);

// NULL if the action leaves the slot alone.
Z3_ast firing_value(const Firing *firing, uint32_t slot);

// One of the errors happens.
Z3_ast firing_error(SmtFrame *frame, ErrorList errors);
