#include "label/label.h"

#include "base/vector.h"
#include "graph/sets.h"
#include "label/quest.h"

#include <assert.h>

enum {
  PROPOSITION_BATCH = 64, // evaluated in one pass over the states
  FEWEST_SPARES = 16,
  MOST_SPARES = 1024,
  SPARES_SHARE = 128, // of the memory budget
};

// The sets are by Estimate. Where the two must agree, the lower stands for both. A formula that has
// uses and lacks a set holds one use of each of its operands.
typedef struct Label {
  uint64_t *sets[2];
  uint64_t *at_roots[2]; // of an A or E that needs an automaton
  uint32_t uses;
  bool spare;
} Label;

struct Labeller {
  LabelOptions options;
  FairGraph fair;
  Label *labels; // by formula
  uint32_t label_count;
  IndexVector awaited; // propositions, in the order in which they will be needed
  size_t next_awaited;
  Formula spares[MOST_SPARES]; // a ring of the formulas whose last use ended most recently
  size_t spare_count, next_spare;
};

Labeller *labeller_new(const LabelOptions *options) {
  Budget *budget = options->budget;
  Labeller *labeller = budget_alloc(budget, 1, sizeof *labeller);
  if (!labeller)
    return NULL;
  labeller->options = *options;
  size_t affordable = budget->limit / SPARES_SHARE / (options->graph->states / 8 + 1);
  labeller->spare_count = CLAMP(affordable, FEWEST_SPARES, MOST_SPARES);
  FairGraph *fair = &labeller->fair;
  *fair = (FairGraph){options->graph, budget, solver_new(options->graph, budget, options->threads),
                      .constrained = options->constraint_count > 0};
  if (fair->solver)
    fair->product = product_new(fair->solver, options->constraints, options->constraint_count);
  labeller->label_count = formulas_count(options->formulas);
  labeller->labels = budget_alloc(budget, labeller->label_count, sizeof(Label));
  if (!fair->product || !labeller->labels) {
    labeller_free(labeller);
    return NULL;
  }
  return labeller;
}

static void drop_sets(Budget *budget, Label *label) {
  for (Estimate estimate = ESTIMATE_LOWER; estimate <= ESTIMATE_UPPER; estimate++) {
    budget_free(budget, label->sets[estimate]);
    budget_free(budget, label->at_roots[estimate]);
    label->sets[estimate] = label->at_roots[estimate] = NULL;
  }
}

void labeller_free(Labeller *labeller) {
  if (!labeller)
    return;
  Budget *budget = labeller->options.budget;
  for (Formula formula = 0; labeller->labels && formula < labeller->label_count; formula++)
    drop_sets(budget, &labeller->labels[formula]);
  budget_free(budget, labeller->labels);
  vector_free(budget, &labeller->awaited);
  product_free(labeller->fair.product);
  solver_free(labeller->fair.solver);
  budget_free(budget, labeller);
}

const LabelOptions *labeller_options(const Labeller *labeller) {
  return &labeller->options;
}

static bool is_constant(Formula formula) {
  return formula <= FORMULA_TRUE;
}

static const FormulaNode *node_of(const Labeller *labeller, Formula formula) {
  return formula_node(labeller->options.formulas, formula);
}

static bool needs_automaton(const Labeller *labeller, Formula formula) {
  return operator_is_quantifier(node_of(labeller, formula)->op) &&
         !ctl_has_quest(labeller->options.formulas, formula);
}

// Which of the formula's sets gives this estimate of the literal's states.
static Estimate side_of(const Labeller *labeller, Literal literal, Estimate estimate) {
  const Graph *graph = labeller->options.graph;
  if (graph->expanded == graph->states || node_of(labeller, literal.formula)->propositional)
    return ESTIMATE_LOWER;
  return literal.value ? estimate : estimate_opposite(estimate);
}

static bool has_sets(const Labeller *labeller, Formula formula) {
  const Label *label = &labeller->labels[formula];
  return label->sets[ESTIMATE_LOWER] &&
         label->sets[side_of(labeller, (Literal){formula, true}, ESTIMATE_UPPER)];
}

// Visits the state formulas from whose sets this one's is made. An automaton's propositions are not
// known before it is translated, and are not among them.
static void each_operand(Labeller *labeller, Formula formula,
                         void (*visit)(Labeller *labeller, Formula operand)) {
  const FormulaNode *node = node_of(labeller, formula);
  if (node->propositional || needs_automaton(labeller, formula))
    return;
  const FormulaNode *inner = node_of(labeller, node->left);
  if (operator_is_temporal(inner->op))
    node = inner;
  visit(labeller, node->left);
  if (operator_arity(node->op) == 2)
    visit(labeller, node->right);
}

void labeller_expect(Labeller *labeller, Formula formula) {
  assert(formula < labeller->label_count);
  const FormulaNode *node = node_of(labeller, formula);
  assert(!node->needs_path);
  Label *label = &labeller->labels[formula];
  if (is_constant(formula) || label->uses++ || has_sets(labeller, formula))
    return;
  if (node->propositional) // a refusal here only shortens a batch
    (void)vector_push(labeller->options.budget, &labeller->awaited, formula);
  each_operand(labeller, formula, labeller_expect);
}

static void keep_as_spare(Labeller *labeller, Formula formula) {
  Formula *place = &labeller->spares[labeller->next_spare++ % labeller->spare_count];
  Label *oldest = &labeller->labels[*place];
  oldest->spare = false;
  if (!oldest->uses)
    drop_sets(labeller->options.budget, oldest);
  *place = formula;
  labeller->labels[formula].spare = true;
}

void labeller_release(Labeller *labeller, Formula formula) {
  if (is_constant(formula))
    return;
  Label *label = &labeller->labels[formula];
  assert(label->uses > 0);
  if (--label->uses)
    return;
  if (!has_sets(labeller, formula))
    each_operand(labeller, formula, labeller_release);
  bool has_some = label->sets[0] || label->sets[1] || label->at_roots[0] || label->at_roots[1];
  if (has_some && !label->spare)
    keep_as_spare(labeller, formula);
}

// Labels this proposition, and the next ones that are awaited.
static bool label_propositions(Labeller *labeller, Formula first) {
  const LabelOptions *options = &labeller->options;
  Formula batch[PROPOSITION_BATCH];
  uint64_t *sets[PROPOSITION_BATCH];
  uint32_t count = 0;
  bool labelled = true;
  for (Formula formula = first;; formula = labeller->awaited.items[labeller->next_awaited++]) {
    Label *label = &labeller->labels[formula];
    if (label->uses && !label->sets[ESTIMATE_LOWER]) {
      batch[count] = formula;
      label->sets[ESTIMATE_LOWER] = sets[count] =
          bitset_new(options->budget, options->graph->states);
      labelled = sets[count++] != NULL;
    }
    if (!labelled || count == PROPOSITION_BATCH ||
        labeller->next_awaited == labeller->awaited.count)
      break;
  }
  labelled = labelled && options->propositions(options->context, batch, count, sets);
  for (uint32_t i = 0; i < count && !labelled; i++)
    drop_sets(options->budget, &labeller->labels[batch[i]]);
  return labelled;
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
        compute(labeller, literal.formula, side_of(labeller, literal, ESTIMATE_UPPER));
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
                     side_of(labeller, (Literal){formula, some}, side), &question))
    return NULL;
  uint64_t *set = roots_only ? answer_at_roots(labeller, &question)
                             : product_states(labeller->fair.product, &question, NULL);
  close_question(labeller, &question);
  return some ? set : complemented(labeller, set);
}

static uint64_t *label_quest(Labeller *labeller, Formula formula, Estimate side) {
  Quest quest = ctl_quest(labeller->options.formulas, formula);
  Estimate estimate = side_of(labeller, (Literal){formula, quest.value}, side);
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
    return needs_automaton(labeller, formula) ? label_by_automaton(labeller, formula, side, false)
                                              : label_quest(labeller, formula, side);
  }
}

// One of the sets of an expected formula that is not a constant.
static const uint64_t *compute(Labeller *labeller, Formula formula, Estimate side) {
  Label *label = &labeller->labels[formula];
  assert(label->uses > 0);
  if (label->sets[side] || budget_spent(labeller->options.budget))
    return label->sets[side];
  if (node_of(labeller, formula)->propositional)
    return label_propositions(labeller, formula) ? label->sets[side] : NULL;
  label->sets[side] = label_compound(labeller, formula, side);
  if (has_sets(labeller, formula))
    each_operand(labeller, formula, labeller_release);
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
    const Label *label = &labeller->labels[literal.formula];
    if (!is_constant(literal.formula))
      set_restrict(set, label->sets[side_of(labeller, literal, estimate)], literal.value, states);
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
    computed = is_constant(literals[i].formula) ||
               compute(labeller, literals[i].formula, side_of(labeller, literals[i], estimate));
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
  Label *label = &labeller->labels[formula];
  if (label->sets[side] || state >= labeller->options.graph->roots ||
      !needs_automaton(labeller, formula))
    return compute(labeller, formula, side);
  if (!label->at_roots[side])
    label->at_roots[side] = label_by_automaton(labeller, formula, side, true);
  return label->at_roots[side];
}

bool labeller_holds(Labeller *labeller, Literal literal, StateId state, bool *holds) {
  literal = literal_strip(labeller->options.formulas, literal);
  if (is_constant(literal.formula)) {
    *holds = holds_always(literal);
    return true;
  }
  labeller_expect(labeller, literal.formula);
  const uint64_t *set =
      compute_for(labeller, literal.formula, side_of(labeller, literal, ESTIMATE_LOWER), state);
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
