#include "diagram/clauses.h"

#include "diagram/forest.h"
#include "model/arithmetic.h"
#include "model/footprint.h"
#include "model/interval.h"

enum { MOST_EFFECTS = 1 << 20, MOST_ACTION_WORK = 30000000, MOST_DEPTH = 400 };
enum { TERM_COST = 20, EFFECT_COST = 60 };

// The box is cut until interval arithmetic settles the guard and every update in it.
struct ActionCutter {
  const Model *model;
  Range *box;           // by slot
  uint32_t *places;     // by slot: where its effect is in the newest clause, if it is there
  IndexVector narrowed; // slots whose ranges in the box may not be whole
  IndexVector conjuncts;
  Cone cone;
  VECTOR(Range) ranges; // of the cone's terms, in the box
  StepClauses *clauses;
  uint64_t most_work;
};

static Range whole_range(const ActionCutter *cutter, uint32_t slot) {
  return range_meet(terms_slot_range(cutter->model->terms, slot),
                    (Range){-MDD_MOST_VALUE, MDD_MOST_VALUE});
}

ActionCutter *cutter_new(const Model *model) {
  ActionCutter *cutter = budget_alloc(model->budget, 1, sizeof *cutter);
  if (!cutter)
    return NULL;
  uint32_t slots = model_slot_count(model);
  *cutter = (ActionCutter){model, budget_alloc(model->budget, slots, sizeof(Range)),
                           budget_alloc(model->budget, slots, sizeof(uint32_t)),
                           .cone = {.terms = model->terms}};
  if (!cutter->box || !cutter->places) {
    cutter_free(cutter);
    return NULL;
  }
  for (uint32_t slot = 0; slot < slots; slot++)
    cutter->box[slot] = whole_range(cutter, slot);
  return cutter;
}

void cutter_free(ActionCutter *cutter) {
  if (!cutter)
    return;
  Budget *budget = cutter->model->budget;
  budget_free(budget, cutter->box);
  budget_free(budget, cutter->places);
  vector_free(budget, &cutter->narrowed);
  vector_free(budget, &cutter->conjuncts);
  vector_free(budget, &cutter->ranges);
  cone_clear(&cutter->cone);
  budget_free(budget, cutter);
}

void step_clauses_clear(StepClauses *clauses) {
  vector_free(clauses->budget, &clauses->list);
  vector_free(clauses->budget, &clauses->effects);
}

static bool narrow(ActionCutter *cutter, uint32_t slot, Range range) {
  if (!vector_push(cutter->model->budget, &cutter->narrowed, slot))
    return false;
  cutter->box[slot] = range_meet(cutter->box[slot], range);
  return true;
}

static void restore_box(ActionCutter *cutter) {
  while (cutter->narrowed.count) {
    uint32_t slot = cutter->narrowed.items[--cutter->narrowed.count];
    cutter->box[slot] = whole_range(cutter, slot);
  }
}

// Narrows the box to where the term has this truth, if that is a conjunction of bounds. If not, it
// returns false, and may have applied some conjuncts.
static bool impose(ActionCutter *cutter, Term term, bool truth, unsigned depth) {
  const Terms *terms = cutter->model->terms;
  const TermNode *node = term_node(terms, term);
  cutter->clauses->work += TERM_COST;
  if (depth > MOST_DEPTH || cutter->clauses->work > cutter->most_work)
    return false;
  if (node->op == TERM_NOT)
    return impose(cutter, node->operands[0], !truth, depth + 1);
  if (node->op == (truth ? TERM_AND : TERM_OR))
    return impose(cutter, node->operands[0], truth, depth + 1) &&
           impose(cutter, node->operands[1], truth, depth + 1);
  SlotDemand demand;
  return condition_is_demand(terms, term, truth, &demand) &&
         narrow(cutter, demand.slot, demand.range);
}

static bool box_is_empty(const ActionCutter *cutter) {
  for (size_t i = 0; i < cutter->narrowed.count; i++)
    if (range_is_empty(cutter->box[cutter->narrowed.items[i]]))
      return true;
  return false;
}

static Range range_of(const ActionCutter *cutter, Term term) {
  return cutter->ranges.items[cone_position(&cutter->cone, term)];
}

static bool is_settled(const ActionCutter *cutter, Term term) {
  return range_is_single(range_of(cutter, term));
}

// Finds the ranges of the cone's first terms.
static void evaluate(ActionCutter *cutter, size_t count) {
  interval_evaluate(&cutter->cone, 0, count, cutter->box, cutter->ranges.items);
  cutter->clauses->work += count * TERM_COST;
}

// The slot to cut for the sake of an unsettled term, and the innermost comparison on the way to it.
// False if there is none, as when a value is beyond 64 bits.
static bool blame(const ActionCutter *cutter, Term *term, uint32_t *slot) {
  const Terms *terms = cutter->model->terms;
  for (Term at = *term;;) {
    const TermNode *node = term_node(terms, at);
    if (node->op == TERM_LESS || node->op == TERM_EQUAL)
      *term = at;
    if (!node->arity) {
      *slot = node->detail;
      return node->op == TERM_SLOT;
    }
    int64_t first = range_of(cutter, node->operands[0]).lo;
    if (!is_settled(cutter, node->operands[0])) {
      at = node->operands[0];
    } else if (node->op == TERM_LOAD) {
      *slot = (uint32_t)list_entry(terms_list(terms, node->detail), first);
      return true;
    } else {
      at = node->operands[node->op == TERM_IF && !first ? 2 : 1];
      if (node->arity == 1 || is_settled(cutter, at))
        return false;
    }
  }
}

// The end of the longest run of the slot's values from `lo` that settles the term; at least `lo`.
static int64_t run_end(ActionCutter *cutter, Term term, uint32_t slot, Range range) {
  int64_t good = range.lo;
  for (int64_t trial = good + 1; good < range.hi; trial = good + (range.hi - good + 1) / 2) {
    cutter->box[slot] = (Range){range.lo, trial};
    evaluate(cutter, cone_position(&cutter->cone, term) + 1);
    if (is_settled(cutter, term))
      good = trial;
    else
      range.hi = trial - 1;
  }
  return good;
}

static SlotEffect *effect_on(ActionCutter *cutter, StepClause *clause, uint32_t slot) {
  StepClauses *clauses = cutter->clauses;
  uint32_t *place = &cutter->places[slot];
  if (*place >= clause->count || clauses->effects.items[clause->first + *place].slot != slot) {
    Range range = cutter->box[slot];
    clauses->work += EFFECT_COST;
    if (clauses->effects.count >= MOST_EFFECTS ||
        !vector_push(clauses->budget, &clauses->effects,
                     (SlotEffect){slot, (int32_t)range.lo, .hi = (int32_t)range.hi}))
      return NULL;
    *place = clause->count++;
  }
  return &clauses->effects.items[clause->first + *place];
}

static bool add_update(ActionCutter *cutter, StepClause *clause, const Update *update) {
  const Terms *terms = cutter->model->terms;
  uint32_t slot = update->slot;
  if (update->indexed && !range_of(cutter, update->condition).lo)
    return true;
  if (update->indexed)
    slot =
        (uint32_t)list_entry(terms_list(terms, update->slots), range_of(cutter, update->index).lo);
  int64_t amount = 0;
  bool sets = !update_is_increment(terms, update, &amount);
  if (sets)
    amount = range_of(cutter, update->value).lo;
  SlotEffect *effect = effect_on(cutter, clause, slot);
  if (!effect || amount < -MDD_MOST_VALUE || amount > MDD_MOST_VALUE)
    return false;
  effect->sets = sets;
  effect->amount = (int32_t)amount;
  return true;
}

static bool add_clause(ActionCutter *cutter, uint32_t index) {
  StepClauses *clauses = cutter->clauses;
  StepClause clause = {(uint32_t)clauses->effects.count, 0, index};
  for (size_t i = 0; i < cutter->narrowed.count; i++)
    if (!effect_on(cutter, &clause, cutter->narrowed.items[i]))
      return false;
  const Action *action = index == NO_ACTION ? NULL : &cutter->model->actions.items[index];
  for (uint32_t i = 0; action && i < action->update_count; i++)
    if (!add_update(cutter, &clause, &action->updates[i]))
      return false;
  return vector_push(clauses->budget, &clauses->list, clause);
}

static bool is_open(const ActionCutter *cutter, Term term, Term *open) {
  *open = term;
  return !is_settled(cutter, term);
}

static bool update_is_open(const ActionCutter *cutter, const Update *update, Term *open) {
  int64_t amount = 0;
  if (!update->indexed)
    return !update_is_increment(cutter->model->terms, update, &amount) &&
           is_open(cutter, update->value, open);
  return is_open(cutter, update->condition, open) ||
         (range_of(cutter, update->condition).lo &&
          (is_open(cutter, update->index, open) || is_open(cutter, update->value, open)));
}

static bool cut(ActionCutter *cutter, uint32_t index, unsigned depth) {
  const Action *action = &cutter->model->actions.items[index];
  evaluate(cutter, cutter->cone.order.count);
  Term open = TERM_FALSE;
  bool settled = true;
  for (size_t i = 0; i < cutter->conjuncts.count; i++) {
    if (!range_of(cutter, cutter->conjuncts.items[i]).hi)
      return true;
    settled = settled && !is_open(cutter, cutter->conjuncts.items[i], &open);
  }
  for (uint32_t i = 0; settled && i < action->update_count; i++)
    settled = !update_is_open(cutter, &action->updates[i], &open);
  if (settled)
    return add_clause(cutter, index);
  uint32_t slot = 0;
  if (depth > MOST_DEPTH || !blame(cutter, &open, &slot) || !narrow(cutter, slot, RANGE_ALL))
    return false;
  const Range whole = cutter->box[slot];
  for (Range rest = whole; rest.lo <= rest.hi; rest.lo = cutter->box[slot].hi + 1) {
    int64_t end = run_end(cutter, open, slot, rest);
    cutter->box[slot] = (Range){rest.lo, end};
    if (cutter->clauses->work > cutter->most_work || !cut(cutter, index, depth + 1))
      return false;
  }
  cutter->box[slot] = whole;
  cutter->narrowed.count--;
  return true;
}

static void begin(ActionCutter *cutter, StepClauses *clauses) {
  cutter->clauses = clauses;
  cutter->most_work = clauses->work + MOST_ACTION_WORK;
  restore_box(cutter);
}

bool cutter_add_action(ActionCutter *cutter, uint32_t index, StepClauses *clauses) {
  const Model *model = cutter->model;
  const Action *action = &model->actions.items[index];
  IndexVector *conjuncts = &cutter->conjuncts;
  begin(cutter, clauses);
  cone_truncate(&cutter->cone, 0);
  conjuncts->count = 0;
  bool ok = term_conjuncts(model->terms, action->guard, conjuncts);
  size_t kept = 0;
  for (size_t i = 0; ok && i < conjuncts->count; i++)
    if (!impose(cutter, conjuncts->items[i], true, 0)) {
      ok = cone_add(&cutter->cone, conjuncts->items[i]);
      conjuncts->items[kept++] = conjuncts->items[i];
    }
  conjuncts->count = kept;
  int64_t amount = 0;
  for (uint32_t i = 0; ok && i < action->update_count; i++)
    ok = update_is_increment(model->terms, &action->updates[i], &amount) ||
         cone_add_update(&cutter->cone, &action->updates[i]);
  return ok && vector_reserve(model->budget, &cutter->ranges, cutter->cone.order.count) &&
         (box_is_empty(cutter) || cut(cutter, index, 0));
}

static bool add_disjuncts(ActionCutter *cutter, Term term, bool truth, unsigned depth) {
  const TermNode *node = term_node(cutter->model->terms, term);
  if (depth > MOST_DEPTH)
    return false;
  if (node->op == TERM_NOT)
    return add_disjuncts(cutter, node->operands[0], !truth, depth + 1);
  if (node->op == (truth ? TERM_OR : TERM_AND))
    return add_disjuncts(cutter, node->operands[0], truth, depth + 1) &&
           add_disjuncts(cutter, node->operands[1], truth, depth + 1);
  restore_box(cutter);
  return impose(cutter, term, truth, depth) &&
         (box_is_empty(cutter) || add_clause(cutter, NO_ACTION));
}

bool cutter_add_test(ActionCutter *cutter, Term term, bool truth, StepClauses *clauses) {
  begin(cutter, clauses);
  return add_disjuncts(cutter, term, truth, 0);
}

uint32_t step_clauses_between(const StepClauses *clauses, uint32_t slots, const int64_t *from,
                              const int64_t *to) {
  uint32_t changes = 0;
  for (uint32_t slot = 0; slot < slots; slot++)
    changes += from[slot] != to[slot];
  for (size_t i = 0; i < clauses->list.count; i++) {
    StepClause clause = clauses->list.items[i];
    uint32_t explained = 0;
    bool fits = true;
    for (uint32_t j = 0; fits && j < clause.count; j++) {
      SlotEffect effect = clauses->effects.items[clause.first + j];
      int64_t old = from[effect.slot];
      fits = effect.lo <= old && old <= effect.hi &&
             to[effect.slot] == effect.amount + (effect.sets ? 0 : old);
      explained += old != to[effect.slot];
    }
    if (fits && explained == changes)
      return clause.action;
  }
  return NO_ACTION;
}
