#include "check/spread.h"

#include "check/inquiry.h"
#include "check/search.h"

#include <assert.h>

#define NO_GRAPH "tense-mpi keeps no state graph"
#define TRY_ALONE "; try `tense check`."

static const char *reason_of(const Plan *plan, const PlanGoal *goal) {
  if (goal->root != NO_STATE)
    return "tense-mpi searches only from the initial states" TRY_ALONE;
  if (plan->tests_fairness)
    return "Under `fair e` it takes the state graph to tell which paths count" TRY_ALONE;
  return "This formula needs the state graph" TRY_ALONE;
}

// Returns whether anything was taken out.
static bool drop_labelling(Model *model, Plan *plan) {
  bool dropped = plan->tests_fairness;
  size_t kept = 0;
  for (size_t i = 0; i < plan->goals.count; i++) {
    PlanGoal goal = plan->goals.items[i];
    if (goal.method == METHOD_LABEL && !plan_without_edges(plan, model, &goal))
      goal.verdict->note = reason_of(plan, &goal);
    else
      plan->goals.items[kept++] = goal;
  }
  dropped = dropped || kept < plan->goals.count;
  plan->goals.count = kept;
  plan->needs_edges = plan->needs_actions = plan->tests_fairness = false;
  return dropped;
}

static bool leaves_goals(const Plan *plan) {
  for (size_t i = 0; i < plan->goals.count; i++)
    if (plan->goals.items[i].verdict->holds == TRUTH_UNKNOWN)
      return true;
  return false;
}

// An initial state without a fair path is a model error, so under `fair e` no run is finished.
void spread_search(Model *model, const CheckOptions *options, Plan *plan, Result *result) {
  assert(options->no_reduce);
  const char *obstacle = plan->tests_fairness ? NO_GRAPH
                             ", so it cannot tell whether each start has a fair path"
                                              : NO_GRAPH;
  bool dropped = drop_labelling(model, plan);
  if (budget_spent(model->budget)) // a refusal may have lost a watch
    result->cut_short = budget_obstacle(model->budget);
  else if (!plan->roots.count)
    search_run(model, options, plan, EXTENT_NEEDED, result);
  if ((dropped || leaves_goals(plan)) && !result->cut_short)
    result->cut_short = result->error ? space_obstacle(model->budget, SPACE_ERROR) : obstacle;
}
