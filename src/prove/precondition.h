// Carries conditions backwards over a program's statements, as weakest preconditions (Dijkstra,
// 1975), as far as the loop tests. What is needed at the loops and at the exit thus becomes a
// condition at every node, and those are inductive together if they are from loop to loop.
#pragma once

#include "model/cone.h"
#include "model/flow.h"

typedef struct Preconditions {
  Model *model;
  Term *at;           // by node; reads only variables
  Term *replacements; // by slot
  Cone cone;
} Preconditions;

// Every node starts with TERM_TRUE. False if the budget refuses; clear them in either case.
bool preconditions_init(Preconditions *preconditions, Model *model);
void preconditions_clear(Preconditions *preconditions);

// Once the budget is spent, this and the next two give terms that mean nothing.
Term preconditions_replace(Preconditions *preconditions, Term term, uint32_t slot, Term value);

// What a condition on states says at the node, if all that it reads is assigned.
Term preconditions_specialise(Preconditions *preconditions, Term condition, uint32_t node);

// Adds to each node but a `while` what its successors need. A condition that grows too large is
// given up, which leaves the rest no less true.
void preconditions_carry(Preconditions *preconditions);

// Appends `pc == n -> condition`, one for each run of nodes with the same condition, and sets every
// node back to TERM_TRUE. False if the budget is spent.
bool preconditions_take(Preconditions *preconditions, IndexVector *guesses);
