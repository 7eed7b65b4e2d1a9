#include "stubborn/threshold.h"

#include "base/order.h"
#include "model/arithmetic.h"
#include "model/linear.h"

#include <stdlib.h>

enum { FORM_WORK = 700, SHIFT_WORK = 30, INFERENCE_WORK = 300 };

// A bound nearer to the end of 64 bits could be taken for no bound.
#define GREATEST_BOUND (INT64_MAX / 2)

bool thresholds_init(Thresholds *thresholds, Effects *effects) {
  const Model *model = effects->model;
  uint32_t slots = model_slot_count(model);
  *thresholds = (Thresholds){effects, inference_new(model->terms),
                             arena_alloc(&effects->arena, slots, sizeof(Range)),
                             arena_alloc(&effects->arena, model->actions.count, sizeof(uint64_t)),
                             .cone = {.terms = model->terms}};
  for (uint32_t slot = 0; thresholds->slots && slot < slots; slot++)
    thresholds->slots[slot] = terms_slot_range(model->terms, slot);
  return thresholds->inference && thresholds->slots && thresholds->tickets;
}

void thresholds_clear(Thresholds *thresholds) {
  if (!thresholds->effects)
    return;
  Budget *budget = thresholds->effects->model->budget;
  g_clear_pointer(&thresholds->inference, inference_free);
  cone_clear(&thresholds->cone);
  vector_free(budget, &thresholds->found);
  vector_free(budget, &thresholds->support);
}

static Threshold *threshold_new(Thresholds *thresholds, const Multiple *multiples, size_t count,
                                Range range) {
  Effects *effects = thresholds->effects;
  RosterEntries *support = &thresholds->support;
  Addend *addends = arena_alloc(&effects->arena, count, sizeof *addends);
  bool ok = addends != NULL;
  support->count = 0;
  for (uint32_t i = 0; ok && i < count; i++) {
    addends[i] = (Addend){multiples[i].term, .factor = multiples[i].factor};
    cone_truncate(&thresholds->cone, 0);
    thresholds->found.count = 0;
    ok = cone_add(&thresholds->cone, addends[i].term) &&
         effects_slots_read(effects, &thresholds->cone, &thresholds->found);
    for (size_t k = 0; ok && k < thresholds->found.count; k++)
      ok = vector_push(effects->model->budget, support,
                       (RosterEntry){thresholds->found.items[k], i});
  }
  if (!ok)
    return NULL;
  if (support->count)
    qsort(support->items, support->count, sizeof *support->items, compare_indices);
  Threshold threshold = {
      addends, arena_copy(&effects->arena, support->items, support->count, sizeof(RosterEntry)),
      (uint32_t)count, (uint32_t)support->count, .range = range};
  return threshold.support ? arena_copy(&effects->arena, &threshold, 1, sizeof threshold) : NULL;
}

// Holds where `left - right` is in the range, which ends at -1, 0 or nowhere. NULL also if the
// numbers are too large.
static Threshold *of_difference(Thresholds *thresholds, Term left, Term right, Range range) {
  const Model *model = thresholds->effects->model;
  LinearForm form;
  Threshold *threshold = NULL;
  if (linear_form(model->terms, left, right, &form) && llabs(form.constant) < GREATEST_BOUND)
    threshold = threshold_new(
        thresholds, form.multiples.items, form.multiples.count,
        arithmetic_range(TERM_SUBTRACT, range, (Range){form.constant, form.constant}));
  thresholds->effects->work += FORM_WORK;
  vector_free(model->budget, &form.multiples);
  return threshold;
}

static Threshold *of_whole(Thresholds *thresholds, Term term) {
  return threshold_new(thresholds, &(Multiple){term, .factor = 1}, 1, (Range){1, INT64_MAX});
}

Threshold *threshold_of(Thresholds *thresholds, Term condition, bool value) {
  TermNode node = *term_node(thresholds->effects->model->terms, condition);
  Threshold *threshold = NULL;
  if (node.op == TERM_LESS || node.op == TERM_EQUAL)
    threshold = of_difference(thresholds, node.operands[0], node.operands[1],
                              node.op == TERM_LESS ? (Range){INT64_MIN, -1} : (Range){0, 0});
  if (!threshold)
    threshold = of_whole(thresholds, condition);
  if (threshold)
    threshold->outside = !value;
  return threshold;
}

Threshold *threshold_of_rise(Thresholds *thresholds, Term number) {
  Threshold *threshold = of_difference(thresholds, number, TERM_FALSE, RANGE_NATURAL);
  if (!threshold)
    threshold = of_whole(thresholds, number);
  if (threshold)
    threshold->range = RANGE_EMPTY;
  return threshold;
}

// What a step does to a number.
typedef struct Motion {
  Range before, after, change;
} Motion;

static Range shift_side(const Thresholds *thresholds, const SlotShift *shift, bool after,
                        bool guarded) {
  if (shift->kind == SHIFT_ADD && !guarded)
    return terms_slot_range(thresholds->effects->model->terms, shift->slot);
  return after ? shift->after : shift->before;
}

static Range term_side(Thresholds *thresholds, Term term, const ActionEffect *effect, bool after,
                       bool guarded) {
  const Terms *terms = thresholds->effects->model->terms;
  const SlotShift *shifts = effect->shifts;
  for (uint32_t i = 0; i < effect->shift_count; i++)
    thresholds->slots[shifts[i].slot] = shift_side(thresholds, &shifts[i], after, guarded);
  uint64_t steps = inference_work(thresholds->inference);
  inference_begin(thresholds->inference, thresholds->slots, NULL);
  Range range = inference_range(thresholds->inference, term);
  for (uint32_t i = 0; i < effect->shift_count; i++)
    thresholds->slots[shifts[i].slot] = terms_slot_range(terms, shifts[i].slot);
  steps = inference_work(thresholds->inference) - steps + effect->shift_count;
  thresholds->effects->work += INFERENCE_WORK + SHIFT_WORK * steps;
  return range_is_empty(range) ? term_range(terms, term) : range;
}

static Motion move_addend(Thresholds *thresholds, const Addend *addend, const ActionEffect *effect,
                          const SlotShift *shift, bool guarded) {
  bool plain = term_node(thresholds->effects->model->terms, addend->term)->op == TERM_SLOT;
  Range sides[2];
  for (int after = 0; after < 2; after++)
    sides[after] = plain ? shift_side(thresholds, shift, after, guarded)
                         : term_side(thresholds, addend->term, effect, after, guarded);
  Range change = plain && shift->kind == SHIFT_ADD
                     ? (Range){shift->amount, shift->amount}
                     : arithmetic_range(TERM_SUBTRACT, sides[1], sides[0]);
  Range factor = {addend->factor, addend->factor};
  return (Motion){arithmetic_range(TERM_MULTIPLY, sides[0], factor),
                  arithmetic_range(TERM_MULTIPLY, sides[1], factor),
                  arithmetic_range(TERM_MULTIPLY, change, factor)};
}

static uint32_t first_support(const Threshold *threshold, uint32_t slot) {
  uint32_t low = 0;
  for (uint32_t high = threshold->support_count; low < high;) {
    uint32_t middle = (low + high) / 2;
    if (threshold->support[middle].key < slot)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static Motion move_sum(Thresholds *thresholds, const Threshold *threshold, uint32_t action,
                       bool guarded) {
  const ActionEffect *effect = &thresholds->effects->of[action];
  Motion sum = {RANGE_ALL, RANGE_ALL, {0, 0}};
  uint64_t tick = ++thresholds->tick;
  for (uint32_t i = 0; i < effect->shift_count; i++) {
    const SlotShift *shift = &effect->shifts[i];
    for (uint32_t k = first_support(threshold, shift->slot);
         k < threshold->support_count && threshold->support[k].key == shift->slot; k++) {
      Addend *addend = &threshold->addends[threshold->support[k].item];
      if (addend->tick == tick)
        continue;
      addend->tick = tick;
      Motion part = move_addend(thresholds, addend, effect, shift, guarded);
      if (threshold->addend_count == 1)
        return part;
      sum.change = arithmetic_range(TERM_ADD, sum.change, part.change);
    }
  }
  return sum;
}

static bool may_cross(Thresholds *thresholds, const Threshold *threshold, uint32_t action,
                      bool guarded, bool outwards) {
  Motion motion = move_sum(thresholds, threshold, action, guarded);
  thresholds->effects->work +=
      SHIFT_WORK * (2 + (uint64_t)thresholds->effects->of[action].shift_count);
  Range range = threshold->range;
  bool up = motion.change.hi > 0;
  bool down = motion.change.lo < 0;
  if (range_is_empty(range))
    return up;
  Range within = outwards ? motion.before : motion.after;
  Range beyond = outwards ? motion.after : motion.before;
  return !range_is_empty(range_meet(within, range)) &&
         ((beyond.lo < range.lo && (outwards ? down : up)) ||
          (beyond.hi > range.hi && (outwards ? up : down)));
}

bool threshold_enablers(Thresholds *thresholds, const Threshold *threshold, Roster *enablers) {
  Effects *effects = thresholds->effects;
  IndexVector *found = &thresholds->found;
  uint64_t ticket = ++thresholds->tick;
  found->count = 0;
  for (uint32_t i = 0; i < threshold->support_count; i++) {
    const Roster *changers = &effects->changers[threshold->support[i].key];
    effects->work += changers->count;
    for (uint32_t k = 0; k < changers->count; k++) {
      uint32_t action = changers->items[k];
      if (thresholds->tickets[action] == ticket)
        continue;
      thresholds->tickets[action] = ticket;
      if (may_cross(thresholds, threshold, action, true, threshold->outside) &&
          !vector_push(effects->model->budget, found, action))
        return false;
    }
  }
  const uint32_t *items = arena_copy(&effects->arena, found->items, found->count, sizeof *items);
  *enablers = (Roster){items, .count = items ? (uint32_t)found->count : 0};
  return items != NULL;
}

bool threshold_is_threatened(Thresholds *thresholds, const Threshold *threshold, uint32_t action) {
  return may_cross(thresholds, threshold, action, false, !threshold->outside);
}
