#include "report/state_json.h"

#include "model/state_write.h"

void state_json(Emitter *emitter, const Model *model, const int64_t *state) {
  state_write(emit_raw(emitter), emitter->names, model, state);
}

// A net's marked places, ascending. Following a step's changes spares a scan of all the places.
typedef struct Marked {
  uint32_t *places, *spare;
  uint32_t count;
} Marked;

static void mark_start(Marked *marked, const Playback *playback) {
  for (uint32_t place = 0; place < playback->model->shape->slots; place++)
    if (playback->state[place])
      marked->places[marked->count++] = place;
}

static void mark_changes(Marked *marked, const Playback *playback) {
  uint32_t count = 0;
  for (uint32_t i = 0, j = 0; i < marked->count || j < playback->change_count;) {
    uint32_t old = i < marked->count ? marked->places[i] : UINT32_MAX;
    uint32_t changed = j < playback->change_count ? playback->changes[j] : UINT32_MAX;
    uint32_t place = MIN(old, changed);
    i += old == place;
    j += changed == place;
    if (playback->state[place])
      marked->spare[count++] = place;
  }
  *marked = (Marked){.places = marked->spare, .spare = marked->places, .count = count};
}

static void emit_marking(Emitter *emitter, const Marked *marked, const Playback *playback) {
  emit_open(emitter, '{');
  for (uint32_t i = 0; i < marked->count; i++) {
    uint32_t place = marked->places[i];
    emit_number(emit_key(emitter, playback->model->shape->fields[place].name),
                playback->state[place]);
  }
  emit_close(emitter, '}');
}

static void emit_step(Emitter *emitter, const Playback *playback, const Marked *marked) {
  emit_break(emitter);
  emit_open(emitter, '{');
  emit_name(emit_key(emitter, "action"), playback->action ? playback->action->name : NULL);
  emit_key(emitter, "state");
  if (marked)
    emit_marking(emitter, marked, playback);
  else
    state_json(emitter, playback->model, playback->state);
  if (emitter->steps)
    emitter->steps->annotate(emitter->steps, playback);
  emit_close(emitter, '}');
}

static void emit_trace(Emitter *emitter, Playback *playback, Marked *marked) {
  emit_open(emitter, '{');
  emit_quantity(emit_key(emitter, "loop"), playback->trace->loop != NO_LOOP, playback->trace->loop);
  emit_open(emit_key(emitter, "steps"), '[');
  do {
    if (marked)
      (playback->step ? mark_changes : mark_start)(marked, playback);
    if (!emitter->steps || emitter->steps->keeps(emitter->steps, playback))
      emit_step(emitter, playback, marked);
  } while (!emitter->page->error && playback_advance(playback));
  emit_close(emitter, ']');
  emit_close(emitter, '}');
}

void trace_json(Emitter *emitter, const Model *model, const Trace *trace) {
  if (!trace) {
    emit_null(emitter);
    return;
  }
  size_t places = model->kind == MODEL_NET ? model->shape->slots : 0;
  uint32_t *room = budget_alloc(model->budget, 2 * places, sizeof *room);
  Playback playback;
  if (playback_begin(&playback, model, trace) && room)
    emit_trace(emitter, &playback, places ? &(Marked){room, room + places, 0} : NULL);
  else
    emit_null(emitter);
  playback_end(&playback);
  budget_free(model->budget, room);
}
