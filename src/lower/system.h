// Lowers the variables, the start and the actions of a `system`.
#pragma once

#include "lower/lowering.h"

void system_lower(Lowering *lw);
