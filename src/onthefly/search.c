#include "onthefly/search.h"

#include "base/dice.h"
#include "base/hash.h"

#include <math.h>
#include <string.h>

#define NO_OUTING UINT32_MAX

enum { SEEN = 1, CLOSED = 2 };

enum {
  FIRST_OUTING = 256, // nodes
  BREADTH_SHARE = 2,  // nodes cost least breadth first, so those outings are longer
  TOURNAMENT = 6,
  FEWEST_DIVERS = 4,
};

// How a diver chooses among equally promising steps. One that always prefers the same actions, or
// takes them in turn, soon repeats a state however vast the graph. A fair one takes them in
// turn and does not stray for the sake of marks.
// One that prefers the actions which are seldom on offer gets into the corners.
typedef enum { HABIT_BREADTH, HABIT_FIXED, HABIT_IN_TURN, HABIT_FAIR, HABIT_RARE } LtlHabit;

typedef struct LtlOuting {
  LtlHabit habit;
  bool measures; // distances, and not just which conditions hold
  bool wary;
} LtlOuting;

static LtlOuting outing_of(const LtlSearch *search) {
  static const LtlOuting outings[] = {
      {HABIT_FIXED, true, false},    {HABIT_RARE, false, false}, {HABIT_BREADTH, false, false},
      {HABIT_IN_TURN, true, false},  {HABIT_RARE, true, false},  {HABIT_FIXED, false, false},
      {HABIT_IN_TURN, false, false}, {HABIT_RARE, true, true},   {HABIT_RARE, false, false},
  };
  uint32_t number = search->outing;
  if (!search->guide.model->fairness.count)
    return outings[number % G_N_ELEMENTS(outings)];
  return number % 2 ? (LtlOuting){HABIT_FAIR, false, false}
                    : outings[number / 2 % G_N_ELEMENTS(outings)];
}

static uint32_t draw(LtlSearch *search) {
  return (uint32_t)dice_roll(&search->dice);
}

static size_t flag_place(const LtlSearch *search, StateId state, uint32_t phase) {
  return 2 * ((size_t)state * search->guide.automaton->state_count + phase);
}

static bool has_flag(const LtlSearch *search, StateId state, uint32_t phase, uint64_t flag) {
  size_t place = flag_place(search, state, phase);
  return search->flags.items[place / 64] >> place % 64 & flag;
}

static void set_flag(LtlSearch *search, LtlNode node, uint64_t flag) {
  size_t place = flag_place(search, node.state, node.phase);
  search->flags.items[place / 64] |= flag << place % 64;
}

static bool is_closed(const LtlSearch *search, LtlNode node) {
  return has_flag(search, node.state, node.phase, CLOSED);
}

static bool reserve_flags(LtlSearch *search) {
  return vector_reserve(search->guide.model->budget, &search->flags,
                        flag_place(search, atlas_states(search->atlas), 0) / 64 + 1);
}

static bool read_sighted(LtlSearch *search, bool measures) {
  Budget *budget = search->guide.model->budget;
  size_t count = search->sighted.count;
  size_t numbers = measures ? 2 * count * search->guide.automaton->proposition_count : 0;
  return vector_reserve(budget, &search->letters, count) &&
         vector_reserve(budget, &search->distances, numbers + 1) &&
         atlas_read(search->atlas, measures ? search->distances_gauge : search->letters_gauge,
                    search->sighted.items, (uint32_t)count, search->letters.items,
                    search->distances.items);
}

static bool enter(LtlSearch *search, LtlNode node) {
  if (has_flag(search, node.state, node.phase, SEEN))
    return true;
  set_flag(search, node, node.cost == LTL_DEAD ? SEEN | CLOSED : SEEN);
  return node.cost == LTL_DEAD || vector_push(search->guide.model->budget, &search->frontier, node);
}

static bool enter_roots(LtlSearch *search) {
  uint32_t roots = atlas_roots(search->atlas);
  for (StateId state = 0; state < roots; state++)
    if (!vector_push(search->guide.model->budget, &search->sighted, state))
      return false;
  bool ok = reserve_flags(search) && read_sighted(search, false);
  for (StateId state = 0; ok && state < roots; state++) {
    LtlLetter letter = search->letters.items[state];
    ok = enter(search, (LtlNode){state, 0, ltl_cost(&search->guide, 0, letter, 0, NULL), letter});
  }
  return ok;
}

LtlSearch *ltl_search_new(Model *model, Atlas *atlas, Literal path) {
  LtlSearch *search = budget_alloc(model->budget, 1, sizeof *search);
  if (!search)
    return NULL;
  search->atlas = atlas;
  search->outing = NO_OUTING;
  LtlGuide *guide = &search->guide;
  if (ltl_guide_init(guide, model, path)) {
    uint32_t count = guide->automaton->proposition_count;
    search->work = 40000 + 5000 * (Work)guide->automaton->edge_count;
    search->letters_gauge = atlas_gauge(atlas, guide->terms, count, 0);
    search->distances_gauge = atlas_gauge(atlas, guide->terms, count, 2 * count);
    search->offers = budget_alloc(model->budget, model->actions.count + 1, sizeof *search->offers);
    if (search->offers && search->letters_gauge && search->distances_gauge)
      return search;
  }
  ltl_search_free(search);
  return NULL;
}

void ltl_search_free(LtlSearch *search) {
  if (!search)
    return;
  Budget *budget = search->guide.model->budget;
  ltl_guide_clear(&search->guide);
  atlas_drop_gauge(search->atlas, search->letters_gauge);
  atlas_drop_gauge(search->atlas, search->distances_gauge);
  for (size_t i = 0; i < LTL_DIVERS; i++)
    vector_free(budget, &search->divers[i].stack);
  vector_free(budget, &search->expanded);
  vector_free(budget, &search->flags);
  vector_free(budget, &search->frontier);
  vector_free(budget, &search->leads);
  vector_free(budget, &search->sighted);
  vector_free(budget, &search->sights);
  vector_free(budget, &search->letters);
  vector_free(budget, &search->distances);
  budget_free(budget, search->offers);
  budget_free(budget, search);
}

static void sweep_frontier(LtlSearch *search) {
  LtlNodes *frontier = &search->frontier;
  size_t kept = 0;
  for (size_t i = search->oldest; i < frontier->count; i++) {
    frontier->items[kept] = frontier->items[i];
    kept += !is_closed(search, frontier->items[i]);
  }
  search->work += 4 * (frontier->count - search->oldest);
  frontier->count = kept;
  search->oldest = 0;
}

// Few divers get deep soon, and many share the cost of a batch. Both grow with the search.
static void begin_outing(LtlSearch *search) {
  uint64_t length = FIRST_OUTING + search->closed / 6;
  search->outing++;
  LtlOuting outing = outing_of(search);
  search->guide.wary = outing.wary;
  search->outing_end =
      search->closed + (outing.habit == HABIT_BREADTH ? BREADTH_SHARE : 1) * length;
  search->diver_count = CLAMP((uint32_t)sqrt((double)length) / 4, FEWEST_DIVERS, LTL_DIVERS);
  for (uint32_t i = 0; i < search->diver_count; i++)
    search->divers[i].stack.count = 0;
  sweep_frontier(search);
  if (outing.habit != HABIT_BREADTH)
    ltl_guide_aim(&search->guide, draw(search));
}

static bool take_oldest(LtlSearch *search, LtlNode *node) {
  while (search->oldest < search->frontier.count)
    if (!is_closed(search, *node = search->frontier.items[search->oldest++]))
      return true;
  return false;
}

// The best of a few, from a prefix of the frontier whose length is as likely to be small as large.
static bool take_promising(LtlSearch *search, LtlNode *best) {
  size_t size = search->frontier.count - search->oldest;
  if (size && draw(search) % 2)
    size >>= draw(search) % (unsigned)(64 - __builtin_clzll(size));
  uint16_t least = LTL_DEAD;
  for (int i = 0; size && i < TOURNAMENT; i++) {
    LtlNode node = search->frontier.items[search->oldest + draw(search) % size];
    if (is_closed(search, node))
      continue;
    uint16_t cost = ltl_cost(&search->guide, node.phase, node.letter, 0, NULL);
    if (cost < least) {
      least = cost;
      *best = node;
    }
  }
  search->work += size ? 40 * TOURNAMENT : 0;
  return least != LTL_DEAD || take_oldest(search, best);
}

static bool take_deepest(LtlSearch *search, LtlDiver *diver, LtlNode *node) {
  while (diver->stack.count)
    if (!is_closed(search, *node = diver->stack.items[--diver->stack.count]))
      return true;
  *diver = (LtlDiver){diver->stack, .seed = draw(search)};
  return take_promising(search, node);
}

// In a dive, the node at each position is that diver's.
static uint32_t take_batch(LtlSearch *search, LtlNode *nodes) {
  bool dives = outing_of(search).habit != HABIT_BREADTH;
  uint32_t most =
      dives ? search->diver_count : (uint32_t)MIN(LTL_BREADTH, search->outing_end - search->closed);
  uint32_t count = 0;
  while (count < most && (dives ? take_deepest(search, &search->divers[count], &nodes[count])
                                : take_oldest(search, &nodes[count])))
    set_flag(search, nodes[count++], CLOSED);
  search->closed += count;
  return count;
}

static bool add_leads(LtlSearch *search, const LtlArc *arc, AtlasRow row, uint32_t origin,
                      uint32_t *sights) {
  const LtlGuide *guide = &search->guide;
  Budget *budget = guide->model->budget;
  if (!vector_reserve(budget, &search->leads, search->leads.count + row.count) ||
      !vector_reserve(budget, &search->sighted, search->sighted.count + row.count))
    return false;
  bool universal = guide->automaton->states[arc->target].universal;
  LtlLetter steps = arc->reads & guide->steps;
  // A dive may want a node that is in the frontier already.
  uint64_t useless = outing_of(search).habit == HABIT_BREADTH ? SEEN : CLOSED;
  search->work += 6 * row.count;
  for (uint32_t k = 0; k < row.count; k++) {
    uint32_t action = row.actions[k];
    if (steps && ((action == NO_ACTION ? 0 : guide->step_letters[action]) ^ arc->wants) & steps)
      continue;
    search->arrived |= universal;
    search->looped |= arc->recurs && has_flag(search, row.targets[k], arc->target, CLOSED);
    if (has_flag(search, row.targets[k], arc->target, useless))
      continue;
    if (!sights[k]) {
      search->sighted.items[search->sighted.count++] = row.targets[k];
      sights[k] = (uint32_t)search->sighted.count;
    }
    search->leads.items[search->leads.count++] =
        (LtlLead){action, sights[k] - 1, (uint16_t)arc->target, (uint16_t)origin};
  }
  return true;
}

// Adds to `marks` those of the arcs that the node may take.
static bool scout_node(LtlSearch *search, LtlNode node, uint32_t origin, uint64_t *marks) {
  const LtlGuide *guide = &search->guide;
  AtlasRow row = atlas_row(search->atlas, origin);
  if (!vector_reserve(guide->model->budget, &search->sights, row.count))
    return false;
  memset(search->sights.items, 0, row.count * sizeof *search->sights.items);
  uint32_t done = UINT32_MAX; // a target to which every step has been followed
  const LtlArc *end = NULL;
  for (const LtlArc *arc = ltl_arcs(guide, node.phase, &end); arc < end; arc++) {
    if (!ltl_admits(guide, arc, node.letter))
      continue;
    *marks |= arc->marks;
    if (arc->target != done && !add_leads(search, arc, row, origin, search->sights.items))
      return false;
    done = arc->reads & guide->steps ? done : arc->target;
  }
  return true;
}

static bool find_leads(LtlSearch *search, const LtlNode *nodes, uint32_t count) {
  const Automaton *automaton = search->guide.automaton;
  search->leads.count = search->sighted.count = 0;
  for (uint32_t i = 0; i < count; i++) {
    uint64_t marks = 0;
    if (!scout_node(search, nodes[i], i, &marks))
      return false;
    if (outing_of(search).habit == HABIT_BREADTH)
      continue;
    uint64_t all = automaton->components[automaton->states[nodes[i].phase].component].marks;
    uint64_t *met = &search->divers[i].met;
    *met = all & ~(*met | marks) ? *met | marks : 0;
  }
  return true;
}

static LtlNode node_of(LtlSearch *search, LtlLead lead, uint64_t met, bool measures) {
  const LtlGuide *guide = &search->guide;
  size_t width = 2 * (size_t)guide->automaton->proposition_count;
  LtlLetter letter = search->letters.items[lead.sight];
  const int64_t *distances = measures ? search->distances.items + lead.sight * width : NULL;
  search->work += 20 + 4 * guide->automaton->states[lead.phase].edge_count;
  return (LtlNode){search->sighted.items[lead.sight], lead.phase,
                   ltl_cost(guide, lead.phase, letter, met, distances), letter};
}

// Actions of one kind are declared together, so some divers keep that order, from any start.
static uint32_t place_of(const LtlSearch *search, const LtlDiver *diver, uint32_t action) {
  uint32_t stride = UINT32_MAX / ((uint32_t)search->guide.model->actions.count + 1);
  uint32_t place =
      diver->seed % 3 ? hash_shuffle(diver->seed, action) : action * stride + diver->seed;
  return place - diver->bias;
}

// Stacks the leads of one diver, with the one that it likes best on top.
static bool stack_leads(LtlSearch *search, const LtlLead *lead, const LtlLead *end) {
  LtlOuting outing = outing_of(search);
  LtlDiver *diver = &search->divers[lead->origin];
  LtlNodes *stack = &diver->stack;
  if (!vector_reserve(search->guide.model->budget, stack, stack->count + (size_t)(end - lead)))
    return false;
  uint64_t met = outing.habit == HABIT_FAIR ? UINT64_MAX : diver->met;
  uint64_t least = UINT64_MAX;
  for (; lead < end; lead++) {
    LtlNode node = node_of(search, *lead, met, outing.measures);
    if (!enter(search, node))
      return false;
    if (node.cost == LTL_DEAD)
      continue;
    uint32_t place = place_of(search, diver, lead->action);
    uint32_t offers = ++search->offers[lead->action + 1];
    if (outing.habit == HABIT_RARE)
      place = (uint32_t)(32 - __builtin_clz(offers | 1)) << 26 | place >> 6;
    uint64_t key = (uint64_t)node.cost << 32 | place;
    LtlNode *top = &stack->items[stack->count++];
    *top = key < least ? node : top[-1];
    if (key >= least)
      top[-1] = node;
    least = MIN(least, key);
  }
  if (outing.habit == HABIT_RARE)
    diver->bias = draw(search);
  else if (outing.habit != HABIT_FIXED)
    diver->bias += (uint32_t)least + 1;
  return true;
}

static bool follow_leads(LtlSearch *search) {
  const LtlLead *leads = search->leads.items;
  bool dives = outing_of(search).habit != HABIT_BREADTH;
  for (size_t first = 0, end = 0; first < search->leads.count; first = end) {
    end++;
    while (dives && end < search->leads.count && leads[end].origin == leads[first].origin)
      end++;
    if (!(dives ? stack_leads(search, leads + first, leads + end)
                : enter(search, node_of(search, leads[first], 0, false))))
      return false;
  }
  return true;
}

LtlProgress ltl_search_step(LtlSearch *search) {
  if (!search->guide.automaton->state_count)
    return LTL_COMPLETE;
  if (search->outing == NO_OUTING && !enter_roots(search))
    return LTL_FAILED;
  if (search->closed >= search->outing_end)
    begin_outing(search);
  LtlNode nodes[LTL_BREADTH];
  uint32_t count = take_batch(search, nodes);
  if (!count)
    return LTL_COMPLETE;
  IndexVector *expanded = &search->expanded;
  if (!vector_reserve(search->guide.model->budget, expanded, expanded->count + count))
    return LTL_FAILED;
  StateId *states = expanded->items + expanded->count;
  expanded->count += count;
  for (uint32_t i = 0; i < count; i++)
    states[i] = nodes[i].state;
  search->work += 100 + 50 * count;
  bool ok = atlas_expand(search->atlas, states, count) && reserve_flags(search) &&
            find_leads(search, nodes, count) && read_sighted(search, outing_of(search).measures) &&
            follow_leads(search);
  return ok ? LTL_GOING : LTL_FAILED;
}
