// Three methods, each for what the one before leaves. Emerson and Lei's drops the nodes that cannot
// reach a mark. It is made of sweeps, and so is fast, but it is quadratic at worst, so it has an
// allowance; and it takes a closure for each duty, so it ignores fairness. Then come the large
// components, and last a search for all the others. Both test all duties at once, and refine
// components for strong fairness (Lichtenstein and Pnueli).
#include "product/cycles.h"

#include "base/parallel.h"
#include "product/closure.h"
#include "product/pieces.h"
#include "product/survey.h"
#include "product/tarjan.h"

#include <string.h>

enum { POLL_NODES = 4096, LEAD = 8, YIELD_SHARE = 16 };

typedef struct Refinement {
  const Duties *duties;
  const Slab *slab;
  uint64_t *good, *again;
  uint64_t *unmet; // by word
} Refinement;

// Members lie at random. GCC drops a call to a function that only prefetches.
__attribute__((always_inline)) static inline void
prefetch_members(const Graph *graph, const Component *component, size_t at) {
  if (at + LEAD + LEAD >= component->count)
    return;
  __builtin_prefetch(&graph->rows[component->members[at + LEAD + LEAD].state]);
  uint64_t edge = graph_first_edge(graph, component->members[at + LEAD].state);
  __builtin_prefetch(&graph->targets[edge]);
  if (graph->actions)
    __builtin_prefetch(&graph->actions[edge]);
}

static Balance component_balance(const Refinement *refinement, const Component *component,
                                 uint32_t word) {
  Balance balance = {0};
  for (size_t i = 0; i < component->count; i++) {
    prefetch_members(&refinement->slab->graph, component, i);
    if (!duties_add_node(refinement->duties, refinement->slab, component->members[i],
                         component->inside, word, &balance) ||
        ((i + 1) % POLL_NODES == 0 && budget_spent(refinement->slab->budget)))
      break;
  }
  return balance;
}

static void judge_component(void *context, const Component *component) {
  const Refinement *refinement = context;
  const Slab *slab = refinement->slab;
  if (!slab_has_arc(slab, component->members[0], component->inside))
    return;
  Prospect prospect = PROSPECT_GOOD;
  for (uint32_t word = 0; word < refinement->duties->word_count; word++) {
    Balance balance = component_balance(refinement, component, word);
    Prospect own = duties_prospect(refinement->duties, slab, word, balance, refinement->unmet);
    if (own == PROSPECT_NONE)
      return;
    prospect = MIN(prospect, own);
  }
  for (size_t i = 0; i < component->count; i++) {
    Node node = component->members[i];
    if (prospect == PROSPECT_GOOD) {
      shared_add(refinement->good, slab_bit(slab, node));
      continue;
    }
    prefetch_members(&slab->graph, component, i);
    if (!duties_owed_by(refinement->duties, slab, node.state, refinement->unmet))
      bitset_add(refinement->again, slab_bit(slab, node));
  }
}

typedef struct Remainder {
  const Duties *duties;
  const Slab *slab;
  uint64_t *good;
  Workloads workloads;
} Remainder;

// A failure leaves the budget spent.
static void search_workload(void *context, size_t index) {
  const Remainder *rest = context;
  const Slab *slab = rest->slab;
  uint64_t **open = &rest->workloads.items[index].set;
  Refinement refinement = {rest->duties, slab, rest->good, slab_set(slab, NULL),
                           budget_alloc(slab->budget, rest->duties->word_count, sizeof(uint64_t))};
  bool searched = refinement.again && refinement.unmet;
  while (searched && slab_member(slab, *open, 0) != SIZE_MAX) {
    searched = tarjan_search(slab, *open, judge_component, &refinement);
    uint64_t *emptied = *open;
    *open = refinement.again;
    refinement.again = emptied;
  }
  budget_free(slab->budget, refinement.again);
  budget_free(slab->budget, refinement.unmet);
}

bool cycles_exactly(const Duties *duties, Slab *slab, uint64_t *region) {
  Remainder rest = {.duties = duties, .slab = slab, .good = region};
  bool sifted = pieces_sift(duties, slab, region, &rest.workloads);
  if (sifted)
    parallel_each(slab->all.sweeper->threads, rest.workloads.count, search_workload, &rest);
  for (size_t i = 0; i < rest.workloads.count; i++)
    budget_free(slab->budget, rest.workloads.items[i].set);
  vector_free(slab->budget, &rest.workloads);
  return sifted && !budget_spent(slab->budget);
}

LegOutcome cycles_around(const Duties *duties, Slab *slab, const uint64_t *region, Node node,
                         uint64_t *component) {
  uint64_t *after = slab_set(slab, NULL);
  uint64_t *unmet = budget_alloc(slab->budget, duties->word_count, sizeof *unmet);
  if (after)
    bitset_add(after, slab_bit(slab, node));
  bitset_add(component, slab_bit(slab, node));
  bool good = after && unmet && closure_forwards(slab, region, after) &&
              closure_backwards(slab, after, component) && slab_has_arc(slab, node, component) &&
              survey_set(duties, slab, component, unmet) == PROSPECT_GOOD;
  budget_free(slab->budget, after);
  budget_free(slab->budget, unmet);
  if (budget_spent(slab->budget))
    return LEG_EXHAUSTED;
  return good ? LEG_FOUND : LEG_NONE;
}

// Keeps the nodes that can reach the mark. Whether that was all of them.
static bool enforce(Slab *slab, uint64_t *region, uint64_t mark) {
  uint64_t *reaching = slab_set(slab, NULL);
  size_t bytes = slab_words(slab) * sizeof *region;
  bool same = false;
  if (reaching && closure_marked(slab, region, mark, reaching) &&
      closure_backwards(slab, region, reaching)) {
    same = memcmp(region, reaching, bytes) == 0;
    memcpy(region, reaching, bytes);
  }
  budget_free(slab->budget, reaching);
  return same;
}

// Whether the region got to where each of its nodes starts an accepted path in it. If that would
// not be the `last` word, it goes on only while it drops many.
static bool prune(Slab *slab, uint64_t *region, bool last) {
  uint64_t limit = slab->work + closure_allowance(slab, region);
  unsigned duties = MAX(1, __builtin_popcountll(slab->marks));
  unsigned quiet = 0;
  uint64_t size = slab_size(slab, region);
  for (uint64_t turn = 0; quiet < duties && slab->work <= limit && !budget_spent(slab->budget);
       turn++) {
    bool same = slab->marks ? enforce(slab, region, UINT64_C(1) << turn % duties)
                            : !closure_trim(slab, region, turn % 2 == 0);
    quiet = same ? quiet + 1 : 0;
    if (!last && (turn + 1) % duties == 0) {
      uint64_t before = size;
      size = slab_size(slab, region);
      if (before - size < size / YIELD_SHARE)
        break;
    }
  }
  return quiet == duties;
}

bool cycles_enclose(const Duties *duties, Slab *slab, uint64_t *region) {
  bool unconstrained = duties->word_count == 1;
  bool pruned = prune(slab, region, unconstrained);
  return !budget_spent(slab->budget) &&
         ((pruned && unconstrained) || cycles_exactly(duties, slab, region));
}
