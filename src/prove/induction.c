#include "prove/induction.h"

#include "smt/hints.h"

#include <assert.h>

// A solver that holds a run of `states` states, of which all but the last are in the goal.
typedef struct Chain {
  Z3_solver solver;
  uint32_t states;
} Chain;

struct Induction {
  Unroller *unroller;
  Encoder *encoder;
  Smt *smt;
  Term goal;
  IndexVector lemmas;
  Chain base, step;
  uint32_t depth;
};

Induction *induction_new(Unroller *unroller, Term goal) {
  Encoder *encoder = unroller_encoder(unroller);
  Smt *smt = encoder_smt(encoder);
  Induction *induction = budget_alloc(smt_budget(smt), 1, sizeof *induction);
  if (!induction)
    return NULL;
  *induction = (Induction){.unroller = unroller, .encoder = encoder, .smt = smt, .goal = goal};
  induction->base.solver = smt_solver_new(smt);
  induction->step.solver = smt_solver_new(smt);
  smt_assert(smt, induction->base.solver, unroll_initial(unroller).formula);
  return induction;
}

void induction_free(Induction *induction) {
  if (!induction)
    return;
  Budget *budget = smt_budget(induction->smt);
  smt_solver_free(induction->smt, induction->base.solver);
  smt_solver_free(induction->smt, induction->step.solver);
  vector_free(budget, &induction->lemmas);
  budget_free(budget, induction);
}

static void require(Induction *induction, Chain *chain, Z3_ast formula) {
  smt_assert(induction->smt, chain->solver, formula);
}

// The frame of that time has been made.
static Z3_ast truth_at(Induction *induction, Term term, uint32_t time) {
  return frame_truth(encoder_frame(induction->encoder, time), term);
}

void induction_assume(Induction *induction, Term lemma) {
  if (!vector_push(smt_budget(induction->smt), &induction->lemmas, lemma))
    return;
  for (uint32_t time = 0; time < induction->base.states; time++)
    require(induction, &induction->base, truth_at(induction, lemma, time));
  for (uint32_t time = 0; time < induction->step.states; time++)
    require(induction, &induction->step, truth_at(induction, lemma, time));
}

uint32_t induction_depth(const Induction *induction) {
  return induction->depth;
}

static bool lengthen(Induction *induction, Chain *chain) {
  uint32_t time = chain->states;
  SmtFrame *frame = encoder_frame(induction->encoder, time);
  if (!frame || smt_spent(induction->smt))
    return false;
  require(induction, chain, frame_typed(frame));
  for (size_t i = 0; i < induction->lemmas.count; i++)
    require(induction, chain, frame_truth(frame, induction->lemmas.items[i]));
  if (time > 0) {
    require(induction, chain, truth_at(induction, induction->goal, time - 1));
    require(induction, chain, hints_for_step(induction->encoder, induction->goal, time - 1));
    require(induction, chain, unroll_step(induction->unroller, time - 1).formula);
  }
  chain->states++;
  return true;
}

// Whether the chain can leave the goal with its last step. No later step is asserted yet, so a bad
// state without a successor is found too.
static SmtAnswer leaves_goal(Induction *induction, Chain *chain, uint32_t steps) {
  assert(chain->states <= steps + 1);
  while (chain->states <= steps)
    if (!lengthen(induction, chain))
      return SMT_UNKNOWN;
  Z3_ast bad = smt_not(induction->smt, truth_at(induction, induction->goal, steps));
  return smt_check(induction->smt, chain->solver, &bad, 1);
}

SmtAnswer induction_base(Induction *induction, Arena *arena, Trace *trace) {
  SmtAnswer answer = leaves_goal(induction, &induction->base, induction->depth);
  if (answer == SMT_SAT && !unroll_trace(induction->unroller, induction->depth, arena, trace))
    return SMT_UNKNOWN;
  induction->depth += answer == SMT_UNSAT;
  return answer;
}

SmtAnswer induction_step(Induction *induction, uint32_t k, Arena *arena, Trace *window) {
  assert(k >= 1);
  SmtAnswer answer = leaves_goal(induction, &induction->step, k);
  if (answer == SMT_SAT && !unroll_trace(induction->unroller, k, arena, window))
    *window = (Trace){.loop = NO_LOOP};
  return answer;
}
