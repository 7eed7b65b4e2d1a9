// The states from which an automaton accepts some fair path, on decision diagrams. The product is
// one set for each state of the automaton. Its components are solved from the last to the first, by
// the fixpoint of Emerson and Lei (1986), with strong fairness as in Kesten, Pnueli and Raviv
// (1998).
#pragma once

#include "diagram/universe.h"
#include "logic/ctl.h"

// Keeps its place from one stint to the next, and lives as long as the universe.
typedef struct OmegaSearch OmegaSearch;

// For the paths on which the literal holds. NULL, with the stint halted, if the automaton is too
// large or reads a `fires`.
OmegaSearch *omega_new(Universe *universe, Literal path);

// The literal that has to be labelled next, and the reachable states in which it holds. The first
// returns false when there is none left.
bool omega_wants(const OmegaSearch *search, Literal *literal);
void omega_supply(OmegaSearch *search, Mdd set);

Mdd omega_solve(OmegaSearch *search);
