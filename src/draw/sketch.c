#include "draw/sketch.h"

#include "base/hash.h"
#include "base/order.h"
#include "model/stepper.h"
#include "report/playback.h"

#include <stdlib.h>
#include <string.h>

enum { ACTIONS_A_POLL = 1024 };

typedef struct Sketcher {
  Sketch *sketch;
  Model *model;
  Stepper *stepper;
  size_t room;      // the most states that the sketch may have
  bool turned_away; // a state did not fit
  bool refused;     // by the budget
  uint32_t *latest; // by state: the latest edge into it plus one, or 0
} Sketcher;

// A hash is a sum over the slots, so that a step costs what it changes, however wide the state.
typedef struct SketchKey {
  const int64_t *values;
  uint32_t slots, hash;
} SketchKey;

static uint32_t slot_hash(uint32_t slot, int64_t value) {
  return (uint32_t)hash_mix(hash_mix(0, slot), (uint64_t)value);
}

static SketchKey key_of(const Sketch *sketch, const int64_t *values) {
  SketchKey key = {values, model_slot_count(sketch->model), 0};
  for (uint32_t slot = 0; slot < key.slots; slot++)
    key.hash += slot_hash(slot, values[slot]);
  return key;
}

// Of the state that the stepper's last step has led to, from the one with this key.
static SketchKey key_after(SketchKey key, const Stepper *stepper) {
  const int64_t *values = stepper_state(stepper);
  uint32_t count = 0;
  const uint32_t *changes = stepper_changes(stepper, &count);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t slot = changes[i];
    key.hash += slot_hash(slot, values[slot]) - slot_hash(slot, key.values[slot]);
  }
  key.values = count ? values : key.values;
  return key;
}

static guint key_hash(const void *key) {
  return ((const SketchKey *)key)->hash;
}

static gboolean key_equal(const void *left, const void *right) {
  const SketchKey *a = left;
  const SketchKey *b = right;
  return a->values == b->values || !memcmp(a->values, b->values, a->slots * sizeof *a->values);
}

static uint32_t find(const Sketch *sketch, SketchKey key) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(sketch->numbers, &key)) - 1;
}

uint32_t sketch_find(const Sketch *sketch, const int64_t *values) {
  return find(sketch, key_of(sketch, values));
}

static bool must_stop(Sketcher *sketcher) {
  return sketcher->refused |= budget_spent(sketcher->model->budget);
}

static StepOutcome fire(Sketcher *sketcher, uint32_t action) {
  if (action % ACTIONS_A_POLL ? sketcher->refused : must_stop(sketcher))
    return STEP_DISABLED;
  return stepper_fire(sketcher->stepper, &sketcher->model->actions.items[action]);
}

// Puts the stepper in the state, and returns its key.
static SketchKey visit(Sketcher *sketcher, size_t number) {
  const SketchState *state = &sketcher->sketch->states.items[number];
  stepper_set(sketcher->stepper, state->values);
  return (SketchKey){state->values, model_slot_count(sketcher->model), state->hash};
}

static uint32_t admit_key(Sketcher *sketcher, SketchKey key) {
  Sketch *sketch = sketcher->sketch;
  const Model *model = sketch->model;
  uint32_t number = find(sketch, key);
  if (number != NOT_SKETCHED)
    return number;
  if (sketch->states.count >= sketcher->room) {
    sketcher->turned_away = true;
    return NOT_SKETCHED;
  }
  if (must_stop(sketcher))
    return NOT_SKETCHED;
  number = (uint32_t)sketch->states.count;
  SketchState state = {
      .values = arena_copy(&sketch->arena, key.values, key.slots, sizeof *key.values),
      .hash = key.hash,
      .name = model->kind == MODEL_KRIPKE ? model->shape->fields[0].shape->names[key.values[0]]
                                          : arena_printf(&sketch->arena, "s%u", number)};
  key.values = state.values;
  SketchKey *kept = arena_copy(&sketch->arena, &key, 1, sizeof key);
  if (!kept || !state.values || !state.name ||
      !vector_push(model->budget, &sketch->states, state)) {
    sketcher->refused = true;
    return NOT_SKETCHED;
  }
  g_hash_table_insert(sketch->numbers, kept, GUINT_TO_POINTER(number + 1));
  return number;
}

static uint32_t admit(Sketcher *sketcher, const int64_t *values) {
  return admit_key(sketcher, key_of(sketcher->sketch, values));
}

static bool has_endless_starts(const Model *model) {
  for (size_t i = 0; i < model->free_slots.count; i++)
    if (!range_is_bounded(terms_slot_range(model->terms, model->free_slots.items[i])))
      return true;
  return false;
}

static void admit_starts(Sketcher *sketcher) {
  sketcher->turned_away |= has_endless_starts(sketcher->model);
  if (sketcher->turned_away)
    return;
  for (StepOutcome outcome = stepper_first_start(sketcher->stepper); outcome != STEP_DISABLED;
       outcome = stepper_next_start(sketcher->stepper)) {
    sketcher->sketch->start_fails |= outcome == STEP_ERROR;
    if (outcome != STEP_DONE)
      continue;
    uint32_t number = admit(sketcher, stepper_state(sketcher->stepper));
    if (number == NOT_SKETCHED)
      return;
    sketcher->sketch->states.items[number].initial = true;
  }
}

static void admit_trace(Sketcher *sketcher, const Trace *trace, size_t most) {
  Playback playback;
  bool more = playback_begin(&playback, sketcher->model, trace);
  sketcher->refused |= !more;
  for (; more; more = playback_advance(&playback))
    if (playback.step < (most + 1) / 2 || trace->length - playback.step < most / 2)
      admit(sketcher, playback.state);
  playback_end(&playback);
}

// Admits up to `fan` new successors of each state from `first` on, those that it admits included.
static void grow(Sketcher *sketcher, size_t first, size_t fan) {
  Sketch *sketch = sketcher->sketch;
  const Model *model = sketcher->model;
  for (size_t at = first; at < sketch->states.count && !must_stop(sketcher); at++) {
    size_t before = sketch->states.count;
    SketchKey key = visit(sketcher, at);
    for (uint32_t i = 0; i < model->actions.count && sketch->states.count - before < fan; i++) {
      if (sketcher->turned_away)
        return;
      if (fire(sketcher, i) != STEP_DONE)
        continue;
      admit_key(sketcher, key_after(key, sketcher->stepper));
      stepper_undo(sketcher->stepper);
    }
  }
}

static void try_whole(Sketcher *sketcher, const SketchOptions *options) {
  const Model *model = sketcher->model;
  if (model->kind == MODEL_KRIPKE)
    for (int64_t state = 0; state < model->shape->fields[0].shape->count && !sketcher->turned_away;
         state++)
      admit(sketcher, &state);
  admit_starts(sketcher);
  grow(sketcher, 0, SIZE_MAX);
  // A property may be about a state that is not reachable.
  size_t reachable = sketcher->sketch->states.count;
  for (uint32_t i = 0; i < options->trace_count; i++)
    admit(sketcher, options->traces[i]->start);
  grow(sketcher, reachable, SIZE_MAX);
}

// The starts may be too many to go through, so each state is tested.
static void mark_initial(Sketcher *sketcher) {
  Term initial = TERM_FALSE;
  if (!model_initial(sketcher->model, &initial))
    return;
  for (size_t i = 0; i < sketcher->sketch->states.count && !must_stop(sketcher); i++) {
    SketchState *state = &sketcher->sketch->states.items[i];
    int64_t value = 0;
    stepper_set(sketcher->stepper, state->values);
    state->initial |= stepper_value(sketcher->stepper, initial, &value) && value;
  }
}

static void take_part(Sketcher *sketcher, const SketchOptions *options) {
  Sketch *sketch = sketcher->sketch;
  size_t most = sketcher->room;
  size_t around = MIN(most, options->around ? options->around : SKETCH_AROUND);
  g_hash_table_remove_all(sketch->numbers);
  sketch->states.count = 0;
  arena_clear(&sketch->arena);
  sketcher->turned_away = false;
  for (uint32_t i = 0; i < options->trace_count && sketch->states.count < most; i++)
    admit_trace(sketcher, options->traces[i], most - sketch->states.count);
  size_t core = sketch->states.count;
  if (!core) {
    sketcher->room = (around + 3) / 4; // the rest is for what follows the starts
    admit_starts(sketcher);
  }
  sketcher->room = core + around;
  sketcher->turned_away = false;
  // Every state of a trace gets its share of neighbours.
  grow(sketcher, 0, core ? MAX(1, around / core) : SIZE_MAX);
  mark_initial(sketcher);
}

// Its source is the state whose edges are the last.
static void add_edge(Sketcher *sketcher, SketchEdge edge) {
  Sketch *sketch = sketcher->sketch;
  uint32_t *latest = &sketcher->latest[edge.to];
  edge.leads = *latest <= sketch->states.items[edge.from].first_edge;
  if (!vector_push(sketch->model->budget, &sketch->edges, edge)) {
    sketcher->refused = true;
    return;
  }
  if (!edge.leads)
    sketch->edges.items[*latest - 1].parallel = (uint32_t)sketch->edges.count - 1;
  *latest = (uint32_t)sketch->edges.count;
}

static void connect(Sketcher *sketcher, uint32_t from) {
  Sketch *sketch = sketcher->sketch;
  const Model *model = sketcher->model;
  SketchState *state = &sketch->states.items[from];
  state->first_edge = (uint32_t)sketch->edges.count;
  SketchKey key = visit(sketcher, from);
  for (uint32_t action = 0; action < model->actions.count; action++) {
    StepOutcome outcome = fire(sketcher, action);
    state->failing |= outcome == STEP_ERROR;
    state->hidden += outcome == STEP_OVERFLOW;
    sketch->whole &= outcome != STEP_OVERFLOW;
    if (outcome != STEP_DONE)
      continue;
    SketchEdge edge = {from, find(sketch, key_after(key, sketcher->stepper)), action,
                       .parallel = NOT_SKETCHED};
    stepper_undo(sketcher->stepper);
    if (edge.to == NOT_SKETCHED)
      state->hidden++;
    else
      add_edge(sketcher, edge);
  }
  state->edge_count = (uint32_t)sketch->edges.count - state->first_edge;
  state->dead = !state->edge_count && !state->hidden && !state->failing;
}

bool sketch_init(Sketch *sketch, Model *model, const SketchOptions *options) {
  *sketch = (Sketch){.model = model,
                     .traced = options->trace_count > 0,
                     .arena = {.budget = model->budget},
                     .numbers = g_hash_table_new(key_hash, key_equal)};
  Sketcher sketcher = {.sketch = sketch,
                       .model = model,
                       .stepper = stepper_new(model),
                       .room = options->most ? options->most : SKETCH_MOST};
  if (!sketcher.stepper)
    return false;
  try_whole(&sketcher, options);
  sketch->whole = !sketcher.turned_away;
  if (!sketch->whole)
    take_part(&sketcher, options);
  sketcher.latest = arena_alloc(&sketch->arena, sketch->states.count, sizeof(uint32_t));
  sketcher.refused |= !sketcher.latest;
  for (uint32_t i = 0; !must_stop(&sketcher) && i < sketch->states.count; i++)
    connect(&sketcher, i);
  stepper_free(sketcher.stepper);
  return !sketcher.refused;
}

void sketch_clear(Sketch *sketch) {
  g_clear_pointer(&sketch->numbers, g_hash_table_unref);
  vector_free(sketch->arena.budget, &sketch->states);
  vector_free(sketch->arena.budget, &sketch->edges);
  arena_clear(&sketch->arena);
}

const uint32_t *sketch_follow(Sketch *sketch, const Trace *trace) {
  uint32_t *numbers = arena_alloc(&sketch->arena, (size_t)trace->length + 1, sizeof *numbers);
  int64_t *before =
      arena_copy(&sketch->arena, trace->start, model_slot_count(sketch->model), sizeof *before);
  Playback playback;
  bool ready = playback_begin(&playback, sketch->model, trace) && numbers && before;
  SketchKey key = key_of(sketch, trace->start);
  for (bool more = ready; more; more = playback_advance(&playback)) {
    key.values = before;
    if (playback.action)
      key = key_after(key, playback.stepper);
    numbers[playback.step] = find(sketch, key);
    for (uint32_t i = 0; i < playback.change_count; i++)
      before[playback.changes[i]] = playback.state[playback.changes[i]];
  }
  playback_end(&playback);
  return ready ? numbers : NULL;
}

static int compare_actions(const void *action, const void *edge) {
  return compare_indices(action, &((const SketchEdge *)edge)->action);
}

uint32_t sketch_edge(const Sketch *sketch, uint32_t from, uint32_t action) {
  const SketchState *state = &sketch->states.items[from];
  const SketchEdge *edges = sketch->edges.items;
  const SketchEdge *edge = state->edge_count
                               ? bsearch(&action, edges + state->first_edge, state->edge_count,
                                         sizeof *edges, compare_actions)
                               : NULL;
  return edge ? (uint32_t)(edge - edges) : NOT_SKETCHED;
}

const int64_t *const *sketch_roots(Sketch *sketch) {
  const int64_t **roots =
      (const int64_t **)arena_alloc(&sketch->arena, sketch->states.count, sizeof *roots);
  for (size_t i = 0; roots && i < sketch->states.count; i++)
    roots[i] = sketch->states.items[i].values;
  return roots;
}
