#include "check/inquiry.h"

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
