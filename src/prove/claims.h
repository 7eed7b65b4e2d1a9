// All that `prove` does for a model: its proofs, and the tests that they are not true for want of
// runs.
#pragma once

#include "prove/prove.h"

// As prove_model, followed by way_out.h and fair_start.h where they apply.
Result *prove_claims(Model *model, const ProveOptions *options);
