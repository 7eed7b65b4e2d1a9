// Each query has a lane that pursues it whole. A set for a disjunction must serve all its parts at
// once, so an invariant that speaks of every process is hardly reduced that way; such a query has a
// second lane, which pursues the parts one after another.
#include "stubborn/stubborn.h"

#include "stubborn/pursuit.h"

enum { SLICE = 400000, AUXILIARY_WORK = 3000000, SETUP_WORK = 2000, VISIT_WORK = 20 };

// A state costs several times what it does in the plain search, so a lane that fires most of what
// is enabled is given up: after this much work if it is 7 in 8, 3 in 4, or half.
enum { FIRST_REVIEW = 3000000, SECOND_REVIEW = 20000000, THIRD_REVIEW = 200000000 };
enum { FEWEST_REVIEWED = 64 };

typedef struct Lane {
  uint32_t query;
  bool by_parts, finished;
  Requisite *goal; // NULL until its first slice
  uint32_t next;   // part
  int64_t credit;
  Pursuit pursuit;
} Lane;

typedef struct Stubborn {
  Agenda *agenda;
  Pursuer *pursuer;
  Work saved; // towards setting up
  bool failed;
  VECTOR(Lane) lanes;
  size_t queries, cursor;
} Stubborn;

static void *stubborn_open(Agenda *agenda) {
  Stubborn *stubborn = budget_alloc(agenda->model->budget, 1, sizeof *stubborn);
  if (stubborn)
    stubborn->agenda = agenda;
  return stubborn;
}

static void stubborn_close(void *state) {
  Stubborn *stubborn = state;
  Budget *budget = stubborn->agenda->model->budget;
  for (size_t i = 0; i < stubborn->lanes.count; i++)
    pursuit_clear(stubborn->pursuer, &stubborn->lanes.items[i].pursuit);
  vector_free(budget, &stubborn->lanes);
  pursuer_free(stubborn->pursuer);
  budget_free(budget, stubborn);
}

static bool add_lanes(Stubborn *stubborn) {
  const Agenda *agenda = stubborn->agenda;
  for (; stubborn->queries < agenda->queries.count; stubborn->queries++) {
    const Query *query = &agenda->queries.items[stubborn->queries];
    int lanes = !query->open || query->kind == QUERY_FORMULA ? 0 : 1 + (query->kind == QUERY_REACH);
    for (int i = 0; i < lanes; i++)
      if (!vector_push(agenda->model->budget, &stubborn->lanes,
                       (Lane){(uint32_t)stubborn->queries, .by_parts = i}))
        return false;
  }
  return true;
}

static void finish(Stubborn *stubborn, Lane *lane) {
  lane->finished = true;
  pursuit_clear(stubborn->pursuer, &lane->pursuit);
}

// What is known to be out of reach, by any technique, needs no actions in a set.
static void drop_closed_lanes(Stubborn *stubborn) {
  size_t kept = 0;
  for (size_t i = 0; i < stubborn->lanes.count; i++) {
    Lane *lane = &stubborn->lanes.items[i];
    const Query *query = &stubborn->agenda->queries.items[lane->query];
    if (query->open) {
      stubborn->lanes.items[kept++] = *lane;
      continue;
    }
    if (lane->goal && query->reply.truth == TRUTH_FALSE)
      lane->goal->impossible = true;
    finish(stubborn, lane);
  }
  stubborn->lanes.count = kept;
}

// 0 for a lane that has nothing to do as things stand.
static Work slice_of(const Stubborn *stubborn, const Lane *lane) {
  const Query *query = &stubborn->agenda->queries.items[lane->query];
  const Pursuit *pursuit = &lane->pursuit;
  if (!query->open || lane->finished)
    return 0;
  if (query->auxiliary)
    return lane->by_parts || pursuit->work > AUXILIARY_WORK ? 0 : SLICE / 8;
  Work spent = pursuit->expanded < FEWEST_REVIEWED ? 0 : pursuit->work;
  uint64_t eighths = 8 * pursuit->fired / (pursuit->enabled + 1);
  if ((spent > FIRST_REVIEW && eighths >= 7) || (spent > SECOND_REVIEW && eighths >= 6) ||
      (spent > THIRD_REVIEW && eighths >= 4))
    return 0;
  return SLICE >> eighths / 2;
}

static void conclude(Stubborn *stubborn, Lane *lane) {
  Agenda *agenda = stubborn->agenda;
  const Query *query = &agenda->queries.items[lane->query];
  const Trace *trace = query->reply.trace;
  if (query->kind == QUERY_MAXIMUM)
    agenda_narrow(agenda, lane->query, (Range){lane->pursuit.greatest, lane->pursuit.greatest});
  else
    agenda_answer(agenda, lane->query,
                  (Response){trace ? TRUTH_TRUE : TRUTH_FALSE, trace, .shortest = trace != NULL});
  finish(stubborn, lane);
}

// Begins the pursuit of the next part that may be possible, if there is one.
static bool move_on(Stubborn *stubborn, Lane *lane) {
  Requisite **parts = lane->by_parts ? lane->goal->parts : &lane->goal;
  uint32_t count = lane->by_parts ? lane->goal->count : 1;
  while (lane->next < count && parts[lane->next]->impossible)
    lane->next++;
  if (lane->next < count)
    return pursuit_begin(stubborn->pursuer, &lane->pursuit, parts[lane->next++]);
  conclude(stubborn, lane);
  return true;
}

static bool begin(Stubborn *stubborn, Lane *lane, const Query *query) {
  Requisites *requisites = pursuer_requisites(stubborn->pursuer);
  lane->goal = query->kind == QUERY_MAXIMUM ? requisite_of_rise(requisites, query->term)
                                            : requisite_of(requisites, query->term);
  lane->next = 0;
  lane->pursuit.dives = !query->wants_shortest;
  if (lane->goal && lane->by_parts && lane->goal->kind != REQUISITE_ANY)
    finish(stubborn, lane);
  return lane->goal && (lane->finished || move_on(stubborn, lane));
}

// Once a trace is known, only shorter ones are looked for; when no part has one, it is a shortest.
static bool drive(Stubborn *stubborn, Lane *lane) {
  Agenda *agenda = stubborn->agenda;
  const Query *query = &agenda->queries.items[lane->query];
  Pursuit *pursuit = &lane->pursuit;
  if (!lane->goal || (pursuit->dives && query->wants_shortest))
    return begin(stubborn, lane, query);
  uint32_t horizon = query->reply.trace ? query->reply.trace->length : UINT32_MAX;
  Trace trace;
  PursuitOutcome outcome = pursuit_advance(stubborn->pursuer, pursuit, SLICE, horizon, &trace);
  if (outcome == PURSUIT_FAILED)
    return false;
  if (outcome == PURSUIT_FOUND)
    agenda_answer(agenda, lane->query, (Response){TRUTH_TRUE, .trace = &trace});
  else if (query->kind == QUERY_MAXIMUM)
    agenda_narrow(agenda, lane->query, (Range){pursuit->greatest, INT64_MAX});
  else if (outcome == PURSUIT_EXHAUSTED && !query->reply.trace)
    pursuit->goal->impossible = true;
  return budget_state(agenda->model->budget) == BUDGET_LEFT &&
         (outcome == PURSUIT_GOES_ON || !query->open || move_on(stubborn, lane));
}

static void take_slice(Stubborn *stubborn, Lane *lane, Work slice) {
  lane->credit += (int64_t)slice;
  while (lane->credit > 0 && !stubborn->failed && slice_of(stubborn, lane)) {
    Work before = pursuer_work(stubborn->pursuer);
    stubborn->failed = !drive(stubborn, lane);
    lane->credit -= (int64_t)(pursuer_work(stubborn->pursuer) - before);
  }
  stubborn->failed |= budget_spent(stubborn->agenda->model->budget);
}

static Work stubborn_advance(void *state, Work allowed) {
  Stubborn *stubborn = state;
  Model *model = stubborn->agenda->model;
  stubborn->failed |= !add_lanes(stubborn);
  drop_closed_lanes(stubborn);
  if (stubborn->failed || !stubborn->lanes.count)
    return 0;
  Work start = stubborn->pursuer ? pursuer_work(stubborn->pursuer) : 0;
  if (!stubborn->pursuer) {
    stubborn->saved += allowed;
    if (stubborn->saved < SETUP_WORK * model->actions.count)
      return allowed;
    stubborn->failed = !(stubborn->pursuer = pursuer_new(model));
    if (stubborn->failed)
      return 0;
    start = MIN(stubborn->saved - allowed, pursuer_work(stubborn->pursuer));
  }
  Work done = pursuer_work(stubborn->pursuer) - start;
  Work visits = 0;
  for (size_t resting = 0;
       done < allowed && resting < stubborn->lanes.count && !stubborn->failed;) {
    Lane *lane = &stubborn->lanes.items[stubborn->cursor++ % stubborn->lanes.count];
    Work slice = slice_of(stubborn, lane);
    resting = slice ? 0 : resting + 1;
    if (slice)
      take_slice(stubborn, lane, slice);
    visits += VISIT_WORK;
    done = pursuer_work(stubborn->pursuer) - start + visits;
  }
  return done;
}

const Technique stubborn_technique = {"stubborn", "stubborn sets", stubborn_open, stubborn_advance,
                                      stubborn_close};
