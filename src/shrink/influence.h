// What a query depends on, and the cone of influence: the part of a structure that can affect it.
// Functions answer a refusal by leaving the model's budget spent.
#pragma once

#include "model/cone.h"
#include "shrink/structure.h"

typedef struct Concern {
  unsigned keeps;
  IndexVector slots; // that it reads, other than through `deadlock`; the caller frees them
} Concern;

// False if no smaller model can answer the query: it has `fires`, or fairness matters to it.
bool influence_concern(Model *model, const Query *query, Concern *concern);

// Empties the cone, and makes `deadlock` and its negation leaves of it, in that order, unless they
// are constants.
void influence_begin_cone(Model *model, Cone *cone);

// Removes the slots and moves that cannot affect what the structure keeps.
void influence_cut(Structure *structure);
