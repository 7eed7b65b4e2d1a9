// Runs `tense replay`. An input is a line that names one of our model files, then a saved result.
#include "pieces.h"

#include "cli/commands.h"
#include "cli/saved_file.h"
#include "cli/session.h"
#include "report/result_json.h"

#include <signal.h>

static bool is_ours(const char *path) {
  return (g_str_has_prefix(path, "specs/") || g_str_has_prefix(path, "tests/saved/")) &&
         g_str_has_suffix(path, ".mc") && !strstr(path, "..");
}

// `replay` opens the property files that a result names, and these could be any files at all.
static bool names_files(const char *path) {
  FuzzRun run;
  fuzz_begin(&run);
  Sources *sources = sources_new(&run.budget);
  Saved saved;
  Status status = saved_read(&saved, sources, path, &run.budget, run.diagnostics);
  fuzz_judge(&run, status);
  const json_t *recorded = saved_get(saved.document, "options");
  bool names = status == STATUS_EXHAUSTED ||
               json_array_size(saved_get(recorded, recorded_keys[RECORDED_FILES]));
  saved_clear(&saved);
  sources_free(sources);
  fuzz_end(&run);
  return names;
}

static void replay(const Arguments *arguments) {
  Page out = page_new(NULL);
  Session session = {.arguments = arguments, .out = &out, .diagnostics = diagnostics_new()};
  budget_init(&session.budget, FUZZ_BYTES, FUZZ_SECONDS);
  ExitCode code = command_replay.run(&session);
  g_assert(code != EXIT_FAULT);
  g_assert(code == EXIT_UNDECIDED ||
           (code == EXIT_BAD_INPUT) == (diagnostics_count(session.diagnostics) > 0));
  g_assert(g_utf8_validate_len(out.text->str, out.text->len, NULL));
  if (arguments->json && code != EXIT_BAD_INPUT) {
    json_t *document = json_loads(out.text->str, 0, NULL);
    g_assert(document);
    json_decref(document);
  }
  excerpt_diagnostics(&out, session.diagnostics);
  page_free(&out);
  session_clear(&session);
  g_assert(session.budget.used == 0);
  // The command took these for itself.
  (void)signal(SIGINT, SIG_DFL);
  (void)signal(SIGTERM, SIG_DFL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const uint8_t *newline = memchr(data, '\n', size);
  size_t head = newline ? newline + 1 - data : 0;
  g_autofree char *model = g_strndup((const char *)data, head ? head - 1 : 0);
  if (!is_ours(model))
    return -1;
  FILE *file = tmpfile();
  if (!file || fwrite(data + head, 1, size - head, file) != size - head || fflush(file))
    g_error("cannot write a scratch file");
  g_autofree char *path = g_strdup_printf("/dev/fd/%d", fileno(file));
  if (!names_files(path))
    replay(&(Arguments){&command_replay, model, path, .json = size % 2});
  (void)fclose(file);
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
  return mutate_pieces(MARKUP_JSON, data, size, room, seed);
}
