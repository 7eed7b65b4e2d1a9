// Simplifies formulas by what is known of the reachable states. A folded formula has no connective
// but `&&` and `||`, no negation but that of a `fires`, and one atom for each largest propositional
// part. Every state must have a fair path. A refusal leaves the budget spent.
#pragma once

#include "logic/ctl.h"
#include "model/model.h"

typedef struct Folder {
  Model *model;

  // Whether the condition is known to hold in no reachable state; or NULL.
  bool (*impossible)(void *context, Term condition);
  void *context;

  IndexVector folded; // by literal: the formula plus one
  IndexVector bounds; // by folded formula and side: the term plus one
} Folder;

void folder_clear(Folder *folder);

// To be called when `impossible` may have learnt more.
void folder_forget(Folder *folder);

// An equivalent in all reachable states.
Formula fold_literal(Folder *folder, Literal literal);

// Of a folded formula, an equivalent in just the state in which `holds` gives the truth of atoms.
Formula fold_here(Folder *folder, Formula formula, Truth (*holds)(void *context, Term atom));

// A condition on one state that is enough for the folded formula to hold there, or, with `needed`,
// one without which it does not.
Term fold_bound(Folder *folder, Formula formula, bool needed);
