#include "equation/ranges.h"

#include "equation/refuter.h"

typedef struct Ranging {
  Agenda *agenda;
  Refuter *refuter;
  Work saved;    // towards making the refuter
  uint32_t next; // the first query that has not been tried
} Ranging;

static void *open_ranges(Agenda *agenda) {
  Ranging *ranging = budget_alloc(agenda->model->budget, 1, sizeof *ranging);
  if (ranging)
    ranging->agenda = agenda;
  return ranging;
}

static void close_ranges(void *state) {
  Ranging *ranging = state;
  refuter_free(ranging->refuter);
  budget_free(ranging->agenda->model->budget, ranging);
}

static bool find_query(Ranging *ranging) {
  for (; ranging->next < ranging->agenda->queries.count; ranging->next++)
    if (query_is_sought(&ranging->agenda->queries.items[ranging->next]))
      return true;
  return false;
}

static void try_query(Ranging *ranging, uint32_t index) {
  const Query *query = &ranging->agenda->queries.items[index];
  if (query->kind == QUERY_MAXIMUM)
    agenda_narrow(ranging->agenda, index,
                  (Range){INT64_MIN, refuter_cap(ranging->refuter, query->term)});
  else if (refuter_excludes(ranging->refuter, query->term))
    agenda_answer(ranging->agenda, index, (Response){.truth = TRUTH_FALSE});
}

// Making the refuter cannot be split over turns, so on a large model it is saved up for, and the
// other techniques need not wait for it.
static Work advance_ranges(void *state, Work allowed) {
  Ranging *ranging = state;
  Model *model = ranging->agenda->model;
  if (!find_query(ranging))
    return 0;
  if (!ranging->refuter && ranging->saved + allowed < refuter_price(model)) {
    ranging->saved += allowed;
    return allowed;
  }
  Work before = ranging->refuter ? refuter_work(ranging->refuter) : ranging->saved;
  if (!ranging->refuter && !(ranging->refuter = refuter_new(ranging->agenda)))
    return 0;
  Work limit = refuter_work(ranging->refuter) + allowed;
  while (refuter_work(ranging->refuter) < limit && find_query(ranging) &&
         !budget_spent(model->budget))
    try_query(ranging, ranging->next++);
  return MAX(refuter_work(ranging->refuter), before) - before;
}

const Technique ranges_technique = {"ranges", "ranges and place invariants", open_ranges,
                                    advance_ranges, close_ranges};
