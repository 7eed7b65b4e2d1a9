#include "hunt/loops.h"

#include "space/compile.h"

#include <string.h>

enum { FIRST_INTERVAL = 4, MOST_CELLS = 1 << 21, GATHER_WORK = 400, GATE_WORK = 2 };

// The walks of one block, read up to a position.
typedef struct Stretch {
  uint32_t block, length;
  const uint64_t *ends; // by position: the rows that end there, at the noted state again
} Stretch;

static size_t column_count(const Loops *loops) {
  return 1 + loops->hopes.conditions.count + loops->hopes.sets.count;
}

static uint64_t *cells(const Loops *loops, size_t position, uint32_t block) {
  return loops->table.items +
         (position * flock_blocks(&loops->ramble->flock) + block) * column_count(loops);
}

static bool is_open(const Loops *loops, const Hope *hope) {
  return loops->agenda->queries.items[hope->query].open;
}

bool loops_have_hope(Loops *loops) {
  size_t open = 0;
  for (size_t i = 0; i < loops->hopes.list.count; i++)
    open += is_open(loops, &loops->hopes.list.items[i]);
  if (loops->seen == loops->agenda->queries.count && 4 * open >= 3 * loops->hopes.list.count)
    return open;
  loops->seen = loops->agenda->queries.count;
  loops->width = 0;
  bool ok = hopes_gather(&loops->hopes, loops->agenda);
  loops->ramble->flock.work += GATHER_WORK * loops->hopes.gates.count;
  return ok && loops->hopes.list.count;
}

bool loops_begin(Loops *loops) {
  Flock *flock = &loops->ramble->flock;
  uint32_t count = (uint32_t)loops->hopes.conditions.count;
  bool current = loops->width == flock->width;
  loops->width = flock->width;
  return current || flock_compile(flock, &loops->code, loops->hopes.conditions.items, count, count);
}

static uint64_t successor(const Stretch *stretch, uint32_t position, uint64_t next,
                          uint64_t noted) {
  uint64_t ends = stretch->ends[position + 1];
  return (ends & noted) | (~ends & next);
}

// The first lap finds the value at the noted position, from the extreme that the fixpoint starts
// at.
static void run_fixpoint(const Loops *loops, const Stretch *stretch, Operator op,
                         const uint64_t *left, const uint64_t *right, uint64_t *out) {
  bool least = op == OP_UNTIL || op == OP_EVENTUALLY;
  uint64_t unary = operator_arity(op) == 1 ? UINT64_MAX : 0;
  uint64_t noted = least ? 0 : UINT64_MAX;
  for (int lap = 0; lap < 2; lap++) {
    uint64_t value = 0;
    for (uint32_t i = stretch->length; i-- > (lap ? 0 : loops->noted);) {
      value = successor(stretch, i, value, noted);
      value = out[i] =
          least ? right[i] | ((left[i] | unary) & value) : right[i] & ((left[i] & ~unary) | value);
    }
    noted = value;
  }
}

static void run_gate(const Loops *loops, const Stretch *stretch, HopeGate gate, uint64_t *out) {
  size_t length = stretch->length;
  if (gate.op == OP_ATOM || gate.op == OP_FIRES) {
    size_t column = 1 + gate.left + (gate.op == OP_FIRES ? loops->hopes.conditions.count : 0);
    const uint64_t *cell = cells(loops, 0, stretch->block) + column;
    size_t stride = (size_t)(cells(loops, 1, 0) - loops->table.items);
    for (size_t i = 0; i < length; i++)
      out[i] = cell[i * stride];
    return;
  }
  const uint64_t *left = loops->values.items + gate.left * length;
  const uint64_t *right = loops->values.items + gate.right * length;
  if (gate.op == OP_NEXT) {
    uint64_t noted = loops->noted < length ? left[loops->noted] : 0;
    for (uint32_t i = 0; i < length; i++)
      out[i] = successor(stretch, i, i + 1 < length ? left[i + 1] : 0, noted);
  } else if (operator_is_temporal(gate.op)) {
    run_fixpoint(loops, stretch, gate.op, left, right, out);
  } else {
    for (size_t i = 0; i < length; i++)
      out[i] = gate.op == OP_AND  ? left[i] & right[i]
               : gate.op == OP_OR ? left[i] | right[i]
                                  : ~left[i];
  }
}

// Nothing is true past the last position of a row that has no end.
static uint64_t fulfilling_rows(Loops *loops, const Hope *hope, const Stretch *stretch) {
  Flock *flock = &loops->ramble->flock;
  size_t length = stretch->length;
  if (!vector_reserve(flock->model->budget, &loops->values, hope->count * length))
    return 0;
  for (size_t i = 0; i < hope->count; i++)
    run_gate(loops, stretch, loops->hopes.gates.items[hope->first + i],
             loops->values.items + i * length);
  flock->work += GATE_WORK * (length + 8) * hope->count;
  return loops->values.items[(hope->count - 1) * length] & flock->frame.valid.words[stretch->block];
}

static uint64_t fair_rows(Loops *loops, const Stretch *stretch) {
  const Model *model = loops->agenda->model;
  uint64_t fair = UINT64_MAX;
  for (size_t k = 0; k < model->fairness.count && fair; k++) {
    uint64_t inside = UINT64_MAX;
    uint64_t fired = 0;
    uint64_t enabled = 0;
    uint64_t disabled = 0;
    for (uint32_t i = loops->noted; i < stretch->length; inside &= ~stretch->ends[++i]) {
      const uint64_t *cell = cells(loops, i, stretch->block) + 1 + k;
      fired |= inside & cell[loops->hopes.conditions.count];
      enabled |= inside & *cell;
      disabled |= inside & ~*cell;
    }
    fair &= fired | (model->fairness.items[k].kind == FAIR_WEAK ? disabled : ~enabled);
    loops->ramble->flock.work += GATE_WORK * (Work)(stretch->length - loops->noted);
  }
  return fair;
}

// Ends each row at its first or last return, if that loop is fair. Returns whether some row has
// returned more than once.
static bool find_ends(Loops *loops, const Stretch *stretch, bool last) {
  uint64_t *ends = loops->ends.items;
  uint64_t ended = 0;
  uint64_t again = 0;
  memset(ends, 0, (stretch->length + 1) * sizeof *ends);
  for (uint32_t k = 0; k < stretch->length - loops->noted; k++) {
    uint32_t i = last ? stretch->length - k : loops->noted + 1 + k;
    uint64_t returned = *cells(loops, i, stretch->block);
    ends[i] = returned & ~ended;
    again |= returned & ended;
    ended |= returned;
  }
  uint64_t fair = fair_rows(loops, stretch);
  for (uint32_t i = loops->noted; i <= stretch->length; i++)
    ends[i] &= fair;
  return again;
}

static bool read_trace(Loops *loops, const Stretch *stretch, uint64_t rows, Trace *trace) {
  uint32_t row = stretch->block * BLOCK_ROWS + (uint32_t)__builtin_ctzll(rows);
  return ramble_trace(loops->ramble, row, trace);
}

// Finds the fewest steps that are enough without a loop, by bisection.
static bool find_prefix(Loops *loops, const Hope *hope, Stretch stretch, Trace *trace) {
  stretch.ends += stretch.length + 1;
  memset(loops->ends.items + stretch.length + 1, 0, (stretch.length + 1) * sizeof *stretch.ends);
  uint64_t rows = fulfilling_rows(loops, hope, &stretch);
  uint32_t enough = stretch.length;
  for (uint32_t too_few = 0; rows && too_few + 1 < enough;) {
    stretch.length = too_few + (enough - too_few) / 2;
    uint64_t sooner = fulfilling_rows(loops, hope, &stretch);
    *(sooner ? &enough : &too_few) = stretch.length;
    rows = sooner ? sooner : rows;
  }
  if (!rows || !read_trace(loops, &stretch, rows, trace))
    return false;
  trace->length = enough - !hope->reads_steps;
  return true;
}

// A deadlock is shown to repeat just once.
static bool find_lasso(Loops *loops, const Stretch *stretch, uint64_t rows, Trace *trace) {
  uint32_t end = loops->noted + 1;
  while (end < stretch->length && !(stretch->ends[end] & rows))
    end++;
  if (!(stretch->ends[end] & rows) || !read_trace(loops, stretch, stretch->ends[end] & rows, trace))
    return false;
  trace->length = end;
  trace->loop = loops->noted;
  while (trace->actions[trace->length - 1] == NO_ACTION && trace->length > 1 &&
         trace->actions[trace->length - 2] == NO_ACTION)
    trace->loop = --trace->length - 1;
  return true;
}

static void try_hopes(Loops *loops, const Stretch *stretch) {
  for (size_t i = 0; i < loops->hopes.list.count; i++) {
    const Hope *hope = &loops->hopes.list.items[i];
    uint64_t rows = is_open(loops, hope) ? fulfilling_rows(loops, hope, stretch) : 0;
    Trace trace;
    if (rows &&
        (find_prefix(loops, hope, *stretch, &trace) || find_lasso(loops, stretch, rows, &trace))) {
      agenda_answer(loops->agenda, hope->query, (Response){hope->truth, .trace = &trace});
      loops->news = loops->ramble->flock.work;
    }
  }
}

// A short loop is likelier to keep a condition, and a long one to meet several.
static void judge(Loops *loops) {
  Flock *flock = &loops->ramble->flock;
  uint32_t length = loops->ramble->steps;
  if (!vector_reserve(flock->model->budget, &loops->ends, 2 * ((size_t)length + 1)))
    return;
  for (uint32_t block = 0; block < flock_blocks(flock); block++) {
    Stretch stretch = {block, length, loops->ends.items};
    bool again = find_ends(loops, &stretch, false);
    try_hopes(loops, &stretch);
    if (again && find_ends(loops, &stretch, true))
      try_hopes(loops, &stretch);
  }
}

static void write_column(Loops *loops, size_t column, const Mask *rows) {
  for (uint32_t block = 0; block < flock_blocks(&loops->ramble->flock); block++)
    cells(loops, loops->ramble->steps, block)[column] = rows->words[block];
}

static void take_condition(void *context, uint32_t index, G_GNUC_UNUSED const int64_t *numbers) {
  Loops *loops = context;
  write_column(loops, 1 + index, &loops->ramble->flock.frame.rows);
}

static void write_step(Loops *loops) {
  const Whims *whims = &loops->ramble->whims;
  const Hopes *hopes = &loops->hopes;
  for (size_t k = 0; k < hopes->sets.count; k++) {
    const ActionSet *set = &loops->agenda->model->action_sets.items[hopes->sets.items[k]];
    for (const FlockMove *move = whims->moves; move < whims->moves + whims->move_count; move++)
      if (action_set_has(set, move->action))
        cells(loops, loops->ramble->steps - 1, move->block)[1 + hopes->conditions.count + k] |=
            move->rows;
  }
  loops->ramble->flock.work += 5 * hopes->sets.count * whims->move_count;
}

bool loops_observe(Loops *loops, bool more) {
  Flock *flock = &loops->ramble->flock;
  uint32_t position = loops->ramble->steps;
  size_t line = flock_blocks(flock) * column_count(loops);
  if (!vector_reserve(flock->model->budget, &loops->table, (position + 1) * line))
    return false;
  memset(cells(loops, position, 0), 0, line * sizeof(uint64_t));
  flock_observe(flock, &loops->code, take_condition, loops);
  flock->work += 2 * line;
  if (position) {
    Mask returned = flock_returned(flock);
    write_column(loops, 0, &returned);
    write_step(loops);
    more &= !loops->halted && MAX(line, loops->hopes.gates.count) * position < MOST_CELLS;
    if (more && position < 2 * loops->noted + FIRST_INTERVAL)
      return true;
    judge(loops);
  }
  Mask moving = ramble_moving(loops->ramble);
  loops->halted = !mask_has_rows(&moving);
  loops->noted = position;
  flock_note(flock);
  return more;
}

void loops_clear(Loops *loops) {
  Budget *budget = loops->agenda->model->budget;
  hopes_clear(&loops->hopes, budget);
  code_clear(&loops->code, budget);
  vector_free(budget, &loops->table);
  vector_free(budget, &loops->ends);
  vector_free(budget, &loops->values);
}
