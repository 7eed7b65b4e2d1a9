#include "label/label.h"

#include "graph/sets.h"
#include "label/cache.h"
#include "label/quest.h"

#include <assert.h>

struct Labeller {
  LabelOptions options;
  FairGraph fair;
  LabelCache cache;
};

Labeller *labeller_new(const LabelOptions *options) {
  Budget *budget = options->budget;
  Labeller *labeller = budget_alloc(budget, 1, sizeof *labeller);
  if (!labeller)
    return NULL;
  labeller->options = *options;
  FairGraph *fair = &labeller->fair;
  *fair = (FairGraph){options->graph, budget, solver_new(options->graph, budget, options->threads),
                      .constrained = options->constraint_count > 0};
  if (fair->solver)
    fair->product = product_new(fair->solver, options->constraints, options->constraint_count);
  if (!cache_init(&labeller->cache, &labeller->options) || !fair->product) {
    labeller_free(labeller);
    return NULL;
  }
  return labeller;
}

void labeller_free(Labeller *labeller) {
  if (!labeller)
    return;
  Budget *budget = labeller->options.budget;
  cache_clear(&labeller->cache);
  product_free(labeller->fair.product);
  solver_free(labeller->fair.solver);
  budget_free(budget, labeller);
}

const LabelOptions *labeller_options(const Labeller *labeller) {
  return &labeller->options;
}

void labeller_expect(Labeller *labeller, Formula formula) {
  cache_expect(&labeller->cache, formula);
}

void labeller_release(Labeller *labeller, Formula formula) {
  cache_release(&labeller->cache, formula);
}

static const FormulaNode *node_of(const Labeller *labeller, Formula formula) {
  return formula_node(labeller->options.formulas, formula);
}

static uint64_t *complemented(const Labeller *labeller, uint64_t *set) {
  if (set)
    set_complement(set, labeller->options.graph->states);
  return set;
}

static uint64_t *estimate_states(Labeller *labeller, const Literal *literals, size_t count,
                                 Estimate estimate);

static void close_question(Labeller *labeller, Question *question) {
  for (uint32_t i = 0; i < question->automaton->proposition_count; i++) {
    Formula formula = question->automaton->propositions[i];
    if (node_of(labeller, formula)->op != OP_FIRES)
      labeller_release(labeller, formula);
  }
  budget_free(labeller->options.budget, (void *)question->propositions);
}

static const uint64_t *compute(Labeller *labeller, Formula formula, Estimate side);

// On success the caller closes the question.
static bool open_question(Labeller *labeller, Literal path, Estimate estimate, Question *question) {
  const Automaton *automaton = automata_get(labeller->options.automata, path);
  uint32_t count = automaton ? automaton->proposition_count : 0;
  Proposition *meanings = budget_alloc(labeller->options.budget, count, sizeof *meanings);
  if (!automaton || !meanings) {
    budget_free(labeller->options.budget, meanings);
    return false;
  }
  *question = (Question){automaton, meanings, estimate};
  for (uint32_t i = 0; i < count; i++) {
    const FormulaNode *node = node_of(labeller, automaton->propositions[i]);
    if (node->op == OP_FIRES)
      meanings[i].fires = &labeller->options.action_sets[node->left];
    else
      labeller_expect(labeller, automaton->propositions[i]);
  }
  for (uint32_t i = 0; i < count; i++) {
    Literal literal = {automaton->propositions[i], true};
    if (meanings[i].fires)
      continue;
    meanings[i].lower = compute(labeller, literal.formula, ESTIMATE_LOWER);
    meanings[i].upper =
        compute(labeller, literal.formula, cache_side(&labeller->cache, literal, ESTIMATE_UPPER));
    if (!meanings[i].lower || !meanings[i].upper) {
      close_question(labeller, question);
      return false;
    }
  }
  return true;
}

// The roots from which an accepted path starts. For one root the search can stop at the first.
static uint64_t *answer_at_roots(const Labeller *labeller, const Question *question) {
  const Graph *graph = labeller->options.graph;
  uint64_t *roots = bitset_new(labeller->options.budget, graph->states);
  if (!roots)
    return NULL;
  uint64_t *set = NULL;
  if (graph->roots == 1) {
    LegOutcome outcome = product_any(labeller->fair.product, question, &(StateId){0}, 1);
    roots[0] = outcome == LEG_FOUND;
    if (outcome != LEG_EXHAUSTED)
      return roots;
  } else {
    for (StateId root = 0; root < graph->roots; root++)
      bitset_add(roots, root);
    set = product_states(labeller->fair.product, question, roots);
  }
  budget_free(labeller->options.budget, roots);
  return set;
}

// `A path` is the complement of `E !path`.
static uint64_t *label_by_automaton(Labeller *labeller, Formula formula, Estimate side,
                                    bool roots_only) {
  const FormulaNode *node = node_of(labeller, formula);
  bool some = node->op == OP_EXISTS;
  Question question;
  if (!open_question(labeller, (Literal){node->left, some},
                     cache_side(&labeller->cache, (Literal){formula, some}, side), &question))
    return NULL;
  uint64_t *set = roots_only ? answer_at_roots(labeller, &question)
                             : product_states(labeller->fair.product, &question, NULL);
  close_question(labeller, &question);
  return some ? set : complemented(labeller, set);
}

static uint64_t *label_quest(Labeller *labeller, Formula formula, Estimate side) {
  Quest quest = ctl_quest(labeller->options.formulas, formula);
  Estimate estimate = cache_side(&labeller->cache, (Literal){formula, quest.value}, side);
  bool until = quest.kind == QUEST_UNTIL || quest.kind == QUEST_WEAK_UNTIL;
  uint64_t *goal = estimate_states(labeller, quest.goal, 2, estimate);
  uint64_t *hold = goal && until ? estimate_states(labeller, &quest.hold, 1, estimate) : NULL;
  if (!goal || (until && !hold)) {
    budget_free(labeller->options.budget, goal);
    return NULL;
  }
  uint64_t *set = quest_states(&labeller->fair, quest.kind, hold, goal, estimate);
  return quest.value ? set : complemented(labeller, set);
}

// The states in which the operands do not have this pair of values.
static uint64_t *label_unless(Labeller *labeller, const FormulaNode *node, bool left, bool right,
                              Estimate side) {
  Literal operands[] = {{node->left, left}, {node->right, right}};
  return complemented(labeller, estimate_states(labeller, operands, 2, estimate_opposite(side)));
}

static uint64_t *label_iff(Labeller *labeller, const FormulaNode *node, Estimate side) {
  uint64_t *set = label_unless(labeller, node, true, false, side);
  uint64_t *converse = set ? label_unless(labeller, node, false, true, side) : NULL;
  if (converse)
    set_restrict(converse, set, true, labeller->options.graph->states);
  budget_free(labeller->options.budget, set);
  return converse;
}

static uint64_t *label_compound(Labeller *labeller, Formula formula, Estimate side) {
  const FormulaNode *node = node_of(labeller, formula);
  switch (node->op) {
  case OP_NOT:
    return estimate_states(labeller, &(Literal){node->left, false}, 1, side);
  case OP_AND:
    return estimate_states(labeller, (Literal[]){{node->left, true}, {node->right, true}}, 2, side);
  case OP_OR:
    return label_unless(labeller, node, false, false, side);
  case OP_IMPLIES:
    return label_unless(labeller, node, true, false, side);
  case OP_IFF:
    return label_iff(labeller, node, side);
  default:
    return label_needs_automaton(labeller->options.formulas, formula)
               ? label_by_automaton(labeller, formula, side, false)
               : label_quest(labeller, formula, side);
  }
}

// One of the sets of an expected formula that is not a constant.
static const uint64_t *compute(Labeller *labeller, Formula formula, Estimate side) {
  CachedSets *label = &labeller->cache.labels[formula];
  assert(label->uses > 0);
  if (label->sets[side] || budget_spent(labeller->options.budget))
    return label->sets[side];
  if (node_of(labeller, formula)->propositional)
    return cache_label_propositions(&labeller->cache, formula) ? label->sets[side] : NULL;
  cache_put(&labeller->cache, formula, side, label_compound(labeller, formula, side));
  return label->sets[side];
}

static bool holds_always(Literal constant) {
  return (constant.formula == FORMULA_TRUE) == constant.value;
}

static uint64_t *intersect(const Labeller *labeller, const Literal *literals, size_t count,
                           Estimate estimate) {
  size_t states = labeller->options.graph->states;
  uint64_t *set = complemented(labeller, bitset_new(labeller->options.budget, states));
  for (size_t i = 0; set && i < count; i++) {
    Literal literal = literals[i];
    const CachedSets *label = &labeller->cache.labels[literal.formula];
    if (!label_is_constant(literal.formula))
      set_restrict(set, label->sets[cache_side(&labeller->cache, literal, estimate)], literal.value,
                   states);
    else if (!holds_always(literal))
      set_restrict(set, set, false, states);
  }
  return set;
}

static uint64_t *estimate_states(Labeller *labeller, const Literal *literals, size_t count,
                                 Estimate estimate) {
  bool computed = true;
  for (size_t i = 0; i < count; i++)
    labeller_expect(labeller, literals[i].formula);
  for (size_t i = 0; i < count && computed; i++)
    computed =
        label_is_constant(literals[i].formula) ||
        compute(labeller, literals[i].formula, cache_side(&labeller->cache, literals[i], estimate));
  uint64_t *set = computed ? intersect(labeller, literals, count, estimate) : NULL;
  for (size_t i = 0; i < count; i++)
    labeller_release(labeller, literals[i].formula);
  return set;
}

uint64_t *labeller_states(Labeller *labeller, const Literal *literals, size_t count) {
  return estimate_states(labeller, literals, count, ESTIMATE_LOWER);
}

// A set that is right about this state, if not about others.
static const uint64_t *compute_for(Labeller *labeller, Formula formula, Estimate side,
                                   StateId state) {
  CachedSets *label = &labeller->cache.labels[formula];
  if (label->sets[side] || state >= labeller->options.graph->roots ||
      !label_needs_automaton(labeller->options.formulas, formula))
    return compute(labeller, formula, side);
  if (!label->at_roots[side])
    label->at_roots[side] = label_by_automaton(labeller, formula, side, true);
  return label->at_roots[side];
}

bool labeller_holds(Labeller *labeller, Literal literal, StateId state, bool *holds) {
  literal = literal_strip(labeller->options.formulas, literal);
  if (label_is_constant(literal.formula)) {
    *holds = holds_always(literal);
    return true;
  }
  labeller_expect(labeller, literal.formula);
  const uint64_t *set = compute_for(labeller, literal.formula,
                                    cache_side(&labeller->cache, literal, ESTIMATE_LOWER), state);
  if (set)
    *holds = bitset_has(set, state) == literal.value;
  labeller_release(labeller, literal.formula);
  return set != NULL;
}

bool labeller_keep_fair(Labeller *labeller, uint64_t *set) {
  return quest_keep_fair(&labeller->fair, set, ESTIMATE_LOWER);
}

const uint64_t *labeller_fair_states(Labeller *labeller, Estimate estimate) {
  return product_fair_states(labeller->fair.product, estimate);
}

LegOutcome labeller_route(Labeller *labeller, Literal path, Route *route) {
  Question question;
  if (!open_question(labeller, path, ESTIMATE_LOWER, &question))
    return LEG_EXHAUSTED;
  LegOutcome outcome = product_route(labeller->fair.product, &question, route);
  close_question(labeller, &question);
  return outcome;
}

LegOutcome labeller_loop(Labeller *labeller, const uint64_t *region, Route *route) {
  return product_loop(labeller->fair.product, region, route);
}

uint64_t *labeller_round(Labeller *labeller, Quorum needed, uint64_t *open, uint64_t *set) {
  return solver_round(labeller->fair.solver, needed, open, set);
}

uint32_t *labeller_components(Labeller *labeller, const uint64_t *region) {
  return product_components(labeller->fair.product, region);
}
