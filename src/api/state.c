#include "api/state.h"

#include "base/json_text.h"

#include <string.h>

tense_state *tense_state_new(tense_model *model) {
  if (!model->model || !leaves_need(&model->leaves, model->model))
    return NULL;
  size_t slots = model_slot_count(model->model);
  int64_t *values = budget_alloc(&model->budget, 2 * slots, sizeof *values);
  if (!values)
    return NULL;
  tense_state *state = g_new(tense_state, 1);
  *state = (tense_state){.handle = handle_hold(model),
                         .values = values,
                         .spare = values + slots,
                         .bytes = slots * sizeof *values,
                         .reader = state_reader_new(model->model),
                         .names = quoted_names_new(),
                         .json = g_string_new(NULL),
                         .path = g_string_new(NULL)};
  memcpy(values, model->leaves.least, state->bytes);
  return state;
}

void tense_state_free(tense_state *state) {
  if (!state)
    return;
  g_clear_pointer(&state->stepper, stepper_free);
  state_reader_free(&state->reader);
  g_hash_table_unref(state->names);
  g_string_free(state->json, TRUE);
  g_string_free(state->path, TRUE);
  g_free(state->error);
  state_forget_slip(state);
  budget_free(&state->handle->budget, state->values);
  tense_free(state->handle);
  g_free(state);
}

bool state_slip(tense_state *state, Slip slip) {
  if (!state->error_unread) {
    g_free(state->error);
    state->error = g_strdup(slip.why);
    state->error_unread = true;
  }
  if (state->slip.why) {
    g_free(slip.why);
    g_free(slip.value);
  } else {
    state->slip = slip;
  }
  return false;
}

bool state_refuse(tense_state *state, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *why = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return state_slip(state, (Slip){.why = why});
}

bool state_give_up(tense_state *state) {
  return state_refuse(state, "%s", budget_obstacle(&state->handle->budget));
}

void state_forget_slip(tense_state *state) {
  g_clear_pointer(&state->slip.why, g_free);
  g_clear_pointer(&state->slip.value, g_free);
}

const char *tense_state_error(tense_state *state) {
  bool unread = state->error_unread;
  state->error_unread = false;
  return unread ? state->error : NULL;
}

bool tense_state_copy(tense_state *to, const tense_state *from) {
  if (to->handle != from->handle)
    return state_refuse(to, "the state to copy is of another model");
  memmove(to->values, from->values, to->bytes);
  return true;
}

static bool need_stepper(tense_state *state) {
  if (!state->stepper)
    state->stepper = stepper_new(state->handle->model);
  return state->stepper || state_give_up(state);
}

static tense_move conclude(tense_state *state, StepOutcome outcome) {
  if (outcome == STEP_DISABLED)
    return TENSE_NO_MOVE;
  if (outcome == STEP_DONE) {
    memcpy(state->values, stepper_state(state->stepper), state->bytes);
    return TENSE_MOVED;
  }
  state_slip(state, (Slip){.why = outcome == STEP_ERROR ? stepper_error_message(state->stepper)
                                                        : g_strdup("a value is beyond 64 bits")});
  return TENSE_MOVE_ERROR;
}

tense_move tense_step(tense_state *state, const tense_action *action) {
  if (!action)
    return TENSE_NO_MOVE;
  const Model *model = state->handle->model;
  if (action->actions != &state->handle->actions) {
    state_refuse(state, "'%s' is an action of another model", tense_action_label(action));
    return TENSE_MOVE_ERROR;
  }
  if (!need_stepper(state))
    return TENSE_MOVE_ERROR;
  stepper_set(state->stepper, state->values);
  StepOutcome outcome = STEP_DISABLED;
  for (const tense_action *way = action->first_way; way && outcome == STEP_DISABLED;
       way = way == action ? NULL : way->next_way)
    outcome = stepper_fire(state->stepper, &model->actions.items[way->index]);
  return conclude(state, outcome);
}

// Many choices may be tried before one is a start, so this has a deadline, as a job has.
static tense_move find_start(tense_state *state, StepOutcome (*find)(Stepper *)) {
  tense_model *handle = state->handle;
  bool in_job = handle->diagnostics;
  if (!in_job)
    budget_renew(&handle->budget, handle->timeout);
  StepOutcome outcome = find(state->stepper);
  state->among_starts = outcome != STEP_DISABLED;
  tense_move move = conclude(state, outcome);
  if (move == TENSE_NO_MOVE && budget_state(&handle->budget) != BUDGET_LEFT) {
    state_give_up(state);
    move = TENSE_MOVE_ERROR;
  }
  if (!in_job)
    budget_renew(&handle->budget, 0);
  return move;
}

tense_move tense_first_start(tense_state *state) {
  const Model *model = state->handle->model;
  for (size_t i = 0; i < model->free_slots.count; i++)
    if (!range_is_bounded(terms_slot_range(model->terms, model->free_slots.items[i]))) {
      state_refuse(state, "the initial states cannot be listed, as they range over an 'int'");
      return TENSE_MOVE_ERROR;
    }
  return need_stepper(state) ? find_start(state, stepper_first_start) : TENSE_MOVE_ERROR;
}

tense_move tense_next_start(tense_state *state) {
  return state->among_starts ? find_start(state, stepper_next_start) : TENSE_NO_MOVE;
}
