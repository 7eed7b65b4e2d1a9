#include "conform/compass.h"

#include "base/bitset.h"

#define NO_WAY UINT32_MAX
enum { POLL_EVERY = 1 << 14 };

typedef struct Bearing {
  uint32_t bound; // on the distance to a goal, from below; or NO_WAY
  uint32_t turn;  // where in its row the last route left, and the next search begins

  // In this search.
  uint32_t reached;  // one more than the distance from its start; 0 if it has not been
  uint32_t via;      // the position of the edge that led here
  uint32_t examined; // how many of its edges
} Bearing;

typedef struct CompassLead {
  uint64_t estimate; // of the whole route
  uint32_t reached;
  StateId node;
} CompassLead;

static bool is_backward(const Compass *compass) {
  return compass->kind == COMPASS_BACK || compass->kind == COMPASS_HOME;
}

static const uint32_t *rows_of(const Compass *compass) {
  return is_backward(compass) ? compass->circuit->in_rows : compass->circuit->rows;
}

static uint32_t edge_at(const Compass *compass, uint32_t position) {
  return is_backward(compass) ? compass->circuit->in_edges[position] : position;
}

static bool is_goal(const Compass *compass, StateId node) {
  return is_backward(compass) ? node == compass->circuit->outside
                              : bitset_has(compass->goals, node);
}

static bool may_take(const Compass *compass, const CircuitEdge *edge) {
  if (compass->kind == COMPASS_HOME)
    return circuit_is_sure(edge);
  return !edge->blocked && (edge->inner || compass->kind != COMPASS_WITHIN);
}

static uint32_t bound_of(const Compass *compass, StateId node) {
  return is_goal(compass, node) ? 0 : MAX(compass->bearings[node].bound, 1);
}

// Of equal estimates the deepest goes first, so that exact bounds lead straight to the goal.
static bool precedes(CompassLead first, CompassLead second) {
  return first.estimate != second.estimate ? first.estimate < second.estimate
                                           : first.reached > second.reached;
}

static void push_lead(Compass *compass, CompassLead lead) {
  if (!vector_push(compass->circuit->budget, &compass->leads, lead)) {
    compass->failed = true;
    return;
  }
  CompassLead *leads = compass->leads.items;
  size_t at = compass->leads.count - 1;
  for (; at && precedes(lead, leads[(at - 1) / 2]); at = (at - 1) / 2)
    leads[at] = leads[(at - 1) / 2];
  leads[at] = lead;
}

static CompassLead pop_lead(Compass *compass) {
  CompassLead *leads = compass->leads.items;
  size_t count = --compass->leads.count, at = 0;
  CompassLead best = leads[0], last = leads[count];
  for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
    child += child + 1 < count && precedes(leads[child + 1], leads[child]);
    if (!precedes(leads[child], last))
      break;
    leads[at] = leads[child];
  }
  leads[at] = last;
  return best;
}

// Returns the estimate by way of the node, or UINT64_MAX if that is no new lead.
static uint64_t reach(Compass *compass, StateId node, uint32_t reached, uint32_t via) {
  Bearing *bearing = &compass->bearings[node];
  uint32_t bound = bound_of(compass, node);
  if (bound == NO_WAY || bearing->examined || (bearing->reached && bearing->reached <= reached))
    return UINT64_MAX;
  if (!bearing->reached && !vector_push(compass->circuit->budget, &compass->touched, node)) {
    compass->failed = true;
    return UINT64_MAX;
  }
  bearing->reached = reached;
  bearing->via = via;
  CompassLead lead = {(uint64_t)reached + bound, reached, node};
  push_lead(compass, lead);
  return lead.estimate;
}

// Breaks off at a lead that is as good as this one, so that a node of great degree is not read
// whole by every route through it.
static void examine(Compass *compass, CompassLead lead) {
  Bearing *bearing = &compass->bearings[lead.node];
  uint32_t first = rows_of(compass)[lead.node], degree = rows_of(compass)[lead.node + 1] - first;
  while (bearing->examined < degree) {
    compass->failed |= ++compass->work % POLL_EVERY == 0 && budget_spent(compass->circuit->budget);
    uint64_t offset = (uint64_t)bearing->turn + bearing->examined++;
    uint32_t position = first + (uint32_t)(offset < degree ? offset : offset - degree);
    const CircuitEdge *edge = &compass->circuit->edges[edge_at(compass, position)];
    if (may_take(compass, edge) &&
        reach(compass, is_backward(compass) ? edge->source : edge->target, lead.reached + 1,
              position) <= lead.estimate) {
      push_lead(compass, lead);
      return;
    }
  }
}

static StateId search(Compass *compass, StateId from) {
  compass->leads.count = 0;
  reach(compass, from, 1, NO_EDGE);
  while (compass->leads.count && !compass->failed) {
    CompassLead lead = pop_lead(compass);
    if (lead.reached != compass->bearings[lead.node].reached)
      continue;
    if (is_goal(compass, lead.node))
      return lead.node;
    examine(compass, lead);
  }
  return NO_STATE;
}

static void write_route(Compass *compass, StateId goal, Strides *strides) {
  const Circuit *circuit = compass->circuit;
  uint32_t length = compass->bearings[goal].reached - 1;
  if (!vector_reserve(circuit->budget, strides, strides->count + length)) {
    compass->failed = true;
    return;
  }
  StateId node = goal;
  for (uint32_t i = 0; i < length; i++) {
    uint32_t position = compass->bearings[node].via, edge = edge_at(compass, position);
    node = is_backward(compass) ? circuit->edges[edge].target : circuit->edges[edge].source;
    compass->bearings[node].turn = position - rows_of(compass)[node];
    strides->items[strides->count + (is_backward(compass) ? i : length - 1 - i)] =
        circuit_stride(circuit, edge);
  }
  strides->count += length;
}

// No node is nearer to a goal than the start is, less the way from the start to it.
static void learn(Compass *compass, StateId goal) {
  uint32_t total = goal == NO_STATE ? 0 : compass->bearings[goal].reached;
  for (size_t i = 0; i < compass->touched.count; i++) {
    Bearing *bearing = &compass->bearings[compass->touched.items[i]];
    if (goal == NO_STATE)
      bearing->bound = NO_WAY;
    else if (bearing->reached < total)
      bearing->bound = MAX(bearing->bound, total - bearing->reached);
    bearing->reached = bearing->examined = 0;
  }
  compass->touched.count = 0;
}

StateId compass_route(Compass *compass, StateId from, Strides *strides) {
  if (is_goal(compass, from))
    return from;
  StateId goal = search(compass, from);
  if (goal != NO_STATE)
    write_route(compass, goal, strides);
  learn(compass, goal);
  return compass->failed ? NO_STATE : goal;
}

void compass_forget(Compass *compass) {
  const Circuit *circuit = compass->circuit;
  for (StateId state = 0; state < circuit->outside; state++) {
    StateId parent = circuit->pairs->parents[state];
    uint32_t depth = 1 + (parent == NO_STATE ? 0 : compass->bearings[parent].bound);
    compass->bearings[state].bound = is_backward(compass) ? depth : 0;
  }
  compass->bearings[circuit->outside].bound = 0;
}

bool compass_init(Compass *compass, const Circuit *circuit, CompassKind kind,
                  const uint64_t *goals) {
  *compass = (Compass){
      .circuit = circuit,
      .kind = kind,
      .goals = goals,
      .bearings = budget_alloc(circuit->budget, (size_t)circuit->outside + 1, sizeof(Bearing))};
  if (compass->bearings)
    compass_forget(compass);
  return compass->bearings;
}

void compass_clear(Compass *compass) {
  if (!compass->circuit)
    return;
  Budget *budget = compass->circuit->budget;
  budget_free(budget, compass->bearings);
  vector_free(budget, &compass->leads);
  vector_free(budget, &compass->touched);
}
