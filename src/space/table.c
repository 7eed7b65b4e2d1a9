#include "space/table.h"

#include "space/kernels.h"

#include <glib.h>

enum {
  KEYS_PER_BUCKET = 12,
  MOST_KEYS_PER_BUCKET = 14, // for a table that is not expected to grow again
  SMALL_TABLE = 1 << 18,     // keys for which memory does not matter
  FORGOTTEN_MARKS = 1 << 16, // fewer are not worth moving the rest for
};

void table_init(Table *table, unsigned key_bytes, unsigned threads, Budget *budget) {
  *table = (Table){
      .budget = budget, .key_bytes = key_bytes, .threads = threads, .slack = threads * PROBE_KEYS};
}

void table_close(Table *table) {
  budget_free(table->budget, (void *)table->entries);
  table->entries = NULL;
  table->buckets = 0;
}

void table_clear(Table *table) {
  table_close(table);
  budget_free(table->budget, table->keys);
  budget_free(table->budget, table->marks);
  table->keys = table->marks = NULL;
}

static uint64_t capacity_of(uint64_t buckets, unsigned load) {
  return MIN(buckets * load, UINT32_MAX - 2);
}

// Room for keys and ids is taken for the highest load, so that raising the load changes nothing
// else.
static bool resize(Table *table, uint32_t buckets) {
  uint64_t capacity = capacity_of(buckets, MOST_KEYS_PER_BUCKET);
  size_t more =
      (capacity - capacity_of(table->buckets, MOST_KEYS_PER_BUCKET)) * (table->key_bytes + 1) +
      (size_t)(buckets - table->buckets) * BUCKET_ENTRIES * sizeof(uint32_t);
  if (more > table->budget->limit - MIN(table->budget->limit, table->budget->used))
    return false;
  uint8_t *keys =
      budget_resize(table->budget, table->keys, capacity * table->key_bytes + sizeof(Key), 1);
  if (!keys)
    return false;
  table->keys = keys;
  uint8_t *marks = budget_resize(table->budget, table->marks, capacity + MAX_ROWS, 1);
  if (!marks)
    return false;
  table->marks = marks;
  void *entries = budget_resize(table->budget, (void *)table->entries, buckets,
                                BUCKET_ENTRIES * sizeof(uint32_t));
  if (!entries)
    return false;
  table->entries = entries;
  table->old_buckets = table->buckets;
  table->old_id_mask = table->id_mask;
  table->buckets = buckets;
  table->capacity = (uint32_t)capacity_of(buckets, KEYS_PER_BUCKET);
  table->id_mask = UINT32_MAX >> __builtin_clz((uint32_t)capacity + 1);
  return true;
}

TableGrowth table_reserve(Table *table, uint32_t wanted) {
  const uint64_t most = UINT32_MAX / KEYS_PER_BUCKET + 1;
  uint64_t least = (uint64_t)wanted + table->slack;
  if (least > capacity_of(most, KEYS_PER_BUCKET))
    return TABLE_OUT_OF_IDS;
  uint64_t base = table->buckets;
  if (capacity_of(2 * base, KEYS_PER_BUCKET) < least + least / 4)
    base = least / KEYS_PER_BUCKET + 1;
  // Near the end of the budget, smaller steps use what is left of it.
  for (uint64_t step = base; base + step > (least + least / 32) / KEYS_PER_BUCKET && step &&
                             budget_state(table->budget) == BUDGET_LEFT;
       step /= 2)
    if (resize(table, (uint32_t)MIN(base + step, most)))
      return TABLE_GROWN;
  budget_exhaust_memory(table->budget);
  return TABLE_REFUSED;
}

// Doubling just before the search ends would leave half of the table empty. A wrong guess costs at
// most one more rehash, since two never follow each other.
static bool grow_by_guess(Table *table) {
  uint64_t count = table->count;
  uint64_t wanted = MAX(table->expected, count + count / 32) + table->slack;
  uint64_t buckets = MAX(wanted / MOST_KEYS_PER_BUCKET + 1, table->buckets);
  table->guessed = !table->guessed && table->expected && count > SMALL_TABLE &&
                   buckets < table->buckets * UINT64_C(8) / 5 && wanted < UINT32_MAX / 2;
  if (table->guessed && buckets > table->buckets)
    table->guessed = resize(table, (uint32_t)buckets);
  if (table->guessed)
    table->capacity = (uint32_t)capacity_of(buckets, MOST_KEYS_PER_BUCKET);
  return table->guessed;
}

TableGrowth table_make_room(Table *table, const Kernels *kernels) {
  if (table_has_room(table))
    return TABLE_GROWN;
  uint32_t buckets = table->buckets;
  TableGrowth growth = grow_by_guess(table) ? TABLE_GROWN : table_reserve(table, table->count);
  if (growth != TABLE_GROWN || table->buckets == buckets)
    return growth;
  table_rehash(table, kernels);
  return budget_state(table->budget) == BUDGET_LEFT ? TABLE_GROWN : TABLE_REFUSED;
}

void table_forget_marks(Table *table, uint32_t first) {
  if (first - table->first_marked < FORGOTTEN_MARKS)
    return;
  memmove(table->marks, table->marks + (first - table->first_marked), table->count - first);
  table->first_marked = first;
}

void table_write(Table *table, uint32_t first, const Keys *keys) {
  const uint64_t *low = keys->low;
  const uint64_t *high = keys->high;
  uint32_t count = keys->count;
  if (keys->marks)
    memcpy(table->marks + (first - table->first_marked), keys->marks, count);
  size_t bytes = table->key_bytes;
  uint8_t *at = table->keys + first * bytes;
  const uint8_t *end = at + count * bytes;
  budget_look_ahead(table->keys, first * bytes, ((size_t)first + count) * bytes,
                    table->threads / 2);
  uint32_t i = 0;
  // Each whole-word store spills into the next key, so the last keys are written exactly.
  if (table_is_wide(table))
    for (; at + sizeof(Key) <= end; i++, at += bytes)
      memcpy(at, &(Key){low[i], high[i]}, sizeof(Key));
  else
    for (; at + sizeof *low <= end; i++, at += bytes)
      memcpy(at, &low[i], sizeof *low);
  for (; i < count; i++, at += bytes)
    for (size_t k = 0; k < bytes; k++)
      at[k] = (uint8_t)((k < sizeof *low ? low[i] : high[i]) >> k % 8 * 8);
}

// An empty cache must match nothing. The key 0 belongs in place 0, so put a stranger there.
static void shut_out_zero(Recent *recent) {
  while ((key_hash(recent->keys[0], 0) >> 32 & recent->mask) == 0)
    recent->keys[0]++;
}

bool recent_init(Recent *recent, const Table *table, unsigned bits) {
  size_t size = (size_t)1 << bits;
  *recent = (Recent){.mask = (uint32_t)size - 1};
  recent->keys = budget_alloc(table->budget, size << table_is_wide(table), sizeof *recent->keys);
  recent->ids = budget_alloc(table->budget, size, sizeof *recent->ids);
  if (!recent->keys || !recent->ids)
    return false;
  shut_out_zero(recent);
  return true;
}

void recent_forget(Recent *recent, const Table *table) {
  memset(recent->keys, 0,
         (((size_t)recent->mask + 1) << table_is_wide(table)) * sizeof *recent->keys);
  shut_out_zero(recent);
}

void recent_clear(Recent *recent, Budget *budget) {
  budget_free(budget, recent->keys);
  budget_free(budget, recent->ids);
  *recent = (Recent){0};
}
