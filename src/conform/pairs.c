#include "conform/pairs.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static int compare_edges(const void *left, const void *right) {
  const PairEdge *a = left;
  const PairEdge *b = right;
  if (a->instance != b->instance)
    return a->instance < b->instance ? -1 : 1;
  return (a->action > b->action) - (a->action < b->action);
}

// `numbers` holds, by id, one more than a state's number, or 0 if it has none yet.
static StateId number_of(Pairs *pairs, StateId *numbers, StateId id, StateId parent) {
  if (!numbers[id]) {
    pairs->ids[pairs->known_count] = id;
    pairs->parents[pairs->known_count] = parent;
    numbers[id] = ++pairs->known_count;
  }
  return numbers[id] - 1;
}

static void add_row(Pairs *pairs, StateId *numbers, StateId state, const uint32_t *instance_of) {
  const Graph *graph = space_graph(pairs->space);
  assert(pairs->ids[state] < graph->expanded);
  uint64_t first = graph_first_edge(graph, pairs->ids[state]);
  uint64_t end = first + graph_degree(graph, pairs->ids[state]);
  PairEdge *row = pairs->edges + pairs->rows[state];
  size_t count = 0;
  bool sorted = true;
  for (uint64_t edge = first; edge < end && graph->actions[edge] != NO_ACTION; edge++, count++) {
    uint32_t action = graph->actions[edge];
    assert(instance_of[action] != NO_INSTANCE);
    row[count] = (PairEdge){instance_of[action], action,
                            number_of(pairs, numbers, graph->targets[edge], state)};
    sorted = sorted && (!count || row[count - 1].instance <= row[count].instance);
  }
  if (!sorted)
    qsort(row, count, sizeof *row, compare_edges);
  pairs->rows[state + 1] = pairs->rows[state] + count;
}

// Ids and numbers both go level by level, so the first states by number are among the ids up to the
// end of the same level.
static uint64_t most_edges(const Pairs *pairs) {
  const Graph *graph = space_graph(pairs->space);
  if (pairs->state_count == graph->expanded)
    return graph->edges;
  uint32_t level = space_level(pairs->space, pairs->state_count);
  uint64_t edges = 0;
  for (StateId id = 0; id < graph->expanded && space_level(pairs->space, id) <= level; id++)
    edges += graph_degree(graph, id);
  return edges;
}

bool pairs_build(Pairs *pairs, Space *space, const uint32_t *instance_of_action,
                 uint32_t most_states) {
  Budget *budget = pairs->model->budget;
  const Graph *graph = space_graph(space);
  pairs->space = space;
  pairs->start_count = graph->roots;
  pairs->state_count = MIN(graph->expanded, most_states);
  uint64_t edges = most_edges(pairs);
  size_t known = MIN(graph->states, graph->roots + edges);
  pairs->rows = budget_alloc(budget, (size_t)pairs->state_count + 1, sizeof *pairs->rows);
  pairs->edges = budget_alloc(budget, edges, sizeof *pairs->edges);
  pairs->parents = budget_alloc(budget, known, sizeof *pairs->parents);
  pairs->ids = budget_alloc(budget, known, sizeof *pairs->ids);
  pairs->scratch =
      budget_alloc(budget, 2 * (size_t)model_slot_count(pairs->model), sizeof(int64_t));
  StateId *numbers = budget_alloc(budget, graph->states, sizeof *numbers);
  bool good =
      pairs->rows && pairs->edges && pairs->parents && pairs->ids && pairs->scratch && numbers;
  for (StateId root = 0; good && root < graph->roots; root++)
    number_of(pairs, numbers, root, NO_STATE);
  for (StateId state = 0; good && state < pairs->state_count; state++) {
    add_row(pairs, numbers, state, instance_of_action);
    good = pairs_may_go_on(pairs, state);
  }
  budget_free(budget, numbers);
  return good;
}

void pairs_clear(Pairs *pairs) {
  Budget *budget = pairs->model->budget;
  budget_free(budget, pairs->rows);
  budget_free(budget, pairs->edges);
  budget_free(budget, pairs->parents);
  budget_free(budget, pairs->ids);
  budget_free(budget, pairs->sorted_starts);
  budget_free(budget, pairs->scratch);
}

PairEdges pairs_answers(const Pairs *pairs, StateId state, uint32_t instance) {
  PairEdges row = pairs_edges(pairs, state);
  uint32_t first = 0;
  for (uint32_t high = row.count; first < high;) {
    uint32_t middle = first + (high - first) / 2;
    if (row.items[middle].instance < instance)
      first = middle + 1;
    else
      high = middle;
  }
  uint32_t end = first;
  while (end < row.count && row.items[end].instance == instance)
    end++;
  return (PairEdges){row.items + first, end - first};
}

void pairs_values(const Pairs *pairs, StateId state, int64_t *values) {
  assert(state < pairs->known_count);
  space_values(pairs->space, pairs->ids[state], values);
}

// Any order will do, as long as it is always the same.
static int compare_with(const Pairs *pairs, StateId state, const int64_t *values) {
  pairs_values(pairs, state, pairs->scratch);
  return memcmp(pairs->scratch, values, model_slot_count(pairs->model) * sizeof *values);
}

typedef struct Sorting {
  const Pairs *pairs;
  uint32_t comparisons;
  bool spent; // all starts then count as equal, which ends the sort soon
} Sorting;

static int compare_starts(const void *left, const void *right, void *context) {
  Sorting *sorting = context;
  const Pairs *pairs = sorting->pairs;
  sorting->spent = sorting->spent || !pairs_may_go_on(pairs, sorting->comparisons++);
  if (sorting->spent)
    return 0;
  int64_t *values = pairs->scratch + model_slot_count(pairs->model);
  pairs_values(pairs, *(const StateId *)right, values);
  return compare_with(pairs, *(const StateId *)left, values);
}

bool pairs_sort_starts(Pairs *pairs) {
  pairs->sorted_starts = budget_alloc(pairs->model->budget, pairs->start_count, sizeof(StateId));
  if (!pairs->sorted_starts)
    return false;
  for (StateId start = 0; start < pairs->start_count; start++)
    pairs->sorted_starts[start] = start;
  Sorting sorting = {.pairs = pairs};
  qsort_r(pairs->sorted_starts, pairs->start_count, sizeof(StateId), compare_starts, &sorting);
  return !sorting.spent;
}

StateId pairs_find_start(const Pairs *pairs, const int64_t *values) {
  for (uint32_t low = 0, high = pairs->start_count; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    int order = compare_with(pairs, pairs->sorted_starts[middle], values);
    if (!order)
      return pairs->sorted_starts[middle];
    if (order < 0)
      low = middle + 1;
    else
      high = middle;
  }
  return NO_STATE;
}

StateId pairs_find_target(const Pairs *pairs, PairEdges edges, const int64_t *values) {
  for (uint32_t i = 0; i < edges.count; i++)
    if (!compare_with(pairs, edges.items[i].target, values))
      return edges.items[i].target;
  return NO_STATE;
}

static uint32_t action_between(const Pairs *pairs, StateId from, StateId to) {
  const PairEdge *edge = pairs_edges(pairs, from).items;
  while (edge->target != to)
    edge++;
  return edge->action;
}

const Trace *pairs_trace(const Pairs *pairs, StateId state, Arena *arena) {
  uint32_t length = space_level(pairs->space, pairs->ids[state]);
  uint32_t *actions = arena_alloc(arena, length, sizeof *actions);
  int64_t *start = arena_alloc(arena, model_slot_count(pairs->model), sizeof *start);
  if (!actions || !start)
    return NULL;
  for (uint32_t step = length; step-- > 0; state = pairs->parents[state])
    actions[step] = action_between(pairs, pairs->parents[state], state);
  pairs_values(pairs, state, start);
  return arena_copy(arena, &(Trace){start, actions, length, NO_LOOP}, 1, sizeof(Trace));
}
