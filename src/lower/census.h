// Refuses a model with too many action instances long before they have all been made. A guard may
// rule out any of them, so their number is estimated from random choices of the parameters.
#pragma once

#include "lower/lowering.h"

// Whether the latest locals, which are a choice where `chosen` holds, give an instance. It may
// leave hazards, but no other trace.
typedef bool InstanceTest(Lowering *lw, const Decl *decl, Term chosen);

// Call it after each instance, with their number. It acts just once, when they have become many.
void census_check(Lowering *lw, size_t made, InstanceTest *exists);
