// A refusal shows no state, so only a later step can show that it changed one, and a step that
// overwrites a slot may hide the change. So a state's refusals are repeated before each of its
// steps, until every slot has been carried through one. That is the first lap.
//
// Where some slot never is, the second lap has the refusals twice in a row, since one may have
// enabled another. One may also undo another, so each later lap has just those whose rank in their
// state lacks a certain bit: of any two, the earlier one is then tried without the later.
#include "conform/itinerary.h"

#include "base/bitset.h"
#include "model/footprint.h"

// How often in a row, with no pair tried in between, an edge may be missed. For a choice this is
// per answer seen, so one that is picked evenly is given up with a chance of about e^-32.
enum { FAULT_PATIENCE = 3, CHOICE_PATIENCE = 32 };

enum { LAP_OF_PAIRS, LAP_OF_REPEATS, FIRST_LAP_OF_HALVES };

typedef struct Stopover {
  uint64_t hidden; // the slots, modulo 64, that no step has carried through after the refusals
  uint32_t next;   // in `order`; no edge before it is open
  uint32_t open;   // how many
} Stopover;

// Of the first edge of a pair.
typedef struct Chore {
  uint32_t misses, progress; // the itinerary's progress at the last miss
  uint32_t patience;
  bool open; // it is neither tried nor planned
} Chore;

// A pair that the plan tries.
typedef struct Pledge {
  uint32_t edge;
  uint64_t hidden; // before
  size_t end;      // of its strides
} Pledge;

static uint32_t idle_edge(const Circuit *circuit, StateId state) {
  return circuit->rows[state + 1] - 1;
}

static void put(uint64_t *set, size_t member, bool present) {
  (present ? bitset_add : bitset_remove)(set, member);
}

static void set_open(Itinerary *itinerary, uint32_t edge, bool open) {
  const Circuit *circuit = itinerary->circuit;
  StateId state = circuit->edges[edge].source;
  Stopover *stopover = &itinerary->stopovers[state];
  stopover->open += open - itinerary->chores[edge].open;
  itinerary->chores[edge].open = open;
  if (open) {
    stopover->next = circuit->rows[state];
    itinerary->first_open = MIN(itinerary->first_open, state);
  }
  while (stopover->open && !itinerary->chores[itinerary->order[stopover->next]].open)
    stopover->next++;
  put(itinerary->open, state, stopover->open);
  put(itinerary->open_within, state,
      stopover->open && circuit->edges[itinerary->order[stopover->next]].inner);
}

// Loops cost no way back, and an edge out of the component has none.
static int rank_of(const CircuitEdge *edge) {
  return edge->target == edge->source ? 0 : edge->inner ? 1 : 2;
}

static void open_state(Itinerary *itinerary, StateId state) {
  const Circuit *circuit = itinerary->circuit;
  uint32_t first = circuit->rows[state], idle = idle_edge(circuit, state), at = first;
  for (int rank = 0; rank < 3; rank++)
    for (uint32_t edge = first; edge <= idle; edge++)
      if (rank_of(&circuit->edges[edge]) == rank)
        itinerary->order[at++] = edge;
  Stopover *stopover = &itinerary->stopovers[state];
  *stopover = (Stopover){.hidden = UINT64_MAX, .next = first};
  for (uint32_t edge = first; edge < idle; edge++)
    stopover->open += itinerary->chores[edge].open = circuit->edges[edge].first == edge;
  set_open(itinerary, idle, first == idle);
}

static uint64_t erased_by(const Model *model, const Action *action) {
  // A label may lead from any other state to the same one as a loop does.
  if (model->kind == MODEL_KRIPKE)
    return UINT64_MAX;
  uint64_t erased = 0;
  for (uint32_t i = 0; i < action->update_count; i++) {
    const Update *update = &action->updates[i];
    if (update->indexed)
      return UINT64_MAX;
    if (!update_is_increment(model->terms, update, &(int64_t){0}))
      erased |= UINT64_C(1) << update->slot % 64;
  }
  return erased;
}

bool itinerary_init(Itinerary *itinerary, Circuit *circuit) {
  Budget *budget = circuit->budget;
  const Model *model = circuit->pairs->model;
  *itinerary =
      (Itinerary){.circuit = circuit,
                  .stopovers = budget_alloc(budget, circuit->pairs->state_count, sizeof(Stopover)),
                  .chores = budget_alloc(budget, circuit->edge_count, sizeof(Chore)),
                  .order = budget_alloc(budget, circuit->edge_count, sizeof(uint32_t)),
                  .erased = budget_alloc(budget, model->actions.count, sizeof(uint64_t)),
                  .open = bitset_new(budget, (size_t)circuit->outside + 1),
                  .open_within = bitset_new(budget, (size_t)circuit->outside + 1)};
  if (!itinerary->stopovers || !itinerary->chores || !itinerary->order || !itinerary->erased ||
      !itinerary->open || !itinerary->open_within)
    return false;
  for (size_t i = 0; i < model->actions.count; i++)
    itinerary->erased[i] = erased_by(model, &model->actions.items[i]);
  for (StateId state = 0; state < circuit->pairs->state_count; state++) {
    if (!pairs_may_go_on(circuit->pairs, state))
      return false;
    open_state(itinerary, state);
  }
  return compass_init(&itinerary->onward, circuit, COMPASS_ONWARD, itinerary->open) &&
         compass_init(&itinerary->within, circuit, COMPASS_WITHIN, itinerary->open_within) &&
         compass_init(&itinerary->back, circuit, COMPASS_BACK, NULL);
}

void itinerary_clear(Itinerary *itinerary) {
  if (!itinerary->circuit)
    return;
  Budget *budget = itinerary->circuit->budget;
  vector_free(budget, &itinerary->plan);
  vector_free(budget, &itinerary->pledges);
  budget_free(budget, itinerary->stopovers);
  budget_free(budget, itinerary->chores);
  budget_free(budget, itinerary->order);
  budget_free(budget, itinerary->erased);
  budget_free(budget, itinerary->open);
  budget_free(budget, itinerary->open_within);
  compass_clear(&itinerary->onward);
  compass_clear(&itinerary->within);
  compass_clear(&itinerary->back);
}

// The bit that a refusal's rank must lack in this lap, or 0.
static uint64_t sieve_of(const Itinerary *itinerary) {
  return itinerary->lap < FIRST_LAP_OF_HALVES
             ? 0
             : UINT64_C(1) << (itinerary->lap - FIRST_LAP_OF_HALVES);
}

static bool plan_refusals(Itinerary *itinerary, StateId state) {
  Strides *plan = &itinerary->plan;
  size_t first = plan->count, kept = first;
  if (!circuit_add_refusals(itinerary->circuit, state, plan))
    return false;
  for (size_t at = first; at < plan->count; at++)
    if (!((at - first) & sieve_of(itinerary)))
      plan->items[kept++] = plan->items[at];
  plan->count = kept;
  return true;
}

// Plans the state's next pair, and moves the state on.
static bool plan_visit(Itinerary *itinerary, StateId *state) {
  const Circuit *circuit = itinerary->circuit;
  Stopover *stopover = &itinerary->stopovers[*state];
  uint32_t edge = itinerary->order[stopover->next];
  bool idle = edge == idle_edge(circuit, *state);
  uint64_t hidden = stopover->hidden;
  set_open(itinerary, edge, false);
  if (!idle)
    stopover->hidden &= itinerary->erased[circuit->edges[edge].action];
  for (int rounds = hidden ? 1 + idle : 0; rounds; rounds--)
    if (!plan_refusals(itinerary, *state))
      return false;
  *state = circuit->edges[edge].target;
  return (idle || vector_push(circuit->budget, &itinerary->plan, circuit_stride(circuit, edge))) &&
         vector_push(circuit->budget, &itinerary->pledges,
                     (Pledge){edge, hidden, itinerary->plan.count});
}

// States are numbered breadth first, so the first open one is the nearest to a start. A search from
// the outside would cross all that is done, each time that the nearest one moves away.
static StateId plan_reset(Itinerary *itinerary) {
  for (; itinerary->first_open < itinerary->circuit->outside; itinerary->first_open++)
    if (bitset_has(itinerary->open, itinerary->first_open) &&
        compass_route(&itinerary->back, itinerary->first_open, &itinerary->plan) != NO_STATE)
      return itinerary->first_open;
  return NO_STATE;
}

static StateId plan_route(Itinerary *itinerary, StateId from) {
  StateId goal = compass_route(&itinerary->within, from, &itinerary->plan);
  if (goal == NO_STATE)
    goal = compass_route(&itinerary->onward, from, &itinerary->plan);
  return goal == NO_STATE ? plan_reset(itinerary) : goal;
}

// The compasses forget only when they would otherwise end the tour, since that is not cheap.
static bool look_again(Itinerary *itinerary) {
  if (!itinerary->reopened && itinerary->openings == itinerary->circuit->openings)
    return false;
  itinerary->reopened = false;
  itinerary->openings = itinerary->circuit->openings;
  compass_forget(&itinerary->onward);
  compass_forget(&itinerary->within);
  compass_forget(&itinerary->back);
  itinerary->first_open = 0;
  return true;
}

bool itinerary_plan(Itinerary *itinerary, StateId from, size_t length) {
  itinerary->plan.count = itinerary->pledges.count = 0;
  while (itinerary->plan.count < length) {
    StateId goal = plan_route(itinerary, from);
    if (itinerary->onward.failed || itinerary->within.failed || itinerary->back.failed)
      return false;
    if (goal == NO_STATE) {
      if (itinerary->plan.count || !look_again(itinerary))
        break;
      continue;
    }
    from = goal;
    if (!plan_visit(itinerary, &from))
      return false;
  }
  return true;
}

// Opens those of the state's steps that may carry a slot which the ones before them do not.
static void open_carriers(Itinerary *itinerary, StateId state) {
  const Circuit *circuit = itinerary->circuit;
  Stopover *stopover = &itinerary->stopovers[state];
  *stopover = (Stopover){.hidden = UINT64_MAX, .next = circuit->rows[state]};
  uint64_t hidden = UINT64_MAX;
  for (uint32_t at = circuit->rows[state]; hidden && at < circuit->rows[state + 1]; at++) {
    const CircuitEdge *edge = &circuit->edges[itinerary->order[at]];
    if (edge->first != itinerary->order[at] || edge->instance == NO_INSTANCE)
      continue;
    uint64_t erased = itinerary->erased[edge->action];
    stopover->open += itinerary->chores[edge->first].open =
        erased == UINT64_MAX || hidden & ~erased;
    hidden &= erased;
  }
  set_open(itinerary, idle_edge(circuit, state), false);
}

bool itinerary_next_lap(Itinerary *itinerary) {
  const Circuit *circuit = itinerary->circuit;
  itinerary->lap++;
  bool wanted = false;
  for (StateId state = 0; state < circuit->pairs->state_count; state++) {
    uint32_t refusals = circuit->pairs->instance_count, idle = idle_edge(circuit, state);
    for (uint32_t edge = circuit->rows[state]; edge < idle; edge++)
      refusals -= circuit->edges[edge].first == edge;
    const Stopover *stopover = &itinerary->stopovers[state];
    // A state that is still open was out of reach, and one without steps has had its repeats.
    if (stopover->open || idle == circuit->rows[state] || refusals <= sieve_of(itinerary))
      continue;
    wanted = true;
    if (itinerary->lap != LAP_OF_REPEATS)
      open_carriers(itinerary, state);
    else if (stopover->hidden)
      set_open(itinerary, idle, true);
  }
  itinerary->reopened = true;
  look_again(itinerary);
  return wanted;
}

bool itinerary_settle(Itinerary *itinerary, size_t done) {
  size_t kept = itinerary->pledges.count;
  for (; kept && itinerary->pledges.items[kept - 1].end > done; kept--) {
    const Pledge *pledge = &itinerary->pledges.items[kept - 1];
    itinerary->stopovers[itinerary->circuit->edges[pledge->edge].source].hidden = pledge->hidden;
    set_open(itinerary, pledge->edge, true);
    itinerary->reopened = true;
  }
  itinerary->progress += kept > 0;
  return kept && itinerary->pledges.items[kept - 1].end == done;
}

void itinerary_drop(Itinerary *itinerary, uint32_t edge) {
  const Circuit *circuit = itinerary->circuit;
  const CircuitEdge *failed = &circuit->edges[edge];
  if (!itinerary->chores[failed->first].open)
    return;
  set_open(itinerary, failed->first, false);
  const Stopover *stopover = &itinerary->stopovers[failed->source];
  if (!stopover->open && stopover->hidden)
    set_open(itinerary, idle_edge(circuit, failed->source), true);
}

static uint32_t patience_for(const Circuit *circuit, uint32_t first) {
  if (!circuit->edges[first].choice)
    return FAULT_PATIENCE;
  uint64_t seen = 0;
  for (uint32_t edge = first; circuit_same_pair(circuit, first, edge); edge++)
    seen += circuit->edges[edge].seen;
  return (uint32_t)MIN(CHOICE_PATIENCE * MAX(seen, 1), UINT32_MAX);
}

void itinerary_miss(Itinerary *itinerary, uint32_t edge) {
  Circuit *circuit = itinerary->circuit;
  uint32_t first = circuit->edges[edge].first;
  Chore *chore = &itinerary->chores[first];
  if (chore->progress != itinerary->progress)
    chore->misses = 0;
  chore->progress = itinerary->progress;
  // Patience only grows, so it is worked out anew only when the old one is used up.
  if (++chore->misses < chore->patience ||
      chore->misses < (chore->patience = patience_for(circuit, first)))
    return;
  chore->misses = 0;
  circuit->edges[edge].blocked = true;
  for (uint32_t other = first; circuit_same_pair(circuit, first, other); other++)
    circuit->edges[other].blocked |= !circuit->edges[other].seen;
}
