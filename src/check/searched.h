// Says in words what was searched, for claims that nothing finite can show. Each function appends a
// clause, such as "none of the 32 reachable states satisfies p".
#pragma once

#include "result/result.h"

typedef struct Vantage {
  const char *origin; // where the claim is made: "there", "an initial state"
  uint64_t states;    // how many are reachable from there; 0 if that is not known
} Vantage;

// The claim is a true A or a false E, or else any other that holds in every state of the origin.
void searched_claim(const Model *model, Literal claim, Vantage vantage, GString *out);

// For an invariant or a `terminal` that holds, or a bound.
void searched_states(const Model *model, const Property *property, Vantage vantage, GString *out);
