#include "check/tree.h"

#include "check/gaps.h"
#include "check/searched.h"
#include "result/claim.h"

enum { MOST_TRACES = 24, MOST_TRACES_FOR_A_GAP = 3, POLL_STEPS = 1024 };

typedef struct Grower {
  Inquiry *inquiry;
  Labeller *labeller;
  const Formulas *formulas;
  Budget *budget;
  Arena *arena;
  unsigned traces;
  StoryOutcome failure; // what to report if a step fails
} Grower;

static const Trace *trace_of_route(const Grower *grower, const Route *route) {
  uint32_t length = (uint32_t)route->states.count - 1;
  uint32_t *actions = arena_alloc(grower->arena, length, sizeof *actions);
  Trace trace = {inquiry_values(grower->inquiry, route->states.items[0]), actions, length,
                 route->is_lasso ? route->loop : NO_LOOP};
  if (!actions || !trace.start)
    return NULL;
  for (uint32_t step = 0; step < length; step++) {
    if (step % POLL_STEPS == 0 && budget_spent(grower->budget))
      return NULL;
    actions[step] = space_edge_action(grower->inquiry->space, route->states.items[step],
                                      route_edge(route, step));
  }
  return arena_copy(grower->arena, &trace, 1, sizeof trace);
}

static bool begin_route(const Grower *grower, Route *route, const StateId *starts, size_t count) {
  *route = (Route){.graph = labeller_options(grower->labeller)->graph, .budget = grower->budget};
  for (size_t i = 0; i < count; i++)
    if (!vector_push(grower->budget, &route->starts, starts[i]))
      return false;
  return true;
}

// Continues the route to any fair lasso, and if there is one, makes that the trace.
static bool run_on(const Grower *grower, Route *route, const Trace **trace) {
  uint64_t *everywhere = labeller_states(grower->labeller, NULL, 0);
  LegOutcome outcome =
      everywhere ? labeller_loop(grower->labeller, everywhere, route) : LEG_EXHAUSTED;
  budget_free(grower->budget, everywhere);
  return outcome == LEG_FOUND ? (*trace = trace_of_route(grower, route)) != NULL
                              : outcome == LEG_NONE;
}

static bool add_sequel(const Grower *grower, Route *route, Branch *branch) {
  Route sequel;
  StateId end = route_end(route);
  bool added = begin_route(grower, &sequel, &end, 1) && run_on(grower, &sequel, &branch->sequel);
  route_clear(&sequel);
  return added;
}

static bool find_gaps(const Grower *grower, const Route *route, const Branch *branch, Gaps *gaps) {
  bool fair = route->is_lasso || branch->sequel || !has_state_fairness(grower->inquiry->model);
  gaps_clear(gaps, grower->budget);
  return gaps_find(gaps, grower->labeller, &(Walk){route, branch->trace, fair}, branch->claim);
}

// An automaton may see that a finite path settles a formula before the semantics can, as with
// `X p || X !p`. Then the very claim that the path was to show is still a gap.
static bool is_unshown(const Grower *grower, const Branch *branch, const Gap *gap) {
  return gap->claim.formula == literal_strip(grower->formulas, branch->claim).formula &&
         claims_a_path(grower->formulas, gap->claim);
}

static bool set_stretches(const Grower *grower, Branch *branch, const uint32_t *positions,
                          size_t count) {
  size_t stretch_count = 1;
  for (size_t i = 1; i < count; i++)
    stretch_count += positions[i] != positions[i - 1] + 1;
  Stretch *stretches = arena_alloc(grower->arena, stretch_count, sizeof *stretches);
  for (size_t i = 0; stretches && i < count; i++) {
    if (i == 0 || positions[i] != positions[i - 1] + 1)
      stretches[branch->stretch_count++].first = positions[i];
    stretches[branch->stretch_count - 1].last = positions[i];
  }
  branch->stretches = stretches;
  return stretches != NULL;
}

// A position that all the gap's others lead to.
static uint32_t last_reached(const Gap *gap, const Route *route) {
  size_t at = 0;
  while (at + 1 < gap->positions.count &&
         !(route->is_lasso && gap->positions.items[at] >= route->loop))
    at++;
  return gap->positions.items[at];
}

static bool say_searched(const Grower *grower, Branch *branch) {
  g_autoptr(GString) text = g_string_new(NULL);
  searched_claim(grower->inquiry->model, branch->claim, (Vantage){.origin = "there"}, text);
  return (branch->searched = arena_strndup(grower->arena, text->str, text->len)) != NULL;
}

static StoryOutcome grow(Grower *grower, Branch *branch, const StateId *starts, size_t count);

static bool is_grown(StoryOutcome outcome) {
  return outcome == STORY_TOLD || outcome == STORY_PATHLESS;
}

// Adds the gap's branches after the parent's others, for which there is room.
static bool fill_gap(Grower *grower, Branch *parent, Branch *branches, const Route *route,
                     const Gap *gap) {
  const uint32_t *positions = gap->positions.items;
  size_t left = gap->positions.count;
  bool has_paths = claims_a_path(grower->formulas, gap->claim) && !is_unshown(grower, parent, gap);
  bool one_for_all = claims_reachability(grower->formulas, gap->claim);
  for (unsigned i = 0;
       has_paths && left && i < MOST_TRACES_FOR_A_GAP && grower->traces < MOST_TRACES; i++) {
    size_t covered = one_for_all ? left : 1;
    Branch *branch = &branches[parent->branch_count++];
    *branch = (Branch){gap->claim, .from = one_for_all ? last_reached(gap, route) : *positions};
    if (!set_stretches(grower, branch, positions, covered) ||
        !is_grown(grow(grower, branch, &route->states.items[branch->from], 1)))
      return false;
    positions += covered;
    left -= covered;
  }
  if (!left)
    return true;
  Branch *rest = &branches[parent->branch_count++];
  rest->claim = gap->claim;
  return set_stretches(grower, rest, positions, left) &&
         (!claims_a_path(grower->formulas, literal_not(gap->claim)) || say_searched(grower, rest));
}

// `E p`, with a state formula for `p`, needs no step, only a fair path to go on by.
static bool wants_only_fairness(const Grower *grower, const Gaps *gaps) {
  for (size_t i = 0; i < gaps->count; i++) {
    const FormulaNode *node = formula_node(grower->formulas, gaps->items[i].claim.formula);
    if (operator_is_quantifier(node->op) && !formula_node(grower->formulas, node->left)->needs_path)
      return true;
  }
  return false;
}

// Gives the branch its trace, and under `fair e` its sequel, and finds what they leave unsaid.
static bool settle_trace(const Grower *grower, Branch *branch, Route *route, bool told,
                         Gaps *gaps) {
  if (!(branch->trace = trace_of_route(grower, route)))
    return false;
  bool may_be_unfair = !route->is_lasso && has_state_fairness(grower->inquiry->model) &&
                       formula_node(grower->formulas, branch->claim.formula)->quantified;
  if ((told && may_be_unfair && !add_sequel(grower, route, branch)) ||
      !find_gaps(grower, route, branch, gaps))
    return false;
  if (!told && may_be_unfair && wants_only_fairness(grower, gaps))
    return add_sequel(grower, route, branch) && find_gaps(grower, route, branch, gaps);
  if (!told || route->is_lasso || gaps->count != 1 || !is_unshown(grower, branch, gaps->items))
    return true;
  branch->sequel = NULL;
  return run_on(grower, route, &branch->trace) && find_gaps(grower, route, branch, gaps);
}

static bool add_branches(Grower *grower, Branch *branch, Route *route, bool told) {
  Gaps gaps = {0};
  bool good = settle_trace(grower, branch, route, told, &gaps);
  size_t room = gaps.count + MIN(gaps.count * MOST_TRACES_FOR_A_GAP, MOST_TRACES);
  Branch *branches = good ? arena_alloc(grower->arena, room, sizeof *branches) : NULL;
  branch->branches = branches;
  good = branches != NULL;
  for (size_t i = 0; i < gaps.count && good; i++)
    good = fill_gap(grower, branch, branches, route, &gaps.items[i]);
  gaps_clear(&gaps, grower->budget);
  return good;
}

static StoryOutcome grow(Grower *grower, Branch *branch, const StateId *starts, size_t count) {
  Route route;
  grower->traces++;
  StoryOutcome outcome = begin_route(grower, &route, starts, count)
                             ? story_tell(&route, grower->labeller, branch->claim)
                             : STORY_EXHAUSTED;
  if (!is_grown(outcome))
    grower->failure = outcome;
  else if (!add_branches(grower, branch, &route, outcome == STORY_TOLD))
    outcome = grower->failure;
  route_clear(&route);
  return outcome;
}

StoryOutcome tree_grow(Inquiry *inquiry, Labeller *labeller, const IndexVector *starts,
                       Branch *root) {
  Model *model = inquiry->model;
  Grower grower = {inquiry,
                   labeller,
                   model->formulas,
                   model->budget,
                   &inquiry->result->arena,
                   .failure = STORY_EXHAUSTED};
  return grow(&grower, root, starts->items, starts->count);
}
