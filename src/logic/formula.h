// CTL* formulas over opaque atoms, hash-consed. They keep the shape in which they were written:
// nothing is simplified on construction. An operand's id is always less than its formula's.
#pragma once

#include "base/budget.h"

#include <glib.h>

typedef uint32_t Formula;
enum { FORMULA_FALSE, FORMULA_TRUE };

typedef enum {
  OP_FALSE,
  OP_TRUE,
  OP_ATOM,  // true in a state; `left` is the owner's key for it
  OP_FIRES, // true of the next step; `left` is the owner's key for it
  OP_NOT,
  OP_AND,
  OP_OR,
  OP_IMPLIES,
  OP_IFF,
  OP_NEXT,
  OP_EVENTUALLY,
  OP_ALWAYS,
  OP_UNTIL,
  OP_WEAK_UNTIL,
  OP_RELEASE,
  OP_ALL,
  OP_EXISTS,
} Operator;

static inline bool operator_is_temporal(Operator op) {
  return op >= OP_NEXT && op <= OP_RELEASE;
}

static inline bool operator_is_quantifier(Operator op) {
  return op == OP_ALL || op == OP_EXISTS;
}

// The number of operands that are formulas.
static inline unsigned operator_arity(Operator op) {
  if (op <= OP_FIRES)
    return 0;
  return (op >= OP_AND && op <= OP_IFF) || (op >= OP_UNTIL && op <= OP_RELEASE) ? 2 : 1;
}

typedef struct FormulaNode {
  Operator op;
  uint32_t left, right; // a unary operator has only `left`
  const char *text;     // of an atom or a `fires`, as it is to be shown
  bool propositional;   // built from atoms and connectives alone
  bool quantified;      // has an A or an E
  bool needs_path;      // has a temporal operator or a `fires` that is inside no A or E
  bool ctl;             // a state formula in which each temporal operator has its own A or E
  bool has_fires;
} FormulaNode;

// What is taken whole when a path formula is read as LTL.
typedef enum {
  GRAIN_STATE,       // each largest state subformula, less leading negations, and each `fires`
  GRAIN_ATOM,        // each atom, `fires`, A and E
  GRAIN_PROPOSITION, // as GRAIN_STATE, but only what is propositional: it goes into A and E
} LeafGrain;

// The constants are not leaves in this sense.
static inline bool formula_is_leaf(const FormulaNode *node, LeafGrain grain) {
  if (node->op == OP_ATOM || node->op == OP_FIRES)
    return true;
  bool binary = operator_arity(node->op) == 2;
  if (grain == GRAIN_PROPOSITION)
    return binary && node->propositional;
  return operator_is_quantifier(node->op) || (grain == GRAIN_STATE && binary && !node->needs_path);
}

typedef enum { TRUTH_UNKNOWN, TRUTH_FALSE, TRUTH_TRUE } Truth;

typedef enum { LOGIC_INVARIANT, LOGIC_CTL, LOGIC_LTL, LOGIC_CTL_STAR, LOGIC_BOUND } Logic;

// When the budget refuses, constructors return FORMULA_FALSE and spoil the budget.
typedef struct Formulas Formulas;

Formulas *formulas_new(Budget *budget);
void formulas_free(Formulas *formulas);
uint32_t formulas_count(const Formulas *formulas);

// Valid until the next constructor call.
const FormulaNode *formula_node(const Formulas *formulas, Formula formula);

// `op` is OP_ATOM or OP_FIRES. The text is copied. Leaves with the same key and text are one.
Formula formula_leaf(Formulas *formulas, Operator op, uint32_t key, const char *text);
Formula formula_unary(Formulas *formulas, Operator op, Formula operand);
Formula formula_binary(Formulas *formulas, Operator op, Formula left, Formula right);

// A conjunction or disjunction of any number of operands, in order, as a balanced tree.
Formula formula_join(Formulas *formulas, Operator op, const Formula *operands, size_t count);

// CTL (which includes propositional formulas), LTL (no A or E) or CTL*.
Logic formula_logic(const Formulas *formulas, Formula formula);

typedef struct Notation {
  bool symbols; // ¬A◇p for !AF p
  size_t limit; // unless it is 0, the text ends in an ellipsis after about this many bytes

  // If set, it gives the names that stand for operands, or NULL for one that is written out.
  const char *(*name)(const void *context, Formula operand);
  const void *context;
} Notation;

void formula_spell(const Formulas *formulas, Formula formula, const Notation *notation,
                   GString *out);

// Appends the formula in the language's ASCII spelling.
void formula_write(const Formulas *formulas, Formula formula, GString *out);
