#include "space/flock.h"

#include "base/bitset.h"
#include "space/compile.h"

#include <assert.h>

// All slots widen together, and by much, since each time the model is compiled anew.
enum { SECOND_WIDTH = 7, LAST_WIDTH = 63 };

enum { COMPILE_WORK = 150, LAYOUT_WORK = 300, EDIT_WORK = 3, PATCH_WORK = 5, MOVE_WORK = 10 };

static bool lay_out(Flock *flock) {
  const Model *model = flock->model;
  uint32_t slots = model_slot_count(model);
  int64_t greatest = (int64_t)((UINT64_C(1) << flock->width) - 1);
  Packing *packings = packings_new(model);
  if (!packings)
    return false;
  for (uint32_t slot = 0; slot < slots; slot++) {
    Range range = terms_slot_range(model->terms, slot);
    if (range.lo == INT64_MIN)
      packing_fit(&packings[slot], range, MIN(-greatest, range.hi));
    if (range.hi == INT64_MAX)
      packing_fit(&packings[slot], range, MAX(greatest, range.lo));
    for (size_t k = 0; k < flock->start_count; k++)
      packing_fit(&packings[slot], range, flock->starts[k * slots + slot]);
  }
  Layout earlier = flock->layout;
  batch_clear(&flock->batch);
  bool ok = layout_init(&flock->layout, model, packings, earlier.slots ? &earlier : NULL);
  if (earlier.budget)
    layout_clear(&earlier);
  budget_free(model->budget, packings);
  flock->work += LAYOUT_WORK * (slots + model->actions.count);
  return ok && batch_init(&flock->batch, &flock->layout);
}

static bool list_words(Flock *flock) {
  const Layout *layout = &flock->layout;
  IndexVector *words = &flock->words;
  words->count = 0;
  for (uint32_t place = 0; place < layout->slot_count; place++) {
    uint32_t word = layout->slots[layout->order[place]].word;
    if ((!words->count || words->items[words->count - 1] != word) &&
        !vector_push(layout->budget, words, word))
      return false;
  }
  budget_free(layout->budget, flock->noted);
  flock->noted =
      budget_alloc(layout->budget, words->count * flock->batch.capacity, sizeof(uint64_t));
  return flock->noted;
}

// The edits of the tree's inner nodes only clear ids, which a flock has none of.
static bool add_edits(Flock *flock, const Instruction *emit) {
  const Layout *layout = &flock->layout;
  for (uint32_t i = 0; i < 2 * emit->detail; i++) {
    const Touch *touch = &flock->code.touches.items[emit->number + i / 2];
    PlacedEdit placed = {touch->edits[i % 2], 2 * touch->node + i % 2};
    bool holds_slots = placed.word == 1 || !layout->nodes[touch->node].child_count;
    if (holds_slots && (~placed.edit.keep | placed.edit.plus | placed.edit.minus) &&
        !vector_push(layout->budget, &flock->edits, placed))
      return false;
  }
  return true;
}

static bool list_edits(Flock *flock) {
  uint32_t next = 0;
  flock->edits.count = 0;
  for (const Instruction *at = flock->code.instructions.items; at->opcode != DO_STOP; at++) {
    if (at->opcode == DO_EMIT && !add_edits(flock, at))
      return false;
    if (at->opcode != DO_ENABLE)
      continue;
    while (next <= at->detail)
      flock->first_edit[next++] = (uint32_t)flock->edits.count;
    flock->computes[at->detail] = at->number > 1;
    if (!vector_reserve(flock->model->budget, &flock->moved, at->number))
      return false;
  }
  while (next <= flock->model->actions.count)
    flock->first_edit[next++] = (uint32_t)flock->edits.count;
  return true;
}

static bool make_columns(Flock *flock, const Code *code) {
  flock->work += COMPILE_WORK * code->instructions.count + 2 * (uint64_t)flock->layout.slot_count;
  return frame_reserve(&flock->frame, code, flock->model->budget);
}

bool flock_widen(Flock *flock) {
  flock->width = flock->width == 1 ? SECOND_WIDTH : 2 * flock->width + 1;
  flock->outgrown = false;
  code_clear(&flock->code, flock->model->budget);
  return lay_out(flock) && list_words(flock) &&
         compile_together(&flock->code, flock->model, &flock->layout) &&
         make_columns(flock, &flock->code) && list_edits(flock);
}

bool flock_init(Flock *flock, const Model *model, const int64_t *starts, uint32_t start_count) {
  Budget *budget = model->budget;
  size_t actions = model->actions.count;
  *flock = (Flock){model, kernels_supported()[0], starts, start_count,
                   .frame = {.terms = model->terms, .batch = &flock->batch}};
  flock->first_edit = budget_alloc(budget, actions + 1, sizeof *flock->first_edit);
  flock->computes = budget_alloc(budget, actions, sizeof *flock->computes);
  flock->chosen = budget_alloc(budget, actions, sizeof *flock->chosen);
  flock->offers = budget_alloc(budget, actions, sizeof *flock->offers);
  return flock->first_edit && flock->computes && flock->chosen && flock->offers &&
         vector_reserve(budget, &flock->offered, actions) && flock_widen(flock);
}

void flock_clear(Flock *flock) {
  if (!flock->model)
    return;
  Budget *budget = flock->model->budget;
  batch_clear(&flock->batch);
  if (flock->layout.budget)
    layout_clear(&flock->layout);
  code_clear(&flock->code, budget);
  vector_free(budget, &flock->words);
  vector_free(budget, &flock->edits);
  vector_free(budget, &flock->moved);
  vector_free(budget, &flock->offered);
  budget_free(budget, flock->frame.columns);
  budget_free(budget, flock->noted);
  budget_free(budget, flock->first_edit);
  budget_free(budget, flock->computes);
  budget_free(budget, flock->chosen);
  budget_free(budget, flock->offers);
}

bool flock_compile(Flock *flock, Code *code, const Term *terms, uint32_t conditions,
                   uint32_t count) {
  code_clear(code, flock->model->budget);
  return compile_outputs(code, flock->model, &flock->layout, terms, conditions, count, true) &&
         make_columns(flock, code);
}

void flock_copy(Flock *flock, uint32_t from, uint32_t to) {
  for (size_t i = 0; i < flock->words.count; i++) {
    uint64_t *column = batch_column(&flock->batch, flock->words.items[i]);
    column[to] = column[from];
  }
  flock->work += 2 + flock->words.count;
  bitset_add(flock->frame.valid.words, to);
}

void flock_begin(Flock *flock, uint32_t rows, const uint32_t *starts) {
  size_t slots = flock->layout.slot_count;
  assert(rows <= flock->batch.capacity);
  batch_blank(&flock->batch, rows);
  flock->frame.end = rows;
  flock->frame.valid = (Mask){0};
  for (uint32_t row = 0; row < rows; row++) {
    if (row && starts[row] == starts[row - 1]) {
      flock_copy(flock, row - 1, row);
      continue;
    }
    batch_put(&flock->batch, row, flock->starts + starts[row] * slots);
    bitset_add(flock->frame.valid.words, row);
    flock->work += 2 * slots;
  }
}

static void count_run(Flock *flock, const Code *code) {
  flock->work += code->instructions.count * (2 + flock_blocks(flock));
}

static void lose_rows(Frame *frame) {
  for (size_t i = 0; i < MASK_WORDS; i++)
    frame->valid.words[i] &= ~frame->rows.words[i];
}

void flock_look(Flock *flock) {
  Frame *frame = &flock->frame;
  frame->stepped = (Mask){0};
  flock->offered.count = 0;
  const Instruction *at = flock->code.instructions.items;
  for (; (at = flock->kernels->evaluate(at, frame))->opcode != DO_STOP; at++) {
    if (at->opcode != DO_ENABLE) {
      lose_rows(frame);
      continue;
    }
    mask_unite(&frame->stepped, &frame->rows);
    flock->offers[flock->offered.count] = frame->rows;
    flock->offered.items[flock->offered.count++] = at->detail;
    at += at->number;
  }
  count_run(flock, &flock->code);
  flock->work += MOVE_WORK * flock->offered.count;
}

void flock_observe(Flock *flock, const Code *code, FlockOutput output, void *context) {
  Frame *frame = &flock->frame;
  const Instruction *at = code->instructions.items;
  for (; (at = flock->kernels->evaluate(at, frame))->opcode != DO_STOP; at++) {
    if (at->opcode == DO_CHECKED)
      lose_rows(frame);
    else
      output(context, at->detail, at->shift ? (const int64_t *)(frame->columns + at->in[0]) : NULL);
  }
  count_run(flock, code);
}

// These return the rows in which a slot has outgrown its bits.
static uint64_t apply_edits(Flock *flock, FlockMove move) {
  uint64_t lost = 0;
  uint32_t first = flock->first_edit[move.action];
  uint32_t end = flock->first_edit[move.action + 1];
  const PlacedEdit *edits = flock->edits.items;
  const size_t stride = flock->batch.stride;
  uint64_t *block = flock->batch.words + (size_t)move.block * BLOCK_ROWS;
  uint64_t work = MOVE_WORK;
  for (uint64_t rows = move.rows; rows; rows &= rows - 1) {
    uint64_t *row = block + __builtin_ctzll(rows);
    for (uint32_t i = first; i < end; i++) {
      uint64_t *word = row + edits[i].word * stride;
      lost |= word_edit(edits[i].edit, *word, word) ? rows & -rows : 0;
    }
    work += (uint64_t)EDIT_WORK * (end - first);
  }
  flock->work += work;
  return lost;
}

static uint64_t apply_patch(Flock *flock, const Instruction *at, uint64_t moved, uint32_t row) {
  if (at->opcode == DO_PATCH_MOVE) {
    Packing to = move_target(at);
    return packing_put(to, &batch_column(&flock->batch, to.word)[row], (int64_t)moved);
  }
  uint32_t slot = 0;
  if (!patch_slot(at, &flock->frame, row, &slot))
    return 0;
  Packing to = flock->layout.slots[slot];
  return packing_put(to, &batch_column(&flock->batch, to.word)[row],
                     patch_value(at, &flock->frame, row));
}

static void note_outgrown(Flock *flock, uint32_t block, uint64_t rows) {
  flock->frame.valid.words[block] &= ~rows;
  flock->outgrown |= rows && flock->width < LAST_WIDTH;
}

// Moves read the state before the step, so their fields are saved first.
static void fire_row(Flock *flock, uint32_t action, const Instruction *patches, uint32_t row) {
  size_t count = 0;
  for (; patches[count].opcode >= DO_PATCH; count++) {
    Packing from = move_source(&patches[count]);
    if (patches[count].opcode == DO_PATCH_MOVE)
      flock->moved.items[count] =
          (uint64_t)packing_value(&from, batch_column(&flock->batch, from.word)[row]);
  }
  FlockMove move = {action, row / BLOCK_ROWS, UINT64_C(1) << row % BLOCK_ROWS};
  uint64_t lost = apply_edits(flock, move);
  for (size_t i = 0; i < count; i++)
    lost |= apply_patch(flock, &patches[i], flock->moved.items[i], row);
  note_outgrown(flock, move.block, lost ? move.rows : 0);
  flock->work += PATCH_WORK * count;
}

static void fire_chosen(Flock *flock, const Instruction *enable) {
  Frame *frame = &flock->frame;
  Mask *chosen = &flock->chosen[enable->detail];
  const Instruction *at = enable + 1;
  for (; (at = flock->kernels->evaluate(at, frame))->opcode == DO_CHECKED; at++) {
    for (size_t i = 0; i < MASK_WORDS; i++)
      frame->rows.words[i] &= chosen->words[i];
    lose_rows(frame);
  }
  for (uint32_t i = 0; i < MASK_WORDS; i++)
    for (uint64_t rows = chosen->words[i] & frame->valid.words[i]; rows; rows &= rows - 1)
      fire_row(flock, enable->detail, at + 1, i * BLOCK_ROWS + (uint32_t)__builtin_ctzll(rows));
  *chosen = (Mask){0};
}

// The guards run again, for the columns that they share with the updates. Those columns are stale
// only in rows that have had their step.
static void fire_computing(Flock *flock) {
  const Instruction *at = flock->code.instructions.items;
  for (; (at = flock->kernels->evaluate(at, &flock->frame))->opcode != DO_STOP; at++) {
    if (at->opcode != DO_ENABLE)
      continue;
    if (mask_has_rows(&flock->chosen[at->detail]))
      fire_chosen(flock, at);
    at += at->number;
  }
  count_run(flock, &flock->code);
}

void flock_fire(Flock *flock, const FlockMove *moves, size_t count) {
  bool computes = false;
  for (const FlockMove *move = moves; move < moves + count; move++) {
    if (flock->computes[move->action])
      flock->chosen[move->action].words[move->block] |= move->rows;
    else
      note_outgrown(flock, move->block, apply_edits(flock, *move));
    computes |= flock->computes[move->action];
  }
  if (computes)
    fire_computing(flock);
}

void flock_note(Flock *flock) {
  for (size_t i = 0; i < flock->words.count; i++)
    memcpy(flock->noted + i * flock->batch.capacity,
           batch_column(&flock->batch, flock->words.items[i]),
           flock->batch.rows * sizeof *flock->noted);
}

Mask flock_returned(Flock *flock) {
  uint64_t changes[MAX_ROWS] = {0};
  uint32_t rows = flock->batch.rows;
  for (size_t i = 0; i < flock->words.count; i++) {
    const uint64_t *now = batch_column(&flock->batch, flock->words.items[i]);
    const uint64_t *then = flock->noted + i * flock->batch.capacity;
#pragma omp simd
    for (uint32_t row = 0; row < rows; row++)
      changes[row] |= now[row] ^ then[row];
  }
  Mask same = {0};
  for (uint32_t row = 0; row < rows; row++)
    same.words[row / BLOCK_ROWS] |= (uint64_t)!changes[row] << row % BLOCK_ROWS;
  flock->work += (flock->words.count + 4) * rows / 2;
  return same;
}
