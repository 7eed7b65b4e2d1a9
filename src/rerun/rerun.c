#include "rerun/rerun.h"

#include "rerun/pieces.h"
#include "rerun/reinput.h"

typedef struct Survey {
  Rerun rerun;
  bool ready;               // the budget had room for the retracer
  const Property *property; // that the piece in hand is about, or NULL if it is gone
  GArray *pieces;
} Survey;

// `paths` saves the input on which a program fails, and no trace.
static bool has_input(PieceKind kind, const json_t *saved) {
  return (kind == PIECE_PROPERTY || kind == PIECE_ERROR) && saved_get(saved, "input");
}

static char *rerun_piece(Rerun *rerun, const Property *property, json_t *saved) {
  PieceKind kind = rerun->piece->kind;
  if (kind == PIECE_PROPERTY && !property)
    return g_strdup("the property is gone from the model");
  if (has_input(kind, saved))
    return reinput_fails(rerun->model, &rerun->retracer, saved_get(saved, "input"), property,
                         rerun->piece->text);
  if ((kind == PIECE_PUMP || kind == PIECE_CLASS) && !rerun->model->net)
    return g_strdup("the model is no longer a net");
  switch (kind) {
  case PIECE_PROPERTY:
    return rerun_property(rerun, property, saved);
  case PIECE_PUMP:
    return rerun_pump(rerun, saved);
  case PIECE_RUN:
    return rerun_trace(rerun, saved_get(saved, "trace"), json_is_true(saved_get(saved, "initial")),
                       &(Trace){0});
  case PIECE_MISMATCH:
    return rerun_mismatch(rerun, saved);
  case PIECE_CLASS:
    return rerun_class(rerun, saved);
  default:
    return rerun_finding(rerun, saved);
  }
}

static const char *piece_text(PieceKind kind, const json_t *saved) {
  static const char *const keys[] = {[PIECE_ERROR] = "message",
                                     [PIECE_PROPERTY] = "formula",
                                     [PIECE_WARNING] = "message",
                                     [PIECE_CLASS] = "reason",
                                     [PIECE_MISMATCH] = "action"};
  if (kind == PIECE_MISMATCH && !saved_text(saved, "action"))
    return saved_get(saved, "trace") ? "->" : "reset";
  if (kind == PIECE_RUN)
    return "the steps of a simulation";
  return kind == PIECE_PUMP ? "the net is unbounded" : saved_text(saved, keys[kind]);
}

static void add_piece(Survey *survey, PieceKind kind, const char *name, json_t *saved) {
  Rerun *rerun = &survey->rerun;
  Piece piece = {kind, PIECE_EMPTY, name, piece_text(kind, saved), .step = NO_STEP};
  if (saved_get(saved, "trace") || kind == PIECE_MISMATCH || has_input(kind, saved) ||
      (kind == PIECE_PROPERTY && saved_get(saved, "evidence"))) {
    rerun->piece = &piece;
    if (!rerun->model)
      piece.problem = g_strdup("the model is gone, or has no properties any more");
    else if (survey->ready)
      piece.problem = rerun_piece(rerun, kind == PIECE_PROPERTY ? survey->property : NULL, saved);
    piece.fate = piece.problem ? PIECE_BROKEN : PIECE_STANDS;
    if (rerun->model && (!survey->ready || budget_state(rerun->model->budget) != BUDGET_LEFT))
      piece.fate = PIECE_UNFINISHED;
    rerun->piece = NULL;
  }
  if (piece.fate != PIECE_EMPTY || kind != PIECE_WARNING)
    g_array_append_val(survey->pieces, piece);
}

static void add_each(Survey *survey, PieceKind kind, const json_t *list) {
  for (size_t i = 0; i < json_array_size(list); i++)
    add_piece(survey, kind, NULL, json_array_get(list, i));
}

static void clear_piece(void *piece) {
  g_free(((Piece *)piece)->problem);
}

// `invariant p` and `terminal p` have one text, so those of a text are paired off in order.
static void add_properties(Survey *survey, const json_t *properties, const char *const *names) {
  const Model *model = survey->rerun.model;
  g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) by_text =
      g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_queue_free);
  for (size_t i = 0; model && i < model->properties.count; i++) {
    Property *property = &model->properties.items[i];
    if (property->name)
      g_hash_table_insert(by_name, (void *)property->name, property);
    if (!g_hash_table_contains(by_text, property->text))
      g_hash_table_insert(by_text, (void *)property->text, g_queue_new());
    g_queue_push_tail(g_hash_table_lookup(by_text, property->text), property);
  }
  for (size_t i = 0; i < json_array_size(properties); i++) {
    json_t *saved = json_array_get(properties, i);
    const char *name = saved_text(saved, "name");
    const char *text = piece_text(PIECE_PROPERTY, saved);
    GQueue *alike = text ? g_hash_table_lookup(by_text, text) : NULL;
    survey->property = !alike              ? NULL
                       : alike->length > 1 ? g_queue_pop_head(alike)
                                           : alike->head->data;
    if (name)
      survey->property = g_hash_table_lookup(by_name, name);
    if (!names || (name && g_strv_contains(names, name)))
      add_piece(survey, PIECE_PROPERTY, name, saved);
  }
}

static void add_errors(Survey *survey, const json_t *saved) {
  const json_t *checks = saved_get(saved, "checks");
  for (size_t i = 0; i < json_array_size(checks); i++)
    if (has_input(PIECE_ERROR, json_array_get(checks, i)))
      add_piece(survey, PIECE_ERROR, NULL, json_array_get(checks, i));
  // The error of `paths` repeats one of its failed checks.
  if (!survey->pieces->len && saved_get(saved, "error"))
    add_piece(survey, PIECE_ERROR, NULL, saved_get(saved, "error"));
}

static void add_other_findings(Survey *survey, const json_t *saved) {
  add_each(survey, PIECE_WARNING, saved_get(saved, "warnings"));
  if (saved_get(saved, "pump"))
    add_piece(survey, PIECE_PUMP, NULL, saved_get(saved, "pump"));
  if (saved_get(saved, "run"))
    add_piece(survey, PIECE_RUN, NULL, saved_get(saved, "run"));
  add_each(survey, PIECE_MISMATCH, saved_get(saved, "mismatches"));
  json_t *classes = saved_get(saved, "why_not");
  for (void *at = json_object_iter(classes); at; at = json_object_iter_next(classes, at))
    add_piece(survey, PIECE_CLASS, json_object_iter_key(at), json_object_iter_value(at));
}

GArray *rerun_model(Model *model, json_t *saved, const char *const *names) {
  Survey survey = {.rerun.model = model, .pieces = g_array_new(FALSE, FALSE, sizeof(Piece))};
  survey.ready = model && retracer_init(&survey.rerun.retracer, model);
  g_array_set_clear_func(survey.pieces, clear_piece);
  if (!names)
    add_errors(&survey, saved);
  add_properties(&survey, saved_get(saved, "properties"), names);
  if (!names)
    add_other_findings(&survey, saved);
  if (model)
    retracer_clear(&survey.rerun.retracer);
  return survey.pieces;
}
