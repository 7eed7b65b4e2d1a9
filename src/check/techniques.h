// The ways in which `check` can decide a property. A set of them is a mask, with a bit for each.
#pragma once

#include "technique/agenda.h"

enum { TECHNIQUE_SEARCH = 1, TECHNIQUE_SIMPLIFY = 2 };

// A technique's place in the schedule.
typedef struct Billing {
  const Technique *technique; // the first two have no functions
  unsigned weight;            // its share of a round, in sixteenths of the usual
  Work wait;                  // the usual share that goes by before its first turn
} Billing;

// The entry for the bit 1 << index; NULL past the last.
const Billing *technique_at(unsigned index);

// 0 if no technique has that name.
uint32_t technique_bit(const char *name);

// Their names or titles, with the separator between them. The caller frees it.
char *techniques_join(uint32_t techniques, bool titles, const char *separator);
