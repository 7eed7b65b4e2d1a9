#include "smt/solver.h"

#include "smt/deputy.h"
#include "smt/watcher.h"

#include <assert.h>
#include <inttypes.h>

// Z3 counts too little work where numbers grow huge, as in nonlinear arithmetic. So a query's work
// has also run out once it has had the processor for this long, ten times what is usual.
enum { SLOWEST_WORK_PER_SECOND = 400000, GRACE_SECONDS = 1 };

struct Smt {
  Budget *budget;
  Z3_context context; // of the formulas, and of what was found

  // With a deputy the solvers have a context of their own, so that formulas can still be used while
  // it is busy. Otherwise it is the same one.
  Z3_context solving;
  Deputy *deputy;
  Z3_ast_vector assumed, assumed_copies; // of its last check, in either context
  bool abandoned; // the deputy has not come back, and `solving` must not be touched

  Z3_params solver_params, engine_params;
  Z3_solver meter; // idle, so that its statistics, which count the context's work, are cheap
  Z3_model found;
  uint64_t allowed, done;

  Watcher *watcher;
};

bool smt_spent(Smt *smt) {
  return watcher_budget_spent(smt->budget);
}

// Left to itself, Z3 would take Ctrl-C away from the budget while a query runs.
static Z3_params new_params(Z3_context context) {
  Z3_params params = Z3_mk_params(context);
  Z3_params_inc_ref(context, params);
  Z3_params_set_bool(context, params, Z3_mk_string_symbol(context, "ctrl_c"), false);
  return params;
}

static Z3_context new_context(void) {
  Z3_config config = Z3_mk_config();
  Z3_context context = Z3_mk_context(config);
  Z3_del_config(config);
  Z3_set_error_handler(context, NULL); // Z3's own would exit
  return context;
}

static void prepare_solving(Smt *smt) {
  Z3_context context = smt->solving;
  smt->engine_params = new_params(context);
  smt->solver_params = new_params(context);
  // Unrollings are mostly choices among small numbers, on which the plain simplex solver, without
  // the tracking of relevant atoms, is several times as fast as the default.
  Z3_params_set_uint(context, smt->solver_params, Z3_mk_string_symbol(context, "arith.solver"), 2);
  Z3_params_set_uint(context, smt->solver_params, Z3_mk_string_symbol(context, "relevancy"), 0);
  // Of the two halves of Z3's solver, the first serves only to keep the assertions as they were
  // made.
  Z3_params_set_bool(context, smt->solver_params, Z3_mk_string_symbol(context, "ignore_solver1"),
                     true);
  smt->meter = Z3_mk_simple_solver(context);
  Z3_solver_inc_ref(context, smt->meter);
  Z3_solver_set_params(context, smt->meter, smt->engine_params);
}

static Smt *open_smt(Budget *budget, bool large) {
  Smt *smt = budget_alloc(budget, 1, sizeof *smt);
  if (!smt)
    return NULL;
  *smt = (Smt){.budget = budget, .solving = new_context(), .allowed = SMT_ANY_WORK};
  smt->deputy = large ? deputy_new(smt->solving) : NULL;
  smt->context = smt->deputy ? new_context() : smt->solving;
  prepare_solving(smt);
  smt->watcher = watcher_new(budget, smt->solving);
  if (smt->watcher)
    return smt;
  smt_free(smt);
  return NULL;
}

Smt *smt_new(Budget *budget) {
  return open_smt(budget, false);
}

Smt *smt_new_large(Budget *budget) {
  return open_smt(budget, true);
}

static void forget_found(Smt *smt) {
  if (smt->found)
    Z3_model_dec_ref(smt->context, smt->found);
  smt->found = NULL;
}

static void forget_assumptions(Smt *smt) {
  if (smt->assumed)
    Z3_ast_vector_dec_ref(smt->context, smt->assumed);
  if (smt->assumed_copies && !smt->abandoned)
    Z3_ast_vector_dec_ref(smt->solving, smt->assumed_copies);
}

void smt_free(Smt *smt) {
  if (!smt)
    return;
  watcher_free(smt->watcher);
  forget_found(smt);
  forget_assumptions(smt);
  smt_solver_free(smt, smt->meter);
  if (!smt->abandoned) {
    Z3_params_dec_ref(smt->solving, smt->solver_params);
    Z3_params_dec_ref(smt->solving, smt->engine_params);
  }
  if (smt->deputy)
    deputy_free(smt->deputy, smt->budget);
  Deputy *deleter = smt->deputy ? deputy_new(smt->context) : NULL;
  if (deleter)
    deputy_free(deleter, smt->budget);
  else
    Z3_del_context(smt->context);
  budget_free(smt->budget, smt);
}

Z3_context smt_context(const Smt *smt) {
  return smt->context;
}

Budget *smt_budget(const Smt *smt) {
  return smt->budget;
}

void smt_allow(Smt *smt, uint64_t work) {
  smt->allowed = work;
}

uint64_t smt_allowed(const Smt *smt) {
  return smt->allowed;
}

bool smt_wants_work(const Smt *smt) {
  return smt->allowed == 0 && budget_state(smt->budget) == BUDGET_LEFT;
}

uint64_t smt_work_done(const Smt *smt) {
  return smt->done;
}

// The plain simplex solver gives up on simple polynomial identities. And without relevancy, the
// products of every node would burden each question about one.
void smt_expect_products(Smt *smt) {
  if (smt->abandoned)
    return;
  Z3_context context = smt->solving;
  Z3_params_set_uint(context, smt->solver_params, Z3_mk_string_symbol(context, "arith.solver"), 6);
  Z3_params_set_uint(context, smt->solver_params, Z3_mk_string_symbol(context, "relevancy"), 2);
}

Z3_solver smt_solver_new(Smt *smt) {
  if (smt->abandoned)
    return NULL;
  Z3_solver solver = Z3_mk_solver(smt->solving);
  Z3_solver_inc_ref(smt->solving, solver);
  Z3_solver_set_params(smt->solving, solver, smt->solver_params);
  return solver;
}

void smt_solver_free(Smt *smt, Z3_solver solver) {
  if (solver && !smt->abandoned)
    Z3_solver_dec_ref(smt->solving, solver);
}

// Whether Z3 was interrupted. That stays in force until another query has run.
static bool end_watch(Smt *smt) {
  bool interrupted = watcher_end(smt->watcher);
  if (interrupted)
    Z3_solver_check(smt->solving, smt->meter);
  return interrupted;
}

static bool is_stopped(Smt *smt) {
  return smt_spent(smt) || smt->abandoned;
}

// Of what Z3 has copied from one context to the other, which fails only for want of memory.
static bool is_copied(Smt *smt, const void *copy) {
  if (!copy)
    budget_exhaust_memory(smt->budget);
  return copy;
}

static void assert_copy(Smt *smt, Z3_solver solver, Z3_ast formula) {
  if (is_stopped(smt) || !is_copied(smt, formula))
    return;
  watcher_begin(smt->watcher, pthread_self(), 0);
  Z3_solver_assert(smt->solving, solver, formula);
  end_watch(smt);
}

void smt_assert(Smt *smt, Z3_solver solver, Z3_ast formula) {
  if (!is_stopped(smt))
    assert_copy(smt, solver,
                smt->deputy ? Z3_translate(smt->context, formula, smt->solving) : formula);
}

static uint64_t read_meter(Smt *smt) {
  Z3_context context = smt->solving;
  Z3_stats stats = Z3_solver_get_statistics(context, smt->meter);
  if (!stats)
    return smt->done;
  Z3_stats_inc_ref(context, stats);
  uint64_t count = smt->done;
  for (unsigned i = 0; i < Z3_stats_size(context, stats); i++)
    if (g_str_equal(Z3_stats_get_key(context, stats, i), "rlimit count"))
      count = Z3_stats_is_uint(context, stats, i)
                  ? Z3_stats_get_uint_value(context, stats, i)
                  : (uint64_t)Z3_stats_get_double_value(context, stats, i);
  Z3_stats_dec_ref(context, stats);
  return count;
}

// False if the query may not start.
static bool begin_query(Smt *smt) {
  if (is_stopped(smt) || smt->allowed == 0)
    return false;
  // To Z3 a limit has 32 bits, and 0 is none.
  char limit[24];
  g_snprintf(limit, sizeof limit, "%" PRIu64, smt->allowed > UINT32_MAX ? 0 : smt->allowed);
  Z3_update_param_value(smt->solving, "rlimit", limit);
  smt->done = read_meter(smt);
  watcher_begin(smt->watcher, smt->deputy ? deputy_thread(smt->deputy) : pthread_self(),
                smt->allowed == SMT_ANY_WORK
                    ? 0
                    : GRACE_SECONDS + (double)smt->allowed / SLOWEST_WORK_PER_SECOND);
  return true;
}

static SmtAnswer end_query(Smt *smt, Z3_lbool outcome) {
  Z3_error_code error = Z3_get_error_code(smt->solving);
  if (end_watch(smt) && budget_state(smt->budget) == BUDGET_LEFT)
    smt->allowed = 0;
  if (error == Z3_MEMOUT_FAIL)
    budget_exhaust_memory(smt->budget);
  uint64_t before = smt->done;
  smt->done = read_meter(smt);
  if (smt->allowed != SMT_ANY_WORK)
    smt->allowed -= MIN(smt->allowed, smt->done - before);
  // An answer that comes after Z3 was told to stop is not believed.
  if (smt_spent(smt) || smt->allowed == 0 || error != Z3_OK || outcome == Z3_L_UNDEF)
    return SMT_UNKNOWN;
  return outcome == Z3_L_TRUE ? SMT_SAT : SMT_UNSAT;
}

// A solver that is stopped while it takes in its assertions forgets some of them (Z3 4.8.12), and
// then finds models that are none.
static void restart(Smt *smt, Z3_solver solver) {
  Z3_context context = smt->solving;
  assert(Z3_solver_get_num_scopes(context, solver) == 0);
  Z3_ast_vector assertions = Z3_solver_get_assertions(context, solver);
  Z3_ast_vector_inc_ref(context, assertions);
  Z3_solver_reset(context, solver);
  for (unsigned i = 0; i < Z3_ast_vector_size(context, assertions); i++)
    assert_copy(smt, solver, Z3_ast_vector_get(context, assertions, i));
  Z3_ast_vector_dec_ref(context, assertions);
}

static Z3_lbool check_by_deputy(Smt *smt, Z3_solver solver, const Z3_ast *assumptions,
                                size_t count) {
  forget_assumptions(smt);
  smt->assumed = Z3_mk_ast_vector(smt->context);
  Z3_ast_vector_inc_ref(smt->context, smt->assumed);
  for (size_t i = 0; i < count; i++)
    Z3_ast_vector_push(smt->context, smt->assumed, assumptions[i]);
  smt->assumed_copies = Z3_ast_vector_translate(smt->context, smt->assumed, smt->solving);
  Z3_lbool outcome = Z3_L_UNDEF;
  if (is_copied(smt, smt->assumed_copies)) {
    Z3_ast_vector_inc_ref(smt->solving, smt->assumed_copies);
    smt->abandoned = !deputy_check(smt->deputy, smt->budget, solver, smt->assumed_copies, &outcome);
  }
  return outcome;
}

static bool keep_found(Smt *smt, Z3_solver solver) {
  forget_found(smt);
  Z3_model found = Z3_solver_get_model(smt->solving, solver);
  if (!found)
    return false;
  Z3_model_inc_ref(smt->solving, found);
  smt->found = smt->deputy ? Z3_model_translate(smt->solving, found, smt->context) : found;
  if (is_copied(smt, smt->found))
    Z3_model_inc_ref(smt->context, smt->found);
  Z3_model_dec_ref(smt->solving, found);
  return smt->found;
}

SmtAnswer smt_check(Smt *smt, Z3_solver solver, const Z3_ast *assumptions, size_t count) {
  if (!begin_query(smt))
    return SMT_UNKNOWN;
  Z3_lbool outcome =
      smt->deputy ? check_by_deputy(smt, solver, assumptions, count)
                  : Z3_solver_check_assumptions(smt->solving, solver, (unsigned)count, assumptions);
  if (smt->abandoned) {
    watcher_end(smt->watcher);
    return SMT_UNKNOWN;
  }
  SmtAnswer answer = end_query(smt, outcome);
  if (smt_wants_work(smt))
    restart(smt, solver);
  return answer != SMT_SAT || keep_found(smt, solver) ? answer : SMT_UNKNOWN;
}

// Takes the set over. They are found by position, since a fresh constant that is copied to another
// context and back is not the one that it was.
static GHashTable *originals_of(const Smt *smt, GHashTable *copies) {
  GHashTable *originals = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; i < Z3_ast_vector_size(smt->context, smt->assumed); i++)
    if (g_hash_table_contains(copies, Z3_ast_vector_get(smt->solving, smt->assumed_copies, i)))
      g_hash_table_add(originals, Z3_ast_vector_get(smt->context, smt->assumed, i));
  g_hash_table_unref(copies);
  return originals;
}

GHashTable *smt_core(Smt *smt, Z3_solver solver) {
  Z3_context context = smt->solving;
  Z3_ast_vector core = Z3_solver_get_unsat_core(context, solver);
  if (!core)
    return NULL;
  Z3_ast_vector_inc_ref(context, core);
  GHashTable *used = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; i < Z3_ast_vector_size(context, core); i++)
    g_hash_table_add(used, Z3_ast_vector_get(context, core, i));
  Z3_ast_vector_dec_ref(context, core);
  return smt->deputy ? originals_of(smt, used) : used;
}

SmtAnswer smt_query(Smt *smt, Z3_fixedpoint engine, Z3_ast query) {
  assert(!smt->deputy);
  Z3_fixedpoint_set_params(smt->solving, engine, smt->engine_params);
  if (!begin_query(smt))
    return SMT_UNKNOWN;
  return end_query(smt, Z3_fixedpoint_query(smt->solving, engine, query));
}

bool smt_value(Smt *smt, Z3_ast ast, int64_t *value) {
  assert(smt->found);
  Z3_ast result = NULL;
  if (!Z3_model_eval(smt->context, smt->found, ast, true, &result))
    return false;
  if (!smt_is_formula(smt, result))
    return Z3_is_numeral_ast(smt->context, result) &&
           Z3_get_numeral_int64(smt->context, result, value);
  Z3_lbool truth = Z3_get_bool_value(smt->context, result);
  *value = truth == Z3_L_TRUE;
  return truth != Z3_L_UNDEF;
}
