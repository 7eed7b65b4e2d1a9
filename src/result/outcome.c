#include "result/outcome.h"

#include "result/conformance.h"

ExitCode exit_graver(ExitCode a, ExitCode b) {
  static const int gravity[] = {[EXIT_CONFIRMED] = 0,
                                [EXIT_UNDECIDED] = 1,
                                [EXIT_CONTRADICTED] = 2,
                                [EXIT_BAD_INPUT] = 3,
                                [EXIT_FAULT] = 4};
  return gravity[a] > gravity[b] ? a : b;
}

ExitCode exit_code_of(const Result *result) {
  if (result->fault)
    return EXIT_FAULT;
  if (result->error)
    return EXIT_CONTRADICTED;
  ExitCode code = result->cut_short ? EXIT_UNDECIDED : EXIT_CONFIRMED;
  const Conformance *conformance = result->conformance;
  if (conformance && (conformance->mismatch_count || conformance->failure))
    return EXIT_CONTRADICTED;
  for (uint32_t i = 0; i < result->verdict_count; i++) {
    if (result->verdicts[i].holds == TRUTH_UNKNOWN)
      code = exit_graver(code, EXIT_UNDECIDED);
    else if (verdict_contradicts(&result->verdicts[i]))
      code = EXIT_CONTRADICTED;
  }
  return code;
}

ExitCode exit_code_of_truth(Truth confirmed) {
  if (confirmed == TRUTH_UNKNOWN)
    return EXIT_UNDECIDED;
  return confirmed == TRUTH_TRUE ? EXIT_CONFIRMED : EXIT_CONTRADICTED;
}

void outcome_report_fault(Diagnostics *diagnostics, const Model *model, const char *fault) {
  diagnostics_error(diagnostics, (Span){0}, "a fault in tense, not in '%s': %s", model->name,
                    fault);
}

void result_withdraw(Result *result, Diagnostics *diagnostics) {
  outcome_report_fault(diagnostics, result->model, result->fault);
  for (uint32_t i = 0; i < result->verdict_count; i++) {
    Verdict *verdict = &result->verdicts[i];
    *verdict = (Verdict){.property = verdict->property, .logic = verdict->logic};
  }
  result->error = NULL;
  result->classes = NULL;
  result->growth = NULL;
  result->lesson = NULL;
  result->proof = NULL;
  result->conformance = NULL;
  result->warnings.count = 0;
}
