// A place/transition net that can follow every run of a model, so that what no marking of it allows
// cannot happen. A slot that only steps by constants is a pile of tokens. A small slot that is
// assigned has a pile for each value, with one token among them. Other slots are left out, and so
// is whatever a guard asks beyond enough tokens.
#pragma once

#include "model/bounds.h"

#define NO_PILE UINT32_MAX

// In a state of the model it holds `term - base` tokens. A pile whose term is TERM_FALSE holds a
// slot's token only within a step, on its way from or to a value that is not known.
typedef struct Pile {
  Term term;
  int64_t base, start;
  Range tokens; // in the reachable states: from 0, or else with no lower bound and never needed
  IndexVector transfers;
} Pile;

// All that one move asks of one pile, and does to it.
typedef struct Transfer {
  uint32_t pile, move;
  int64_t need, change;
} Transfer;

typedef struct TokenMove {
  uint32_t action;     // NO_ACTION for a move within a step
  uint32_t first, end; // its transfers
} TokenMove;

typedef struct SlotPiles {
  Range range;    // in the reachable states
  uint32_t first; // or NO_PILE
  bool by_value;  // the pile of value v is first + v - range.lo
} SlotPiles;

typedef struct TokenNet {
  Model *model;
  SlotPiles *slots;
  VECTOR(Pile) piles;
  VECTOR(TokenMove) moves;
  VECTOR(Transfer) transfers;
} TokenNet;

// `start` is the only initial state, or NULL. False if the budget is spent. Either way the caller
// clears the net.
bool tokens_find(TokenNet *net, Model *model, Bounds *bounds, const int64_t *start);
void tokens_clear(TokenNet *net);

// Drops the moves that are not in the set, and numbers the others afresh.
void tokens_keep(TokenNet *net, const uint64_t *moves);

// The size of what tokens_find has to read.
uint64_t tokens_model_size(const Model *model);
