// Parallel passes that weigh the duties of a large set of nodes as a whole. Each adds what it reads
// to Slab.work, and stops short if the budget is spent.
#pragma once

#include "product/duty.h"

// Judges the set with the arcs among its nodes. For PROSPECT_REFINE, fills `unmet`, which has a
// word for each of the duties'.
Prospect survey_set(const Duties *duties, Slab *slab, const uint64_t *set, uint64_t *unmet);

// Drops the nodes that owe an unmet duty.
void survey_drop_debtors(const Duties *duties, Slab *slab, uint64_t *set, const uint64_t *unmet);
