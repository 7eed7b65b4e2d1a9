#include "check/plan.h"

#include "check/no_exit.h"
#include "check/traits.h"
#include "logic/rewrite.h"
#include "result/claim.h"

// Like the constructors of terms, these functions answer a refusal by leaving the budget spent.
typedef struct Planner {
  Plan *plan;
  Model *model;
  Budget *budget;
  Term deadlock;
  GHashTable *roots; // from a state's bytes to its place among the plan's roots
} Planner;

static uint32_t add_watch(const Planner *planner, Term condition) {
  IndexVector *watches = &planner->plan->watches;
  if (condition == TERM_FALSE || !vector_push(planner->budget, watches, condition))
    return NO_WATCH;
  return (uint32_t)watches->count - 1;
}

static uint32_t watch_errors(const Planner *planner, ErrorList errors) {
  ErrorWatch added = {add_watch(planner, model_any_error(planner->model, errors)), errors};
  if (added.watch != NO_WATCH)
    (void)vector_push(planner->budget, &planner->plan->error_watches, added);
  return added.watch;
}

static Term literal_term(Model *model, Literal literal) {
  Term term = model_proposition(model, literal.formula);
  return literal.value ? term : term_not(model->terms, term);
}

static void plan_watch(const Planner *planner, PlanGoal *goal, Method method, Term condition,
                       Truth if_met) {
  goal->method = method;
  goal->watch = add_watch(planner, condition);
  goal->if_met = if_met;
  if (method == METHOD_REACH && condition == planner->deadlock && if_met == TRUTH_FALSE)
    planner->plan->warns_of_deadlock = false; // the verdict will say the same
}

static bool has_one_start(const Model *model) {
  for (size_t i = 0; i < model->free_slots.count; i++) {
    Range range = terms_slot_range(model->terms, model->free_slots.items[i]);
    if (range.lo != range.hi)
      return false;
  }
  return true;
}

// Whether the formula says that some reachable state violates an invariant.
static bool denies_invariant(const Planner *planner, Formula formula, Formula *invariant) {
  Formulas *formulas = planner->model->formulas;
  return !formula_node(formulas, formula)->needs_path &&
         rewrite_as_invariant(planner->budget, formulas, formula_unary(formulas, OP_NOT, formula),
                              invariant);
}

// One reachable state refutes `AG p`, unless it may have no fair path. It confirms `EF p` only for
// the initial state that reaches it, so that needs the graph if there may be others.
static bool plan_reachability(const Planner *planner, PlanGoal *goal, Formula formula) {
  if (planner->plan->tests_fairness)
    return false;
  Formulas *formulas = planner->model->formulas;
  Formula invariant = FORMULA_TRUE;
  bool refutes = rewrite_as_invariant(planner->budget, formulas, formula, &invariant);
  if (!refutes &&
      !(has_one_start(planner->model) && denies_invariant(planner, formula, &invariant)))
    return false;
  plan_watch(planner, goal, METHOD_REACH, literal_term(planner->model, (Literal){invariant, false}),
             refutes ? TRUTH_FALSE : TRUTH_TRUE);
  return true;
}

bool plan_without_edges(Plan *plan, Model *model, PlanGoal *goal) {
  Planner planner = {.plan = plan, .model = model, .budget = model->budget};
  Formula invariant = FORMULA_TRUE;
  if (plan->tests_fairness || goal->root != NO_STATE ||
      !denies_invariant(&planner, goal->formula, &invariant))
    return false;
  plan_watch(&planner, goal, METHOD_EACH, literal_term(model, (Literal){invariant, false}),
             TRUTH_TRUE);
  goal->miss_watch = add_watch(&planner, literal_term(model, (Literal){invariant, true}));
  return true;
}

static void plan_labelling(const Planner *planner, PlanGoal *goal, Formula formula) {
  Formulas *formulas = planner->model->formulas;
  if (formula_node(formulas, formula)->needs_path)
    formula = formula_unary(formulas, OP_ALL, formula);
  FormulaNode node = *formula_node(formulas, formula);
  goal->formula = formula;
  if (node.ctl || !operator_is_quantifier(node.op) ||
      !rewrite_as_ctl(planner->budget, formulas, node.op, node.left, &goal->cheaper))
    goal->cheaper = formula;
  planner->plan->needs_edges = true;
}

static StateId add_root(const Planner *planner, const int64_t *state) {
  Plan *plan = planner->plan;
  g_autoptr(GBytes) key =
      g_bytes_new_static(state, model_slot_count(planner->model) * sizeof *state);
  void *known = NULL;
  if (g_hash_table_lookup_extended(planner->roots, key, NULL, &known))
    return GPOINTER_TO_UINT(known);
  StateId root = (StateId)plan->roots.count;
  if (vector_push(planner->budget, &plan->roots, state))
    g_hash_table_insert(planner->roots, g_steal_pointer(&key), GUINT_TO_POINTER(root));
  return root;
}

static void plan_method(const Planner *planner, PlanGoal *goal) {
  const Property *property = goal->verdict->property;
  Plan *plan = planner->plan;
  Literal violated = {property->formula, false};
  if (property->kind == PROPERTY_BOUND) {
    goal->method = METHOD_MAXIMUM;
    goal->maximum = (uint32_t)plan->maxima.count;
    (void)vector_push(planner->budget, &plan->maxima, property->bound);
  } else if (property->kind != PROPERTY_FORMULA) {
    Term where = property->kind == PROPERTY_TERMINAL ? planner->deadlock : TERM_TRUE;
    plan_watch(planner, goal, METHOD_REACH,
               term_and(planner->model->terms, where, literal_term(planner->model, violated)),
               TRUTH_FALSE);
  } else if (property->subject == SUBJECT_STATE) {
    goal->root = add_root(planner, property->state);
    plan_labelling(planner, goal, property->formula);
  } else if (formula_node(planner->model->formulas, property->formula)->propositional) {
    plan_watch(planner, goal, METHOD_START, literal_term(planner->model, violated), TRUTH_FALSE);
  } else if (!plan_reachability(planner, goal, property->formula)) {
    plan_labelling(planner, goal, property->formula);
  }
}

static bool has_action_fairness(const Model *model) {
  for (size_t i = 0; i < model->fairness.count; i++)
    if (model->fairness.items[i].kind != FAIR_STATE)
      return true;
  return false;
}

// Weak and strong fairness leave every state a fair path, so they matter only to a question that an
// infinite path answers. Whether a state has a fair path under `fair e` is one.
static void plan_graph(const Planner *planner) {
  Plan *plan = planner->plan;
  const Formulas *formulas = planner->model->formulas;
  Traits *traits = plan->needs_edges ? traits_new(planner->budget, formulas) : NULL;
  bool needs_loops = plan->tests_fairness;
  for (size_t i = 0; traits && i < plan->goals.count; i++) {
    PlanGoal *goal = &plan->goals.items[i];
    if (goal->method != METHOD_LABEL)
      continue;
    for (int value = 0; value <= 1; value++)
      goal->early[value] = goal->root != NO_STATE || traits[goal->formula].shown_early[value];
    needs_loops = needs_loops || traits[goal->cheaper].needs_loops;
    plan->needs_actions = plan->needs_actions || formula_node(formulas, goal->formula)->has_fires;
  }
  budget_free(planner->budget, traits);
  plan->needs_edges = plan->needs_edges || plan->tests_fairness;
  plan->needs_actions = plan->needs_actions || (needs_loops && has_action_fairness(planner->model));
}

// A contest's properties claim nothing, and its nets have no way to call a deadlock intended.
static bool has_claims(const Result *result) {
  for (uint32_t i = 0; i < result->verdict_count; i++)
    if (result->verdicts[i].property->claim != CLAIM_NOTHING)
      return true;
  return false;
}

bool plan_make(Plan *plan, Model *model, Result *result, Subject subject, bool seeks_exit) {
  *plan = (Plan){.warns_of_deadlock =
                     subject == SUBJECT_INITIAL && !model->has_terminal && has_claims(result),
                 .takes_shortcuts = true,
                 .has_claims = has_claims(result),
                 .seeks_exit = seeks_exit,
                 .tests_fairness = has_state_fairness(model)};
  g_autoptr(GHashTable) roots =
      g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
  Planner planner = {plan, model, model->budget, term_not(model->terms, model->can_step), roots};
  for (uint32_t i = 0; i < result->verdict_count; i++) {
    PlanGoal goal = {&result->verdicts[i], METHOD_LABEL, .watch = NO_WATCH, .root = NO_STATE};
    const Property *property = goal.verdict->property;

    // Whatever its subject, a formula is evaluated in every reachable state.
    if (subject == SUBJECT_INITIAL || property->subject == subject)
      goal.error_watch = watch_errors(&planner, property->errors);
    if (property->subject != subject)
      continue;
    plan_method(&planner, &goal);
    (void)vector_push(model->budget, &plan->goals, goal);
  }
  plan_graph(&planner);
  for (size_t i = 0; i < model->fairness.count; i++)
    watch_errors(&planner, model->fairness.items[i].errors);
  if (seeks_exit)
    plan->exit_watch = add_watch(&planner, no_exit_goal(model));
  if (plan->warns_of_deadlock || seeks_exit)
    plan->deadlock_watch = add_watch(&planner, planner.deadlock);
  if (subject == SUBJECT_INITIAL)
    plan->advice = advice_new(model, result, &plan->watches);
  return !budget_spent(model->budget);
}

void plan_clear(Plan *plan, Budget *budget) {
  advice_free(plan->advice);
  vector_free(budget, &plan->goals);
  vector_free(budget, &plan->watches);
  vector_free(budget, &plan->maxima);
  vector_free(budget, &plan->roots);
  vector_free(budget, &plan->error_watches);
}
