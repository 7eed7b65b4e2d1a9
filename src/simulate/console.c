#include "simulate/console.h"

#include "base/name.h"
#include "model/parts.h"
#include "simulate/orders.h"
#include "simulate/scene.h"

#include <string.h>

enum { SUMMARY_COLUMN = 26 };
enum { OFFER_ORDERS = 1, OFFER_ACTIONS = 2, OFFER_VARIABLES = 4, OFFER_PROPERTIES = 8 };

typedef struct OrderEntry {
  const char *name, *argument, *summary;
  Order *obey;
  void (*show)(Console *console); // in place of that, for one that takes no argument
  unsigned offers;                // to complete its argument
} OrderEntry;

static void show_help(Console *console);

static void finish(Console *console) {
  console->finished = true;
}

static const OrderEntry ORDERS[] = {
    {"step", "ACTION", "takes an action, by its number or its name", order_step,
     .offers = OFFER_ACTIONS},
    {"random", "[N]", "takes N steps at random; stops where something is wrong",
     .obey = order_random},
    {"back", "[N]", "goes back, and keeps the steps ahead", .obey = order_back},
    {"next", "[N]", "goes on along the steps ahead", .obey = order_next},
    {"goto", "N | end", "goes to that step of the trace", .obey = order_goto},
    {"reset", NULL, "forgets the steps", .show = order_reset},
    {"start", "[N | CONDITION]", "lists the initial states, or picks one; also `start random`",
     order_start, .offers = OFFER_VARIABLES},
    {"seed", "N", "makes the random choices repeatable", .obey = order_seed},
    {"actions", NULL, "lists the enabled actions", .show = scene_actions},
    {"state", NULL, "shows the whole state", .show = scene_state},
    {"trace", NULL, "shows all the steps", .show = scene_trace},
    {"eval", "EXPRESSION", "gives its value here, or checks a temporal formula from here",
     order_eval, .offers = OFFER_VARIABLES},
    {"load", "[PROPERTY | FILE]",
     "loads evidence: of a property, a --json file or the last formula", order_load,
     .offers = OFFER_PROPERTIES},
    {"save", "FILE", "saves the steps up to here; as ITF if it ends in .itf.json",
     .obey = order_save},
    {"help", NULL, "shows this list", .show = show_help},
    {"quit", NULL, "leaves, as does Ctrl-D", .show = finish},
    {0},
};

static void show_help(Console *console) {
  Page *page = console->page;
  for (const OrderEntry *order = ORDERS; order->name; order++) {
    size_t column = page_text(page, "  ");
    column += page_styled(page, STYLE_BOLD, order->name);
    column += page_text(page, " ");
    column += page_text(page, order->argument ? order->argument : "");
    page_pad(page, column, SUMMARY_COLUMN + 1);
    page_add(page, order->summary);
    page_add(page, "\n");
  }
  page_add(page, "  The words `step` and `eval` may be left out.\n");
}

Status console_refuse(Console *console, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  diagnostics_error(console->diagnostics, (Span){0}, "%s", message);
  return STATUS_BAD_INPUT;
}

Status console_refuse_step(Console *console, Stepper *stepper) {
  g_autofree char *message = stepper_error_message(stepper);
  diagnostics_error(console->diagnostics, stepper_error(stepper)->span, "%s", message);
  return STATUS_BAD_INPUT;
}

Status console_open(Console *console, ConsoleSetting setting, Diagnostics *diagnostics) {
  Model *model = setting.model;
  *console = (Console){setting, model, setting.page, diagnostics,
                       .seed = (uint32_t)g_random_int_range(0, INT32_MAX)};
  console->random = g_rand_new_with_seed(console->seed);
  console->scratch = stepper_new(model);
  console->seen = budget_alloc(model->budget, model_slot_count(model), sizeof *console->seen);
  bool granted = journey_init(&console->journey, model);
  granted &= journey_init(&console->answer, model);
  granted &= starts_init(&console->starts, model);
  if (!granted || !console->scratch || !console->seen ||
      !vector_reserve(model->budget, &console->choices, model->actions.count))
    return STATUS_EXHAUSTED;
  Starts *starts = &console->starts;
  Status status = judge_starts(console, starts, starts_list(starts, TERM_TRUE));
  if (status != STATUS_OK)
    return status;
  page_styled(console->page, STYLE_BOLD, model->name);
  page_add(console->page, starts->complete ? ": " : ": at least ");
  page_count(console->page, starts->found.count, "initial state");
  page_add(console->page,
           starts->complete && starts->found.count == 1 ? "\n" : "; `start` chooses another\n");
  journey_restart(&console->journey, starts->found.items[0]);
  scene_jump(console, NULL, true);
  return STATUS_OK;
}

void console_close(Console *console) {
  Budget *budget = console->model->budget;
  g_clear_pointer(&console->inputs, sources_free);
  walker_free(console->walker);
  g_rand_free(console->random);
  vector_free(budget, &console->choices);
  budget_free(budget, console->seen);
  stepper_free(console->scratch);
  starts_clear(&console->starts);
  journey_clear(&console->answer);
  journey_clear(&console->journey);
}

static bool is_blank(const char *at) {
  gunichar c = g_utf8_get_char_validated(at, -1);
  return c == 0xFEFF || (g_unichar_validate(c) && g_unichar_isspace(c));
}

static const char *skip_blanks(const char *text) {
  while (is_blank(text))
    text = g_utf8_next_char(text);
  return text;
}

static size_t word_length(const char *text) {
  size_t length = 0;
  while (text[length] && !is_blank(text + length))
    length++;
  return length;
}

static char *without_end_blanks(const char *line) {
  const char *start = skip_blanks(line), *end = start;
  for (const char *word = start; *word; word = skip_blanks(end))
    end = word + word_length(word);
  return g_strndup(start, end - start);
}

// The command that the line begins with, and its argument; NULL if it begins with none.
static const OrderEntry *find_order(const char *line, const char **argument) {
  size_t length = word_length(line);
  *argument = skip_blanks(line + length);
  for (const OrderEntry *order = ORDERS; order->name; order++)
    if (strlen(order->name) == length && !strncmp(order->name, line, length))
      return order;
  return NULL;
}

static bool has_hint(const Diagnostics *diagnostics) {
  return diagnostics_at(diagnostics, diagnostics_count(diagnostics) - 1)->hint != NULL;
}

static Status obey_bare(Console *console, const char *line) {
  if (names_a_step(console, line))
    return order_step(console, line);
  Status status = order_eval(console, line);
  if (status != STATUS_BAD_INPUT || has_hint(console->diagnostics))
    return status;
  const char *names[G_N_ELEMENTS(ORDERS)];
  for (size_t i = 0; i < G_N_ELEMENTS(ORDERS); i++)
    names[i] = ORDERS[i].name;
  g_autofree char *word = g_strndup(line, word_length(line));
  diagnostics_suggest(console->diagnostics, word, names, G_N_ELEMENTS(ORDERS) - 1);
  if (!has_hint(console->diagnostics))
    suggest_action(console, line);
  if (!has_hint(console->diagnostics) && g_str_equal(word, line))
    diagnostics_hint(console->diagnostics, "`help` lists the commands");
  return status;
}

Status console_obey(Console *console, const char *line, Diagnostics *diagnostics) {
  console->diagnostics = diagnostics;
  g_clear_pointer(&console->inputs, sources_free);
  if (!(console->inputs = sources_new(console->model->budget)))
    return STATUS_EXHAUSTED;
  g_autofree char *text = without_end_blanks(line);
  if (!*text || *text == '#' || g_str_has_prefix(text, "//"))
    return STATUS_OK;
  const char *argument = NULL;
  const OrderEntry *order = find_order(text, &argument);
  if (!order)
    return obey_bare(console, text);
  if (order->obey)
    return order->obey(console, argument);
  if (*argument) {
    console_refuse(console, "`%s` takes no argument", order->name);
    diagnostics_hint(diagnostics, "if this is an expression, put `eval` in front");
    return STATUS_BAD_INPUT;
  }
  order->show(console);
  return STATUS_OK;
}

static void offer(GPtrArray *words, const char *typed, const char *word) {
  if (word && g_str_has_prefix(word, typed))
    g_ptr_array_add(words, g_strdup(word));
}

static void offer_variables(const Model *model, const char *typed, GPtrArray *words) {
  if (model->kind == MODEL_KRIPKE) {
    const Shape *states = model->shape->fields[0].shape;
    for (uint32_t i = 0; i < states->count; i++) {
      g_autofree char *name = name_written(states->names[i]);
      offer(words, typed, name);
    }
    return;
  }
  Parts parts;
  if (parts_init(&parts, model, GRAIN_VARIABLES))
    for (size_t i = 0; i < parts.list.count; i++)
      offer(words, typed, parts.list.items[i].label);
  parts_clear(&parts);
}

// Where the variable that is being typed begins: `P[1].a` in `x > q[P[1].a`.
static const char *last_variable(const char *text) {
  const char *at = text + strlen(text);
  unsigned open = 0;
  for (const char *before; (before = g_utf8_find_prev_char(text, at)); at = before) {
    gunichar c = g_utf8_get_char_validated(before, -1);
    if (c == '[' ? !open : !g_unichar_isalnum(c) && !strchr("_'.]\"", *before))
      break;
    open += (c == ']') - (c == '[');
  }
  return at;
}

void console_complete(const Console *console, const char *line, size_t *typed, GPtrArray *words) {
  const Model *model = console->model;
  line = skip_blanks(line);
  const char *text = NULL;
  const OrderEntry *order = find_order(line, &text);
  unsigned offers = OFFER_ORDERS | OFFER_ACTIONS | OFFER_VARIABLES;
  if (order && line[word_length(line)])
    offers = order->offers;
  else
    text = line;
  for (order = ORDERS; offers & OFFER_ORDERS && order->name; order++)
    offer(words, text, order->name);
  for (size_t i = 0; offers & OFFER_ACTIONS && i < console->choices.count; i++)
    offer(words, text, model->actions.items[console->choices.items[i]].name);
  for (size_t i = 0; offers & OFFER_PROPERTIES && i < model->properties.count; i++)
    offer(words, text, property_title(&model->properties.items[i]));
  if (offers & OFFER_VARIABLES) {
    offer_variables(model, text, words);
    if (!words->len)
      offer_variables(model, text = last_variable(text), words);
  }
  *typed = strlen(text);
}
