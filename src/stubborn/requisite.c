#include "stubborn/requisite.h"

// What is nested deeper stays whole, as a threshold.
enum { MOST_HEIGHT = 40 };
enum { PART_WORK = 40, TEST_WORK = 4, TERM_WORK = 100 };

bool requisites_init(Requisites *requisites, Effects *effects) {
  *requisites = (Requisites){effects, .stepper = stepper_new(effects->model)};
  return thresholds_init(&requisites->thresholds, effects) && requisites->stepper;
}

void requisites_clear(Requisites *requisites) {
  if (!requisites->effects)
    return;
  Budget *budget = requisites->effects->model->budget;
  thresholds_clear(&requisites->thresholds);
  stepper_free(requisites->stepper);
  vector_free(budget, &requisites->of_literal);
  vector_free(budget, &requisites->pending);
  vector_free(budget, &requisites->parts);
}

static Requisite *keep(Requisites *requisites, Requisite requisite) {
  requisite.number = requisites->count++;
  return arena_copy(&requisites->effects->arena, &requisite, 1, sizeof requisite);
}

static Requisite *of_threshold(Requisites *requisites, Threshold *threshold) {
  if (!threshold)
    return NULL;
  Requisite requisite = {REQUISITE_SUM, .threshold = threshold};
  const Terms *terms = requisites->effects->model->terms;
  if (threshold->addend_count == 1 && threshold->addends[0].factor == 1 &&
      term_node(terms, threshold->addends[0].term)->op == TERM_SLOT) {
    uint64_t lo = (uint64_t)threshold->range.lo;
    uint64_t hi = (uint64_t)threshold->range.hi;
    requisite.kind = REQUISITE_SLOT;
    requisite.slot = threshold->support[0].key;
    requisite.least = threshold->outside ? hi + 1 : lo;
    requisite.span = threshold->outside ? ~(hi - lo) - 1 : hi - lo;
  }
  return keep(requisites, requisite);
}

// A literal is 2 * term + value. This gives the same one without a negation on top.
static uint32_t plain_literal(const Terms *terms, Term term, bool value) {
  const TermNode *node = term_node(terms, term);
  return node->op == TERM_NOT ? 2 * node->operands[0] + !value : 2 * term + value;
}

// A counter that is too low is served only by steps up, so its equation is two bounds. A slot that
// is overwritten is better served by the steps that land on the value.
static bool is_two_bounds(const Requisites *requisites, const TermNode *node, bool value) {
  const Terms *terms = requisites->effects->model->terms;
  if (node->op != TERM_EQUAL || !value)
    return false;
  const TermNode *left = term_node(terms, node->operands[0]);
  return left->op != TERM_SLOT || !requisites->effects->overwriters[left->detail].count ||
         term_node(terms, node->operands[1])->op != TERM_CONSTANT;
}

static RequisiteKind kind_of(const Requisites *requisites, uint32_t literal) {
  const TermNode *node = term_node(requisites->effects->model->terms, literal / 2);
  bool value = literal % 2;
  if (node->op == TERM_AND || node->op == TERM_OR)
    return (node->op == TERM_AND) == value ? REQUISITE_ALL : REQUISITE_ANY;
  return is_two_bounds(requisites, node, value) ? REQUISITE_ALL : REQUISITE_SUM;
}

static bool push_operands(Requisites *requisites, uint32_t literal) {
  Model *model = requisites->effects->model;
  TermNode node = *term_node(model->terms, literal / 2);
  for (int i = 1; i >= 0; i--) {
    Term operand = node.op == TERM_EQUAL
                       ? term_at_most(model->terms, node.operands[i], node.operands[!i])
                       : node.operands[i];
    if (!vector_push(model->budget, &requisites->pending,
                     plain_literal(model->terms, operand, literal % 2)))
      return false;
  }
  return budget_state(model->budget) == BUDGET_LEFT;
}

static Requisite *of_literal(Requisites *requisites, uint32_t literal, unsigned depth);

// Operands of the same kind are spliced in. Sharing could make that exponential, so it stops after
// as many splices as there are terms.
static bool gather_parts(Requisites *requisites, uint32_t literal, unsigned depth) {
  Model *model = requisites->effects->model;
  RequisiteKind kind = kind_of(requisites, literal);
  size_t floor = requisites->pending.count;
  size_t splices = terms_count(model->terms);
  bool ok = push_operands(requisites, literal);
  while (ok && requisites->pending.count > floor) {
    uint32_t next = requisites->pending.items[--requisites->pending.count];
    requisites->effects->work += PART_WORK;
    if (next / 2 <= TERM_TRUE && (next / 2 == next % 2) == (kind == REQUISITE_ALL))
      continue;
    if (splices && kind_of(requisites, next) == kind) {
      splices--;
      ok = push_operands(requisites, next);
      continue;
    }
    Requisite *part = of_literal(requisites, next, depth + 1);
    ok = part && vector_push(model->budget, &requisites->parts, part);
  }
  requisites->pending.count = floor;
  return ok;
}

// NULL also if it would be too high.
static Requisite *of_junction(Requisites *requisites, uint32_t literal, unsigned depth) {
  size_t first = requisites->parts.count;
  Requisite junction = {.kind = kind_of(requisites, literal)};
  if (gather_parts(requisites, literal, depth)) {
    junction.count = (uint32_t)(requisites->parts.count - first);
    junction.parts = (Requisite **)arena_copy(&requisites->effects->arena,
                                              (const void *)(requisites->parts.items + first),
                                              junction.count, sizeof(Requisite *));
  }
  requisites->parts.count = first;
  for (uint32_t i = 0; junction.parts && i < junction.count; i++)
    junction.height = MAX(junction.height, junction.parts[i]->height + 1);
  return junction.parts && junction.height <= MOST_HEIGHT ? keep(requisites, junction) : NULL;
}

static Requisite *of_literal(Requisites *requisites, uint32_t literal, unsigned depth) {
  Budget *budget = requisites->effects->model->budget;
  if (!vector_reserve(budget, &requisites->of_literal, (size_t)literal + 1))
    return NULL;
  Requisite *requisite = requisites->of_literal.items[literal];
  if (!requisite && depth < MOST_HEIGHT && kind_of(requisites, literal) != REQUISITE_SUM)
    requisite = of_junction(requisites, literal, depth);
  if (!requisite)
    requisite =
        of_threshold(requisites, threshold_of(&requisites->thresholds, literal / 2, literal % 2));
  if (requisite)
    requisite->literal = literal;
  return requisites->of_literal.items[literal] = requisite;
}

Requisite *requisite_of(Requisites *requisites, Term condition) {
  return of_literal(requisites, plain_literal(requisites->effects->model->terms, condition, true),
                    0);
}

Requisite *requisite_of_rise(Requisites *requisites, Term number) {
  Threshold *threshold = threshold_of_rise(&requisites->thresholds, number);
  return threshold ? keep(requisites, (Requisite){REQUISITE_RISE, .threshold = threshold,
                                                  .literal = 2 * number + 1})
                   : NULL;
}

Term requisite_term(Requisites *requisites, const Requisite *requisite) {
  Term term = requisite->literal / 2;
  return requisite->literal % 2 ? term : term_not(requisites->effects->model->terms, term);
}

void requisites_look_at(Requisites *requisites, const int64_t *values) {
  requisites->values = values;
  requisites->moment++;
  requisites->stepper_is_set = false;
}

int64_t requisites_value(Requisites *requisites, Term term) {
  Effects *effects = requisites->effects;
  const TermNode *node = term_node(effects->model->terms, term);
  if (node->op == TERM_SLOT)
    return requisites->values[node->detail];
  if (!requisites->stepper_is_set) {
    stepper_set(requisites->stepper, requisites->values);
    effects->work += model_slot_count(effects->model);
    requisites->stepper_is_set = true;
  }
  int64_t value = 0;
  requisites->failed |= !stepper_value(requisites->stepper, term, &value);
  effects->work += TERM_WORK;
  return value;
}

static bool sum_holds(Requisites *requisites, const Threshold *threshold) {
  int64_t sum = 0;
  for (uint32_t i = 0; i < threshold->addend_count; i++) {
    const Addend *addend = &threshold->addends[i];
    int64_t value = requisites_value(requisites, addend->term);
    requisites->failed |= __builtin_mul_overflow(value, addend->factor, &value) ||
                          __builtin_add_overflow(sum, value, &sum);
  }
  requisites->effects->work += (uint64_t)TEST_WORK * threshold->support_count;
  return range_has(threshold->range, sum) != threshold->outside;
}

bool requisite_work_out(Requisites *requisites, Requisite *requisite) {
  bool truth = requisite->kind == REQUISITE_SUM && sum_holds(requisites, requisite->threshold);
  if (requisite->parts) {
    bool neutral = requisite->kind == REQUISITE_ALL;
    uint32_t i = 0;
    while (i < requisite->count && requisite_holds(requisites, requisite->parts[i]) == neutral)
      i++;
    truth = (i == requisite->count) == neutral;
    requisites->effects->work += TEST_WORK * (i + 2ULL);
  }
  requisite->moment = requisites->moment;
  return requisite->truth = truth;
}
