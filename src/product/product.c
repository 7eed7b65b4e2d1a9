#include "product/product.h"

#include "graph/sets.h"
#include "product/cycles.h"
#include "product/tarjan.h"
#include "product/tour.h"
#include "product/walk.h"
#include "product/winning.h"

#include <assert.h>

struct Product {
  const Sweeper *sweeper;
  Duties duties;
  uint64_t *fair[2]; // by estimate, once asked for
};

Product *product_new(Solver *solver, const Constraint *constraints, uint32_t count) {
  const Sweeper *sweeper = solver_sweeper(solver);
  Product *product = budget_alloc(sweeper->budget, 1, sizeof *product);
  if (!product)
    return NULL;
  product->sweeper = sweeper;
  if (duties_init(&product->duties, sweeper->budget, constraints, count))
    return product;
  product_free(product);
  return NULL;
}

void product_free(Product *product) {
  if (!product)
    return;
  Budget *budget = product->sweeper->budget;
  duties_clear(&product->duties, budget);
  budget_free(budget, product->fair[ESTIMATE_LOWER]);
  budget_free(budget, product->fair[ESTIMATE_UPPER]);
  budget_free(budget, product);
}

// The question whose automaton is that of `G region`.
typedef struct Always {
  Question question;
  Automaton automaton;
  AutomatonComponent component;
  AutomatonState state;
  AutomatonEdge edge;
  AutomatonLiteral literal;
  Proposition region;
} Always;

static const Question *ask_always(Always *always, const uint64_t *region, Estimate estimate) {
  *always = (Always){
      .question = {&always->automaton, &always->region, estimate},
      .automaton = {.states = &always->state,
                    .edges = &always->edge,
                    .components = &always->component,
                    .proposition_count = 1,
                    .state_count = 1,
                    .edge_count = 1,
                    .component_count = 1},
      .component = {.state_count = 1, .accepting = true, .weak = true},
      .state = {.edges = &always->edge, .edge_count = 1},
      .edge = {.literal_count = 1, .literals = &always->literal},
      .literal = {.value = true},
      .region = {.lower = region, .upper = region},
  };
  return &always->question;
}

uint64_t *product_always(Product *product, const uint64_t *region, Estimate estimate) {
  Always always;
  return product_states(product, ask_always(&always, region, estimate), NULL);
}

typedef struct Census {
  uint32_t *numbers;
  uint32_t count;
} Census;

static void number_component(void *context, const Component *component) {
  Census *census = context;
  census->count++;
  for (size_t i = 0; i < component->count; i++)
    census->numbers[component->members[i].state] = census->count;
}

uint32_t *product_components(Product *product, const uint64_t *region) {
  const Sweeper *sweeper = product->sweeper;
  Always always;
  Layers layers;
  bool found = layers_init(&layers, sweeper, ask_always(&always, region, ESTIMATE_LOWER));
  Slab slab = layers_slab(&layers, 0, 1, 0);
  uint64_t *cycles = slab_set(&slab, region);
  Census census = {.numbers = budget_alloc(slab.budget, slab.graph.states, sizeof(uint32_t))};
  found = found && cycles && census.numbers && cycles_exactly(&product->duties, &slab, cycles) &&
          tarjan_search(&slab, cycles, number_component, &census);
  budget_free(slab.budget, cycles);
  layers_clear(&layers);
  if (found)
    return census.numbers;
  budget_free(slab.budget, census.numbers);
  return NULL;
}

// Weak and strong fairness alone leave every state a fair path.
const uint64_t *product_fair_states(Product *product, Estimate estimate) {
  const Graph *graph = product->sweeper->graph;
  uint64_t **fair = &product->fair[graph->expanded < graph->states ? estimate : ESTIMATE_LOWER];
  if (*fair)
    return *fair;
  uint64_t *all = bitset_new(product->sweeper->budget, graph->states);
  if (!all)
    return NULL;
  set_complement(all, graph->states);
  if (!product->duties.has_conditions)
    return *fair = all;
  *fair = product_always(product, all, estimate);
  budget_free(product->sweeper->budget, all);
  return *fair;
}

// The caller clears `winning` either way.
static bool pose(Product *product, const Question *question, Winning *winning) {
  const Automaton *automaton = question->automaton;
  bool universal = false;
  for (uint32_t i = 0; i < automaton->state_count; i++)
    universal = universal || automaton->states[i].universal;
  const uint64_t *fair = universal ? product_fair_states(product, question->estimate) : NULL;
  return winning_init(winning, product->sweeper, &product->duties, question, fair) &&
         (fair || !universal);
}

static bool solve_wanted(Winning *winning, const uint64_t *wanted) {
  Slab first = layers_slab(&winning->layers, 0, 1, 0);
  if (!wanted || slab_size(&first, wanted) > winning_neighbourhood(&first.graph))
    return winning_solve(winning);
  IndexVector starts = {0};
  bool solved = true;
  for (size_t state = 0; solved && (state = slab_member(&first, wanted, state)) != SIZE_MAX;
       state++)
    solved = vector_push(first.budget, &starts, (StateId)state);
  solved = solved && winning_solve_from(winning, starts.items, starts.count, true);
  vector_free(first.budget, &starts);
  return solved;
}

uint64_t *product_states(Product *product, const Question *question, const uint64_t *wanted) {
  uint32_t states = product->sweeper->graph->states;
  if (!question->automaton->state_count)
    return bitset_new(product->sweeper->budget, states);
  Winning winning;
  uint64_t *set = NULL;
  if (pose(product, question, &winning) && solve_wanted(&winning, wanted)) {
    Slab first = layers_slab(&winning.layers, 0, 1, 0);
    set = slab_set(&first, winning.won);
  }
  if (set && wanted)
    set_restrict(set, wanted, true, states);
  winning_clear(&winning);
  return set;
}

typedef struct Goal {
  const Slab *whole;
  const uint64_t *set;
} Goal;

static bool is_in_goal(const void *context, Node node) {
  const Goal *goal = context;
  return bitset_has(goal->set, slab_bit(goal->whole, node));
}

// A shortest way from where the route can go on into the set.
static LegOutcome find_way(const Winning *winning, const Route *route, const uint64_t *set,
                           Visits *way) {
  if (slab_member(&winning->whole, set, 0) == SIZE_MAX)
    return LEG_NONE;
  Origins origins = route_origins(route);
  ProductWalk walk;
  LegOutcome outcome = LEG_EXHAUSTED;
  if (walk_init(&walk, &winning->whole, winning->won) &&
      walk_start(&walk, origins.states, origins.count))
    outcome = walk_until(&walk, is_in_goal, &(Goal){&winning->whole, set});
  if (outcome == LEG_FOUND && !walk_way(&walk, way))
    outcome = LEG_EXHAUSTED;
  walk_clear(&walk);
  return outcome;
}

static bool follow_way(Route *route, const Visits *way) {
  bool followed = route_begin(route, way->items[0].node.state);
  for (size_t i = 1; followed && i < way->count; i++)
    followed = route_take(route, way->items[i].position);
  return followed;
}

// Tries the nearest node of the cores as the start of the loop. If it will do, it is the nearest on
// any good cycle, and its component is the largest good one around it, whatever else is in the
// cores. If not, narrows that slab's core to its good cycles.
static LegOutcome try_lasso(Winning *winning, Route *route, Visits *way) {
  LegOutcome outcome = find_way(winning, route, winning->cores, way);
  assert(outcome != LEG_NONE);
  if (outcome != LEG_FOUND)
    return LEG_EXHAUSTED;
  Node home = way->items[way->count - 1].node;
  Slab slab = winning_slab(winning, home.layer);
  uint64_t *core = winning->cores + slab_offset(&winning->whole, slab.first);
  uint64_t *component = slab_set(&slab, NULL);
  outcome =
      component ? cycles_around(winning->duties, &slab, core, home, component) : LEG_EXHAUSTED;
  if (outcome == LEG_FOUND &&
      !(follow_way(route, way) && tour_close(winning->duties, &slab, component, home, route)))
    outcome = LEG_EXHAUSTED;
  budget_free(slab.budget, component);
  if (outcome == LEG_NONE && !cycles_exactly(winning->duties, &slab, core))
    return LEG_EXHAUSTED;
  return outcome;
}

static LegOutcome extend(Winning *winning, Route *route) {
  Visits way = {0};
  LegOutcome outcome = find_way(winning, route, winning->ends, &way);
  if (outcome == LEG_FOUND && !follow_way(route, &way))
    outcome = LEG_EXHAUSTED;
  while (outcome == LEG_NONE)
    outcome = try_lasso(winning, route, &way);
  vector_free(route->budget, &way);
  return outcome;
}

// The route may be NULL.
static LegOutcome search(Product *product, const Question *question, Origins origins,
                         Route *route) {
  if (!question->automaton->state_count)
    return LEG_NONE;
  Winning winning;
  LegOutcome outcome = LEG_EXHAUSTED;
  if (pose(product, question, &winning) &&
      winning_solve_from(&winning, origins.states, origins.count, false))
    outcome = winning_count(&winning, origins.states, origins.count) ? LEG_FOUND : LEG_NONE;
  if (outcome == LEG_FOUND && route)
    outcome = extend(&winning, route);
  winning_clear(&winning);
  return outcome;
}

LegOutcome product_any(Product *product, const Question *question, const StateId *starts,
                       size_t count) {
  return search(product, question, (Origins){starts, count}, NULL);
}

LegOutcome product_route(Product *product, const Question *question, Route *route) {
  assert(question->estimate == ESTIMATE_LOWER);
  return search(product, question, route_origins(route), route);
}

LegOutcome product_loop(Product *product, const uint64_t *region, Route *route) {
  Always always;
  return product_route(product, ask_always(&always, region, ESTIMATE_LOWER), route);
}
