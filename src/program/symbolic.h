// One run of a program on unknown inputs (King, 1976): each variable holds a term over the inputs'
// slots. The caller chooses the branches, and keeps the path's condition. When the budget refuses,
// these functions leave it spent, and the terms that they return mean nothing.
#pragma once

#include "model/model.h"

typedef struct Overwritten {
  uint32_t slot;
  Term value;
} Overwritten;

typedef struct Symbolic {
  Model *model;  // a program; terms are added to it
  uint32_t node; // the one about to run
  Term *values;  // by slot
  VECTOR(Overwritten) trail;
} Symbolic;

// At node 1. False if the budget refuses. Clear it in either case.
bool symbolic_begin(Symbolic *state, Model *model);
void symbolic_clear(Symbolic *state);

// What a term over the variables, and `pc`, is in this state.
Term symbolic_value(const Symbolic *state, Term term);

// The inputs for which the node's test has this outcome, errors aside. A node without a test has
// only the outcome true.
Term symbolic_branch(const Symbolic *state, bool outcome);

// Runs the node, which is not the exit. An `assert` or an `assume` has only the outcome true.
void symbolic_step(Symbolic *state, bool outcome);

// Takes back every step, in time proportional to their number.
void symbolic_restart(Symbolic *state);
