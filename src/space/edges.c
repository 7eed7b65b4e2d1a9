#include "space/edges.h"

void edges_clear(Edges *edges) {
  vector_free(edges->budget, &edges->rows);
  budget_free(edges->budget, edges->targets);
  budget_free(edges->budget, edges->actions);
}

static bool grow(Budget *budget, uint32_t **array, uint64_t capacity) {
  uint32_t *grown = budget_resize(budget, *array, capacity, sizeof **array);
  *array = grown ? grown : *array;
  return grown;
}

bool edges_make_room(Edges *edges) {
  if (edges->wanted <= edges->capacity)
    return true;
  // Room that is not used costs no memory, but it does count against the budget.
  uint64_t spare = (edges->budget->limit - edges->budget->used) / 32;
  uint64_t capacity = edges->wanted + MAX(MIN(2 * edges->wanted, spare), 1 << 14);
  if (!grow(edges->budget, &edges->targets, capacity) ||
      (edges->with_actions && !grow(edges->budget, &edges->actions, capacity)))
    return false;
  edges->capacity = capacity;
  return true;
}

static bool take_room(Edges *edges, uint64_t count, uint64_t *first) {
  *first = atomic_load_explicit(&edges->count, memory_order_relaxed);
  do {
    if (*first + count > edges->capacity) {
      atomic_store_explicit(&edges->wanted, *first + count, memory_order_relaxed);
      return false;
    }
  } while (!atomic_compare_exchange_weak(&edges->count, first, *first + count));
  return true;
}

BatchOutcome edges_append(Edges *edges, const Worker *worker) {
  const Successors *successors = &worker->successors;
  const StateId first_state = worker->batch.first;
  const uint32_t rows = worker->batch.rows;
  RowCounts next;
  successors_count_by_row(successors, rows, &next);
  uint64_t count = successors->made;
  for (uint32_t row = 0; row < rows; row++)
    count += next.of[row] == 0;
  uint64_t edge = 0;
  if (!take_room(edges, count, &edge))
    return BATCH_FULL;
  StateId *targets = edges->targets;
  unsigned lead = worker->engine->threads / 2;
  budget_look_ahead(targets, edge * sizeof *targets, (edge + count) * sizeof *targets, 2 * lead);
  budget_look_ahead(edges->rows.items, first_state * sizeof(uint64_t),
                    ((size_t)first_state + rows) * sizeof(uint64_t), lead);
  if (edges->with_actions)
    budget_look_ahead(edges->actions, edge * sizeof *targets, (edge + count) * sizeof *targets,
                      2 * lead);
  for (uint32_t row = 0; row < rows; row++) {
    uint32_t degree = (uint32_t)next.of[row];
    if (degree == 0) {
      degree = 1;
      targets[edge] = first_state + row;
      if (edges->with_actions)
        edges->actions[edge] = NO_ACTION;
    }
    edges->rows.items[first_state + row] = graph_row(edge, degree);
    next.of[row] = edge;
    edge += degree;
  }
  if (edges->with_actions)
    successors_deal_with_actions(successors, &next, targets, edges->actions);
  else
    successors_deal(successors, &next, targets);
  return BATCH_DONE;
}
