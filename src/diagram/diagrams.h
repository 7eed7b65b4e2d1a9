// Decides queries on decision diagrams of all the reachable states. Several orders of the slots
// race to build one, and the smallest so far answers.
#pragma once

#include "technique/agenda.h"

extern const Technique diagrams_technique;
