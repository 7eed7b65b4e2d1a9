// Ranges carried through one term: from its operands to its value, and from its value back to them.
#pragma once

#include "model/cone.h"

// The range of a term, given its operands' and the slots'.
Range interval_forward(const Terms *terms, const TermNode *node, const Range *operands,
                       const Range *slots);

// Fills in the ranges, by position, of the cone's members from `first` up to `end`. Those of the
// earlier members must be there.
void interval_evaluate(const Cone *cone, size_t first, size_t end, const Range *slots,
                       Range *ranges);

// A range that an operand must be in, if the term's value is in `result`. It may be empty.
Range interval_backward(TermOp op, Range result, const Range *operands, unsigned operand);
