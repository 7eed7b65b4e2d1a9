// Picks an enabled action for each row of a flock, 64 rows at a time. A uniform walk stays near
// typical states, so most rows have whims, as in swarm testing (Groce and others, 2012): they
// repeat their last action, follow it with one that it has enabled, or favour some actions and
// starve others. Among the actions that a row's whims leave, each is equally likely.
#pragma once

#include "space/flock.h"

// Each has a bit for each row of a block.
typedef struct Temper {
  uint64_t salt;                // decides which actions are favoured and starved
  uint64_t repeats, follows;    // the rows with these whims
  uint64_t leans;               // the rows that heed the slopes
  uint64_t favours, starves;    // the same
  uint64_t broad[3];            // the more of these, the more actions are favoured or starved
  uint64_t steadfast, wavering; // whims are heeded always, half the time, or else mostly
} Temper;

// Of an action in a block, as of that step.
typedef struct Recollection {
  uint64_t step, enabled, taken;
} Recollection;

typedef struct Bid {
  uint32_t action;
  uint64_t rows, habitual, favoured, fed, won;
} Bid;

typedef struct Whims {
  uint64_t dice, step;
  Temper tempers[MASK_WORDS];
  Recollection *recollections; // by block and action
  Bid *bids;
  int8_t *slopes; // by action: of a cost, which the caller may set
  bool aimed;     // whether those count
  FlockMove moves[MAX_ROWS + 1];
  uint32_t move_count;
} Whims;

// False if the budget refuses.
bool whims_init(Whims *whims, const Model *model);
void whims_clear(Whims *whims, Budget *budget);

// Gives every row new whims.
void whims_renew(Whims *whims);

// After flock_look: lists moves for all rows that have one.
void whims_choose(Whims *whims, Flock *flock);
