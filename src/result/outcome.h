// What a result comes to: the exit code of a command, which is also the status of a library call.
#pragma once

#include "base/diagnostic.h"
#include "result/result.h"

typedef enum {
  EXIT_CONFIRMED,
  EXIT_CONTRADICTED,
  EXIT_BAD_INPUT,
  EXIT_UNDECIDED,
  EXIT_FAULT,
} ExitCode;

ExitCode exit_code_of(const Result *result);
ExitCode exit_code_of_truth(Truth confirmed);
ExitCode exit_graver(ExitCode a, ExitCode b);

void outcome_report_fault(Diagnostics *diagnostics, const Model *model, const char *fault);

// For a result with a fault, after which nothing that was found about the model can be trusted.
// Reports the fault, and takes the findings back.
void result_withdraw(Result *result, Diagnostics *diagnostics);
