#include "report/ltl_answer.h"

#include "base/name.h"
#include "report/emitter.h"

static const char *const ORDINALS[] = {"first", "second"};

Truth ltl_answer_truth(const LtlAnswer *answer) {
  bool found = false;
  bool none = true;
  for (unsigned i = 0; i < answer->count; i++) {
    found |= answer->sides[i].status == WORD_FOUND;
    none &= answer->sides[i].status == WORD_NONE;
  }
  if (!found && !none)
    return TRUTH_UNKNOWN;
  return found == (answer->count == 1) ? TRUTH_TRUE : TRUTH_FALSE;
}

// NULL if it was not read.
static char *side_text(const LtlAnswer *answer, unsigned side) {
  if (!answer->read)
    return NULL;
  GString *text = g_string_new(NULL);
  formula_write(answer->formulas, answer->sides[side].formula, text);
  return g_string_free(text, FALSE);
}

static void add_letter(Page *page, const LtlAnswer *answer, const Word *word, size_t at) {
  g_autoptr(GString) text = g_string_new("{");
  for (size_t key = 0; key < word->atom_count; key++)
    if (word_letter(word, at)[key]) {
      g_string_append(text, text->len > 1 ? ", " : "");
      name_append(text, answer->names[key]);
    }
  page_text(page, g_string_append_c(text, '}')->str);
}

// Positions count from 1, as in the textbooks and in `xi[3] |= f`.
static void add_word(Page *page, const LtlAnswer *answer, const Word *word) {
  int digits = snprintf(NULL, 0, "%zu", word->length);
  for (size_t at = 0; at < word->length; at++) {
    bool last = at + 1 == word->length;
    const char *bracket = last ? "└" : "│";
    if (at <= word->loop)
      bracket = at == word->loop && !last ? "┌" : " ";
    g_string_append_printf(page->text, "    %s %*zu  ", bracket, digits, at + 1);
    add_letter(page, answer, word, at);
    if (last && at == word->loop)
      page_add(page, "   and so on for ever");
    else if (last)
      g_string_append_printf(page->text, "   then back to %zu, and so on for ever", word->loop + 1);
    page_add(page, "\n");
  }
}

static void add_side(Page *page, const LtlAnswer *answer, unsigned side) {
  WordStatus status = answer->sides[side].status;
  if (answer->count == 1 && status != WORD_UNKNOWN)
    page_add(page, status == WORD_FOUND ? "  It is true on this path:\n"
                                        : "  It is false on every path.\n");
  else if (status == WORD_FOUND)
    g_string_append_printf(page->text, "  On this path the %s is true and the %s is false:\n",
                           ORDINALS[side], ORDINALS[!side]);
  else if (status == WORD_NONE)
    g_string_append_printf(page->text, "  The %s implies the %s.\n", ORDINALS[side],
                           ORDINALS[!side]);
  if (status == WORD_FOUND)
    add_word(page, answer, &answer->sides[side].word);
}

void ltl_answer_text(Page *page, const LtlAnswer *answer) {
  static const struct {
    Style style;
    const char *verdicts[2];
  } HEADINGS[] = {[TRUTH_UNKNOWN] = {STYLE_DOUBT, {"? undecided", "? undecided"}},
                  [TRUTH_FALSE] = {STYLE_BAD, {"✗ not satisfiable", "✗ not equivalent"}},
                  [TRUTH_TRUE] = {STYLE_GOOD, {"✓ satisfiable", "✓ equivalent"}}};
  Truth truth = ltl_answer_truth(answer);
  page_styled(page, HEADINGS[truth].style, HEADINGS[truth].verdicts[answer->count - 1]);
  page_add(page, "\n");
  for (unsigned side = 0; answer->read && side < answer->count; side++) {
    g_autofree char *text = side_text(answer, side);
    g_string_append_printf(page->text, "  %-9s", answer->count == 1 ? "formula" : ORDINALS[side]);
    page_text(page, text);
    page_add(page, "\n");
  }
  if (answer->count == 2 && truth == TRUTH_TRUE)
    page_add(page, "  They are true on exactly the same paths.\n");
  else
    for (unsigned side = 0; side < answer->count; side++)
      add_side(page, answer, side);
  if (truth == (answer->count == 1 ? TRUTH_TRUE : TRUTH_FALSE))
    page_add(page,
             "  A position lists the propositions that are true there; the rest are false.\n");
  if (answer->cut_short)
    g_string_append_printf(page->text, "  unfinished: %s\n", answer->cut_short);
}

// As in any other trace, the last step repeats the one at `loop`.
static void emit_word(Emitter *emitter, const LtlAnswer *answer, const Word *word) {
  emit_open(emitter, '{');
  emit_number(emit_key(emitter, "loop"), (int64_t)word->loop);
  emit_open(emit_key(emitter, "steps"), '[');
  for (size_t at = 0; at <= word->length; at++) {
    const bool *letter = word_letter(word, at < word->length ? at : word->loop);
    emit_break(emitter);
    emit_open(emitter, '{');
    emit_null(emit_key(emitter, "action"));
    emit_open(emit_key(emitter, "state"), '{');
    for (size_t key = 0; key < word->atom_count; key++)
      emit_bool(emit_key(emitter, answer->names[key]), letter[key]);
    emit_close(emitter, '}');
    emit_close(emitter, '}');
  }
  emit_close(emitter, ']');
  emit_close(emitter, '}');
}

void ltl_answer_json(Page *page, const LtlAnswer *answer) {
  Emitter emitter = emitter_new(page);
  emit_open(&emitter, '{');
  for (unsigned side = 0; side < answer->count; side++) {
    g_autofree char *text = side_text(answer, side);
    emit_string(emit_key(&emitter, side ? "other" : "formula"), text);
  }
  Truth truth = ltl_answer_truth(answer);
  emit_truth(emit_key(&emitter, answer->count == 1 ? "satisfiable" : "equivalent"), truth);
  emit_string(emit_key(&emitter, "cut_short"), answer->cut_short);
  for (unsigned side = 0; side < answer->count; side++) {
    const char *only = side ? "only_other" : "only_formula";
    emit_break(&emitter);
    emit_key(&emitter, answer->count == 1 ? "trace" : only);
    if (answer->sides[side].status == WORD_FOUND)
      emit_word(&emitter, answer, &answer->sides[side].word);
    else
      emit_null(&emitter);
  }
  emit_close(&emitter, '}');
  page_add(page, "\n");
  emitter_free(&emitter);
}
