// The commands that move through the model.
#include "simulate/orders.h"
#include "simulate/scene.h"

#include "base/name.h"
#include "report/value_text.h"

#include <inttypes.h>
#include <string.h>

bool read_number(const char *text, uint32_t *number) {
  guint64 value = 0;
  bool good = g_ascii_string_to_unsigned(text, 10, 0, UINT32_MAX, &value, NULL);
  *number = (uint32_t)value;
  return good;
}

static Status read_count(Console *console, const char *text, uint32_t *count) {
  *count = 1;
  return !*text || read_number(text, count)
             ? STATUS_OK
             : console_refuse(console, "'%s' is not a number of steps", text);
}

// Consumes valid UTF-8 up to a character that counts, and gives it in its plain form; 0 at the end.
static gunichar next_letter(const char **text) {
  while (**text) {
    gunichar c = g_utf8_get_char(*text);
    *text = g_utf8_next_char(*text);
    if (c == U'−' || c == U'–')
      return '-';
    if (c == U'’' || c == U'′')
      return '\'';
    if (!g_unichar_isspace(c) && c != '"' && c != U'“' && c != U'”')
      return c;
  }
  return 0;
}

// Blanks and quotes do not count: `take(1,2)` is `take(1, 2)`.
static bool is_spelt(const char *name, const char *typed) {
  while (name) {
    gunichar letter = next_letter(&name);
    if (letter != next_letter(&typed))
      return false;
    if (!letter)
      return true;
  }
  return false;
}

// The text in the form of a model's names. The caller frees it.
static char *as_name(const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  char *composed = name_compose(valid, strlen(valid));
  return composed ? composed : g_steal_pointer(&valid);
}

static bool is_called(const Action *action, const char *typed) {
  return is_spelt(action->name, typed) || is_spelt(action->family, typed);
}

static bool is_action(const Model *model, const char *typed) {
  for (size_t i = 0; i < model->actions.count; i++)
    if (is_called(&model->actions.items[i], typed))
      return true;
  return false;
}

bool names_a_step(const Console *console, const char *text) {
  g_autofree char *name = as_name(text);
  return read_number(text, &(uint32_t){0}) || is_action(console->model, name);
}

// An edge of a Kripke structure may also be named by its target, with or without its label.
static bool leads_to(Console *console, const Action *edge, const char *typed) {
  stepper_set(console->scratch, console->seen);
  if (console->model->kind != MODEL_KRIPKE || stepper_fire(console->scratch, edge) != STEP_DONE)
    return false;
  g_autoptr(GString) target = g_string_new(NULL);
  value_text(target, console->model->shape->fields[0].shape, stepper_state(console->scratch));
  g_autofree char *whole = g_strconcat(edge->name ? edge->name : "", "->", target->str, NULL);
  return is_spelt(target->str, typed) || is_spelt(whole, typed);
}

void suggest_action(Console *console, const char *typed) {
  const Model *model = console->model;
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (size_t i = 0; i < model->actions.count; i++)
    if (model->actions.items[i].name)
      g_ptr_array_add(names, (void *)model->actions.items[i].name);
  diagnostics_suggest(console->diagnostics, typed, (const char *const *)names->pdata, names->len);
}

static Status refuse_name(Console *console, const char *typed) {
  const Model *model = console->model;
  if (is_action(model, typed))
    return console_refuse(console, "%s is not enabled here", typed);
  console_refuse(console,
                 model->kind == MODEL_KRIPKE ? "no edge from here is named '%s', or leads there"
                                             : "there is no action named '%s'",
                 typed);
  suggest_action(console, typed);
  return STATUS_BAD_INPUT;
}

// The exact name goes before a looser spelling, and that before an edge's target.
static unsigned likeness(Console *console, const Action *action, const char *typed) {
  if (!*typed || !g_strcmp0(action->name, typed))
    return 3;
  return is_called(action, typed) ? 2 : leads_to(console, action, typed);
}

static Status choose(Console *console, const char *typed, uint32_t *action) {
  const IndexVector *choices = &console->choices;
  uint32_t number = 0;
  if (!choices->count)
    return console_refuse(console, "no action is enabled here");
  if (read_number(typed, &number)) {
    if (number < 1 || number > choices->count)
      return console_refuse(console, "the actions here are numbered from 1 to %zu", choices->count);
    *action = choices->items[number - 1];
    return STATUS_OK;
  }
  unsigned best = 0;
  size_t rivals = 0;
  for (size_t i = 0; i < choices->count; i++) {
    unsigned like = likeness(console, &console->model->actions.items[choices->items[i]], typed);
    rivals = like > best ? 1 : rivals + (like == best);
    *action = like > best ? choices->items[i] : *action;
    best = MAX(best, like);
  }
  if (!best)
    return refuse_name(console, typed);
  return rivals == 1
             ? STATUS_OK
             : console_refuse(console, "that could be any of %zu steps; give its number", rivals);
}

static Status advance(Console *console, uint32_t steps) {
  Journey *journey = &console->journey;
  uint32_t from = journey->position;
  journey_go(journey, from + steps);
  scene_steps(console, from);
  return STATUS_OK;
}

Status order_step(Console *console, const char *argument) {
  Journey *journey = &console->journey;
  uint32_t action = NO_ACTION;
  g_autofree char *name = as_name(argument);
  Status status = choose(console, name, &action);
  if (status != STATUS_OK)
    return status;
  stepper_set(console->scratch, console->seen);
  StepOutcome outcome = stepper_fire(console->scratch, &console->model->actions.items[action]);
  if (outcome == STEP_OVERFLOW)
    return console_refuse(console, "that step needs a value beyond 64 bits");
  if (outcome == STEP_ERROR)
    return console_refuse_step(console, console->scratch);
  bool planned = journey->position < journey->actions.count && journey_ahead(journey) == action;
  if (!planned && !journey_plan(journey, &(Trace){NULL, &action, 1, NO_LOOP}))
    return STATUS_EXHAUSTED;
  return advance(console, 1);
}

Status order_back(Console *console, const char *argument) {
  Journey *journey = &console->journey;
  uint32_t count = 0;
  if (read_count(console, argument, &count) != STATUS_OK)
    return STATUS_BAD_INPUT;
  if (!journey->position)
    return console_refuse(console, "this is the start");
  journey_go(journey, journey->position - MIN(count, journey->position));
  scene_jump(console, "back", false);
  return STATUS_OK;
}

// At the end of a lasso it goes round again.
Status order_next(Console *console, const char *argument) {
  Journey *journey = &console->journey;
  uint32_t count = 0;
  if (read_count(console, argument, &count) != STATUS_OK)
    return STATUS_BAD_INPUT;
  if (journey->position == journey->actions.count) {
    if (journey->loop == NO_LOOP)
      return console_refuse(console, "the trace ends here; go on with `step` or `random`");
    journey_go(journey, journey->loop);
  }
  return advance(console, MIN(count, (uint32_t)journey->actions.count - journey->position));
}

Status order_goto(Console *console, const char *argument) {
  Journey *journey = &console->journey;
  uint32_t position = (uint32_t)journey->actions.count;
  if (!g_str_equal(argument, "end") &&
      (!read_number(argument, &position) || position > journey->actions.count))
    return console_refuse(console, "`goto` takes a step from 0 to %zu, or 'end'",
                          journey->actions.count);
  journey_go(journey, position);
  scene_jump(console, "now", false);
  return STATUS_OK;
}

Status order_seed(Console *console, const char *argument) {
  uint32_t seed = 0;
  if (!read_number(argument, &seed))
    return console_refuse(console, "`seed` takes a number from 0 to %" PRIu32, UINT32_MAX);
  g_rand_set_seed(console->random, console->seed = seed);
  console->seed_known = true;
  g_clear_pointer(&console->walker, walker_free); // its past has a say in what it draws
  return STATUS_OK;
}

Status order_random(Console *console, const char *argument) {
  uint32_t count = 0;
  if (read_count(console, argument, &count) != STATUS_OK)
    return STATUS_BAD_INPUT;
  if (!console->choices.count)
    return console_refuse(console, "no action is enabled here");
  if (!console->walker && !(console->walker = walker_new(console->model, console->random)))
    return STATUS_EXHAUSTED;
  scene_seed(console);
  IndexVector actions = {0};
  Halt halt = walker_walk(console->walker, console->seen, count, true, &actions);
  Trace walked = {NULL, actions.items, (uint32_t)actions.count, NO_LOOP};
  bool kept = halt != HALT_SPENT && (!walked.length || journey_plan(&console->journey, &walked));
  vector_free(console->model->budget, &actions);
  return kept ? advance(console, walked.length) : STATUS_EXHAUSTED;
}

void order_reset(Console *console) {
  Journey *journey = &console->journey;
  journey_restart(journey, journey->from_initial ? journey->start : console->starts.found.items[0]);
  scene_jump(console, NULL, true);
}
