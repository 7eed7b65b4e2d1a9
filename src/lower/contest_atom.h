// The atoms of a contest's formulas: comparisons of token counts, enabled transitions and deadlock.
// Each gets the text that a `.mc` file would have for it.
#pragma once

#include "lower/contest_reader.h"

// Any element that is no connective or temporal operator.
Formula contest_atom(ContestReader *reader, const Element *element);

Formula contest_deadlock(Model *model);

// The sum over the places that the element lists. Appends its text.
Term contest_tokens(ContestReader *reader, const Element *element, GString *text);
