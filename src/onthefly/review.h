// Looks for a fair accepted path among some expanded states of an atlas. They are copied into a
// graph of their own, in which one unexpanded state stands for all the others.
#pragma once

#include "graph/route.h"
#include "onthefly/guide.h"
#include "space/atlas.h"
#include "technique/agenda.h"

// Scratch space for any number of reviews. The owner sets the first field, and the rest is zero.
typedef struct LtlReviewer {
  Atlas *atlas;
  Work work; // so far, without the atlas's
  Trace trace;
  IndexVector numbers; // of each state of the atlas: its id in the graph plus one, or 0
  IndexVector actions;
  VECTOR(int64_t) start;
} LtlReviewer;

void ltl_reviewer_clear(LtlReviewer *reviewer, Budget *budget);

// Drops the repeats from `states`, which must have an initial one, and may reorder them. The gauge
// is of the guide's conditions. LEG_FOUND sets the reviewer's trace until the next call;
// LEG_EXHAUSTED is also for a failure of the atlas.
LegOutcome ltl_review(LtlReviewer *reviewer, const LtlGuide *guide, AtlasGauge *gauge,
                      IndexVector *states);
