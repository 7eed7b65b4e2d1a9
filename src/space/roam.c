#include "space/roam.h"

// Gives the successor its copies of a node and of the ancestors that it does not have yet.
static void open_node(Successors *successors, const Batch *batch, uint32_t row, uint32_t node) {
  const TreeNode *nodes = batch->layout->nodes;
  uint64_t *const opened = successors->opened;
  const uint64_t serial = successors->serial;
  const uint64_t *words = batch->words + row;
  const size_t stride = batch->stride;
  Destination *child = NULL;
  for (IdPlace link = {0};; link = tree_id_place(nodes, node), node = nodes[node].parent) {
    uint64_t **targets = successors->targets + 2 * (size_t)node;
    Tier *tier = &successors->tiers[nodes[node].tier];
    bool fresh = opened[node] != serial;
    if (fresh) {
      uint32_t place = tier->count++;
      successors->waiting++;
      opened[node] = serial;
      *(targets[0] = tier->low + place) = words[2 * stride * node];
      *(targets[1] = tier->high + place) = words[2 * stride * node + stride];
    }
    if (child) {
      *child = (Destination){successors->targets[link.word], 1, link.shift};
      *successors->targets[link.word] &= ~((uint64_t)UINT32_MAX << link.shift);
    }
    if (!fresh || node == 0)
      return;
    child = &tier->destinations[tier->destination_count++];
  }
}

static inline uint64_t *open_word(Successors *successors, const Batch *batch, uint32_t row,
                                  uint32_t word) {
  if (successors->opened[word / 2] != successors->serial)
    open_node(successors, batch, row, word / 2);
  return successors->targets[word];
}

bool roam_emit(Successors *successors, const Touch *touches, const Instruction *emit,
               const Frame *frame, uint32_t row) {
  const Batch *batch = frame->batch;
  uint64_t lost = 0;
  successors->serial++;
  // The edit of a word of ids only clears the children's, as opening them does.
  open_node(successors, batch, row, 0);
  for (const Touch *touch = touches; touch < touches + emit->detail; touch++)
    for (uint32_t half = (batch->layout->nodes[touch->node].child_count + 1U) / 2; half < 2;
         half++) {
      uint64_t *word = open_word(successors, batch, row, 2 * touch->node + half);
      lost |= word_edit(touch->edits[half], *word, word);
    }
  for (const Instruction *at = emit + 1; at->opcode >= DO_PATCH; at++) {
    Packing to = move_target(at);
    int64_t value = 0;
    if (at->opcode == DO_PATCH_MOVE) {
      Packing from = move_source(at);
      value = packing_value(&from, batch_column(batch, from.word)[row]);
    } else {
      uint32_t slot = 0;
      if (!patch_slot(at, frame, row, &slot))
        continue;
      to = batch->layout->slots[slot];
      value = patch_value(at, frame, row);
    }
    lost |= packing_put(to, open_word(successors, batch, row, to.word), value);
  }
  return !lost;
}
