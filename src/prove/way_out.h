// Makes sure that a program's claims are not true merely for want of a run that reaches the exit.
#pragma once

#include "result/result.h"

// For a result in which all is proved. If no run reaches the exit, it gets that model error.
// False if that stays open.
bool way_out_settle(Model *model, Result *result);
