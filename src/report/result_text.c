#include "report/result_text.h"

#include "report/basis_view.h"
#include "report/classes_view.h"
#include "report/conform_view.h"
#include "report/evidence_text.h"
#include "report/excerpt.h"
#include "report/growth_view.h"
#include "report/proof_text.h"
#include "report/trace_text.h"

#include <inttypes.h>

enum { WIDEST_NAME = 40, GAP = 3 };

static void add_counts(Page *page, const Result *result, bool all) {
  page_styled(page, STYLE_BOLD, result->model ? result->model->name : "tense");
  page_add(page, ": ");
  if (!result->complete && !result->states) {
    page_add(page, "no states searched\n");
    return;
  }
  page_add(page, result->complete ? "" : "stopped after ");
  page_count(page, result->states, "state");
  page_add(page, ", ");
  page_count(page, result->transitions, "transition");
  if (all) {
    page_add(page, ", ");
    page_count(page, result->deadlocks, result->model && result->model->flow ? "end" : "deadlock");
    g_string_append_printf(page->text, ", depth %u", result->depth);
  }
  page_add(page, "\n");
  if (result->has_tokens) {
    page_add(page, result->complete ? "  at most " : "  so far, up to ");
    page_count(page, (uint64_t)result->max_tokens_in_place, "token");
    page_add(page, " in a place, ");
    page_count(page, (uint64_t)result->max_tokens_in_marking, "token");
    page_add(page, " in a marking\n");
  }
  if (result->growth)
    growth_text(page, result->model, result->growth);
}

static void add_mark(Page *page, const Verdict *verdict) {
  if (verdict->holds == TRUTH_UNKNOWN)
    mark_text(page, TRUTH_UNKNOWN);
  else if (verdict->property->claim == CLAIM_NOTHING)
    page_add(page, "  • ");
  else
    mark_text(page, verdict_contradicts(verdict) ? TRUTH_FALSE : TRUTH_TRUE);
}

// What the mark alone does not say, or NULL. The caller frees it.
static char *describe(const Verdict *verdict, const Attempt *attempt) {
  bool holds = verdict->holds == TRUTH_TRUE;
  if (attempt && attempt->derivation) {
    g_autofree char *proved = derivation_phrase(attempt->derivation);
    const char *answer = verdict->property->claim == CLAIM_NOTHING ? "true, " : "";
    return g_strconcat(holds ? answer : "false, ", proved, NULL);
  }
  if (attempt && verdict->basis.kind == BASIS_BOUNDED) {
    g_autofree char *extent = basis_phrase(verdict->basis);
    return g_strconcat("undecided; ", extent, NULL);
  }
  if (verdict->holds == TRUTH_UNKNOWN)
    return g_strdup("undecided");
  if (verdict->property->kind == PROPERTY_BOUND && verdict->value == BOUND_NONE)
    return g_strdup("has no limit");
  if (verdict->property->kind == PROPERTY_BOUND)
    return g_strdup_printf("reaches %" PRId64, verdict->value);
  if (verdict->property->claim == CLAIM_NOTHING)
    return g_strdup(holds ? "true" : "false");
  if (verdict->property->claim == CLAIM_FAILS)
    return g_strdup(holds ? "should be refuted, but holds" : "refuted");
  return NULL;
}

// A name is enough, unless the reader must compare the formula with what happened.
static bool shows_formula(const Verdict *verdict) {
  const Property *property = verdict->property;
  return !property->name || (property->claim != CLAIM_NOTHING &&
                             (verdict->trace || verdict->evidence || verdict_contradicts(verdict)));
}

static void add_headline(Page *page, const Verdict *verdict, const Attempt *attempt,
                         size_t name_width) {
  const Property *property = verdict->property;
  g_autofree char *description = describe(verdict, attempt);
  bool formula = shows_formula(verdict);
  add_mark(page, verdict);
  if (property->name) {
    size_t width = page_styled(page, STYLE_BOLD, property->name);
    if (description || formula)
      page_pad(page, width, MAX(width, name_width) + GAP);
  }
  if (description) {
    page_add(page, description);
    page_add(page, formula ? ": " : "");
  }
  if (formula)
    formula_text(page, property->text);
  page_add(page, "\n");
}

void result_text_headline(Page *page, const Verdict *verdict) {
  add_headline(page, verdict, NULL, 0);
}

static void add_verdicts(Page *page, const Result *result) {
  size_t name_width = 0;
  for (uint32_t i = 0; i < result->verdict_count; i++) {
    const char *name = result->verdicts[i].property->name;
    size_t width = name ? text_width(name) : 0;
    name_width = MAX(name_width, MIN(width, WIDEST_NAME));
  }
  for (uint32_t i = 0; i < result->verdict_count && page_spill(page); i++) {
    const Attempt *attempt = result->proof ? &result->proof->attempts[i] : NULL;
    add_headline(page, &result->verdicts[i], attempt, name_width);
    evidence_text(page, result->model, &result->verdicts[i]);
    if (attempt)
      attempt_text(page, result, attempt);
  }
}

static char *introduce_trace(const ReachedError *error) {
  const char *action = error->action ? error->action->name : NULL;
  if (action)
    return g_strdup_printf("it happens when '%s' runs in the last of these states:", action);
  return g_strdup(error->kind == ERROR_NO_EXIT ? "this run, for one, ends at a false assumption:"
                                               : "it happens in the last of these states:");
}

static void add_error(Page *page, const Model *model, const ReachedError *error) {
  excerpt_error(page, error->span, error->message, NULL);
  if (error->trace) {
    g_autofree char *remark = introduce_trace(error);
    remark_text(page, remark);
    trace_text(page, model, error->trace, "initially");
  }
  if (error->note)
    remark_text(page, error->note);
}

static void add_caveat(Page *page, const char *label, const char *message) {
  page_add(page, "  ");
  page_styled(page, STYLE_DOUBT, label);
  page_text(page, message);
  page_add(page, "\n");
}

void result_text_error(Page *page, const Result *result) {
  if (result->error)
    add_error(page, result->model, result->error);
}

void result_text_caveats(Page *page, const Result *result) {
  for (size_t i = 0; i < result->warnings.count; i++) {
    const Warning *warning = &result->warnings.items[i];
    add_caveat(page, "warning: ", warning->message);
    if (warning->trace)
      trace_text(page, result->model, warning->trace, "initially");
  }
  if (result->cut_short)
    add_caveat(page, "unfinished: ", result->cut_short);
}

void result_text_findings(Page *page, const Result *result) {
  result_text_error(page, result);
  add_verdicts(page, result);
  if (result->proof)
    proof_text_closing(page, result);
  else
    basis_text(page, result);
  result_text_caveats(page, result);
}

void result_text_check(Page *page, const Result *result) {
  add_counts(page, result, false);
  if (result->complete && result->model->flow && !result->verdict_count && !result->error)
    page_add(page,
             "  no property is stated; no `assert` fails, and there is no other model error\n");
  result_text_findings(page, result);
}

void result_text_prove(Page *page, const Result *result) {
  if (result->proof)
    proof_text_opening(page, result);
  else
    add_counts(page, result, false);
  result_text_findings(page, result);
}

void result_text_conform(Page *page, const Result *result) {
  add_counts(page, result, false);
  result_text_error(page, result);
  if (result->conformance && !result->error)
    conformance_text(page, result);
  result_text_caveats(page, result);
}

void result_text_explore(Page *page, const Result *result) {
  add_counts(page, result, true);
  if (result->classes)
    classes_text(page, result);
  result_text_findings(page, result);
}
