#include "model/bounds.h"

#include "model/interval.h"
#include "model/reach.h"

// The steps of inference that each stage may take: some for any model, and more by its size.
enum { BASE_EFFORT = 1 << 18, EFFORT_A_PART = 32, ERRORS_A_POLL = 64 };

struct Bounds {
  const Model *model;
  Inference *inference;
  Range *slots;
  VECTOR(Range) ranges; // of the terms so far
};

static uint64_t fair_effort(const Model *model) {
  uint64_t parts = terms_count(model->terms);
  for (size_t i = 0; i < model->actions.count; i++)
    parts += model->actions.items[i].update_count + model->actions.items[i].errors.count;
  return BASE_EFFORT + EFFORT_A_PART * parts;
}

Bounds *bounds_new(const Model *model) {
  Bounds *bounds = budget_alloc(model->budget, 1, sizeof *bounds);
  if (!bounds)
    return NULL;
  bounds->model = model;
  bounds->inference = inference_new(model->terms);
  bounds->slots = budget_alloc(model->budget, model_slot_count(model), sizeof(Range));
  if (bounds->inference && bounds->slots &&
      reach_slot_ranges(model, bounds->inference, fair_effort(model), bounds->slots))
    return bounds;
  bounds_free(bounds);
  return NULL;
}

void bounds_free(Bounds *bounds) {
  if (!bounds)
    return;
  Budget *budget = bounds->model->budget;
  inference_free(bounds->inference);
  budget_free(budget, bounds->slots);
  vector_free(budget, &bounds->ranges);
  budget_free(budget, bounds);
}

static Range plain_range(const Bounds *bounds, const TermNode *node) {
  Range operands[3] = {0};
  for (unsigned i = 0; i < node->arity; i++)
    operands[i] = bounds->ranges.items[node->operands[i]];
  return interval_forward(bounds->model->terms, node, operands, bounds->slots);
}

// Catches up with the model's terms, and readies the inference. False if the budget refuses.
static bool begin_question(Bounds *bounds) {
  const Terms *terms = bounds->model->terms;
  if (!vector_reserve(bounds->model->budget, &bounds->ranges, terms_count(terms)))
    return false;
  for (; bounds->ranges.count < terms_count(terms); bounds->ranges.count++)
    bounds->ranges.items[bounds->ranges.count] =
        plain_range(bounds, term_node(terms, (Term)bounds->ranges.count));
  inference_begin(bounds->inference, bounds->slots, bounds->ranges.items);
  return true;
}

Range bounds_range(Bounds *bounds, Term term) {
  return begin_question(bounds) ? inference_range(bounds->inference, term)
                                : term_range(bounds->model->terms, term);
}

static bool is_possible(Bounds *bounds, Term condition, bool thoroughly) {
  if (!begin_question(bounds))
    return true;
  if (!bounds->ranges.items[condition].hi)
    return false;
  return !thoroughly || (inference_assume(bounds->inference, condition, true) &&
                         inference_survives_cases(bounds->inference));
}

bool bounds_possible(Bounds *bounds, Term condition) {
  return is_possible(bounds, condition, true);
}

typedef struct Sieve {
  Model *model;
  Bounds *bounds; // made when the first error is met
  uint64_t work_limit, asked;
  bool stopped;
  VECTOR(ModelError) kept;
} Sieve;

static bool can_happen(Sieve *sieve, const ModelError *error) {
  if (!sieve->bounds && !sieve->stopped) {
    sieve->bounds = bounds_new(sieve->model);
    sieve->stopped = !sieve->bounds;
    if (sieve->bounds)
      sieve->work_limit = inference_work(sieve->bounds->inference) + fair_effort(sieve->model);
  }
  if (++sieve->asked % ERRORS_A_POLL == 0)
    sieve->stopped |= budget_spent(sieve->model->budget);
  return sieve->stopped ||
         is_possible(sieve->bounds, error->condition,
                     inference_work(sieve->bounds->inference) < sieve->work_limit);
}

// Lists may be shared, so a shorter one is a copy.
static void sift(Sieve *sieve, ErrorList *errors) {
  Model *model = sieve->model;
  sieve->kept.count = 0;
  for (uint32_t i = 0; i < errors->count; i++)
    if (can_happen(sieve, &errors->items[i]) &&
        !vector_push(model->budget, &sieve->kept, errors->items[i]))
      return;
  uint32_t count = (uint32_t)sieve->kept.count;
  if (count == errors->count)
    return;
  const ModelError *kept =
      count ? arena_copy(&model->arena, sieve->kept.items, count, sizeof *kept) : NULL;
  if (kept || !count)
    *errors = (ErrorList){kept, count};
}

void bounds_drop_errors(Model *model) {
  Sieve sieve = {.model = model};
  for (size_t i = 0; i < model->properties.count; i++)
    sift(&sieve, &model->properties.items[i].errors);
  for (size_t i = 0; i < model->fairness.count; i++)
    sift(&sieve, &model->fairness.items[i].errors);
  for (size_t i = 0; i < model->actions.count; i++)
    sift(&sieve, &model->actions.items[i].errors);
  vector_free(model->budget, &sieve.kept);
  bounds_free(sieve.bounds);
}
