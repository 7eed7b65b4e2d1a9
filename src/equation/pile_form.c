#include "equation/pile_form.h"

#include "model/arithmetic.h"
#include "model/linear.h"

#include <stdlib.h>

enum { FORM_WORK = 600 };

bool pile_forms_init(PileForms *forms, const TokenNet *net, Bounds *bounds) {
  Budget *budget = net->model->budget;
  *forms = (PileForms){.net = net, .bounds = bounds, .arena = {.budget = budget}};
  return vector_reserve(budget, &forms->summands, net->piles.count) &&
         vector_reserve(budget, &forms->positions, net->piles.count);
}

void pile_forms_clear(PileForms *forms) {
  Budget *budget = forms->arena.budget;
  if (!budget)
    return;
  vector_free(budget, &forms->atoms);
  vector_free(budget, &forms->summands);
  vector_free(budget, &forms->positions);
  arena_clear(&forms->arena);
}

static void add_to(Range *sum, int64_t factor, Range range) {
  *sum = arithmetic_range(TERM_ADD, *sum,
                          arithmetic_range(TERM_MULTIPLY, range, (Range){factor, factor}));
}

static void add_summand(PileForms *forms, uint32_t pile, int64_t weight) {
  uint32_t *position = &forms->positions.items[pile];
  if (*position >= forms->summands.count || forms->summands.items[*position].index != pile) {
    *position = (uint32_t)forms->summands.count++;
    forms->summands.items[*position] = (Summand){.index = pile};
  }
  forms->summands.items[*position].weight += weight;
}

// The pile of a term `slot == value`, or NO_PILE.
static uint32_t pile_of_test(const PileForms *forms, const TermNode *node) {
  const Terms *terms = forms->net->model->terms;
  int64_t value = 0;
  if (node->op != TERM_EQUAL || term_node(terms, node->operands[0])->op != TERM_SLOT ||
      !term_is_constant(terms, node->operands[1], &value))
    return NO_PILE;
  const SlotPiles *piles = &forms->net->slots[term_node(terms, node->operands[0])->detail];
  return piles->by_value && range_has(piles->range, value)
             ? piles->first + (uint32_t)(value - piles->range.lo)
             : NO_PILE;
}

// False if no piles stand for the term.
static bool add_piles(PileForms *forms, Term term, int64_t factor, PileForm *form) {
  const TermNode *node = term_node(forms->net->model->terms, term);
  if (node->op == TERM_NOT && add_piles(forms, node->operands[0], -factor, form)) {
    add_to(&form->offset, factor, (Range){1, 1});
    return true;
  }
  const SlotPiles *piles = node->op == TERM_SLOT ? &forms->net->slots[node->detail] : NULL;
  uint32_t first = piles ? piles->first : pile_of_test(forms, node);
  if (first == NO_PILE)
    return false;
  int64_t base = forms->net->piles.items[first].base;
  if (piles && piles->by_value) {
    base = piles->range.lo;
    for (uint32_t i = 1; i <= piles->range.hi - base; i++)
      add_summand(forms, first + i, factor * i);
  } else {
    add_summand(forms, first, factor);
  }
  add_to(&form->offset, factor, (Range){base, base});
  return true;
}

static bool keep_summands(PileForms *forms, WeightedSum *sum) {
  Summand *kept = arena_alloc(&forms->arena, forms->summands.count + 1, sizeof *kept);
  *sum = (WeightedSum){kept, 0};
  for (size_t i = 0; kept && i < forms->summands.count; i++) {
    if (llabs(forms->summands.items[i].weight) > HEAVIEST_SUMMAND)
      return false;
    if (forms->summands.items[i].weight)
      kept[sum->count++] = forms->summands.items[i];
  }
  return kept != NULL;
}

PileForm pile_form_of(PileForms *forms, Term left, Term right) {
  const Model *model = forms->net->model;
  LinearForm linear;
  bool ok = linear_form(model->terms, left, right, &linear) && linear.constant != INT64_MAX;
  Summand *others = arena_alloc(&forms->arena, linear.multiples.count + 1, sizeof *others);
  PileForm form = {.others = {others, 0}, .offset = {linear.constant, linear.constant}};
  forms->summands.count = 0;
  for (size_t i = 0; ok && others && i < linear.multiples.count; i++) {
    Multiple part = linear.multiples.items[i];
    if (llabs(part.factor) <= HEAVIEST_SUMMAND && add_piles(forms, part.term, part.factor, &form))
      continue;
    others[form.others.count++] = (Summand){part.term, part.factor};
    add_to(&form.rest, part.factor, bounds_range(forms->bounds, part.term));
  }
  add_to(&form.rest, 1, form.offset);
  forms->work += FORM_WORK + FORM_WORK * linear.multiples.count / 8;
  vector_free(model->budget, &linear.multiples);
  return ok && others && keep_summands(forms, &form.sum)
             ? form
             : (PileForm){.offset = RANGE_ALL, .rest = RANGE_ALL};
}

bool pile_form_compares(const PileForms *forms, const TermNode *node) {
  return node->op == TERM_LESS || (node->op == TERM_EQUAL && pile_of_test(forms, node) == NO_PILE);
}

PileForm pile_form_of_atom(PileForms *forms, Term atom) {
  if (atom < forms->atoms.capacity && forms->atoms.items[atom])
    return *forms->atoms.items[atom];
  TermNode node = *term_node(forms->net->model->terms, atom);
  PileForm form = pile_form_compares(forms, &node)
                      ? pile_form_of(forms, node.operands[0], node.operands[1])
                      : pile_form_of(forms, atom, TERM_FALSE);
  if (vector_reserve(forms->net->model->budget, &forms->atoms, (size_t)atom + 1))
    forms->atoms.items[atom] = arena_copy(&forms->arena, &form, 1, sizeof form);
  return form;
}
