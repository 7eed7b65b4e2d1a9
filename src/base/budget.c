#include "base/budget.h"

#include "base/machine.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

// Each block is preceded by one cache line that holds its size.
enum { HEADER = 64, HUGE_PAGE = 2 << 20 };

void budget_set_limit(Budget *budget, size_t bytes) {
  budget->limit = bytes ? bytes : machine_memory() / 100 * 85;
}

void budget_init(Budget *budget, size_t bytes, double seconds) {
  budget->parent = NULL;
  budget_set_limit(budget, bytes);
  atomic_init(&budget->used, 0);
  atomic_init(&budget->state, BUDGET_LEFT);
  atomic_init(&budget->failure_countdown, 0);
  budget_renew(budget, seconds);
}

void budget_init_within(Budget *budget, Budget *parent, size_t bytes) {
  budget_init(budget, MAX(bytes, 1), 0);
  budget->parent = parent;
  budget_follow(budget);
}

void budget_follow(Budget *budget) {
  budget->deadline = budget->parent->deadline;
}

void budget_renew(Budget *budget, double seconds) {
  budget->deadline =
      seconds > 0 ? g_get_monotonic_time() + (int64_t)(MIN(seconds, 1e12) * G_USEC_PER_SEC) : 0;
  budget->held_back = 0;
  atomic_store(&budget->spoiled, false);
  atomic_store(&budget->state, BUDGET_LEFT);
}

static void replace_state(Budget *budget, int from, int to) {
  atomic_compare_exchange_strong(&budget->state, &from, to);
}

static void lift(Budget *budget, int obstacle) {
  replace_state(budget, obstacle, atomic_load(&budget->spoiled) ? BUDGET_MEMORY : BUDGET_LEFT);
}

void budget_interrupt(Budget *budget) {
  atomic_store(&budget->state, BUDGET_INTERRUPTED);
}

BudgetState budget_state(const Budget *budget) {
  if (budget->parent && budget_state(budget->parent) == BUDGET_INTERRUPTED)
    return BUDGET_INTERRUPTED;
  return (BudgetState)atomic_load_explicit(&budget->state, memory_order_relaxed);
}

bool budget_spent(Budget *budget) {
  if (budget->deadline && g_get_monotonic_time() >= budget->deadline)
    replace_state(budget, BUDGET_LEFT, BUDGET_TIME);
  return budget_state(budget) != BUDGET_LEFT;
}

void budget_hold_back_time(Budget *budget) {
  int64_t share = MAX(budget->deadline - g_get_monotonic_time(), 0) / 10;
  budget->deadline -= share;
  budget->held_back += share;
}

void budget_release_time(Budget *budget) {
  if (budget->held_back)
    lift(budget, BUDGET_TIME);
  budget->deadline += budget->held_back;
  budget->held_back = 0;
}

const char *budget_obstacle(const Budget *budget) {
  if (budget_state(budget) == BUDGET_INTERRUPTED)
    return "the run was interrupted";
  return budget_state(budget) == BUDGET_TIME ? "the time ran out" : "the memory ran out";
}

void budget_recover_memory(Budget *budget) {
  lift(budget, BUDGET_MEMORY);
}

void budget_start_afresh(Budget *budget) {
  atomic_store(&budget->spoiled, false);
  budget_recover_memory(budget);
}

void budget_exhaust_memory(Budget *budget) {
  replace_state(budget, BUDGET_LEFT, BUDGET_MEMORY);
}

void budget_spoil(Budget *budget) {
  atomic_store(&budget->spoiled, true);
  budget_exhaust_memory(budget);
}

static void *refuse(Budget *budget) {
  budget_exhaust_memory(budget);
  return NULL;
}

static bool is_mapped(size_t payload) {
  return payload >= HUGE_PAGE / 2;
}

static size_t footprint(size_t payload) {
  size_t unit = is_mapped(payload) ? HUGE_PAGE : HEADER;
  return (payload + HEADER + unit - 1) / unit * unit;
}

static size_t payload_of(const void *block) {
  return *(const size_t *)((const char *)block - HEADER);
}

static void refund(Budget *budget, size_t bytes) {
  for (; budget; budget = budget->parent)
    atomic_fetch_sub(&budget->used, bytes);
}

static bool charge(Budget *budget, size_t bytes) {
  if (atomic_load_explicit(&budget->failure_countdown, memory_order_relaxed) > 0 &&
      atomic_fetch_sub(&budget->failure_countdown, 1) == 1)
    return false;
  if (atomic_fetch_add(&budget->used, bytes) + bytes <= budget->limit &&
      (!budget->parent || charge(budget->parent, bytes)))
    return true;
  atomic_fetch_sub(&budget->used, bytes);
  return false;
}

static bool multiply(size_t count, size_t size, size_t *payload) {
  return !__builtin_mul_overflow(count, size, payload) && *payload < SIZE_MAX / 4;
}

// Turns what the system returned for a charge of `charged` bytes into a block.
static void *settle(Budget *budget, void *start, size_t payload, size_t charged) {
  if (!start || start == MAP_FAILED) {
    refund(budget, charged);
    return refuse(budget);
  }
  if (is_mapped(payload))
    madvise(start, footprint(payload), MADV_HUGEPAGE);
  *(size_t *)start = payload;
  return (char *)start + HEADER;
}

void *budget_alloc(Budget *budget, size_t count, size_t size) {
  size_t payload = 0;
  if (!multiply(count, size, &payload) || !charge(budget, footprint(payload)))
    return refuse(budget);
  size_t bytes = footprint(payload);
  if (is_mapped(payload))
    return settle(budget,
                  mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
                  payload, bytes);
  void *start = aligned_alloc(HEADER, bytes);
  return settle(budget, start ? memset(start, 0, bytes) : NULL, payload, bytes);
}

void *budget_resize(Budget *budget, void *block, size_t count, size_t size) {
  size_t old = block ? payload_of(block) : 0;
  size_t payload = 0;
  if (!multiply(count, size, &payload))
    return refuse(budget);
  if (is_mapped(old) && payload >= old) {
    size_t more = footprint(payload) - footprint(old);
    if (!charge(budget, more))
      return refuse(budget);
    return settle(
        budget, mremap((char *)block - HEADER, footprint(old), footprint(payload), MREMAP_MAYMOVE),
        payload, more);
  }
  void *fresh = budget_alloc(budget, count, size);
  if (fresh && block) {
    memcpy(fresh, block, MIN(old, payload));
    budget_free(budget, block);
  }
  return fresh;
}

void budget_look_ahead(void *block, size_t first, size_t end, unsigned lead) {
  for (size_t page = first / HUGE_PAGE + 1; lead && page <= end / HUGE_PAGE; page++)
    if ((page + lead) * HUGE_PAGE < payload_of(block))
      madvise((char *)block - HEADER + (page + lead) * HUGE_PAGE, HUGE_PAGE, MADV_POPULATE_WRITE);
}

void budget_free(Budget *budget, void *block) {
  if (!block)
    return;
  size_t payload = payload_of(block);
  refund(budget, footprint(payload));
  if (is_mapped(payload))
    munmap((char *)block - HEADER, footprint(payload));
  else
    free((char *)block - HEADER);
}
