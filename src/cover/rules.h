// A net's transitions in the form that arguments about growth need, and the count of the work that
// those arguments have done. Work is counted in steps, not time, so that outcomes repeat.
#pragma once

#include "cover/gauge.h"
#include "model/net.h"

// All that one transition has to do with one place.
typedef struct Link {
  uint32_t place;
  bool tested; // the rule's test reads the place
  bool resets;

  // More tokens there may disable the transition or be lost: it inhibits on the place, resets it,
  // must leave room in it, or has a guard that asks for anything other than enough tokens.
  bool touchy;
  int64_t need;
  int64_t change; // if it resets, the tokens that it leaves
} Link;

typedef struct Rule {
  const Link *links, *end;
  Term test;         // what must hold besides the needs; it is false where an error happens
  int64_t threshold; // tokens that are likely to be enough for the test
} Rule;

typedef struct Rules {
  const Model *model;
  Budget *budget;
  Arena arena;
  uint32_t places, count;
  Rule *items;
  const int64_t *start;
  bool *touchy;  // by place: for some transition
  uint64_t size; // places, transitions and links
  Gauge gauge;
  uint64_t work, work_limit, next_poll;
} Rules;

// Transitions to fire from the initial marking. Those from position `from` on are a pump.
typedef struct Sequence {
  IndexVector steps;
  size_t from;
} Sequence;

// NULL if the budget refuses, or an initial count cannot be told from OMEGA.
Rules *rules_new(Model *model);
void rules_free(Rules *rules);

// Allows this much more work, in place of what was left.
void rules_allow(Rules *rules, uint64_t work);

// Whether the work allowed is done, or the budget spent.
bool rules_tired(Rules *rules);

// Whether the rule is enabled for some choice of counts in place of OMEGA.
bool rules_enabled(Rules *rules, const Rule *rule, const int64_t *marking);

// False, leaving the marking spoilt, if a count grows beyond 64 bits.
bool rules_fire(Rules *rules, const Rule *rule, int64_t *marking);

// Whether `later` has at least the tokens of `earlier` everywhere, and somewhere a greater count
// that is not OMEGA.
bool rules_exceeds(Rules *rules, const int64_t *later, const int64_t *earlier);

// Whether the rule is touchy about a place that has more tokens in `later`. Steps that lead to a
// marking that exceeds their first can be repeated for ever, unless one of them is.
bool rules_hinders(Rules *rules, const Rule *rule, const int64_t *later, const int64_t *earlier);
