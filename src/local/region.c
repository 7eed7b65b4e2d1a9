#include "local/region.h"

#include <assert.h>

enum { MEMBER_WORK = 25, STEP_WORK = 8 };

// What the fixpoints need to know of a member. Steps are counted only between live members.
typedef struct RegionTally {
  uint32_t end;     // of its predecessors, which start where those of the one before end
  uint32_t steps;   // to live members
  uint32_t support; // those of its steps that the fixpoint in hand has not passed along
  bool live;        // visited and open
  bool inside;      // the fixpoint in hand
  uint8_t hold, goal;
  uint8_t beyond; // the best Truth among its other successors
} RegionTally;

void region_clear(Region *region) {
  Budget *budget = region->graph->model->budget;
  vector_free(budget, &region->members);
  vector_free(budget, &region->places);
  vector_free(budget, &region->tallies);
  vector_free(budget, &region->steps);
  vector_free(budget, &region->predecessors);
  vector_free(budget, &region->pending);
}

bool region_reserve(Region *region, size_t more) {
  Budget *budget = region->graph->model->budget;
  return vector_reserve(budget, &region->places, atlas_states(region->graph->atlas)) &&
         vector_reserve(budget, &region->members, region->members.count + more);
}

bool region_begin(Region *region, Subgoal *until, const IndexVector *sources) {
  for (size_t i = 0; i < region->members.count; i++)
    region->places.items[region->members.items[i].state] = 0;
  region->members.count = 0;
  region->until = until;
  if (!region_reserve(region, sources->count))
    return false;
  for (size_t i = 0; i < sources->count; i++)
    if (region_find(region, sources->items[i]) == NO_MEMBER)
      region_add(region, (RegionMember){sources->items[i], NO_MEMBER, .source = sources->items[i]});
  region->sources = region->open_sources = (uint32_t)region->members.count;
  return true;
}

static void record(Region *region, uint32_t index, Truth truth) {
  StateId state = region->members.items[index].state;
  assert(region_is_open(region, state));
  subgoal_settle(region->until, state, truth);
  region->open_sources -= index < region->sources;
}

void region_decide(Region *region, uint32_t index, Truth truth) {
  record(region, index, truth);
  while (truth == TRUTH_TRUE && (index = region->members.items[index].parent) != NO_MEMBER) {
    StateId state = region->members.items[index].state;
    if (!region_is_open(region, state) ||
        dependency_hold(region->graph, region->until, state) != TRUTH_TRUE)
      return;
    record(region, index, truth);
  }
}

static bool list_steps(Region *region, uint32_t index) {
  RegionTally *tallies = region->tallies.items;
  RegionTally *tally = &tallies[index];
  const Subgoal *until = region->until;
  StateId state = region->members.items[index].state;
  tally->hold = dependency_hold(region->graph, until, state);
  tally->goal = dependency_goal(region->graph, until, state);
  tally->beyond = TRUTH_FALSE;
  if (tally->hold == TRUTH_FALSE)
    return true;
  AtlasRow row = atlas_edges(region->graph->atlas, state);
  if (!vector_reserve(region->graph->model->budget, &region->steps,
                      region->steps.count + row.count))
    return false;
  region->graph->work += (Work)STEP_WORK * row.count;
  if (until->kind == SUBGOAL_WEAK_UNTIL && row.actions[0] == NO_ACTION)
    tally->beyond = TRUTH_TRUE;
  for (uint32_t i = 0; i < row.count && tally->beyond != TRUTH_TRUE; i++) {
    uint32_t target = region_find(region, row.targets[i]);
    if (target != NO_MEMBER && tallies[target].live) {
      region->steps.items[region->steps.count++] = target;
      tallies[target].end++;
      tally->steps++;
    } else if (subgoal_truth(until, row.targets[i]) != TRUTH_FALSE) {
      tally->beyond = subgoal_truth(until, row.targets[i]);
    }
  }
  return true;
}

static bool list_predecessors(Region *region) {
  RegionTally *tallies = region->tallies.items;
  if (!vector_reserve(region->graph->model->budget, &region->predecessors, region->steps.count))
    return false;
  uint32_t start = 0;
  for (size_t i = 0; i < region->members.count; i++) {
    uint32_t count = tallies[i].end;
    tallies[i].end = start;
    start += count;
  }
  size_t at = 0;
  for (uint32_t i = 0; i < region->members.count; i++)
    for (uint32_t step = 0; step < tallies[i].steps; step++)
      region->predecessors.items[tallies[region->steps.items[at++]].end++] = i;
  return true;
}

static bool counts(Truth truth, bool hopeful) {
  return truth == TRUTH_TRUE || (hopeful && truth == TRUTH_UNKNOWN);
}

// Passes on that the pending members have joined a least fixpoint, or left a greatest one.
static void spread(Region *region, bool hopeful, bool greatest) {
  RegionTally *tallies = region->tallies.items;
  IndexVector *pending = &region->pending;
  while (pending->count) {
    uint32_t index = pending->items[--pending->count];
    for (uint32_t at = index ? tallies[index - 1].end : 0; at < tallies[index].end; at++) {
      RegionTally *before = &tallies[region->predecessors.items[at]];
      if (before->inside == greatest &&
          (greatest ? !--before->support : counts(before->hold, hopeful))) {
        before->inside = !greatest;
        pending->items[pending->count++] = region->predecessors.items[at];
      }
    }
  }
}

// A hopeful fixpoint takes what is not known as true, so the members outside it are false.
static void apply_fixpoint(Region *region, bool hopeful) {
  RegionTally *tallies = region->tallies.items;
  bool greatest = region->until->kind == SUBGOAL_WEAK_UNTIL &&
                  (hopeful || !region->graph->model->fairness.count);
  region->pending.count = 0;
  for (uint32_t i = 0; i < region->members.count; i++) {
    RegionTally *tally = &tallies[i];
    if (!tally->live)
      continue;
    bool holds = counts(tally->hold, hopeful);
    bool ends = counts(tally->goal, hopeful) || (holds && counts(tally->beyond, hopeful));
    tally->support = tally->steps + ends;
    tally->inside = ends || (greatest && holds && tally->steps);
    if (tally->inside != greatest)
      region->pending.items[region->pending.count++] = i;
  }
  spread(region, hopeful, greatest);
  for (uint32_t i = 0; i < region->members.count; i++)
    if (tallies[i].live && tallies[i].inside != hopeful)
      record(region, i, hopeful ? TRUTH_FALSE : TRUTH_TRUE);
}

static bool reset_tallies(Region *region) {
  Budget *budget = region->graph->model->budget;
  size_t count = region->members.count;
  if (!region_reserve(region, 0) || !vector_reserve(budget, &region->tallies, count) ||
      !vector_reserve(budget, &region->pending, count))
    return false;
  for (size_t i = 0; i < count; i++) {
    const RegionMember *member = &region->members.items[i];
    region->tallies.items[i] =
        (RegionTally){.live = member->visited && region_is_open(region, member->state)};
  }
  region->graph->work += MEMBER_WORK * count;
  return true;
}

bool region_settle(Region *region) {
  if (!reset_tallies(region))
    return false;
  region->steps.count = 0;
  for (uint32_t i = 0; i < region->members.count; i++)
    if (region->tallies.items[i].live && !list_steps(region, i))
      return false;
  if (!list_predecessors(region))
    return false;
  apply_fixpoint(region, false);
  apply_fixpoint(region, true);
  return true;
}

static void adopt_successors(Region *region, uint32_t index) {
  const RegionMember *member = &region->members.items[index];
  AtlasRow row = atlas_edges(region->graph->atlas, member->state);
  region->graph->work += (Work)STEP_WORK * row.count;
  for (uint32_t i = 0; i < row.count; i++) {
    if (!region_is_open(region, row.targets[i]))
      continue;
    uint32_t target = region_find(region, row.targets[i]);
    assert(target != NO_MEMBER);
    if (region->tallies.items[target].inside)
      continue;
    region->tallies.items[target].inside = true;
    region->members.items[target].parent = index;
    region->members.items[target].source = member->source;
    region->pending.items[region->pending.count++] = target;
  }
}

bool region_regroup(Region *region, bool again) {
  IndexVector *pending = &region->pending;
  if (!reset_tallies(region))
    return false;
  pending->count = 0;
  for (uint32_t i = 0; i < region->sources; i++) {
    RegionMember *source = &region->members.items[i];
    source->parent = NO_MEMBER;
    source->source = source->state;
    if ((region->tallies.items[i].inside = region_is_open(region, source->state)))
      pending->items[pending->count++] = i;
  }
  size_t kept = 0;
  for (size_t at = 0; at < pending->count; at++) {
    uint32_t index = pending->items[at];
    RegionMember *member = &region->members.items[index];
    Truth hold = dependency_hold(region->graph, region->until, member->state);
    if (member->visited && hold != TRUTH_FALSE)
      adopt_successors(region, index);
    if (again && (hold == TRUTH_UNKNOWN ||
                  dependency_goal(region->graph, region->until, member->state) == TRUTH_UNKNOWN))
      member->visited = false;
    if (!member->visited)
      pending->items[kept++] = index;
  }
  pending->count = kept;
  return true;
}
