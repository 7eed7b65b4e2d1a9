#include "local/dependency.h"

#include "logic/ctl.h"
#include "technique/distance.h"

enum { GLANCE_WORK = 4, SUBGOAL_WORK = 1000 };

void dependency_clear(Dependencies *graph) {
  Budget *budget = graph->model->budget;
  for (size_t i = 0; i < graph->subgoals.count; i++) {
    Subgoal *subgoal = &graph->subgoals.items[i];
    for (size_t page = 0; page < subgoal->pages.capacity; page++)
      budget_free(budget, subgoal->pages.items[page]);
    vector_free(budget, &subgoal->pages);
  }
  vector_free(budget, &graph->subgoals);
  vector_free(budget, &graph->translated);
  vector_free(budget, &graph->unseen);
  vector_free(budget, &graph->truths);
}

static Signed negate_if(Signed which, bool negate) {
  return which == NOT_CTL ? which : which ^ negate;
}

static Term enough(const Dependencies *graph, Signed which) {
  return dependency_subgoal(graph, which)->enough[which % 2];
}

static Term likely(const Dependencies *graph, Signed which) {
  return dependency_subgoal(graph, which)->likely[which % 2];
}

static Signed append(Dependencies *graph, Subgoal subgoal) {
  graph->work += SUBGOAL_WORK;
  return subgoal.height <= MOST_SUBGOAL_HEIGHT &&
                 vector_push(graph->model->budget, &graph->subgoals, subgoal)
             ? 2 * (Signed)(graph->subgoals.count - 1)
             : NOT_CTL;
}

static Signed add_atom(Dependencies *graph, Term term) {
  if (term <= TERM_TRUE && graph->subgoals.count)
    return term ? SIGNED_TRUE : SIGNED_FALSE;
  Term opposite = term_not(graph->model->terms, term);
  return append(graph, (Subgoal){.enough = {term, opposite}, .likely = {term, opposite}});
}

static void estimate(const Dependencies *graph, Subgoal *subgoal) {
  Terms *terms = graph->model->terms;
  Signed hold = subgoal->hold;
  Signed goal = subgoal->goal;
  if (subgoal->kind == SUBGOAL_BOTH) {
    subgoal->enough[0] = term_and(terms, enough(graph, hold), enough(graph, goal));
    subgoal->enough[1] = term_or(terms, enough(graph, hold ^ 1), enough(graph, goal ^ 1));
    subgoal->likely[0] = term_and(terms, likely(graph, hold), likely(graph, goal));
    subgoal->likely[1] = term_or(terms, likely(graph, hold ^ 1), likely(graph, goal ^ 1));
    return;
  }
  if (subgoal->kind != SUBGOAL_NEXT) {
    subgoal->enough[0] = enough(graph, goal);
    subgoal->enough[1] = term_and(terms, enough(graph, hold ^ 1), enough(graph, goal ^ 1));
  }
  bool weak = subgoal->kind == SUBGOAL_WEAK_UNTIL;
  subgoal->likely[0] = likely(graph, goal == SIGNED_FALSE ? hold : goal);
  subgoal->likely[1] = likely(graph, (weak ? hold : goal) ^ 1);
}

static Signed add_operator(Dependencies *graph, SubgoalKind kind, Signed hold, Signed goal) {
  if (hold == NOT_CTL || goal == NOT_CTL)
    return NOT_CTL;
  uint32_t below =
      MAX(dependency_subgoal(graph, hold)->height, dependency_subgoal(graph, goal)->height);
  if (kind == SUBGOAL_BOTH && (hold <= SIGNED_FALSE || goal <= SIGNED_FALSE))
    return hold == SIGNED_TRUE ? goal : goal == SIGNED_TRUE ? hold : SIGNED_FALSE;
  if (goal == SIGNED_TRUE || (goal == SIGNED_FALSE && kind != SUBGOAL_WEAK_UNTIL))
    return goal;
  Subgoal subgoal = {kind, hold, goal, .height = below + 1};
  estimate(graph, &subgoal);
  return kind == SUBGOAL_BOTH && !below ? add_atom(graph, subgoal.enough[0])
                                        : append(graph, subgoal);
}

static Signed add_both(Dependencies *graph, Signed left, Signed right) {
  return add_operator(graph, SUBGOAL_BOTH, left, right);
}

static Signed add_literal(Dependencies *graph, Literal literal) {
  return negate_if(dependency_add(graph, literal.formula), !literal.value);
}

static Signed add_quest(Dependencies *graph, Quest quest) {
  static const SubgoalKind kinds[] = {[QUEST_HERE] = SUBGOAL_BOTH,
                                      [QUEST_NEXT] = SUBGOAL_NEXT,
                                      [QUEST_UNTIL] = SUBGOAL_UNTIL,
                                      [QUEST_WEAK_UNTIL] = SUBGOAL_WEAK_UNTIL};
  Signed hold = add_literal(graph, quest.hold);
  Signed first = add_literal(graph, quest.goal[0]);
  Signed goal = add_both(graph, first, add_literal(graph, quest.goal[1]));
  return negate_if(add_operator(graph, kinds[quest.kind], hold, goal), !quest.value);
}

static Signed translate(Dependencies *graph, Formula formula) {
  Model *model = graph->model;
  FormulaNode node = *formula_node(model->formulas, formula);
  if (node.propositional)
    return add_atom(graph, model_proposition(model, formula));
  if (!node.ctl || node.has_fires)
    return NOT_CTL;
  if (operator_is_quantifier(node.op))
    return add_quest(graph, ctl_quest(model->formulas, formula));
  Signed left = dependency_add(graph, node.left);
  if (node.op == OP_NOT)
    return negate_if(left, true);
  Signed right = dependency_add(graph, node.right);
  if (node.op == OP_AND)
    return add_both(graph, left, right);
  Signed breach = add_both(graph, negate_if(left, node.op == OP_OR), negate_if(right, true));
  if (node.op != OP_IFF)
    return negate_if(breach, true);
  Signed converse = add_both(graph, negate_if(left, true), right);
  return add_both(graph, negate_if(breach, true), negate_if(converse, true));
}

Signed dependency_add(Dependencies *graph, Formula formula) {
  if ((!graph->subgoals.count && add_atom(graph, TERM_TRUE) == NOT_CTL) ||
      !vector_reserve(graph->model->budget, &graph->translated, (size_t)formula + 1))
    return NOT_CTL;
  if (!graph->translated.items[formula]) {
    Signed which = translate(graph, formula);
    graph->translated.items[formula] = which == NOT_CTL ? which : which + 1;
  }
  Signed known = graph->translated.items[formula];
  return known == NOT_CTL ? known : known - 1;
}

static bool has_page(const Subgoal *subgoal, StateId state) {
  size_t page = state / FINDINGS_TO_A_PAGE;
  return page < subgoal->pages.capacity && subgoal->pages.items[page];
}

static bool add_page(Budget *budget, Subgoal *subgoal, StateId state) {
  size_t page = state / FINDINGS_TO_A_PAGE;
  return vector_reserve(budget, &subgoal->pages, page + 1) &&
         (subgoal->pages.items[page] = budget_alloc(budget, FINDINGS_TO_A_PAGE, 1));
}

static bool read_unseen(Dependencies *graph, Subgoal *subgoal) {
  const IndexVector *unseen = &graph->unseen;
  if (!subgoal->glance)
    subgoal->glance = atlas_gauge(graph->atlas, subgoal->enough, 2, 0);
  if (!subgoal->glance || !vector_reserve(graph->model->budget, &graph->truths, unseen->count) ||
      !atlas_read(graph->atlas, subgoal->glance, unseen->items, (uint32_t)unseen->count,
                  graph->truths.items, NULL))
    return false;
  for (size_t i = 0; i < unseen->count; i++)
    if (graph->truths.items[i] & 3)
      *subgoal_finding(subgoal, unseen->items[i]) |=
          FINDING_EVIDENT | (graph->truths.items[i] & 1 ? TRUTH_TRUE : TRUTH_FALSE);
  return true;
}

bool dependency_glance(Dependencies *graph, Subgoal *subgoal, const IndexVector *states) {
  Budget *budget = graph->model->budget;
  IndexVector *unseen = &graph->unseen;
  if (!vector_reserve(budget, unseen, states->count))
    return false;
  unseen->count = 0;
  graph->work += GLANCE_WORK * states->count;
  for (size_t i = 0; i < states->count; i++) {
    StateId state = states->items[i];
    if (!has_page(subgoal, state) && !add_page(budget, subgoal, state))
      return false;
    uint8_t *finding = subgoal_finding(subgoal, state);
    if (!*finding)
      unseen->items[unseen->count++] = state;
    *finding |= FINDING_GLANCED;
  }
  return !unseen->count || (subgoal->enough[0] == TERM_FALSE && subgoal->enough[1] == TERM_FALSE) ||
         read_unseen(graph, subgoal);
}

bool dependency_distances(Dependencies *graph, Subgoal *subgoal, const IndexVector *states,
                          int64_t *distances) {
  if (!subgoal->distance) {
    Term distance = distance_to(graph->model->terms, subgoal->likely[0]);
    subgoal->distance = atlas_gauge(graph->atlas, &distance, 0, 1);
  }
  return subgoal->distance && atlas_read(graph->atlas, subgoal->distance, states->items,
                                         (uint32_t)states->count, NULL, distances);
}

Truth dependency_truth(const Dependencies *graph, Signed which, StateId state) {
  const Subgoal *subgoal = dependency_subgoal(graph, which);
  Truth truth = which <= SIGNED_FALSE      ? TRUTH_TRUE
                : has_page(subgoal, state) ? subgoal_truth(subgoal, state)
                                           : TRUTH_UNKNOWN;
  return signed_truth(which, truth);
}

Truth dependency_goal(const Dependencies *graph, const Subgoal *until, StateId state) {
  return dependency_subgoal(graph, until->goal)->kind == SUBGOAL_ATOM
             ? TRUTH_FALSE
             : dependency_truth(graph, until->goal, state);
}

Truth dependency_hold(const Dependencies *graph, const Subgoal *until, StateId state) {
  return until->height == 1 ? TRUTH_TRUE : dependency_truth(graph, until->hold, state);
}
