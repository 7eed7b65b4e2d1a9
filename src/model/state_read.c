#include "model/state_read.h"

#include "model/designator.h"
#include "model/flow.h"
#include "model/parts.h"

#include <math.h>
#include <string.h>

enum { LONGEST_VALUE = 60 };

StateReader state_reader_new(const Model *model) {
  return (StateReader){
      .model = model,
      .indices = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref),
      .where = g_string_new(NULL)};
}

void state_reader_free(StateReader *reader) {
  g_hash_table_unref(reader->indices);
  g_string_free(reader->where, TRUE);
}

int64_t state_reader_find(StateReader *reader, const Shape *shape, const char *name) {
  bool is_enum = shape->kind == SHAPE_ENUM;
  GHashTable *index = g_hash_table_lookup(reader->indices, shape);
  if (!index) {
    index = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t i = 0; i < shape->count; i++) {
      const char *const *entry = is_enum ? &shape->names[i] : &shape->fields[i].name;
      g_hash_table_insert(index, (void *)*entry,
                          is_enum ? (void *)entry : (void *)&shape->fields[i]);
    }
    g_hash_table_insert(reader->indices, (void *)shape, index);
  }
  const void *entry = g_hash_table_lookup(index, name);
  if (!entry)
    return -1;
  return is_enum ? (const char *const *)entry - shape->names : (const Field *)entry - shape->fields;
}

static const char *now(const StateReader *reader) {
  return reader->saved ? " now" : "";
}

static char *misfit(const StateReader *reader, const json_t *value) {
  char text[LONGEST_VALUE];
  size_t length = json_dumpb(value, text, sizeof text, JSON_ENCODE_ANY);
  const char *what = reader->where->len ? reader->where->str : "a state";
  return length && length <= sizeof text
             ? g_strdup_printf("%s cannot be %.*s", what, (int)length, text)
             : g_strdup_printf("%s has another type or size%s", what, now(reader));
}

static void enter_field(StateReader *reader, const Shape *shape, const char *name) {
  GString *where = reader->where;
  bool indexed = shape->kind == SHAPE_FAMILY;
  if (indexed || where->len)
    g_string_append_c(where, indexed ? '[' : '.');
  g_string_append(g_string_append(where, name), indexed ? "]" : "");
}

typedef enum { STRAY_MISSING, STRAY_UNKNOWN } Stray;

static char *stray_field(StateReader *reader, const Shape *shape, const char *name, Stray stray) {
  static const char *const fates[][2] = {
      [STRAY_MISSING] = {"is missing", "was added to the model"},
      [STRAY_UNKNOWN] = {"is not in the model", "was removed from the model"}};
  enter_field(reader, shape, name);
  return g_strdup_printf("the %s %s %s", reader->model->kind == MODEL_NET ? "place" : "variable",
                         reader->where->str, fates[stray][reader->saved]);
}

// The slots are zero, which is right for all but ranges.
static void fill_start(const Shape *shape, int64_t *slots) {
  if (shape->kind == SHAPE_NUMBER)
    *slots = scalar_start(shape);
  for (uint32_t i = 0; shape->kind == SHAPE_RECORD && i < shape->count; i++) {
    fill_start(shape->fields[i].shape, slots);
    slots += shape->fields[i].shape->slots;
  }
  bool queue = shape->kind == SHAPE_QUEUE;
  for (size_t i = 0; (queue || shape->kind == SHAPE_ARRAY) && i < shape->count; i++)
    fill_start(shape->element, slots + queue + i * shape->element->slots);
}

static char *read_value(StateReader *reader, const Shape *shape, json_t *value, int64_t *slots);

// Some languages write every number as 2.0. From 2^53 on, that may have been rounded.
static bool read_number(const json_t *value, int64_t *number) {
  double real = json_real_value(value);
  bool whole = json_is_real(value) && fabs(real) < 0x1p53 && real == trunc(real);
  *number = whole ? (int64_t)real : json_integer_value(value);
  return whole || json_is_integer(value);
}

static char *read_scalar(StateReader *reader, const Shape *shape, json_t *value, int64_t *slot) {
  bool fits = false;
  if (shape->kind == SHAPE_BOOL) {
    *slot = json_is_true(value);
    fits = json_is_boolean(value);
  } else if (shape->kind == SHAPE_NUMBER) {
    fits = read_number(value, slot) && range_has(shape->range, *slot);
  } else if (json_is_string(value) &&
             strlen(json_string_value(value)) == json_string_length(value)) {
    *slot = state_reader_find(reader, shape, json_string_value(value));
    fits = *slot >= 0;
  }
  return fits ? NULL : misfit(reader, value);
}

static char *read_fields(StateReader *reader, const Shape *shape, json_t *value, int64_t *slots) {
  bool named = shape->kind != SHAPE_FAMILY;
  if (named ? !json_is_object(value) : !json_is_array(value))
    return misfit(reader, value);
  if (!named && json_array_size(value) != shape->count)
    return g_strdup_printf("%s has %u members%s, not %zu", reader->where->str, shape->count,
                           now(reader), json_array_size(value));
  size_t outer = reader->where->len;
  for (uint32_t i = 0; i < shape->count; i++) {
    const Field *field = &shape->fields[i];
    json_t *member = named ? json_object_get(value, field->name) : json_array_get(value, i);
    if (!member)
      return stray_field(reader, shape, field->name, STRAY_MISSING);
    enter_field(reader, shape, field->name);
    char *problem = read_value(reader, field->shape, member, slots);
    if (problem)
      return problem;
    g_string_truncate(reader->where, outer);
    slots += field->shape->slots;
  }
  for (void *at = json_object_size(value) > shape->count ? json_object_iter(value) : NULL; at;
       at = json_object_iter_next(value, at))
    if (state_reader_find(reader, shape, json_object_iter_key(at)) < 0)
      return stray_field(reader, shape, json_object_iter_key(at), STRAY_UNKNOWN);
  return NULL;
}

// Appends the scalars of a set's member to `rank`, as digits.
static uint64_t encode(const Shape *shape, const int64_t *slots, uint64_t rank) {
  if (shape->kind != SHAPE_RECORD)
    return rank * ((uint64_t)(shape->range.hi - shape->range.lo) + 1) +
           (uint64_t)(*slots - shape->range.lo);
  for (uint32_t i = 0; i < shape->count; i++) {
    rank = encode(shape->fields[i].shape, slots, rank);
    slots += shape->fields[i].shape->slots;
  }
  return rank;
}

static char *read_set(StateReader *reader, const Shape *shape, json_t *value, int64_t *slots) {
  int64_t *member = g_new0(int64_t, shape->element->slots + 1);
  size_t outer = reader->where->len;
  char *problem = NULL;
  bool repeats = false;
  for (size_t i = 0; i < json_array_size(value) && !problem && !repeats; i++) {
    problem = read_value(reader, shape->element, json_array_get(value, i), member);
    if (!problem)
      repeats = slots[encode(shape->element, member, 0)]++;
  }
  g_free(member);
  g_string_truncate(reader->where, outer);
  if (repeats)
    return g_strdup_printf("the set %s has a member twice", reader->where->str);
  if (!problem)
    return NULL;
  g_free(problem);
  return misfit(reader, value);
}

static char *read_sequence(StateReader *reader, const Shape *shape, json_t *value, int64_t *slots) {
  size_t count = json_array_size(value);
  bool queue = shape->kind == SHAPE_QUEUE;
  if (queue ? count > shape->count : count != shape->count)
    return g_strdup_printf("%s has room for %u%s, not %zu", reader->where->str, shape->count,
                           now(reader), count);
  if (queue)
    *slots++ = (int64_t)count;
  for (size_t i = 0; i < shape->count; i++, slots += shape->element->slots) {
    size_t outer = reader->where->len;
    if (i >= count) {
      fill_start(shape->element, slots);
      continue;
    }
    char *problem = read_value(reader, shape->element, json_array_get(value, i), slots);
    if (problem && reader->where->len == outer) {
      g_free(problem);
      return misfit(reader, value);
    }
    if (problem)
      return problem;
  }
  return NULL;
}

static char *read_value(StateReader *reader, const Shape *shape, json_t *value, int64_t *slots) {
  if (shape->kind == SHAPE_BOOL || shape->kind == SHAPE_NUMBER || shape->kind == SHAPE_ENUM)
    return read_scalar(reader, shape, value, slots);
  if (shape->kind != SHAPE_ARRAY && shape->kind != SHAPE_SET && shape->kind != SHAPE_QUEUE)
    return read_fields(reader, shape, value, slots);
  if (!json_is_array(value))
    return misfit(reader, value);
  return shape->kind == SHAPE_SET ? read_set(reader, shape, value, slots)
                                  : read_sequence(reader, shape, value, slots);
}

// Of a model with one slot to a field, whose states leave some out. Those slots stay as they are.
static char *read_named(StateReader *reader, json_t *state, int64_t *slots) {
  const Shape *shape = reader->model->shape;
  for (void *at = json_object_iter(state); at; at = json_object_iter_next(state, at)) {
    const char *name = json_object_iter_key(at);
    int64_t slot = state_reader_find(reader, shape, name);
    g_string_truncate(reader->where, 0);
    if (slot < 0 || slot >= own_field_count(reader->model))
      return stray_field(reader, shape, name, STRAY_UNKNOWN);
    enter_field(reader, shape, name);
    char *problem =
        read_scalar(reader, shape->fields[slot].shape, json_object_iter_value(at), slots + slot);
    if (problem)
      return problem;
  }
  return NULL;
}

static char *read_program_state(StateReader *reader, json_t *state, int64_t *slots) {
  const Model *model = reader->model;
  for (uint32_t slot = 0; slot < model->flow->variable_count; slot++) {
    const FlowVariable *variable = &model->flow->variables[slot];
    slots[slot] = variable->start;
    if (variable->flag != NO_FLAG)
      slots[variable->flag] = json_object_get(state, variable->name) != NULL;
  }
  char *problem = read_named(reader, state, slots);
  g_string_truncate(reader->where, 0);
  for (uint32_t slot = 0; !problem && slot < own_field_count(model); slot++) {
    const char *name = model->shape->fields[slot].name;
    bool saved = json_object_get(state, name);
    if (!saved && slot_has_value(model, slots, slot))
      problem = stray_field(reader, model->shape, name, STRAY_MISSING);
    else if (saved && !slot_has_value(model, slots, slot))
      problem = g_strdup_printf("%s is not yet assigned at that node%s", name, now(reader));
  }
  return problem;
}

char *state_read(StateReader *reader, json_t *state, int64_t *slots) {
  const Model *model = reader->model;
  g_string_truncate(reader->where, 0);
  memset(slots, 0, model_slot_count(model) * sizeof *slots);
  if (model->kind == MODEL_NET && json_is_object(state))
    return read_named(reader, state, slots);
  if (model->flow && json_is_object(state))
    return read_program_state(reader, state, slots);
  return read_value(reader, model->shape, state, slots);
}
