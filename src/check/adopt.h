// Turns what techniques have answered into verdicts and model errors, with evidence that has been
// replayed on the user's own model.
#pragma once

#include "check/inquiry.h"
#include "technique/casework.h"

// The techniques' model is the user's only if no error is reachable. Until that is known, an answer
// counts only if its evidence bears it out.
typedef struct Adoption {
  Inquiry *inquiry;
  const Agenda *agenda;
  bool error_free;
  bool hasty; // a claim's verdict does not wait for the search to give it a trace
} Adoption;

// The matter has a reply. The verdict may stay undecided.
void adopt_verdict(const Adoption *adoption, const PlanGoal *goal, const Matter *matter);

// The matter is whether an error is reachable, and its reply has a trace.
void adopt_error(const Adoption *adoption, const Matter *matter);
