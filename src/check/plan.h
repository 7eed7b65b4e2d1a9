// What one search must look out for, and keep, to decide a set of properties.
#pragma once

#include "advice/advice.h"
#include "logic/ctl.h"
#include "space/space.h"

#define NO_WATCH UINT32_MAX

typedef enum {
  METHOD_REACH,   // by whether any state meets the watch
  METHOD_EACH,    // as METHOD_REACH, where one witness can speak for each initial state
  METHOD_START,   // by whether an initial state meets the watch
  METHOD_MAXIMUM, // by the greatest value of a term
  METHOD_LABEL,   // by labelling the graph
  METHOD_EXAMINE, // by the plan's examiner
} Method;

typedef struct PlanGoal {
  Verdict *verdict;
  Method method;
  uint32_t watch;       // NO_WATCH if no state can meet it
  Truth if_met;         // and the opposite if not
  uint32_t maximum;     // METHOD_MAXIMUM
  uint32_t miss_watch;  // METHOD_EACH: the negation of the watch, or NO_WATCH
  uint32_t error_watch; // of evaluating the property, or NO_WATCH
  StateId root;         // of a state subject; NO_STATE for the initial states

  // METHOD_LABEL
  Formula formula; // a state formula: an LTL formula has its A in front
  Formula cheaper; // an equivalent that needs fewer automata, or the same
  bool early[2];   // whether it is worth asking a partial graph for a false, or a true, verdict
} PlanGoal;

typedef struct ErrorWatch {
  uint32_t watch;
  ErrorList errors;
} ErrorWatch;

typedef struct Inquiry Inquiry;

// Draws conclusions of its own from a search that has met no error.
typedef struct Examiner {
  // At each pause. Returns the number of states at which it wants the next.
  uint64_t (*at_pause)(void *context, Inquiry *inquiry);
  void (*at_end)(void *context, Inquiry *inquiry, SpaceStatus status, bool out_of_memory);
  void *context;
  bool keeps_edges;
} Examiner;

// All zeros is the plan of a search that only counts.
typedef struct Plan {
  VECTOR(PlanGoal) goals;
  IndexVector watches, maxima;   // terms
  VECTOR(const int64_t *) roots; // if none, the initial states
  VECTOR(ErrorWatch) error_watches;
  bool needs_edges, needs_actions;
  bool tests_fairness; // under `fair e` some states may have no fair path
  bool takes_shortcuts;
  bool has_claims, warns_of_deadlock;
  bool seeks_exit; // of a program; if no run reaches it, a deadlock shows why
  uint32_t deadlock_watch, exit_watch;
  Advice *advice;           // or NULL
  const Examiner *examiner; // or NULL
} Plan;

// For the result's verdicts whose properties have this subject, which is not a path. False if the
// budget runs out; the caller clears the plan either way.
bool plan_make(Plan *plan, Model *model, Result *result, Subject subject, bool seeks_exit);
void plan_clear(Plan *plan, Budget *budget);

// For a search without edges: turns a METHOD_LABEL goal into METHOD_EACH if it amounts to `EF p`.
bool plan_without_edges(Plan *plan, Model *model, PlanGoal *goal);
