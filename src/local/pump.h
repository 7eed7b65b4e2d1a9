// Infinite paths that never repeat a state: steps that only add to unbounded slots, taken again and
// again. Each step is checked once for all its repetitions, with no upper end to those slots.
#pragma once

#include "local/box.h"

enum { MOST_PUMP_STEPS = 64 };

// `(BoxPump){.box = box}` is ready for use.
typedef struct BoxPump {
  StateBox *box;
  int64_t *gains; // by slot; all 0 between calls
  Work deadline;
} BoxPump;

// Whether `hold` is true for ever along a path from the state that repeats the last few steps to
// it, which are given latest first. The path need not be fair.
bool pump_holds(BoxPump *pump, Signed hold, StateId state, const uint32_t *actions, uint32_t count);
