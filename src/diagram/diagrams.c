#include "diagram/diagrams.h"

#include "diagram/branching.h"
#include "diagram/regatta.h"
#include "diagram/where.h"

enum {
  TRACE_WORK = 20000000, // for all the traces that no one insists on
  AUXILIARY_HANDICAP = 8,
  RIVAL_HANDICAP = 3, // of the race, once it has a leader
};

typedef struct QueryEffort {
  Work spent;
  bool hopeless;
} QueryEffort;

typedef struct Diagrams {
  Agenda *agenda;
  Blueprint blueprint;
  Regatta regatta;
  VECTOR(QueryEffort) efforts;
  Work answering, tracing; // the latter is part of the former
  Work racing;             // while there was a leader
  bool unfit;
} Diagrams;

static void *open_diagrams(Agenda *agenda) {
  Model *model = agenda->model;
  if (!model_slot_count(model) || model_slot_count(model) > MDD_MOST_LEVELS)
    return NULL;
  Diagrams *diagrams = budget_alloc(model->budget, 1, sizeof *diagrams);
  if (!diagrams)
    return NULL;
  diagrams->agenda = agenda;
  diagrams->blueprint = blueprint_of(model);
  diagrams->regatta = regatta_of(&diagrams->blueprint);
  return diagrams;
}

static void close_diagrams(void *state) {
  Diagrams *diagrams = state;
  Budget *budget = diagrams->agenda->model->budget;
  regatta_clear(&diagrams->regatta);
  blueprint_clear(&diagrams->blueprint);
  vector_free(budget, &diagrams->efforts);
  budget_free(budget, diagrams);
}

static void answer_reach(Diagrams *diagrams, uint32_t index) {
  Agenda *agenda = diagrams->agenda;
  const Query *query = &agenda->queries.items[index];
  Universe *universe = diagrams->regatta.leader;
  Mdd found = universe_where(universe, universe->reachable, query->term, true);
  if (universe->forest.halted)
    return;
  Response reply = {.truth = found ? TRUTH_TRUE : TRUTH_FALSE};
  Arena arena = {.budget = agenda->model->budget};
  Trace trace;
  if (found && !query->auxiliary && (query->wants_shortest || diagrams->tracing < TRACE_WORK)) {
    Work before = universe->forest.work;
    reply.shortest = universe_trace(universe, found, &arena, &trace);
    reply.trace = reply.shortest ? &trace : NULL;
    diagrams->tracing += universe->forest.work - before;
  }
  if (!universe->forest.halted || query->wants_shortest)
    agenda_answer(agenda, index, reply);
  arena_clear(&arena);
}

static void answer(Diagrams *diagrams, uint32_t index, Work allowed) {
  Agenda *agenda = diagrams->agenda;
  const Query *query = &agenda->queries.items[index];
  QueryEffort *effort = &diagrams->efforts.items[index];
  Universe *universe = diagrams->regatta.leader;
  Work before = universe->forest.work;
  universe_resume(universe, MIN(allowed, LEAST_STINT + effort->spent));
  if (query->kind == QUERY_REACH) {
    answer_reach(diagrams, index);
  } else if (query->kind == QUERY_MAXIMUM) {
    int64_t greatest = universe_greatest(universe, universe->reachable, query->term);
    if (!universe->forest.halted)
      agenda_narrow(agenda, index, (Range){greatest, greatest});
  } else {
    bool holds = universe_satisfies(universe, query->formula);
    if (!universe->forest.halted)
      agenda_answer(agenda, index, (Response){.truth = holds ? TRUTH_TRUE : TRUTH_FALSE});
  }
  Work done = universe->forest.work - before;
  effort->spent += done;
  effort->hopeless = universe->baffled || universe->forest.full || !universe->forest.halted;
  diagrams->answering += done;
  if (universe->forest.full)
    regatta_rebuild(&diagrams->regatta);
}

// The one that has had least. False if there is none to work on.
static bool next_query(const Diagrams *diagrams, uint32_t *next) {
  const Agenda *agenda = diagrams->agenda;
  Work least = UINT64_MAX;
  for (uint32_t i = 0; i < agenda->queries.count; i++) {
    const Query *query = &agenda->queries.items[i];
    if (!query->open || diagrams->efforts.items[i].hopeless)
      continue;
    Work had = (diagrams->efforts.items[i].spent + LEAST_STINT) *
               (query->auxiliary ? AUXILIARY_HANDICAP : 1);
    if (had < least) {
      least = had;
      *next = i;
    }
  }
  return least != UINT64_MAX;
}

static bool race(Diagrams *diagrams, Work allowed) {
  Regatta *regatta = &diagrams->regatta;
  if (!regatta->leader)
    return regatta_advance(regatta, allowed);
  Work before = regatta->work;
  bool raced = diagrams->answering >= (diagrams->racing + LEAST_STINT) * RIVAL_HANDICAP &&
               regatta_advance(regatta, allowed);
  diagrams->racing += regatta->work - before;
  return raced;
}

// False if there is nothing to do.
static bool proceed(Diagrams *diagrams, Work allowed) {
  uint32_t query = 0;
  if (!diagrams->blueprint.ceiling) {
    diagrams->unfit = !blueprint_extend(&diagrams->blueprint, diagrams->agenda->start);
    return true;
  }
  if (!next_query(diagrams, &query))
    return false;
  if (race(diagrams, allowed))
    return true;
  if (!diagrams->regatta.leader)
    return false;
  diagrams->answering += diagrams->agenda->queries.count;
  answer(diagrams, query, allowed);
  return true;
}

static Work work_of(const Diagrams *diagrams) {
  return diagrams->blueprint.clauses.work + diagrams->regatta.work + diagrams->answering;
}

static Work advance_diagrams(void *state, Work allowed) {
  Diagrams *diagrams = state;
  Budget *budget = diagrams->agenda->model->budget;
  Work start = work_of(diagrams);
  bool busy = vector_reserve(budget, &diagrams->efforts, diagrams->agenda->queries.count);
  for (Work done = 0; busy && !diagrams->unfit && done < allowed && !budget_spent(budget);
       done = work_of(diagrams) - start)
    busy = proceed(diagrams, MAX(allowed - done, LEAST_STINT));
  return work_of(diagrams) - start;
}

const Technique diagrams_technique = {"diagrams", "decision diagrams", open_diagrams,
                                      advance_diagrams, close_diagrams};
