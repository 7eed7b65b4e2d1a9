// One thread's evaluation of batches: it runs the actions' code, or an observer's, over states of
// the store.
#pragma once

#include "model/stepper.h"
#include "space/engine.h"
#include "space/successors.h"

// Terms to evaluate in each state: first conditions, then numbers.
typedef struct Observer {
  Term *terms;
  uint32_t conditions, count;
  bool after_actions;
  Code code;
  uint32_t generation; // of the layout that the code is for; 0 makes it compile again
} Observer;

// Is told of each enabled action, in the order of Worker.enabled, and may take rows from it. False
// if it leaves none.
typedef bool (*RowFilter)(void *context, uint32_t action, Mask *rows);

typedef struct Worker {
  alignas(64) Engine *engine;
  unsigned number;
  Batch batch;
  Frame frame;
  Successors successors;
  Candidates candidates;
  IndexVector enabled; // the actions that had rows in this batch; in order, if it has one row
  size_t asleep;       // the transitions of this batch whose successors were not made
  Stepper *stepper;    // settles what columns cannot: which value outgrew its slot, or 64 bits
  int64_t *values;
  RowFilter filter; // or NULL
  void *filter_context;
  bool ran_apart; // whether only the `candidates` were tested in this batch

  // Once either is set, the search is about to end, and no more successors are made.
  bool failed, overflowed;
} Worker;

// For the engine's present layout and code. NULL if the budget refuses.
Worker *worker_new(Engine *engine, unsigned number);
void worker_free(Worker *worker);

void worker_load(Worker *worker, StateId first, uint32_t rows);
void worker_gather(Worker *worker, const StateId *states, uint32_t rows, const IndexVector *nodes);

// The most rows that a batch should have.
uint32_t worker_capacity(const Worker *worker);

// Runs the actions on the loaded states. Without a sink it only finds the enabled ones. Unless the
// successors are traced, it may leave out those that other states of the level make (see sleep.h).
BatchOutcome worker_expand(Worker *worker, Sink sink, void *context, bool traced);

// Receives a condition that holds in the frame's rows, or else a column of numbers.
typedef void (*Output)(Worker *worker, uint32_t index, const int64_t *numbers, void *context);
BatchOutcome worker_observe(Worker *worker, const Observer *observer, Output output, void *context);
