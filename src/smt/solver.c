#include "smt/solver.h"

#include "smt/watcher.h"

#include <assert.h>
#include <inttypes.h>

// Z3 counts too little work where numbers grow huge, as in nonlinear arithmetic. So a query's work
// has also run out once it has had the processor for this long, ten times what is usual.
enum { SLOWEST_WORK_PER_SECOND = 400000, GRACE_SECONDS = 1 };

struct Smt {
  Budget *budget;
  Z3_context context;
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

static void open_context(Smt *smt) {
  Z3_config config = Z3_mk_config();
  Z3_context context = smt->context = Z3_mk_context(config);
  Z3_del_config(config);
  Z3_set_error_handler(context, NULL); // Z3's own would exit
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

Smt *smt_new(Budget *budget) {
  Smt *smt = budget_alloc(budget, 1, sizeof *smt);
  if (!smt)
    return NULL;
  *smt = (Smt){.budget = budget, .allowed = SMT_ANY_WORK};
  open_context(smt);
  smt->watcher = watcher_new(budget, smt->context);
  if (smt->watcher)
    return smt;
  smt_free(smt);
  return NULL;
}

static void forget_found(Smt *smt) {
  if (smt->found)
    Z3_model_dec_ref(smt->context, smt->found);
  smt->found = NULL;
}

void smt_free(Smt *smt) {
  if (!smt)
    return;
  watcher_free(smt->watcher);
  forget_found(smt);
  smt_solver_free(smt, smt->meter);
  Z3_params_dec_ref(smt->context, smt->solver_params);
  Z3_params_dec_ref(smt->context, smt->engine_params);
  watcher_delete_context(smt->budget, smt->context);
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
  Z3_context context = smt->context;
  Z3_params_set_uint(context, smt->solver_params, Z3_mk_string_symbol(context, "arith.solver"), 6);
  Z3_params_set_uint(context, smt->solver_params, Z3_mk_string_symbol(context, "relevancy"), 2);
}

Z3_solver smt_solver_new(Smt *smt) {
  Z3_solver solver = Z3_mk_solver(smt->context);
  Z3_solver_inc_ref(smt->context, solver);
  Z3_solver_set_params(smt->context, solver, smt->solver_params);
  return solver;
}

void smt_solver_free(Smt *smt, Z3_solver solver) {
  if (solver)
    Z3_solver_dec_ref(smt->context, solver);
}

// Whether Z3 was interrupted. That stays in force until another query has run.
static bool end_watch(Smt *smt) {
  bool interrupted = watcher_end(smt->watcher);
  if (interrupted)
    Z3_solver_check(smt->context, smt->meter);
  return interrupted;
}

void smt_assert(Smt *smt, Z3_solver solver, Z3_ast formula) {
  if (smt_spent(smt))
    return;
  watcher_begin(smt->watcher, 0);
  Z3_solver_assert(smt->context, solver, formula);
  end_watch(smt);
}

static uint64_t read_meter(Smt *smt) {
  Z3_context context = smt->context;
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
  if (smt_spent(smt) || smt->allowed == 0)
    return false;
  // To Z3 a limit has 32 bits, and 0 is none.
  char limit[24];
  g_snprintf(limit, sizeof limit, "%" PRIu64, smt->allowed > UINT32_MAX ? 0 : smt->allowed);
  Z3_update_param_value(smt->context, "rlimit", limit);
  smt->done = read_meter(smt);
  watcher_begin(smt->watcher, smt->allowed == SMT_ANY_WORK
                                  ? 0
                                  : GRACE_SECONDS + (double)smt->allowed / SLOWEST_WORK_PER_SECOND);
  return true;
}

static SmtAnswer end_query(Smt *smt, Z3_lbool outcome) {
  Z3_error_code error = Z3_get_error_code(smt->context);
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
  Z3_context context = smt->context;
  assert(Z3_solver_get_num_scopes(context, solver) == 0);
  Z3_ast_vector assertions = Z3_solver_get_assertions(context, solver);
  Z3_ast_vector_inc_ref(context, assertions);
  Z3_solver_reset(context, solver);
  for (unsigned i = 0; i < Z3_ast_vector_size(context, assertions); i++)
    smt_assert(smt, solver, Z3_ast_vector_get(context, assertions, i));
  Z3_ast_vector_dec_ref(context, assertions);
}

SmtAnswer smt_check(Smt *smt, Z3_solver solver, const Z3_ast *assumptions, size_t count) {
  if (!begin_query(smt))
    return SMT_UNKNOWN;
  SmtAnswer answer = end_query(
      smt, Z3_solver_check_assumptions(smt->context, solver, (unsigned)count, assumptions));
  if (smt_wants_work(smt))
    restart(smt, solver);
  if (answer != SMT_SAT)
    return answer;
  forget_found(smt);
  smt->found = Z3_solver_get_model(smt->context, solver);
  if (!smt->found)
    return SMT_UNKNOWN;
  Z3_model_inc_ref(smt->context, smt->found);
  return SMT_SAT;
}

GHashTable *smt_core(Smt *smt, Z3_solver solver) {
  Z3_context context = smt->context;
  Z3_ast_vector core = Z3_solver_get_unsat_core(context, solver);
  if (!core)
    return NULL;
  Z3_ast_vector_inc_ref(context, core);
  GHashTable *used = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; i < Z3_ast_vector_size(context, core); i++)
    g_hash_table_add(used, Z3_ast_vector_get(context, core, i));
  Z3_ast_vector_dec_ref(context, core);
  return used;
}

SmtAnswer smt_query(Smt *smt, Z3_fixedpoint engine, Z3_ast query) {
  Z3_fixedpoint_set_params(smt->context, engine, smt->engine_params);
  if (!begin_query(smt))
    return SMT_UNKNOWN;
  return end_query(smt, Z3_fixedpoint_query(smt->context, engine, query));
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
