// Pools are the strongly connected components of the carrying moves, by Tarjan's algorithm.
#include "shrink/pooling.h"

enum { WORK_TO_POOL = 20 };

typedef struct PoolVisit {
  uint32_t number, low; // from 1
  uint32_t tie;         // the next to follow
  uint32_t parent, below;
  uint32_t pool; // its first slot plus one, once that is known
} PoolVisit;

typedef struct Pooler {
  Structure *structure;
  PoolVisit *visits; // by slot
  uint32_t count, top;
} Pooler;

// Whether the tie's move only carries one token from the tie's slot to another.
static bool carries(const Structure *structure, const Tie *tie, uint32_t *target) {
  const NetMove *move = &structure->moves.items[tie->move];
  if (move->count != 2 || tie->need != 1 || tie->change != -1)
    return false;
  const Tie *ties = structure_ties(structure, move);
  const Tie *other = tie == ties ? ties + 1 : ties;
  *target = other->slot;
  return !other->need && other->change == 1 && structure_is_silent(structure, move);
}

static void enter(Pooler *pooler, uint32_t slot, uint32_t parent) {
  pooler->count++;
  pooler->visits[slot] =
      (PoolVisit){pooler->count, pooler->count, pooler->structure->sites.items[slot].ties, parent,
                  .below = pooler->top};
  pooler->top = slot;
}

static void leave(Pooler *pooler, uint32_t slot) {
  PoolVisit *visits = pooler->visits;
  PoolVisit *parent = &visits[visits[slot].parent];
  parent->low = MIN(parent->low, visits[slot].low);
  while (visits[slot].low == visits[slot].number && !visits[slot].pool) {
    visits[pooler->top].pool = slot + 1;
    pooler->top = visits[pooler->top].below;
  }
}

static void search_from(Pooler *pooler, uint32_t root) {
  enter(pooler, root, root);
  for (uint32_t slot = root; !pooler->visits[root].pool;) {
    PoolVisit *visit = &pooler->visits[slot];
    if (visit->tie == NO_TIE) {
      leave(pooler, slot);
      slot = visit->parent;
      continue;
    }
    const Tie *tie = &pooler->structure->ties.items[visit->tie];
    uint32_t target = 0;
    visit->tie = tie->next;
    if (!carries(pooler->structure, tie, &target) || pooler->visits[target].pool)
      continue;
    if (pooler->visits[target].number) {
      visit->low = MIN(visit->low, pooler->visits[target].number);
    } else {
      enter(pooler, target, slot);
      slot = target;
    }
  }
}

// Whether sums of markings and weights stay as small as each one must be.
static bool is_light(const Structure *structure) {
  int64_t tokens = 0;
  for (size_t slot = 0; slot < structure->sites.count; slot++)
    tokens += structure->sites.items[slot].plain ? structure->sites.items[slot].marking : 0;
  for (size_t i = 0; i < structure->ties.count; i++)
    tokens += structure->ties.items[i].need + MAX(structure->ties.items[i].change, 0);
  return tokens <= HEAVIEST_TIE;
}

static void merge(const Pooler *pooler, IndexVector *sources) {
  Structure *structure = pooler->structure;
  Site *sites = structure->sites.items;
  for (size_t i = 0; i < structure->ties.count; i++) {
    const Tie *tie = &structure->ties.items[i];
    uint32_t target = 0;
    if (carries(structure, tie, &target) &&
        pooler->visits[target].pool == pooler->visits[tie->slot].pool)
      sources->items[structure->moves.items[tie->move].recipe] = tie->slot + 1;
  }
  for (size_t i = 0; i < structure->ties.count; i++)
    structure->ties.items[i].slot = pooler->visits[structure->ties.items[i].slot].pool - 1;
  for (uint32_t slot = 0; slot < structure->sites.count; slot++) {
    uint32_t pool = pooler->visits[slot].pool - 1;
    if (pool == slot)
      continue;
    sites[pool].marking += sites[slot].marking;
    sites[pool].pooled = sites[slot].pooled = true;
    structure_remove(structure, &sites[slot].gone);
    structure->savings++;
  }
}

void pooling_merge(Structure *structure, IndexVector *sources) {
  Budget *budget = structure->model->budget;
  Pooler pooler = {structure,
                   .visits = budget_alloc(budget, structure->sites.count, sizeof(PoolVisit))};
  if (pooler.visits && is_light(structure) &&
      vector_reserve(budget, sources, structure->model->actions.count)) {
    for (uint32_t slot = 0; slot < structure->sites.count; slot++)
      if (!pooler.visits[slot].number)
        search_from(&pooler, slot);
    merge(&pooler, sources);
  }
  structure->work += WORK_TO_POOL * (structure->sites.count + structure->ties.count);
  budget_free(budget, pooler.visits);
}
