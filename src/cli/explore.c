// tense explore: counts the state space, and classifies nets.
#include "cli/commands.h"
#include "cli/session.h"
#include "report/result_text.h"

static bool has_net(const Spec *spec) {
  for (size_t i = 0; i < spec->models.count; i++)
    if (spec->models.items[i]->kind == MODEL_NET)
      return true;
  return false;
}

static ExitCode run(Session *session) {
  const Spec *spec = &session->spec;
  if (!session->arguments->classify)
    return session_analyse(session, explore_model, result_text_explore);
  if (has_net(spec))
    return session_analyse(session, classify_model, result_text_explore);
  diagnostics_error(session->diagnostics, spec->models.items[0]->span,
                    "--classify is for Petri nets, and '%s' is not one; `tense check` finds the "
                    "deadlocks of any model",
                    spec->models.items[0]->name);
  return EXIT_BAD_INPUT;
}

const Command command_explore = {
    .name = "explore",
    .summary = "counts the whole state space",
    .description = "Counts the states, transitions and deadlocks of every model in the file, with\n"
                   "no reduction. For a net, also finds the greatest numbers of tokens.",
    .examples = (const char *const[]){"firefighters.mc -D N=20", "model.pnml --memory 2G",
                                      "model.pnml --classify", NULL},
    .options = OPTIONS_MODEL | OPTIONS_SEARCH | OPTIONS_CLASSIFY,
    .run = run,
};
