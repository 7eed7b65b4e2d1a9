#include "local/horizon.h"

#include <string.h>

enum { SHIFT_WORK = 5 };

typedef struct HorizonOutlook {
  uint64_t moment;
  Truth truth;
} HorizonOutlook;

void horizon_clear(Horizon *horizon) {
  Budget *budget = horizon->box->graph->model->budget;
  vector_free(budget, &horizon->waiting);
  vector_free(budget, &horizon->next);
  vector_free(budget, &horizon->outlooks);
}

static void link_action(Horizon *horizon, uint32_t *list, uint32_t action) {
  horizon->next.items[action] = *list;
  *list = action + 1;
}

static uint32_t unlink_action(Horizon *horizon, uint32_t *list) {
  uint32_t action = *list - 1;
  *list = horizon->next.items[action];
  return action;
}

// The result does not depend on how wide the slot is, so no action has to be tried again.
static void widen(Horizon *horizon, const SlotShift *shift) {
  Range *range = &horizon->box->slots[shift->slot];
  Range wider = range_hull(*range, shift->after);
  if (shift->kind == SHIFT_ADD) {
    wider.lo = shift->amount < 0 ? wider.lo : range->lo;
    wider.hi = shift->amount > 0 ? wider.hi : range->hi;
  }
  if (range_covers(*range, wider))
    return;
  *range = wider;
  while (horizon->waiting.items[shift->slot])
    link_action(horizon, &horizon->due,
                unlink_action(horizon, &horizon->waiting.items[shift->slot]));
}

static void try_action(Horizon *horizon, uint32_t action) {
  const SlotDemand *obstacle = state_box_obstacle(horizon->box, action);
  if (obstacle) {
    link_action(horizon, &horizon->waiting.items[obstacle->slot], action);
    return;
  }
  const ActionEffect *effect = &horizon->box->effects.of[action];
  horizon->box->graph->work += (Work)SHIFT_WORK * effect->shift_count;
  for (uint32_t i = 0; i < effect->shift_count; i++)
    widen(horizon, &effect->shifts[i]);
}

static Truth lasting_truth(Horizon *horizon, Signed which);

static Truth work_out(Horizon *horizon, const Subgoal *subgoal) {
  if (subgoal->kind == SUBGOAL_ATOM)
    return state_box_truth(horizon->box, subgoal->enough[0]);
  Truth goal = lasting_truth(horizon, subgoal->goal);
  Truth settling = subgoal->kind == SUBGOAL_BOTH ? TRUTH_FALSE : TRUTH_TRUE;
  if (subgoal->kind == SUBGOAL_NEXT || subgoal->kind == SUBGOAL_UNTIL || goal == settling)
    return goal;
  Truth hold = lasting_truth(horizon, subgoal->hold);
  return hold == settling || hold == goal ? hold : TRUTH_UNKNOWN;
}

static Truth lasting_truth(Horizon *horizon, Signed which) {
  HorizonOutlook *outlook = &horizon->outlooks.items[which / 2];
  if (outlook->moment != horizon->moment)
    *outlook = (HorizonOutlook){horizon->moment,
                                work_out(horizon, dependency_subgoal(horizon->box->graph, which))};
  return signed_truth(which, outlook->truth);
}

Truth horizon_truth(Horizon *horizon, const Subgoal *subgoal, StateId state) {
  const Model *model = horizon->box->graph->model;
  size_t slots = model_slot_count(model) + 1;
  if (!vector_reserve(model->budget, &horizon->outlooks, horizon->box->graph->subgoals.count) ||
      !vector_reserve(model->budget, &horizon->next, model->actions.count) ||
      !vector_reserve(model->budget, &horizon->waiting, slots))
    return TRUTH_UNKNOWN;
  memset(horizon->waiting.items, 0, slots * sizeof *horizon->waiting.items);
  state_box_set(horizon->box, state);
  for (uint32_t action = 0; action < model->actions.count; action++) {
    try_action(horizon, action);
    while (horizon->due)
      try_action(horizon, unlink_action(horizon, &horizon->due));
  }
  horizon->moment++;
  return work_out(horizon, subgoal);
}
