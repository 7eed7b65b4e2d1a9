#include "local/footing.h"

#include <assert.h>

enum { CITATION_WORK = 20, VALUE_WORK = 2, MOST_FUTURE_STATES = 256 };

typedef struct Citation {
  Signed which;
  StateId state;
} Citation;

typedef struct Waypoint {
  StateId state;
  uint32_t before, action;
} Waypoint;

// A state is cited for a subgoal once what makes the subgoal so there is cited, or due to be.
typedef struct Citer {
  Dependencies *graph;
  Budget *budget;
  VECTOR(Citation) due, cited;
  VECTOR(Waypoint) route;
  IndexVector states;
  VECTOR(bool) listed, routed; // by state
  size_t future_states;        // that may still be listed for findings that were foreseen
  size_t most_states;
} Citer;

static bool require(Citer *citer, Signed which, StateId state) {
  citer->graph->work += CITATION_WORK;
  return dependency_subgoal(citer->graph, which)->kind == SUBGOAL_ATOM ||
         vector_push(citer->budget, &citer->due, (Citation){which & ~1U, state});
}

static bool make_room(Citer *citer) {
  uint32_t states = atlas_states(citer->graph->atlas);
  return vector_reserve(citer->budget, &citer->listed, states) &&
         vector_reserve(citer->budget, &citer->routed, states);
}

static bool list(Citer *citer, StateId state) {
  if (citer->listed.items[state])
    return true;
  citer->listed.items[state] = true;
  return citer->states.count < citer->most_states &&
         vector_push(citer->budget, &citer->states, state);
}

static bool needs_citing(const Citer *citer, Citation citation) {
  return !(*subgoal_finding(dependency_subgoal(citer->graph, citation.which), citation.state) &
           (FINDING_EVIDENT | FINDING_CITED));
}

static bool mark(Citer *citer, Citation citation) {
  if (!vector_push(citer->budget, &citer->cited, citation))
    return false;
  *subgoal_finding(dependency_subgoal(citer->graph, citation.which), citation.state) |=
      FINDING_CITED;
  return true;
}

// Requires `which` in every successor, or in one where it is true, by preference at no more cost.
static bool cite_step(Citer *citer, Signed which, StateId state, bool every) {
  AtlasRow row = atlas_edges(citer->graph->atlas, state);
  bool atom = dependency_subgoal(citer->graph, which)->kind == SUBGOAL_ATOM;
  StateId best = state;
  bool found = false;
  for (uint32_t i = 0; i < row.count; i++) {
    StateId target = row.targets[i];
    if (every && !require(citer, which, target))
      return false;
    if (dependency_truth(citer->graph, which, target) == TRUTH_TRUE &&
        (!found || (!atom && !needs_citing(citer, (Citation){which, target})))) {
      best = target;
      found = true;
    }
  }
  assert(found != every);
  return list(citer, state) && (every || require(citer, which, best));
}

static bool ends_route(const Citer *citer, Signed which, StateId state) {
  const Subgoal *until = dependency_subgoal(citer->graph, which);
  return *subgoal_finding(until, state) & (FINDING_EVIDENT | FINDING_FORESEEN | FINDING_CITED) ||
         dependency_goal(citer->graph, until, state) == TRUTH_TRUE ||
         (until->kind == SUBGOAL_WEAK_UNTIL &&
          atlas_edges(citer->graph->atlas, state).actions[0] == NO_ACTION);
}

// Breadth first through the states where the until is true. The route ends with its last waypoint.
static bool find_route(Citer *citer, Citation from) {
  citer->route.count = 0;
  bool fits = vector_push(citer->budget, &citer->route, (Waypoint){.state = from.state});
  citer->routed.items[from.state] = true;
  bool found = false;
  for (uint32_t at = 0; fits && !found; at++) {
    assert(at < citer->route.count);
    AtlasRow row = atlas_edges(citer->graph->atlas, citer->route.items[at].state);
    citer->graph->work += (Work)CITATION_WORK * row.count;
    for (uint32_t i = 0; i < row.count && fits && !found; i++) {
      StateId target = row.targets[i];
      if (citer->routed.items[target] ||
          dependency_truth(citer->graph, from.which, target) != TRUTH_TRUE)
        continue;
      citer->routed.items[target] = true;
      fits = vector_push(citer->budget, &citer->route, (Waypoint){target, at, row.actions[i]});
      found = ends_route(citer, from.which, target);
    }
  }
  for (size_t i = 0; i < citer->route.count; i++)
    citer->routed.items[citer->route.items[i].state] = false;
  return fits;
}

// Any true successor would not do for a least fixpoint: such steps may go round in a circle.
static bool cite_route(Citer *citer, Citation from) {
  Signed hold = dependency_subgoal(citer->graph, from.which)->hold;
  if (!find_route(citer, from))
    return false;
  Waypoint point = citer->route.items[citer->route.count - 1];
  if (!require(citer, from.which, point.state))
    return false;
  while (point.state != from.state) {
    point = citer->route.items[point.before];
    if (!mark(citer, (Citation){from.which, point.state}) || !list(citer, point.state) ||
        !require(citer, hold, point.state))
      return false;
  }
  return true;
}

static bool cite_until(Citer *citer, Citation citation, bool holds) {
  Dependencies *graph = citer->graph;
  const Subgoal *until = dependency_subgoal(graph, citation.which);
  StateId state = citation.state;
  bool met = dependency_goal(graph, until, state) == TRUTH_TRUE;
  if ((met || !holds) && !require(citer, until->goal, state))
    return false;
  if (met)
    return true;
  if (!holds)
    return dependency_hold(graph, until, state) == TRUTH_FALSE
               ? require(citer, until->hold, state)
               : cite_step(citer, citation.which, state, true);
  if (until->kind == SUBGOAL_WEAK_UNTIL &&
      (!graph->model->fairness.count || atlas_edges(graph->atlas, state).actions[0] == NO_ACTION))
    return require(citer, until->hold, state) && cite_step(citer, citation.which, state, false);
  return cite_route(citer, citation);
}

// No list of states can show all that is foreseen, but the future is often short, or has a cycle
// near at hand.
static bool list_future(Citer *citer, StateId state) {
  Atlas *atlas = citer->graph->atlas;
  size_t at = citer->states.count;
  bool fits = list(citer, state);
  for (; fits && citer->future_states; state = citer->states.items[at++]) {
    citer->graph->spoiled = !atlas_expand(atlas, &state, 1);
    fits = !citer->graph->spoiled && make_room(citer);
    AtlasRow row = fits ? atlas_edges(atlas, state) : (AtlasRow){0};
    for (uint32_t i = 0; i < row.count && fits && citer->future_states; i++) {
      citer->future_states -= !citer->listed.items[row.targets[i]];
      fits = list(citer, row.targets[i]);
    }
    if (at == citer->states.count)
      break;
  }
  return fits;
}

static bool cite(Citer *citer, Citation citation) {
  const Subgoal *subgoal = dependency_subgoal(citer->graph, citation.which);
  StateId state = citation.state;
  assert(subgoal_truth(subgoal, state) != TRUTH_UNKNOWN);
  bool holds = subgoal_truth(subgoal, state) == TRUTH_TRUE;
  if (!mark(citer, citation))
    return false;
  if (*subgoal_finding(subgoal, state) & FINDING_FORESEEN)
    return list_future(citer, state);
  if (subgoal->kind == SUBGOAL_NEXT)
    return cite_step(citer, subgoal->goal, state, !holds);
  if (subgoal->kind != SUBGOAL_BOTH)
    return cite_until(citer, citation, holds);
  if (holds)
    return require(citer, subgoal->hold, state) && require(citer, subgoal->goal, state);
  bool first = dependency_truth(citer->graph, subgoal->hold, state) == TRUTH_FALSE;
  return require(citer, first ? subgoal->hold : subgoal->goal, state);
}

static bool cite_roots(Citer *citer, Signed which) {
  uint32_t roots = atlas_roots(citer->graph->atlas);
  StateId failing = 0;
  while (failing < roots && dependency_truth(citer->graph, which, failing) != TRUTH_FALSE)
    failing++;
  for (StateId root = 0; root < roots; root++)
    if (!list(citer, root) ||
        ((failing == roots || failing == root) && !require(citer, which, root)))
      return false;
  while (citer->due.count) {
    Citation citation = citer->due.items[--citer->due.count];
    if (needs_citing(citer, citation) && !cite(citer, citation))
      return false;
  }
  return true;
}

static Footing spell_out(const Citer *citer, Arena *arena) {
  size_t slots = model_slot_count(citer->graph->model);
  int64_t *values = arena_alloc(arena, citer->states.count * slots + 1, sizeof *values);
  for (size_t i = 0; values && i < citer->states.count; i++)
    atlas_values(citer->graph->atlas, citer->states.items[i], values + i * slots);
  citer->graph->work += VALUE_WORK * citer->states.count * slots;
  return (Footing){values, values ? (uint32_t)citer->states.count : 0};
}

// The outermost until's path can be shown even if nothing shows that its goal holds at the end.
static const Trace *trace_route(Citer *citer, Signed which, const int64_t *start, Arena *arena) {
  Dependencies *graph = citer->graph;
  const Subgoal *until = dependency_subgoal(graph, which);
  if (!start || until->kind != SUBGOAL_UNTIL || subgoal_truth(until, 0) != TRUTH_TRUE ||
      ends_route(citer, which, 0) || !find_route(citer, (Citation){which & ~1U, 0}))
    return NULL;
  const Waypoint *route = citer->route.items;
  uint32_t last = (uint32_t)citer->route.count - 1;
  uint32_t length = 0;
  for (uint32_t at = last; at; at = route[at].before)
    length++;
  uint32_t *actions = arena_alloc(arena, length, sizeof *actions);
  for (uint32_t at = last, step = length; at && actions; at = route[at].before)
    actions[--step] = route[at].action;
  return actions ? arena_copy(arena, &(Trace){start, actions, length, NO_LOOP}, 1, sizeof(Trace))
                 : NULL;
}

Response local_response(Dependencies *graph, Signed which, Truth truth, const int64_t *start,
                        Arena *arena) {
  Budget *budget = graph->model->budget;
  Citer citer = {graph, budget, .future_states = MOST_FUTURE_STATES,
                 .most_states = MOST_FOOTING_VALUES / MAX(model_slot_count(graph->model), 1)};
  bool ready = make_room(&citer);
  Response response = {.truth = truth};
  if (ready && cite_roots(&citer, which))
    response.footing = spell_out(&citer, arena);
  for (size_t i = 0; i < citer.cited.count; i++) {
    Citation citation = citer.cited.items[i];
    *subgoal_finding(dependency_subgoal(graph, citation.which), citation.state) &= ~FINDING_CITED;
  }
  if (ready && !graph->spoiled && (!response.footing.count || !citer.future_states))
    response.trace = trace_route(&citer, which, start, arena);
  vector_free(budget, &citer.due);
  vector_free(budget, &citer.cited);
  vector_free(budget, &citer.route);
  vector_free(budget, &citer.states);
  vector_free(budget, &citer.listed);
  vector_free(budget, &citer.routed);
  return response;
}
