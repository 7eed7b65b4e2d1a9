// Labels a graph's states with CTL* state formulas, bottom-up, as bit sets, under the model's
// fairness. Sets are computed on demand. A subformula's set is kept while a formula that is still
// expected needs it, and briefly after that for the sake of evidence.
//
// A literal holds in a state only if it does whatever lies beyond the graph's unexpanded states. So
// in a partial graph a state may satisfy neither a formula nor its negation.
//
// Functions that return false, NULL or LEG_EXHAUSTED have run out of budget, unless an automaton is
// past its size limit or the source of propositions has failed for a reason of its own.
#pragma once

#include "label/automata.h"
#include "product/product.h"

typedef struct Labeller Labeller;

typedef struct LabelOptions {
  const Graph *graph;
  const Formulas *formulas;
  Budget *budget;
  unsigned threads;

  // Fills sets[i], which is empty, with the states that satisfy the propositional formula i.
  bool (*propositions)(void *context, const Formula *formulas, uint32_t count,
                       uint64_t *const *sets);
  void *context;

  const Constraint *constraints;
  uint32_t constraint_count;
  Automata *automata;           // for the path formulas that are not CTL
  const ActionSet *action_sets; // for `fires`
} LabelOptions;

// It knows the formulas that exist at the time of this call. What the options point to must outlive
// it.
Labeller *labeller_new(const LabelOptions *options);
void labeller_free(Labeller *labeller);
const LabelOptions *labeller_options(const Labeller *labeller);

// Announces a formula that will be asked about, until the matching release. What the announced
// formulas share is computed once.
void labeller_expect(Labeller *labeller, Formula formula);
void labeller_release(Labeller *labeller, Formula formula);

// The states in which all the literals hold. Release the result with budget_free.
uint64_t *labeller_states(Labeller *labeller, const Literal *literals, size_t count);

// Whether the literal holds in the state. For a root this may cost less than its set would.
bool labeller_holds(Labeller *labeller, Literal literal, StateId state, bool *holds);

// Removes the states that are not known to have a fair path, which only `fair e` can cause. The
// goals of EX and EU are restricted in this way.
bool labeller_keep_fair(Labeller *labeller, uint64_t *set);

// The states that surely, or possibly, have a fair path. The labeller owns the set.
const uint64_t *labeller_fair_states(Labeller *labeller, Estimate estimate);

// Continues the route, from its end or else from the best of its starts, by a fair path that
// satisfies the path literal: a finite one if every fair continuation does, or else a lasso.
LegOutcome labeller_route(Labeller *labeller, Literal path, Route *route);

// Continues the route by a fair lasso within the region.
LegOutcome labeller_loop(Labeller *labeller, const uint64_t *region, Route *route);

// For showing the work on a whole graph: solver_round and product_components.
uint64_t *labeller_round(Labeller *labeller, Quorum needed, uint64_t *open, uint64_t *set);
uint32_t *labeller_components(Labeller *labeller, const uint64_t *region);
