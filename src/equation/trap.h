// Why firing counts that solve a net's state equation may still be no run: a siphon, which no move
// that they use can be the first to fill, or a trap, which none of those moves can empty.
// After Esparza and Melzer (2000), and Blondin, Esparza, Jaax and Meyer (2017).
#pragma once

#include "equation/tokens.h"

// Holds of every run. If one of the `premises` has fired, or there are none, then one of the
// `moves` has fired or one of the `piles` holds a token.
typedef struct Snare {
  IndexVector premises, moves, piles;
} Snare;

// Looks for a snare that rules out a run which fires just the `used` moves, and leaves just the
// `empty` piles with no token. False if it finds none, or the budget refuses. Takes linear time.
bool snare_find(const TokenNet *net, const uint64_t *used, const uint64_t *empty, Snare *snare);
void snare_clear(Snare *snare, Budget *budget);

// Takes from the set the moves that wait for tokens which the others can never bring. False if the
// budget refuses.
bool snare_drop_starved(const TokenNet *net, uint64_t *moves);
