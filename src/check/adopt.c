#include "check/adopt.h"

#include "check/errors.h"
#include "check/footing.h"
#include "check/techniques.h"
#include "hunt/shorten.h"
#include "result/audit.h"
#include "result/claim.h"

#include <string.h>

#define NOTE_NOT_SHORTEST "This trace may not be a shortest one."
#define NOTE_TRACELESS "The technique that settled this gives no trace."

static const char *keep_text(Result *result, char *text) {
  const char *kept = arena_strndup(&result->arena, text, strlen(text));
  g_free(text);
  return kept;
}

static void name_techniques(Result *result, Verdict *verdict, const Matter *matter) {
  uint32_t techniques = matter->query.techniques;
  if (matter->simplified || !techniques)
    techniques |= TECHNIQUE_SIMPLIFY;
  bool shown = verdict->trace && !(verdict->evidence && verdict->evidence->branch_count) &&
               verdict->basis.kind == BASIS_TRACE;
  verdict->basis = (Basis){shown ? BASIS_TRACE : BASIS_SHORTCUT,
                           .techniques = keep_text(result, techniques_join(techniques, false, " ")),
                           .titles = keep_text(result, techniques_join(techniques, true, ", "))};
}

static bool claims_something(const Verdict *verdict) {
  return verdict->property->claim != CLAIM_NOTHING;
}

// The query is a reach query. More is spent on a trace that was to be a shortest one.
static const Trace *shortened(const Adoption *adoption, const Query *query) {
  enum { USUAL_WORK = 300000, THOROUGH_WORK = 40000000 };
  const Response *reply = &query->reply;
  if (reply->shortest)
    return reply->trace;
  return shorten_trace(adoption->agenda->model, reply->trace, query->term,
                       query->wants_shortest ? THOROUGH_WORK : USUAL_WORK);
}

static void adopt_reach(const Adoption *adoption, const PlanGoal *goal, const Query *query) {
  Inquiry *inquiry = adoption->inquiry;
  Verdict *verdict = goal->verdict;
  const Trace *trace = query->reply.trace;
  if (query->reply.truth == TRUTH_FALSE || !trace) {
    bool met = query->reply.truth == TRUTH_TRUE;
    if (!adoption->error_free || (met && claims_something(verdict) && !adoption->hasty))
      return;
    verdict->holds = truth_of(met == (goal->if_met == TRUTH_TRUE));
    verdict->note = met ? NOTE_TRACELESS : NULL;
    return;
  }
  trace = shortened(adoption, query);
  Evidence evidence = {trace, .last = inquiry->plan->watches.items[goal->watch]};
  bool stands = adoption->error_free
                    ? inquiry_confirm(inquiry, &evidence)
                    : goal->error_watch == NO_WATCH &&
                          !replay_evidence(inquiry->model, inquiry->stepper, &evidence);
  if (!stands || !(verdict->trace = trace_copy(trace, inquiry->model, &inquiry->result->arena)))
    return;
  verdict->holds = goal->if_met;
  verdict->basis.kind = BASIS_TRACE;
  if (query->wants_shortest && !query->reply.shortest && trace->length)
    verdict->note = NOTE_NOT_SHORTEST;
}

static void label_grounds(const Adoption *adoption, const PlanGoal *goal, const Matter *matter) {
  footing_decide(adoption->inquiry, goal, adoption->agenda, &matter->grounds);
  if (goal->verdict->holds != TRUTH_UNKNOWN && goal->verdict->holds != matter->query.reply.truth &&
      adoption->error_free)
    result_fault(adoption->inquiry->result, "two techniques disagree",
                 goal->verdict->property->text);
}

// A trace may leave the formula open. For CTL it still leads to where an inner claim takes over.
static void adopt_formula(const Adoption *adoption, const PlanGoal *goal, const Matter *matter) {
  Inquiry *inquiry = adoption->inquiry;
  Model *model = inquiry->model;
  Verdict *verdict = goal->verdict;
  const Response *reply = &matter->query.reply;
  if (!adoption->error_free && goal->error_watch != NO_WATCH)
    return;
  Literal claim = claim_of_property(model, verdict->property, reply->truth == TRUTH_TRUE);
  bool speaks_for_all = !claim.value || adoption->agenda->start;
  Flaw flaw = {.problem = "there is no trace"};
  if (reply->trace && speaks_for_all)
    flaw = audit_evidence(model, inquiry->stepper, verdict->property,
                          &(Branch){claim, .trace = reply->trace});
  bool starved = budget_state(model->budget) != BUDGET_LEFT; // labelling recovers from that
  if (flaw.problem)
    label_grounds(adoption, goal, matter);
  if (verdict->holds != TRUTH_UNKNOWN || (flaw.problem && !adoption->error_free))
    return;
  bool wants_path = claims_a_path(model->formulas, literal_strip(model->formulas, claim));
  if (flaw.problem && reply->trace && speaks_for_all && !flaw.undecided) {
    if (!starved)
      result_fault(inquiry->result, "evidence failed its replay", flaw.problem);
    return;
  }
  bool leads_there = flaw.undecided && wants_path && reply->trace->loop == NO_LOOP &&
                     formula_node(model->formulas, verdict->property->formula)->ctl;
  if (!flaw.problem || leads_there)
    verdict->trace = trace_copy(reply->trace, model, &inquiry->result->arena);
  bool lacks_trace = !verdict->trace && (wants_path || (!claim.value && !adoption->agenda->start));
  if (lacks_trace && claims_something(verdict) && !adoption->hasty)
    return;
  verdict->holds = reply->truth;
  verdict->note = lacks_trace ? NOTE_TRACELESS : NULL;
  verdict->basis.kind = flaw.problem ? BASIS_NONE : BASIS_TRACE;
}

void adopt_verdict(const Adoption *adoption, const PlanGoal *goal, const Matter *matter) {
  Verdict *verdict = goal->verdict;
  if (goal->method == METHOD_REACH) {
    adopt_reach(adoption, goal, &matter->query);
  } else if (goal->method == METHOD_LABEL) {
    adopt_formula(adoption, goal, matter);
  } else if (adoption->error_free) {
    verdict->holds = TRUTH_TRUE;
    verdict->value = matter->query.greatest.lo;
  }
  if (verdict->holds != TRUTH_UNKNOWN)
    name_techniques(adoption->inquiry->result, verdict, matter);
}

void adopt_error(const Adoption *adoption, const Matter *matter) {
  Inquiry *inquiry = adoption->inquiry;
  const Response *reply = &matter->query.reply;
  const Trace *trace =
      trace_copy(shortened(adoption, &matter->query), inquiry->model, &inquiry->result->arena);
  if (trace && inquiry_confirm(inquiry, &(Evidence){trace, .last = TERM_TRUE}))
    errors_report_here(inquiry, trace,
                       reply->shortest || !trace->length ? NULL : NOTE_NOT_SHORTEST);
}
