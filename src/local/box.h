// A set of states given by a range for each slot, and what is true in all of them.
#pragma once

#include "local/dependency.h"
#include "technique/effects.h"

// Its work is added to the graph's.
typedef struct StateBox {
  Dependencies *graph;
  Effects effects; // its arena serves the box's users too
  Range *slots;    // whoever changes them calls state_box_forget

  int64_t *values;
  Cone cone;
  VECTOR(Range) ranges; // of the cone's members
} StateBox;

// False if the budget is spent. Either way the caller clears it.
bool state_box_init(StateBox *box, Dependencies *graph);
void state_box_clear(StateBox *box);

// Makes it hold just this state.
void state_box_set(StateBox *box, StateId state);

static inline void state_box_forget(StateBox *box) {
  cone_truncate(&box->cone, 0);
}

// A demand of the action that no state in the box meets, or NULL.
const SlotDemand *state_box_obstacle(const StateBox *box, uint32_t action);

Truth state_box_truth(StateBox *box, Term condition);
