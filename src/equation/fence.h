// A range for each pile of a net, narrowed by assumptions and by the net's place invariants. Every
// shortcut, and a refusal by the budget, errs towards wider ranges.
#pragma once

#include "equation/tokens.h"
#include "model/nullspace.h"

// The sums that it is given are as in a PileForm.
typedef struct Fence Fence;

// NULL if the budget is spent. The fence does not look at the net again.
Fence *fence_new(const TokenNet *net);
void fence_free(Fence *fence);

// The steps taken so far. Ranges stop narrowing each other once `more` further ones are taken.
uint64_t fence_work(const Fence *fence);
void fence_allow(Fence *fence, uint64_t more);

// Assumes that the sum is in the range. False if no marking can meet all assumptions; then undo.
bool fence_assume(Fence *fence, WeightedSum sum, Range range);

// Holds the sum in every reachable marking that meets the assumptions.
Range fence_range(Fence *fence, WeightedSum sum);

// Undoing takes back what has been assumed since the mark.
size_t fence_mark(const Fence *fence);
void fence_undo(Fence *fence, size_t mark);
