// Conditions as conjunctions and disjunctions of thresholds, without negation, so that a false one
// shows what must happen before it holds. Equal parts are shared, and nesting is shallow.
#pragma once

#include "model/stepper.h"
#include "stubborn/threshold.h"

typedef enum {
  REQUISITE_ALL,
  REQUISITE_ANY,
  REQUISITE_SLOT, // a threshold on one slot alone
  REQUISITE_SUM,
  REQUISITE_RISE, // never holds; see threshold_of_rise
} RequisiteKind;

typedef struct Requisite {
  uint8_t kind, height;
  bool truth;      // in the state numbered `moment`
  bool impossible; // known to hold in no reachable state
  uint32_t count;  // of parts
  uint64_t moment;
  struct Requisite **parts;
  Roster enablers; // of a threshold, with no items until they are asked for; any kind uses the tick

  uint32_t slot; // REQUISITE_SLOT holds where `value - least`, as unsigned, is at most `span`
  uint32_t number;
  uint64_t least, span;
  Threshold *threshold;
  uint32_t literal; // see requisite_term
} Requisite;

typedef struct Requisites {
  Effects *effects;
  Thresholds thresholds;
  VECTOR(Requisite *) of_literal; // by 2 * term + value
  uint32_t count;                 // they are numbered from 0
  IndexVector pending;
  VECTOR(Requisite *) parts;

  const int64_t *values;
  uint64_t moment;
  Stepper *stepper;
  bool stepper_is_set;
  bool failed; // the budget refused, or a value was beyond 64 bits: no answer since then counts
} Requisites;

// False if the budget refuses. Either way the caller clears it.
bool requisites_init(Requisites *requisites, Effects *effects);
void requisites_clear(Requisites *requisites);

// Both return NULL if the budget refuses.
Requisite *requisite_of(Requisites *requisites, Term condition);
Requisite *requisite_of_rise(Requisites *requisites, Term number);

// The condition or number that it was made from.
Term requisite_term(Requisites *requisites, const Requisite *requisite);

// Borrows the state that the questions below are about.
void requisites_look_at(Requisites *requisites, const int64_t *values);

int64_t requisites_value(Requisites *requisites, Term term);

bool requisite_work_out(Requisites *requisites, Requisite *requisite);

static inline bool requisite_holds(Requisites *requisites, Requisite *requisite) {
  if (requisite->kind == REQUISITE_SLOT)
    return (uint64_t)requisites->values[requisite->slot] - requisite->least <= requisite->span;
  return requisite->moment == requisites->moment ? requisite->truth
                                                 : requisite_work_out(requisites, requisite);
}

// The actions that can make a threshold true.
static inline Roster *requisite_enablers(Requisites *requisites, Requisite *requisite) {
  if (!requisite->enablers.items)
    requisites->failed |=
        !threshold_enablers(&requisites->thresholds, requisite->threshold, &requisite->enablers);
  return &requisite->enablers;
}
