// The sets that a labeller has computed. The cache owns them, and keeps each while its formula has
// uses, and then as one of a few spares.
#pragma once

#include "label/label.h"
#include "logic/ctl.h"

enum { MOST_SPARES = 1024 };

// The sets are by Estimate. Where the two must agree, the lower stands for both. A formula that has
// uses and lacks a set holds one use of each of its operands.
typedef struct CachedSets {
  uint64_t *sets[2];
  uint64_t *at_roots[2]; // of an A or E that needs an automaton
  uint32_t uses;
  bool spare;
} CachedSets;

typedef struct LabelCache {
  const LabelOptions *options;
  CachedSets *labels; // by formula
  uint32_t label_count;
  IndexVector awaited; // propositions, in the order in which they will be needed
  size_t next_awaited;
  Formula spares[MOST_SPARES]; // a ring of the formulas whose last use ended most recently
  size_t spare_count, next_spare;
} LabelCache;

// For a cache of all zeros, which borrows the options. False if the budget refuses; clear it either
// way.
bool cache_init(LabelCache *cache, const LabelOptions *options);
void cache_clear(LabelCache *cache);

// Begin and end one use of a state formula.
void cache_expect(LabelCache *cache, Formula formula);
void cache_release(LabelCache *cache, Formula formula);

// Which of the formula's sets gives this estimate of the literal's states.
Estimate cache_side(const LabelCache *cache, Literal literal, Estimate estimate);

// Labels this expected proposition, and the next ones that are awaited.
bool cache_label_propositions(LabelCache *cache, Formula first);

// Takes over a set, or NULL, of an expected formula that is no proposition.
void cache_put(LabelCache *cache, Formula formula, Estimate side, uint64_t *set);

// A constant has no label.
static inline bool label_is_constant(Formula formula) {
  return formula <= FORMULA_TRUE;
}

static inline bool label_needs_automaton(const Formulas *formulas, Formula formula) {
  return operator_is_quantifier(formula_node(formulas, formula)->op) &&
         !ctl_has_quest(formulas, formula);
}
