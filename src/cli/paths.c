// tense paths: symbolic and concolic execution of a program.
#include "cli/commands.h"
#include "cli/session.h"
#include "report/concolic_view.h"
#include "report/paths_view.h"
#include "report/result_json.h"

static PathOptions read_options(const Arguments *arguments) {
  return (PathOptions){
      .depth = arguments->depth.given ? arguments->depth.value : DEFAULT_DEPTH,
      .most_paths = arguments->most_paths ? arguments->most_paths : DEFAULT_MOST_PATHS,
      .patient = arguments->timeout > 0,
  };
}

// Were the user's own question left out, the run would succeed without having looked at it.
static bool takes_properties(Session *session, const Model *model) {
  for (size_t i = 0; session->arguments->properties && i < model->properties.count; i++) {
    const Property *property = &model->properties.items[i];
    if (paths_decides(property) || property->kind == PROPERTY_CANDIDATE)
      continue;
    diagnostics_error(session->diagnostics, property->span,
                      "'paths' takes only `ensure`, `invariant` and `terminal`");
    diagnostics_hint(session->diagnostics, "'check' takes this property");
    return false;
  }
  return true;
}

// `concolic` may be NULL.
static ExitCode show(Session *session, const Paths *paths, const Concolic *concolic) {
  if (paths->fault) {
    outcome_report_fault(session->diagnostics, paths->model, paths->fault);
    return EXIT_FAULT;
  }
  if (session->arguments->json) {
    Emitter emitter = session_begin_json(session);
    emit_break(&emitter);
    emit_open(&emitter, '{');
    paths_json(&emitter, paths);
    if (concolic)
      concolic_json(&emitter, concolic);
    emit_close(&emitter, '}');
    result_json_end(&emitter);
  } else {
    paths_text(session->out, paths);
    if (concolic)
      concolic_text(session->out, concolic);
  }
  return exit_code_of_truth(paths_conclusion(paths));
}

static ExitCode run(Session *session) {
  Model *model = session_only_program(session);
  if (!model || !takes_properties(session, model))
    return EXIT_BAD_INPUT;
  const char *first = session->arguments->concolic;
  int64_t *input = arena_alloc(&model->arena, model->flow->input_count, sizeof *input);
  if (!input)
    return session_give_up(session, model);
  if (first && !concolic_read(model, first, input, session->diagnostics))
    return EXIT_BAD_INPUT;
  PathOptions options = read_options(session->arguments);
  Paths paths;
  Concolic concolic = {0};
  paths_explore(&paths, model, options);
  if (first) {
    concolic_explore(&concolic, model, input, options);
    concolic_inform(&concolic, &paths);
  }
  ExitCode code = show(session, &paths, first ? &concolic : NULL);
  paths_clear(&paths);
  concolic_clear(&concolic);
  return code;
}

const Command command_paths = {
    .name = "paths",
    .summary = "symbolic and concolic execution of a program",
    .description =
        "Lists each feasible path of a program: its condition and returned value in terms of the\n"
        "inputs, an example, and how many inputs take it. For each `ensure`, `invariant`,\n"
        "`assert` and model error it looks for the least failing input, and runs the program on\n"
        "that. What is left unexplored makes a verdict undecided.",
    .examples = (const char *const[]){"classify.mc", "gcd.mc --depth 3",
                                      "classify.mc --concolic x=0,y=0", NULL},
    .options = OPTIONS_MODEL | OPTIONS_PATHS,
    .run = run,
};
