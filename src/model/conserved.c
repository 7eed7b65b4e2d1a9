// Each action gives one equation: the weighted sum of its changes is 0.
#include "model/conserved.h"

#include "base/bitset.h"
#include "model/footprint.h"
#include "model/inference.h"

typedef struct Incidence {
  const Model *model;
  Equations equations;
  Inference *inference;
  Range *types;        // by slot
  uint32_t *writer;    // by slot: 1 + the last action found to write it
  uint64_t *irregular; // the slots that some action changes by no constant
  bool assumed;        // the inference has the guard of the action in hand
} Incidence;

static bool constant_change(Incidence *incidence, const Action *action, const Update *update,
                            int64_t *change) {
  Terms *terms = incidence->model->terms;
  if (update_is_increment(terms, update, change))
    return true;
  Term old = term_slot(terms, update->slot);
  *change = 0;
  if (update->value == old)
    return true;
  if (!incidence->assumed) {
    inference_begin(incidence->inference, incidence->types, NULL);
    if (!inference_assume(incidence->inference, action->guard, true))
      inference_begin(incidence->inference, incidence->types, NULL);
    incidence->assumed = true;
  }
  Range before = inference_range(incidence->inference, old);
  Range after = inference_range(incidence->inference, update->value);
  return range_is_single(before) && range_is_single(after) &&
         !__builtin_sub_overflow(after.lo, before.lo, change);
}

// The last update of a slot is the one that counts.
static bool add_action(Incidence *incidence, uint32_t number) {
  const Action *action = &incidence->model->actions.items[number];
  bool ok = true;
  incidence->assumed = false;
  for (uint32_t i = action->update_count; ok && i-- > 0;) {
    const Update *update = &action->updates[i];
    int64_t change = 0;
    if (!update->indexed && incidence->writer[update->slot] != number + 1 &&
        !bitset_has(incidence->irregular, update->slot)) {
      incidence->writer[update->slot] = number + 1;
      if (constant_change(incidence, action, update, &change) && change != INT64_MIN)
        ok = equations_add(&incidence->equations, update->slot, change);
      else
        bitset_add(incidence->irregular, update->slot);
    }
  }
  return ok && equations_close(&incidence->equations);
}

static bool add_equations(Incidence *incidence) {
  const Model *model = incidence->model;
  Equations *equations = &incidence->equations;
  for (uint32_t slot = 0; slot < equations->unknowns; slot++)
    incidence->types[slot] = terms_slot_range(model->terms, slot);
  for (uint32_t number = 0; number < model->actions.count; number++)
    if ((number % 1024 == 0 && budget_spent(model->budget)) || !add_action(incidence, number))
      return false;
  for (uint32_t slot = 0; slot < equations->unknowns; slot++)
    if (bitset_has(incidence->irregular, slot) &&
        !(equations_add(equations, slot, 1) && equations_close(equations)))
      return false;
  return true;
}

static void find_starts(const Model *model, Range *starts) {
  for (uint32_t slot = 0; slot < model_slot_count(model); slot++)
    starts[slot] = terms_slot_range(model->terms, slot);
  for (uint32_t i = 0; i < model->start.update_count; i++)
    starts[model->start.updates[i].slot] = term_range(model->terms, model->start.updates[i].value);
}

bool conserved_find(const Model *model, Conserved *conserved) {
  Budget *budget = model->budget;
  uint32_t slots = model_slot_count(model);
  *conserved = (Conserved){.arena = {.budget = budget},
                           .starts = budget_alloc(budget, slots, sizeof(Range))};
  Incidence incidence = {.model = model,
                         .equations = {.budget = budget, .unknowns = slots},
                         .inference = inference_new(model->terms),
                         .types = budget_alloc(budget, slots, sizeof(Range)),
                         .writer = budget_alloc(budget, slots, sizeof(uint32_t)),
                         .irregular = scattered_slots(model)};
  bool ok = conserved->starts && incidence.inference && incidence.types && incidence.writer &&
            incidence.irregular && add_equations(&incidence) &&
            nullspace_basis(&incidence.equations, &conserved->arena, &conserved->basis) &&
            nullspace_positive(&incidence.equations, &conserved->arena, &conserved->positive);
  if (ok)
    find_starts(model, conserved->starts);
  equations_clear(&incidence.equations);
  inference_free(incidence.inference);
  budget_free(budget, incidence.types);
  budget_free(budget, incidence.writer);
  budget_free(budget, incidence.irregular);
  return ok;
}

void conserved_clear(Conserved *conserved) {
  Budget *budget = conserved->arena.budget;
  vector_free(budget, &conserved->basis.list);
  vector_free(budget, &conserved->positive.list);
  budget_free(budget, conserved->starts);
  arena_clear(&conserved->arena);
}

bool conserved_total(const Conserved *conserved, WeightedSum sum, int64_t *total) {
  *total = 0;
  for (uint32_t i = 0; i < sum.count; i++) {
    Range start = conserved->starts[sum.summands[i].index];
    int64_t part = 0;
    if (!range_is_single(start) ||
        __builtin_mul_overflow(start.lo, sum.summands[i].weight, &part) ||
        __builtin_add_overflow(*total, part, total))
      return false;
  }
  return true;
}
