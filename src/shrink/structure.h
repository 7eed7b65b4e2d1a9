// A model seen as a net, for the rules that make it smaller. A slot is *plain* if it starts at a
// known count, and actions only ask for at least a constant of it and add constants to it, so that
// more of it never disables anything. Plain slots have arcs; the rest of an action stays in terms.
//
// Functions answer a refusal by leaving the model's budget spent.
#pragma once

#include "technique/agenda.h"

#define NO_TIE UINT32_MAX
enum { HEAVIEST_TIE = 1 << 30 }; // so that products of weights fit in 64 bits

// What must survive, besides the sequences of values that the seen slots take on finite runs.
// With all three, the smaller model matches the original step for step.
enum {
  KEEP_CHOICES = 1, // where runs branch
  KEEP_ENDINGS = 2, // deadlocks, and runs that go on for ever unseen
  KEEP_LENGTHS = 4, // each step is one action
  KEEP_STEPS = 7,
};

// All the arcs between a move and a plain slot. The need covers what the change takes.
typedef struct Tie {
  uint32_t slot, move; // in this order, for compare_indices
  uint32_t next;       // of the same slot, or NO_TIE; its move may be gone
  int64_t need, change;
} Tie;

// An action, or several that fire in a row.
typedef struct NetMove {
  uint32_t first, count; // its ties, by slot
  uint32_t recipe;
  uint32_t origin; // the action whose updates of other slots it makes, or NO_ACTION
  Term guard;      // what it asks of other slots
  bool gone;
} NetMove;

// `first`, then `second` so many times. The actions are the first recipes, and NO_ACTION is empty.
typedef struct MoveRecipe {
  uint32_t first, second, times;
} MoveRecipe;

typedef struct Site {
  int64_t marking; // of a plain slot
  uint32_t ties;   // the first, or NO_TIE
  bool plain, seen, gone;
  bool pooled; // it is one of a cycle of slots whose tokens are counted together
} Site;

typedef struct Structure {
  Model *model;
  unsigned keeps;
  VECTOR(Site) sites; // by slot
  VECTOR(NetMove) moves;
  VECTOR(Tie) ties;
  VECTOR(MoveRecipe) recipes;
  uint32_t opening;  // the recipe that leads from the model's start to these markings
  uint32_t savings;  // the slots that went in a way that saves states
  uint32_t removals; // of slots and moves
  Work work;
} Structure;

// Move i is action i. `start` is the only initial state, or NULL. The caller clears the structure,
// whether or not the budget refuses, which gives false.
bool structure_read(Structure *structure, Model *model, const int64_t *start);
bool structure_copy(Structure *copy, const Structure *structure);
void structure_clear(Structure *structure);

// Makes a move of the ties from `move.first` on, which are in order of slot.
void structure_add(Structure *structure, NetMove move);

// Drops what is gone and ties that do nothing, and adds up ties that have come to share a slot.
// This renumbers moves and ties.
void structure_tidy(Structure *structure);

uint32_t structure_recipe(Structure *structure, MoveRecipe recipe);

// Whether the update is one that ties do not stand for.
static inline bool structure_is_opaque(const Structure *structure, const Update *update) {
  return update->indexed || !structure->sites.items[update->slot].plain;
}

static inline Tie *structure_ties(const Structure *structure, const NetMove *move) {
  return structure->ties.items + move->first;
}

// Whether the move is all ties, and changes no seen slot.
bool structure_is_silent(const Structure *structure, const NetMove *move);

static inline void structure_remove(Structure *structure, bool *gone) {
  structure->removals += !*gone;
  *gone = true;
}
