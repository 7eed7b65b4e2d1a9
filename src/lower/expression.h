// Types and lowers expressions in the current context, raising their hazards. A wrong expression
// is reported and gives a value without a type, about which nothing more is reported.
#pragma once

#include "lower/value.h"

// `expected` may be NULL. It only tells which enum a name belongs to.
Value lower_expression(Lowering *lw, const Expr *expr, const Type *expected);

// The value's type must match this one. If that is NULL, the expression is merely checked.
Value lower_as(Lowering *lw, const Expr *expr, const Type *type);

// The same, converted to the type, which it is a model error not to fit.
Value lower_into(Lowering *lw, const Expr *expr, const Type *type, const char *message,
                 Span subject);

Term lower_truth(Lowering *lw, const Expr *expr);

// The same where there is no one to report a model error: where it has one, it is false.
Term lower_condition(Lowering *lw, const Expr *expr);

// The same for what is evaluated only if `reached`. If not, it is checked once, and is false.
Term lower_truth_if(Lowering *lw, const Expr *expr, bool reached);

// The type alone.
const Type *peek_type(Lowering *lw, const Expr *expr, const Type *expected);

// Whether the expression may be, or be built from, enum values that do not tell their own type.
bool needs_clue(Lowering *lw, const Expr *expr);

// The type of `other`, if that can tell the type of `expr`.
const Type *clue_from(Lowering *lw, const Expr *expr, const Expr *other);

// An array may be given as one element.
static inline const Type *expected_item(const Type *expected) {
  while (expected && expected->kind == SHAPE_ARRAY)
    expected = expected->element;
  return expected;
}

static inline const Type *or_unknown(const Type *type) {
  return type ? type : &UNKNOWN_TYPE;
}

// Reports a mismatch. False also if either lacks a type.
bool expect_type(Lowering *lw, const Expr *expr, Value value, const Type *type);

// Reports that what follows an `in` has this type.
void report_not_set(Lowering *lw, const Expr *domain, const Type *type);

// "a number", "a value of enum { a, b }"
const char *value_noun(Lowering *lw, const Type *type);
