// Unfolds a binder over its domain: a finite type, a range whose bounds may vary, or a set.
#pragma once

#include "lower/value.h"

typedef struct Loop {
  Term member;       // where the current value is in the domain; never false, except in dead code
  uint64_t position; // of the current value, among all that the domain can have
  bool computed;     // the values themselves depend on the state, as in `{x}` for an `int`

  const Binder *binder;
  const void *body;
  Context outer;
  Local local;
  enum { DOMAIN_WRONG, DOMAIN_TYPE, DOMAIN_RANGE, DOMAIN_SET } kind;
  const Type *type;
  Range hull;
  Term low, high;
  Value set;
  uint64_t next, count;
  uint64_t steps_before, round_before; // the count of steps at its start, and at the latest round's
  bool ran;
} Loop;

// Evaluates the domain. If that is empty, and `body` names code that nothing has checked yet, the
// loop goes round once as dead code, as it always does in dead code.
void loop_start(Lowering *lw, Loop *loop, const Binder *binder, const void *body);

// Binds the next value. After the last it ends the loop, which the caller must do to leave early.
bool loop_next(Lowering *lw, Loop *loop);
void loop_end(Lowering *lw, Loop *loop);

// In place of the rounds: binds the value at this position, unless the domain never has it.
bool loop_pick(Lowering *lw, Loop *loop, uint64_t position);

// The type of all values that the domain can have, for an index or a set: it must be simple.
const Type *loop_key_type(Lowering *lw, const Loop *loop);

// Visits each choice of values for the binders, with the condition under which it is one. The
// hazards since the call are then those of the domains on the way to it; the visitor's own are
// dropped when it returns. Those of domains that lead to no choice are left to the caller. `types`,
// unless NULL, gathers each binder's type.
typedef void ChoiceVisitor(Lowering *lw, Term chosen, void *data);
void loop_each_choice(Lowering *lw, BinderList binders, const Type **types, ChoiceVisitor *visit,
                      void *data);
