#include "stubborn/stubborn_set.h"

#include <assert.h>
#include <string.h>

// What a new member is expected to cost, in choosing among the false parts of a conjunction.
enum { DISABLED_PRICE = 1, ENABLED_PRICE = 32, MOST_PRICE = 1 << 20, PRICING_FUEL = 256 };
enum { ITEM_WORK = 2, MEMBER_WORK = 12, RETRY_WORK = 4000, RETRY_WORK_PER_SEED = 150 };
enum { SMALL_SET = 3, SHORT_ROSTER = 4 };

typedef struct Standing {
  uint64_t member;  // the last attempt that had it
  uint64_t enabled; // the last moment at which it was
  uint64_t tried;   // the last moment at which an attempt began with it
} Standing;

struct StubbornSet {
  Independence *independence;
  Requisites *requisites;
  Standing *standings;
  uint32_t *enabled, *disabled, *best; // members, in the order in which they joined
  uint32_t enabled_count, disabled_count;
  uint32_t limit;  // the attempt is hopeless once it has this many enabled members
  uint32_t fewest; // enabled members, which are in `best`; UINT32_MAX if no attempt has succeeded
  uint32_t fuel;
  bool shuns_tried, looks_ahead;
  uint64_t attempt, moment, work;
};

StubbornSet *stubborn_set_new(Independence *independence) {
  const Model *model = independence->effects.model;
  size_t actions = model->actions.count;
  StubbornSet *set = budget_alloc(model->budget, 1, sizeof *set);
  if (!set)
    return NULL;
  *set = (StubbornSet){independence, &independence->requisites,
                       budget_alloc(model->budget, actions, sizeof(Standing)),
                       .enabled = budget_alloc(model->budget, 3 * actions, sizeof(uint32_t))};
  if (!set->standings || !set->enabled) {
    stubborn_set_free(set);
    return NULL;
  }
  set->disabled = set->enabled + actions;
  set->best = set->disabled + actions;
  return set;
}

void stubborn_set_free(StubbornSet *set) {
  if (!set)
    return;
  Budget *budget = set->independence->effects.model->budget;
  budget_free(budget, set->standings);
  budget_free(budget, set->enabled);
  budget_free(budget, set);
}

static void enlist(StubbornSet *set, Roster *roster) {
  if (roster->tick == set->attempt)
    return;
  roster->tick = set->attempt;
  set->work += ITEM_WORK * (roster->count + 1ULL);
  for (uint32_t i = 0; i < roster->count; i++) {
    uint32_t action = roster->items[i];
    Standing *standing = &set->standings[action];
    if (standing->member == set->attempt)
      continue;
    standing->member = set->attempt;
    if (standing->enabled != set->moment) {
      set->disabled[set->disabled_count++] = action;
      continue;
    }
    set->enabled[set->enabled_count++] = action;
    // This attempt would go on to take in an earlier one.
    if (set->shuns_tried && standing->tried == set->moment)
      set->limit = 0;
  }
}

static bool is_served(const StubbornSet *set, const Requisite *requisite) {
  return requisite->enablers.tick == set->attempt || requisite->impossible;
}

static uint32_t price_of(StubbornSet *set, Requisite *requisite, uint32_t limit);

// A disabled action also costs what its guard would bring in, looking no further than that.
static uint32_t price_roster(StubbornSet *set, const Roster *roster, uint32_t limit) {
  uint32_t price = 0;
  uint32_t i = 0;
  for (; i < roster->count && price < limit; i++) {
    const Standing *standing = &set->standings[roster->items[i]];
    if (standing->member == set->attempt)
      continue;
    price += standing->enabled == set->moment ? ENABLED_PRICE : DISABLED_PRICE;
    if (standing->enabled == set->moment || set->looks_ahead || price >= limit ||
        roster->count > SHORT_ROSTER)
      continue;
    set->looks_ahead = true;
    price += price_of(set, set->independence->guards[roster->items[i]], limit - price);
    set->looks_ahead = false;
  }
  set->work += ITEM_WORK * (i + 2ULL);
  return price;
}

static Requisite *cheapest_part(StubbornSet *set, const Requisite *all, uint32_t *limit);

// Any price from the limit up is as good as another.
static uint32_t price_of(StubbornSet *set, Requisite *requisite, uint32_t limit) {
  if (is_served(set, requisite))
    return 0;
  if (requisite->threshold)
    return price_roster(set, requisite_enablers(set->requisites, requisite), limit);
  if (!set->fuel)
    return limit;
  set->fuel--;
  if (requisite->kind == REQUISITE_ALL) {
    cheapest_part(set, requisite, &limit);
    return limit;
  }
  uint32_t price = 0;
  for (uint32_t i = 0; i < requisite->count && price < limit; i++)
    price += price_of(set, requisite->parts[i], limit - price);
  return price;
}

// Of the false parts; lowers the limit to its price.
static Requisite *cheapest_part(StubbornSet *set, const Requisite *all, uint32_t *limit) {
  Requisite *cheapest = NULL;
  uint32_t i = 0;
  for (; i < all->count && *limit; i++) {
    if (requisite_holds(set->requisites, all->parts[i]))
      continue;
    uint32_t price = price_of(set, all->parts[i], *limit);
    if (price < *limit || !cheapest)
      cheapest = all->parts[i];
    *limit = MIN(*limit, price);
  }
  set->work += (uint64_t)ITEM_WORK * i;
  return cheapest;
}

// Prices are needed only if several parts are false, and none of them is served already.
static Requisite *choose_part(StubbornSet *set, const Requisite *all) {
  Requisite *last = NULL;
  uint32_t choices = 0;
  set->work += (uint64_t)ITEM_WORK * all->count;
  for (uint32_t i = 0; i < all->count; i++) {
    if (requisite_holds(set->requisites, all->parts[i]))
      continue;
    last = all->parts[i];
    choices++;
    if (is_served(set, last))
      return last;
  }
  uint32_t limit = MOST_PRICE;
  set->fuel = PRICING_FUEL;
  return choices > 1 ? cheapest_part(set, all, &limit) : last;
}

// Adds actions without which the requisite stays false.
static void require(StubbornSet *set, Requisite *requisite) {
  if (is_served(set, requisite))
    return;
  if (requisite->threshold) {
    enlist(set, requisite_enablers(set->requisites, requisite));
    return;
  }
  requisite->enablers.tick = set->attempt;
  if (requisite->kind == REQUISITE_ANY) {
    for (uint32_t i = 0; i < requisite->count && set->enabled_count < set->limit; i++)
      require(set, requisite->parts[i]);
    set->work += (uint64_t)ITEM_WORK * requisite->count;
    return;
  }
  Requisite *part = choose_part(set, requisite);
  assert(part || set->requisites->failed);
  if (part)
    require(set, part);
}

// Whether a set from this seed has fewer enabled members than the limit. What is forced comes
// first, so that each choice knows as much of the set as it can.
static bool attempt(StubbornSet *set, Requisite *seed, uint32_t limit) {
  set->attempt++;
  set->limit = limit;
  set->enabled_count = set->disabled_count = 0;
  require(set, seed);
  uint32_t enabled = 0;
  uint32_t disabled = 0;
  while (set->enabled_count < set->limit &&
         (enabled < set->enabled_count || disabled < set->disabled_count)) {
    set->work += MEMBER_WORK;
    if (enabled == set->enabled_count) {
      require(set, set->independence->guards[set->disabled[disabled++]]);
      continue;
    }
    Rivals rivals = independence_rivals(set->independence, set->enabled[enabled++]);
    for (uint32_t i = 0; i < rivals.count; i++)
      enlist(set, rivals.rosters[i]);
  }
  if (set->shuns_tried && set->enabled_count)
    set->standings[set->enabled[0]].tried = set->moment;
  return set->enabled_count < set->limit;
}

static void try_seeds(StubbornSet *set, Requisite **seeds, uint32_t count, uint32_t limit) {
  uint64_t patience = set->work + RETRY_WORK + (uint64_t)RETRY_WORK_PER_SEED * count;
  for (uint32_t i = 0; i < count && set->fewest > 1 && set->work < patience; i++) {
    set->work += ITEM_WORK;
    if (requisite_holds(set->requisites, seeds[i]) ||
        !attempt(set, seeds[i], MIN(set->fewest, limit)))
      continue;
    set->fewest = set->enabled_count;
    memcpy(set->best, set->enabled, set->fewest * sizeof *set->best);
  }
}

// Any false part of a conjunction will do as a seed; for a deadlock, that is one for each enabled
// action. Attempts at a small set fail soon, so they come first.
uint32_t stubborn_set_choose(StubbornSet *set, Requisite *goal, uint32_t *actions, uint32_t count) {
  set->moment++;
  set->work = (uint64_t)ITEM_WORK * count;
  set->fewest = UINT32_MAX;
  for (uint32_t i = 0; i < count; i++)
    set->standings[actions[i]].enabled = set->moment;
  bool has_choice = goal->kind == REQUISITE_ALL && !goal->impossible;
  set->shuns_tried = false;
  if (has_choice && count > 2 * SMALL_SET)
    try_seeds(set, goal->parts, goal->count, SMALL_SET + 1);
  set->shuns_tried = true;
  if (set->fewest == UINT32_MAX)
    try_seeds(set, has_choice ? goal->parts : &goal, has_choice ? goal->count : 1, count);
  set->independence->effects.work += set->work;
  if (set->fewest == UINT32_MAX)
    return count;
  memcpy(actions, set->best, set->fewest * sizeof *actions);
  return set->fewest;
}
