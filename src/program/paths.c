#include "program/paths.h"

#include "program/conclude.h"
#include "program/count.h"
#include "program/unfold.h"

void paths_note_budget(Paths *paths) {
  if (!paths->stopped && budget_state(paths->model->budget) != BUDGET_LEFT)
    paths->stopped = budget_obstacle(paths->model->budget);
}

void paths_explore(Paths *paths, Model *model, PathOptions options) {
  Budget *budget = model->budget;
  *paths = (Paths){.model = model,
                   .arena = {.budget = budget},
                   .options = options,
                   .failure_ends = g_hash_table_new(NULL, NULL),
                   .finite = true};
  for (uint32_t i = 0; i < model->flow->input_count; i++)
    paths->finite &= range_is_bounded(terms_slot_range(model->terms, i));
  paths->in_doubt = arena_alloc(&paths->arena, model->properties.count + 1, sizeof(bool));
  Finder *finder = paths->in_doubt ? finder_new(model, options.patient) : NULL;
  budget_hold_back_time(budget);
  if (finder)
    unfold_paths(paths, finder);
  paths_note_budget(paths);
  budget_release_time(budget);
  budget_recover_memory(budget);
  if (finder)
    conclude_paths(paths, finder);
  finder_free(finder);
  if (paths->finite && !paths->stopped)
    count_inputs(paths);
}

void paths_clear(Paths *paths) {
  Budget *budget = paths->model->budget;
  vector_free(budget, &paths->forks);
  vector_free(budget, &paths->paths);
  vector_free(budget, &paths->order);
  vector_free(budget, &paths->failures);
  g_hash_table_unref(paths->failure_ends);
  arena_clear(&paths->arena);
}

static bool has_path(const Paths *paths, PathEnd end) {
  return paths->ends >> end & 1;
}

bool paths_are_complete(const Paths *paths) {
  return paths->ends < 1U << PATH_TOO_DEEP && !paths->capped && !paths->weary && !paths->stopped &&
         !paths->unconfirmed && !paths->fault;
}

bool paths_miss_the_exit(const Paths *paths) {
  return !has_path(paths, PATH_RETURNS) && !has_path(paths, PATH_FAILS) &&
         paths_are_complete(paths);
}

// An error belongs to one statement or one property.
static void *key_of(const Property *property, const ModelError *error) {
  return error ? (void *)error : (void *)property;
}

PathFailure *paths_failure(const Paths *paths, const Property *property, const ModelError *error) {
  size_t end = GPOINTER_TO_SIZE(g_hash_table_lookup(paths->failure_ends, key_of(property, error)));
  return end ? &paths->failures.items[end - 1] : NULL;
}

void paths_add_failure(Paths *paths, PathFailure failure) {
  if (vector_push(paths->model->budget, &paths->failures, failure))
    g_hash_table_insert(paths->failure_ends, key_of(failure.property, failure.error),
                        GSIZE_TO_POINTER(paths->failures.count));
  else
    paths_note_budget(paths);
}

// Nothing holds for want of runs.
Truth paths_verdict(const Paths *paths, const Property *property) {
  if (paths_failure(paths, property, NULL))
    return TRUTH_FALSE;
  for (uint32_t i = 0; i < property->errors.count; i++)
    if (paths_failure(paths, property, &property->errors.items[i]))
      return TRUTH_UNKNOWN;
  return paths_are_complete(paths) && has_path(paths, PATH_RETURNS) &&
                 !paths->in_doubt[property - paths->model->properties.items]
             ? TRUTH_TRUE
             : TRUTH_UNKNOWN;
}

Truth paths_conclusion(const Paths *paths) {
  if (paths->failures.count || paths_miss_the_exit(paths))
    return TRUTH_FALSE;
  if (!paths_are_complete(paths))
    return TRUTH_UNKNOWN;
  for (size_t i = 0; i < paths->model->properties.count; i++)
    if (paths->in_doubt[i])
      return TRUTH_UNKNOWN;
  return TRUTH_TRUE;
}
