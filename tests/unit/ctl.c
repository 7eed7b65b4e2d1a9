// The labelling and its stories, on random graphs, against the textbook's fixpoint equations.
#include "base/bitset.h"
#include "check/gaps.h"
#include "check/story.h"
#include "graphs.h"
#include "unit.h"

#include <string.h>

enum { ATOMS = 3, PROPERTIES = 6 };

typedef struct World {
  Budget budget;
  TestGraph built;
  Formulas *formulas;
  Formula properties[PROPERTIES];
  GPtrArray *truths; // of each state formula, a bool for each state
  GArray *labelled;  // how often each proposition was asked for
} World;

static Formula random_formula(Formulas *formulas, GRand *random, int depth) {
  if (depth == 0 || g_rand_int_range(random, 0, 8) == 0) {
    int32_t atom = g_rand_int_range(random, 0, 4 * ATOMS + 2);
    return atom <= FORMULA_TRUE ? (Formula)atom
                                : formula_leaf(formulas, OP_ATOM, atom % ATOMS, "p");
  }
  Operator op = (Operator)g_rand_int_range(random, OP_NOT, OP_EXISTS + 1);
  Formula left = random_formula(formulas, random, depth - 1);
  Formula formula =
      operator_arity(op) == 1
          ? formula_unary(formulas, op, left)
          : formula_binary(formulas, op, left, random_formula(formulas, random, depth - 1));
  if (!operator_is_temporal(op))
    return formula;
  return formula_unary(formulas, g_rand_boolean(random) ? OP_ALL : OP_EXISTS, formula);
}

static bool truth(const World *world, Formula formula, StateId state) {
  return ((const bool *)world->truths->pdata[formula])[state];
}

static bool next(const Graph *graph, bool all, const bool *values, StateId state) {
  for (uint32_t i = 0; i < graph_degree(graph, state); i++)
    if (values[test_graph_target(graph, state, i)] != all)
      return !all;
  return all;
}

// One unfolding of the operator, given the values so far.
static bool unfold(const World *world, const FormulaNode *node, bool all, const bool *values,
                   StateId state) {
  const Graph *graph = &world->built.graph;
  bool a = truth(world, node->left, state);
  bool b = truth(world, node->right, state);
  bool later = next(graph, all, values, state);
  const bool results[] = {
      [OP_NOT] = !a,
      [OP_AND] = a && b,
      [OP_OR] = a || b,
      [OP_IMPLIES] = !a || b,
      [OP_IFF] = a == b,
      [OP_NEXT] = next(graph, all, world->truths->pdata[node->left], state),
      [OP_EVENTUALLY] = a || later,
      [OP_ALWAYS] = a && later,
      [OP_UNTIL] = b || (a && later),
      [OP_WEAK_UNTIL] = b || (a && later),
      [OP_RELEASE] = b && (a || later),
      [OP_ALL] = a,
      [OP_EXISTS] = a,
  };
  return results[node->op];
}

static void evaluate(const World *world, const FormulaNode *node, GRand *random, bool *values) {
  uint32_t states = world->built.graph.states;
  bool all = node->op == OP_ALL;
  if (operator_is_quantifier(node->op) && formula_node(world->formulas, node->left)->needs_path)
    node = formula_node(world->formulas, node->left);
  bool start = node->op == OP_TRUE || node->op == OP_ALWAYS || node->op == OP_WEAK_UNTIL ||
               node->op == OP_RELEASE;
  for (StateId state = 0; state < states; state++)
    values[state] =
        node->op == OP_ATOM ? g_rand_int_range(random, 0, 6) <= 2 * (int)node->left : start;
  for (bool changed = operator_arity(node->op) > 0; changed;) {
    changed = false;
    for (StateId state = 0; state < states; state++) {
      bool value = unfold(world, node, all, values, state);
      changed = changed || value != values[state];
      values[state] = value;
    }
  }
}

static void world_init(World *world, uint32_t seed, int32_t states) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  budget_init(&world->budget, 1 << 28, 0);
  world->built = test_graph_random(random, states);
  world->formulas = formulas_new(&world->budget);
  for (int i = 0; i < PROPERTIES; i++)
    world->properties[i] = random_formula(world->formulas, random, 4);
  world->truths = g_ptr_array_new_with_free_func(g_free);
  world->labelled = g_array_new(FALSE, TRUE, sizeof(int));
  g_array_set_size(world->labelled, formulas_count(world->formulas));
  for (Formula formula = 0; formula < formulas_count(world->formulas); formula++) {
    g_ptr_array_add(world->truths, g_new0(bool, states));
    const FormulaNode *node = formula_node(world->formulas, formula);
    if (node->ctl)
      evaluate(world, node, random, world->truths->pdata[formula]);
  }
}

static void world_clear(World *world) {
  g_ptr_array_unref(world->truths);
  g_array_unref(world->labelled);
  formulas_free(world->formulas);
  test_graph_free(&world->built);
  CU_ASSERT_EQUAL(world->budget.used, 0);
}

static bool propositions(void *context, const Formula *formulas, uint32_t count,
                         uint64_t *const *sets) {
  World *world = context;
  for (uint32_t i = 0; i < count; i++) {
    g_array_index(world->labelled, int, formulas[i])++;
    for (StateId state = 0; state < world->built.graph.states; state++)
      if (truth(world, formulas[i], state))
        bitset_add(sets[i], state);
  }
  return true;
}

// Each gap's claim is true where it is made, and the story has shown its own quantifier.
static void expect_gaps(World *world, Labeller *labeller, const Route *route, Literal literal) {
  Trace trace = {.length = (uint32_t)route->states.count - 1,
                 .loop = route->is_lasso ? route->loop : NO_LOOP};
  Gaps gaps = {0};
  bool found = gaps_find(&gaps, labeller, &(Walk){route, &trace, true}, literal);
  CU_ASSERT(found || budget_spent(&world->budget));
  for (size_t i = 0; found && i < gaps.count; i++) {
    const Gap *gap = &gaps.items[i];
    CU_ASSERT_NOT_EQUAL(gap->claim.formula, literal.formula);
    for (size_t k = 0; k < gap->positions.count; k++)
      CU_ASSERT_EQUAL(
          truth(world, gap->claim.formula, route->states.items[gap->positions.items[k]]),
          gap->claim.value);
  }
  gaps_clear(&gaps, &world->budget);
}

static void expect_story(World *world, Labeller *labeller, Formula formula) {
  Route route = {.graph = &world->built.graph, .budget = &world->budget};
  Literal literal = {formula, truth(world, formula, 0)};
  StoryOutcome outcome = vector_push(&world->budget, &route.starts, 0)
                             ? story_tell(&route, labeller, literal)
                             : STORY_EXHAUSTED;
  CU_ASSERT(outcome != STORY_BROKEN);
  CU_ASSERT(outcome != STORY_EXHAUSTED || budget_spent(&world->budget));
  const FormulaNode *node = formula_node(world->formulas, formula);
  if (outcome != STORY_EXHAUSTED && operator_is_quantifier(node->op) &&
      formula_node(world->formulas, node->left)->needs_path)
    CU_ASSERT_EQUAL(outcome == STORY_TOLD, literal.value == (node->op == OP_EXISTS));
  if (outcome == STORY_TOLD)
    expect_gaps(world, labeller, &route, literal);
  route_clear(&route);
}

// Returns how many of the properties were labelled before the budget ran out.
static int expect_labels(World *world, unsigned threads, bool with_stories) {
  Labeller *labeller =
      labeller_new(&(LabelOptions){&world->built.graph, world->formulas, &world->budget, threads,
                                   propositions, .context = world});
  if (!labeller)
    return 0;
  for (int i = 0; i < PROPERTIES; i++)
    labeller_expect(labeller, world->properties[i]);
  int labelled = 0;
  for (int i = 0; i < PROPERTIES; i++) {
    Formula formula = world->properties[i];
    uint64_t *set = labeller_states(labeller, &(Literal){formula, true}, 1);
    uint32_t wrong = 0;
    for (StateId state = 0; set && state < world->built.graph.states; state++)
      wrong += bitset_has(set, state) != truth(world, formula, state);
    CU_ASSERT_EQUAL(wrong, 0);
    labelled += set != NULL;
    budget_free(&world->budget, set);
    if (with_stories)
      expect_story(world, labeller, formula);
    labeller_release(labeller, formula);
  }
  labeller_free(labeller);
  return labelled;
}

static void small_graphs(void) {
  for (uint32_t seed = 0; seed < 1500; seed++) {
    World world;
    world_init(&world, seed, (int32_t)(1 + seed % (seed % 2 ? 8 : 140)));
    CU_ASSERT_EQUAL(expect_labels(&world, 1, true), PROPERTIES);
    world_clear(&world);
  }
}

static void graphs_that_threads_share(void) {
  World world;
  world_init(&world, 1, 40000);
  CU_ASSERT_EQUAL(expect_labels(&world, 2, true), PROPERTIES);
  world_clear(&world);
}

// So small a budget leaves room for few spare sets.
static void dead_sets_are_freed_and_shared_ones_are_not(void) {
  for (uint32_t seed = 0; seed < 20; seed++) {
    World world;
    world_init(&world, seed, 2000);
    world.budget.limit = 400000;
    CU_ASSERT_EQUAL(expect_labels(&world, 1, false), PROPERTIES);
    for (Formula formula = 0; formula < world.labelled->len; formula++)
      CU_ASSERT(g_array_index(world.labelled, int, formula) <= 1);
    CU_ASSERT_EQUAL(expect_labels(&world, 1, true), PROPERTIES);
    world_clear(&world);
  }
}

static void every_refusal_is_survived(void) {
  World world;
  world_init(&world, 3, 12);
  long allocation = 0;
  do {
    budget_start_afresh(&world.budget);
    world.budget.failure_countdown = ++allocation;
    CU_ASSERT(expect_labels(&world, 1, true) == PROPERTIES || budget_spent(&world.budget));
  } while (budget_spent(&world.budget));
  CU_ASSERT(allocation > 20);
  world_clear(&world);
}

UNIT_MAIN(UNIT_TEST(small_graphs), UNIT_TEST(graphs_that_threads_share),
          UNIT_TEST(dead_sets_are_freed_and_shared_ones_are_not),
          UNIT_TEST(every_refusal_is_survived))
