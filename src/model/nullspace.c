// Both methods start with a row for each unknown, and take one equation at a time, replacing the
// rows that break it by combinations that do not. Gauss combines one of them with each other one.
// Farkas combines those of opposite signs (Martinez and Silva, 1982), and keeps a combination only
// if no other row's unknowns are among its own. The cheapest equation goes first, so that a chain
// of n unknowns is joined as a balanced tree, in time n log n.
#include "model/nullspace.h"

#include "base/order.h"
#include "model/arithmetic.h"

#include <assert.h>
#include <stdlib.h>

enum { BASE_WORK = 1 << 22, WORK_A_SUMMAND = 128, SPARE_ROWS = 1024, COST_RANKS = 65 };

// Its weights of unknowns come first. Then, at the index `unknowns + e`, comes the amount by which
// it breaks equation e. A row that has been replaced has no items.
typedef struct SparseRow {
  Summand *items;
  uint32_t count, support; // of all items, and of those for unknowns
} SparseRow;

typedef struct Elimination {
  Budget *budget;
  uint32_t unknowns;
  bool positive, complete;
  VECTOR(SparseRow) rows;
  size_t live_rows;

  // By index: the rows whose first unknown it is, or that break that equation. Some are replaced.
  IndexVector *rows_at;
  IndexVector waiting[COST_RANKS]; // equations, by the number of bits in their last known cost
  IndexVector above, below;        // the rows that break the equation in hand, by sign
  VECTOR(Summand) merged;
  uint64_t *marks, mark; // by unknown
  uint64_t work, work_limit;
} Elimination;

bool equations_add(Equations *equations, uint32_t unknown, int64_t weight) {
  assert(unknown < equations->unknowns && weight != INT64_MIN);
  return !weight ||
         vector_push(equations->budget, &equations->summands, (Summand){unknown, weight});
}

bool equations_close(Equations *equations) {
  size_t start = equations->ends.count ? equations->ends.items[equations->ends.count - 1] : 0;
  if (equations->summands.count > UINT32_MAX / 2)
    budget_exhaust_memory(equations->budget);
  else if (equations->summands.count > start)
    (void)vector_push(equations->budget, &equations->ends, (uint32_t)equations->summands.count);
  return budget_state(equations->budget) == BUDGET_LEFT;
}

void equations_clear(Equations *equations) {
  vector_free(equations->budget, &equations->summands);
  vector_free(equations->budget, &equations->ends);
}

static void forget_replaced(Elimination *el, IndexVector *list) {
  size_t kept = 0;
  for (size_t i = 0; i < list->count; i++)
    if (el->rows.items[list->items[i]].items)
      list->items[kept++] = list->items[i];
  list->count = kept;
}

static bool file_under(Elimination *el, uint32_t index, uint32_t row) {
  IndexVector *list = &el->rows_at[index];
  if (list->count == list->capacity) {
    forget_replaced(el, list);
    if (!vector_reserve(el->budget, list, 2 * list->count))
      return false;
  }
  return vector_push(el->budget, list, row);
}

static bool file_row(Elimination *el, uint32_t id) {
  SparseRow row = el->rows.items[id];
  bool ok = !el->positive || file_under(el, row.items[0].index, id);
  for (uint32_t i = row.support; ok && i < row.count; i++)
    ok = file_under(el, row.items[i].index, id);
  return ok;
}

// It has room for `size` items, and none yet.
static SparseRow *new_row(Elimination *el, size_t size) {
  Summand *items = budget_alloc(el->budget, size, sizeof *items);
  if (!items || !vector_push(el->budget, &el->rows, (SparseRow){.items = items})) {
    budget_free(el->budget, items);
    return NULL;
  }
  el->live_rows++;
  return &el->rows.items[el->rows.count - 1];
}

static void remove_rows(Elimination *el, const IndexVector *ids) {
  for (size_t i = 0; i < ids->count; i++) {
    budget_free(el->budget, el->rows.items[ids->items[i]].items);
    el->rows.items[ids->items[i]].items = NULL;
  }
  el->live_rows -= ids->count;
}

static bool add_first_rows(Elimination *el, const Equations *equations) {
  uint32_t *sizes = budget_alloc(el->budget, el->unknowns, sizeof *sizes);
  bool ok = sizes;
  for (size_t i = 0; ok && i < equations->summands.count; i++)
    sizes[equations->summands.items[i].index]++;
  for (uint32_t unknown = 0; ok && unknown < el->unknowns; unknown++) {
    SparseRow *row = new_row(el, sizes[unknown] + 1);
    ok = row != NULL;
    if (ok) {
      row->items[0] = (Summand){unknown, 1};
      row->count = row->support = 1;
    }
  }
  budget_free(el->budget, sizes);
  if (!ok || !el->rows.count)
    return ok;
  for (uint32_t equation = 0, i = 0; ok && equation < equations->ends.count; equation++) {
    for (; i < equations->ends.items[equation]; i++) {
      Summand summand = equations->summands.items[i];
      SparseRow *row = &el->rows.items[summand.index];
      row->items[row->count++] = (Summand){el->unknowns + equation, summand.weight};
    }
    ok = vector_push(el->budget, &el->waiting[0], el->unknowns + equation);
  }
  for (uint32_t id = 0; ok && id < el->unknowns; id++)
    ok = file_row(el, id);
  return ok;
}

static int64_t excess(const Elimination *el, uint32_t id, uint32_t equation) {
  SparseRow row = el->rows.items[id];
  const Summand *found = bsearch(&(Summand){.index = equation}, row.items + row.support,
                                 row.count - row.support, sizeof *found, compare_indices);
  assert(found);
  return found->weight;
}

// Leaves x * a + y * b in `merged`, which has room, in lowest terms. False on overflow.
static bool merge(Elimination *el, int64_t x, SparseRow a, int64_t y, SparseRow b) {
  int64_t divisor = 0;
  el->merged.count = 0;
  el->work += a.count + b.count;
  for (uint32_t i = 0, k = 0; i < a.count || k < b.count;) {
    uint32_t left = i < a.count ? a.items[i].index : UINT32_MAX;
    uint32_t right = k < b.count ? b.items[k].index : UINT32_MAX;
    int64_t weight = 0;
    int64_t more = 0;
    if ((left <= right && __builtin_mul_overflow(x, a.items[i++].weight, &weight)) ||
        (right <= left && __builtin_mul_overflow(y, b.items[k++].weight, &more)) ||
        __builtin_add_overflow(weight, more, &weight) || weight == INT64_MIN)
      return false;
    if (weight)
      el->merged.items[el->merged.count++] = (Summand){MIN(left, right), weight};
    divisor = divisor == 1 ? 1 : common_divisor(divisor, weight);
  }
  for (size_t i = 0; divisor > 1 && i < el->merged.count; i++)
    el->merged.items[i].weight /= divisor;
  return true;
}

// Adds the combination of two rows that meets the equation. If their signs differ, both factors
// are positive.
static bool combine(Elimination *el, uint32_t a, uint32_t b, uint32_t equation) {
  SparseRow first = el->rows.items[a];
  SparseRow second = el->rows.items[b];
  int64_t x = excess(el, b, equation);
  int64_t y = excess(el, a, equation);
  int64_t divisor = common_divisor(x, y);
  if (!vector_reserve(el->budget, &el->merged, (size_t)first.count + second.count))
    return false;
  if (!merge(el, llabs(x) / divisor, first, (x < 0 ? y : -y) / divisor, second)) {
    el->complete = false;
    return true;
  }
  SparseRow *row = new_row(el, el->merged.count);
  if (!row)
    return false;
  for (; row->count < el->merged.count; row->count++) {
    row->items[row->count] = el->merged.items[row->count];
    row->support += row->items[row->count].index < el->unknowns;
  }
  return file_row(el, (uint32_t)el->rows.count - 1);
}

static bool is_marked(Elimination *el, SparseRow row) {
  for (uint32_t i = 0; i < row.support; i++, el->work++)
    if (el->marks[row.items[i].index] != el->mark)
      return false;
  return true;
}

static bool covers_a_third_row(Elimination *el, const uint32_t pair[2]) {
  el->mark++;
  for (unsigned side = 0; side < 2; side++)
    for (uint32_t i = 0; i < el->rows.items[pair[side]].support; i++, el->work++)
      el->marks[el->rows.items[pair[side]].items[i].index] = el->mark;
  for (unsigned side = 0; side < 2; side++) {
    SparseRow row = el->rows.items[pair[side]];
    for (uint32_t i = 0; i < row.support; i++) {
      IndexVector *others = &el->rows_at[row.items[i].index];
      forget_replaced(el, others);
      for (size_t k = 0; k < others->count; k++, el->work++)
        if (others->items[k] != pair[0] && others->items[k] != pair[1] &&
            is_marked(el, el->rows.items[others->items[k]]))
          return true;
    }
  }
  return false;
}

static bool may_work(Elimination *el) {
  el->complete &= el->work < el->work_limit;
  return el->work < el->work_limit;
}

// There can be exponentially many minimal solutions. Once the rows are many, or a good part of the
// effort is gone, only the first pairs are tried, among which each row comes at least once.
static bool farkas_step(Elimination *el, uint32_t equation) {
  size_t above = el->above.count;
  size_t below = el->below.count;
  size_t most_rows = 2 * (size_t)el->unknowns + SPARE_ROWS;
  size_t longer = MAX(above, below);
  for (size_t i = 0; i < above * below && may_work(el); i++) {
    if (i >= longer && (el->live_rows > most_rows || el->work > el->work_limit / 4)) {
      el->complete = false;
      break;
    }
    size_t shifted = i % longer + i / longer;
    uint32_t pair[] = {el->above.items[above == longer ? i % longer : shifted % above],
                       el->below.items[above == longer ? shifted % below : i % longer]};
    if (!covers_a_third_row(el, pair) && !combine(el, pair[0], pair[1], equation))
      return false;
  }
  return true;
}

// A pivot of 1 keeps the numbers small, and a short one the rows.
static uint64_t pivot_cost(const Elimination *el, uint32_t id, uint32_t equation) {
  return (uint64_t)el->rows.items[id].count * (llabs(excess(el, id, equation)) == 1 ? 1 : 4);
}

static bool gauss_step(Elimination *el, uint32_t equation) {
  const IndexVector *ids = &el->rows_at[equation];
  uint32_t pivot = ids->count ? ids->items[0] : 0;
  for (size_t i = 1; i < ids->count; i++)
    if (pivot_cost(el, ids->items[i], equation) < pivot_cost(el, pivot, equation))
      pivot = ids->items[i];
  for (size_t i = 0; i < ids->count && may_work(el); i++)
    if (ids->items[i] != pivot && !combine(el, ids->items[i], pivot, equation))
      return false;
  return true;
}

// Sorts the rows that break the equation by sign, and estimates the work of replacing them.
static bool weigh(Elimination *el, uint32_t equation, uint64_t *cost) {
  IndexVector *ids = &el->rows_at[equation];
  forget_replaced(el, ids);
  el->above.count = el->below.count = 0;
  el->work += ids->count + 1;
  *cost = 0;
  for (size_t i = 0; i < ids->count; i++) {
    IndexVector *side = excess(el, ids->items[i], equation) > 0 ? &el->above : &el->below;
    if (!vector_push(el->budget, side, ids->items[i]))
      return false;
    *cost += el->rows.items[ids->items[i]].count;
  }
  size_t fewer = MIN(el->above.count, el->below.count);
  *cost *= el->positive ? fewer * fewer : ids->count > 1;
  return true;
}

static bool eliminate(Elimination *el) {
  for (unsigned rank = 0; rank < COST_RANKS; rank++) {
    IndexVector *waiting = &el->waiting[rank];
    for (size_t i = 0; i < waiting->count && may_work(el); i++) {
      uint32_t equation = waiting->items[i];
      uint64_t cost = 0;
      if ((i % 64 == 0 && budget_spent(el->budget)) || !weigh(el, equation, &cost))
        return false;
      if (cost && g_bit_storage(cost) > rank) {
        if (!vector_push(el->budget, &el->waiting[g_bit_storage(cost)], equation))
          return false;
        continue;
      }
      if (!(el->positive ? farkas_step : gauss_step)(el, equation))
        return false;
      remove_rows(el, &el->above);
      remove_rows(el, &el->below);
    }
  }
  return true;
}

// Shortest first, and then by their unknowns.
static int compare_sums(const void *left, const void *right) {
  const WeightedSum *a = left;
  const WeightedSum *b = right;
  int order = (a->count > b->count) - (a->count < b->count);
  for (uint32_t i = 0; !order && i < a->count; i++)
    order = compare_indices(&a->summands[i], &b->summands[i]);
  return order;
}

static bool keep_solutions(const Elimination *el, Arena *arena, WeightedSums *sums) {
  for (size_t id = 0; id < el->rows.count; id++) {
    SparseRow row = el->rows.items[id];
    if (!row.items || row.count > row.support)
      continue;
    Summand *summands = arena_copy(arena, row.items, row.count, sizeof *summands);
    if (!summands || !vector_push(el->budget, &sums->list, (WeightedSum){summands, row.count}))
      return false;
    for (uint32_t i = 0; row.items[0].weight < 0 && i < row.count; i++)
      summands[i].weight = -summands[i].weight;
  }
  if (sums->list.count)
    qsort(sums->list.items, sums->list.count, sizeof *sums->list.items, compare_sums);
  sums->complete = el->complete;
  return true;
}

static bool solve(const Equations *equations, bool positive, Arena *arena, WeightedSums *sums) {
  Budget *budget = equations->budget;
  size_t indices = equations->unknowns + equations->ends.count;
  Elimination el = {.budget = budget,
                    .unknowns = equations->unknowns,
                    .positive = positive,
                    .complete = true,
                    .rows_at = budget_alloc(budget, indices, sizeof *el.rows_at),
                    .marks = budget_alloc(budget, equations->unknowns, sizeof *el.marks),
                    .work_limit = BASE_WORK + WORK_A_SUMMAND * equations->summands.count};
  bool ok = el.rows_at && el.marks && add_first_rows(&el, equations) && eliminate(&el) &&
            keep_solutions(&el, arena, sums);
  for (size_t id = 0; id < el.rows.count; id++)
    budget_free(budget, el.rows.items[id].items);
  for (size_t index = 0; el.rows_at && index < indices; index++)
    vector_free(budget, &el.rows_at[index]);
  for (unsigned rank = 0; rank < COST_RANKS; rank++)
    vector_free(budget, &el.waiting[rank]);
  vector_free(budget, &el.rows);
  vector_free(budget, &el.above);
  vector_free(budget, &el.below);
  vector_free(budget, &el.merged);
  budget_free(budget, el.rows_at);
  budget_free(budget, el.marks);
  return ok;
}

bool nullspace_basis(const Equations *equations, Arena *arena, WeightedSums *sums) {
  return solve(equations, false, arena, sums);
}

bool nullspace_positive(const Equations *equations, Arena *arena, WeightedSums *sums) {
  return solve(equations, true, arena, sums);
}
