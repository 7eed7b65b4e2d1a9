#include "hunt/ramble.h"

#include "base/bitset.h"
#include "base/dice.h"
#include "model/stepper.h"

#include <string.h>

enum {
  DOUBLING = MAX_ACTIONS + 1, // is added to an action for each of those in its leap
  MOST_DOUBLINGS = 12,
  COPY_OF = DOUBLING * (MOST_DOUBLINGS + 1), // plus the row
  LONGEST_TRACE = 1 << 21,
  MOST_ENTRIES = 1 << 23,
  MOST_STARTS = 1 << 12,
  MOST_START_VALUES = 1 << 18,
  STEP_WORK = 60,
};

static bool add_start(Ramble *ramble, const Model *model, const int64_t *state) {
  size_t slots = model_slot_count(model);
  if (!vector_reserve(model->budget, &ramble->starts, ramble->starts.count + slots + 1))
    return false;
  memcpy(ramble->starts.items + ramble->starts.count, state, slots * sizeof *state);
  ramble->starts.count += slots;
  return true;
}

// Returns how many it has listed.
static uint32_t list_starts(Ramble *ramble, const Agenda *agenda) {
  if (agenda->start)
    return add_start(ramble, agenda->model, agenda->start);
  Stepper *stepper = stepper_new(agenda->model);
  uint32_t count = 0;
  StepOutcome outcome = stepper ? stepper_first_start(stepper) : STEP_DISABLED;
  while (outcome == STEP_DONE && add_start(ramble, agenda->model, stepper_state(stepper)) &&
         ++count < MOST_STARTS && ramble->starts.count < MOST_START_VALUES)
    outcome = stepper_next_start(stepper);
  stepper_free(stepper);
  return count;
}

bool ramble_init(Ramble *ramble, const Agenda *agenda) {
  uint32_t count = list_starts(ramble, agenda);
  if (!count)
    return false;
  const Model *model = agenda->model;
  ramble->firings = budget_alloc(model->budget, model->actions.count, sizeof *ramble->firings);
  return ramble->firings && whims_init(&ramble->whims, model) &&
         leaps_init(&ramble->leaps, model) &&
         flock_init(&ramble->flock, agenda->model, ramble->starts.items, count);
}

void ramble_clear(Ramble *ramble, Budget *budget) {
  flock_clear(&ramble->flock);
  whims_clear(&ramble->whims, budget);
  leaps_clear(&ramble->leaps, budget);
  budget_free(budget, ramble->firings);
  vector_free(budget, &ramble->starts);
  vector_free(budget, &ramble->log);
  vector_free(budget, &ramble->actions);
}

void ramble_begin(Ramble *ramble, uint32_t rows) {
  Flock *flock = &ramble->flock;
  rows = MIN(rows, flock->batch.capacity);
  for (uint32_t row = 0; row < rows; row++)
    ramble->start_of[row] = dice_below(&ramble->whims.dice, flock->start_count);
  ramble->log.count = ramble->steps = ramble->discovery = 0;
  memset(ramble->commonness, UINT8_MAX, rows);
  whims_renew(&ramble->whims);
  flock_begin(flock, rows, ramble->start_of);
  flock_look(flock);
}

static uint32_t *add_line(Ramble *ramble) {
  uint32_t rows = ramble->flock.batch.rows;
  if (!vector_reserve(ramble->flock.model->budget, &ramble->log, ramble->log.count + rows))
    return NULL;
  ramble->log.count += rows;
  ramble->flock.work += STEP_WORK + 3 * rows;
  return ramble->log.items + ramble->log.count - rows;
}

static void log_move(Ramble *ramble, FlockMove move, uint32_t *line) {
  uint64_t firings = ramble->firings[move.action];
  uint8_t commonness = (uint8_t)g_bit_storage(firings);
  if (!firings)
    ramble->discovery = ramble->steps + 1;
  for (; move.rows; move.rows &= move.rows - 1, firings++) {
    uint32_t row = move.block * BLOCK_ROWS + (uint32_t)__builtin_ctzll(move.rows);
    line[row] = move.action;
    ramble->commonness[row] = MIN(ramble->commonness[row], commonness);
  }
  ramble->firings[move.action] = firings;
}

// Half the leaps go as far as they can.
static void leap(Ramble *ramble, uint32_t *line) {
  Flock *flock = &ramble->flock;
  for (uint32_t row = 0; row < flock->batch.rows; row++) {
    unsigned most = dice_below(&ramble->whims.dice, 2 * MOST_DOUBLINGS);
    most = MIN(most, MOST_DOUBLINGS);
    if (line[row] != NO_ACTION && bitset_has(flock->frame.valid.words, row))
      line[row] += DOUBLING * leaps_take(&ramble->leaps, flock, line[row], row, most);
  }
  flock->work += 8 * (uint64_t)flock->batch.rows;
}

bool ramble_step(Ramble *ramble) {
  Whims *whims = &ramble->whims;
  uint32_t *line = add_line(ramble);
  if (!line)
    return false;
  whims_choose(whims, &ramble->flock);
  for (uint32_t row = 0; row < ramble->flock.batch.rows; row++)
    line[row] = NO_ACTION;
  for (const FlockMove *move = whims->moves; move < whims->moves + whims->move_count; move++)
    log_move(ramble, *move, line);
  flock_fire(&ramble->flock, whims->moves, whims->move_count);
  if (ramble->leaping)
    leap(ramble, line);
  flock_look(&ramble->flock);
  ramble->steps++;
  return true;
}

Mask ramble_moving(const Ramble *ramble) {
  Mask moving = ramble->flock.frame.stepped;
  for (size_t i = 0; i < MASK_WORDS; i++)
    moving.words[i] &= ramble->flock.frame.valid.words[i];
  return moving;
}

bool ramble_cull(Ramble *ramble, int64_t *costs, bool curious) {
  uint8_t *commonness = ramble->commonness;
  Flock *flock = &ramble->flock;
  uint32_t rows = flock->batch.rows;
  uint32_t *line = add_line(ramble);
  if (!line)
    return false;
  Mask moving = ramble_moving(ramble);
  for (uint32_t row = 0; row < rows; row++) {
    line[row] = COPY_OF + row;
    costs[row] = bitset_has(moving.words, row) ? costs[row] : INT64_MAX;
  }
  for (uint32_t row = 0; row < rows; row++) {
    uint32_t rival = dice_below(&ramble->whims.dice, rows);
    bool rarer = curious && costs[rival] < INT64_MAX && commonness[rival] < commonness[row];
    if (costs[rival] > costs[row] || (costs[rival] == costs[row] && !rarer))
      continue;
    commonness[row] = commonness[rival];
    costs[row] = costs[rival];
    line[row] = line[rival];
    flock_copy(flock, rival, row);
  }
  memset(commonness, UINT8_MAX, rows);
  flock->work += 6 * (uint64_t)rows;
  flock_look(flock);
  return true;
}

bool ramble_log_is_full(const Ramble *ramble) {
  return ramble->log.count + 2 * (size_t)MAX_ROWS > MOST_ENTRIES;
}

bool ramble_trace(Ramble *ramble, uint32_t row, Trace *trace) {
  Flock *flock = &ramble->flock;
  IndexVector *actions = &ramble->actions;
  actions->count = 0;
  for (size_t end = ramble->log.count; end; end -= flock->batch.rows) {
    uint32_t entry = ramble->log.items[end - flock->batch.rows + row];
    if (entry != NO_ACTION && entry >= COPY_OF) {
      row = entry - COPY_OF;
      continue;
    }
    uint32_t times = entry == NO_ACTION ? 1 : 1U << entry / DOUBLING;
    flock->work += 20 + times;
    if (actions->count + times > LONGEST_TRACE ||
        !vector_reserve(flock->model->budget, actions, actions->count + times))
      return false;
    while (times--)
      actions->items[actions->count++] = entry == NO_ACTION ? entry : entry % DOUBLING;
  }
  for (size_t i = 0; i < actions->count / 2; i++) {
    uint32_t later = actions->items[i];
    actions->items[i] = actions->items[actions->count - 1 - i];
    actions->items[actions->count - 1 - i] = later;
  }
  *trace = (Trace){flock->starts + (size_t)ramble->start_of[row] * flock->layout.slot_count,
                   actions->items, (uint32_t)actions->count, NO_LOOP};
  return true;
}
