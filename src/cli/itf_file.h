// The file of `--itf`. It holds one trace, so of all that a run offers it keeps the first of the
// most telling kind. Without a path, these functions do nothing.
#pragma once

#include "base/outfile.h"
#include "cli/arguments.h"
#include "result/result.h"

typedef enum { RANK_NONE, RANK_WARNING, RANK_EVIDENCE, RANK_VIOLATION, RANK_ERROR } Rank;

typedef struct ItfFile {
  const char *path;
  Outfile file;
  Rank rank;
  char *subject; // of the trace that is kept
  size_t offered;
  bool exhausted; // there was no memory to write that one
} ItfFile;

// It is opened before the work, so that a bad path wastes no time. False with a diagnostic.
bool itf_file_open(ItfFile *itf, const char *path, const Sources *inputs, Diagnostics *diagnostics);

// The trace may be NULL.
void itf_file_offer(ItfFile *itf, const Model *model, const Trace *trace, Rank rank,
                    const char *subject);
void itf_file_offer_result(ItfFile *itf, const Result *result);

// Says on standard error if there was no trace, or a choice. Returns the run's exit code, or a
// graver one if the file could not be written.
ExitCode itf_file_close(ItfFile *itf, ExitCode code, Diagnostics *diagnostics);

// In place of that: writes nothing, and says nothing.
void itf_file_discard(ItfFile *itf);
