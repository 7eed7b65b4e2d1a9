#include "check/subject.h"

#include "check/errors.h"
#include "logic/lasso.h"

typedef struct Walker {
  Model *model;
  Result *result;
  Stepper *stepper;
  Trace trace;
  Term term;       // of the leaf that is being read
  size_t position; // of the stepper
  bool failed;
} Walker;

// Lowering has run the path, so each of its steps can be taken.
static void walk_to(Walker *walker, size_t position) {
  if (position == 0 || position < walker->position) {
    stepper_set(walker->stepper, walker->trace.start);
    walker->position = 0;
  }
  for (; walker->position < position; walker->position++) {
    uint32_t action = walker->trace.actions[walker->position];
    if (action != NO_ACTION &&
        stepper_fire(walker->stepper, &walker->model->actions.items[action]) != STEP_DONE)
      walker->failed = true;
  }
}

// Makes the walker's trace the same path from a later position on.
static bool skip_to(Walker *walker, uint32_t position) {
  Trace whole = walker->trace;
  Arena *arena = &walker->result->arena;
  walk_to(walker, 0);
  walk_to(walker, position);
  uint32_t loop = position < whole.loop ? whole.loop - position : 0;
  uint32_t length = loop + whole.length - whole.loop;
  uint32_t *actions = arena_alloc(arena, length, sizeof *actions);
  for (uint32_t i = 0, at = position; actions && i < length; i++) {
    actions[i] = whole.actions[at];
    at = at + 1 == whole.length ? whole.loop : at + 1;
  }
  walker->trace = (Trace){arena_copy(arena, stepper_state(walker->stepper),
                                     model_slot_count(walker->model), sizeof(int64_t)),
                          actions, length, loop};
  return actions && walker->trace.start;
}

static Truth read_leaf(void *context, Formula leaf, size_t position) {
  Walker *walker = context;
  const FormulaNode *node = formula_node(walker->model->formulas, leaf);
  int64_t value = 0;
  if (node->op == OP_FIRES) {
    value = action_set_has(&walker->model->action_sets.items[node->left],
                           walker->trace.actions[position]);
  } else {
    if (position == 0)
      walker->term = model_proposition(walker->model, leaf);
    walk_to(walker, position);
    walker->failed = !stepper_value(walker->stepper, walker->term, &value) || walker->failed;
  }
  return value ? TRUTH_TRUE : TRUTH_FALSE;
}

// Whether the formula has an error somewhere on the path. If so, `error` is the first.
static bool meets_error(Walker *walker, ErrorList errors, const ReachedError **error) {
  for (uint32_t position = 0; errors.count && position < walker->trace.length; position++) {
    walk_to(walker, position);
    StepOutcome outcome = stepper_test(walker->stepper, errors);
    walker->failed = walker->failed || outcome == STEP_OVERFLOW;
    if (outcome != STEP_ERROR)
      continue;
    Arena *arena = &walker->result->arena;
    Trace way = {walker->trace.start, walker->trace.actions, position, NO_LOOP};
    ReachedError *found = errors_describe(walker->stepper, arena);
    if (found)
      found->trace = arena_copy(arena, &way, 1, sizeof way);
    *error = *error ? *error : found;
    return true;
  }
  return false;
}

static void decide(Walker *walker, Verdict *verdict, const ReachedError **error) {
  const Property *property = verdict->property;
  Budget *budget = walker->model->budget;
  walker->trace = walker->model->paths.items[property->path].trace;
  walker->failed = false;
  if (meets_error(walker, property->errors, error) || !skip_to(walker, property->position))
    return;
  Lasso lasso = {walker->trace.length, walker->trace.loop, GRAIN_STATE, read_leaf, walker};
  LassoValues *values = lasso_evaluate(budget, walker->model->formulas, property->formula, &lasso);
  if (values && !walker->failed && !budget_spent(budget)) {
    verdict->holds = lasso_truth(values, property->formula, 0);
    verdict->trace = arena_copy(&walker->result->arena, &walker->trace, 1, sizeof walker->trace);
    verdict->note = verdict->trace ? NULL : NOTE_NO_TRACE;
  }
  lasso_values_free(values);
}

const ReachedError *subject_decide_paths(Model *model, Result *result) {
  const ReachedError *error = NULL;
  Walker walker = {model, result, .stepper = stepper_new(model)};
  for (uint32_t i = 0; i < result->verdict_count; i++) {
    Verdict *verdict = &result->verdicts[i];
    if (verdict->property->subject != SUBJECT_PATH)
      continue;
    if (walker.stepper)
      decide(&walker, verdict, &error);
    if (verdict->holds != TRUTH_UNKNOWN)
      continue;
    SpaceStatus cause = error ? SPACE_ERROR : SPACE_OVERFLOW;
    result->cut_short =
        space_obstacle(model->budget, budget_spent(model->budget) ? SPACE_EXHAUSTED : cause);
  }
  stepper_free(walker.stepper);
  return error;
}
