// A range for each slot that holds in all that can follow one state: the least that every action
// which might be enabled within them keeps to. On a net this finds the siphons that have been
// emptied. It settles subgoals whose search could not end, as in an unbounded net.
#pragma once

#include "local/box.h"

// `(Horizon){.box = box}` is ready for use.
typedef struct Horizon {
  StateBox *box;

  // Lists of actions, each plus one: by slot, those that wait for it to widen; and those to be
  // tried.
  IndexVector waiting, next;
  uint32_t due;

  VECTOR(struct HorizonOutlook) outlooks; // by subgoal
  uint64_t moment;
} Horizon;

void horizon_clear(Horizon *horizon);

// The truth that the subgoal has in this state and all that follow, if the ranges show one.
Truth horizon_truth(Horizon *horizon, const Subgoal *subgoal, StateId state);
