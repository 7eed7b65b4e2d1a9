// One run of a command on a file: its budget, its models and its output. The commands are written
// in terms of it.
#pragma once

#include "check/check.h"
#include "cli/arguments.h"
#include "cli/itf_file.h"
#include "cli/progress.h"
#include "report/emitter.h"

// A program that has the same command line, and spreads its searches over ranks.
typedef struct Host {
  const char *preface; // to the help
  Ranks *ranks;
  size_t memory; // the default limit

  // May change the arguments. False, with a diagnostic, if it cannot do what they ask.
  bool (*admit)(const struct Host *host, Arguments *arguments, Diagnostics *diagnostics);
  unsigned threads; // the default number
} Host;

struct Session {
  const Host *host; // or NULL
  const Arguments *arguments;
  Page *out;
  Diagnostics *diagnostics; // shown when the command returns
  Budget budget;
  Progress progress;
  Spec spec;
  Outfile exported; // what -o names, from when it is filled until the command ends
  ItfFile itf;
  Sources *other_sources; // of what the command reads besides the model, or NULL
  void *context;          // becomes that of the CheckOptions

  // Adds to each result before it is shown; or NULL.
  void (*review)(Session *session, Model *model, Result *result, const CheckOptions *options);
};

// Loads the file, runs the command on it, and shows the diagnostics.
ExitCode session_run(const Arguments *arguments, const Host *host, Page *out, Page *errors);

// Frees the diagnostics, and whatever was read.
void session_clear(Session *session);

// For a command that loads its file itself. If that fails, it sets the exit code.
bool session_load(Session *session, const LoadRequest *request, ExitCode *failure);

// Reports that the budget ran out. The model is NULL if there was none yet.
ExitCode session_give_up(Session *session, const Model *model);

// NULL, with a diagnostic, if several were loaded.
Model *session_only_model(Session *session);

// The same for a program. Models of other kinds may share the file.
Model *session_only_program(Session *session);

// Opens the JSON document, with the options that `replay` needs. result_json_end closes it.
Emitter session_begin_json(Session *session);

CheckOptions session_check_options(Session *session);

typedef Result *Analysis(Model *model, const CheckOptions *options);
typedef void TextView(Page *page, const Result *result);

// Analyses each model in turn, and shows its result in that view or as JSON.
ExitCode session_analyse(Session *session, Analysis *analysis, TextView *view);
