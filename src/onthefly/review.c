#include "onthefly/review.h"

#include "base/bitset.h"
#include "product/product.h"

// A graph with an automaton's propositions on it.
typedef struct LtlExcerpt {
  Graph graph;
  uint64_t *rows, *sets;
  IndexVector targets, actions;
  Proposition propositions[LTL_PROPOSITIONS];
} LtlExcerpt;

void ltl_reviewer_clear(LtlReviewer *reviewer, Budget *budget) {
  vector_free(budget, &reviewer->numbers);
  vector_free(budget, &reviewer->actions);
  vector_free(budget, &reviewer->start);
}

// Returns how many are initial states, which come first.
static uint32_t number_states(LtlReviewer *reviewer, IndexVector *states) {
  uint32_t *numbers = reviewer->numbers.items;
  uint32_t initial = atlas_roots(reviewer->atlas);
  uint32_t roots = 0;
  uint32_t count = 0;
  for (size_t i = 0; i < states->count; i++) {
    StateId state = states->items[i];
    if (numbers[state])
      continue;
    uint32_t place = state < initial ? roots++ : count;
    if (place < count) {
      states->items[count] = states->items[place];
      numbers[states->items[count]] = count + 1;
    }
    states->items[place] = state;
    numbers[state] = place + 1;
    count++;
  }
  states->count = count;
  return roots;
}

// Of a state's edges to the outside, one is enough unless their actions matter.
static bool copy_edges(LtlReviewer *reviewer, const LtlGuide *guide, const IndexVector *states,
                       LtlExcerpt *excerpt) {
  Budget *budget = guide->model->budget;
  bool actions_matter = guide->steps || guide->model->fairness.count;
  StateId outside = (StateId)states->count;
  size_t edges = 0;
  excerpt->rows = budget_alloc(budget, states->count, sizeof *excerpt->rows);
  for (size_t i = 0; i < states->count; i++) {
    AtlasRow row = atlas_edges(reviewer->atlas, states->items[i]);
    if (!excerpt->rows || !vector_reserve(budget, &excerpt->targets, edges + row.count) ||
        !vector_reserve(budget, &excerpt->actions, edges + row.count))
      return false;
    size_t first = edges;
    for (uint32_t k = 0; k < row.count; k++) {
      uint32_t number = reviewer->numbers.items[row.targets[k]];
      excerpt->targets.items[edges] = number ? number - 1 : outside;
      excerpt->actions.items[edges] = row.actions[k];
      edges += number || actions_matter || k == 0;
    }
    excerpt->rows[i] = graph_row(first, (uint32_t)(edges - first));
    reviewer->work += 30 + 4 * row.count;
  }
  excerpt->graph.expanded = outside;
  excerpt->graph.states = outside + 1;
  excerpt->graph.edges = edges;
  excerpt->graph.rows = excerpt->rows;
  excerpt->graph.targets = excerpt->targets.items;
  excerpt->graph.actions = excerpt->actions.items;
  return true;
}

// Nothing is known of the state that stands for the outside.
static bool label_states(LtlReviewer *reviewer, const LtlGuide *guide, AtlasGauge *gauge,
                         const IndexVector *states, LtlExcerpt *excerpt) {
  const Model *model = guide->model;
  uint32_t count = guide->automaton->proposition_count;
  size_t words = bitset_words(states->count + 1);
  LtlLetter *letters = budget_alloc(model->budget, states->count, sizeof *letters);
  excerpt->sets = budget_alloc(model->budget, 2 * words * count, sizeof *excerpt->sets);
  bool ok = letters && excerpt->sets &&
            atlas_read(reviewer->atlas, gauge, states->items, states->count, letters, NULL);
  for (uint32_t i = 0; ok && i < count; i++) {
    uint64_t *lower = excerpt->sets + 2 * words * i;
    uint64_t *upper = lower + words;
    for (size_t state = 0; state < states->count; state++)
      upper[state / 64] = lower[state / 64] |= (letters[state] >> i & 1) << state % 64;
    bitset_add(upper, states->count);
    const FormulaNode *leaf = formula_node(model->formulas, guide->automaton->propositions[i]);
    excerpt->propositions[i] = leaf->op == OP_FIRES
                                   ? (Proposition){.fires = &model->action_sets.items[leaf->left]}
                                   : (Proposition){.lower = lower, .upper = upper};
  }
  budget_free(model->budget, letters);
  return ok;
}

static Product *fair_product(Solver *solver, const Model *model) {
  Constraint *constraints = budget_alloc(model->budget, model->fairness.count, sizeof(Constraint));
  if (!constraints)
    return NULL;
  for (size_t i = 0; i < model->fairness.count; i++) {
    const Fairness *fairness = &model->fairness.items[i];
    constraints[i] =
        (Constraint){fairness->kind, .actions = &model->action_sets.items[fairness->action_set]};
  }
  Product *product = product_new(solver, constraints, (uint32_t)model->fairness.count);
  budget_free(model->budget, constraints);
  return product;
}

static bool keep_trace(LtlReviewer *reviewer, const Model *model, const Route *route,
                       const IndexVector *states) {
  uint32_t length = (uint32_t)route->edges.count;
  if (!vector_reserve(model->budget, &reviewer->actions, length) ||
      !vector_reserve(model->budget, &reviewer->start, model_slot_count(model) + 1))
    return false;
  for (uint32_t step = 0; step < length; step++) {
    uint64_t first = graph_first_edge(route->graph, route->states.items[step]);
    reviewer->actions.items[step] = route->graph->actions[first + route_edge(route, step)];
  }
  atlas_values(reviewer->atlas, states->items[route->states.items[0]], reviewer->start.items);
  reviewer->trace = (Trace){reviewer->start.items, reviewer->actions.items, length,
                            route->is_lasso ? route->loop : NO_LOOP};
  return true;
}

static LegOutcome find_route(LtlReviewer *reviewer, const LtlGuide *guide,
                             const LtlExcerpt *excerpt, const IndexVector *states) {
  const Model *model = guide->model;
  const Graph *graph = &excerpt->graph;
  Route route = {.graph = graph, .budget = model->budget};
  Solver *solver = solver_new(graph, model->budget, 1);
  Product *product = solver ? fair_product(solver, model) : NULL;
  LegOutcome outcome = LEG_EXHAUSTED;
  if (product && vector_reserve(model->budget, &route.starts, graph->roots)) {
    for (; route.starts.count < graph->roots; route.starts.count++)
      route.starts.items[route.starts.count] = (StateId)route.starts.count;
    Question question = {guide->automaton, excerpt->propositions, ESTIMATE_LOWER};
    outcome = product_route(product, &question, &route);
  }
  if (outcome == LEG_FOUND && !keep_trace(reviewer, model, &route, states))
    outcome = LEG_EXHAUSTED;
  uint64_t passes = 4 + guide->automaton->state_count + model->fairness.count / 16;
  reviewer->work += 20000 + (graph->edges + 4 * (uint64_t)graph->states) * 4 * passes;
  route_clear(&route);
  product_free(product);
  solver_free(solver);
  return outcome;
}

LegOutcome ltl_review(LtlReviewer *reviewer, const LtlGuide *guide, AtlasGauge *gauge,
                      IndexVector *states) {
  Budget *budget = guide->model->budget;
  if (!vector_reserve(budget, &reviewer->numbers, atlas_states(reviewer->atlas)))
    return LEG_EXHAUSTED;
  LtlExcerpt excerpt = {.graph.roots = number_states(reviewer, states)};
  LegOutcome outcome = LEG_EXHAUSTED;
  if (copy_edges(reviewer, guide, states, &excerpt) &&
      label_states(reviewer, guide, gauge, states, &excerpt))
    outcome = find_route(reviewer, guide, &excerpt, states);
  for (size_t i = 0; i < states->count; i++)
    reviewer->numbers.items[states->items[i]] = 0;
  budget_free(budget, excerpt.rows);
  budget_free(budget, excerpt.sets);
  vector_free(budget, &excerpt.targets);
  vector_free(budget, &excerpt.actions);
  return outcome;
}
