// How far a state is from a condition, as a number to steer a search by (Jensen, Nielsen,
// Oestergaard and Srba, 2016). A comparison is as far as its sides must move, a conjunction adds,
// and a disjunction takes the least. It is no bound on the number of steps.
#pragma once

#include "model/term.h"

// A term that is 0 where the condition holds, and positive elsewhere. It takes time linear in the
// condition's cone. A refusal leaves the budget spent.
Term distance_to(Terms *terms, Term condition);
