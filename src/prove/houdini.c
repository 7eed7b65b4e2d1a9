#include "prove/houdini.h"

#include "prove/pare.h"

#include <assert.h>

enum { TRIMMING_WORK = 1 << 22 };

// Among products: the work for a question about all conjectures, and then about one alone; how
// often they are asked about singly, and how many may be dropped each time.
enum { WORK_FOR_ALL = 1 << 18, WORK_FOR_ONE = 1 << 17, MOST_DOUBTS = 8, MOST_DOUBTFUL = 4 };

// That an action keeps all that stand stays true until one of the conjectures that were used to
// show it is dropped.
typedef struct Clearance {
  bool shown;
  IndexVector used;
} Clearance;

struct Houdini {
  Panel panel;
  bool *stands;
  Clearance *clearances; // by action
  uint32_t next_action, doubts;
  VECTOR(HoudiniDrop) rounds;
  bool initiated, inductive;
  uint64_t work;       // that it took to become inductive
  IndexVector scratch; // has room for all conjectures
};

Houdini *houdini_new(Model *model, const Lemma *conjectures, uint32_t count, Term assumed) {
  Budget *budget = model->budget;
  Houdini *houdini = budget_alloc(budget, 1, sizeof *houdini);
  if (!houdini)
    return NULL;
  houdini->stands = budget_alloc(budget, count, sizeof *houdini->stands);
  houdini->clearances = budget_alloc(budget, model->actions.count, sizeof *houdini->clearances);
  if (!panel_init(&houdini->panel, model, conjectures, count, assumed) || !houdini->stands ||
      !houdini->clearances || !vector_reserve(budget, &houdini->scratch, count)) {
    houdini_free(houdini);
    return NULL;
  }
  for (uint32_t i = 0; i < count; i++)
    houdini->stands[i] = true;
  return houdini;
}

void houdini_free(Houdini *houdini) {
  if (!houdini)
    return;
  const Model *model = houdini->panel.model;
  panel_clear(&houdini->panel);
  for (size_t i = 0; houdini->clearances && i < model->actions.count; i++)
    vector_free(model->budget, &houdini->clearances[i].used);
  budget_free(model->budget, houdini->clearances);
  budget_free(model->budget, houdini->stands);
  vector_free(model->budget, &houdini->rounds);
  vector_free(model->budget, &houdini->scratch);
  budget_free(model->budget, houdini);
}

// Valid until the scratch vector is next used.
static IndexVector *list_standing(Houdini *houdini) {
  IndexVector *standing = &houdini->scratch;
  standing->count = 0;
  for (uint32_t i = 0; i < houdini->panel.count; i++)
    if (houdini->stands[i])
      standing->items[standing->count++] = i;
  return standing;
}

static bool record_round(Houdini *houdini, HoudiniDrop round) {
  Budget *budget = houdini->panel.model->budget;
  if (budget_spent(budget) || !vector_push(budget, &houdini->rounds, round))
    return false;
  for (uint32_t i = 0; i < round.count; i++)
    houdini->stands[round.dropped[i]] = false;
  return true;
}

// Drops what is false in the initial state that the solver found, or after the action.
static bool drop_false(Houdini *houdini, uint32_t action) {
  Panel *panel = &houdini->panel;
  Model *model = panel->model;
  uint32_t *dropped = houdini->scratch.items;
  HoudiniDrop round = {.initial = action == NO_ACTION, .witness = panel_witness(panel, action)};
  for (size_t i = 0; i < panel->demands.count; i++) {
    int64_t holds = 0;
    if (smt_value(panel->smt, panel->demands.items[i].formula, &holds) && !holds)
      dropped[round.count++] = panel->demands.items[i].conjecture;
  }
  round.dropped = arena_copy(&model->arena, dropped, round.count, sizeof *dropped);
  return round.count && record_round(houdini, round);
}

// Whether the action, or the start, can break one of the chosen. After SMT_UNSAT the scratch vector
// has the conjectures that were used to show that it cannot.
static SmtAnswer try_to_break(Houdini *houdini, uint32_t action, const bool *chosen) {
  Panel *panel = &houdini->panel;
  Z3_ast broken =
      action == NO_ACTION ? panel_start(panel, chosen) : panel_step(panel, action, chosen);
  houdini->scratch.count = 0;
  if (!broken)
    return SMT_UNSAT;
  IndexVector *members = action == NO_ACTION ? &houdini->scratch : list_standing(houdini);
  SmtAnswer answer = panel_ask(panel, broken, members);
  if (answer == SMT_UNSAT)
    panel_keep_used(panel, members, 0);
  return answer;
}

static SmtAnswer ask_about_one(Houdini *houdini, uint32_t action, bool *chosen, uint32_t index) {
  smt_allow(houdini->panel.smt, WORK_FOR_ONE);
  chosen[index] = true;
  SmtAnswer answer = try_to_break(houdini, action, chosen);
  chosen[index] = false;
  return answer;
}

// Among products, one conjecture that the solver can neither keep nor break would hold up all the
// others. So each is asked about alone. Returns SMT_SAT if some were dropped, with no witness. A
// candidate of the user's is never dropped without one.
static SmtAnswer drop_doubtful(Houdini *houdini, uint32_t action) {
  Panel *panel = &houdini->panel;
  Model *model = panel->model;
  bool *chosen = budget_alloc(model->budget, panel->count, sizeof *chosen);
  uint32_t *dropped = arena_alloc(&model->arena, panel->count, sizeof *dropped);
  HoudiniDrop round = {
      .initial = action == NO_ACTION, .witness = {.loop = NO_LOOP}, .dropped = dropped};
  bool kept = chosen && dropped;
  uint64_t left = smt_allowed(panel->smt);
  houdini->doubts++;
  for (uint32_t i = 0; chosen && dropped && i < panel->count && round.count < MOST_DOUBTFUL; i++) {
    if (!houdini->stands[i] || ask_about_one(houdini, action, chosen, i) == SMT_UNSAT)
      continue;
    kept = false;
    if (smt_spent(panel->smt))
      break;
    if (!panel->contenders[i].declared)
      dropped[round.count++] = i;
  }
  budget_free(model->budget, chosen);
  smt_allow(panel->smt, left);
  list_standing(houdini);
  if (!round.count)
    return kept ? SMT_UNSAT : SMT_UNKNOWN;
  return record_round(houdini, round) ? SMT_SAT : SMT_UNKNOWN;
}

// Drops conjectures until the action keeps the rest, or, for NO_ACTION, until they hold initially.
// Leaves in the scratch vector those that were used to show it.
static bool settle(Houdini *houdini, uint32_t action) {
  Panel *panel = &houdini->panel;
  for (;;) {
    uint64_t left = smt_allowed(panel->smt);
    bool may_doubt = panel->nonlinear && left >= WORK_FOR_ALL && houdini->doubts < MOST_DOUBTS;
    smt_allow(panel->smt, may_doubt ? WORK_FOR_ALL : left);
    uint64_t before = smt_work_done(panel->smt);
    SmtAnswer answer = try_to_break(houdini, action, houdini->stands);
    if (may_doubt)
      smt_allow(panel->smt, left - MIN(left, smt_work_done(panel->smt) - before));
    if (answer == SMT_UNKNOWN && may_doubt)
      answer = drop_doubtful(houdini, action);
    else if (answer == SMT_SAT && !drop_false(houdini, action))
      return false;
    if (answer != SMT_SAT)
      return answer == SMT_UNSAT;
  }
}

static bool is_cleared(const Houdini *houdini, const Clearance *clearance) {
  for (size_t i = 0; i < clearance->used.count; i++)
    if (!houdini->stands[clearance->used.items[i]])
      return false;
  return clearance->shown;
}

static bool clear_action(Houdini *houdini, uint32_t action) {
  Clearance *clearance = &houdini->clearances[action];
  const IndexVector *used = &houdini->scratch;
  if (!settle(houdini, action) ||
      !vector_reserve(houdini->panel.model->budget, &clearance->used, used->count))
    return false;
  for (size_t i = 0; i < used->count; i++)
    clearance->used.items[i] = used->items[i];
  clearance->used.count = used->count;
  clearance->shown = true;
  return true;
}

static void allow(Houdini *houdini, uint64_t effort) {
  smt_allow(houdini->panel.smt, effort ? effort : SMT_ANY_WORK);
}

bool houdini_run(Houdini *houdini, uint64_t effort) {
  const Model *model = houdini->panel.model;
  allow(houdini, effort);
  houdini->initiated = houdini->initiated || settle(houdini, NO_ACTION);
  if (!houdini->initiated)
    return false;
  for (size_t in_a_row = 0; in_a_row < model->actions.count; in_a_row++) {
    uint32_t action = houdini->next_action;
    size_t rounds = houdini->rounds.count;
    if (!is_cleared(houdini, &houdini->clearances[action]) && !clear_action(houdini, action))
      return false;
    in_a_row = houdini->rounds.count == rounds ? in_a_row : 0;
    houdini->next_action = (action + 1) % (uint32_t)model->actions.count;
  }
  houdini->work = smt_work_done(houdini->panel.smt);
  houdini->inductive = !budget_spent(model->budget);
  return houdini->inductive;
}

bool houdini_wants_work(const Houdini *houdini) {
  return smt_wants_work(houdini->panel.smt);
}

bool houdini_initiated(const Houdini *houdini) {
  return houdini->initiated;
}

const HoudiniDrop *houdini_rounds(const Houdini *houdini, uint32_t *count) {
  *count = (uint32_t)houdini->rounds.count;
  return houdini->rounds.items;
}

bool houdini_stands(const Houdini *houdini, uint32_t conjecture) {
  assert(conjecture < houdini->panel.count);
  return houdini->stands[conjecture];
}

HoudiniAnswer houdini_implies(Houdini *houdini, Term goal, uint64_t effort, Trace *witness,
                              bool *needed) {
  assert(houdini->inductive);
  Panel *panel = &houdini->panel;
  allow(houdini, effort);
  Z3_ast missed = smt_not(panel->smt, frame_truth(panel->frame, goal));
  SmtAnswer answer = panel_ask(panel, missed, list_standing(houdini));
  if (answer == SMT_UNKNOWN)
    return HOUDINI_UNKNOWN;
  if (answer == SMT_SAT) {
    *witness = panel_witness(panel, NO_ACTION);
    return HOUDINI_NO;
  }
  if (needed) {
    allow(houdini, TRIMMING_WORK + 2 * houdini->work);
    pare_down(panel, houdini->stands, missed, needed);
  }
  return HOUDINI_YES;
}
