// Which actions an enabled action cannot overtake. If `t` is enabled, and some actions that are not
// its rivals fire and then `t` does, then firing `t` first and the others after it is possible too,
// and ends in the same state. The others may disable `t` and enable it again.
#pragma once

#include "stubborn/requisite.h"

// Lists that many actions share are kept once, so a busy slot costs linear space and time.
typedef struct Rivals {
  Roster **rosters;
  uint32_t count;
} Rivals;

typedef struct Independence {
  Effects effects;
  Requisites requisites;
  Requisite **guards; // by action

  Rivals *rivals;            // by action, found when first asked for
  VECTOR(Requisite *) tests; // the thresholds in guards, by their numbers
  Roster *watchers;          // by slot: the numbers of the tests that read it
  Roster *testers;           // by a test's number: the actions whose guards have it
  Range *frozen;             // by slot; see independence.c
  VECTOR(Roster *) rosters;
  IndexVector kept;
} Independence;

// NULL if the budget is spent, or the actions are too large when each is taken by itself.
Independence *independence_new(Model *model);
void independence_free(Independence *independence);

// If the budget refuses, this sets `failed` in the requisites.
Rivals independence_rivals(Independence *independence, uint32_t action);
