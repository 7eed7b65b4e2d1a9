#include "prove/fair_start.h"

#include "check/search.h"

enum { MOST_STARTS = 1 << 16, MOST_WORK = 50000000 };

// The search counts its work only once it has listed all the starts.
static bool has_few_starts(const Model *model) {
  double starts = 1;
  for (size_t i = 0; i < model->free_slots.count; i++) {
    Range range = terms_slot_range(model->terms, model->free_slots.items[i]);
    starts *= (double)range.hi - (double)range.lo + 1;
  }
  return starts <= MOST_STARTS;
}

// Not by check_model, which would drop errors from the model that a certificate must state.
static Result *search(Model *model) {
  Result *found = has_few_starts(model) ? result_new(model) : NULL;
  if (!found)
    return NULL;
  Plan plan;
  if (plan_make(&plan, model, found, SUBJECT_INITIAL, false))
    search_run(model, &(CheckOptions){.threads = 1, .no_reduce = true, .work = MOST_WORK}, &plan,
               EXTENT_NEEDED, found);
  else
    g_clear_pointer(&found, result_free);
  plan_clear(&plan, model->budget);
  return found;
}

static bool adopt_error(Result *result, ReachedError error) {
  error.message = arena_printf(&result->arena, "%s", error.message);
  error.trace = error.trace ? trace_copy(error.trace, result->model, &result->arena) : NULL;
  result->error = error.message ? arena_copy(&result->arena, &error, 1, sizeof error) : NULL;
  return result->error;
}

bool fair_start_settle(Model *model, Result *result) {
  Result *found = search(model);
  bool told = found && !found->cut_short;
  if (found && found->fault)
    result_fault(result, "the search for fair paths failed", found->fault);
  else if (found && found->error)
    told = adopt_error(result, *found->error);
  result_free(found);
  return told;
}
