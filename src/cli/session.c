#include "cli/session.h"

#include "check/techniques.h"
#include "cli/html_file.h"
#include "cli/signals.h"
#include "report/excerpt.h"
#include "report/result_json.h"
#include "report/result_text.h"

// Shows the results of a run, one at a time, and keeps the gravest exit code.
typedef struct Report {
  Session *session;
  TextView *view;
  Emitter emitter; // with --json
  const char *const *recorded[RECORDED_COUNT];
  HtmlFile html;
  size_t shown;
  ExitCode code;
} Report;

Model *session_only_model(Session *session) {
  Model *model = session->spec.models.items[0];
  if (session->spec.models.count == 1)
    return model;
  diagnostics_error(session->diagnostics, (Span){0},
                    "'%s' takes one model, and the file has several",
                    session->arguments->command->name);
  diagnostics_hint(session->diagnostics, "choose one, as in '-m %s'", model->name);
  return NULL;
}

Model *session_only_program(Session *session) {
  const char *command = session->arguments->command->name;
  Model *program = NULL;
  for (size_t i = 0; i < session->spec.models.count; i++) {
    Model *model = session->spec.models.items[i];
    if (model->flow && program) {
      diagnostics_error(session->diagnostics, (Span){0},
                        "'%s' takes one program, and the file has several", command);
      diagnostics_hint(session->diagnostics, "choose one, as in '-m %s'", program->name);
      return NULL;
    }
    program = model->flow ? model : program;
  }
  const Model *first = session->spec.models.items[0];
  if (!program)
    diagnostics_error(session->diagnostics, first->span,
                      "'%s' needs a program, and '%s' is not one", command, first->name);
  return program;
}

static void record_options(const Session *session, const char *const **recorded) {
  LoadRequest request = arguments_request(session->arguments);
  recorded[RECORDED_DEFINES] = request.defines;
  recorded[RECORDED_NAMES] = request.property_names;
  recorded[RECORDED_FORMULAS] = request.formulas;
  recorded[RECORDED_FILES] = request.property_files;
}

Emitter session_begin_json(Session *session) {
  const char *const *recorded[RECORDED_COUNT];
  record_options(session, recorded);
  return result_json_begin(session->out, recorded);
}

static Report report_begin(Session *session, TextView *view) {
  Report report = {.session = session, .view = view};
  record_options(session, report.recorded);
  if (session->arguments->json)
    report.emitter = result_json_begin(session->out, report.recorded);
  return report;
}

static void report_add(Report *report, const Result *result) {
  Page *out = report->session->out;
  if (report->session->arguments->json) {
    result_json(&report->emitter, result);
  } else {
    page_add(out, report->shown ? "\n" : "");
    report->view(out, result);
    page_flush(out);
  }
  itf_file_offer_result(&report->session->itf, result);
  report->shown++;
  report->code = exit_graver(report->code, exit_code_of(result));
}

// For when the budget leaves not even an empty result. The model may be NULL.
static void report_nothing(Report *report, const Model *model) {
  g_autofree char *cause = g_strconcat(budget_obstacle(&report->session->budget),
                                       model ? "" : " while the file was being loaded", NULL);
  report_add(report, &(Result){.model = model, .cut_short = cause});
  html_file_keep_blank(&report->html, report->session, model, cause);
}

static ExitCode report_end(Report *report) {
  if (report->session->arguments->json)
    result_json_end(&report->emitter);
  return exit_graver(report->code,
                     html_file_finish(&report->html, report->session, report->recorded));
}

CheckOptions session_check_options(Session *session) {
  const Arguments *arguments = session->arguments;
  CheckOptions settings =
      check_options(&session->budget, arguments->threads, arguments->memory, arguments->timeout);
  settings.no_reduce = arguments->no_reduce;
  for (unsigned i = 0; arguments->techniques && arguments->techniques->pdata[i]; i++)
    settings.techniques |= technique_bit(arguments->techniques->pdata[i]);
  settings.eager = settings.techniques;
  settings.progress = session->progress.width ? progress_show : NULL;
  settings.reached = session->progress.width ? progress_note : NULL;
  settings.progress_context = &session->progress;
  settings.context = session->context;
  return settings;
}

ExitCode session_analyse(Session *session, Analysis *analysis, TextView *view) {
  if (!html_file_possible(session))
    return EXIT_BAD_INPUT;
  CheckOptions settings = session_check_options(session);
  settings.ranks = session->host ? session->host->ranks : NULL;
  Report report = report_begin(session, view);
  for (size_t i = 0; i < session->spec.models.count && !session->out->error; i++) {
    Model *model = session->spec.models.items[i];
    budget_start_afresh(&session->budget);
    Result *result = analysis(model, &settings);
    if (result && !result->fault && session->review)
      session->review(session, model, result, &settings);
    progress_erase(&session->progress);
    if (!result) {
      report_nothing(&report, model);
      continue;
    }
    if (result->fault)
      result_withdraw(result, session->diagnostics);
    report_add(&report, result);
    html_file_keep(&report.html, session, model, result);
  }
  return report_end(&report);
}

ExitCode session_give_up(Session *session, const Model *model) {
  Report report = report_begin(session, result_text_check);
  report_nothing(&report, model);
  return report_end(&report);
}

bool session_load(Session *session, const LoadRequest *request, ExitCode *failure) {
  signals_interrupt(&session->budget, false);
  Status status = spec_load(&session->spec, request, &session->budget, session->diagnostics);
  signals_interrupt(&session->budget, true);
  if (status == STATUS_FAULT)
    *failure = EXIT_FAULT;
  else if (status == STATUS_BAD_INPUT && budget_state(&session->budget) != BUDGET_INTERRUPTED)
    *failure = EXIT_BAD_INPUT;
  else if (status != STATUS_OK)
    *failure = session_give_up(session, NULL);
  return status == STATUS_OK;
}

static ExitCode load_and_run(Session *session) {
  const Command *command = session->arguments->command;
  LoadRequest request = arguments_request(session->arguments);
  ExitCode failure = EXIT_FAULT;
  if (!command->second_file && !session_load(session, &request, &failure))
    return failure;
  if (!itf_file_open(&session->itf, session->arguments->itf, session->spec.sources,
                     session->diagnostics))
    return EXIT_BAD_INPUT;
  ExitCode code = command->run(session);
  if (!page_flush(session->out)) { // a failed run leaves existing files as they were
    outfile_discard(&session->exported);
    itf_file_discard(&session->itf);
    return code;
  }
  if (session->exported.draft && !outfile_commit(&session->exported, session->diagnostics))
    code = exit_graver(code, EXIT_BAD_INPUT);
  return itf_file_close(&session->itf, code, session->diagnostics);
}

ExitCode session_run(const Arguments *arguments, const Host *host, Page *out, Page *errors) {
  Session session = {
      .host = host, .arguments = arguments, .out = out, .diagnostics = diagnostics_new()};
  budget_init(&session.budget, host && !arguments->memory ? host->memory : arguments->memory,
              arguments->timeout);
  session.progress = progress_new(&session.budget);
  ExitCode code = arguments->command->takes_formula ? arguments->command->run(&session)
                                                    : load_and_run(&session);
  // What a stage says of input that it could not finish reading may be wrong.
  if (code != EXIT_UNDECIDED)
    excerpt_diagnostics(errors, session.diagnostics);
  session_clear(&session);
  return code;
}

void session_clear(Session *session) {
  signals_interrupt(NULL, true);
  diagnostics_free(session->diagnostics);
  spec_clear(&session->spec);
  g_clear_pointer(&session->other_sources, sources_free);
}
