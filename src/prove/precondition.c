#include "prove/precondition.h"

enum { MOST_TERMS = 600 };

bool preconditions_init(Preconditions *preconditions, Model *model) {
  const Flow *flow = model->flow;
  uint32_t slots = model_slot_count(model);
  *preconditions = (Preconditions){model,
                                   budget_alloc(model->budget, flow->node_count, sizeof(Term)),
                                   budget_alloc(model->budget, slots, sizeof(Term)),
                                   {.terms = model->terms}};
  if (!preconditions->at || !preconditions->replacements)
    return false;
  for (uint32_t node = 0; node < flow->node_count; node++)
    preconditions->at[node] = TERM_TRUE;
  for (uint32_t slot = 0; slot < slots; slot++)
    preconditions->replacements[slot] =
        slot > flow_pc_slot(flow) ? TERM_TRUE : term_slot(model->terms, slot);
  return true;
}

void preconditions_clear(Preconditions *preconditions) {
  budget_free(preconditions->model->budget, preconditions->at);
  budget_free(preconditions->model->budget, preconditions->replacements);
  cone_clear(&preconditions->cone);
}

Term preconditions_replace(Preconditions *preconditions, Term term, uint32_t slot, Term value) {
  if (term <= TERM_TRUE || budget_spent(preconditions->model->budget))
    return term;
  Term own = preconditions->replacements[slot];
  preconditions->replacements[slot] = value;
  term = term_substitute(preconditions->model->terms, term, preconditions->replacements);
  preconditions->replacements[slot] = own;
  return term;
}

Term preconditions_specialise(Preconditions *preconditions, Term condition, uint32_t node) {
  Model *model = preconditions->model;
  return preconditions_replace(preconditions, condition, flow_pc_slot(model->flow),
                               term_constant(model->terms, node));
}

static Term implies(Terms *terms, Term premise, Term conclusion) {
  return term_or(terms, term_not(terms, premise), conclusion);
}

static Term before(Preconditions *preconditions, const FlowNode *node) {
  Terms *terms = preconditions->model->terms;
  Term after = preconditions->at[node->next];
  if (node->defined != NO_VARIABLE)
    return preconditions_replace(preconditions, after, node->defined, node->term);
  if (node->kind != FLOW_IF)
    return implies(terms, node->term, after);
  Term otherwise = preconditions->at[node->otherwise];
  return after == otherwise ? after
                            : term_and(terms, implies(terms, node->term, after),
                                       term_or(terms, node->term, otherwise));
}

static bool is_small(Preconditions *preconditions, Term term) {
  cone_truncate(&preconditions->cone, 0);
  return cone_add(&preconditions->cone, term) && preconditions->cone.order.count <= MOST_TERMS;
}

void preconditions_carry(Preconditions *preconditions) {
  const Model *model = preconditions->model;
  for (uint32_t number = flow_return(model->flow); number > 0 && !budget_spent(model->budget);
       number--) {
    const FlowNode *node = &model->flow->nodes[number];
    Term needed = node->kind == FLOW_WHILE ? TERM_TRUE : before(preconditions, node);
    if (needed != TERM_TRUE && is_small(preconditions, needed))
      preconditions->at[number] = term_and(model->terms, preconditions->at[number], needed);
  }
}

static Term is_between(Model *model, uint32_t first, uint32_t last) {
  Terms *terms = model->terms;
  Term pc = term_slot(terms, flow_pc_slot(model->flow));
  if (first == last)
    return term_binary(terms, TERM_EQUAL, pc, term_constant(terms, first));
  return term_and(terms, term_at_most(terms, term_constant(terms, first), pc),
                  term_at_most(terms, pc, term_constant(terms, last)));
}

bool preconditions_take(Preconditions *preconditions, IndexVector *guesses) {
  Model *model = preconditions->model;
  uint32_t count = model->flow->node_count;
  for (uint32_t node = 1; node < count;) {
    uint32_t first = node;
    Term condition = preconditions->at[node];
    while (node < count && preconditions->at[node] == condition)
      preconditions->at[node++] = TERM_TRUE;
    if (condition != TERM_TRUE &&
        !vector_push(model->budget, guesses,
                     implies(model->terms, is_between(model, first, node - 1), condition)))
      return false;
  }
  return !budget_spent(model->budget);
}
