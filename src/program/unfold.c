#include "program/unfold.h"

#include "model/failing.h"
#include "model/inference.h"
#include "program/execute.h"
#include "program/symbolic.h"

#include <assert.h>

enum { CONJUNCTS_REMEMBERED = 8 };

// An input whose path is known up to and with that many decisions.
typedef struct Lead {
  const int64_t *input;
  ForkSide side;
  uint64_t decisions;
} Lead;

typedef struct Unfolder {
  Paths *paths;
  Model *model;
  Finder *finder;
  Symbolic state;
  Stepper *stepper; // holds the lead's input
  VECTOR(Lead) leads;
  size_t promised; // paths, counting those that the leads will give
  uint64_t all_steps;
  uint32_t *rounds;  // by node, for the loops that the path is in
  Term *asked;       // by property: its violation when the path last looked
  IndexVector early; // the properties that may fail before the exit
  int64_t *found;
  Range *bounds; // by input: what the conjuncts that the inference has forgotten leave of it
  Range *hull;   // by input

  // The path at hand.
  Lead lead;
  ProgramPath path;
  uint64_t decisions;
  IndexVector conjuncts;
  Inference *inference; // has assumed the first `assumed` of them
  size_t assumed;
} Unfolder;

static Term signed_test(Terms *terms, Term test, bool outcome) {
  return outcome ? test : term_not(terms, test);
}

bool unfold_conjuncts(const Paths *paths, ForkSide top, ForkSide side, IndexVector *conjuncts) {
  const PathFork *forks = paths->forks.items;
  size_t count = conjuncts->count;
  for (uint32_t fork = side.fork; fork != top.fork; fork = forks[fork].above.fork)
    count++;
  if (!vector_reserve(paths->model->budget, conjuncts, count))
    return false;
  for (conjuncts->count = count; side.fork != top.fork; side = forks[side.fork].above)
    conjuncts->items[--count] =
        signed_test(paths->model->terms, forks[side.fork].test, side.outcome);
  return true;
}

// Terms that were made after a refusal are wrong, so nothing is recorded from then on.
static bool is_sound(const Unfolder *unfolder) {
  return budget_state(unfolder->model->budget) == BUDGET_LEFT;
}

static bool is_retracing(const Unfolder *unfolder) {
  return unfolder->decisions < unfolder->lead.decisions;
}

static const int64_t *keep_input(Unfolder *unfolder, const int64_t *input) {
  return arena_copy(&unfolder->paths->arena, input, unfolder->model->flow->input_count + 1,
                    sizeof *input);
}

static void read_bounds(Unfolder *unfolder, Range *ranges) {
  for (uint32_t i = 0; i < unfolder->model->flow->input_count; i++)
    ranges[i] = range_meet(unfolder->bounds[i],
                           inference_range(unfolder->inference, unfolder->state.values[i]));
}

// Most tests on a long path are settled by the bounds that it has put on the inputs. This costs the
// same however long the path is. If it is not, `hull` gets the bounds.
static bool is_out_of_bounds(Unfolder *unfolder, Term wanted) {
  Inference *inference = unfolder->inference;
  while (unfolder->assumed < unfolder->conjuncts.count) {
    bool holds = inference_assume(inference, unfolder->conjuncts.items[unfolder->assumed++], true);
    assert(holds || !is_sound(unfolder)); // the lead's input satisfies them
    if (!holds || budget_spent(unfolder->model->budget))
      return true;
    if (unfolder->assumed % CONJUNCTS_REMEMBERED == 0) {
      read_bounds(unfolder, unfolder->bounds);
      inference_begin(inference, unfolder->bounds, NULL);
    }
  }
  InferenceMark mark = inference_mark(inference);
  bool possible = inference_assume(inference, wanted, true);
  if (possible)
    read_bounds(unfolder, unfolder->hull);
  inference_undo(inference, mark);
  return !possible;
}

// Leaves in `found` an input that has come this far and satisfies the term.
static LeastAnswer find(Unfolder *unfolder, Term wanted) {
  if (wanted == TERM_FALSE || is_out_of_bounds(unfolder, wanted))
    return LEAST_NONE;
  memcpy(unfolder->found, unfolder->lead.input,
         unfolder->model->flow->input_count * sizeof(int64_t));
  return finder_least(unfolder->finder, &unfolder->conjuncts, wanted, unfolder->hull,
                      unfolder->found);
}

static void attach(Paths *paths, ForkSide side, PathLink link) {
  paths->forks.items[side.fork].below[side.outcome] = link;
}

static void add_path(Unfolder *unfolder, ProgramPath path) {
  Paths *paths = unfolder->paths;
  if (!is_sound(unfolder) || !vector_push(unfolder->model->budget, &paths->paths, path))
    return;
  attach(paths, path.side, (PathLink){LINK_PATH, (uint32_t)paths->paths.count - 1});
  paths->ends |= 1U << path.end;
}

static void add_failure(Unfolder *unfolder, const Property *property, const ModelError *error,
                        const int64_t *input) {
  Paths *paths = unfolder->paths;
  PathFailure *known = paths_failure(paths, property, error);
  if (known && !least_precedes(unfolder->model, input, known->input))
    return;
  PathFailure failure = {property, error, unfolder->state.node, unfolder->path.steps,
                         .input = keep_input(unfolder, input)};
  if (!is_sound(unfolder))
    return;
  if (known)
    *known = failure;
  else
    paths_add_failure(paths, failure);
}

static void branch_off(Unfolder *unfolder, ForkSide side, LeastAnswer answer) {
  Paths *paths = unfolder->paths;
  if (paths->capped || paths->weary)
    return;
  paths->capped = unfolder->promised == paths->options.most_paths;
  paths->weary = finder_is_weary(unfolder->finder);
  if (paths->capped)
    return;
  unfolder->promised++;
  if (answer == LEAST_UNKNOWN) {
    add_path(unfolder, (ProgramPath){PATH_UNKNOWN, unfolder->state.node, .side = side});
    return;
  }
  Lead lead = {keep_input(unfolder, unfolder->found), side, unfolder->decisions};
  (void)vector_push(unfolder->model->budget, &unfolder->leads, lead);
}

// Once no more paths are wanted, the solver is not asked whether the other side is feasible.
static void consider_fork(Unfolder *unfolder, Term test, bool outcome, bool first) {
  Paths *paths = unfolder->paths;
  Model *model = unfolder->model;
  LeastAnswer answer = paths->capped || paths->weary
                           ? LEAST_UNKNOWN
                           : find(unfolder, signed_test(model->terms, test, !outcome));
  uint32_t fork = (uint32_t)paths->forks.count;
  if (answer == LEAST_NONE ||
      !vector_push(model->budget, &unfolder->conjuncts, signed_test(model->terms, test, outcome)) ||
      !vector_push(model->budget, &paths->forks,
                   (PathFork){test, unfolder->path.side, .first = first}))
    return;
  attach(paths, unfolder->path.side, (PathLink){LINK_FORK, fork});
  unfolder->path.side = (ForkSide){fork, outcome};
  branch_off(unfolder, (ForkSide){fork, !outcome}, answer);
}

// The test's outcome for the lead's input. Unknown if that takes a value beyond 64 bits.
static Truth decide(Unfolder *unfolder, Term test, bool first) {
  int64_t value = test;
  if (test > TERM_TRUE) {
    if (!stepper_value(unfolder->stepper, test, &value))
      return TRUTH_UNKNOWN;
    bool is_new = !is_retracing(unfolder);
    unfolder->decisions++;
    if (is_new)
      consider_fork(unfolder, test, value != 0, first);
  }
  return value ? TRUTH_TRUE : TRUTH_FALSE;
}

static void probe(Unfolder *unfolder, const Property *property, const ModelError *error, Term bad) {
  Paths *paths = unfolder->paths;
  LeastAnswer answer =
      bad > TERM_TRUE && finder_is_weary(unfolder->finder) ? LEAST_UNKNOWN : find(unfolder, bad);
  if (answer == LEAST_UNKNOWN)
    paths->in_doubt[property - unfolder->model->properties.items] = true;
  else if (answer != LEAST_NONE)
    add_failure(unfolder, property, error, unfolder->found);
}

// The inputs for which the property is judged at the node in hand. Where an `assume` fails, its
// test may come out false, but the state is no deadlock.
static Term judged_inputs(const Unfolder *unfolder, const Property *property) {
  Model *model = unfolder->model;
  const Symbolic *state = &unfolder->state;
  const FlowNode *node = &model->flow->nodes[state->node];
  bool terminal = property->kind == PROPERTY_TERMINAL;
  if (node->kind != FLOW_ASSUME ||
      (!terminal &&
       !(node->errors.count && failing_concerns(model, &model->actions.items[state->node - 1],
                                                model_proposition(model, property->formula)))))
    return TERM_TRUE;
  Term sound = term_not(model->terms, symbolic_value(state, model_any_error(model, node->errors)));
  return terminal ? term_and(model->terms, sound, symbolic_branch(state, false))
                  : term_or(model->terms, sound, symbolic_branch(state, true));
}

// A path's condition only narrows, so the same question need not be asked twice on it.
static void examine(Unfolder *unfolder, uint32_t index) {
  Model *model = unfolder->model;
  Terms *terms = model->terms;
  const Property *property = &model->properties.items[index];
  const Symbolic *state = &unfolder->state;
  Term open = judged_inputs(unfolder, property);
  Term broken = term_not(terms, symbolic_value(state, model_proposition(model, property->formula)));
  Term erring = symbolic_value(state, model_any_error(model, property->errors));
  Term bad = term_and(terms, open, term_or(terms, erring, broken));
  if (bad == TERM_FALSE || (bad == unfolder->asked[index] && erring == TERM_FALSE))
    return;
  unfolder->asked[index] = erring == TERM_FALSE ? bad : TERM_FALSE;
  for (uint32_t i = 0; i < property->errors.count && !budget_spent(model->budget); i++) {
    const ModelError *error = &property->errors.items[i];
    Term happens = symbolic_value(state, error->condition);
    probe(unfolder, property, error, term_and(terms, open, happens));
    open = term_and(terms, open, term_not(terms, happens));
  }
  probe(unfolder, property, NULL, term_and(terms, open, broken));
}

// A run can end only at an `assume` or the exit.
static void examine_all(Unfolder *unfolder, FlowKind kind) {
  const Model *model = unfolder->model;
  size_t count = kind == FLOW_EXIT ? model->properties.count : unfolder->early.count;
  for (uint32_t i = 0; i < count && !budget_spent(model->budget); i++) {
    uint32_t index = kind == FLOW_EXIT ? i : unfolder->early.items[i];
    PropertyKind claim = model->properties.items[index].kind;
    if (claim == PROPERTY_INVARIANT ||
        (claim == PROPERTY_TERMINAL && (kind == FLOW_ASSUME || kind == FLOW_EXIT)))
      examine(unfolder, index);
  }
}

static bool end_path(Unfolder *unfolder, PathEnd end) {
  unfolder->path.end = end;
  unfolder->path.node = unfolder->state.node;
  add_path(unfolder, unfolder->path);
  return false;
}

// False, here and in advance, if the path has ended.
static bool survive_errors(Unfolder *unfolder, ErrorList errors) {
  for (uint32_t i = 0; i < errors.count; i++) {
    if (budget_spent(unfolder->model->budget))
      return false;
    const ModelError *error = &errors.items[i];
    Truth happens = decide(unfolder, symbolic_value(&unfolder->state, error->condition), true);
    if (happens == TRUTH_UNKNOWN)
      return end_path(unfolder, PATH_OVERFLOWS);
    if (happens == TRUTH_TRUE) {
      unfolder->path.error = error;
      add_failure(unfolder, NULL, error, unfolder->lead.input);
      return end_path(unfolder, PATH_FAILS);
    }
  }
  return true;
}

static bool advance(Unfolder *unfolder) {
  Symbolic *state = &unfolder->state;
  const Flow *flow = unfolder->model->flow;
  const FlowNode *node = &flow->nodes[state->node];
  if (!is_retracing(unfolder)) {
    examine_all(unfolder, node->kind);
    if (node->kind != FLOW_EXIT && unfolder->all_steps >= MOST_PATH_STEPS)
      return end_path(unfolder, PATH_TOO_LONG);
  }
  if (node->kind == FLOW_EXIT) {
    unfolder->path.value = state->values[flow_result(flow)];
    return end_path(unfolder, PATH_RETURNS);
  }
  if (!survive_errors(unfolder, node->errors))
    return false;
  Term test = node->kind == FLOW_ASSERT ? TERM_TRUE : symbolic_branch(state, true);
  Truth outcome = decide(unfolder, test, node->kind == FLOW_IF);
  if (outcome == TRUTH_UNKNOWN)
    return end_path(unfolder, PATH_OVERFLOWS);
  if (node->kind == FLOW_ASSUME && outcome == TRUTH_FALSE)
    return end_path(unfolder, PATH_BLOCKED);
  uint32_t *rounds = &unfolder->rounds[state->node];
  if (node->kind == FLOW_WHILE && outcome == TRUTH_TRUE &&
      (*rounds)++ == unfolder->paths->options.depth)
    return end_path(unfolder, PATH_TOO_DEEP);
  if (outcome == TRUTH_FALSE)
    *rounds = 0;
  symbolic_step(state, outcome == TRUTH_TRUE);
  unfolder->path.steps++;
  return true;
}

// Running from the start again costs less than keeping a state for each lead.
static void follow(Unfolder *unfolder, Lead lead) {
  Model *model = unfolder->model;
  unfolder->lead = lead;
  unfolder->path = (ProgramPath){.side = lead.side, .example = lead.input};
  unfolder->decisions = 0;
  unfolder->conjuncts.count = unfolder->assumed = 0;
  for (uint32_t i = 0; i < model->flow->input_count; i++)
    unfolder->bounds[i] = terms_slot_range(model->terms, i);
  inference_begin(unfolder->inference, unfolder->bounds, NULL);
  symbolic_restart(&unfolder->state);
  memset(unfolder->rounds, 0, model->flow->node_count * sizeof *unfolder->rounds);
  memset(unfolder->asked, 0, model->properties.count * sizeof *unfolder->asked);
  if (unfolder->all_steps >= MOST_PATH_STEPS) {
    end_path(unfolder, PATH_TOO_LONG);
    return;
  }
  if (!execute_begin(unfolder->stepper, model, lead.input) ||
      !unfold_conjuncts(unfolder->paths, (ForkSide){0}, lead.side, &unfolder->conjuncts))
    return;
  while (!budget_spent(model->budget) && advance(unfolder))
    unfolder->all_steps++;
}

// An `ensure` folds to true once `pc` is known to be short of the exit.
static bool find_early(Unfolder *unfolder, Arena *scratch) {
  Model *model = unfolder->model;
  Terms *terms = model->terms;
  Term *slots = arena_alloc(scratch, model_slot_count(model), sizeof *slots);
  if (!slots)
    return false;
  for (uint32_t slot = 0; slot < model_slot_count(model); slot++)
    slots[slot] = term_slot(terms, slot);
  Term *pc = &slots[flow_pc_slot(model->flow)];
  *pc = term_binary(terms, TERM_MIN, *pc, term_constant(terms, flow_return(model->flow)));
  for (uint32_t i = 0; i < model->properties.count && !budget_spent(model->budget); i++) {
    const Property *property = &model->properties.items[i];
    if (!paths_decides(property))
      continue;
    Term bad = term_or(terms, model_any_error(model, property->errors),
                       term_not(terms, model_proposition(model, property->formula)));
    if (term_substitute(terms, bad, slots) != TERM_FALSE)
      (void)vector_push(model->budget, &unfolder->early, i);
  }
  return is_sound(unfolder);
}

static bool plant(Unfolder *unfolder) {
  Model *model = unfolder->model;
  for (uint32_t i = 0; i < model->flow->input_count; i++)
    unfolder->found[i] = least_value(terms_slot_range(model->terms, i), RANGE_ALL);
  Lead lead = {keep_input(unfolder, unfolder->found), .side = {0, true}};
  return vector_push(model->budget, &unfolder->paths->forks, (PathFork){.test = TERM_TRUE}) &&
         vector_push(model->budget, &unfolder->leads, lead);
}

void unfold_paths(Paths *paths, Finder *finder) {
  Model *model = paths->model;
  Arena scratch = {.budget = model->budget};
  Unfolder unfolder = {
      .paths = paths,
      .model = model,
      .finder = finder,
      .stepper = stepper_new(model),
      .inference = inference_new(model->terms),
      .bounds = arena_alloc(&scratch, model->flow->input_count + 1, sizeof(Range)),
      .hull = arena_alloc(&scratch, model->flow->input_count + 1, sizeof(Range)),
      .promised = 1,
      .rounds = arena_alloc(&scratch, model->flow->node_count, sizeof(uint32_t)),
      .asked = arena_alloc(&scratch, model->properties.count + 1, sizeof(Term)),
      .found = arena_alloc(&scratch, model->flow->input_count + 1, sizeof(int64_t)),
  };
  if (symbolic_begin(&unfolder.state, model) && unfolder.stepper && unfolder.rounds &&
      unfolder.asked && unfolder.found && unfolder.inference && unfolder.bounds && unfolder.hull &&
      find_early(&unfolder, &scratch) && plant(&unfolder))
    for (size_t i = 0; i < unfolder.leads.count && !budget_spent(model->budget); i++)
      follow(&unfolder, unfolder.leads.items[i]);
  symbolic_clear(&unfolder.state);
  g_clear_pointer(&unfolder.inference, inference_free);
  g_clear_pointer(&unfolder.stepper, stepper_free);
  vector_free(model->budget, &unfolder.leads);
  vector_free(model->budget, &unfolder.conjuncts);
  vector_free(model->budget, &unfolder.early);
  arena_clear(&scratch);
}
