// A Z3 context under a Budget: its deadline, its memory and its interruption stop a query. Nothing
// here prints or exits. One thread at a time may use an Smt, and several may each have their own.
// Every Z3_ast lives as long as its Smt, and needs no reference counting.
#pragma once

#include "base/vector.h"
#include "model/range.h"

#include <glib.h>
#include <z3.h>

typedef struct Smt Smt;
typedef VECTOR(Z3_ast) AstVector;

typedef enum { SMT_UNSAT, SMT_SAT, SMT_UNKNOWN } SmtAnswer;

// NULL if the budget refuses. Free whatever was made with an Smt before the Smt itself.
Smt *smt_new(Budget *budget);

// For formulas so large that Z3 may be slow to notice that the time is up (see deputy.h). Each
// question costs a copy of its formulas. It cannot make an smt_query.
Smt *smt_new_large(Budget *budget);
void smt_free(Smt *smt);
Z3_context smt_context(const Smt *smt);
Budget *smt_budget(const Smt *smt);

// As budget_spent, with the memory that Z3 holds counted too. Z3 keeps one figure for all contexts.
bool smt_spent(Smt *smt);

// The queries from now on may do this much work between them, in units of Z3's `rlimit`: a few
// million to the second, and the same in every run, except that a query which is far slower than
// that is stopped by the processor's clock. There is no limit until the first call.
#define SMT_ANY_WORK UINT64_MAX
void smt_allow(Smt *smt, uint64_t work);

// What is left of that.
uint64_t smt_allowed(const Smt *smt);

// After SMT_UNKNOWN: true if more work might bring an answer, false if Z3 gave up or the budget is
// spent.
bool smt_wants_work(const Smt *smt);

// The work that all queries have done.
uint64_t smt_work_done(const Smt *smt);

// Tunes the solvers made from now on for a program's nonlinear arithmetic.
void smt_expect_products(Smt *smt);

// An incremental solver, for the functions here and not for Z3's own. It has no scopes: use
// assumptions. It may be asked again after its work has run out, but not after the budget has.
Z3_solver smt_solver_new(Smt *smt);
void smt_solver_free(Smt *smt, Z3_solver solver);

// Does nothing once the budget is spent.
void smt_assert(Smt *smt, Z3_solver solver, Z3_ast formula);

// Whether the assertions and the assumptions, which may be any formulas, can hold together. Always
// SMT_UNKNOWN once the budget is spent, so a formula whose building was refused decides nothing.
SmtAnswer smt_check(Smt *smt, Z3_solver solver, const Z3_ast *assumptions, size_t count);

// After SMT_UNSAT: the set of the assumptions that the solver used, which the caller frees. NULL if
// it cannot tell.
GHashTable *smt_core(Smt *smt, Z3_solver solver);

// As smt_check, for Z3_fixedpoint_query. The engine's parameters must set no limit of their own.
SmtAnswer smt_query(Smt *smt, Z3_fixedpoint engine, Z3_ast query);

// The value of a formula or a number in what the last smt_check to say SMT_SAT found. Truth is 0 or
// 1. False if the value is beyond 64 bits.
bool smt_value(Smt *smt, Z3_ast ast, int64_t *value);

bool smt_is_formula(Smt *smt, Z3_ast ast);

// These leave out what a constant decides, and never make an `and`, `or` or `+` of fewer than two.
Z3_ast smt_truth(Smt *smt, bool value);
Z3_ast smt_number(Smt *smt, int64_t value);
Z3_ast smt_not(Smt *smt, Z3_ast formula);
Z3_ast smt_and(Smt *smt, Z3_ast left, Z3_ast right);
Z3_ast smt_or(Smt *smt, Z3_ast left, Z3_ast right);
Z3_ast smt_implies(Smt *smt, Z3_ast premise, Z3_ast conclusion);
Z3_ast smt_plus(Smt *smt, Z3_ast left, Z3_ast right);
Z3_ast smt_if(Smt *smt, Z3_ast condition, Z3_ast then, Z3_ast otherwise);
Z3_ast smt_equal(Smt *smt, Z3_ast left, Z3_ast right);
Z3_ast smt_all(Smt *smt, const Z3_ast *formulas, size_t count);
Z3_ast smt_any(Smt *smt, const Z3_ast *formulas, size_t count);

// The number lies in the range.
Z3_ast smt_within(Smt *smt, Z3_ast number, Range range);
