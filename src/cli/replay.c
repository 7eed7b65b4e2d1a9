// tense replay: re-runs the evidence in a saved result.
#include "cli/commands.h"
#include "cli/saved_file.h"
#include "cli/session.h"
#include "report/result_json.h"
#include "rerun/saved.h"
#include "rerun/view.h"

#include <string.h>

static bool redefines(const char *const *defines, const char *define) {
  for (; defines && *defines; defines++)
    if (!strncmp(*defines, define, strcspn(define, "=") + 1))
      return true;
  return false;
}

// The saved list without what the given one redefines, then the given one; NULL if that is empty.
static const char *const *merge(GPtrArray *list, const json_t *saved, const char *const *given) {
  for (size_t i = 0; i < json_array_size(saved); i++)
    if (!redefines(given, json_string_value(json_array_get(saved, i))))
      g_ptr_array_add(list, (void *)json_string_value(json_array_get(saved, i)));
  for (; given && *given; given++)
    g_ptr_array_add(list, (void *)*given);
  g_ptr_array_add(list, NULL);
  return list->len > 1 ? (const char *const *)list->pdata : NULL;
}

// Loads the file as the saved run did, but for what the command line says. Beside -f, -p was what
// brought in the file's own properties; on its own it changes nothing that is replayed.
static bool load(Session *session, const json_t *document, ExitCode *code) {
  const json_t *models = saved_get(document, "models");
  LoadRequest request = arguments_request(session->arguments);
  g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  const char *const *recorded[RECORDED_COUNT];
  for (size_t i = 0; i < RECORDED_COUNT; i++) {
    g_ptr_array_add(lists, g_ptr_array_new());
    recorded[i] =
        merge(lists->pdata[i], saved_get(saved_get(document, "options"), recorded_keys[i]),
              i == RECORDED_DEFINES ? request.defines : NULL);
  }
  request.defines = recorded[RECORDED_DEFINES];
  if (!request.formulas && !request.property_files) {
    request.formulas = recorded[RECORDED_FORMULAS];
    request.property_files = recorded[RECORDED_FILES];
  }
  request.property_names = request.formulas ? recorded[RECORDED_NAMES] : NULL;
  if (!request.model && json_array_size(models) == 1 &&
      (request.formulas || request.property_files))
    request.model = saved_text(json_array_get(models, 0), "name");
  request.with_properties = false;
  for (size_t i = 0; i < json_array_size(models); i++)
    request.with_properties |=
        json_array_size(saved_get(json_array_get(models, i), "properties")) > 0;
  return session_load(session, &request, code);
}

static bool is_selected(const Arguments *arguments, const json_t *model) {
  return !arguments->model || g_str_equal(arguments->model, saved_text(model, "name"));
}

static bool has_named(const json_t *list, const char *name) {
  for (size_t i = 0; i < json_array_size(list); i++)
    if (!g_strcmp0(saved_text(json_array_get(list, i), "name"), name))
      return true;
  return false;
}

static bool has_selection(const Session *session, const json_t *models) {
  const Arguments *arguments = session->arguments;
  const char *missing =
      arguments->model && !has_named(models, arguments->model) ? arguments->model : NULL;
  const char *const *names = arguments_request(arguments).property_names;
  for (; !missing && names && *names; names++) {
    missing = *names;
    for (size_t i = 0; i < json_array_size(models); i++)
      if (is_selected(arguments, json_array_get(models, i)) &&
          has_named(saved_get(json_array_get(models, i), "properties"), *names))
        missing = NULL;
  }
  if (missing)
    diagnostics_error(session->diagnostics, (Span){0}, "%s has no result for '%s'",
                      arguments->second_file, missing);
  return !missing;
}

static Model *find_model(const Spec *spec, const char *name) {
  for (size_t i = 0; i < spec->models.count; i++)
    if (g_str_equal(spec->models.items[i]->name, name))
      return spec->models.items[i];
  return NULL;
}

static ExitCode worsen(ExitCode code, const GArray *pieces) {
  for (unsigned i = 0; i < pieces->len && code != EXIT_CONTRADICTED; i++) {
    PieceFate fate = g_array_index(pieces, Piece, i).fate;
    if (fate == PIECE_BROKEN || fate == PIECE_UNFINISHED)
      code = fate == PIECE_BROKEN ? EXIT_CONTRADICTED : EXIT_UNDECIDED;
  }
  return code;
}

static ExitCode replay_models(Session *session, const json_t *models) {
  const Arguments *arguments = session->arguments;
  ExitCode code = EXIT_CONFIRMED;
  Emitter emitter = arguments->json ? result_json_begin(session->out, NULL) : (Emitter){0};
  for (size_t i = 0, shown = 0; i < json_array_size(models); i++) {
    json_t *saved = json_array_get(models, i);
    const char *name = saved_text(saved, "name");
    if (!is_selected(arguments, saved))
      continue;
    g_autoptr(GArray) pieces = rerun_model(find_model(&session->spec, name), saved,
                                           arguments_request(arguments).property_names);
    code = worsen(code, pieces);
    if (arguments->json) {
      rerun_json(&emitter, name, pieces);
    } else {
      page_add(session->out, shown++ ? "\n" : "");
      rerun_text(session->out, name, pieces);
    }
  }
  if (arguments->json)
    result_json_end(&emitter);
  return code;
}

static ExitCode run(Session *session) {
  const Arguments *arguments = session->arguments;
  if (g_str_equal(arguments->file, "-") && g_str_equal(arguments->second_file, "-")) {
    diagnostics_error(session->diagnostics, (Span){0},
                      "the model and the result cannot both be on standard input");
    return EXIT_BAD_INPUT;
  }
  Saved saved = {0};
  session->other_sources = sources_new(&session->budget);
  Status status = session->other_sources
                      ? saved_read(&saved, session->other_sources, arguments->second_file,
                                   &session->budget, session->diagnostics)
                      : STATUS_EXHAUSTED;
  const json_t *models = saved_get(saved.document, "models");
  ExitCode code = status == STATUS_EXHAUSTED ? session_give_up(session, NULL) : EXIT_BAD_INPUT;
  if (status == STATUS_OK && has_selection(session, models) && load(session, saved.document, &code))
    code = replay_models(session, models);
  saved_clear(&saved);
  return code;
}

const Command command_replay = {
    .name = "replay",
    .summary = "re-runs the evidence in a saved --json result",
    .description =
        "Re-runs each trace and tree in a saved --json result against the model as it is\n"
        "now, with its formula and fairness, and names the step that no longer works.\n"
        "The saved run's -D, -f and --properties apply unless you give others.",
    .examples = (const char *const[]){"mutex.mc result.json", "mutex.mc result.json -D N=4", NULL},
    .options = OPTIONS_MODEL | OPTIONS_PROPERTIES,
    .second_file = "RESULT.json",
    .run = run,
};
