#include "check/unbounded.h"

#include "cover/unroll.h"
#include "cover/weights.h"

#include <inttypes.h>

enum {
  FIRST_HUNT = 256, // states
  FIRST_WORK = 200000,
  FIRST_WORK_BY_SIZE = 64,
  WORK_TO_UNROLL = 20000000,

  // Up to here the search alone works on a goal, because its traces are shortest ones.
  SHORTEST_FIRST = 100000,

  // The states that an unbounded net gets, and fewer in proportion if it has more places and
  // transitions than a plain net.
  PATIENCE = 5000000,
  PLAIN_NET = 500,
};

#define NOTE_UNROLLED "This trace repeats a pump, and may not be a shortest one."
#define NOTE_TOO_LONG "A pump leads to such a marking, but the trace is too long to show."
#define COVERED "the net's coverability set settles it"

// A few per cent of what the search has cost. A state costs more in a large net, and a level
// costs something however narrow it is.
static uint64_t work_earned(const Rules *rules, SpaceCounts counts) {
  return counts.states * (128 + (uint64_t)rules->places) / 512 + counts.transitions / 16 +
         2 * (uint64_t)counts.depth;
}

typedef struct Rounds {
  const Stepper *stepper;
  uint32_t places, from, length;
  int64_t *gain;
} Rounds;

// The gain is the marking after the first round less the one before it.
static const char *measure_gain(void *context, uint32_t position) {
  const Rounds *rounds = context;
  if (position != rounds->from && position != rounds->length)
    return NULL;
  int64_t greatest = 0;
  for (uint32_t p = 0; p < rounds->places; p++) {
    rounds->gain[p] = stepper_state(rounds->stepper)[p] - rounds->gain[p];
    if (rounds->gain[p] < 0)
      return "its pump loses tokens";
    greatest = MAX(greatest, rounds->gain[p]);
  }
  return greatest || position == rounds->from ? NULL : "its pump adds no token";
}

// In the result's arena. False if the budget refuses.
static bool write_trace(Unbounded *unbounded, const IndexVector *steps, Trace *trace) {
  Arena *arena = &unbounded->inquiry->result->arena;
  const Rules *rules = unbounded->rules;
  *trace = (Trace){.start = arena_copy(arena, rules->start, rules->places, sizeof(int64_t)),
                   .actions = arena_copy(arena, steps->items, steps->count, sizeof(uint32_t)),
                   .length = (uint32_t)steps->count,
                   .loop = NO_LOOP};
  return trace->start && trace->actions;
}

static bool confirm_pump(Unbounded *unbounded, const Sequence *sequence, Pump *pump) {
  Inquiry *inquiry = unbounded->inquiry;
  uint32_t places = unbounded->rules->places;
  int64_t *gain = arena_alloc(&inquiry->result->arena, places, sizeof *gain);
  *pump = (Pump){.from = (uint32_t)sequence->from, .gain = gain};
  Rounds rounds = {inquiry->stepper, places, pump->from, (uint32_t)sequence->steps.count, gain};
  return gain && write_trace(unbounded, &sequence->steps, &pump->trace) &&
         inquiry_confirm(inquiry, &(Evidence){&pump->trace, .last = TERM_TRUE,
                                              .visit = measure_gain, .context = &rounds});
}

static bool find_pump(Unbounded *unbounded, SpaceCounts counts, Pump *pump) {
  Model *model = unbounded->inquiry->model;
  if (!unbounded->rules) {
    unbounded->rules = rules_new(model);
    unbounded->ruled_out = unbounded->rules && weights_bound_net(unbounded->rules);
    if (!unbounded->rules || unbounded->ruled_out)
      return false;
  }
  uint64_t work = FIRST_WORK + FIRST_WORK_BY_SIZE * unbounded->rules->size +
                  work_earned(unbounded->rules, counts);
  if (work < 2 * unbounded->last_work)
    return false;
  unbounded->last_work = work;
  Sequence sequence = {0};
  bool found =
      hunt_pump(unbounded->rules, work, &sequence) && confirm_pump(unbounded, &sequence, pump);
  vector_free(model->budget, &sequence.steps);
  return found;
}

static Term goal_condition(const Plan *plan, const PlanGoal *goal) {
  return goal->watch == NO_WATCH ? TERM_FALSE : plan->watches.items[goal->watch];
}

static bool is_open(const PlanGoal *goal, Method method) {
  return goal->method == method && goal->verdict->holds == TRUTH_UNKNOWN;
}

static bool excludes_errors(Unbounded *unbounded, const Enclosure *enclosure) {
  Model *model = unbounded->inquiry->model;
  const Plan *plan = unbounded->inquiry->plan;
  Term any = TERM_FALSE;
  for (size_t i = 0; i < model->actions.count; i++)
    any = term_or(model->terms, any, model_any_error(model, model->actions.items[i].errors));
  for (size_t i = 0; i < plan->error_watches.count; i++)
    any = term_or(model->terms, any, plan->watches.items[plan->error_watches.items[i].watch]);
  return budget_state(model->budget) == BUDGET_LEFT &&
         enclosure_excludes(enclosure, unbounded->rules, any);
}

// Decides the goals that speak of all markings. Returns whether a finer enclosure might do more.
static bool decide_by_enclosure(Unbounded *unbounded, const Enclosure *enclosure) {
  const Plan *plan = unbounded->inquiry->plan;
  unbounded->error_free = unbounded->error_free || excludes_errors(unbounded, enclosure);
  bool more = !unbounded->error_free;
  for (size_t i = 0; i < plan->goals.count && unbounded->error_free; i++) {
    const PlanGoal *goal = &plan->goals.items[i];
    Verdict *verdict = goal->verdict;
    if (is_open(goal, METHOD_MAXIMUM)) {
      int64_t value =
          enclosure_maximum(enclosure, unbounded->rules, unbounded->inquiry->result->growth,
                            plan->maxima.items[goal->maximum]);
      if (value == BOUND_UNKNOWN)
        continue;
      verdict->holds = TRUTH_TRUE;
      verdict->value = value;
      verdict->searched = value == BOUND_NONE ? "a pump fills it without limit" : COVERED;
      verdict->basis.kind = BASIS_COVERABILITY;
    } else if (is_open(goal, METHOD_REACH) &&
               enclosure_excludes(enclosure, unbounded->rules, goal_condition(plan, goal))) {
      verdict->holds = goal->if_met == TRUTH_TRUE ? TRUTH_FALSE : TRUTH_TRUE;
      verdict->searched = COVERED;
      verdict->basis.kind = BASIS_COVERABILITY;
    }
    more = more || is_open(goal, METHOD_REACH);
  }
  return more;
}

// Pruning forgets the lesser counts of a place, which a question such as `p == 0` is about.
static void refine(Unbounded *unbounded, const Growth *growth) {
  Rules *rules = unbounded->rules;
  unbounded->rigid = arena_alloc(&rules->arena, rules->places, sizeof *unbounded->rigid);
  if (!unbounded->rigid)
    return;
  for (uint32_t p = 0; p < rules->places; p++)
    unbounded->rigid[p] = rules->touchy[p] || growth->bounds[p] != BOUND_NONE;
  unbounded->fine = enclosure_new(rules, unbounded->rigid);
  decide_by_enclosure(unbounded, &unbounded->fine);
}

static void enter_growth(Unbounded *unbounded, Pump pump) {
  Result *result = unbounded->inquiry->result;
  Rules *rules = unbounded->rules;
  unbounded->coarse = enclosure_new(rules, rules->touchy);
  result->growth = enclosure_growth(&unbounded->coarse, rules, pump, &result->arena);
  if (!result->growth)
    enclosure_free(&unbounded->coarse);
  else if (decide_by_enclosure(unbounded, &unbounded->coarse) && unbounded->coarse.upper)
    refine(unbounded, result->growth);
}

static Unrolling unroll(Unbounded *unbounded, Term condition, IndexVector *steps) {
  Rules *rules = unbounded->rules;
  const Cover *covers[] = {unbounded->coarse.lower, unbounded->fine.lower};
  Unrolling best = unroll_pump(rules, &unbounded->inquiry->result->growth->pump, condition, steps);
  for (size_t i = 0; i < G_N_ELEMENTS(covers) && best != UNROLL_DONE; i++) {
    rules_allow(rules, WORK_TO_UNROLL);
    Unrolling outcome =
        covers[i] ? unroll_cover(rules, covers[i], condition, steps) : UNROLL_FAILED;
    best = MAX(best, outcome);
  }
  return best;
}

static void use_reserve(Reserve reserve) {
  Verdict *verdict = reserve.goal->verdict;
  verdict->holds = reserve.goal->if_met;
  verdict->trace = reserve.trace;
  verdict->note = reserve.trace ? NOTE_UNROLLED : NOTE_TOO_LONG;
  verdict->basis.kind = reserve.trace ? BASIS_TRACE : BASIS_COVERABILITY;
}

// The trace of a claim is to be a shortest one if the search can reach it at all.
static void offer_reserve(Unbounded *unbounded, Reserve reserve) {
  const Property *property = reserve.goal->verdict->property;
  bool waits = property && property->claim != CLAIM_NOTHING;
  if (!waits || !vector_push(unbounded->inquiry->model->budget, &unbounded->reserves, reserve))
    use_reserve(reserve);
}

static void decide_by_unrolling(Unbounded *unbounded, const PlanGoal *goal) {
  Inquiry *inquiry = unbounded->inquiry;
  Term condition = goal_condition(inquiry->plan, goal);
  IndexVector steps = {0};
  Unrolling outcome = unroll(unbounded, condition, &steps);
  Trace *trace =
      outcome == UNROLL_DONE ? arena_alloc(&inquiry->result->arena, 1, sizeof *trace) : NULL;
  if (outcome == UNROLL_TOO_LONG ||
      (trace && write_trace(unbounded, &steps, trace) &&
       inquiry_confirm(inquiry, &(Evidence){trace, .last = condition})))
    offer_reserve(unbounded, (Reserve){goal, trace});
  vector_free(inquiry->model->budget, &steps);
}

static void unroll_open_goals(Unbounded *unbounded) {
  const Plan *plan = unbounded->inquiry->plan;
  unbounded->unrolled = true;
  for (size_t i = 0; i < plan->goals.count; i++) {
    const PlanGoal *goal = &plan->goals.items[i];
    if (is_open(goal, METHOD_REACH) && (goal->error_watch == NO_WATCH || unbounded->error_free))
      decide_by_unrolling(unbounded, goal);
  }
  enclosure_free(&unbounded->coarse);
  enclosure_free(&unbounded->fine);
}

static uint64_t state_limit(const Unbounded *unbounded) {
  double patience = unbounded->inquiry->options->patience;
  double nodes = (double)unbounded->rules->places + unbounded->rules->count;
  double limit = PATIENCE * MIN(1, PLAIN_NET / nodes) * (patience > 0 ? patience : 1);
  return (uint64_t)MIN(limit, UINT32_MAX);
}

// A level is expanded whole, so the search also ends before one that looks set to go far beyond the
// limit.
static uint64_t go_on(Unbounded *unbounded) {
  Inquiry *inquiry = unbounded->inquiry;
  const Graph *graph = space_graph(inquiry->space);
  uint64_t states = space_counts(inquiry->space).states;
  uint64_t limit = state_limit(unbounded);
  bool ends = states >= limit || states * states / graph->expanded > 2 * limit;
  if (!unbounded->unrolled && !inquiry->options->no_reduce && (ends || states >= SHORTEST_FIRST))
    unroll_open_goals(unbounded);
  if (ends)
    unbounded->given_up = arena_printf(
        &inquiry->result->arena,
        "the net is unbounded, so the search was limited to about %" PRIu64
        " states; --timeout or --memory allows more, and `tense prove` may show an invariant",
        limit);
  return MIN(limit, 2 * states);
}

uint64_t unbounded_advance(Unbounded *unbounded) {
  Inquiry *inquiry = unbounded->inquiry;
  Budget *budget = inquiry->model->budget;
  if (!inquiry->model->net || unbounded->ruled_out || budget_state(budget) != BUDGET_LEFT)
    return UINT64_MAX;
  SpaceCounts counts = space_counts(inquiry->space);
  if (counts.states < FIRST_HUNT)
    return FIRST_HUNT;
  Pump pump;
  if (!inquiry->result->growth && find_pump(unbounded, counts, &pump))
    enter_growth(unbounded, pump);

  // What the search itself has room for must not fail for want of room to look for pumps.
  budget_recover_memory(budget);
  return inquiry->result->growth ? go_on(unbounded) : 2 * counts.states;
}

void unbounded_finish(Unbounded *unbounded) {
  for (size_t i = 0; i < unbounded->reserves.count; i++)
    if (is_open(unbounded->reserves.items[i].goal, METHOD_REACH))
      use_reserve(unbounded->reserves.items[i]);
  vector_free(unbounded->inquiry->model->budget, &unbounded->reserves);
  enclosure_free(&unbounded->coarse);
  enclosure_free(&unbounded->fine);
  rules_free(unbounded->rules);
}
