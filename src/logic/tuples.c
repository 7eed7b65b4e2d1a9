#include "logic/tuples.h"

#include "base/hash.h"
#include "base/order.h"

#include <stdlib.h>
#include <string.h>

bool tuples_init(Tuples *tuples, Budget *budget) {
  *tuples = (Tuples){.budget = budget, .arena = {.budget = budget}};
  return vector_push(budget, &tuples->views, (TupleView){0});
}

void tuples_clear(Tuples *tuples) {
  arena_clear(&tuples->arena);
  vector_free(tuples->budget, &tuples->views);
  vector_free(tuples->budget, &tuples->table);
  vector_free(tuples->budget, &tuples->scratch);
}

// Where the tuple is, or else where it belongs. The empty one is not in the table, so 0 is free.
static Tuple *find_slot(const Tuples *tuples, const TupleView *view) {
  for (size_t at = view->hash;; at++) {
    Tuple *slot = &tuples->table.items[at & (tuples->table.count - 1)];
    const TupleView *other = &tuples->views.items[*slot];
    if (!*slot || (other->hash == view->hash && other->count == view->count &&
                   memcmp(other->items, view->items, view->count * sizeof *view->items) == 0))
      return slot;
  }
}

static bool make_room(Tuples *tuples) {
  if (2 * tuples->views.count < tuples->table.count)
    return true;
  size_t size = MAX(128, 2 * tuples->table.count);
  if (!vector_reserve(tuples->budget, &tuples->table, size))
    return false;
  tuples->table.count = size;
  memset(tuples->table.items, 0, size * sizeof(Tuple));
  for (Tuple tuple = 1; tuple < tuples->views.count; tuple++)
    *find_slot(tuples, &tuples->views.items[tuple]) = tuple;
  return true;
}

Tuple tuple_of(Tuples *tuples, const uint32_t *items, size_t count) {
  if (count == 0 || !make_room(tuples))
    return TUPLE_EMPTY;
  TupleView view = {.items = items, .count = (uint32_t)count};
  uint64_t hash = hash_mix(0, count);
  for (size_t i = 0; i < count; i++) {
    hash = hash_mix(hash, items[i]);
    view.summary |= UINT64_C(1) << items[i] % 64;
  }
  view.hash = (uint32_t)hash;
  Tuple *slot = find_slot(tuples, &view);
  if (!*slot) {
    view.items = arena_copy(&tuples->arena, items, count, sizeof *items);
    if (view.items && vector_push(tuples->budget, &tuples->views, view))
      *slot = (Tuple)tuples->views.count - 1;
  }
  return *slot;
}

static Tuple merge(Tuples *tuples, TupleView a, TupleView b) {
  if (!vector_reserve(tuples->budget, &tuples->scratch, (size_t)a.count + b.count))
    return TUPLE_EMPTY;
  size_t count = 0;
  for (uint32_t i = 0, j = 0; i < a.count || j < b.count;) {
    uint32_t x = i < a.count ? a.items[i] : UINT32_MAX;
    uint32_t y = j < b.count ? b.items[j] : UINT32_MAX;
    tuples->scratch.items[count++] = MIN(x, y);
    i += x <= y;
    j += y <= x;
  }
  return tuple_of(tuples, tuples->scratch.items, count);
}

Tuple tuple_union(Tuples *tuples, Tuple a, Tuple b) {
  if (a == b || a == TUPLE_EMPTY || b == TUPLE_EMPTY)
    return MAX(a, b);
  return merge(tuples, tuple_view(tuples, a), tuple_view(tuples, b));
}

Tuple tuple_with(Tuples *tuples, Tuple set, uint32_t item) {
  return merge(tuples, tuple_view(tuples, set), (TupleView){.items = &item, .count = 1});
}

Tuple tuple_without(Tuples *tuples, Tuple set, uint32_t item) {
  TupleView view = tuple_view(tuples, set);
  if (!vector_reserve(tuples->budget, &tuples->scratch, view.count))
    return TUPLE_EMPTY;
  size_t count = 0;
  for (uint32_t i = 0; i < view.count; i++)
    if (view.items[i] != item)
      tuples->scratch.items[count++] = view.items[i];
  return tuple_of(tuples, tuples->scratch.items, count);
}

bool tuple_has(const Tuples *tuples, Tuple set, uint32_t item) {
  TupleView view = tuple_view(tuples, set);
  return view.summary >> item % 64 & 1 && indices_find(view.items, view.count, item) < view.count;
}

bool tuple_within(const Tuples *tuples, Tuple part, Tuple whole) {
  if (part == whole)
    return true;
  const TupleView *a = &tuples->views.items[part];
  const TupleView *b = &tuples->views.items[whole];
  if (a->count >= b->count || a->summary & ~b->summary)
    return false;
  uint32_t found = 0;
  for (uint32_t i = 0; found < a->count && i < b->count && b->items[i] <= a->items[found]; i++)
    found += b->items[i] == a->items[found];
  return found == a->count;
}

void indices_sort(IndexVector *indices) {
  if (indices->count < 2)
    return;
  qsort(indices->items, indices->count, sizeof *indices->items, compare_indices);
  size_t kept = 1;
  for (size_t i = 1; i < indices->count; i++)
    if (indices->items[i] != indices->items[kept - 1])
      indices->items[kept++] = indices->items[i];
  indices->count = kept;
}

size_t indices_find(const uint32_t *items, size_t count, uint32_t item) {
  const uint32_t *found = count ? bsearch(&item, items, count, sizeof item, compare_indices) : NULL;
  return found ? (size_t)(found - items) : count;
}
