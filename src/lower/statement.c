#include "lower/statement.h"

#include "lower/call.h"
#include "lower/expression.h"
#include "lower/loop.h"
#include "lower/mutation.h"
#include "lower/store.h"
#include "lower/text.h"

// Alternatives of which at most one runs.
typedef struct Branches {
  Fork fork;
  size_t mark;
  Term passes;
} Branches;

static Branches branches_start(Lowering *lw) {
  return (Branches){store_fork(lw), lw->hazards.count, TERM_TRUE};
}

// What has happened since the previous arm happens only under this condition.
static void end_arm(Lowering *lw, Branches *branches, Term condition, Term passes) {
  hazards_restrict(lw, branches->mark, condition);
  branches->mark = lw->hazards.count;
  branches->passes = term_and(lw->terms, branches->passes, implies(lw, condition, passes));
  store_end_arm(lw, &branches->fork, condition);
}

static Term branches_end(Lowering *lw, const Branches *branches) {
  store_merge(lw, &branches->fork);
  return branches->passes;
}

static Term lower_if(Lowering *lw, BranchList list) {
  Branches branches = branches_start(lw);
  Term undecided = TERM_TRUE;
  for (uint32_t i = 0; i < list.count; i++) {
    const IfBranch *branch = &list.items[i];
    Term condition = branch->condition
                         ? lower_truth_if(lw, branch->condition, undecided != TERM_FALSE)
                         : TERM_TRUE;
    hazards_restrict(lw, branches.mark, undecided);
    branches.mark = lw->hazards.count;
    Term taken = term_and(lw->terms, undecided, condition);
    end_arm(lw, &branches, taken, lower_block_if(lw, branch->body, taken != TERM_FALSE));
    undecided = term_and(lw->terms, undecided, term_not(lw->terms, condition));
  }
  return branches_end(lw, &branches);
}

static Term lower_for(Lowering *lw, const Stmt *stmt, uint32_t depth) {
  BinderList binders = stmt->loop.binders;
  if (depth == binders.count)
    return lower_block(lw, stmt->loop.body);
  Loop loop;
  loop_start(lw, &loop, &binders.items[depth], &binders.items[depth]);
  Junction rounds = junction_start(lw, TERM_AND);
  while (loop_next(lw, &loop)) {
    Branches branches = branches_start(lw);
    Term passes = lower_for(lw, stmt, depth + 1);
    if (loop.member != TERM_TRUE) {
      end_arm(lw, &branches, loop.member, passes);
      passes = branches_end(lw, &branches);
    }
    junction_add(lw, &rounds, passes);
  }
  return junction_end(lw, &rounds);
}

static Term call_proc(Lowering *lw, const Stmt *stmt, const Head *head, uint32_t choice) {
  Symbol *proc = head_symbol(head, choice);
  if (proc->kind != SYMBOL_PROC) {
    lowering_error(lw, head->expr->span, "'%s' is %s, and only a proc can be called as a statement",
                   proc->name, symbol_noun(proc));
    return TERM_TRUE;
  }
  uint32_t count = call_parameters(proc).count;
  Local *locals = lowering_new(lw, Local, count);
  if (!call_bind(lw, proc, stmt->expr, locals))
    return TERM_TRUE;
  if (proc->progress == PROGRESS_BUSY) {
    lowering_error(lw, stmt->expr->span, "'%s' calls itself", proc->name);
    lowering_hint(lw, "a proc cannot be recursive");
    return TERM_TRUE;
  }
  Context outer = lowering_switch(lw, proc->scope, lw->context.mode, lw->context.dead);
  lw->context.locals = count ? &locals[count - 1] : NULL;
  proc->progress = PROGRESS_BUSY;
  Term passes = lower_block(lw, proc->decl->action.body);
  proc->progress = PROGRESS_DONE;
  lw->context = outer;
  return passes;
}

static Term mutate_choice(Lowering *lw, const Stmt *stmt, const Head *head, uint32_t choice) {
  mutation_apply(lw, stmt, head, choice);
  return TERM_TRUE;
}

typedef Term ChoiceRunner(Lowering *lw, const Stmt *stmt, const Head *head, uint32_t choice);

static Term run_choices(Lowering *lw, const Stmt *stmt, const Head *head, ChoiceRunner *run) {
  if (head->count == 1)
    return run(lw, stmt, head, 0);
  Branches branches = branches_start(lw);
  for (uint32_t i = 0; i < head->count; i++) {
    Term passes = run(lw, stmt, head, i);
    end_arm(lw, &branches, head_condition(lw, head, i), passes);
  }
  return branches_end(lw, &branches);
}

static Term lower_effect(Lowering *lw, const Stmt *stmt) {
  if (mutation_is(lw, stmt)) {
    const Expr *target = mutation_target(lw, stmt);
    Head head = target ? find_head(lw, target) : (Head){0};
    return run_choices(lw, stmt, &head, mutate_choice);
  }
  const Expr *callee = stmt->expr->call.callee;
  Head head = find_head(lw, callee);
  if (head.named && head.expr == callee)
    return run_choices(lw, stmt, &head, call_proc);
  if (callee->kind == EXPR_NAME && !name_is_known(lw, callee->name)) {
    mutation_suggest(lw);
    report_unknown(lw, (Ident){callee->name, callee->span}, "proc");
  } else if (head.named || lower_expression(lw, head.expr, NULL).type) {
    lowering_error(lw, callee->span, "'%s' is not a proc", text_quote(lw, callee->span));
    if (callee->kind == EXPR_FIELD)
      lowering_hint(lw, "a queue is changed as in 'push(q, x);' and 'pop(q);'");
  }
  return TERM_TRUE;
}

Term lower_assertion(Lowering *lw, const Expr *expr) {
  Term holds = lower_truth(lw, expr);
  hazard_raise(lw, (Hazard){.condition = term_not(lw->terms, holds),
                            .span = expr->span,
                            .message = "the assertion is false"});
  return holds;
}

static Term lower_statement(Lowering *lw, const Stmt *stmt) {
  switch (stmt->kind) {
  case STMT_LET: {
    Value value = value_snapshot(lw, lower_expression(lw, stmt->let.value, NULL));
    Local *local = lowering_new(lw, Local, 1);
    lowering_bind(lw, local, stmt->let.name.name, value);
    local->from_let = true;
    return TERM_TRUE;
  }
  case STMT_IF:
    return lower_if(lw, stmt->branches);
  case STMT_FOR:
    return lower_for(lw, stmt, 0);
  case STMT_ASSERT:
    lower_assertion(lw, stmt->expr);
    return TERM_TRUE;
  case STMT_AWAIT:
    return lower_truth(lw, stmt->expr);
  default:
    return lower_effect(lw, stmt);
  }
}

Term lower_block(Lowering *lw, Block block) {
  const Local *outer = lw->context.locals;
  Junction steps = junction_start(lw, TERM_AND);
  for (uint32_t i = 0; i < block.count; i++) {
    lowering_enter(lw, block.items[i]->span);
    junction_add(lw, &steps, lower_statement(lw, block.items[i]));
    lowering_leave(lw);
  }
  lw->context.locals = outer;
  return junction_end(lw, &steps);
}

Term lower_block_if(Lowering *lw, Block block, bool reached) {
  if (reached)
    return lower_block(lw, block);
  if (block.count && sema_first_visit(&lw->sema, block.items[0])) {
    bool dead = lw->context.dead;
    Branches branches = branches_start(lw);
    lw->context.dead = true;
    end_arm(lw, &branches, TERM_FALSE, lower_block(lw, block));
    lw->context.dead = dead;
  }
  return TERM_TRUE;
}
