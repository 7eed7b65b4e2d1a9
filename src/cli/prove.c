// tense prove: proves invariants by induction.
#include "prove/prove.h"
#include "cli/commands.h"
#include "cli/session.h"
#include "prove/certificate.h"
#include "prove/claims.h"
#include "prove/goal.h"
#include "report/proof_json.h"
#include "report/result_text.h"

typedef struct Commission {
  Session *session;
  ProveOptions options;
  Certificate *certificate; // or NULL
  bool unwritten;
} Commission;

static bool read_method(const Session *session, ProofMethod *method) {
  const char *name = session->arguments->method;
  for (*method = METHOD_PDR; name && *method != METHOD_ANY; --*method)
    if (!g_ascii_strcasecmp(name, proof_method_names[*method]))
      return true;
  *method = METHOD_ANY;
  if (name)
    diagnostics_error(session->diagnostics, (Span){0},
                      "--method takes houdini, k-induction or pdr, and cannot take '%s'", name);
  return !name;
}

static bool read_options(const Session *session, ProveOptions *settings) {
  const Arguments *arguments = session->arguments;
  *settings = (ProveOptions){.most_k = arguments->most_k, .tireless = arguments->timeout > 0};
  if (!read_method(session, &settings->method))
    return false;
  if (!settings->most_k || settings->method == METHOD_ANY || settings->method == METHOD_INDUCTION)
    return true;
  diagnostics_error(session->diagnostics, (Span){0}, "-k is for k-induction, and --method is %s",
                    proof_method_names[settings->method]);
  return false;
}

static bool asks_for_invariants(const Session *session) {
  for (size_t i = 0; i < session->spec.models.count; i++)
    if (!goal_takes_formulas(session->spec.models.items[i], session->diagnostics))
      return false;
  return true;
}

static Result *analyse(Model *model, const CheckOptions *search) {
  Commission *commission = search->context;
  Result *result = prove_claims(model, &commission->options);
  if (result && !result->fault && commission->certificate && !commission->unwritten)
    commission->unwritten = !certificate_write(commission->certificate, model, result->proof,
                                               commission->session->diagnostics);
  return result;
}

static void tell_of_certificate(const Commission *commission) {
  Page *out = commission->session->out;
  size_t files = certificate_file_count(commission->certificate);
  page_add(out, "certificate: ");
  page_count(out, files, "obligation");
  page_add(out, " in ");
  page_text(out, commission->session->arguments->certificate);
  page_add(out, files ? "; a solver should answer unsat to each\n" : ", as nothing is proved\n");
}

static ExitCode run(Session *session) {
  Commission commission = {.session = session};
  const char *folder = session->arguments->certificate;
  if (!read_options(session, &commission.options) || !asks_for_invariants(session) ||
      (folder && !(commission.certificate =
                       certificate_open(folder, session->spec.sources, session->diagnostics))))
    return EXIT_BAD_INPUT;
  session->context = &commission;
  ExitCode code = session_analyse(session, analyse, result_text_prove);
  session->context = NULL;
  if (commission.unwritten)
    code = exit_graver(code, EXIT_BAD_INPUT);
  else if (folder && !session->arguments->json && code < EXIT_FAULT)
    tell_of_certificate(&commission);
  g_clear_pointer(&commission.certificate, certificate_free);
  return code;
}

const Command command_prove = {
    .name = "prove",
    .summary = "proves invariants by induction, with a certificate",
    .description =
        "Proves each `invariant` and `terminal`, and that no model error is reachable,\n"
        "for all values and without a search of the states. Houdini, k-induction and\n"
        "PDR take turns, each helped by what the others have proved. Without --timeout,\n"
        "it gives up after a fixed amount of work.",
    .examples = (const char *const[]){"ticket.mc --certificate proof", "chain.mc --method houdini",
                                      "window.mc --method k-induction -k 5", NULL},
    .options = OPTIONS_MODEL | OPTIONS_PROPERTIES | OPTIONS_PROVE | OPTIONS_HTML | OPTIONS_ITF,
    .run = run,
};
