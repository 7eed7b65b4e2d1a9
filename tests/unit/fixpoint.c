#include "graph/fixpoint.h"
#include "base/bitset.h"
#include "graphs.h"
#include "unit.h"

enum { STATES = 100001 };

// One chain through all states, 0, n-1, 1, n-2, ..., which turns round at every step and so defeats
// sweeps. The state halfway along it also has an edge to itself.
static StateId zigzag(uint32_t position) {
  return position % 2 ? STATES - 1 - position / 2 : position / 2;
}

static TestGraph zigzag_graph(void) {
  TestGraph built = test_graph_new();
  for (StateId state = 0; state < STATES; state++) {
    uint32_t position = state <= STATES / 2 ? 2 * state : 2 * (STATES - 1 - state) + 1;
    StateId next = zigzag(MIN(position + 1, STATES - 1));
    test_graph_add_row(&built, (StateId[]){next, position == STATES / 2 ? state : next}, 2);
  }
  return built;
}

// The first position of the chain from which the fixpoint reaches its end; -1 if it gave up.
static int64_t solve_zigzag(Solver *solver, Quorum needed) {
  g_autofree uint64_t *open = g_new0(uint64_t, bitset_words(STATES));
  g_autofree uint64_t *set = g_new0(uint64_t, bitset_words(STATES));
  for (uint32_t position = 0; position < STATES; position++)
    bitset_add(position == STATES - 1 ? set : open, zigzag(position));
  if (!solver || !solver_until(solver, needed, open, set))
    return -1;
  uint32_t outside = 0;
  for (uint32_t position = 0; position < STATES; position++)
    outside += !bitset_has(set, zigzag(position));
  uint32_t first = 0;
  while (!bitset_has(set, zigzag(first)))
    first++;
  CU_ASSERT_EQUAL(outside, first);
  return first;
}

static void slow_sweeps_hand_over_to_the_worklist(void) {
  TestGraph built = zigzag_graph();
  for (unsigned threads = 1; threads <= 3; threads++) {
    Budget budget;
    budget_init(&budget, 1 << 28, 0);
    Solver *solver = solver_new(&built.graph, &budget, threads);
    CU_ASSERT_EQUAL(solve_zigzag(solver, SOME_SUCCESSOR), 0);
    CU_ASSERT_EQUAL(solve_zigzag(solver, EVERY_SUCCESSOR), STATES / 2 + 1);
    solver_free(solver);
    CU_ASSERT_EQUAL(budget.used, 0);
  }
  test_graph_free(&built);
}

static void every_refusal_is_survived(void) {
  TestGraph built = zigzag_graph();
  int64_t answer = -1;
  for (long allocation = 1; answer < 0; allocation++) {
    Budget budget;
    budget_init(&budget, 1 << 28, 0);
    budget.failure_countdown = allocation;
    Solver *solver = solver_new(&built.graph, &budget, 1);
    answer = solve_zigzag(solver, SOME_SUCCESSOR);
    CU_ASSERT_EQUAL_FATAL(answer, budget_spent(&budget) ? -1 : 0);
    solver_free(solver);
    CU_ASSERT_EQUAL(budget.used, 0);
  }
  test_graph_free(&built);
}

static void an_interrupt_gives_no_answer(void) {
  TestGraph built = zigzag_graph();
  Budget budget;
  budget_init(&budget, 1 << 28, 0);
  Solver *solver = solver_new(&built.graph, &budget, 1);
  budget_interrupt(&budget);
  CU_ASSERT_EQUAL(solve_zigzag(solver, SOME_SUCCESSOR), -1);
  solver_free(solver);
  test_graph_free(&built);
}

// Rounds that each run forwards and then fall back to the start of the one before. The barrier is
// the start of a round, so the states before it reach state 0, and those of later rounds do not.
static void a_set_grows_from_the_first_state_up_to_a_barrier(void) {
  enum { ROUND = 1000 };
  TestGraph built = test_graph_new();
  for (StateId state = 0; state < STATES; state++) {
    bool last = state % ROUND == ROUND - 1 || state == STATES - 1;
    StateId back = (MAX(state / ROUND, 1) - 1) * ROUND;
    test_graph_add_row(&built, (StateId[]){last ? back : state + 1}, 1);
  }
  for (StateId barrier = 3 * ROUND; barrier < STATES; barrier *= 3) {
    Budget budget;
    budget_init(&budget, 1 << 28, 0);
    Solver *solver = solver_new(&built.graph, &budget, 2);
    g_autofree uint64_t *open = g_new0(uint64_t, bitset_words(STATES));
    g_autofree uint64_t *set = g_new0(uint64_t, bitset_words(STATES));
    for (StateId state = 0; state < STATES; state++)
      if (state != barrier)
        bitset_add(state ? open : set, state);
    CU_ASSERT(solver_until(solver, SOME_SUCCESSOR, open, set));
    uint32_t wrong = 0;
    for (StateId state = 0; state < STATES; state++)
      wrong += bitset_has(set, state) != (state != barrier && state < barrier + ROUND);
    CU_ASSERT_EQUAL(wrong, 0);
    solver_free(solver);
  }
  test_graph_free(&built);
}

UNIT_MAIN(UNIT_TEST(a_set_grows_from_the_first_state_up_to_a_barrier),
          UNIT_TEST(slow_sweeps_hand_over_to_the_worklist), UNIT_TEST(every_refusal_is_survived),
          UNIT_TEST(an_interrupt_gives_no_answer))
