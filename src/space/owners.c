#include "space/owners.h"

#include "space/table.h"

static uint64_t weight_of(uint32_t slot) {
  return key_hash(key_hash(slot + UINT64_C(1), 0), 1) | 1;
}

unsigned owners_of_values(const Owners *owners, const int64_t *values) {
  uint64_t sum = 0;
  for (uint32_t slot = 0; slot < owners->slot_count; slot++)
    sum += owners->deciding[slot] ? weight_of(slot) * (uint64_t)values[slot] : 0;
  return owner_of_sum(sum, owners->count);
}

bool scales_init(Scales *scales, const Owners *owners, const Layout *layout) {
  scales->ranks = owners->count;
  if (!node_list_begin(&scales->nodes, layout))
    return false;
  for (uint32_t slot = 0; slot < layout->slot_count; slot++) {
    Packing packing = layout->slots[slot];
    if (!owners->deciding[slot])
      continue;
    scales->base += weight_of(slot) * (uint64_t)packing.base;
    if (!packing.bits)
      continue;
    if (!vector_push(layout->budget, &scales->slots, (WeightedSlot){packing, weight_of(slot)}))
      return false;
    node_list_add(&scales->nodes, layout, packing.word);
  }
  node_list_end(&scales->nodes, layout);
  return true;
}

void scales_clear(Scales *scales, Budget *budget) {
  vector_free(budget, &scales->slots);
  vector_free(budget, &scales->nodes);
  *scales = (Scales){0};
}
