// Reads a part of a transition's `when` clause as the arcs that a picture shows for it.
#pragma once

#include "model/net.h"

// Whether the condition only compares one place with a number, as a read or an inhibitor arc does.
// An equation with a number above 0 needs both, so this fills up to two arcs and returns how many.
unsigned guard_as_arcs(const Model *model, Term condition, Arc arcs[2]);
