// Decides the goals that need no graph, by what the search has watched for.
#pragma once

#include "check/inquiry.h"

// To be called whenever the search stops, with its status.
void watched_decide(Inquiry *inquiry, SpaceStatus status, bool error_met);

// Whether more of the search might still decide the goal, by any method.
bool watched_is_open(const PlanGoal *goal);

// For the end of the search: builds the traces that are due, and notes where one is missing.
void watched_conclude(Inquiry *inquiry);
