#include "equation/fence.h"

#include "equation/pile_form.h"

#include <stdlib.h>

// A sum is scaled before invariants are taken off it, so that their factors may be fractions.
enum { SCALE = 12, HEAVIEST_FACTOR = 1 << 30, LAWS_A_PILE = 24, PASSES = 2, FIRST_STEPS = 1 << 16 };

typedef struct PileLaw {
  WeightedSum sum;
  int64_t total;
  uint64_t applied; // the time at which it last narrowed its piles
  uint64_t tried;   // the pass in which it was last taken off a sum
} PileLaw;

typedef struct FencedPile {
  Range range;
  int64_t factor; // in the sum in hand
  bool listed;
  IndexVector laws;
} FencedPile;

typedef struct Narrowed {
  uint32_t pile;
  Range before;
  uint64_t time;
} Narrowed;

struct Fence {
  Budget *budget;
  Arena arena;
  FencedPile *piles;
  size_t pile_count;
  VECTOR(PileLaw) laws;
  VECTOR(Narrowed) trail;
  IndexVector listed; // the piles of the sum in hand
  uint64_t time, pass, work, limit;
};

// The most that a sum can be: `finite`, unless some summands are `endless`.
typedef struct Ceiling {
  int64_t endless;
  __int128 finite;
} Ceiling;

// Adds a summand, or with `times` -1 takes it out again.
static void raise_ceiling(Ceiling *ceiling, int64_t weight, Range range, int times) {
  int64_t end = weight > 0 ? range.hi : range.lo;
  if (end == INT64_MAX || end == INT64_MIN)
    ceiling->endless += weight ? times : 0;
  else
    ceiling->finite += (__int128)(weight * times) * end;
}

static __int128 floor_quotient(__int128 number, int64_t divisor) {
  return divisor == 1 ? number : number / divisor - (number % divisor < 0);
}

static bool fits(__int128 number) {
  return number > INT64_MIN && number < INT64_MAX;
}

static bool narrow(Fence *fence, uint32_t pile, Range range) {
  Range *now = &fence->piles[pile].range;
  range = range_meet(range, *now);
  if (range_is_empty(range))
    return false;
  if (!range_covers(range, *now) &&
      vector_push(fence->budget, &fence->trail, (Narrowed){pile, *now, ++fence->time}))
    *now = range;
  return true;
}

// Narrows each pile by `sign * sum >= least`.
static bool require(Fence *fence, WeightedSum sum, int sign, __int128 least) {
  Ceiling all = {0};
  uint64_t widest = 0;
  int64_t heaviest = 0;
  fence->work += sum.count;
  for (uint32_t i = 0; i < sum.count; i++) {
    Range range = fence->piles[sum.summands[i].index].range;
    raise_ceiling(&all, sign * sum.summands[i].weight, range, 1);
    widest = MAX(widest, (uint64_t)range.hi - (uint64_t)range.lo);
    heaviest = MAX(heaviest, llabs(sum.summands[i].weight));
  }
  if (!all.endless && (all.finite < least || all.finite - least >= (__int128)widest * heaviest))
    return all.finite >= least;
  for (uint32_t i = 0; all.endless < 2 && i < sum.count; i++) {
    int64_t weight = sign * sum.summands[i].weight;
    Range range = fence->piles[sum.summands[i].index].range;
    if (range.lo == range.hi)
      continue;
    Ceiling others = all;
    raise_ceiling(&others, weight, range, -1);
    __int128 end = floor_quotient(others.finite - least, llabs(weight));
    if (!others.endless && fits(end) &&
        !narrow(fence, sum.summands[i].index,
                weight > 0 ? (Range){(int64_t)-end, INT64_MAX} : (Range){INT64_MIN, (int64_t)end}))
      return false;
  }
  return true;
}

static bool confine(Fence *fence, WeightedSum sum, Range range) {
  return (range.lo == INT64_MIN || require(fence, sum, 1, range.lo)) &&
         (range.hi == INT64_MAX || require(fence, sum, -1, -(__int128)range.hi));
}

static bool apply(Fence *fence, PileLaw *law) {
  bool possible = confine(fence, law->sum, (Range){law->total, law->total});
  law->applied = fence->time;
  return possible;
}

static bool propagate(Fence *fence, size_t next) {
  for (; next < fence->trail.count && fence->work < fence->limit; next++) {
    Narrowed change = fence->trail.items[next];
    const IndexVector *laws = &fence->piles[change.pile].laws;
    fence->work += laws->count / 4;
    for (size_t i = 0; i < laws->count; i++) {
      PileLaw *law = &fence->laws.items[laws->items[i]];
      if (law->applied < change.time && !apply(fence, law))
        return false;
    }
  }
  return true;
}

bool fence_assume(Fence *fence, WeightedSum sum, Range range) {
  size_t mark = fence->trail.count;
  return confine(fence, sum, range) && propagate(fence, mark);
}

static void add_multiple(Fence *fence, WeightedSum sum, int64_t times) {
  for (uint32_t i = 0; i < sum.count; i++) {
    FencedPile *pile = &fence->piles[sum.summands[i].index];
    pile->factor += times * sum.summands[i].weight;
    if (!pile->listed)
      fence->listed.items[fence->listed.count++] = sum.summands[i].index;
    pile->listed = true;
  }
}

// Puts the law's total in place of its sum, so many times, if that lowers the ceiling.
static void try_law(Fence *fence, const PileLaw *law, int64_t times, Ceiling *ceiling) {
  Ceiling after = {ceiling->endless, ceiling->finite + (__int128)times * law->total};
  fence->work += law->sum.count;
  for (uint32_t i = 0; i < law->sum.count; i++) {
    const FencedPile *pile = &fence->piles[law->sum.summands[i].index];
    int64_t factor = pile->factor - times * law->sum.summands[i].weight;
    if (llabs(factor) > HEAVIEST_FACTOR)
      return;
    raise_ceiling(&after, pile->factor, pile->range, -1);
    raise_ceiling(&after, factor, pile->range, 1);
  }
  if (after.endless < ceiling->endless ||
      (after.endless == ceiling->endless && after.finite < ceiling->finite)) {
    *ceiling = after;
    add_multiple(fence, law->sum, -times);
  }
}

// The best multiple is one that cancels a pile, so the first of those in each direction are tried.
static void lower_by(Fence *fence, PileLaw *law, Ceiling *ceiling) {
  int64_t last[2] = {0, 0};
  unsigned tries = 0;
  law->tried = fence->pass;
  fence->work += law->sum.count / 4;
  for (uint32_t i = 0; i < law->sum.count && tries < 4; i++) {
    int64_t factor = fence->piles[law->sum.summands[i].index].factor;
    int64_t times = factor ? factor / law->sum.summands[i].weight : 0;
    if (!times || times == last[times > 0])
      continue;
    last[times > 0] = times;
    tries++;
    try_law(fence, law, times, ceiling);
  }
}

// Coordinate descent on the dual of the linear program: any multiples give a true bound.
static int64_t greatest(Fence *fence, WeightedSum sum, int sign) {
  Ceiling ceiling = {0};
  add_multiple(fence, sum, (int64_t)sign * SCALE);
  for (uint32_t i = 0; i < sum.count; i++) {
    const FencedPile *pile = &fence->piles[sum.summands[i].index];
    raise_ceiling(&ceiling, pile->factor, pile->range, 1);
  }
  fence->work += sum.count;
  for (unsigned pass = 0; sum.count > 1 && pass < PASSES; pass++) {
    fence->pass++;
    for (size_t i = 0, end = fence->listed.count; i < end && fence->work < fence->limit; i++) {
      const FencedPile *pile = &fence->piles[fence->listed.items[i]];
      for (size_t k = 0; pile->factor && k < pile->laws.count; k++)
        if (fence->laws.items[pile->laws.items[k]].tried != fence->pass)
          lower_by(fence, &fence->laws.items[pile->laws.items[k]], &ceiling);
    }
  }
  while (fence->listed.count) {
    FencedPile *pile = &fence->piles[fence->listed.items[--fence->listed.count]];
    pile->factor = 0;
    pile->listed = false;
  }
  __int128 most = floor_quotient(ceiling.finite, SCALE);
  return ceiling.endless || !fits(most) ? INT64_MAX : (int64_t)most;
}

Range fence_range(Fence *fence, WeightedSum sum) {
  int64_t below = greatest(fence, sum, -1);
  return (Range){below == INT64_MAX ? INT64_MIN : -below, greatest(fence, sum, 1)};
}

// One whose piles all have their fill of laws is left out.
static bool add_law(Fence *fence, const TokenNet *net, WeightedSum sum) {
  __int128 total = 0;
  bool wanted = false;
  for (uint32_t i = 0; i < sum.count; i++) {
    if (llabs(sum.summands[i].weight) > HEAVIEST_SUMMAND)
      return true;
    total += (__int128)sum.summands[i].weight * net->piles.items[sum.summands[i].index].start;
    wanted |= fence->piles[sum.summands[i].index].laws.count < LAWS_A_PILE;
  }
  if (!wanted || !fits(total))
    return true;
  for (uint32_t i = 0; i < sum.count; i++)
    if (!vector_push(fence->budget, &fence->piles[sum.summands[i].index].laws,
                     (uint32_t)fence->laws.count))
      return false;
  return vector_push(fence->budget, &fence->laws, (PileLaw){.sum = sum, .total = (int64_t)total});
}

static bool is_positive(WeightedSum sum) {
  for (uint32_t i = 0; i < sum.count; i++)
    if (sum.summands[i].weight < 0)
      return false;
  return true;
}

static bool find_laws(Fence *fence, const TokenNet *net) {
  Equations equations = {.budget = fence->budget, .unknowns = (uint32_t)net->piles.count};
  WeightedSums positive = {0};
  WeightedSums basis = {0};
  bool ok = true;
  for (size_t i = 0; ok && i < net->transfers.count; i++) {
    const Transfer *transfer = &net->transfers.items[i];
    ok = equations_add(&equations, transfer->pile, transfer->change) &&
         (i + 1 < net->moves.items[transfer->move].end || equations_close(&equations));
  }
  ok = ok && nullspace_positive(&equations, &fence->arena, &positive) &&
       nullspace_basis(&equations, &fence->arena, &basis);
  for (size_t i = 0; ok && i < positive.list.count; i++)
    ok = add_law(fence, net, positive.list.items[i]);
  for (size_t i = 0; ok && i < basis.list.count; i++)
    ok = (positive.complete && is_positive(basis.list.items[i])) ||
         add_law(fence, net, basis.list.items[i]);
  equations_clear(&equations);
  vector_free(fence->budget, &positive.list);
  vector_free(fence->budget, &basis.list);
  return ok;
}

// A pile that no move adds to, or takes from, is bounded by its start.
static Range first_range(const TokenNet *net, const Pile *pile) {
  Range range = {pile->start, pile->start};
  for (size_t i = 0; i < pile->transfers.count; i++) {
    const Transfer *transfer = &net->transfers.items[pile->transfers.items[i]];
    if (transfer->change > 0)
      range.hi = INT64_MAX;
    else if (transfer->change < 0)
      range.lo = pile->tokens.lo ? INT64_MIN : MIN(range.lo, transfer->need + transfer->change);
  }
  return range_meet(range, pile->tokens);
}

Fence *fence_new(const TokenNet *net) {
  Budget *budget = net->model->budget;
  Fence *fence = budget_alloc(budget, 1, sizeof *fence);
  if (!fence)
    return NULL;
  *fence = (Fence){.budget = budget,
                   .arena = {.budget = budget},
                   .piles = budget_alloc(budget, net->piles.count, sizeof(FencedPile))};
  fence->pile_count = fence->piles ? net->piles.count : 0;
  if (!fence->piles || !vector_reserve(budget, &fence->listed, fence->pile_count) ||
      !find_laws(fence, net)) {
    fence_free(fence);
    return NULL;
  }
  for (size_t i = 0; i < fence->pile_count; i++)
    fence->piles[i].range = first_range(net, &net->piles.items[i]);
  for (size_t i = 0; i < fence->laws.count; i++)
    apply(fence, &fence->laws.items[i]);
  fence_allow(fence, FIRST_STEPS + 2 * fence->work);
  propagate(fence, 0);
  return fence;
}

void fence_free(Fence *fence) {
  if (!fence)
    return;
  Budget *budget = fence->budget;
  for (size_t i = 0; i < fence->pile_count; i++)
    vector_free(budget, &fence->piles[i].laws);
  budget_free(budget, fence->piles);
  vector_free(budget, &fence->laws);
  vector_free(budget, &fence->trail);
  vector_free(budget, &fence->listed);
  arena_clear(&fence->arena);
  budget_free(budget, fence);
}

uint64_t fence_work(const Fence *fence) {
  return fence->work;
}

void fence_allow(Fence *fence, uint64_t more) {
  fence->limit = fence->work + more;
}

size_t fence_mark(const Fence *fence) {
  return fence->trail.count;
}

void fence_undo(Fence *fence, size_t mark) {
  while (fence->trail.count > mark) {
    Narrowed change = fence->trail.items[--fence->trail.count];
    fence->piles[change.pile].range = change.before;
  }
}
