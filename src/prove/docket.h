// The state of one run of `prove`: the goals, and the lemmas proved so far with their derivations.
// The methods' turns read it and add to it. What it hands out lies in the result's arena.
#pragma once

#include "model/stepper.h"
#include "prove/induction.h"
#include "prove/prove.h"

// A property together with "no model error", or the latter alone.
typedef struct Errand {
  Verdict *verdict; // NULL for "no model error"
  Attempt *attempt;
  Lemmas goal;
  Term term;

  // What the methods have done with the lemmas as they are. A new lemma starts them afresh.
  size_t lemmas_seen;
  Induction *induction;
  uint32_t failed_k; // the step fails for this k, and so for each lesser one
  bool step_given_up, base_given_up, pdr_given_up;
} Errand;

typedef struct Docket {
  Model *model;
  const ProveOptions *options;
  Result *result;
  Proof *proof;
  Stepper *stepper;
  Smt *smt;
  Encoder *encoder;
  Unroller *unroller;

  Errand *errands; // one for each verdict, and then "no model error"
  uint32_t errand_count;
  bool overflowed; // a counterexample has a value beyond 64 bits

  VECTOR(Lemma) lemmas;
  VECTOR(const Derivation *) derivations;
  GHashTable *sources; // from a lemma's term to the first derivation that shows it
} Docket;

// False if the budget refuses. Close it in either case.
bool docket_open(Docket *docket, Model *model, const ProveOptions *options, Result *result,
                 Proof *proof);

// Gives the proof the derivations that it needs, and frees the rest.
void docket_close(Docket *docket);

// Whether a model error, a fault or the budget has ended the run.
bool docket_halted(const Docket *docket);

// "No model error" has a turn of its own only when no property is left to carry it.
bool docket_is_open(const Docket *docket, const Errand *errand);
uint32_t docket_open_count(const Docket *docket);

// The first so many lemmas. Valid until the next docket_record.
Lemmas docket_lemmas(const Docket *docket, size_t count);

// Enters a derivation, whose `invariant` and `goal` must lie in the result's arena. Its `assumed`
// is copied. Unless the errand is NULL, it is thereby proved.
void docket_record(Docket *docket, Errand *errand, Derivation derivation);
