#include "local/search.h"

#include "local/task.h"

#include <assert.h>

enum {
  STEP_WORK = 200,
  EDGE_WORK = 5,
  MOST_ASKED = 512, // successors, in one question
};

LocalSearch *local_search_new(Dependencies *graph, uint32_t seed) {
  LocalSearch *search = budget_alloc(graph->model->budget, 1, sizeof *search);
  if (!search)
    return NULL;
  search->graph = graph;
  search->random = g_rand_new_with_seed(seed);
  for (size_t i = 0; i < MOST_SUBGOAL_HEIGHT; i++)
    search->forays[i].region.graph = graph;
  if (!local_oracle_init(&search->oracle, graph))
    g_clear_pointer(&search, local_search_free);
  return search;
}

void local_search_free(LocalSearch *search) {
  if (!search)
    return;
  Budget *budget = search->graph->model->budget;
  for (size_t i = 0; i < MOST_SUBGOAL_HEIGHT; i++) {
    vector_free(budget, &search->tasks[i].sources);
    vector_free(budget, &search->tasks[i].asked);
    vector_free(budget, &search->tasks[i].askers);
    foray_clear(&search->forays[i]);
  }
  vector_free(budget, &search->successors);
  local_oracle_clear(&search->oracle);
  g_rand_free(search->random);
  budget_free(budget, search);
}

static LocalStep both_begin, next_begin;

bool local_ask(LocalSearch *search, Signed which, const IndexVector *states, Work share) {
  static LocalStep *const beginnings[] = {[SUBGOAL_BOTH] = both_begin,
                                          [SUBGOAL_NEXT] = next_begin,
                                          [SUBGOAL_UNTIL] = local_begin_until,
                                          [SUBGOAL_WEAK_UNTIL] = local_begin_until};
  Subgoal *subgoal = dependency_subgoal(search->graph, which);
  if (which <= SIGNED_FALSE)
    return true;
  if (!dependency_glance(search->graph, subgoal, states))
    return false;
  if (subgoal->kind == SUBGOAL_ATOM)
    return true;
  assert(search->height < MOST_SUBGOAL_HEIGHT);
  LocalTask *task = &search->tasks[search->height];
  task->step = beginnings[subgoal->kind];
  task->subgoal = subgoal;
  task->deadline = dependency_work(search->graph) + share;
  task->forays = search->height ? task[-1].forays : 0;
  task->sources.count = 0;
  for (size_t i = 0; i < states->count; i++)
    if (local_is_open(task, states->items[i]) &&
        !local_append(search, &task->sources, states->items[i]))
      return false;
  search->height += task->sources.count > 0;
  return true;
}

bool local_look_ahead(LocalSearch *search, const IndexVector *states, Subgoal *subgoal) {
  Dependencies *graph = search->graph;
  IndexVector *successors = &search->successors;
  if (!atlas_expand(graph->atlas, states->items, (uint32_t)states->count))
    return false;
  successors->count = 0;
  for (size_t i = 0; i < states->count; i++) {
    AtlasRow row = atlas_edges(graph->atlas, states->items[i]);
    if (!vector_reserve(graph->model->budget, successors, successors->count + row.count))
      return false;
    for (uint32_t at = 0; at < row.count; at++)
      successors->items[successors->count++] = row.targets[at];
  }
  return dependency_glance(graph, subgoal, successors);
}

Truth local_some_successor(const LocalSearch *search, Signed which, StateId state) {
  AtlasRow row = atlas_edges(search->graph->atlas, state);
  Truth best = TRUTH_FALSE;
  search->graph->work += (Work)EDGE_WORK * row.count;
  for (uint32_t i = 0; i < row.count && best != TRUTH_TRUE; i++) {
    Truth truth = dependency_truth(search->graph, which, row.targets[i]);
    best = truth == TRUTH_FALSE ? best : truth;
  }
  return best;
}

static bool both_end(LocalSearch *search, LocalTask *task) {
  for (size_t i = 0; i < task->sources.count; i++) {
    StateId state = task->sources.items[i];
    Truth hold = dependency_truth(search->graph, task->subgoal->hold, state);
    Truth goal = dependency_truth(search->graph, task->subgoal->goal, state);
    if (hold == goal || hold == TRUTH_FALSE || goal == TRUTH_FALSE)
      subgoal_settle(task->subgoal, state, hold == goal ? hold : TRUTH_FALSE);
  }
  task->step = NULL;
  return true;
}

static Signed both_operand(const LocalTask *task, bool first) {
  return first == task->goal_first ? task->subgoal->goal : task->subgoal->hold;
}

static bool both_continue(LocalSearch *search, LocalTask *task) {
  task->asked.count = 0;
  for (size_t i = 0; i < task->sources.count; i++) {
    StateId state = task->sources.items[i];
    if (dependency_truth(search->graph, both_operand(task, true), state) != TRUTH_FALSE &&
        !local_append(search, &task->asked, state))
      return false;
  }
  task->step = both_end;
  return local_ask(search, both_operand(task, false), &task->asked, local_work_left(search, task));
}

static bool both_begin(LocalSearch *search, LocalTask *task) {
  uint32_t hold = dependency_subgoal(search->graph, task->subgoal->hold)->height;
  uint32_t goal = dependency_subgoal(search->graph, task->subgoal->goal)->height;
  task->goal_first = local_draw(search, hold + goal) < hold;
  task->step = both_continue;
  return local_ask(search, both_operand(task, true), &task->sources,
                   local_work_left(search, task) / 2);
}

static bool next_end(LocalSearch *search, LocalTask *task) {
  for (size_t i = 0; i < task->sources.count; i++) {
    StateId state = task->sources.items[i];
    if (local_is_open(task, state))
      subgoal_settle(task->subgoal, state,
                     local_some_successor(search, task->subgoal->goal, state));
  }
  task->step = NULL;
  return true;
}

static bool next_gather(LocalSearch *search, LocalTask *task) {
  task->asked.count = task->askers.count = 0;
  while (task->rank < task->widest && task->asked.count < task->span) {
    StateId state = task->sources.items[task->cursor];
    AtlasRow row = atlas_edges(search->graph->atlas, state);
    search->graph->work += EDGE_WORK;
    if (task->rank < row.count && local_is_open(task, state)) {
      StateId target = row.targets[(task->rank + task->offset) % row.count];
      if (dependency_truth(search->graph, task->subgoal->goal, target) != TRUTH_FALSE &&
          (!local_append(search, &task->asked, target) ||
           !local_append(search, &task->askers, state)))
        return false;
    }
    task->cursor = (task->cursor + 1) % task->sources.count;
    task->rank += !task->cursor;
  }
  return true;
}

static bool next_continue(LocalSearch *search, LocalTask *task) {
  Signed goal = task->subgoal->goal;
  for (size_t i = 0; i < task->asked.count; i++)
    if (dependency_truth(search->graph, goal, task->asked.items[i]) == TRUTH_TRUE)
      subgoal_settle(task->subgoal, task->askers.items[i], TRUTH_TRUE);
  Work left = local_work_left(search, task);
  if (task->rank == task->widest || (!left && task->asked.count))
    return next_end(search, task);
  if (!next_gather(search, task))
    return false;
  task->span = MIN(4 * task->span, MOST_ASKED);
  return local_ask(search, goal, &task->asked, task->rank < task->widest ? left / 2 : left);
}

static bool next_begin(LocalSearch *search, LocalTask *task) {
  Signed goal = task->subgoal->goal;
  if (!local_look_ahead(search, &task->sources, dependency_subgoal(search->graph, goal)))
    return false;
  next_end(search, task);
  task->asked.count = task->cursor = task->rank = task->widest = 0;
  for (size_t i = 0; i < task->sources.count; i++)
    if (local_is_open(task, task->sources.items[i]))
      task->widest =
          MAX(task->widest, atlas_edges(search->graph->atlas, task->sources.items[i]).count);
  task->offset = local_draw(search, INT32_MAX);
  task->span = (uint32_t)task->sources.count;
  task->step = next_continue;
  return true;
}

bool local_search_begin(LocalSearch *search, Signed which, const IndexVector *states, Work share) {
  search->height = 0;
  return local_ask(search, which, states, share);
}

bool local_search_run(LocalSearch *search, Work limit) {
  while (search->height && dependency_work(search->graph) < limit) {
    LocalTask *task = &search->tasks[search->height - 1];
    search->graph->work += STEP_WORK;
    if (!task->step)
      search->height--;
    else if (!task->step(search, task))
      return false;
  }
  return true;
}

bool local_search_is_over(const LocalSearch *search) {
  return !search->height;
}
