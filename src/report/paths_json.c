#include "report/paths_view.h"

void program_value_json(Emitter *emitter, const FlowVariable *variable, int64_t value) {
  if (variable->shape->kind == SHAPE_BOOL)
    emit_bool(emitter, value);
  else
    emit_number(emitter, value);
}

void program_input_json(Emitter *emitter, const Flow *flow, const int64_t *input) {
  if (!input) {
    emit_null(emitter);
    return;
  }
  emit_open(emitter, '{');
  for (uint32_t i = 0; i < flow->input_count; i++)
    program_value_json(emit_key(emitter, flow->variables[i].name), &flow->variables[i], input[i]);
  emit_close(emitter, '}');
}

static void emit_result(Emitter *emitter, const Flow *flow, bool known, int64_t result) {
  emit_key(emitter, "result");
  if (known)
    program_value_json(emitter, &flow->variables[flow_result(flow)], result);
  else
    emit_null(emitter);
}

static void emit_path(Emitter *emitter, const Paths *paths, const ProgramPath *path) {
  static const char *const ends[] = {
      [PATH_RETURNS] = "return",  [PATH_BLOCKED] = "blocked", [PATH_FAILS] = "error",
      [PATH_TOO_DEEP] = "depth",  [PATH_TOO_LONG] = "length", [PATH_OVERFLOWS] = "overflow",
      [PATH_UNKNOWN] = "unknown",
  };
  emit_break(emitter);
  emit_open(emitter, '{');
  emit_string(emit_key(emitter, "condition"), path->condition);
  emit_string(emit_key(emitter, "returns"), path->returns);
  emit_quantity(emit_key(emitter, "inputs"), paths->counted, path->inputs);
  program_input_json(emit_key(emitter, "example"), paths->model->flow, path->example);
  emit_result(emitter, paths->model->flow, path->has_result, path->result);
  emit_name(emit_key(emitter, "end"), ends[path->end]);
  emit_number(emit_key(emitter, "node"), path->node);
  emit_close(emitter, '}');
}

static void emit_place(Emitter *emitter, const char *message, Span span) {
  Position at = span_position(span);
  emit_string(emit_key(emitter, "message"), message);
  emit_string(emit_key(emitter, "file"), span.source ? span.source->name : NULL);
  emit_number(emit_key(emitter, "line"), at.line);
  emit_number(emit_key(emitter, "column"), at.column);
}

static void emit_outcome(Emitter *emitter, const Paths *paths, Truth holds,
                         const PathFailure *failure) {
  emit_truth(emit_key(emitter, "holds"), holds);
  program_input_json(emit_key(emitter, "input"), paths->model->flow,
                     failure ? failure->input : NULL);
}

static void emit_first_error(Emitter *emitter, const Paths *paths) {
  const PathFailure *failure = NULL;
  for (size_t i = 0; i < paths->failures.count && !failure; i++)
    failure = paths->failures.items[i].error ? &paths->failures.items[i] : NULL;
  if (!failure && !paths_miss_the_exit(paths)) {
    emit_null(emitter);
    return;
  }
  emit_open(emitter, '{');
  emit_place(emitter, failure ? failure->message : PATHS_NO_EXIT,
             failure ? failure->error->span : paths->model->span);
  program_input_json(emit_key(emitter, "input"), paths->model->flow,
                     failure ? failure->input : NULL);
  emit_close(emitter, '}');
}

static void emit_check(Emitter *emitter, const Paths *paths, uint32_t node, const ModelError *error,
                       const PathFailure *failure, Truth holds) {
  g_autofree char *message =
      g_strconcat(error->message, error->after ? "…" : NULL, error->after, NULL);
  emit_break(emitter);
  emit_open(emitter, '{');
  emit_name(emit_key(emitter, "kind"),
            is_assertion(&paths->model->flow->nodes[node], error) ? "assert" : "error");
  emit_number(emit_key(emitter, "node"), node);
  emit_place(emitter, failure ? failure->message : message, error->span);
  emit_outcome(emitter, paths, holds, failure);
  emit_close(emitter, '}');
}

static void emit_checks(Emitter *emitter, const Paths *paths) {
  const Flow *flow = paths->model->flow;
  Truth rest = paths_are_complete(paths) ? TRUTH_TRUE : TRUTH_UNKNOWN;
  emit_open(emitter, '[');
  for (uint32_t n = 0; n < flow->node_count && page_spill(emitter->page); n++)
    for (uint32_t i = 0; i < flow->nodes[n].errors.count; i++) {
      const ModelError *error = &flow->nodes[n].errors.items[i];
      const PathFailure *failure = paths_failure(paths, NULL, error);
      emit_check(emitter, paths, n, error, failure, failure ? TRUTH_FALSE : rest);
    }
  for (size_t i = 0; i < paths->failures.count; i++) {
    const PathFailure *failure = &paths->failures.items[i];
    if (failure->property && failure->error)
      emit_check(emitter, paths, failure->node, failure->error, failure, TRUTH_FALSE);
  }
  emit_close(emitter, ']');
}

static void emit_property(Emitter *emitter, const Paths *paths, const Property *property) {
  const Flow *flow = paths->model->flow;
  const PathFailure *failure = paths_failure(paths, property, NULL);
  emit_break(emitter);
  emit_open(emitter, '{');
  emit_string(emit_key(emitter, "name"), property->name);
  emit_name(emit_key(emitter, "logic"), "invariant");
  emit_bool(emit_key(emitter, "expected"), true);
  emit_string(emit_key(emitter, "formula"), property->text);
  emit_outcome(emitter, paths, paths_verdict(paths, property), failure);
  emit_result(emitter, flow, failure && failure->node == flow_exit(flow),
              failure ? failure->result : 0);
  emit_close(emitter, '}');
}

static void emit_properties(Emitter *emitter, const Paths *paths) {
  const Property *properties = paths->model->properties.items;
  emit_open(emit_key(emitter, "properties"), '[');
  for (size_t i = 0; i < paths->model->properties.count; i++)
    if (paths_decides(&properties[i]))
      emit_property(emitter, paths, &properties[i]);
  emit_close(emitter, ']');
  emit_open(emit_key(emitter, "left_out"), '[');
  for (size_t i = 0; i < paths->model->properties.count; i++)
    if (!paths_decides(&properties[i]) && properties[i].kind != PROPERTY_CANDIDATE)
      emit_string(emitter, property_title(&properties[i]));
  emit_close(emitter, ']');
}

void paths_json(Emitter *emitter, const Paths *paths) {
  g_autoptr(GPtrArray) gaps = paths_gaps(paths);
  g_ptr_array_add(gaps, NULL);
  g_autofree char *cause = gaps->len > 1 ? g_strjoinv(". Also, ", (char **)gaps->pdata) : NULL;
  emit_string(emit_key(emitter, "name"), paths->model->name);
  emit_name(emit_key(emitter, "domain"), paths->finite ? "finite" : "integers");
  emit_quantity(emit_key(emitter, "inputs"), paths->counted, paths->domain);
  emit_quantity(emit_key(emitter, "unexplored"), paths->counted, paths->unexplored_inputs);
  emit_bool(emit_key(emitter, "complete"), paths_are_complete(paths));
  emit_string(emit_key(emitter, "cut_short"), cause);
  emit_break(emitter);
  emit_open(emit_key(emitter, "paths"), '[');
  for (size_t i = 0; i < paths->order.count && page_spill(emitter->page); i++)
    emit_path(emitter, paths, &paths->paths.items[paths->order.items[i]]);
  emit_close(emitter, ']');
  emit_break(emitter);
  emit_first_error(emit_key(emitter, "error"), paths);
  emit_checks(emit_key(emitter, "checks"), paths);
  emit_break(emitter);
  emit_properties(emitter, paths);
}
