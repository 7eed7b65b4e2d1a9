// Operations on typed rows of terms. Unless it says otherwise, a function needs values that have
// types, and types that match.
#pragma once

#include "lower/hazard.h"

#define NO_VALUE ((Value){0})

static inline Value value_of_term(const Type *type, Term term) {
  return (Value){.type = type, .form = VALUE_TERM, .term = term};
}

static inline Value value_of_cells(const Type *type, const Term *cells) {
  return (Value){.type = type, .form = VALUE_CELLS, .cells = cells};
}

Term *value_new_cells(Lowering *lw, const Type *type);

Term value_cell(Lowering *lw, Value value, uint32_t cell);

// The part that starts at a cell, or the one at a position among `count` that follow it.
Value value_part(Value value, const Type *type, uint32_t cell);
Value value_element(Lowering *lw, Value value, const Type *type, uint32_t cell, uint32_t count,
                    Term position);

// The value as it is now, whatever is written later. It may lack a type.
Value value_snapshot(Lowering *lw, Value value);
void value_copy(Lowering *lw, Value value, Term *cells);

// The target is slots, of the value's type.
void value_assign(Lowering *lw, Value target, Value value);

bool value_is_constant(Lowering *lw, Value value);

// What a number can be, going by its type and its term.
Range value_range(Lowering *lw, Value value);

Value value_start(Lowering *lw, const Type *type);

// The values of a finite type in ascending order, and the inverse for a simple type. There *inside
// becomes whether the type has the value at all.
Value value_at(Lowering *lw, const Type *type, uint64_t position);
Term value_position(Lowering *lw, Value value, const Type *type, Term *inside);

// The value in another type's layout. With a check, what that type lacks is a model error; without
// one, it must lack nothing.
Value value_convert(Lowering *lw, Value value, const Type *type, const Check *check);

// Raises the errors of storing a value in a simple type.
void value_check(Lowering *lw, Value value, const Type *type, const Check *check);

Term value_equal(Lowering *lw, Value a, Value b);
Value value_if(Lowering *lw, Term condition, Value then, Value otherwise);

// Empties the places of all queues beyond their lengths, so that equal values have equal cells.
void value_tidy(Lowering *lw, const Type *type, Term *cells);

// The node of a trie that these cells lead to.
void **value_key(Lowering *lw, void **node, Value value);
