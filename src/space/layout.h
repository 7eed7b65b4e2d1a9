// Where each slot's bits lie in a packed state. A state of up to two words is a single key. A wider
// one is a tree of keys, as in LTSmin (Laarman, van de Pol and Weber, SPIN 2011): slots lie in the
// leaves, every other node holds its children's ids, and equal subtrees are stored once. Node n has
// the words 2n and 2n + 1, and node 0 is the root.
#pragma once

#include "model/model.h"

// A slot is stored as its distance from `base`.
typedef struct Packing {
  int64_t base;
  uint32_t word;
  uint8_t shift, bits;
} Packing;

// Child k's id is half k % 2 of word k / 2. Children are consecutive, and come after their parent.
typedef struct TreeNode {
  uint32_t parent, first_child;
  uint8_t child_count;
  uint8_t tier;                  // 0 for a leaf, else more than its children's
  uint32_t first_slot, end_slot; // of a leaf or the root, as places in Layout.order
} TreeNode;

// Where in its parent a node's id lies.
typedef struct IdPlace {
  uint32_t word, shift;
} IdPlace;

static inline IdPlace tree_id_place(const TreeNode *nodes, uint32_t node) {
  uint32_t parent = nodes[node].parent;
  uint32_t position = node - nodes[parent].first_child;
  return (IdPlace){2 * parent + position / 2, position % 2 * 32};
}

enum { MAX_TIERS = 18 };

typedef struct Layout {
  Budget *budget;
  Packing *slots;
  uint32_t *order;    // the slots, word by word
  uint32_t hot_count; // of the first in that order, which lie in the root of a tree (see hot.h)
  uint32_t slot_count;
  TreeNode *nodes;
  uint32_t node_count;
  unsigned root_bytes;
} Layout;

// Bounded slots get the bits of their range, and the others one bit. NULL if the budget refuses.
Packing *packings_new(const Model *model);

// Widens the packing of a slot with the given range, if need be, so that it holds the value.
bool packing_fit(Packing *packing, Range range, int64_t value);

static inline uint64_t packing_mask(const Packing *packing) {
  return packing->bits == 64 ? UINT64_MAX : (UINT64_C(1) << packing->bits) - 1;
}

static inline int64_t packing_value(const Packing *packing, uint64_t word) {
  return (int64_t)((word >> packing->shift & packing_mask(packing)) + (uint64_t)packing->base);
}

// Returns the bits of the value that do not fit.
static inline uint64_t packing_put(Packing packing, uint64_t *word, int64_t value) {
  uint64_t mask = packing_mask(&packing);
  uint64_t stored = (uint64_t)value - (uint64_t)packing.base;
  *word = (*word & ~(mask << packing.shift)) | stored << packing.shift;
  return stored & ~mask;
}

// The values that the slot can have as it is packed.
Range packing_range(const Packing *packing, Range range);

// To list the nodes that must be loaded for some words: begin, which is false if the budget
// refuses, add each word, and end. The list then has those below the root, parents first.
bool node_list_begin(IndexVector *nodes, const Layout *layout);
void node_list_add(IndexVector *nodes, const Layout *layout, uint32_t word);
void node_list_end(IndexVector *nodes, const Layout *layout);

// Copies the bases and widths of the model's slots, and places them. A tree keeps the order of an
// earlier one, which may be NULL. False if the budget refuses.
bool layout_init(Layout *layout, const Model *model, const Packing *packings,
                 const Layout *earlier);
void layout_clear(Layout *layout);
