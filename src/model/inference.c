#include "model/inference.h"

#include "model/arithmetic.h"
#include "model/interval.h"

#include <glib.h>

#define NO_MEMBER UINT32_MAX
#define NO_TERM UINT32_MAX

enum {
  MEMBERS_A_TERM = 3, // itself, a difference and a constant
  MEMBERS_A_QUESTION = 400,
  DIFFERENCE_CELLS = 1024,
  MOST_ROUNDS = 4,
  ARM_DEPTH = 5, // how far a condition is followed down, and an arm, to read one under the other
  CASE_DEPTH = 2,
};

// A term under study. Its node's operands are members, which come before it. One that is not looked
// into has no operands.
typedef struct Member {
  TermNode node; // its range is what is known so far
  Term term;
  bool imposed; // it may have been narrowed by more than its operands
} Member;

typedef struct Change {
  uint32_t member;
  Range before;
} Change;

struct Inference {
  const Terms *terms;
  Budget *budget;
  const Range *slots, *known;
  VECTOR(Member) members;
  VECTOR(Change) changes;
  size_t member_limit;
  uint64_t work;
  bool contradicted;

  // Both hold stale entries, so an entry counts only if its member agrees.
  IndexVector positions; // of each term
  uint32_t differences[DIFFERENCE_CELLS];
};

Inference *inference_new(const Terms *terms) {
  Budget *budget = terms_budget(terms);
  Inference *inference = budget_alloc(budget, 1, sizeof *inference);
  if (inference) {
    inference->terms = terms;
    inference->budget = budget;
  }
  return inference;
}

void inference_free(Inference *inference) {
  if (!inference)
    return;
  vector_free(inference->budget, &inference->members);
  vector_free(inference->budget, &inference->changes);
  vector_free(inference->budget, &inference->positions);
  budget_free(inference->budget, inference);
}

void inference_begin(Inference *inference, const Range *slots, const Range *known) {
  inference->slots = slots;
  inference->known = known;
  inference->members.count = inference->changes.count = 0;
  inference->contradicted = false;
}

InferenceMark inference_mark(const Inference *inference) {
  return (InferenceMark){(uint32_t)inference->members.count, (uint32_t)inference->changes.count};
}

static TermNode *node_of(const Inference *inference, uint32_t member) {
  return &inference->members.items[member].node;
}

void inference_undo(Inference *inference, InferenceMark mark) {
  while (inference->changes.count > mark.changes) {
    const Change *change = &inference->changes.items[--inference->changes.count];
    node_of(inference, change->member)->range = change->before;
  }
  inference->members.count = mark.members;
  inference->contradicted = false;
}

uint64_t inference_work(const Inference *inference) {
  return inference->work;
}

// Whether that was news.
static bool narrow(Inference *inference, uint32_t member, Range range) {
  Range *own = &node_of(inference, member)->range;
  if (range_covers(range, *own))
    return false;
  range = range_meet(range, *own);
  if (range_is_empty(range)) {
    inference->contradicted = true;
    return false;
  }
  if (!vector_push(inference->budget, &inference->changes, (Change){member, *own}))
    return false;
  *own = range;
  return true;
}

static void impose(Inference *inference, uint32_t member, Range range, unsigned depth);

static void project(Inference *inference, const TermNode *node, unsigned depth) {
  inference->work++;
  Range operands[3];
  for (unsigned i = 0; i < node->arity; i++)
    operands[i] = node_of(inference, node->operands[i])->range;
  for (unsigned i = 0; i < node->arity; i++)
    impose(inference, node->operands[i], interval_backward(node->op, node->range, operands, i),
           depth);
}

static void impose(Inference *inference, uint32_t member, Range range, unsigned depth) {
  if (!narrow(inference, member, range))
    return;
  inference->members.items[member].imposed = true;
  if (depth)
    project(inference, node_of(inference, member), depth - 1);
}

// The member's range, worked out afresh from the members this far beneath it.
static Range reread(Inference *inference, uint32_t member, unsigned depth) {
  const TermNode *node = node_of(inference, member);
  if (!depth || !node->arity)
    return node->range;
  inference->work++;
  Range operands[3];
  for (unsigned i = 0; i < node->arity; i++)
    operands[i] = reread(inference, node->operands[i], depth - 1);
  Range range =
      range_meet(node->range, interval_forward(inference->terms, node, operands, inference->slots));
  inference->contradicted |= range_is_empty(range);
  return range_is_empty(range) ? node->range : range;
}

// Reads each arm under its own condition, as `x < 3 ? x + 1 : 0` needs.
static Range read_arms(Inference *inference, const TermNode *node) {
  Range range = RANGE_EMPTY;
  for (int value = 0; value < 2; value++) {
    InferenceMark mark = inference_mark(inference);
    impose(inference, node->operands[0], (Range){value, value}, ARM_DEPTH);
    Range arm = reread(inference, node->operands[2 - value], ARM_DEPTH - 1);
    if (!inference->contradicted)
      range = range_hull(range, arm);
    inference_undo(inference, mark);
  }
  return range;
}

static void sweep_up(Inference *inference, uint32_t first) {
  for (uint32_t i = first; i < inference->members.count && !inference->contradicted; i++) {
    const TermNode *node = node_of(inference, i);
    narrow(inference, i,
           node->op == TERM_IF ? read_arms(inference, node) : reread(inference, i, 1));
  }
}

static bool settle(Inference *inference) {
  for (unsigned round = 0; round < MOST_ROUNDS && !inference->contradicted; round++) {
    for (size_t i = inference->members.count; i-- > 0;)
      if (inference->members.items[i].imposed)
        project(inference, &inference->members.items[i].node, 0);
    size_t changes = inference->changes.count;
    sweep_up(inference, 0);
    if (changes == inference->changes.count)
      break;
  }
  return !inference->contradicted;
}

static uint32_t add_member(Inference *inference, Term term, TermNode node) {
  inference->members.items[inference->members.count] = (Member){node, term, false};
  return (uint32_t)inference->members.count++;
}

static uint32_t add_constant(Inference *inference, Range range) {
  return add_member(inference, NO_TERM, (TermNode){.op = TERM_CONSTANT, .range = range});
}

static uint32_t difference(Inference *inference, uint32_t left, uint32_t right) {
  uint32_t *cell = &inference->differences[(left * 37 + right) % DIFFERENCE_CELLS];
  const TermNode *found = *cell < inference->members.count ? node_of(inference, *cell) : NULL;
  if (!found || found->op != TERM_SUBTRACT || found->operands[0] != left ||
      found->operands[1] != right)
    *cell = add_member(
        inference, NO_TERM,
        (TermNode){.op = TERM_SUBTRACT, .arity = 2, .operands = {left, right}, .range = RANGE_ALL});
  return *cell;
}

// Takes a member as `base + offset`. The offset is a constant, and exact.
static uint32_t split_offset(const Inference *inference, uint32_t member, Range *offset) {
  const TermNode *node = node_of(inference, member);
  int64_t value = 0;
  bool shifted =
      node->op == TERM_ADD &&
      term_is_constant(inference->terms, inference->members.items[node->operands[1]].term, &value);
  *offset = (Range){value, value};
  return shifted ? node->operands[0] : member;
}

// Restates `a + 1 < b`, `a == b`, `b - a` and the like about the one member `a - b`, so that what
// is learnt of any of them tells on the rest.
static void relate(Inference *inference, TermNode *node) {
  Range offsets[2];
  uint32_t left = split_offset(inference, node->operands[0], &offsets[0]);
  uint32_t right = split_offset(inference, node->operands[1], &offsets[1]);
  unsigned side = left > right;
  node->operands[side] = left == right ? add_constant(inference, (Range){0, 0})
                                       : difference(inference, MIN(left, right), MAX(left, right));
  node->operands[1 - side] =
      add_constant(inference, arithmetic_range(TERM_SUBTRACT, offsets[1 - side], offsets[side]));
}

static bool is_relation(const Terms *terms, const TermNode *node) {
  return (node->op == TERM_LESS || node->op == TERM_EQUAL || node->op == TERM_SUBTRACT) &&
         term_node(terms, node->operands[0])->op != TERM_CONSTANT &&
         term_node(terms, node->operands[1])->op != TERM_CONSTANT;
}

// NO_MEMBER if that would pass the limit.
static uint32_t gather(Inference *inference, Term term, unsigned depth) {
  uint32_t *position = &inference->positions.items[term];
  if (*position < inference->members.count && inference->members.items[*position].term == term)
    return *position;
  inference->work++;
  const TermNode *original = term_node(inference->terms, term);
  TermNode node = *original;
  if (inference->known)
    node.range = inference->known[term];
  if (node.op == TERM_SLOT)
    node.range = inference->slots[node.detail];
  if (!depth)
    node = (TermNode){.op = TERM_CONSTANT, .range = node.range};
  for (unsigned i = 0; i < node.arity; i++) {
    node.operands[i] = gather(inference, node.operands[i], depth - 1);
    if (node.operands[i] == NO_MEMBER)
      return NO_MEMBER;
  }
  if (inference->members.count + MEMBERS_A_TERM > inference->member_limit)
    return NO_MEMBER;
  if (depth && is_relation(inference->terms, original))
    relate(inference, &node);
  *position = add_member(inference, term, node);
  return *position;
}

// Makes the term a member, as deep as there is room for. NO_MEMBER if the budget refuses.
static uint32_t study(Inference *inference, Term term) {
  static const unsigned DEPTHS[] = {64, 6, 3};
  uint32_t first = (uint32_t)inference->members.count;
  inference->member_limit = first + MEMBERS_A_QUESTION;
  if (!vector_reserve(inference->budget, &inference->members, inference->member_limit) ||
      !vector_reserve(inference->budget, &inference->positions, terms_count(inference->terms)))
    return NO_MEMBER;
  uint32_t member = NO_MEMBER;
  for (size_t i = 0; i < G_N_ELEMENTS(DEPTHS) && member == NO_MEMBER; i++) {
    inference->members.count = first;
    member = gather(inference, term, DEPTHS[i]);
  }
  sweep_up(inference, first);
  return member;
}

bool inference_assume(Inference *inference, Term condition, bool value) {
  uint32_t member = study(inference, condition);
  size_t changes = inference->changes.count;
  if (member != NO_MEMBER)
    impose(inference, member, (Range){value, value}, 0);
  return changes == inference->changes.count ? !inference->contradicted : settle(inference);
}

Range inference_range(Inference *inference, Term term) {
  InferenceMark mark = inference_mark(inference);
  uint32_t member = study(inference, term);
  Range range =
      member == NO_MEMBER ? term_range(inference->terms, term) : node_of(inference, member)->range;
  inference_undo(inference, mark);
  return range;
}

// A true disjunction or false conjunction, for which neither operand is known to be the reason.
static bool has_cases(const Inference *inference, const TermNode *node) {
  if ((node->op != TERM_OR && node->op != TERM_AND) || range_has(node->range, node->op == TERM_AND))
    return false;
  return range_covers(node_of(inference, node->operands[0])->range, RANGE_BOOL) &&
         range_covers(node_of(inference, node->operands[1])->range, RANGE_BOOL);
}

// The last disjunction goes first: in an error's condition it is the error's own.
static bool some_case_survives(Inference *inference, unsigned depth) {
  uint32_t end = depth ? (uint32_t)inference->members.count : 0;
  while (end && !has_cases(inference, node_of(inference, end - 1)))
    end--;
  bool survives = !end;
  for (unsigned i = 0; i < 2 && !survives; i++) {
    const TermNode *node = node_of(inference, end - 1);
    InferenceMark mark = inference_mark(inference);
    impose(inference, node->operands[i], node->range, 0);
    survives = settle(inference) && some_case_survives(inference, depth - 1);
    inference_undo(inference, mark);
  }
  return survives;
}

bool inference_survives_cases(Inference *inference) {
  return some_case_survives(inference, CASE_DEPTH);
}
