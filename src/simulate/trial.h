// An unattended simulation: random runs, until one breaks a property or meets a model error.
#pragma once

#include "result/result.h"

typedef struct TrialPlan {
  uint32_t runs, steps, seed; // the steps are for each run
} TrialPlan;

typedef struct Trial {
  TrialPlan plan;
  uint64_t runs, steps, deadlocks; // so far

  // No verdict is true. That of a property that was not tested has a note. It counts no states.
  Result *result;
  bool failed;       // the last run broke a property or met an error
  const Trace *last; // the last run, or NULL
  IndexVector actions;
} Trial;

// False if the budget refuses even an empty result. Clear the trial in either case.
bool trial_run(Trial *trial, Model *model, TrialPlan plan);
void trial_clear(Trial *trial);
