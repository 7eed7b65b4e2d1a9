#include "diagram/arrange.h"

#include "diagram/arranger.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ROUNDS = 200, IDLE_ROUNDS = 12, FORCE_WORK = 10000000 };

enum { CLAUSE_WEIGHT = 4, SIFT_WORK = 25000000 };

static int64_t weight_of(const Arranger *arranger, uint32_t vertex) {
  return vertex < arranger->first_sum ? CLAUSE_WEIGHT : arranger->sum_weight;
}

static void add_link(Arranger *arranger, uint32_t slot, uint32_t vertex, bool only_counts) {
  if (only_counts) {
    arranger->firsts[slot]++;
    arranger->firsts[vertex]++;
  } else {
    arranger->links[--arranger->firsts[slot]] = vertex;
    arranger->links[--arranger->firsts[vertex]] = slot;
  }
}

static void add_links(Arranger *arranger, const StepClauses *clauses, const WeightedSum *sums,
                      bool only_counts) {
  for (uint32_t vertex = arranger->vertices; vertex-- > arranger->first_sum;) {
    WeightedSum sum = sums[vertex - arranger->first_sum];
    for (uint32_t i = 0; i < sum.count; i++)
      add_link(arranger, sum.summands[i].index, vertex, only_counts);
  }
  for (uint32_t vertex = arranger->first_sum; vertex-- > arranger->slots;) {
    StepClause clause = clauses->list.items[vertex - arranger->slots];
    for (uint32_t i = 0; i < clause.count; i++)
      add_link(arranger, clauses->effects.items[clause.first + i].slot, vertex, only_counts);
  }
}

static bool link_up(Arranger *arranger, const StepClauses *clauses, const WeightedSum *sums) {
  Arena *arena = &arranger->arena;
  size_t vertices = arranger->vertices;
  size_t links = 2 * clauses->effects.count;
  for (size_t i = 0; i < vertices - arranger->first_sum; i++)
    links += 2 * (size_t)sums[i].count;
  if (!(arranger->firsts = arena_alloc(arena, vertices + 1, sizeof(uint32_t))) ||
      !(arranger->links = arena_alloc(arena, links, sizeof(uint32_t))) ||
      !(arranger->positions = arena_alloc(arena, arranger->slots, sizeof(uint32_t))) ||
      !(arranger->distances = arena_alloc(arena, vertices, sizeof(uint32_t))) ||
      !(arranger->queue = arena_alloc(arena, vertices, sizeof(uint32_t))) ||
      !(arranger->scores = arena_alloc(arena, vertices + 2, sizeof(int64_t))) ||
      !(arranger->stages = arena_alloc(arena, vertices, 1)) ||
      !(arranger->ranks = arena_alloc(arena, arranger->slots, sizeof(RankedVertex))) ||
      !vector_reserve(arena->budget, &arranger->front, links + vertices))
    return false;
  add_links(arranger, clauses, sums, true);
  for (size_t i = 1; i <= vertices; i++)
    arranger->firsts[i] += arranger->firsts[i - 1];
  add_links(arranger, clauses, sums, false);
  arranger->work += (links + vertices) * 4 * LINK_COST;
  return true;
}

// The weighted sum of the spans. `tilt` is positive if they lie nearer the top than the bottom.
static uint64_t measure(Arranger *arranger, const uint32_t *order, int64_t *tilt) {
  for (uint32_t i = 0; i < arranger->slots; i++)
    arranger->positions[order[i]] = i;
  uint64_t span = 0;
  *tilt = 0;
  for (uint32_t clause = arranger->slots; clause < arranger->vertices; clause++) {
    Range range = RANGE_EMPTY;
    EACH_LINK(arranger, clause, slot)
    range = range_hull(range, (Range){arranger->positions[*slot], arranger->positions[*slot]});
    if (!range_is_empty(range)) {
      span += (uint64_t)((range.hi - range.lo) * weight_of(arranger, clause));
      *tilt += range.hi + range.lo + 1 - arranger->slots;
    }
  }
  return span;
}

static int compare_vertices(const void *left, const void *right) {
  const RankedVertex *a = left;
  const RankedVertex *b = right;
  return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                          : (a->vertex > b->vertex) - (a->vertex < b->vertex);
}

static void take_ranks(Arranger *arranger, uint32_t *order) {
  qsort(arranger->ranks, arranger->slots, sizeof(RankedVertex), compare_vertices);
  for (uint32_t i = 0; i < arranger->slots; i++)
    order[i] = arranger->ranks[i].vertex;
}

// Moves each slot to the mean of its clauses' centres.
static void pull(Arranger *arranger, uint32_t *order) {
  enum { SCALE = 1024 };
  for (uint32_t vertex = arranger->vertices; vertex-- > 0;) {
    bool is_slot = vertex < arranger->slots;
    int64_t sum = 0;
    int64_t weights = 0;
    EACH_LINK(arranger, vertex, link) {
      int64_t weight = weight_of(arranger, *link);
      sum += weight *
             (is_slot ? arranger->scores[*link] : (int64_t)arranger->positions[*link] * SCALE);
      weights += weight;
    }
    arranger->scores[vertex] = sum / MAX(weights, 1);
    if (is_slot)
      arranger->ranks[vertex] = (RankedVertex){arranger->scores[vertex], vertex};
  }
  take_ranks(arranger, order);
  arranger->work += (uint64_t)arranger->firsts[arranger->vertices] * LINK_COST +
                    (uint64_t)arranger->slots * RANK_COST;
}

// FORCE (Aloul, Markov and Sakallah, 2003), keeping the best order that it passes.
static void force(Arranger *arranger, uint32_t *order) {
  uint32_t *trial = arranger->queue;
  int64_t tilt = 0;
  uint64_t best = measure(arranger, order, &tilt);
  uint64_t most_work = arranger->work + FORCE_WORK;
  for (int round = 0, idle = 0;
       round < MOST_ROUNDS && idle < IDLE_ROUNDS && arranger->work < most_work; round++, idle++) {
    pull(arranger, trial);
    uint64_t span = measure(arranger, trial, &tilt);
    if (span < best) {
      best = span;
      idle = 0;
      memcpy(order, trial, arranger->slots * sizeof *order);
    }
  }
}

// The gap among the other slots in which this one makes the spans least. A span that covers a gap
// grows by one, and a span of the slot's own grows until it does.
static uint32_t best_gap(Arranger *arranger, uint32_t slot) {
  int64_t *bends = arranger->scores; // second differences of the cost, by gap
  uint32_t home = arranger->positions[slot];
  memset(bends, 0, (arranger->slots + 2) * sizeof *bends);
  for (uint32_t vertex = arranger->slots; vertex < arranger->vertices; vertex++) {
    Range range = RANGE_EMPTY;
    bool own = false;
    EACH_LINK(arranger, vertex, link) {
      int64_t position = arranger->positions[*link] - (arranger->positions[*link] > home);
      own |= *link == slot;
      range = *link == slot ? range : range_hull(range, (Range){position, position});
    }
    if (range_is_empty(range))
      continue;
    int64_t weight = weight_of(arranger, vertex);
    bends[own ? 0 : range.lo + 2] -= weight;
    bends[range.lo + 1] += weight;
    bends[range.hi + 1] -= own ? 0 : weight;
    bends[range.hi + 2] += weight;
  }
  arranger->work += (uint64_t)arranger->firsts[arranger->vertices] * 2;
  uint32_t best = 0;
  int64_t least = INT64_MAX;
  int64_t slope = 0;
  int64_t cost = 0;
  for (uint32_t gap = 0; gap < arranger->slots; gap++) {
    slope += bends[gap];
    cost += slope;
    if (cost < least || (cost == least && gap == home)) {
      least = cost;
      best = gap;
    }
  }
  return best;
}

// Moves one slot after another to its best gap, while that helps.
static void sift(Arranger *arranger, uint32_t *order) {
  int64_t tilt = 0;
  measure(arranger, order, &tilt);
  uint64_t most_work = arranger->work + SIFT_WORK;
  for (uint32_t slot = 0, quiet = 0; quiet < arranger->slots && arranger->work < most_work;
       slot = (slot + 1) % arranger->slots) {
    uint32_t gap = best_gap(arranger, slot);
    uint32_t at = arranger->positions[slot];
    quiet = at == gap ? quiet + 1 : 0;
    for (; at != gap; at += at < gap ? 1 : -1) {
      order[at] = order[at < gap ? at + 1 : at - 1];
      arranger->positions[order[at]] = at;
    }
    order[gap] = slot;
    arranger->positions[slot] = gap;
  }
}

// Brings the slots of each conserved sum together, where they lie on average. A slot goes with the
// smallest sum that has it, since a process's own places make a smaller one than a lock's.
static void gather(Arranger *arranger, uint32_t *order) {
  int64_t tilt = 0;
  measure(arranger, order, &tilt);
  uint32_t *units = arranger->queue;
  uint32_t *sizes = arranger->distances;
  int64_t *totals = arranger->scores;
  memset(sizes, 0, arranger->vertices * sizeof *sizes);
  memset(totals, 0, arranger->vertices * sizeof *totals);
  for (uint32_t slot = 0; slot < arranger->slots; slot++) {
    units[slot] = slot;
    EACH_LINK(arranger, slot, link) {
      if (*link >= arranger->first_sum &&
          (units[slot] == slot ||
           vertex_degree(arranger, *link) < vertex_degree(arranger, units[slot])))
        units[slot] = *link;
    }
    sizes[units[slot]]++;
    totals[units[slot]] += arranger->positions[slot];
  }
  for (uint32_t slot = 0; slot < arranger->slots; slot++) {
    uint32_t unit = units[slot];
    int64_t key = (totals[unit] / sizes[unit] * arranger->vertices + unit) * arranger->slots;
    arranger->ranks[slot] = (RankedVertex){key + arranger->positions[slot], slot};
  }
  take_ranks(arranger, order);
}

bool arrange_slots(const StepClauses *clauses, const WeightedSums *sums, uint32_t slots,
                   unsigned method, uint32_t *order, uint64_t *span, uint64_t *work) {
  static const struct {
    int64_t sloan_weight; // 0 for the order of declaration
    bool forces;
    int64_t sum_weight; // of all the sums, where all the clauses have 2
    bool gathers;
  } methods[ARRANGEMENTS] = {{0, false, 0, false}, {0, true, 0, false},   {4, false, 0, false},
                             {4, true, 0, false},  {0, true, 8, false},   {4, true, 2, true},
                             {4, true, 2, false},  {32, false, 1, false}, {1, true, 0, false}};
  uint32_t count = (uint32_t)clauses->list.count;
  uint32_t sum_count = methods[method].sum_weight ? (uint32_t)MIN(sums->list.count, slots) : 0;
  Arranger arranger = {{.budget = clauses->budget},
                       slots,
                       slots + count,
                       slots + count + sum_count,
                       .sum_weight = 1 + methods[method].sum_weight * CLAUSE_WEIGHT * count / 2 /
                                             MAX(sum_count, 1)};
  bool ok = link_up(&arranger, clauses, sums->list.items);
  if (ok) {
    for (uint32_t i = 0; i < slots; i++)
      order[i] = i;
    if (methods[method].sloan_weight)
      sloan_order(&arranger, methods[method].sloan_weight, order);
    if (methods[method].forces)
      force(&arranger, order);
    if (method >= QUICK_ARRANGEMENTS)
      sift(&arranger, order);
    if (methods[method].gathers)
      gather(&arranger, order);
    arranger.vertices = arranger.first_sum;

    // Saturation does best when clauses start low.
    int64_t tilt = 0;
    *span = measure(&arranger, order, &tilt);
    for (uint32_t slot = 0; tilt > 0 && slot < slots; slot++)
      order[slots - 1 - arranger.positions[slot]] = slot;
  }
  *work += arranger.work;
  vector_free(clauses->budget, &arranger.front);
  arena_clear(&arranger.arena);
  return ok;
}
