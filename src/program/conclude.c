#include "program/conclude.h"

#include "model/spell.h"
#include "program/execute.h"
#include "program/simplify.h"
#include "program/unfold.h"

enum { LONGEST_TEXT = 2000, WORK_IN_OVERTIME = 1000000 };

typedef enum { RUN_AGREES, RUN_DIFFERS, RUN_OVERFLOWS } RunCheck;

static RunCheck compare_outcome(StepOutcome outcome, bool as_expected) {
  return outcome == STEP_OVERFLOW ? RUN_OVERFLOWS : as_expected ? RUN_AGREES : RUN_DIFFERS;
}

static RunCheck run_to(Stepper *stepper, const Model *model, const int64_t *input, uint32_t steps,
                       uint32_t node) {
  StepOutcome outcome = execute_begin(stepper, model, input) ? STEP_DONE : STEP_OVERFLOW;
  for (uint32_t i = 0; i < steps && outcome == STEP_DONE; i++)
    outcome = execute_step(stepper, model);
  return compare_outcome(outcome, outcome == STEP_DONE && execute_node(stepper, model) == node);
}

static RunCheck meet_error(Paths *paths, Stepper *stepper, PathFailure *failure) {
  StepOutcome outcome = failure->property ? stepper_test(stepper, failure->property->errors)
                                          : execute_step(stepper, paths->model);
  if (outcome != STEP_ERROR)
    return compare_outcome(outcome, false);
  g_autofree char *message = stepper_error_message(stepper);
  failure->message = arena_printf(&paths->arena, "%s", message);
  return compare_outcome(outcome,
                         g_str_equal(stepper_error(stepper)->message, failure->error->message));
}

static RunCheck run_failure(Paths *paths, Stepper *stepper, PathFailure *failure) {
  Model *model = paths->model;
  RunCheck check = run_to(stepper, model, failure->input, failure->steps, failure->node);
  if (check != RUN_AGREES)
    return check;
  failure->result = stepper_state(stepper)[flow_result(model->flow)];
  if (failure->error)
    return meet_error(paths, stepper, failure);
  int64_t holds = 0;
  if (!stepper_value(stepper, model_proposition(model, failure->property->formula), &holds))
    return RUN_OVERFLOWS;
  return holds ? RUN_DIFFERS : RUN_AGREES;
}

static bool is_refused(const Paths *paths) {
  return budget_state(paths->model->budget) == BUDGET_MEMORY;
}

// The first few are confirmed even if the time is up, so that what was found is not lost.
static void confirm_failures(Paths *paths, Stepper *stepper) {
  size_t count = paths->failures.count;
  paths->failures.count = 0;
  g_hash_table_remove_all(paths->failure_ends);
  for (size_t i = 0, work = 0;
       i < count && (work < WORK_IN_OVERTIME || !budget_spent(paths->model->budget)); i++) {
    PathFailure failure = paths->failures.items[i];
    work += (size_t)failure.steps + model_slot_count(paths->model);
    RunCheck check = stepper ? run_failure(paths, stepper, &failure) : RUN_OVERFLOWS;
    if (!stepper || is_refused(paths))
      paths_note_budget(paths);
    else if (check == RUN_AGREES)
      paths_add_failure(paths, failure);
    else if (check == RUN_OVERFLOWS)
      paths->unconfirmed = true;
    else
      paths->fault = "a failing input does not fail when the program is run";
  }
}

static RunCheck run_example(const Model *model, Stepper *stepper, ProgramPath *path) {
  RunCheck check = run_to(stepper, model, path->example, path->steps, path->node);
  if (check != RUN_AGREES || !path_is_finished(path))
    return check;
  if (path->end != PATH_RETURNS) {
    StepOutcome outcome = execute_step(stepper, model);
    return compare_outcome(outcome,
                           outcome == (path->end == PATH_FAILS ? STEP_ERROR : STEP_DISABLED));
  }
  int64_t expected = 0;
  path->result = stepper_state(stepper)[flow_result(model->flow)];
  path->has_result = true;
  if (!stepper_value(stepper, path->value, &expected))
    return RUN_OVERFLOWS;
  return path->result == expected ? RUN_AGREES : RUN_DIFFERS;
}

// A value that is the same all along the path is shown as a constant.
static const char *spell_value(Model *model, Finder *finder, const ProgramPath *path,
                               const IndexVector *conjuncts) {
  Term value = path->value;
  Term example = term_constant(model->terms, path->result);
  if (path->has_result &&
      finder_implies(finder, conjuncts, term_binary(model->terms, TERM_EQUAL, value, example)))
    value = example;
  bool is_truth = model->flow->variables[flow_result(model->flow)].shape->kind == SHAPE_BOOL;
  return spell_reached(model, value, is_truth, LONGEST_TEXT);
}

// Sets the vector to the simplified condition of a side above, and the tests since then.
static bool gather_tests(const Paths *paths, ForkSide side, IndexVector *conjuncts) {
  const PathFork *forks = paths->forks.items;
  ForkSide top = side;
  while (top.fork && !forks[top.fork].simplified[top.outcome])
    top = forks[top.fork].above;
  conjuncts->count = 0;
  return (!top.fork ||
          vector_push(paths->model->budget, conjuncts, forks[top.fork].simplified[top.outcome])) &&
         unfold_conjuncts(paths, top, side, conjuncts);
}

// Paths that share a beginning share the work on it, so the solver sees only short conditions.
static Term simplify_side(Paths *paths, Finder *finder, ForkSide side, IndexVector *conjuncts) {
  if (!gather_tests(paths, side, conjuncts))
    return TERM_FALSE;
  return paths->forks.items[side.fork].simplified[side.outcome] =
             simplify_condition(paths->model, finder, conjuncts);
}

static void describe(Paths *paths, Finder *finder, ProgramPath *path, IndexVector *conjuncts) {
  Model *model = paths->model;
  if (path->end == PATH_UNKNOWN) {
    if (gather_tests(paths, path->side, conjuncts))
      path->condition = spell_reached(
          model, term_join(model->terms, TERM_AND, conjuncts->items, conjuncts->count), true,
          LONGEST_TEXT);
    return;
  }
  Term condition = simplify_side(paths, finder, path->side, conjuncts);
  path->condition = spell_reached(model, condition, true, LONGEST_TEXT);
  conjuncts->count = 0;
  if (path->end == PATH_RETURNS && term_conjuncts(model->terms, condition, conjuncts))
    path->returns = spell_value(model, finder, path, conjuncts);
}

static void list_path(Paths *paths, Finder *finder, Stepper *stepper, uint32_t index,
                      IndexVector *conjuncts) {
  Budget *budget = paths->model->budget;
  ProgramPath *path = &paths->paths.items[index];
  if (path->example && run_example(paths->model, stepper, path) == RUN_DIFFERS &&
      !is_refused(paths))
    paths->fault = "an example does not take its path when the program is run";
  describe(paths, finder, path, conjuncts);
  if (budget_state(budget) == BUDGET_LEFT)
    (void)vector_push(budget, &paths->order, index);
}

static void list_paths(Paths *paths, Finder *finder, Stepper *stepper) {
  Budget *budget = paths->model->budget;
  VECTOR(PathLink) stack = {0};
  IndexVector conjuncts = {0};
  bool ok = paths->forks.count && vector_push(budget, &stack, paths->forks.items[0].below[true]);
  while (ok && stack.count && !budget_spent(budget)) {
    PathLink link = stack.items[--stack.count];
    if (link.kind == LINK_PATH)
      list_path(paths, finder, stepper, link.index, &conjuncts);
    if (link.kind != LINK_FORK)
      continue;
    const PathFork *fork = &paths->forks.items[link.index];
    if (fork->below[false].kind != LINK_UNEXPLORED && fork->below[true].kind != LINK_UNEXPLORED)
      simplify_side(paths, finder, fork->above, &conjuncts);
    ok = vector_push(budget, &stack, fork->below[!fork->first]) &&
         vector_push(budget, &stack, fork->below[fork->first]);
  }
  vector_free(budget, &stack);
  vector_free(budget, &conjuncts);
}

void conclude_paths(Paths *paths, Finder *finder) {
  Stepper *stepper = stepper_new(paths->model);
  confirm_failures(paths, stepper);
  if (stepper)
    list_paths(paths, finder, stepper);
  paths_note_budget(paths);
  g_clear_pointer(&stepper, stepper_free);
}
