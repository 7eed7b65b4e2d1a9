// Finds the places, transitions and arcs of a PNML file among its pages, subprocesses and
// components, and follows references. Private to the reader: pnml.c makes a net of what it finds.
#pragma once

#include "pnml/dialect.h"

typedef struct PnmlNode PnmlNode;
struct PnmlNode {
  const char *id;
  const Element *element;
  bool is_place;
  bool refined;          // a transition that a subprocess replaces
  uint32_t depth;        // of the subprocess that declares it
  uint32_t index;        // among the places or the transitions
  const char *reference; // the id that a reference node stands for
  PnmlNode *target;      // its own self, or what a reference leads to once that is known
};

typedef struct ArcElement {
  const Element *element;
  const char *component;
} ArcElement;

typedef struct OwnedArc {
  uint32_t transition;
  Arc arc;
} OwnedArc;

// A function that returns false has reported bad input, or has left the budget spent.
typedef struct PnmlReader {
  Budget *budget;
  Arena *arena, scratch;
  Diagnostics *diagnostics;
  Dialect dialect;
  GHashTable *nodes;  // by id
  GHashTable *shared; // by name: the elements that declare what TAPAAL's components share
  VECTOR(PnmlNode *) declared;
  VECTOR(ArcElement) arc_elements;
  VECTOR(Place) places;
  VECTOR(Transition) transitions;
  VECTOR(OwnedArc) arcs;
} PnmlReader;

// "place" or "transition"
const char *nodes_kind(const PnmlNode *node);

// Fills `declared` and `arc_elements`, and returns the first net; NULL on failure.
const Element *nodes_collect(PnmlReader *reader, const Element *root);

// The id that an attribute gives, within its component. NULL if there is none.
const char *nodes_required_id(PnmlReader *reader, const Element *element, const char *attribute,
                              const char *component);

// NULL if nothing has the id.
PnmlNode *nodes_find(PnmlReader *reader, const char *id, const Element *user);

// Sets a reference node's target.
bool nodes_resolve(PnmlReader *reader, PnmlNode *start);
