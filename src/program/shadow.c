#include "program/shadow.h"

#include "program/execute.h"

#include <string.h>

// A run may go round its loops for this many steps.
enum { MOST_STEPS = 200000 };

bool shadow_begin(Shadow *shadow, Concolic *concolic) {
  Model *model = concolic->model;
  *shadow = (Shadow){concolic, .stepper = stepper_new(model)};
  shadow->rounds = arena_alloc(&concolic->arena, model->flow->node_count, sizeof *shadow->rounds);
  return symbolic_begin(&shadow->symbolic, model) && shadow->stepper && shadow->rounds;
}

void shadow_clear(Shadow *shadow) {
  Budget *budget = shadow->concolic->model->budget;
  vector_free(budget, &shadow->branches);
  vector_free(budget, &shadow->conditions);
  symbolic_clear(&shadow->symbolic);
  stepper_free(shadow->stepper);
}

// `condition` is over the variables, and the branch's outcome is its value in this run.
static void note(Shadow *shadow, ConcolicBranch branch, Term condition) {
  Model *model = shadow->concolic->model;
  Term term = symbolic_value(&shadow->symbolic, condition);
  int64_t value = 0;
  if (!term_is_constant(model->terms, term, &value)) {
    term = branch.outcome ? term : term_not(model->terms, term);
    if (vector_push(model->budget, &shadow->conditions, term))
      (void)vector_push(model->budget, &shadow->branches, branch);
  } else if ((value != 0) != branch.outcome && !budget_spent(model->budget)) {
    shadow->concolic->fault = "a concolic run takes a branch that its symbolic state rules out";
  }
}

static void follow(Shadow *shadow, ConcolicRun *run, bool fails, bool outcome) {
  Concolic *concolic = shadow->concolic;
  const FlowNode *node = &concolic->model->flow->nodes[run->node];
  if (node->errors.count)
    note(shadow, (ConcolicBranch){run->node, true, fails},
         model_any_error(concolic->model, node->errors));
  if (fails)
    return;
  if (flow_is_test(node) || node->kind == FLOW_ASSUME)
    note(shadow, (ConcolicBranch){run->node, false, outcome}, node->term);
  if (node->kind == FLOW_WHILE) {
    uint32_t *rounds = &shadow->rounds[run->node];
    run->is_cut = outcome && *rounds == concolic->options.depth;
    *rounds = outcome ? *rounds + 1 : 0;
  }
  if (outcome || flow_is_test(node))
    symbolic_step(&shadow->symbolic, outcome);
}

// The action has only copies of the node's errors, and failures are told apart by the originals.
static void end_badly(Shadow *shadow, ConcolicRun *run, StepOutcome outcome) {
  if (outcome == STEP_ERROR)
    outcome = stepper_test(shadow->stepper, shadow->concolic->model->flow->nodes[run->node].errors);
  g_autofree char *message = outcome == STEP_ERROR ? stepper_error_message(shadow->stepper) : NULL;
  run->error = message ? stepper_error(shadow->stepper) : NULL;
  run->end = message ? CONCOLIC_FAILS : CONCOLIC_STOPPED;
  run->message =
      message ? arena_printf(&shadow->concolic->arena, "%s", message) : "a value is beyond 64 bits";
}

// False at the end of the run.
static bool step(Shadow *shadow, ConcolicRun *run) {
  const Model *model = shadow->concolic->model;
  const FlowNode *node = &model->flow->nodes[run->node];

  // Both outcomes of a test may lead to the same node.
  int64_t truth = 1;
  bool is_known = !flow_is_test(node) || stepper_value(shadow->stepper, node->term, &truth);
  StepOutcome outcome = execute_step(shadow->stepper, model);
  if (outcome == STEP_DONE && !is_known)
    outcome = STEP_OVERFLOW;
  if (!run->is_cut && outcome != STEP_OVERFLOW)
    follow(shadow, run, outcome == STEP_ERROR, truth && outcome == STEP_DONE);
  if (outcome == STEP_DISABLED)
    run->end = CONCOLIC_BLOCKED;
  else if (outcome != STEP_DONE)
    end_badly(shadow, run, outcome);
  if (outcome != STEP_DONE)
    return false;
  shadow->concolic->taken[run->node][truth != 0] = true;
  run->node = execute_node(shadow->stepper, model);
  run->steps++;
  return run->node != flow_exit(model->flow);
}

static void judge_exit(Shadow *shadow, ConcolicRun *run) {
  Model *model = shadow->concolic->model;
  run->result = stepper_state(shadow->stepper)[flow_result(model->flow)];
  uint32_t *broken = arena_alloc(&shadow->concolic->arena, model->properties.count, sizeof *broken);
  run->broken = broken;
  for (uint32_t i = 0; broken && i < model->properties.count; i++) {
    const Property *property = &model->properties.items[i];
    int64_t holds = 1;
    if (property->kind == PROPERTY_INVARIANT &&
        stepper_test(shadow->stepper, property->errors) == STEP_DONE &&
        stepper_value(shadow->stepper, model_proposition(model, property->formula), &holds) &&
        !holds)
      broken[run->broken_count++] = i;
  }
}

static bool restart(Shadow *shadow, const int64_t *input) {
  const Model *model = shadow->concolic->model;
  symbolic_restart(&shadow->symbolic);
  memset(shadow->rounds, 0, model->flow->node_count * sizeof *shadow->rounds);
  shadow->branches.count = shadow->conditions.count = 0;
  return execute_begin(shadow->stepper, model, input);
}

bool shadow_run(Shadow *shadow, const int64_t *input, ConcolicRun *run) {
  Concolic *concolic = shadow->concolic;
  const Flow *flow = concolic->model->flow;
  Budget *budget = concolic->model->budget;
  if (!restart(shadow, input))
    return false;
  run->node = 1;
  run->end = CONCOLIC_RETURNS;
  while (run->end == CONCOLIC_RETURNS && step(shadow, run)) {
    if (budget_spent(budget))
      return false;
    if (run->steps > MOST_STEPS + flow->node_count) {
      run->end = CONCOLIC_STOPPED;
      run->message = "it has run for too long";
    }
  }
  if (run->end == CONCOLIC_RETURNS)
    judge_exit(shadow, run);
  run->input = arena_copy(&concolic->arena, input, flow->input_count, sizeof *input);
  run->branch_count = (uint32_t)shadow->branches.count;
  run->branches = arena_copy(&concolic->arena, shadow->branches.items, run->branch_count,
                             sizeof *run->branches);
  return !budget_spent(budget) && !concolic->fault;
}
