// The nodes of the product from which a fair accepted path starts. Functions that return false have
// left the budget spent.
#pragma once

#include "product/duty.h"

typedef struct Winning {
  const Question *question;
  const Duties *duties;
  const uint64_t *fair; // the fair states; read only if the automaton has a universal state
  Layers layers;
  Slab whole;
  uint64_t *won;
  uint64_t *ends;  // those that have won by the time that their state has been read
  uint64_t *cores; // those of cycles_enclose
} Winning;

// The caller clears it either way.
bool winning_init(Winning *winning, const Sweeper *sweeper, const Duties *duties,
                  const Question *question, const uint64_t *fair);
void winning_clear(Winning *winning);

// The automaton's component that has this layer.
Slab winning_slab(const Winning *winning, uint32_t layer);

// Finds the sets for all nodes.
bool winning_solve(Winning *winning);

// Finds enough of them to tell which of these states win, or, unless `each`, whether any does.
bool winning_solve_from(Winning *winning, const StateId *starts, size_t count, bool each);

// How many of these states win in the first layer.
size_t winning_count(const Winning *winning, const StateId *starts, size_t count);

// The number of nodes that count as near the starts.
size_t winning_neighbourhood(const Graph *graph);
