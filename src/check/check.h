// Decides a model's properties, or counts its states.
#pragma once

#include "result/result.h"
#include "space/space.h"
#include "technique/agenda.h"

typedef struct CheckOptions {
  unsigned threads;
  Ranks *ranks; // over which the search is spread, or NULL; needs no_reduce, and see spread.h
  bool no_reduce;
  uint32_t techniques; // the set that it may use (see techniques.h); 0 is all
  bool eager;          // they start at once, however small the model
  Work work;           // unless 0, it gives up after about this much
  bool any_end;        // it is no error if a program never reaches its exit
  double patience;     // the states that an unbounded net gets, as a multiple of the usual; 0 is 1
  void (*progress)(void *context, const SpaceCounts *counts); // or NULL

  // Called with the same context as each verdict is reached; or NULL. With `for_now`, the search
  // goes on for the sake of a shorter trace, and the verdict is not called out again.
  void (*reached)(void *context, const Verdict *verdict, bool for_now);
  void *progress_context;
  void *context; // for an analysis with settings of its own
} CheckOptions;

// From what the user has granted, where 0 stands for the default.
CheckOptions check_options(const Budget *budget, unsigned threads, size_t memory, double seconds);

// The caller frees the result. NULL only if the budget refuses even an empty one.
Result *check_model(Model *model, const CheckOptions *options);
Result *explore_model(Model *model, const CheckOptions *options);

// As explore_model, but a net also gets its classes.
Result *classify_model(Model *model, const CheckOptions *options);

// An undecided verdict for each property. NULL if the budget refuses.
Result *check_blank_result(const Model *model);
