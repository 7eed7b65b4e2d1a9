#include "product/layers.h"

#include "graph/sets.h"

#include <string.h>

static uint64_t *action_set(const Layers *layers, uint32_t proposition) {
  return layers->action_sets + proposition * bitset_words(layers->action_slots);
}

static bool index_actions(Layers *layers, const Question *question) {
  uint32_t count = question->automaton->proposition_count;
  layers->action_slots = 1;
  for (uint32_t i = 0; i < count; i++)
    layers->action_slots = action_slots_for(question->propositions[i].fires, layers->action_slots);
  layers->action_sets = budget_alloc(layers->sweeper->budget,
                                     count * bitset_words(layers->action_slots), sizeof(uint64_t));
  for (uint32_t i = 0; layers->action_sets && i < count; i++) {
    const ActionSet *fires = question->propositions[i].fires;
    for (uint32_t k = 0; fires && k < fires->count; k++)
      bitset_add(action_set(layers, i), action_slot(fires->actions[k], layers->action_slots));
  }
  return layers->action_sets != NULL;
}

static Move compile_edge(const Layers *layers, const Question *question, const AutomatonEdge *edge,
                         Test *tests) {
  Move move = {.tests = tests, .target = edge->target, .marks = edge->marks};
  for (uint32_t i = 0; i < edge->literal_count; i++) {
    AutomatonLiteral literal = edge->literals[i];
    const Proposition *meaning = &question->propositions[literal.proposition];
    uint64_t flip = literal.value ? 0 : UINT64_MAX;
    bool upper = literal.value == (question->estimate == ESTIMATE_UPPER);
    if (meaning->fires)
      tests[edge->literal_count - ++move.action_tests] =
          (Test){action_set(layers, literal.proposition), flip};
    else
      tests[move.state_tests++] = (Test){upper ? meaning->upper : meaning->lower, flip};
  }
  return move;
}

bool layers_init(Layers *layers, const Sweeper *sweeper, const Question *question) {
  const Automaton *automaton = question->automaton;
  size_t literals = 0;
  for (uint32_t i = 0; i < automaton->edge_count; i++)
    literals += automaton->edges[i].literal_count;
  *layers = (Layers){.sweeper = sweeper,
                     .layers = budget_alloc(sweeper->budget, automaton->state_count, sizeof(Layer)),
                     .moves = budget_alloc(sweeper->budget, automaton->edge_count, sizeof(Move)),
                     .tests = budget_alloc(sweeper->budget, literals, sizeof(Test))};
  if (!layers->layers || !layers->moves || !layers->tests || !index_actions(layers, question))
    return false;
  Move *move = layers->moves;
  Test *tests = layers->tests;
  for (uint32_t layer = 0; layer < automaton->state_count; layer++) {
    const AutomatonState *state = &automaton->states[layer];
    layers->layers[layer] = (Layer){move, state->edge_count};
    for (uint32_t i = 0; i < state->edge_count; i++) {
      *move++ = compile_edge(layers, question, &state->edges[i], tests);
      tests += state->edges[i].literal_count;
    }
  }
  return true;
}

void layers_clear(Layers *layers) {
  Budget *budget = layers->sweeper->budget;
  budget_free(budget, layers->layers);
  budget_free(budget, layers->moves);
  budget_free(budget, layers->tests);
  budget_free(budget, layers->action_sets);
}

Slab layers_slab(const Layers *layers, uint32_t first, uint32_t count, uint64_t marks) {
  const Sweeper *sweeper = layers->sweeper;
  return (Slab){*sweeper->graph, *layers, sweeper->budget, sweeper->words, first, count, marks, 0};
}

uint64_t *slab_set(const Slab *slab, const uint64_t *set) {
  uint64_t *copy = budget_alloc(slab->budget, slab_words(slab), sizeof *copy);
  return copy && set ? memcpy(copy, set, slab_words(slab) * sizeof *copy) : copy;
}

void slab_unite(const Slab *slab, uint64_t *set, const uint64_t *other) {
  for (size_t i = 0; i < slab_words(slab); i++)
    set[i] |= other[i];
}

void slab_subtract(const Slab *slab, uint64_t *set, const uint64_t *other) {
  set_restrict(set, other, false, slab_words(slab) * 64);
}

uint64_t slab_size(const Slab *slab, const uint64_t *set) {
  return set_size(set, slab_words(slab));
}

size_t slab_member(const Slab *slab, const uint64_t *set, size_t from) {
  uint64_t mask = UINT64_MAX << from % 64;
  for (size_t word = from / 64; word < slab_words(slab); word++, mask = UINT64_MAX)
    if (set[word] & mask)
      return word * 64 + __builtin_ctzll(set[word] & mask);
  return SIZE_MAX;
}
