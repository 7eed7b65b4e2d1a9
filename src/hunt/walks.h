// Random walks, hundreds at a time, that look for states which reach queries ask for, for greater
// maxima, and for runs that settle formulas. They prove nothing about all states.
#pragma once

#include "technique/agenda.h"

extern const Technique walks_technique;
