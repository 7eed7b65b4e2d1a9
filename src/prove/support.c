#include "prove/support.h"

#include "prove/goal.h"
#include "smt/hints.h"

// Leaving out each lemma in turn takes a query for each.
enum { MOST_TRIED_SINGLY = 32 };

typedef struct Support {
  Smt *smt;
  Z3_solver solver;
  Z3_ast *switches; // each turns on the lemma beside it
  Lemma *lemmas;
  uint32_t count;
} Support;

// The step fails, or the invariant does not imply the goal. The base is left out: it speaks of
// reachable states, where the lemmas hold whether or not they are assumed.
static bool assert_failure(Docket *docket, Support *support, const Derivation *derivation) {
  Smt *smt = support->smt;
  Z3_context context = smt_context(smt);
  Term invariant = goal_conjunction(docket->model, derivation->invariant);
  Term goal = goal_conjunction(docket->model, derivation->goal);
  Term mentioned = term_and(docket->model->terms, invariant,
                            goal_conjunction(docket->model, derivation->assumed));
  Z3_ast step = Z3_mk_true(context), gap = NULL;
  for (uint32_t time = 0; time <= derivation->k; time++) {
    SmtFrame *frame = encoder_frame(docket->encoder, time);
    if (!frame)
      return false;
    smt_assert(smt, support->solver, frame_typed(frame));
    for (uint32_t i = 0; i < support->count; i++)
      smt_assert(
          smt, support->solver,
          smt_implies(smt, support->switches[i], frame_truth(frame, support->lemmas[i].term)));
    if (time < derivation->k)
      smt_assert(smt, support->solver, hints_for_step(docket->encoder, mentioned, time));
    Z3_ast holds = frame_truth(frame, invariant);
    if (!time)
      gap = smt_and(smt, holds, smt_not(smt, frame_truth(frame, goal)));
    step = smt_and(smt, step,
                   time < derivation->k
                       ? smt_and(smt, holds, unroll_step(docket->unroller, time).formula)
                       : smt_not(smt, holds));
  }
  smt_assert(smt, support->solver, smt_or(smt, step, gap));
  return true;
}

static void keep_core(Support *support) {
  g_autoptr(GHashTable) members = smt_core(support->smt, support->solver);
  if (!members)
    return;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < support->count; i++) {
    support->lemmas[kept] = support->lemmas[i];
    support->switches[kept] = support->switches[i];
    kept += g_hash_table_contains(members, support->switches[i]);
  }
  support->count = kept;
}

// The later lemmas go first, so the user's candidates stay in preference to guesses.
static void try_singly(Support *support) {
  for (uint32_t i = support->count; i-- > 0;) {
    Z3_ast own = support->switches[i];
    support->switches[i] = smt_not(support->smt, own);
    SmtAnswer answer = smt_check(support->smt, support->solver, support->switches, support->count);
    support->switches[i] = own;
    if (answer != SMT_UNSAT)
      continue;
    support->count--;
    for (uint32_t k = i; k < support->count; k++) {
      support->switches[k] = support->switches[k + 1];
      support->lemmas[k] = support->lemmas[k + 1];
    }
  }
}

static void trim(Docket *docket, Support *support, Derivation *derivation) {
  Z3_context context = smt_context(support->smt);
  for (uint32_t i = 0; i < support->count; i++) {
    support->lemmas[i] = derivation->assumed.items[i];
    support->switches[i] = Z3_mk_fresh_const(context, "$lemma", Z3_mk_bool_sort(context));
  }
  if (!assert_failure(docket, support, derivation))
    return;
  SmtAnswer answer = smt_check(support->smt, support->solver, support->switches, support->count);
  if (answer == SMT_SAT)
    result_fault(docket->result, "a proof failed its second check", "an obligation does not hold");
  if (answer != SMT_UNSAT)
    return;
  keep_core(support);
  if (support->count <= MOST_TRIED_SINGLY)
    try_singly(support);
  derivation->assumed = (Lemmas){support->lemmas, support->count};
}

void support_record(Docket *docket, Errand *errand, Derivation derivation, uint64_t work) {
  Arena scratch = {.budget = docket->model->budget};
  uint32_t count = derivation.assumed.count;
  Support support = {docket->smt, .switches = arena_alloc(&scratch, count, sizeof(Z3_ast)),
                     .lemmas = arena_alloc(&scratch, count, sizeof(Lemma)), .count = count};
  if (count && support.switches && support.lemmas &&
      (support.solver = smt_solver_new(docket->smt))) {
    smt_allow(docket->smt, work);
    trim(docket, &support, &derivation);
    smt_solver_free(docket->smt, support.solver);
  }
  docket_record(docket, errand, derivation);
  arena_clear(&scratch);
}
