// Keeps a search of a net from running until memory ends. At the search's pauses it looks for a
// pump; once it has one, it enters the growth in the result and decides what coverability can.
#pragma once

#include "check/inquiry.h"
#include "cover/hunt.h"

// A run that meets a goal by repeating pumps.
typedef struct Reserve {
  const PlanGoal *goal;
  const Trace *trace; // NULL if it is too long to write
} Reserve;

// `(Unbounded){.inquiry = inquiry}` is ready for use, for any kind of model.
typedef struct Unbounded {
  Inquiry *inquiry;
  Rules *rules;
  bool ruled_out;     // there is nothing to look for
  uint64_t last_work; // that a hunt was given

  // Once the result has its growth:
  Enclosure coarse, fine; // the second keeps the counts of all bounded places apart
  bool *rigid;            // for the second
  bool unrolled;          // pumps have been tried on the open goals
  bool error_free;        // no model error is reachable
  const char *given_up;   // why the search should end, as a phrase; or NULL

  VECTOR(Reserve) reserves; // for goals that the search may yet meet by a shorter run
} Unbounded;

// To be called at each pause. Returns the number of states at which it wants the next.
uint64_t unbounded_advance(Unbounded *unbounded);

// For the end of the search. Decides the open goals that have a reserve, and frees what it holds;
// `error_free` and `given_up` remain.
void unbounded_finish(Unbounded *unbounded);
