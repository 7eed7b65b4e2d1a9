#include "local/pump.h"

#include "model/arithmetic.h"

enum { SHIFT_WORK = 10, MOST_WORK = 300000 };

// Sums of as many such amounts as a pump can meet, and these values, are far from overflow.
#define GREATEST_AMOUNT (INT64_C(1) << 40)
#define GREATEST_VALUE (INT64_C(1) << 60)

static bool only_adds(const ActionEffect *effect) {
  for (uint32_t i = 0; i < effect->shift_count; i++)
    if (effect->shifts[i].kind != SHIFT_ADD ||
        !range_has((Range){-GREATEST_AMOUNT, GREATEST_AMOUNT}, effect->shifts[i].amount))
      return false;
  return true;
}

// The action only adds. A sign of -1 undoes it.
static void shift_box(StateBox *box, uint32_t action, int64_t sign) {
  const ActionEffect *effect = &box->effects.of[action];
  for (uint32_t i = 0; i < effect->shift_count; i++) {
    Range *range = &box->slots[effect->shifts[i].slot];
    int64_t amount = sign * effect->shifts[i].amount;
    *range = arithmetic_range(TERM_ADD, *range, (Range){amount, amount});
  }
  box->graph->work += (Work)SHIFT_WORK * effect->shift_count;
  state_box_forget(box);
}

static Truth guard_truth(StateBox *box, uint32_t action) {
  return state_box_obstacle(box, action)
             ? TRUTH_FALSE
             : state_box_truth(box, box->graph->model->actions.items[action].guard);
}

static Truth truth_in_box(BoxPump *pump, Signed which);

static Truth next_in_box(BoxPump *pump, Signed goal) {
  StateBox *box = pump->box;
  bool steps = false;
  bool possible = false;
  for (uint32_t action = 0; action < box->graph->model->actions.count; action++) {
    Truth enabled = guard_truth(box, action);
    if (enabled == TRUTH_FALSE)
      continue;
    Truth after = TRUTH_UNKNOWN;
    if (enabled == TRUTH_TRUE && only_adds(&box->effects.of[action])) {
      shift_box(box, action, 1);
      after = truth_in_box(pump, goal);
      shift_box(box, action, -1);
    }
    if (after == TRUTH_TRUE)
      return after;
    steps = true;
    possible |= after == TRUTH_UNKNOWN;
  }
  return steps && !possible ? TRUTH_FALSE : TRUTH_UNKNOWN;
}

static Truth truth_in_box(BoxPump *pump, Signed which) {
  const Subgoal *subgoal = dependency_subgoal(pump->box->graph, which);
  if (dependency_work(pump->box->graph) > pump->deadline)
    return TRUTH_UNKNOWN;
  if (subgoal->kind == SUBGOAL_ATOM)
    return signed_truth(which, state_box_truth(pump->box, subgoal->enough[0]));
  if (subgoal->kind == SUBGOAL_NEXT)
    return signed_truth(which, next_in_box(pump, subgoal->goal));
  Truth goal = truth_in_box(pump, subgoal->goal);
  bool both = subgoal->kind == SUBGOAL_BOTH;
  if (goal == (both ? TRUTH_FALSE : TRUTH_TRUE))
    return signed_truth(which, goal);
  Truth hold = truth_in_box(pump, subgoal->hold);
  return signed_truth(which, hold == goal || (both && hold == TRUTH_FALSE) ? hold : TRUTH_UNKNOWN);
}

// Adds up the latest steps until together they take from no slot. Returns how many it added.
static uint32_t add_gains(BoxPump *pump, const uint32_t *actions, uint32_t count, bool *grows) {
  int64_t losers = 0;
  uint32_t length = 0;
  while (!*grows && length < count && only_adds(&pump->box->effects.of[actions[length]])) {
    const ActionEffect *effect = &pump->box->effects.of[actions[length++]];
    for (uint32_t i = 0; i < effect->shift_count; i++) {
      int64_t *gain = &pump->gains[effect->shifts[i].slot];
      losers -= *gain < 0;
      *gain += effect->shifts[i].amount;
      losers += *gain < 0;
    }
    pump->box->graph->work += (Work)SHIFT_WORK * effect->shift_count;
    *grows = !losers;
  }
  return length;
}

// The steps then lead from the box into it again.
static bool open_box(BoxPump *pump, StateId state) {
  StateBox *box = pump->box;
  const Model *model = box->graph->model;
  state_box_set(box, state);
  for (uint32_t slot = 0; slot < model_slot_count(model); slot++) {
    if (!range_has((Range){-GREATEST_VALUE, GREATEST_VALUE}, box->slots[slot].lo) ||
        (pump->gains[slot] && terms_slot_range(model->terms, slot).hi != INT64_MAX))
      return false;
    if (pump->gains[slot])
      box->slots[slot].hi = INT64_MAX;
  }
  return true;
}

bool pump_holds(BoxPump *pump, Signed hold, StateId state, const uint32_t *actions,
                uint32_t count) {
  StateBox *box = pump->box;
  size_t slots = model_slot_count(box->graph->model) + 1;
  if (!pump->gains && !(pump->gains = arena_alloc(&box->effects.arena, slots, sizeof(int64_t))))
    return false;
  bool holds = false;
  uint32_t length = add_gains(pump, actions, count, &holds);
  holds = holds && open_box(pump, state);
  pump->deadline = dependency_work(box->graph) + MOST_WORK;
  while (length--) {
    const ActionEffect *effect = &box->effects.of[actions[length]];
    for (uint32_t i = 0; i < effect->shift_count; i++)
      pump->gains[effect->shifts[i].slot] = 0;
    holds = holds && guard_truth(box, actions[length]) == TRUTH_TRUE &&
            truth_in_box(pump, hold) == TRUTH_TRUE;
    if (holds)
      shift_box(box, actions[length], 1);
  }
  return holds;
}
