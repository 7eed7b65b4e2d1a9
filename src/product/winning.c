// Goes through the automaton's components from last to first. In each, a node wins if it reaches a
// good cycle or an arc to a later node that wins. Only nodes in a scope are considered: first those
// near the starts, and then, if that was not all, the whole of each layer that the rest may be in.
#include "product/winning.h"

#include "product/closure.h"
#include "product/cycles.h"
#include "product/walk.h"

#include <assert.h>
#include <string.h>

enum { FEWEST_NEAR = 1 << 15, NEAR_SHARE = 256 };

bool winning_init(Winning *winning, const Sweeper *sweeper, const Duties *duties,
                  const Question *question, const uint64_t *fair) {
  *winning = (Winning){.question = question, .duties = duties, .fair = fair};
  bool made = layers_init(&winning->layers, sweeper, question);
  winning->whole = layers_slab(&winning->layers, 0, question->automaton->state_count, 0);
  return made && (winning->won = slab_set(&winning->whole, NULL)) &&
         (winning->ends = slab_set(&winning->whole, NULL)) &&
         (winning->cores = slab_set(&winning->whole, NULL));
}

void winning_clear(Winning *winning) {
  budget_free(winning->whole.budget, winning->won);
  budget_free(winning->whole.budget, winning->ends);
  budget_free(winning->whole.budget, winning->cores);
  layers_clear(&winning->layers);
}

static const AutomatonComponent *component_of(const Winning *winning, uint32_t layer) {
  const Automaton *automaton = winning->question->automaton;
  return &automaton->components[automaton->states[layer].component];
}

Slab winning_slab(const Winning *winning, uint32_t layer) {
  const AutomatonComponent *component = component_of(winning, layer);
  return layers_slab(&winning->layers, component->first_state, component->state_count,
                     component->marks);
}

static bool is_universal(const Winning *winning, uint32_t layer) {
  return winning->question->automaton->states[layer].universal;
}

// Such a move needs no edge, since a fair state has a fair successor.
static bool is_final(const Winning *winning, const Move *move) {
  return is_universal(winning, move->target) && !move->action_tests;
}

// Adds the states that win by this move without a look at their edges.
static void add_ends(Winning *winning, uint32_t layer, const Move *move, const uint64_t *scope) {
  const Slab *whole = &winning->whole;
  size_t offset = slab_offset(whole, layer);
  bool final = is_final(winning, move);
  if (!final && winning->question->estimate == ESTIMATE_LOWER)
    return;
  for (size_t word = final ? 0 : whole->graph.expanded / 64; word < whole->words; word++) {
    uint64_t states = final ? winning->fair[word] : ~states_below(whole->graph.expanded, word);
    if (scope[offset + word])
      winning->ends[offset + word] |= scope[offset + word] & states & move_states(move, word);
  }
}

static bool has_winner(const Winning *winning, uint32_t layer) {
  Slab alone = layers_slab(&winning->layers, layer, 1, 0);
  return slab_member(&alone, winning->won + slab_offset(&winning->whole, layer), 0) != SIZE_MAX;
}

static bool solve_slab(Winning *winning, Slab *slab, const uint64_t *whole_scope) {
  size_t offset = slab_offset(&winning->whole, slab->first);
  const uint64_t *scope = whole_scope + offset;
  uint64_t *won = winning->won + offset;
  uint64_t *core = winning->cores + offset;
  if (slab_member(slab, scope, 0) == SIZE_MAX)
    return true;
  if (component_of(winning, slab->first)->accepting && !is_universal(winning, slab->first)) {
    memcpy(core, scope, slab_words(slab) * sizeof *core);
    if (!cycles_enclose(winning->duties, slab, core))
      return false;
  }
  for (uint32_t layer = slab->first; slab_has_layer(slab, layer); layer++)
    for (uint32_t i = 0; i < winning->layers.layers[layer].move_count; i++)
      add_ends(winning, layer, &winning->layers.layers[layer].moves[i], whole_scope);
  for (size_t i = 0; i < slab_words(slab); i++)
    won[i] = core[i] | winning->ends[offset + i];
  for (uint32_t layer = slab->first; slab_has_layer(slab, layer); layer++)
    for (uint32_t i = 0; i < winning->layers.layers[layer].move_count; i++) {
      const Move *move = &winning->layers.layers[layer].moves[i];
      assert(move->target >= slab->first);
      if (!slab_has_layer(slab, move->target) && !is_final(winning, move) &&
          has_winner(winning, move->target) && !closure_leaving(slab, scope, layer, move, won))
        return false;
    }
  return is_universal(winning, slab->first) || closure_backwards(slab, scope, won);
}

// The scope must have all of any earlier one.
static bool solve_within(Winning *winning, const uint64_t *scope) {
  for (uint32_t end = winning->whole.count; end > 0;) {
    Slab slab = winning_slab(winning, end - 1);
    if (budget_spent(slab.budget) || !solve_slab(winning, &slab, scope))
      return false;
    end = slab.first;
  }
  return true;
}

static void fill_layer(const Slab *whole, uint64_t *set, uint32_t layer) {
  for (size_t word = 0; word < whole->words; word++)
    set[slab_offset(whole, layer) + word] = states_below(whole->graph.states, word);
}

static uint64_t *all_nodes(const Slab *whole) {
  uint64_t *set = slab_set(whole, NULL);
  for (uint32_t layer = 0; set && layer < whole->count; layer++)
    fill_layer(whole, set, layer);
  return set;
}

bool winning_solve(Winning *winning) {
  uint64_t *scope = all_nodes(&winning->whole);
  bool solved = scope && solve_within(winning, scope);
  budget_free(winning->whole.budget, scope);
  return solved;
}

size_t winning_count(const Winning *winning, const StateId *starts, size_t count) {
  size_t winners = 0;
  for (size_t i = 0; i < count; i++)
    winners += bitset_has(winning->won, starts[i]);
  return winners;
}

size_t winning_neighbourhood(const Graph *graph) {
  return MAX(FEWEST_NEAR, graph->states / NEAR_SHARE);
}

static bool is_far(const void *context, Node node) {
  (void)node;
  const ProductWalk *walk = context;
  return walk->queue.count > winning_neighbourhood(&walk->slab->graph);
}

static void add_successor_layers(const Layers *layers, uint32_t layer, uint64_t *set) {
  for (uint32_t i = 0; i < layers->layers[layer].move_count; i++)
    bitset_add(set, layers->layers[layer].moves[i].target);
}

// Adds each layer in which the walk might still find a node.
static bool widen(const Winning *winning, const ProductWalk *walk, uint64_t *scope) {
  const Slab *whole = &winning->whole;
  uint64_t *waiting = bitset_new(whole->budget, whole->count);
  uint64_t *wide = waiting ? bitset_new(whole->budget, whole->count) : NULL;
  for (size_t i = walk->at; wide && i < walk->queue.count; i++)
    bitset_add(waiting, walk->queue.items[i].node.layer);
  for (uint32_t layer = 0; wide && layer < whole->count; layer++)
    if (bitset_has(waiting, layer))
      add_successor_layers(&winning->layers, layer, wide);
  for (uint32_t first = 0; wide && first < whole->count;) {
    Slab slab = winning_slab(winning, first);
    bool entered = false;
    for (; slab_has_layer(&slab, first); first++)
      entered = entered || bitset_has(wide, first);
    for (uint32_t layer = slab.first; entered && layer < first; layer++) {
      fill_layer(whole, scope, layer);
      add_successor_layers(&winning->layers, layer, wide);
    }
  }
  bool widened = wide != NULL;
  budget_free(whole->budget, waiting);
  budget_free(whole->budget, wide);
  return widened;
}

bool winning_solve_from(Winning *winning, const StateId *starts, size_t count, bool each) {
  const Slab *whole = &winning->whole;
  uint64_t *scope = all_nodes(whole);
  if (!scope)
    return false;
  ProductWalk walk;
  bool solved = walk_init(&walk, whole, scope) && walk_start(&walk, starts, count) &&
                walk_until(&walk, is_far, &walk) != LEG_EXHAUSTED;
  if (solved) {
    slab_subtract(whole, scope, walk.unvisited);
    solved = solve_within(winning, scope);
  }
  if (solved && walk.at < walk.queue.count &&
      winning_count(winning, starts, count) < (each ? count : 1))
    solved = widen(winning, &walk, scope) && solve_within(winning, scope);
  walk_clear(&walk);
  budget_free(whole->budget, scope);
  return solved;
}
