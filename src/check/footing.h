// Evidence for what techniques have found out about a formula. The formula as written is labelled
// on just the states that they name, which also checks their answer by other means.
#pragma once

#include "check/inquiry.h"

// Gives the goal's verdict its truth and evidence, if the initial states and those of the traces
// and footings in the replies to these queries settle it.
void footing_decide(const Inquiry *inquiry, const PlanGoal *goal, const Agenda *agenda,
                    const IndexVector *queries);
