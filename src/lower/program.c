#include "lower/program.h"

#include "lower/expression.h"
#include "lower/program_draft.h"
#include "lower/resolve.h"
#include "lower/statement.h"
#include "lower/store.h"

static ErrorList take_errors(Lowering *lw) {
  hazards_restrict(lw, 0, TERM_TRUE);
  return hazards_take(lw);
}

static Term lower_assigned(FlowDraft *draft, uint32_t node) {
  Lowering *lw = draft->lw;
  const Expr *expr = draft->exprs[node];
  uint32_t local = draft->nodes[node].defined;
  const Type *type = local == NO_VARIABLE ? NULL : draft->symbols[local]->type;
  Value value = lower_expression(lw, expr, NULL);
  if (!value.type || !type)
    return TERM_FALSE;
  if (type_matches(value.type, type))
    return value_cell(lw, value, 0);
  const FlowVariable *variable = &draft->variables[local];
  lowering_error(lw, expr->span, "'%s' holds %s, and this is %s", variable->name,
                 value_noun(lw, type), value_noun(lw, value.type));
  lowering_hint(lw, "a local keeps the type of its first assignment, here on line %u",
                span_position(variable->span).line);
  return TERM_FALSE;
}

static void lower_terms(FlowDraft *draft) {
  Lowering *lw = draft->lw;
  lowering_switch(lw, lw->root, MODE_ACTION, false);
  for (uint32_t n = 1; n < flow_exit(draft->flow); n++) {
    FlowNode *node = &draft->nodes[n];
    node->term = draft->targets[n].name      ? lower_assigned(draft, n)
                 : node->kind == FLOW_ASSERT ? lower_assertion(lw, draft->exprs[n])
                                             : lower_truth(lw, draft->exprs[n]);
    node->errors = take_errors(lw);
  }
  for (uint32_t i = 0; i < draft->flow->ensure_count; i++) {
    draft->ensures[i].term = lower_truth(lw, draft->claims[i]);
    draft->ensures[i].errors = take_errors(lw);
  }
}

static void set_slot(Lowering *lw, uint32_t slot, Term value) {
  store_write(lw, (Address){.base = slot}, value);
}

static void add_start(Lowering *lw, const Flow *flow) {
  for (uint32_t slot = 0; slot < model_slot_count(lw->model); slot++)
    if (slot < flow->input_count)
      lowering_push(lw, model->free_slots, slot);
    else
      set_slot(lw, slot,
               number_term(lw, slot < flow->variable_count ? flow->variables[slot].start
                                                           : slot == flow_pc_slot(flow)));
  lw->model->start = (Action){.span = lw->model->span, .guard = TERM_TRUE};
  store_finish(lw, &lw->model->start);
}

static ErrorList errors_where(Lowering *lw, ErrorList errors, Term condition) {
  ModelError *items = lowering_keep(lw, ModelError, errors.count);
  for (uint32_t i = 0; i < errors.count; i++) {
    items[i] = errors.items[i];
    items[i].condition = term_and(lw->terms, condition, items[i].condition);
  }
  return (ErrorList){items, errors.count};
}

static void add_action(Lowering *lw, const Flow *flow, uint32_t number) {
  const FlowNode *node = &flow->nodes[number];
  Term here = is_number(lw, term_slot(lw->terms, flow_pc_slot(flow)), number);
  Term next = number_term(lw, node->next);
  if (flow_is_test(node))
    next = term_if(lw->terms, node->term, next, number_term(lw, node->otherwise));
  if (node->defined != NO_VARIABLE)
    set_slot(lw, node->defined, node->term);
  set_slot(lw, flow_pc_slot(flow), next);
  if (node->defined != NO_VARIABLE && flow->variables[node->defined].flag != NO_FLAG)
    set_slot(lw, flow->variables[node->defined].flag, TERM_TRUE);
  Action action = {.name = node->statement,
                   .family = node->statement,
                   .span = node->span,
                   .guard =
                       node->kind == FLOW_ASSUME ? term_and(lw->terms, here, node->term) : here,
                   .errors = errors_where(lw, node->errors, here)};
  store_finish(lw, &action);
  lowering_spend(lw, 1);
  lowering_push(lw, model->actions, action);
}

void program_lower(Lowering *lw) {
  FlowDraft *draft = lowering_new(lw, FlowDraft, 1);
  *draft =
      (FlowDraft){.lw = lw, .body = lw->root->model->model, .flow = lowering_keep(lw, Flow, 1)};
  program_draw_graph(draft);
  program_declare_variables(draft);
  resolve_scope(lw, lw->root);
  program_find_uses(draft);
  program_check_reads(draft);
  program_lay_out(draft);
  store_open(lw);
  lower_terms(draft);
  add_start(lw, draft->flow);
  for (uint32_t n = 1; n < flow_exit(draft->flow); n++)
    add_action(lw, draft->flow, n);
  lw->model->can_step = model_enabled(lw->model, NULL, 0);
  lw->model->flow = draft->flow;
}
