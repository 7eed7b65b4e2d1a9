// Terms as text: how it reads, and that it means the same when it is read back. SPELL_SEEDS sets
// the number of random trials.
#include "model/spell.h"
#include "loaded.h"
#include "model/designator.h"
#include "model/stepper.h"
#include "random_models.h"

enum { ANY_LENGTH = 1 << 20, TERMS_IN_A_TRIAL = 20, STATES_IN_A_TRIAL = 40 };

// Each lacks its closing brace.
static const char SYSTEM[] =
    "system S { type Phase = enum { idle, waiting, critical, \"in\", gone };"
    "  type Side = enum { left, right };"
    "  type Msg = record { kind: Side, body: record { n: -1..0, urgent: bool } };"
    "  var x, y: int; var n: 0..5; var wide: -3..40; var on, off: bool; var \"a b\": 0..1;"
    "  var turn, side: Side; var phase: Phase; var max, len: 0..2;"
    "  var cells: array[1..3] of 0..9; var flags: array[Side] of bool;"
    "  var modes: array[bool] of Phase; var table: array[0..1] of Msg;"
    "  var ids: set of -1..1; var sides: set of Side; var m: set of Msg;"
    "  var q: queue[2] of Phase; var numbers: queue[2] of int; var mail: queue[1] of Msg;"
    "  var nest: queue[2] of queue[1] of 2..4; var bags: queue[1] of set of bool;"
    "  process P(i: 1..2) { var at: Phase; } process Q(s: Side) { var up: bool; }"
    "  process R { var \"x.y\": 0..3; }";
static const char NET[] = "net N { place a = 1; place b capacity 1; place c capacity 3;"
                          "  place ready[i: 1..2]; place grid[i: 0..1, j: bool]; place \"Fork-1\";";
static const char KRIPKE[] = "kripke K { state A, G, s2 {p}; state s3, s4, s5, s6, s7, s8, s9, s10;"
                             "  state \"the end\"; init A;";
static const char TWO_STATES[] = "kripke K { state s0, s1; init s0;";

static void expect_spelling(const char *declarations, const char *written, const char *wanted) {
  g_autofree char *text = g_strdup_printf("%s invariant %s; }", declarations, written);
  Loaded loaded;
  Model *model = loaded_open(&loaded, text);
  const char *found = spell_condition(model, property_term(model, 0), ANY_LENGTH);
  if (g_strcmp0(found, wanted ? wanted : written) != 0) {
    printf("%s is spelt %s\n", written, found ? found : "in no way");
    CU_FAIL("spelling");
  }
  loaded_close(&loaded);
}

static void natural_text_stays(void) {
  static const char *const TEXTS[] = {"x <= y + 1",
                                      "x < y",
                                      "x + 2 * y >= 3",
                                      "x != y - 2",
                                      "x % 2 == 0",
                                      "x * (y + 1) <= 4",
                                      "n != 2",
                                      "on && !off",
                                      "on != off",
                                      "on && (off || x >= 1)",
                                      "P[1].at == critical -> P[2].at != critical",
                                      "phase in {idle, \"in\"}",
                                      "phase < P[1].at",
                                      "turn == side",
                                      "Q[left].up -> R.\"x.y\" == 3",
                                      "!(-1 in ids)",
                                      "flags[turn]",
                                      "modes[on] == gone",
                                      "table[1].body.urgent",
                                      "len(q) <= 1",
                                      "min(x, y) >= 0"};
  for (size_t i = 0; i < G_N_ELEMENTS(TEXTS); i++)
    expect_spelling(SYSTEM, TEXTS[i], NULL);
  expect_spelling(NET, "a + ready[2] + grid[1, true] + \"Fork-1\" == 1", NULL);
}

static void awkward_text_is_tidied(void) {
  expect_spelling(SYSTEM, "!(x + -1 * y >= 2)", "x <= y + 1");
  expect_spelling(SYSTEM, "0 - x - y <= -3", "x + y >= 3");
  expect_spelling(SYSTEM, "phase > idle && on && phase < critical", "phase == waiting && on");
  expect_spelling(SYSTEM, "!(on && off && x >= 1)", "on && off -> x <= 0");
  expect_spelling(SYSTEM, "x - y <= 1 && on && y < x", "x == y + 1 && on");
  expect_spelling(SYSTEM, "x < y || x - y >= 1", "x != y");
  expect_spelling(SYSTEM, "x < y || x - y >= 2", "x < y || y < x - 1");
  expect_spelling(SYSTEM, "n <= 1 || n >= 3", "n != 2");
  expect_spelling(SYSTEM, "q[1] == gone", "len(q) > 1 && q[1] == gone");
  expect_spelling(SYSTEM, "q[0] != gone", "len(q) > 0 -> q[0] != gone");
  expect_spelling(SYSTEM, "x / y == 1", "(y == 0 ? 0 : x / y) == 1");
  expect_spelling(SYSTEM, "n >= cells[1 + max]", "cells[max + 1] <= n");
  expect_spelling(KRIPKE, "p", "A || G || s2");
  expect_spelling(KRIPKE, "!s3 && !s4", "!(s3 || s4)");
}

static void fill_randomly(GRand *random, const Shape *shape, bool unused, int64_t *slots) {
  if (shape->kind <= SHAPE_ENUM) {
    Range range = range_meet(shape->range, (Range){-6, 40});
    int end = (int)(g_rand_boolean(random) ? range.hi : MIN(range.hi, 3)) + 1;
    *slots = unused ? scalar_start(shape) : g_rand_int_range(random, (int)range.lo, end);
    return;
  }
  int64_t held = shape->count;
  if (shape->kind == SHAPE_QUEUE)
    held = *slots++ = unused ? 0 : g_rand_int_range(random, 0, (int)shape->count + 1);
  for (uint32_t i = 0; i < shape->count; i++) {
    if (shape->kind == SHAPE_SET) {
      slots[i] = !unused && g_rand_boolean(random);
      continue;
    }
    const Shape *part = shape->element ? shape->element : shape->fields[i].shape;
    fill_randomly(random, part, unused || i >= held, slots);
    slots += part->slots;
  }
}

// Evenly spaced slots are now and then a column of an array.
static Term some_test_of_a_column(const Maker *maker) {
  Terms *terms = maker->model->terms;
  int64_t slots[3] = {below(maker, (int)maker->slots)};
  int stride = below(maker, 2) ? 1 : 3;
  for (int i = 1; i < 3; i++)
    slots[i] = (slots[i - 1] + stride) % maker->slots;
  ListId list = terms_add_list(terms, slots, 2 + (uint32_t)below(maker, 2));
  Term load = term_indexed(terms, TERM_LOAD, list, some_number(maker, below(maker, 2)));
  return term_binary(terms, below(maker, 2) ? TERM_EQUAL : TERM_LESS, load, some_number(maker, 0));
}

// Returns a condition that the appended text should be equivalent to.
static Term append_some_invariant(const Maker *maker, GString *text) {
  Terms *terms = maker->model->terms;
  int choice = below(maker, 5);
  Term subject = choice == 0   ? some_number(maker, below(maker, 3))
                 : choice == 1 ? some_test_of_a_column(maker)
                               : some_truth(maker, below(maker, 3));
  Term term =
      choice ? subject
             : term_binary(terms, TERM_EQUAL, TERM_FALSE,
                           term_binary(terms, TERM_REMAINDER, subject, term_constant(terms, 3)));
  const char *spelt = spell_condition(maker->model, term, ANY_LENGTH);
  CU_ASSERT(spelt || choice || !range_is_bounded(term_range(terms, subject)));
  g_string_append_printf(text, "\ninvariant %s;", spelt ? spelt : "true");
  return spelt ? term : TERM_TRUE;
}

// Returns the number of comparisons that were made.
static uint32_t round_trip(const char *declarations, uint32_t seed) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  g_autofree char *bare = g_strconcat(declarations, "}", NULL);
  g_autoptr(GString) text = g_string_new(declarations);
  Loaded first;
  Loaded second;
  Model *model = loaded_open(&first, bare);
  Maker maker = {random, model, model_slot_count(model)};
  Term terms[TERMS_IN_A_TRIAL];
  for (size_t i = 0; i < TERMS_IN_A_TRIAL; i++)
    terms[i] = append_some_invariant(&maker, text);
  Model *reread = loaded_open(&second, g_string_append_c(text, '}')->str);
  Stepper *steppers[] = {stepper_new(model), stepper_new(reread)};
  g_autofree int64_t *state = g_new(int64_t, maker.slots);
  uint32_t compared = 0;
  for (int round = 0; round < STATES_IN_A_TRIAL; round++) {
    fill_randomly(random, model->shape, false, state);
    stepper_set(steppers[0], state);
    stepper_set(steppers[1], state);
    for (size_t i = 0; i < TERMS_IN_A_TRIAL; i++) {
      int64_t values[2];
      if (!stepper_value(steppers[0], terms[i], &values[0]) ||
          !stepper_value(steppers[1], property_term(reread, i), &values[1]))
        continue;
      compared++;
      const Property *property = &reread->properties.items[i];
      if (values[0] != values[1] || stepper_test(steppers[1], property->errors) == STEP_ERROR) {
        printf("seed %u: %s\n", seed, property->text);
        CU_FAIL_FATAL("the text means something else");
      }
    }
  }
  stepper_free(steppers[0]);
  stepper_free(steppers[1]);
  loaded_close(&first);
  loaded_close(&second);
  return compared;
}

static void random_terms_read_back(void) {
  const char *const models[] = {SYSTEM, SYSTEM, SYSTEM, NET, KRIPKE, TWO_STATES};
  uint32_t seeds = seeds_wanted("SPELL_SEEDS", 48);
  uint64_t compared = 0;
  for (uint32_t seed = 0; seed < seeds; seed++)
    compared += round_trip(models[seed % G_N_ELEMENTS(models)], seed);
  CU_ASSERT(compared > (uint64_t)seeds * TERMS_IN_A_TRIAL * STATES_IN_A_TRIAL * 9 / 10);
}

static void long_and_deep_terms(void) {
  Loaded loaded;
  Model *model = loaded_open(&loaded, "system S { var x, y: int; }");
  Terms *terms = model->terms;
  Term x = term_slot(terms, 0);
  Term y = term_slot(terms, 1);
  Term shared = x;
  Term deep = x;
  Term sum = x;
  for (int i = 0; i < 100000; i++) {
    shared = i < 100 ? term_binary(terms, TERM_MULTIPLY, shared, shared) : shared;
    deep = i < 2000 ? term_binary(terms, TERM_DIVIDE, deep, term_constant(terms, 2)) : deep;
    sum = term_binary(terms, TERM_ADD, sum, y);
  }
  CU_ASSERT_PTR_NULL(spell_reached(model, shared, false, 10000));
  CU_ASSERT_PTR_NULL(spell_reached(model, deep, false, ANY_LENGTH));
  CU_ASSERT_EQUAL(g_strcmp0(spell_reached(model, sum, false, 14), "x + 100000 * y"), 0);
  CU_ASSERT_PTR_NULL(spell_reached(model, sum, false, 13));
  loaded_close(&loaded);
}

static void refused_allocations(void) {
  const char *wanted = "phase == waiting && on -> x < y + cells[max + 1]";
  g_autofree char *text = g_strdup_printf("%s invariant %s; }", SYSTEM, wanted);
  bool refused = true;
  for (long allocation = 1; refused; allocation++) {
    Loaded loaded;
    Model *model = loaded_open(&loaded, text);
    Term term = property_term(model, 0);
    loaded.budget.failure_countdown = allocation;
    const char *found = spell_condition(model, term, ANY_LENGTH);
    refused = budget_state(&loaded.budget) != BUDGET_LEFT;
    CU_ASSERT_EQUAL(g_strcmp0(found, refused ? NULL : wanted), 0);
    loaded_close(&loaded);
  }
}

UNIT_MAIN(UNIT_TEST(natural_text_stays), UNIT_TEST(awkward_text_is_tidied),
          UNIT_TEST(random_terms_read_back), UNIT_TEST(long_and_deep_terms),
          UNIT_TEST(refused_allocations))
