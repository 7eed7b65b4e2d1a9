#include "label/cache.h"

#include "base/bitset.h"
#include "label/quest.h"

#include <assert.h>

enum {
  PROPOSITION_BATCH = 64, // evaluated in one pass over the states
  FEWEST_SPARES = 16,
  SPARES_SHARE = 128, // of the memory budget
};

bool cache_init(LabelCache *cache, const LabelOptions *options) {
  size_t affordable = options->budget->limit / SPARES_SHARE / (options->graph->states / 8 + 1);
  cache->options = options;
  cache->spare_count = CLAMP(affordable, FEWEST_SPARES, MOST_SPARES);
  cache->label_count = formulas_count(options->formulas);
  cache->labels = budget_alloc(options->budget, cache->label_count, sizeof(CachedSets));
  return cache->labels != NULL;
}

static void drop_sets(Budget *budget, CachedSets *label) {
  for (Estimate estimate = ESTIMATE_LOWER; estimate <= ESTIMATE_UPPER; estimate++) {
    budget_free(budget, label->sets[estimate]);
    budget_free(budget, label->at_roots[estimate]);
    label->sets[estimate] = label->at_roots[estimate] = NULL;
  }
}

void cache_clear(LabelCache *cache) {
  Budget *budget = cache->options->budget;
  for (Formula formula = 0; cache->labels && formula < cache->label_count; formula++)
    drop_sets(budget, &cache->labels[formula]);
  budget_free(budget, cache->labels);
  vector_free(budget, &cache->awaited);
}

static const FormulaNode *node_of(const LabelCache *cache, Formula formula) {
  return formula_node(cache->options->formulas, formula);
}

Estimate cache_side(const LabelCache *cache, Literal literal, Estimate estimate) {
  const Graph *graph = cache->options->graph;
  if (graph->expanded == graph->states || node_of(cache, literal.formula)->propositional)
    return ESTIMATE_LOWER;
  return literal.value ? estimate : estimate_opposite(estimate);
}

static bool has_sets(const LabelCache *cache, Formula formula) {
  const CachedSets *label = &cache->labels[formula];
  return label->sets[ESTIMATE_LOWER] &&
         label->sets[cache_side(cache, (Literal){formula, true}, ESTIMATE_UPPER)];
}

// Visits the state formulas from whose sets this one's is made. An automaton's propositions are not
// known before it is translated, and are not among them.
static void each_operand(LabelCache *cache, Formula formula,
                         void (*visit)(LabelCache *cache, Formula operand)) {
  const FormulaNode *node = node_of(cache, formula);
  if (node->propositional || label_needs_automaton(cache->options->formulas, formula))
    return;
  const FormulaNode *inner = node_of(cache, node->left);
  if (operator_is_temporal(inner->op))
    node = inner;
  visit(cache, node->left);
  if (operator_arity(node->op) == 2)
    visit(cache, node->right);
}

void cache_expect(LabelCache *cache, Formula formula) {
  assert(formula < cache->label_count);
  const FormulaNode *node = node_of(cache, formula);
  assert(!node->needs_path);
  CachedSets *label = &cache->labels[formula];
  if (label_is_constant(formula) || label->uses++ || has_sets(cache, formula))
    return;
  if (node->propositional) // a refusal here only shortens a batch
    (void)vector_push(cache->options->budget, &cache->awaited, formula);
  each_operand(cache, formula, cache_expect);
}

static void keep_as_spare(LabelCache *cache, Formula formula) {
  Formula *place = &cache->spares[cache->next_spare++ % cache->spare_count];
  CachedSets *oldest = &cache->labels[*place];
  oldest->spare = false;
  if (!oldest->uses)
    drop_sets(cache->options->budget, oldest);
  *place = formula;
  cache->labels[formula].spare = true;
}

void cache_release(LabelCache *cache, Formula formula) {
  if (label_is_constant(formula))
    return;
  CachedSets *label = &cache->labels[formula];
  assert(label->uses > 0);
  if (--label->uses)
    return;
  if (!has_sets(cache, formula))
    each_operand(cache, formula, cache_release);
  bool has_some = label->sets[0] || label->sets[1] || label->at_roots[0] || label->at_roots[1];
  if (has_some && !label->spare)
    keep_as_spare(cache, formula);
}

bool cache_label_propositions(LabelCache *cache, Formula first) {
  const LabelOptions *options = cache->options;
  Formula batch[PROPOSITION_BATCH];
  uint64_t *sets[PROPOSITION_BATCH];
  uint32_t count = 0;
  bool labelled = true;
  for (Formula formula = first;; formula = cache->awaited.items[cache->next_awaited++]) {
    CachedSets *label = &cache->labels[formula];
    if (label->uses && !label->sets[ESTIMATE_LOWER]) {
      batch[count] = formula;
      label->sets[ESTIMATE_LOWER] = sets[count] =
          bitset_new(options->budget, options->graph->states);
      labelled = sets[count++] != NULL;
    }
    if (!labelled || count == PROPOSITION_BATCH || cache->next_awaited == cache->awaited.count)
      break;
  }
  labelled = labelled && options->propositions(options->context, batch, count, sets);
  for (uint32_t i = 0; i < count && !labelled; i++)
    drop_sets(options->budget, &cache->labels[batch[i]]);
  return labelled;
}

void cache_put(LabelCache *cache, Formula formula, Estimate side, uint64_t *set) {
  cache->labels[formula].sets[side] = set;
  if (has_sets(cache, formula))
    each_operand(cache, formula, cache_release);
}
