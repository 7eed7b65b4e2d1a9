// A thread that makes calls on a Z3 context, so that the caller can stop waiting. On a large
// problem Z3 can go for many seconds without noticing an interruption, and deleting a context never
// does.
#pragma once

#include "base/budget.h"

#include <pthread.h>
#include <z3.h>

typedef struct Deputy Deputy;

// It takes the context over, though the caller may use that between checks. NULL, with the context
// left alone, if there is no thread to be had.
Deputy *deputy_new(Z3_context context);
pthread_t deputy_thread(const Deputy *deputy);

// Z3_solver_check_assumptions. False if the time ran out, or the run was interrupted, and Z3 did
// not stop soon after. The context is then still in use, and only deputy_free may be called.
bool deputy_check(Deputy *deputy, Budget *budget, Z3_solver solver, Z3_ast_vector assumptions,
                  Z3_lbool *outcome);

// Deletes the context, and waits for that no longer than a check would.
void deputy_free(Deputy *deputy, Budget *budget);
