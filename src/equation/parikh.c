#include "equation/parikh.h"

#include "model/stepper.h"

enum { ORDERS = 8, MOST_TRIES = 1 << 19, TRY_WORK = 100, TERM_WORK = 4 };

typedef struct Dues {
  uint32_t action;
  int64_t left;
} Dues;

typedef struct Recital {
  Agenda *agenda;
  Stepper *stepper;
  GRand *random;
  VECTOR(Dues) dues;
  IndexVector run;
  uint64_t tries;
} Recital;

// In a new order. False if they are too many.
static bool list_dues(Recital *recital, const TokenNet *net, const int64_t *firings) {
  int64_t room = MOST_TRIES - (int64_t)recital->tries;
  recital->dues.count = 0;
  for (size_t i = 0; i < net->moves.count; i++) {
    Dues dues = {net->moves.items[i].action, firings[i]};
    if (!dues.left || dues.action == NO_ACTION)
      continue;
    room -= dues.left;
    if (room < 0 || !vector_push(net->model->budget, &recital->dues, dues))
      return false;
    Dues *other = &recital->dues.items[g_rand_int(recital->random) % recital->dues.count];
    recital->dues.items[recital->dues.count - 1] = *other;
    *other = dues;
  }
  return true;
}

// One pass over the actions that are due, each of which fires up to `burst` times.
static bool fire_round(Recital *recital, int64_t burst) {
  const Model *model = recital->agenda->model;
  size_t length = recital->run.count;
  size_t kept = 0;
  for (size_t i = 0; i < recital->dues.count; i++) {
    Dues dues = recital->dues.items[i];
    for (int64_t k = MIN(burst, dues.left);
         k > 0 && ++recital->tries < MOST_TRIES &&
         vector_reserve(model->budget, &recital->run, recital->run.count + 1) &&
         stepper_fire(recital->stepper, &model->actions.items[dues.action]) == STEP_DONE;
         k--, dues.left--)
      recital->run.items[recital->run.count++] = dues.action;
    if (dues.left)
      recital->dues.items[kept++] = dues;
  }
  recital->dues.count = kept;
  return recital->run.count > length;
}

static void try_queries(Recital *recital) {
  Agenda *agenda = recital->agenda;
  Trace trace = {agenda->start, recital->run.items, (uint32_t)recital->run.count, NO_LOOP};
  for (uint32_t i = 0; i < agenda->queries.count; i++) {
    const Query *query = &agenda->queries.items[i];
    int64_t value = 0;
    if (!query->open || query->kind == QUERY_FORMULA ||
        !stepper_value(recital->stepper, query->term, &value))
      continue;
    if (query->kind == QUERY_MAXIMUM)
      agenda_narrow(agenda, i, (Range){value, INT64_MAX});
    else if (value)
      agenda_answer(agenda, i, (Response){TRUTH_TRUE, .trace = query->auxiliary ? NULL : &trace});
  }
}

Work parikh_replay(Agenda *agenda, uint32_t index, const TokenNet *net, const int64_t *firings) {
  Model *model = agenda->model;
  if (!agenda->start)
    return 0;
  Recital recital = {agenda, stepper_new(model), .random = g_rand_new_with_seed(index)};
  Work work = 0;
  for (unsigned order = 0; recital.stepper && order < ORDERS && agenda->queries.items[index].open &&
                           list_dues(&recital, net, firings);
       order++) {
    stepper_set(recital.stepper, agenda->start);
    recital.run.count = 0;
    while (fire_round(&recital, order % 2 ? INT64_MAX : 1))
      continue;
    try_queries(&recital);
    work += (Work)TERM_WORK * terms_count(model->terms);
    if (!recital.dues.count)
      break;
  }
  stepper_free(recital.stepper);
  g_rand_free(recital.random);
  vector_free(model->budget, &recital.dues);
  vector_free(model->budget, &recital.run);
  return work + TRY_WORK * recital.tries;
}
