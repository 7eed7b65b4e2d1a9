// The state as the statements of one action have left it, in terms of the state before. It is a log
// of writes, so an action costs what it touches, however many slots there are.
#pragma once

#include "lower/lowering.h"

typedef struct Written {
  Term value;
  uint32_t scatters_seen; // those before it are overridden
  bool set;
} Written;

// On the trail: what a slot held before a write. Among the arms: what an arm left in it, and when.
typedef struct Change {
  uint32_t slot;
  Term condition;
  Written written;
} Change;

// One slot, or if there is a spread, the one at `position` in it, counted from `base`.
typedef struct Address {
  uint32_t base;
  const IndexSpread *spread;
  Term position;
} Address;

// A write at a computed address.
typedef struct Scatter {
  Address address;
  Term value, condition;
} Scatter;

// Call it once all slots exist.
void store_open(Lowering *lw);

Term store_read(Lowering *lw, Address address);
void store_write(Lowering *lw, Address address, Term value);

// Differs between any two moments at which a read could differ.
uint64_t store_version(const Lowering *lw);

// Alternatives, of which at most one runs. Each starts from the state at the fork, and is followed
// by store_end_arm; store_merge then applies them all.
typedef struct Fork {
  size_t trail, scatters, arms;
} Fork;

Fork store_fork(const Lowering *lw);
void store_end_arm(Lowering *lw, Fork *fork, Term condition);
void store_merge(Lowering *lw, const Fork *fork);

// Turns the writes into the action's updates, unless it is NULL, and forgets them.
void store_finish(Lowering *lw, Action *action);

// The term at a computed position among `count` on top of the stack, which it pops.
Term select_term(Lowering *lw, Term position, uint32_t count);
