// Refutes reach queries and caps maxima by ranges and place invariants, each query once.
#pragma once

#include "technique/agenda.h"

extern const Technique ranges_technique;
