#include "equation/tokens.h"

#include "base/bitset.h"
#include "model/footprint.h"
#include "model/inference.h"

enum { MOST_VALUES = 64, ACTIONS_A_POLL = 256 };

// Sums and differences of a few such numbers fit in 64 bits.
#define MODEST ((Range){-(INT64_C(1) << 60), INT64_C(1) << 60})

typedef struct SlotHabit {
  Range start;
  bool assigned;
  uint32_t leaving, arriving; // the piles of a token between values; 0 until they are needed
  uint32_t seen;              // 1 + the last action that has dealt with the slot
} SlotHabit;

typedef struct Piling {
  TokenNet *net;
  Budget *budget;
  Terms *terms;
  SlotHabit *habits;
  Range *ranges;
  Inference *inference;
  Cone cone;
  uint64_t *scattered;
} Piling;

static void note_habits(Piling *piling, const Action *action) {
  for (uint32_t i = 0; i < action->update_count; i++) {
    const Update *update = &action->updates[i];
    int64_t amount = 0;
    if (!update->indexed &&
        !(update_is_increment(piling->terms, update, &amount) && range_has(MODEST, amount)))
      piling->habits[update->slot].assigned = true;
  }
}

static void note_starts(Piling *piling, const int64_t *start) {
  const Model *model = piling->net->model;
  for (uint32_t slot = 0; slot < model_slot_count(model); slot++)
    piling->habits[slot].start = start ? (Range){start[slot], start[slot]} : piling->ranges[slot];
  for (uint32_t i = 0; !start && i < model->start.update_count; i++) {
    const Update *update = &model->start.updates[i];
    piling->habits[update->slot].start = term_range(model->terms, update->value);
  }
}

static bool add_pile(Piling *piling, Pile pile) {
  return vector_push(piling->budget, &piling->net->piles, pile);
}

// An empty pile on first use. NO_PILE if the budget refuses.
static uint32_t passage(Piling *piling, uint32_t *pile) {
  if (!*pile && add_pile(piling, (Pile){.term = TERM_FALSE}))
    *pile = (uint32_t)piling->net->piles.count - 1;
  return *pile ? *pile : NO_PILE;
}

static bool is_one_of(Range value, Range range) {
  return value.lo == value.hi && range_has(range, value.lo);
}

// The pile of a slot's value, if the range leaves only one.
static uint32_t value_pile(Piling *piling, uint32_t slot, Range value, uint32_t *otherwise) {
  const SlotPiles *piles = &piling->net->slots[slot];
  return is_one_of(value, piles->range) ? piles->first + (uint32_t)(value.lo - piles->range.lo)
                                        : passage(piling, otherwise);
}

static bool add_value_piles(Piling *piling, uint32_t slot) {
  Terms *terms = piling->terms;
  Range range = piling->ranges[slot];
  for (int64_t value = range.lo; value <= range.hi; value++) {
    Term has = term_binary(terms, TERM_EQUAL, term_slot(terms, slot), term_constant(terms, value));
    if (!add_pile(piling, (Pile){.term = has, .tokens = RANGE_BOOL}))
      return false;
  }
  SlotHabit *habit = &piling->habits[slot];
  uint32_t first = value_pile(piling, slot, habit->start, &habit->arriving);
  if (first != NO_PILE)
    piling->net->piles.items[first].start = 1;
  return first != NO_PILE;
}

static bool add_piles(Piling *piling, uint32_t slot) {
  const SlotHabit *habit = &piling->habits[slot];
  Range range = piling->ranges[slot];
  SlotPiles *piles = &piling->net->slots[slot];
  bool counts = !habit->assigned && is_one_of(habit->start, range_meet(range, MODEST));
  bool small =
      range_covers(MODEST, range) && !range_is_empty(range) && range.hi - range.lo < MOST_VALUES;
  *piles = (SlotPiles){.range = range, .first = NO_PILE};
  if (bitset_has(piling->scattered, slot) || !(counts || small))
    return true;
  piles->first = (uint32_t)piling->net->piles.count;
  piles->by_value = !counts;
  if (piles->by_value)
    return add_value_piles(piling, slot);
  bool floored = range_has(MODEST, range.lo);
  int64_t base = floored ? range.lo : 0;
  Range tokens = {floored ? 0 : INT64_MIN,
                  range_has(MODEST, range.hi) ? range.hi - base : INT64_MAX};
  return add_pile(piling, (Pile){.term = term_slot(piling->terms, slot),
                                 .base = base,
                                 .start = habit->start.lo - base,
                                 .tokens = tokens});
}

static bool add_transfer(Piling *piling, uint32_t pile, int64_t need, int64_t change) {
  TokenNet *net = piling->net;
  return pile != NO_PILE &&
         ((!need && !change) ||
          vector_push(piling->budget, &net->transfers,
                      (Transfer){pile, (uint32_t)net->moves.count, need, change}));
}

static bool pass_token(Piling *piling, uint32_t from, uint32_t to) {
  return from == to ? add_transfer(piling, from, 1, 0)
                    : add_transfer(piling, from, 1, -1) && add_transfer(piling, to, 0, 1);
}

static bool close_move(Piling *piling, uint32_t action) {
  TokenNet *net = piling->net;
  uint32_t first = net->moves.count ? net->moves.items[net->moves.count - 1].end : 0;
  return vector_push(piling->budget, &net->moves,
                     (TokenMove){action, first, (uint32_t)net->transfers.count});
}

// The inference has the action's guard. The update is NULL for a slot that is only read.
static bool use_slot(Piling *piling, uint32_t action, uint32_t slot, const Update *update) {
  SlotHabit *habit = &piling->habits[slot];
  SlotPiles piles = piling->net->slots[slot];
  if (piles.first == NO_PILE || habit->seen == action + 1)
    return true;
  habit->seen = action + 1;
  Range before = inference_range(piling->inference, term_slot(piling->terms, slot));
  if (!piles.by_value) {
    const Pile *pile = &piling->net->piles.items[piles.first];
    int64_t change = 0;
    if (update)
      update_is_increment(piling->terms, update, &change);
    int64_t asked = range_has(MODEST, before.lo) ? before.lo - pile->base : 0;
    return add_transfer(piling, piles.first, pile->tokens.lo ? 0 : MAX(MAX(asked, -change), 0),
                        change);
  }
  if (!update && !is_one_of(before, piles.range))
    return true;
  Range after = update ? inference_range(piling->inference, update->value) : before;
  uint32_t from = value_pile(piling, slot, before, &habit->leaving);
  return pass_token(piling, from, value_pile(piling, slot, after, &habit->arriving));
}

// The last update of a slot is the one that counts.
static bool add_action(Piling *piling, uint32_t number) {
  const Action *action = &piling->net->model->actions.items[number];
  inference_begin(piling->inference, piling->ranges, NULL);
  if (!inference_assume(piling->inference, action->guard, true))
    return true;
  cone_truncate(&piling->cone, 0);
  bool ok = cone_add(&piling->cone, action->guard);
  for (uint32_t i = action->update_count; ok && i-- > 0;)
    ok = action->updates[i].indexed ||
         use_slot(piling, number, action->updates[i].slot, &action->updates[i]);
  for (size_t i = 0; ok && i < piling->cone.order.count; i++) {
    const TermNode *node = term_node(piling->terms, piling->cone.order.items[i]);
    ok = node->op != TERM_SLOT || use_slot(piling, number, node->detail, NULL);
  }
  return ok && close_move(piling, number);
}

static bool add_passages(Piling *piling, uint32_t slot) {
  SlotHabit habit = piling->habits[slot];
  SlotPiles piles = piling->net->slots[slot];
  bool ok = true;
  for (uint32_t i = 0; ok && piles.by_value && i <= piles.range.hi - piles.range.lo; i++)
    ok = (!habit.leaving ||
          (pass_token(piling, piles.first + i, habit.leaving) && close_move(piling, NO_ACTION))) &&
         (!habit.arriving ||
          (pass_token(piling, habit.arriving, piles.first + i) && close_move(piling, NO_ACTION)));
  return ok;
}

static bool build(Piling *piling, Bounds *bounds, const int64_t *start) {
  TokenNet *net = piling->net;
  const Model *model = net->model;
  uint32_t slots = model_slot_count(model);
  bool ok = true;
  for (uint32_t slot = 0; slot < slots; slot++)
    piling->ranges[slot] = bounds_range(bounds, term_slot(model->terms, slot));
  note_starts(piling, start);
  for (size_t i = 0; i < model->actions.count; i++)
    note_habits(piling, &model->actions.items[i]);
  for (uint32_t slot = 0; ok && slot < slots; slot++)
    ok = add_piles(piling, slot);
  for (uint32_t i = 0; ok && i < model->actions.count; i++)
    ok = (i % ACTIONS_A_POLL || !budget_spent(piling->budget)) && add_action(piling, i);
  for (uint32_t slot = 0; ok && slot < slots; slot++)
    ok = add_passages(piling, slot);
  for (uint32_t i = 0; ok && i < net->transfers.count; i++)
    ok = vector_push(piling->budget, &net->piles.items[net->transfers.items[i].pile].transfers, i);
  return ok && !budget_spent(piling->budget);
}

bool tokens_find(TokenNet *net, Model *model, Bounds *bounds, const int64_t *start) {
  Budget *budget = model->budget;
  uint32_t slots = model_slot_count(model);
  *net = (TokenNet){.model = model, .slots = budget_alloc(budget, slots, sizeof(SlotPiles))};
  Piling piling = {.net = net,
                   .budget = budget,
                   .terms = model->terms,
                   .habits = budget_alloc(budget, slots, sizeof(SlotHabit)),
                   .ranges = budget_alloc(budget, slots, sizeof(Range)),
                   .inference = inference_new(model->terms),
                   .cone = {.terms = model->terms},
                   .scattered = scattered_slots(model)};
  bool ok = net->slots && piling.habits && piling.ranges && piling.inference && piling.scattered &&
            build(&piling, bounds, start);
  budget_free(budget, piling.habits);
  budget_free(budget, piling.ranges);
  inference_free(piling.inference);
  cone_clear(&piling.cone);
  budget_free(budget, piling.scattered);
  return ok;
}

void tokens_clear(TokenNet *net) {
  if (!net->model)
    return;
  Budget *budget = net->model->budget;
  for (size_t i = 0; i < net->piles.count; i++)
    vector_free(budget, &net->piles.items[i].transfers);
  budget_free(budget, net->slots);
  vector_free(budget, &net->piles);
  vector_free(budget, &net->moves);
  vector_free(budget, &net->transfers);
}

void tokens_keep(TokenNet *net, const uint64_t *moves) {
  uint32_t kept = 0;
  uint32_t end = 0;
  for (size_t i = 0; i < net->piles.count; i++)
    net->piles.items[i].transfers.count = 0;
  for (size_t i = 0; i < net->moves.count; i++) {
    if (!bitset_has(moves, i))
      continue;
    TokenMove move = net->moves.items[i];
    uint32_t first = end;
    for (uint32_t k = move.first; k < move.end; k++, end++) {
      net->transfers.items[end] = net->transfers.items[k];
      net->transfers.items[end].move = kept;
      IndexVector *list = &net->piles.items[net->transfers.items[end].pile].transfers;
      list->items[list->count++] = end;
    }
    net->moves.items[kept++] = (TokenMove){move.action, first, end};
  }
  net->moves.count = kept;
  net->transfers.count = end;
}

uint64_t tokens_model_size(const Model *model) {
  uint64_t size = model_slot_count(model);
  for (size_t i = 0; i < model->actions.count; i++)
    size += 1 + model->actions.items[i].update_count;
  return size;
}
