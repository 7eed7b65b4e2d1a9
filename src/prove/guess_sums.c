#include "prove/guess_sums.h"

#include "base/hash.h"
#include "model/arithmetic.h"
#include "model/bounds.h"
#include "model/conserved.h"
#include "model/footprint.h"

enum { SPARE_POSITIVE = 256, MOST_CASES = 64 };

// That the slot lies in the range, as one guess for each side that says more than its type.
static bool add_range(Model *model, uint32_t slot, Range range, IndexVector *guesses) {
  Terms *terms = model->terms;
  Range type = terms_slot_range(terms, slot);
  if (range_is_empty(range) || range_covers(range, type))
    return true;
  Term value = term_slot(terms, slot);
  Term lo = term_constant(terms, range.lo);
  Term hi = term_constant(terms, range.hi);
  if (lo == hi)
    return vector_push(model->budget, guesses, term_binary(terms, TERM_EQUAL, value, lo));
  return (range.lo <= type.lo ||
          vector_push(model->budget, guesses, term_at_most(terms, lo, value))) &&
         (range.hi >= type.hi ||
          vector_push(model->budget, guesses, term_at_most(terms, value, hi)));
}

bool guess_ranges(Model *model, IndexVector *guesses) {
  Bounds *bounds = bounds_new(model);
  bool ok = bounds;
  for (uint32_t slot = 0; ok && slot < model_slot_count(model); slot++)
    ok = add_range(model, slot, bounds_range(bounds, term_slot(model->terms, slot)), guesses);
  bounds_free(bounds);
  return ok;
}

bool guess_add_equation(Model *model, WeightedSum sum, const Term *parts, int64_t total,
                        IndexVector *guesses) {
  Terms *terms = model->terms;
  Term *products = budget_alloc(model->budget, sum.count, sizeof *products);
  if (!products)
    return false;
  Term sides[2];
  for (unsigned side = 0; side < 2; side++) {
    size_t count = 0;
    for (uint32_t i = 0; i < sum.count; i++) {
      Summand summand = sum.summands[i];
      if ((summand.weight < 0) == side)
        products[count++] = term_binary(
            terms, TERM_MULTIPLY, parts ? parts[summand.index] : term_slot(terms, summand.index),
            term_constant(terms, side ? -summand.weight : summand.weight));
    }
    sides[side] = term_join(terms, TERM_ADD, products, count);
  }
  budget_free(model->budget, products);
  Term right = term_binary(terms, TERM_ADD, sides[1], term_constant(terms, total));
  return vector_push(model->budget, guesses, term_binary(terms, TERM_EQUAL, sides[0], right));
}

static bool add_conserved(Model *model, const Conserved *conserved, const WeightedSums *sums,
                          size_t most, IndexVector *guesses) {
  for (size_t i = 0; i < MIN(sums->list.count, most); i++) {
    int64_t total = 0;
    if (conserved_total(conserved, sums->list.items[i], &total) &&
        !guess_add_equation(model, sums->list.items[i], NULL, total, guesses))
      return false;
  }
  return true;
}

// The basis says it all, but sums with no negative weight are easier to read.
bool guess_conserved(Model *model, IndexVector *guesses) {
  Conserved conserved;
  bool ok = conserved_find(model, &conserved) &&
            add_conserved(model, &conserved, &conserved.positive,
                          conserved.basis.list.count + SPARE_POSITIVE, guesses) &&
            add_conserved(model, &conserved, &conserved.basis, SIZE_MAX, guesses);
  conserved_clear(&conserved);
  return ok;
}

// The unknowns of the sample's equations. A slot of few values that is no counter has one for each
// value but its first in the sample, which is 1 where it has that value. Any other slot has one.
typedef struct Quantities {
  const StateSample *sample;
  IndexVector terms;
  uint32_t *first; // by slot, and one more
  uint64_t *cases; // by slot: the values that have an unknown, as bits from its least; or 0
} Quantities;

// Marks with 1 the slots that some action adds a constant to.
static void mark_counters(const Model *model, uint64_t *marks) {
  for (size_t i = 0; i < model->actions.count; i++) {
    const Action *action = &model->actions.items[i];
    for (uint32_t k = 0; k < action->update_count; k++) {
      int64_t amount = 0;
      if (update_is_increment(model->terms, &action->updates[k], &amount))
        marks[action->updates[k].slot] = 1;
    }
  }
}

static bool add_quantities(Quantities *quantities, uint32_t slot, bool counter) {
  const StateSample *sample = quantities->sample;
  Model *model = sample->model;
  Range type = terms_slot_range(model->terms, slot);
  uint64_t width = (uint64_t)type.hi - (uint64_t)type.lo;
  Term value = term_slot(model->terms, slot);
  uint64_t cases = 0;
  for (uint32_t i = 1; !counter && width > 1 && width < MOST_CASES && i < sample->count; i++)
    if (state_sample_at(sample, i)[slot] != state_sample_at(sample, 0)[slot])
      cases |= UINT64_C(1) << (state_sample_at(sample, i)[slot] - type.lo);
  quantities->cases[slot] = cases;
  bool ok = cases || vector_push(model->budget, &quantities->terms, value);
  for (; ok && cases; cases &= cases - 1)
    ok = vector_push(model->budget, &quantities->terms,
                     term_binary(model->terms, TERM_EQUAL, value,
                                 term_constant(model->terms, type.lo + __builtin_ctzll(cases))));
  quantities->first[slot + 1] = (uint32_t)quantities->terms.count;
  return ok;
}

static bool add_case(const Quantities *quantities, uint32_t slot, int64_t value, int64_t weight,
                     Equations *equations) {
  uint64_t bit =
      UINT64_C(1) << (value - terms_slot_range(quantities->sample->model->terms, slot).lo);
  uint64_t cases = quantities->cases[slot];
  uint32_t unknown = quantities->first[slot] + (uint32_t)__builtin_popcountll(cases & (bit - 1));
  return !(cases & bit) || equations_add(equations, unknown, weight);
}

// 0 if it is beyond 64 bits, which at worst makes a false guess.
static int64_t difference(int64_t after, int64_t before) {
  int64_t change = 0;
  return __builtin_sub_overflow(after, before, &change) || change == INT64_MIN ? 0 : change;
}

// A sum is the same in a state and in the one before it. Such equations are sparse, and repeat.
static bool add_difference(const Quantities *quantities, uint32_t state, GHashTable *seen,
                           Equations *equations) {
  const StateSample *sample = quantities->sample;
  const int64_t *before = state_sample_at(sample, sample->starts.items[state] ? 0 : state - 1);
  const int64_t *after = state_sample_at(sample, state);
  size_t start = equations->summands.count;
  bool ok = true;
  for (uint32_t slot = 0; ok && slot < sample->slots; slot++)
    if (before[slot] != after[slot])
      ok = quantities->cases[slot] ? add_case(quantities, slot, before[slot], -1, equations) &&
                                         add_case(quantities, slot, after[slot], 1, equations)
                                   : equations_add(equations, quantities->first[slot],
                                                   difference(after[slot], before[slot]));
  size_t hash = 0;
  for (size_t i = start; i < equations->summands.count; i++) {
    Summand summand = equations->summands.items[i];
    hash = hash_mix(hash_mix(hash, summand.index + 1), (uint64_t)summand.weight);
  }
  if (!g_hash_table_add(seen, GSIZE_TO_POINTER(hash)))
    equations->summands.count = start;
  return ok && equations_close(equations);
}

// In the first state, where each unknown for a value is 0.
static bool first_total(const Quantities *quantities, WeightedSum sum, int64_t *total) {
  const StateSample *sample = quantities->sample;
  *total = 0;
  for (uint32_t i = 0; i < sum.count; i++) {
    const TermNode *unknown =
        term_node(sample->model->terms, quantities->terms.items[sum.summands[i].index]);
    int64_t value =
        unknown->op == TERM_SLOT ? state_sample_at(sample, 0)[unknown->detail] : unknown->range.lo;
    if (__builtin_mul_overflow(value, sum.summands[i].weight, &value) ||
        __builtin_add_overflow(*total, value, total))
      return false;
  }
  return true;
}

static bool solve_sample(const Quantities *quantities, IndexVector *guesses) {
  Model *model = quantities->sample->model;
  Equations equations = {.budget = model->budget, .unknowns = (uint32_t)quantities->terms.count};
  Arena arena = {.budget = model->budget};
  WeightedSums sums = {0};
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  bool ok = true;
  for (uint32_t state = 1; ok && state < quantities->sample->count; state++)
    ok = add_difference(quantities, state, seen, &equations);
  ok = ok && nullspace_basis(&equations, &arena, &sums);
  for (size_t i = 0; ok && i < sums.list.count; i++) {
    int64_t total = 0;
    if (first_total(quantities, sums.list.items[i], &total))
      ok = guess_add_equation(model, sums.list.items[i], quantities->terms.items, total, guesses);
  }
  vector_free(model->budget, &sums.list);
  arena_clear(&arena);
  equations_clear(&equations);
  return ok;
}

bool guess_equations(const StateSample *sample, IndexVector *guesses) {
  Budget *budget = sample->model->budget;
  Quantities quantities = {.sample = sample,
                           .first = budget_alloc(budget, sample->slots + 1, sizeof(uint32_t)),
                           .cases = budget_alloc(budget, sample->slots, sizeof(uint64_t))};
  bool ok = quantities.first && quantities.cases;
  if (ok)
    mark_counters(sample->model, quantities.cases);
  for (uint32_t slot = 0; ok && slot < sample->slots; slot++)
    ok = add_quantities(&quantities, slot, quantities.cases[slot]);
  if (ok && quantities.terms.items)
    ok = solve_sample(&quantities, guesses);
  vector_free(budget, &quantities.terms);
  budget_free(budget, quantities.first);
  budget_free(budget, quantities.cases);
  return ok;
}

static bool add_stride(Model *model, uint32_t slot, int64_t first, int64_t stride,
                       IndexVector *guesses) {
  Terms *terms = model->terms;
  Term rest =
      term_binary(terms, TERM_REMAINDER, term_slot(terms, slot), term_constant(terms, stride));
  Term wanted = term_constant(terms, euclid_remainder(first, stride));
  return vector_push(model->budget, guesses, term_binary(terms, TERM_EQUAL, rest, wanted));
}

// An extreme counts as a limit if each half of the sample reaches it.
bool guess_limits(const StateSample *sample, IndexVector *guesses) {
  bool ok = true;
  for (uint32_t slot = 0; ok && slot < sample->slots; slot++) {
    Range halves[] = {RANGE_EMPTY, RANGE_EMPTY};
    int64_t first = state_sample_at(sample, 0)[slot];
    int64_t stride = 0;
    for (uint32_t i = 0; i < sample->count; i++) {
      int64_t value = state_sample_at(sample, i)[slot];
      Range *half = &halves[2 * i >= sample->count];
      *half = range_hull(*half, (Range){value, value});
      stride = stride == 1 ? 1 : common_divisor(stride, difference(value, first));
    }
    Range limits = {halves[0].lo == halves[1].lo ? halves[0].lo : INT64_MIN,
                    halves[0].hi == halves[1].hi ? halves[0].hi : INT64_MAX};
    ok = add_range(sample->model, slot, limits, guesses) &&
         (stride < 2 || add_stride(sample->model, slot, first, stride, guesses));
  }
  return ok;
}
