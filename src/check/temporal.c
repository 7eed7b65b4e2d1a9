#include "check/temporal.h"

#include "check/evidence.h"
#include "check/labelling.h"
#include "check/unfair.h"

typedef struct Judge {
  Temporal *temporal;
  Inquiry *inquiry;
  Budget *budget;
  const Graph *graph;
  bool whole;
  Labelling labelling;
} Judge;

void temporal_init(Temporal *temporal, Inquiry *inquiry) {
  *temporal = (Temporal){
      .inquiry = inquiry,
      .automata = {.budget = inquiry->model->budget, .formulas = inquiry->model->formulas},
      .roots_fair = !inquiry->plan->tests_fairness};
}

void temporal_clear(Temporal *temporal) {
  automata_clear(&temporal->automata);
}

static bool is_open(const PlanGoal *goal, bool whole) {
  return goal->method == METHOD_LABEL && goal->verdict->holds == TRUTH_UNKNOWN &&
         (whole || goal->early[false] || goal->early[true]);
}

static bool has_open_goals(const Plan *plan, bool whole) {
  for (size_t i = 0; i < plan->goals.count; i++)
    if (is_open(&plan->goals.items[i], whole))
      return true;
  return false;
}

bool temporal_hopeful(const Temporal *temporal) {
  return has_open_goals(temporal->inquiry->plan, false) || !temporal->roots_fair;
}

bool temporal_needs_graph(const Temporal *temporal) {
  const Plan *plan = temporal->inquiry->plan;
  return has_open_goals(plan, true) || plan->tests_fairness;
}

static void note_obstacle(Judge *judge, Verdict *verdict) {
  Temporal *temporal = judge->temporal;
  if (verdict && temporal->automata.too_large) {
    temporal->obstacle = "a formula's automaton is too large";
    verdict->note = "The automaton of this formula is too large; try splitting it into several.";
  } else {
    temporal->obstacle = space_obstacle(
        judge->budget, judge->labelling.overflowed ? SPACE_OVERFLOW : SPACE_EXHAUSTED);
  }
  judge->labelling.overflowed = false;
}

// The evidence comes from the formula as written. On a partial graph its equivalent might be
// decided where that is not.
static Formula formula_to_label(const Judge *judge, const PlanGoal *goal) {
  return judge->whole ? goal->cheaper : goal->formula;
}

// Lists the goal's roots in which the formula has this value. It takes one to make the verdict
// false, and all to make it true.
static bool try_verdict(const Judge *judge, const PlanGoal *goal, bool value, IndexVector *starts) {
  Literal literal = {formula_to_label(judge, goal), value};
  StateId first = goal->root == NO_STATE ? 0 : goal->root;
  StateId end = goal->root == NO_STATE ? judge->graph->roots : first + 1;
  for (StateId root = first; root < end; root++) {
    bool holds = false;
    if (!labeller_holds(judge->labelling.labeller, literal, root, &holds) ||
        (holds && !vector_push(judge->budget, starts, root)))
      return false;
  }
  if (value ? starts->count == end - first : starts->count > 0)
    goal->verdict->holds = value ? TRUTH_TRUE : TRUTH_FALSE;
  return true;
}

static void decide(Judge *judge, const PlanGoal *goal) {
  Verdict *verdict = goal->verdict;
  IndexVector starts = {0};
  judge->temporal->automata.too_large = false;
  bool tried = true;
  for (int value = 0; value <= 1 && tried && verdict->holds == TRUTH_UNKNOWN; value++)
    if (judge->whole || goal->early[value])
      tried = try_verdict(judge, goal, value, &starts);
  if (!tried) {
    note_obstacle(judge, verdict);
  } else if (verdict->holds != TRUTH_UNKNOWN) {
    verdict->note = NULL;
    evidence_give(judge->inquiry, judge->labelling.labeller, verdict, goal->formula, &starts);
  }
  vector_free(judge->budget, &starts);
}

static void decide_goals(Judge *judge) {
  const PlanGoal *goals = judge->inquiry->plan->goals.items;
  size_t count = judge->inquiry->plan->goals.count;
  for (size_t i = 0; i < count; i++)
    if (is_open(&goals[i], judge->whole))
      labeller_expect(judge->labelling.labeller, formula_to_label(judge, &goals[i]));
  for (size_t i = 0; i < count; i++) {
    if (!is_open(&goals[i], judge->whole))
      continue;
    budget_recover_memory(judge->budget);
    decide(judge, &goals[i]);
    labeller_release(judge->labelling.labeller, formula_to_label(judge, &goals[i]));
  }
}

// No formula is decided for a root that may have no fair path.
static bool test_fairness(Judge *judge) {
  Temporal *temporal = judge->temporal;
  if (!temporal->roots_fair) {
    Truth fair = TRUTH_UNKNOWN;
    if (!unfair_test_roots(judge->inquiry, judge->labelling.labeller, &fair))
      return false;
    temporal->roots_fair = fair == TRUTH_TRUE;
    temporal->root_unfair = fair == TRUTH_FALSE;
  }
  const Plan *plan = judge->inquiry->plan;
  if (judge->whole && temporal->roots_fair && plan->tests_fairness && !plan->roots.count)
    return unfair_warn(judge->inquiry, judge->labelling.labeller);
  return true;
}

void temporal_decide(Temporal *temporal, const Graph *graph) {
  Judge judge = {.temporal = temporal,
                 .inquiry = temporal->inquiry,
                 .budget = temporal->inquiry->model->budget,
                 .graph = graph,
                 .whole = graph->expanded == graph->states};
  // Without the edges' actions, the plan has found that weak and strong fairness change nothing.
  judge.labelling = (Labelling){.model = judge.inquiry->model,
                                .space = judge.inquiry->space,
                                .graph = graph,
                                .automata = &temporal->automata,
                                .threads = judge.inquiry->options->threads,
                                .has_actions = judge.inquiry->plan->needs_actions};
  temporal->obstacle = NULL;
  if (!labelling_open(&judge.labelling) || !test_fairness(&judge))
    note_obstacle(&judge, NULL);
  else if (temporal->roots_fair)
    decide_goals(&judge);
  labelling_close(&judge.labelling);
  budget_recover_memory(judge.budget);
}
