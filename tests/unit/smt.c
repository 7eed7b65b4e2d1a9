// The encoding against the stepper, k-induction, and the solver under a budget.
#include "lower/load.h"
#include "model/stepper.h"
#include "prove/induction.h"
#include "random_models.h"
#include "smt/hints.h"
#include "smt/watcher.h"
#include "unit.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>

enum { SEEDS = 12, TERMS = 30, STATES = 3, MOST_SLOTS = 30 };

typedef struct Bench {
  Budget budget;
  Spec spec;
  Model *model;
  Smt *smt;
  Encoder *encoder;
  Unroller *unroller;
  Stepper *stepper;
  Z3_solver solver;
} Bench;

static void equip_with(Bench *bench, Model *model, Smt *smt) {
  bench->model = model;
  bench->smt = smt;
  bench->encoder = encoder_new(bench->smt, model);
  bench->unroller = unroller_new(bench->encoder);
  bench->stepper = stepper_new(model);
  bench->solver = smt_solver_new(bench->smt);
}

static void equip(Bench *bench, Model *model) {
  equip_with(bench, model, smt_new(&bench->budget));
}

static void unequip(Bench *bench) {
  smt_solver_free(bench->smt, bench->solver);
  stepper_free(bench->stepper);
  unroller_free(bench->unroller);
  encoder_free(bench->encoder);
  smt_free(bench->smt);
}

static void open_bench(Bench *bench, const char *text) {
  budget_init(&bench->budget, 1 << 30, 0);
  Diagnostics *diagnostics = diagnostics_new();
  LoadRequest request = {.path = "test.mc", .text = text, .with_properties = true};
  if (spec_load(&bench->spec, &request, &bench->budget, diagnostics) != STATUS_OK)
    g_error("%s: %s", text, diagnostics_at(diagnostics, 0)->message);
  diagnostics_free(diagnostics);
  equip(bench, bench->spec.models.items[0]);
}

static void close_bench(Bench *bench) {
  unequip(bench);
  spec_clear(&bench->spec);
  CU_ASSERT_EQUAL(bench->budget.used, 0);
}

static SmtFrame *at(Bench *bench, uint32_t time) {
  return encoder_frame(bench->encoder, time);
}

static void require(Bench *bench, Z3_ast formula) {
  smt_assert(bench->smt, bench->solver, formula);
}

static SmtAnswer ask(Bench *bench, Z3_ast formula) {
  return smt_check(bench->smt, bench->solver, &formula, 1);
}

static Term property(Bench *bench, size_t number) {
  return model_proposition(bench->model, bench->model->properties.items[number].formula);
}

static int64_t value_of(Bench *bench, Term term) {
  int64_t value = 0;
  CU_ASSERT(stepper_value(bench->stepper, term, &value));
  return value;
}

// From the stepper's state, the asserted step allows just what the stepper does.
static void expect_same_steps(Bench *bench) {
  Smt *smt = bench->smt;
  Z3_ast here = frame_is(at(bench, 0), stepper_state(bench->stepper));
  Z3_ast action = unroll_step(bench->unroller, 0).locals[0];
  Z3_ast stray = here;
  for (uint32_t i = 0; i < bench->model->actions.count; i++) {
    StepOutcome outcome = stepper_fire(bench->stepper, &bench->model->actions.items[i]);
    Z3_ast step = smt_equal(smt, action, smt_number(smt, i));
    if (outcome == STEP_DONE) {
      step = smt_and(smt, step, frame_is(at(bench, 1), stepper_state(bench->stepper)));
      CU_ASSERT_EQUAL(ask(bench, smt_and(smt, here, smt_and(smt, step, frame_typed(at(bench, 1))))),
                      SMT_SAT);
      stepper_undo(bench->stepper);
    }
    if (outcome == STEP_DONE || outcome == STEP_OVERFLOW)
      stray = smt_and(smt, stray, smt_not(smt, step));
  }
  CU_ASSERT_EQUAL(ask(bench, stray), SMT_UNSAT);
}

static void expect_same_values(Bench *bench, const Maker *maker) {
  SmtFrame *frame = at(bench, 0);
  Z3_ast here = frame_is(frame, stepper_state(bench->stepper));
  Z3_solver plain = smt_solver_new(bench->smt);
  CU_ASSERT_EQUAL_FATAL(smt_check(bench->smt, plain, &here, 1), SMT_SAT);
  for (int i = 0; i < TERMS; i++) {
    Term term = some_number(maker, 3);
    int64_t wanted = 0;
    int64_t found = 0;
    if (!stepper_value(bench->stepper, term, &wanted))
      continue;
    CU_ASSERT(smt_value(bench->smt, frame_number(frame, term), &found) && found == wanted);
    CU_ASSERT(smt_value(bench->smt, frame_truth(frame, term), &found) && found == (wanted != 0));
  }
  smt_solver_free(bench->smt, plain);
}

static void try_random_states(Bench *bench, const Maker *maker) {
  require(bench, unroll_step(bench->unroller, 0).formula);
  for (int i = 0; i < STATES; i++) {
    int64_t state[MOST_SLOTS];
    for (uint32_t slot = 0; slot < maker->slots; slot++) {
      Range range = range_meet(usual_range(maker, slot), (Range){-9, 9});
      state[slot] = range.lo + below(maker, (int)(range.hi - range.lo + 1));
    }
    stepper_set(bench->stepper, state);
    expect_same_values(bench, maker);
    expect_same_steps(bench);
  }
}

static void random_models_mean_what_the_stepper_does(void) {
  const char *wanted = getenv("SMT_SEEDS");
  guint32 seeds = wanted ? (guint32)g_ascii_strtoull(wanted, NULL, 10) : SEEDS;
  for (guint32 seed = 0; seed < seeds; seed++) {
    Bench bench;
    budget_init(&bench.budget, 1 << 30, 0);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Model *model = random_model(&bench.budget, random);
    if (model_slot_count(model) <= MOST_SLOTS && model->actions.count <= 20) {
      equip(&bench, model);
      try_random_states(&bench, &(Maker){random, model, model_slot_count(model)});
      unequip(&bench);
    }
    model_free(model);
  }
}

// Finds each state of frame 0 that satisfies the formula, and returns how many there are.
static unsigned each_state(Bench *bench, Z3_ast formula, void (*visit)(Bench *)) {
  unsigned count = 0;
  Z3_solver solver = smt_solver_new(bench->smt);
  formula = smt_and(bench->smt, formula, frame_typed(at(bench, 0)));
  for (; smt_check(bench->smt, solver, &formula, 1) == SMT_SAT; count++) {
    int64_t state[MOST_SLOTS];
    CU_ASSERT(frame_read(at(bench, 0), state));
    stepper_set(bench->stepper, state);
    visit(bench);
    smt_assert(bench->smt, solver, smt_not(bench->smt, frame_is(at(bench, 0), state)));
  }
  smt_solver_free(bench->smt, solver);
  return count;
}

static void expect_states_and_steps(const char *text, unsigned states) {
  Bench bench;
  open_bench(&bench, text);
  require(&bench, unroll_step(bench.unroller, 0).formula);
  CU_ASSERT_EQUAL(each_state(&bench, smt_truth(bench.smt, true), expect_same_steps), states);
  close_bench(&bench);
}

static void every_state_steps_as_in_the_stepper(void) {
  expect_states_and_steps("system S { var q: queue[2] of 1..2; var x: 0..2;"
                          "action put(v: 1..2) { push(q, v); } action drop { remove(q, x); }"
                          "action get { x := x + head(q); pop(q); } }",
                          7 * 3);
  expect_states_and_steps("system S { var a: array[0..1] of bool; var s: set of 0..1; var i: 0..2;"
                          "action flip { a[i] := !a[i]; a[0] := a[1] == (i in s); }"
                          "action count_ { i := count k in 0..1: a[k]; } }",
                          4 * 4 * 3);
  expect_states_and_steps("system S { var x, y: -2..2; action d { x := x / y; }"
                          "action r { x := x % y; } action m { y := x * y; } }",
                          25);
  expect_states_and_steps("system S { type Q = queue[1] of bool; var q: queue[2] of Q;"
                          "action get { pop(q); } }",
                          1 + 3 + 9);
  expect_states_and_steps("kripke K { state a, b, c; init a; a -> a; a -> b; b -> c; }", 3);
  expect_states_and_steps("system S { var b: bool; }", 2);
}

static void expect_start_from_choices(Bench *bench) {
  size_t bytes = model_slot_count(bench->model) * sizeof(int64_t);
  int64_t state[MOST_SLOTS];
  int64_t choices[MOST_SLOTS] = {0};
  memcpy(state, stepper_state(bench->stepper), bytes);
  CU_ASSERT(unroll_choices(bench->unroller, choices));
  stepper_set(bench->stepper, choices);
  CU_ASSERT_EQUAL(stepper_fire(bench->stepper, &bench->model->start), STEP_DONE);
  CU_ASSERT_EQUAL(memcmp(state, stepper_state(bench->stepper), bytes), 0);
}

static void expect_starts(const char *text, unsigned count, SmtAnswer error) {
  Bench bench;
  open_bench(&bench, text);
  Z3_ast initial = unroll_initial(bench.unroller).formula;
  CU_ASSERT_EQUAL(each_state(&bench, initial, expect_start_from_choices), count);
  require(&bench, frame_typed(at(&bench, 0)));
  CU_ASSERT_EQUAL(ask(&bench, unroll_start_error(bench.unroller)), error);
  close_bench(&bench);
}

static void initial_states_are_the_starts(void) {
  expect_starts("system S { var q: queue[2] of 1..2 = any; var b: bool = true; }", 7, SMT_UNSAT);
  expect_starts("system S { var x, y: 0..3 = any; init { await x < y; x := y; } }", 3, SMT_UNSAT);
  expect_starts("system S { var x: int = any; init { x := x % 5; } }", 5, SMT_UNSAT);
  expect_starts("system S { var x: 0..3 = any; var y: 0..9 = 6 / x; }", 3, SMT_SAT);
  expect_starts(
      "system S { var a: array[0..2] of bool; var i: 0..2 = any; init { a[i] := true; } }", 3,
      SMT_UNSAT);
  expect_starts("kripke K { state a, b, c; init a, c; a -> b; }", 2, SMT_UNSAT);
}

static void variables_have_the_users_names(void) {
  Bench bench;
  open_bench(&bench, "system S { type Side = enum { left, right };"
                     "type M = record { to: Side, n: 1..1 }; var a: array[Side] of M;"
                     "var s: set of M; var q: queue[1] of bool; var \"a|b@0\", \"q.len\": bool;"
                     "process P(i: 1..1) { var at: 0..1; } }");
  g_autoptr(GString) names = g_string_new("");
  Z3_context context = smt_context(bench.smt);
  for (uint32_t slot = 0; slot < model_slot_count(bench.model); slot++) {
    Z3_ast variable = frame_variables(at(&bench, 2))[slot];
    Z3_func_decl decl = Z3_get_app_decl(context, Z3_to_app(context, variable));
    g_string_append_printf(names, "%s ",
                           Z3_get_symbol_string(context, Z3_get_decl_name(context, decl)));
    uint32_t found = 0;
    CU_ASSERT(encoder_slot_of(bench.encoder, variable, &found) && found == slot);
  }
  CU_ASSERT_STRING_EQUAL(names->str, "a[left].to@2 a[left].n@2 a[right].to@2 a[right].n@2 "
                                     "s.has[left,1]@2 s.has[right,1]@2 q.len@2 q[0]@2 "
                                     "a%7Cb%400@2 q.len#9@2 P[1].at@2 ");
  close_bench(&bench);
}

static void deep_terms_need_no_stack(void) {
  enum { DEPTH = 20000 };
  Bench bench;
  open_bench(&bench, "system S { var x, y: int; }");
  Terms *terms = bench.model->terms;
  Term term = term_slot(terms, 0);
  for (int i = 0; i < DEPTH; i++)
    term = term_binary(terms, TERM_SUBTRACT, term, term_slot(terms, 1));
  int64_t value = 0;
  CU_ASSERT_EQUAL_FATAL(ask(&bench, frame_is(at(&bench, 0), (int64_t[]){7, -1})), SMT_SAT);
  CU_ASSERT(smt_value(bench.smt, frame_number(at(&bench, 0), term), &value) && value == DEPTH + 7);
  close_bench(&bench);
}

// The last state alone is outside the goal.
static void expect_escape(Bench *bench, Trace trace, uint32_t length) {
  CU_ASSERT_EQUAL_FATAL(trace.length, length);
  stepper_set(bench->stepper, trace.start);
  for (uint32_t i = 0; i < length; i++) {
    CU_ASSERT(value_of(bench, property(bench, 0)));
    CU_ASSERT_EQUAL(stepper_fire(bench->stepper, &bench->model->actions.items[trace.actions[i]]),
                    STEP_DONE);
  }
  CU_ASSERT_FALSE(value_of(bench, property(bench, 0)));
}

static const char JUMPS[] = "system S { var x: int; action one when x < 7 { x := x + 1; }"
                            "action three when x < 7 { x := x + 3; } invariant i: x != 7; }";

// However little work each call is given at first.
static void base_finds_a_shortest_run_to_a_deadlock(void) {
  Bench bench;
  open_bench(&bench, JUMPS);
  Induction *induction = induction_new(bench.unroller, property(&bench, 0));
  Trace trace;
  unsigned retries = 0;
  for (SmtAnswer answer = SMT_UNSAT; answer != SMT_SAT; retries += answer == SMT_UNKNOWN) {
    smt_allow(bench.smt, (uint64_t)retries * 9);
    answer = induction_base(induction, &bench.model->arena, &trace);
    CU_ASSERT_EQUAL_FATAL(answer == SMT_UNKNOWN, smt_wants_work(bench.smt));
  }
  CU_ASSERT(retries > 3);
  CU_ASSERT_EQUAL(trace.start[0], 0);
  expect_escape(&bench, trace, 3);
  induction_free(induction);
  close_bench(&bench);
}

static void steps_need_depth_or_lemmas(void) {
  Bench bench;
  open_bench(&bench,
             "system S { var x: int; var y: int = 1; action swap { let t = x; x := y; y := t + 1; }"
             "invariant i: x >= 0; invariant j: y >= 0; }");
  for (int helped = 0; helped < 2; helped++) {
    Induction *induction = induction_new(bench.unroller, property(&bench, 0));
    Trace window;
    CU_ASSERT_EQUAL_FATAL(induction_step(induction, 1, &bench.model->arena, &window), SMT_SAT);
    expect_escape(&bench, window, 1);
    if (helped)
      induction_assume(induction, property(&bench, 1));
    CU_ASSERT_EQUAL(induction_step(induction, helped ? 1 : 2, &bench.model->arena, &window),
                    SMT_UNSAT);
    CU_ASSERT_EQUAL(induction_depth(induction), 0);
    induction_free(induction);
  }
  close_bench(&bench);
}

static void runs_that_start_beyond_64_bits_are_not_read(void) {
  Bench bench;
  open_bench(&bench, "system S { var x: int = any; action a { x := x + 1; }"
                     "invariant i: x / 4000000000 < 4000000000; }");
  Induction *induction = induction_new(bench.unroller, property(&bench, 0));
  Trace trace;
  CU_ASSERT_EQUAL(induction_base(induction, &bench.model->arena, &trace), SMT_UNKNOWN);
  CU_ASSERT_FALSE(smt_wants_work(bench.smt));
  CU_ASSERT_EQUAL(induction_step(induction, 1, &bench.model->arena, &trace), SMT_SAT);
  CU_ASSERT_PTR_NULL(trace.start);
  induction_free(induction);
  close_bench(&bench);
}

static const char SEMAPHORE[] =
    "system S { type Pid = 0..29; var n: int; process P(i: Pid) { var at: 0..2;"
    "action ask when at == 0 { at := 1; } action enter when at == 1 { n := n + 1; at := 2; }"
    "action leave when at == 2 { n := n - 1; at := 0; } }"
    "invariant i: n == (count i in Pid: P[i].at == 2); }";

static void hints_are_valid_and_make_counts_easy(void) {
  Bench bench;
  open_bench(&bench, SEMAPHORE);
  Z3_ast hints = hints_for_step(bench.encoder, property(&bench, 0), 0);
  CU_ASSERT_EQUAL(ask(&bench, smt_not(bench.smt, hints)), SMT_UNSAT);
  Induction *induction = induction_new(bench.unroller, property(&bench, 0));
  Trace window;
  smt_allow(bench.smt, 5000000);
  CU_ASSERT_EQUAL(induction_step(induction, 1, &bench.model->arena, &window), SMT_UNSAT);
  induction_free(induction);
  close_bench(&bench);
}

// Beyond any solver's patience.
static const char PIGEONS[] = "system S { var a: array[0..19] of 0..18;"
                              "invariant i: forall i, j in 0..19: i < j -> a[i] != a[j]; }";

static SmtAnswer house_pigeons(Bench *bench) {
  require(bench, frame_typed(at(bench, 0)));
  return ask(bench, frame_truth(at(bench, 0), property(bench, 0)));
}

static void *work_on_pigeons(void *data) {
  Bench *bench = data;
  smt_allow(bench->smt, 100000);
  return house_pigeons(bench) == SMT_UNKNOWN && smt_wants_work(bench->smt) ? bench : NULL;
}

static void work_is_limited_and_the_same_on_any_thread(void) {
  Bench benches[2];
  open_bench(&benches[0], PIGEONS);
  open_bench(&benches[1], PIGEONS);
  pthread_t other = 0;
  void *starved = NULL;
  CU_ASSERT_EQUAL_FATAL(pthread_create(&other, NULL, work_on_pigeons, &benches[1]), 0);
  CU_ASSERT_PTR_NOT_NULL(work_on_pigeons(&benches[0]));
  pthread_join(other, &starved);
  CU_ASSERT_PTR_NOT_NULL(starved);
  CU_ASSERT(smt_work_done(benches[0].smt) >= 100000);
  CU_ASSERT_EQUAL(smt_work_done(benches[0].smt), smt_work_done(benches[1].smt));
  close_bench(&benches[0]);
  close_bench(&benches[1]);
}

// Interrupts only if the process still ignores Ctrl-C, as it did before the query.
static void *interrupt_soon(void *data) {
  Bench *bench = data;
  g_usleep(30000);
  struct sigaction present;
  sigaction(SIGINT, NULL, &present);
  if (present.sa_handler == SIG_IGN)
    budget_interrupt(&bench->budget);
  else
    budget_exhaust_memory(&bench->budget);
  return NULL;
}

static void expect_stop(Bench *bench, BudgetState state) {
  CU_ASSERT_EQUAL(house_pigeons(bench), SMT_UNKNOWN);
  CU_ASSERT_EQUAL(budget_state(&bench->budget), state);
  CU_ASSERT_FALSE(smt_wants_work(bench->smt));
  budget_renew(&bench->budget, 0);
  smt_solver_free(bench->smt, bench->solver);
  bench->solver = smt_solver_new(bench->smt);
}

static void the_budget_stops_a_query(void) {
  Bench bench;
  open_bench(&bench, PIGEONS);
  budget_renew(&bench.budget, 0.03);
  expect_stop(&bench, BUDGET_TIME);

  struct sigaction before;
  sigaction(SIGINT, &(struct sigaction){.sa_handler = SIG_IGN}, &before);
  pthread_t other = 0;
  CU_ASSERT_EQUAL_FATAL(pthread_create(&other, NULL, interrupt_soon, &bench), 0);
  expect_stop(&bench, BUDGET_INTERRUPTED);
  pthread_join(other, NULL);
  sigaction(SIGINT, &before, NULL);

  int64_t value = 0;
  CU_ASSERT_EQUAL_FATAL(ask(&bench, smt_truth(bench.smt, true)), SMT_SAT);
  CU_ASSERT(smt_value(bench.smt, frame_number(at(&bench, 0), TERM_TRUE), &value) && value == 1);

  bench.budget.limit = bench.budget.used + Z3_get_estimated_alloc_size() / 2;
  expect_stop(&bench, BUDGET_MEMORY);
  close_bench(&bench);
}

static void go_large(Bench *bench) {
  unequip(bench);
  equip_with(bench, bench->model, smt_new_large(&bench->budget));
}

static void a_large_smt_gives_cores_and_values_in_the_callers_terms(void) {
  Bench bench;
  open_bench(&bench, "system S { var x: int = 0; invariant x == 7; }");
  go_large(&bench);
  Smt *smt = bench.smt;
  Z3_context context = smt_context(smt);
  Z3_ast on = Z3_mk_fresh_const(context, "on", Z3_mk_bool_sort(context));
  Z3_ast spare = Z3_mk_fresh_const(context, "on", Z3_mk_bool_sort(context));
  Z3_ast seven = frame_truth(at(&bench, 0), property(&bench, 0));
  require(&bench, smt_implies(smt, on, seven));
  Z3_ast assumptions[] = {spare, on, smt_not(smt, seven)};
  int64_t x = 0;
  CU_ASSERT_EQUAL_FATAL(smt_check(smt, bench.solver, assumptions, 2), SMT_SAT);
  CU_ASSERT(frame_read(at(&bench, 0), &x) && x == 7);
  CU_ASSERT_EQUAL_FATAL(smt_check(smt, bench.solver, assumptions, 3), SMT_UNSAT);
  g_autoptr(GHashTable) core = smt_core(smt, bench.solver);
  CU_ASSERT(g_hash_table_size(core) == 2 && !g_hash_table_contains(core, spare));
  close_bench(&bench);
}

static void a_large_smt_is_stopped_by_its_work_and_by_the_budget(void) {
  Bench bench;
  open_bench(&bench, PIGEONS);
  go_large(&bench);
  smt_allow(bench.smt, 10000);
  CU_ASSERT(house_pigeons(&bench) == SMT_UNKNOWN && smt_wants_work(bench.smt));
  smt_allow(bench.smt, SMT_ANY_WORK);
  budget_renew(&bench.budget, 0.03);
  expect_stop(&bench, BUDGET_TIME);
  close_bench(&bench);
}

static void the_processors_clock_stops_a_query(void) {
  Bench bench;
  open_bench(&bench, PIGEONS);
  require(&bench, frame_typed(at(&bench, 0)));
  require(&bench, frame_truth(at(&bench, 0), property(&bench, 0)));
  Watcher *watcher = watcher_new(&bench.budget, smt_context(bench.smt));
  watcher_begin(watcher, pthread_self(), 0.02);
  CU_ASSERT_EQUAL(Z3_solver_check(smt_context(bench.smt), bench.solver), Z3_L_UNDEF);
  CU_ASSERT(watcher_end(watcher));
  CU_ASSERT_FALSE(budget_spent(&bench.budget));
  watcher_free(watcher);
  close_bench(&bench);
}

// The depth of the counterexample, or 0 if the search was cut short.
static uint32_t refute(Bench *bench, Term goal) {
  Encoder *encoder = encoder_new(bench->smt, bench->model);
  Unroller *unroller = encoder ? unroller_new(encoder) : NULL;
  Induction *induction = unroller ? induction_new(unroller, goal) : NULL;
  Arena arena = {.budget = &bench->budget};
  Trace trace = {0};
  SmtAnswer answer = induction ? SMT_UNSAT : SMT_UNKNOWN;
  while (answer == SMT_UNSAT)
    answer = induction_base(induction, &arena, &trace);
  arena_clear(&arena);
  induction_free(induction);
  unroller_free(unroller);
  encoder_free(encoder);
  return answer == SMT_SAT ? trace.length : 0;
}

static void a_refusal_is_never_an_answer(void) {
  Bench bench;
  open_bench(&bench, JUMPS);
  Term goal = property(&bench, 0);
  long failure = 1;
  for (bool refused = true; refused; failure++) {
    budget_renew(&bench.budget, 0);
    bench.budget.failure_countdown = failure;
    uint32_t length = refute(&bench, goal);
    refused = budget_spent(&bench.budget);
    CU_ASSERT_EQUAL(length, refused ? 0 : 3);
  }
  CU_ASSERT(failure > 20);
  close_bench(&bench);
}

UNIT_MAIN(UNIT_TEST(random_models_mean_what_the_stepper_does),
          UNIT_TEST(every_state_steps_as_in_the_stepper), UNIT_TEST(initial_states_are_the_starts),
          UNIT_TEST(variables_have_the_users_names), UNIT_TEST(deep_terms_need_no_stack),
          UNIT_TEST(base_finds_a_shortest_run_to_a_deadlock), UNIT_TEST(steps_need_depth_or_lemmas),
          UNIT_TEST(runs_that_start_beyond_64_bits_are_not_read),
          UNIT_TEST(hints_are_valid_and_make_counts_easy),
          UNIT_TEST(work_is_limited_and_the_same_on_any_thread),
          UNIT_TEST(the_budget_stops_a_query), UNIT_TEST(the_processors_clock_stops_a_query),
          UNIT_TEST(a_large_smt_gives_cores_and_values_in_the_callers_terms),
          UNIT_TEST(a_large_smt_is_stopped_by_its_work_and_by_the_budget),
          UNIT_TEST(a_refusal_is_never_an_answer))
