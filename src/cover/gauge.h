// Reads terms over markings in which a place may hold OMEGA, "as many tokens as you like", and
// finds which way a term moves as places fill. `gauge_new` makes one; it serves term after term.
#pragma once

#include "model/cone.h"

#define OMEGA INT64_MAX

typedef struct Reading {
  uint32_t place;
  bool falls; // more tokens there may make the term smaller, or false
} Reading;

typedef struct Gauge {
  Budget *budget;
  Cone cone;
  VECTOR(Range) ranges;
  VECTOR(uint8_t) ways;
  uint64_t work;  // terms visited
  bool imprecise; // a value has been at an end of 64 bits or beyond, or the budget has refused

  // From gauge_read. A place may be there more than once.
  VECTOR(Reading) readings;
  int64_t threshold; // above the term's constants
} Gauge;

Gauge gauge_new(Budget *budget, const Terms *terms);
void gauge_clear(Gauge *gauge);

// A range for the term's value, where OMEGA stands for any count. If `rigid` is given, the other
// places may also have fewer tokens than the marking says. The upper end is exact if the term does
// not fall with any place whose count is left open, unless the gauge has become imprecise.
Range gauge_range(Gauge *gauge, Term term, const int64_t *marking, const bool *rigid);

// Fills `readings` and `threshold`. False if the budget refuses.
bool gauge_read(Gauge *gauge, Term term);
