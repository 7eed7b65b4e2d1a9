// Decides LTL on the fly: only that part of the state graph is drawn which the formula's automaton
// can read. An accepted path settles the formula, and so does a product that has none.
#pragma once

#include "technique/agenda.h"

extern const Technique ltl_technique;
