// Ranges and the state equation on cases that each need one argument, and their solver against
// brute force.
#include "equation/equation.h"
#include "equation/dilemma.h"
#include "equation/ranges.h"
#include "model/stepper.h"
#include "systems.h"
#include "unit.h"

enum { TURN = 1000000, UNKNOWNS = 4, TOP = 3, POINTS = 256, ATOMS = 14, CLAUSES = 7 };

typedef struct Attempt {
  Truth truth;
  Range greatest;
  bool refused;
} Attempt;

static void check_witness(const Model *model, const Query *query) {
  Stepper *stepper = stepper_new(model);
  int64_t value = 0;
  stepper_set(stepper, query->reply.trace->start);
  for (uint32_t i = 0; i < query->reply.trace->length; i++)
    CU_ASSERT_EQUAL(stepper_fire(stepper, &model->actions.items[query->reply.trace->actions[i]]),
                    STEP_DONE);
  CU_ASSERT(stepper_value(stepper, query->term, &value) && value);
  stepper_free(stepper);
}

// Asks for a state that breaks the model's invariant, or if it has none, for the maximum of the sum
// of its first two slots. The allocation of number `failure` is refused, unless that is 0.
static Attempt attempt(const Technique *technique, const char *text, long failure) {
  Budget budget;
  Spec spec;
  Model *model = load_text(&spec, &budget, text);
  Terms *terms = model->terms;
  Stepper *stepper = stepper_new(model);
  CU_ASSERT_EQUAL(stepper_first_start(stepper), STEP_DONE);
  Agenda agenda = {model, .start = model->free_slots.count ? NULL : stepper_state(stepper)};
  Query asked = {QUERY_MAXIMUM, .term = TERM_FALSE};
  if (g_strrstr(text, "invariant"))
    asked = (Query){
        QUERY_REACH,
        .term = term_not(terms, model_proposition(model, model->properties.items[0].formula))};
  else
    asked.term = term_binary(terms, TERM_ADD, term_slot(terms, 0), term_slot(terms, 1));
  CU_ASSERT(agenda_post(&agenda, asked) && agenda.queries.items[0].open);
  budget.failure_countdown = failure;
  void *state = technique->open(&agenda);
  while (state && technique->advance(state, TURN) >= TURN && !budget_spent(&budget))
    continue;
  if (state)
    technique->close(state);
  budget.failure_countdown = 0;
  const Query *query = &agenda.queries.items[0];
  Attempt result = {query->reply.truth, query->greatest, budget_spent(&budget)};
  if (query->kind == QUERY_REACH && result.truth == TRUTH_TRUE)
    check_witness(model, query);
  vector_free(&budget, &agenda.queries);
  stepper_free(stepper);
  spec_clear(&spec);
  CU_ASSERT_EQUAL(budget.used, 0);
  return result;
}

#define NO TRUTH_FALSE
#define YES TRUTH_TRUE
#define OPEN TRUTH_UNKNOWN

static const struct {
  const char *needs;
  Truth by_ranges, by_equation;
  const char *text;
} cases[] = {
    {"an invariant", NO, NO,
     "net N { place a = 9; place b, c; transition t: a -> b; transition u: b -> c;"
     "transition v: c -> a; invariant b + c <= 9; }"},
    {"an empty siphon", NO, NO,
     "net N { place a, b, c; transition t: a -> b + c; transition u: b -> a; invariant c == 0; }"},
    {"a dead transition", NO, NO,
     "net N { place a = 1; place b, c; transition t: a -> b; transition u: b -> a;"
     "transition v: a + b -> a + b + c; invariant c == 0; }"},
    {"a pile for each value", NO, NO,
     "system S { var p: 0..2; var q: 0..2; var free: bool = true;"
     "action a when p == 0 { p := 1; } action b when p == 1 && free { p := 2; free := false; }"
     "action c when p == 2 && !free { p := 0; free := true; }"
     "action d when q == 0 { q := 1; } action e when q == 1 && free { q := 2; free := false; }"
     "action f when q == 2 && !free { q := 0; free := true; } invariant p != 2 || q != 2; }"},
    {"a sum that only falls", OPEN, NO,
     "net N { place a = 5; place b; transition t: a -> b; transition u: b -> a;"
     "transition v: b -> ; invariant a + b <= 5; }"},
    {"whole numbers", OPEN, NO,
     "net N { place a = 5; place b; transition t: 2 * a -> b; transition u: b -> ;"
     "invariant a != 2; }"},
    {"a trap", OPEN, NO,
     "net N { place a = 1; place b = 1; transition t: a + b -> a; transition u: a + b -> b;"
     "invariant a + b > 0; }"},
    {"an order of firing", OPEN, NO,
     "net N { place a = 1; place b, c, d; transition t: a -> b; transition u: a -> c;"
     "transition v: c -> c + d; invariant b == 0 || d == 0; }"},
    {"induction", OPEN, NO,
     "system S { var x: int; var y: int; action a { x := x + 1; }"
     "action b when y < x { y := y + 1; } invariant y <= x; }"},
    {"induction from several starts", OPEN, NO,
     "system S { var x: int; var y: int; var z: bool = any; action a { x := x + 1; }"
     "action b when y < x { y := y + 1; } invariant y <= x; }"},
    {"a long run", OPEN, YES,
     "net N { place a = 1; place b, c, d; transition t: a -> b + c; transition u: b -> a;"
     "transition v: 7 * c -> d; invariant d < 1000; }"},
    {"no induction from a bad start", OPEN, OPEN,
     "system S { var x: 0..99 = any; action a when x > 0 { x := x - 1; } invariant x < 99; }"},
    {"no trust in a reset place", OPEN, OPEN,
     "net N { place a = 100; place b; transition t: a -> b; transition u: b -> a;"
     "transition v: -> reset b; invariant a + b >= 100; }"},
    {"no trust in huge weights", OPEN, OPEN,
     "net N { place a = 1; place b, c; transition t: a -> 4000000000 * b;"
     "transition u: b -> 4000000000 * c; invariant c < 8000000000; }"},
};

static void each_argument_decides_its_case(void) {
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    CU_assertImplementation(attempt(&ranges_technique, cases[i].text, 0).truth ==
                                cases[i].by_ranges,
                            __LINE__, cases[i].needs, __FILE__, "", CU_FALSE);
    CU_assertImplementation(attempt(&equation_technique, cases[i].text, 0).truth ==
                                cases[i].by_equation,
                            __LINE__, cases[i].needs, __FILE__, "", CU_FALSE);
  }
}

static void maxima_are_capped_and_reached(void) {
  const char *ring = "net N { place a, b; place c = 1001; transition t: 2 * c -> a;"
                     "transition u: a -> b; transition v: b -> 2 * c; }";
  CU_ASSERT_EQUAL(attempt(&ranges_technique, ring, 0).greatest.hi, 500);
  Attempt found = attempt(&equation_technique, ring, 0);
  CU_ASSERT(found.truth == YES && found.greatest.lo == 500 && found.greatest.hi == 500);
  found = attempt(&equation_technique, "net N { place a, b; transition t: -> a; }", 0);
  CU_ASSERT(found.truth == OPEN && found.greatest.hi == INT64_MAX);
}

static void refusals_decide_nothing_wrong(void) {
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    Attempt result = {.refused = true};
    for (long failure = 1 + (long)i % 3; result.refused; failure += 3) {
      result = attempt(&equation_technique, cases[i].text, failure);
      CU_ASSERT(result.truth == cases[i].by_equation || (result.refused && result.truth == OPEN));
    }
  }
}

// Atoms 2k and 2k + 1 make clause k: their disjunction, or for clause 0 their conjunction.
typedef struct RandomAtom {
  Summand summands[UNKNOWNS];
  uint32_t count;
  Range range;
} RandomAtom;

static RandomAtom random_atom(GRand *random) {
  RandomAtom atom = {0};
  for (uint32_t i = 0; i < UNKNOWNS; i++) {
    Summand summand = {UNKNOWNS - 1 - i, g_rand_int_range(random, -3, 4)};
    if (summand.weight && g_rand_int_range(random, 0, 3))
      atom.summands[atom.count++] = summand;
  }
  int64_t bound = g_rand_int_range(random, -3, 4);
  int kind = g_rand_int_range(random, 0, 5);
  atom.range = (Range){kind < 2 ? INT64_MIN : bound, kind > 2 ? INT64_MAX : bound};
  return atom;
}

static bool meets(const RandomAtom *atom, const double *point) {
  double sum = 0;
  for (uint32_t i = 0; i < atom->count; i++)
    sum += (double)atom->summands[i].weight * point[atom->summands[i].index];
  return sum > (double)atom->range.lo - 1e-6 && sum < (double)atom->range.hi + 1e-6;
}

static bool meets_all(const RandomAtom *atoms, size_t clauses, const double *point) {
  bool all = meets(&atoms[0], point) && meets(&atoms[1], point);
  for (size_t k = 1; k < clauses; k++)
    all = all && (meets(&atoms[2 * k], point) || meets(&atoms[2 * k + 1], point));
  return all;
}

static bool has_whole_solution(const RandomAtom *atoms, size_t clauses) {
  for (int code = 0; code < POINTS; code++) {
    double point[UNKNOWNS];
    for (int i = 0; i < UNKNOWNS; i++)
      point[i] = code >> 2 * i & TOP;
    if (meets_all(atoms, clauses, point))
      return true;
  }
  return false;
}

// Adds one clause after another. Whether it came to a conflict.
static bool solve_random_clauses(Dilemma *dilemma, Simplex *simplex, GRand *random) {
  RandomAtom atoms[ATOMS];
  dilemma_reset(dilemma);
  for (int i = 0; i < UNKNOWNS; i++)
    simplex_bound(simplex, simplex_add_unknown(simplex, 1 + i), (Range){0, TOP}, 0);
  for (size_t k = 0; k < CLAUSES; k++) {
    uint32_t parts[2];
    for (size_t side = 0; side < 2; side++) {
      const RandomAtom *atom = &atoms[2 * k + side];
      atoms[2 * k + side] = random_atom(random);
      parts[side] = dilemma_within(
          dilemma, dilemma_sum(dilemma, (WeightedSum){atom->summands, atom->count}), atom->range);
    }
    dilemma_require(dilemma, (k ? dilemma_either : dilemma_both)(dilemma, parts[0], parts[1]));
    SimplexAnswer answer = dilemma_solve(dilemma, dilemma_work(dilemma) + TURN);
    if (answer != SIMPLEX_SOLVED) {
      CU_ASSERT(answer == SIMPLEX_CONFLICT && !has_whole_solution(atoms, k + 1));
      return true;
    }
    double point[UNKNOWNS];
    for (uint32_t i = 0; i < UNKNOWNS; i++) {
      point[i] = simplex_value(simplex, i);
      CU_ASSERT(point[i] >= 0 && point[i] <= TOP);
    }
    CU_ASSERT(meets_all(atoms, k + 1, point));
  }
  return false;
}

static void random_clauses_agree_with_brute_force(void) {
  Budget budget;
  budget_init(&budget, 1 << 28, 0);
  Simplex *simplex = simplex_new(&budget);
  Dilemma *dilemma = dilemma_new(&budget, simplex);
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  unsigned seeds = seeds_wanted("EQUATION_SEEDS", 3000);
  unsigned conflicts = 0;
  for (unsigned i = 0; i < seeds; i++)
    conflicts += solve_random_clauses(dilemma, simplex, random);
  CU_ASSERT(conflicts > seeds / 10 && conflicts < seeds - seeds / 10);
  dilemma_free(dilemma);
  simplex_free(simplex);
  CU_ASSERT_EQUAL(budget.used, 0);
}

UNIT_MAIN(UNIT_TEST(each_argument_decides_its_case), UNIT_TEST(maxima_are_capped_and_reached),
          UNIT_TEST(refusals_decide_nothing_wrong),
          UNIT_TEST(random_clauses_agree_with_brute_force))
