// Refutes reach queries and caps maxima by the state equation, with siphons, traps and induction,
// and replays its solutions to find witnesses.
#pragma once

#include "technique/agenda.h"

extern const Technique equation_technique;
