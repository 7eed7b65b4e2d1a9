// What the parts of spell.h share. spell.c writes conditions, and spell_number.c numbers and their
// comparisons.
#pragma once

#include "model/cone.h"

// How tightly a text binds, loosest first.
typedef enum {
  BINDS_CONDITIONAL,
  BINDS_IMPLIES,
  BINDS_OR,
  BINDS_AND,
  BINDS_COMPARISON, // `!` too, as its operand is always tight
  BINDS_SUM,
  BINDS_PRODUCT,
  BINDS_TIGHT,
} Binding;

typedef struct Speller {
  Model *model;
  Terms *terms;
  GString *out;
  size_t most;
  uint32_t depth;
  bool failed;
  bool bare_divisions; // see spell_reached
  Cone cone;
  IndexVector by_slot; // scratch, which means nothing from one use to the next
} Speller;

// Appends the term, and says how tightly that text binds.
typedef Binding TermWriter(Speller *speller, Term term);

// Has the writer append the term, in parentheses if it binds less tightly than is wanted.
void speller_write(Speller *speller, TermWriter *writer, Term term, Binding wanted);

TermWriter speller_truth, speller_number;

// Appends `condition ? then : otherwise`, with the arms by the writer.
Binding speller_conditional(Speller *speller, TermWriter *writer, Term condition, Term then,
                            Term otherwise);

// Appends `left == right` or `left < right`, or the opposite.
Binding speller_comparison(Speller *speller, TermOp op, Term left, Term right, bool negated);

// The type of a slot or a column (designator.h) that can be read in every state; else NULL.
const Shape *speller_variable_shape(Speller *speller, Term term);

// Appends such a term as a value of that type.
TermWriter speller_variable;

// A TERM_LOAD as conditionals over its slots.
Term speller_unfold_load(Speller *speller, Term load);
