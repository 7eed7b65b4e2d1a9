// Makes sure that `fair e` leaves each initial state a fair path. Induction sees no infinite path,
// so this takes a short search of the kind that `check` makes.
#pragma once

#include "result/result.h"

// For a result in which all is proved. If an initial state has no fair path, it gets that model
// error. False if that stays open.
bool fair_start_settle(Model *model, Result *result);
