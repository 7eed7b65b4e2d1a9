#include "rerun/reinput.h"

#include "model/flow.h"
#include "rerun/saved.h"
#include "result/replay.h"

// An edit may have made the run endless.
enum { LONGEST_RERUN = 10000000 };

static char *read_input(const FlowVariable *variable, const json_t *value, int64_t *slot) {
  bool is_truth = variable->shape->kind == SHAPE_BOOL;
  if (is_truth ? !json_is_boolean(value) : !json_is_integer(value))
    return g_strdup_printf("the saved input has no %s for %s", is_truth ? "truth value" : "number",
                           variable->name);
  *slot = is_truth ? json_is_true(value) : json_integer_value(value);
  return NULL;
}

static char *start_on(Retracer *retracer, const json_t *input) {
  const Model *model = retracer->model;
  const Flow *flow = model->flow;
  int64_t *state = retracer->wanted;
  if (json_object_size(input) != flow->input_count)
    return g_strdup("the program has other inputs now");
  for (uint32_t slot = 0; slot < model_slot_count(model); slot++)
    state[slot] = slot < flow->variable_count ? flow->variables[slot].start : 0;
  state[flow_pc_slot(flow)] = flow->nodes[0].next;
  for (uint32_t i = 0; i < flow->input_count; i++) {
    const FlowVariable *variable = &flow->variables[i];
    char *problem = read_input(variable, saved_get(input, variable->name), &state[i]);
    if (problem)
      return problem;
    Range range = terms_slot_range(model->terms, i);
    if (state[i] < range.lo || state[i] > range.hi)
      return g_strdup_printf("%s = %" G_GINT64_FORMAT " is no longer an input", variable->name,
                             state[i]);
  }
  stepper_set(retracer->stepper, state);
  return NULL;
}

static bool meets_error(const Retracer *retracer, const Action *next, const char *message) {
  const Model *model = retracer->model;
  bool found = next && retrace_happens(retracer->stepper, next->errors, message);
  for (size_t i = 0; i < model->properties.count && !found; i++)
    found = retrace_happens(retracer->stepper, model->properties.items[i].errors, message);
  return found;
}

static bool breaks(const Retracer *retracer, const Property *property, Term claim) {
  return replay_has_truth(retracer->stepper, claim, false) &&
         (property->kind == PROPERTY_INVARIANT ||
          replay_has_truth(retracer->stepper, retracer->model->can_step, false));
}

char *reinput_fails(Model *model, Retracer *retracer, json_t *input, const Property *property,
                    const char *message) {
  const Flow *flow = model->flow;
  Stepper *stepper = retracer->stepper;
  if (!flow)
    return g_strdup("the model is no longer a program");
  if (property && property->kind != PROPERTY_INVARIANT && property->kind != PROPERTY_TERMINAL)
    return g_strdup("the property is of another kind now");
  char *problem = start_on(retracer, input);
  if (problem)
    return problem;
  Term claim = property ? model_proposition(model, property->formula) : TERM_TRUE;
  for (uint32_t step = 0; step < LONGEST_RERUN && !budget_spent(model->budget); step++) {
    int64_t node = stepper_state(stepper)[flow_pc_slot(flow)];
    const Action *next = node == flow_exit(flow) ? NULL : &model->actions.items[node - 1];
    if (property ? breaks(retracer, property, claim) : meets_error(retracer, next, message))
      return NULL;
    StepOutcome outcome = next ? stepper_fire(stepper, next) : STEP_DISABLED;
    if (outcome == STEP_ERROR) {
      g_autofree char *now = stepper_error_message(stepper);
      return g_strdup_printf("the run on the saved input now ends in an error: %s", now);
    }
    if (outcome != STEP_DONE)
      return g_strdup(outcome == STEP_OVERFLOW ? "the run on the saved input goes beyond 64 bits"
                                               : "the run on the saved input no longer fails so");
  }
  return g_strdup_printf("the run on the saved input does not fail within %d steps", LONGEST_RERUN);
}
