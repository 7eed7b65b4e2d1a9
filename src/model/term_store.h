// The table behind Terms, for the constructors that simplify on top of it.
#pragma once

#include "model/term.h"

// Finds or adds the node as it stands; only a constant's range need be filled in. A node whose
// range is a single number becomes that constant.
Term terms_intern(Terms *terms, TermNode node);

uint32_t terms_list_count(const Terms *terms);
