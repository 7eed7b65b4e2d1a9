// What a cycle of the product must do to be accepted and fair. Each mark and each fairness
// constraint is a duty, one bit of a word: word 0 has the marks, and the others the constraints. A
// cycle owes a strong constraint if it enables it, and every other duty regardless.
#pragma once

#include "product/layers.h"

typedef struct DutyWord {
  uint64_t state, weak, strong; // the bits of each kind
  const uint64_t *conditions[64];
  uint64_t *fired; // by action slot
} DutyWord;

typedef struct Duties {
  DutyWord *words;
  uint32_t word_count;
  uint32_t action_slots;
  bool has_conditions;
} Duties;

typedef struct Balance {
  uint64_t owed, met;
} Balance;

// Of a set of nodes, from worst to best: it has no good cycle; its good cycles avoid the nodes that
// owe some strong constraint; it meets all that it owes.
typedef enum { PROSPECT_NONE, PROSPECT_REFINE, PROSPECT_GOOD } Prospect;

// False if the budget refuses. The caller clears the duties either way.
bool duties_init(Duties *duties, Budget *budget, const Constraint *constraints, uint32_t count);
void duties_clear(Duties *duties, Budget *budget);

// The duties that every cycle owes.
static inline uint64_t duties_standing(const Duties *duties, const Slab *slab, uint32_t word) {
  return word ? duties->words[word].state | duties->words[word].weak : slab->marks;
}

// The duties that a set with this balance may yet come to meet.
static inline uint64_t duties_open(const Duties *duties, const Slab *slab, uint32_t word,
                                   Balance balance) {
  return (duties_standing(duties, slab, word) | duties->words[word].strong) & ~balance.met;
}

// Of a set with this balance in one word. Writes that word of `unmet`.
Prospect duties_prospect(const Duties *duties, const Slab *slab, uint32_t word, Balance balance,
                         uint64_t *unmet);

// Whether a cycle through the state owes any of these strong constraints.
bool duties_owed_by(const Duties *duties, const Slab *slab, StateId state, const uint64_t *unmet);

// What a cycle owes and meets by passing through an expanded state. This and duties_of_node may
// leave out duties that are not wanted.
Balance duties_of_state(const Duties *duties, const Slab *slab, StateId state, uint32_t word,
                        uint64_t wanted);

// What it meets by taking the cursor's arc.
uint64_t duties_of_arc(const Duties *duties, const Slab *slab, Node node, Cursor cursor,
                       uint32_t word);

// Both, over all of the node's arcs into the set. Nothing if there is none.
Balance duties_of_node(const Duties *duties, const Slab *slab, Node node, const uint64_t *set,
                       uint32_t word, uint64_t wanted);

// Adds a node to the balance of a set. False once no further node can change what is unmet.
bool duties_add_node(const Duties *duties, const Slab *slab, Node node, const uint64_t *set,
                     uint32_t word, Balance *balance);
