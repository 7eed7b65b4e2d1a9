// A smaller model that gives the same answers to the queries of one concern.
#pragma once

#include "shrink/influence.h"

typedef struct Miniature {
  const Structure *whole;
  const int64_t *start; // of the original, or NULL if it has several
  Structure structure;  // what is left of the whole
  IndexVector sources;  // as pooling.h gives them

  Model *model;      // once it is built; its action i is the structure's move i
  IndexVector slots; // by slot of the original that is not gone: the model's
  Cone cone;         // the original's terms that have been copied
  IndexVector images;
} Miniature;

// Applies the rules, in time near linear in the whole. False if the budget refuses. The caller
// clears the miniature either way.
bool miniature_init(Miniature *miniature, const Structure *whole, const int64_t *start,
                    const Concern *concern);
void miniature_clear(Miniature *miniature);

// Whether it also serves this concern.
bool miniature_serves(const Miniature *miniature, const Concern *concern);

// Makes the model, on a budget of its own. False if either budget refuses.
bool miniature_build(Miniature *miniature, Budget *budget);

// Gives the model a property for a query that it serves. For a reach query, that is the invariant
// that no such state is reached. False if either budget refuses.
bool miniature_ask(Miniature *miniature, const Query *query);
