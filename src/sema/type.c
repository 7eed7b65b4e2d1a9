#include "sema/type.h"

#include <inttypes.h>
#include <string.h>

const Type BOOL_TYPE = {.kind = SHAPE_BOOL, .cells = 1, .values = 2, .range = {0, 1}};
const Type INT_TYPE = {
    .kind = SHAPE_NUMBER, .cells = 1, .values = COUNTLESS, .range = {INT64_MIN, INT64_MAX}};
const Type TOKENS_TYPE = {
    .kind = SHAPE_NUMBER, .cells = 1, .tokens = true, .values = COUNTLESS, .range = {0, INT64_MAX}};
const Type EMPTY_SET_TYPE = {.kind = SHAPE_SET, .values = 1};
const Type UNKNOWN_TYPE = {.kind = SHAPE_GROUP};

enum { MOST_NAMES_SHOWN = 8, LONGEST_TEXT = 200 };

static uint64_t times(uint64_t a, uint64_t b) {
  uint64_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? COUNTLESS : product;
}

static uint64_t power(uint64_t base, uint64_t exponent) {
  uint64_t result = 1;
  for (uint64_t i = 0; i < MIN(exponent, 64); i++)
    result = times(result, base);
  return result;
}

// Returns the part's extent.
static uint64_t enclose(Type *whole, const Type *part) {
  whole->depth = MAX(whole->depth, part->depth + 1);
  return MAX(part->extent, 1);
}

// Types are built from named ones, so the parser's limit on nesting does not bound them.
static Type *make(Sema *sema, Type type, uint64_t count, uint64_t cells) {
  uint64_t extent = type.element ? enclose(&type, type.element) : 0;
  if (type.kind != SHAPE_SET)
    extent = times(extent, MAX(count, 1));
  for (uint64_t i = 0; type.fields && i < count; i++)
    extent += enclose(&type, type.fields[i].type);
  extent = MAX(extent, cells);
  if (count > MOST_CELLS || extent > MOST_CELLS)
    sema_refuse(sema, sema->at, "a value of this type has", MOST_CELLS, "parts");
  if (type.depth > NESTING_LIMIT)
    sema_refuse(sema, sema->at, "this type is nested", NESTING_LIMIT, "deep");
  type.extent = (uint32_t)extent;
  type.count = (uint32_t)count;
  type.cells = (uint32_t)cells;
  Type *copy = sema_new(sema, Type, 1);
  *copy = type;
  return copy;
}

Type *type_range(Sema *sema, Range range) {
  uint64_t values = range.lo > range.hi        ? 0
                    : !range_is_bounded(range) ? COUNTLESS
                                               : (uint64_t)range.hi - (uint64_t)range.lo + 1;
  return make(sema, (Type){.kind = SHAPE_NUMBER, .values = values, .range = range}, 0, 1);
}

Type *type_enum(Sema *sema, const Expr *expr) {
  Type *type = sema_get(sema, expr, 0);
  if (type)
    return type;
  uint32_t count = expr->values.count;
  Name *names = sema_new(sema, Name, count);
  type = make(sema,
              (Type){.kind = SHAPE_ENUM, .values = count, .range = {0, count - 1}, .names = names},
              count, 1);
  sema_put(sema, expr, 0, type);
  for (uint32_t i = 0; i < count; i++) {
    Ident value = expr->values.items[i];
    names[i] = value.name;
    if (sema_get(sema, type, (uintptr_t)value.name))
      sema_error(sema, value.span, "'%s' is in this enum twice", value.name);
    sema_put(sema, type, (uintptr_t)value.name, (const void *)&names[i]);
  }
  return type;
}

bool type_enum_value(const Sema *sema, const Type *type, Name name, uint32_t *value) {
  const Name *found = (const Name *)sema_get(sema, type, (uintptr_t)name);
  if (found)
    *value = (uint32_t)(found - type->names);
  return found;
}

Type *type_record(Sema *sema, TypeField *fields, uint32_t count) {
  uint64_t cells = 0;
  uint64_t values = 1;
  for (uint32_t i = 0; i < count; i++) {
    if (!fields[i].type)
      return NULL;
    sema_put(sema, fields, (uintptr_t)fields[i].name, &fields[i]);
    fields[i].offset = (uint32_t)cells;
    cells += fields[i].type->cells;
    values = times(values, fields[i].type->values);
  }
  return make(sema, (Type){.kind = SHAPE_RECORD, .values = values, .fields = fields}, count, cells);
}

const TypeField *type_field(const Sema *sema, const Type *record, Name name) {
  return sema_get(sema, record->fields, (uintptr_t)name);
}

Type *type_array(Sema *sema, const Type *index, const Type *element) {
  if (!index || !element)
    return NULL;
  Type type = {.kind = SHAPE_ARRAY,
               .values = power(element->values, index->values),
               .index = index,
               .element = element};
  return make(sema, type, index->values, times(index->values, element->cells));
}

const Type *type_set(Sema *sema, const Type *element) {
  if (!element)
    return NULL;
  Type type = {.kind = SHAPE_SET, .values = power(2, element->values), .element = element};
  return make(sema, type, element->values, element->values);
}

const Type *type_listed_set(Sema *sema, const Type *element, uint64_t count) {
  Type type = {.kind = SHAPE_SET, .listed = true, .values = COUNTLESS, .element = element};
  return make(sema, type, count, 2 * count);
}

const Type *type_queue(Sema *sema, uint64_t capacity, const Type *element) {
  if (!element)
    return NULL;
  Type *type = make(sema, (Type){.kind = SHAPE_QUEUE, .values = 1, .element = element}, capacity,
                    1 + capacity * element->cells);
  for (uint64_t i = 0; i < capacity && type->values != COUNTLESS; i++)
    type->values = MIN(times(type->values, element->values), COUNTLESS - 1) + 1;
  return type;
}

bool type_is_simple(const Type *type) {
  if (type->kind != SHAPE_RECORD)
    return type_is_scalar(type) && type->values != COUNTLESS;
  for (uint32_t i = 0; i < type->count; i++)
    if (!type_is_simple(type->fields[i].type))
      return false;
  return true;
}

static bool alike(const Type *a, const Type *b, bool exactly) {
  if (a == b)
    return true;
  if (!a || !b || a->kind != b->kind ||
      (exactly && (a->count != b->count || a->listed != b->listed)))
    return false;
  switch (a->kind) {
  case SHAPE_NUMBER:
    return !exactly || (a->range.lo == b->range.lo && a->range.hi == b->range.hi);
  case SHAPE_RECORD:
    for (uint32_t i = 0; a->count == b->count && i < a->count; i++)
      if (a->fields[i].name != b->fields[i].name ||
          !alike(a->fields[i].type, b->fields[i].type, exactly))
        return false;
    return a->count == b->count;
  case SHAPE_ARRAY:
    return a->count == b->count && alike(a->element, b->element, exactly) &&
           ((!exactly && (a->positional || b->positional)) || alike(a->index, b->index, true));
  case SHAPE_SET:
  case SHAPE_QUEUE:
    return (!exactly && (!a->element || !b->element)) || alike(a->element, b->element, exactly);
  default:
    return a->kind == SHAPE_BOOL;
  }
}

bool type_matches(const Type *a, const Type *b) {
  return alike(a, b, false);
}

bool type_equals(const Type *a, const Type *b) {
  return alike(a, b, true);
}

static const Type *join_records(Sema *sema, const Type *a, const Type *b) {
  TypeField *fields = sema_new(sema, TypeField, a->count);
  for (uint32_t i = 0; i < a->count; i++)
    fields[i] =
        (TypeField){a->fields[i].name, type_join(sema, a->fields[i].type, b->fields[i].type), 0};
  Type *type = type_record(sema, fields, a->count);
  type->name = a->name;
  return type;
}

static bool covers(const Type *a, const Type *b) {
  return !b->values || (range_has(a->range, b->range.lo) && range_has(a->range, b->range.hi));
}

const Type *type_join(Sema *sema, const Type *a, const Type *b) {
  if (type_equals(a, b))
    return a;
  if (a->kind == SHAPE_NUMBER)
    return covers(a, b) ? a : covers(b, a) ? b : type_range(sema, range_hull(a->range, b->range));
  if (a->kind == SHAPE_RECORD)
    return join_records(sema, a, b);
  if (!a->element || !b->element)
    return a->element ? a : b;
  const Type *element = type_join(sema, a->element, b->element);
  if (a->kind == SHAPE_SET)
    return element == a->element ? a : type_set(sema, element);
  if (a->kind == SHAPE_QUEUE)
    return type_queue(sema, MAX(a->count, b->count), element);
  Type *array = type_array(sema, a->positional ? b->index : a->index, element);
  array->positional = a->positional && b->positional;
  return array;
}

static void write_type(GString *out, const Type *type);

static void write_members(GString *out, const Type *type) {
  g_string_append(out, type->kind == SHAPE_ENUM ? "enum { " : "record { ");
  for (uint32_t i = 0; i < MIN(type->count, MOST_NAMES_SHOWN); i++) {
    g_string_append(out, i ? ", " : "");
    if (type->kind == SHAPE_ENUM) {
      g_string_append(out, type->names[i]);
    } else {
      g_string_append_printf(out, "%s: ", type->fields[i].name);
      write_type(out, type->fields[i].type);
    }
  }
  g_string_append(out, type->count > MOST_NAMES_SHOWN ? ", ... }" : " }");
}

static void write_type(GString *out, const Type *type) {
  if (out->len > LONGEST_TEXT) {
    g_string_append(out, "...");
  } else if (type->name) {
    g_string_append(out, type->name);
  } else if (type->kind == SHAPE_ENUM || type->kind == SHAPE_RECORD) {
    write_members(out, type);
  } else if (type->kind == SHAPE_NUMBER && (type->written || range_is_bounded(type->range))) {
    g_string_append_printf(out, "%" PRId64 "..%" PRId64, type->range.lo, type->range.hi);
  } else if (!type->element) {
    g_string_append(out, type->kind == SHAPE_BOOL  ? "bool"
                         : type->kind == SHAPE_SET ? "set"
                                                   : "int");
  } else {
    if (type->kind == SHAPE_ARRAY) {
      g_string_append(out, "array[");
      write_type(out, type->index);
    } else if (type->kind == SHAPE_QUEUE) {
      g_string_append_printf(out, "queue[%u", type->count);
    }
    g_string_append(out, type->kind == SHAPE_SET ? "set of " : "] of ");
    write_type(out, type->element);
  }
}

const char *type_text(Sema *sema, const Type *type) {
  write_type(sema_begin_text(sema), type);
  return sema_keep_text(sema, &sema->arena);
}

static const char *copy_name(Sema *sema, Arena *arena, Name name) {
  const char *copy = arena_strndup(arena, name, strlen(name));
  sema_need(sema, copy);
  return copy;
}

const Shape *type_shape(Sema *sema, Arena *arena, const Type *type) {
  Shape *shape = type ? sema_get(sema, type, 0) : NULL;
  if (shape || !type)
    return shape;
  shape = sema_alloc_in(sema, arena, 1, sizeof *shape);
  *shape = (Shape){.kind = type->kind,
                   .slots = type->cells,
                   .count = type->count,
                   .range = type->range,
                   .index = type_shape(sema, arena, type->index),
                   .element = type_shape(sema, arena, type->element)};
  if (type->kind == SHAPE_ENUM) {
    const char **names = (const char **)sema_alloc_in(sema, arena, type->count, sizeof *names);
    for (uint32_t i = 0; i < type->count; i++)
      names[i] = copy_name(sema, arena, type->names[i]);
    shape->names = names;
    shape->type_name = type->name ? copy_name(sema, arena, type->name) : NULL;
  } else if (type->kind == SHAPE_RECORD) {
    Field *fields = sema_alloc_in(sema, arena, type->count, sizeof *fields);
    for (uint32_t i = 0; i < type->count; i++)
      fields[i] = (Field){copy_name(sema, arena, type->fields[i].name),
                          type_shape(sema, arena, type->fields[i].type)};
    shape->fields = fields;
  }
  sema_put(sema, type, 0, shape);
  return shape;
}
