// Settles members of a foray without exploring, by their horizons and by pumps. Each way gets a
// small part of the search's work, and more for a subgoal where it succeeds.
#pragma once

#include "local/foray.h"
#include "local/horizon.h"
#include "local/pump.h"

typedef struct LocalOracle {
  StateBox box;
  Horizon horizon;
  BoxPump pump;
  bool pumps; // the model has an unbounded slot, and no fairness
} LocalOracle;

// False if the budget is spent. Either way the caller clears it.
bool local_oracle_init(LocalOracle *oracle, Dependencies *graph);
void local_oracle_clear(LocalOracle *oracle);

// Tries the sources and the batch, after the search has done this much more work.
void local_oracle_consult(LocalOracle *oracle, Foray *foray, Work searched);
