#include "report/proof_text.h"

#include "report/evidence_text.h"
#include "report/trace_text.h"

enum { MOST_TITLES = 12, MOST_LEMMAS_ON_SCREEN = 40, OBLIGATION_WIDTH = 14, LEMMA_MARGIN = 8 };

static uint32_t count_kind(Lemmas lemmas, LemmaKind kind) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < lemmas.count; i++)
    count += lemmas.items[i].kind == kind;
  return count;
}

// Returns whether there is room for more.
static bool add_title(Page *page, const char *title, uint32_t index, uint32_t count) {
  if (index == MOST_TITLES) {
    g_string_append_printf(page->text, " and %u more", count - index);
    return false;
  }
  page_add(page, index ? ", " : "");
  formula_text(page, title);
  return true;
}

static void add_candidates(Page *page, Lemmas lemmas) {
  uint32_t count = count_kind(lemmas, LEMMA_CANDIDATE);
  page_add(page, count ? "" : "no candidate");
  for (uint32_t i = 0, shown = 0; i < lemmas.count; i++)
    if (lemmas.items[i].kind == LEMMA_CANDIDATE &&
        !add_title(page, lemma_title(&lemmas.items[i]), shown++, count))
      break;
}

static void add_obligation(Page *page, Truth truth, const char *name, const char *meaning) {
  page_add(page, "      ");
  size_t width = page_text(page, name);
  page_pad(page, width, OBLIGATION_WIDTH);
  if (truth == TRUTH_TRUE)
    page_styled(page, STYLE_GOOD, "holds");
  else
    page_styled(page, STYLE_DOUBT, truth == TRUTH_FALSE ? "fails" : "not shown");
  g_string_append_printf(page->text, ": %s\n", meaning);
}

static void add_round(Page *page, const Model *model, const HoudiniRound *round, uint32_t number) {
  bool initial = round->because == DROPPED_INITIAL;
  g_string_append_printf(page->text, "    round %u drops ", number);
  add_candidates(page, round->dropped);
  page_add(page, initial ? ", false in an initial state\n"
                         : ", false after a step from a state that may be unreachable\n");
  if (round->witness)
    trace_text(page, model, round->witness, initial ? "initially" : "suppose");
}

static void add_houdini(Page *page, const Model *model, const HoudiniRun *run) {
  page_add(page, "  Houdini\n");
  for (uint32_t i = 0; i < run->round_count && page_spill(page); i++)
    add_round(page, model, &run->rounds[i], i + 1);
  page_add(page, run->consecution == TRUTH_TRUE ? "    keeps " : "    stopped with ");
  add_candidates(page, run->kept);
  if (run->guessed)
    g_string_append_printf(page->text, ", and %u of its own guesses",
                           count_kind(run->kept, LEMMA_GUESS));
  page_add(page, "\n");
  add_obligation(page, run->initiation, "initiation", "what is kept is true in each initial state");
  add_obligation(page, run->consecution, "consecution", "no step from where it is true breaks it");
}

// Houdini's run is news if the user asked for it, or gave it candidates.
static bool shows_houdini(const Proof *proof) {
  const HoudiniRun *run = proof->houdini;
  return run && (proof->method == METHOD_HOUDINI || run->round_count ||
                 count_kind(run->kept, LEMMA_CANDIDATE));
}

void proof_text_opening(Page *page, const Result *result) {
  uint32_t proved = 0, decided = 0;
  bool formulas = false;
  for (uint32_t i = 0; i < result->verdict_count; i++) {
    proved += result->verdicts[i].holds == TRUTH_TRUE;
    decided += result->verdicts[i].holds != TRUTH_UNKNOWN;
    formulas |= result->verdicts[i].property->kind == PROPERTY_FORMULA;
  }
  page_styled(page, STYLE_BOLD, result->model->name);
  if (result->verdict_count) {
    g_string_append_printf(page->text, ": %u of ", formulas ? decided : proved);
    page_count(page, result->verdict_count, formulas ? "question" : "invariant");
    page_add(page, formulas ? " decided\n" : " proved\n");
  } else {
    page_add(page, ": no invariant to prove\n");
  }
  if (shows_houdini(result->proof))
    add_houdini(page, result->model, result->proof->houdini);
}

char *derivation_phrase(const Derivation *derivation) {
  if (derivation->method == METHOD_INDUCTION)
    return g_strdup_printf("proved for all values, by k-induction with k = %u", derivation->k);
  return g_strdup_printf("proved for all values, by %s",
                         derivation->method == METHOD_PDR ? "PDR" : "Houdini");
}

// What we found is written as the declaration that would hand it to the next run.
static void add_lemma(Page *page, const Lemma *lemma) {
  bool ours = lemma->text && (lemma->kind == LEMMA_GUESS || lemma->kind == LEMMA_LEARNT);
  page_pad(page, 0, LEMMA_MARGIN);
  if (ours) {
    page_add(page, "candidate ");
    page_text(page, lemma->text);
    page_add(page, ";");
  } else {
    formula_text(page, lemma_title(lemma));
  }
  page_add(page, "\n");
}

static bool is_news(const Lemma *lemma, const Derivation *derivation) {
  return lemma->kind != LEMMA_NO_ERROR && lemma->term != TERM_TRUE &&
         !(lemma->kind == LEMMA_PROPERTY && lemma->term == derivation->goal.items[0].term);
}

static uint32_t add_lemmas(Page *page, const Derivation *derivation, Lemmas lemmas,
                           const char *heading) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < lemmas.count; i++) {
    if (!is_news(&lemmas.items[i], derivation))
      continue;
    if (!count)
      remark_text(page, heading);
    if (count++ < MOST_LEMMAS_ON_SCREEN || !page->on_screen)
      add_lemma(page, &lemmas.items[i]);
  }
  if (count > MOST_LEMMAS_ON_SCREEN && page->on_screen) {
    page_pad(page, 0, LEMMA_MARGIN);
    g_string_append_printf(page->text, "… %u more; output to a file or a pipe has them all\n",
                           count - MOST_LEMMAS_ON_SCREEN);
  }
  return count;
}

static bool has_goal(Lemmas lemmas, const Derivation *derivation) {
  for (uint32_t i = 0; i < lemmas.count; i++)
    if (lemmas.items[i].term == derivation->goal.items[0].term)
      return true;
  return false;
}

static void add_derivation(Page *page, const Derivation *derivation) {
  bool own = has_goal(derivation->invariant, derivation);
  const char *it = derivation->goal.items[0].negated ? "its negation" : "it";
  g_autofree char *heading = g_strdup_printf(
      "%s %s:", it, own ? "is inductive together with" : "follows from the inductive invariant");
  uint32_t helpers = add_lemmas(page, derivation, derivation->invariant, heading);
  helpers += add_lemmas(page, derivation, derivation->assumed, "using what was already proved:");
  bool cited = has_goal(derivation->assumed, derivation);
  g_autofree char *remark =
      g_strdup_printf("%s %s", it,
                      cited ? "is part of a larger invariant that was already proved"
                      : own ? "is inductive by itself"
                            : "needs no lemma");
  if (cited || (!helpers && derivation->method != METHOD_INDUCTION))
    remark_text(page, remark);
}

static void add_window(Page *page, const Model *model, const Trace *window) {
  g_autofree char *remark = g_strdup_printf("the step fails for k = %u on this window, which may "
                                            "be unreachable and is no counterexample:",
                                            window->length);
  remark_text(page, remark);
  trace_text(page, model, window, "suppose");
}

void attempt_text(Page *page, const Result *result, const Attempt *attempt) {
  const Proof *proof = result->proof;
  if (proof->method == METHOD_HOUDINI) {
    add_obligation(page, attempt->implied, "implication", "what is kept implies it, with no error");
    if (attempt->gap) {
      remark_text(page, "not so in this state, which may be unreachable and is no counterexample:");
      trace_text(page, result->model, attempt->gap, "suppose");
    }
  } else if (attempt->derivation) {
    add_derivation(page, attempt->derivation);
  } else if (attempt->window) {
    add_window(page, result->model, attempt->window);
  }
}

static void add_error_goal(Page *page, const Result *result) {
  const Attempt *attempt = &result->proof->no_error;
  g_autofree char *phrase =
      attempt->derivation ? derivation_phrase(attempt->derivation) : g_strdup("undecided");
  mark_text(page, attempt->derivation ? TRUTH_TRUE : TRUTH_UNKNOWN);
  g_string_append_printf(page->text, "no model error   %s\n", phrase);
  attempt_text(page, result, attempt);
}

void proof_text_closing(Page *page, const Result *result) {
  const Proof *proof = result->proof;
  if (!result->verdict_count && !result->error)
    add_error_goal(page, result);
  if (!proof->left_out_count)
    return;
  page_add(page, "  ");
  page_styled(page, STYLE_DOUBT, "left out: ");
  for (uint32_t i = 0; i < proof->left_out_count; i++)
    if (!add_title(page, property_title(proof->left_out[i]), i, proof->left_out_count))
      break;
  page_add(page, "; `prove` takes only invariants\n");
}
