#include "model/term_store.h"

#include "base/arena.h"
#include "base/hash.h"
#include "model/arithmetic.h"

#include <assert.h>
#include <string.h>

typedef struct StoredList {
  List list;
  ListId id;
  bool loaded_known;
  Range loaded; // the hull of the slots that it names
} StoredList;

// The hash spares a probe, and the table's growth, from reading the nodes at random.
typedef struct Entry {
  uint32_t hash;
  uint32_t term; // plus one
} Entry;

struct Terms {
  Budget *budget;
  VECTOR(TermNode) nodes;
  VECTOR(Range) slots;
  Entry *table; // open addressing
  size_t table_size;
  Arena arena;
  VECTOR(StoredList *) lists;
  GHashTable *list_set;
};

static guint list_hash(gconstpointer key) {
  const List *list = key;
  uint64_t hash = list->count;
  for (uint32_t i = 0; i < list->count; i++)
    hash = hash_mix(hash, (uint64_t)list->items[i]);
  return (guint)hash;
}

static gboolean list_equal(gconstpointer left, gconstpointer right) {
  const List *a = left;
  const List *b = right;
  return a->count == b->count && memcmp(a->items, b->items, a->count * sizeof *a->items) == 0;
}

Terms *terms_new(Budget *budget) {
  Terms *terms = budget_alloc(budget, 1, sizeof *terms);
  if (!terms)
    return NULL;
  terms->budget = terms->arena.budget = budget;
  terms->list_set = g_hash_table_new(list_hash, list_equal);
  // List 0 is what terms_add_list falls back on when the budget refuses.
  terms_add_list(terms, (int64_t[]){0}, 1);
  term_constant(terms, 0);
  if (terms->nodes.count == 1 && term_constant(terms, 1) == TERM_TRUE && terms->lists.count == 1)
    return terms;
  terms_free(terms);
  return NULL;
}

void terms_free(Terms *terms) {
  if (!terms)
    return;
  g_hash_table_unref(terms->list_set);
  vector_free(terms->budget, &terms->lists);
  vector_free(terms->budget, &terms->slots);
  vector_free(terms->budget, &terms->nodes);
  arena_clear(&terms->arena);
  budget_free(terms->budget, terms->table);
  budget_free(terms->budget, terms);
}

Budget *terms_budget(const Terms *terms) {
  return terms->budget;
}

uint32_t terms_count(const Terms *terms) {
  return (uint32_t)terms->nodes.count;
}

const TermNode *term_node(const Terms *terms, Term term) {
  assert(term < terms->nodes.count);
  return &terms->nodes.items[term];
}

Range term_range(const Terms *terms, Term term) {
  return term_node(terms, term)->range;
}

bool term_is_constant(const Terms *terms, Term term, int64_t *value) {
  const TermNode *node = term_node(terms, term);
  if (node->op == TERM_CONSTANT)
    *value = node->range.lo;
  return node->op == TERM_CONSTANT;
}

// Gives TERM_FALSE, or list 0.
static uint32_t refused(const Terms *terms) {
  budget_spoil(terms->budget);
  return 0;
}

uint32_t terms_add_slot(Terms *terms, Range range) {
  uint32_t slot = terms_slot_count(terms);
  if (!vector_push(terms->budget, &terms->slots, range))
    budget_spoil(terms->budget);
  return slot;
}

uint32_t terms_slot_count(const Terms *terms) {
  return (uint32_t)terms->slots.count;
}

Range terms_slot_range(const Terms *terms, uint32_t slot) {
  // A slot is missing only if the budget refused it.
  return slot < terms->slots.count ? terms->slots.items[slot] : (Range){0, 0};
}

ListId terms_add_list(Terms *terms, const int64_t *items, uint32_t count) {
  assert(count > 0);
  List list = {items, count, {items[0], items[0]}};
  StoredList *stored = g_hash_table_lookup(terms->list_set, &list);
  if (stored)
    return stored->id;
  for (uint32_t i = 1; i < count; i++)
    list.range = range_hull(list.range, (Range){items[i], items[i]});
  list.items = arena_copy(&terms->arena, items, count, sizeof *items);
  stored = arena_alloc(&terms->arena, 1, sizeof *stored);
  if (!list.items || !stored || !vector_push(terms->budget, &terms->lists, stored))
    return refused(terms);
  *stored = (StoredList){.list = list, .id = (ListId)terms->lists.count - 1};
  g_hash_table_add(terms->list_set, stored);
  return stored->id;
}

uint32_t terms_list_count(const Terms *terms) {
  return (uint32_t)terms->lists.count;
}

List terms_list(const Terms *terms, ListId list) {
  return terms->lists.items[list]->list;
}

bool terms_list_slots(const Terms *terms, ListId list, IndexVector *slots) {
  List entries = terms_list(terms, list);
  if (!vector_reserve(terms->budget, slots, slots->count + entries.count))
    return false;
  for (uint32_t i = 0; i < entries.count; i++)
    slots->items[slots->count++] = (uint32_t)entries.items[i];
  return true;
}

static Range loaded_range(Terms *terms, ListId id) {
  StoredList *stored = terms->lists.items[id];
  if (!stored->loaded_known) {
    stored->loaded = terms_slot_range(terms, (uint32_t)stored->list.items[0]);
    for (uint32_t i = 1; i < stored->list.count; i++)
      stored->loaded =
          range_hull(stored->loaded, terms_slot_range(terms, (uint32_t)stored->list.items[i]));
    stored->loaded_known = true;
  }
  return stored->loaded;
}

static Range node_range(Terms *terms, const TermNode *node) {
  if (node->op == TERM_SLOT)
    return terms_slot_range(terms, node->detail);
  Range operands[3] = {{0}};
  for (unsigned i = 0; i < node->arity; i++)
    operands[i] = term_range(terms, node->operands[i]);
  Range loaded = node->op == TERM_LOAD ? loaded_range(terms, node->detail) : RANGE_ALL;
  return arithmetic_node_range(terms, node, operands, loaded);
}

static bool same_node(const TermNode *a, const TermNode *b) {
  return a->op == b->op && a->detail == b->detail && a->range.lo == b->range.lo &&
         memcmp(a->operands, b->operands, sizeof a->operands) == 0;
}

// Successive constants, and comparisons with them, come in runs that share a cache line.
static uint32_t node_hash(const TermNode *node) {
  enum { RUN = 8 };
  uint64_t last = node->op == TERM_CONSTANT ? (uint64_t)node->range.lo : node->operands[1];
  uint64_t hash = hash_mix(node->op, (uint64_t)node->operands[0] << 32 | node->operands[2]);
  return (uint32_t)(hash_mix(hash_mix(hash, node->detail), last / RUN) + last % RUN);
}

// Without a node, the first vacant entry.
static Entry *find_entry(const Terms *terms, uint32_t hash, const TermNode *node) {
  for (size_t i = hash;; i++) {
    Entry *entry = &terms->table[i & (terms->table_size - 1)];
    if (!entry->term ||
        (node && entry->hash == hash && same_node(&terms->nodes.items[entry->term - 1], node)))
      return entry;
  }
}

static bool grow_table(Terms *terms, size_t least) {
  Entry *old = terms->table;
  size_t old_size = terms->table_size;
  size_t size = MAX(old_size * 2, 256);
  while (size < least)
    size *= 2;
  Entry *table = budget_alloc(terms->budget, size, sizeof *table);
  if (!table)
    return false;
  terms->table = table;
  terms->table_size = size;
  for (size_t i = 0; i < old_size; i++)
    if (old[i].term)
      *find_entry(terms, old[i].hash, NULL) = old[i];
  budget_free(terms->budget, old);
  return true;
}

bool terms_reserve(Terms *terms, size_t more) {
  size_t least = 2 * (terms->nodes.count + more);
  return least <= terms->table_size || grow_table(terms, least);
}

Term terms_intern(Terms *terms, TermNode node) {
  if (node.op != TERM_CONSTANT) {
    node.range = node_range(terms, &node);
    if (range_is_single(node.range))
      node = (TermNode){.op = TERM_CONSTANT, .range = node.range};
  }
  if (terms->nodes.count * 2 >= terms->table_size && !grow_table(terms, 0))
    return refused(terms);
  uint32_t hash = node_hash(&node);
  Entry *entry = find_entry(terms, hash, &node);
  if (!entry->term) {
    if (!vector_push(terms->budget, &terms->nodes, node))
      return refused(terms);
    *entry = (Entry){hash, terms_count(terms)};
  }
  return entry->term - 1;
}
