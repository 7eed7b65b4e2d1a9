#include "report/value_text.h"

#include "base/json_text.h"
#include "base/name.h"
#include "model/designator.h"
#include "model/members.h"

static void add_members(GString *out, const Shape *shape, const int64_t *slots) {
  g_string_append_c(out, shape->kind == SHAPE_SET ? '{' : '[');
  Members members = members_begin(shape, slots);
  const char *separator = "";
  for (const int64_t *member; (member = members_next(&members)); separator = ", ") {
    g_string_append(out, separator);
    value_text(out, shape->element, member);
  }
  members_end(&members);
  g_string_append_c(out, shape->kind == SHAPE_SET ? '}' : ']');
}

static void add_fields(GString *out, const Shape *shape, const int64_t *slots) {
  bool named = shape->kind != SHAPE_FAMILY;
  g_string_append_c(out, named ? '(' : '[');
  for (uint32_t i = 0; i < shape->count; i++) {
    const Field *field = &shape->fields[i];
    if (i)
      g_string_append(out, ", ");
    if (named) {
      name_append(out, field->name);
      g_string_append(out, ": ");
    }
    value_text(out, field->shape, slots);
    slots += field->shape->slots;
  }
  g_string_append_c(out, named ? ')' : ']');
}

void value_text(GString *out, const Shape *shape, const int64_t *slots) {
  switch (shape->kind) {
  case SHAPE_NUMBER:
    text_number(out, *slots);
    break;
  case SHAPE_BOOL:
  case SHAPE_ENUM:
    scalar_append(out, shape, *slots);
    break;
  case SHAPE_ARRAY:
  case SHAPE_SET:
  case SHAPE_QUEUE:
    add_members(out, shape, slots);
    break;
  case SHAPE_RECORD:
  case SHAPE_GROUP:
  case SHAPE_FAMILY:
    add_fields(out, shape, slots);
    break;
  }
}
