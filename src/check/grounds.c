#include "check/grounds.h"

#include "model/invariance.h"

#define NOTE_PROVE "`tense prove` may settle it without searching the states."

// A witness speaks for one start only, and a branch for a claim that the trace does not show.
static bool trace_suffices(const Verdict *verdict, const Graph *graph) {
  return verdict->trace && !(verdict->evidence && verdict->evidence->branch_count) &&
         (verdict->holds == TRUTH_FALSE || graph->roots == 1 ||
          verdict->property->subject == SUBJECT_STATE);
}

static Basis basis_of(const Inquiry *inquiry, const PlanGoal *goal) {
  const Verdict *verdict = goal->verdict;
  const Graph *graph = space_graph(inquiry->space);
  if (trace_suffices(verdict, graph))
    return (Basis){.kind = BASIS_TRACE};
  if (verdict->holds != TRUTH_UNKNOWN)
    return (Basis){graph->expanded == graph->states ? BASIS_ENUMERATION : BASIS_PART,
                   .extent = space_counts(inquiry->space).states};
  bool unviolated = goal->method == METHOD_REACH && goal->if_met == TRUTH_FALSE &&
                    graph->expanded && inquiry_watched(inquiry, goal->watch) == NO_STATE;
  return unviolated
             ? (Basis){BASIS_BOUNDED, .extent = space_level(inquiry->space, graph->expanded - 1)}
             : (Basis){.kind = BASIS_NONE};
}

void grounds_give(Inquiry *inquiry, bool too_large) {
  for (size_t i = 0; i < inquiry->plan->goals.count; i++) {
    const PlanGoal *goal = &inquiry->plan->goals.items[i];
    Verdict *verdict = goal->verdict;
    if (!verdict->property)
      continue;
    if (verdict->basis.kind == BASIS_NONE)
      verdict->basis = basis_of(inquiry, goal);
    if (too_large && verdict->holds == TRUTH_UNKNOWN &&
        invariance_of(inquiry->model, verdict->property).taken)
      verdict->note = NOTE_PROVE;
  }
}
