#include "rerun/retrace.h"

#include "report/value_text.h"
#include "rerun/saved.h"
#include "result/replay.h"

#include <string.h>

enum { MOST_DIFFERENCES = 8, POLL_STEPS = 4096 };

// The state that a Kripke edge leaves, if its guard still says so after folding; else -1.
static int64_t edge_source(const Model *model, const Action *edge) {
  const TermNode *guard = term_node(model->terms, edge->guard);
  int64_t state = -1;
  if (guard->op == TERM_EQUAL && !term_is_constant(model->terms, guard->operands[0], &state))
    term_is_constant(model->terms, guard->operands[1], &state);
  return state;
}

// A label may be on any number of edges, so edges are found by their states where that can be done.
static bool index_actions(Retracer *retracer) {
  const Model *model = retracer->model;
  bool by_state = model->kind == MODEL_KRIPKE;
  for (size_t i = 0; by_state && i < model->actions.count; i++)
    by_state = edge_source(model, &model->actions.items[i]) >= 0;
  if (by_state) {
    size_t states = model->shape->fields[0].shape->count;
    if (!(retracer->leaving = arena_alloc(&retracer->arena, states, sizeof(uint32_t))))
      return false;
    memset(retracer->leaving, 0xff, states * sizeof(uint32_t));
  }
  for (uint32_t i = (uint32_t)model->actions.count; i-- > 0;) {
    const Action *action = &model->actions.items[i];
    const char *name = action->name ? action->name : "";
    const Action *later = g_hash_table_lookup(retracer->named, name);
    g_hash_table_insert(retracer->named, (void *)name, (void *)action);
    retracer->next[i] = later ? (uint32_t)(later - model->actions.items) : NO_ACTION;
    if (by_state) {
      uint32_t *first = &retracer->leaving[edge_source(model, action)];
      retracer->next[i] = *first;
      *first = i;
    }
  }
  return true;
}

bool retracer_init(Retracer *retracer, const Model *model) {
  *retracer = (Retracer){model,
                         {.budget = model->budget},
                         stepper_new(model),
                         state_reader_new(model),
                         .named = g_hash_table_new(g_str_hash, g_str_equal)};
  retracer->reader.saved = true;
  retracer->next = arena_alloc(&retracer->arena, model->actions.count, sizeof(uint32_t));
  retracer->wanted = arena_alloc(&retracer->arena, model_slot_count(model), sizeof(int64_t));
  return parts_init(&retracer->parts, model, GRAIN_ELEMENTS) && retracer->stepper &&
         retracer->next && retracer->wanted && index_actions(retracer);
}

void retracer_clear(Retracer *retracer) {
  g_hash_table_unref(retracer->named);
  parts_clear(&retracer->parts);
  state_reader_free(&retracer->reader);
  stepper_free(retracer->stepper);
  arena_clear(&retracer->arena);
}

static void add_value(GString *text, const Model *model, const Part *part, const int64_t *state) {
  if (slot_has_value(model, state, part->slot))
    value_text(text, part->shape, state + part->slot);
  else
    g_string_append(text, "unassigned");
}

char *retrace_difference(const Retracer *retracer, const char *lead, const int64_t *now,
                         const int64_t *saved) {
  GString *text = g_string_new(lead);
  size_t count = 0;
  for (size_t i = 0; i < retracer->parts.list.count; i++) {
    const Part *part = &retracer->parts.list.items[i];
    if (!part_differs(retracer->model, part, now, saved) || ++count > MOST_DIFFERENCES)
      continue;
    g_string_append_printf(text, "%s%s = ", count > 1 ? ", " : ": ", part->label);
    add_value(text, retracer->model, part, now);
    g_string_append(text, " (saved: ");
    add_value(text, retracer->model, part, saved);
    g_string_append_c(text, ')');
  }
  if (count > MOST_DIFFERENCES)
    g_string_append_printf(text, ", and %zu more", count - MOST_DIFFERENCES);
  return g_string_free(text, FALSE);
}

char *retrace_start(Retracer *retracer, json_t *state, Trace *trace) {
  int64_t *start = arena_alloc(&retracer->arena, model_slot_count(retracer->model), sizeof *start);
  *trace = (Trace){.start = start, .loop = NO_LOOP};
  retracer->step = 0;
  return start ? state_read(&retracer->reader, state, start) : g_strdup(REPLAY_NO_MEMORY);
}

// Tries each action of the name, and keeps the step that gives the wanted state. Otherwise `*tried`
// is one that is enabled, or NULL.
static uint32_t take_step(Retracer *retracer, const char *name, const Action **tried) {
  const Model *model = retracer->model;
  const Action *first = g_hash_table_lookup(retracer->named, name ? name : "");
  uint32_t index = first ? (uint32_t)(first - model->actions.items) : NO_ACTION;
  if (retracer->leaving)
    index = retracer->leaving[stepper_state(retracer->stepper)[0]];
  for (; index != NO_ACTION; index = retracer->next[index]) {
    const Action *action = &model->actions.items[index];
    StepOutcome outcome =
        g_strcmp0(action->name, name) ? STEP_DISABLED : stepper_fire(retracer->stepper, action);
    if (outcome == STEP_DONE &&
        same_state(model, stepper_state(retracer->stepper), retracer->wanted))
      break;
    if (outcome == STEP_DONE)
      stepper_undo(retracer->stepper);
    if (outcome != STEP_DISABLED && !*tried)
      *tried = action;
  }
  return index;
}

static char *blame_action(Retracer *retracer, const Action *action) {
  const char *name = action->name ? action->name : "the edge";
  StepOutcome outcome = stepper_fire(retracer->stepper, action);
  if (outcome == STEP_OVERFLOW)
    return g_strdup_printf("%s makes a value beyond 64 bits", name);
  if (outcome == STEP_ERROR) {
    g_autofree char *message = stepper_error_message(retracer->stepper);
    return g_strdup_printf("%s meets a model error: %s", name, message);
  }
  g_autofree char *lead = g_strdup_printf("%s gives another state", name);
  return retrace_difference(retracer, lead, stepper_state(retracer->stepper), retracer->wanted);
}

// A step without a name is a Kripke edge without a label, or a deadlock's repeat.
static char *retrace_step(Retracer *retracer, const char *name, uint32_t *action) {
  const Model *model = retracer->model;
  const Action *tried = NULL;
  *action = take_step(retracer, name, &tried);
  if (*action != NO_ACTION)
    return NULL;
  if (tried)
    return blame_action(retracer, tried);
  if (name)
    return g_strdup_printf(g_hash_table_contains(retracer->named, name)
                               ? "%s is not enabled"
                               : "the action %s is gone from the model",
                           name);
  if (!same_state(model, stepper_state(retracer->stepper), retracer->wanted))
    return g_strdup("no edge without a label makes this step");
  if (replay_has_truth(retracer->stepper, model->can_step, false))
    return NULL;
  return g_strdup(model->kind == MODEL_KRIPKE
                      ? "the state is no deadlock, and has no edge without a label to itself"
                      : "the state is no longer a deadlock");
}

char *retrace_steps(Retracer *retracer, json_t *saved, Trace *trace) {
  const json_t *steps = saved_get(saved, "steps");
  const json_t *loop = saved_get(saved, "loop");
  uint32_t length = (uint32_t)json_array_size(steps) - 1;
  uint32_t *actions = arena_alloc(&retracer->arena, length, sizeof *actions);
  *trace =
      (Trace){trace->start, actions, length, loop ? (uint32_t)json_integer_value(loop) : NO_LOOP};
  if (!actions)
    return g_strdup(REPLAY_NO_MEMORY);
  char *problem = NULL;
  stepper_set(retracer->stepper, trace->start);
  for (uint32_t i = 0; i < length && !problem; i++) {
    const json_t *step = json_array_get(steps, retracer->step = i + 1);
    if (i % POLL_STEPS == 0 && budget_spent(retracer->model->budget))
      return g_strdup(REPLAY_NO_TIME);
    problem = state_read(&retracer->reader, saved_get(step, "state"), retracer->wanted);
    if (!problem)
      problem = retrace_step(retracer, saved_text(step, "action"), &actions[i]);
  }
  return problem;
}

bool retrace_happens(Stepper *stepper, ErrorList errors, const char *message) {
  if (stepper_test(stepper, errors) != STEP_ERROR)
    return false;
  g_autofree char *now = stepper_error_message(stepper);
  return g_str_equal(now, message);
}
