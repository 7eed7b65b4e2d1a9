#include "equation/equation.h"

#include "equation/balance.h"
#include "equation/brink.h"
#include "equation/parikh.h"
#include "equation/refuter.h"

// A check that is cut short starts again from nothing, and one that runs holds up the round.
enum { FIRST_EFFORT = 1000000, GREATEST_EFFORT = 300000000, EFFORT_GROWTH = 4 };
enum { MOST_INDUCTIONS = 16, AUXILIARY_HANDICAP = 3, INDUCTION_HANDICAP = 4, STEPS_BACK = 1 };
enum { GALLOP = 16 };

#define HIGHEST_GOAL (INT64_C(1) << 48)

// How far the work on one query has come.
typedef struct EquationPursuit {
  bool begun, over;
  Term condition; // the one in hand
  unsigned steps_back, inductions;
  Work spent, effort;

  // For a maximum, the condition is that the term reaches the goal.
  int64_t goal;
  int64_t solvable; // the equation does not rule this out
} EquationPursuit;

typedef struct Equating {
  Agenda *agenda;
  Refuter *refuter;
  BalanceSheet *balance;
  VECTOR(EquationPursuit) pursuits;
  Work work; // other than theirs
  Work reported;
} Equating;

static void *open_equation(Agenda *agenda) {
  Equating *equating = budget_alloc(agenda->model->budget, 1, sizeof *equating);
  if (equating)
    equating->agenda = agenda;
  return equating;
}

static void close_equation(void *state) {
  Equating *equating = state;
  Budget *budget = equating->agenda->model->budget;
  balance_free(equating->balance);
  refuter_free(equating->refuter);
  vector_free(budget, &equating->pursuits);
  budget_free(budget, equating);
}

static Work work_done(const Equating *equating) {
  return equating->work + (equating->refuter ? refuter_work(equating->refuter) : 0) +
         (equating->balance ? balance_work(equating->balance) : 0);
}

// The query that has cost least so far, or UINT32_MAX.
static uint32_t next_query(const Equating *equating) {
  uint32_t best = UINT32_MAX;
  Work least = UINT64_MAX;
  for (uint32_t i = 0; i < equating->agenda->queries.count; i++) {
    const Query *query = &equating->agenda->queries.items[i];
    const EquationPursuit *pursuit = &equating->pursuits.items[i];
    Work cost = (pursuit->spent + MAX(pursuit->effort, FIRST_EFFORT) / 4) *
                (query->auxiliary ? AUXILIARY_HANDICAP : 1) *
                (pursuit->steps_back ? INDUCTION_HANDICAP : 1);
    if (query_is_sought(query) && !pursuit->over && cost < least) {
      best = i;
      least = cost;
    }
  }
  return best;
}

static void step_back(Equating *equating, EquationPursuit *pursuit) {
  pursuit->over = pursuit->steps_back++ == STEPS_BACK ||
                  !brink_of(equating->agenda, refuter_forms(equating->refuter)->net,
                            &pursuit->condition, &equating->work);
}

// The best value that has been reached is often the maximum, so the first goal is one more. Then
// the goals gallop or bisect up to the equation's own maximum, which is left to induction.
static void aim(Equating *equating, const Query *query, EquationPursuit *pursuit) {
  Terms *terms = equating->agenda->model->terms;
  bool news = query->greatest.lo > pursuit->solvable;
  int64_t low = pursuit->solvable = MAX(pursuit->solvable, query->greatest.lo);
  int64_t cap = query->greatest.hi;
  pursuit->steps_back = 0;
  pursuit->over = low < -HIGHEST_GOAL || low > HIGHEST_GOAL;
  if (pursuit->over)
    return;
  if (low >= cap)
    pursuit->goal = cap;
  else if (news && !pursuit->begun)
    pursuit->goal = low + 1;
  else
    pursuit->goal = cap > HIGHEST_GOAL ? MAX(low, 1) * GALLOP : low + (cap - low + 1) / 2;
  pursuit->condition = term_at_most(terms, term_constant(terms, pursuit->goal), query->term);
  if (low >= cap)
    step_back(equating, pursuit);
}

static void begin(Equating *equating, uint32_t index) {
  const Query *query = &equating->agenda->queries.items[index];
  EquationPursuit *pursuit = &equating->pursuits.items[index];
  *pursuit =
      (EquationPursuit){.condition = query->term, .effort = FIRST_EFFORT, .solvable = INT64_MIN};
  if (query->kind == QUERY_MAXIMUM) {
    agenda_narrow(equating->agenda, index,
                  (Range){INT64_MIN, refuter_cap(equating->refuter, query->term)});
    aim(equating, query, pursuit);
  }
  pursuit->begun = true;
}

static void take_refutation(Equating *equating, uint32_t index) {
  const Query *query = &equating->agenda->queries.items[index];
  EquationPursuit *pursuit = &equating->pursuits.items[index];
  if (query->kind == QUERY_REACH) {
    agenda_answer(equating->agenda, index, (Response){.truth = TRUTH_FALSE});
    return;
  }
  agenda_narrow(equating->agenda, index, (Range){INT64_MIN, pursuit->goal - 1});
  pursuit->inductions += pursuit->steps_back;
  aim(equating, query, pursuit);
}

static void take_solution(Equating *equating, uint32_t index) {
  const Query *query = &equating->agenda->queries.items[index];
  EquationPursuit *pursuit = &equating->pursuits.items[index];
  equating->work += parikh_replay(equating->agenda, index, refuter_forms(equating->refuter)->net,
                                  balance_firings(equating->balance));
  if (!query_is_sought(query))
    return;
  if (query->kind == QUERY_REACH || pursuit->steps_back)
    step_back(equating, pursuit);
  else {
    pursuit->solvable = pursuit->goal;
    aim(equating, query, pursuit);
  }
}

static void pursue(Equating *equating, uint32_t index) {
  EquationPursuit *pursuit = &equating->pursuits.items[index];
  Work before = work_done(equating);
  if (!pursuit->begun) {
    begin(equating, index);
    return;
  }
  SimplexAnswer answer = balance_solve(equating->balance, pursuit->condition, pursuit->effort);
  if (answer == SIMPLEX_CONFLICT)
    take_refutation(equating, index);
  else if (answer == SIMPLEX_SOLVED)
    take_solution(equating, index);
  pursuit->effort *= answer == SIMPLEX_TIRED ? EFFORT_GROWTH : 1;
  pursuit->over |= answer == SIMPLEX_BROKEN || pursuit->inductions > MOST_INDUCTIONS ||
                   pursuit->effort > GREATEST_EFFORT;
  pursuit->spent += work_done(equating) - before;
}

// Making the refuter cannot be split over turns, so it is saved up for.
static Work advance_equation(void *state, Work allowed) {
  Equating *equating = state;
  Agenda *agenda = equating->agenda;
  Work before = equating->reported;
  if (!vector_reserve(agenda->model->budget, &equating->pursuits, agenda->queries.count))
    return 0;
  uint32_t index = 0;
  while ((index = next_query(equating)) != UINT32_MAX && !budget_spent(agenda->model->budget)) {
    if ((equating->refuter ? work_done(equating) : refuter_price(agenda->model)) >=
        before + allowed) {
      equating->reported = before + allowed;
      break;
    }
    if (!equating->refuter)
      equating->refuter = refuter_new(agenda);
    else if (!equating->balance)
      equating->balance = balance_new(refuter_forms(equating->refuter));
    else
      pursue(equating, index);
    equating->work += agenda->queries.count;
  }
  equating->reported = MAX(equating->reported, work_done(equating));
  return equating->reported - before;
}

const Technique equation_technique = {"equation", "the state equation", open_equation,
                                      advance_equation, close_equation};
