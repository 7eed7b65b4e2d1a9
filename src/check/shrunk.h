// The technique that checks a smaller model in the place of the user's: one for each query, which
// also serves the queries that ask no more of it.
#pragma once

#include "technique/agenda.h"

extern const Technique shrunk_technique;
