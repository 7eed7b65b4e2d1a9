// Checks by plain queries that an invariant from elsewhere proves a goal, and keeps only the
// conjuncts that the proof needs.
#pragma once

#include "prove/goal.h"
#include "smt/unroll.h"

// True if what is left of the conjuncts, which are Terms, has been shown to hold initially, to be
// kept by every step and to imply the goal, all with the goal's lemmas assumed.
bool confirm_invariant(Unroller *unroller, const Goal *goal, IndexVector *conjuncts);

// The frame holds a state of the model in which the goal's lemmas are true.
Z3_ast confirm_premises(SmtFrame *frame, const Goal *goal);
