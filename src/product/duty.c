#include "product/duty.h"

static bool add_constraint(Duties *duties, Budget *budget, const Constraint *constraint,
                           uint32_t number) {
  DutyWord *word = &duties->words[1 + number / 64];
  uint64_t bit = UINT64_C(1) << number % 64;
  if (constraint->kind == FAIR_STATE) {
    word->state |= bit;
    word->conditions[number % 64] = constraint->states;
    duties->has_conditions = true;
    return true;
  }
  *(constraint->kind == FAIR_WEAK ? &word->weak : &word->strong) |= bit;
  if (!word->fired)
    word->fired = budget_alloc(budget, duties->action_slots, sizeof *word->fired);
  for (uint32_t i = 0; word->fired && i < constraint->actions->count; i++)
    word->fired[action_slot(constraint->actions->actions[i], duties->action_slots)] |= bit;
  return word->fired != NULL;
}

bool duties_init(Duties *duties, Budget *budget, const Constraint *constraints, uint32_t count) {
  *duties = (Duties){.word_count = 1 + bitset_words(count), .action_slots = 1};
  for (uint32_t i = 0; i < count; i++)
    if (constraints[i].kind != FAIR_STATE)
      duties->action_slots = action_slots_for(constraints[i].actions, duties->action_slots);
  duties->words = budget_alloc(budget, duties->word_count, sizeof *duties->words);
  bool made = duties->words != NULL;
  for (uint32_t i = 0; i < count && made; i++)
    made = add_constraint(duties, budget, &constraints[i], i);
  return made;
}

void duties_clear(Duties *duties, Budget *budget) {
  for (uint32_t i = 0; duties->words && i < duties->word_count; i++)
    budget_free(budget, duties->words[i].fired);
  budget_free(budget, duties->words);
}

static inline uint64_t fired_by(const Duties *duties, const Slab *slab, uint64_t edge,
                                uint32_t word) {
  return duties->words[word].fired[action_slot(slab->graph.actions[edge], duties->action_slots)];
}

Balance duties_of_state(const Duties *duties, const Slab *slab, StateId state, uint32_t word,
                        uint64_t wanted) {
  const DutyWord *kinds = &duties->words[word];
  uint64_t enabled = 0;
  if (wanted & (kinds->weak | kinds->strong)) {
    uint64_t first = graph_first_edge(&slab->graph, state);
    for (uint32_t i = 0, degree = graph_degree(&slab->graph, state); i < degree; i++)
      enabled |= fired_by(duties, slab, first + i, word);
  }
  uint64_t met = kinds->weak & ~enabled & wanted;
  for (uint64_t left = kinds->state & wanted; left; left &= left - 1)
    if (bitset_has(kinds->conditions[__builtin_ctzll(left)], state))
      met |= left & -left;
  return (Balance){duties_standing(duties, slab, word) | (kinds->strong & enabled), met};
}

uint64_t duties_of_arc(const Duties *duties, const Slab *slab, Node node, Cursor cursor,
                       uint32_t word) {
  if (!word)
    return slab->all.layers[node.layer].moves[cursor.move].marks;
  uint64_t edge = graph_first_edge(&slab->graph, node.state) + cursor.next_position - 1;
  return duties->words[word].fired ? fired_by(duties, slab, edge, word) : 0;
}

// What the move meets on the edges that it can take into the set. Few edges fire a wanted action,
// so that is tested before the target, which is a random read.
static uint64_t met_by_move(const Duties *duties, const Slab *slab, const Move *move, StateId state,
                            const uint64_t *set, uint32_t word, uint64_t wanted) {
  if (!word)
    return move->marks & wanted &&
                   move_find(slab, move, state, 0, set) < graph_degree(&slab->graph, state)
               ? move->marks
               : 0;
  const uint64_t *goal = set + slab_offset(slab, move->target);
  uint64_t met = 0;
  uint64_t edge = graph_first_edge(&slab->graph, state);
  for (uint64_t end = edge + graph_degree(&slab->graph, state); edge < end; edge++) {
    uint64_t fired = fired_by(duties, slab, edge, word) & wanted;
    if (fired && bitset_has(goal, slab->graph.targets[edge]) && move_reads_edge(slab, move, edge))
      met |= fired;
  }
  return met;
}

Balance duties_of_node(const Duties *duties, const Slab *slab, Node node, const uint64_t *set,
                       uint32_t word, uint64_t wanted) {
  if (!slab_has_arc(slab, node, set))
    return (Balance){0};
  Balance balance = duties_of_state(duties, slab, node.state, word, wanted);
  wanted &= balance.owed & ~balance.met & ~duties->words[word].state;
  const Layer *layer = &slab->all.layers[node.layer];
  for (const Move *move = layer->moves; wanted && move < layer->moves + layer->move_count; move++)
    if (slab_has_layer(slab, move->target) &&
        move_states(move, node.state / 64) >> node.state % 64 & 1) {
      balance.met |= met_by_move(duties, slab, move, node.state, set, word, wanted);
      wanted &= ~balance.met;
    }
  return balance;
}

bool duties_add_node(const Duties *duties, const Slab *slab, Node node, const uint64_t *set,
                     uint32_t word, Balance *balance) {
  uint64_t open = duties_open(duties, slab, word, *balance);
  Balance more = open ? duties_of_node(duties, slab, node, set, word, open) : (Balance){0};
  balance->owed |= more.owed;
  balance->met |= more.met;
  return (open & ~more.met) != 0;
}

Prospect duties_prospect(const Duties *duties, const Slab *slab, uint32_t word, Balance balance,
                         uint64_t *unmet) {
  unmet[word] = balance.owed & ~balance.met;
  if (duties_standing(duties, slab, word) & ~balance.met)
    return PROSPECT_NONE;
  return unmet[word] ? PROSPECT_REFINE : PROSPECT_GOOD;
}

bool duties_owed_by(const Duties *duties, const Slab *slab, StateId state, const uint64_t *unmet) {
  for (uint32_t word = 1; word < duties->word_count && state < slab->graph.expanded; word++)
    if (unmet[word] && duties_of_state(duties, slab, state, word, unmet[word]).owed & unmet[word])
      return true;
  return false;
}
