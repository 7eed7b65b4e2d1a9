#include "report/evidence_text.h"

#include "report/trace_text.h"

enum { MARGIN = 6, INDENT = 4, LONGEST_FORMULA = 200, MOST_STRETCHES = 4, MOST_CAPTIONS = 6 };

void mark_text(Page *page, Truth good) {
  static const char *const marks[] = {
      [TRUTH_UNKNOWN] = "?", [TRUTH_FALSE] = "✗", [TRUTH_TRUE] = "✓"};
  static const Style styles[] = {
      [TRUTH_UNKNOWN] = STYLE_DOUBT, [TRUTH_FALSE] = STYLE_BAD, [TRUTH_TRUE] = STYLE_GOOD};
  page_add(page, "  ");
  page_styled(page, styles[good], marks[good]);
  page_add(page, " ");
}

static void add_remark(Page *page, size_t indent, const char *remark) {
  page_pad(page, 0, MARGIN + indent);
  page_styled(page, STYLE_DIM, remark);
  page_add(page, "\n");
}

void remark_text(Page *page, const char *remark) {
  add_remark(page, 0, remark);
}

void formula_text(Page *page, const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  g_autofree char *start =
      g_utf8_substring(valid, 0, MIN(g_utf8_strlen(valid, -1), LONGEST_FORMULA));
  page_text(page, start);
  page_add(page, g_str_equal(start, valid) ? "" : "…");
}

char *starved_cure(const Starved *starved) {
  return g_strdup_printf("fair %s %s;", starved->throughout ? "weak" : "strong", starved->action);
}

static void add_positions(Page *page, const Branch *branch) {
  uint64_t more = 0;
  for (uint32_t i = 0; i < branch->stretch_count; i++) {
    Stretch stretch = branch->stretches[i];
    if (i >= MOST_STRETCHES) {
      more += stretch.last - stretch.first + 1;
      continue;
    }
    g_string_append_printf(page->text, "%s%u", i ? ", " : "at ", stretch.first);
    if (stretch.last > stretch.first)
      g_string_append_printf(page->text, "–%u", stretch.last);
  }
  if (more) {
    page_add(page, " and ");
    page_count(page, more, "later step");
  }
}

static void add_caption(Page *page, const Model *model, const Branch *branch, size_t indent) {
  g_autoptr(GString) formula = g_string_new(NULL);
  formula_write(model->formulas, branch->claim.formula, formula);
  page_pad(page, 0, MARGIN + indent);
  page_add(page, "↳ ");
  add_positions(page, branch);
  page_add(page, ", ");
  formula_text(page, formula->str);
  page_add(page, branch->claim.value ? " is true" : " is false");
  page_add(page, branch->trace || branch->searched ? ":" : "");
  if (!branch->trace) {
    page_add(page, " ");
    page_styled(page, STYLE_DIM, branch->searched ? branch->searched : "(paths left out)");
  }
  page_add(page, "\n");
}

static void add_branches(Page *page, const Model *model, const Branch *parent, size_t indent) {
  uint64_t captions = 0;
  for (uint32_t i = 0; i < parent->branch_count; i++) {
    const Branch *branch = &parent->branches[i];
    if (!branch->trace && ++captions > MOST_CAPTIONS)
      continue;
    add_caption(page, model, branch, indent);
    if (!branch->trace)
      continue;
    g_autofree char *origin = g_strdup_printf("from %u", branch->from);
    trace_text_branch(page, model, branch->trace, origin, indent + INDENT);
    add_branches(page, model, branch, indent + INDENT);
  }
  if (captions > MOST_CAPTIONS) {
    page_pad(page, 0, MARGIN + indent);
    page_add(page, "↳ and ");
    page_count(page, captions - MOST_CAPTIONS, "more claim");
    page_add(page, ", which --json lists\n");
  }
}

static void add_starved(Page *page, const Starved *starved) {
  g_autofree char *cure = starved_cure(starved);
  g_autofree char *cause =
      g_strdup_printf("%s is enabled %s the loop, but never runs.", starved->action,
                      starved->throughout ? "all round" : "now and then in");
  g_autofree char *advice = g_strdup_printf("`%s` rules this out.", cure);
  remark_text(page, cause);
  remark_text(page, advice);
}

// A confirmed `check` needs no account of the search; the reader of any other verdict looks for
// evidence, and should learn why there is none.
static bool searched_is_news(const Verdict *verdict) {
  Claim claim = verdict->property->claim;
  return claim == CLAIM_FAILS || (claim == CLAIM_HOLDS && verdict->holds == TRUTH_FALSE);
}

void evidence_text(Page *page, const Model *model, const Verdict *verdict) {
  const Property *property = verdict->property;
  const Trace *trace = verdict->evidence ? verdict->evidence->trace : verdict->trace;
  if (trace) {
    // Under a cross, a trace is a counterexample unless it says otherwise.
    if (verdict->holds == TRUTH_TRUE)
      remark_text(page, "witness:");
    else if (property->claim != CLAIM_HOLDS)
      remark_text(page, "counterexample:");
    trace_text(page, model, trace, property->subject == SUBJECT_INITIAL ? "initially" : "from");
  }
  if (verdict->evidence)
    add_branches(page, model, verdict->evidence, 0);
  if (verdict->searched && searched_is_news(verdict))
    remark_text(page, verdict->searched);
  for (uint32_t i = 0; i < verdict->starved_count; i++)
    add_starved(page, &verdict->starved[i]);
  if (verdict->note)
    remark_text(page, verdict->note);
}
