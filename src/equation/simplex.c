#include "equation/simplex.h"

#include "base/order.h"
#include "model/arithmetic.h"

#include <math.h>
#include <stdlib.h>

// Two products of such factors add up within 64 bits.
enum { GREATEST_FACTOR = 1 << 30 };
#define NO_ROW UINT32_MAX

typedef struct TableauEntry {
  uint32_t variable; // first, for compare_indices
  int64_t factor;
} TableauEntry;

typedef VECTOR(TableauEntry) TableauEntries;

// `divisor * basic` is the sum of the entries, whose variables ascend and are not basic.
typedef struct TableauRow {
  TableauEntries entries;
  uint32_t basic;
  int64_t divisor;    // positive
  __int128 total;     // of the entries, at their variables' values
  uint64_t signature; // a bit for each variable, modulo 64
  double urgency;     // 0 just if the basic variable is within its bounds
} TableauRow;

typedef struct Fetters {
  Range range;
  uint32_t reasons[2]; // of the lower and the upper bound
} Fetters;

typedef struct TableauVariable {
  Fetters bounds;
  uint32_t row;
  int64_t value; // unless it is basic: always within its bounds
  double cost;   // likewise: the reduced cost
} TableauVariable;

typedef struct Refettering {
  uint32_t variable;
  Fetters before;
} Refettering;

struct Simplex {
  Budget *budget;
  VECTOR(TableauVariable) variables;
  VECTOR(TableauRow) rows; // those past the count keep their memory
  VECTOR(Refettering) trail;
  TableauEntries merged;
  IndexVector reasons;
  uint64_t work;
  bool broken;
};

Simplex *simplex_new(Budget *budget) {
  Simplex *simplex = budget_alloc(budget, 1, sizeof *simplex);
  if (simplex)
    simplex->budget = budget;
  return simplex;
}

void simplex_free(Simplex *simplex) {
  if (!simplex)
    return;
  Budget *budget = simplex->budget;
  for (size_t i = 0; i < simplex->rows.capacity; i++)
    vector_free(budget, &simplex->rows.items[i].entries);
  vector_free(budget, &simplex->variables);
  vector_free(budget, &simplex->rows);
  vector_free(budget, &simplex->trail);
  vector_free(budget, &simplex->merged);
  vector_free(budget, &simplex->reasons);
  budget_free(budget, simplex);
}

void simplex_reset(Simplex *simplex) {
  simplex->variables.count = simplex->rows.count = simplex->trail.count = 0;
  simplex->broken = false;
}

uint64_t simplex_work(const Simplex *simplex) {
  return simplex->work;
}

static bool is_below(const TableauRow *row, Range range) {
  return range.lo != INT64_MIN && row->total < (__int128)range.lo * row->divisor;
}

// The violation against the row's length stands in for the steepest edge.
static void rate(Simplex *simplex, TableauRow *row) {
  Range range = simplex->variables.items[row->basic].bounds.range;
  bool below = is_below(row, range);
  row->urgency = 0;
  if (!below && (range.hi == INT64_MAX || row->total <= (__int128)range.hi * row->divisor))
    return;
  double gap = (double)(row->total - (__int128)(below ? range.lo : range.hi) * row->divisor) /
               (double)row->divisor;
  row->urgency = gap * gap / (double)(row->entries.count + 1);
}

// Brings a row whose entries have changed to lowest terms, and works out the rest of it.
static void renew(Simplex *simplex, TableauRow *row) {
  int64_t common = row->divisor;
  for (size_t i = 0; common > 1 && i < row->entries.count; i++)
    common = common_divisor(row->entries.items[i].factor, common);
  for (size_t i = 0; common > 1 && i < row->entries.count; i++)
    row->entries.items[i].factor /= common;
  row->divisor /= common;
  bool broken = row->divisor > GREATEST_FACTOR;
  __int128 total = 0;
  uint64_t signature = 0;
  for (size_t i = 0; i < row->entries.count; i++) {
    TableauEntry entry = row->entries.items[i];
    broken |= llabs(entry.factor) > GREATEST_FACTOR;
    total += broken ? 0 : (__int128)entry.factor * simplex->variables.items[entry.variable].value;
    signature |= UINT64_C(1) << entry.variable % 64;
  }
  row->total = total;
  row->signature = signature;
  simplex->broken |= broken;
  simplex->work += 8 + row->entries.count;
  rate(simplex, row);
}

static int64_t factor_in(const TableauRow *row, uint32_t variable) {
  if (!(row->signature >> variable % 64 & 1))
    return 0;
  const TableauEntry *first = row->entries.items;
  for (size_t count = row->entries.count; count > 1; count -= count / 2)
    first += first[count / 2].variable <= variable ? count / 2 : 0;
  return first->variable == variable ? first->factor : 0;
}

// Puts the source's entries in the place of its basic variable, which has this factor in the row.
static void substitute(Simplex *simplex, TableauRow *row, const TableauRow *source,
                       int64_t factor) {
  size_t most = row->entries.count + source->entries.count;
  simplex->broken |= !vector_reserve(simplex->budget, &simplex->merged, most);
  if (simplex->broken)
    return;
  int64_t common = source->divisor > 1 ? common_divisor(factor, source->divisor) : 1;
  int64_t scale = source->divisor / common;
  factor /= common;
  const TableauEntry *own = row->entries.items;
  const TableauEntry *other = source->entries.items;
  size_t count = 0;
  for (size_t i = 0, k = 0; i < row->entries.count || k < source->entries.count;) {
    uint32_t left = i < row->entries.count ? own[i].variable : UINT32_MAX;
    uint32_t right = k < source->entries.count ? other[k].variable : UINT32_MAX;
    TableauEntry entry = {MIN(left, right), 0};
    if (left <= right)
      entry.factor = scale * own[i++].factor;
    if (right <= left)
      entry.factor += factor * other[k++].factor;
    simplex->merged.items[count] = entry;
    count += entry.factor && entry.variable != source->basic;
  }
  TableauEntries spare = row->entries;
  row->entries = simplex->merged;
  row->entries.count = count;
  row->divisor *= scale;
  simplex->merged = spare;
  simplex->work += most;
  renew(simplex, row);
}

uint32_t simplex_add_unknown(Simplex *simplex, double cost) {
  TableauVariable variable = {.bounds = {.range = RANGE_ALL}, .row = NO_ROW, .cost = cost};
  simplex->broken |= !vector_push(simplex->budget, &simplex->variables, variable);
  simplex->work += 2;
  return (uint32_t)simplex->variables.count - 1;
}

static void sort_entries(TableauEntries *entries) {
  for (size_t i = 1; i < entries->count; i++)
    if (entries->items[i - 1].variable > entries->items[i].variable)
      qsort(entries->items, entries->count, sizeof *entries->items, compare_indices);
}

uint32_t simplex_add_sum(Simplex *simplex, WeightedSum sum) {
  uint32_t basic = simplex_add_unknown(simplex, 0);
  size_t number = simplex->rows.count;
  simplex->broken |=
      !vector_reserve(simplex->budget, &simplex->rows, number + 1) ||
      !vector_reserve(simplex->budget, &simplex->rows.items[number].entries, sum.count);
  if (simplex->broken)
    return basic;
  TableauRow *row = &simplex->rows.items[simplex->rows.count++];
  *row = (TableauRow){row->entries, basic, .divisor = 1};
  simplex->variables.items[basic].row = (uint32_t)number;
  for (uint32_t i = 0; i < sum.count; i++)
    row->entries.items[i] = (TableauEntry){sum.summands[i].index, sum.summands[i].weight};
  row->entries.count = sum.count;
  sort_entries(&row->entries);
  renew(simplex, row);
  for (uint32_t i = 0; i < sum.count; i++) {
    uint32_t source = simplex->variables.items[sum.summands[i].index].row;
    if (source != NO_ROW)
      substitute(simplex, row, &simplex->rows.items[source], factor_in(row, sum.summands[i].index));
  }
  return basic;
}

static void move(Simplex *simplex, uint32_t variable, int64_t value) {
  __int128 step = (__int128)value - simplex->variables.items[variable].value;
  simplex->variables.items[variable].value = value;
  simplex->work += step ? simplex->rows.count : 0;
  for (size_t i = 0; step && i < simplex->rows.count; i++) {
    TableauRow *row = &simplex->rows.items[i];
    int64_t factor = factor_in(row, variable);
    if (factor) {
      row->total += step * factor;
      rate(simplex, row);
    }
  }
}

static void blame(Simplex *simplex, uint32_t reason) {
  simplex->broken |= !vector_push(simplex->budget, &simplex->reasons, reason);
}

static void set_bounds(Simplex *simplex, uint32_t number, Fetters bounds) {
  TableauVariable *variable = &simplex->variables.items[number];
  variable->bounds = bounds;
  simplex->work += 2;
  if (variable->row != NO_ROW)
    rate(simplex, &simplex->rows.items[variable->row]);
  else
    move(simplex, number, CLAMP(variable->value, bounds.range.lo, bounds.range.hi));
}

bool simplex_bound(Simplex *simplex, uint32_t variable, Range range, uint32_t reason) {
  // The extreme numbers stand for no bound, so no variable may come to rest on one.
  simplex->broken |= range.lo == INT64_MAX || range.hi == INT64_MIN;
  if (simplex->broken)
    return true;
  Fetters before = simplex->variables.items[variable].bounds;
  Fetters after = {range_meet(before.range, range),
                   {range.lo > before.range.lo ? reason : before.reasons[0],
                    range.hi < before.range.hi ? reason : before.reasons[1]}};
  if (range_is_empty(after.range)) {
    simplex->reasons.count = 0;
    blame(simplex, after.reasons[0]);
    blame(simplex, after.reasons[1]);
    return false;
  }
  simplex->broken = !vector_push(simplex->budget, &simplex->trail, (Refettering){variable, before});
  if (!simplex->broken)
    set_bounds(simplex, variable, after);
  return true;
}

Range simplex_bounds(const Simplex *simplex, uint32_t variable) {
  return simplex->variables.items[variable].bounds.range;
}

size_t simplex_mark(const Simplex *simplex) {
  return simplex->trail.count;
}

void simplex_undo(Simplex *simplex, size_t mark) {
  while (!simplex->broken && simplex->trail.count > mark) {
    Refettering change = simplex->trail.items[--simplex->trail.count];
    set_bounds(simplex, change.variable, change.before);
  }
}

// The entry that moves the basic variable the right way at the least cost. If none can, the bounds
// that hold them all are a conflict, and the result is NULL.
static TableauEntry *choose_entry(Simplex *simplex, TableauRow *row, bool raise) {
  TableauEntry *best = NULL;
  double least = INFINITY;
  simplex->reasons.count = 0;
  simplex->work += row->entries.count;
  for (size_t i = 0; i < row->entries.count; i++) {
    TableauEntry *entry = &row->entries.items[i];
    TableauVariable *variable = &simplex->variables.items[entry->variable];
    bool up = raise == (entry->factor > 0);
    if (variable->value == (up ? variable->bounds.range.hi : variable->bounds.range.lo)) {
      blame(simplex, variable->bounds.reasons[up]);
      continue;
    }
    // A bound that has been taken back can leave a cost with the wrong sign.
    if (up == (variable->cost < 0))
      variable->cost = 0;
    double ratio = fabs(variable->cost / (double)entry->factor);
    if (!best || ratio < least) {
      best = entry;
      least = ratio;
    }
  }
  blame(simplex, simplex->variables.items[row->basic].bounds.reasons[!raise]);
  return best;
}

// Solves the row for the entry's variable, and leaves its basic variable at the value.
static void turn_row(Simplex *simplex, TableauRow *row, TableauEntry *entry, int64_t value) {
  TableauEntry entering = *entry;
  TableauVariable *variables = simplex->variables.items;
  TableauEntry *first = row->entries.items;
  for (; entry > first && entry[-1].variable > row->basic; entry--)
    entry[0] = entry[-1];
  for (; entry + 1 < first + row->entries.count && entry[1].variable < row->basic; entry++)
    entry[0] = entry[1];
  *entry = (TableauEntry){row->basic, -row->divisor};
  variables[entering.variable].row = variables[row->basic].row;
  variables[row->basic] = (TableauVariable){variables[row->basic].bounds, NO_ROW, .value = value};
  row->basic = entering.variable;
  row->divisor = llabs(entering.factor);
  double cost = variables[entering.variable].cost / (double)row->divisor;
  for (entry = first; entry < first + row->entries.count; entry++) {
    entry->factor = entering.factor > 0 ? -entry->factor : entry->factor;
    variables[entry->variable].cost += cost * (double)entry->factor;
  }
  renew(simplex, row);
}

static TableauRow *most_urgent(Simplex *simplex) {
  TableauRow *best = NULL;
  double most = 0;
  for (size_t i = 0; i < simplex->rows.count; i++)
    if (simplex->rows.items[i].urgency > most) {
      best = &simplex->rows.items[i];
      most = best->urgency;
    }
  simplex->work += 8 + simplex->rows.count;
  return best;
}

SimplexAnswer simplex_solve(Simplex *simplex, uint64_t limit) {
  while (!simplex->broken && simplex->work < limit) {
    TableauRow *row = most_urgent(simplex);
    if (!row)
      return SIMPLEX_SOLVED;
    Range range = simplex_bounds(simplex, row->basic);
    bool raise = is_below(row, range);
    TableauEntry *entry = choose_entry(simplex, row, raise);
    if (!entry)
      return simplex->broken ? SIMPLEX_BROKEN : SIMPLEX_CONFLICT;
    turn_row(simplex, row, entry, raise ? range.lo : range.hi);
    for (size_t i = 0; i < simplex->rows.count; i++) {
      int64_t factor = factor_in(&simplex->rows.items[i], row->basic);
      if (factor)
        substitute(simplex, &simplex->rows.items[i], row, factor);
    }
  }
  return simplex->broken ? SIMPLEX_BROKEN : SIMPLEX_TIRED;
}

const IndexVector *simplex_reasons(const Simplex *simplex) {
  return &simplex->reasons;
}

double simplex_value(const Simplex *simplex, uint32_t variable) {
  uint32_t number = simplex->variables.items[variable].row;
  if (number == NO_ROW)
    return (double)simplex->variables.items[variable].value;
  const TableauRow *row = &simplex->rows.items[number];
  return (double)row->total / (double)row->divisor;
}
