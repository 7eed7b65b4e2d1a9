// Symbolic execution of a program: its feasible paths, and what they show of its claims.
#pragma once

#include "model/flow.h"

#include <glib.h>

enum { DEFAULT_DEPTH = 64, DEFAULT_MOST_PATHS = 1000, MOST_PATH_STEPS = 4000000 };

typedef struct PathOptions {
  uint32_t depth; // the most rounds of a loop, each time it is entered
  uint32_t most_paths;
  bool patient; // see finder_new
} PathOptions;

typedef enum {
  PATH_RETURNS,
  PATH_BLOCKED, // by an `assume`
  PATH_FAILS,   // with a model error
  // The rest leave something unexplored.
  PATH_TOO_DEEP,
  PATH_TOO_LONG, // the paths have taken MOST_PATH_STEPS between them
  PATH_OVERFLOWS,
  PATH_UNKNOWN, // the solver could not say whether any input takes it
} PathEnd;

// One side of a fork. Fork 0 is the root, with the test `true`.
typedef struct ForkSide {
  uint32_t fork;
  bool outcome;
} ForkSide;

typedef struct PathLink {
  enum { LINK_UNEXPLORED, LINK_FORK, LINK_PATH } kind;
  uint32_t index;
} PathLink;

// The forks make a decision tree, which sends each input to one path or to what is unexplored.
typedef struct PathFork {
  Term test;
  ForkSide above;
  PathLink below[2];  // by outcome
  Term simplified[2]; // the whole condition of each side, once worked out; else TERM_FALSE
  bool first;         // the outcome whose paths are listed first
} PathFork;

typedef struct ProgramPath {
  PathEnd end;
  uint32_t node;  // at which it ends
  uint32_t steps; // before that node
  ForkSide side;
  const ModelError *error; // PATH_FAILS
  Term value;              // PATH_RETURNS
  const int64_t *example;  // by input; NULL for PATH_UNKNOWN
  int64_t inputs;          // how many take it, if they are counted

  const char *condition, *returns; // NULL if too long to show
  bool has_result;                 // the example returned a value within 64 bits
  int64_t result;
} ProgramPath;

// A model error or a false property, with the least input found to cause it.
typedef struct PathFailure {
  const Property *property; // the one that is false or has the error; NULL for a statement's error
  const ModelError *error;  // or NULL
  uint32_t node, steps;
  const int64_t *input;
  const char *message; // of the error, with its value
  int64_t result;      // if the node is the exit
} PathFailure;

typedef struct Paths {
  Model *model;
  Arena arena;
  PathOptions options;
  VECTOR(PathFork) forks;
  VECTOR(ProgramPath) paths;
  IndexVector order;            // the paths, as they are listed
  VECTOR(PathFailure) failures; // each has been seen in a run of the program
  GHashTable *failure_ends;     // for paths_failure: one more than each one's position
  unsigned ends;                // a bit for each PathEnd that some path has
  bool *in_doubt;               // by property: it may have a failure that is not listed

  bool finite;  // every input is bounded
  bool counted; // the next two are known, and each path's `inputs`
  int64_t domain, unexplored_inputs;

  bool capped, weary;  // branches were left because of `most_paths`, or of the solver's failures
  bool unconfirmed;    // a failure is not listed, since its run outgrows 64 bits
  const char *stopped; // why the budget stopped the work, or NULL
  const char *fault;   // ours
} Paths;

// Whatever was found before the budget ran out stands. Clear it before the model is freed.
void paths_explore(Paths *paths, Model *model, PathOptions options);
void paths_clear(Paths *paths);

// Notes why, if the budget is spent.
void paths_note_budget(Paths *paths);

// Temporal properties and candidates are left out.
static inline bool paths_decides(const Property *property) {
  return property->kind == PROPERTY_INVARIANT || property->kind == PROPERTY_TERMINAL;
}

// Every input has been followed to the end of its run.
bool paths_are_complete(const Paths *paths);

// So they have, and none reaches the exit or a model error. That is itself a model error.
bool paths_miss_the_exit(const Paths *paths);

// The failure of that property with that error, either of which may be NULL; or NULL.
PathFailure *paths_failure(const Paths *paths, const Property *property, const ModelError *error);

// For one that paths_failure does not find.
void paths_add_failure(Paths *paths, PathFailure failure);

Truth paths_verdict(const Paths *paths, const Property *property);

// Whether every property that it decides holds, and the program has no model error.
Truth paths_conclusion(const Paths *paths);

static inline bool path_is_finished(const ProgramPath *path) {
  return path->end <= PATH_FAILS;
}
