// tense simulate: steps through a model, by hand or at random.
#include "cli/commands.h"
#include "cli/editor.h"
#include "cli/saved_file.h"
#include "cli/session.h"
#include "cli/signals.h"
#include "cli/terminal.h"
#include "report/excerpt.h"
#include "report/result_json.h"
#include "simulate/trial_view.h"

enum { USUAL_STEPS = 100 };

static void show_trial(Session *session, const Trial *trial) {
  if (!session->arguments->json) {
    trial_text(session->out, trial);
    return;
  }
  Emitter emitter = session_begin_json(session);
  trial_json(&emitter, trial);
  result_json_end(&emitter);
}

static ExitCode run_unattended(Session *session, Model *model) {
  const Arguments *arguments = session->arguments;
  TrialPlan plan = {arguments->runs.given ? arguments->runs.value : 1,
                    arguments->most_steps.given ? arguments->most_steps.value : USUAL_STEPS,
                    arguments->seed.given ? arguments->seed.value
                                          : (uint32_t)g_random_int_range(0, INT32_MAX)};
  Trial trial;
  ExitCode code = EXIT_CONFIRMED;
  if (trial_run(&trial, model, plan)) {
    show_trial(session, &trial);
    g_autofree char *subject =
        g_strdup_printf("run %" G_GUINT64_FORMAT " of seed %u", trial.runs, plan.seed);
    if (trial.failed || !trial.result->cut_short)
      itf_file_offer(&session->itf, model, trial.last, RANK_EVIDENCE, subject);
    if (trial.failed || trial.result->cut_short)
      code = trial.failed ? EXIT_CONTRADICTED : EXIT_UNDECIDED;
  } else {
    code = session_give_up(session, model);
  }
  trial_clear(&trial);
  return code;
}

static ExitCode obey(Session *session, Console *console, const char *line) {
  Diagnostics *diagnostics = diagnostics_new();
  console->undecided = false;
  Status status = console_obey(console, line, diagnostics);
  page_flush(session->out);
  Page errors = terminal_page(stderr);
  if (status == STATUS_EXHAUSTED)
    excerpt_error(&errors, (Span){0}, budget_obstacle(&session->budget), NULL);
  else
    excerpt_diagnostics(&errors, diagnostics);
  page_flush(&errors);
  page_free(&errors);
  diagnostics_free(diagnostics);
  if (status == STATUS_FAULT || status == STATUS_BAD_INPUT)
    return status == STATUS_FAULT ? EXIT_FAULT : EXIT_BAD_INPUT;
  return status == STATUS_EXHAUSTED || console->undecided ? EXIT_UNDECIDED : EXIT_CONFIRMED;
}

// Each line has the whole of --timeout. On a terminal Ctrl-C ends only the line or its command, and
// a mistake, which the user has seen, leaves no mark on the exit code.
static ExitCode converse(Session *session, Console *console) {
  Editor *editor = editor_new(console);
  bool interactive = editor_is_interactive(editor);
  if (interactive)
    page_styled(session->out, STYLE_DIM, "  Type a number to take a step, or `help`.");
  page_add(session->out, interactive ? "\n" : "");
  ExitCode code = EXIT_CONFIRMED;
  while (page_flush(session->out) && !console->finished && !signals_must_end(interactive)) {
    signals_interrupt(&session->budget, false);
    const char *line = editor_read(editor);
    signals_interrupt(&session->budget, true);
    if (!line || signals_must_end(interactive))
      break;
    budget_renew(&session->budget, session->arguments->timeout);
    session->progress = progress_new(&session->budget);
    ExitCode own = obey(session, console, line);
    code = !interactive || own == EXIT_FAULT ? exit_graver(code, own) : code;
  }
  editor_free(editor);
  return signals_must_end(interactive) ? exit_graver(code, EXIT_UNDECIDED) : code;
}

static void erase_progress(void *progress) {
  progress_erase(progress);
}

static ExitCode run_prompt(Session *session, Model *model) {
  if (g_str_equal(session->arguments->file, "-")) {
    diagnostics_error(session->diagnostics, (Span){0},
                      "the model and the commands cannot both be on standard input");
    diagnostics_hint(session->diagnostics, "name a file, or run it unattended with --steps");
    return EXIT_BAD_INPUT;
  }
  ConsoleSetting setting = {&session->spec,
                            model,
                            arguments_request(session->arguments).defines,
                            session_check_options(session),
                            erase_progress,
                            session->out,
                            saved_read};
  Console console;
  Status status = console_open(&console, setting, session->diagnostics);
  ExitCode code = EXIT_BAD_INPUT;
  if (status == STATUS_OK)
    code = converse(session, &console);
  else if (status == STATUS_EXHAUSTED)
    code = session_give_up(session, model);
  else if (stepper_error(console.starts.stepper))
    code = EXIT_CONTRADICTED;
  Trace trace = journey_trace(&console.journey, false);
  if (status == STATUS_OK)
    itf_file_offer(&session->itf, model, &trace, RANK_EVIDENCE, "a simulation");
  console_close(&console);
  return code;
}

static ExitCode run(Session *session) {
  const Arguments *arguments = session->arguments;
  Model *model = session_only_model(session);
  if (!model)
    return EXIT_BAD_INPUT;
  bool unattended = arguments->most_steps.given || arguments->runs.given || arguments->seed.given ||
                    arguments->json;
  return (unattended ? run_unattended : run_prompt)(session, model);
}

const Command command_simulate = {
    .name = "simulate",
    .summary = "steps through a model, by hand or at random",
    .description =
        "Opens a prompt at which to take steps, go back, evaluate expressions and formulas,\n"
        "and follow evidence; type 'help' there. The commands may come from a pipe.\n"
        "With --steps, --runs, --seed or --json it makes random runs by itself, and tests\n"
        "the invariants, 'terminal' and model errors on the way.",
    .examples = (const char *const[]){"spring.mc", "mutex.mc -m Mutex --runs 1000 --steps 500",
                                      "river.mc --steps 20 --seed 7 --itf run.itf.json", NULL},
    .options = OPTIONS_MODEL | OPTIONS_PROPERTIES | OPTIONS_SEARCH | OPTIONS_SIMULATE | OPTIONS_ITF,
    .run = run,
};
