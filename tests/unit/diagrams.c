#include "diagram/diagrams.h"
#include "diagram/branching.h"
#include "diagram/regatta.h"
#include "diagram/where.h"
#include "loaded.h"
#include "model/stepper.h"

enum { MOST_WORK = 2000000000, TURN = 1000000 };

typedef struct Bench {
  Loaded loaded;
  Agenda agenda;
  Work work;
} Bench;

// An invariant asks whether it is broken, and a `check` whether it holds.
static void bench_open(Bench *bench, const char *text) {
  Model *model = loaded_open(&bench->loaded, text);
  bench->agenda = (Agenda){.model = model};
  for (size_t i = 0; i < model->properties.count; i++) {
    Formula formula = model->properties.items[i].formula;
    if (formula_node(model->formulas, formula)->needs_path)
      formula = formula_unary(model->formulas, OP_ALL, formula);
    Query query = {QUERY_FORMULA, .formula = formula};
    if (model->properties.items[i].kind == PROPERTY_INVARIANT)
      query = (Query){QUERY_REACH, term_not(model->terms, property_term(model, i)),
                      .wants_shortest = true};
    CU_ASSERT(agenda_post(&bench->agenda, query));
  }
}

static void bench_run(Bench *bench) {
  void *state = diagrams_technique.open(&bench->agenda);
  bench->work = 0;
  for (Work done = TURN; state && done >= TURN / 2 && bench->work < MOST_WORK; bench->work += done)
    done = diagrams_technique.advance(state, TURN);
  if (state)
    diagrams_technique.close(state);
}

static void bench_close(Bench *bench) {
  vector_free(&bench->loaded.budget, &bench->agenda.queries);
  loaded_close(&bench->loaded);
}

// One letter for each query: t, f or ?. With `may_pass`, a query may also be left open.
static bool bench_says(const Bench *bench, const char *truths, bool may_pass) {
  bool same = strlen(truths) == bench->agenda.queries.count;
  for (size_t i = 0; same && truths[i]; i++) {
    char truth = "?ft"[bench->agenda.queries.items[i].reply.truth];
    same = truth == truths[i] || (may_pass && truth == '?');
  }
  return same;
}

static bool decides(const char *text, const char *truths) {
  Bench bench;
  bench_open(&bench, text);
  bench_run(&bench);
  bool right = bench_says(&bench, truths, false);
  bench_close(&bench);
  return right;
}

#define DIALS(count)                                                                               \
  "system S { var a: array[1.." #count "] of 0..3; var on: bool = any;"                            \
  "action up(i: 1.." #count ") when a[i] < 3 { a[i] := a[i] + 1; }"                                \
  "action drop(i: 1.." #count ") when a[i] == 3 && on { a[i] := 0; }"                              \
  "invariant a[1] + a[2] < 6; invariant a[1] * a[2] != 5; invariant a[a[1] + 1] < 3;"              \
  "check AG EF a[2] == 3; check AG EF a[2] == 0; check on <-> EG !deadlock;"                       \
  "check G (a[1] == 1 -> X a[1] != 3); check G F a[1] == 3; check !on -> A (F G a[1] == 3); }"

static void vast_model(void) {
  CU_ASSERT(decides(DIALS(40), "tfttfttft"));
}

static void shortest_trace(void) {
  Bench bench;
  bench_open(&bench, DIALS(12));
  bench_run(&bench);
  const Model *model = bench.agenda.model;
  const Query *query = &bench.agenda.queries.items[0];
  const Trace *trace = query->reply.trace;
  CU_ASSERT(trace && trace->length == 6 && query->reply.shortest);
  Stepper *stepper = stepper_new(model);
  if (trace)
    stepper_set(stepper, trace->start);
  for (uint32_t i = 0; trace && i < trace->length; i++)
    CU_ASSERT_EQUAL(stepper_fire(stepper, &model->actions.items[trace->actions[i]]), STEP_DONE);
  int64_t broken = 0;
  CU_ASSERT(stepper_value(stepper, query->term, &broken) && broken);
  stepper_free(stepper);
  bench_close(&bench);
}

#define BLINKER(fairness)                                                                          \
  "system S { var lit: bool; var done: bool; action blink { lit := !lit; }"                        \
  "action stop when lit { done := true; } check AF done; check F G done; check EG !done;" fairness \
  "}"

static void fairness(void) {
  CU_ASSERT(decides(BLINKER("fair weak blink;"), "fft"));
  CU_ASSERT(decides(BLINKER("fair weak stop;"), "fft"));
  CU_ASSERT(decides(BLINKER("fair strong stop;"), "ttf"));
}

static void maxima(void) {
  Bench bench;
  bench_open(&bench, "system S { var x: -9..9 = -9; var y: 0..18 = 18;"
                     "action go when x < 9 && y > 0 { x := x + 1; y := y - 1; }"
                     "invariant x + y == 9; }");
  Terms *terms = bench.agenda.model->terms;
  const TermOp ops[] = {TERM_ADD, TERM_SUBTRACT, TERM_MULTIPLY, TERM_MIN};
  const int64_t greatest[] = {9, 9, 20, 4};
  for (size_t i = 0; i < G_N_ELEMENTS(ops); i++) {
    Term term = term_binary(terms, ops[i], term_slot(terms, 0), term_slot(terms, 1));
    CU_ASSERT(agenda_post(&bench.agenda, (Query){QUERY_MAXIMUM, .term = term}));
  }
  bench_run(&bench);
  CU_ASSERT(bench_says(&bench, "ftttt", false));
  for (size_t i = 0; i < G_N_ELEMENTS(ops); i++)
    CU_ASSERT_EQUAL(bench.agenda.queries.items[i + 1].greatest.hi, greatest[i]);
  bench_close(&bench);
}

static void what_does_not_suit(void) {
  const char *const texts[] = {
      "system S { var n: int; action up { n := n + 1; } invariant n < 5000000000; }",
      "system S { var n: int = 5000000000; action down when n > 0 { n := 0; } invariant n >= 0; }",
      "system S { var n: int = 2; action square { n := n * n; } invariant n != 3; }",
      ("system S { var n: array[0..7] of int; action up(i: 0..7) { n[i] := n[i] + 1;"
       "n[(i + 3) % 8] := n[(i + 3) % 8] + 2; } invariant n[0] < 5000000000; }"),
      "system S { var b: bool; action flip { b := !b; } check G F fires(flip); }",
  };
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
    Bench bench;
    bench_open(&bench, texts[i]);
    bench_run(&bench);
    CU_ASSERT(bench_says(&bench, "?", false));
    CU_ASSERT(bench.work < MOST_WORK / 8);
    bench_close(&bench);
  }
}

// Stints this short halt in the middle of every kind of operation.
static void short_stints(void) {
  Bench bench;
  bench_open(&bench, DIALS(4));
  Blueprint blueprint = blueprint_of(bench.agenda.model);
  while (!blueprint.ceiling && blueprint_extend(&blueprint, NULL))
    continue;
  for (uint64_t stint = 1; stint < 3000; stint = stint * 3 / 2 + 1) {
    Universe *universe = universe_new(&blueprint, (const uint32_t[]){2, 0, 4, 3, 1});
    unsigned stints = 0;
    for (; !universe->reachable; stints++) {
      universe_resume(universe, stint);
      universe_explore(universe);
    }
    for (size_t i = 0; i < bench.agenda.queries.count; i++) {
      Query *query = &bench.agenda.queries.items[i];
      do {
        universe_resume(universe, stint);
        bool holds = query->kind == QUERY_FORMULA
                         ? universe_satisfies(universe, query->formula)
                         : universe_where(universe, universe->reachable, query->term, true) != 0;
        query->reply.truth = holds ? TRUTH_TRUE : TRUTH_FALSE;
        stints++;
      } while (universe->forest.halted);
    }
    CU_ASSERT(stints > 20 && bench_says(&bench, "tfttfttft", false));
    universe_free(universe);
  }
  blueprint_clear(&blueprint);
  bench_close(&bench);
}

// Each `a[i]` equals its `b[i]`, which the order of declaration needs 2^24 nodes to say.
static void race_of_orders(void) {
  Loaded loaded;
  Blueprint blueprint = blueprint_of(
      loaded_open(&loaded, "system S { var a, b: array[1..24] of bool;"
                           "action set(i: 1..24) when !a[i] { a[i] := true; b[i] := true; } }"));
  while (!blueprint.ceiling && blueprint_extend(&blueprint, NULL))
    continue;
  Regatta regatta = regatta_of(&blueprint);
  for (int round = 0; round < 2; round++) {
    while (regatta_advance(&regatta, TURN))
      continue;
    CU_ASSERT(regatta.leader && regatta.leader_size == (size_t)24 * 4 &&
              regatta.work < MOST_WORK / 20);
    regatta_rebuild(&regatta);
    CU_ASSERT_PTR_NULL(regatta.leader);
  }
  regatta_clear(&regatta);
  blueprint_clear(&blueprint);
  loaded_close(&loaded);
}

// The race starts as if it had already been costly. Only an unbounded counter calls it off at once.
static void a_costly_race_ends_where_nothing_bounds_a_slot(void) {
  for (int bounded = 0; bounded < 2; bounded++) {
    Loaded loaded;
    g_autofree char *text = g_strdup_printf("net N { place a = 1; place b = 0; place c = 0;"
                                            "transition t: a -> %s; transition u: b -> 9 * c; }",
                                            bounded ? "9 * b" : "a + 9 * b");
    Blueprint blueprint = blueprint_of(loaded_open(&loaded, text));
    while (!blueprint.ceiling && blueprint_extend(&blueprint, NULL))
      continue;
    blueprint.ceiling = MDD_MOST_VALUE;
    Regatta regatta = regatta_of(&blueprint);
    regatta.work = MOST_WORK;
    while (regatta.work < MOST_WORK + 20 * TURN && regatta_advance(&regatta, TURN / 1000))
      continue;
    CU_ASSERT(regatta.work < MOST_WORK + 20 * TURN);
    CU_ASSERT_EQUAL(regatta.leader != NULL, bounded);
    regatta_clear(&regatta);
    blueprint_clear(&blueprint);
    loaded_close(&loaded);
  }
}

static void refused_allocations(void) {
  bool refused = true;
  for (long count = 1; refused; count += 1 + count / seeds_wanted("DIAGRAM_SEEDS", 40)) {
    Bench bench;
    bench_open(&bench, DIALS(4));
    bench.loaded.budget.failure_countdown = count;
    bench_run(&bench);
    refused = budget_state(&bench.loaded.budget) != BUDGET_LEFT;
    CU_ASSERT(bench_says(&bench, "tfttfttft", refused));
    bench_close(&bench);
  }
}

UNIT_MAIN(UNIT_TEST(vast_model), UNIT_TEST(shortest_trace), UNIT_TEST(fairness), UNIT_TEST(maxima),
          UNIT_TEST(what_does_not_suit), UNIT_TEST(short_stints), UNIT_TEST(race_of_orders),
          UNIT_TEST(a_costly_race_ends_where_nothing_bounds_a_slot), UNIT_TEST(refused_allocations))
