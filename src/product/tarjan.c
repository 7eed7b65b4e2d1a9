// Tarjan's algorithm with explicit stacks. A node's number is its height on the stack of unfinished
// nodes, which orders them as their times of discovery do. Finished nodes leave the region, and
// `met` answers for new ones, so only an arc to an unfinished node looks up a number.
#include "product/tarjan.h"

enum { POLL_STEPS = 1 << 14 };

typedef struct Frame {
  uint32_t number;
  uint32_t low; // the least number that its subtree has an arc to
  Cursor cursor;
} Frame;

// Of an occupied word of the region. Rows that follow each other mostly lie side by side, so the
// place of a node's edges can be guessed, and fetched together with its row instead of after it.
typedef struct Block {
  size_t numbers; // where its 64 are
  uint64_t edges; // as a row: the first of its first state, and those of 64 states
} Block;

typedef struct Tarjan {
  const Slab *slab;
  uint64_t *region, *met;
  Block *blocks;
  uint32_t *numbers;
  VECTOR(Frame) frames;
  VECTOR(Node) unfinished;
  ComponentVisitor visit;
  void *context;
  uint64_t steps;
} Tarjan;

static uint64_t guess_edges(const Graph *graph, size_t word) {
  if ((word + 1) * 64 >= graph->expanded)
    return 0;
  uint64_t first = graph_first_edge(graph, word * 64);
  uint64_t span = graph_first_edge(graph, word * 64 + 64) - first;
  return graph_row(first, span < UINT16_MAX ? span : 0);
}

static bool make_numbers(Tarjan *tarjan) {
  size_t count = 0;
  for (size_t word = 0; word < slab_words(tarjan->slab); word++)
    if (tarjan->region[word])
      tarjan->blocks[word] =
          (Block){64 * count++, guess_edges(&tarjan->slab->graph, word % tarjan->slab->words)};
  tarjan->numbers = budget_alloc(tarjan->slab->budget, 64 * count, sizeof(uint32_t));
  return tarjan->numbers != NULL;
}

static uint32_t *number_at(const Tarjan *tarjan, size_t bit) {
  return &tarjan->numbers[tarjan->blocks[bit / 64].numbers + bit % 64];
}

// Most successors are in the same layer. GCC drops a call to a function that only prefetches.
__attribute__((always_inline)) static inline void prefetch_successors(const Tarjan *tarjan,
                                                                      Node node) {
  const Graph *graph = &tarjan->slab->graph;
  if (node.state >= graph->expanded)
    return;
  const StateId *targets = graph->targets + graph_first_edge(graph, node.state);
  size_t base = slab_bit(tarjan->slab, (Node){0, node.layer});
  for (uint32_t i = 0, degree = graph_degree(graph, node.state); i < degree; i++) {
    size_t bit = base + targets[i];
    if (!bitset_has(tarjan->region, bit))
      continue;
    __builtin_prefetch(number_at(tarjan, bit));
    if (bitset_has(tarjan->met, bit))
      continue;
    __builtin_prefetch(&graph->rows[MIN(targets[i], graph->expanded)]);
    uint64_t edges = tarjan->blocks[bit / 64].edges;
    const StateId *guess =
        graph->targets + (edges >> GRAPH_DEGREE_BITS) + (edges & UINT16_MAX) * (bit % 64) / 64;
    __builtin_prefetch(guess - 4);
    __builtin_prefetch(guess + 12);
  }
}

static bool enter(Tarjan *tarjan, Node node) {
  Budget *budget = tarjan->slab->budget;
  if (tarjan->unfinished.count == UINT32_MAX) {
    budget_exhaust_memory(budget);
    return false;
  }
  uint32_t number = (uint32_t)tarjan->unfinished.count;
  size_t bit = slab_bit(tarjan->slab, node);
  bitset_add(tarjan->met, bit);
  prefetch_successors(tarjan, node);
  *number_at(tarjan, bit) = number;
  return vector_push(budget, &tarjan->unfinished, node) &&
         vector_push(budget, &tarjan->frames, (Frame){.number = number, .low = number});
}

static void leave(Tarjan *tarjan) {
  Frame frame = tarjan->frames.items[--tarjan->frames.count];
  if (frame.low < frame.number) {
    Frame *parent = &tarjan->frames.items[tarjan->frames.count - 1];
    parent->low = MIN(parent->low, frame.low);
    return;
  }
  Component component = {&tarjan->unfinished.items[frame.number],
                         tarjan->unfinished.count - frame.number, tarjan->region};
  tarjan->visit(tarjan->context, &component);
  for (size_t i = 0; i < component.count; i++)
    bitset_remove(tarjan->region, slab_bit(tarjan->slab, component.members[i]));
  tarjan->unfinished.count = frame.number;
}

// Finds the frame's next successor that has not been met.
static bool advance(const Tarjan *tarjan, Frame *frame, Node *next) {
  Node node = tarjan->unfinished.items[frame->number];
  while (slab_next_arc(tarjan->slab, node, tarjan->region, &frame->cursor, next)) {
    size_t bit = slab_bit(tarjan->slab, *next);
    if (!bitset_has(tarjan->met, bit))
      return true;
    frame->low = MIN(frame->low, *number_at(tarjan, bit));
  }
  return false;
}

static bool search_from(Tarjan *tarjan, Node node) {
  if (!enter(tarjan, node))
    return false;
  while (tarjan->frames.count) {
    if (++tarjan->steps % POLL_STEPS == 0 && budget_spent(tarjan->slab->budget))
      return false;
    if (!advance(tarjan, &tarjan->frames.items[tarjan->frames.count - 1], &node))
      leave(tarjan);
    else if (!enter(tarjan, node))
      return false;
  }
  return true;
}

bool tarjan_search(const Slab *slab, uint64_t *region, ComponentVisitor visit, void *context) {
  Budget *budget = slab->budget;
  Tarjan tarjan = {.slab = slab,
                   .region = region,
                   .met = slab_set(slab, NULL),
                   .blocks = budget_alloc(budget, slab_words(slab), sizeof(Block)),
                   .visit = visit,
                   .context = context};
  bool searched = tarjan.met && tarjan.blocks && make_numbers(&tarjan);
  for (size_t bit = 0; searched && (bit = slab_member(slab, region, bit)) != SIZE_MAX;)
    searched = search_from(&tarjan, slab_node(slab, bit));
  budget_free(budget, tarjan.met);
  budget_free(budget, tarjan.blocks);
  budget_free(budget, tarjan.numbers);
  vector_free(budget, &tarjan.frames);
  vector_free(budget, &tarjan.unfinished);
  return searched && !budget_spent(budget);
}

bool tarjan_search_graph(const Sweeper *sweeper, uint64_t *region, ComponentVisitor visit,
                         void *context) {
  // The graph is its own product with an automaton of one state that reads anything.
  Layers layers = {.sweeper = sweeper, .layers = &(Layer){&(Move){0}, 1}};
  Slab slab = layers_slab(&layers, 0, 1, 0);
  return tarjan_search(&slab, region, visit, context);
}
