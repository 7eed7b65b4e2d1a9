#include "local/foray.h"

#include "base/hash.h"

enum { MOST_LANES = 256, TIE_BITS = 8, STEP_WORK = 10, POOL_WORK = 25, TAKE_WORK = 60 };

void foray_clear(Foray *foray) {
  Budget *budget = foray->region.graph->model->budget;
  region_clear(&foray->region);
  vector_free(budget, &foray->lanes);
  vector_free(budget, &foray->pool);
  vector_free(budget, &foray->taken);
  vector_free(budget, &foray->fresh);
  vector_free(budget, &foray->distances);
}

static void add_lane(Foray *foray, uint32_t member) {
  foray->lanes.items[foray->lanes.count++] =
      (ForayLane){member, hash_shuffle(~foray->salt, member)};
  foray->region.members.items[member].visited = true;
  foray->visits++;
}

bool foray_begin(Foray *foray, Subgoal *until, const IndexVector *sources, ForayStyle style,
                 uint32_t seed) {
  foray->style = style;
  foray->salt = seed;
  foray->surveyed = 0;
  foray->visits = foray->lanes.count = foray->pool.count = 0;
  const Model *model = foray->region.graph->model;
  if (!region_begin(&foray->region, until, sources) ||
      !vector_reserve(model->budget, &foray->taken, model->actions.count) ||
      !vector_reserve(model->budget, &foray->lanes, MAX(sources->count, MOST_LANES)))
    return false;
  for (uint32_t i = 0; i < foray->region.sources; i++)
    add_lane(foray, i);
  return true;
}

// It is its own inverse.
static uint32_t age(const Foray *foray, uint32_t member) {
  return foray->style.newest ? ~member : member;
}

static bool add_to_pool(Foray *foray, uint32_t member) {
  uint64_t rank = foray->style.scatter ? hash_shuffle(foray->salt, member)
                                       : foray->region.members.items[member].distance;
  foray->region.graph->work += POOL_WORK;
  return heap_push(foray->region.graph->model->budget, &foray->pool,
                   rank << 32 | age(foray, member));
}

static bool leads_on(const Region *region, const RegionMember *member) {
  return region_is_open(region, member->state) &&
         dependency_hold(region->graph, region->until, member->state) != TRUTH_FALSE;
}

static bool add_successors(Foray *foray, uint32_t index) {
  Region *region = &foray->region;
  RegionMember member = region->members.items[index];
  AtlasRow row = atlas_edges(region->graph->atlas, member.state);
  if (!region_reserve(region, row.count) ||
      !vector_reserve(region->graph->model->budget, &foray->fresh, foray->fresh.count + row.count))
    return false;
  region->graph->work += (Work)STEP_WORK * row.count;
  for (uint32_t i = 0; i < row.count; i++) {
    StateId target = row.targets[i];
    if (region_is_open(region, target) && region_find(region, target) == NO_MEMBER) {
      region_add(region, (RegionMember){target, index, .source = member.source});
      foray->fresh.items[foray->fresh.count++] = target;
    }
  }
  return true;
}

static bool measure(Foray *foray, size_t first) {
  Dependencies *graph = foray->region.graph;
  if (!vector_reserve(graph->model->budget, &foray->distances, foray->fresh.count) ||
      !dependency_distances(graph, foray->region.until, &foray->fresh, foray->distances.items))
    return false;
  for (size_t i = 0; i < foray->fresh.count; i++)
    foray->region.members.items[first + i].distance = MIN(foray->distances.items[i], INT32_MAX);
  return true;
}

// The best successor that has not been visited, or NO_MEMBER.
static uint32_t choose(Foray *foray, ForayLane lane) {
  const Region *region = &foray->region;
  AtlasRow row = atlas_edges(region->graph->atlas, region->members.items[lane.member].state);
  uint32_t salt = foray->style.steady ? lane.salt : hash_shuffle(lane.salt, lane.member);
  uint32_t best = NO_MEMBER;
  uint32_t action = NO_ACTION;
  uint64_t least = UINT64_MAX;
  region->graph->work += (Work)STEP_WORK * row.count;
  for (uint32_t i = 0; i < row.count; i++) {
    uint32_t target = region_find(region, row.targets[i]);
    if (target == NO_MEMBER || region->members.items[target].visited ||
        !region_is_open(region, row.targets[i]))
      continue;
    uint32_t taste = hash_shuffle(salt, row.actions[i]);
    if (foray->style.curious)
      taste = MIN(foray->taken.items[row.actions[i]], UINT32_MAX >> TIE_BITS) << TIE_BITS |
              taste >> (32 - TIE_BITS);
    uint64_t rank = (uint64_t)region->members.items[target].distance << 32 | taste;
    if (rank < least) {
      least = rank;
      best = target;
      action = row.actions[i];
    }
  }
  if (best != NO_MEMBER)
    foray->taken.items[action]++;
  return best;
}

static void move_lanes(Foray *foray) {
  Region *region = &foray->region;
  size_t kept = 0;
  for (size_t i = 0; i < foray->lanes.count && foray->style.dives; i++) {
    ForayLane lane = foray->lanes.items[i];
    const RegionMember *from = &region->members.items[lane.member];
    uint32_t next = leads_on(region, from) && region_is_open(region, from->source)
                        ? choose(foray, lane)
                        : NO_MEMBER;
    if (next == NO_MEMBER)
      continue;
    RegionMember *to = &region->members.items[next];
    to->parent = lane.member;
    to->source = from->source;
    to->visited = true;
    foray->lanes.items[kept++] = (ForayLane){next, lane.salt};
  }
  foray->lanes.count = kept;
  foray->visits += kept;
}

bool foray_extend(Foray *foray) {
  Region *region = &foray->region;
  size_t first = region->members.count;
  foray->fresh.count = 0;
  if (!region_reserve(region, 0))
    return false;
  for (size_t i = 0; i < foray->lanes.count; i++) {
    uint32_t index = foray->lanes.items[i].member;
    if (leads_on(region, &region->members.items[index]) && !add_successors(foray, index))
      return false;
  }
  if (foray->style.guided && foray->fresh.count && !measure(foray, first))
    return false;
  for (size_t i = first; i < region->members.count; i++)
    if (!add_to_pool(foray, (uint32_t)i))
      return false;
  return true;
}

bool foray_regroup(Foray *foray, bool again) {
  if (!region_regroup(&foray->region, again))
    return false;
  foray->pool.count = 0;
  for (size_t i = 0; i < foray->region.pending.count; i++)
    if (!add_to_pool(foray, foray->region.pending.items[i]))
      return false;
  return true;
}

void foray_move(Foray *foray) {
  Region *region = &foray->region;
  move_lanes(foray);
  size_t width = MIN(MAX(region->open_sources, foray->visits / foray->style.depth), MOST_LANES);
  while (foray->lanes.count < width && foray->pool.count) {
    uint32_t index = age(foray, (uint32_t)heap_pop(&foray->pool));
    const RegionMember *member = &region->members.items[index];
    region->graph->work += TAKE_WORK;
    if (!member->visited && region_is_open(region, member->state) &&
        region_is_open(region, member->source))
      add_lane(foray, index);
  }
}
