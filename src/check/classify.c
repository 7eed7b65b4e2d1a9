// Only liveness and reversibility need edges, and the search drops them once both are settled, as
// they are by the first deadlock. If the edges are what exhausts the memory, a second search
// without them answers the other questions.
#include "check/classify.h"

#include "base/bitset.h"
#include "check/bottom.h"
#include "check/inquiry.h"
#include "check/schedule.h"
#include "check/search.h"
#include "graph/sets.h"

typedef struct Classifier {
  Model *model;
  Classes *classes;
  Answer *answers;
  Inquiry *inquiry;
  Examiner examiner;
  Schedule schedule;
  Verdict deadlock_free, others; // the search's goals
  bool edges_too_many;
} Classifier;

static bool is_open(const Classifier *classifier, Class kind) {
  return classifier->answers[kind].holds == TRUTH_UNKNOWN;
}

static bool needs_edges(const Classifier *classifier) {
  return is_open(classifier, CLASS_LIVE) || is_open(classifier, CLASS_REVERSIBLE);
}

static void take_growth(Classes *classes, const Net *net, const Growth *growth) {
  for (uint32_t p = 0; p < net->place_count; p++) {
    PlaceFacts *place = &classes->places[p];
    place->unbounded = growth->bounds[p] == BOUND_NONE;
    if (!place->unbounded && growth->bounds[p] != BOUND_UNKNOWN) {
      place->tokens = growth->bounds[p];
      place->bounded = true;
    }
  }
  for (uint32_t t = 0; t < net->transition_count; t++)
    if (growth->fires[t] != TRUTH_UNKNOWN)
      classes->fires[t] = growth->fires[t];
}

static void take_figures(Classifier *classifier, bool complete) {
  const Inquiry *inquiry = classifier->inquiry;
  const Net *net = classifier->model->net;
  Classes *classes = classifier->classes;
  for (uint32_t p = 0; p < net->place_count; p++) {
    PlaceFacts *place = &classes->places[p];
    place->tokens = MAX(place->tokens, space_slot_maximum(inquiry->space, p));
    place->bounded |= complete;
  }
  for (uint32_t t = 0; t < net->transition_count; t++)
    if (space_action_fired(inquiry->space, t))
      classes->fires[t] = TRUTH_TRUE;
    else if (complete)
      classes->fires[t] = TRUTH_FALSE;
  if (inquiry->result->growth)
    take_growth(classes, net, inquiry->result->growth);
  classes_deduce(classes, classifier->model);
}

// The states below `end` in which the condition holds, or NULL if the budget runs out.
static uint64_t *states_where(const Classifier *classifier, Term condition, StateId end) {
  Budget *budget = classifier->model->budget;
  uint64_t *set = bitset_new(budget, end);
  if (set && !budget_spent(budget) &&
      space_label(classifier->inquiry->space, end, &condition, 1, &set) == SPACE_COMPLETE)
    return set;
  budget_free(budget, set);
  return NULL;
}

// Frees the set, which may be NULL. It must have a member, or else cover all the states.
static StateId take_nearest(const Classifier *classifier, uint64_t *set) {
  StateId state = set ? space_nearest(classifier->inquiry->space, set) : NO_STATE;
  budget_free(classifier->model->budget, set);
  return state;
}

static StateId nearest_where(const Classifier *classifier, Term condition) {
  StateId end = space_graph(classifier->inquiry->space)->states;
  return take_nearest(classifier, states_where(classifier, condition, end));
}

// The answer is no. It gets a trace to the state, if there is one, where the condition must hold.
static void refute(Classifier *classifier, Class kind, Reason reason, uint32_t node, StateId state,
                   Term condition) {
  Answer *answer = &classifier->answers[kind];
  *answer = (Answer){TRUTH_FALSE, reason, node, NULL};
  if (state != NO_STATE)
    inquiry_add_finding(classifier->inquiry, (Finding){state, condition, &answer->trace});
}

static Term is_crowded(Terms *terms, uint32_t place) {
  return term_binary(terms, TERM_LESS, TERM_TRUE, term_slot(terms, place));
}

// The places' maxima come with the search, so a safe net pays for no watch.
static void find_crowding(Classifier *classifier) {
  const Model *model = classifier->model;
  Term crowded = TERM_FALSE;
  uint32_t place = NO_NODE;
  for (uint32_t p = model->net->place_count; p-- > 0;)
    if (space_slot_maximum(classifier->inquiry->space, p) > 1) {
      crowded = term_or(model->terms, crowded, is_crowded(model->terms, p));
      place = p;
    }
  if (place == NO_NODE)
    return;
  StateId state = nearest_where(classifier, crowded);
  const int64_t *tokens = state == NO_STATE ? NULL : inquiry_values(classifier->inquiry, state);
  for (uint32_t p = model->net->place_count; tokens && p-- > 0;)
    place = tokens[p] > 1 ? p : place;
  refute(classifier, CLASS_SAFE, REASON_CROWDED, place, tokens ? state : NO_STATE,
         is_crowded(model->terms, place));
}

// Two rounds of the pump put two tokens in a place, even if the search never got that far.
static void crowd_by_pump(Classifier *classifier, const Pump *pump) {
  uint32_t place = 0;
  while (pump->gain[place] <= 0)
    place++;
  Answer *safe = &classifier->answers[CLASS_SAFE];
  *safe = (Answer){TRUTH_FALSE, REASON_CROWDED, place, NULL};
  Arena *arena = &classifier->inquiry->result->arena;
  uint32_t once = pump->trace.length;
  uint32_t length = 2 * once - pump->from;
  uint32_t *actions = arena_alloc(arena, length, sizeof *actions);
  Trace *trace =
      arena_copy(arena, &(Trace){pump->trace.start, actions, length, NO_LOOP}, 1, sizeof *trace);
  if (!actions || !trace)
    return;
  for (uint32_t i = 0; i < length; i++)
    actions[i] = pump->trace.actions[i < once ? i : i - once + pump->from];
  Evidence evidence = {trace, .last = is_crowded(classifier->model->terms, place)};
  if (inquiry_confirm(classifier->inquiry, &evidence))
    safe->trace = trace;
}

// A deadlock's trace is filled in when the search is over.
static void take_shortcuts(Classifier *classifier) {
  Answer *answers = classifier->answers;
  const Answer deadlock = {TRUTH_FALSE, .reason = REASON_DEADLOCK};
  bool stops = classifier->deadlock_free.holds == TRUTH_FALSE;
  answers[CLASS_DEADLOCK_FREE] =
      stops ? deadlock : (Answer){.holds = classifier->deadlock_free.holds};
  if (is_open(classifier, CLASS_LIVE)) {
    if (!classifier->model->net->transition_count)
      answers[CLASS_LIVE].holds = TRUTH_TRUE;
    else if (stops)
      answers[CLASS_LIVE] = deadlock;
    else if (answers[CLASS_QUASI_LIVE].holds == TRUTH_FALSE)
      answers[CLASS_LIVE] = answers[CLASS_QUASI_LIVE];
  }
  if (stops && is_open(classifier, CLASS_REVERSIBLE))
    answers[CLASS_REVERSIBLE] = space_graph(classifier->inquiry->space)->states > 1
                                    ? deadlock
                                    : (Answer){.holds = TRUTH_TRUE};
}

static void find_one_way_change(Classifier *classifier) {
  const Model *model = classifier->model;
  Terms *terms = model->terms;
  Term moved = TERM_FALSE;
  uint32_t place = NO_NODE;
  for (uint32_t p = 0; p < model->net->place_count; p++) {
    if (!place_is_one_way(&classifier->classes->places[p]))
      continue;
    Term initial = term_constant(terms, model->net->places[p].marking);
    Term own = term_not(terms, term_binary(terms, TERM_EQUAL, term_slot(terms, p), initial));
    moved = term_or(terms, moved, own);
    place = MIN(place, p);
  }
  if (place == NO_NODE)
    return;
  // The covering may know of a change that the search has yet to meet.
  StateId state = nearest_where(classifier, moved);
  const int64_t *tokens = state == NO_STATE ? NULL : inquiry_values(classifier->inquiry, state);
  if (!tokens && budget_state(model->budget) == BUDGET_LEFT)
    return;
  while (tokens && !(place_is_one_way(&classifier->classes->places[place]) &&
                     tokens[place] != model->net->places[place].marking))
    place++;
  refute(classifier, CLASS_REVERSIBLE, REASON_ONE_WAY, place, tokens ? state : NO_STATE, moved);
}

// Arguments from the arcs, which hold however large the unexplored part is.
static void use_structure(Classifier *classifier) {
  uint32_t draining = classes_draining_transition(classifier->classes, classifier->model);
  if (is_open(classifier, CLASS_LIVE) && draining != NO_NODE)
    refute(classifier, CLASS_LIVE, REASON_DRAINS, draining, NO_STATE, TERM_TRUE);
  if (is_open(classifier, CLASS_REVERSIBLE))
    find_one_way_change(classifier);
}

// Frees the goal, which may be NULL.
static uint64_t *cut_off_from(const Classifier *classifier, Solver *solver, uint64_t *goal) {
  uint64_t *set = goal ? bottom_cut_off(solver, goal) : NULL;
  budget_free(classifier->model->budget, goal);
  return set;
}

static void judge_liveness(Classifier *classifier, Solver *solver, uint64_t *caught, bool whole) {
  Model *model = classifier->model;
  uint32_t action = NO_ACTION;
  if (!bottom_missing_action(solver, classifier->inquiry->space, model, caught, &action))
    return;
  if (action == NO_ACTION) {
    classifier->answers[CLASS_LIVE].holds = whole ? TRUTH_TRUE : TRUTH_UNKNOWN;
    return;
  }
  Term guard = model->actions.items[action].guard;
  uint64_t *enabled = states_where(classifier, guard, solver_sweeper(solver)->graph->states);
  StateId state = take_nearest(classifier, cut_off_from(classifier, solver, enabled));
  refute(classifier, CLASS_LIVE, REASON_DIES, action, state, term_not(model->terms, guard));
}

// If every marking can return, the graph is one component, and live is the same as quasi-live.
// Otherwise all the bottom components lie among the markings that cannot.
static void judge_graph(Classifier *classifier, const Graph *graph) {
  Budget *budget = classifier->model->budget;
  Answer *answers = classifier->answers;
  bool whole = graph->expanded == graph->states;
  Solver *solver = solver_new(graph, budget, classifier->inquiry->options->threads);
  uint64_t *home = solver ? bitset_new(budget, graph->states) : NULL;
  if (home)
    bitset_add(home, 0);
  uint64_t *caught = cut_off_from(classifier, solver, home);
  if (caught && set_size(caught, bitset_words(graph->states))) {
    if (is_open(classifier, CLASS_REVERSIBLE))
      refute(classifier, CLASS_REVERSIBLE, REASON_NO_RETURN, NO_NODE,
             space_nearest(classifier->inquiry->space, caught), TERM_TRUE);
    if (is_open(classifier, CLASS_LIVE))
      judge_liveness(classifier, solver, caught, whole);
  } else if (caught && whole) {
    answers[CLASS_REVERSIBLE].holds = TRUTH_TRUE;
    answers[CLASS_LIVE] = answers[CLASS_QUASI_LIVE];
  }
  budget_free(budget, caught);
  solver_free(solver);
  budget_recover_memory(budget);
}

static void judge(Classifier *classifier, const Graph *graph) {
  if (classifier->examiner.keeps_edges && needs_edges(classifier) && graph->expanded &&
      !budget_spent(classifier->model->budget))
    judge_graph(classifier, graph);
  use_structure(classifier);
}

static void take_stock(Classifier *classifier, Inquiry *inquiry, bool complete) {
  classifier->inquiry = inquiry;
  take_figures(classifier, complete);
  if (is_open(classifier, CLASS_SAFE))
    find_crowding(classifier);
  take_shortcuts(classifier);
}

static void note_progress(Classifier *classifier) {
  classifier->others.holds = TRUTH_TRUE;
  for (Class kind = CLASS_SAFE; kind < CLASS_COUNT; kind++)
    if (is_open(classifier, kind))
      classifier->others.holds = TRUTH_UNKNOWN;
}

static uint64_t examine_part(void *context, Inquiry *inquiry) {
  Classifier *classifier = context;
  take_stock(classifier, inquiry, false);
  Graph part;
  if (schedule_attempt(&classifier->schedule, space_graph(inquiry->space), &part))
    judge(classifier, &part);
  if (classifier->examiner.keeps_edges && !needs_edges(classifier)) {
    classifier->examiner.keeps_edges = false;
    space_drop_edges(inquiry->space);
  }
  note_progress(classifier);
  return schedule_next_pause(&classifier->schedule);
}

static void examine_last(void *context, Inquiry *inquiry, SpaceStatus status, bool out_of_memory) {
  Classifier *classifier = context;
  take_stock(classifier, inquiry, status == SPACE_COMPLETE);
  inquiry_trace_findings(inquiry); // before the graph can use up what is left of the budget
  judge(classifier, space_graph(inquiry->space));
  if (is_open(classifier, CLASS_SAFE) && inquiry->result->growth)
    crowd_by_pump(classifier, &inquiry->result->growth->pump);
  inquiry_trace_findings(inquiry);
  note_progress(classifier);
  classifier->edges_too_many = out_of_memory && classifier->examiner.keeps_edges &&
                               !inquiry->result->growth && !budget_spent(inquiry->model->budget);
}

static void search(Classifier *classifier, const CheckOptions *options, Result *result) {
  Term deadlock = term_not(classifier->model->terms, classifier->model->can_step);
  PlanGoal goals[] = {
      {&classifier->deadlock_free, METHOD_REACH, .watch = 0, .if_met = TRUTH_FALSE,
       .error_watch = NO_WATCH, .root = NO_STATE},
      {&classifier->others, METHOD_EXAMINE, .watch = NO_WATCH, .error_watch = NO_WATCH,
       .root = NO_STATE},
  };
  Plan plan = {.goals = {goals, G_N_ELEMENTS(goals), 0},
               .watches = {&deadlock, 1, 0},
               .examiner = &classifier->examiner};
  classifier->schedule = (Schedule){0};
  result->cut_short = NULL;
  if (budget_state(classifier->model->budget) == BUDGET_LEFT)
    search_run(classifier->model, options, &plan, EXTENT_WHOLE, result);
  else
    result->cut_short = budget_obstacle(classifier->model->budget);
}

void classify_net(Model *model, const CheckOptions *options, Result *result) {
  Classes *classes = classes_new(model, &result->arena);
  if (!classes) {
    result->cut_short = budget_obstacle(model->budget);
    return;
  }
  Classifier classifier = {.model = model, .classes = classes, .answers = classes->answers};
  classifier.examiner = (Examiner){examine_part, examine_last, &classifier, .keeps_edges = true};
  search(&classifier, options, result);
  if (classifier.edges_too_many && !result->fault) {
    classifier.examiner.keeps_edges = false;
    search(&classifier, options, result);
  }
  for (Answer *answer = classes->answers; answer < classes->answers + CLASS_COUNT; answer++)
    if (answer->reason == REASON_DEADLOCK)
      answer->trace = classifier.deadlock_free.trace;
  if (result->complete && classifier.others.holds == TRUTH_UNKNOWN)
    result->cut_short = budget_obstacle(model->budget);
  result->classes = classes;
}
