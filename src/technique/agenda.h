// What a technique that decides without enumerating everything is given, and how it answers.
//
// The model has no errors: where one would happen, the action is disabled, and whether such a state
// is reachable is one of the queries. It has no `fair e`, and no properties.
#pragma once

#include "model/model.h"

typedef enum {
  QUERY_REACH,   // is a state reachable in which `term` holds?
  QUERY_MAXIMUM, // what is the greatest value of `term` in a reachable state?
  QUERY_FORMULA, // does the state formula hold in every initial state? LTL has its A in front
} QueryKind;

// States that settle a formula once their successors are known, whatever lies beyond those. They
// are distinct, and the initial states come first.
typedef struct Footing {
  const int64_t *values; // one state after another
  uint32_t count;        // 0 if there is no such list
} Footing;

enum { MOST_FOOTING_VALUES = 1 << 21 };

typedef struct Response {
  Truth truth; // TRUTH_TRUE for a maximum

  // From an initial state: to the state that a reach query asks for, or a run that shows a
  // formula's truth. An auxiliary query needs none.
  const Trace *trace;
  bool shortest;
  Footing footing;
} Response;

// What a query asks never changes. New ones are appended between turns, and others closed.
typedef struct Query {
  QueryKind kind;
  Term term;
  Formula formula;
  bool auxiliary;      // its answer would only simplify another
  bool wants_shortest; // stays open, with its reply, until its trace is known to be a shortest one
  bool open;
  uint32_t patience; // how much longer it stays open if its reply lacks a trace that exists

  Response reply;
  Range greatest;      // of a maximum: a value that is reached, and one that is never passed
  uint32_t techniques; // a bit for each one that its reply rests on
} Query;

// Whether it is an open reach query or maximum with no answer yet.
static inline bool query_is_sought(const Query *query) {
  return query->open && query->kind != QUERY_FORMULA && query->reply.truth == TRUTH_UNKNOWN;
}

typedef struct Agenda {
  Model *model;         // the holder's alone, with its terms, formulas and budget
  const int64_t *start; // the only initial state, or NULL if there are several
  VECTOR(Query) queries;
  uint32_t technique; // the holder's bit
} Agenda;

// These close the query if that settles it. They copy what they keep, and do nothing once the
// budget is spent, since the reasoning may then have been cut short.
void agenda_answer(Agenda *agenda, uint32_t index, Response reply);
void agenda_narrow(Agenda *agenda, uint32_t index, Range greatest);

// Whether the query has a reply, and waits for no better one.
bool agenda_is_settled(const Agenda *agenda, const Query *query);

// Appends an open query. False if the budget refuses.
bool agenda_post(Agenda *agenda, Query query);

// Work is counted, not timed, so that runs repeat. A unit is about a nanosecond of one core.
typedef uint64_t Work;

typedef struct Technique {
  const char *name;  // for --technique and JSON: `walks`
  const char *title; // to follow "by": `random walks`

  // Cheap: whatever costs belongs in `advance`. NULL if the technique does not suit the model, or
  // the budget refuses. The agenda outlives the state.
  void *(*open)(Agenda *agenda);

  // Does about this much work, and returns how much it did; an excess comes off its next turns.
  // Much less than it was allowed means that it has nothing to do until the queries change. After a
  // turn that leaves its budget spent, it is closed.
  Work (*advance)(void *state, Work allowed);
  void (*close)(void *state);
} Technique;
