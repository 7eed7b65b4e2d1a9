// Best-first search toward a condition, or toward a greater maximum. The queries take turns, each
// with a queue of its own, on one atlas. A search that runs out of states has seen them all.
#pragma once

#include "technique/agenda.h"

extern const Technique guided_technique;
