// Least inputs against enumeration, and concolic runs on small programs.
#include "program/concolic.h"
#include "loaded.h"
#include "program/least.h"

#define CLASSIFY(type)                                                                             \
  "program P(x: " type ", y: " type ") { r := 0; if x > 0 { if y == x + 1 { r := 1; } else { "     \
  "r := 2; } } return r; ensure never_one: result != 1; }"

static const PathOptions USUAL = {.depth = 4, .most_paths = 100};

// Of the first `if`'s test, for a program with two inputs.
static LeastAnswer least_of(const char *inputs, const char *test, uint64_t work, int64_t *input) {
  g_autofree char *text = g_strdup_printf("program P(%s) { if %s { } return 0; }", inputs, test);
  Loaded loaded;
  Model *model = loaded_open(&loaded, text);
  Smt *smt = smt_new(model->budget);
  Encoder *encoder = encoder_new(smt, model);
  SmtFrame *frame = encoder_frame(encoder, 0);
  Z3_solver solver = smt_solver_new(smt);
  smt_allow(smt, work);
  LeastAnswer answer = least_input(frame, solver, frame_truth(frame, model->flow->nodes[1].term),
                                   (const uint32_t[]){0, 1}, 2, input);
  smt_solver_free(smt, solver);
  encoder_free(encoder);
  smt_free(smt);
  loaded_close(&loaded);
  return answer;
}

static bool least_is(const char *inputs, const char *test, int64_t x, int64_t y) {
  int64_t input[2] = {0};
  return least_of(inputs, test, SMT_ANY_WORK, input) == LEAST_FOUND && input[0] == x &&
         input[1] == y;
}

static void bounded_inputs_go_upwards(void) {
  CU_ASSERT(least_is("x: -2..2, y: -2..2", "x > 0 && y != x + 1", 1, -2));
  CU_ASSERT(least_is("x: bool, y: bool", "x || y", 0, 1));
  CU_ASSERT(least_is("x: bool, y: 3..9", "x != (y > 0) -> y > 20", 1, 3));
  CU_ASSERT(least_is("x: -4000000000000000000..4000000000000000000, y: 0..9", "x > y + 123456789",
                     123456790, 0));
}

static void unbounded_inputs_go_by_magnitude(void) {
  CU_ASSERT(least_is("x: int, y: int", "x != 0 && y < x - 7", 1, -7));
  CU_ASSERT(least_is("x: int, y: int", "(x < -5 || x > 6) && abs(y) > 2", -6, 3));
  CU_ASSERT(least_is("x: int, y: int", "x + y == 1000000000000", 0, 1000000000000));
}

static void what_is_not_found_is_not_ruled_out(void) {
  int64_t input[2];
  CU_ASSERT_EQUAL(least_of("x: 0..5, y: int", "x + y > 3 && x + y < 4", SMT_ANY_WORK, input),
                  LEAST_NONE);
  CU_ASSERT_EQUAL(least_of("x: int, y: int", "x / 4 > 4000000000000000000", SMT_ANY_WORK, input),
                  LEAST_UNKNOWN);
  CU_ASSERT_EQUAL(least_of("x: int, y: int", "x > y", 0, input), LEAST_UNKNOWN);
}

static int by_magnitude(int position) {
  return position % 2 ? (position + 1) / 2 : -position / 2;
}

static void least_inputs_agree_with_enumeration(void) {
  const char *wanted = g_getenv("LEAST_SEEDS");
  for (uint32_t seed = 0; seed < (wanted ? g_ascii_strtoull(wanted, NULL, 10) : 12); seed++) {
    g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
    int k[4];
    for (int i = 0; i < 4; i++)
      k[i] = g_rand_int_range(dice, -9, 10);
    g_autofree char *test =
        g_strdup_printf("x in -20..20 && %d * x + %d * y > %d && (x + y) %% 7 == %d", k[0], k[1],
                        3 * k[2], abs(k[3]) % 7);
    bool found = false;
    for (int i = 0; i < 41 * 11 && !found; i++) {
      int x = by_magnitude(i / 11);
      int y = i % 11 - 5;
      found = k[0] * x + k[1] * y > 3 * k[2] && (x + y + 70) % 7 == abs(k[3]) % 7;
      CU_ASSERT(!found || least_is("x: int, y: -5..5", test, x, y));
    }
    int64_t input[2];
    CU_ASSERT(found || least_of("x: int, y: -5..5", test, SMT_ANY_WORK, input) == LEAST_NONE);
  }
}

typedef struct Explored {
  Loaded loaded;
  Concolic concolic;
} Explored;

static const Concolic *explore(Explored *explored, const char *text, const char *first,
                               PathOptions options) {
  Model *model = loaded_open(&explored->loaded, text);
  int64_t input[3];
  CU_ASSERT_FATAL(concolic_read(model, first, input, NULL));
  concolic_explore(&explored->concolic, model, input, options);
  CU_ASSERT_PTR_NULL(explored->concolic.fault);
  return &explored->concolic;
}

// Each run is its inputs and a letter for its end: returns, blocked, fails, stopped.
static void expect_runs(Explored *explored, const char *expected) {
  const Concolic *concolic = &explored->concolic;
  g_autoptr(GString) runs = g_string_new(NULL);
  for (size_t i = 0; i < concolic->runs.count; i++) {
    const ConcolicRun *run = &concolic->runs.items[i];
    for (uint32_t k = 0; k < concolic->model->flow->input_count; k++)
      g_string_append_printf(runs, "%s%" G_GINT64_FORMAT, k ? "," : i ? " " : "", run->input[k]);
    g_string_append_c(runs, "rbfs"[run->end]);
  }
  if (!g_str_equal(runs->str, expected))
    printf("runs: %s\n", runs->str);
  CU_ASSERT_STRING_EQUAL(runs->str, expected);
  concolic_clear(&explored->concolic);
  loaded_close(&explored->loaded);
}

static void the_deepest_branch_is_flipped_first(void) {
  Explored it;
  const Concolic *concolic = explore(&it, CLASSIFY("-2..2"), "x=0,y=0", USUAL);
  CU_ASSERT(concolic_is_complete(concolic));
  CU_ASSERT_EQUAL(concolic->runs.items[1].broken_count, 0);
  CU_ASSERT_EQUAL(concolic->runs.items[2].broken_count, 1);
  expect_runs(&it, "0,0r 1,-2r 1,2r");
  explore(&it, CLASSIFY("int"), "x=0,y=0", USUAL);
  expect_runs(&it, "0,0r 1,0r 1,2r");
  explore(&it, CLASSIFY("-2..2"), "x=2,y=1", USUAL);
  expect_runs(&it, "2,1r 1,2r -2,-2r");
}

static void errors_are_sought_and_assumptions_are_kept(void) {
  const char *text =
      "program P(x: 0..9) { assume x > 1; r := 6 / (x - 4); assert x != 7; return r; }";
  Explored it;
  explore(&it, text, "x=0", USUAL);
  expect_runs(&it, "0b 2r 7f 4f");
  explore(&it, text, "x=4", USUAL);
  expect_runs(&it, "4f 2r 7f");
}

static void limits_leave_it_incomplete(void) {
  const char *text = "program P(n: int) { i := 0; while i < n { i := i + 1; } return i; }";
  Explored it;
  const Concolic *concolic = explore(&it, text, "n=0", USUAL);
  CU_ASSERT(concolic->is_cut && !concolic_is_complete(concolic));
  expect_runs(&it, "0r 1r 2r 3r 4r 5r");
  concolic = explore(&it, text, "n=0", (PathOptions){.depth = 4, .most_paths = 2});
  CU_ASSERT(concolic->is_unfinished && !concolic->is_cut);
  expect_runs(&it, "0r 1r");
  concolic = explore(&it, "program P(b: bool) { while b { } return 0; }", "", USUAL);
  CU_ASSERT_FALSE(concolic_is_complete(concolic));
  expect_runs(&it, "0r 1s");
}

static void settled_branches_are_skipped_in_bulk(void) {
  g_autoptr(GString) text = g_string_new("program P(x: int) { r := 0; if x > 0 { r := 1; }");
  for (int i = 0; i < 600; i++)
    g_string_append_printf(text, " if x %s %d { r := 2; }", i == 200 ? "<" : "< x -",
                           i == 200 ? -5 : i + 1);
  g_string_append(text, " return r; }");
  Explored it;
  const Concolic *concolic = explore(&it, text->str, "x=0", USUAL);
  CU_ASSERT(concolic_is_complete(concolic));
  expect_runs(&it, "0r -6r 1r");
}

static void an_undecided_target_is_not_covered(void) {
  Explored it;
  const Concolic *concolic =
      explore(&it, "program P(x: int) { if x / 4 > 4000000000000000000 { } return 0; }", "", USUAL);
  CU_ASSERT(concolic->doubts.count == 1 && concolic->infeasible == 0);
  CU_ASSERT(!concolic->taken[1][true] && !concolic_is_complete(concolic));
  expect_runs(&it, "0r");
}

static void a_failure_beyond_the_depth_counts(void) {
  Explored it;
  const Concolic *concolic = explore(
      &it, "program P(n: int) { i := 0; while i < n { i := i + 1; } return i; ensure i != 50; }",
      "n=50", USUAL);
  Paths paths;
  paths_explore(&paths, concolic->model, USUAL);
  CU_ASSERT_EQUAL(paths_conclusion(&paths), TRUTH_UNKNOWN);
  concolic_inform(concolic, &paths);
  CU_ASSERT_EQUAL(paths_conclusion(&paths), TRUTH_FALSE);
  paths_clear(&paths);
  expect_runs(&it, "50r 4r 3r 2r 1r 0r");
}

static void refusals_leave_it_unfinished(void) {
  bool finished = false;
  for (long countdown = 1; !finished; countdown += 1 + countdown / 4) {
    Loaded loaded;
    Model *model = loaded_open(&loaded, CLASSIFY("-2..2"));
    Concolic concolic;
    loaded.budget.failure_countdown = countdown;
    concolic_explore(&concolic, model, (const int64_t[]){0, 0}, USUAL);
    finished = budget_state(&loaded.budget) == BUDGET_LEFT;
    CU_ASSERT_PTR_NULL(concolic.fault);
    CU_ASSERT(concolic.is_unfinished ? !finished : concolic.runs.count == 3);
    concolic_clear(&concolic);
    loaded_close(&loaded);
  }
}

static void the_first_input_is_read_as_typed(void) {
  static const char *const refused[][2] = {
      {"x=9", "a number in -2..2"},  {"x=1.5", "a number in"},        {"x=", "a number in"},
      {"go=1", "true or false"},     {"z=1", "not an input"},         {"x=1,x=2", "two values"},
      {"0,0", "such as x=0,y=true"}, {"x=1,,go=true", "such as x=0"}, {"x=\xff", "a number in"}};
  Loaded loaded;
  Model *model = loaded_open(&loaded, "program P(x: -2..2, go: bool, \"a,b\": int) { return 0; }");
  int64_t input[3];
  CU_ASSERT(concolic_read(model, " \"a,b\" = -7 , go=true, x = +1,", input, NULL));
  CU_ASSERT(input[0] == 1 && input[1] == 1 && input[2] == -7);
  CU_ASSERT(concolic_read(model, "go=false", input, NULL));
  CU_ASSERT(input[0] == -2 && input[1] == 0 && input[2] == 0);
  for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
    Diagnostics *diagnostics = diagnostics_new();
    CU_ASSERT_FATAL(!concolic_read(model, refused[i][0], input, diagnostics));
    CU_ASSERT_PTR_NOT_NULL(strstr(diagnostics_at(diagnostics, 0)->message, refused[i][1]));
    diagnostics_free(diagnostics);
  }
  loaded_close(&loaded);
}

UNIT_MAIN(UNIT_TEST(bounded_inputs_go_upwards), UNIT_TEST(unbounded_inputs_go_by_magnitude),
          UNIT_TEST(what_is_not_found_is_not_ruled_out),
          UNIT_TEST(least_inputs_agree_with_enumeration),
          UNIT_TEST(the_deepest_branch_is_flipped_first),
          UNIT_TEST(errors_are_sought_and_assumptions_are_kept),
          UNIT_TEST(limits_leave_it_incomplete), UNIT_TEST(settled_branches_are_skipped_in_bulk),
          UNIT_TEST(an_undecided_target_is_not_covered),
          UNIT_TEST(a_failure_beyond_the_depth_counts), UNIT_TEST(refusals_leave_it_unfinished),
          UNIT_TEST(the_first_input_is_read_as_typed))
