#include "diagram/omega.h"

#include "diagram/where.h"
#include "logic/automaton.h"

enum { MOST_EDGES = 2000, EDGE_COST = 30, TRANSLATION_COST = 20000 };

// A component's core shrinks to where runs can stay for ever and meet its duties: to take a step,
// to meet each mark, and each fairness constraint. `found` grows backwards from where one is met.
typedef enum { OMEGA_ENTER, OMEGA_SEED, OMEGA_GROW, OMEGA_SEED_LAST, OMEGA_GROW_LAST } OmegaPhase;

struct OmegaSearch {
  Universe *universe;
  Automaton automaton;     // a copy in the universe's arena, without the edges' literals
  Literal *literals;       // of one edge after another
  uint32_t *literal_edges; // whose they are
  uint32_t literal_count, supplied;
  Mdd *guards;             // by edge
  Mdd *core, *found;       // by state; in a solved component, `found` is the result
  MddRelation *fair_steps; // by constraint, plus one

  uint32_t unsolved; // components
  OmegaPhase phase;
  uint32_t duty, quiet_duties; // the latter have left the core as it was
  uint32_t state, quiet_states;
};

static bool reads_steps(const Automaton *automaton, const Formulas *formulas) {
  for (uint32_t i = 0; i < automaton->proposition_count; i++)
    if (formula_node(formulas, automaton->propositions[i])->op == OP_FIRES)
      return true;
  return false;
}

static bool take_over(OmegaSearch *search, const Automaton *source) {
  Universe *universe = search->universe;
  Arena *arena = &universe->arena;
  Automaton *copy = &search->automaton;
  size_t states = source->state_count;
  size_t literals = 0;
  for (uint32_t i = 0; i < source->edge_count; i++)
    literals += source->edges[i].literal_count;
  search->unsolved = source->component_count;
  if (!(copy->states = arena_copy(arena, source->states, states, sizeof *copy->states)) ||
      !(copy->edges = arena_copy(arena, source->edges, source->edge_count, sizeof *copy->edges)) ||
      !(copy->components =
            arena_copy(arena, source->components, search->unsolved, sizeof *copy->components)) ||
      !(search->literals = arena_alloc(arena, literals, sizeof(Literal))) ||
      !(search->literal_edges = arena_alloc(arena, literals, sizeof(uint32_t))) ||
      !(search->guards = arena_alloc(arena, source->edge_count, sizeof(Mdd))) ||
      !(search->core = arena_alloc(arena, states, sizeof(Mdd))) ||
      !(search->found = arena_alloc(arena, states, sizeof(Mdd))) ||
      !(search->fair_steps =
            arena_alloc(arena, universe->blueprint->model->fairness.count, sizeof(MddRelation))))
    return false;
  copy->state_count = source->state_count;
  for (size_t i = 0; i < states; i++)
    copy->states[i].edges = copy->edges + (source->states[i].edges - source->edges);
  for (uint32_t i = 0; i < source->edge_count; i++) {
    search->guards[i] = universe->reachable;
    copy->edges[i].literals = NULL;
    for (uint32_t j = 0; j < source->edges[i].literal_count; j++) {
      AutomatonLiteral literal = source->edges[i].literals[j];
      search->literal_edges[search->literal_count] = i;
      search->literals[search->literal_count++] =
          (Literal){source->propositions[literal.proposition], literal.value};
    }
  }
  return true;
}

OmegaSearch *omega_new(Universe *universe, Literal path) {
  const Model *model = universe->blueprint->model;
  Automaton *automaton = automaton_new(model->budget, model->formulas, path, GRAIN_STATE);
  OmegaSearch *search = NULL;
  if (automaton && automaton->edge_count <= MOST_EDGES && !reads_steps(automaton, model->formulas))
    search = arena_alloc(&universe->arena, 1, sizeof *search);
  if (search) {
    search->universe = universe;
    universe->forest.work += (uint64_t)(automaton->edge_count + 1) * TRANSLATION_COST;
  }
  if (!search || !take_over(search, automaton)) {
    search = NULL;
    universe_baffle(universe);
  }
  automaton_free(automaton);
  return search;
}

bool omega_wants(const OmegaSearch *search, Literal *literal) {
  if (search->supplied == search->literal_count)
    return false;
  *literal = search->literals[search->supplied];
  return true;
}

void omega_supply(OmegaSearch *search, Mdd set) {
  Forest *forest = &search->universe->forest;
  Mdd *guard = &search->guards[search->literal_edges[search->supplied]];
  set = mdd_meet(forest, *guard, set);
  if (forest->halted)
    return;
  *guard = set;
  search->supplied++;
}

static const AutomatonComponent *in_hand(const OmegaSearch *search) {
  return &search->automaton.components[search->unsolved - 1];
}

static uint32_t mark_count(const OmegaSearch *search) {
  return (uint32_t)__builtin_popcountll(in_hand(search)->marks);
}

// The constraint that is the duty in hand, or NULL.
static const Fairness *constraint(const OmegaSearch *search) {
  const Model *model = search->universe->blueprint->model;
  uint32_t index = search->duty - mark_count(search);
  return search->duty >= mark_count(search) && index < model->fairness.count
             ? &model->fairness.items[index]
             : NULL;
}

// Meeting a mark or weak fairness takes a step, so that alone is a duty only without them.
static uint32_t duty_count(const OmegaSearch *search) {
  uint32_t constraints = (uint32_t)search->universe->blueprint->model->fairness.count;
  return mark_count(search) + constraints + (mark_count(search) == 0);
}

static MddRelation steps_of(OmegaSearch *search, const Fairness *fairness) {
  Universe *universe = search->universe;
  const Model *model = universe->blueprint->model;
  const StepClauses *all = &universe->blueprint->clauses;
  MddRelation *known = &search->fair_steps[fairness - model->fairness.items];
  if (*known)
    return *known - 1;
  StepClauses some = {model->budget, .effects = all->effects};
  for (size_t i = 0; i < all->list.count; i++)
    if (action_set_has(&model->action_sets.items[fairness->action_set],
                       all->list.items[i].action) &&
        !vector_push(model->budget, &some.list, all->list.items[i]))
      forest_give_up(&universe->forest);
  MddRelation steps = relation_of(&universe->forest, &some, universe->levels);
  vector_free(model->budget, &some.list);
  *known = universe->forest.halted ? 0 : steps + 1;
  return steps;
}

static Mdd disabled_in(OmegaSearch *search, const Fairness *fairness, Mdd set) {
  const Model *model = search->universe->blueprint->model;
  return universe_where(search->universe, set,
                        model->action_sets.items[fairness->action_set].enabled, false);
}

static Mdd guard_of(const OmegaSearch *search, const AutomatonEdge *edge) {
  return search->guards[edge - search->automaton.edges];
}

// Where a step within the core meets the duty in hand.
static Mdd seed(OmegaSearch *search, uint32_t index) {
  Universe *universe = search->universe;
  Forest *forest = &universe->forest;
  const AutomatonState *state = &search->automaton.states[index];
  const Fairness *fairness = constraint(search);
  Mdd met = MDD_EMPTY;
  for (const AutomatonEdge *edge = state->edges; edge < state->edges + state->edge_count; edge++) {
    if (search->automaton.states[edge->target].component != state->component ||
        (search->duty < mark_count(search) && !(edge->marks >> search->duty & 1)))
      continue;
    Mdd target = search->core[edge->target];
    Mdd from = mdd_meet(forest, guard_of(search, edge), search->core[index]);
    if (fairness) {
      met = mdd_union(
          forest, met,
          saturator_preimage(&universe->saturator, target, from, steps_of(search, fairness)));
      from = fairness->kind == FAIR_WEAK ? disabled_in(search, fairness, from) : MDD_EMPTY;
    }
    met = mdd_union(forest, met, universe_before(universe, target, from));
  }
  return met;
}

// Adds what leads to `found` by one edge and then loops: within the core, or at last anywhere.
static Mdd grow(OmegaSearch *search, uint32_t index) {
  Universe *universe = search->universe;
  Forest *forest = &universe->forest;
  const AutomatonState *state = &search->automaton.states[index];
  bool last = search->phase == OMEGA_GROW_LAST;
  Mdd found = search->found[index];
  Mdd loops = MDD_EMPTY;
  for (const AutomatonEdge *edge = state->edges; edge < state->edges + state->edge_count; edge++) {
    Mdd from = guard_of(search, edge);
    from = last ? from : mdd_meet(forest, from, search->core[index]);
    if (edge->target == index)
      loops = mdd_union(forest, loops, from);
    else if (last || search->automaton.states[edge->target].component == state->component)
      found =
          mdd_union(forest, found, universe_before(universe, search->found[edge->target], from));
  }
  return loops ? saturator_reach_back(&universe->saturator, found, mdd_union(forest, loops, found))
               : found;
}

// Each of these does a little of a phase, and changes nothing if the stint halts.

static void enter(OmegaSearch *search) {
  const AutomatonComponent *component = in_hand(search);
  for (uint32_t i = 0; i < component->state_count; i++)
    search->core[component->first_state + i] =
        component->accepting ? search->universe->reachable : MDD_EMPTY;
  bool settled =
      !component->accepting || search->automaton.states[component->first_state].universal;
  search->phase = settled ? OMEGA_SEED_LAST : OMEGA_SEED;
  search->duty = search->quiet_duties = 0;
}

static void finish_duty(OmegaSearch *search) {
  const AutomatonComponent *component = in_hand(search);
  const Fairness *fairness = constraint(search);
  Forest *forest = &search->universe->forest;
  Mdd *core = search->core + component->first_state;
  Mdd *found = search->found + component->first_state;

  // Growing `found` here is safe even if the stint halts, as the phase's growth is over.
  for (uint32_t i = 0; fairness && fairness->kind == FAIR_STRONG && i < component->state_count;
       i++) {
    Mdd kept = mdd_union(forest, found[i], disabled_in(search, fairness, core[i]));
    if (forest->halted)
      return;
    found[i] = kept;
  }
  search->quiet_duties++;
  for (uint32_t i = 0; i < component->state_count; i++) {
    if (core[i] != found[i])
      search->quiet_duties = 0;
    core[i] = found[i];
  }
  search->duty = (search->duty + 1) % duty_count(search);
  search->phase = search->quiet_duties >= duty_count(search) ? OMEGA_SEED_LAST : OMEGA_SEED;
}

static void sow(OmegaSearch *search) {
  const AutomatonComponent *component = in_hand(search);
  bool last = search->phase == OMEGA_SEED_LAST;
  uint32_t index = component->first_state + search->state;
  Mdd found = last ? search->core[index] : seed(search, index);
  if (search->universe->forest.halted)
    return;
  search->found[index] = found;
  if (++search->state < component->state_count)
    return;
  bool only_steps = !last && search->duty >= mark_count(search) && !constraint(search);
  search->state = 0;
  search->quiet_states = only_steps ? component->state_count : 0;
  search->phase = last ? OMEGA_GROW_LAST : OMEGA_GROW;
}

static void spread(OmegaSearch *search) {
  const AutomatonComponent *component = in_hand(search);
  if (search->quiet_states < component->state_count) {
    uint32_t index = component->first_state + component->state_count - 1 - search->state;
    Mdd found = grow(search, index);
    if (search->universe->forest.halted)
      return;
    search->quiet_states = found == search->found[index] ? search->quiet_states + 1 : 1;
    search->found[index] = found;
    search->state = (search->state + 1) % component->state_count;
    return;
  }
  search->state = 0;
  if (search->phase == OMEGA_GROW) {
    finish_duty(search);
  } else {
    search->unsolved--;
    search->phase = OMEGA_ENTER;
  }
}

Mdd omega_solve(OmegaSearch *search) {
  while (search->unsolved && forest_charge(&search->universe->forest, EDGE_COST)) {
    if (search->phase == OMEGA_ENTER)
      enter(search);
    else if (search->phase == OMEGA_SEED || search->phase == OMEGA_SEED_LAST)
      sow(search);
    else
      spread(search);
  }
  return search->automaton.state_count ? search->found[0] : MDD_EMPTY;
}
