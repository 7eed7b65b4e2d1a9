// Questions to a solver about subsets of some conjectures. A step is asked about one action at a
// time, with the action's new values put into just the conjectures that read what it writes. That
// is many times as fast as one question about a relation between two whole states.
#pragma once

#include "prove/guess.h"
#include "smt/firing.h"
#include "smt/unroll.h"

typedef struct Contender {
  Term term;
  Z3_ast holds;
  Z3_ast on;     // a variable that implies it, by which it is assumed
  bool declared; // the user's candidate
  bool given;    // the solver knows that
} Contender;

// A conjecture, and what must be true now for it to hold in the state that a question is about.
typedef struct Demand {
  uint32_t conjecture;
  Z3_ast formula;
} Demand;

typedef struct Panel {
  Model *model;
  Smt *smt;
  Encoder *encoder;
  Unroller *unroller;
  SmtFrame *frame;
  Contender *contenders;
  uint32_t count;
  Z3_ast assumed;
  bool nonlinear; // a question whose answer is a state may then be far harder than a proof

  VECTOR(Demand) demands; // of the last panel_start or panel_step, by conjecture

  Z3_solver solver; // made when needed
  unsigned questions;
  IndexVector *readers; // by slot: the conjectures
  uint64_t *touched;    // a set of conjectures, empty between calls
  Firing firing;
  AstVector formulas, variables, values;
} Panel;

// False if the budget is spent. Either way the caller clears the panel.
bool panel_init(Panel *panel, Model *model, const Lemma *conjectures, uint32_t count, Term assumed);
void panel_clear(Panel *panel);

// The frame is an initial state in which one of the chosen conjectures is false; or it is a state
// from which the action makes one of them false. For a step, they must be assumed in panel_ask.
// NULL if that is plainly impossible. If the budget refuses, panel_ask then does not know.
Z3_ast panel_start(Panel *panel, const bool *chosen);
Z3_ast panel_step(Panel *panel, uint32_t action, const bool *chosen);

// Whether the formula can hold in a state together with the members and with what is assumed.
SmtAnswer panel_ask(Panel *panel, Z3_ast formula, const IndexVector *members);

// After SMT_UNSAT: keeps, of the members past the first `fixed`, those that the solver used.
void panel_keep_used(Panel *panel, IndexVector *members, size_t fixed);

// After SMT_SAT: the state that was found, followed by the action unless that is NO_ACTION, in the
// model's arena. `start` is NULL if a value is beyond 64 bits or the budget refuses.
Trace panel_witness(Panel *panel, uint32_t action);
