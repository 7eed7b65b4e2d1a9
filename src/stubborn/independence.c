// The rivals of `t` are the actions that
//  - change a slot that t's updates read, or have updates that read a slot that t changes;
//  - change a slot that t changes, unless both add constants, or both set the same constant and t's
//    guard asks nothing of the slot;
//  - have a threshold in their guard that t can make false.
//
// So a slot that t tests and overwrites is *frozen*: it keeps its value until a rival fires. An
// action whose guard rules out that value cannot fire before then, and need not be a rival itself.
#include "stubborn/independence.h"

#include <assert.h>

enum { ENTRY_WORK = 20, MOST_ENTRIES = 1 << 24 };

// Past this much work on one action, rosters are taken whole: a rival too many does no harm.
enum { MOST_SIFTING_WORK = 50000 };

typedef struct GuardIndex {
  RosterEntries watchers, testers;
  IndexVector last_action; // by number: the last one, plus one, whose guard had the requisite
} GuardIndex;

static bool add_watches(Independence *independence, GuardIndex *index, Requisite *test) {
  Budget *budget = independence->effects.model->budget;
  const Threshold *threshold = test->threshold;
  bool ok = vector_reserve(budget, &independence->tests, test->number + 1);
  if (ok)
    independence->tests.items[test->number] = test;
  for (uint32_t i = 0; ok && i < threshold->support_count; i++)
    if (!i || threshold->support[i].key != threshold->support[i - 1].key)
      ok = vector_push(budget, &index->watchers,
                       (RosterEntry){threshold->support[i].key, test->number});
  return ok;
}

static bool index_guard(Independence *independence, GuardIndex *index, Requisite *requisite,
                        uint32_t action) {
  assert(index->last_action.items);
  uint32_t last = index->last_action.items[requisite->number];
  if (last == action + 1)
    return true;
  index->last_action.items[requisite->number] = action + 1;
  independence->effects.work += ENTRY_WORK;
  if (requisite->threshold)
    return (last || add_watches(independence, index, requisite)) &&
           vector_push(independence->effects.model->budget, &index->testers,
                       (RosterEntry){requisite->number, action});
  for (uint32_t i = 0; i < requisite->count; i++)
    if (!index_guard(independence, index, requisite->parts[i], action))
      return false;
  return true;
}

static bool index_guards(Independence *independence) {
  Model *model = independence->effects.model;
  Requisites *requisites = &independence->requisites;
  Arena *arena = &independence->effects.arena;
  GuardIndex index = {0};
  bool ok = true;
  for (uint32_t action = 0; ok && action < model->actions.count; action++) {
    Requisite *guard = requisite_of(requisites, model->actions.items[action].guard);
    independence->guards[action] = guard;
    ok = guard && vector_reserve(model->budget, &index.last_action, requisites->count) &&
         index_guard(independence, &index, guard, action) &&
         index.testers.count + index.watchers.count < MOST_ENTRIES &&
         (action % 256 || !budget_spent(model->budget));
  }
  ok = ok &&
       (independence->watchers = rosters_sort(arena, &index.watchers, model_slot_count(model))) &&
       (independence->testers = rosters_sort(arena, &index.testers, requisites->count));
  vector_free(model->budget, &index.watchers);
  vector_free(model->budget, &index.testers);
  vector_free(model->budget, &index.last_action);
  return ok;
}

Independence *independence_new(Model *model) {
  Independence *independence = budget_alloc(model->budget, 1, sizeof *independence);
  if (!independence)
    return NULL;
  Arena *arena = &independence->effects.arena;
  size_t actions = model->actions.count;
  if (effects_find(&independence->effects, model) &&
      requisites_init(&independence->requisites, &independence->effects) &&
      (independence->frozen = arena_copy(arena, independence->requisites.thresholds.slots,
                                         model_slot_count(model), sizeof(Range))) &&
      (independence->guards = (Requisite **)arena_alloc(arena, actions, sizeof(Requisite *))) &&
      (independence->rivals = arena_alloc(arena, actions, sizeof(Rivals))) &&
      index_guards(independence))
    return independence;
  independence_free(independence);
  return NULL;
}

void independence_free(Independence *independence) {
  if (!independence)
    return;
  Budget *budget = independence->effects.model->budget;
  vector_free(budget, &independence->tests);
  vector_free(budget, &independence->rosters);
  vector_free(budget, &independence->kept);
  requisites_clear(&independence->requisites);
  effects_clear(&independence->effects);
  budget_free(budget, independence);
}

static bool is_frozen_out(const Independence *independence, const ActionEffect *other) {
  for (uint32_t i = 0; i < other->demand_count; i++)
    if (range_is_empty(
            range_meet(independence->frozen[other->demands[i].slot], other->demands[i].range)))
      return true;
  return false;
}

static bool sets_alike(const ActionEffect *other, const SlotShift *shift) {
  for (uint32_t i = 0; i < other->shift_count; i++)
    if (other->shifts[i].slot == shift->slot)
      return other->shifts[i].kind == SHIFT_SET && other->shifts[i].amount == shift->amount;
  return false;
}

typedef struct Rivalry {
  Independence *independence;
  bool freezes;
  uint64_t start; // the work done before
} Rivalry;

// Adds the roster, without those that are frozen out or, given a shift, set the same constant.
static bool add_rivals(Rivalry rivalry, Roster *roster, const SlotShift *alike) {
  Independence *independence = rivalry.independence;
  Effects *effects = &independence->effects;
  Budget *budget = effects->model->budget;
  IndexVector *kept = &independence->kept;
  uint64_t work = (uint64_t)ENTRY_WORK * roster->count;
  if ((rivalry.freezes || alike) && effects->work - rivalry.start + work < MOST_SIFTING_WORK) {
    if (!vector_reserve(budget, kept, roster->count))
      return false;
    kept->count = 0;
    for (uint32_t i = 0; i < roster->count; i++) {
      const ActionEffect *other = &effects->of[roster->items[i]];
      if (!is_frozen_out(independence, other) && !(alike && sets_alike(other, alike)))
        kept->items[kept->count++] = roster->items[i];
    }
    effects->work += work;
    if (kept->count < roster->count) {
      Roster own = {arena_copy(&effects->arena, kept->items, kept->count, sizeof *kept->items),
                    .count = (uint32_t)kept->count};
      if (!own.items || !(roster = arena_copy(&effects->arena, &own, 1, sizeof own)))
        return false;
    }
  }
  effects->work += ENTRY_WORK;
  return !roster->count || vector_push(budget, &independence->rosters, roster);
}

static bool freezes(const Independence *independence, const SlotShift *shift) {
  Range declared = terms_slot_range(independence->effects.model->terms, shift->slot);
  return shift->kind != SHIFT_ADD && !range_covers(shift->before, declared);
}

static bool add_rivals_at(Rivalry rivalry, uint32_t action, const SlotShift *shift) {
  Independence *independence = rivalry.independence;
  Effects *effects = &independence->effects;
  Roster *writers = shift->kind == SHIFT_ADD ? effects->overwriters : effects->changers;
  bool blind = shift->kind == SHIFT_SET && !freezes(independence, shift);
  bool ok = add_rivals(rivalry, &writers[shift->slot], blind ? shift : NULL) &&
            add_rivals(rivalry, &effects->readers[shift->slot], NULL);
  const Roster *watchers = &independence->watchers[shift->slot];
  for (uint32_t i = 0; ok && i < watchers->count; i++)
    if (threshold_is_threatened(&independence->requisites.thresholds,
                                independence->tests.items[watchers->items[i]]->threshold, action))
      ok = add_rivals(rivalry, &independence->testers[watchers->items[i]], NULL);
  return ok;
}

static bool find_rivals(Independence *independence, uint32_t action) {
  Effects *effects = &independence->effects;
  const ActionEffect *effect = &effects->of[action];
  const SlotShift *shifts = effect->shifts;
  Rivalry rivalry = {independence, false, effects->work};
  for (uint32_t i = 0; i < effect->shift_count; i++)
    if (freezes(independence, &shifts[i])) {
      independence->frozen[shifts[i].slot] = shifts[i].before;
      rivalry.freezes = true;
    }
  independence->rosters.count = 0;
  bool ok = true;
  for (uint32_t i = 0; ok && i < effect->shift_count; i++)
    ok = add_rivals_at(rivalry, action, &shifts[i]);
  for (uint32_t i = 0; ok && i < effect->read_count; i++)
    ok = add_rivals(rivalry, &effects->changers[effect->reads[i]], NULL);
  for (uint32_t i = 0; i < effect->shift_count; i++)
    independence->frozen[shifts[i].slot] = terms_slot_range(effects->model->terms, shifts[i].slot);
  Rivals rivals = {(Roster **)arena_copy(&effects->arena, (const void *)independence->rosters.items,
                                         independence->rosters.count, sizeof(Roster *)),
                   (uint32_t)independence->rosters.count};
  if (!ok || !rivals.rosters)
    return false;
  independence->rivals[action] = rivals;
  return true;
}

Rivals independence_rivals(Independence *independence, uint32_t action) {
  if (!independence->rivals[action].rosters)
    independence->requisites.failed |= !find_rivals(independence, action);
  return independence->rivals[action];
}
