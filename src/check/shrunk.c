#include "check/shrunk.h"

#include "check/check.h"
#include "check/techniques.h"
#include "result/audit.h"
#include "result/claim.h"
#include "shrink/lift.h"

enum {
  FIRST_LIMIT = 750000,
  LEAST_FOR_TECHNIQUES = 12000000,
  GROWTH = 4,          // of the limit, since each check starts afresh
  AUXILIARY_DELAY = 8, // such a query gets this many times less
  WORK_TO_BEGIN = 50000,
  WORK_TO_BUILD = 400, // for each tie, move and term, compiling included
  WORK_TO_READ = 30,   // for each slot that a query reads
  LEAST_SAVING = 8,    // it must save one slot in so many
};

// What is known of a query.
typedef struct ShrinkCase {
  Concern concern;
  Work limit;    // for its next check; 0 if there is to be none
  uint32_t size; // the slots of its miniature; 0 until it has had one
} ShrinkCase;

typedef struct Shrunk {
  Agenda *agenda;
  Structure whole;
  Stepper *stepper;
  VECTOR(ShrinkCase) prospects;
  IndexVector asked; // the queries of the miniature in hand
  Work done;         // in this turn
  Work saved;        // allowed in earlier turns, towards a check that takes more than one
} Shrunk;

static void *shrunk_open(Agenda *agenda) {
  Shrunk *shrunk = budget_alloc(agenda->model->budget, 1, sizeof *shrunk);
  if (shrunk)
    *shrunk = (Shrunk){agenda, .whole = {.model = agenda->model}};
  return shrunk;
}

static void shrunk_close(void *state) {
  Shrunk *shrunk = state;
  Budget *budget = shrunk->agenda->model->budget;
  for (size_t i = 0; i < shrunk->prospects.count; i++)
    vector_free(budget, &shrunk->prospects.items[i].concern.slots);
  vector_free(budget, &shrunk->prospects);
  vector_free(budget, &shrunk->asked);
  structure_clear(&shrunk->whole);
  stepper_free(shrunk->stepper);
  budget_free(budget, shrunk);
}

// A query that is open in spite of its reply wants a shorter trace.
static bool review_queries(Shrunk *shrunk) {
  Agenda *agenda = shrunk->agenda;
  if (!vector_reserve(agenda->model->budget, &shrunk->prospects, agenda->queries.count))
    return false;
  for (size_t i = 0; i < agenda->queries.count; i++) {
    const Query *query = &agenda->queries.items[i];
    ShrinkCase *prospect = &shrunk->prospects.items[i];
    if (i == shrunk->prospects.count) {
      shrunk->prospects.count++;
      if (query->open && influence_concern(agenda->model, query, &prospect->concern))
        prospect->limit = FIRST_LIMIT;
      shrunk->done += WORK_TO_READ * prospect->concern.slots.count;
    }
    if (query->reply.truth != TRUTH_UNKNOWN)
      prospect->concern.keeps |= KEEP_LENGTHS;
  }
  return budget_state(agenda->model->budget) == BUDGET_LEFT;
}

static bool is_wanted(const Shrunk *shrunk, size_t index) {
  return shrunk->agenda->queries.items[index].open && shrunk->prospects.items[index].limit;
}

// The smaller a miniature, the sooner more work may settle it.
static bool choose(const Shrunk *shrunk, uint32_t *chosen) {
  double best = 0;
  for (uint32_t i = 0; i < shrunk->prospects.count; i++) {
    const ShrinkCase *prospect = &shrunk->prospects.items[i];
    double size = prospect->size + 1;
    double cost = (double)prospect->limit * size * size *
                  (shrunk->agenda->queries.items[i].auxiliary ? AUXILIARY_DELAY : 1);
    if (is_wanted(shrunk, i) && (best == 0 || cost < best)) {
      best = cost;
      *chosen = i;
    }
  }
  return best > 0;
}

static uint32_t slots_left(const Structure *structure) {
  uint32_t count = 0;
  for (size_t slot = 0; slot < structure->sites.count; slot++)
    count += !structure->sites.items[slot].gone;
  return count;
}

// Fewer states, or much cheaper ones.
static bool is_worthwhile(const Miniature *miniature) {
  const Structure *structure = &miniature->structure;
  return (size_t)structure->savings * LEAST_SAVING > slots_left(structure) ||
         structure->moves.count * 2 < miniature->whole->moves.count;
}

// The miniature may lack fairness and endings, so its run need not show what the formula says.
static bool bears_out(const Shrunk *shrunk, const Query *query, Response reply) {
  Model *model = shrunk->agenda->model;
  Property property = {.text = "query", .formula = query->formula};
  Literal claim = claim_of_property(model, &property, reply.truth == TRUTH_TRUE);
  Flaw flaw =
      audit_evidence(model, shrunk->stepper, &property, &(Branch){claim, .trace = reply.trace});
  return !flaw.problem || (flaw.undecided && reply.trace->loop == NO_LOOP);
}

static void answer(Shrunk *shrunk, const Miniature *miniature, uint32_t index,
                   const Verdict *verdict) {
  Agenda *agenda = shrunk->agenda;
  const Query *query = &agenda->queries.items[index];
  ShrinkCase *prospect = &shrunk->prospects.items[index];
  Arena arena = {.budget = agenda->model->budget};
  bool reaches = query->kind == QUERY_REACH;
  Response reply = {.truth = reaches ? truth_of(verdict->holds == TRUTH_FALSE) : verdict->holds};
  if (verdict->trace)
    reply.trace = lift_trace(miniature, verdict->trace,
                             reaches && prospect->concern.keeps & KEEP_ENDINGS &&
                                 !(miniature->structure.keeps & KEEP_LENGTHS),
                             shrunk->stepper, &arena, &shrunk->done);
  if (reply.trace && !reaches && !bears_out(shrunk, query, reply))
    reply.trace = NULL;
  reply.shortest = reply.trace && reaches && miniature->structure.keeps & KEEP_LENGTHS &&
                   !verdict->basis.techniques && !verdict->note;
  agenda_answer(agenda, index, reply);
  if (prospect->concern.keeps & KEEP_LENGTHS)
    prospect->limit = 0;
  prospect->concern.keeps |= KEEP_LENGTHS;
  arena_clear(&arena);
}

// Many miniatures are so small that a short search finishes them, and it is the search that gives
// shortest traces.
static void check_miniature(Shrunk *shrunk, const Miniature *miniature, uint32_t chosen,
                            Work limit) {
  bool searches = limit < LEAST_FOR_TECHNIQUES ||
                  shrunk->agenda->queries.items[chosen].reply.truth != TRUTH_UNKNOWN;
  uint32_t techniques = searches ? TECHNIQUE_SEARCH : ~technique_bit(shrunk_technique.name);
  Result *result = check_model(
      miniature->model, &(CheckOptions){.threads = 1, .techniques = techniques, .work = limit});
  if (!result)
    return;
  shrunk->done += result->work;
  for (uint32_t i = 0; i < result->verdict_count && !result->fault && !result->error; i++) {
    const Verdict *verdict = &result->verdicts[i];
    if (verdict->holds == TRUTH_UNKNOWN)
      continue;
    if (verdict->property->kind == PROPERTY_BOUND)
      agenda_narrow(shrunk->agenda, shrunk->asked.items[i],
                    (Range){verdict->value, verdict->value});
    else
      answer(shrunk, miniature, shrunk->asked.items[i], verdict);
  }
  result_free(result);
}

// A query that could have a smaller miniature of its own keeps its turn for that.
static bool ask_queries(Shrunk *shrunk, Miniature *miniature, uint32_t chosen) {
  Agenda *agenda = shrunk->agenda;
  ShrinkCase leader = shrunk->prospects.items[chosen];
  shrunk->asked.count = 0;
  for (uint32_t i = 0; i < shrunk->prospects.count; i++) {
    ShrinkCase *prospect = &shrunk->prospects.items[i];
    if (!is_wanted(shrunk, i) || !miniature_serves(miniature, &prospect->concern))
      continue;
    if (!vector_push(agenda->model->budget, &shrunk->asked, i) ||
        !miniature_ask(miniature, &agenda->queries.items[i]))
      return false;
    if (prospect->size >= leader.size)
      prospect->limit = MAX(prospect->limit, MAX(leader.limit * GROWTH, LEAST_FOR_TECHNIQUES));
  }
  return true;
}

static void attempt(Shrunk *shrunk, uint32_t chosen, Miniature *miniature, Budget *budget) {
  ShrinkCase *prospect = &shrunk->prospects.items[chosen];
  bool shrinks =
      miniature_init(miniature, &shrunk->whole, shrunk->agenda->start, &prospect->concern) &&
      is_worthwhile(miniature);
  const Structure *structure = &miniature->structure;
  shrunk->done += structure->work + shrunk->prospects.count * WORK_TO_READ;
  if (!shrinks || !miniature_build(miniature, budget)) {
    prospect->limit = 0;
    return;
  }
  Work setting_up =
      WORK_TO_BEGIN + WORK_TO_BUILD * (structure->ties.count + structure->moves.count +
                                       terms_count(miniature->model->terms));
  Work limit = prospect->limit = MAX(prospect->limit, structure->work + setting_up);
  prospect->size = slots_left(structure);
  shrunk->done += setting_up;
  if (ask_queries(shrunk, miniature, chosen))
    check_miniature(shrunk, miniature, chosen, limit);
  if (budget_state(budget) != BUDGET_LEFT)
    prospect->limit = 0;
}

static Work shrunk_advance(void *state, Work allowed) {
  Shrunk *shrunk = state;
  Model *model = shrunk->agenda->model;
  shrunk->done = 0;
  if (!shrunk->stepper) {
    if (!structure_read(&shrunk->whole, model, shrunk->agenda->start) ||
        !(shrunk->stepper = stepper_new(model)))
      return 0;
    shrunk->done = shrunk->whole.work;
  }
  Work funds = shrunk->saved + allowed;
  uint32_t chosen = 0;
  bool busy = review_queries(shrunk);
  while (busy && (busy = choose(shrunk, &chosen) && !budget_spent(model->budget)) &&
         shrunk->done + shrunk->prospects.items[chosen].limit <= funds) {
    Budget budget;
    Miniature miniature;
    budget_init_within(&budget, model->budget, model->budget->limit);
    attempt(shrunk, chosen, &miniature, &budget);
    miniature_clear(&miniature);
  }
  Work charged = shrunk->done - MIN(shrunk->done, shrunk->saved);
  shrunk->saved = busy ? funds - MIN(funds, shrunk->done) : 0;
  return busy ? MAX(charged, allowed) : charged;
}

const Technique shrunk_technique = {"shrink", "shrinking the model", shrunk_open, shrunk_advance,
                                    shrunk_close};
