#include "space/worker.h"

#include "base/bitset.h"
#include "model/arithmetic.h"
#include "space/kernels.h"

#include <assert.h>

// Up to this many rows it is worth asking the index; an action costs about this many times as much
// apart as together.
enum { NARROW_BATCH = 16, APART_COST = 4 };

Worker *worker_new(Engine *engine, unsigned number) {
  const Model *model = engine->model;
  Worker *worker = budget_alloc(model->budget, 1, sizeof *worker);
  if (!worker)
    return NULL;
  worker->engine = engine;
  worker->number = number;
  worker->frame = (Frame){.terms = model->terms, .batch = &worker->batch};
  uint32_t touches = MAX(engine->together.most_touches, engine->apart.most_touches);
  if (batch_init(&worker->batch, &engine->store->layout) &&
      successors_init(&worker->successors, engine->store, touches) &&
      candidates_init(&worker->candidates, model) &&
      vector_reserve(model->budget, &worker->enabled, model->actions.count) &&
      frame_reserve(&worker->frame, &engine->together, model->budget) &&
      frame_reserve(&worker->frame, &engine->apart, model->budget))
    return worker;
  worker_free(worker);
  return NULL;
}

void worker_free(Worker *worker) {
  if (!worker)
    return;
  Budget *budget = worker->engine->model->budget;
  batch_clear(&worker->batch);
  successors_clear(&worker->successors);
  candidates_clear(&worker->candidates, budget);
  vector_free(budget, &worker->enabled);
  stepper_free(worker->stepper);
  budget_free(budget, worker->values);
  budget_free(budget, worker->frame.columns);
  budget_free(budget, worker);
}

static void set_rows(Worker *worker, uint32_t rows) {
  if (rows != worker->batch.rows)
    for (uint32_t i = 0; i < MASK_WORDS; i++) {
      uint32_t here = rows - MIN(rows, i * BLOCK_ROWS);
      worker->frame.valid.words[i] = here >= BLOCK_ROWS ? UINT64_MAX : (UINT64_C(1) << here) - 1;
    }
  worker->frame.end = rows;
}

void worker_load(Worker *worker, StateId first, uint32_t rows) {
  set_rows(worker, rows);
  store_load(worker->engine->store, &worker->batch, first, rows);
}

void worker_gather(Worker *worker, const StateId *states, uint32_t rows, const IndexVector *nodes) {
  set_rows(worker, rows);
  store_gather(worker->engine->store, &worker->batch, states, rows, nodes);
}

// Actions that run apart have few rows each, and would only pay for a batch's other blocks.
uint32_t worker_capacity(const Worker *worker) {
  return worker->engine->together.instructions.count ? worker->batch.capacity : BLOCK_ROWS;
}

static size_t count_rows(const Mask *mask) {
  size_t count = 0;
  for (size_t i = 0; i < MASK_WORDS; i++)
    count += (size_t)__builtin_popcountll(mask->words[i]);
  return count;
}

static bool step_to_row(Worker *worker, uint32_t row) {
  const Model *model = worker->engine->model;
  if (!worker->values)
    worker->values = budget_alloc(model->budget, model_slot_count(model), sizeof *worker->values);
  if (!worker->stepper)
    worker->stepper = stepper_new(model);
  if (!worker->values || !worker->stepper)
    return false;
  store_values(worker->engine->store, batch_state(&worker->batch, row), worker->values);
  stepper_set(worker->stepper, worker->values);
  return true;
}

static bool actions_overflow(Worker *worker) {
  const Model *model = worker->engine->model;
  for (size_t action = 0; action < model->actions.count; action++) {
    StepOutcome outcome = stepper_fire(worker->stepper, &model->actions.items[action]);
    if (outcome == STEP_OVERFLOW)
      return true;
    if (outcome == STEP_DONE)
      stepper_undo(worker->stepper);
  }
  return false;
}

static bool terms_overflow(Worker *worker, const Observer *observer) {
  int64_t value = 0;
  for (uint32_t i = 0; i < observer->count; i++)
    if (!stepper_value(worker->stepper, observer->terms[i], &value))
      return true;
  return false;
}

// Columns also compute what a guard or a branch would skip, so their overflows are only suspicions.
static BatchOutcome confirm_overflow(Worker *worker, const Mask *suspects,
                                     const Observer *observer) {
  for (uint32_t row = 0; row < worker->batch.rows && !worker->overflowed; row++) {
    if (!bitset_has(suspects->words, row))
      continue;
    if (!step_to_row(worker, row))
      return BATCH_EXHAUSTED;
    worker->overflowed = observer ? terms_overflow(worker, observer) : actions_overflow(worker);
  }
  return BATCH_DONE;
}

static bool update_fits(Worker *worker, const Update *update) {
  Stepper *stepper = worker->stepper;
  int64_t wanted = true;
  int64_t index = 0;
  int64_t value = 0;
  bool known = !update->indexed || (stepper_value(stepper, update->condition, &wanted) &&
                                    (!wanted || stepper_value(stepper, update->index, &index)));
  if (!known || (wanted && !stepper_value(stepper, update->value, &value)))
    worker->overflowed = true;
  if (worker->overflowed || !wanted)
    return true;
  uint32_t slot = update->slot;
  if (update->indexed) {
    List slots = terms_list(worker->frame.terms, update->slots);
    slot = (uint32_t)list_entry(slots, index);
  }
  return engine_holds(worker->engine, slot, value);
}

// Asks for wider slots. If none is needed, the value came of an overflow.
static BatchOutcome find_outgrown(Worker *worker, const Action *action, const Mask *rows) {
  bool fits = true;
  for (uint32_t row = 0; row < worker->batch.rows && fits && !worker->overflowed; row++) {
    if (!bitset_has(rows->words, row))
      continue;
    if (!step_to_row(worker, row))
      return BATCH_EXHAUSTED;
    for (uint32_t i = 0; i < action->update_count; i++)
      fits &= update_fits(worker, &action->updates[i]);
  }
  worker->overflowed |= fits;
  return worker->overflowed ? BATCH_DONE : BATCH_OUTGROWN;
}

typedef struct Expansion {
  const Code *code;
  bool emits;
  const uint8_t *marks; // of the rows, if actions may sleep
  Mask suspects;
  bool suspicious;
} Expansion;

// Drops the frame's rows in which the action sleeps.
static bool all_sleep(Worker *worker, const Expansion *expansion, uint32_t action) {
  const Engine *engine = worker->engine;
  Mask *rows = &worker->frame.rows;
  if (!(engine->asleep[action].words[0] | engine->asleep[action].words[1]))
    return false;
  worker->asleep += engine->kernels->drop(rows, expansion->marks, &engine->asleep[action]);
  return !mask_has_rows(rows);
}

// Updates need be computed only for the blocks in which the action is enabled.
static void narrow_to_rows(Frame *frame) {
  uint32_t blocks = 0;
  for (uint32_t i = 0; i < MASK_WORDS; i++)
    blocks |= (uint32_t)(frame->rows.words[i] != 0) << i;
  frame->begin = (uint32_t)__builtin_ctz(blocks) * BLOCK_ROWS;
  frame->end = MIN(frame->end, (32 - (uint32_t)__builtin_clz(blocks)) * BLOCK_ROWS);
}

// The evaluator has returned at an action's guard; runs its updates up to the DO_EMIT.
static BatchOutcome fire(Worker *worker, Expansion *expansion, const Instruction *enable) {
  Frame *frame = &worker->frame;
  if (expansion->marks && all_sleep(worker, expansion, enable->detail))
    return BATCH_DONE;
  const Instruction *at = enable + 1;
  if (at->opcode != DO_EMIT) {
    Mask rows = frame->rows;
    narrow_to_rows(frame);
    while ((at = worker->engine->kernels->evaluate(at, frame))->opcode == DO_CHECKED) {
      mask_unite(&expansion->suspects, &frame->rows);
      expansion->suspicious = true;
      at++;
    }
    frame->rows = rows;
    frame->begin = 0;
    frame->end = worker->batch.rows;
  }
  BatchOutcome outcome =
      successors_add(&worker->successors, expansion->code, at, frame, enable->detail,
                     sleep_mark(enable->detail, worker->engine->model->actions.count));
  if (outcome != BATCH_OUTGROWN)
    return outcome;
  return find_outgrown(worker, &worker->engine->model->actions.items[enable->detail], &frame->rows);
}

static bool passes_filter(Worker *worker, uint32_t action) {
  return !worker->filter || worker->filter(worker->filter_context, action, &worker->frame.rows);
}

static BatchOutcome run_actions(Worker *worker, Expansion *expansion, const Instruction *at) {
  Frame *frame = &worker->frame;
  for (; (at = worker->engine->kernels->evaluate(at, frame))->opcode != DO_STOP; at++) {
    if (at->opcode == DO_FAIL) {
      worker->failed = true;
    } else if (at->opcode == DO_CHECKED) {
      mask_unite(&expansion->suspects, &frame->rows);
      expansion->suspicious = true;
    } else {
      mask_unite(&frame->stepped, &frame->rows);
      worker->enabled.items[worker->enabled.count++] = at->detail;
      bool emits = expansion->emits && !worker->failed && !worker->overflowed;
      worker->asleep += emits ? 0 : count_rows(&frame->rows);
      emits &= passes_filter(worker, at->detail);
      BatchOutcome outcome = emits ? fire(worker, expansion, at) : BATCH_DONE;
      if (outcome != BATCH_DONE)
        return outcome;
      at += at->number;
    }
  }
  return BATCH_DONE;
}

static BatchOutcome add_hop(Worker *worker, Hop hop) {
  static const Instruction emit[] = {{.opcode = DO_EMIT, .detail = 1}, {.opcode = DO_STOP}};
  const Packing *packing = worker->batch.layout->slots;
  Touch touch = {0};
  touch.edits[packing->word].plus = hop.target;
  Code code = {.touches = {.items = &touch, .count = 1}};
  return successors_add(&worker->successors, &code, emit, &worker->frame, hop.action,
                        sleep_mark(hop.action, worker->engine->model->actions.count));
}

// No two rows have the same value, so each action has at most one.
static BatchOutcome run_hops(Worker *worker, bool emits) {
  const Hops *hops = &worker->engine->hops;
  const Packing *packing = worker->batch.layout->slots;
  const uint64_t *words = batch_column(&worker->batch, packing->word);
  Frame *frame = &worker->frame;
  assert(packing->shift == 0 && packing->base == terms_slot_range(frame->terms, 0).lo);
  for (uint32_t row = 0; row < worker->batch.rows; row++)
    __builtin_prefetch(&hops->items[hops->starts[words[row]]]);
  frame->rows = (Mask){0};
  for (uint32_t row = 0; row < worker->batch.rows; row++) {
    for (uint32_t i = hops->starts[words[row]]; i < hops->starts[words[row] + 1]; i++) {
      bitset_add(frame->rows.words, row);
      bitset_add(frame->stepped.words, row);
      worker->enabled.items[worker->enabled.count++] = hops->items[i].action;
      bool fires = passes_filter(worker, hops->items[i].action) && emits;
      BatchOutcome outcome = fires ? add_hop(worker, hops->items[i]) : BATCH_DONE;
      if (outcome != BATCH_DONE)
        return outcome;
    }
    bitset_remove(frame->rows.words, row);
  }
  return BATCH_DONE;
}

static bool runs_apart(Worker *worker) {
  const Engine *engine = worker->engine;
  bool must = !engine->together.instructions.count;
  if (!engine->apart.instructions.count || (!must && worker->batch.rows > NARROW_BATCH))
    return false;
  action_index_find(&engine->index, &worker->batch, &worker->candidates);
  return must || worker->candidates.actions.count * APART_COST < engine->model->actions.count;
}

BatchOutcome worker_expand(Worker *worker, Sink sink, void *context, bool traced) {
  const Engine *engine = worker->engine;
  Expansion expansion = {.code = &engine->together, .emits = sink != NULL};
  worker->frame.stepped = (Mask){0};
  worker->enabled.count = worker->asleep = 0;
  const Table *roots = &engine->store->roots;
  if (engine->asleep && sink && !traced)
    expansion.marks = roots->marks + (worker->batch.first - roots->first_marked);
  successors_begin(&worker->successors, sink, context, traced);
  BatchOutcome outcome = BATCH_DONE;
  worker->ran_apart = !engine->hops.items && runs_apart(worker);
  if (engine->hops.items) {
    outcome = run_hops(worker, expansion.emits && !worker->overflowed);
  } else if (worker->ran_apart) {
    const Code *code = expansion.code = &engine->apart;
    const IndexVector *actions = &worker->candidates.actions;
    for (size_t i = 0; i < actions->count && outcome == BATCH_DONE; i++)
      outcome = run_actions(worker, &expansion,
                            code->instructions.items + code->entries.items[actions->items[i]]);
  } else {
    outcome = run_actions(worker, &expansion, engine->together.instructions.items);
  }
  if (outcome == BATCH_DONE && expansion.suspicious)
    outcome = confirm_overflow(worker, &expansion.suspects, NULL);
  if (outcome != BATCH_DONE || !sink || worker->failed || worker->overflowed)
    return outcome;
  return successors_flush(&worker->successors);
}

BatchOutcome worker_observe(Worker *worker, const Observer *observer, Output output,
                            void *context) {
  Frame *frame = &worker->frame;
  Mask suspects = {0};
  bool suspicious = false;
  const Instruction *at = observer->code.instructions.items;
  for (; (at = worker->engine->kernels->evaluate(at, frame))->opcode != DO_STOP; at++) {
    if (at->opcode == DO_CHECKED) {
      mask_unite(&suspects, &frame->rows);
      suspicious = true;
    } else {
      const int64_t *numbers = (const int64_t *)(frame->columns + at->in[0]);
      output(worker, at->detail, at->shift ? numbers : NULL, context);
    }
  }
  return suspicious ? confirm_overflow(worker, &suspects, observer) : BATCH_DONE;
}
