#include "label/quest.h"

#include "graph/sets.h"

bool quest_keep_fair(const FairGraph *on, uint64_t *set, Estimate estimate) {
  if (!on->constrained)
    return true;
  const uint64_t *fair = product_fair_states(on->product, estimate);
  if (fair)
    set_restrict(set, fair, true, on->graph->states);
  return fair != NULL;
}

static uint64_t *exists_next(const FairGraph *on, const uint64_t *goal, Estimate estimate) {
  uint64_t *before = solver_next(on->solver, goal);
  if (before && estimate == ESTIMATE_UPPER)
    for (StateId state = on->graph->expanded; state < on->graph->states; state++)
      bitset_add(before, state);
  return before;
}

// The solver never moves an unexpanded state, which gives the least set that the fixpoint can come
// to. The greatest has all the open ones.
static bool grow(const FairGraph *on, Quorum needed, uint64_t *open, uint64_t *set,
                 Estimate estimate) {
  set_restrict(open, set, false, on->graph->states);
  if (estimate == ESTIMATE_UPPER)
    for (StateId state = on->graph->expanded; state < on->graph->states; state++)
      if (bitset_has(open, state)) {
        bitset_remove(open, state);
        bitset_add(set, state);
      }
  return solver_until(on->solver, needed, open, set);
}

// Where every path is fair, E(hold W goal) is the complement of A(hold && !goal U !hold && !goal).
static bool grow_weakly(const FairGraph *on, uint64_t *hold, uint64_t *goal, Estimate estimate) {
  size_t states = on->graph->states;
  set_restrict(hold, goal, false, states);
  set_complement(goal, states);
  set_restrict(goal, hold, false, states);
  bool grown = grow(on, EVERY_SUCCESSOR, hold, goal, estimate_opposite(estimate));
  set_complement(goal, states);
  return grown;
}

// Otherwise it is E(hold U goal) || EG hold.
static bool grow_fairly(const FairGraph *on, uint64_t *hold, uint64_t *goal, Estimate estimate) {
  uint64_t *always = product_always(on->product, hold, estimate);
  if (!always)
    return false;
  for (size_t i = 0; i < bitset_words(on->graph->states); i++)
    goal[i] |= always[i];
  budget_free(on->budget, always);
  return grow(on, SOME_SUCCESSOR, hold, goal, estimate);
}

static bool grow_until(const FairGraph *on, QuestKind kind, uint64_t *hold, uint64_t *goal,
                       Estimate estimate) {
  if (kind == QUEST_UNTIL)
    return grow(on, SOME_SUCCESSOR, hold, goal, estimate);
  return (on->constrained ? grow_fairly : grow_weakly)(on, hold, goal, estimate);
}

uint64_t *quest_states(const FairGraph *on, QuestKind kind, uint64_t *hold, uint64_t *goal,
                       Estimate estimate) {
  uint64_t *set = NULL;
  if (quest_keep_fair(on, goal, estimate)) {
    if (kind == QUEST_NEXT)
      set = exists_next(on, goal, estimate);
    else if (kind == QUEST_HERE || grow_until(on, kind, hold, goal, estimate))
      set = goal;
  }
  budget_free(on->budget, hold);
  if (set != goal)
    budget_free(on->budget, goal);
  return set;
}
