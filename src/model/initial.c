// The set of initial states as a term. A free slot that `start` leaves alone stands for its own
// choice; the choices that it overwrites are unfolded into a disjunction.
#include "model/model.h"

enum { MOST_UNFOLDED_CHOICES = 1 << 14 };

// Replaces the overwritten choices by the values that make up combination number `number`. Here and
// below, after[s] is the value that `start` leaves in slot s.
static void choose(Model *model, const Term *after, uint64_t number, Term *replacements) {
  for (size_t i = 0; i < model->free_slots.count; i++) {
    uint32_t slot = model->free_slots.items[i];
    if (after[slot] == term_slot(model->terms, slot))
      continue;
    Range range = terms_slot_range(model->terms, slot);
    uint64_t values = (uint64_t)range.hi - (uint64_t)range.lo + 1;
    replacements[slot] = term_constant(model->terms, range.lo + (int64_t)(number % values));
    number /= values;
  }
}

// 0 if there are too many.
static uint64_t count_combinations(Model *model, const Term *after) {
  uint64_t count = 1;
  for (size_t i = 0; i < model->free_slots.count; i++) {
    uint32_t slot = model->free_slots.items[i];
    Range range = terms_slot_range(model->terms, slot);
    if (after[slot] == term_slot(model->terms, slot))
      continue;
    uint64_t span = (uint64_t)range.hi - (uint64_t)range.lo;
    if (span >= MOST_UNFOLDED_CHOICES / count)
      return 0;
    count *= span + 1;
  }
  return count;
}

// The state is one that `start` makes from these choices. The choices' slots are told apart from
// the state's by substituting into the values alone.
static Term starts_as(Model *model, const Term *after, const Term *replacements, bool unfolded,
                      Term *parts) {
  Terms *terms = model->terms;
  uint32_t slots = model_slot_count(model);
  for (uint32_t slot = 0; slot <= slots; slot++) {
    Term value = slot < slots ? after[slot] : model->start.guard;
    if (unfolded && term_node(terms, value)->op != TERM_CONSTANT)
      value = term_substitute(terms, value, replacements);
    parts[slot] =
        slot < slots ? term_binary(terms, TERM_EQUAL, term_slot(terms, slot), value) : value;
  }
  return term_join(terms, TERM_AND, parts, (size_t)slots + 1);
}

bool model_initial(Model *model, Term *term) {
  size_t slots = model_slot_count(model);
  Term *after = budget_alloc(model->budget, 3 * slots + 1, sizeof *after);
  *term = TERM_FALSE;
  if (!after)
    return true;
  Term *replacements = after + slots;
  for (uint32_t slot = 0; slot < slots; slot++)
    after[slot] = replacements[slot] = term_slot(model->terms, slot);
  for (uint32_t i = 0; i < model->start.update_count; i++)
    after[model->start.updates[i].slot] = model->start.updates[i].value;
  uint64_t count = count_combinations(model, after);
  for (uint64_t number = 0; number < count && !budget_spent(model->budget); number++) {
    choose(model, after, number, replacements);
    Term one = starts_as(model, after, replacements, count > 1, replacements + slots);
    *term = term_or(model->terms, *term, one);
  }
  budget_free(model->budget, after);
  return count > 0;
}

bool model_overwrites_choice(const Model *model, uint32_t slot) {
  for (uint32_t i = 0; i < model->start.update_count; i++) {
    const Update *update = &model->start.updates[i];
    if (update->slot == slot && update->value != term_slot(model->terms, slot))
      return true;
  }
  return false;
}
