// Turns a saved trace into one of the model as it is now, step by step, or says why a step no
// longer works.
#pragma once

#include "model/parts.h"
#include "model/state_read.h"
#include "model/stepper.h"

// Functions that return a string return NULL if all is well, and else a clause, which the caller
// frees. If the budget is spent, that may be the only cause.
typedef struct Retracer {
  const Model *model;
  Arena arena; // holds the traces
  Stepper *stepper;
  StateReader reader;
  Parts parts;
  GHashTable *named; // from a name to its first action
  uint32_t *leaving; // of a Kripke structure: by state, the first edge that leaves it
  uint32_t *next;    // by action: the next of its name, or the next edge from its state
  int64_t *wanted;
  uint32_t step; // the one being worked on
} Retracer;

// False if the budget refuses. Clear the retracer in either case.
bool retracer_init(Retracer *retracer, const Model *model);
void retracer_clear(Retracer *retracer);

// Makes a trace of no steps.
char *retrace_start(Retracer *retracer, json_t *state, Trace *trace);

// Gives a trace that has its start the saved steps. The stepper is left in the last state.
char *retrace_steps(Retracer *retracer, json_t *saved, Trace *trace);

// Says how a state differs from the saved one, after `lead`: "x = 2 (saved: 1)".
char *retrace_difference(const Retracer *retracer, const char *lead, const int64_t *now,
                         const int64_t *saved);

// Whether the error with this message is the one of the list that happens in the stepper's state.
bool retrace_happens(Stepper *stepper, ErrorList errors, const char *message);
