#include "check/inquiry.h"

bool inquiry_open(Inquiry *inquiry) {
  const CheckOptions *options = inquiry->options;
  const Plan *plan = inquiry->plan;
  bool keep_edges = plan->needs_edges || (plan->examiner && plan->examiner->keeps_edges);
  SpaceOptions wanted = {.threads = options->threads,
                         .ranks = options->ranks,
                         .keep_edges = keep_edges,
                         .keep_actions = plan->needs_actions,
                         .measure_slots = inquiry->result->has_tokens,
                         .watches = plan->watches.items,
                         .watch_count = (uint32_t)plan->watches.count,
                         .maxima = plan->maxima.items,
                         .maximum_count = (uint32_t)plan->maxima.count,
                         .roots = plan->roots.items,
                         .root_count = (uint32_t)plan->roots.count,
                         .progress = options->progress,
                         .progress_context = options->progress_context};
  return (inquiry->stepper = stepper_new(inquiry->model)) &&
         (inquiry->space = space_new(inquiry->model, &wanted));
}

void inquiry_close(Inquiry *inquiry) {
  vector_free(inquiry->model->budget, &inquiry->findings);
  vector_free(inquiry->model->budget, &inquiry->announced);
  space_free(inquiry->space);
  stepper_free(inquiry->stepper);
}

void inquiry_record_figures(const Inquiry *inquiry, bool complete) {
  Result *result = inquiry->result;
  SpaceCounts counts = space_counts(inquiry->space);
  result->states = counts.states;
  result->transitions = counts.transitions;
  result->deadlocks = counts.deadlocks;
  result->depth = counts.depth;
  result->complete = complete;
  if (!result->has_tokens)
    return;
  result->max_tokens_in_marking = space_sum_maximum(inquiry->space);
  for (uint32_t slot = 0; slot < model_slot_count(inquiry->model); slot++)
    result->max_tokens_in_place =
        MAX(result->max_tokens_in_place, space_slot_maximum(inquiry->space, slot));
}

StateId inquiry_watched(const Inquiry *inquiry, uint32_t watch) {
  return watch == NO_WATCH ? NO_STATE : space_watch_state(inquiry->space, watch);
}

bool inquiry_confirm(Inquiry *inquiry, const Evidence *evidence) {
  const char *problem = replay_evidence(inquiry->model, inquiry->stepper, evidence);
  if (problem)
    result_fault(inquiry->result, "a trace failed its replay", problem);
  return !problem;
}

const int64_t *inquiry_values(Inquiry *inquiry, StateId state) {
  int64_t *values =
      arena_alloc(&inquiry->result->arena, model_slot_count(inquiry->model), sizeof *values);
  if (values)
    space_values(inquiry->space, state, values);
  return values;
}

const char *inquiry_note_starts(Inquiry *inquiry, size_t starts) {
  return arena_printf(&inquiry->result->arena,
                      "This shows one of the %zu initial states; it holds in all.", starts);
}

void inquiry_announce(Inquiry *inquiry, size_t goal, Truth for_now) {
  const CheckOptions *options = inquiry->options;
  Verdict verdict = *inquiry->plan->goals.items[goal].verdict;
  bool decided = verdict.holds != TRUTH_UNKNOWN;
  if (!options->reached || !verdict.property || (!decided && for_now == TRUTH_UNKNOWN) ||
      !vector_reserve(inquiry->model->budget, &inquiry->announced, goal + 1) ||
      inquiry->announced.items[goal])
    return;
  inquiry->announced.items[goal] = true;
  verdict.holds = decided ? verdict.holds : for_now;
  options->reached(options->progress_context, &verdict, !decided);
}

void inquiry_add_finding(Inquiry *inquiry, Finding finding) {
  // After a refusal the finding stands without its trace.
  (void)vector_push(inquiry->model->budget, &inquiry->findings, finding);
}

bool inquiry_find_watched(Inquiry *inquiry, uint32_t watch, const Trace **trace) {
  StateId state = inquiry_watched(inquiry, watch);
  if (state != NO_STATE)
    inquiry_add_finding(inquiry, (Finding){state, inquiry->plan->watches.items[watch], trace});
  return state != NO_STATE;
}

static void confirm_finding(Inquiry *inquiry, const Finding *finding, const Trace *trace) {
  Evidence evidence = {trace, inquiry->plan->roots.items, inquiry->plan->roots.count,
                       .last = finding->condition};
  if (inquiry_confirm(inquiry, &evidence))
    *finding->trace = trace;
}

void inquiry_trace_findings(Inquiry *inquiry) {
  uint32_t count = (uint32_t)inquiry->findings.count;
  if (!count)
    return;
  Arena *arena = &inquiry->result->arena;
  StateId *states = arena_alloc(arena, count, sizeof *states);
  Trace *traces = arena_alloc(arena, count, sizeof *traces);
  if (!states || !traces)
    return;
  for (uint32_t i = 0; i < count; i++)
    states[i] = inquiry->findings.items[i].state;
  if (!space_traces(inquiry->space, states, count, arena, traces))
    return;
  for (uint32_t i = 0; i < count; i++)
    confirm_finding(inquiry, &inquiry->findings.items[i], &traces[i]);
  inquiry->findings.count = 0;
}
