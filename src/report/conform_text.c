#include "report/conform_view.h"

#include "model/parts.h"
#include "report/evidence_text.h"
#include "report/trace_text.h"
#include "report/value_text.h"

enum { LABEL_COLUMN = 6, VALUE_COLUMN = 17 };
enum { LONGEST_REPLY = 400 };                        // characters
enum { LONGEST_SEQUENCE = 200, SEQUENCE_ENDS = 40 }; // steps, on a screen

// Rows of a label and a list that wraps. Carets go on a line of their own, under the marked items.
typedef struct Sheet {
  Page *page;
  const Model *model;
  Parts variables, elements;
  GString *item, *carets;
  size_t column;
} Sheet;

static void begin_row(Sheet *sheet, const char *label) {
  page_pad(sheet->page, 0, LABEL_COLUMN);
  page_pad(sheet->page, LABEL_COLUMN + page_styled(sheet->page, STYLE_DIM, label), VALUE_COLUMN);
  sheet->column = VALUE_COLUMN;
}

static void end_row(Sheet *sheet) {
  page_add(sheet->page, "\n");
  if (sheet->carets->len) {
    page_styled(sheet->page, STYLE_BAD, sheet->carets->str);
    page_add(sheet->page, "\n");
  }
  g_string_truncate(sheet->carets, 0);
  page_spill(sheet->page);
}

static void add_item(Sheet *sheet, const char *item, bool marked) {
  size_t width = text_width(item);
  if (sheet->column > VALUE_COLUMN && sheet->column + width + 3 > sheet->page->width) {
    page_add(sheet->page, ",");
    end_row(sheet);
    page_pad(sheet->page, 0, sheet->column = VALUE_COLUMN);
  } else if (sheet->column > VALUE_COLUMN) {
    sheet->column += page_text(sheet->page, ", ");
  }
  while (marked && sheet->carets->len < sheet->column + width)
    g_string_append_c(sheet->carets, sheet->carets->len < sheet->column ? ' ' : '^');
  sheet->column += page_styled(sheet->page, marked ? STYLE_BOLD : STYLE_PLAIN, item);
}

static void add_row(Sheet *sheet, const char *label, const char *text) {
  begin_row(sheet, label);
  add_item(sheet, text, false);
  end_row(sheet);
}

static const char *spell_part(Sheet *sheet, const Part *part, const int64_t *state) {
  GString *item = g_string_truncate(sheet->item, 0);
  if (sheet->model->kind != MODEL_KRIPKE)
    g_string_append(g_string_append(item, part->label), " = ");
  if (slot_has_value(sheet->model, state, part->slot))
    value_text(item, part->shape, state + part->slot);
  else
    g_string_append(item, "(unassigned)");
  return item->str;
}

// Marks what differs from the other state, if there is one.
static void add_state(Sheet *sheet, const char *label, const int64_t *state, const int64_t *other) {
  const Model *model = sheet->model;
  begin_row(sheet, label);
  for (size_t i = 0; i < sheet->variables.list.count; i++) {
    const Part *part = &sheet->variables.list.items[i];
    bool differs = other && part_differs(model, part, state, other);
    if (differs || slot_is_shown(model, state, part->slot))
      add_item(sheet, spell_part(sheet, part, state), differs);
  }
  if (sheet->column == VALUE_COLUMN)
    add_item(sheet, model->kind == MODEL_NET ? "(no tokens)" : "(no variables)", false);
  end_row(sheet);
}

// A mark under a whole array or record does not say where in it to look.
static void add_elements(Sheet *sheet, const int64_t *expected, const int64_t *actual) {
  const char *label = "namely";
  for (size_t i = 0; i < sheet->elements.list.count; i++) {
    const Part *part = &sheet->elements.list.items[i];
    if (!part_differs(sheet->model, part, expected, actual) ||
        parts_find(&sheet->variables, part->slot)->shape == part->shape)
      continue;
    if (label)
      begin_row(sheet, label);
    label = NULL;
    spell_part(sheet, part, actual);
    value_text(g_string_append(sheet->item, " instead of "), part->shape, expected + part->slot);
    add_item(sheet, sheet->item->str, false);
  }
  if (!label)
    end_row(sheet);
}

static void add_expected(Sheet *sheet, const Mismatch *mismatch) {
  if (!mismatch->expected_count)
    add_row(sheet, "expected", "(refused)");
  for (size_t i = 0; i < mismatch->expected_count; i++)
    add_state(sheet, i ? "or" : "expected", mismatch->expected + i * model_slot_count(sheet->model),
              i ? NULL : mismatch->actual.state);
  if (mismatch->expected_total > mismatch->expected_count) {
    begin_row(sheet, "or");
    page_count(sheet->page, mismatch->expected_total - mismatch->expected_count, "other");
    end_row(sheet);
  }
}

// Where the model refuses, the marks show what the implementation has changed.
static void add_actual(Sheet *sheet, const Mismatch *mismatch) {
  const Reply *actual = &mismatch->actual;
  if (actual->kind == REPLY_REFUSED) {
    add_row(sheet, "actual", "(refused)");
  } else if (actual->kind == REPLY_FOREIGN) {
    GString *text = g_string_assign(sheet->item, actual->text);
    if (g_utf8_strlen(text->str, -1) > LONGEST_REPLY) {
      g_string_truncate(text,
                        (gsize)(g_utf8_offset_to_pointer(text->str, LONGEST_REPLY) - text->str));
      g_string_append(text, "...");
    }
    add_row(sheet, "actual", text->str);
    add_row(sheet, "in which", actual->why);
  } else {
    const int64_t *other = mismatch->expected_count ? mismatch->expected : mismatch->state;
    add_state(sheet, "actual", actual->state, other);
    if (mismatch->expected_count)
      add_elements(sheet, other, actual->state);
  }
}

static const char *instance_label(const ActionInstance *instance) {
  return instance->name ? instance->name : "->";
}

static void add_sequence(Sheet *sheet, const Mismatch *mismatch) {
  uint32_t length = mismatch->sequence_length;
  begin_row(sheet, "sequence");
  add_item(sheet, "reset", false);
  for (uint32_t i = 0; i < length; i++) {
    if (i == SEQUENCE_ENDS && sheet->page->on_screen && length > LONGEST_SEQUENCE) {
      i = length - SEQUENCE_ENDS;
      g_string_printf(sheet->item, "… %u more …", i - SEQUENCE_ENDS);
      add_item(sheet, sheet->item->str, false);
    }
    add_item(sheet, instance_label(mismatch->sequence[i]), false);
  }
  if (!mismatch->instance)
    add_item(sheet, "reset", false);
  end_row(sheet);
  if (!mismatch->confirmed)
    add_row(sheet, "", "(not confirmed by running it again)");
  else if (!mismatch->shortest)
    add_row(sheet, "", "(a shorter sequence may fail too)");
  else if (mismatch->trace && !mismatch->culprit && length > mismatch->trace->length + 1)
    add_row(sheet, "", "(longer than the trace: the steps that lead to the state matter)");
}

static void add_mismatch(Sheet *sheet, const Mismatch *mismatch, bool black_box) {
  if (mismatch->instance) {
    trace_text(sheet->page, sheet->model, mismatch->trace, "initially");
    add_state(sheet, "state", mismatch->state, NULL);
    add_row(sheet, "action", instance_label(mismatch->instance));
  }
  add_expected(sheet, mismatch);
  add_actual(sheet, mismatch);
  if (black_box && mismatch->sequence_length)
    add_sequence(sheet, mismatch);
}

static void add_heading(Page *page, const MismatchGroup *group) {
  static const char *const faults[] = {
      [MISMATCH_ACCEPTED] = " is accepted where the model refuses it",
      [MISMATCH_REFUSED] = " is refused where the model takes it",
      [MISMATCH_STATE] = " leads to the wrong state",
      [MISMATCH_FOREIGN] = " leads to no state of the model",
      [MISMATCH_START] = " does not give an initial state",
      [MISMATCH_DISTURBED] = " has an effect although it is refused",
  };
  mark_text(page, TRUTH_FALSE);
  page_styled(page, STYLE_BOLD,
              group->kind == MISMATCH_START ? "reset"
              : group->family               ? group->family
                                            : "->");
  page_add(page, faults[group->kind]);
  if (*group->variables) {
    page_add(page, ": it differs in ");
    page_text(page, group->variables);
  }
  if (group->count > 1) {
    page_add(page, " (");
    page_count(page, group->count, "time");
    page_add(page, "; the first is shown)");
  }
  page_add(page, "\n");
}

static void add_groups(Sheet *sheet, const Conformance *conformance) {
  Page *page = sheet->page;
  bool ready = parts_init(&sheet->variables, sheet->model, GRAIN_VARIABLES);
  ready &= parts_init(&sheet->elements, sheet->model, GRAIN_ELEMENTS);
  uint64_t rest = conformance->mismatch_count;
  for (uint32_t i = 0; i < conformance->group_count; i++) {
    const MismatchGroup *group = conformance->groups[i];
    rest -= group->count;
    add_heading(page, group);
    if (ready && group->kept_count)
      add_mismatch(sheet, group->kept, conformance->black_box);
    else
      remark_text(page, "(too little memory is left to show it)");
  }
  if (rest) {
    mark_text(page, TRUTH_FALSE);
    page_count(page, rest, "more pair");
    page_add(page, ", in other ways\n");
  }
}

static void add_uncovered(Sheet *sheet, const Conformance *conformance) {
  mark_text(sheet->page, TRUTH_UNKNOWN);
  page_count(sheet->page, conformance->uncovered, "pair");
  page_add(sheet->page, conformance->uncovered_kept_count ? " could not be reached, such as\n"
                                                          : " could not be reached\n");
  if (conformance->uncovered_kept_count) {
    add_state(sheet, "state", conformance->uncovered_kept->state, NULL);
    add_row(sheet, "action", instance_label(conformance->uncovered_kept->instance));
  }
}

static void add_summary(Page *page, const Result *result) {
  const Conformance *conformance = result->conformance;
  bool conforms = !conformance->mismatch_count && !result->cut_short;
  if (conforms)
    mark_text(page, TRUTH_TRUE);
  else
    page_add(page, "  ");
  page_add(page, conforms ? "conforms in " : "compared ");
  page_count(page, conformance->checked, "pair");
  if (conformance->checked && conformance->checked == conformance->pairs) {
    page_add(page, " (");
    page_count(page, conformance->pairs / conformance->instance_count, "state");
    page_add(page, " × ");
    page_count(page, conformance->instance_count, "action instance");
    page_add(page, ")");
  }
  if (conformance->resets) {
    page_add(page, ", by ");
    page_count(page, conformance->resets, "reset");
    page_add(page, " and ");
    page_count(page, conformance->steps, "step");
  }
  if (conformance->mismatch_count) {
    page_add(page, "; found ");
    page_count(page, conformance->mismatch_count, "wrong answer");
  } else if (!conforms && conformance->checked) {
    page_add(page, "; found no wrong answer");
  }
  page_add(page,
           conforms && !conformance->instance_count ? ", as the model has no action\n" : "\n");
}

void conformance_text(Page *page, const Result *result) {
  const Conformance *conformance = result->conformance;
  g_autoptr(GString) item = g_string_new(NULL);
  g_autoptr(GString) carets = g_string_new(NULL);
  Sheet sheet = {page, result->model, .item = item, .carets = carets};
  add_groups(&sheet, conformance);
  if (conformance->uncovered)
    add_uncovered(&sheet, conformance);
  if (conformance->failure) {
    mark_text(page, TRUTH_FALSE);
    page_text(page, conformance->failure);
    page_add(page, "\n");
  }
  add_summary(page, result);
  parts_clear(&sheet.variables);
  parts_clear(&sheet.elements);
}
