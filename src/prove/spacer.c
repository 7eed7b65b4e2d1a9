#include "prove/spacer.h"

#include "base/apart.h"
#include "prove/confirm.h"
#include "smt/decode.h"

typedef struct SpacerJob {
  const Goal *goal;
  uint64_t work;
  bool tuned;
} SpacerJob;

// The first byte of the child's reply. After REPLY_SAFE comes the invariant, as SMT-LIB.
enum { REPLY_GAVE_UP, REPLY_SAFE, REPLY_UNSAFE, REPLY_WANTS_WORK, REPLY_WANTS_MEMORY };

// The goal as three Horn clauses: the initial states are `reached`, so are the successors of those
// that are, and one that is outside the goal makes `failure` true.
typedef struct HornSystem {
  Smt *smt;
  Z3_context context;
  Z3_fixedpoint engine;
  uint32_t slots;
  SmtFrame *before, *after;
  Z3_func_decl reached;
  Z3_ast failure;
} HornSystem;

static const struct {
  const char *name;
  bool value, is_tuning;
} SETTINGS[] = {
    // These rewritings would rename or remove `reached`, whose lemmas are the invariant.
    {"xform.slice", false, false},
    {"xform.inline_linear", false, false},
    {"xform.inline_eager", false, false},
    {"xform.subsumption_checker", false, false},
    {"xform.compress_unbound", false, false},
    // Else `x := x + y; y := y + 1` gives the lemmas x + k * y >= 0 for ever, and never y >= 0.
    {"spacer.iuc.split_farkas_literals", true, true},
    // Most of a step says that slots stay equal, and propagating that costs more than it saves.
    {"spacer.eq_prop", false, true},
};

static void choose_spacer(const HornSystem *horn, bool tuned) {
  Z3_context context = horn->context;
  Z3_params params = Z3_mk_params(context);
  Z3_params_inc_ref(context, params);
  Z3_params_set_symbol(context, params, Z3_mk_string_symbol(context, "engine"),
                       Z3_mk_string_symbol(context, "spacer"));
  for (size_t i = 0; i < G_N_ELEMENTS(SETTINGS); i++)
    if (tuned || !SETTINGS[i].is_tuning)
      Z3_params_set_bool(context, params, Z3_mk_string_symbol(context, SETTINGS[i].name),
                         SETTINGS[i].value);
  Z3_fixedpoint_set_params(context, horn->engine, params);
  Z3_params_dec_ref(context, params);
}

static Z3_func_decl declare(const HornSystem *horn, const char *name, const Z3_sort *sorts,
                            uint32_t count) {
  Z3_context context = horn->context;
  Z3_func_decl relation = Z3_mk_func_decl(context, Z3_mk_string_symbol(context, name), count, sorts,
                                          Z3_mk_bool_sort(context));
  Z3_fixedpoint_register_relation(context, horn->engine, relation);
  return relation;
}

static bool declare_relations(HornSystem *horn) {
  Budget *budget = smt_budget(horn->smt);
  Z3_sort *sorts = (Z3_sort *)budget_alloc(budget, horn->slots + 1, sizeof(Z3_sort));
  if (!sorts)
    return false;
  for (uint32_t slot = 0; slot < horn->slots; slot++)
    sorts[slot] = Z3_get_sort(horn->context, frame_variables(horn->before)[slot]);
  horn->reached = declare(horn, "$reached", sorts, horn->slots);
  horn->failure = Z3_mk_app(horn->context, declare(horn, "$failure", NULL, 0), 0, NULL);
  budget_free(budget, (void *)sorts);
  return true;
}

static Z3_ast is_reached(const HornSystem *horn, const SmtFrame *frame) {
  return Z3_mk_app(horn->context, horn->reached, horn->slots, frame_variables(frame));
}

// For all values of both frames and the relation's locals, it and the premise imply the head.
static bool add_clause(const HornSystem *horn, Z3_ast premise, Relation relation, Z3_ast head) {
  Z3_context context = horn->context;
  Budget *budget = smt_budget(horn->smt);
  uint32_t count = 2 * horn->slots + relation.local_count;
  Z3_app *bound = (Z3_app *)budget_alloc(budget, count + 1, sizeof(Z3_app));
  if (!bound)
    return false;
  for (uint32_t i = 0; i < count; i++)
    bound[i] = Z3_to_app(context, i < 2 * horn->slots
                                      ? frame_variables(i % 2 ? horn->after : horn->before)[i / 2]
                                      : relation.locals[i - 2 * horn->slots]);
  Z3_ast clause = Z3_mk_implies(context, smt_and(horn->smt, premise, relation.formula), head);
  if (count)
    clause = Z3_mk_forall_const(context, 0, count, bound, 0, NULL, clause);
  Z3_fixedpoint_add_rule(context, horn->engine, clause, NULL);
  bool added = Z3_get_error_code(context) == Z3_OK;
  budget_free(budget, (void *)bound);
  return added;
}

static bool add_clauses(const HornSystem *horn, Unroller *unroller, const Goal *goal) {
  Smt *smt = horn->smt;
  Z3_ast before = confirm_premises(horn->before, goal);
  Z3_ast source = smt_and(smt, is_reached(horn, horn->before), before);
  Relation bad = {.formula = smt_not(smt, frame_truth(horn->before, goal->term))};
  return add_clause(horn, before, unroll_initial(unroller), is_reached(horn, horn->before)) &&
         add_clause(horn, smt_and(smt, source, confirm_premises(horn->after, goal)),
                    unroll_step(unroller, 0), is_reached(horn, horn->after)) &&
         add_clause(horn, source, bad, horn->failure);
}

// Spacer's lemmas of level -1 are those that hold at every depth.
static void reply_with_invariant(const HornSystem *horn, GString *reply) {
  Z3_context context = horn->context;
  Z3_ast lemmas = Z3_fixedpoint_get_cover_delta(context, horn->engine, -1, horn->reached);
  if (lemmas)
    lemmas = Z3_substitute_vars(context, lemmas, horn->slots, frame_variables(horn->before));
  if (lemmas)
    g_string_printf(reply, "%c(assert %s)", REPLY_SAFE, Z3_ast_to_string(context, lemmas));
}

static void solve(Unroller *unroller, const SpacerJob *job, GString *reply) {
  Encoder *encoder = unroller_encoder(unroller);
  Smt *smt = encoder_smt(encoder);
  HornSystem horn = {.smt = smt,
                     .context = smt_context(smt),
                     .engine = Z3_mk_fixedpoint(smt_context(smt)),
                     .slots = model_slot_count(job->goal->model)};
  Z3_fixedpoint_inc_ref(horn.context, horn.engine);
  choose_spacer(&horn, job->tuned);
  horn.before = encoder_frame(encoder, 0);
  horn.after = encoder_frame(encoder, 1);
  if (!horn.before || !horn.after || !declare_relations(&horn) ||
      !add_clauses(&horn, unroller, job->goal))
    return;
  smt_allow(smt, job->work);
  SmtAnswer answer = smt_query(smt, horn.engine, horn.failure);
  if (answer == SMT_UNSAT)
    reply_with_invariant(&horn, reply);
  else if (answer == SMT_SAT || smt_wants_work(smt))
    g_string_append_c(reply, answer == SMT_SAT ? REPLY_UNSAFE : REPLY_WANTS_WORK);
}

// The parent's Smt is of no use here, as its thread is not copied. The process's end frees all.
static void run_job(const void *data, GString *reply) {
  const SpacerJob *job = data;
  Model *model = job->goal->model;
  Smt *smt = smt_new(model->budget);
  Encoder *encoder = smt ? encoder_new(smt, model) : NULL;
  Unroller *unroller = encoder ? unroller_new(encoder) : NULL;
  if (unroller)
    solve(unroller, job, reply);
  if (budget_state(model->budget) == BUDGET_MEMORY)
    g_string_printf(reply, "%c", REPLY_WANTS_MEMORY);
}

SmtAnswer spacer_ask(Encoder *encoder, const Goal *goal, Term *invariant) {
  Smt *smt = encoder_smt(encoder);
  Budget *budget = smt_budget(smt);
  SpacerJob job = {goal, smt_allowed(smt), .tuned = true};
  g_autofree char *reply = apart_run(budget, run_job, &job);
  if (!reply && !budget_spent(budget)) {
    job.tuned = false; // other settings take another course, which is unlikely to fail as well
    reply = apart_run(budget, run_job, &job);
  }
  // The child may have seen the deadline pass before this process has.
  switch (!budget_spent(budget) && reply ? *reply : REPLY_GAVE_UP) {
  case REPLY_SAFE:
    return decode_script(encoder, reply + 1, invariant) ? SMT_UNSAT : SMT_UNKNOWN;
  case REPLY_UNSAFE:
    return SMT_SAT;
  case REPLY_WANTS_WORK:
    smt_allow(smt, 0);
    return SMT_UNKNOWN;
  case REPLY_WANTS_MEMORY:
    budget_exhaust_memory(budget);
    return SMT_UNKNOWN;
  default:
    return SMT_UNKNOWN;
  }
}
