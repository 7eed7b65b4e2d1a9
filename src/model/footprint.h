// How actions use slots: the whole footprint of one, and the forms that its updates and the
// conjuncts of its guard often take.
#pragma once

#include "model/cone.h"
#include "model/model.h"

typedef enum {
  ACCESS_READ,
  ACCESS_WRITE, // and perhaps read
  ACCESS_GIVE,  // only to add a positive constant, as a transition does with an output
  ACCESS_TAKE,  // only to ask for at least a positive constant and subtract it, as with an input
  ACCESS_KINDS,
} Access;

typedef struct SlotUse {
  uint32_t slot;
  Access access;
} SlotUse;

// The slots that an action's guard and updates use, and how. What only its errors read is left out.
// `(Footprint){.model = model}` is ready for use, and serves one action after another.
typedef struct Footprint {
  const Model *model;
  VECTOR(SlotUse) uses; // each slot once

  Cone cone;
  IndexVector conjuncts;
  IndexVector positions;    // of each slot in `uses`, if it is there
  VECTOR(int64_t) untested; // for each use that takes: the amount, until the guard has asked for it
} Footprint;

// False if the budget refuses.
bool footprint_find(Footprint *footprint, const Action *action);
void footprint_clear(Footprint *footprint);

// Whether the update is `slot := slot + amount`, for a constant amount.
bool update_is_increment(const Terms *terms, const Update *update, int64_t *amount);

typedef struct SlotDemand {
  uint32_t slot;
  Range range;
} SlotDemand;

// Whether the condition has this truth just where one slot is in a range, as `x < 3` does.
bool condition_is_demand(const Terms *terms, Term condition, bool truth, SlotDemand *demand);

// The set of slots that some action's indexed update may write, in time linear in the model. The
// caller frees it. NULL if the budget refuses.
uint64_t *scattered_slots(const Model *model);
