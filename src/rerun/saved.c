#include "rerun/saved.h"

#include "report/result_json.h"

#include <string.h>

typedef enum { FORM_TEXT, FORM_TRUTH, FORM_INDEX, FORM_OBJECT, FORM_LIST } Form;

// Jansson keeps no positions, so a value is named by the way to it: `models[0].error`.
typedef struct Inspector {
  const Source *source;
  Diagnostics *diagnostics;
  GString *way;
} Inspector;

typedef bool Inspection(Inspector *inspector, json_t *value);

json_t *saved_get(const json_t *object, const char *key) {
  json_t *value = json_object_get(object, key);
  return json_is_null(value) ? NULL : value;
}

const char *saved_text(const json_t *object, const char *key) {
  return json_string_value(json_object_get(object, key));
}

json_t *saved_first_state(const json_t *trace) {
  return saved_get(json_array_get(saved_get(trace, "steps"), 0), "state");
}

static bool refuse(const Inspector *inspector, const char *key, const char *complaint) {
  const GString *way = inspector->way;
  diagnostics_error(inspector->diagnostics, (Span){0}, "%s: %s%s%s %s", inspector->source->name,
                    way->len || *key ? way->str : "the document", way->len && *key ? "." : "", key,
                    complaint);
  diagnostics_hint(inspector->diagnostics, "a result is what 'tense check FILE --json' prints");
  return false;
}

static bool is_index(const json_t *value) {
  return json_is_integer(value) && json_integer_value(value) >= 0 &&
         json_integer_value(value) < UINT32_MAX;
}

static bool has_form(const Inspector *inspector, const char *key, const json_t *value, Form form) {
  static const char *const complaints[] = {
      [FORM_TEXT] = "should be a string",
      [FORM_TRUTH] = "should be true or false",
      [FORM_INDEX] = "should be a whole number, from 0",
      [FORM_OBJECT] = "should be an object",
      [FORM_LIST] = "should be an array",
  };
  bool fits[] = {json_is_string(value), json_is_boolean(value), is_index(value),
                 json_is_object(value), json_is_array(value)};
  return fits[form] || refuse(inspector, key, value ? complaints[form] : "is missing");
}

static bool needs(const Inspector *inspector, const json_t *object, const char *key, Form form) {
  return has_form(inspector, key, json_object_get(object, key), form);
}

static bool allows(const Inspector *inspector, const json_t *object, const char *key, Form form) {
  return !saved_get(object, key) || needs(inspector, object, key, form);
}

static bool inspect_member(Inspector *inspector, json_t *object, const char *key,
                           Inspection *inspect) {
  size_t outer = inspector->way->len;
  g_string_append(g_string_append(inspector->way, outer ? "." : ""), key);
  bool good = !saved_get(object, key) || inspect(inspector, saved_get(object, key));
  g_string_truncate(inspector->way, outer);
  return good;
}

static bool inspect_each(Inspector *inspector, json_t *object, const char *key, Form form,
                         Inspection *inspect) {
  size_t outer = inspector->way->len;
  json_t *list = saved_get(object, key);
  bool good = allows(inspector, object, key, FORM_LIST);
  for (size_t i = 0; good && i < json_array_size(list); i++) {
    g_string_append_printf(inspector->way, "%s%s[%zu]", outer ? "." : "", key, i);
    json_t *item = json_array_get(list, i);
    good = has_form(inspector, "", item, form) && (!inspect || inspect(inspector, item));
    g_string_truncate(inspector->way, outer);
  }
  return good;
}

static bool inspect_step(Inspector *inspector, json_t *step) {
  return allows(inspector, step, "action", FORM_TEXT) &&
         needs(inspector, step, "state", FORM_OBJECT);
}

static bool inspect_trace(Inspector *inspector, json_t *trace) {
  if (!has_form(inspector, "", trace, FORM_OBJECT) ||
      !needs(inspector, trace, "steps", FORM_LIST) || !allows(inspector, trace, "loop", FORM_INDEX))
    return false;
  size_t steps = json_array_size(saved_get(trace, "steps"));
  const json_t *loop = saved_get(trace, "loop");
  if (!steps)
    return refuse(inspector, "steps", "should have a first state");
  if (loop && (size_t)json_integer_value(loop) + 1 >= steps)
    return refuse(inspector, "loop", "should be the index of a step before the last");
  return inspect_each(inspector, trace, "steps", FORM_OBJECT, inspect_step);
}

static bool inspect_stretch(Inspector *inspector, json_t *stretch) {
  const json_t *first = json_array_get(stretch, 0);
  const json_t *last = json_array_get(stretch, 1);
  return (json_array_size(stretch) == 2 && is_index(first) && is_index(last) &&
          json_integer_value(first) <= json_integer_value(last)) ||
         refuse(inspector, "", "should be a first and a last step");
}

static bool inspect_branch(Inspector *inspector, json_t *branch);

static bool inspect_tree(Inspector *inspector, json_t *tree) {
  return has_form(inspector, "", tree, FORM_OBJECT) &&
         allows(inspector, tree, "start", FORM_OBJECT) &&
         inspect_member(inspector, tree, "continuation", inspect_trace) &&
         inspect_each(inspector, tree, "branches", FORM_OBJECT, inspect_branch);
}

static bool inspect_branch(Inspector *inspector, json_t *branch) {
  return needs(inspector, branch, "formula", FORM_TEXT) &&
         needs(inspector, branch, "holds", FORM_TRUTH) &&
         needs(inspector, branch, "at", FORM_LIST) &&
         inspect_each(inspector, branch, "at", FORM_LIST, inspect_stretch) &&
         (!saved_get(branch, "trace") || needs(inspector, branch, "from", FORM_INDEX)) &&
         inspect_member(inspector, branch, "trace", inspect_trace) &&
         inspect_tree(inspector, branch);
}

static bool inspect_property(Inspector *inspector, json_t *property) {
  const json_t *tree = saved_get(property, "evidence");
  bool has_trace = saved_get(property, "trace");
  if (!allows(inspector, property, "name", FORM_TEXT) ||
      !(saved_get(property, "name") ? allows : needs)(inspector, property, "formula", FORM_TEXT) ||
      !(tree || has_trace ? needs : allows)(inspector, property, "holds", FORM_TRUTH) ||
      !allows(inspector, property, "input", FORM_OBJECT) ||
      !inspect_member(inspector, property, "trace", inspect_trace) ||
      !inspect_member(inspector, property, "evidence", inspect_tree))
    return false;
  return !tree || has_trace || saved_get(tree, "start") ||
         refuse(inspector, "evidence.start", "is missing, and so is the trace");
}

// An error or a warning.
static bool inspect_finding(Inspector *inspector, json_t *finding) {
  return has_form(inspector, "", finding, FORM_OBJECT) &&
         needs(inspector, finding, "message", FORM_TEXT) &&
         allows(inspector, finding, "kind", FORM_TEXT) &&
         allows(inspector, finding, "input", FORM_OBJECT) &&
         inspect_member(inspector, finding, "trace", inspect_trace);
}

static bool inspect_pump(Inspector *inspector, json_t *pump) {
  if (!has_form(inspector, "", pump, FORM_OBJECT) || !needs(inspector, pump, "from", FORM_INDEX) ||
      !needs(inspector, pump, "trace", FORM_OBJECT) ||
      !inspect_member(inspector, pump, "trace", inspect_trace))
    return false;
  size_t steps = json_array_size(saved_get(saved_get(pump, "trace"), "steps"));
  return (size_t)json_integer_value(saved_get(pump, "from")) + 1 < steps ||
         refuse(inspector, "from", "should be the index of a step before the last");
}

static bool inspect_run(Inspector *inspector, json_t *run) {
  return has_form(inspector, "", run, FORM_OBJECT) &&
         needs(inspector, run, "initial", FORM_TRUTH) &&
         needs(inspector, run, "trace", FORM_OBJECT) &&
         inspect_member(inspector, run, "trace", inspect_trace);
}

static bool inspect_class(Inspector *inspector, json_t *answer) {
  return has_form(inspector, "", answer, FORM_OBJECT) &&
         needs(inspector, answer, "reason", FORM_TEXT) &&
         inspect_member(inspector, answer, "trace", inspect_trace);
}

static bool inspect_classes(Inspector *inspector, json_t *classes) {
  bool good = has_form(inspector, "", classes, FORM_OBJECT);
  for (void *at = json_object_iter(classes); good && at; at = json_object_iter_next(classes, at))
    good = inspect_member(inspector, classes, json_object_iter_key(at), inspect_class);
  return good;
}

static bool inspect_mismatch(Inspector *inspector, json_t *mismatch) {
  return allows(inspector, mismatch, "action", FORM_TEXT) &&
         allows(inspector, mismatch, "expected", FORM_OBJECT) &&
         inspect_member(inspector, mismatch, "trace", inspect_trace);
}

static bool inspect_model(Inspector *inspector, json_t *model) {
  return needs(inspector, model, "name", FORM_TEXT) &&
         inspect_member(inspector, model, "error", inspect_finding) &&
         inspect_each(inspector, model, "warnings", FORM_OBJECT, inspect_finding) &&
         inspect_each(inspector, model, "checks", FORM_OBJECT, inspect_finding) &&
         inspect_member(inspector, model, "run", inspect_run) &&
         inspect_member(inspector, model, "pump", inspect_pump) &&
         inspect_member(inspector, model, "why_not", inspect_classes) &&
         inspect_each(inspector, model, "mismatches", FORM_OBJECT, inspect_mismatch) &&
         needs(inspector, model, "properties", FORM_LIST) &&
         inspect_each(inspector, model, "properties", FORM_OBJECT, inspect_property);
}

static bool inspect_options(Inspector *inspector, json_t *options) {
  bool good = has_form(inspector, "", options, FORM_OBJECT);
  for (size_t i = 0; good && i < RECORDED_COUNT; i++)
    good = inspect_each(inspector, options, recorded_keys[i], FORM_TEXT, NULL);
  return good;
}

static bool inspect_document(Inspector *inspector, json_t *document) {
  if (!has_form(inspector, "", document, FORM_OBJECT) ||
      !allows(inspector, document, "format", FORM_INDEX))
    return false;
  if (json_integer_value(saved_get(document, "format")) > RESULT_FORMAT)
    return refuse(inspector, "format", "is that of a later version of tense");
  return inspect_member(inspector, document, "options", inspect_options) &&
         needs(inspector, document, "models", FORM_LIST) &&
         inspect_each(inspector, document, "models", FORM_OBJECT, inspect_model);
}

bool saved_inspect(json_t *document, const Source *source, Diagnostics *diagnostics) {
  g_autoptr(GString) way = g_string_new(NULL);
  return inspect_document(&(Inspector){source, diagnostics, way}, document);
}

void saved_clear(Saved *saved) {
  arena_clear(&saved->arena);
}
