#include "check/watched.h"

#include "result/claim.h"

#define NOTE_SOME_START                                                                            \
  "It holds in some initial state, and it takes the state graph to tell whether in each; try "     \
  "`tense check`."

static void decide_by_watch(Inquiry *inquiry, const PlanGoal *goal, bool all_seen) {
  if (inquiry_find_watched(inquiry, goal->watch, &goal->verdict->trace))
    goal->verdict->holds = goal->if_met;
  else if (all_seen)
    goal->verdict->holds = truth_of(goal->if_met == TRUTH_FALSE);
}

// Without edges, a witness speaks for all initial states only if there is one, or if each of them
// is a witness itself.
static void decide_for_each(Inquiry *inquiry, const PlanGoal *goal, bool all_seen) {
  uint32_t starts = space_graph(inquiry->space)->roots;
  StateId miss = inquiry_watched(inquiry, goal->miss_watch);
  if (inquiry_watched(inquiry, goal->watch) == NO_STATE || starts == 1) {
    decide_by_watch(inquiry, goal, all_seen);
  } else if (miss == NO_STATE || space_level(inquiry->space, miss) > 0) {
    decide_by_watch(inquiry, goal, all_seen);
    goal->verdict->note = inquiry_note_starts(inquiry, starts);
  } else {
    goal->verdict->note = NOTE_SOME_START;
  }
}

// The search first pauses after its initial states, and ends there unless that level went well. So
// a METHOD_START goal never sees a later level.
void watched_decide(Inquiry *inquiry, SpaceStatus status, bool error_met) {
  bool complete = status == SPACE_COMPLETE && !error_met;
  bool level_done = (status == SPACE_PAUSED || status == SPACE_COMPLETE) && !error_met;
  for (size_t i = 0; i < inquiry->plan->goals.count; i++) {
    const PlanGoal *goal = &inquiry->plan->goals.items[i];
    if (goal->verdict->holds != TRUTH_UNKNOWN ||
        inquiry_watched(inquiry, goal->error_watch) != NO_STATE)
      continue;
    if (goal->method == METHOD_REACH) {
      decide_by_watch(inquiry, goal, complete);
    } else if (goal->method == METHOD_EACH && level_done) {
      decide_for_each(inquiry, goal, complete);
    } else if (goal->method == METHOD_START) {
      decide_by_watch(inquiry, goal, level_done);
    } else if (goal->method == METHOD_MAXIMUM && complete) {
      goal->verdict->holds = TRUTH_TRUE;
      goal->verdict->value = space_maximum(inquiry->space, goal->maximum);
    }
  }
}

bool watched_is_open(const PlanGoal *goal) {
  return goal->verdict->holds == TRUTH_UNKNOWN &&
         !(goal->method == METHOD_EACH && goal->verdict->note);
}

void watched_conclude(Inquiry *inquiry) {
  inquiry_trace_findings(inquiry);
  for (size_t i = 0; i < inquiry->plan->goals.count; i++) {
    const PlanGoal *goal = &inquiry->plan->goals.items[i];
    Verdict *verdict = goal->verdict;
    if (goal->watch != NO_WATCH && verdict->holds == goal->if_met && !verdict->trace &&
        !verdict->note)
      verdict->note = NOTE_NO_TRACE;
  }
}
