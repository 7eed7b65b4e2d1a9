#include "space/layout.h"

#include "space/hot.h"
#include "space/ordering.h"

#include <string.h>

enum { WORD_BITS = 64, LEAF_BITS = 2 * WORD_BITS, ROOT_CHILDREN = 2, NODE_CHILDREN = 4 };

static uint8_t bits_for(uint64_t greatest) {
  return greatest ? (uint8_t)(WORD_BITS - __builtin_clzll(greatest)) : 0;
}

Packing *packings_new(const Model *model) {
  uint32_t count = model_slot_count(model);
  Packing *packings = budget_alloc(model->budget, count, sizeof *packings);
  for (uint32_t slot = 0; packings && slot < count; slot++) {
    Range range = terms_slot_range(model->terms, slot);
    packings[slot].base = range.lo == INT64_MIN ? 0 : range.lo;
    packings[slot].bits =
        range_is_bounded(range) ? bits_for((uint64_t)range.hi - (uint64_t)range.lo) : 1;
  }
  return packings;
}

bool packing_fit(Packing *packing, Range range, int64_t value) {
  bool widened = false;
  while ((uint64_t)value - (uint64_t)packing->base > packing_mask(packing)) {
    packing->bits++;
    // Once it has been negative, a slot without a lower bound grows both ways.
    if (range.lo == INT64_MIN && (value < 0 || packing->base < 0))
      packing->base = (int64_t) ~(packing_mask(packing) >> 1);
    widened = true;
  }
  return widened;
}

Range packing_range(const Packing *packing, Range range) {
  __int128 greatest = (__int128)packing->base + packing_mask(packing);
  if (packing->bits == WORD_BITS)
    return range;
  return (Range){MAX(packing->base, range.lo), (int64_t)MIN(greatest, range.hi)};
}

// Fills leaves in order, each with about `share` bits, so that no leaf is left nearly as varied as
// the whole state. Sets each slot's word as if leaf k were node k, and returns the number of
// leaves.
static uint32_t fill_leaves(Layout *layout, double share) {
  uint32_t word = 0;
  unsigned used = 0;
  uint64_t total = 0;
  double boundary = share;
  for (uint32_t place = layout->hot_count; place < layout->slot_count; place++) {
    Packing *packing = &layout->slots[layout->order[place]];
    if (packing->bits && (double)total >= boundary) {
      word += used ? 2 - word % 2 : 0;
      used = 0;
      boundary += share;
    } else if (used + packing->bits > WORD_BITS) {
      word++;
      used = 0;
      boundary = word % 2 ? boundary : (double)total + share;
    }
    packing->word = word;
    packing->shift = (uint8_t)(packing->bits ? used : 0);
    used += packing->bits;
    total += packing->bits;
  }
  return word / 2 + 1;
}

// While the tree is built, a node's first_slot and end_slot are its range of leaves.
static void split_nodes(Layout *layout, uint32_t leaves, uint32_t *leaf_nodes) {
  layout->nodes[0].end_slot = leaves;
  layout->node_count = 1;
  for (uint32_t index = 0; index < layout->node_count; index++) {
    TreeNode *node = &layout->nodes[index];
    uint64_t first = node->first_slot;
    uint64_t count = node->end_slot - first;
    node->first_slot = node->end_slot = 0;
    if (count == 1) {
      leaf_nodes[first] = index;
      continue;
    }
    node->child_count = (uint8_t)MIN(count, index ? NODE_CHILDREN : ROOT_CHILDREN);
    node->first_child = layout->node_count;
    for (unsigned k = 0; k < node->child_count; k++)
      layout->nodes[layout->node_count++] =
          (TreeNode){.parent = index,
                     .first_slot = (uint32_t)(first + count * k / node->child_count),
                     .end_slot = (uint32_t)(first + count * (k + 1) / node->child_count)};
  }
  for (uint32_t index = layout->node_count; index-- > 1;) {
    TreeNode *parent = &layout->nodes[layout->nodes[index].parent];
    parent->tier = MAX(parent->tier, layout->nodes[index].tier + 1);
  }
}

// Keeps as many of the hot slots as fit into the root's second word, and returns their bits.
static unsigned place_hot_slots(Layout *layout) {
  unsigned used = 0;
  for (uint32_t place = 0; place < layout->hot_count; place++) {
    Packing *packing = &layout->slots[layout->order[place]];
    if (used + packing->bits > WORD_BITS) {
      layout->hot_count = place;
      break;
    }
    packing->word = 1;
    packing->shift = (uint8_t)(packing->bits ? used : 0);
    used += packing->bits;
  }
  return used;
}

// Returns the number of leaves.
static uint32_t fill_tree(Layout *layout, uint64_t bits) {
  uint64_t rest = bits - place_hot_slots(layout);
  uint32_t leaves = fill_leaves(layout, LEAF_BITS);
  leaves = fill_leaves(layout, (double)rest / (leaves + leaves % 2));
  if (leaves > 1 || !layout->hot_count)
    return leaves;
  layout->hot_count = 0;
  return fill_tree(layout, bits);
}

static void attach_slots(Layout *layout, const uint32_t *leaf_nodes) {
  unsigned root_bits = layout->node_count > 1 ? WORD_BITS + place_hot_slots(layout) : 1;
  layout->nodes[0].end_slot = layout->hot_count;
  for (uint32_t place = layout->hot_count; place < layout->slot_count; place++) {
    Packing *packing = &layout->slots[layout->order[place]];
    uint32_t index = leaf_nodes[packing->word / 2];
    TreeNode *leaf = &layout->nodes[index];
    packing->word = 2 * index + packing->word % 2;
    leaf->first_slot = leaf->end_slot ? leaf->first_slot : place;
    leaf->end_slot = place + 1;
    if (index == 0)
      root_bits = MAX(root_bits, packing->word * WORD_BITS + packing->shift + packing->bits);
  }
  layout->root_bytes = (root_bits + 7) / 8;
}

bool layout_init(Layout *layout, const Model *model, const Packing *packings,
                 const Layout *earlier) {
  bool ordered = earlier && earlier->node_count > 1;
  Budget *budget = model->budget;
  uint32_t count = model_slot_count(model);
  *layout = (Layout){.budget = budget, .slot_count = count};
  layout->slots = budget_alloc(budget, count, sizeof *packings);
  layout->order = budget_alloc(budget, count, sizeof *layout->order);
  if (!layout->slots || !layout->order)
    return false;
  uint64_t total = 0;
  for (uint32_t slot = 0; slot < count; slot++) {
    layout->slots[slot] = packings[slot];
    layout->order[slot] = ordered ? earlier->order[slot] : slot;
    total += packings[slot].bits;
  }
  uint32_t leaves = fill_leaves(layout, LEAF_BITS);
  if (leaves > 1 && !ordered && !ordering_improve(model, layout->order))
    return false;
  if (leaves > 1) {
    layout->hot_count = ordered ? earlier->hot_count : hot_slots_first(model, layout->order);
    leaves = fill_tree(layout, total);
  }
  layout->nodes = budget_alloc(budget, 2 * (size_t)leaves, sizeof *layout->nodes);
  uint32_t *leaf_nodes = budget_alloc(budget, leaves, sizeof *leaf_nodes);
  bool ok = layout->nodes && leaf_nodes && budget_state(budget) != BUDGET_MEMORY;
  if (ok) {
    split_nodes(layout, leaves, leaf_nodes);
    attach_slots(layout, leaf_nodes);
  }
  budget_free(budget, leaf_nodes);
  return ok;
}

void layout_clear(Layout *layout) {
  budget_free(layout->budget, layout->slots);
  budget_free(layout->budget, layout->order);
  budget_free(layout->budget, layout->nodes);
  *layout = (Layout){0};
}

// Until its end, the list's room holds a flag for each node.
bool node_list_begin(IndexVector *nodes, const Layout *layout) {
  nodes->count = 0;
  if (!vector_reserve(layout->budget, nodes, layout->node_count))
    return false;
  memset(nodes->items, 0, layout->node_count * sizeof *nodes->items);
  return true;
}

void node_list_add(IndexVector *nodes, const Layout *layout, uint32_t word) {
  for (uint32_t node = word / 2; node && !nodes->items[node]; node = layout->nodes[node].parent)
    nodes->items[node] = true;
}

void node_list_end(IndexVector *nodes, const Layout *layout) {
  for (uint32_t node = 1; node < layout->node_count; node++)
    if (nodes->items[node])
      nodes->items[nodes->count++] = node;
}
