#include "rerun/view.h"

#include "report/evidence_text.h"

static const char *const kind_names[] = {
    [PIECE_ERROR] = "error",      [PIECE_PROPERTY] = "property", [PIECE_WARNING] = "warning",
    [PIECE_PUMP] = "pump",        [PIECE_CLASS] = "why_not",     [PIECE_RUN] = "run",
    [PIECE_MISMATCH] = "mismatch"};

static const struct {
  const char *name, *mark, *remark;
  Style style;
} fates[] = {
    [PIECE_STANDS] = {"stands", "✓", "", STYLE_GOOD},
    [PIECE_BROKEN] = {"broken", "✗", "", STYLE_BAD},
    [PIECE_EMPTY] = {"empty", "-", "   nothing to replay", STYLE_DIM},
    [PIECE_UNFINISHED] = {"unfinished", "?", "   the run ended first", STYLE_DOUBT},
};

static void add_problem(Page *page, const Piece *piece) {
  page_add(page, "      ");
  if (piece->branch) {
    page_add(page, "in the branch for ");
    formula_text(page, piece->branch);
    page_add(page, piece->step == NO_STEP ? ": " : ", ");
  }
  if (piece->step != NO_STEP)
    g_string_append_printf(page->text, "step %u: ", piece->step);
  page_text(page, piece->problem);
  page_add(page, "\n");
}

static void add_piece(Page *page, const Piece *piece) {
  page_add(page, "  ");
  page_styled(page, fates[piece->fate].style, fates[piece->fate].mark);
  page_add(page, " ");
  if (piece->kind != PIECE_PROPERTY)
    g_string_append_printf(page->text, "%s: ", kind_names[piece->kind]);
  if (piece->name)
    page_styled(page, STYLE_BOLD, piece->name);
  else
    formula_text(page, piece->text);
  page_add(page, fates[piece->fate].remark);
  if (piece->fate == PIECE_STANDS && piece->unchecked) {
    page_add(page, "   given ");
    page_count(page, piece->unchecked, "claim");
    page_add(page, " that only a search can check");
  }
  page_add(page, "\n");
  if (piece->fate == PIECE_BROKEN)
    add_problem(page, piece);
}

void rerun_text(Page *page, const char *model, const GArray *pieces) {
  unsigned counts[G_N_ELEMENTS(fates)] = {0};
  for (unsigned i = 0; i < pieces->len; i++)
    counts[g_array_index(pieces, Piece, i).fate]++;
  page_styled(page, STYLE_BOLD, model);
  page_add(page, ": ");
  page_count(page, pieces->len - counts[PIECE_EMPTY], "piece");
  g_string_append_printf(page->text, " of evidence, %u broken\n", counts[PIECE_BROKEN]);
  for (unsigned i = 0; i < pieces->len && page_spill(page); i++)
    add_piece(page, &g_array_index(pieces, Piece, i));
}

static void emit_piece(Emitter *emitter, const Piece *piece) {
  emit_break(emitter);
  emit_open(emitter, '{');
  emit_name(emit_key(emitter, "kind"), kind_names[piece->kind]);
  if (piece->kind == PIECE_PROPERTY || piece->kind == PIECE_CLASS)
    emit_string(emit_key(emitter, "name"), piece->name);
  emit_string(emit_key(emitter, piece->kind == PIECE_PROPERTY ? "formula" : "message"),
              piece->text);
  emit_name(emit_key(emitter, "outcome"), fates[piece->fate].name);
  if (piece->fate == PIECE_STANDS)
    emit_number(emit_key(emitter, "unchecked"), piece->unchecked);
  if (piece->fate == PIECE_BROKEN) {
    emit_string(emit_key(emitter, "branch"), piece->branch);
    emit_quantity(emit_key(emitter, "step"), piece->step != NO_STEP, piece->step);
    emit_string(emit_key(emitter, "problem"), piece->problem);
  }
  emit_close(emitter, '}');
}

void rerun_json(Emitter *emitter, const char *model, const GArray *pieces) {
  emit_break(emitter);
  emit_open(emitter, '{');
  emit_string(emit_key(emitter, "name"), model);
  emit_open(emit_key(emitter, "replayed"), '[');
  for (unsigned i = 0; i < pieces->len; i++)
    emit_piece(emitter, &g_array_index(pieces, Piece, i));
  emit_close(emitter, ']');
  emit_close(emitter, '}');
}
