// What a command found out about one model, as plain data. Text and JSON are views of it. All that
// it points to is in its arena or its model, which must outlive it.
#pragma once

#include "cover/growth.h"
#include "logic/ctl.h"
#include "model/model.h"
#include "nets/classes.h"

// Positions of a trace, both included.
typedef struct Stretch {
  uint32_t first, last;
} Stretch;

// A node of a tree of evidence: a state formula with its truth, and a trace that shows it, given
// what the node's own branches claim. A branch without a trace is taken at its word.
typedef struct Branch Branch;
struct Branch {
  Literal claim;
  const Stretch *stretches; // where in the parent's trace the claim is made, ascending
  uint32_t stretch_count;
  uint32_t from; // the position at which the trace leaves its parent's
  const Trace *trace;
  const Trace *sequel;  // under `fair e`, a fair lasso from the end of a finite trace
  const char *searched; // if nothing finite can show the claim; else a missing trace was left out
  const Branch *branches;
  uint32_t branch_count;
};

// An action that a counterexample's loop enables and never runs.
typedef struct Starved {
  const char *action;
  bool throughout; // it is enabled all round the loop, so weak fairness is enough
} Starved;

// What a verdict rests on.
typedef enum {
  BASIS_NONE,
  BASIS_TRACE,        // a run, which has been replayed
  BASIS_ENUMERATION,  // of all the states that matter, which are `extent` many
  BASIS_PART,         // the `extent` states that were searched settle it, whatever the others are
  BASIS_COVERABILITY, // an unbounded net's pumps or coverability set
  BASIS_PATH,         // evaluation along the path that the property is about
  BASIS_INDUCTION,    // for all values
  BASIS_SHORTCUT,     // techniques that do without the whole state space
  BASIS_BOUNDED,      // it is undecided, but nothing violates it up to the depth `extent`
} BasisKind;

typedef struct Basis {
  BasisKind kind;
  uint64_t extent;

  // Unless the search alone decided it: their names, with spaces between, and a phrase for them.
  const char *techniques, *titles;
} Basis;

typedef struct Verdict {
  const Property *property;
  Logic logic;
  Truth holds;        // the formula's truth, whatever the claim; TRUTH_TRUE once a bound is known
  int64_t value;      // of a bound; BOUND_NONE if there is no limit
  const Trace *trace; // the counterexample or witness, or NULL
  const char *note;   // a sentence for the reader, or NULL
  Basis basis;

  // The root of the tree, or NULL. Its trace is the verdict's, or else just the state that the
  // branches start from.
  const Branch *evidence;
  const char *searched; // in place of a trace and a tree: what was searched, as a clause
  const Starved *starved;
  uint32_t starved_count;
} Verdict;

typedef enum {
  WARNING_DEADLOCK,
  WARNING_UNFAIR_STATE,
  WARNING_DEAD_ACTION,
  WARNING_VACUOUS,
} WarningKind;

#define DEADLOCK_WARNING "a deadlock is reachable; if it is an intended end, say so with 'terminal'"
#define NOTE_NO_TRACE "The run ended before the trace was built."

typedef struct Warning {
  WarningKind kind;
  const char *message;
  const Trace *trace; // or NULL
} Warning;

typedef enum { ERROR_IN_STATE, ERROR_AT_START, ERROR_UNFAIR_STATE, ERROR_NO_EXIT } ErrorKind;

typedef struct ReachedError {
  const char *message;
  Span span;
  const Trace *trace; // to the state in which it happens; NULL if the budget ran out first
  ErrorKind kind;
  const Action *action; // that meets it, or NULL
  const char *note;     // a sentence about the trace, or NULL
} ReachedError;

typedef struct Lesson Lesson;
typedef struct Proof Proof;
typedef struct Conformance Conformance;

typedef struct Result {
  const Model *model;
  Arena arena;

  uint64_t states, transitions, deadlocks;
  uint32_t depth;
  bool complete; // the figures are of the whole state space
  uint64_t work; // of a check, in the units of technique/agenda.h

  // Why something is undecided, or model errors are not ruled out, as a phrase: "the time ran
  // out". NULL if the command finished its job.
  const char *cut_short;

  // What is wrong with tense itself, such as evidence that failed its replay, or NULL.
  const char *fault;

  bool has_tokens; // `explore` on a net
  int64_t max_tokens_in_place, max_tokens_in_marking;
  const Classes *classes; // `explore --classify`, or NULL
  const Growth *growth;   // NULL unless the model is a net that has been shown to be unbounded

  const Lesson *lesson;           // `explain`, or NULL
  const Proof *proof;             // `prove`, or NULL
  const Conformance *conformance; // `conform`, or NULL

  const ReachedError *error; // or NULL
  Verdict *verdicts;         // in source order, without candidates
  uint32_t verdict_count;
  VECTOR(Warning) warnings;
} Result;

// An empty one; NULL if the budget refuses.
Result *result_new(const Model *model);
void result_free(Result *result);

// Records a fault of ours, unless there is one already or a spent budget explains the failure.
void result_fault(Result *result, const char *what, const char *detail);

// Whether the verdict goes against what its property claims.
bool verdict_contradicts(const Verdict *verdict);
