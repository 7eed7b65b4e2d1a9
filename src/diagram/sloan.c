// Sloan's numbering, as arranger.h declares it.
#include "diagram/arranger.h"

// Gives the vertices of a component their distances from the source, plus one, and returns a
// farthest one of least degree.
static uint32_t spread(Arranger *arranger, uint32_t source, bool keeps) {
  uint32_t *distances = arranger->distances;
  uint32_t count = 1;
  uint32_t far = arranger->queue[0] = source;
  distances[source] = 1;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t vertex = arranger->queue[i];
    if (distances[vertex] > distances[far] ||
        vertex_degree(arranger, vertex) < vertex_degree(arranger, far))
      far = vertex;
    arranger->work += (uint64_t)(vertex_degree(arranger, vertex) + 1) * LINK_COST;
    EACH_LINK(arranger, vertex, link)
    if (!distances[*link]) {
      distances[*link] = distances[vertex] + 1;
      arranger->queue[count++] = *link;
    }
  }
  for (uint32_t i = 0; !keeps && i < count; i++)
    distances[arranger->queue[i]] = 0;
  return far;
}

enum { STAGE_OUTSIDE, STAGE_FRONT, STAGE_NUMBERED };

// A vertex's score counts those of its neighbours, and itself, that have left the outside.
static void favour(Arranger *arranger, uint32_t vertex, int64_t weight) {
  int64_t growth = vertex_degree(arranger, vertex) + 1 - ++arranger->scores[vertex];
  if (arranger->stages[vertex] == STAGE_NUMBERED)
    return;
  int64_t rank = weight * growth - 2 * (int64_t)arranger->distances[vertex] + INT32_MAX;
  heap_push(arranger->arena.budget, &arranger->front, (uint64_t)rank << 32 | vertex);
  arranger->work += RANK_COST;
}

static void enter_front(Arranger *arranger, uint32_t vertex, int64_t weight) {
  if (arranger->stages[vertex] != STAGE_OUTSIDE)
    return;
  arranger->stages[vertex] = STAGE_FRONT;
  favour(arranger, vertex, weight);
  EACH_LINK(arranger, vertex, link)
  favour(arranger, *link, weight);
}

void sloan_order(Arranger *arranger, int64_t weight, uint32_t *order) {
  for (uint32_t seed = 0; seed < arranger->slots; seed++) {
    if (arranger->distances[seed])
      continue;
    uint32_t end = spread(arranger, spread(arranger, seed, false), false);
    enter_front(arranger, spread(arranger, end, true), weight);
    while (arranger->front.count) {
      uint32_t vertex = (uint32_t)heap_pop(&arranger->front);
      if (arranger->stages[vertex] == STAGE_NUMBERED)
        continue;
      enter_front(arranger, vertex, weight);
      arranger->stages[vertex] = STAGE_NUMBERED;
      if (vertex < arranger->slots)
        *order++ = vertex;
      EACH_LINK(arranger, vertex, link)
      enter_front(arranger, *link, weight);
    }
  }
}
