// Settles formulas by the walks of a ramble: by a walk that comes back to a state in a fair loop,
// or one whose steps so far are enough. Loops are found as by Brent (1980), against a state that is
// noted at doubling intervals. A formula is evaluated on 64 walks at once, a bit for each.
#pragma once

#include "hunt/hopes.h"
#include "hunt/ramble.h"

// The caller sets the first two, and the rest to zero.
typedef struct Loops {
  Agenda *agenda;
  Ramble *ramble;
  Work news; // the flock's work at the last answer

  Hopes hopes;
  size_t seen;    // the queries that there were when those were gathered
  unsigned width; // of the flock for which `code` was compiled; 0 if there is none
  Code code;

  // By position, block and column: whether the state is the noted one, then each condition, then
  // whether the step from there is in each set.
  VECTOR(uint64_t) table;
  uint32_t noted; // a position
  bool halted;    // no row could move there
  VECTOR(uint64_t) ends, values;
} Loops;

void loops_clear(Loops *loops);

// Between rambles: takes in the queries as they are now, and tells whether any could be settled.
bool loops_have_hope(Loops *loops);

// Before a ramble begins. False if the budget refuses.
bool loops_begin(Loops *loops);

// At each position of the ramble, which has no culls or leaps. Returns whether to go on, which it
// does not without `more`.
bool loops_observe(Loops *loops, bool more);
