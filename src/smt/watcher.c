#include "smt/watcher.h"

#include <glib.h>
#include <time.h>

enum { WATCH_MICROSECONDS = 10000 };

struct Watcher {
  Budget *budget;
  Z3_context context;
  pthread_t thread;
  pthread_mutex_t lock; // of all that follows
  pthread_cond_t closing;
  bool watching, interrupted, closed;
  clockid_t clock; // of the watched thread
  double deadline; // on that clock; 0: none
};

bool watcher_budget_spent(Budget *budget) {
  if (atomic_load(&budget->used) + Z3_get_estimated_alloc_size() > budget->limit)
    budget_exhaust_memory(budget);
  return budget_spent(budget);
}

static double seconds_on(clockid_t clock) {
  struct timespec now = {0};
  clock_gettime(clock, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static bool must_stop(const Watcher *watcher) {
  return watcher_budget_spent(watcher->budget) ||
         (watcher->deadline > 0 && seconds_on(watcher->clock) >= watcher->deadline);
}

static void *watch(void *data) {
  Watcher *watcher = data;
  pthread_mutex_lock(&watcher->lock);
  while (!watcher->closed) {
    if (watcher->watching && must_stop(watcher)) {
      watcher->interrupted = true;
      Z3_interrupt(watcher->context);
    }
    int64_t next = g_get_real_time() + WATCH_MICROSECONDS;
    pthread_cond_timedwait(&watcher->closing, &watcher->lock,
                           &(struct timespec){next / G_USEC_PER_SEC, next % G_USEC_PER_SEC * 1000});
  }
  pthread_mutex_unlock(&watcher->lock);
  return NULL;
}

Watcher *watcher_new(Budget *budget, Z3_context context) {
  Watcher *watcher = budget_alloc(budget, 1, sizeof *watcher);
  if (!watcher)
    return NULL;
  *watcher = (Watcher){.budget = budget,
                       .context = context,
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .closing = PTHREAD_COND_INITIALIZER};
  if (pthread_create(&watcher->thread, NULL, watch, watcher) == 0)
    return watcher;
  budget_exhaust_memory(budget);
  budget_free(budget, watcher);
  return NULL;
}

void watcher_free(Watcher *watcher) {
  if (!watcher)
    return;
  pthread_mutex_lock(&watcher->lock);
  watcher->closed = true;
  pthread_cond_signal(&watcher->closing);
  pthread_mutex_unlock(&watcher->lock);
  pthread_join(watcher->thread, NULL);
  budget_free(watcher->budget, watcher);
}

void watcher_begin(Watcher *watcher, pthread_t worker, double seconds) {
  pthread_mutex_lock(&watcher->lock);
  watcher->watching = true;
  watcher->interrupted = false;
  pthread_getcpuclockid(worker, &watcher->clock);
  watcher->deadline = seconds > 0 ? seconds_on(watcher->clock) + seconds : 0;
  pthread_mutex_unlock(&watcher->lock);
}

bool watcher_end(Watcher *watcher) {
  pthread_mutex_lock(&watcher->lock);
  watcher->watching = false;
  bool interrupted = watcher->interrupted;
  pthread_mutex_unlock(&watcher->lock);
  return interrupted;
}
