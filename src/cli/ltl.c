// tense ltl: a formula's automaton, whether it is satisfiable, or whether it equals another.
#include "cli/commands.h"
#include "cli/session.h"
#include "cli/signals.h"
#include "lower/lone.h"
#include "report/hoa.h"
#include "report/ltl_answer.h"

#include <string.h>

static const char *obstacle(const Budget *budget) {
  return budget_state(budget) == BUDGET_LEFT ? "the automaton would be too large"
                                             : budget_obstacle(budget);
}

static Status read_formula(Session *session, Lone *lone, const char *name, const char *text,
                           Formula *formula) {
  g_assert(text);
  Sources *sources = session->spec.sources;
  signals_interrupt(&session->budget, false);
  const Source *source = g_str_equal(text, "-")
                             ? sources_read(sources, text, (Span){0}, session->diagnostics)
                             : sources_add(sources, name, text, strlen(text));
  signals_interrupt(&session->budget, true);
  if (source)
    return lone_read(lone, source, formula);
  return budget_state(&session->budget) == BUDGET_LEFT ? STATUS_BAD_INPUT : STATUS_EXHAUSTED;
}

static ExitCode show_automaton(Session *session, const Lone *lone, const LtlAnswer *answer) {
  Literal path = {answer->sides[0].formula, true};
  Automaton *automaton =
      answer->read ? automaton_new(&session->budget, lone->formulas, path, GRAIN_ATOM) : NULL;
  if (!automaton) {
    g_printerr("unfinished: %s\n", obstacle(&session->budget));
    return EXIT_UNDECIDED;
  }
  hoa_write(session->out, automaton, lone->formulas, path.formula, lone->atoms.items,
            lone->atoms.count);
  automaton_free(automaton);
  return EXIT_CONFIRMED;
}

static WordStatus search(const Lone *lone, LtlAnswer *answer, unsigned side) {
  Formula wanted = answer->sides[side].formula;
  if (answer->count == 2)
    wanted = formula_binary(lone->formulas, OP_AND, wanted,
                            formula_unary(lone->formulas, OP_NOT, answer->sides[!side].formula));
  return word_find(lone->budget, lone->formulas, wanted, lone->atoms.count,
                   &answer->sides[side].word);
}

static ExitCode show_answer(Session *session, const Lone *lone, LtlAnswer *answer) {
  for (unsigned side = 0; side < answer->count; side++) {
    if (answer->read) {
      budget_recover_memory(&session->budget);
      answer->sides[side].status = search(lone, answer, side);
    }
    if (answer->sides[side].status == WORD_UNKNOWN)
      answer->cut_short = obstacle(&session->budget);
    if (answer->sides[side].status == WORD_FAULT) {
      diagnostics_error(session->diagnostics, (Span){0},
                        "a fault in tense: the path that it found does not satisfy the formula");
      return EXIT_FAULT;
    }
  }
  (session->arguments->json ? ltl_answer_json : ltl_answer_text)(session->out, answer);
  return exit_code_of_truth(ltl_answer_truth(answer));
}

static ExitCode read_and_show(Session *session, Lone *lone, bool ready) {
  const Arguments *arguments = session->arguments;
  LtlAnswer answer = {.formulas = lone->formulas, .count = arguments->equiv ? 2 : 1};
  Status status = ready ? STATUS_OK : STATUS_EXHAUSTED;
  for (unsigned side = 0; status == STATUS_OK && side < answer.count; side++)
    status = read_formula(session, lone, side ? "<--equiv>" : "<formula>",
                          side ? arguments->equiv : arguments->file, &answer.sides[side].formula);
  if (status == STATUS_BAD_INPUT)
    return EXIT_BAD_INPUT;
  answer.read = status == STATUS_OK;
  answer.names = lone->atoms.items;
  ExitCode code = arguments->sat || arguments->equiv ? show_answer(session, lone, &answer)
                                                     : show_automaton(session, lone, &answer);
  for (unsigned side = 0; side < answer.count; side++)
    budget_free(&session->budget, answer.sides[side].word.letters);
  return code;
}

static const char *misuse(const Arguments *arguments) {
  if (arguments->sat && arguments->equiv)
    return "--sat and --equiv are different questions; ask one at a time";
  if (arguments->json && !arguments->sat && !arguments->equiv)
    return "an automaton is printed only as HOA; --json goes with --sat or --equiv";
  if (g_str_equal(arguments->file, "-") && g_strcmp0(arguments->equiv, "-") == 0)
    return "only one of the formulas can be on standard input";
  if (g_str_has_suffix(arguments->file, ".mc"))
    return "'ltl' takes a formula, and not a model; 'tense check FILE -f FORMULA' takes both";
  return NULL;
}

static ExitCode run(Session *session) {
  const char *complaint = misuse(session->arguments);
  if (complaint) {
    diagnostics_error(session->diagnostics, (Span){0}, "%s", complaint);
    return EXIT_BAD_INPUT;
  }
  Budget *budget = &session->budget;
  session->spec = (Spec){.budget = budget, .sources = sources_new(budget)};
  Lone lone;
  bool ready = lone_init(&lone, budget, session->spec.sources, session->diagnostics);
  ExitCode code = read_and_show(session, &lone, ready && session->spec.sources);
  lone_clear(&lone);
  return code;
}

const Command command_ltl = {
    .name = "ltl",
    .summary = "translates an LTL formula, or compares two",
    .description =
        "Prints the formula's Büchi automaton in the HOA format. With --sat or --equiv,\n"
        "answers yes (exit 0) or no (exit 1) instead, and shows a path that says why.",
    .examples = (const char *const[]){"'G (req -> F ack)'", "'G p && F !p' --sat",
                                      "'GF p' --equiv 'FG p'", NULL},
    .takes_formula = true,
    .options = OPTIONS_LTL,
    .run = run,
};
