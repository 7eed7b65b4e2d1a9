#include "prove/confirm.h"

#include "smt/hints.h"

// Above this many, conjuncts are dropped by unsatisfiable cores alone, and not tried one by one.
enum { MOST_TRIED_CONJUNCTS = 48 };

typedef struct Confirmer {
  Smt *smt;
  Z3_context context;
  Z3_solver solver;
  SmtFrame *before, *after;
  Z3_ast step, bad;
  const Term *conjuncts;
  size_t count;
  bool *needed;
  Z3_ast *formulas; // room for count + 1
} Confirmer;

Z3_ast confirm_premises(SmtFrame *frame, const Goal *goal) {
  return smt_and(encoder_smt(frame_encoder(frame)), frame_typed(frame),
                 frame_truth(frame, goal_conjunction(goal->model, goal->assumed)));
}

// Assuming it asserts the conjunct of the state before the step.
static Z3_ast switch_of(const Confirmer *confirmer, size_t conjunct) {
  Z3_context context = confirmer->context;
  return Z3_mk_const(context, Z3_mk_int_symbol(context, (int)conjunct), Z3_mk_bool_sort(context));
}

static Z3_ast needed_fail(Confirmer *confirmer, SmtFrame *frame) {
  size_t count = 0;
  for (size_t i = 0; i < confirmer->count; i++)
    if (confirmer->needed[i])
      confirmer->formulas[count++] = frame_truth(frame, confirmer->conjuncts[i]);
  return smt_not(confirmer->smt, smt_all(confirmer->smt, confirmer->formulas, count));
}

// Whether the needed conjuncts, or all, imply the goal and that the needed ones hold after a step.
static bool suffice(Confirmer *confirmer, bool all) {
  Smt *smt = confirmer->smt;
  Z3_ast escape = smt_and(smt, confirmer->step, needed_fail(confirmer, confirmer->after));
  size_t count = 0;
  confirmer->formulas[count++] = smt_or(smt, confirmer->bad, escape);
  for (size_t i = 0; i < confirmer->count; i++)
    if (all || confirmer->needed[i])
      confirmer->formulas[count++] = switch_of(confirmer, i);
  return smt_check(smt, confirmer->solver, confirmer->formulas, count) == SMT_UNSAT;
}

// Marks the conjuncts that the last query used as needed. False if they all were already.
static bool need_core(Confirmer *confirmer) {
  g_autoptr(GHashTable) used = smt_core(confirmer->smt, confirmer->solver);
  bool grew = false;
  for (size_t i = 0; used && i < confirmer->count; i++)
    if (!confirmer->needed[i] && g_hash_table_contains(used, switch_of(confirmer, i)))
      grew = confirmer->needed[i] = true;
  return grew;
}

// The cores only choose the conjuncts: the last two queries are the proof.
static bool confirm(Confirmer *confirmer, Z3_ast initial) {
  do {
    if (!suffice(confirmer, true))
      return false;
  } while (need_core(confirmer));
  Z3_ast bad_start[] = {initial, needed_fail(confirmer, confirmer->before)};
  return smt_check(confirmer->smt, confirmer->solver, bad_start, 2) == SMT_UNSAT &&
         suffice(confirmer, false);
}

static void drop_one_by_one(Confirmer *confirmer) {
  size_t count = 0;
  for (size_t i = 0; i < confirmer->count; i++)
    count += confirmer->needed[i];
  for (size_t i = 0; count <= MOST_TRIED_CONJUNCTS && i < confirmer->count; i++) {
    if (!confirmer->needed[i])
      continue;
    confirmer->needed[i] = false;
    confirmer->needed[i] = !suffice(confirmer, false);
  }
}

static void assert_premises(Confirmer *confirmer, Unroller *unroller, const Goal *goal) {
  Smt *smt = confirmer->smt;
  confirmer->step =
      smt_and(smt, unroll_step(unroller, 0).formula, confirm_premises(confirmer->after, goal));
  Term whole = term_join(goal->model->terms, TERM_AND, confirmer->conjuncts, confirmer->count);
  smt_assert(smt, confirmer->solver, hints_for_step(unroller_encoder(unroller), whole, 0));
  confirmer->bad = smt_not(smt, frame_truth(confirmer->before, goal->term));
  smt_assert(smt, confirmer->solver, confirm_premises(confirmer->before, goal));
  for (size_t i = 0; i < confirmer->count; i++)
    smt_assert(smt, confirmer->solver,
               smt_implies(smt, switch_of(confirmer, i),
                           frame_truth(confirmer->before, confirmer->conjuncts[i])));
}

bool confirm_invariant(Unroller *unroller, const Goal *goal, IndexVector *conjuncts) {
  Encoder *encoder = unroller_encoder(unroller);
  Smt *smt = encoder_smt(encoder);
  Budget *budget = smt_budget(smt);
  size_t count = conjuncts->count;
  Confirmer confirmer = {.smt = smt,
                         .context = smt_context(smt),
                         .solver = smt_solver_new(smt),
                         .before = encoder_frame(encoder, 0),
                         .after = encoder_frame(encoder, 1),
                         .conjuncts = conjuncts->items,
                         .count = count,
                         .needed = budget_alloc(budget, count + 1, sizeof(bool)),
                         .formulas = (Z3_ast *)budget_alloc(budget, count + 1, sizeof(Z3_ast))};
  bool confirmed = false;
  if (confirmer.before && confirmer.after && confirmer.needed && confirmer.formulas) {
    assert_premises(&confirmer, unroller, goal);
    confirmed = confirm(&confirmer, unroll_initial(unroller).formula);
  }
  if (confirmed) {
    drop_one_by_one(&confirmer);
    conjuncts->count = 0;
    for (size_t i = 0; i < count; i++)
      if (confirmer.needed[i])
        conjuncts->items[conjuncts->count++] = conjuncts->items[i];
  }
  budget_free(budget, confirmer.needed);
  budget_free(budget, (void *)confirmer.formulas);
  smt_solver_free(smt, confirmer.solver);
  return confirmed;
}
