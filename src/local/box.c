#include "local/box.h"

#include "model/interval.h"

enum { SLOT_WORK = 2, ACTION_WORK = 8, TERM_WORK = 30 };

bool state_box_init(StateBox *box, Dependencies *graph) {
  *box = (StateBox){graph, .cone.terms = graph->model->terms};
  size_t slots = model_slot_count(graph->model) + 1;
  bool ready = effects_find(&box->effects, graph->model) &&
               (box->values = arena_alloc(&box->effects.arena, slots, sizeof *box->values)) &&
               (box->slots = arena_alloc(&box->effects.arena, slots, sizeof *box->slots));
  graph->work += box->effects.work;
  return ready;
}

void state_box_clear(StateBox *box) {
  effects_clear(&box->effects);
  cone_clear(&box->cone);
  vector_free(box->graph->model->budget, &box->ranges);
}

void state_box_set(StateBox *box, StateId state) {
  uint32_t slots = model_slot_count(box->graph->model);
  atlas_values(box->graph->atlas, state, box->values);
  for (uint32_t slot = 0; slot < slots; slot++)
    box->slots[slot] = (Range){box->values[slot], box->values[slot]};
  box->graph->work += (Work)SLOT_WORK * slots;
  state_box_forget(box);
}

const SlotDemand *state_box_obstacle(const StateBox *box, uint32_t action) {
  const ActionEffect *effect = &box->effects.of[action];
  box->graph->work += ACTION_WORK + effect->demand_count;
  for (uint32_t i = 0; i < effect->demand_count; i++)
    if (range_is_empty(range_meet(box->slots[effect->demands[i].slot], effect->demands[i].range)))
      return &effect->demands[i];
  return NULL;
}

Truth state_box_truth(StateBox *box, Term condition) {
  Cone *cone = &box->cone;
  size_t known = cone->order.count;
  if (!cone_add(cone, condition) ||
      !vector_reserve(box->graph->model->budget, &box->ranges, cone->order.count)) {
    state_box_forget(box);
    return TRUTH_UNKNOWN;
  }
  interval_evaluate(cone, known, cone->order.count, box->slots, box->ranges.items);
  box->graph->work += TERM_WORK * (1 + cone->order.count - known);
  Range range = box->ranges.items[cone_position(cone, condition)];
  return range.lo == 1 ? TRUTH_TRUE : range.hi == 0 ? TRUTH_FALSE : TRUTH_UNKNOWN;
}
