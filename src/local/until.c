// A task for an until goes round: it visits a batch, asks about `hold` and then `goal` there, and
// moves on to the next batch.
#include "local/task.h"

enum {
  LEAST_STAKE_BITS = 11,
  STAKE_GROWTH = 16,
  PATIENT_WORK = 1000000,
  FIRST_SETTLING = 8, // visits
};

static const ForayStyle styles[] = {
    {.depth = 2},
    {.guided = true, .depth = 64},
    {.guided = true, .newest = true, .depth = 256},
    {.dives = true, .steady = true, .newest = true, .depth = 256},
    {.dives = true, .steady = true, .scatter = true, .depth = 128},
    {.dives = true, .scatter = true, .depth = 512},
    {.dives = true, .steady = true, .guided = true, .newest = true, .depth = 256},
    {.dives = true, .guided = true, .depth = 256},
    {.dives = true, .curious = true, .newest = true, .depth = 512},
    {.dives = true, .curious = true, .guided = true, .newest = true, .depth = 256},
};

static bool is_atom(const LocalSearch *search, Signed which) {
  return dependency_subgoal(search->graph, which)->kind == SUBGOAL_ATOM;
}

static Foray *foray_of(LocalSearch *search, const LocalTask *task) {
  return &search->forays[task->forays - 1];
}

static StateId lane_state(const Foray *foray, size_t lane) {
  return foray->region.members.items[foray->lanes.items[lane].member].state;
}

static bool ask_operand(LocalSearch *search, LocalTask *task, Signed which) {
  Work share = MIN(task->stake * task->asked.count, local_work_left(search, task) / 2);
  return local_ask(search, which, &task->asked, share);
}

static LocalStep until_visit;

// The region has been settled, and its pool is empty. What is still open may wait for operands,
// which get another chance with more work.
static bool until_retry(LocalSearch *search, LocalTask *task) {
  Foray *foray = foray_of(search, task);
  bool again = task->stride > 1 || task->stake < local_work_left(search, task);
  task->stride = 1;
  task->stake = MIN(task->stake * STAKE_GROWTH, local_work_left(search, task));
  if (!foray_regroup(foray, again))
    return false;
  foray_move(foray);
  return true;
}

// Fixpoints take time in proportion to the region, so they wait until it has doubled.
static bool until_move(LocalSearch *search, LocalTask *task) {
  Foray *foray = foray_of(search, task);
  Region *region = &foray->region;
  bool late = !local_work_left(search, task);
  bool due = late || foray->visits >= task->next_settling;
  task->step = NULL;
  if (!due)
    foray_move(foray);
  if (due || !foray->lanes.count) {
    task->next_settling = 2 * foray->visits;
    if (!region_settle(region))
      return false;
    if (late || !region->open_sources)
      return true;
    if (region->open_sources < task->grouped_sources && !foray_regroup(foray, false))
      return false;
    task->grouped_sources = region->open_sources;
    foray_move(foray);
  }
  if (!foray->lanes.count && !until_retry(search, task))
    return false;
  task->step = foray->lanes.count ? until_visit : NULL;
  return true;
}

static bool until_extend(LocalSearch *search, LocalTask *task) {
  Foray *foray = foray_of(search, task);
  for (size_t i = 0; i < foray->lanes.count; i++) {
    StateId state = lane_state(foray, i);
    Truth goal = dependency_goal(search->graph, task->subgoal, state);
    if (local_is_open(task, state) &&
        (goal == TRUTH_TRUE ||
         (goal == TRUTH_FALSE && dependency_hold(search->graph, task->subgoal, state) == goal)))
      region_decide(&foray->region, foray->lanes.items[i].member, goal);
  }
  if (task->consults)
    local_oracle_consult(&search->oracle, foray, dependency_work(search->graph) - task->credited);
  task->credited = dependency_work(search->graph);
  task->step = foray->region.open_sources ? until_move : NULL;
  return !task->step || foray_extend(foray);
}

static bool until_try_goal(LocalSearch *search, LocalTask *task) {
  Foray *foray = foray_of(search, task);
  Dependencies *graph = search->graph;
  Signed self = 2 * (Signed)(task->subgoal - graph->subgoals.items);
  bool due = task->batches++ % task->stride == 0;
  task->asked.count = 0;
  for (size_t i = 0; i < foray->lanes.count; i++) {
    StateId state = lane_state(foray, i);
    if (!local_is_open(task, state))
      continue;
    Truth hold = dependency_hold(graph, task->subgoal, state);
    bool dead = atlas_edges(graph->atlas, state).actions[0] == NO_ACTION;
    Truth onward = dead && task->subgoal->kind == SUBGOAL_WEAK_UNTIL
                       ? TRUTH_TRUE
                       : local_some_successor(search, self, state);
    if (hold == TRUTH_TRUE && onward == TRUTH_TRUE)
      region_decide(&foray->region, foray->lanes.items[i].member, TRUTH_TRUE);
    else if ((due || dead || hold == TRUTH_FALSE || onward == TRUTH_FALSE) &&
             !local_append(search, &task->asked, state))
      return false;
  }
  task->step = foray->region.open_sources ? until_extend : NULL;
  return !task->step || is_atom(search, task->subgoal->goal) ||
         ask_operand(search, task, task->subgoal->goal);
}

static bool until_visit(LocalSearch *search, LocalTask *task) {
  Foray *foray = foray_of(search, task);
  task->asked.count = 0;
  for (size_t i = 0; i < foray->lanes.count; i++)
    if (!local_append(search, &task->asked, lane_state(foray, i)))
      return false;
  task->step = until_try_goal;
  return local_look_ahead(search, &task->asked, task->subgoal) &&
         (task->subgoal->height == 1 || ask_operand(search, task, task->subgoal->hold));
}

bool local_begin_until(LocalSearch *search, LocalTask *task) {
  uint32_t bits = g_bit_storage(local_work_left(search, task) >> LEAST_STAKE_BITS);
  ForayStyle style = styles[local_draw(search, G_N_ELEMENTS(styles))];
  task->stake =
      (Work)1 << (LEAST_STAKE_BITS + MAX(local_draw(search, bits), local_draw(search, bits)));
  task->stride =
      style.dives && !is_atom(search, task->subgoal->goal) ? 1U << 2 * local_draw(search, 4) : 1;
  task->batches = 0;
  task->credited = dependency_work(search->graph);
  task->next_settling = MAX(FIRST_SETTLING, 2 * task->sources.count);
  // The oracle's findings have no trace, so an outermost search first looks for one.
  task->consults = task->forays++ || local_work_left(search, task) >= PATIENT_WORK;
  task->step = until_visit;
  Foray *foray = foray_of(search, task);
  if (!foray_begin(foray, task->subgoal, &task->sources, style, g_rand_int(search->random)))
    return false;
  task->grouped_sources = foray->region.sources;
  return true;
}
