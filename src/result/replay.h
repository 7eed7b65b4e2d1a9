// Checks evidence with the stepper, which shares no code with the search that produced it.
#pragma once

#include "model/stepper.h"

#define REPLAY_NO_MEMORY "there is no memory to replay it"
#define REPLAY_NO_TIME "there is no time to replay it"

typedef struct Evidence {
  const Trace *trace;
  const int64_t *const *origins; // the states in which it may start; if none, the initial states
  size_t origin_count;
  Term last; // what holds in its last state

  // If set, it is called with the stepper at each position, and returns as replay_evidence does.
  const char *(*visit)(void *context, uint32_t position);
  void *context;
} Evidence;

// NULL if the evidence stands, or else a phrase that says what is wrong with it. If the budget is
// spent, that may be the only cause.
const char *replay_evidence(const Model *model, Stepper *stepper, const Evidence *evidence);

// Whether the state is an initial one. It moves the stepper.
bool replay_is_initial(const Model *model, Stepper *stepper, const int64_t *state);

// Whether the condition has this truth in the stepper's state.
bool replay_has_truth(Stepper *stepper, Term condition, bool truth);

// Whether two of the model's states are the same.
bool same_state(const Model *model, const int64_t *a, const int64_t *b);
