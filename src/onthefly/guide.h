// An automaton in the form that a search wants: conditions as masks over a letter, and a measure of
// how far a node of the product is from acceptance (after Edelkamp, Lluch Lafuente and Leue, 2001).
#pragma once

#include "logic/automaton.h"
#include "model/model.h"

// A bit for each of the automaton's propositions.
typedef uint64_t LtlLetter;

enum { LTL_PROPOSITIONS = 64, LTL_DEAD = UINT16_MAX };

typedef struct LtlArc {
  LtlLetter reads, wants;
  uint64_t marks;
  uint32_t target;
  bool recurs; // it stays in an accepting component
} LtlArc;

typedef struct LtlGuide {
  Model *model;
  Budget allowance; // for the translation, whose time it also bounds
  Automaton *automaton;
  LtlArc *arcs; // in the order of the automaton's edges

  // First each proposition's condition, which is false for a `fires`. Then, for each, the distances
  // to its being false and true.
  Term terms[3 * LTL_PROPOSITIONS];
  LtlLetter steps;         // the propositions that are a `fires`
  LtlLetter *step_letters; // of each action, if there are any

  uint32_t *ranks; // of each state of the automaton: its distance from the goal
  bool wary;       // it likes the conditions that hold to hold by a wide margin
} LtlGuide;

// The formula has no A or E. False if its automaton is too large, or the budget refuses. The guide
// must not move, and the caller clears it either way.
bool ltl_guide_init(LtlGuide *guide, Model *model, Literal path);
void ltl_guide_clear(LtlGuide *guide);

// Draws an accepting component as the goal. The automaton must have a state.
void ltl_guide_aim(LtlGuide *guide, uint32_t random);

// The arcs that leave a state of the automaton.
static inline const LtlArc *ltl_arcs(const LtlGuide *guide, uint32_t phase, const LtlArc **end) {
  const AutomatonState *state = &guide->automaton->states[phase];
  const LtlArc *first = guide->arcs + (state->edges - guide->automaton->edges);
  *end = first + state->edge_count;
  return first;
}

// Whether some step from a state with this letter may take the arc.
static inline bool ltl_admits(const LtlGuide *guide, const LtlArc *arc, LtlLetter letter) {
  return !((letter ^ arc->wants) & arc->reads & ~guide->steps);
}

// Low for a promising node, and LTL_DEAD for one that no arc leaves. `met` are the marks that need
// not be met again. `distances` are the values of those terms, or NULL.
uint16_t ltl_cost(const LtlGuide *guide, uint32_t phase, LtlLetter letter, uint64_t met,
                  const int64_t *distances);
