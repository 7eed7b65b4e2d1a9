#include "shrink/redundancy.h"

#include "base/hash.h"

#include <stdlib.h>

// Each is compared with only so many others of the same effect, which keeps the time near linear.
enum { MOST_RIVALS = 16 };
enum { WORK_TO_SCAN = 12, WORK_TO_SORT = 100 };

typedef struct Supply {
  uint32_t *lacking; // by move: the slots that have too few tokens for it, and may never gain any
  bool *gains;       // by slot
  IndexVector ready; // moves
} Supply;

static void supply_slot(const Structure *structure, Supply *supply, uint32_t slot) {
  const Site *site = &structure->sites.items[slot];
  supply->gains[slot] = true;
  for (uint32_t i = site->ties; i != NO_TIE; i = structure->ties.items[i].next) {
    const Tie *tie = &structure->ties.items[i];
    if (tie->need > site->marking && !--supply->lacking[tie->move])
      supply->ready.items[supply->ready.count++] = tie->move;
  }
}

static void drop_unsupplied(Structure *structure, Supply *supply) {
  for (size_t i = 0; i < structure->ties.count; i++) {
    const Tie *tie = &structure->ties.items[i];
    supply->lacking[tie->move] += tie->need > structure->sites.items[tie->slot].marking;
  }
  for (uint32_t i = 0; i < structure->moves.count; i++)
    if (!supply->lacking[i])
      supply->ready.items[supply->ready.count++] = i;
  while (supply->ready.count) {
    const NetMove *move = &structure->moves.items[supply->ready.items[--supply->ready.count]];
    const Tie *ties = structure_ties(structure, move);
    for (uint32_t i = 0; i < move->count; i++)
      if (ties[i].change > 0 && !supply->gains[ties[i].slot])
        supply_slot(structure, supply, ties[i].slot);
  }
  for (uint32_t i = 0; i < structure->moves.count; i++)
    if (supply->lacking[i])
      structure_remove(structure, &structure->moves.items[i].gone);
}

static void drop_idle_tests(Structure *structure, const Site *site) {
  Tie *ties = structure->ties.items;
  int64_t least = site->marking;
  for (uint32_t i = site->ties; i != NO_TIE && least; i = ties[i].next)
    if (ties[i].change < 0 && !structure->moves.items[ties[i].move].gone)
      least = MIN(least, ties[i].need + ties[i].change);
  for (uint32_t i = site->ties; i != NO_TIE && least; i = ties[i].next)
    if (ties[i].need && ties[i].need <= least) {
      ties[i].need = 0;
      structure->removals++;
    }
}

void redundancy_drop_dead(Structure *structure) {
  Budget *budget = structure->model->budget;
  Supply supply = {budget_alloc(budget, structure->moves.count, sizeof(uint32_t)),
                   .gains = budget_alloc(budget, structure->sites.count, sizeof(bool))};
  if (supply.lacking && supply.gains &&
      vector_reserve(budget, &supply.ready, structure->moves.count))
    drop_unsupplied(structure, &supply);
  for (size_t slot = 0; slot < structure->sites.count; slot++)
    drop_idle_tests(structure, &structure->sites.items[slot]);
  structure->work += WORK_TO_SCAN * (structure->ties.count + structure->sites.count);
  budget_free(budget, supply.lacking);
  budget_free(budget, supply.gains);
  vector_free(budget, &supply.ready);
}

// A slot or a move. Of those with one effect, the ones more likely to stay sort first.
typedef struct Likeness {
  uint64_t effect, rank;
  uint32_t index;
} Likeness;

static int compare_likenesses(const void *a, const void *b) {
  const Likeness *left = a;
  const Likeness *right = b;
  if (left->effect != right->effect)
    return left->effect < right->effect ? -1 : 1;
  if (left->rank != right->rank)
    return left->rank < right->rank ? -1 : 1;
  return left->index < right->index ? -1 : 1;
}

static uint64_t stir(uint64_t hash, uint32_t where, int64_t change) {
  return hash_mix(hash, (uint64_t)change << 32 | where);
}

typedef bool Absorber(Structure *structure, uint32_t keeper, uint32_t other);

// Frees the list.
static void absorb_alike(Structure *structure, Likeness *list, size_t count, Absorber *absorb) {
  if (count)
    qsort(list, count, sizeof *list, compare_likenesses);
  structure->work += WORK_TO_SORT * count + WORK_TO_SCAN * structure->ties.count;
  size_t kept = 0;
  for (size_t i = 0, first = 0; i < count; i++) {
    if (kept && list[kept - 1].effect != list[i].effect)
      first = kept;
    size_t end = MIN(kept, first + MOST_RIVALS);
    size_t rival = first;
    while (rival < end && !absorb(structure, list[rival].index, list[i].index))
      rival++;
    structure->work += WORK_TO_SCAN * (rival - first);
    if (rival == end)
      list[kept++] = list[i];
  }
  budget_free(structure->model->budget, list);
}

static uint32_t next_change(const Structure *structure, uint32_t tie) {
  while (tie != NO_TIE && !structure->ties.items[tie].change)
    tie = structure->ties.items[tie].next;
  return tie;
}

static bool change_alike(const Structure *structure, const Site *a, const Site *b) {
  const Tie *ties = structure->ties.items;
  for (uint32_t i = a->ties, k = b->ties;; i = ties[i].next, k = ties[k].next) {
    i = next_change(structure, i);
    k = next_change(structure, k);
    if (i == NO_TIE || k == NO_TIE)
      return i == k;
    if (ties[i].move != ties[k].move || ties[i].change != ties[k].change)
      return false;
  }
}

// A move is left with one tie that asks or changes anything, as tidying would add up two.
static void pass_test(Structure *structure, Tie *tie, uint32_t keeper, int64_t need) {
  const NetMove *move = &structure->moves.items[tie->move];
  Tie *ties = structure_ties(structure, move);
  structure->work += move->count;
  for (uint32_t i = 0; i < move->count; i++)
    if (ties[i].slot == keeper) {
      ties[i].need = MAX(ties[i].need, need);
      return;
    }
  *tie = (Tie){keeper, tie->move, tie->next, .need = MAX(need, 0)};
}

static bool absorb_slot(Structure *structure, uint32_t keeper, uint32_t other) {
  Site *site = &structure->sites.items[other];
  int64_t lead = structure->sites.items[keeper].marking - site->marking;
  if (site->seen || !change_alike(structure, &structure->sites.items[keeper], site))
    return false;
  Tie *ties = structure->ties.items;
  for (uint32_t i = site->ties; i != NO_TIE; i = ties[i].next)
    if (ties[i].need + lead > HEAVIEST_TIE)
      return false;
  for (uint32_t i = site->ties; i != NO_TIE; i = ties[i].next)
    if (ties[i].need)
      pass_test(structure, &ties[i], keeper, ties[i].need + lead);
  structure_remove(structure, &site->gone);
  return true;
}

void redundancy_drop_slots(Structure *structure) {
  Likeness *list = budget_alloc(structure->model->budget, structure->sites.count, sizeof *list);
  const Tie *ties = structure->ties.items;
  size_t count = 0;
  for (uint32_t slot = 0; list && slot < structure->sites.count; slot++) {
    const Site *site = &structure->sites.items[slot];
    Likeness likeness = {.rank = site->seen ? 0 : 1 + (uint64_t)site->marking, .index = slot};
    for (uint32_t i = site->ties; (i = next_change(structure, i)) != NO_TIE; i = ties[i].next)
      likeness.effect = stir(likeness.effect, ties[i].move, ties[i].change);
    if (likeness.effect)
      list[count++] = likeness;
  }
  absorb_alike(structure, list, count, absorb_slot);
}

static bool absorb_move(Structure *structure, uint32_t keeper, uint32_t other) {
  const NetMove *weak = &structure->moves.items[keeper];
  NetMove *strong = &structure->moves.items[other];
  if (weak->origin != strong->origin || (weak->guard != TERM_TRUE && weak->guard != strong->guard))
    return false;
  const Tie *asked = structure_ties(structure, weak);
  const Tie *ties = structure_ties(structure, strong);
  uint32_t matched = 0;
  for (uint32_t i = 0; i < strong->count; i++) {
    bool shared = matched < weak->count && asked[matched].slot == ties[i].slot;
    Tie tie = shared ? asked[matched++] : (Tie){0};
    if (tie.change != ties[i].change || tie.need > ties[i].need)
      return false;
  }
  if (matched == weak->count)
    structure_remove(structure, &strong->gone);
  return strong->gone;
}

void redundancy_drop_moves(Structure *structure) {
  Likeness *list = budget_alloc(structure->model->budget, structure->moves.count, sizeof *list);
  size_t count = 0;
  for (; list && count < structure->moves.count; count++) {
    const NetMove *move = &structure->moves.items[count];
    const Tie *ties = structure_ties(structure, move);
    Likeness likeness = {move->origin, move->guard != TERM_TRUE, (uint32_t)count};
    for (uint32_t i = 0; i < move->count; i++) {
      likeness.rank += (uint64_t)ties[i].need;
      if (ties[i].change)
        likeness.effect = stir(likeness.effect, ties[i].slot, ties[i].change);
    }
    list[count] = likeness;
  }
  absorb_alike(structure, list, count, absorb_move);
}
