#include "conform/conform.h"

#include "check/errors.h"
#include "check/unbounded.h"
#include "conform/blackbox.h"
#include "conform/instances.h"
#include "model/bounds.h"

// Of a search that cannot finish, this many states are compared: the rest of the budget is small.
// A black box may have to walk to a state for each of its pairs, so it gets no deep ones.
enum { STATES_OF_A_PART = 1 << 16, LEVELS_OF_A_TOURED_PART = 1 << 10 };

// The search of a model that may be infinite is given up here, unless more states are asked for.
enum { STATES_WITHOUT_BOUND = 1 << 20 };

typedef struct Comparison {
  Inquiry inquiry;
  const ConformOptions *options;
  Implementation *implementation;
  Conformance *conformance;
  InstanceList instances;
} Comparison;

static void fall_short(Comparison *comparison, const char *why) {
  Result *result = comparison->inquiry.result;
  result->cut_short = result->cut_short ? result->cut_short : why;
}

static void run_out(Comparison *comparison) {
  fall_short(comparison, budget_obstacle(comparison->inquiry.model->budget));
}

// A net has a better test, by its pumps.
static bool may_be_infinite(const Model *model) {
  Bounds *bounds = model->net ? NULL : bounds_new(model);
  bool bounded = true;
  for (uint32_t slot = 0; bounds && bounded && slot < model_slot_count(model); slot++)
    bounded = range_is_bounded(bounds_range(bounds, term_slot(model->terms, slot)));
  g_clear_pointer(&bounds, bounds_free);
  return !bounded;
}

// Pauses for good once it has expanded the states that are wanted, or enough of an endless model.
static SpaceStatus search(Inquiry *inquiry, uint32_t most_states) {
  Unbounded unbounded = {.inquiry = inquiry};
  uint64_t wanted = most_states                       ? most_states
                    : may_be_infinite(inquiry->model) ? STATES_WITHOUT_BOUND
                                                      : UINT64_MAX;
  SpaceStatus status = space_explore(inquiry->space, 0);
  while (status == SPACE_PAUSED && space_graph(inquiry->space)->expanded < wanted) {
    uint64_t pause = inquiry->result->growth ? UINT64_MAX : unbounded_advance(&unbounded);
    if (inquiry->result->growth && !most_states)
      wanted = STATES_OF_A_PART;
    status = space_explore(inquiry->space, MIN(pause, wanted));
  }
  unbounded_finish(&unbounded);
  return status;
}

static uint32_t size_of_part(const Comparison *comparison) {
  const Space *space = comparison->inquiry.space;
  uint32_t size = MIN(space_graph(space)->expanded, STATES_OF_A_PART);
  while (size && comparison->options->black_box &&
         space_level(space, size - 1) >= LEVELS_OF_A_TOURED_PART)
    size--;
  return size;
}

// Returns the number of states in which to compare.
static uint32_t explore(Comparison *comparison) {
  Inquiry *inquiry = &comparison->inquiry;
  Result *result = inquiry->result;
  Budget *budget = inquiry->model->budget;
  uint32_t most = comparison->options->most_states;
  budget_hold_back_time(budget);
  SpaceStatus status = search(inquiry, most);
  inquiry_record_figures(inquiry, status == SPACE_COMPLETE);
  if (status != SPACE_PAUSED && status != SPACE_COMPLETE)
    fall_short(comparison, space_obstacle(budget, status));
  else if (result->growth)
    fall_short(comparison, "the net is unbounded, so not all its markings can be compared");
  else if (most && result->states > most)
    fall_short(comparison, "the model has more states than were to be compared");
  else if (!most && status == SPACE_PAUSED)
    fall_short(comparison, "an 'int' may grow without bound, so only the states nearest to a start "
                           "were compared; --max-states allows more");
  budget_recover_memory(budget);
  budget_release_time(budget);
  space_stop(inquiry->space);
  if (errors_report(inquiry, status)) {
    inquiry_trace_findings(inquiry);
    if (!result->error)
      result->cut_short = budget_obstacle(budget);
    return 0;
  }
  if (status == SPACE_COMPLETE || (status == SPACE_PAUSED && most))
    return most ? most : UINT32_MAX;
  return MIN(most ? most : UINT32_MAX, size_of_part(comparison));
}

// The pair with number n is of state n / instance_count and instance n % instance_count.
static void judge_batch(Courier *courier, MismatchLog *log) {
  const Pairs *pairs = courier->pairs;
  Conformance *conformance = courier->conformance;
  uint32_t answered = courier_send(courier);
  for (uint32_t i = 0; i < answered; i++) {
    const Request *request = &courier->requests[i];
    const Reply *reply = &courier->replies[i];
    uint64_t pair = conformance->checked++;
    if (request->expected ? reply->kind == REPLY_STATE &&
                                same_state(pairs->model, request->expected, reply->state)
                          : reply->kind == REPLY_REFUSED)
      continue;
    StateId state = (StateId)(pair / pairs->instance_count);
    StateId after = NO_STATE;
    if (!mismatch_judge(pairs, state, request->instance_index, reply, &after))
      mismatch_record(log, state, request->instance_index, reply, NO_INSTANCE);
  }
}

static void apply_all(Courier *courier, MismatchLog *log) {
  const Pairs *pairs = courier->pairs;
  for (StateId state = 0; state < pairs->state_count && !courier->stopped; state++) {
    PairEdges edges = pairs_edges(pairs, state);
    uint32_t next = 0;
    for (uint32_t instance = 0; instance < pairs->instance_count && !courier->stopped; instance++) {
      while (next < edges.count && edges.items[next].instance < instance)
        next++;
      bool enabled = next < edges.count && edges.items[next].instance == instance;
      courier_add(courier, REQUEST_APPLY, state, instance,
                  enabled ? edges.items[next].target : NO_STATE);
      if (courier->count == courier->capacity)
        judge_batch(courier, log);
    }
  }
  judge_batch(courier, log);
}

static void forget_replies(Conformance *conformance) {
  conformance->checked = conformance->mismatch_count = conformance->uncovered = 0;
  conformance->group_count = conformance->uncovered_kept_count = 0;
}

static void compare_pairs(Comparison *comparison, const Pairs *pairs) {
  Conformance *conformance = comparison->conformance;
  Arena *arena = &comparison->inquiry.result->arena;
  Courier courier = {comparison->implementation, pairs, conformance, .arena = arena};
  MismatchLog log = {pairs, conformance, .arena = arena};
  if (mismatch_log_prepare(&log) && courier_prepare(&courier)) {
    (conformance->black_box ? blackbox_run : apply_all)(&courier, &log);
    courier_finish(&courier);
  }
  if (courier.out_of_step)
    forget_replies(conformance);
  courier_clear(&courier);
  mismatch_log_clear(&log);
}

static void compare(Comparison *comparison, uint32_t most_states) {
  Inquiry *inquiry = &comparison->inquiry;
  Conformance *conformance = comparison->conformance;
  Pairs pairs = {inquiry->model, conformance->instances,
                 .instance_count = conformance->instance_count};
  bool built = pairs_build(&pairs, inquiry->space, comparison->instances.of_action, most_states) &&
               (!conformance->black_box || pairs_sort_starts(&pairs));
  conformance->pairs = (uint64_t)pairs.state_count * pairs.instance_count;
  space_drop_edges(inquiry->space);
  if (built && pairs.state_count)
    compare_pairs(comparison, &pairs);
  pairs_clear(&pairs);
  if (conformance->failure)
    fall_short(comparison, "the implementation failed");
  else if (conformance->checked + conformance->uncovered < conformance->pairs ||
           budget_state(inquiry->model->budget) != BUDGET_LEFT)
    run_out(comparison);
  else if (conformance->uncovered)
    fall_short(comparison, "the implementation never let some pairs be reached");
}

static bool is_expected(const Model *model, const Mismatch *mismatch, const int64_t *state) {
  for (size_t i = 0; i < mismatch->expected_count; i++)
    if (same_state(model, state, mismatch->expected + i * model_slot_count(model)))
      return true;
  return mismatch->expected_count < mismatch->expected_total;
}

// Before an implementation is blamed, the stepper must agree with the search about the model.
static bool stepper_agrees(const Comparison *comparison, const Mismatch *mismatch) {
  const Model *model = comparison->inquiry.model;
  Stepper *stepper = comparison->inquiry.stepper;
  Evidence evidence = {mismatch->trace, .last = TERM_TRUE};
  if (replay_evidence(model, stepper, &evidence) ||
      !same_state(model, stepper_state(stepper), mismatch->state))
    return false;
  uint32_t instance = (uint32_t)(mismatch->instance - comparison->instances.items);
  uint32_t answers = 0;
  for (size_t i = 0; i < model->actions.count; i++) {
    if (comparison->instances.of_action[i] != instance ||
        stepper_fire(stepper, &model->actions.items[i]) != STEP_DONE)
      continue;
    if (!is_expected(model, mismatch, stepper_state(stepper)))
      return false;
    answers++;
    stepper_undo(stepper);
  }
  return answers == mismatch->expected_total;
}

static void replay_mismatches(Comparison *comparison) {
  const Conformance *conformance = comparison->conformance;
  for (uint32_t i = 0; i < conformance->group_count; i++) {
    const MismatchGroup *group = conformance->groups[i];
    for (uint32_t j = 0; j < group->kept_count; j++)
      if (group->kept[j].instance && !stepper_agrees(comparison, &group->kept[j]))
        result_fault(comparison->inquiry.result, "a mismatch failed its replay",
                     "the model does not give the expected answer");
  }
}

static bool prepare(Comparison *comparison) {
  Inquiry *inquiry = &comparison->inquiry;
  if (!instances_gather(inquiry->model, &inquiry->result->arena, &comparison->instances))
    return false;
  comparison->conformance->instances = comparison->instances.items;
  comparison->conformance->instance_count = comparison->instances.count;
  return inquiry_open(inquiry);
}

Result *conform_model(Model *model, Implementation *implementation, const ConformOptions *options) {
  bounds_drop_errors(model);
  Result *result = result_new(model);
  Conformance *conformance = result ? arena_alloc(&result->arena, 1, sizeof *conformance) : NULL;
  if (!conformance) {
    result_free(result);
    return NULL;
  }
  conformance->black_box = options->black_box;
  result->conformance = conformance;
  CheckOptions searching = {.threads = options->threads,
                            .progress = options->progress,
                            .progress_context = options->progress_context};
  Comparison comparison = {.inquiry = {.model = model,
                                       .options = &searching,
                                       .plan = &(Plan){.needs_edges = true, .needs_actions = true},
                                       .result = result},
                           .options = options,
                           .implementation = implementation,
                           .conformance = conformance};
  uint32_t most_states = 0;
  if (prepare(&comparison))
    most_states = explore(&comparison);
  else
    run_out(&comparison);
  if (most_states) {
    compare(&comparison, most_states);
    replay_mismatches(&comparison);
  }
  inquiry_close(&comparison.inquiry);
  return result;
}
