#include "program/symbolic.h"

#include "model/flow.h"

#include <assert.h>

static void move_to(Symbolic *state, uint32_t node) {
  state->node = node;
  state->values[flow_pc_slot(state->model->flow)] = term_constant(state->model->terms, node);
}

bool symbolic_begin(Symbolic *state, Model *model) {
  const Flow *flow = model->flow;
  *state = (Symbolic){.model = model};
  state->values = budget_alloc(model->budget, model_slot_count(model), sizeof(Term));
  if (!state->values)
    return false;
  for (uint32_t v = 0; v < flow->variable_count; v++)
    state->values[v] = v < flow->input_count
                           ? term_slot(model->terms, v)
                           : term_constant(model->terms, flow->variables[v].start);
  move_to(state, 1);
  return budget_state(model->budget) == BUDGET_LEFT;
}

void symbolic_clear(Symbolic *state) {
  budget_free(state->model->budget, state->values);
  vector_free(state->model->budget, &state->trail);
}

Term symbolic_value(const Symbolic *state, Term term) {
  return term <= TERM_TRUE ? term : term_substitute(state->model->terms, term, state->values);
}

static const FlowNode *current(const Symbolic *state) {
  return &state->model->flow->nodes[state->node];
}

Term symbolic_branch(const Symbolic *state, bool outcome) {
  const FlowNode *node = current(state);
  bool tests = flow_is_test(node) || node->kind == FLOW_ASSERT || node->kind == FLOW_ASSUME;
  Term test = tests ? symbolic_value(state, node->term) : TERM_TRUE;
  return outcome ? test : term_not(state->model->terms, test);
}

static void overwrite(Symbolic *state, uint32_t slot, Term value) {
  if (vector_push(state->model->budget, &state->trail, (Overwritten){slot, state->values[slot]}))
    state->values[slot] = value;
}

void symbolic_step(Symbolic *state, bool outcome) {
  const FlowNode *node = current(state);
  assert(node->kind != FLOW_EXIT && (outcome || flow_is_test(node)));
  if (node->defined != NO_VARIABLE) {
    uint32_t flag = state->model->flow->variables[node->defined].flag;
    overwrite(state, node->defined, symbolic_value(state, node->term));
    if (flag != NO_FLAG)
      overwrite(state, flag, TERM_TRUE);
  }
  move_to(state, outcome ? node->next : node->otherwise);
}

void symbolic_restart(Symbolic *state) {
  while (state->trail.count) {
    Overwritten old = state->trail.items[--state->trail.count];
    state->values[old.slot] = old.value;
  }
  move_to(state, 1);
}
