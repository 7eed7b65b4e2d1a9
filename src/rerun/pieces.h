// Re-runs each kind of piece. Private to rerun.c, which finds the pieces in a saved result.
// Functions that return a string do so as those of retrace.h.
#pragma once

#include "rerun/rerun.h"
#include "rerun/retrace.h"
#include "rerun/saved.h"
#include "result/replay.h"

typedef struct Rerun {
  Model *model;
  Retracer retracer;
  Piece *piece; // the one in hand
} Rerun;

// property.c
char *rerun_property(Rerun *rerun, const Property *property, json_t *saved);

// finding.c: a model error or a warning.
char *rerun_finding(Rerun *rerun, json_t *saved);

// net.c
char *rerun_pump(Rerun *rerun, json_t *saved);
char *rerun_class(Rerun *rerun, json_t *saved);

// mismatch.c
char *rerun_mismatch(Rerun *rerun, json_t *saved);

// trace.c has what they share. These note in the piece the step that has the problem.
char *rerun_at_step(Rerun *rerun, uint32_t step, char *problem);
char *rerun_start(Rerun *rerun, json_t *state, Trace *trace);
char *rerun_steps(Rerun *rerun, json_t *saved, Trace *trace);
char *rerun_check_initial(Rerun *rerun, const int64_t *start);

// A whole trace, which must start in an initial state if `initial` says so. The stepper is left in
// its last state.
char *rerun_trace(Rerun *rerun, json_t *saved, bool initial, Trace *trace);

// Of the stepper's state.
char *rerun_check_deadlock(const Rerun *rerun);

// In the retracer's arena. NULL if there is a problem already, or if the budget's refusal is one.
void *rerun_allocate(Rerun *rerun, size_t count, size_t size, char **problem);
