#include "program/box.h"

#include "model/arithmetic.h"

// Each halving is a level of recursion.
enum { MOST_HALVINGS = 1024 };

bool box_begin(Box *box, const Model *model) {
  *box = (Box){.model = model, .stamp = 1};
  box->sides = budget_alloc(model->budget, model->flow->input_count + 1, sizeof(Range));
  for (uint32_t i = 0; box->sides && i < model->flow->input_count; i++)
    box->sides[i] = terms_slot_range(model->terms, i);
  return box->sides != NULL;
}

void box_clear(Box *box) {
  budget_free(box->model->budget, box->sides);
  vector_free(box->model->budget, &box->entries);
  vector_free(box->model->budget, &box->stack);
}

void box_set(Box *box, uint32_t input, Range side) {
  box->sides[input] = side;
  box->stamp++;
}

static uint64_t width_of(const Box *box, uint32_t input) {
  return input == NO_VARIABLE ? 0 : (uint64_t)box->sides[input].hi - (uint64_t)box->sides[input].lo;
}

bool box_volume(const Box *box, int64_t *volume) {
  *volume = 1;
  for (uint32_t i = 0; i < box->model->flow->input_count; i++)
    if (!range_is_bounded(box->sides[i]) ||
        __builtin_mul_overflow(*volume, width_of(box, i) + 1, volume))
      return false;
  return true;
}

static Range range_from(const Box *box, const TermNode *node, const Range *operands) {
  if (!node->arity)
    return node->op == TERM_SLOT ? box->sides[node->detail] : node->range;
  return arithmetic_node_range(box->model->terms, node, operands, RANGE_ALL);
}

static BoxEntry entry_from_operands(const Box *box, const TermNode *node) {
  Range operands[3] = {{0}};
  uint32_t widest = node->op == TERM_SLOT ? node->detail : NO_VARIABLE;
  for (unsigned k = 0; k < node->arity; k++) {
    const BoxEntry *operand = &box->entries.items[node->operands[k]];
    operands[k] = operand->range;
    if (width_of(box, operand->widest) > width_of(box, widest))
      widest = operand->widest;
  }
  Range range = range_from(box, node, operands);
  return (BoxEntry){range, box->stamp, range.lo == range.hi ? NO_VARIABLE : widest};
}

static bool evaluate(Box *box, Term term) {
  Budget *budget = box->model->budget;
  IndexVector *stack = &box->stack;
  stack->count = 0;
  bool ok = vector_reserve(budget, &box->entries, term + 1) && vector_push(budget, stack, term);
  while (ok && stack->count) {
    size_t height = stack->count;
    Term top = stack->items[height - 1];
    const TermNode *node = term_node(box->model->terms, top);
    for (unsigned k = 0; ok && k < node->arity; k++)
      if (box->entries.items[node->operands[k]].stamp != box->stamp)
        ok = vector_push(budget, stack, node->operands[k]);
    if (stack->count == height) {
      box->entries.items[top] = entry_from_operands(box, node);
      box->work++;
      stack->count--;
    }
  }
  return ok;
}

Truth box_truth(Box *box, Term condition, uint32_t *input) {
  *input = NO_VARIABLE;
  if (!evaluate(box, condition))
    return TRUTH_UNKNOWN;
  const BoxEntry *entry = &box->entries.items[condition];
  if (!range_has(entry->range, 0))
    return TRUTH_TRUE;
  *input = entry->widest;
  return range_is_single(entry->range) ? TRUTH_FALSE : TRUTH_UNKNOWN;
}

typedef struct BoxSearch {
  Box *box;
  Term condition;
  const IndexVector *inputs;
  uint64_t last_work;
  int64_t *least;
} BoxSearch;

// The inputs before `first` have one value each.
static Truth search_from(const BoxSearch *search, size_t first, unsigned halvings) {
  Box *box = search->box;
  const uint32_t *inputs = search->inputs->items;
  uint32_t open = NO_VARIABLE;
  Truth truth = box_truth(box, search->condition, &open);
  for (size_t i = 0; truth == TRUTH_TRUE && search->least && i < search->inputs->count; i++)
    search->least[inputs[i]] = box->sides[inputs[i]].lo;
  if (open == NO_VARIABLE || halvings == MOST_HALVINGS || box->work > search->last_work)
    return truth;
  while (!width_of(box, inputs[first]))
    first++;
  Range side = box->sides[inputs[first]];
  truth = TRUTH_FALSE;
  for (int upper = 0; upper < 2 && truth == TRUTH_FALSE; upper++) {
    box_set(box, inputs[first], box_half(side, upper));
    truth = search_from(search, first, halvings + 1);
  }
  box_set(box, inputs[first], side);
  return truth;
}

Truth box_search(Box *box, Term condition, const IndexVector *inputs, uint64_t work,
                 int64_t *least) {
  BoxSearch search = {box, condition, inputs, .last_work = box->work + work};
  search.least = least;
  return search_from(&search, 0, 0);
}
