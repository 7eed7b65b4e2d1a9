// Shares the work between the breadth-first search and the other techniques.
#pragma once

#include "check/inquiry.h"

// All zeros is the pace of a search that has not begun.
typedef struct Pace {
  Work spent, forecast; // by the search so far, and once its next level is expanded
  Work allowance;       // what the techniques may have done in all, before the search goes on
  uint64_t expanded, transitions;
  unsigned open;  // verdicts
  double counted; // the part of the forecast that has earned its allowance
} Pace;

// To be called at each pause of the search.
void pace_update(Pace *pace, const Inquiry *inquiry);

// The allowance, within what the options leave of all the work.
Work pace_allowance(const Pace *pace, const Inquiry *inquiry);

// Whether the search has gone on for too long to wait for its end, or has none.
bool pace_is_long(const Pace *pace, const Inquiry *inquiry);

// To be called after each round. Techniques that have just decided something may go on.
void pace_reward(Pace *pace, const Inquiry *inquiry, Work done);

// These raise the allowance: when the whole graph is about to be labelled, and when the search has
// had to stop.
void pace_before_labelling(Pace *pace, const Inquiry *inquiry);
void pace_after_search(Pace *pace, const Inquiry *inquiry);
