#include "model/footprint.h"

#include "base/bitset.h"
#include "model/term_store.h"

bool update_is_increment(const Terms *terms, const Update *update, int64_t *amount) {
  const TermNode *sum = term_node(terms, update->value);
  const TermNode *old = term_node(terms, sum->operands[0]);
  return !update->indexed && sum->op == TERM_ADD && old->op == TERM_SLOT &&
         old->detail == update->slot && term_is_constant(terms, sum->operands[1], amount);
}

// A constant is always a comparison's right operand.
bool condition_is_demand(const Terms *terms, Term condition, bool truth, SlotDemand *demand) {
  const TermNode *node = term_node(terms, condition);
  if (node->op == TERM_NOT) {
    node = term_node(terms, node->operands[0]);
    truth = !truth;
  }
  if (node->op == TERM_SLOT) {
    *demand = (SlotDemand){node->detail, truth ? (Range){1, INT64_MAX} : (Range){INT64_MIN, 0}};
    return true;
  }
  const TermNode *slot = term_node(terms, node->operands[0]);
  int64_t bound = 0;
  if ((node->op != TERM_LESS && (node->op != TERM_EQUAL || !truth)) || slot->op != TERM_SLOT ||
      !term_is_constant(terms, node->operands[1], &bound) ||
      !range_is_bounded((Range){bound, bound}))
    return false;
  *demand = (SlotDemand){slot->detail, node->op == TERM_EQUAL ? (Range){bound, bound}
                                       : truth                ? (Range){INT64_MIN, bound - 1}
                                                              : (Range){bound, INT64_MAX}};
  return true;
}

uint64_t *scattered_slots(const Model *model) {
  uint64_t *lists = bitset_new(model->budget, terms_list_count(model->terms));
  uint64_t *scattered = lists ? bitset_new(model->budget, model_slot_count(model)) : NULL;
  for (size_t i = 0; scattered && i < model->actions.count; i++)
    for (uint32_t k = 0; k < model->actions.items[i].update_count; k++) {
      const Update *update = &model->actions.items[i].updates[k];
      if (!update->indexed || bitset_has(lists, update->slots))
        continue;
      bitset_add(lists, update->slots);
      List slots = terms_list(model->terms, update->slots);
      for (uint32_t at = 0; at < slots.count; at++)
        bitset_add(scattered, (size_t)slots.items[at]);
    }
  budget_free(model->budget, lists);
  return scattered;
}

static SlotUse *use_of(const Footprint *footprint, uint32_t slot) {
  uint32_t position = footprint->positions.items[slot];
  bool present = position < footprint->uses.count && footprint->uses.items[position].slot == slot;
  return present ? &footprint->uses.items[position] : NULL;
}

// There is room for every slot.
static void note(Footprint *footprint, uint32_t slot, Access access, int64_t taken) {
  SlotUse *use = use_of(footprint, slot);
  if (use) {
    use->access = use->access == ACCESS_READ && access == ACCESS_READ ? ACCESS_READ : ACCESS_WRITE;
    return;
  }
  footprint->positions.items[slot] = (uint32_t)footprint->uses.count;
  footprint->untested.items[footprint->uses.count] = taken;
  footprint->uses.items[footprint->uses.count++] = (SlotUse){slot, access};
}

static void note_list(Footprint *footprint, ListId list, Access access) {
  List slots = terms_list(footprint->model->terms, list);
  for (uint32_t i = 0; i < slots.count; i++)
    note(footprint, (uint32_t)slots.items[i], access, 0);
}

static bool note_update(Footprint *footprint, const Update *update) {
  int64_t amount = 0;
  if (update_is_increment(footprint->model->terms, update, &amount) && amount != INT64_MIN) {
    note(footprint, update->slot, amount > 0 ? ACCESS_GIVE : ACCESS_TAKE, MAX(-amount, 0));
    return true;
  }
  if (update->indexed)
    note_list(footprint, update->slots, ACCESS_WRITE);
  else
    note(footprint, update->slot, ACCESS_WRITE, 0);
  return cone_add_update(&footprint->cone, update);
}

// Whether the conjunct is `slot >= amount`, for just the amount that the action takes.
static bool tests_input(Footprint *footprint, Term conjunct) {
  SlotDemand demand;
  if (!condition_is_demand(footprint->model->terms, conjunct, true, &demand) ||
      demand.range.hi != INT64_MAX || !use_of(footprint, demand.slot))
    return false;
  int64_t *untested = &footprint->untested.items[footprint->positions.items[demand.slot]];
  if (demand.range.lo <= 0 || *untested != demand.range.lo)
    return false;
  *untested = 0;
  return true;
}

bool footprint_find(Footprint *footprint, const Action *action) {
  const Model *model = footprint->model;
  size_t slots = model_slot_count(model);
  footprint->cone.terms = model->terms;
  cone_truncate(&footprint->cone, 0);
  footprint->uses.count = footprint->conjuncts.count = 0;
  bool ok = vector_reserve(model->budget, &footprint->uses, slots) &&
            vector_reserve(model->budget, &footprint->positions, slots) &&
            vector_reserve(model->budget, &footprint->untested, slots) &&
            term_conjuncts(model->terms, action->guard, &footprint->conjuncts);
  for (uint32_t i = 0; ok && i < action->update_count; i++)
    ok = note_update(footprint, &action->updates[i]);
  for (size_t i = 0; ok && i < footprint->conjuncts.count; i++)
    ok = tests_input(footprint, footprint->conjuncts.items[i]) ||
         cone_add(&footprint->cone, footprint->conjuncts.items[i]);
  for (size_t i = 0; ok && i < footprint->cone.order.count; i++) {
    const TermNode *node = term_node(model->terms, footprint->cone.order.items[i]);
    if (node->op == TERM_SLOT)
      note(footprint, node->detail, ACCESS_READ, 0);
    else if (node->op == TERM_LOAD)
      note_list(footprint, node->detail, ACCESS_READ);
  }
  for (size_t i = 0; i < footprint->uses.count; i++)
    if (footprint->untested.items[i])
      footprint->uses.items[i].access = ACCESS_WRITE;
  return ok;
}

void footprint_clear(Footprint *footprint) {
  Budget *budget = footprint->model->budget;
  footprint->cone.terms = footprint->model->terms;
  cone_clear(&footprint->cone);
  vector_free(budget, &footprint->uses);
  vector_free(budget, &footprint->conjuncts);
  vector_free(budget, &footprint->positions);
  vector_free(budget, &footprint->untested);
}
