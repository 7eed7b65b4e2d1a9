#include "check/shortcuts.h"

#include "check/adopt.h"
#include "check/techniques.h"

enum { PATIENCE = 24 }; // two for each round

uint32_t shortcuts_allowed(const Inquiry *inquiry) {
  const CheckOptions *options = inquiry->options;
  const Plan *plan = inquiry->plan;

  // A Kripke structure's states are no more than its text.
  if (options->no_reduce || plan->roots.count || plan->examiner || !plan->takes_shortcuts ||
      (inquiry->model->kind == MODEL_KRIPKE && !options->eager))
    return 0;
  return (options->techniques ? options->techniques : UINT32_MAX) & ~(uint32_t)TECHNIQUE_SEARCH;
}

static Term watched(const Shortcuts *shortcuts, uint32_t watch) {
  const Plan *plan = shortcuts->inquiry->plan;
  return watch == NO_WATCH ? TERM_FALSE
                           : stand_in_term(&shortcuts->stand_in, plan->watches.items[watch]);
}

static Query query_of(const Shortcuts *shortcuts, const PlanGoal *goal) {
  const Plan *plan = shortcuts->inquiry->plan;
  const Property *property = goal->verdict->property;
  if (goal->method == METHOD_REACH)
    return (Query){QUERY_REACH, watched(shortcuts, goal->watch), .open = true,
                   .wants_shortest =
                       property->kind != PROPERTY_FORMULA && property->claim != CLAIM_NOTHING};
  if (goal->method == METHOD_MAXIMUM)
    return (Query){QUERY_MAXIMUM,
                   stand_in_term(&shortcuts->stand_in, plan->maxima.items[goal->maximum]),
                   .open = true};
  return (Query){QUERY_FORMULA, .formula = stand_in_formula(&shortcuts->stand_in, goal->formula),
                 .open = goal->method == METHOD_LABEL && !plan->tests_fairness};
}

static bool add_matter(Shortcuts *shortcuts, Query query) {
  return vector_push(&shortcuts->budget, &shortcuts->casework.matters, (Matter){.query = query});
}

static bool add_matters(Shortcuts *shortcuts) {
  const Plan *plan = shortcuts->inquiry->plan;
  for (size_t i = 0; i < plan->goals.count; i++)
    if (!add_matter(shortcuts, query_of(shortcuts, &plan->goals.items[i])))
      return false;
  Term exit = plan->seeks_exit ? watched(shortcuts, plan->exit_watch) : TERM_FALSE;
  return add_matter(shortcuts, (Query){QUERY_REACH, shortcuts->stand_in.error, .open = true,
                                       .wants_shortest = true}) &&
         add_matter(shortcuts, (Query){QUERY_REACH, exit, .open = true});
}

static bool find_start(Shortcuts *shortcuts) {
  Model *model = shortcuts->agenda.model;
  Space *space = shortcuts->inquiry->space;
  if (space_graph(space)->roots > 1)
    return true;
  int64_t *start = arena_alloc(&model->arena, model_slot_count(model), sizeof *start);
  if (start)
    space_values(space, 0, start);
  return (shortcuts->agenda.start = start) != NULL;
}

static bool begin(Shortcuts *shortcuts) {
  const Inquiry *inquiry = shortcuts->inquiry;
  Budget *budget = &shortcuts->budget;
  uint32_t allowed = shortcuts_allowed(inquiry);
  budget_init_within(budget, inquiry->model->budget, inquiry->model->budget->limit);
  if (!allowed || !stand_in_init(&shortcuts->stand_in, inquiry->model, inquiry->plan, budget))
    return false;
  shortcuts->agenda.model = shortcuts->stand_in.mirror.model;
  shortcuts->casework = (Casework){.agenda = &shortcuts->agenda,
                                   .simplifies = allowed & TECHNIQUE_SIMPLIFY,
                                   .patience = inquiry->plan->has_claims ? PATIENCE : 0};
  return find_start(shortcuts) && add_matters(shortcuts) &&
         (shortcuts->offered = budget_alloc(budget, inquiry->plan->goals.count, 1)) &&
         (shortcuts->portfolio = portfolio_new(&shortcuts->agenda, allowed, inquiry->options->eager,
                                               inquiry->options->threads));
}

static void share_maxima(Shortcuts *shortcuts, const PlanGoal *goal, Term term) {
  Agenda *agenda = &shortcuts->agenda;
  Range seen = {space_maximum(shortcuts->inquiry->space, goal->maximum), INT64_MAX};
  agenda->technique = TECHNIQUE_SEARCH;
  for (uint32_t i = 0; i < agenda->queries.count; i++)
    if (agenda->queries.items[i].kind == QUERY_MAXIMUM && agenda->queries.items[i].term == term)
      agenda_narrow(agenda, i, seen);
}

// Passes on what the search has found, and what follows from the answers so far.
static bool confer(Shortcuts *shortcuts) {
  const Plan *plan = shortcuts->inquiry->plan;
  for (size_t i = 0; i < plan->goals.count; i++) {
    const PlanGoal *goal = &plan->goals.items[i];
    Query *query = &shortcuts->casework.matters.items[i].query;
    if (goal->verdict->holds != TRUTH_UNKNOWN)
      query->open = false;
    else if (goal->method == METHOD_MAXIMUM)
      share_maxima(shortcuts, goal, query->term);
  }
  return casework_update(&shortcuts->casework);
}

static void adopt(Shortcuts *shortcuts, bool last) {
  Inquiry *inquiry = shortcuts->inquiry;
  size_t goals = inquiry->plan->goals.count;
  const Matter *matters = shortcuts->casework.matters.items;
  const Query *error = &matters[goals].query;
  shortcuts->error_free |= error->reply.truth == TRUTH_FALSE;
  uint8_t occasion = 1 + shortcuts->error_free + shortcuts->hasty;
  shortcuts->exit_reached = matters[goals + 1].query.reply.truth == TRUTH_TRUE;
  Adoption adoption = {inquiry, &shortcuts->agenda, shortcuts->error_free,
                       last || shortcuts->hasty};
  const char *dissent = portfolio_dissent(shortcuts->portfolio);
  if (dissent)
    result_fault(inquiry->result, "a technique disagrees with another", dissent);
  for (size_t i = 0; i < goals && !inquiry->result->error && !inquiry->result->fault; i++) {
    const PlanGoal *goal = &inquiry->plan->goals.items[i];
    const Query *query = &matters[i].query;
    if (goal->verdict->holds != TRUTH_UNKNOWN || query->reply.truth == TRUTH_UNKNOWN ||
        (!last && (query->open || shortcuts->offered[i] == occasion)))
      continue;
    shortcuts->offered[i] = occasion;
    adopt_verdict(&adoption, goal, &matters[i]);
  }
  if (error->reply.trace && (last || !error->open) && !inquiry->result->error)
    adopt_error(&adoption, &matters[goals]);
}

static void show_progress(Shortcuts *shortcuts) {
  Inquiry *inquiry = shortcuts->inquiry;
  for (size_t i = 0; i < inquiry->plan->goals.count; i++) {
    const Query *query = &shortcuts->casework.matters.items[i].query;
    bool waits = query->open && query->wants_shortest && query->reply.trace;
    inquiry_announce(inquiry, i, waits ? inquiry->plan->goals.items[i].if_met : TRUTH_UNKNOWN);
  }
  SpaceCounts counts = space_counts(inquiry->space);
  if (inquiry->options->progress)
    inquiry->options->progress(inquiry->options->progress_context, &counts);
}

bool shortcuts_round(Shortcuts *shortcuts, Work limit) {
  if (shortcuts->off || shortcuts_work(shortcuts) >= limit ||
      budget_spent(shortcuts->inquiry->model->budget))
    return false;
  bool first = !shortcuts->portfolio;
  if (!first)
    budget_follow(&shortcuts->budget);
  shortcuts->off = (first && !begin(shortcuts)) || !confer(shortcuts);
  if (shortcuts->off)
    return false;
  bool busy = first || portfolio_round(shortcuts->portfolio);
  shortcuts->off = !confer(shortcuts);
  adopt(shortcuts, false);
  show_progress(shortcuts);
  return busy;
}

Work shortcuts_work(const Shortcuts *shortcuts) {
  return shortcuts->portfolio ? portfolio_work(shortcuts->portfolio) : 0;
}

void shortcuts_finish(Shortcuts *shortcuts) {
  Budget *budget = &shortcuts->budget;
  if (shortcuts->portfolio)
    adopt(shortcuts, true);
  g_clear_pointer(&shortcuts->portfolio, portfolio_free);
  budget_free(budget, shortcuts->offered);
  if (shortcuts->casework.agenda)
    casework_clear(&shortcuts->casework);
  vector_free(budget, &shortcuts->agenda.queries);
  stand_in_clear(&shortcuts->stand_in);
}
