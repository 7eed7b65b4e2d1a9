#include "check/footing.h"

#include "check/temporal.h"

typedef struct Patch {
  const Inquiry *inquiry;
  Arena arena;
  uint32_t slots;
  VECTOR(const int64_t *) states;
} Patch;

static bool add_state(Patch *patch, const int64_t *state) {
  return state && patch->states.count * patch->slots <= 2 * (size_t)MOST_FOOTING_VALUES &&
         vector_push(patch->arena.budget, &patch->states, state);
}

static bool add_roots(Patch *patch, uint32_t roots) {
  for (StateId root = 0; root < roots; root++) {
    int64_t *values = arena_alloc(&patch->arena, patch->slots, sizeof *values);
    if (!add_state(patch, values))
      return false;
    space_values(patch->inquiry->space, root, values);
  }
  return true;
}

static bool add_trace(Patch *patch, const Trace *trace) {
  Stepper *stepper = patch->inquiry->stepper;
  stepper_set(stepper, trace->start);
  for (uint32_t step = 0; step < trace->length; step++) {
    uint32_t action = trace->actions[step];
    if (action != NO_ACTION &&
        (stepper_fire(stepper, &patch->inquiry->model->actions.items[action]) != STEP_DONE ||
         !add_state(patch, arena_copy(&patch->arena, stepper_state(stepper), patch->slots,
                                      sizeof(int64_t)))))
      return false;
  }
  return true;
}

static bool add_reply(Patch *patch, const Response *reply) {
  for (size_t i = 0; i < reply->footing.count; i++)
    if (!add_state(patch, reply->footing.values + i * patch->slots))
      return false;
  return !reply->trace || add_trace(patch, reply->trace);
}

static void label_patch(const Patch *patch, PlanGoal goal, uint32_t roots) {
  goal.early[false] = goal.early[true] = true;
  Plan plan = {.goals = {.items = &goal, .count = 1},
               .needs_actions = patch->inquiry->plan->needs_actions};
  Inquiry inquiry = *patch->inquiry;
  inquiry.plan = &plan;
  inquiry.space = space_new(inquiry.model, &(SpaceOptions){.threads = 1,
                                                           .keep_edges = true,
                                                           .keep_actions = plan.needs_actions,
                                                           .roots = patch->states.items,
                                                           .root_count = patch->states.count,
                                                           .origin_count = roots});
  SpaceStatus status = inquiry.space ? space_explore(inquiry.space, 0) : SPACE_EXHAUSTED;
  if (status == SPACE_PAUSED || status == SPACE_COMPLETE) {
    Temporal temporal;
    temporal_init(&temporal, &inquiry);
    temporal_decide(&temporal, space_graph(inquiry.space));
    temporal_clear(&temporal);
  }
  space_free(inquiry.space);
}

void footing_decide(const Inquiry *inquiry, const PlanGoal *goal, const Agenda *agenda,
                    const IndexVector *queries) {
  Budget *budget = inquiry->model->budget;
  Patch patch = {inquiry, {.budget = budget}, .slots = model_slot_count(inquiry->model)};
  uint32_t roots = space_graph(inquiry->space)->roots;
  bool gathered = add_roots(&patch, roots);
  for (size_t i = 0; i < queries->count && gathered; i++)
    gathered = add_reply(&patch, &agenda->queries.items[queries->items[i]].reply);
  if (gathered)
    label_patch(&patch, *goal, roots);
  vector_free(budget, &patch.states);
  arena_clear(&patch.arena);
  budget_recover_memory(budget);
}
