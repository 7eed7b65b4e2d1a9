// A small part of a model's state graph, or all of a small one, as plain data. It is found with the
// stepper, so it does not depend on threads, and a vast or infinite model costs no more.
//
// The numbering is the one that tables and pictures share. A Kripke structure has all its declared
// states, reachable or not, in order and by name. Other models have s0, s1, ... breadth first, with
// starts in the stepper's order and actions in the model's. A sketch that is not whole numbers its
// own states, those of the traces first.
#pragma once

#include "model/model.h"

#define NOT_SKETCHED UINT32_MAX
enum { SKETCH_MOST = 300, SKETCH_AROUND = 30 };

typedef struct SketchState {
  const int64_t *values;
  const char *name;
  uint32_t hash;
  bool initial;
  bool dead;                       // no action is enabled; its repeat is not among the edges
  bool failing;                    // an action meets a model error here
  uint32_t first_edge, edge_count; // in order of action
  uint32_t hidden;                 // steps to states outside the sketch, or beyond 64 bits
} SketchState;

// The edges between the same two states are a bundle.
typedef struct SketchEdge {
  uint32_t from, to, action;
  uint32_t parallel; // the next of its bundle, or NOT_SKETCHED
  bool leads;        // it is the first
} SketchEdge;

typedef struct Sketch {
  Model *model;
  Arena arena;
  VECTOR(SketchState) states;
  VECTOR(SketchEdge) edges;
  bool whole;       // it has every reachable state
  bool traced;      // it was asked to lie round traces
  bool start_fails; // a start meets a model error
  GHashTable *numbers;
} Sketch;

typedef struct SketchOptions {
  uint32_t most;   // a model with more states is sketched in part; 0: SKETCH_MOST
  uint32_t around; // that part has so many states besides those of the traces; 0: SKETCH_AROUND

  // The part lies round these, or else round the initial states. Of traces that have more than
  // `most` states between them, it has the ends.
  const Trace *const *traces;
  uint32_t trace_count;
} SketchOptions;

// False if the budget is spent. Clear the sketch in either case. The model must outlive it.
bool sketch_init(Sketch *sketch, Model *model, const SketchOptions *options);
void sketch_clear(Sketch *sketch);

// The state's number, or NOT_SKETCHED.
uint32_t sketch_find(const Sketch *sketch, const int64_t *values);

// The state's edge with that action, or NOT_SKETCHED.
uint32_t sketch_edge(const Sketch *sketch, uint32_t from, uint32_t action);

// The numbers of a trace's length + 1 states, in the sketch's arena; NULL if the budget refuses.
const uint32_t *sketch_follow(Sketch *sketch, const Trace *trace);

// The states' values as an array in the sketch's arena, or NULL. As SpaceOptions.roots, they give
// each state its number as its id.
const int64_t *const *sketch_roots(Sketch *sketch);
