// The simulator's prompt, without the terminal: it obeys lines, and writes its answers to a page.
#pragma once

#include "check/check.h"
#include "lower/load.h"
#include "report/page.h"
#include "rerun/saved.h"
#include "simulate/journey.h"
#include "simulate/starts.h"
#include "simulate/walker.h"

typedef struct ConsoleSetting {
  Spec *spec; // loaded with `keeps_syntax`
  Model *model;
  const char *const *defines; // that it was loaded with
  CheckOptions options;
  void (*after_search)(void *progress_context); // erases the progress line
  Page *page;
  SavedReader *read_saved;
} ConsoleSetting;

// It must not be moved once it is open.
typedef struct Console {
  ConsoleSetting setting;
  Model *model;
  Page *page;
  Diagnostics *diagnostics; // of the line being obeyed
  Sources *inputs;          // what that line has read
  Journey journey;
  Starts starts;
  Stepper *scratch;
  int64_t *seen;       // the state that was last shown
  IndexVector choices; // the actions that are enabled there or have an error, as they are numbered
  GRand *random;
  uint32_t seed;
  bool seed_known; // to the user
  Walker *walker;  // made on first use
  Journey answer;  // the trace of the last formula, if it has steps
  bool finished;   // by `quit`
  bool undecided;  // some formula has been left so
} Console;

// Each function here that returns a status gives STATUS_BAD_INPUT and STATUS_FAULT with a
// diagnostic. Whatever it returns, the console can go on, unless it has failed to open.
//
// Shows the first initial state. Close the console in any case.
Status console_open(Console *console, ConsoleSetting setting, Diagnostics *diagnostics);
void console_close(Console *console);

// The diagnostics are valid until the next line.
Status console_obey(Console *console, const char *line, Diagnostics *diagnostics);

// Adds copies of the words that could stand at the end of the line, whose last *typed bytes they
// begin with.
void console_complete(const Console *console, const char *line, size_t *typed, GPtrArray *words);

// For the commands. STATUS_BAD_INPUT, with an error about the line.
Status console_refuse(Console *console, const char *format, ...) G_GNUC_PRINTF(2, 3);

// The same, with the model error that the stepper has met.
Status console_refuse_step(Console *console, Stepper *stepper);
