// The product of a graph and an automaton, which is never built. Each state of the automaton is a
// layer, a copy of the graph's states, and a set of nodes is one bit set for each layer, end to
// end. An arc is an edge of the graph together with a move of the automaton that can read it.
#pragma once

#include "base/bitset.h"
#include "graph/sweep.h"
#include "product/question.h"

typedef struct Node {
  StateId state;
  uint32_t layer;
} Node;

// A literal: the members of the set, or with all of `flip` set, the others.
typedef struct Test {
  const uint64_t *set;
  uint64_t flip;
} Test;

// An edge of the automaton.
typedef struct Move {
  const Test *tests; // those of the state, then those of the action
  uint32_t state_tests, action_tests;
  uint32_t target;
  uint64_t marks;
} Move;

typedef struct Layer {
  const Move *moves;
  uint32_t move_count;
} Layer;

typedef struct Layers {
  const Sweeper *sweeper;
  Layer *layers;
  Move *moves;
  Test *tests;
  uint64_t *action_sets;
  uint32_t action_slots;
} Layers;

// A run of layers and the arcs among them: a component of the automaton, or all of it. Its sets
// begin at its first layer.
typedef struct Slab {
  Graph graph;
  Layers all;
  Budget *budget;
  size_t words; // of one layer
  uint32_t first, count;
  uint64_t marks; // that a cycle must meet
  uint64_t work;  // about the number of edges that sweeps have read
} Slab;

// The last arc found among those of a node. All zeros is before the first.
typedef struct Cursor {
  uint32_t move;
  uint32_t next_position;
} Cursor;

// False if the budget refuses. The caller clears the layers either way.
bool layers_init(Layers *layers, const Sweeper *sweeper, const Question *question);
void layers_clear(Layers *layers);

Slab layers_slab(const Layers *layers, uint32_t first, uint32_t count, uint64_t marks);

static inline size_t slab_words(const Slab *slab) {
  return slab->count * slab->words;
}

// What it costs to read a typical row.
static inline uint64_t slab_degree(const Slab *slab) {
  return slab->graph.edges / MAX(slab->graph.expanded, 1) + 1;
}

static inline bool slab_has_layer(const Slab *slab, uint32_t layer) {
  return layer - slab->first < slab->count;
}

// Where the layer begins in a set, in words.
static inline size_t slab_offset(const Slab *slab, uint32_t layer) {
  return (layer - slab->first) * slab->words;
}

static inline size_t slab_bit(const Slab *slab, Node node) {
  return slab_offset(slab, node.layer) * 64 + node.state;
}

static inline Node slab_node(const Slab *slab, size_t bit) {
  return (Node){bit % (slab->words * 64), slab->first + bit / (slab->words * 64)};
}

// A copy of the set, or an empty one for NULL. Release it with budget_free.
uint64_t *slab_set(const Slab *slab, const uint64_t *set);
void slab_unite(const Slab *slab, uint64_t *set, const uint64_t *other);
void slab_subtract(const Slab *slab, uint64_t *set, const uint64_t *other);
uint64_t slab_size(const Slab *slab, const uint64_t *set);

// The bit of the set's first member from this bit on, or SIZE_MAX.
size_t slab_member(const Slab *slab, const uint64_t *set, size_t from);

// The states of a word that the move can read.
static inline uint64_t move_states(const Move *move, size_t word) {
  uint64_t states = UINT64_MAX;
  for (uint32_t i = 0; i < move->state_tests; i++)
    states &= move->tests[i].set[word] ^ move->tests[i].flip;
  return states;
}

static inline bool move_reads_edge(const Slab *slab, const Move *move, uint64_t edge) {
  for (uint32_t i = 0; i < move->action_tests; i++) {
    const Test *test = &move->tests[move->state_tests + i];
    uint32_t slot = action_slot(slab->graph.actions[edge], slab->all.action_slots);
    if (bitset_has(test->set, slot) == (test->flip != 0))
      return false;
  }
  return true;
}

// The first position from this one on whose edge the move can take into the set, or else the
// degree.
static inline uint32_t move_find(const Slab *slab, const Move *move, StateId state,
                                 uint32_t position, const uint64_t *set) {
  const uint64_t *goal = set + slab_offset(slab, move->target);
  uint64_t first = graph_first_edge(&slab->graph, state);
  const StateId *targets = slab->graph.targets + first;
  uint32_t degree = graph_degree(&slab->graph, state);
  while (position < degree &&
         !(shared_has(goal, targets[position]) && move_reads_edge(slab, move, first + position)))
    position++;
  return position;
}

// Advances to the node's next arc into the set, if there is one. An unexpanded state has none.
static inline bool slab_next_arc(const Slab *slab, Node node, const uint64_t *set, Cursor *cursor,
                                 Node *target) {
  if (node.state >= slab->graph.expanded)
    return false;
  const Layer *layer = &slab->all.layers[node.layer];
  for (; cursor->move < layer->move_count; *cursor = (Cursor){cursor->move + 1, 0}) {
    const Move *move = &layer->moves[cursor->move];
    if (!cursor->next_position && !(slab_has_layer(slab, move->target) &&
                                    move_states(move, node.state / 64) >> node.state % 64 & 1))
      continue;
    uint32_t position = move_find(slab, move, node.state, cursor->next_position, set);
    if (position < graph_degree(&slab->graph, node.state)) {
      cursor->next_position = position + 1;
      uint64_t edge = graph_first_edge(&slab->graph, node.state) + position;
      *target = (Node){slab->graph.targets[edge], move->target};
      return true;
    }
  }
  return false;
}

static inline bool slab_has_arc(const Slab *slab, Node node, const uint64_t *set) {
  return slab_next_arc(slab, node, set, &(Cursor){0}, &(Node){0});
}
