#include "smt/firing.h"

#include "model/arithmetic.h"

Z3_ast firing_error(SmtFrame *frame, ErrorList errors) {
  Smt *smt = encoder_smt(frame_encoder(frame));
  Z3_ast *conditions = budget_alloc(smt_budget(smt), errors.count, sizeof(Z3_ast));
  for (uint32_t i = 0; conditions && i < errors.count; i++)
    conditions[i] = frame_truth(frame, errors.items[i].condition);
  Z3_ast any = smt_any(smt, conditions, conditions ? errors.count : 0);
  budget_free(smt_budget(smt), (void *)conditions);
  return any;
}

Z3_ast firing_value(const Firing *firing, uint32_t slot) {
  uint32_t at = firing->positions.items[slot];
  return at < firing->assignments.count && firing->assignments.items[at].slot == slot
             ? firing->assignments.items[at].value
             : NULL;
}

static bool assign_if(Firing *firing, SmtFrame *frame, Z3_ast condition, uint32_t slot,
                      Term value) {
  Smt *smt = encoder_smt(frame_encoder(frame));
  uint32_t *at = &firing->positions.items[slot];
  if (!firing_value(firing, slot)) {
    *at = (uint32_t)firing->assignments.count;
    if (!vector_push(smt_budget(smt), &firing->assignments,
                     (SlotValue){slot, frame_variables(frame)[slot]}))
      return false;
  }
  Z3_ast *held = &firing->assignments.items[*at].value;
  *held = smt_if(smt, condition, frame_value_for(frame, value, slot), *held);
  return true;
}

// An index beyond the list selects the nearer end.
static Z3_ast selects(Smt *smt, Z3_ast index, Range range, uint32_t position, uint32_t count) {
  bool below = position == 0 && range.lo < 0;
  bool above = position + 1 == count && range.hi > position;
  if (!below && !above)
    return smt_equal(smt, index, smt_number(smt, position));
  return smt_within(smt, index,
                    (Range){below ? INT64_MIN : position, above ? INT64_MAX : position});
}

static bool assign_indexed(Firing *firing, SmtFrame *frame, const Update *update) {
  Smt *smt = encoder_smt(frame_encoder(frame));
  const Terms *terms = encoder_model(frame_encoder(frame))->terms;
  List slots = terms_list(terms, update->slots);
  Range range = term_range(terms, update->index);
  Z3_ast wanted = frame_truth(frame, update->condition);
  Z3_ast index = frame_number(frame, update->index);
  uint32_t last = clamp_index(range.hi, slots.count);
  for (uint32_t i = clamp_index(range.lo, slots.count); i <= last; i++) {
    Z3_ast here = smt_and(smt, wanted, selects(smt, index, range, i, slots.count));
    if (!assign_if(firing, frame, here, (uint32_t)slots.items[i], update->value))
      return false;
  }
  return true;
}

bool firing_find(Firing *firing, SmtFrame *frame, const Action *action) {
  Encoder *encoder = frame_encoder(frame);
  Smt *smt = encoder_smt(encoder);
  firing->assignments.count = 0;
  firing->possible = frame_truth(frame, action->guard);
  firing->possible =
      smt_and(smt, firing->possible, smt_not(smt, firing_error(frame, action->errors)));
  bool ok =
      vector_reserve(smt_budget(smt), &firing->positions, model_slot_count(encoder_model(encoder)));
  for (uint32_t i = 0; ok && i < action->update_count; i++) {
    const Update *update = &action->updates[i];
    ok = update->indexed
             ? assign_indexed(firing, frame, update) && !smt_spent(smt)
             : assign_if(firing, frame, smt_truth(smt, true), update->slot, update->value);
  }
  return ok;
}

void firing_clear(Firing *firing, Budget *budget) {
  vector_free(budget, &firing->assignments);
  vector_free(budget, &firing->positions);
}
