#include "technique/effects.h"

#include "model/arithmetic.h"

enum { ACTION_WORK = 300, ITEM_WORK = 40 };

// One access to an array by a variable counts for every element, which can be quadratic in the
// text.
enum { MOST_EXTRA_ENTRIES = 1 << 19 };

Roster *rosters_sort(Arena *arena, const RosterEntries *entries, size_t keys) {
  Roster *rosters = arena_alloc(arena, keys + 1, sizeof *rosters);
  uint32_t *items = arena_alloc(arena, entries->count + 1, sizeof *items);
  if (!rosters || !items)
    return NULL;
  for (size_t i = 0; i < entries->count; i++)
    rosters[entries->items[i].key].count++;
  for (size_t key = 0, first = 0; key < keys; key++) {
    size_t count = rosters[key].count;
    rosters[key] = (Roster){.items = items + first};
    first += count;
  }
  for (size_t i = 0; i < entries->count; i++) {
    Roster *roster = &rosters[entries->items[i].key];
    items[roster->items - items + roster->count++] = entries->items[i].item;
  }
  return rosters;
}

bool effects_slots_read(Effects *effects, const Cone *cone, IndexVector *slots) {
  size_t before = slots->count;
  bool ok = cone_slots(cone, 0, slots);
  effects->work += ITEM_WORK * cone->order.count + slots->count - before;
  return ok;
}

// What the action in hand does to a slot. It is stale unless `action` is that action plus one.
typedef struct SlotNote {
  uint32_t action;
  uint32_t shift; // its position plus one, or 0
  bool read;
  Range demanded;
} SlotNote;

typedef struct Survey {
  Effects *effects;
  const Terms *terms;
  Budget *budget;
  uint32_t action;
  size_t updates;
  SlotNote *notes;
  Cone cone;
  IndexVector conjuncts, reads;
  VECTOR(SlotDemand) demands;
  VECTOR(SlotShift) shifts;
  RosterEntries changers, overwriters, readers;
} Survey;

static SlotNote *note_of(Survey *survey, uint32_t slot) {
  SlotNote *note = &survey->notes[slot];
  if (note->action != survey->action + 1)
    *note = (SlotNote){survey->action + 1, .demanded = terms_slot_range(survey->terms, slot)};
  return note;
}

static bool find_demands(Survey *survey, Term guard) {
  survey->conjuncts.count = survey->demands.count = 0;
  bool ok = term_conjuncts(survey->terms, guard, &survey->conjuncts);
  for (size_t i = 0; ok && i < survey->conjuncts.count; i++) {
    SlotDemand demand;
    if (!condition_is_demand(survey->terms, survey->conjuncts.items[i], true, &demand))
      continue;
    SlotNote *note = note_of(survey, demand.slot);
    Range both = range_meet(note->demanded, demand.range);
    if (!range_is_empty(both))
      note->demanded = both;
    ok = vector_push(survey->budget, &survey->demands, demand);
  }
  return ok;
}

static bool add_shift(Survey *survey, SlotShift shift) {
  SlotNote *note = note_of(survey, shift.slot);
  shift.before = note->demanded;
  // Terms are simplified by the slots' declared ranges, and mean nothing outside them.
  Range declared = terms_slot_range(survey->terms, shift.slot);
  shift.after = range_meet(shift.after, declared);
  if (range_is_empty(shift.after))
    shift.after = declared;
  if (!note->shift) {
    note->shift = (uint32_t)survey->shifts.count + 1;
    return vector_push(survey->budget, &survey->shifts, shift);
  }
  SlotShift *earlier = &survey->shifts.items[note->shift - 1];
  earlier->kind = SHIFT_OTHER;
  earlier->after = range_hull(earlier->after, shift.after);
  return vector_push(survey->budget, &survey->reads, shift.slot);
}

static bool add_update(Survey *survey, const Update *update) {
  SlotShift shift = {update->slot, SHIFT_OTHER, .after = term_range(survey->terms, update->value)};
  if (update_is_increment(survey->terms, update, &shift.amount)) {
    shift.kind = SHIFT_ADD;
    shift.after = arithmetic_range(TERM_ADD, note_of(survey, shift.slot)->demanded,
                                   (Range){shift.amount, shift.amount});
    return add_shift(survey, shift);
  }
  bool ok = cone_add_update(&survey->cone, update);
  if (!update->indexed) {
    if (term_is_constant(survey->terms, update->value, &shift.amount))
      shift.kind = SHIFT_SET;
    return ok && add_shift(survey, shift);
  }
  List slots = terms_list(survey->terms, update->slots);
  for (uint32_t i = 0; ok && i < slots.count; i++) {
    uint32_t slot = (uint32_t)slots.items[i];
    Range after = range_hull(shift.after, note_of(survey, slot)->demanded);
    ok = add_shift(survey, (SlotShift){slot, SHIFT_OTHER, .after = after});
  }
  return ok;
}

static bool enter_action(Survey *survey) {
  bool ok = true;
  for (size_t i = 0; ok && i < survey->shifts.count; i++) {
    RosterEntry entry = {survey->shifts.items[i].slot, survey->action};
    ok = vector_push(survey->budget, &survey->changers, entry) &&
         (survey->shifts.items[i].kind == SHIFT_ADD ||
          vector_push(survey->budget, &survey->overwriters, entry));
  }
  size_t kept = 0;
  for (size_t i = 0; ok && i < survey->reads.count; i++) {
    RosterEntry entry = {survey->reads.items[i], survey->action};
    SlotNote *note = note_of(survey, entry.key);
    if (note->read)
      continue;
    note->read = true;
    survey->reads.items[kept++] = entry.key;
    ok = vector_push(survey->budget, &survey->readers, entry);
  }
  survey->reads.count = kept;
  return ok;
}

static bool survey_action(Survey *survey, const Action *action) {
  Effects *effects = survey->effects;
  survey->shifts.count = survey->reads.count = 0;
  cone_truncate(&survey->cone, 0);
  bool ok = find_demands(survey, action->guard);
  for (uint32_t i = 0; ok && i < action->update_count; i++)
    ok = add_update(survey, &action->updates[i]);
  if (!ok || !effects_slots_read(effects, &survey->cone, &survey->reads) || !enter_action(survey))
    return false;
  Arena *arena = &effects->arena;
  effects->of[survey->action] = (ActionEffect){
      arena_copy(arena, survey->demands.items, survey->demands.count, sizeof(SlotDemand)),
      arena_copy(arena, survey->shifts.items, survey->shifts.count, sizeof(SlotShift)),
      arena_copy(arena, survey->reads.items, survey->reads.count, sizeof(uint32_t)),
      (uint32_t)survey->demands.count,
      (uint32_t)survey->shifts.count,
      (uint32_t)survey->reads.count};
  effects->work += ACTION_WORK + ITEM_WORK * (survey->conjuncts.count + survey->shifts.count);
  survey->updates += action->update_count;
  return survey->changers.count + survey->readers.count <
             MOST_EXTRA_ENTRIES + 2 * survey->updates &&
         (survey->action % 256 || !budget_spent(survey->budget));
}

bool effects_find(Effects *effects, Model *model) {
  Budget *budget = model->budget;
  size_t slots = model_slot_count(model);
  *effects = (Effects){model, .arena = {.budget = budget}};
  Survey survey = {effects, model->terms, budget, .cone = {.terms = model->terms}};
  bool ok = (survey.notes = budget_alloc(budget, slots, sizeof *survey.notes)) &&
            (effects->of = arena_alloc(&effects->arena, model->actions.count, sizeof *effects->of));
  for (; ok && survey.action < model->actions.count; survey.action++)
    ok = survey_action(&survey, &model->actions.items[survey.action]);
  ok = ok && (effects->changers = rosters_sort(&effects->arena, &survey.changers, slots)) &&
       (effects->overwriters = rosters_sort(&effects->arena, &survey.overwriters, slots)) &&
       (effects->readers = rosters_sort(&effects->arena, &survey.readers, slots));
  budget_free(budget, survey.notes);
  cone_clear(&survey.cone);
  vector_free(budget, &survey.conjuncts);
  vector_free(budget, &survey.reads);
  vector_free(budget, &survey.demands);
  vector_free(budget, &survey.shifts);
  vector_free(budget, &survey.changers);
  vector_free(budget, &survey.overwriters);
  vector_free(budget, &survey.readers);
  return ok && budget_state(budget) == BUDGET_LEFT;
}

void effects_clear(Effects *effects) {
  arena_clear(&effects->arena);
}
