#include "conform/circuit.h"

#include "product/tarjan.h"

#include <string.h>

static void add_edge(Circuit *circuit, CircuitEdge edge, bool same_pair) {
  uint32_t index = circuit->edge_count++;
  edge.first = same_pair ? circuit->edges[index - 1].first : index;
  edge.choice = same_pair;
  circuit->edges[index] = edge;
  circuit->edges[edge.first].choice = same_pair;
  circuit->in_rows[edge.target]++;
}

static void add_row(Circuit *circuit, StateId state) {
  PairEdges edges = pairs_edges(circuit->pairs, state);
  for (uint32_t i = 0; i < edges.count; i++) {
    const PairEdge *edge = &edges.items[i];
    add_edge(circuit,
             (CircuitEdge){.source = state,
                           .target = edge->target,
                           .instance = edge->instance,
                           .action = edge->action},
             i && edge[-1].instance == edge->instance);
  }
  add_edge(circuit,
           (CircuitEdge){.source = state,
                         .target = state,
                         .instance = NO_INSTANCE,
                         .action = NO_ACTION,
                         .blocked = true},
           false);
}

static bool add_edges(Circuit *circuit) {
  const Pairs *pairs = circuit->pairs;
  for (StateId state = 0; state < circuit->outside; state++) {
    if (!pairs_may_go_on(pairs, state))
      return false;
    if (state < pairs->state_count)
      add_row(circuit, state);
    circuit->rows[state + 1] = circuit->edge_count;
  }
  for (StateId start = 0; start < pairs->start_count; start++)
    add_edge(circuit,
             (CircuitEdge){.source = circuit->outside,
                           .target = start,
                           .instance = NO_INSTANCE,
                           .action = NO_ACTION},
             start);
  circuit->rows[circuit->outside + 1] = circuit->edge_count;

  for (StateId node = 0; node <= circuit->outside; node++)
    circuit->in_rows[node + 1] += circuit->in_rows[node];
  for (uint32_t edge = circuit->edge_count; edge--;) {
    if (!pairs_may_go_on(pairs, edge))
      return false;
    circuit->in_edges[--circuit->in_rows[circuit->edges[edge].target]] = edge;
  }
  return true;
}

static void mark_component(void *context, const Component *component) {
  Circuit *circuit = context;
  for (size_t i = 0; i < component->count; i++) {
    StateId state = component->members[i].state;
    for (uint32_t edge = circuit->rows[state]; edge < circuit->rows[state + 1]; edge++)
      circuit->edges[edge].inner = bitset_has(component->inside, circuit->edges[edge].target);
  }
}

static bool mark_inner_edges(Circuit *circuit) {
  Budget *budget = circuit->budget;
  uint32_t states = circuit->pairs->state_count;
  uint64_t *rows = budget_alloc(budget, states, sizeof *rows);
  StateId *targets = budget_alloc(budget, circuit->edge_count, sizeof *targets);
  uint64_t *region = bitset_new(budget, circuit->outside);
  bool ok = rows && targets && region;
  if (ok) {
    for (StateId state = 0; state < states; state++) {
      rows[state] = graph_row(circuit->rows[state], pairs_edges(circuit->pairs, state).count);
      bitset_add(region, state);
    }
    for (uint32_t edge = 0; edge < circuit->edge_count; edge++)
      targets[edge] = circuit->edges[edge].target;
    Graph graph = {.expanded = states,
                   .states = circuit->outside,
                   .edges = circuit->edge_count,
                   .rows = rows,
                   .targets = targets};
    Sweeper sweeper = {
        .graph = &graph, .budget = budget, .threads = 1, .words = bitset_words(graph.states)};
    ok = tarjan_search_graph(&sweeper, region, mark_component, circuit);
  }
  budget_free(budget, rows);
  budget_free(budget, targets);
  budget_free(budget, region);
  return ok;
}

bool circuit_init(Circuit *circuit, const Pairs *pairs) {
  Budget *budget = pairs->model->budget;
  *circuit = (Circuit){.pairs = pairs, .budget = budget, .outside = pairs->known_count};
  uint64_t edges = pairs->rows[pairs->state_count] + pairs->state_count + pairs->start_count;
  if (edges >= NO_EDGE) {
    budget_exhaust_memory(budget);
    return false;
  }
  circuit->rows = budget_alloc(budget, (size_t)circuit->outside + 2, sizeof(uint32_t));
  circuit->in_rows = budget_alloc(budget, (size_t)circuit->outside + 2, sizeof(uint32_t));
  circuit->edges = budget_alloc(budget, edges, sizeof(CircuitEdge));
  circuit->in_edges = budget_alloc(budget, edges, sizeof(uint32_t));
  circuit->checked = bitset_new(budget, circuit_pair(circuit, pairs->state_count, 0));
  circuit->failed = bitset_new(budget, circuit_pair(circuit, pairs->state_count, 0));
  if (!circuit->rows || !circuit->in_rows || !circuit->edges || !circuit->in_edges ||
      !circuit->checked || !circuit->failed)
    return false;
  return add_edges(circuit) && mark_inner_edges(circuit);
}

void circuit_clear(Circuit *circuit) {
  budget_free(circuit->budget, circuit->rows);
  budget_free(circuit->budget, circuit->in_rows);
  budget_free(circuit->budget, circuit->edges);
  budget_free(circuit->budget, circuit->in_edges);
  budget_free(circuit->budget, circuit->checked);
  budget_free(circuit->budget, circuit->failed);
}

uint32_t circuit_edge_to(const Circuit *circuit, uint32_t edge, StateId target) {
  const CircuitEdge *edges = circuit->edges;
  if (edges[edge].target != target)
    edge = edges[edge].first + (edges[edge].source == circuit->outside ? target : 0);
  while (edges[edge].target != target)
    edge++;
  return edge;
}

void circuit_see(Circuit *circuit, uint32_t edge, StateId target) {
  CircuitEdge *taken = &circuit->edges[circuit_edge_to(circuit, edge, target)];
  if (taken->choice && !taken->seen) {
    taken->blocked = false;
    circuit->openings++;
  }
  taken->seen = true;
}

bool circuit_add_refusals(const Circuit *circuit, StateId state, Strides *strides) {
  const CircuitEdge *edge = &circuit->edges[circuit->rows[state]];
  for (uint32_t instance = 0; instance < circuit->pairs->instance_count; instance++) {
    while (edge->instance < instance) // the idle edge stops this
      edge++;
    if (edge->instance != instance &&
        !bitset_has(circuit->failed, circuit_pair(circuit, state, instance)) &&
        !vector_push(circuit->budget, strides, (Stride){state, instance, NO_EDGE}))
      return false;
  }
  return true;
}

bool circuit_add_strides(const Circuit *circuit, const Stride *more, size_t count,
                         Strides *strides) {
  if (!vector_reserve(circuit->budget, strides, strides->count + count))
    return false;
  if (count)
    memcpy(strides->items + strides->count, more, count * sizeof *more);
  strides->count += count;
  return true;
}
