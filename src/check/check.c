#include "check/check.h"

#include "base/machine.h"
#include "check/classify.h"
#include "check/evidence.h"
#include "check/search.h"
#include "check/spread.h"
#include "check/subject.h"
#include "model/bounds.h"

// Threads that a small budget could not keep busy are not started: their stacks might not fit.
enum { MEMORY_FOR_A_THREAD = 16 << 20 };

// Each of these that the user grants adds its usual share of states to an unbounded net's search.
enum { PATIENT_SECONDS = 5, PATIENT_BYTES = 1 << 30 };

CheckOptions check_options(const Budget *budget, unsigned threads, size_t memory, double seconds) {
  size_t wanted = threads ? threads : machine_threads();
  return (CheckOptions){.threads = (unsigned)CLAMP(budget->limit / MEMORY_FOR_A_THREAD, 1, wanted),
                        .patience = 1 + seconds / PATIENT_SECONDS + (double)memory / PATIENT_BYTES};
}

static Logic property_logic(const Model *model, const Property *property) {
  if (property->kind == PROPERTY_FORMULA)
    return formula_logic(model->formulas, property->formula);
  return property->kind == PROPERTY_BOUND ? LOGIC_BOUND : LOGIC_INVARIANT;
}

static bool add_verdicts(Result *result) {
  const Model *model = result->model;
  result->verdicts = arena_alloc(&result->arena, model->properties.count, sizeof(Verdict));
  if (!result->verdicts)
    return false;
  for (size_t i = 0; i < model->properties.count; i++) {
    const Property *property = &model->properties.items[i];
    if (property->kind != PROPERTY_CANDIDATE)
      result->verdicts[result->verdict_count++] =
          (Verdict){.property = property, .logic = property_logic(model, property)};
  }
  return true;
}

static bool has_subject(const Result *result, Subject subject) {
  for (uint32_t i = 0; i < result->verdict_count; i++)
    if (result->verdicts[i].property->subject == subject)
      return true;
  return false;
}

static void check_subject(Model *model, const CheckOptions *options, Result *result,
                          Subject subject) {
  Plan plan;
  if (!plan_make(&plan, model, result, subject, model->flow && !options->any_end))
    result->cut_short = budget_obstacle(model->budget);
  else if (options->ranks)
    spread_search(model, options, &plan, result);
  else
    search_run(model, options, &plan, EXTENT_NEEDED, result);
  plan_clear(&plan, model->budget);
}

Result *check_blank_result(const Model *model) {
  Result *result = result_new(model);
  if (result && add_verdicts(result))
    return result;
  result_free(result);
  return NULL;
}

Result *check_model(Model *model, const CheckOptions *options) {
  bounds_drop_errors(model);
  Result *result = check_blank_result(model);
  if (!result)
    return NULL;
  const ReachedError *on_path =
      has_subject(result, SUBJECT_PATH) ? subject_decide_paths(model, result) : NULL;
  check_subject(model, options, result, SUBJECT_INITIAL);
  if (!result->error) // the search finds a shorter way to an error, if it is reachable
    result->error = on_path;
  bool has_states = has_subject(result, SUBJECT_STATE) && !result->fault;
  if (has_states && result->error)
    result->cut_short = space_obstacle(model->budget, SPACE_ERROR);
  else if (has_states)
    check_subject(model, options, result, SUBJECT_STATE);
  evidence_conclude(model, result);
  return result;
}

static Result *count_states(Model *model, const CheckOptions *options, bool classify) {
  bounds_drop_errors(model);
  Result *result = result_new(model);
  if (!result)
    return NULL;
  result->has_tokens = model->kind == MODEL_NET;
  if (classify)
    classify_net(model, options, result);
  else
    search_run(model, options, &(Plan){0}, EXTENT_WHOLE, result);
  return result;
}

Result *explore_model(Model *model, const CheckOptions *options) {
  return count_states(model, options, false);
}

Result *classify_model(Model *model, const CheckOptions *options) {
  return count_states(model, options, model->kind == MODEL_NET);
}
