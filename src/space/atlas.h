// A model's state graph, drawn only where its user looks, on one thread. States are numbered in the
// order in which they are found, so the same calls give the same ids, and a state is new if its id
// is at least what atlas_states was before. Lists of ids may have any length and order, and repeat
// an id; a state costs least among a few hundred.
//
// The model must have no errors. A function that returns false has met a value beyond 64 bits or a
// spent budget, and the atlas may then only be asked for its work, and freed.
#pragma once

#include "model/model.h"
#include "space/graph.h"

typedef struct Atlas Atlas;

// A state that is about to be expanded.
typedef struct AtlasChoice {
  StateId state;
  uint32_t position; // in the list that was given to atlas_expand
  const int64_t *values;
  uint32_t *actions; // the enabled ones, ascending
  uint32_t count;    // at least one
} AtlasChoice;

typedef struct AtlasOptions {
  bool keep_edges;   // for atlas_edges; a state is then never expanded twice
  bool keep_parents; // for atlas_trace

  // If set, it is called once for each expansion of a state that is no deadlock. It moves the
  // actions to fire to the front, in any order, and returns how many they are. It may not call the
  // atlas.
  uint32_t (*choose)(void *context, const AtlasChoice *choice);
  void *context;
} AtlasOptions;

// A state's steps, by ascending action. A deadlock has one, to itself by NO_ACTION. There are none
// if `choose` took none.
typedef struct AtlasRow {
  const StateId *targets;
  const uint32_t *actions;
  uint32_t count;
} AtlasRow;

// Stores the initial states, which is work: call it in a turn. NULL if the budget refuses, or there
// are too many starts to list. The model must outlive the atlas, and may gain terms meanwhile.
Atlas *atlas_new(Model *model, AtlasOptions options);
void atlas_free(Atlas *atlas);

// The ids below this are the initial states.
uint32_t atlas_roots(const Atlas *atlas);
uint32_t atlas_states(const Atlas *atlas);

// All that the atlas has done so far, in about nanoseconds, without what `choose` did.
uint64_t atlas_work(const Atlas *atlas);

// Finds the successors of these states. Rows, from either function below, are valid until the next
// call.
bool atlas_expand(Atlas *atlas, const StateId *states, uint32_t count);

// Of the state at this position in the last list.
AtlasRow atlas_row(const Atlas *atlas, uint32_t position);

// With keep_edges: of any state that has been expanded.
AtlasRow atlas_edges(const Atlas *atlas, StateId state);

// Terms to evaluate together: first conditions, then numbers. It belongs to the atlas, and is
// compiled when it is first read.
typedef struct AtlasGauge AtlasGauge;

// Copies the terms. NULL if the budget refuses.
AtlasGauge *atlas_gauge(Atlas *atlas, const Term *terms, uint32_t conditions, uint32_t numbers);

// Frees a gauge, or NULL, before the atlas does.
void atlas_drop_gauge(Atlas *atlas, AtlasGauge *gauge);

// For each state in turn, writes (conditions + 63) / 64 words of a bit set to `truths`, and its
// numbers to `numbers`. Either may be NULL if the gauge has no such terms.
bool atlas_read(Atlas *atlas, AtlasGauge *gauge, const StateId *states, uint32_t count,
                uint64_t *truths, int64_t *numbers);

// Writes the state's slots.
void atlas_values(Atlas *atlas, StateId state, int64_t *values);

// With keep_parents: the steps by which the state was first found, from an initial state. It is a
// shortest trace if states were expanded level by level. Valid until the next call.
bool atlas_trace(Atlas *atlas, StateId state, Trace *trace);
