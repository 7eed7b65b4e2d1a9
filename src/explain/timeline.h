// Tabulates the parts of a path formula along one trace.
#pragma once

#include "explain/board.h"
#include "explain/outline.h"

// In the board's arena, without `path` and `start`. The formula has no A or E. NULL if the budget
// refuses, the table would be too large, or a value is beyond 64 bits.
Timeline *timeline_new(const Board *board, Outline *outline, Formula formula, const Trace *trace);
