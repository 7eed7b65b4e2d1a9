#include "cover/hunt.h"

#include "cover/trim.h"
#include "cover/wander.h"
#include "cover/weights.h"

#include <assert.h>

static_assert(BOUND_NONE == OMEGA, "a cover's counts serve as bounds");

enum { WORK_TO_TRIM = 20000000, WORK_TO_WEIGH = 20000000, WORK_OF_A_COVER = 100000000 };

static bool hunt_in_tree(Rules *rules, uint64_t work, Sequence *sequence) {
  rules_allow(rules, work);
  Cover *tree = cover_new(rules, COVER_HUNT, NULL);
  bool found = tree && cover_pump(tree, sequence);
  cover_free(tree);
  return found;
}

// The tree finds the shortest pumps, and in the end any; the runs find deep ones much sooner.
bool hunt_pump(Rules *rules, uint64_t work, Sequence *sequence) {
  if (hunt_in_tree(rules, work / 2, sequence))
    return true;
  rules_allow(rules, work / 2);
  if (!wander_to_pump(rules, (uint32_t)work, sequence))
    return false;
  rules_allow(rules, WORK_TO_TRIM);
  trim_pump(rules, sequence);
  return true;
}

static Cover *make_cover(Rules *rules, CoverKind kind, const bool *rigid) {
  rules_allow(rules, WORK_OF_A_COVER);
  Cover *cover = cover_new(rules, kind, rigid);
  if (budget_state(rules->budget) != BUDGET_MEMORY)
    return cover;
  cover_free(cover);
  budget_recover_memory(rules->budget);
  return NULL;
}

Enclosure enclosure_new(Rules *rules, const bool *rigid) {
  Enclosure enclosure = {.lower = make_cover(rules, COVER_LOWER, rigid)};
  if (!enclosure.lower || !enclosure.lower->finished)
    return enclosure;
  enclosure.upper =
      enclosure.lower->whole ? enclosure.lower : make_cover(rules, COVER_UPPER, rigid);
  if (enclosure.upper && !enclosure.upper->whole)
    g_clear_pointer(&enclosure.upper, cover_free);
  return enclosure;
}

void enclosure_free(Enclosure *enclosure) {
  if (enclosure->upper != enclosure->lower)
    cover_free(enclosure->upper);
  cover_free(enclosure->lower);
  *enclosure = (Enclosure){0};
}

static void raise_to_cover(int64_t *tokens, const Cover *cover, uint32_t places) {
  for (size_t i = 0; cover && i < cover->nodes.count; i++)
    for (uint32_t p = 0; p < places; p++)
      tokens[p] = MAX(tokens[p], cover->nodes.items[i].marking[p]);
}

static bool find_bounds(const Enclosure *enclosure, Rules *rules, Growth *growth, Arena *arena) {
  int64_t *bounds = arena_copy(arena, rules->start, rules->places, sizeof *bounds);
  int64_t *ceilings = arena_alloc(arena, rules->places, sizeof *ceilings);
  if (!bounds || !ceilings)
    return false;
  raise_to_cover(bounds, enclosure->lower, rules->places);
  raise_to_cover(ceilings, enclosure->upper, rules->places);
  for (uint32_t p = 0; p < rules->places; p++)
    bounds[p] = growth->pump.gain[p] ? OMEGA : bounds[p];
  rules_allow(rules, WORK_TO_WEIGH);
  growth->all_named = true;
  for (uint32_t p = 0; p < rules->places; p++) {
    int64_t ceiling =
        MIN(enclosure->upper ? ceilings[p] : OMEGA, rules->model->net->places[p].capacity);
    int64_t weighed = bounds[p] < ceiling ? weights_ceiling(rules, p, bounds) : OMEGA;
    ceiling = MIN(ceiling, weighed);
    if (bounds[p] != ceiling) {
      bounds[p] = BOUND_UNKNOWN;
      growth->all_named &= ceiling != OMEGA;
    }
  }
  growth->bounds = bounds;
  return true;
}

Growth *enclosure_growth(const Enclosure *enclosure, Rules *rules, Pump pump, Arena *arena) {
  Truth *fires = arena_alloc(arena, rules->count, sizeof *fires);
  Growth growth = {.pump = pump, .fires = fires};
  if (!fires || !find_bounds(enclosure, rules, &growth, arena))
    return NULL;
  for (uint32_t t = 0; t < rules->count; t++)
    if (enclosure->lower && enclosure->lower->fired[t])
      fires[t] = TRUTH_TRUE;
    else if (enclosure->upper && !enclosure->upper->fired[t])
      fires[t] = TRUTH_FALSE;
  for (uint32_t i = 0; i < pump.trace.length; i++)
    fires[pump.trace.actions[i]] = TRUTH_TRUE;
  return arena_copy(arena, &growth, 1, sizeof growth);
}

int64_t enclosure_maximum(const Enclosure *enclosure, Rules *rules, const Growth *growth,
                          Term sum) {
  const Gauge *gauge = &rules->gauge;
  if (!gauge_read(&rules->gauge, sum))
    return BOUND_UNKNOWN;
  for (size_t i = 0; i < gauge->readings.count; i++)
    if (growth->bounds[gauge->readings.items[i].place] == BOUND_NONE)
      return BOUND_NONE;
  const TermNode *node = term_node(rules->model->terms, sum);
  if (node->op == TERM_SLOT)
    return growth->bounds[node->detail];
  if (!enclosure->upper)
    return BOUND_UNKNOWN;
  rules_allow(rules, WORK_OF_A_COVER);
  int64_t ceiling = cover_ceiling(enclosure->upper, rules, sum);
  bool reached = ceiling != OMEGA && cover_ceiling(enclosure->lower, rules, sum) == ceiling;
  return reached ? ceiling : BOUND_UNKNOWN;
}

bool enclosure_excludes(const Enclosure *enclosure, Rules *rules, Term condition) {
  rules_allow(rules, WORK_OF_A_COVER);
  return condition == TERM_FALSE ||
         (enclosure->upper && cover_ceiling(enclosure->upper, rules, condition) == 0);
}
