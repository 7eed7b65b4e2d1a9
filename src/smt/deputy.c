#include "smt/deputy.h"

#include <glib.h>
#include <semaphore.h>

enum { WAIT_MICROSECONDS = 20000, WAITS_OF_GRACE = 5 };

// It is counted, since its thread may outlive the caller and the budget.
struct Deputy {
  Z3_context context;
  pthread_t thread;
  sem_t asked, answered;
  atomic_bool dismissed;
  Z3_solver solver;
  Z3_ast_vector assumptions;
  Z3_lbool outcome;
};

static Z3_lbool check(const Deputy *deputy) {
  unsigned count = Z3_ast_vector_size(deputy->context, deputy->assumptions);
  Z3_ast *assumptions = g_new(Z3_ast, count);
  for (unsigned i = 0; i < count; i++)
    assumptions[i] = Z3_ast_vector_get(deputy->context, deputy->assumptions, i);
  Z3_lbool outcome =
      Z3_solver_check_assumptions(deputy->context, deputy->solver, count, assumptions);
  g_free(assumptions);
  return outcome;
}

static void *serve(void *data) {
  Deputy *deputy = data;
  for (;;) {
    if (sem_wait(&deputy->asked) != 0)
      continue;
    if (atomic_load(&deputy->dismissed))
      break;
    deputy->outcome = check(deputy);
    sem_post(&deputy->answered);
  }
  Z3_del_context(deputy->context);
  g_atomic_rc_box_release(deputy);
  return NULL;
}

Deputy *deputy_new(Z3_context context) {
  Deputy *deputy = g_atomic_rc_box_new0(Deputy);
  deputy->context = context;
  sem_init(&deputy->asked, 0, 0);
  sem_init(&deputy->answered, 0, 0);
  if (pthread_create(&deputy->thread, NULL, serve, deputy) == 0)
    return g_atomic_rc_box_acquire(deputy);
  g_atomic_rc_box_release(deputy);
  return NULL;
}

pthread_t deputy_thread(const Deputy *deputy) {
  return deputy->thread;
}

// Sets the end of the next wait, if there is to be one. Memory that has run out is no reason to
// leave, since it comes back only when Z3 is done.
static bool waits_on(Budget *budget, unsigned *overdue, struct timespec *until) {
  int64_t next = g_get_real_time() + WAIT_MICROSECONDS;
  *until = (struct timespec){next / G_USEC_PER_SEC, next % G_USEC_PER_SEC * 1000};
  *overdue += budget_spent(budget) && budget_state(budget) != BUDGET_MEMORY;
  return *overdue <= WAITS_OF_GRACE;
}

bool deputy_check(Deputy *deputy, Budget *budget, Z3_solver solver, Z3_ast_vector assumptions,
                  Z3_lbool *outcome) {
  deputy->solver = solver;
  deputy->assumptions = assumptions;
  sem_post(&deputy->asked);
  struct timespec until;
  for (unsigned overdue = 0; waits_on(budget, &overdue, &until);)
    if (sem_timedwait(&deputy->answered, &until) == 0) {
      *outcome = deputy->outcome;
      return true;
    }
  return false;
}

void deputy_free(Deputy *deputy, Budget *budget) {
  pthread_t thread = deputy->thread;
  Z3_interrupt(deputy->context); // a check that was left may have begun too late to be told
  atomic_store(&deputy->dismissed, true);
  sem_post(&deputy->asked);
  g_atomic_rc_box_release(deputy);
  struct timespec until;
  for (unsigned overdue = 0; waits_on(budget, &overdue, &until);)
    if (pthread_timedjoin_np(thread, NULL, &until) == 0)
      return;
  pthread_detach(thread);
}
