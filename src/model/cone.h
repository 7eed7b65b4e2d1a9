// The terms beneath given terms, operands first, found without recursion and in time proportional
// to their number. `(Cone){.terms = terms}` is an empty cone.
#pragma once

#include "model/model.h"

enum { CONE_PAGE = 512 };

// Terms' places in `order` are kept in pages that are made when needed, so that a small cone in a
// large store costs little. A place counts only if `order` agrees.
typedef struct Cone {
  const Terms *terms;
  IndexVector order; // the members
  IndexVector pages; // for each CONE_PAGE terms, where their positions end; 0 if they have none
  IndexVector positions;
  IndexVector stack;
} Cone;

// Appends the term and whatever is beneath it and not yet a member. False if the budget refuses.
bool cone_add(Cone *cone, Term term);

// Adds the terms that an update reads.
bool cone_add_update(Cone *cone, const Update *update);

// Appends the slots that the members from position `first` on read, perhaps with repeats. False if
// the budget refuses.
bool cone_slots(const Cone *cone, size_t first, IndexVector *slots);

static inline uint32_t cone_position(const Cone *cone, Term term) {
  return cone->positions.items[cone->pages.items[term / CONE_PAGE] - CONE_PAGE + term % CONE_PAGE];
}

static inline bool cone_has(const Cone *cone, Term term) {
  if (term / CONE_PAGE >= cone->pages.capacity || !cone->pages.items[term / CONE_PAGE])
    return false;
  uint32_t position = cone_position(cone, term);
  return position < cone->order.count && cone->order.items[position] == term;
}

// Forgets all but the first members, in constant time.
static inline void cone_truncate(Cone *cone, size_t count) {
  cone->order.count = count;
}

// Makes the term a member without its operands, for one whose value comes from elsewhere.
bool cone_add_leaf(Cone *cone, Term term);

void cone_clear(Cone *cone);
