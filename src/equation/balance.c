// The simplex has a variable for each move, then one for what each pile has gained since the start.
#include "equation/balance.h"

#include "base/bitset.h"
#include "equation/dilemma.h"
#include "equation/trap.h"
#include "model/arithmetic.h"
#include "model/cone.h"

#include <math.h>
#include <string.h>

enum { STEP_WORK = 3, TERM_WORK = 40, SNARE_WORK = 20, MOST_ROUNDINGS = 48 };
#define TOLERANCE 1e-7
#define MOST_FIRINGS 1e15

typedef struct TermConstraints {
  bool wanted;
  uint32_t that[2];  // it is false, and it is true
  uint32_t variable; // 1 + that of a term that no piles stand for
} TermConstraints;

struct BalanceSheet {
  PileForms *forms;
  const TokenNet *net;
  Budget *budget;
  Simplex *simplex;
  Dilemma *dilemma;

  Cone cone;                     // of the condition
  VECTOR(TermConstraints) terms; // by position there
  VECTOR(Summand) summands;      // of the sum in hand
  Range offset;                  // what that leaves out

  int64_t *firings;
  uint64_t *used, *empty;
  Snare snare;
  Work work;
};

BalanceSheet *balance_new(PileForms *forms) {
  const TokenNet *net = forms->net;
  Budget *budget = net->model->budget;
  BalanceSheet *balance = budget_alloc(budget, 1, sizeof *balance);
  if (!balance)
    return NULL;
  *balance = (BalanceSheet){.forms = forms,
                            .net = net,
                            .budget = budget,
                            .simplex = simplex_new(budget),
                            .cone = {.terms = net->model->terms},
                            .firings = budget_alloc(budget, net->moves.count, sizeof(int64_t)),
                            .used = bitset_new(budget, net->moves.count),
                            .empty = bitset_new(budget, net->piles.count)};
  balance->dilemma = dilemma_new(budget, balance->simplex);
  if (balance->simplex && balance->dilemma && balance->firings && balance->used && balance->empty)
    return balance;
  balance_free(balance);
  return NULL;
}

void balance_free(BalanceSheet *balance) {
  if (!balance)
    return;
  Budget *budget = balance->budget;
  dilemma_free(balance->dilemma);
  simplex_free(balance->simplex);
  cone_clear(&balance->cone);
  vector_free(budget, &balance->terms);
  vector_free(budget, &balance->summands);
  budget_free(budget, balance->firings);
  budget_free(budget, balance->used);
  budget_free(budget, balance->empty);
  snare_clear(&balance->snare, budget);
  budget_free(budget, balance);
}

Work balance_work(const BalanceSheet *balance) {
  return balance->work + STEP_WORK * dilemma_work(balance->dilemma);
}

static void begin_sum(BalanceSheet *balance) {
  balance->summands.count = 0;
  balance->offset = (Range){0, 0};
}

static void add_variable(BalanceSheet *balance, uint32_t variable, int64_t weight) {
  if (weight)
    (void)vector_push(balance->budget, &balance->summands, (Summand){variable, weight});
}

static void add_pile(BalanceSheet *balance, uint32_t pile, int64_t weight) {
  int64_t start = balance->net->piles.items[pile].start;
  Range part = arithmetic_range(TERM_MULTIPLY, (Range){start, start}, (Range){weight, weight});
  balance->offset = arithmetic_range(TERM_ADD, balance->offset, part);
  add_variable(balance, (uint32_t)balance->net->moves.count + pile, weight);
}

static WeightedSum sum_in_hand(const BalanceSheet *balance) {
  return (WeightedSum){balance->summands.items, (uint32_t)balance->summands.count};
}

static Range less_offset(const BalanceSheet *balance, Range range) {
  return arithmetic_range(TERM_SUBTRACT, range, balance->offset);
}

// Costs that differ a little keep the pivots from going round in circles.
static void state_equation(BalanceSheet *balance) {
  const TokenNet *net = balance->net;
  Simplex *simplex = balance->simplex;
  for (uint32_t i = 0; i < net->moves.count; i++) {
    double cost = 1 + (i * UINT32_C(2654435761)) / (4.0 * UINT32_MAX);
    simplex_bound(simplex, simplex_add_unknown(simplex, cost), RANGE_NATURAL, 0);
  }
  for (size_t i = 0; i < net->piles.count; i++) {
    const Pile *pile = &net->piles.items[i];
    begin_sum(balance);
    for (size_t k = 0; k < pile->transfers.count; k++) {
      const Transfer *transfer = &net->transfers.items[pile->transfers.items[k]];
      add_variable(balance, transfer->move, transfer->change);
    }
    balance->offset = (Range){pile->start, pile->start};
    simplex_bound(simplex, simplex_add_sum(simplex, sum_in_hand(balance)),
                  less_offset(balance, pile->tokens), 0);
  }
}

static TermConstraints *about(const BalanceSheet *balance, Term term) {
  return &balance->terms.items[cone_position(&balance->cone, term)];
}

static uint32_t free_variable(BalanceSheet *balance, Term term) {
  TermConstraints *known = about(balance, term);
  if (!known->variable) {
    known->variable = 1 + simplex_add_unknown(balance->simplex, 0);
    simplex_bound(balance->simplex, known->variable - 1, bounds_range(balance->forms->bounds, term),
                  0);
  }
  return known->variable - 1;
}

static uint32_t within(BalanceSheet *balance, uint32_t sum, int64_t lo, int64_t hi) {
  return dilemma_within(balance->dilemma, sum, less_offset(balance, (Range){lo, hi}));
}

static void state_atom(BalanceSheet *balance, Term atom, const TermNode *node) {
  PileForm form = pile_form_of_atom(balance->forms, atom);
  uint32_t *that = about(balance, atom)->that;
  begin_sum(balance);
  balance->offset = form.offset;
  for (uint32_t i = 0; i < form.sum.count; i++)
    add_pile(balance, form.sum.summands[i].index, form.sum.summands[i].weight);
  for (uint32_t i = 0; i < form.others.count; i++)
    add_variable(balance, free_variable(balance, form.others.summands[i].index),
                 form.others.summands[i].weight);
  // A lone variable needs no row if its weight is 1, so `1 - x < 0` is read as `x - 1 > 0`.
  bool turned = balance->summands.count == 1 && balance->summands.items[0].weight == -1;
  if (turned) {
    balance->summands.items[0].weight = 1;
    balance->offset = less_offset(balance, (Range){0, 0});
  }
  uint32_t sum = dilemma_sum(balance->dilemma, sum_in_hand(balance));
  if (node->op == TERM_LESS) {
    that[!turned] = within(balance, sum, INT64_MIN, turned - 1);
    that[turned] = within(balance, sum, turned, INT64_MAX);
    return;
  }
  bool compares = pile_form_compares(balance->forms, node);
  uint32_t above = within(balance, sum, 1, INT64_MAX);
  that[compares] = within(balance, sum, 0, 0);
  that[!compares] = dilemma_either(balance->dilemma, above, within(balance, sum, INT64_MIN, -1));
}

static void state_term(BalanceSheet *balance, Term term) {
  const TermNode *node = term_node(balance->cone.terms, term);
  if (!term_op_is_connective(node->op)) {
    state_atom(balance, term, node);
    return;
  }
  const uint32_t *left = about(balance, node->operands[0])->that;
  const uint32_t *right = about(balance, node->operands[node->arity - 1])->that;
  for (int value = 0; value < 2; value++)
    about(balance, term)->that[value] =
        node->op == TERM_NOT ? left[!value]
        : (node->op == TERM_AND) == value
            ? dilemma_both(balance->dilemma, left[value], right[value])
            : dilemma_either(balance->dilemma, left[value], right[value]);
}

static void state_condition(BalanceSheet *balance, Term condition) {
  const IndexVector *order = &balance->cone.order;
  cone_truncate(&balance->cone, 0);
  if (!cone_add(&balance->cone, condition) ||
      !vector_reserve(balance->budget, &balance->terms, order->count))
    return;
  memset(balance->terms.items, 0, order->count * sizeof *balance->terms.items);
  about(balance, condition)->wanted = true;
  for (size_t i = order->count; i-- > 0;) {
    const TermNode *node = term_node(balance->cone.terms, order->items[i]);
    for (unsigned k = 0;
         balance->terms.items[i].wanted && term_op_is_connective(node->op) && k < node->arity; k++)
      about(balance, node->operands[k])->wanted = true;
  }
  for (size_t i = 0; i < order->count; i++)
    if (balance->terms.items[i].wanted)
      state_term(balance, order->items[i]);
  dilemma_require(balance->dilemma, about(balance, condition)->that[true]);
  balance->work += TERM_WORK * order->count;
}

// The sum of those firings and tokens is positive, or else it is 0.
static uint32_t has_any(BalanceSheet *balance, const IndexVector *moves, const IndexVector *piles,
                        bool any) {
  begin_sum(balance);
  for (size_t i = 0; i < moves->count; i++)
    add_variable(balance, moves->items[i], 1);
  for (size_t i = 0; piles && i < piles->count; i++)
    add_pile(balance, piles->items[i], 1);
  return within(balance, dilemma_sum(balance->dilemma, sum_in_hand(balance)), any ? 1 : INT64_MIN,
                any ? INT64_MAX : 0);
}

// False if no siphon or trap rules the solution out. Rounding can only miss one, or find one that
// does not help: every snare holds of every run.
static bool ensnare(BalanceSheet *balance) {
  const TokenNet *net = balance->net;
  const Snare *snare = &balance->snare;
  memset(balance->used, 0, bitset_words(net->moves.count) * sizeof(uint64_t));
  memset(balance->empty, 0, bitset_words(net->piles.count) * sizeof(uint64_t));
  for (uint32_t i = 0; i < net->moves.count; i++)
    if (simplex_value(balance->simplex, i) > 0)
      bitset_add(balance->used, i);
  for (uint32_t i = 0; i < net->piles.count; i++)
    if (!net->piles.items[i].tokens.lo &&
        simplex_value(balance->simplex, (uint32_t)net->moves.count + i) <=
            (double)-net->piles.items[i].start)
      bitset_add(balance->empty, i);
  balance->work += SNARE_WORK * (net->transfers.count + net->moves.count + net->piles.count);
  if (!snare_find(net, balance->used, balance->empty, &balance->snare))
    return false;
  uint32_t freed = has_any(balance, &snare->moves, &snare->piles, true);
  if (snare->premises.count)
    freed =
        dilemma_either(balance->dilemma, freed, has_any(balance, &snare->premises, NULL, false));
  dilemma_require(balance->dilemma, freed);
  return true;
}

// Notes the firings. False if they are whole; else the least fraction must go.
static bool round_off(BalanceSheet *balance) {
  uint32_t chosen = 0;
  double least = INFINITY;
  for (uint32_t i = 0; i < balance->net->moves.count; i++) {
    double value = fmin(simplex_value(balance->simplex, i), MOST_FIRINGS);
    balance->firings[i] = (int64_t)ceil(value - TOLERANCE);
    if ((double)balance->firings[i] - value > TOLERANCE && value < least) {
      chosen = i;
      least = value;
    }
  }
  if (isinf(least))
    return false;
  begin_sum(balance);
  add_variable(balance, chosen, 1);
  uint32_t sum = dilemma_sum(balance->dilemma, sum_in_hand(balance));
  uint32_t down = within(balance, sum, INT64_MIN, balance->firings[chosen] - 1);
  uint32_t up = within(balance, sum, balance->firings[chosen], INT64_MAX);
  dilemma_require(balance->dilemma, dilemma_either(balance->dilemma, up, down));
  return true;
}

SimplexAnswer balance_solve(BalanceSheet *balance, Term condition, Work allowed) {
  Work limit = balance_work(balance) + allowed;
  dilemma_reset(balance->dilemma);
  state_equation(balance);
  state_condition(balance, condition);
  for (unsigned roundings = 0; balance_work(balance) < limit;) {
    SimplexAnswer answer = dilemma_solve(balance->dilemma, (limit - balance->work) / STEP_WORK);
    if (answer != SIMPLEX_SOLVED ||
        (!ensnare(balance) && (!round_off(balance) || ++roundings > MOST_ROUNDINGS)))
      return answer;
  }
  return SIMPLEX_TIRED;
}

const int64_t *balance_firings(const BalanceSheet *balance) {
  return balance->firings;
}
