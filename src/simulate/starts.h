// Finds initial states for a simulation, even if there are far too many to list.
#pragma once

#include "model/stepper.h"

#define STARTS_NOT_FOUND "no initial state was found among the values that were tried"

typedef struct Starts {
  const Model *model;
  Stepper *stepper; // after a STEP_ERROR it has the error, as after stepper_first_start
  Arena arena;
  int64_t *choices;
  Range *ranges;                 // by slot: what is left to choose from
  VECTOR(const int64_t *) found; // by starts_list, all different
  bool complete;                 // those are all that there are
} Starts;

// False if the budget refuses. Clear them in either case.
bool starts_init(Starts *starts, const Model *model);
void starts_clear(Starts *starts);

// These return STEP_DISABLED if they find none, which a spent budget may be the cause of.
//
// Lists the first few that satisfy the condition, with a limited effort. Call it once.
StepOutcome starts_list(Starts *starts, Term condition);

// Puts the stepper in one of them at random. An `int` is more often small than large.
StepOutcome starts_draw(Starts *starts, GRand *random);
