#include "check/pace.h"

static const double MILLISECOND = 1e6;

// Times are in milliseconds of one core. A space that costs less than this is just searched. Claims
// wait longer, since warnings of empty truths and of deadlocks need the whole space.
enum { FIRST_TRY = 4, FIRST_TRY_AT_CLAIMS = 150, COST_OF_A_TERM = 300 };

enum { HEAD_START = 80, LONG_SEARCH = 600, LAST_STAND = 4000, COST_OF_A_LABEL = 3 };

static const double LEAST_SHARE = 0.125;
static const double MOST_SHARE = 4;
static const double EVEN_DEGREE = 7;
static const double EVEN_DEGREE_LATER = 4.5;
static const double EVEN_FRONTIER = 0.75;

static double cost(const Inquiry *inquiry, uint64_t states, uint64_t transitions) {
  double slots = model_slot_count(inquiry->model);
  double actions = (double)inquiry->model->actions.count;
  double edge = (space_graph(inquiry->space)->targets ? 14 : 5) * (1 + MIN(slots, 600) / 200);
  return edge * (double)transitions + (30 + MIN(actions, 4000) / 8) * (double)states;
}

// What the techniques get for each unit of the search's work: more, the further off its end looks.
// The states within a distance grow like a polynomial in it, whose degree falls to 0 at the end;
// a frontier that holds most of them means that they still grow exponentially.
static double share(const Inquiry *inquiry, double forecast) {
  const Graph *graph = space_graph(inquiry->space);
  if (inquiry->result->growth)
    return MOST_SHARE;
  double frontier = (double)(graph->states - graph->expanded) / graph->states;
  double even = forecast > LONG_SEARCH * MILLISECOND ? EVEN_DEGREE_LATER : EVEN_DEGREE;
  double ratio =
      MAX(space_counts(inquiry->space).depth * frontier / even, frontier / EVEN_FRONTIER);
  return CLAMP(ratio * ratio * ratio, LEAST_SHARE, MOST_SHARE);
}

static unsigned count_open(const Plan *plan, bool labelled_only) {
  unsigned open = 0;
  for (size_t i = 0; i < plan->goals.count; i++)
    open += plan->goals.items[i].verdict->holds == TRUTH_UNKNOWN &&
            (!labelled_only || plan->goals.items[i].method == METHOD_LABEL);
  return open;
}

void pace_update(Pace *pace, const Inquiry *inquiry) {
  const Graph *graph = space_graph(inquiry->space);
  uint64_t transitions = space_counts(inquiry->space).transitions;
  uint64_t expanded = graph->expanded - pace->expanded;
  double latest = cost(inquiry, expanded, transitions - pace->transitions);
  pace->open = count_open(inquiry->plan, false);
  pace->expanded = graph->expanded;
  pace->transitions = transitions;
  pace->spent += (Work)latest;
  pace->forecast =
      pace->spent + (Work)(latest * (graph->states - graph->expanded) / (double)MAX(expanded, 1));
  double first = (inquiry->plan->has_claims ? FIRST_TRY_AT_CLAIMS : FIRST_TRY) * MILLISECOND +
                 (double)terms_count(inquiry->model->terms) * COST_OF_A_TERM;
  double forecast = (double)pace->forecast + (inquiry->options->eager ? first : 0);
  if (forecast < first || forecast < pace->counted)
    return;
  pace->allowance += (Work)((forecast - pace->counted) * share(inquiry, forecast));
  pace->allowance = MAX(pace->allowance, (Work)MIN(2 * forecast, HEAD_START * MILLISECOND));
  pace->counted = forecast;
}

Work pace_allowance(const Pace *pace, const Inquiry *inquiry) {
  Work limit = inquiry->options->work;
  return limit ? MIN(pace->allowance, limit - MIN(limit, pace->spent)) : pace->allowance;
}

bool pace_is_long(const Pace *pace, const Inquiry *inquiry) {
  return inquiry->result->growth || (double)pace->forecast > LAST_STAND * MILLISECOND;
}

void pace_reward(Pace *pace, const Inquiry *inquiry, Work done) {
  unsigned open = count_open(inquiry->plan, false);
  if (open < pace->open)
    pace->allowance = MAX(pace->allowance, done + done / 2);
  pace->open = open;
}

void pace_before_labelling(Pace *pace, const Inquiry *inquiry) {
  if (pace->allowance)
    pace->allowance += pace->transitions * count_open(inquiry->plan, true) * COST_OF_A_LABEL;
}

void pace_after_search(Pace *pace, const Inquiry *inquiry) {
  double patience = inquiry->options->patience;
  pace->allowance += (Work)MIN(LAST_STAND * MILLISECOND * (patience > 0 ? patience : 1), 1e18);
}
