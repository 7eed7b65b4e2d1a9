#include "space/action_index.h"

#include "base/bitset.h"
#include "base/order.h"

#include <stdlib.h>

static bool as_key(const Terms *terms, Term condition, IndexEntry *entry) {
  const TermNode *node = term_node(terms, condition);
  bool negated = node->op == TERM_NOT;
  node = negated ? term_node(terms, node->operands[0]) : node;
  bool compares = node->op == (negated ? TERM_LESS : TERM_EQUAL);
  const TermNode *slot = compares ? term_node(terms, node->operands[0]) : node;
  int64_t value = !negated;
  if (slot->op != TERM_SLOT || slot->range.lo == INT64_MIN ||
      (compares && !term_is_constant(terms, node->operands[1], &value)))
    return false;
  entry->slot = slot->detail;
  entry->key = compares && negated ? 0 : (uint64_t)value - (uint64_t)slot->range.lo + 1;
  return true;
}

typedef struct Filer {
  const Model *model;
  uint32_t *popularity; // of each term as a conjunct of a guard
  IndexVector conjuncts, others;
} Filer;

static bool split(const Filer *filer, Term term, IndexVector *conjuncts) {
  conjuncts->count = 0;
  return term_conjuncts(filer->model->terms, term, conjuncts);
}

// Leaves in `conjuncts` those of the guard that every error's condition has too.
static bool find_needs(Filer *filer, const Action *action) {
  enum { MOST_COMPARED = 64 };
  if (!split(filer, action->guard, &filer->conjuncts))
    return false;
  for (uint32_t i = 0; i < action->errors.count && filer->conjuncts.count; i++) {
    if (!split(filer, action->errors.items[i].condition, &filer->others))
      return false;
    size_t kept = 0;
    for (size_t k = 0; k < MIN(filer->conjuncts.count, MOST_COMPARED); k++) {
      bool shared = false;
      for (size_t j = 0; j < filer->others.count && !shared; j++)
        shared = filer->others.items[j] == filer->conjuncts.items[k];
      if (shared)
        filer->conjuncts.items[kept++] = filer->conjuncts.items[k];
    }
    filer->conjuncts.count = kept;
  }
  return true;
}

// Slots mostly rest at their least value, so a condition that asks for that comes last. Otherwise
// the one that the fewest actions share is taken.
static bool choose_key(const Filer *filer, IndexEntry *chosen) {
  uint64_t best = UINT64_MAX;
  for (size_t k = 0; k < filer->conjuncts.count; k++) {
    Term condition = filer->conjuncts.items[k];
    IndexEntry entry = *chosen;
    if (!as_key(filer->model->terms, condition, &entry))
      continue;
    uint64_t cost = (uint64_t)(entry.key == 1) << 32 | filer->popularity[condition];
    if (cost < best) {
      best = cost;
      *chosen = entry;
    }
  }
  return best != UINT64_MAX;
}

static int compare_entries(const void *left, const void *right) {
  const IndexEntry *a = left;
  const IndexEntry *b = right;
  if (a->slot != b->slot)
    return a->slot < b->slot ? -1 : 1;
  return (a->key > b->key) - (a->key < b->key);
}

static bool file_actions(ActionIndex *index, Filer *filer) {
  const Model *model = filer->model;
  for (size_t action = 0; action < model->actions.count; action++) {
    if (!split(filer, model->actions.items[action].guard, &filer->conjuncts))
      return false;
    for (size_t k = 0; k < filer->conjuncts.count; k++)
      filer->popularity[filer->conjuncts.items[k]]++;
  }
  size_t count = 0;
  bool sorted = true;
  for (uint32_t action = 0; action < model->actions.count; action++) {
    IndexEntry *entry = &index->entries[count];
    entry->action = action;
    if (!find_needs(filer, &model->actions.items[action]))
      return false;
    if (choose_key(filer, entry))
      sorted &= count++ == 0 || compare_entries(entry - 1, entry) <= 0;
    else if (!vector_push(model->budget, &index->unfiled, action))
      return false;
  }
  if (!sorted)
    qsort(index->entries, count, sizeof *index->entries, compare_entries);
  uint32_t next = 0;
  for (uint32_t slot = 0; slot < model_slot_count(model); slot++) {
    bool at_least = false;
    for (; next < count && index->entries[next].slot == slot; next++)
      at_least |= index->entries[next].key == 1;
    index->starts[slot + 1] = next;
    if (at_least && !vector_push(model->budget, &index->least_slots, slot))
      return false;
  }
  return true;
}

bool action_index_init(ActionIndex *index, const Model *model) {
  Budget *budget = model->budget;
  Filer filer = {.model = model};
  filer.popularity = budget_alloc(budget, terms_count(model->terms), sizeof *filer.popularity);
  index->entries = budget_alloc(budget, model->actions.count, sizeof *index->entries);
  index->starts = budget_alloc(budget, (size_t)model_slot_count(model) + 1, sizeof *index->starts);
  bool ok = filer.popularity && index->entries && index->starts && file_actions(index, &filer);
  budget_free(budget, filer.popularity);
  vector_free(budget, &filer.conjuncts);
  vector_free(budget, &filer.others);
  return ok;
}

void action_index_clear(ActionIndex *index, Budget *budget) {
  budget_free(budget, index->entries);
  budget_free(budget, index->starts);
  vector_free(budget, &index->unfiled);
  vector_free(budget, &index->least_slots);
}

bool candidates_init(Candidates *candidates, const Model *model) {
  candidates->seen = bitset_new(model->budget, model->actions.count);
  return candidates->seen &&
         vector_reserve(model->budget, &candidates->actions, model->actions.count + 1);
}

void candidates_clear(Candidates *candidates, Budget *budget) {
  budget_free(budget, candidates->seen);
  vector_free(budget, &candidates->actions);
}

static void add_filed(const ActionIndex *index, uint32_t slot, uint64_t key, Candidates *found) {
  const IndexEntry *entry = index->entries + index->starts[slot];
  const IndexEntry *end = index->entries + index->starts[slot + 1];
  for (size_t count = (size_t)(end - entry); count;) {
    size_t half = count / 2;
    bool beyond = entry[half].key < key;
    entry += beyond ? half + 1 : 0;
    count = beyond ? count - half - 1 : half;
  }
  // An action is filed once, so if the first of these has been found, all have.
  if (entry == end || entry->key != key || bitset_has(found->seen, entry->action))
    return;
  for (; entry < end && entry->key == key; entry++) {
    bitset_add(found->seen, entry->action);
    found->actions.items[found->actions.count++] = entry->action;
  }
}

static uint64_t stored_value(const Batch *batch, uint32_t slot, uint32_t row) {
  const Packing *packing = &batch->layout->slots[slot];
  return batch_column(batch, packing->word)[row] >> packing->shift & packing_mask(packing);
}

static void add_leaf(const ActionIndex *index, const Batch *batch, uint32_t node,
                     Candidates *found) {
  const TreeNode *leaf = &batch->layout->nodes[node];
  uint64_t any[2] = {0};
  for (uint32_t half = 0; half < 2 && leaf->end_slot; half++)
    for (uint32_t row = 0; row < batch->rows; row++)
      any[half] |= batch_column(batch, 2 * node + half)[row];
  for (uint32_t place = leaf->first_slot; place < leaf->end_slot; place++) {
    uint32_t slot = batch->layout->order[place];
    const Packing *packing = &batch->layout->slots[slot];
    if (!(any[packing->word % 2] >> packing->shift & packing_mask(packing)) ||
        index->starts[slot] == index->starts[slot + 1])
      continue;
    add_filed(index, slot, 0, found);
    uint64_t previous = 0;
    bool by_value = index->entries[index->starts[slot + 1] - 1].key > 1;
    for (uint32_t row = 0; by_value && row < batch->rows; row++) {
      uint64_t stored = stored_value(batch, slot, row);
      if (stored && stored != previous)
        add_filed(index, slot, stored + 1, found);
      previous = stored;
    }
  }
}

void action_index_find(const ActionIndex *index, const Batch *batch, Candidates *candidates) {
  IndexVector *actions = &candidates->actions;
  for (size_t i = 0; i < actions->count; i++)
    bitset_remove(candidates->seen, actions->items[i]);
  for (actions->count = 0; actions->count < index->unfiled.count; actions->count++)
    actions->items[actions->count] = index->unfiled.items[actions->count];
  for (uint32_t i = 0; i < batch->live_count; i++)
    add_leaf(index, batch, batch->live[i], candidates);
  for (size_t i = 0; i < index->least_slots.count; i++) {
    uint32_t row = 0;
    while (row < batch->rows && stored_value(batch, index->least_slots.items[i], row))
      row++;
    if (row < batch->rows)
      add_filed(index, index->least_slots.items[i], 1, candidates);
  }
  qsort(actions->items, actions->count, sizeof *actions->items, compare_indices);
}
