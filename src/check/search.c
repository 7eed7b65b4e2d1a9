#include "check/search.h"

#include "check/errors.h"
#include "check/grounds.h"
#include "check/no_exit.h"
#include "check/pace.h"
#include "check/schedule.h"
#include "check/shortcuts.h"
#include "check/techniques.h"
#include "check/temporal.h"
#include "check/unbounded.h"
#include "check/watched.h"

// A space this small costs next to nothing to finish, and its whole figures, its deadlocks and its
// errors are worth having even when the verdicts are in.
enum { SMALL_SPACE = 1000 };

typedef struct Search {
  Inquiry inquiry;
  Temporal temporal;
  Schedule schedule;
  Unbounded unbounded;
  Shortcuts shortcuts;
  Pace pace;
  const char *stopped; // why the options end the search early, as a phrase; or NULL
  Extent extent;
  SpaceStatus status;
  bool errors_possible, error_met, deadlock_met;
  const Trace *deadlock_trace;
} Search;

static void take_stock(Search *search) {
  const Plan *plan = search->inquiry.plan;
  search->error_met = errors_report(&search->inquiry, search->status);
  watched_decide(&search->inquiry, search->status, search->error_met);
  if (plan->warns_of_deadlock && !search->deadlock_met)
    search->deadlock_met =
        inquiry_find_watched(&search->inquiry, plan->deadlock_watch, &search->deadlock_trace);
}

static bool is_contradicted(const Result *result) {
  for (uint32_t i = 0; i < result->verdict_count; i++)
    if (verdict_contradicts(&result->verdicts[i]))
      return true;
  return false;
}

static bool misses_exit(const Search *search) {
  const Plan *plan = search->inquiry.plan;
  return plan->seeks_exit && inquiry_watched(&search->inquiry, plan->exit_watch) == NO_STATE &&
         !search->shortcuts.exit_reached;
}

// Whether something still waits for the rest of the search.
static bool has_questions(const Search *search) {
  const Plan *plan = search->inquiry.plan;
  for (size_t i = 0; i < plan->goals.count; i++)
    if (watched_is_open(&plan->goals.items[i]))
      return true;
  if (search->error_met)
    return search->extent == EXTENT_WHOLE;
  bool contradicted = is_contradicted(search->inquiry.result);
  if (!search->temporal.roots_fair && !contradicted)
    return true;
  if (search->status == SPACE_COMPLETE)
    return false;
  if (search->extent == EXTENT_WHOLE && !search->inquiry.result->growth)
    return true;
  bool started = search->status == SPACE_PAUSED || space_graph(search->inquiry.space)->expanded;
  bool error_free = search->unbounded.error_free || search->shortcuts.error_free;
  bool may_err = (search->errors_possible && !error_free) || misses_exit(search);
  return (may_err || !started) && !contradicted;
}

static void label(Search *search, const Graph *graph) {
  temporal_decide(&search->temporal, graph);
  search->error_met = search->temporal.root_unfair;
}

// A formula's errors are watched for as states are expanded, and no verdict may rest on a state in
// which one happens.
static void label_part(Search *search, Graph part) {
  const Graph *graph = space_graph(search->inquiry.space);
  bool watched = !search->inquiry.plan->error_watches.count || part.states <= graph->expanded;
  if (part.expanded && (watched || schedule_inner_part(&search->schedule, graph, &part)))
    label(search, &part);
}

// Returns the number of states at which to pause for the next attempt.
static uint64_t attempt_early(Search *search) {
  const Examiner *examiner = search->inquiry.plan->examiner;
  if (examiner)
    return examiner->at_pause(examiner->context, &search->inquiry);
  bool hopeful = temporal_hopeful(&search->temporal);
  Graph part;
  if (hopeful && schedule_attempt(&search->schedule, space_graph(search->inquiry.space), &part))
    label_part(search, part);
  if (!temporal_hopeful(&search->temporal))
    budget_release_time(search->inquiry.model->budget);
  if (!temporal_needs_graph(&search->temporal))
    space_drop_edges(search->inquiry.space);
  return hopeful ? schedule_next_pause(&search->schedule) : UINT64_MAX;
}

// The smaller parts come first, since what is left of the budget may not do for the larger.
static void attempt_last(Search *search) {
  Graph part;
  while (!search->error_met && !search->inquiry.result->fault &&
         !budget_spent(search->inquiry.model->budget) && temporal_hopeful(&search->temporal) &&
         schedule_catch_up(&search->schedule, space_graph(search->inquiry.space), &part))
    label_part(search, part);
}

static void take_shortcuts(Search *search) {
  const Inquiry *inquiry = &search->inquiry;
  while (!search->error_met && !inquiry->result->fault && has_questions(search) &&
         shortcuts_round(&search->shortcuts, pace_allowance(&search->pace, inquiry))) {
    search->error_met = inquiry->result->error;
    pace_reward(&search->pace, inquiry, shortcuts_work(&search->shortcuts));
  }
}

// Returns the number of states at which to pause for their next turn.
static uint64_t share_work(Search *search) {
  const Inquiry *inquiry = &search->inquiry;
  const CheckOptions *options = inquiry->options;
  if (!shortcuts_allowed(inquiry) && !options->work)
    return UINT64_MAX;
  pace_update(&search->pace, inquiry);
  search->shortcuts.hasty = pace_is_long(&search->pace, inquiry);
  take_shortcuts(search);
  if (budget_spent(inquiry->model->budget))
    return UINT64_MAX;
  if (options->techniques && !(options->techniques & TECHNIQUE_SEARCH))
    search->stopped = "the chosen techniques do not settle it";
  else if (options->work &&
           search->pace.forecast + shortcuts_work(&search->shortcuts) > options->work)
    search->stopped = "the work allowed ran out";
  uint64_t states = space_counts(inquiry->space).states;
  return states + states / 4;
}

// Rebuilding traces costs a sweep of the levels so far, and needs some budget to be left. Doing it
// once the space has doubled since a finding is soon enough, and keeps the total cost linear.
static void explore(Search *search) {
  Inquiry *inquiry = &search->inquiry;
  uint64_t traces_due = UINT64_MAX;
  for (uint64_t pause = 0;;) {
    search->status = space_explore(inquiry->space, pause);
    take_stock(search);
    if (search->status != SPACE_PAUSED || search->error_met)
      return;
    uint64_t hunt_due = unbounded_advance(&search->unbounded);
    uint64_t turn_due = share_work(search);
    uint64_t attempt_due = search->error_met ? 0 : attempt_early(search);
    if (search->error_met || inquiry->result->fault || search->unbounded.given_up ||
        search->stopped)
      return;
    for (size_t i = 0; i < inquiry->plan->goals.count; i++)
      inquiry_announce(inquiry, i, TRUTH_UNKNOWN);
    uint64_t states = space_counts(inquiry->space).states;
    bool needed = has_questions(search);
    if (!needed && (states >= SMALL_SPACE || inquiry->result->growth))
      return;
    if (states >= traces_due) {
      inquiry_trace_findings(inquiry);
      traces_due = UINT64_MAX;
    } else if (inquiry->findings.count) {
      traces_due = MIN(traces_due, 2 * states);
    }
    pause = MIN(traces_due, needed ? MIN(MIN(attempt_due, turn_due), hunt_due) : SMALL_SPACE);
  }
}

static void record_findings(Search *search) {
  Inquiry *inquiry = &search->inquiry;
  watched_conclude(inquiry);
  Warning warning = {WARNING_DEADLOCK, DEADLOCK_WARNING, search->deadlock_trace};
  if (search->deadlock_met)
    (void)vector_push(inquiry->model->budget, &inquiry->result->warnings, warning);
}

static void report_no_exit(Search *search) {
  Inquiry *inquiry = &search->inquiry;
  if (inquiry_find_watched(inquiry, inquiry->plan->deadlock_watch, &search->deadlock_trace))
    inquiry_trace_findings(inquiry);
  if (!no_exit_report(inquiry->result, search->deadlock_trace))
    inquiry->result->cut_short = budget_obstacle(inquiry->model->budget);
}

// Where the search could not finish, the others go on in the memory that its edges took.
static void finish_shortcuts(Search *search) {
  Inquiry *inquiry = &search->inquiry;
  if (search->status != SPACE_COMPLETE && space_graph(inquiry->space)->expanded &&
      shortcuts_allowed(inquiry)) {
    space_drop_edges(inquiry->space);
    pace_after_search(&search->pace, inquiry);
    take_shortcuts(search);
  }
  inquiry->result->work += search->pace.spent + shortcuts_work(&search->shortcuts);
  shortcuts_finish(&search->shortcuts);
  search->error_met = search->error_met || inquiry->result->error;
}

static void conclude(Search *search) {
  Inquiry *inquiry = &search->inquiry;
  Result *result = inquiry->result;
  Budget *budget = inquiry->model->budget;
  if (!inquiry->plan->roots.count)
    inquiry_record_figures(inquiry, search->status == SPACE_COMPLETE);

  // An error that there was no memory to describe leaves the run undecided.
  SpaceStatus end = search->status;
  if (search->error_met)
    end = result->error ? SPACE_ERROR : SPACE_EXHAUSTED;
  const char *obstacle = search->stopped ? search->stopped : space_obstacle(budget, end);
  bool out_of_memory = budget_state(budget) == BUDGET_MEMORY;
  unbounded_finish(&search->unbounded);
  budget_recover_memory(budget);
  budget_release_time(budget);
  space_stop(inquiry->space);
  record_findings(search);
  pace_update(&search->pace, inquiry);
  if (end == SPACE_COMPLETE && search->shortcuts.portfolio) {
    search->shortcuts.error_free = true;
    pace_before_labelling(&search->pace, inquiry);
    take_shortcuts(search);
  }
  if (end == SPACE_COMPLETE && temporal_needs_graph(&search->temporal)) {
    label(search, space_graph(inquiry->space));
    obstacle = search->temporal.obstacle;
  } else {
    attempt_last(search);
  }
  finish_shortcuts(search);
  if (result->error || (end == SPACE_PAUSED && budget_spent(budget)))
    obstacle = space_obstacle(budget, result->error ? SPACE_ERROR : SPACE_EXHAUSTED);
  if (inquiry->plan->examiner && !search->error_met)
    inquiry->plan->examiner->at_end(inquiry->plan->examiner->context, inquiry, end, out_of_memory);
  if (search->temporal.root_unfair)
    obstacle = space_obstacle(budget, SPACE_ERROR);
  bool seen_all = end == SPACE_COMPLETE && !search->error_met;
  if (seen_all && !misses_exit(search))
    advice_give(inquiry->plan->advice, inquiry->space, result);
  if (has_questions(search) || (search->error_met && !result->error))
    result->cut_short = search->unbounded.given_up ? search->unbounded.given_up : obstacle;
  grounds_give(inquiry, end == SPACE_EXHAUSTED || end == SPACE_TOO_MANY || end == SPACE_OVERFLOW);
  if (seen_all && misses_exit(search))
    report_no_exit(search);
}

void search_run(Model *model, const CheckOptions *options, const Plan *plan, Extent extent,
                Result *result) {
  Search search = {.inquiry = {.model = model, .options = options, .plan = plan, .result = result},
                   .extent = extent,
                   .errors_possible = errors_possible(model, plan)};
  Inquiry *inquiry = &search.inquiry;
  search.unbounded.inquiry = search.shortcuts.inquiry = inquiry;
  temporal_init(&search.temporal, inquiry);
  if (inquiry_open(inquiry)) {
    if (temporal_hopeful(&search.temporal) || plan->examiner)
      budget_hold_back_time(model->budget); // for a last look at what was explored
    explore(&search);
    conclude(&search);
  } else {
    result->cut_short = budget_obstacle(model->budget);
  }
  temporal_clear(&search.temporal);
  inquiry_close(inquiry);
}
