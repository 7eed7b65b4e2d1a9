#include "equation/refuter.h"

#include "base/bitset.h"
#include "equation/fence.h"
#include "equation/trap.h"
#include "model/arithmetic.h"

enum { DEEPEST_CASE = 6, ROUNDS = 3, PRUNINGS = 3, LOWERINGS = 4 };
enum {
  QUESTION_STEPS = 1 << 16,
  GUARD_STEPS = 1 << 11,
  GLANCE_STEPS = 3,
  PRUNING_STEPS_A_PART = 64
};
enum { STEP_WORK = 8, PART_WORK = 600, LAWS_WORK = 600, QUESTION_WORK = 3000 };

typedef struct Wish {
  Term term;
  bool value;
} Wish;

struct Refuter {
  Model *model;
  Bounds *bounds;
  TokenNet net;
  Fence *fence;
  PileForms forms;
  VECTOR(Wish) wishes; // a stack with a part for each case that is being tried
  uint64_t steps, limit;
  Work work;
};

static Range range_of(Refuter *refuter, PileForm form) {
  return arithmetic_range(TERM_ADD, fence_range(refuter->fence, form.sum), form.rest);
}

static bool assume_within(Refuter *refuter, PileForm form, Range wanted) {
  return fence_assume(refuter->fence, form.sum,
                      arithmetic_range(TERM_SUBTRACT, wanted, form.rest)) &&
         (form.sum.count < 2 || !range_is_empty(range_meet(range_of(refuter, form), wanted)));
}

static bool assume_atom(Refuter *refuter, Wish wish) {
  PileForm form = pile_form_of_atom(&refuter->forms, wish.term);
  const TermNode *node = term_node(refuter->model->terms, wish.term);
  Range negative = {INT64_MIN, -1};
  if (node->op == TERM_LESS)
    return assume_within(refuter, form, wish.value ? negative : RANGE_NATURAL);
  if (pile_form_compares(&refuter->forms, node) == wish.value)
    return assume_within(refuter, form, (Range){0, 0});
  Range range = range_of(refuter, form);
  if (range.lo && range.hi)
    return true;
  return assume_within(refuter, form, range.lo ? negative : (Range){1, INT64_MAX});
}

static bool has_steps(const Refuter *refuter) {
  return refuter->steps + fence_work(refuter->fence) < refuter->limit &&
         budget_state(refuter->model->budget) == BUDGET_LEFT;
}

static Wish without_not(const Terms *terms, Wish wish) {
  const TermNode *node = term_node(terms, wish.term);
  return node->op == TERM_NOT ? (Wish){node->operands[0], !wish.value} : wish;
}

// Whether the wish is one for all of two operands, or else, with `all` false, for one of them.
static bool joins(const Terms *terms, Wish wish, bool all) {
  return term_node(terms, wish.term)->op == (wish.value == all ? TERM_AND : TERM_OR);
}

// Pushes the operands of a nest of such wishes. False if the steps run out first.
static bool spread(Refuter *refuter, Wish wish, bool all) {
  const Terms *terms = refuter->model->terms;
  Budget *budget = refuter->model->budget;
  size_t next = refuter->wishes.count;
  bool ok = vector_push(budget, &refuter->wishes, without_not(terms, wish));
  for (; ok && next < refuter->wishes.count; refuter->steps++) {
    wish = refuter->wishes.items[next];
    if (!joins(terms, wish, all)) {
      next++;
      continue;
    }
    const Term *operands = term_node(terms, wish.term)->operands;
    ok = has_steps(refuter) &&
         vector_push(budget, &refuter->wishes, without_not(terms, (Wish){operands[1], wish.value}));
    refuter->wishes.items[next] = without_not(terms, (Wish){operands[0], wish.value});
  }
  return ok;
}

static bool assume(Refuter *refuter, Wish wish, unsigned depth);

// Each alternative is tried alone, and if only one is left, it is assumed.
static bool assume_some(Refuter *refuter, Wish wish, unsigned depth) {
  size_t first = refuter->wishes.count;
  unsigned left = depth && spread(refuter, wish, false) ? 0 : 2;
  for (size_t i = first, end = refuter->wishes.count; left < 2 && i < end; i++) {
    size_t mark = fence_mark(refuter->fence);
    if (assume(refuter, refuter->wishes.items[i], depth - 1)) {
      wish = refuter->wishes.items[i];
      left++;
    }
    fence_undo(refuter->fence, mark);
  }
  refuter->wishes.count = first;
  return left > 1 || (left == 1 && assume(refuter, wish, depth - 1));
}

// False if no reachable state meets the wish with those assumed before it.
static bool assume(Refuter *refuter, Wish wish, unsigned depth) {
  const Terms *terms = refuter->model->terms;
  size_t first = refuter->wishes.count;
  size_t end = spread(refuter, wish, true) ? refuter->wishes.count : first;
  bool possible = true;
  for (unsigned round = 0; possible && round < (end - first > 1 ? ROUNDS : 1); round++) {
    size_t mark = fence_mark(refuter->fence);
    for (int cases = 0; cases < 2; cases++)
      for (size_t i = first; possible && i < end && has_steps(refuter); i++, refuter->steps++) {
        Wish part = refuter->wishes.items[i];
        if (joins(terms, part, false) == cases)
          possible = cases ? assume_some(refuter, part, depth) : assume_atom(refuter, part);
      }
    if (mark == fence_mark(refuter->fence))
      break;
  }
  refuter->wishes.count = first;
  return possible;
}

static void allow(Refuter *refuter, uint64_t steps) {
  refuter->limit = refuter->steps + fence_work(refuter->fence) + steps;
  fence_allow(refuter->fence, steps);
}

static bool is_fenced_off(Refuter *refuter, Term condition, uint64_t steps) {
  size_t mark = fence_mark(refuter->fence);
  allow(refuter, steps);
  bool possible = assume(refuter, (Wish){condition, true}, DEEPEST_CASE);
  fence_undo(refuter->fence, mark);
  return !possible;
}

bool refuter_excludes(Refuter *refuter, Term condition) {
  refuter->work += QUESTION_WORK;
  return is_fenced_off(refuter, condition, QUESTION_STEPS + 4 * refuter->net.transfers.count) ||
         !bounds_possible(refuter->bounds, condition);
}

int64_t refuter_cap(Refuter *refuter, Term term) {
  Terms *terms = refuter->model->terms;
  allow(refuter, QUESTION_STEPS + 16 * refuter->net.transfers.count);
  int64_t cap = range_of(refuter, pile_form_of(&refuter->forms, term, TERM_FALSE)).hi;
  cap = MIN(cap, bounds_range(refuter->bounds, term).hi);
  for (unsigned i = 0; i < LOWERINGS && range_is_bounded((Range){cap, cap}); i++, cap--)
    if (!refuter_excludes(refuter, term_at_most(terms, term_constant(terms, cap), term)))
      break;
  return cap;
}

// A move that needs just one pile is not worth more than a look at that pile's range.
static uint64_t steps_for(const TokenNet *net, TokenMove move) {
  unsigned needs = 0;
  for (uint32_t i = move.first; i < move.end; i++)
    needs += net->transfers.items[i].need > 0;
  return needs > 1 ? GUARD_STEPS : GLANCE_STEPS;
}

// Whether there were any.
static bool drop_dead_moves(Refuter *refuter) {
  TokenNet *net = &refuter->net;
  size_t count = net->moves.count;
  uint64_t *live = bitset_new(refuter->model->budget, count);
  Work limit = refuter_work(refuter) +
               STEP_WORK * (QUESTION_STEPS + PRUNING_STEPS_A_PART * net->transfers.count);
  for (size_t i = 0; live && i < count; i++) {
    uint32_t action = net->moves.items[i].action;
    if (!refuter->fence || action == NO_ACTION || refuter_work(refuter) > limit ||
        !is_fenced_off(refuter, refuter->model->actions.items[action].guard,
                       steps_for(net, net->moves.items[i])))
      bitset_add(live, i);
  }
  if (live && snare_drop_starved(net, live))
    tokens_keep(net, live);
  budget_free(refuter->model->budget, live);
  return net->moves.count < count;
}

// Fewer moves leave more invariants, which may rule out more moves.
static bool raise_fence(Refuter *refuter) {
  for (unsigned round = 0; round <= PRUNINGS; round++) {
    if (!drop_dead_moves(refuter) && refuter->fence)
      break;
    refuter->steps += refuter->fence ? fence_work(refuter->fence) : 0;
    refuter->work += LAWS_WORK * refuter->net.transfers.count;
    fence_free(refuter->fence);
    refuter->fence = fence_new(&refuter->net);
    if (!refuter->fence)
      return false;
  }
  return !budget_spent(refuter->model->budget);
}

Work refuter_price(const Model *model) {
  return (PART_WORK + LAWS_WORK) * tokens_model_size(model);
}

Refuter *refuter_new(const Agenda *agenda) {
  Model *model = agenda->model;
  Budget *budget = model->budget;
  Refuter *refuter = budget_alloc(budget, 1, sizeof *refuter);
  if (!refuter)
    return NULL;
  *refuter = (Refuter){.model = model,
                       .bounds = bounds_new(model),

                       .work = PART_WORK * tokens_model_size(model)};
  if (refuter->bounds && tokens_find(&refuter->net, model, refuter->bounds, agenda->start) &&
      pile_forms_init(&refuter->forms, &refuter->net, refuter->bounds) && raise_fence(refuter))
    return refuter;
  refuter_free(refuter);
  return NULL;
}

void refuter_free(Refuter *refuter) {
  if (!refuter)
    return;
  Budget *budget = refuter->model->budget;
  bounds_free(refuter->bounds);
  tokens_clear(&refuter->net);
  fence_free(refuter->fence);
  pile_forms_clear(&refuter->forms);
  vector_free(budget, &refuter->wishes);
  budget_free(budget, refuter);
}

PileForms *refuter_forms(Refuter *refuter) {
  return &refuter->forms;
}

Work refuter_work(const Refuter *refuter) {
  return refuter->work + refuter->forms.work +
         STEP_WORK * (refuter->steps + (refuter->fence ? fence_work(refuter->fence) : 0));
}
