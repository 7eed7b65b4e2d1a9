// Writes terms as text that a model could contain, in the user's own names: `P[1].at == idle`,
// `2 in waiting`, `served <= next + 1`. The text has the term's value in every state that the
// language can express, and evaluating it is never a model error.
#pragma once

#include "model/model.h"

// A condition on one line in the model's arena. It may add terms to the model. NULL
// if the text would be longer than `most` bytes, be nested hundreds deep or hold a number beyond 64
// bits, or if the budget is spent.
const char *spell_condition(Model *model, Term term, size_t most);

// The same for a condition or a number that is evaluated only where none of its divisors is 0. A
// division is then written without a guard.
const char *spell_reached(Model *model, Term term, bool is_condition, size_t most);
