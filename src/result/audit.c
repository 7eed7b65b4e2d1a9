#include "result/audit.h"

#include "base/bitset.h"
#include "logic/lasso.h"
#include "logic/subformulas.h"
#include "logic/tuples.h"
#include "result/claim.h"
#include "result/replay.h"

#include <string.h>

enum { POLL_STEPS = 4096 };

// What has been seen of a constraint on the loop.
typedef enum { DUTY_OPEN, DUTY_MET, DUTY_BROKEN } Duty;

typedef struct Part {
  uint8_t *truths; // by position; NULL for a path formula
  Term term;       // of a proposition
} Part;

// The replay of one branch.
typedef struct Audit {
  Model *model;
  Stepper *stepper;
  const Branch *branch;
  bool ignores_fairness;
  Arena arena;
  uint32_t positions;
  IndexVector formulas;
  Part *parts;       // of each of the formulas
  uint8_t *duties;   // of each constraint
  IndexVector forks; // the branches that have traces
  Flaw flaw;
} Audit;

static const FormulaNode *node_of(const Audit *audit, Formula formula) {
  return formula_node(audit->model->formulas, formula);
}

static uint8_t *truths_of(const Audit *audit, Formula formula) {
  size_t part = indices_find(audit->formulas.items, audit->formulas.count, formula);
  return part < audit->formulas.count ? audit->parts[part].truths : NULL;
}

// A constraint on actions is met at once if the loop fires one of them.
static bool prepare_duties(Audit *audit) {
  const Model *model = audit->model;
  const Trace *trace = audit->branch->trace;
  if (trace->loop == NO_LOOP || audit->ignores_fairness || !model->fairness.count)
    return true;
  audit->duties = arena_alloc(&audit->arena, model->fairness.count, 1);
  uint64_t *fired = bitset_new(model->budget, model->actions.count);
  bool prepared = audit->duties && fired;
  for (uint32_t step = trace->loop; prepared && step < trace->length; step++)
    if (trace->actions[step] < model->actions.count)
      bitset_add(fired, trace->actions[step]);
  for (size_t i = 0; prepared && i < model->fairness.count; i++) {
    const Fairness *fairness = &model->fairness.items[i];
    if (fairness->kind == FAIR_STATE)
      continue;
    const ActionSet *set = &model->action_sets.items[fairness->action_set];
    for (uint32_t k = 0; k < set->count; k++)
      if (bitset_has(fired, set->actions[k]))
        audit->duties[i] = DUTY_MET;
  }
  budget_free(model->budget, fired);
  return prepared;
}

static bool prepare(Audit *audit) {
  Model *model = audit->model;
  const Branch *branch = audit->branch;
  if (!subformulas_list(model->budget, model->formulas, branch->claim.formula, GRAIN_PROPOSITION,
                        &audit->formulas) ||
      !(audit->parts = arena_alloc(&audit->arena, audit->formulas.count, sizeof(Part))))
    return false;
  for (size_t i = 0; i < audit->formulas.count; i++) {
    Formula formula = audit->formulas.items[i];
    if (node_of(audit, formula)->propositional)
      audit->parts[i].term = model_proposition(model, formula);
    if (!node_of(audit, formula)->needs_path &&
        !(audit->parts[i].truths = arena_alloc(&audit->arena, audit->positions, 1)))
      return false;
  }
  for (uint32_t i = 0; i < branch->branch_count; i++)
    if (branch->branches[i].trace && !vector_push(model->budget, &audit->forks, i))
      return false;
  return prepare_duties(audit);
}

static void watch_duties(Audit *audit) {
  const Model *model = audit->model;
  for (size_t i = 0; i < model->fairness.count; i++) {
    const Fairness *fairness = &model->fairness.items[i];
    Term condition = fairness->kind == FAIR_STATE
                         ? fairness->condition
                         : model->action_sets.items[fairness->action_set].enabled;
    if (audit->duties[i] == DUTY_OPEN &&
        replay_has_truth(audit->stepper, condition, fairness->kind != FAIR_WEAK))
      audit->duties[i] = fairness->kind == FAIR_STRONG ? DUTY_BROKEN : DUTY_MET;
  }
}

static const char *visit(void *context, uint32_t position) {
  Audit *audit = context;
  const Branch *branch = audit->branch;
  const int64_t *state = stepper_state(audit->stepper);
  if (position % POLL_STEPS == POLL_STEPS - 1 && budget_spent(audit->model->budget))
    return REPLAY_NO_TIME;
  if (position == audit->positions)
    return NULL;
  for (size_t i = 0; i < audit->formulas.count; i++) {
    int64_t value = 0;
    if (node_of(audit, audit->formulas.items[i])->propositional &&
        stepper_value(audit->stepper, audit->parts[i].term, &value))
      audit->parts[i].truths[position] = truth_of(value);
  }
  if (audit->duties && position >= branch->trace->loop)
    watch_duties(audit);
  for (size_t i = 0; i < audit->forks.count; i++) {
    const Branch *fork = &branch->branches[audit->forks.items[i]];
    if (fork->from == position && !same_state(audit->model, fork->trace->start, state))
      return "a branch does not start in the state that it leaves from";
  }
  if (branch->sequel && position == branch->trace->length &&
      !same_state(audit->model, branch->sequel->start, state))
    return "its fair continuation does not start where it ends";
  return NULL;
}

static const char *judge_duties(Audit *audit) {
  for (size_t i = 0; audit->duties && i < audit->model->fairness.count; i++) {
    const Fairness *fairness = &audit->model->fairness.items[i];
    if (audit->duties[i] == (fairness->kind == FAIR_STRONG ? DUTY_BROKEN : DUTY_OPEN)) {
      audit->flaw.fairness = fairness;
      return "its loop is not fair";
    }
  }
  return NULL;
}

// A trace shows its claim where it starts, and if that is of reachability, on the way there too.
static bool covers(const Audit *audit, const Branch *branch, Stretch stretch) {
  if (stretch.last >= audit->positions || (branch->trace && branch->from >= audit->positions))
    return false;
  if (!branch->trace || (stretch.first == branch->from && stretch.last == branch->from))
    return true;
  return claims_reachability(audit->model->formulas, branch->claim) &&
         (stretch.last <= branch->from || branch->from >= audit->branch->trace->loop);
}

static const char *take_claims(Audit *audit) {
  for (uint32_t i = 0; i < audit->branch->branch_count; i++) {
    const Branch *branch = &audit->branch->branches[i];
    uint8_t *truths = truths_of(audit, branch->claim.formula);
    if (!truths || node_of(audit, branch->claim.formula)->propositional)
      return "a branch is about something that is no part of its formula";
    for (uint32_t k = 0; k < branch->stretch_count; k++) {
      Stretch stretch = branch->stretches[k];
      if (!covers(audit, branch, stretch))
        return "a branch is claimed for a step that it says nothing about";
      memset(truths + stretch.first, (int)truth_of(branch->claim.value),
             stretch.last - stretch.first + 1);
    }
  }
  return NULL;
}

static Truth leaf_truth(void *context, Formula leaf, size_t position) {
  const Audit *audit = context;
  const FormulaNode *node = node_of(audit, leaf);
  if (node->op == OP_FIRES)
    return trace_fires(audit->branch->trace, &audit->model->action_sets.items[node->left],
                       position);
  return truths_of(audit, leaf)[position];
}

static Truth negation(Truth truth) {
  return truth == TRUTH_UNKNOWN ? truth : truth_of(truth == TRUTH_FALSE);
}

static Truth conjunction(Truth a, Truth b) {
  if (a == TRUTH_FALSE || b == TRUTH_FALSE)
    return TRUTH_FALSE;
  return a == b ? a : TRUTH_UNKNOWN;
}

static Truth connect(Operator op, Truth a, Truth b) {
  switch (op) {
  case OP_NOT:
    return negation(a);
  case OP_AND:
    return conjunction(a, b);
  case OP_OR:
    return negation(conjunction(negation(a), negation(b)));
  case OP_IMPLIES:
    return negation(conjunction(a, negation(b)));
  default:
    return a == TRUTH_UNKNOWN || b == TRUTH_UNKNOWN ? TRUTH_UNKNOWN : truth_of(a == b);
  }
}

// A fair path that satisfies `p` shows `E p`, and one that does not refutes `A p`. If `p` is a
// state formula, all fair paths agree.
static const char *quantify(Audit *audit, const FormulaNode *node, uint8_t *truths) {
  uint32_t loop = audit->branch->trace->loop;
  Lasso lasso = {audit->positions, loop == NO_LOOP ? LASSO_FINITE : loop, GRAIN_STATE, leaf_truth,
                 audit};
  LassoValues *values =
      lasso_evaluate(audit->model->budget, audit->model->formulas, node->left, &lasso);
  if (!values)
    return REPLAY_NO_MEMORY;
  bool all_agree = !node_of(audit, node->left)->needs_path;
  for (uint32_t at = 0; at < audit->positions; at++) {
    Truth truth = lasso_truth(values, node->left, at);
    if (truth == truth_of(node->op == OP_EXISTS) || (all_agree && truth != TRUTH_UNKNOWN))
      truths[at] = truth;
  }
  lasso_values_free(values);
  return NULL;
}

// What the trace shows overrides what a branch claims.
static const char *evaluate(Audit *audit, bool fair) {
  const char *problem = take_claims(audit);
  for (size_t i = 0; i < audit->formulas.count && !problem; i++) {
    const FormulaNode *node = node_of(audit, audit->formulas.items[i]);
    uint8_t *truths = audit->parts[i].truths;
    if (node->propositional || node->needs_path)
      continue;
    if (operator_is_quantifier(node->op)) {
      problem = fair ? quantify(audit, node, truths) : NULL;
      continue;
    }
    const uint8_t *left = truths_of(audit, node->left);
    const uint8_t *right = node->op == OP_NOT ? left : truths_of(audit, node->right);
    for (uint32_t at = 0; at < audit->positions; at++) {
      Truth truth = connect(node->op, left[at], right[at]);
      truths[at] = truth == TRUTH_UNKNOWN ? truths[at] : truth;
    }
  }
  return problem;
}

static const char *judge_claim(Audit *audit) {
  const Branch *branch = audit->branch;
  bool fair = audit->ignores_fairness || branch->trace->loop != NO_LOOP || branch->sequel ||
              !has_state_fairness(audit->model);
  const char *problem = evaluate(audit, fair);
  Truth truth = truths_of(audit, branch->claim.formula)[0];
  if (problem || truth == truth_of(branch->claim.value))
    return problem;
  audit->flaw.undecided = truth == TRUTH_UNKNOWN;
  if (!fair && truth == TRUTH_UNKNOWN)
    return "it does not show that a fair path goes on from its end";
  return branch->claim.value ? "it does not satisfy the formula" : "it does not break the formula";
}

static Flaw audit_branch(const Audit *setting, const Branch *branch, const int64_t *origin) {
  Model *model = setting->model;
  Audit audit = {model,
                 setting->stepper,
                 branch,
                 setting->ignores_fairness,
                 .arena = {.budget = model->budget},
                 .positions = trace_positions(branch->trace),
                 .flaw.branch = branch};
  Evidence evidence = {branch->trace, &origin, origin != NULL, TERM_TRUE, visit, &audit};
  const char *problem =
      prepare(&audit) ? replay_evidence(model, audit.stepper, &evidence) : REPLAY_NO_MEMORY;
  problem = problem ? problem : judge_duties(&audit);
  problem = problem ? problem : judge_claim(&audit);
  Flaw flaw = audit.flaw;
  flaw.problem = problem;
  vector_free(model->budget, &audit.forks);
  vector_free(model->budget, &audit.formulas);
  arena_clear(&audit.arena);
  if (!flaw.problem && branch->sequel) {
    Branch sequel = {.claim = {FORMULA_TRUE, true}, .trace = branch->sequel};
    flaw = branch->sequel->loop == NO_LOOP ? (Flaw){.problem = "its fair continuation has no loop"}
                                           : audit_branch(setting, &sequel, sequel.trace->start);
    flaw.problem = flaw.fairness ? "the loop that continues it is not fair" : flaw.problem;
    flaw.branch = branch;
  }
  for (uint32_t i = 0; i < branch->branch_count && !flaw.problem; i++) {
    const Branch *inner = &branch->branches[i];
    if (inner->trace)
      flaw = audit_branch(setting, inner, inner->trace->start);
  }
  return flaw;
}

// Whether the trace is the subject's path, from its position on. Two lassos that agree for as long
// as both lengths together agree for ever (Fine and Wilf, 1965).
static bool follows_path(const Model *model, Stepper *stepper, const Property *property,
                         const Trace *trace) {
  const Trace *path = &model->paths.items[property->path].trace;
  stepper_set(stepper, path->start);
  uint32_t at = 0;
  for (uint32_t step = 0; step < property->position && at < path->length; step++) {
    if (path->actions[at] != NO_ACTION)
      stepper_fire(stepper, &model->actions.items[path->actions[at]]);
    at = at + 1 == path->length && path->loop != NO_LOOP ? path->loop : at + 1;
  }
  if (trace->loop == NO_LOOP || !same_state(model, stepper_state(stepper), trace->start))
    return false;
  for (uint64_t step = 0, own = 0; step <= (uint64_t)path->length + trace->length; step++) {
    if (trace->actions[own] != (at < path->length ? path->actions[at] : NO_ACTION))
      return false;
    own = own + 1 == trace->length ? trace->loop : own + 1;
    at = at + 1 == path->length && path->loop != NO_LOOP ? path->loop : at + 1;
  }
  return true;
}

Flaw audit_evidence(Model *model, Stepper *stepper, const Property *property, const Branch *root) {
  Audit setting = {model, stepper, .ignores_fairness = property->subject == SUBJECT_PATH};
  if (property->subject != SUBJECT_PATH)
    return audit_branch(&setting, root,
                        property->subject == SUBJECT_STATE ? property->state : NULL);
  if (!follows_path(model, stepper, property, root->trace))
    return (Flaw){.problem = "it is not the path that the property is about", .branch = root};
  return audit_branch(&setting, root, root->trace->start);
}
