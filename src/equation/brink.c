#include "equation/brink.h"

#include "base/bitset.h"
#include "model/cone.h"
#include "model/stepper.h"

enum { MOST_TERMS = 1 << 15, TERM_WORK = 100, PART_WORK = 10 };

typedef struct Approach {
  Model *model;
  Term condition;
  Cone cone;
  uint64_t *read; // the slots that the condition reads
  Term *after;    // by slot: its value after the action in hand
  IndexVector ways;
  uint64_t terms;
} Approach;

// With several initial states, the start's own terms must settle it.
static bool may_hold_at_start(Approach *approach, const int64_t *start) {
  Model *model = approach->model;
  if (!start) {
    for (uint32_t i = 0; i < model->start.update_count; i++)
      approach->after[model->start.updates[i].slot] = model->start.updates[i].value;
    return term_substitute(model->terms, approach->condition, approach->after) != TERM_FALSE;
  }
  Stepper *stepper = stepper_new(model);
  int64_t value = 0;
  if (stepper)
    stepper_set(stepper, start);
  bool may = !stepper || !stepper_value(stepper, approach->condition, &value) || value;
  stepper_free(stepper);
  return may;
}

static void leave_alone(Approach *approach, const Action *action) {
  for (uint32_t i = 0; i < action->update_count; i++)
    if (!action->updates[i].indexed)
      approach->after[action->updates[i].slot] =
          term_slot(approach->model->terms, action->updates[i].slot);
}

static bool reads_any(const Approach *approach, ListId list) {
  List slots = terms_list(approach->model->terms, list);
  for (uint32_t i = 0; i < slots.count; i++)
    if (bitset_has(approach->read, (size_t)slots.items[i]))
      return true;
  return false;
}

static bool add_way(Approach *approach, const Action *action) {
  Terms *terms = approach->model->terms;
  bool matters = false;
  for (uint32_t i = 0; i < action->update_count; i++) {
    const Update *update = &action->updates[i];
    if (update->indexed && reads_any(approach, update->slots))
      return false;
    if (!update->indexed && bitset_has(approach->read, update->slot)) {
      approach->after[update->slot] = update->value;
      matters = true;
    }
  }
  if (!matters)
    return true;
  Term way =
      term_and(terms, action->guard, term_substitute(terms, approach->condition, approach->after));
  leave_alone(approach, action);
  approach->terms += approach->cone.order.count;
  return approach->terms < MOST_TERMS && vector_push(approach->model->budget, &approach->ways, way);
}

static bool note_reads(Approach *approach) {
  IndexVector slots = {0};
  bool ok = cone_slots(&approach->cone, 0, &slots);
  for (size_t i = 0; i < slots.count; i++)
    bitset_add(approach->read, slots.items[i]);
  vector_free(approach->model->budget, &slots);
  return ok;
}

static bool find_ways(Approach *approach, const int64_t *start, const TokenNet *net) {
  Model *model = approach->model;
  for (uint32_t slot = 0; slot < model_slot_count(model); slot++)
    approach->after[slot] = term_slot(model->terms, slot);
  if (!cone_add(&approach->cone, approach->condition) || may_hold_at_start(approach, start) ||
      !note_reads(approach))
    return false;
  leave_alone(approach, &model->start);
  for (size_t i = 0; i < net->moves.count; i++)
    if (net->moves.items[i].action != NO_ACTION &&
        !add_way(approach, &model->actions.items[net->moves.items[i].action]))
      return false;
  return true;
}

bool brink_of(const Agenda *agenda, const TokenNet *net, Term *condition, Work *work) {
  Model *model = agenda->model;
  Terms *terms = model->terms;
  Approach approach = {model, *condition, .cone = {.terms = terms},
                       .read = bitset_new(model->budget, model_slot_count(model)),
                       .after = budget_alloc(model->budget, model_slot_count(model), sizeof(Term))};
  bool ok = approach.read && approach.after && find_ways(&approach, agenda->start, net);
  if (ok)
    *condition = term_and(terms, term_not(terms, *condition),
                          term_join(terms, TERM_OR, approach.ways.items, approach.ways.count));
  *work += TERM_WORK * approach.terms + PART_WORK * (net->transfers.count + terms_count(terms));
  cone_clear(&approach.cone);
  budget_free(model->budget, approach.read);
  budget_free(model->budget, approach.after);
  vector_free(model->budget, &approach.ways);
  return ok;
}
