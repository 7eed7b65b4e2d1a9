#include "diagram/forest.h"

#include "base/bitset.h"
#include "base/hash.h"

#include <assert.h>
#include <glib.h>
#include <string.h>

enum {
  BLOCK = 64,
  FIRST_TABLE = 1 << 10,
  MOST_MEMOS = 1 << 23,
  MOST_CELLS = 1 << 26,
  POLL_WORK = 1 << 20
};

// Most entries are never wanted again, so the cache grows only after so many writes to each.
enum { MEMO_TURNOVER = 4 };

// In units of work. A table beyond NEAR_ENTRIES no longer fits the processor's caches.
enum { NEAR_PROBE = 45, FAR_PROBE = 80, NEAR_ENTRIES = 1 << 17, CELL_COST = 4, MOVE_COST = 10 };

bool forest_init(Forest *forest, Budget *budget, uint32_t levels) {
  assert(levels <= MDD_MOST_LEVELS);
  *forest = (Forest){
      .budget = budget, .levels = levels, .bucket_count = FIRST_TABLE, .memo_count = FIRST_TABLE};
  forest->values = budget_alloc(budget, levels + 1, sizeof *forest->values);
  forest->buckets = budget_alloc(budget, FIRST_TABLE, sizeof *forest->buckets);
  forest->memos = budget_alloc(budget, FIRST_TABLE, sizeof *forest->memos);
  if (!forest->values || !forest->buckets || !forest->memos ||
      !vector_reserve(budget, &forest->cells, FIRST_TABLE))
    return false;
  forest->cells.count = MDD_END + 1;
  for (uint32_t level = 0; level <= levels; level++)
    forest->values[level] = RANGE_EMPTY;
  return true;
}

void forest_clear(Forest *forest) {
  budget_free(forest->budget, forest->values);
  budget_free(forest->budget, forest->buckets);
  budget_free(forest->budget, forest->memos);
  vector_free(forest->budget, &forest->cells);
  vector_free(forest->budget, &forest->stack);
}

void forest_resume(Forest *forest, uint64_t work) {
  bool stuck = forest->halted && !forest->advanced;
  forest->patience = stuck ? 2 * (forest->work - forest->stint_start) : 0;
  forest->stint_start = forest->next_poll = forest->work;
  forest->stint_end = forest->work + MAX(work, forest->patience);
  forest->advanced = false;
  forest->halted = forest->full;
}

Mdd forest_give_up(Forest *forest) {
  forest->halted = forest->full = true;
  return MDD_EMPTY;
}

bool forest_charge(Forest *forest, uint64_t work) {
  forest->work += work;
  if (forest->work >= forest->next_poll) {
    forest->next_poll = MIN(forest->work + POLL_WORK, forest->stint_end);
    forest->halted |= forest->work >= forest->stint_end;
    if (budget_spent(forest->budget))
      forest_give_up(forest);
  }
  return !forest->halted;
}

static uint64_t probe_cost(size_t entries) {
  return entries > NEAR_ENTRIES ? FAR_PROBE : NEAR_PROBE;
}

static uint64_t stir(uint64_t hash, uint32_t high, uint32_t low) {
  return hash_mix(hash, (uint64_t)high << 32 | low);
}

static bool grow_buckets(Forest *forest) {
  size_t count = 2 * forest->bucket_count;
  MddBucket *buckets = budget_alloc(forest->budget, count, sizeof *buckets);
  if (!buckets)
    return false;
  for (size_t i = 0; i < forest->bucket_count; i++) {
    if (!forest->buckets[i].record)
      continue;
    size_t at = forest->buckets[i].hash & (count - 1);
    while (buckets[at].record)
      at = (at + 1) & (count - 1);
    buckets[at] = forest->buckets[i];
  }
  budget_free(forest->budget, forest->buckets);
  forest->work += forest->bucket_count * MOVE_COST;
  forest->buckets = buckets;
  forest->bucket_count = count;
  return true;
}

static uint32_t append_record(Forest *forest, uint32_t level, const MddEdge *cells,
                              uint32_t count) {
  size_t record = forest->cells.count;
  size_t end = record + 1 + count;
  if (end > MOST_CELLS || !vector_reserve(forest->budget, &forest->cells, end))
    return forest_give_up(forest);
  forest->cells.items[record] = (MddEdge){(int32_t)count, level};
  memcpy(&forest->cells.items[record + 1], cells, count * sizeof *cells);
  forest->cells.count = end;
  forest->work += (uint64_t)count * CELL_COST;
  forest->values[level] =
      range_hull(forest->values[level], (Range){cells[0].value, cells[count - 1].value});

  // At least half of a stint goes on what is new.
  if (!forest->advanced)
    forest->stint_end = MAX(forest->stint_end, 2 * forest->work - forest->stint_start);
  forest->advanced = true;
  return (uint32_t)record;
}

uint32_t forest_record(Forest *forest, uint32_t level, const MddEdge *cells, uint32_t count) {
  if (!count || forest->halted)
    return MDD_EMPTY;
  if (2 * forest->record_count >= forest->bucket_count && !grow_buckets(forest))
    return forest_give_up(forest);
  forest->work += probe_cost(forest->bucket_count) + (uint64_t)count * CELL_COST;
  uint64_t hash = level;
  for (uint32_t i = 0; i < count; i++)
    hash = stir(hash, (uint32_t)cells[i].value, cells[i].child);
  size_t mask = forest->bucket_count - 1;
  size_t at = hash & mask;
  for (; forest->buckets[at].record; at = (at + 1) & mask) {
    uint32_t record = forest->buckets[at].record;
    if (forest->buckets[at].hash == (uint32_t)hash && mdd_level(forest, record) == level &&
        mdd_width(forest, record) == count &&
        !memcmp(&forest->cells.items[record + 1], cells, count * sizeof *cells))
      return record;
  }
  forest->buckets[at] = (MddBucket){(uint32_t)hash, append_record(forest, level, cells, count)};
  forest->record_count++;
  return forest->buckets[at].record;
}

// Nodes that were made together are used together, so their entries lie close.
static MddMemo *memo_for(const Forest *forest, MddKey key) {
  size_t block = stir(stir(0, key.first / BLOCK, key.second / BLOCK), 0, key.tag);
  size_t offset = key.first % BLOCK / 2 + key.second % BLOCK / 2 * 3;
  return &forest->memos[(block + offset) & (forest->memo_count - 1)];
}

bool forest_recall(Forest *forest, MddKey key, uint32_t *result) {
  *result = MDD_EMPTY;
  if (!forest_charge(forest, probe_cost(forest->memo_count)))
    return true;
  const MddMemo *memo = memo_for(forest, key);
  *result = memo->result;
  return memo->key.first == key.first && memo->key.second == key.second && memo->key.tag == key.tag;
}

static void grow_memos(Forest *forest) {
  MddMemo *old = forest->memos;
  size_t count = forest->memo_count;
  MddMemo *memos = budget_alloc(forest->budget, 2 * count, sizeof *memos);
  if (!memos) {
    forest_give_up(forest);
    return;
  }
  forest->memos = memos;
  forest->memo_count = 2 * count;
  for (size_t i = 0; i < count; i++)
    if (old[i].key.tag)
      *memo_for(forest, old[i].key) = old[i];
  forest->work += count * MOVE_COST;
  budget_free(forest->budget, old);
}

uint32_t forest_remember(Forest *forest, MddKey key, uint32_t result) {
  if (forest->halted)
    return MDD_EMPTY;
  if (++forest->memos_written > MEMO_TURNOVER * forest->memo_count &&
      forest->memo_count < MOST_MEMOS)
    grow_memos(forest);
  *memo_for(forest, key) = (MddMemo){key, result};
  return result;
}

Mdd mdd_like(Forest *forest, Mdd model, const MddEdge *edges, uint32_t count) {
  if (count && count == mdd_width(forest, model) &&
      !memcmp(&forest->cells.items[model + 1], edges, count * sizeof *edges))
    return model;
  return forest_record(forest, mdd_level(forest, model), edges, count);
}

Mdd mdd_finish(Forest *forest, Mdd model, size_t mark) {
  uint32_t count = (uint32_t)(forest->stack.count - mark);
  forest->stack.count = mark;
  return count ? mdd_like(forest, model, &forest->stack.items[mark], count) : MDD_EMPTY;
}

static Mdd merge(Forest *forest, MddOp op, Mdd left, Mdd right);

static inline Mdd combine(Forest *forest, MddOp op, Mdd left, Mdd right) {
  if (left == right)
    return op == MDD_MINUS ? MDD_EMPTY : left;
  if (!left || !right)
    return op == MDD_UNION ? left | right : op == MDD_MINUS ? left : MDD_EMPTY;
  bool swaps = op != MDD_MINUS && left < right;
  return merge(forest, op, swaps ? right : left, swaps ? left : right);
}

static Mdd merge(Forest *forest, MddOp op, Mdd left, Mdd right) {
  MddKey key = mdd_key(op, left, right, 0);
  Mdd result = MDD_EMPTY;
  if (forest_recall(forest, key, &result))
    return result;
  const MddEdge past = {INT32_MAX, MDD_EMPTY};
  size_t mark = forest->stack.count;
  uint32_t lefts = mdd_width(forest, left);
  uint32_t rights = mdd_width(forest, right);
  forest->work += lefts + rights;
  for (uint32_t i = 0, j = 0; i < lefts || j < rights;) {
    MddEdge a = i < lefts ? mdd_edge(forest, left, i) : past;
    MddEdge b = j < rights ? mdd_edge(forest, right, j) : past;
    int32_t value = MIN(a.value, b.value);
    i += a.value == value;
    j += b.value == value;
    mdd_push(forest, value,
             combine(forest, op, a.value == value ? a.child : MDD_EMPTY,
                     b.value == value ? b.child : MDD_EMPTY));
  }
  return forest_remember(forest, key, mdd_finish(forest, left, mark));
}

Mdd mdd_union(Forest *forest, Mdd left, Mdd right) {
  return combine(forest, MDD_UNION, left, right);
}

Mdd mdd_meet(Forest *forest, Mdd left, Mdd right) {
  return combine(forest, MDD_MEET, left, right);
}

Mdd mdd_minus(Forest *forest, Mdd left, Mdd right) {
  return combine(forest, MDD_MINUS, left, right);
}

Mdd mdd_of_state(Forest *forest, const uint32_t *slots, const int64_t *state) {
  Mdd node = MDD_END;
  for (uint32_t level = 1; level <= forest->levels; level++) {
    int64_t value = state[slots[level]];
    if (value < -MDD_MOST_VALUE || value > MDD_MOST_VALUE)
      return forest_give_up(forest);
    node = forest_record(forest, level, &(MddEdge){(int32_t)value, node}, 1);
  }
  return node;
}

void mdd_pick(const Forest *forest, const uint32_t *slots, Mdd set, int64_t *state) {
  assert(set != MDD_EMPTY);
  for (; set != MDD_END; set = mdd_edge(forest, set, 0).child)
    state[slots[mdd_level(forest, set)]] = mdd_edge(forest, set, 0).value;
}

static size_t count_edges(const Forest *forest, Mdd node, uint64_t *seen) {
  if (bitset_has(seen, node))
    return 0;
  bitset_add(seen, node);
  size_t count = mdd_width(forest, node);
  for (uint32_t i = 0; i < mdd_width(forest, node); i++)
    count += count_edges(forest, mdd_edge(forest, node, i).child, seen);
  return count;
}

size_t mdd_size(Forest *forest, Mdd set) {
  uint64_t *seen = bitset_new(forest->budget, forest->cells.count);
  if (!seen)
    return SIZE_MAX;
  size_t count = count_edges(forest, set, seen);
  forest->work += count * MOVE_COST;
  budget_free(forest->budget, seen);
  return count;
}
