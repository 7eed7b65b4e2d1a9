// Finds a pump, and then all that can be said about the bounds of the net's places.
#pragma once

#include "cover/cover.h"
#include "cover/growth.h"

// What is reachable lies between two covers. They are the same one if that is exact.
typedef struct Enclosure {
  Cover *lower; // NULL if the budget refused
  Cover *upper; // whole, or else NULL
} Enclosure;

// Looks for a short pump with about this much work. The caller frees the sequence's steps.
bool hunt_pump(Rules *rules, uint64_t work, Sequence *sequence);

// With a fixed amount of work. `rigid` is as for cover_new.
Enclosure enclosure_new(Rules *rules, const bool *rigid);
void enclosure_free(Enclosure *enclosure);

// In the arena; NULL if the budget refuses.
Growth *enclosure_growth(const Enclosure *enclosure, Rules *rules, Pump pump, Arena *arena);

// The greatest value of a sum of places, BOUND_NONE or BOUND_UNKNOWN.
int64_t enclosure_maximum(const Enclosure *enclosure, Rules *rules, const Growth *growth, Term sum);

// Whether the condition is known to hold in no marking that is reachable without an error.
bool enclosure_excludes(const Enclosure *enclosure, Rules *rules, Term condition);
