// No method is best on every model, and any may run for ever. So they take turns, in rounds of
// growing work. Work is the solver's own count and not the clock, so a run repeats.
#include "prove/prove.h"

#include "check/check.h"
#include "prove/pdr.h"
#include "prove/refute.h"
#include "prove/sieve.h"
#include "prove/support.h"
#include "space/space.h"

enum {
  FIRST_WORK = 1 << 19,
  GROWTH = 4,
  USUAL_ROUNDS = 4,
  MOST_ROUNDS = 16,
  ROUNDS_AFTER_REFUTATION = 2, // for "no model error" alone, which then cannot change the exit code
  USUAL_MOST_K = 20,
  WORK_FOR_A_DEPTH = 1 << 13, // the solver counts next to nothing for a depth that is easy
};

static bool uses(const Docket *docket, ProofMethod method) {
  return docket->options->method == METHOD_ANY || docket->options->method == method;
}

static bool is_textbook(const Docket *docket) {
  return docket->options->method == METHOD_INDUCTION || docket->options->most_k;
}

static uint32_t most_k(const ProveOptions *options) {
  return options->most_k ? options->most_k : USUAL_MOST_K;
}

static void notice_lemmas(const Docket *docket, Errand *errand) {
  if (errand->lemmas_seen == docket->lemmas.count)
    return;
  g_clear_pointer(&errand->induction, induction_free);
  *errand = (Errand){errand->verdict, errand->attempt, errand->goal, errand->term,
                     .lemmas_seen = docket->lemmas.count};
}

static SmtAnswer deepen_base(Docket *docket, Errand *errand, Arena *scratch) {
  Trace trace;
  SmtAnswer answer = induction_base(errand->induction, scratch, &trace);
  Attempt *attempt = errand->attempt;
  attempt->safe_depths = MAX(attempt->safe_depths, induction_depth(errand->induction));
  if (answer == SMT_SAT)
    errand->base_given_up = !refute_errand(docket, errand, METHOD_INDUCTION, trace);
  else if (answer == SMT_UNKNOWN)
    errand->base_given_up = !smt_wants_work(docket->smt);
  return answer;
}

static SmtAnswer deepen_step(Docket *docket, Errand *errand, Arena *scratch, uint64_t work) {
  Trace window;
  uint32_t k = errand->failed_k + 1;
  SmtAnswer answer = induction_step(errand->induction, k, scratch, &window);
  if (answer == SMT_UNSAT) {
    Lemmas assumed = docket_lemmas(docket, errand->lemmas_seen);
    support_record(docket, errand,
                   (Derivation){METHOD_INDUCTION, k, assumed, errand->goal, errand->goal}, work);
  } else if (answer == SMT_SAT) {
    errand->failed_k = k;
    errand->step_given_up = k == most_k(docket->options);
    if (k == 1 || is_textbook(docket))
      errand->attempt->window = refute_sample(docket, window, errand->term);
  } else {
    errand->step_given_up = !smt_wants_work(docket->smt);
  }
  return answer;
}

// In the default run the base goes on beyond the greatest k, as a search for a counterexample.
static bool base_goes_on(const Docket *docket, const Errand *errand) {
  return !errand->base_given_up &&
         (!is_textbook(docket) || induction_depth(errand->induction) < most_k(docket->options));
}

static bool step_is_due(const Errand *errand) {
  return !errand->step_given_up && errand->failed_k < induction_depth(errand->induction);
}

// The base and the step each have the round's work, so that a hard step does not hide a
// counterexample. Returns whether more work might do more.
static bool induction_turn(Docket *docket, Errand *errand, uint64_t work) {
  if (!errand->induction) {
    errand->induction = induction_new(docket->unroller, errand->term);
    for (size_t i = 0; errand->induction && i < errand->lemmas_seen; i++)
      induction_assume(errand->induction, docket->lemmas.items[i].term);
  }
  uint64_t base_work = work, step_work = work;
  while (docket_is_open(docket, errand) && errand->induction) {
    bool steps = step_work && step_is_due(errand);
    if (!steps && !(base_work && base_goes_on(docket, errand)))
      return step_is_due(errand) || base_goes_on(docket, errand);
    uint64_t *left = steps ? &step_work : &base_work;
    uint64_t before = smt_work_done(docket->smt);
    Arena scratch = {.budget = docket->model->budget};
    smt_allow(docket->smt, *left);
    SmtAnswer answer =
        steps ? deepen_step(docket, errand, &scratch, work) : deepen_base(docket, errand, &scratch);
    arena_clear(&scratch);
    uint64_t used = MAX(smt_work_done(docket->smt) - before, WORK_FOR_A_DEPTH);
    *left = answer == SMT_UNKNOWN ? 0 : *left - MIN(used, *left);
  }
  return false;
}

static bool pdr_turn(Docket *docket, Errand *errand, uint64_t work) {
  if (errand->pdr_given_up)
    return false;
  Goal goal = {docket->model, errand->term, docket_lemmas(docket, errand->lemmas_seen)};
  Derivation derivation = {METHOD_PDR, 1, goal.assumed, .goal = errand->goal};
  Trace trace;
  smt_allow(docket->smt, work);
  GoalStatus status =
      pdr_prove(docket->unroller, &goal, &docket->result->arena, &derivation.invariant, &trace);
  errand->pdr_given_up = status != GOAL_OPEN || !smt_wants_work(docket->smt);
  if (status == GOAL_PROVED)
    support_record(docket, errand, derivation, work);
  else if (status == GOAL_REFUTED)
    refute_errand(docket, errand, METHOD_PDR, trace);
  return !errand->pdr_given_up;
}

static bool give_turns(Docket *docket, bool (*turn)(Docket *, Errand *, uint64_t), uint64_t work) {
  bool hopeful = false;
  for (Errand *it = docket->errands; it < docket->errands + docket->errand_count; it++) {
    if (!docket_is_open(docket, it))
      continue;
    notice_lemmas(docket, it);
    hopeful |= turn(docket, it, work);
  }
  return hopeful;
}

// Returns whether a round with more work might do more.
static bool play_round(Docket *docket, Sieve *sieve, uint64_t work) {
  smt_allow(docket->smt, work);
  if (!docket->proof->start_is_safe && !(docket->proof->start_is_safe = refute_start(docket)))
    return !docket->overflowed && smt_wants_work(docket->smt);
  bool hopeful = false;
  for (size_t known = SIZE_MAX; known != docket->lemmas.count && docket_open_count(docket);) {
    hopeful = uses(docket, METHOD_HOUDINI) && sieve_turn(sieve, docket, work);
    known = docket->lemmas.count;
    hopeful |= uses(docket, METHOD_INDUCTION) && give_turns(docket, induction_turn, work);
    hopeful |= uses(docket, METHOD_PDR) && give_turns(docket, pdr_turn, work);
  }
  return hopeful;
}

static bool is_all_refuted(const Result *result) {
  for (uint32_t i = 0; i < result->verdict_count; i++)
    if (!verdict_contradicts(&result->verdicts[i]))
      return false;
  return result->verdict_count;
}

static const char *why_hopeless(const Docket *docket) {
  if (docket->overflowed)
    return "the solver has a counterexample, but with a value beyond 64 bits";
  const Errand *open = docket->errands;
  while (!docket_is_open(docket, open) && open->verdict)
    open++;
  if (docket->options->method == METHOD_HOUDINI && open->attempt->implied == TRUTH_FALSE)
    return "the candidates are too weak, which refutes nothing; without --method, others are tried";
  if (docket->options->method == METHOD_INDUCTION && open->failed_k == most_k(docket->options))
    return "the step fails for the greatest k, which refutes nothing; -k allows more";
  return "the solver answered \"unknown\", or needs a value beyond 64 bits";
}

// Returns why it stopped, if anything is open.
static const char *play(Docket *docket) {
  Sieve sieve = {0};
  unsigned rounds = docket->options->tireless ? MOST_ROUNDS : USUAL_ROUNDS;
  bool hopeful = true;
  uint64_t work = FIRST_WORK;
  for (unsigned round = 0; hopeful && round < rounds && docket_open_count(docket); round++) {
    hopeful = play_round(docket, &sieve, work);
    work *= GROWTH;
    if (is_all_refuted(docket->result))
      rounds = ROUNDS_AFTER_REFUTATION;
  }
  sieve_finish(&sieve, docket);
  if (docket_halted(docket))
    return space_obstacle(docket->model->budget,
                          docket->result->error ? SPACE_ERROR : SPACE_EXHAUSTED);
  if (!hopeful || docket->overflowed)
    return why_hopeless(docket);
  return "no proof or counterexample came of the usual effort; --timeout allows more";
}

// As in `check`, model errors that are not ruled out matter only while no claim is contradicted.
static void conclude(Docket *docket, const char *obstacle) {
  Result *result = docket->result;
  bool open = false, refuted = false;
  for (uint32_t i = 0; i + 1 < docket->errand_count; i++) {
    Verdict *verdict = &result->verdicts[i];
    Attempt *attempt = docket->errands[i].attempt;
    open |= verdict->holds == TRUTH_UNKNOWN;
    refuted |= verdict_contradicts(verdict);
    if (verdict->holds != TRUTH_UNKNOWN) {
      verdict->basis.kind = verdict->trace ? BASIS_TRACE : BASIS_INDUCTION;
      attempt->window = NULL;
    } else if (attempt->safe_depths) {
      verdict->basis = (Basis){BASIS_BOUNDED, .extent = attempt->safe_depths - 1};
    }
  }
  if (open || (!refuted && !result->error && !docket->proof->no_error.derivation))
    result->cut_short = obstacle;
}

static bool leave_out_others(Result *result, Proof *proof) {
  const Property **others = arena_alloc(&result->arena, result->verdict_count, sizeof(void *));
  if (!others)
    return false;
  uint32_t count = 0;
  for (uint32_t i = 0; i < result->verdict_count; i++)
    if (goal_takes(result->model, result->verdicts[i].property))
      result->verdicts[count++] = result->verdicts[i];
    else
      others[proof->left_out_count++] = result->verdicts[i].property;
  proof->left_out = others;
  result->verdict_count = count;
  return true;
}

Result *prove_model(Model *model, const ProveOptions *options) {
  Result *result = check_blank_result(model);
  Proof *proof = result ? arena_alloc(&result->arena, 1, sizeof *proof) : NULL;
  if (!proof || !leave_out_others(result, proof)) {
    result_free(result);
    return NULL;
  }
  proof->method = options->method;
  result->proof = proof;
  Docket docket;
  bool ready = docket_open(&docket, model, options, result, proof);
  conclude(&docket, ready ? play(&docket) : budget_obstacle(model->budget));
  docket_close(&docket);
  if (proof->attempts)
    return result;
  result_free(result);
  return NULL;
}
