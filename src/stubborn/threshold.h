// A test of a weighted sum against a range, and which actions can change its outcome.
#pragma once

#include "model/cone.h"
#include "model/inference.h"
#include "technique/effects.h"

typedef struct Addend {
  Term term;
  int64_t factor;
  uint64_t tick;
} Addend;

typedef struct Threshold {
  Addend *addends;
  const RosterEntry *support; // a slot and an addend that reads it, by ascending slot
  uint32_t addend_count, support_count;
  Range range;
  bool outside; // it holds where the sum is not in the range
} Threshold;

// The working space for all thresholds of a model, which live in the arena of its effects.
typedef struct Thresholds {
  Effects *effects;
  Inference *inference;
  Range *slots;      // as declared, between questions
  uint64_t *tickets; // by action
  uint64_t tick;
  Cone cone;
  IndexVector found;
  RosterEntries support;
} Thresholds;

// False if the budget refuses. Either way the caller clears it.
bool thresholds_init(Thresholds *thresholds, Effects *effects);
void thresholds_clear(Thresholds *thresholds);

// Holds where the condition has this value. Both return NULL if the budget refuses.
Threshold *threshold_of(Thresholds *thresholds, Term condition, bool value);

// Stands for the number's being greater than it is: only its enablers mean anything.
Threshold *threshold_of_rise(Thresholds *thresholds, Term number);

// Every action that can make it true. False if the budget refuses.
bool threshold_enablers(Thresholds *thresholds, const Threshold *threshold, Roster *enablers);

// Whether the action's updates can make it false. The guard is taken to hold of the slots that the
// action overwrites, but not of those that it adds to.
bool threshold_is_threatened(Thresholds *thresholds, const Threshold *threshold, uint32_t action);
