#include "report/lesson_text.h"

#include "report/grid.h"
#include "report/lesson_tables.h"
#include "report/result_text.h"

enum { WIDTH = 80, MARGIN = 2, DEEPEST_INDENT = 40, MOST_CONSTRAINTS = 12 };

typedef struct Lecture {
  Page *page;
  const Lesson *lesson;
  GString *line; // the paragraph that is being put together
} Lecture;

static void add(const Lecture *lecture, const char *format, ...) G_GNUC_PRINTF(2, 3);
static void add(const Lecture *lecture, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_string_append_vprintf(lecture->line, format, arguments);
  va_end(arguments);
}

static void add_states(const Lecture *lecture, StateList list) {
  state_list_text(lecture->line, lecture->lesson, list);
}

// Shows the paragraph. Its later lines hang by so many columns.
static void end(const Lecture *lecture, size_t indent, size_t hang) {
  page_paragraph(lecture->page, indent, hang, lecture->line->str);
  g_string_truncate(lecture->line, 0);
  page_spill(lecture->page);
}

static void end_heading(const Lecture *lecture) {
  page_add(lecture->page, "\n");
  end(lecture, MARGIN, 0);
}

static void add_components(const Lecture *lecture, const StateList *components, uint32_t count) {
  bool named = lesson_has_tables(lecture->lesson);
  if (!named || !count)
    add(lecture, count ? "%u" : "none", count);
  for (uint32_t i = 0; named && i < count; i++) {
    add(lecture, "%s{", i ? ", " : "");
    add_states(lecture, components[i]);
    add(lecture, "}");
  }
}

static void show_fairness(const Lecture *lecture) {
  const Lesson *lesson = lecture->lesson;
  size_t count = lesson->model->fairness.count;
  add(lecture, "A and E range over the paths that meet these constraints:");
  end_heading(lecture);
  for (size_t i = 0; i < MIN(count, MOST_CONSTRAINTS); i++) {
    add(lecture, "%s", lesson->model->fairness.items[i].text);
    end(lecture, LESSON_INDENT, 2);
  }
  if (count > MOST_CONSTRAINTS) {
    add(lecture, "and %zu more", count - MOST_CONSTRAINTS);
    end(lecture, LESSON_INDENT, 0);
  }
  if (lesson->components) {
    add(lecture, "Fair components, in which such a path can stay for ever: ");
    add_components(lecture, lesson->components, lesson->component_count);
    end(lecture, MARGIN, 2);
  }
  add(lecture, "A fair path starts %s",
      lesson->fair.count == lesson->state_count ? "in every state" : "only in ");
  if (lesson->fair.count != lesson->state_count)
    add_states(lecture, lesson->fair);
  add(lecture, ".");
  end(lecture, MARGIN, 2);
}

static void show_rewriting(const Lecture *lecture, const Explanation *explanation) {
  bool ascii = lecture->lesson->ascii;
  add(lecture, "Rewritten over {%s}:", ascii ? "!, &&, EX, AF, EU" : "¬, ∧, E◯, A◇, E U");
  end_heading(lecture);
  add(lecture, "%s", explanation->written);
  end(lecture, LESSON_INDENT + 2, 2);
  size_t widest = 0;
  size_t widest_law = 0;
  for (uint32_t i = 0; i < explanation->rewriting_count; i++) {
    widest = MAX(widest, text_width(explanation->rewriting[i].formula));
    widest_law = MAX(widest_law, text_width(explanation->rewriting[i].law));
  }
  size_t column = LESSON_INDENT + 2 + widest + 3;
  bool beside = column + 3 + widest_law <= lecture->page->width;
  for (uint32_t i = 0; i < explanation->rewriting_count; i++) {
    const RewriteStep *step = &explanation->rewriting[i];
    add(lecture, "%s %s", ascii ? "=" : "≡", step->formula);
    if (beside)
      add(lecture, "%*s", (int)(widest - text_width(step->formula)) + 3, "");
    else
      end(lecture, LESSON_INDENT, 4);
    add(lecture, "by %s", step->law);
    end(lecture, beside ? LESSON_INDENT : LESSON_INDENT + 6, 2);
  }
}

// `g6  E(⊤ U g5) = E(⊤ U (p ∧ q))`. The full text goes if it would not fit on the line.
static void add_definition(const Lecture *lecture, const char *id, const char *widest_id,
                           const char *brief, const char *formula) {
  add(lecture, "%-*s = %s", (int)text_width(widest_id), id, brief);
  size_t width = LESSON_INDENT + text_width(lecture->line->str) + 3 + text_width(formula);
  if (!g_str_equal(brief, formula) && width <= lecture->page->width)
    add(lecture, " = %s", formula);
}

static void show_rounds(const Lecture *lecture, const Subformula *subformula, size_t indent) {
  if (subformula->components) {
    add(lecture, "fair components: ");
    add_components(lecture, subformula->components, subformula->component_count);
    end(lecture, indent, 2);
  }
  for (uint32_t i = 0; i < subformula->round_count; i++) {
    add(lecture, "round %u adds %s: ", i, subformula->rounds[i].rule);
    add_states(lecture, subformula->rounds[i].added);
    end(lecture, indent, 2);
  }
  if (subformula->labelled_later) {
    add(lecture, "later rounds: ");
    add_states(lecture, (StateList){.count = subformula->labelled_later});
    end(lecture, indent, 2);
  } else if (subformula->round_count) {
    add(lecture, "round %u adds nothing, so this is the fixpoint", subformula->round_count);
    end(lecture, indent, 2);
  }
}

static void show_subformulas(const Lecture *lecture, const Explanation *explanation) {
  const Lesson *lesson = lecture->lesson;
  const char *last = explanation->subformulas[explanation->subformula_count - 1].id;
  size_t hang = text_width(last) + 3;
  add(lecture, "Subformulas, from the inside out:");
  end_heading(lecture);
  for (uint32_t i = 0; i < explanation->subformula_count; i++) {
    const Subformula *subformula = &explanation->subformulas[i];
    add_definition(lecture, subformula->id, last, subformula->brief, subformula->formula);
    end(lecture, LESSON_INDENT, hang);
    if (subformula->rule == RULE_AUTOMATON || (lesson->steps && subformula->rule != RULE_ATOM)) {
      add(lecture, "%s", subformula->how);
      end(lecture, LESSON_INDENT + hang, 0);
    }
    if (lesson->steps)
      show_rounds(lecture, subformula, LESSON_INDENT + hang);
    if (lesson->steps || !lesson_has_tables(lesson)) {
      add(lecture, "holds in ");
      add_states(lecture, subformula->states);
      end(lecture, LESSON_INDENT + hang, 2);
    }
  }
  if (lesson_has_tables(lesson)) {
    page_add(lecture->page, "\n");
    labels_table(lecture->page, lesson, explanation);
  }
}

static void show_reasons(const Lecture *lecture, const Explanation *explanation) {
  static const char *const TURNSTILES[][2] = {{"⊭", "⊨"}, {"|/=", "|="}};
  const Lesson *lesson = lecture->lesson;
  const StateReason *first = explanation->reasons;
  add(lecture, "Why %s %s it", first->state, first->holds ? "satisfies" : "does not satisfy");
  if (lesson->matches > 1) {
    add(lecture, " (the first of ");
    page_count(&(Page){.text = lecture->line}, lesson->matches, "state");
    add(lecture, " that fit)");
  }
  add(lecture, ":");
  end_heading(lecture);
  for (const StateReason *reason = first; reason < first + explanation->reason_count; reason++) {
    const Subformula *subformula = &explanation->subformulas[reason->subformula];
    add(lecture, "%s %s %s = %s: %s", reason->state, TURNSTILES[lesson->ascii][reason->holds],
        subformula->id, subformula->brief, reason->because);
    end(lecture, MIN(LESSON_INDENT + 2 * (size_t)reason->depth, DEEPEST_INDENT), 4);
  }
  if (explanation->reasons_cut) {
    add(lecture, "The rest is left out; ask about a smaller formula with -f.");
    end(lecture, LESSON_INDENT, 0);
  }
  mentions_table(lecture->page, lesson, explanation);
}

static void add_sequel(const Lecture *lecture, const Timeline *timeline) {
  uint32_t loop = timeline->trace->loop;
  bool open = false;
  for (uint32_t i = 0; i < timeline->row_count; i++)
    open = open || timeline->rows[i].truths[timeline->positions - 1] == TRUTH_UNKNOWN;
  if (loop == NO_LOOP)
    add(lecture, "It does not matter how the path goes on%s. ",
        open ? ", except where there is a ?" : "");
  else if (loop + 1 == timeline->positions)
    add(lecture, "Position %u repeats for ever. ", loop + 1);
  else
    add(lecture, "Positions %u to %u repeat for ever. ", loop + 1, timeline->positions);
}

static void show_timeline(const Lecture *lecture, const Timeline *timeline) {
  const TimelineRow *whole = &timeline->rows[timeline->row_count - 1];
  if (timeline->path)
    add(lecture, "Along the path %s:", timeline->path);
  else
    add(lecture, "Along a counterexample:");
  end_heading(lecture);
  for (const TimelineRow *row = timeline->rows; row <= whole; row++) {
    add_definition(lecture, row->id, whole->id, row->brief, row->formula);
    end(lecture, LESSON_INDENT, text_width(whole->id) + 3);
  }
  page_add(lecture->page, "\n");
  timeline_table(lecture->page, lecture->lesson, timeline);
  Truth truth = whole->truths[timeline->start];
  add_sequel(lecture, timeline);
  if (truth == TRUTH_UNKNOWN)
    add(lecture, "No way of going on makes %s true at position 1.", whole->id);
  else
    add(lecture, "At position %u, %s is %s.", timeline->start + 1, whole->id,
        truth == TRUTH_TRUE ? "true" : "false");
  end_heading(lecture);
}

static void add_reading(const Lecture *lecture, const Explanation *explanation) {
  const char *id = explanation->subformulas[explanation->subformula_count - 1].id;
  bool holds = explanation->holds == TRUTH_TRUE;
  StateList shown = holds ? explanation->starts : explanation->failing;
  bool initial = explanation->property->subject == SUBJECT_INITIAL;
  add(lecture, ": %s %s in ", id, holds ? "holds" : "does not hold");
  if (lesson_has_tables(lecture->lesson)) {
    if (initial)
      add(lecture, "%s initial state%s ", holds && shown.count > 1 ? "all the" : "the",
          shown.count > 1 ? "s" : "");
    add_states(lecture, shown);
  } else if (explanation->starts.count == 1) {
    add(lecture, initial ? "the initial state" : "that state");
  } else {
    add_states(lecture, shown);
    add(lecture, holds ? ", which are all the initial ones" : " among the initial ones");
  }
}

static void show_verdict(const Lecture *lecture, const Verdict *verdict,
                         const Explanation *explanation) {
  Page *page = lecture->page;
  bool holds = verdict->holds == TRUTH_TRUE;
  bool contradicts = verdict_contradicts(verdict);
  size_t column = MARGIN;
  page_add(page, "\n  ");
  if (verdict->holds == TRUTH_UNKNOWN) {
    column += page_styled(page, STYLE_DOUBT, "? ");
    add(lecture, "The formula is undecided");
  } else {
    static const char *const MARKS[][2] = {{"✓ ", "✗ "}, {"ok: ", "FAILED: "}};
    if (verdict->property->claim != CLAIM_NOTHING)
      column += page_styled(page, contradicts ? STYLE_BAD : STYLE_GOOD,
                            MARKS[lecture->lesson->ascii][contradicts]);
    add(lecture, "The formula is %s", holds ? "true" : "false");
    if (verdict->property->claim == CLAIM_FAILS)
      add(lecture, contradicts ? ", but should be refuted" : ", as `refute` claims");
    if (explanation->subformula_count)
      add_reading(lecture, explanation);
  }
  add(lecture, ".");
  page_wrap(page, column, LESSON_INDENT, lecture->line->str);
  g_string_truncate(lecture->line, 0);
}

// As it was typed, unless that leaves out an invariant's AG or has symbols that are not wanted.
static void add_claim(const Lecture *lecture, const Explanation *explanation) {
  const Property *property = explanation->property;
  const Model *model = lecture->lesson->model;
  if (!explanation->written || (property->kind == PROPERTY_FORMULA &&
                                (!lecture->lesson->ascii || g_str_is_ascii(property->text)))) {
    add(lecture, "%s", property->text);
    return;
  }
  if (property->subject == SUBJECT_STATE)
    add(lecture, "%s |= ", model->shape->fields[0].shape->names[property->state[0]]);
  if (property->subject == SUBJECT_PATH)
    add(lecture, "%s[%u] |= ", model->paths.items[property->path].name, property->position + 1);
  add(lecture, "%s", explanation->written);
}

static void show_title(const Lecture *lecture, const Explanation *explanation) {
  const Property *property = explanation->property;
  const Model *model = lecture->lesson->model;
  if (property->name)
    add(lecture, "%s: ", property->name);
  add_claim(lecture, explanation);
  page_add(lecture->page, "\n");
  page_style(lecture->page, STYLE_BOLD);
  end(lecture, 0, LESSON_INDENT);
  page_style(lecture->page, STYLE_PLAIN);
  if (!explanation->english)
    return;
  add(lecture, "%s", explanation->english);
  if (property->kind != PROPERTY_FORMULA && model->fairness.count)
    add(lecture, " An invariant ignores fairness.");
  end(lecture, MARGIN, 0);
}

static void show_explanation(const Lecture *lecture, const Verdict *verdict,
                             const Explanation *explanation) {
  show_title(lecture, explanation);
  if (explanation->rewriting_count)
    show_rewriting(lecture, explanation);
  if (explanation->subformula_count)
    show_subformulas(lecture, explanation);
  if (explanation->reason_count)
    show_reasons(lecture, explanation);
  if (explanation->timeline)
    show_timeline(lecture, explanation->timeline);
  if (explanation->note) {
    add(lecture, "%s", explanation->note);
    end_heading(lecture);
  }
  if (verdict->property->kind != PROPERTY_BOUND)
    show_verdict(lecture, verdict, explanation);
}

static void show_model(const Lecture *lecture) {
  const Lesson *lesson = lecture->lesson;
  Page *page = lecture->page;
  page_styled(page, STYLE_BOLD, lesson->model->name);
  if (lesson->state_count) {
    page_add(page, ": ");
    page_count(page, lesson->state_count, "state");
    if (lesson_has_tables(lesson))
      page_add(page, lesson->ascii ? " (> is initial)" : " (→ is initial)");
    else
      page_add(page, ", too many to list");
  }
  page_add(page, "\n");
  if (lesson_has_tables(lesson))
    states_table(page, lesson);
  if (lesson->fair.count)
    show_fairness(lecture);
}

void lesson_text(Page *page, const Result *result) {
  if (!result->lesson) {
    result_text_check(page, result);
    return;
  }
  g_autoptr(GString) line = g_string_new(NULL);
  Lecture lecture = {page, result->lesson, line};
  page->width = MIN(page->width, WIDTH);
  show_model(&lecture);
  result_text_error(page, result);
  for (uint32_t i = 0; i < result->verdict_count && !page->error; i++)
    show_explanation(&lecture, &result->verdicts[i], &result->lesson->explanations[i]);
  page_add(page, result->warnings.count || result->cut_short ? "\n" : "");
  result_text_caveats(page, result);
}
