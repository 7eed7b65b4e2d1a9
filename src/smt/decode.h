// Z3's formulas and numbers as a model's terms: the way back from encode.h.
#pragma once

#include "smt/encode.h"

// Reads an SMT-LIB script of one assertion over the variables of frame 0. False if the budget
// refuses, or if no term says the same: there is a quantifier, another variable, an operator
// outside the theory of integers, or a number beyond 64 bits. Where SMT-LIB leaves a division by
// zero open, the term gives 0.
bool decode_script(Encoder *encoder, const char *script, Term *term);
