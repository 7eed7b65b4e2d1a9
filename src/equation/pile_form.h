// A model's numbers as sums over the piles of its token net.
#pragma once

#include "equation/tokens.h"
#include "model/nullspace.h"
#include "technique/agenda.h"

enum { HEAVIEST_SUMMAND = 1 << 24 };

// The number is sum + others + offset. Indices are distinct and in any order, and weights have any
// sign and divisor.
typedef struct PileForm {
  WeightedSum sum;    // of piles, none heavier than HEAVIEST_SUMMAND
  WeightedSum others; // of terms that no piles stand for
  Range offset;       // one number, unless that is beyond 64 bits or the budget has refused
  Range rest;         // holds others + offset
} PileForm;

// Owns the sums of its forms, and borrows the net and the bounds.
typedef struct PileForms {
  const TokenNet *net;
  Bounds *bounds;
  Work work;

  Arena arena;
  VECTOR(const PileForm *) atoms; // by term
  VECTOR(Summand) summands;       // of the form in hand
  IndexVector positions;          // by pile: its place among those, if it is there
} PileForms;

// False if the budget refuses. Either way the caller clears the forms.
bool pile_forms_init(PileForms *forms, const TokenNet *net, Bounds *bounds);
void pile_forms_clear(PileForms *forms);

// Of left - right.
PileForm pile_form_of(PileForms *forms, Term left, Term right);

// If the condition compares, of the difference between its sides; else of itself as a number.
PileForm pile_form_of_atom(PileForms *forms, Term atom);
bool pile_form_compares(const PileForms *forms, const TermNode *node);
