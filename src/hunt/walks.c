#include "hunt/walks.h"

#include "base/bitset.h"
#include "base/dice.h"
#include "hunt/loops.h"
#include "hunt/quarry.h"
#include "hunt/slope.h"
#include "space/compile.h"

enum { SHORTEST_OUTING = 32, LONGEST_DOUBLING = 14, WIDE_OUTING = 128, NARROW_OUTING = 4096 };
enum { FEWEST_ROWS = 16, POLL_PERIOD = 64, FREE_EXTENSION = 4000000 };

// Leaps make long traces, so single steps have the first try.
enum { WORK_BEFORE_LEAPS = 3000000 };

typedef enum {
  OUTING_FREE,  // watches all reach and maximum queries
  OUTING_AIMED, // does too, and keeps the walks that are nearest to one of them
  OUTING_LOOPS, // for formulas
  OUTING_KINDS,
} OutingKind;

typedef struct Outing {
  OutingKind kind;
  uint32_t length; // 0 if none is under way
  uint32_t cull_period, whim_period;
  bool curious;
  int64_t least_cost;
  Work last_extension; // past this much work, progress does not prolong it
} Outing;

typedef struct Walks {
  Agenda *agenda;
  Ramble ramble;
  Loops loops;
  Outing outing;
  Work spent[OUTING_KINDS], news;
  uint32_t outings[OUTING_KINDS];
  IndexVector aimed_outings; // by query
  uint32_t target;           // the query last aimed at

  Quarry quarry;
  unsigned width; // of the flock for which `watch` was compiled
  Code watch, aim;
  int64_t costs[MAX_ROWS];
} Walks;

static bool update_watch(Walks *walks) {
  Quarry *quarry = &walks->quarry;
  Flock *flock = &walks->ramble.flock;
  if (walks->width == flock->width && !quarry_is_stale(quarry, walks->agenda))
    return true;
  walks->width = flock->width;
  return quarry_gather(quarry, walks->agenda) &&
         flock_compile(flock, &walks->watch, quarry->terms.items, quarry->conditions,
                       (uint32_t)quarry->terms.count);
}

static void raise_maximum(Walks *walks, uint32_t index, const int64_t *numbers) {
  Flock *flock = &walks->ramble.flock;
  int64_t greatest = walks->agenda->queries.items[index].greatest.lo;
  for (uint32_t row = 0; row < flock->batch.rows; row++)
    if (numbers[row] > greatest && bitset_has(flock->frame.valid.words, row))
      greatest = numbers[row];
  flock->work += flock->batch.rows;
  if (quarry_raise(walks->agenda, index, greatest))
    walks->news = flock->work;
}

static void take_sighting(void *context, uint32_t output, const int64_t *numbers) {
  Walks *walks = context;
  Ramble *ramble = &walks->ramble;
  uint32_t index = walks->quarry.queries.items[output];
  const Query *query = &walks->agenda->queries.items[index];
  Trace trace;
  if (!query_is_sought(query))
    return;
  if (numbers) {
    raise_maximum(walks, index, numbers);
  } else {
    bool traced = ramble_trace(ramble, mask_first_row(&ramble->flock.frame.rows), &trace);
    agenda_answer(walks->agenda, index, (Response){TRUTH_TRUE, .trace = traced ? &trace : NULL});
    walks->news = ramble->flock.work;
  }
}

// While the walks come nearer, or take actions that none has taken before, the outing goes on.
static void prolong(Walks *walks, uint32_t step) {
  Outing *outing = &walks->outing;
  if (walks->ramble.flock.work < outing->last_extension)
    outing->length = MAX(outing->length, 2 * (step + outing->cull_period));
}

static void take_costs(void *context, G_GNUC_UNUSED uint32_t output, const int64_t *numbers) {
  Walks *walks = context;
  Outing *outing = &walks->outing;
  const Flock *flock = &walks->ramble.flock;
  int64_t least = outing->least_cost;
  for (uint32_t row = 0; row < flock->batch.rows; row++) {
    walks->costs[row] = numbers[row];
    if (numbers[row] < least && bitset_has(flock->frame.valid.words, row))
      least = numbers[row];
  }
  if (least < outing->least_cost)
    prolong(walks, walks->ramble.steps);
  outing->least_cost = least;
}

static bool cull(Walks *walks) {
  Ramble *ramble = &walks->ramble;
  bool curious = walks->outing.curious;
  prolong(walks, ramble->discovery);
  if (walks->outing.kind == OUTING_AIMED) {
    flock_observe(&ramble->flock, &walks->aim, take_costs, walks);
    return ramble_cull(ramble, walks->costs, curious);
  }
  Mask moving = ramble_moving(ramble);
  uint32_t count = 0;
  for (size_t i = 0; i < MASK_WORDS; i++)
    count += (uint32_t)__builtin_popcountll(moving.words[i]);
  memset(walks->costs, 0, sizeof walks->costs);
  return (!curious && 4 * count > 3 * ramble->flock.batch.rows) ||
         ramble_cull(ramble, walks->costs, curious);
}

static bool take_aim(Walks *walks) {
  Agenda *agenda = walks->agenda;
  walks->target = quarry_next(&walks->quarry, agenda);
  unsigned depth = 1U << dice_below(&walks->ramble.whims.dice, 6) >> 1;
  Term cost = quarry_cost(agenda->model->terms, &agenda->queries.items[walks->target]);
  return vector_reserve(agenda->model->budget, &walks->aimed_outings, agenda->queries.count) &&
         slopes_find(agenda->model, cost, depth, walks->ramble.whims.slopes,
                     &walks->ramble.flock.work) &&
         flock_compile(&walks->ramble.flock, &walks->aim, &cost, 0, 1);
}

// Of the kinds that have something to look for, the one that has had least; or OUTING_KINDS.
static OutingKind next_kind(Walks *walks) {
  OutingKind kind = OUTING_KINDS;
  if (quarry_count(walks->agenda))
    kind = walks->spent[OUTING_AIMED] < 2 * walks->spent[OUTING_FREE] ? OUTING_AIMED : OUTING_FREE;
  if (loops_have_hope(&walks->loops) &&
      (kind == OUTING_KINDS || walks->spent[OUTING_LOOPS] < walks->spent[OUTING_FREE]))
    return OUTING_LOOPS;
  return kind;
}

// Fewer rows get deep sooner.
static uint32_t choose_rows(const Outing *outing, uint64_t *dice) {
  uint32_t most = outing->length > NARROW_OUTING ? FEWEST_ROWS
                  : outing->length > WIDE_OUTING ? BLOCK_ROWS
                                                 : MAX_ROWS;
  uint32_t aimed = (uint32_t)FEWEST_ROWS << dice_below(dice, 4);
  return outing->kind == OUTING_AIMED ? MIN(most, aimed) : most;
}

// Lengths follow the ruler sequence, so that each gets about the same number of steps (Luby,
// Sinclair and Zuckerman, 1993).
static bool set_out(Walks *walks, OutingKind kind) {
  Ramble *ramble = &walks->ramble;
  uint64_t *dice = &ramble->whims.dice;
  if (ramble->flock.outgrown && !flock_widen(&ramble->flock))
    return false;
  if (!(kind == OUTING_LOOPS ? loops_begin(&walks->loops) : update_watch(walks)) ||
      (kind == OUTING_AIMED && !take_aim(walks)))
    return false;
  uint32_t *count =
      kind == OUTING_AIMED ? &walks->aimed_outings.items[walks->target] : &walks->outings[kind];
  unsigned doublings = (unsigned)__builtin_ctz(++*count | 1U << LONGEST_DOUBLING);
  uint32_t length = SHORTEST_OUTING << (doublings + doublings / 2);
  walks->outing =
      (Outing){kind,
               length,
               .cull_period = 1U << dice_below(dice, 5 + doublings / 2),
               .curious = dice_below(dice, 2),
               .least_cost = INT64_MAX,
               .last_extension = ramble->flock.work + ramble->flock.work / 4 + FREE_EXTENSION};
  walks->outing.whim_period = length << 2 >> dice_below(dice, 6);
  ramble->leaping =
      kind != OUTING_LOOPS && ramble->flock.work > WORK_BEFORE_LEAPS && dice_below(dice, 2);
  ramble->whims.aimed = kind == OUTING_AIMED;
  ramble_begin(ramble, choose_rows(&walks->outing, dice));
  return true;
}

// Looks at the states in hand, and leaves them.
static bool walk_on(Walks *walks) {
  Ramble *ramble = &walks->ramble;
  Outing *outing = &walks->outing;
  bool goes_on =
      ramble->steps < outing->length && !ramble_log_is_full(ramble) && !ramble->flock.outgrown;
  if (outing->kind == OUTING_LOOPS) {
    goes_on = loops_observe(&walks->loops, goes_on);
    walks->news = MAX(walks->news, walks->loops.news);
  } else {
    flock_observe(&ramble->flock, &walks->watch, take_sighting, walks);
    Mask moving = ramble_moving(ramble);
    goes_on &=
        mask_has_rows(&moving) && (outing->kind == OUTING_FREE ||
                                   query_is_sought(&walks->agenda->queries.items[walks->target]));
    if (goes_on && (ramble->steps + 1) % outing->cull_period == 0 && !cull(walks))
      return false;
  }
  if ((ramble->steps + 1) % outing->whim_period == 0)
    whims_renew(&ramble->whims);
  outing->length = goes_on ? outing->length : 0;
  return !goes_on || ramble_step(ramble);
}

static Work advance_walks(void *state, Work allowed) {
  Walks *walks = state;
  Flock *flock = &walks->ramble.flock;
  Work before = flock->work;
  if (!flock->model && !ramble_init(&walks->ramble, walks->agenda))
    return 0;
  bool ok = true;
  for (unsigned turn = 1; ok && flock->work - before < allowed; turn++) {
    Work mark = flock->work;
    if (walks->outing.length) {
      ok = walk_on(walks);
    } else {
      OutingKind kind = next_kind(walks);
      ok = kind != OUTING_KINDS && quarry_has_patience(walks->agenda, flock->work, walks->news) &&
           set_out(walks, kind);
    }
    walks->spent[walks->outing.kind] += flock->work - mark;
    ok = ok && (turn % POLL_PERIOD || !budget_spent(walks->agenda->model->budget));
  }
  return flock->work - before;
}

static void *open_walks(Agenda *agenda) {
  Walks *walks = budget_alloc(agenda->model->budget, 1, sizeof *walks);
  if (walks) {
    walks->agenda = walks->loops.agenda = agenda;
    walks->loops.ramble = &walks->ramble;
  }
  return walks;
}

static void close_walks(void *state) {
  Walks *walks = state;
  Budget *budget = walks->agenda->model->budget;
  loops_clear(&walks->loops);
  ramble_clear(&walks->ramble, budget);
  vector_free(budget, &walks->aimed_outings);
  quarry_clear(&walks->quarry, budget);
  code_clear(&walks->watch, budget);
  code_clear(&walks->aim, budget);
  budget_free(budget, walks);
}

const Technique walks_technique = {"walks", "random walks", open_walks, advance_walks, close_walks};
