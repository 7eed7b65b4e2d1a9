// One search of a model, and what the parts that draw conclusions from it have in common.
#pragma once

#include "check/check.h"
#include "check/plan.h"
#include "result/replay.h"

// A state that the search has met, and whose trace is still to be rebuilt.
typedef struct Finding {
  StateId state;
  Term condition; // what holds there
  const Trace **trace;
} Finding;

typedef struct Inquiry {
  Model *model;
  const CheckOptions *options;
  const Plan *plan;
  Result *result;
  Space *space;
  Stepper *stepper;
  VECTOR(Finding) findings;
  VECTOR(bool) announced; // by goal
} Inquiry;

// Makes the space and the stepper; the caller has set the fields before them. False if the budget
// refuses. Close it either way.
bool inquiry_open(Inquiry *inquiry);
void inquiry_close(Inquiry *inquiry);

// Enters the search's counts in the result.
void inquiry_record_figures(const Inquiry *inquiry, bool complete);

// The state that has met the watch, which may be NO_WATCH; or NO_STATE.
StateId inquiry_watched(const Inquiry *inquiry, uint32_t watch);

// Whether the evidence survives its replay. If not, that is a fault.
bool inquiry_confirm(Inquiry *inquiry, const Evidence *evidence);

// The state's slots, in the result's arena; NULL if the budget refuses.
const int64_t *inquiry_values(Inquiry *inquiry, StateId state);

// The note on a witness from one of several initial states; NULL if the budget refuses.
const char *inquiry_note_starts(Inquiry *inquiry, size_t starts);

// Tells CheckOptions.reached of the goal, once, if it has a truth: its verdict's, or else this one.
void inquiry_announce(Inquiry *inquiry, size_t goal, Truth for_now);

void inquiry_add_finding(Inquiry *inquiry, Finding finding);

// Whether a state has met the watch. If so it becomes a finding.
bool inquiry_find_watched(Inquiry *inquiry, uint32_t watch, const Trace **trace);

// Gives each finding its trace, in one sweep, as far as the budget allows.
void inquiry_trace_findings(Inquiry *inquiry);
