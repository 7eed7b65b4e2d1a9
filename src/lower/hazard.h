// Model errors while they are being lowered. An error is raised with the condition that holds where
// it stands; each guard, branch and short circuit around it then adds its own on the way out. So
// code that cannot fail pays nothing. A mark is the number of hazards at some earlier moment.
#pragma once

#include "lower/lowering.h"

void hazard_raise(Lowering *lw, Hazard hazard);

// Moves the strays from `first` on back among the hazards.
void hazards_adopt(Lowering *lw, size_t first);

// What a value is being checked for: "the index ", "the indices of", `a`.
typedef struct Check {
  Span span;
  const char *message, *role;
  Span subject;
} Check;

Term within(Lowering *lw, Term value, Range range);
void hazard_unless_within(Lowering *lw, const Check *check, Term value, Range range);

// For the ends of a written range that hazard_unless_within takes for no bound at all.
void hazard_beyond_extremes(Lowering *lw, const Check *check, Term value, Range range);

// The hazards since the mark can happen only where the condition holds.
void hazards_restrict(Lowering *lw, size_t mark, Term condition);

// All the hazards, copied into the model. The second also removes them.
ErrorList hazards_keep(Lowering *lw);
ErrorList hazards_take(Lowering *lw);

// Removes the hazards since the mark, where there is no state in which they could be reported:
// in live code they are errors of the input. False if there were any.
bool hazards_forbid(Lowering *lw, size_t mark);

// A conjunction or disjunction that is evaluated from left to right and stops early.
typedef struct Junction {
  TermOp op;
  size_t first, folded; // on the stack: its operands, and the first that is not in `reached`
  size_t mark;
  Term reached;
  bool settled; // an operand has decided it in every state
} Junction;

Junction junction_start(Lowering *lw, TermOp op);

// The hazards since the previous operand are this operand's.
void junction_add(Lowering *lw, Junction *junction, Term operand);
Term junction_end(Lowering *lw, const Junction *junction);
