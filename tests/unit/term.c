#include "model/arithmetic.h"
#include "model/footprint.h"
#include "model/stepper.h"
#include "unit.h"

static void division_is_euclidean(void) {
  for (int64_t a = -9; a <= 9; a++)
    for (int64_t b = -4; b <= 4; b++) {
      int64_t remainder = euclid_remainder(a, b);
      CU_ASSERT(b ? euclid_quotient(a, b) * b + remainder == a : euclid_quotient(a, b) == 0);
      CU_ASSERT(remainder >= 0 && remainder < MAX(llabs(b), 1));
      Range quotients = arithmetic_range(TERM_DIVIDE, (Range){a, a}, (Range){b, b});
      Range remainders = arithmetic_range(TERM_REMAINDER, (Range){a, a}, (Range){b, b});
      CU_ASSERT(range_is_single(quotients) && quotients.lo == euclid_quotient(a, b));
      CU_ASSERT(range_is_single(remainders) && remainders.lo == remainder);
    }
  int64_t result = 0;
  CU_ASSERT_FALSE(arithmetic_apply(TERM_DIVIDE, INT64_MIN, -1, &result));
  CU_ASSERT(arithmetic_apply(TERM_REMAINDER, INT64_MIN, -1, &result) && result == 0);
}

static const int64_t landmarks[] = {INT64_MIN, INT64_MIN + 1, -300,          -2,       -1, 0, 1, 2,
                                    7,         1LL << 40,     INT64_MAX - 1, INT64_MAX};

static int64_t landmark(GRand *random) {
  return landmarks[g_rand_int_range(random, 0, G_N_ELEMENTS(landmarks))];
}

static Range range_around(GRand *random, int64_t value) {
  int64_t other = landmark(random);
  int64_t third = g_rand_boolean(random) ? value : landmark(random);
  return range_hull((Range){value, value}, (Range){MIN(other, third), MAX(other, third)});
}

// Each operand is a slot, a constant, or a slot plus a constant, so that every rewriting is met.
static Term operand_for(Model *model, GRand *random, int64_t value, int64_t *state) {
  int64_t offset = g_rand_boolean(random) ? landmark(random) : 0;
  int64_t rest = 0;
  if (g_rand_int_range(random, 0, 3) == 0 || __builtin_sub_overflow(value, offset, &rest))
    return term_constant(model->terms, value);
  uint32_t slot = terms_add_slot(model->terms, range_around(random, rest));
  state[slot] = rest;
  return term_binary(model->terms, TERM_ADD, term_slot(model->terms, slot),
                     term_constant(model->terms, offset));
}

static void simplification_keeps_the_value(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  Budget budget;
  budget_init(&budget, 1 << 30, 0);
  for (int round = 0; round < 20000; round++) {
    Model *model = model_new(&budget, "m", MODEL_SYSTEM);
    int64_t state[2] = {0};
    int64_t a = landmark(random);
    int64_t b = landmark(random);
    TermOp op = (TermOp)g_rand_int_range(random, TERM_EQUAL, TERM_MAX + 1);
    Term left = operand_for(model, random, a, state);
    Term term = term_binary(model->terms, op, left, operand_for(model, random, b, state));
    Stepper *stepper = stepper_new(model);
    stepper_set(stepper, state);
    int64_t wanted = 0;
    int64_t got = 0;
    bool fits = arithmetic_apply(op, a, b, &wanted);
    CU_ASSERT_EQUAL(stepper_value(stepper, term, &got), fits);
    CU_ASSERT(!fits || (got == wanted && range_has(term_range(model->terms, term), got)));
    stepper_free(stepper);
    model_free(model);
  }
  CU_ASSERT_EQUAL(budget.used, 0);
}

static void an_overflow_that_nothing_reads_is_harmless(void) {
  Budget budget;
  budget_init(&budget, 1 << 30, 0);
  Model *model = model_new(&budget, "m", MODEL_SYSTEM);
  Terms *terms = model->terms;
  Term x = term_slot(terms, terms_add_slot(terms, RANGE_ALL));
  Term square = term_binary(terms, TERM_MULTIPLY, x, x);
  Term small = term_binary(terms, TERM_LESS, x, term_constant(terms, 100));
  Term test = term_binary(terms, TERM_EQUAL, square, term_constant(terms, 9));
  Stepper *stepper = stepper_new(model);
  stepper_set(stepper, (int64_t[]){1LL << 40});
  int64_t value = 1;
  CU_ASSERT_FALSE(stepper_value(stepper, test, &value));
  CU_ASSERT(stepper_value(stepper, term_and(terms, small, test), &value) && value == 0);
  CU_ASSERT(stepper_value(stepper, term_if(terms, small, square, x), &value) && value == 1LL << 40);
  stepper_free(stepper);
  model_free(model);
}

// A test of a slot from 0 to 1 is the slot itself, and what replaces it has a wider range.
static void substitution_keeps_truth_values(void) {
  Budget budget;
  budget_init(&budget, 1 << 30, 0);
  Model *model = model_new(&budget, "m", MODEL_SYSTEM);
  Terms *terms = model->terms;
  Term x = term_slot(terms, terms_add_slot(terms, RANGE_BOOL));
  Term y = term_slot(terms, terms_add_slot(terms, RANGE_BOOL));
  Term tests[] = {x, term_not(terms, x), term_and(terms, x, y),
                  term_or(terms, term_not(terms, y), x),
                  term_if(terms, x, term_constant(terms, 5), term_constant(terms, 7))};
  Stepper *stepper = stepper_new(model);
  for (int64_t after = 0; after <= 1; after++)
    for (size_t i = 0; i < G_N_ELEMENTS(tests); i++) {
      Term moved = term_binary(terms, TERM_ADD, x, term_constant(terms, after ? 1 : -1));
      Term image = term_substitute(terms, tests[i], (Term[]){moved, y});
      int64_t expected = 0;
      int64_t value = 0;
      stepper_set(stepper, (int64_t[]){after, 1});
      CU_ASSERT(stepper_value(stepper, tests[i], &expected));
      stepper_set(stepper, (int64_t[]){!after, 1});
      CU_ASSERT(stepper_value(stepper, image, &value) && value == expected);
      CU_ASSERT(range_covers(term_range(terms, tests[i]), term_range(terms, image)));
    }
  stepper_free(stepper);
  model_free(model);
}

static void a_demand_is_met_just_where_its_condition_has_that_truth(void) {
  Budget budget;
  budget_init(&budget, 0, 0);
  Model *model = model_new(&budget, "M", MODEL_SYSTEM);
  Terms *terms = model->terms;
  Term flag = term_slot(terms, terms_add_slot(terms, RANGE_BOOL));
  Term x = term_slot(terms, terms_add_slot(terms, (Range){-3, 3}));
  Term two = term_constant(terms, 2);
  Term equal = term_binary(terms, TERM_EQUAL, two, x);
  Term tests[] = {flag, term_not(terms, flag), equal, term_binary(terms, TERM_LESS, x, two),
                  term_binary(terms, TERM_LESS, two, x)};
  Stepper *stepper = stepper_new(model);
  SlotDemand demand = {0};
  for (size_t i = 0; i < G_N_ELEMENTS(tests); i++)
    for (int truth = tests[i] == equal; truth <= 1; truth++) {
      CU_ASSERT(condition_is_demand(terms, tests[i], truth, &demand));
      for (int64_t number = -3; number <= 3; number++) {
        int64_t state[] = {number & 1, number};
        int64_t value = 0;
        stepper_set(stepper, state);
        CU_ASSERT(stepper_value(stepper, tests[i], &value));
        CU_ASSERT_EQUAL(range_has(demand.range, state[demand.slot]), value == truth);
      }
    }
  CU_ASSERT_FALSE(condition_is_demand(terms, equal, false, &demand));
  CU_ASSERT_FALSE(
      condition_is_demand(terms, term_binary(terms, TERM_LESS, x, flag), true, &demand));
  stepper_free(stepper);
  model_free(model);
}

static void no_work_goes_on_with_a_refused_term(void) {
  Budget budget;
  budget_init(&budget, 1 << 20, 1000);
  Terms *terms = terms_new(&budget);
  budget_hold_back_time(&budget);
  budget.failure_countdown = 1;
  for (int64_t value = 2; term_constant(terms, value) != TERM_FALSE;)
    value++;
  budget_recover_memory(&budget);
  budget_release_time(&budget);
  CU_ASSERT_EQUAL(budget_state(&budget), BUDGET_MEMORY);
  budget_start_afresh(&budget);
  CU_ASSERT_EQUAL(budget_state(&budget), BUDGET_LEFT);
  terms_free(terms);
}

UNIT_MAIN(UNIT_TEST(division_is_euclidean), UNIT_TEST(no_work_goes_on_with_a_refused_term),
          UNIT_TEST(simplification_keeps_the_value),
          UNIT_TEST(an_overflow_that_nothing_reads_is_harmless),
          UNIT_TEST(substitution_keeps_truth_values),
          UNIT_TEST(a_demand_is_met_just_where_its_condition_has_that_truth))
