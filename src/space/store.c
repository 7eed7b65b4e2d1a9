#include "space/store.h"

#include "base/parallel.h"
#include "space/kernels.h"

TableGrowth store_make_room(Store *store) {
  TableGrowth growth = table_make_room(&store->roots, store->kernels);
  if (growth != TABLE_GROWN || store->layout.node_count == 1)
    return growth;
  return table_make_room(&store->parts, store->kernels);
}

Store *store_new(const Model *model, const Packing *packings, const Layout *earlier,
                 const Kernels *kernels, unsigned threads) {
  Budget *budget = model->budget;
  Store *store = budget_alloc(budget, 1, sizeof *store);
  if (!store)
    return NULL;
  store->kernels = kernels;
  store->threads = threads;
  bool ok = layout_init(&store->layout, model, packings, earlier);
  table_init(&store->roots, store->layout.root_bytes, threads, budget);
  table_init(&store->parts, sizeof(Key), threads, budget);
  if (!ok || store_make_room(store) != TABLE_GROWN) {
    store_free(store);
    return NULL;
  }
  if (store->layout.node_count > 1)
    kernels->intern(&store->parts, NULL, &(Keys){&(uint64_t){0}, &(uint64_t){0}, NULL, 1}, NULL);
  return store;
}

void store_free(Store *store) {
  if (!store)
    return;
  Budget *budget = store->roots.budget;
  table_clear(&store->roots);
  table_clear(&store->parts);
  layout_clear(&store->layout);
  budget_free(budget, store);
}

static Keys keys_of(const Batch *batch, uint32_t node) {
  return (Keys){batch_column(batch, 2 * node), batch_column(batch, 2 * node + 1), NULL,
                batch->rows};
}

bool store_fold(Store *store, Batch *batch, Recent *recent) {
  uint32_t ids[MAX_ROWS];
  for (uint32_t node = store->layout.node_count; node-- > 1;) {
    Keys keys = keys_of(batch, node);
    if (!store->kernels->intern(&store->parts, recent, &keys, ids))
      return false;
    IdPlace place = tree_id_place(store->layout.nodes, node);
    uint64_t *target = batch_column(batch, place.word);
    for (uint32_t row = 0; row < batch->rows; row++)
      target[row] |= (uint64_t)ids[row] << place.shift;
  }
  return true;
}

TableGrowth store_key(Store *store, Batch *batch, const int64_t *values, Key *key) {
  batch_blank(batch, 1);
  batch_put(batch, 0, values);
  TableGrowth growth = TABLE_GROWN;
  while (growth == TABLE_GROWN && !store_fold(store, batch, NULL))
    growth = table_make_room(&store->parts, store->kernels);
  *key = (Key){*batch_column(batch, 0), *batch_column(batch, 1)};
  return growth;
}

TableGrowth store_add(Store *store, Batch *batch, const int64_t *values) {
  Key key;
  TableGrowth growth = store_key(store, batch, values, &key);
  while (growth == TABLE_GROWN &&
         !store->kernels->intern(&store->roots, NULL, &(Keys){&key.low, &key.high, NULL, 1}, NULL))
    growth = store_make_room(store);
  return growth;
}

typedef struct Copy {
  Store *to;
  const Store *from;
  unsigned shares;
  StateId *next; // of each share
} Copy;

static StateId share_start(const Copy *copy, size_t share) {
  return (StateId)(copy->from->roots.count * share / copy->shares);
}

// Goes on until the table of parts is full.
static void copy_share(void *context, size_t share) {
  const Copy *copy = context;
  Store *to = copy->to;
  const Store *from = copy->from;
  StateId *next = &copy->next[share];
  StateId end = share_start(copy, share + 1);
  Batch source = {0};
  Batch target = {0};
  bool ok = batch_init(&source, &from->layout) && batch_init(&target, &to->layout);
  while (ok && *next < end && !budget_spent(to->layout.budget)) {
    uint32_t rows = MIN(end - *next, MIN(source.capacity, target.capacity));
    store_load(from, &source, *next, rows);
    batch_convert(&target, &source);
    ok = store_fold(to, &target, NULL);
    if (ok) {
      Keys keys = keys_of(&target, 0);
      table_write(&to->roots, *next, &keys);
      *next += rows;
    }
  }
  batch_clear(&source);
  batch_clear(&target);
}

static bool copy_all_states(Store *to, const Store *from) {
  unsigned shares = from->roots.count > 16 * MAX_ROWS ? to->threads : 1;
  g_autofree StateId *next = g_new(StateId, shares);
  Copy copy = {to, from, shares, next};
  for (unsigned share = 0; share < shares; share++)
    next[share] = share_start(&copy, share);
  for (;;) {
    parallel_each(shares, shares, copy_share, &copy);
    bool done = true;
    for (unsigned share = 0; share < shares; share++)
      done &= next[share] == share_start(&copy, share + 1);
    if (done)
      return true;
    if (budget_spent(to->layout.budget) || store_make_room(to) != TABLE_GROWN)
      return false;
  }
}

Store *store_repack(const Store *store, const Model *model, const Packing *packings) {
  Budget *budget = store->layout.budget;
  Store *wider = store_new(model, packings, &store->layout, store->kernels, store->threads);
  uint32_t count = store->roots.count;
  if (wider)
    table_close(&wider->roots);
  bool ok =
      wider && table_reserve(&wider->roots, count) == TABLE_GROWN && copy_all_states(wider, store);
  if (ok) {
    wider->roots.count = count;
    table_rehash(&wider->roots, wider->kernels);
  }
  if (ok && budget_state(budget) == BUDGET_LEFT)
    return wider;
  store_free(wider);
  return NULL;
}

static void load_node(const Store *store, Batch *batch, uint32_t node) {
  IdPlace place = tree_id_place(store->layout.nodes, node);
  const uint64_t *ids = batch_column(batch, place.word);
  unsigned shift = place.shift;
  uint32_t rows = batch->rows;
  uint64_t any = 0;
  for (uint32_t row = 0; row < rows && !any; row++)
    any = (uint32_t)(ids[row] >> shift);
  if (!any && !batch->is_live[node])
    return;
  uint64_t *low = batch_column(batch, 2 * node);
  uint64_t *high = batch_column(batch, 2 * node + 1);
  const Key *keys = (const Key *)store->parts.keys;
  for (uint32_t row = 0; row < rows; row++) {
    Key key = keys[(uint32_t)(ids[row] >> shift)];
    low[row] = key.low;
    high[row] = key.high;
  }
  if (!batch->is_live[node])
    batch->live[batch->live_count++] = node;
  batch->is_live[node] = true;
}

static void load_parts(const Store *store, Batch *batch) {
  batch->is_live[0] = true;
  if (store->layout.node_count == 1) {
    batch->live_count = 1;
    return;
  }
  uint32_t *stale = batch->live;
  uint32_t stale_count = batch->live_count;
  batch->live = batch->was_live;
  batch->was_live = stale;
  for (uint32_t i = 1; i < stale_count; i++)
    batch->is_live[stale[i]] = false;
  batch->live_count = 1;
  for (uint32_t i = 0; i < batch->live_count; i++)
    for (unsigned k = 0; k < store->layout.nodes[batch->live[i]].child_count; k++)
      load_node(store, batch, store->layout.nodes[batch->live[i]].first_child + k);
  for (uint32_t i = 1; i < stale_count; i++)
    if (!batch->is_live[stale[i]])
      memset(batch_column(batch, 2 * stale[i]), 0, 2 * sizeof *batch->words * batch->stride);
}

void store_load(const Store *store, Batch *batch, StateId first, uint32_t rows) {
  uint64_t *restrict low = batch_column(batch, 0);
  uint64_t *restrict high = batch_column(batch, 1);
  const Table roots = {.keys = store->roots.keys, .key_bytes = store->roots.key_bytes};
  batch->first = first;
  batch->states = NULL;
  batch->rows = rows;
  if (table_is_wide(&roots)) {
    for (uint32_t row = 0; row < rows; row++) {
      Key key = table_key(&roots, first + row, true);
      low[row] = key.low;
      high[row] = key.high;
    }
  } else {
    for (uint32_t row = 0; row < rows; row++)
      low[row] = table_key(&roots, first + row, false).low;
  }
  load_parts(store, batch);
}

void store_gather(const Store *store, Batch *batch, const StateId *states, uint32_t rows,
                  const IndexVector *nodes) {
  uint64_t *restrict low = batch_column(batch, 0);
  uint64_t *restrict high = batch_column(batch, 1);
  batch->states = states;
  batch->rows = rows;
  for (uint32_t row = 0; row < rows; row++) {
    Key key = table_key(&store->roots, states[row], table_is_wide(&store->roots));
    low[row] = key.low;
    high[row] = key.high;
  }
  store_unfold(store, batch, nodes);
}

void store_unfold(const Store *store, Batch *batch, const IndexVector *nodes) {
  if (!nodes) {
    load_parts(store, batch);
    return;
  }
  batch->live_count = MAX(batch->live_count, 1);
  for (size_t i = 0; i < nodes->count; i++)
    load_node(store, batch, nodes->items[i]);
}

static void unpack_node(const Store *store, uint32_t index, Key key, int64_t *values) {
  const TreeNode *node = &store->layout.nodes[index];
  const uint64_t words[] = {key.low, key.high};
  for (uint32_t place = node->first_slot; place < node->end_slot; place++) {
    uint32_t slot = store->layout.order[place];
    const Packing *packing = &store->layout.slots[slot];
    values[slot] = packing_value(packing, words[packing->word % 2]);
  }
  for (unsigned k = 0; k < node->child_count; k++) {
    uint32_t id = (uint32_t)(words[k / 2] >> k % 2 * 32);
    unpack_node(store, node->first_child + k, table_key(&store->parts, id, true), values);
  }
}

void store_values(const Store *store, StateId state, int64_t *values) {
  unpack_node(store, 0, table_key(&store->roots, state, table_is_wide(&store->roots)), values);
}
