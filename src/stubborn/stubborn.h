// Reachability, deadlock and maxima, by searches that fire only a stubborn set in each state.
#pragma once

#include "technique/agenda.h"

extern const Technique stubborn_technique;
