// The types of the language. A value of a type is a row of cells, laid out as model/shape.h says.
// Types lie in the scratch arena. NULL stands for the type of whatever has been reported as wrong,
// and the constructors pass it on.
#pragma once

#include "model/shape.h"
#include "sema/sema.h"
#include "syntax/tree.h"

enum { MOST_CELLS = 1 << 20 }; // in one value, and in a state
#define COUNTLESS UINT64_MAX

typedef struct Type Type;

typedef struct TypeField {
  Name name;
  const Type *type;
  uint32_t offset;
} TypeField;

struct Type {
  ShapeKind kind; // not a group or a family
  uint32_t cells;
  uint32_t count;  // of an enum's names, a record's fields, or the room in the other aggregates
  uint32_t extent; // what a walk over it meets: its cells, and one for each part that has none
  uint16_t depth;  // of the types within it
  bool tokens;     // a place's count, which can also stand for a truth value
  bool positional; // an array literal, which fits any index type of its length
  bool listed;     // a set of numbers as `count` flags and then their members, in any order
  bool written;    // a range as the user wrote it: even an extreme 64-bit value is a bound
  uint64_t values; // how many there are, or COUNTLESS
  Range range;     // of a scalar; it may be empty
  Name name;       // of an enum or a record, if a `type` gave it one
  const Name *names;
  const TypeField *fields;
  const Type *index;
  const Type *element; // NULL in the type of `{}`
};

extern const Type BOOL_TYPE, INT_TYPE, TOKENS_TYPE, EMPTY_SET_TYPE;

// What is expected beside something wrong. Any name may be one of its values; no value has it.
extern const Type UNKNOWN_TYPE;

static inline bool type_is_scalar(const Type *type) {
  return type->kind <= SHAPE_ENUM;
}

// Whether it is an array literal, or an array of them.
static inline bool type_has_positions(const Type *type) {
  return type->kind == SHAPE_ARRAY && (type->positional || type_has_positions(type->element));
}

Type *type_range(Sema *sema, Range range);

// Each EXPR_ENUM_TYPE is one type, however often it is unfolded.
Type *type_enum(Sema *sema, const Expr *expr);
bool type_enum_value(const Sema *sema, const Type *type, Name name, uint32_t *value);

// Keeps the fields, and fills in their offsets.
Type *type_record(Sema *sema, TypeField *fields, uint32_t count);
const TypeField *type_field(const Sema *sema, const Type *record, Name name);

Type *type_array(Sema *sema, const Type *index, const Type *element);
const Type *type_set(Sema *sema, const Type *element);

// Only an expression has this type, and never as a part of another.
const Type *type_listed_set(Sema *sema, const Type *element, uint64_t count);

const Type *type_queue(Sema *sema, uint64_t capacity, const Type *element);

// Whether it is bool, a range, an enum or a record of those: what a set can hold.
bool type_is_simple(const Type *type);

// Whether values of the two can be compared, or stored in each other if they are in range.
bool type_matches(const Type *a, const Type *b);
bool type_equals(const Type *a, const Type *b);

// The least type that holds the values of two matching types.
const Type *type_join(Sema *sema, const Type *a, const Type *b);

// As the language writes it; in the scratch arena.
const char *type_text(Sema *sema, const Type *type);

// The same type for the model's symbol table, in the given arena.
const Shape *type_shape(Sema *sema, Arena *arena, const Type *type);
