// Runs a program again on an input that `paths` saved, to see whether it still fails.
#pragma once

#include "rerun/retrace.h"

// NULL if the run breaks the property or, without one, meets the error with that message.
// Otherwise a clause, as in retrace.h.
char *reinput_fails(Model *model, Retracer *retracer, json_t *input, const Property *property,
                    const char *message);
