#include "lower/lower.h"

#include "lower/call.h"
#include "lower/claim.h"
#include "lower/expression.h"
#include "lower/group.h"
#include "lower/kripke.h"
#include "lower/petri.h"
#include "lower/program.h"
#include "lower/program_ranges.h"
#include "lower/resolve.h"
#include "lower/statement.h"
#include "lower/store.h"
#include "lower/system.h"
#include "model/stepper.h"

static void declare_globals(Lowering *lw) {
  lw->globals = scope_new(&lw->sema, NULL);
  const Catalogue *catalogue = &lw->program->catalogue;
  scope_declare(&lw->sema, lw->globals,
                (DeclList){catalogue->globals.items, (uint32_t)catalogue->globals.count});
  resolve_scope(lw, lw->globals);
}

static void check_definition(Lowering *lw, Symbol *symbol) {
  lowering_switch(lw, symbol->scope, symbol->kind == SYMBOL_PROC ? MODE_ACTION : MODE_PROPERTY,
                  true);
  uint32_t count = call_parameters(symbol).count;
  if (symbol->kind == SYMBOL_FORMULA) {
    claim_lower(lw, call_enter_formula(lw, symbol, NULL));
    return;
  }
  Local *locals = lowering_new(lw, Local, count);
  call_bind(lw, symbol, NULL, locals);
  lw->context.locals = count ? &locals[count - 1] : NULL;
  symbol->progress = PROGRESS_BUSY;
  if (symbol->kind == SYMBOL_DEF)
    lower_expression(lw, symbol->decl->definition.value, NULL);
  else
    lower_block(lw, symbol->decl->action.body);
  symbol->progress = PROGRESS_DONE;
  store_finish(lw, NULL);
}

// Looks for mistakes in the definitions that nothing has used.
static void check_unused(Lowering *lw, Symbol *group, void *unused) {
  for (Symbol *symbol = group->inner->first; symbol; symbol = symbol->next) {
    group_each(lw, symbol, check_unused, unused);
    if (symbol->kind >= SYMBOL_DEF && symbol->kind <= SYMBOL_PROC &&
        symbol->progress == PROGRESS_NONE && sema_first_visit(&lw->sema, symbol->decl))
      check_definition(lw, symbol);
    lw->hazards.count = 0;
  }
}

static void require_start(Lowering *lw) {
  const Action *start = &lw->model->start;
  if (!lowering_is_sound(lw) || start->guard == TERM_TRUE)
    return;
  bool never = start->guard == TERM_FALSE && !start->errors.count;
  if (never || (lowering_has_finite_start(lw) &&
                stepper_first_start(lowering_stepper(lw)) == STEP_DISABLED)) {
    lowering_error(lw, start->span, "'%s' has no initial state", lw->model->name);
    lowering_hint(lw, "an 'await' here blocks every start");
  }
}

static void lower_declared(Lowering *lw, const Decl *decl) {
  lw->model->span = decl->name.span;
  lw->root = group_open_model(lw, decl, NULL);
  sema_need(&lw->sema, lw->root);
  (decl->kind == DECL_KRIPKE   ? kripke_lower
   : decl->kind == DECL_NET    ? petri_lower
   : decl->kind == DECL_SYSTEM ? system_lower
                               : program_lower)(lw);
  require_start(lw);
  lw->runnable = lowering_is_sound(lw);
}

static void run(Lowering *lw, const LowerJob *job) {
  lw->checking_only = job->checking_only;
  declare_globals(lw);
  if (job->decl) {
    lower_declared(lw, job->decl);
  } else {
    lw->root = scope_new(&lw->sema, lw->globals);
    petri_lower_file(lw, job->pnml, job->selection.formula_count);
  }
  if (job->probe)
    probe_lower(lw, job->selection.formulas[0], job->probe);
  else
    properties_lower(lw, &job->selection);
  check_unused(lw, &(Symbol){.kind = SYMBOL_GROUP, .inner = lw->root}, NULL);
  check_unused(lw, &(Symbol){.kind = SYMBOL_GROUP, .inner = lw->globals}, NULL);
}

static bool completes(Lowering *lw, const LowerJob *job) {
  if (setjmp(lw->sema.exit))
    return false;
  run(lw, job);
  return true;
}

static Status lower_once(const LowerJob *job, const Range *local_ranges, Budget *budget,
                         Diagnostics *diagnostics, Model **model) {
  const Decl *decl = job->decl;
  ModelKind kind = !decl || decl->kind == DECL_NET ? MODEL_NET
                   : decl->kind == DECL_KRIPKE     ? MODEL_KRIPKE
                   : decl->kind == DECL_SYSTEM     ? MODEL_SYSTEM
                                                   : MODEL_PROGRAM;
  *model = model_new(budget, decl ? decl->name.name : "", kind);
  if (!*model)
    return STATUS_EXHAUSTED;
  (*model)->has_instances = job->program->with_instances;
  Lowering lw;
  lowering_init(&lw, job->program, *model, diagnostics);
  lw.local_ranges = local_ranges;
  bool complete = completes(&lw, job) && budget_state(budget) == BUDGET_LEFT;
  Status status = lw.sema.failed && diagnostics_count(diagnostics) ? STATUS_BAD_INPUT
                  : complete                                       ? STATUS_OK
                                                                   : STATUS_EXHAUSTED;
  lowering_clear(&lw);
  if (status != STATUS_OK || job->checking_only) {
    model_free(*model);
    *model = NULL;
  }
  return status;
}

// Terms are folded by their slots' ranges, and the ranges of a program's locals follow from its
// terms. So a program is lowered twice, first with locals that have no bounds.
Status lower_model(const LowerJob *job, Budget *budget, Diagnostics *diagnostics, Model **model) {
  if (!job->decl || job->decl->kind != DECL_PROGRAM || job->checking_only)
    return lower_once(job, NULL, budget, diagnostics, model);
  Status status = lower_once(&(LowerJob){.program = job->program, .decl = job->decl}, NULL, budget,
                             diagnostics, model);
  if (status != STATUS_OK)
    return status;
  Range *ranges = program_ranges(*model);
  model_free(*model);
  *model = NULL;
  status = ranges ? lower_once(job, ranges, budget, diagnostics, model) : STATUS_EXHAUSTED;
  budget_free(budget, ranges);
  return status;
}
