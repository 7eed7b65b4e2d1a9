#include "cli/itf_file.h"

#include "cli/terminal.h"
#include "report/itf.h"

#include <unistd.h>

bool itf_file_open(ItfFile *itf, const char *path, const Sources *inputs,
                   Diagnostics *diagnostics) {
  *itf = (ItfFile){.path = path};
  return !path || outfile_open_report(&itf->file, path, inputs, diagnostics);
}

void itf_file_offer(ItfFile *itf, const Model *model, const Trace *trace, Rank rank,
                    const char *subject) {
  if (!itf->path || !trace)
    return;
  itf->offered++;
  if (rank <= itf->rank)
    return;
  itf->rank = rank;
  g_free(itf->subject);
  itf->subject = g_strdup_printf("%s in %s", subject, model->name);
  rewind(itf->file.stream);
  Page page = page_new(itf->file.stream);
  itf->exhausted = ftruncate(fileno(page.file), 0) != 0 || !itf_write(&page, model, trace, subject);
  page_flush(&page);
  page_free(&page);
}

void itf_file_offer_result(ItfFile *itf, const Result *result) {
  if (result->error)
    itf_file_offer(itf, result->model, result->error->trace, RANK_ERROR, "the model error");
  for (uint32_t i = 0; i < result->verdict_count; i++) {
    const Verdict *verdict = &result->verdicts[i];
    itf_file_offer(itf, result->model, verdict->trace,
                   verdict_contradicts(verdict) ? RANK_VIOLATION : RANK_EVIDENCE,
                   property_title(verdict->property));
  }
  for (size_t i = 0; i < result->warnings.count; i++)
    itf_file_offer(itf, result->model, result->warnings.items[i].trace, RANK_WARNING,
                   "the warning");
}

static void add_note(const ItfFile *itf) {
  g_autofree char *note =
      itf->offered ? g_strdup_printf("%s has one of %zu traces, that of %s; -m and -p choose",
                                     itf->path, itf->offered, itf->subject)
                   : g_strdup_printf("there is no trace, so %s was not written", itf->path);
  Page page = terminal_page(stderr);
  page_add(&page, "tense: note: ");
  page_text(&page, note);
  page_add(&page, "\n");
  page_flush(&page);
  page_free(&page);
}

void itf_file_discard(ItfFile *itf) {
  outfile_discard(&itf->file);
  g_free(itf->subject);
}

ExitCode itf_file_close(ItfFile *itf, ExitCode code, Diagnostics *diagnostics) {
  if (!itf->path)
    return code;
  bool good = !itf->exhausted;
  if (!good)
    diagnostics_error(diagnostics, (Span){0}, "cannot write '%s': there is no room for the trace",
                      itf->path);
  if (good && itf->offered)
    good = outfile_commit(&itf->file, diagnostics);
  if (good && itf->offered != 1 && code != EXIT_BAD_INPUT)
    add_note(itf);
  itf_file_discard(itf);
  return good || code == EXIT_FAULT ? code : EXIT_BAD_INPUT;
}
