// libtense: load a model, check it, step through it, and hold C code to it.
// Build with `pkg-config --cflags --libs tense`.
//
//   tense_model *model = tense_new();
//   tense_result *result = NULL;
//   tense_status status = tense_load_file(model, "mutex.mc");
//   if (status == TENSE_OK)
//     status = tense_check(model, &result);
//   fputs(result ? tense_result_text(result) : tense_message(model), stdout);
//   tense_result_free(result);
//   tense_free(model);
//
// The library never prints, exits or handles a signal. Models share nothing, so each may have a
// thread of its own; one model, with its states and results, is for one thread at a time. That
// thread needs the usual stack of 8 MiB for the most deeply nested models.
//
// Strings are UTF-8, and those passed in are copied. A `const` pointer that is returned lives as
// long as the object that it came from, unless its function says otherwise. Models, states and
// results may be freed in any order, and freeing NULL does nothing. An index past the end gives
// NULL, 0 or TENSE_UNKNOWN.
#ifndef TENSE_H
#define TENSE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tense_model tense_model;
typedef struct tense_action tense_action;
typedef struct tense_state tense_state;
typedef struct tense_result tense_result;
typedef struct tense_trace tense_trace;

// The exit codes of `tense`.
typedef enum {
  TENSE_OK = 0,           // done; every claim is confirmed, and no model error is reachable
  TENSE_CONTRADICTED = 1, // a claim is contradicted, a model error is reached, or the code differs
  TENSE_BAD_INPUT = 2,
  TENSE_UNDECIDED = 3, // a budget ran out, or the work was interrupted
  TENSE_FAULT = 4,     // of tense itself
} tense_status;

// That of this header, and that of the library in use.
#define TENSE_VERSION "0.1.0"
const char *tense_version(void);

// ---- Models

tense_model *tense_new(void);
void tense_free(tense_model *model);

// What to load, as -D, -m, -p and -f say it. Called after loading, they make every later job on the
// model TENSE_BAD_INPUT.
void tense_define(tense_model *model, const char *constant, const char *value);
void tense_choose_model(tense_model *model, const char *name);
void tense_choose_property(tense_model *model, const char *name);
void tense_add_formula(tense_model *model, const char *formula);

// Loads the `.mc` or PNML model that `tense check` would take; if that is several, choose one.
// `name` stands for the text in messages, and imports are relative to it. Only a load that failed
// may be followed by another.
tense_status tense_load_file(tense_model *model, const char *path);
tense_status tense_load_text(tense_model *model, const char *name, const char *text);

// Why the last load or job went wrong, in whole lines as `tense` prints them, or "". It lasts until
// the next load or job.
const char *tense_message(const tense_model *model);

// Budgets for later loads and jobs. 0 is the default: every processor, most of the memory, and no
// time limit. The memory is for the model with all its results, and the time for each call.
void tense_set_threads(tense_model *model, unsigned threads);
void tense_set_memory(tense_model *model, size_t bytes);
void tense_set_timeout(tense_model *model, double seconds);

// Stops the load or job that is running, if any. Safe from any thread, and in a signal handler.
void tense_interrupt(tense_model *model);

// ---- Actions

// The model's action instances. Each edge of a Kripke structure is one.
size_t tense_action_count(const tense_model *model);
const tense_action *tense_action_at(const tense_model *model, size_t index);

// `P[1].take(2)` has that label, the name `P[1].take`, and the arguments `[2]` in JSON. NULL,
// and an edge without a label, have "" for both names.
const char *tense_action_label(const tense_action *action);
const char *tense_action_name(const tense_action *action);
const char *tense_action_json(const tense_action *action);

// An argument as a number (see tense_get_int; 0 for a record), and as text: an enum's name, or else
// its JSON.
int64_t tense_argument_int(const tense_action *action, size_t index);
const char *tense_argument_text(const tense_action *action, size_t index);

// ---- States

// A state to be filled in, with each variable at its least value. NULL if no model is loaded, or
// the memory budget refuses.
tense_state *tense_state_new(tense_model *model);
void tense_state_free(tense_state *state);

// The two must be of one model.
bool tense_state_copy(tense_state *to, const tense_state *from);

typedef enum {
  TENSE_MOVED = 0,
  TENSE_NO_MOVE = 1,    // the action is not enabled, or there is no further initial state
  TENSE_MOVE_ERROR = 2, // a model error, or a spent budget: see tense_state_error
} tense_move;

// Go through the initial states, some perhaps twice, or take a step. Only TENSE_MOVED changes the
// state.
tense_move tense_first_start(tense_state *state);
tense_move tense_next_start(tense_state *state);
tense_move tense_step(tense_state *state, const tense_action *action);

// A path names one value, spelt and spaced as here: `count`, `P[1].at`, `board[left].colour`,
// `len(inbox)`, `inbox[0].kind`, `2 in waiting`, a net's place, a Kripke structure's `state`. Set a
// queue's length before its items.
//
// As a number, a bool is 0 or 1, and an enum's value is its position from 0. The `name` functions
// are for enums. A call that fails changes nothing, and returns 0, "" or false.
int64_t tense_get_int(tense_state *state, const char *path);
const char *tense_get_name(tense_state *state, const char *path);
bool tense_set_int(tense_state *state, const char *path, int64_t value);
bool tense_set_name(tense_state *state, const char *path, const char *name);

// Formats a path, which lasts until the next for that state:
// `tense_get_int(state, tense_path(state, "inbox[%d]", i))`.
#ifdef __GNUC__
__attribute__((format(printf, 2, 3)))
#endif
const char *
tense_path(tense_state *state, const char *format, ...);

// The whole state, as in `tense --json`. The text lasts until the next call for that state.
const char *tense_get_json(tense_state *state);
bool tense_set_json(tense_state *state, const char *json);

// Why a call on the state failed, or NULL: the first failure since this was last asked, so one test
// serves for many calls. The text lasts until the next failure.
const char *tense_state_error(tense_state *state);

// ---- Jobs
//
// Each sets *result, unless `result` is NULL. The caller frees it. It is NULL if the job has
// nothing to show, and then tense_message says why.

// As `tense check` and `tense prove`. A proof may fork a child for the solver, and reaps it.
tense_status tense_check(tense_model *model, tense_result **result);
tense_status tense_prove(tense_model *model, tense_result **result);

// The code under test. It returns false if it refuses the action, and otherwise writes its new
// state into `state`. It is called on the caller's thread, and must not start a job on the model or
// free `state`. A value that the model cannot have is a mismatch; a wrong path is TENSE_BAD_INPUT.
typedef bool tense_action_fn(void *context, const tense_action *action, tense_state *state);
typedef void tense_reset_fn(void *context, tense_state *state);

// As `tense conform`: `apply` gets every reachable state with every action, enabled or not.
tense_status tense_conform(tense_model *model, tense_action_fn *apply, void *context,
                           tense_result **result);

// As `tense conform --black-box`, for code that keeps its own state. `step` finds in `state` what
// the code last wrote there, and `reset` what tense_state_new gives.
tense_status tense_conform_black_box(tense_model *model, tense_reset_fn *reset,
                                     tense_action_fn *step, void *context, tense_result **result);

// ---- Results

void tense_result_free(tense_result *result);

// All of it, as the command prints it without and with --json.
const char *tense_result_text(tense_result *result);
const char *tense_result_json(tense_result *result);

// The states that were searched, and the pairs of a state and an action that the code was tried on.
uint64_t tense_result_states(const tense_result *result);
uint64_t tense_result_pairs(const tense_result *result);

// The message of the model error that was reached, or NULL.
const char *tense_error_message(const tense_result *result);
const tense_trace *tense_error_trace(const tense_result *result);

typedef enum { TENSE_UNKNOWN = 0, TENSE_HOLDS = 1, TENSE_FAILS = 2 } tense_truth;

// A property without a name goes by its formula. The truth is the formula's, so a `refute` that is
// confirmed has TENSE_FAILS. The trace is a counterexample, a witness or NULL.
size_t tense_verdict_count(const tense_result *result);
const char *tense_verdict_name(const tense_result *result, size_t index);
tense_truth tense_verdict_truth(const tense_result *result, size_t index);
const tense_trace *tense_verdict_trace(const tense_result *result, size_t index);

size_t tense_warning_count(const tense_result *result);
const char *tense_warning_message(const tense_result *result, size_t index);

// The mismatches that the JSON lists. The trace leads to the state in which the code got the action
// wrong. Both are NULL if it was `reset` that went wrong.
size_t tense_mismatch_count(const tense_result *result);
const tense_action *tense_mismatch_action(const tense_result *result, size_t index);
const tense_trace *tense_mismatch_trace(const tense_result *result, size_t index);

// ---- Traces

// A trace of n steps has the states 0 to n. Step i leads from state i to state i + 1; its action is
// NULL where a deadlock repeats.
size_t tense_trace_length(const tense_trace *trace);
const tense_action *tense_trace_action(const tense_trace *trace, size_t step);

// Whether the trace is a lasso. If so, *position is the earlier state that the last one repeats.
bool tense_trace_loop(const tense_trace *trace, size_t *position);

// Puts a state of the same model at that position. In ascending order, each costs one step.
bool tense_trace_state(const tense_trace *trace, size_t position, tense_state *state);

#ifdef __cplusplus
}
#endif

#endif
