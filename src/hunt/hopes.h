// What one run would have to show to settle a formula, as straight-line code over the run's
// positions. An E is read along the run itself. An A counts only where one state bears it out, or
// in a deadlock, from which there is no other run.
#pragma once

#include "technique/agenda.h"

// OP_ATOM reads the condition `left`, OP_FIRES the action set `left` of the lists below, and OP_NOT
// only an OP_FIRES. Other operands count from the hope's first gate.
typedef struct HopeGate {
  Operator op;
  uint32_t left, right;
} HopeGate;

// If its last gate is true at the start of a fair run, the query has this truth.
typedef struct Hope {
  uint32_t query;
  Truth truth;
  uint32_t first, count;
  bool reads_steps;
} Hope;

// Both lists begin with an entry for each constraint of fairness: where it is enabled, and its set.
typedef struct Hopes {
  VECTOR(Hope) list;
  VECTOR(HopeGate) gates;
  IndexVector conditions, sets;
} Hopes;

// Replaces the hopes by those of the open formulas. False if the budget refuses.
bool hopes_gather(Hopes *hopes, const Agenda *agenda);
void hopes_clear(Hopes *hopes, Budget *budget);
