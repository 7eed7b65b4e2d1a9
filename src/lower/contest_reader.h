// What the parts of the reader of contest properties share: its state, and its complaints.
#pragma once

#include "model/net.h"
#include "pnml/xml.h"

// A function that fails reports why, or leaves the budget spent, and gives any valid value.
typedef struct ContestReader {
  Model *model;
  Diagnostics *diagnostics;
  NetIndex index;
  bool failed;
  bool branching;    // whether the property being read is of CTL, where a deadlock has no successor
  IndexVector stack; // the operands of the open elements
} ContestReader;

void contest_refuse(ContestReader *reader, const Element *element, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void contest_unexpected(ContestReader *reader, const Element *element, const char *wanted);

// Refuses an element that has another number of children, or text among them.
bool contest_has_operands(ContestReader *reader, const Element *element, size_t least, size_t most);

void contest_push(ContestReader *reader, uint32_t operand);

// Pops the stack down to `base`, and gives what was above it, valid until the next push.
const uint32_t *contest_pop_to(ContestReader *reader, size_t base, size_t *count);
