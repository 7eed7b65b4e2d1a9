// As in fixpoint.c, sweeps alternate with and against the search order, and see their own results.
// When they converge slowly a component search finishes the job, which needs no predecessors.
#include "product/closure.h"

#include "product/tarjan.h"

enum {
  SWEEP_ALLOWANCE = 12, // readings of a region's rows
  SEARCH_COST = 20,     // of a component search, in the same unit
  POLL_NODES = 4096,
};

// Only the thread that has been given a word stores to it, in any layer.
typedef struct Pass {
  const Slab *slab;
  const uint64_t *region, *goal;
  uint64_t *set;
  uint64_t marks;   // that a move must have
  const Move *move; // if it is the only one to try, from `layer`
  uint32_t layer;
  bool backwards;
  bool trim; // `set` is the region, and loses the nodes that would otherwise be left out of it
} Pass;

uint64_t closure_allowance(const Slab *slab, const uint64_t *region) {
  return SWEEP_ALLOWANCE * slab_size(slab, region) * slab_degree(slab);
}

// The candidates of a word from which the move leads into the goal.
static inline uint64_t follow(const Pass *pass, const Move *move, size_t word, uint64_t candidates,
                              SweepTally *tally) {
  uint64_t found = 0;
  uint64_t work = 1;
  for (uint64_t left = candidates & move_states(move, word); left; left &= left - 1) {
    StateId state = word * 64 + __builtin_ctzll(left);
    uint32_t position = move_find(pass->slab, move, state, 0, pass->goal);
    work += position + 1;
    if (position < graph_degree(&pass->slab->graph, state))
      found |= left & -left;
  }
  tally->work += work;
  return found;
}

static void pull_word(const Pass *pass, uint32_t layer, size_t word, SweepTally *tally) {
  const Slab *slab = pass->slab;
  size_t at = slab_offset(slab, layer) + word;
  uint64_t before = pass->set[at];
  uint64_t candidates = pass->trim ? before : pass->region[at] & ~before;
  tally->work++;
  if (!candidates)
    return;
  candidates &= states_below(slab->graph.expanded, word);
  Layer moves = pass->move ? (Layer){pass->move, 1} : slab->all.layers[layer];
  uint64_t found = 0;
  for (const Move *move = moves.moves; move < moves.moves + moves.move_count; move++)
    if (pass->move || (slab_has_layer(slab, move->target) && !(pass->marks & ~move->marks)))
      found |= follow(pass, move, word, candidates & ~found, tally);
  uint64_t after = pass->trim ? found : before | found;
  if (after != before) {
    __atomic_store_n(&pass->set[at], after, __ATOMIC_RELAXED);
    tally->moved = true;
  }
}

static SweepTally pull_words(const void *context, size_t first, size_t end) {
  const Pass *pass = context;
  SweepTally tally = {0};
  for (size_t i = 0; i < end - first; i++) {
    size_t word = pass->backwards ? end - 1 - i : first + i;
    if (pass->move)
      pull_word(pass, pass->layer, word, &tally);
    for (uint32_t k = pass->move ? 0 : pass->slab->count; k-- > 0;)
      pull_word(pass, pass->slab->first + k, word, &tally);
  }
  return tally;
}

// Whether anything moved.
static bool pull(Slab *slab, Pass pass) {
  pass.slab = slab;
  SweepTally tally = sweep_words(slab->all.sweeper, pass.backwards, pull_words, &pass);
  slab->work += tally.work;
  return tally.moved;
}

bool closure_marked(Slab *slab, const uint64_t *region, uint64_t marks, uint64_t *set) {
  pull(slab, (Pass){.region = region, .goal = region, .set = set, .marks = marks});
  return !budget_spent(slab->budget);
}

bool closure_leaving(Slab *slab, const uint64_t *region, uint32_t layer, const Move *move,
                     uint64_t *set) {
  pull(slab, (Pass){.region = region, .goal = set, .set = set, .move = move, .layer = layer});
  return !budget_spent(slab->budget);
}

bool closure_trim(Slab *slab, uint64_t *region, bool backwards) {
  return pull(slab, (Pass){.goal = region, .set = region, .backwards = backwards, .trim = true});
}

// One layer whose moves ignore actions is a region of the graph, for which there is a faster sweep.
// If so, keeps the open states that can stay in the layer.
static bool narrow_to_graph(const Slab *slab, uint64_t *open) {
  const Layer *layer = &slab->all.layers[slab->first];
  if (slab->count > 1)
    return false;
  for (uint32_t i = 0; i < layer->move_count; i++)
    if (layer->moves[i].target == slab->first && layer->moves[i].action_tests)
      return false;
  for (size_t word = 0; word < slab->words; word++) {
    uint64_t staying = 0;
    for (uint32_t i = 0; open[word] && i < layer->move_count; i++)
      if (layer->moves[i].target == slab->first)
        staying |= move_states(&layer->moves[i], word);
    open[word] &= staying;
  }
  return true;
}

static bool sweep_graph(Slab *slab, Sweep sweep) {
  SweepTally tally = sweep_until(slab->all.sweeper, sweep);
  slab->work += tally.work;
  return tally.moved;
}

static void admit_component(void *context, const Component *component) {
  const Pass *pass = context;
  bool reaches = false;
  for (size_t i = 0; i < component->count && !reaches; i++)
    reaches = slab_has_arc(pass->slab, component->members[i], pass->set);
  for (size_t i = 0; i < component->count && reaches; i++)
    bitset_add(pass->set, slab_bit(pass->slab, component->members[i]));
}

// Whether sweeps got to the end within their allowance and the budget.
static bool sweep_backwards(Slab *slab, uint64_t *open, uint64_t *set) {
  slab_subtract(slab, open, set);
  bool plain = narrow_to_graph(slab, open);
  Pass pass = {.slab = slab, .region = open, .goal = set, .set = set};
  Sweep sweep = {SOME_SUCCESSOR, true, open, set};
  // A set that is spread over the graph gains most from a first sweep against the search order.
  if (plain && slab_size(slab, set) == 1)
    slab->work += sweep_begin(slab->all.sweeper, &sweep);
  uint64_t limit = slab->work + closure_allowance(slab, open);
  for (; slab->work <= limit; sweep.backwards = !sweep.backwards) {
    pass.backwards = sweep.backwards;
    bool moved = plain ? sweep_graph(slab, sweep) : pull(slab, pass);
    if (budget_spent(slab->budget))
      return false;
    if (!moved)
      return true;
  }
  return false;
}

static bool search_backwards(Slab *slab, uint64_t *open, uint64_t *set) {
  slab_subtract(slab, open, set);
  slab->work += SEARCH_COST * slab_size(slab, open) * slab_degree(slab);
  return tarjan_search(slab, open, admit_component, &(Pass){.slab = slab, .set = set});
}

bool closure_backwards(Slab *slab, const uint64_t *region, uint64_t *set) {
  if (slab_member(slab, set, 0) == SIZE_MAX)
    return true;
  uint64_t *open = slab_set(slab, region);
  bool closed = open && (sweep_backwards(slab, open, set) ||
                         (!budget_spent(slab->budget) && search_backwards(slab, open, set)));
  budget_free(slab->budget, open);
  return closed;
}

bool closure_try_backwards(Slab *slab, const uint64_t *region, uint64_t *set, bool *closed) {
  uint64_t *open = slab_set(slab, region);
  *closed = open && sweep_backwards(slab, open, set);
  budget_free(slab->budget, open);
  return !budget_spent(slab->budget);
}

// A node is open until an arc reaches it, and unread until its own arcs have been followed. Any
// thread may change any word of `open`.
typedef struct Flood {
  const Slab *slab;
  uint64_t *open, *unread;
} Flood;

static inline uint64_t flood_pending(const Flood *flood, size_t at) {
  return flood->unread[at] & ~shared_word(flood->open, at);
}

// Closes the open nodes to which the move leads from these states of a word.
static inline void flood_move(const Flood *flood, const Move *move, size_t word, uint64_t states,
                              SweepTally *tally) {
  const Slab *slab = flood->slab;
  const Graph graph = slab->graph;
  uint64_t *open = flood->open + slab_offset(slab, move->target);
  SweepTally sum = *tally;
  for (uint64_t left = states & move_states(move, word); left; left &= left - 1) {
    StateId state = word * 64 + __builtin_ctzll(left);
    uint64_t edge = graph_first_edge(&graph, state);
    sum.work += graph_degree(&graph, state);
    for (uint64_t end = edge + graph_degree(&graph, state); edge < end; edge++) {
      StateId target = graph.targets[edge];
      if (shared_has(open, target) && move_reads_edge(slab, move, edge)) {
        __atomic_fetch_and(&open[target / 64], ~(UINT64_C(1) << target % 64), __ATOMIC_RELAXED);
        sum.moved = true;
      }
    }
  }
  *tally = sum;
}

static void flood_word(const Flood *flood, uint32_t layer, size_t word, SweepTally *tally) {
  const Slab *slab = flood->slab;
  const Layer *moves = &slab->all.layers[layer];
  size_t at = slab_offset(slab, layer) + word;
  for (uint64_t pending = 0; (pending = flood_pending(flood, at));) {
    flood->unread[at] &= ~pending;
    pending &= states_below(slab->graph.expanded, word);
    for (const Move *move = moves->moves; move < moves->moves + moves->move_count; move++)
      if (slab_has_layer(slab, move->target))
        flood_move(flood, move, word, pending, tally);
  }
}

static SweepTally flood_words(const void *context, size_t first, size_t end) {
  const Flood *flood = context;
  const Slab *slab = flood->slab;
  SweepTally tally = {.work = (end - first) * slab->count};
  for (size_t word = first; word < end; word++)
    for (uint32_t layer = slab->first; slab_has_layer(slab, layer); layer++)
      sweep_prefetch(&slab->graph, word, flood_pending(flood, slab_offset(slab, layer) + word));
  for (size_t word = first; word < end; word++)
    for (uint32_t layer = slab->first; slab_has_layer(slab, layer); layer++)
      flood_word(flood, layer, word, &tally);
  return tally;
}

static bool flood_by_worklist(const Flood *flood) {
  const Slab *slab = flood->slab;
  VECTOR(Node) queue = {0};
  bool going = true;
  slab_subtract(slab, flood->unread, flood->open);
  for (size_t bit = 0; going && (bit = slab_member(slab, flood->unread, bit)) != SIZE_MAX; bit++)
    going = vector_push(slab->budget, &queue, slab_node(slab, bit));
  for (size_t at = 0; going && at < queue.count; at++) {
    going = at % POLL_NODES || !budget_spent(slab->budget);
    Node target;
    for (Cursor cursor = {0};
         going && slab_next_arc(slab, queue.items[at], flood->open, &cursor, &target);) {
      bitset_remove(flood->open, slab_bit(slab, target));
      going = vector_push(slab->budget, &queue, target);
    }
  }
  vector_free(slab->budget, &queue);
  return going;
}

// Each node's arcs are followed once, so all that a further sweep costs is its look at the words.
static bool flood_all(Slab *slab, const Flood *flood) {
  enum { MOST_SWEEPS = 64 };
  for (int i = 0; i < MOST_SWEEPS; i++) {
    SweepTally tally = sweep_words(slab->all.sweeper, i % 2, flood_words, flood);
    slab->work += tally.work;
    if (budget_spent(slab->budget))
      return false;
    if (!tally.moved)
      return true;
  }
  return flood_by_worklist(flood);
}

bool closure_forwards(Slab *slab, const uint64_t *region, uint64_t *set) {
  Flood flood = {slab, slab_set(slab, region), slab_set(slab, region)};
  bool closed = flood.open && flood.unread;
  if (closed) {
    slab_subtract(slab, flood.open, set);
    slab_unite(slab, flood.unread, set);
    closed = flood_all(slab, &flood);
  }
  for (size_t i = 0; closed && i < slab_words(slab); i++)
    set[i] |= region[i] & ~flood.open[i];
  budget_free(slab->budget, flood.open);
  budget_free(slab->budget, flood.unread);
  return closed;
}
