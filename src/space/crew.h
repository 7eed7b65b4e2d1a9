// Runs a job over a range of states, batch by batch, on as many threads as the range is worth.
// Nothing grows while they run. A batch that finds something full, or a slot too narrow, is
// abandoned; the threads stop, there is made room, and the batch is run again. So a job must count
// a batch only once it is done.
#pragma once

#include "space/edges.h"
#include "space/owners.h"
#include "space/space.h"

typedef struct Job {
  BatchOutcome (*run)(Worker *worker, void *context); // the batch is loaded
  void *context;
  Observer *observer; // to be compiled for it, or NULL
  Edges *edges;       // to be grown for it, or NULL
} Job;

// The states that a thread has taken on, and how its last batch ended.
typedef struct Share {
  alignas(64) StateId next;
  StateId end;
  BatchOutcome outcome;
} Share;

typedef struct Crew {
  Engine engine;
  Worker **workers;
  Share *shares;
  bool failed;          // whether the last run met an error of an action
  const Owners *owners; // NULL unless this is one rank of several
} Crew;

// False if the budget refuses.
bool crew_init(Crew *crew, const Model *model, const Kernels *kernels, unsigned threads);
void crew_clear(Crew *crew);

// Returns SPACE_COMPLETE, SPACE_OVERFLOW, SPACE_TOO_MANY or SPACE_EXHAUSTED. Every batch starts a
// multiple of BLOCK_ROWS after `first`. A rank must not widen alone, so it returns SPACE_PAUSED
// instead, with only some batches done.
SpaceStatus crew_run(Crew *crew, const Job *job, StateId first, StateId end);

// How many threads a range of this many states is worth.
unsigned crew_threads(const Crew *crew, uint32_t states);

// The calling thread's worker, ready for the actions' code. NULL if the budget refuses.
Worker *crew_worker(Crew *crew);

// Makes this many workers ready for the actions' code and the observer's, which may be NULL. False
// if the budget refuses.
bool crew_prepare(Crew *crew, Observer *observer, unsigned threads);

// Stores the model's initial states, or those that this rank owns, in a fixed order. Returns
// SPACE_COMPLETE if all went well.
SpaceStatus crew_seed(Crew *crew);

// Moves to the engine's wanted layout. False if the budget refuses.
bool crew_widen(Crew *crew);

// Drops all states. False if the budget refuses.
bool crew_empty(Crew *crew);

// SPACE_COMPLETE if the table has grown, or else why the search must end.
SpaceStatus status_of_growth(TableGrowth growth);
