// The shortest such cycle is NP-hard to find (Clarke, Grumberg, McMillan and Zhao). This one is
// greedy: each leg is a shortest way to where some unmet duty can be met, and the last leads home.
#include "product/tour.h"

#include "product/walk.h"

#include <assert.h>

typedef struct Tour {
  const Duties *duties;
  const Slab *slab;
  const uint64_t *component;
  Node home, end;
  Balance *balance; // by word
  ProductWalk walk;
  Visits way;
  Route *route;
} Tour;

static uint64_t unmet(const Tour *tour, uint32_t word) {
  return tour->balance[word].owed & ~tour->balance[word].met;
}

static bool is_in_debt(const Tour *tour) {
  for (uint32_t word = 0; word < tour->duties->word_count; word++)
    if (unmet(tour, word))
      return true;
  return false;
}

// The unmet duties of the first word in which the node can meet any.
static uint64_t payable(const Tour *tour, Node node, uint32_t *word) {
  for (*word = 0; *word < tour->duties->word_count; ++*word) {
    uint64_t bits = unmet(tour, *word);
    if (bits)
      bits &= duties_of_node(tour->duties, tour->slab, node, tour->component, *word, bits).met;
    if (bits)
      return bits;
  }
  *word = 0;
  return 0;
}

static bool can_pay(const void *tour, Node node) {
  return payable(tour, node, &(uint32_t){0}) != 0;
}

static bool is_home(const void *context, Node node) {
  const Tour *tour = context;
  return node.state == tour->home.state && node.layer == tour->home.layer;
}

static void arrive(Tour *tour, Node node) {
  tour->end = node;
  for (uint32_t word = 0; word < tour->duties->word_count; word++) {
    Balance here = duties_of_state(tour->duties, tour->slab, node.state, word, UINT64_MAX);
    tour->balance[word].owed |= here.owed;
    tour->balance[word].met |= here.met;
  }
}

// If several moves make the step, a run can take each in turn, so the marks of all of them count.
static bool take(Tour *tour, Visit step) {
  Node target;
  for (Cursor cursor = {0};
       slab_next_arc(tour->slab, tour->end, tour->component, &cursor, &target);)
    if (cursor.next_position - 1 == step.position && target.layer == step.node.layer)
      for (uint32_t word = 0; word < tour->duties->word_count; word++)
        tour->balance[word].met |= duties_of_arc(tour->duties, tour->slab, tour->end, cursor, word);
  arrive(tour, step.node);
  return route_take(tour->route, step.position);
}

// Starts a leg along every arc that meets one unmet duty, or along all if none does. What they all
// meet is as good as met.
static bool set_out(Tour *tour) {
  uint32_t word = 0;
  uint64_t bits = payable(tour, tour->end, &word);
  uint64_t duty = bits & -bits;
  uint64_t common = UINT64_MAX;
  walk_reset(&tour->walk);
  Node target;
  for (Cursor cursor = {0};
       slab_next_arc(tour->slab, tour->end, tour->component, &cursor, &target);) {
    uint64_t met = duties_of_arc(tour->duties, tour->slab, tour->end, cursor, word);
    if (duty & ~met)
      continue;
    common &= met;
    if (!walk_add(&tour->walk, (Visit){target, NO_VISIT, cursor.next_position - 1}))
      return false;
  }
  tour->balance[word].met |= common;
  return true;
}

static bool add_leg(Tour *tour) {
  if (budget_spent(tour->slab->budget) || !set_out(tour))
    return false;
  LegOutcome outcome = walk_until(&tour->walk, is_in_debt(tour) ? can_pay : is_home, tour);
  assert(outcome != LEG_NONE);
  bool added = outcome == LEG_FOUND && walk_way(&tour->walk, &tour->way);
  for (size_t i = 0; added && i < tour->way.count; i++)
    added = take(tour, tour->way.items[i]);
  return added;
}

static bool same_step(const Route *route, size_t one, size_t other) {
  return route->states.items[one] == route->states.items[other] &&
         route->edges.items[one] == route->edges.items[other];
}

static bool has_period(const Route *route, size_t period) {
  for (size_t step = route->loop; step + period < route->edges.count; step++)
    if (!same_step(route, step, step + period))
      return false;
  return true;
}

// The automaton may need some steps to settle, or several turns of the graph's cycle for one of its
// own. The reader needs neither.
static void tighten(Route *route) {
  size_t length = route->edges.count - route->loop;
  size_t period = 1;
  while (length % period || !has_period(route, period))
    period++;
  while (route->loop > 0 && same_step(route, route->loop - 1, route->loop - 1 + period))
    route->loop--;
  route->edges.count = route->loop + period;
  route->states.count = route->edges.count + 1;
}

bool tour_close(const Duties *duties, const Slab *slab, const uint64_t *component, Node home,
                Route *route) {
  Tour tour = {
      .duties = duties, .slab = slab, .component = component, .home = home, .route = route};
  tour.balance = budget_alloc(slab->budget, duties->word_count, sizeof *tour.balance);
  bool closed = walk_init(&tour.walk, slab, component) && tour.balance;
  route->loop = (uint32_t)route->edges.count;
  if (closed) {
    arrive(&tour, home);
    do
      closed = add_leg(&tour);
    while (closed && (is_in_debt(&tour) || !is_home(&tour, tour.end)));
  }
  route->is_lasso = closed;
  if (closed)
    tighten(route);
  walk_clear(&tour.walk);
  vector_free(slab->budget, &tour.way);
  budget_free(slab->budget, tour.balance);
  return closed;
}
