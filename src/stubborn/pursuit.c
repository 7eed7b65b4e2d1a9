#include "stubborn/pursuit.h"

#include "base/bitset.h"
#include "stubborn/stubborn_set.h"
#include "technique/distance.h"

enum { WIDEST_BATCH = 256, WIDEST_DIVE = 16, STATE_WORK = 40, STEP_WORK = 10, RANK_WORK = 30 };

// Most pursuits are over before a distance would be worth compiling.
enum { FIRST_DIVE = 200, DIVES_PER_BREADTH = 16 };
#define NO_POSITION UINT32_MAX

struct Pursuer {
  Model *model;
  Independence *independence;
  StubbornSet *set;
  Atlas *atlas;
  int64_t *values;
  IndexVector actions; // of the last trace

  Pursuit *pursuit; // whose batch is being expanded
  uint32_t batch[WIDEST_BATCH];
  StateId states[WIDEST_BATCH];
  uint32_t found; // the first position in the batch that is a goal
};

Requisites *pursuer_requisites(Pursuer *pursuer) {
  return &pursuer->independence->requisites;
}

static bool is_goal(Pursuer *pursuer, uint32_t position, const int64_t *values) {
  Requisites *requisites = pursuer_requisites(pursuer);
  Pursuit *pursuit = pursuer->pursuit;
  requisites_look_at(requisites, values);
  if (pursuit->goal->kind == REQUISITE_RISE) {
    int64_t value = requisites_value(requisites, requisite_term(requisites, pursuit->goal));
    pursuit->greatest = MAX(pursuit->greatest, value);
    requisites->effects->work += (uint64_t)STEP_WORK * pursuit->goal->threshold->support_count;
  }
  if (!requisite_holds(requisites, pursuit->goal))
    return false;
  pursuer->found = MIN(pursuer->found, position);
  return true;
}

static uint32_t choose(void *context, const AtlasChoice *choice) {
  Pursuer *pursuer = context;
  Pursuit *pursuit = pursuer->pursuit;
  if (choice->position > pursuer->found || is_goal(pursuer, choice->position, choice->values))
    return 0;
  uint32_t count = stubborn_set_choose(pursuer->set, pursuit->goal, choice->actions, choice->count);
  pursuit->enabled += choice->count;
  pursuit->fired += count;
  return count;
}

Pursuer *pursuer_new(Model *model) {
  Pursuer *pursuer = budget_alloc(model->budget, 1, sizeof *pursuer);
  if (!pursuer)
    return NULL;
  pursuer->model = model;
  if ((pursuer->values = budget_alloc(model->budget, model_slot_count(model), sizeof(int64_t))) &&
      (pursuer->independence = independence_new(model)) &&
      (pursuer->set = stubborn_set_new(pursuer->independence)) &&
      (pursuer->atlas = atlas_new(model, (AtlasOptions){.choose = choose, .context = pursuer})))
    return pursuer;
  pursuer_free(pursuer);
  return NULL;
}

void pursuer_free(Pursuer *pursuer) {
  if (!pursuer)
    return;
  Budget *budget = pursuer->model->budget;
  g_clear_pointer(&pursuer->atlas, atlas_free);
  stubborn_set_free(pursuer->set);
  independence_free(pursuer->independence);
  budget_free(budget, pursuer->values);
  vector_free(budget, &pursuer->actions);
  budget_free(budget, pursuer);
}

uint64_t pursuer_work(const Pursuer *pursuer) {
  return pursuer->independence->effects.work + atlas_work(pursuer->atlas);
}

static bool sight(Pursuer *pursuer, Pursuit *pursuit, Sighting sighting) {
  Budget *budget = pursuer->model->budget;
  pursuer->independence->effects.work += STEP_WORK;
  if (!vector_reserve(budget, &pursuit->seen, sighting.state / 64 + 1))
    return false;
  if (bitset_has(pursuit->seen.items, sighting.state))
    return true;
  bitset_add(pursuit->seen.items, sighting.state);
  return vector_push(budget, &pursuit->sightings, sighting);
}

bool pursuit_begin(Pursuer *pursuer, Pursuit *pursuit, Requisite *goal) {
  for (size_t i = 0; i < pursuit->sightings.count; i++)
    bitset_remove(pursuit->seen.items, pursuit->sightings.items[i].state);
  pursuit->sightings.count = pursuit->heap.count = pursuit->oldest = pursuit->ranked = 0;
  atlas_drop_gauge(pursuer->atlas, g_steal_pointer(&pursuit->distance));
  pursuit->goal = goal;
  pursuit->greatest = INT64_MIN;
  for (StateId root = 0; root < atlas_roots(pursuer->atlas); root++)
    if (!sight(pursuer, pursuit, (Sighting){.state = root}))
      return false;
  return true;
}

void pursuit_clear(Pursuer *pursuer, Pursuit *pursuit) {
  if (!pursuit->goal)
    return;
  Budget *budget = pursuer->model->budget;
  atlas_drop_gauge(pursuer->atlas, pursuit->distance);
  vector_free(budget, &pursuit->sightings);
  vector_free(budget, &pursuit->seen);
  vector_free(budget, &pursuit->heap);
  *pursuit = (Pursuit){0};
}

static bool make_distance(Pursuer *pursuer, Pursuit *pursuit) {
  Term term = requisite_term(pursuer_requisites(pursuer), pursuit->goal);
  if (pursuit->goal->kind != REQUISITE_RISE)
    term = distance_to(pursuer->model->terms, term);
  return (pursuit->distance = atlas_gauge(pursuer->atlas, &term, 0, 1)) != NULL;
}

// Of equally near states, the newest comes first.
static bool rank_sightings(Pursuer *pursuer, Pursuit *pursuit) {
  bool ok = pursuit->distance || make_distance(pursuer, pursuit);
  pursuit->ranked = MAX(pursuit->ranked, pursuit->oldest);
  while (ok && pursuit->ranked < pursuit->sightings.count) {
    uint32_t count = (uint32_t)MIN(pursuit->sightings.count - pursuit->ranked, WIDEST_BATCH);
    int64_t numbers[WIDEST_BATCH];
    for (uint32_t i = 0; i < count; i++)
      pursuer->states[i] = pursuit->sightings.items[pursuit->ranked + i].state;
    ok = atlas_read(pursuer->atlas, pursuit->distance, pursuer->states, count, NULL, numbers);
    for (uint32_t i = 0; ok && i < count; i++) {
      int64_t number = CLAMP(numbers[i], -INT32_MAX, INT32_MAX);
      uint64_t rank = INT32_MAX + (pursuit->goal->kind == REQUISITE_RISE ? -number : number);
      ok = heap_push(pursuer->model->budget, &pursuit->heap,
                     rank << 32 | (UINT32_MAX - pursuit->ranked++));
    }
    pursuer->independence->effects.work += (uint64_t)RANK_WORK * count;
  }
  return ok;
}

// The batch's size, which is 0 if no state is left within the horizon.
static uint32_t fill_batch(Pursuer *pursuer, Pursuit *pursuit, bool dives, uint64_t width,
                           uint32_t horizon) {
  uint32_t count = 0;
  while (count < width && (dives ? pursuit->heap.count > 0
                                 : pursuit->oldest < pursuit->sightings.count &&
                                       pursuit->sightings.items[pursuit->oldest].depth < horizon)) {
    uint32_t next = dives ? UINT32_MAX - (uint32_t)heap_pop(&pursuit->heap) : pursuit->oldest++;
    Sighting *sighting = &pursuit->sightings.items[next];
    if (sighting->expanded)
      continue;
    sighting->expanded = true;
    pursuer->batch[count] = next;
    pursuer->states[count++] = sighting->state;
  }
  return count;
}

static bool follow_row(Pursuer *pursuer, Pursuit *pursuit, uint32_t position) {
  AtlasRow row = atlas_row(pursuer->atlas, position);
  if (row.count && row.actions[0] == NO_ACTION) {
    atlas_values(pursuer->atlas, pursuer->states[position], pursuer->values);
    is_goal(pursuer, position, pursuer->values);
    return true;
  }
  uint32_t parent = pursuer->batch[position];
  uint32_t depth = pursuit->sightings.items[parent].depth + 1;
  for (uint32_t i = 0; i < row.count; i++)
    if (!sight(pursuer, pursuit, (Sighting){row.targets[i], parent, row.actions[i], depth, false}))
      return false;
  return true;
}

static bool trace_back(Pursuer *pursuer, const Pursuit *pursuit, Trace *trace) {
  const Sighting *sighting = &pursuit->sightings.items[pursuer->batch[pursuer->found]];
  if (!vector_reserve(pursuer->model->budget, &pursuer->actions, sighting->depth + 1))
    return false;
  *trace = (Trace){pursuer->values, pursuer->actions.items, sighting->depth, NO_LOOP};
  for (; sighting->depth; sighting = &pursuit->sightings.items[sighting->parent])
    pursuer->actions.items[sighting->depth - 1] = sighting->action;
  atlas_values(pursuer->atlas, sighting->state, pursuer->values);
  return true;
}

PursuitOutcome pursuit_advance(Pursuer *pursuer, Pursuit *pursuit, uint64_t work, uint32_t horizon,
                               Trace *trace) {
  uint64_t before = pursuer_work(pursuer);
  bool dives =
      pursuit->dives && pursuit->oldest >= FIRST_DIVE && ++pursuit->batches % DIVES_PER_BREADTH;
  if (dives && !rank_sightings(pursuer, pursuit))
    return PURSUIT_FAILED;
  uint64_t affordable =
      MIN(work / (pursuit->work / (pursuit->expanded + 1) + 1), pursuit->expanded);
  uint32_t count = fill_batch(pursuer, pursuit, dives,
                              MIN(affordable + 1, dives ? WIDEST_DIVE : WIDEST_BATCH), horizon);
  if (!count)
    return PURSUIT_EXHAUSTED;
  pursuer->pursuit = pursuit;
  pursuer->found = NO_POSITION;
  bool ok = atlas_expand(pursuer->atlas, pursuer->states, count);
  for (uint32_t position = 0; ok && position < count; position++)
    ok = follow_row(pursuer, pursuit, position);
  pursuer->independence->effects.work += (uint64_t)STATE_WORK * count;
  pursuit->expanded += count;
  pursuit->work += pursuer_work(pursuer) - before;
  if (!ok || pursuer_requisites(pursuer)->failed)
    return PURSUIT_FAILED;
  if (pursuer->found == NO_POSITION)
    return PURSUIT_GOES_ON;
  return trace_back(pursuer, pursuit, trace) ? PURSUIT_FOUND : PURSUIT_FAILED;
}
