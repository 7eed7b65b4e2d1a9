// One set of random walks from the initial states, in step with each other, and the log from which
// any one's trace is read back.
#pragma once

#include "hunt/whims.h"
#include "space/leaps.h"
#include "technique/agenda.h"

typedef struct Ramble {
  Flock flock;
  Whims whims;
  Leaps leaps;
  bool leaping; // the caller's choice, for a whole ramble
  VECTOR(int64_t) starts;
  uint32_t start_of[MAX_ROWS];
  uint32_t steps;
  uint64_t *firings;            // by action, over all rambles
  uint8_t commonness[MAX_ROWS]; // of the rarest action that a row has taken since the last cull
  uint32_t discovery;           // the last step at which an action fired for the first time

  // Lines with an entry for each row: the action that it took and how often, or the row that it
  // became a copy of.
  IndexVector log;
  IndexVector actions; // of the last trace
} Ramble;

// These return false if the budget refuses, and the first also if it finds no initial state. All
// zeros is ready for ramble_init and ramble_clear.
bool ramble_init(Ramble *ramble, const Agenda *agenda);
void ramble_clear(Ramble *ramble, Budget *budget);

// Starts at most this many walks. As after each step, the flock has looked at its states.
void ramble_begin(Ramble *ramble, uint32_t rows);

// A row in a deadlock stays there. The moves remain in the whims.
bool ramble_step(Ramble *ramble);

// The rows that can take a step.
Mask ramble_moving(const Ramble *ramble);

// Go with the winners (Aldous and Vazirani, 1994): each row becomes a copy of a random other if
// that has a lower cost or, if `curious`, the same cost and has lately taken a rarer action. A row
// that cannot move loses to any that can. The costs are overwritten.
bool ramble_cull(Ramble *ramble, int64_t *costs, bool curious);

bool ramble_log_is_full(const Ramble *ramble);

// All the steps of a row. The trace is valid until the next one. Also false if leaps have made it
// too long to write out.
bool ramble_trace(Ramble *ramble, uint32_t row, Trace *trace);
