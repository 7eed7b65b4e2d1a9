// Operations on sets. A set is a flag for each value of its element type. One of numbers that are
// far apart or unbounded, such as `{1, 1000000000}`, is `listed` instead (see sema/type.h).
#pragma once

#include "lower/value.h"

// The least set with these members, which are all of the given type.
Value set_of(Lowering *lw, const Type *element, const Value *members, uint32_t count);

// Whether the two are sets that no row of flags of a reasonable length could both hold.
bool sets_are_sparse(Lowering *lw, const Type *a, const Type *b);

// The value that a flag stands for.
Value set_member(Lowering *lw, Value set, uint32_t flag);

// The same set, in which the members that are present ascend strictly.
Value set_ordered(Lowering *lw, Value set);

// The same set with a flag for each value of its element type, if there can be that many.
Value set_unlisted(Lowering *lw, Value set);

// Fills the zeroed cells of a type that is not listed; the check is as for value_convert.
void set_convert(Lowering *lw, Value set, const Type *type, const Check *check, Term *cells);

Term set_has(Lowering *lw, Value set, Value member);
Term set_size(Lowering *lw, Value set);
Term set_is_subset(Lowering *lw, Value part, Value whole);

// INFIX_PLUS, INFIX_MINUS or INFIX_TIMES.
Value set_combine(Lowering *lw, Infix op, Value left, Value right);

// The members of `left` where `with_left` holds, and those of `right` where `with_right` does.
Value set_list_both(Lowering *lw, Value left, Term with_left, Value right, Term with_right);
