#include "shrink/structure.h"

#include "base/bitset.h"
#include "base/order.h"
#include "model/footprint.h"

#include <stdlib.h>

enum { WORK_TO_READ = 150, WORK_TO_TIDY = 15 }; // for each tie, move or slot

// Returns how many are left.
static uint32_t merge_ties(Tie *ties, uint32_t count) {
  uint32_t sorted = 1;
  while (sorted < count && ties[sorted - 1].slot < ties[sorted].slot)
    sorted++;
  if (sorted >= count)
    return count;
  qsort(ties, count, sizeof *ties, compare_indices);
  uint32_t last = 0;
  for (uint32_t i = 1; i < count; i++) {
    if (ties[i].slot != ties[last].slot) {
      ties[++last] = ties[i];
    } else {
      ties[last].need += ties[i].need;
      ties[last].change += ties[i].change;
    }
  }
  return last + 1;
}

void structure_add(Structure *structure, NetMove move) {
  move.count = (uint32_t)structure->ties.count - move.first;
  if (!vector_push(structure->model->budget, &structure->moves, move))
    return;
  for (uint32_t i = move.first; i < structure->ties.count; i++) {
    Tie *tie = &structure->ties.items[i];
    tie->move = (uint32_t)structure->moves.count - 1;
    tie->next = structure->sites.items[tie->slot].ties;
    structure->sites.items[tie->slot].ties = i;
  }
}

void structure_tidy(Structure *structure) {
  size_t moves = structure->moves.count;
  Tie *ties = structure->ties.items;
  structure->work += WORK_TO_TIDY * (moves + structure->ties.count + structure->sites.count);
  structure->moves.count = structure->ties.count = 0;
  for (size_t slot = 0; slot < structure->sites.count; slot++)
    structure->sites.items[slot].ties = NO_TIE;
  for (size_t i = 0; i < moves; i++) {
    NetMove move = structure->moves.items[i];
    if (move.gone)
      continue;
    uint32_t first = (uint32_t)structure->ties.count;
    uint32_t count = 0;
    for (uint32_t k = move.first; k < move.first + move.count; k++)
      if (!structure->sites.items[ties[k].slot].gone && (ties[k].need || ties[k].change))
        ties[first + count++] = ties[k];
    structure->ties.count += merge_ties(ties + first, count);
    move.first = first;
    structure_add(structure, move);
  }
}

uint32_t structure_recipe(Structure *structure, MoveRecipe recipe) {
  return vector_push(structure->model->budget, &structure->recipes, recipe)
             ? (uint32_t)(structure->model->actions.count + structure->recipes.count - 1)
             : NO_ACTION;
}

bool structure_is_silent(const Structure *structure, const NetMove *move) {
  const Tie *ties = structure_ties(structure, move);
  for (uint32_t i = 0; i < move->count; i++)
    if (ties[i].change && structure->sites.items[ties[i].slot].seen)
      return false;
  return move->guard == TERM_TRUE && move->origin == NO_ACTION;
}

// Whether the conjunct is `slot >= need`.
static bool is_threshold(const Terms *terms, Term conjunct, Tie *tie) {
  SlotDemand demand;
  if (!condition_is_demand(terms, conjunct, true, &demand))
    return false;
  *tie = (Tie){demand.slot, .need = demand.range.lo};
  return demand.range.hi == INT64_MAX && tie->need > 0 && tie->need <= HEAVIEST_TIE;
}

typedef struct StructureReader {
  Structure *structure;
  Cone opaque; // the terms that ties cannot stand for
  IndexVector conjuncts, slots;
  Tie *pending; // by slot, for the action that is `move` - 1
} StructureReader;

static Tie *pending_tie(StructureReader *reader, uint32_t action, uint32_t slot) {
  Tie *tie = &reader->pending[slot];
  if (tie->move != action + 1) {
    *tie = (Tie){slot, .move = action + 1};
    (void)vector_push(reader->structure->model->budget, &reader->slots, slot);
  }
  return tie;
}

static void read_update(StructureReader *reader, uint32_t action, const Update *update) {
  int64_t amount = 0;
  if (update_is_increment(reader->structure->model->terms, update, &amount) &&
      range_has((Range){-HEAVIEST_TIE, HEAVIEST_TIE}, amount)) {
    Tie *tie = pending_tie(reader, action, update->slot);
    bool fits = !tie->change && tie->need >= -amount;
    tie->change = amount;
    if (fits)
      return;
  }
  if (!update->indexed)
    reader->structure->sites.items[update->slot].plain = false;
  cone_add_update(&reader->opaque, update);
}

static void list_conjuncts(StructureReader *reader, const Action *action) {
  reader->conjuncts.count = 0;
  term_conjuncts(reader->structure->model->terms, action->guard, &reader->conjuncts);
}

// It gets ties even to slots that later turn out not to be plain.
static void read_action(StructureReader *reader, uint32_t index) {
  Structure *structure = reader->structure;
  const Model *model = structure->model;
  const Action *action = &model->actions.items[index];
  reader->slots.count = 0;
  list_conjuncts(reader, action);
  for (size_t i = 0; i < reader->conjuncts.count; i++) {
    Tie asked;
    if (is_threshold(model->terms, reader->conjuncts.items[i], &asked)) {
      Tie *tie = pending_tie(reader, index, asked.slot);
      tie->need = MAX(tie->need, asked.need);
    } else {
      cone_add(&reader->opaque, reader->conjuncts.items[i]);
    }
  }
  for (uint32_t i = 0; i < action->update_count; i++)
    read_update(reader, index, &action->updates[i]);
  NetMove move = {(uint32_t)structure->ties.count, .recipe = index, .origin = NO_ACTION};
  for (size_t i = 0; i < reader->slots.count; i++)
    (void)vector_push(model->budget, &structure->ties, reader->pending[reader->slots.items[i]]);
  structure_add(structure, move);
}

static void keep_the_rest(StructureReader *reader, NetMove *move) {
  Structure *structure = reader->structure;
  Terms *terms = structure->model->terms;
  const Action *action = &structure->model->actions.items[move->recipe];
  list_conjuncts(reader, action);
  size_t count = 0;
  for (size_t i = 0; i < reader->conjuncts.count; i++) {
    Tie tie;
    Term conjunct = reader->conjuncts.items[i];
    if (!is_threshold(terms, conjunct, &tie) || !structure->sites.items[tie.slot].plain)
      reader->conjuncts.items[count++] = conjunct;
  }
  move->guard = term_join(terms, TERM_AND, reader->conjuncts.items, count);
  for (uint32_t i = 0; i < action->update_count; i++)
    if (structure_is_opaque(structure, &action->updates[i]))
      move->origin = move->recipe;
  Tie *ties = structure_ties(structure, move);
  for (uint32_t i = 0; i < move->count; i++)
    if (!structure->sites.items[ties[i].slot].plain)
      ties[i].need = ties[i].change = 0;
}

// With several initial states, what the start computes or tests is kept whole.
static void read_start(Structure *structure) {
  Model *model = structure->model;
  Cone cone = {.terms = model->terms};
  IndexVector slots = {0};
  cone_add(&cone, model->start.guard);
  for (uint32_t i = 0; i < model->start.update_count; i++) {
    const Update *update = &model->start.updates[i];
    if (term_is_constant(model->terms, update->value,
                         &structure->sites.items[update->slot].marking))
      continue;
    cone_add(&cone, update->value);
    (void)vector_push(model->budget, &slots, update->slot);
  }
  cone_slots(&cone, 0, &slots);
  for (size_t i = 0; i < slots.count; i++)
    structure->sites.items[slots.items[i]] = (Site){.ties = NO_TIE, .seen = true};
  for (size_t i = 0; i < model->free_slots.count; i++)
    structure->sites.items[model->free_slots.items[i]].plain = false;
  vector_free(model->budget, &slots);
  cone_clear(&cone);
}

static void read_actions(StructureReader *reader) {
  Structure *structure = reader->structure;
  Model *model = structure->model;
  for (uint32_t i = 0; i < model->actions.count && budget_state(model->budget) == BUDGET_LEFT; i++)
    read_action(reader, i);
  reader->slots.count = 0;
  cone_slots(&reader->opaque, 0, &reader->slots);
  for (size_t i = 0; i < reader->slots.count; i++)
    structure->sites.items[reader->slots.items[i]].plain = false;
  for (size_t i = 0; i < structure->moves.count; i++)
    keep_the_rest(reader, &structure->moves.items[i]);
  structure->work +=
      WORK_TO_READ * (structure->ties.count + structure->moves.count + reader->opaque.order.count);
}

bool structure_read(Structure *structure, Model *model, const int64_t *start) {
  Budget *budget = model->budget;
  uint32_t slots = model_slot_count(model);
  *structure = (Structure){.model = model, .opening = NO_ACTION};
  if (!vector_reserve(budget, &structure->sites, slots + 1) ||
      !vector_reserve(budget, &structure->ties, 1))
    return false;
  structure->sites.count = slots;
  for (uint32_t slot = 0; slot < slots; slot++)
    structure->sites.items[slot] = (Site){start ? start[slot] : 0, NO_TIE,
                                          .plain = terms_slot_range(model->terms, slot).lo == 0};
  if (!start)
    read_start(structure);
  uint64_t *scattered = scattered_slots(model);
  for (uint32_t slot = 0; scattered && slot < slots; slot++)
    if (bitset_has(scattered, slot) || structure->sites.items[slot].marking > HEAVIEST_TIE)
      structure->sites.items[slot].plain = false;
  budget_free(budget, scattered);
  StructureReader reader = {structure, .opaque = {.terms = model->terms},
                            .pending = budget_alloc(budget, slots, sizeof(Tie))};
  if (reader.pending)
    read_actions(&reader);
  budget_free(budget, reader.pending);
  vector_free(budget, &reader.conjuncts);
  vector_free(budget, &reader.slots);
  cone_clear(&reader.opaque);
  structure_tidy(structure);
  return budget_state(budget) == BUDGET_LEFT;
}

bool structure_copy(Structure *copy, const Structure *structure) {
  Budget *budget = structure->model->budget;
  *copy = (Structure){.model = structure->model, .opening = NO_ACTION};
  return vector_copy(budget, &copy->sites, &structure->sites) &&
         vector_copy(budget, &copy->moves, &structure->moves) &&
         vector_reserve(budget, &copy->ties, 1) &&
         vector_copy(budget, &copy->ties, &structure->ties);
}

void structure_clear(Structure *structure) {
  Budget *budget = structure->model->budget;
  vector_free(budget, &structure->sites);
  vector_free(budget, &structure->moves);
  vector_free(budget, &structure->ties);
  vector_free(budget, &structure->recipes);
}
