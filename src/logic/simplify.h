// Builds formulas in negation normal form, rewriting as it goes so that their automata are small.
// Once the budget is spent, the results mean nothing.
#pragma once

#include "logic/ctl.h"
#include "logic/normal.h"

// The ids of leaves ascend with their Formulas. False if the budget is spent, or the result is
// too deep to recurse on.
bool simplify_formula(Normals *normals, const Formulas *formulas, Literal path, LeafGrain grain,
                      Normal *result);

Normal simplify_always(Normals *normals, Normal operand);
