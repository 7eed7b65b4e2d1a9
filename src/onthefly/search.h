// Explores the product of an atlas with an automaton, a batch of nodes at a time. It keeps no edges
// and looks for no cycles: it lists the states that it has expanded, and says when a review of them
// (review.h) may find something new. So the order is free. It goes through *outings* of growing
// length, each either breadth first, or with many depth-first divers that have habits of their own.
#pragma once

#include "onthefly/guide.h"
#include "space/atlas.h"
#include "technique/agenda.h"

enum { LTL_DIVERS = 128, LTL_BREADTH = 512 };

// A state, and the state of the automaton that is about to read it.
typedef struct LtlNode {
  StateId state;
  uint16_t phase, cost;
  LtlLetter letter;
} LtlNode;

typedef VECTOR(LtlNode) LtlNodes;

// A step to a node that is not closed.
typedef struct LtlLead {
  uint32_t action;
  uint32_t sight; // the target's place in LtlSearch.sighted
  uint16_t phase, origin;
} LtlLead;

typedef struct LtlDiver {
  LtlNodes stack; // only hints: the frontier has them all
  uint64_t met;   // the marks that it has seen since it last had all
  uint32_t seed;  // of its order of actions
  uint32_t bias;  // the place in that order at which it starts
} LtlDiver;

typedef struct LtlSearch {
  LtlGuide guide;
  Atlas *atlas;
  AtlasGauge *letters_gauge, *distances_gauge;
  Work work; // so far, without the atlas's

  IndexVector expanded; // states, with repeats
  bool looped;          // a step within an accepting component has met a closed node
  bool arrived;         // a step has led to a universal state

  // Two bits for each node: whether it has been in the frontier, and whether it is closed, that is,
  // expanded or dead.
  VECTOR(uint64_t) flags;
  LtlNodes frontier; // oldest first; some have been closed since
  size_t oldest;     // all before this one have
  uint64_t closed;

  uint32_t outing, diver_count;
  uint64_t outing_end; // in closed nodes
  uint64_t dice;
  uint32_t *offers; // how often each action has led to a node that was not closed; NO_ACTION first
  LtlDiver divers[LTL_DIVERS];

  VECTOR(LtlLead) leads;
  IndexVector sighted; // the states that leads go to
  IndexVector sights;  // for each edge of the node in hand: its place among those plus one, or 0
  VECTOR(LtlLetter) letters;
  VECTOR(int64_t) distances;
} LtlSearch;

// For the paths on which the formula has that value. NULL if its automaton is too large, or the
// budget refuses. The atlas must keep edges, and outlive the search.
LtlSearch *ltl_search_new(Model *model, Atlas *atlas, Literal path);
void ltl_search_free(LtlSearch *search);

typedef enum { LTL_GOING, LTL_COMPLETE, LTL_FAILED } LtlProgress;

// Expands one batch. LTL_COMPLETE: each node that can be reached was closed already.
LtlProgress ltl_search_step(LtlSearch *search);
