#include "program/finder.h"

#include "program/box.h"

enum {
  WORK_FOR_AN_INPUT = 600000,
  WORK_WITH_PRODUCTS = 100000, // each unit takes far longer there
  WORK_FOR_AN_IMPLICATION = 20000,
  WORK_FOR_ALL_IMPLICATIONS = 6000000,
  LEAST_WORK_OF_A_QUESTION = 500, // what Z3 does not count: setting up
  PATIENCE = 10,
  MOST_FAILURES = 8,
  QUESTIONS_FOR_A_SOLVER = 16,
  SMALL_VOLUME = 1 << 16,
  GLANCE_BOX_WORK = 1000,
  QUICK_BOX_WORK = 20000,
  LONG_BOX_WORK = 10000000,
  ALL_LONG_BOX_WORK = 200000000,
  ALL_SOLVER_WORK = 40000000,
};

typedef struct Reading {
  uint64_t inputs; // bit i % 64 for input i
  bool nonlinear;
} Reading;

struct Finder {
  Model *model;
  Smt *smt;
  Encoder *encoder;
  SmtFrame *frame;
  Z3_solver solver;
  unsigned questions, failures, patience;
  uint64_t implication_work;
  Box box;
  VECTOR(Reading) readings; // by term

  // The question at hand.
  IndexVector inputs;
  Term condition;
  const Range *hull;
  bool nonlinear;
  bool bounded; // the box is finite, and the least of each side is its lowest
  double volume;
};

Finder *finder_new(Model *model, bool patient) {
  Finder *finder = budget_alloc(model->budget, 1, sizeof *finder);
  if (!finder)
    return NULL;
  *finder = (Finder){.model = model, .patience = patient ? PATIENCE : 1};
  if (box_begin(&finder->box, model) && (finder->smt = encoder_new_smt(model)) &&
      (finder->encoder = encoder_new(finder->smt, model)) &&
      (finder->frame = encoder_frame(finder->encoder, 0)))
    return finder;
  finder_free(finder);
  return NULL;
}

void finder_free(Finder *finder) {
  if (!finder)
    return;
  Budget *budget = finder->model->budget;
  smt_solver_free(finder->smt, finder->solver);
  g_clear_pointer(&finder->encoder, encoder_free);
  smt_free(finder->smt);
  box_clear(&finder->box);
  vector_free(budget, &finder->readings);
  vector_free(budget, &finder->inputs);
  budget_free(budget, finder);
}

static uint64_t bit_of(uint32_t input) {
  return UINT64_C(1) << (input % 64);
}

static bool read_new_terms(Finder *finder) {
  const Terms *terms = finder->model->terms;
  if (!vector_reserve(finder->model->budget, &finder->readings, terms_count(terms)))
    return false;
  Reading *readings = finder->readings.items;
  for (size_t term = finder->readings.count; term < terms_count(terms); term++) {
    const TermNode *node = term_node(terms, (Term)term);
    Reading *reading = &readings[term];
    reading->inputs = node->op == TERM_SLOT ? bit_of(node->detail) : 0;
    reading->nonlinear = node->op >= TERM_MULTIPLY && node->op <= TERM_REMAINDER &&
                         readings[node->operands[1]].inputs;
    for (unsigned k = 0; k < node->arity; k++) {
      reading->inputs |= readings[node->operands[k]].inputs;
      reading->nonlinear |= readings[node->operands[k]].nonlinear;
    }
  }
  finder->readings.count = terms_count(terms);
  return true;
}

static uint64_t related_inputs(const Finder *finder, const IndexVector *conjuncts, Term wanted) {
  uint64_t inputs = finder->readings.items[wanted].inputs;
  for (uint64_t before = 0; inputs != before;) {
    before = inputs;
    for (size_t i = 0; i < conjuncts->count; i++) {
      uint64_t read = finder->readings.items[conjuncts->items[i]].inputs;
      inputs |= read & inputs ? read : 0;
    }
  }
  return inputs;
}

static Range side_of(const Finder *finder, uint32_t input) {
  return finder->hull ? finder->hull[input] : terms_slot_range(finder->model->terms, input);
}

static void add_side(Finder *finder, uint32_t input) {
  Range declared = terms_slot_range(finder->model->terms, input);
  Range side = side_of(finder, input);
  box_set(&finder->box, input, side);
  finder->bounded &= range_is_bounded(side) && (range_is_bounded(declared) || side.lo >= 0);
  finder->volume *= (double)side.hi - (double)side.lo + 1;
}

static bool pose(Finder *finder, const IndexVector *conjuncts, Term wanted, const Range *hull) {
  Model *model = finder->model;
  finder->inputs.count = 0;
  bool ok = read_new_terms(finder);
  if (!ok)
    return false;
  uint64_t inputs = related_inputs(finder, conjuncts, wanted);
  finder->condition = TERM_TRUE;
  finder->nonlinear = false;
  for (size_t i = 0; i <= conjuncts->count; i++) {
    Term term = i < conjuncts->count ? conjuncts->items[i] : wanted;
    if (term != wanted && !(finder->readings.items[term].inputs & inputs))
      continue;
    finder->nonlinear |= finder->readings.items[term].nonlinear;
    finder->condition = term_and(model->terms, finder->condition, term);
  }
  finder->bounded = true;
  finder->volume = 1;
  finder->hull = hull;
  for (uint32_t i = 0; ok && i < model->flow->input_count; i++)
    if (bit_of(i) & inputs) {
      ok = vector_push(model->budget, &finder->inputs, i);
      add_side(finder, i);
    }
  return ok && !budget_spent(model->budget);
}

// A solver keeps every formula that it was ever asked to assume, and must give each a value.
static Z3_solver ready_solver(Finder *finder, uint64_t work) {
  if (finder->nonlinear)
    smt_expect_products(finder->smt);
  if (finder->questions++ % QUESTIONS_FOR_A_SOLVER == 0 || finder->nonlinear) {
    smt_solver_free(finder->smt, finder->solver);
    finder->solver = smt_solver_new(finder->smt);
  }
  if (finder->nonlinear)
    finder->questions = 0;
  smt_allow(finder->smt, work);
  return finder->solver;
}

static Z3_ast posed_formula(Finder *finder) {
  Smt *smt = finder->smt;
  Z3_ast formula = frame_truth(finder->frame, finder->condition);
  for (size_t i = 0; i < finder->inputs.count; i++) {
    uint32_t input = finder->inputs.items[i];
    Z3_ast variable = frame_variables(finder->frame)[input];
    if (!smt_is_formula(smt, variable))
      formula = smt_and(smt, formula,
                        smt_within(smt, variable, terms_slot_range(finder->model->terms, input)));
  }
  return formula;
}

static LeastAnswer search_box(Finder *finder, uint64_t work, int64_t *input) {
  Truth truth = finder->bounded
                    ? box_search(&finder->box, finder->condition, &finder->inputs, work, input)
                    : TRUTH_UNKNOWN;
  return truth == TRUTH_UNKNOWN ? LEAST_UNKNOWN : truth == TRUTH_TRUE ? LEAST_FOUND : LEAST_NONE;
}

// If the hull's least corner satisfies the condition, no input can be less.
static bool try_corner(Finder *finder, int64_t *input) {
  const IndexVector *inputs = &finder->inputs;
  Box *box = &finder->box;
  for (size_t i = 0; i < inputs->count; i++) {
    uint32_t slot = inputs->items[i];
    int64_t least =
        least_value(terms_slot_range(finder->model->terms, slot), side_of(finder, slot));
    box_set(box, slot, (Range){least, least});
  }
  uint32_t open = NO_VARIABLE;
  bool found = box_truth(box, finder->condition, &open) == TRUTH_TRUE;
  for (size_t i = 0; i < inputs->count; i++) {
    uint32_t slot = inputs->items[i];
    if (found)
      input[slot] = box->sides[slot].lo;
    box_set(box, slot, side_of(finder, slot));
  }
  return found;
}

// Z3 is slow with products and quotients of unknowns, and often gives up; and few inputs are soon
// searched, whatever the condition. Halving then gets a long turn before the solver does.
static bool favours_halving(const Finder *finder) {
  return finder->nonlinear || finder->volume <= SMALL_VOLUME;
}

LeastAnswer finder_least(Finder *finder, const IndexVector *conjuncts, Term wanted,
                         const Range *hull, int64_t *input) {
  if (!pose(finder, conjuncts, wanted, hull))
    return LEAST_UNKNOWN;
  if (try_corner(finder, input))
    return LEAST_FOUND;
  bool at_length =
      favours_halving(finder) && finder->box.work / finder->patience < ALL_LONG_BOX_WORK;
  LeastAnswer answer = search_box(finder, at_length ? LONG_BOX_WORK : QUICK_BOX_WORK, input);
  if (answer != LEAST_UNKNOWN)
    return answer;
  uint64_t work = finder->nonlinear ? WORK_WITH_PRODUCTS : WORK_FOR_AN_INPUT;
  Z3_solver solver = ready_solver(finder, work * finder->patience);
  answer = least_input(finder->frame, solver, posed_formula(finder), finder->inputs.items,
                       (uint32_t)finder->inputs.count, input);
  finder->failures += answer == LEAST_UNKNOWN || answer == LEAST_SOME;
  return answer;
}

static bool is_refuted_by_solver(Finder *finder) {
  Z3_solver solver = ready_solver(finder, WORK_FOR_AN_IMPLICATION);
  Z3_ast formula = posed_formula(finder);
  SmtAnswer answer = smt_check(finder->smt, solver, &formula, 1);
  finder->implication_work +=
      answer == SMT_UNKNOWN
          ? WORK_FOR_ALL_IMPLICATIONS / MOST_FAILURES
          : LEAST_WORK_OF_A_QUESTION + WORK_FOR_AN_IMPLICATION - smt_allowed(finder->smt);
  return answer == SMT_UNSAT;
}

bool finder_implies(Finder *finder, const IndexVector *conjuncts, Term claim) {
  Model *model = finder->model;
  if (claim == TERM_TRUE || finder->implication_work >= WORK_FOR_ALL_IMPLICATIONS ||
      !pose(finder, conjuncts, term_not(model->terms, claim), NULL))
    return claim == TERM_TRUE;
  uint64_t before = finder->box.work;
  LeastAnswer answer =
      search_box(finder, favours_halving(finder) ? QUICK_BOX_WORK : GLANCE_BOX_WORK, NULL);
  finder->implication_work += (finder->box.work - before + conjuncts->count) / 16;
  return answer == LEAST_UNKNOWN ? is_refuted_by_solver(finder) : answer == LEAST_NONE;
}

bool finder_is_weary(const Finder *finder) {
  return finder->failures >= MOST_FAILURES * finder->patience ||
         smt_work_done(finder->smt) / finder->patience >= ALL_SOLVER_WORK;
}
