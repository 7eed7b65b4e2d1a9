// Breaks what a check wants to know into the queries of an agenda, and puts their answers together.
// A formula is simplified again as answers come in, and what it no longer needs is closed.
#pragma once

#include "model/stepper.h"
#include "technique/agenda.h"
#include "technique/fold.h"

typedef struct Matter {
  Query query;         // what is asked; it takes the reply, without a footing, and closes
  bool simplified;     // the reply rests on more than the query as it was asked
  IndexVector grounds; // the agenda's queries, other than auxiliary ones, that the reply rests on
} Matter;

// The caller sets the first group, and closes a matter that no longer matters.
typedef struct Casework {
  Agenda *agenda;
  bool simplifies;
  uint32_t patience; // the updates for which an answer without its trace keeps a query open
  VECTOR(Matter) matters;

  Folder folder;
  Stepper *stepper;   // in the only initial state
  GHashTable *posted; // from what a query asks to its index
  IndexVector needs;  // by query: how much the open matters need it
  Matter *matter;     // the one in hand
  unsigned fuel;
} Casework;

// Call it at first, and whenever queries or matters have closed. False if the budget is spent.
bool casework_update(Casework *casework);
void casework_clear(Casework *casework);
