#include "equation/dilemma.h"

#include "base/bitset.h"

#include <math.h>

enum { DEEPEST_SPLIT = 4096, STEPS_A_POLL = 1 << 18 };
#define NO_VARIABLE UINT32_MAX
#define TOLERANCE 1e-7

typedef struct WatchedSum {
  size_t first; // of its summands
  uint32_t count;
  uint32_t variable;
  double value;
} WatchedSum;

typedef enum { JOINT_WITHIN, JOINT_BOTH, JOINT_EITHER } JointKind;

typedef struct Joint {
  JointKind kind;
  uint32_t left, right; // or, in `left`, the sum
  Range range;
  double gap;    // how far the solution is from meeting it
  uint32_t ways; // its alternatives that the bounds allow
  bool split;    // one of them is imposed
  uint64_t seen;
} Joint;

// A constraint that must hold while the split of that level stands. Splits count from 1.
typedef struct SplitPledge {
  uint32_t constraint, level;
} SplitPledge;

typedef struct SplitLevels {
  uint64_t words[DEEPEST_SPLIT / 64];
} SplitLevels;

typedef struct DilemmaSplit {
  uint32_t constraint;
  size_t first, next, end; // its alternatives; those before `next` have been tried
  size_t mark, pledges;    // what to go back to before the next
  SplitLevels blamed;      // for the failures so far
} DilemmaSplit;

struct Dilemma {
  Budget *budget;
  Simplex *simplex;
  VECTOR(Summand) summands;
  VECTOR(WatchedSum) sums;
  VECTOR(Joint) joints;
  IndexVector required;
  VECTOR(SplitPledge) pledges; // the disjunctions in the alternatives that are being tried
  VECTOR(DilemmaSplit) splits;
  IndexVector alternatives, stack;
  SplitLevels conflict;
  uint64_t visit, work;
};

Dilemma *dilemma_new(Budget *budget, Simplex *simplex) {
  Dilemma *dilemma = budget_alloc(budget, 1, sizeof *dilemma);
  if (dilemma)
    *dilemma = (Dilemma){.budget = budget, .simplex = simplex};
  return dilemma;
}

void dilemma_free(Dilemma *dilemma) {
  if (!dilemma)
    return;
  Budget *budget = dilemma->budget;
  vector_free(budget, &dilemma->summands);
  vector_free(budget, &dilemma->sums);
  vector_free(budget, &dilemma->joints);
  vector_free(budget, &dilemma->required);
  vector_free(budget, &dilemma->pledges);
  vector_free(budget, &dilemma->splits);
  vector_free(budget, &dilemma->alternatives);
  vector_free(budget, &dilemma->stack);
  budget_free(budget, dilemma);
}

static uint32_t add_joint(Dilemma *dilemma, Joint joint) {
  return vector_push(dilemma->budget, &dilemma->joints, joint) ? (uint32_t)dilemma->joints.count - 1
                                                               : CONSTRAINT_TRUE;
}

// The two constants are ranges for the empty sum.
void dilemma_reset(Dilemma *dilemma) {
  simplex_reset(dilemma->simplex);
  dilemma->summands.count = dilemma->sums.count = dilemma->joints.count = 0;
  dilemma->required.count = dilemma->pledges.count = dilemma->splits.count = 0;
  dilemma->alternatives.count = 0;
  uint32_t zero = dilemma_sum(dilemma, (WeightedSum){0});
  add_joint(dilemma, (Joint){JOINT_WITHIN, zero, .range = {1, INT64_MAX}});
  add_joint(dilemma, (Joint){JOINT_WITHIN, zero, .range = RANGE_ALL});
}

uint64_t dilemma_work(const Dilemma *dilemma) {
  return dilemma->work + simplex_work(dilemma->simplex);
}

uint32_t dilemma_sum(Dilemma *dilemma, WeightedSum sum) {
  bool alone = sum.count == 1 && sum.summands[0].weight == 1;
  WatchedSum watched = {dilemma->summands.count, sum.count,
                        .variable = alone ? sum.summands[0].index : NO_VARIABLE};
  bool ok = true;
  for (uint32_t i = 0; ok && i < sum.count; i++)
    ok = vector_push(dilemma->budget, &dilemma->summands, sum.summands[i]);
  dilemma->work += 8 + sum.count;
  return ok && vector_push(dilemma->budget, &dilemma->sums, watched)
             ? (uint32_t)dilemma->sums.count - 1
             : 0;
}

uint32_t dilemma_within(Dilemma *dilemma, uint32_t sum, Range range) {
  return add_joint(dilemma, (Joint){JOINT_WITHIN, sum, .range = range});
}

uint32_t dilemma_both(Dilemma *dilemma, uint32_t left, uint32_t right) {
  return add_joint(dilemma, (Joint){JOINT_BOTH, left, .right = right});
}

uint32_t dilemma_either(Dilemma *dilemma, uint32_t left, uint32_t right) {
  return add_joint(dilemma, (Joint){JOINT_EITHER, left, .right = right});
}

void dilemma_require(Dilemma *dilemma, uint32_t constraint) {
  (void)vector_push(dilemma->budget, &dilemma->required, constraint);
}

static void weigh_sum(Dilemma *dilemma, WatchedSum *sum) {
  sum->value = sum->variable == NO_VARIABLE ? 0 : simplex_value(dilemma->simplex, sum->variable);
  for (uint32_t i = 0; sum->variable == NO_VARIABLE && i < sum->count; i++, dilemma->work += 2) {
    Summand summand = dilemma->summands.items[sum->first + i];
    sum->value += (double)summand.weight * simplex_value(dilemma->simplex, summand.index);
  }
}

// What the bounds decide is exact, so rounding cannot make the search try one thing for ever.
static void weigh_atom(const Dilemma *dilemma, Joint *joint) {
  const WatchedSum *sum = &dilemma->sums.items[joint->left];
  Range bounds =
      sum->variable == NO_VARIABLE ? RANGE_ALL : simplex_bounds(dilemma->simplex, sum->variable);
  double gap = MAX((double)joint->range.lo - sum->value, sum->value - (double)joint->range.hi);
  joint->ways = !range_is_empty(range_meet(bounds, joint->range));
  joint->gap = gap > TOLERANCE && !range_covers(joint->range, bounds) ? gap : 0;
  joint->gap = joint->ways ? joint->gap : INFINITY;
}

static void weigh(Dilemma *dilemma) {
  for (size_t i = 0; i < dilemma->sums.count; i++)
    weigh_sum(dilemma, &dilemma->sums.items[i]);
  for (size_t i = 0; i < dilemma->joints.count; i++) {
    Joint *joint = &dilemma->joints.items[i];
    if (joint->kind == JOINT_WITHIN) {
      weigh_atom(dilemma, joint);
      continue;
    }
    const Joint *left = &dilemma->joints.items[joint->left];
    const Joint *right = &dilemma->joints.items[joint->right];
    bool both = joint->kind == JOINT_BOTH;
    joint->gap = both ? left->gap + right->gap : MIN(left->gap, right->gap);
    joint->ways = both ? left->ways && right->ways : MIN(left->ways + right->ways, DEEPEST_SPLIT);
  }
  dilemma->work += 2 * (dilemma->sums.count + dilemma->joints.count);
}

// Of the violated constraints, the one with the fewest ways out, and then the worst. False if none.
static bool choose_pledge(Dilemma *dilemma, SplitPledge *chosen) {
  const Joint *best = NULL;
  weigh(dilemma);
  for (size_t i = 0, count = dilemma->required.count; i < count + dilemma->pledges.count; i++) {
    SplitPledge pledge = i < count ? (SplitPledge){dilemma->required.items[i], 0}
                                   : dilemma->pledges.items[i - count];
    const Joint *joint = &dilemma->joints.items[pledge.constraint];
    if (joint->gap > 0 && !joint->split &&
        (!best || joint->ways < best->ways ||
         (joint->ways == best->ways && joint->gap > best->gap))) {
      best = joint;
      *chosen = pledge;
    }
  }
  return best != NULL;
}

// Appends the operands of a nest of joints of that kind, each once.
static void flatten(Dilemma *dilemma, uint32_t constraint, JointKind kind, IndexVector *list) {
  size_t next = list->count;
  bool ok = vector_push(dilemma->budget, list, constraint);
  for (dilemma->visit++; ok && next < list->count; dilemma->work++) {
    Joint *joint = &dilemma->joints.items[list->items[next]];
    if (joint->seen == dilemma->visit) {
      list->items[next] = list->items[--list->count];
    } else if (joint->kind == kind) {
      list->items[next] = joint->left;
      ok = vector_push(dilemma->budget, list, joint->right);
    } else {
      next++;
    }
    joint->seen = dilemma->visit;
  }
}

static void note_conflict(Dilemma *dilemma) {
  const IndexVector *reasons = simplex_reasons(dilemma->simplex);
  dilemma->conflict = (SplitLevels){0};
  for (size_t i = 0; i < reasons->count; i++)
    bitset_add(dilemma->conflict.words, reasons->items[i]);
}

static bool bound(Dilemma *dilemma, uint32_t number, Range range) {
  WatchedSum *sum = &dilemma->sums.items[number];
  if (sum->variable == NO_VARIABLE)
    sum->variable = simplex_add_sum(
        dilemma->simplex,
        (WeightedSum){sum->count ? &dilemma->summands.items[sum->first] : NULL, sum->count});
  if (simplex_bound(dilemma->simplex, sum->variable, range, (uint32_t)dilemma->splits.count))
    return true;
  note_conflict(dilemma);
  return false;
}

static bool impose(Dilemma *dilemma, uint32_t constraint) {
  bool ok = true;
  dilemma->stack.count = 0;
  flatten(dilemma, constraint, JOINT_BOTH, &dilemma->stack);
  for (size_t i = 0; ok && i < dilemma->stack.count; i++) {
    SplitPledge pledge = {dilemma->stack.items[i], (uint32_t)dilemma->splits.count};
    const Joint *joint = &dilemma->joints.items[pledge.constraint];
    ok = joint->kind == JOINT_WITHIN ? bound(dilemma, joint->left, joint->range)
                                     : vector_push(dilemma->budget, &dilemma->pledges, pledge);
  }
  return ok;
}

// A bound that has failed is denied for the other alternatives, so that they do not overlap it.
static bool deny(Dilemma *dilemma, const Joint *joint) {
  Range range = joint->range;
  if (joint->kind != JOINT_WITHIN || (range.lo == INT64_MIN) == (range.hi == INT64_MAX))
    return true;
  return bound(dilemma, joint->left,
               range.lo == INT64_MIN ? (Range){range.hi + 1, INT64_MAX}
                                     : (Range){INT64_MIN, range.lo - 1});
}

// Imposes the last split's nearest untried alternative. False on a conflict.
static bool try_next(Dilemma *dilemma) {
  DilemmaSplit *split = &dilemma->splits.items[dilemma->splits.count - 1];
  uint32_t *alternatives = dilemma->alternatives.items;
  const Joint *joints = dilemma->joints.items;
  size_t best = split->next++;
  for (size_t i = best; i < split->end; i++, dilemma->work++)
    if (joints[alternatives[i]].gap < joints[alternatives[best]].gap)
      best = i;
  uint32_t chosen = alternatives[best];
  alternatives[best] = alternatives[split->next - 1];
  alternatives[split->next - 1] = chosen;
  if (split->next - split->first > 1 && !deny(dilemma, &joints[alternatives[split->next - 2]]))
    return false;
  split->mark = simplex_mark(dilemma->simplex);
  return impose(dilemma, chosen);
}

static bool open_split(Dilemma *dilemma, SplitPledge pledge) {
  DilemmaSplit split = {pledge.constraint, dilemma->alternatives.count, dilemma->alternatives.count,
                        .mark = simplex_mark(dilemma->simplex), .pledges = dilemma->pledges.count};
  flatten(dilemma, pledge.constraint, JOINT_EITHER, &dilemma->alternatives);
  split.end = dilemma->alternatives.count;
  dilemma->joints.items[pledge.constraint].split = true;
  bitset_add(split.blamed.words, pledge.level);
  return split.end > split.first && dilemma->splits.count + 1 < DEEPEST_SPLIT &&
         vector_push(dilemma->budget, &dilemma->splits, split);
}

// Goes back to the last split that is to blame and has an alternative left. False if there is none.
static bool retreat(Dilemma *dilemma) {
  for (; dilemma->splits.count; dilemma->splits.count--) {
    size_t level = dilemma->splits.count;
    DilemmaSplit *split = &dilemma->splits.items[level - 1];
    dilemma->joints.items[split->constraint].split = false;
    if (!bitset_has(dilemma->conflict.words, level))
      continue;
    bitset_remove(dilemma->conflict.words, level);
    for (size_t i = 0; i <= level / 64; i++)
      dilemma->conflict.words[i] = split->blamed.words[i] |= dilemma->conflict.words[i];
    dilemma->work += 16;
    if (split->next == split->end)
      continue;
    dilemma->joints.items[split->constraint].split = true;
    simplex_undo(dilemma->simplex, split->mark);
    dilemma->pledges.count = split->pledges;
    dilemma->alternatives.count = split->end;
    return true;
  }
  return false;
}

SimplexAnswer dilemma_solve(Dilemma *dilemma, uint64_t limit) {
  bool consistent = true;
  uint64_t poll = dilemma_work(dilemma) + STEPS_A_POLL;
  while (budget_state(dilemma->budget) == BUDGET_LEFT && dilemma_work(dilemma) < limit) {
    if (dilemma_work(dilemma) >= poll) {
      poll = budget_spent(dilemma->budget) ? poll : dilemma_work(dilemma) + STEPS_A_POLL;
      continue;
    }
    SimplexAnswer answer = SIMPLEX_CONFLICT;
    if (consistent)
      answer = simplex_solve(dilemma->simplex, MIN(limit, poll) - dilemma->work);
    if (consistent && answer == SIMPLEX_CONFLICT)
      note_conflict(dilemma);
    SplitPledge pledge = {0};
    if (answer == SIMPLEX_BROKEN || (answer == SIMPLEX_CONFLICT && !retreat(dilemma)) ||
        (answer == SIMPLEX_SOLVED && !choose_pledge(dilemma, &pledge)))
      return answer;
    if (answer == SIMPLEX_SOLVED && !open_split(dilemma, pledge))
      return SIMPLEX_BROKEN;
    consistent = answer == SIMPLEX_TIRED || try_next(dilemma);
  }
  return budget_state(dilemma->budget) == BUDGET_LEFT ? SIMPLEX_TIRED : SIMPLEX_BROKEN;
}
