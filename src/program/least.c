#include "program/least.h"

#include "model/flow.h"

// A descent from any input that satisfies the condition. `state` always holds one.
typedef struct Descent {
  Smt *smt;
  Z3_solver solver;
  SmtFrame *frame;
  const uint32_t *slots;
  uint32_t count;
  Z3_ast settled; // the condition, and the values of the slots that are already least
  int64_t *state;
} Descent;

static Z3_ast variable_of(const Descent *descent, uint32_t slot) {
  return frame_variables(descent->frame)[slot];
}

static Range range_of(const Descent *descent, uint32_t slot) {
  return terms_slot_range(encoder_model(frame_encoder(descent->frame))->terms, slot);
}

static Z3_ast lies_in(const Descent *descent, uint32_t slot, Range range) {
  Z3_ast variable = variable_of(descent, slot);
  if (!smt_is_formula(descent->smt, variable))
    return smt_within(descent->smt, variable, range);
  if (range_covers(range, RANGE_BOOL))
    return smt_truth(descent->smt, true);
  return range_has(range, 1) ? variable : smt_not(descent->smt, variable);
}

static Z3_ast all_lie_in(const Descent *descent, Range limit) {
  Z3_ast formula = smt_truth(descent->smt, true);
  for (uint32_t i = 0; i < descent->count; i++) {
    uint32_t slot = descent->slots[i];
    Range range = range_meet(range_of(descent, slot), limit);
    formula = smt_and(descent->smt, formula, lies_in(descent, slot, range));
  }
  return formula;
}

// Leaves the state alone unless every value fits.
static bool read_input(Descent *descent) {
  for (uint32_t i = 0; i < descent->count; i++) {
    int64_t value = 0;
    if (!smt_value(descent->smt, variable_of(descent, descent->slots[i]), &value))
      return false;
  }
  for (uint32_t i = 0; i < descent->count; i++) {
    uint32_t slot = descent->slots[i];
    smt_value(descent->smt, variable_of(descent, slot), &descent->state[slot]);
  }
  return true;
}

// Moves to an input that also satisfies the demand. The limits of 64 bits slow the solver down, so
// it hears of them only once it has overstepped them.
static SmtAnswer move_to(Descent *descent, Z3_ast demand) {
  Z3_ast assumptions[3] = {descent->settled, demand};
  SmtAnswer answer = smt_check(descent->smt, descent->solver, assumptions, 2);
  if (answer != SMT_SAT || read_input(descent))
    return answer;
  assumptions[2] = all_lie_in(descent, (Range){INT64_MIN + 1, INT64_MAX - 1});
  answer = smt_check(descent->smt, descent->solver, assumptions, 3);
  return answer == SMT_SAT && read_input(descent) ? SMT_SAT : SMT_UNKNOWN;
}

// How far a value lies from where the slot's order begins: its lower bound, or else 0.
static uint64_t distance_of(Range range, int64_t value) {
  if (range_is_bounded(range))
    return (uint64_t)value - (uint64_t)range.lo;
  return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

bool least_precedes(const Model *model, const int64_t *input, const int64_t *other) {
  for (uint32_t slot = 0; slot < model->flow->input_count; slot++) {
    if (input[slot] == other[slot])
      continue;
    Range range = terms_slot_range(model->terms, slot);
    uint64_t own = distance_of(range, input[slot]), others = distance_of(range, other[slot]);
    return own == others ? input[slot] > other[slot] : own < others;
  }
  return false;
}

static Range values_within(Range range, uint64_t distance) {
  if (range_is_bounded(range))
    return (Range){range.lo, (int64_t)((uint64_t)range.lo + distance)};
  return (Range){-(int64_t)distance, (int64_t)distance};
}

// Least values tend to be near the beginning, so the probes gallop from there until halving the
// interval is quicker: the queries are logarithmic in the least value's distance.
static bool lessen(Descent *descent, uint32_t slot) {
  Range range = range_of(descent, slot);
  uint64_t nearest = 0; // no value is nearer than this
  for (uint64_t held; (held = distance_of(range, descent->state[slot])) > nearest;) {
    uint64_t probe = nearest + MIN(nearest, (held - nearest) / 2);
    SmtAnswer answer = move_to(descent, lies_in(descent, slot, values_within(range, probe)));
    if (answer == SMT_UNKNOWN)
      return false;
    if (answer == SMT_UNSAT)
      nearest = probe + 1;
  }
  int64_t value = descent->state[slot];
  if (range_is_bounded(range) || value >= 0 || value <= -INT64_MAX)
    return true;
  return move_to(descent, lies_in(descent, slot, (Range){-value, -value})) != SMT_UNKNOWN;
}

LeastAnswer least_input(SmtFrame *frame, Z3_solver solver, Z3_ast condition, const uint32_t *slots,
                        uint32_t count, int64_t *state) {
  Smt *smt = encoder_smt(frame_encoder(frame));
  Descent descent = {.smt = smt, .solver = solver, .frame = frame, .slots = slots, .count = count};
  descent.state = state;
  descent.settled = smt_and(smt, condition, all_lie_in(&descent, RANGE_ALL));
  SmtAnswer answer = move_to(&descent, smt_truth(smt, true));
  if (answer != SMT_SAT)
    return answer == SMT_UNSAT ? LEAST_NONE : LEAST_UNKNOWN;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t slot = slots[i];
    if (!lessen(&descent, slot))
      return LEAST_SOME;
    Z3_ast is_least = lies_in(&descent, slot, (Range){state[slot], state[slot]});
    descent.settled = smt_and(smt, descent.settled, is_least);
  }
  return LEAST_FOUND;
}
