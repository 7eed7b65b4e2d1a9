// The commands that load evidence and save the trace.
#include "simulate/orders.h"
#include "simulate/scene.h"

#include "base/outfile.h"
#include "report/itf.h"
#include "report/result_json.h"
#include "rerun/retrace.h"
#include "rerun/saved.h"
#include "result/replay.h"
#include "simulate/trial_view.h"

#include <string.h>

static void announce(Console *console, const Trace *trace) {
  page_add(console->page, "  loaded ");
  page_count(console->page, trace->length, "step");
  page_add(console->page, trace->length ? "; `next` takes one\n" : "\n");
}

static Status follow(Console *console, const Trace *trace) {
  Journey *journey = &console->journey;
  if (!vector_reserve(console->model->budget, &journey->actions, trace->length))
    return STATUS_EXHAUSTED;
  journey_restart(journey, trace->start);
  journey->from_initial = console->model->kind != MODEL_KRIPKE ||
                          replay_is_initial(console->model, console->scratch, trace->start);
  journey_plan(journey, trace);
  announce(console, trace);
  scene_jump(console, NULL, true);
  return STATUS_OK;
}

static Status follow_answer(Console *console) {
  Trace trace = journey_trace(&console->answer, true);
  if (!trace.length || !same_state(console->model, trace.start, console->seen))
    return console_refuse(console, "`load` takes a property or a file, unless a formula has just "
                                   "given a trace from this state");
  if (!journey_plan(&console->journey, &trace))
    return STATUS_EXHAUSTED;
  announce(console, &trace);
  scene_actions(console);
  return STATUS_OK;
}

static json_t *first_trace(const json_t *list, const char *name, bool contradicted) {
  for (size_t i = 0; i < json_array_size(list); i++) {
    const json_t *entry = json_array_get(list, i);
    const json_t *expected = saved_get(entry, "expected");
    if (saved_get(entry, "trace") && (!name || !g_strcmp0(saved_text(entry, "name"), name)) &&
        (!contradicted || (expected && !json_equal(expected, saved_get(entry, "holds")))))
      return saved_get(entry, "trace");
  }
  return NULL;
}

static json_t *choose_trace(const json_t *model, const char *name) {
  const json_t *properties = saved_get(model, "properties");
  if (name)
    return first_trace(properties, name, false);
  json_t *candidates[] = {saved_get(saved_get(model, "run"), "trace"),
                          saved_get(saved_get(model, "error"), "trace"),
                          first_trace(properties, NULL, true),
                          first_trace(properties, NULL, false),
                          first_trace(saved_get(model, "warnings"), NULL, false),
                          saved_get(saved_get(model, "pump"), "trace")};
  for (size_t i = 0; i < G_N_ELEMENTS(candidates); i++)
    if (candidates[i])
      return candidates[i];
  return NULL;
}

// Returns a clause, as the functions of retrace.h do. A Kripke trace may start in any state.
static char *read_trace(Retracer *retracer, json_t *saved, Trace *trace) {
  const Model *model = retracer->model;
  char *problem = retrace_start(
      retracer, saved_get(json_array_get(saved_get(saved, "steps"), 0), "state"), trace);
  if (!problem && model->kind != MODEL_KRIPKE &&
      !replay_is_initial(model, retracer->stepper, trace->start))
    problem = g_strdup("the start is not an initial state");
  if (!problem)
    problem = retrace_steps(retracer, saved, trace);
  return problem
             ? problem
             : g_strdup(replay_evidence(model, retracer->stepper,
                                        &(Evidence){trace, &trace->start, 1, .last = TERM_TRUE}));
}

static Status follow_saved(Console *console, json_t *saved, const char *path) {
  Retracer retracer;
  Status status = STATUS_EXHAUSTED;
  if (retracer_init(&retracer, console->model)) {
    Trace trace;
    g_autofree char *problem = read_trace(&retracer, saved, &trace);
    if (!problem)
      status = follow(console, &trace);
    else if (!budget_spent(console->model->budget))
      status = console_refuse(console, "the trace in %s does not fit the model at step %u: %s",
                              path, retracer.step, problem);
  }
  retracer_clear(&retracer);
  return status;
}

static Status load_file(Console *console, const char *path, const char *name) {
  Saved saved;
  Status status = console->setting.read_saved(&saved, console->inputs, path, console->model->budget,
                                              console->diagnostics);
  const json_t *models = status == STATUS_OK ? saved_get(saved.document, "models") : NULL;
  json_t *trace = NULL;
  for (size_t i = 0; !trace && i < json_array_size(models); i++)
    if (g_str_equal(saved_text(json_array_get(models, i), "name"), console->model->name))
      trace = choose_trace(json_array_get(models, i), name);
  if (trace)
    status = follow_saved(console, trace, path);
  else if (status == STATUS_OK)
    status = console_refuse(console, "%s has no trace for '%s'", path,
                            name ? name : console->model->name);
  saved_clear(&saved);
  return status;
}

static const Property *find_property(const Model *model, const char *text) {
  for (size_t i = 0; i < model->properties.count; i++)
    if (g_str_equal(property_title(&model->properties.items[i]), text))
      return &model->properties.items[i];
  return NULL;
}

// The words of the text, quoted as in a shell; or else all of it, as one. A name may end in a
// prime.
static char **split(const char *text) {
  char **words = NULL;
  if (!g_shell_parse_argv(text, NULL, &words, NULL))
    words = g_strdupv((char *[]){(char *)text, NULL});
  return words;
}

static bool is_file(const char *path) {
  return !g_str_equal(path, "-") && g_file_test(path, G_FILE_TEST_EXISTS);
}

Status order_load(Console *console, const char *argument) {
  const Model *model = console->model;
  if (!*argument)
    return follow_answer(console);
  g_auto(GStrv) words = split(argument);
  const Property *property = find_property(model, argument);
  if (property || (!words[1] && (property = find_property(model, words[0]))))
    return ask_for_evidence(console, property, follow);
  if (is_file(argument))
    return load_file(console, argument, NULL);
  if (is_file(words[0]) && g_strv_length(words) <= 2)
    return load_file(console, words[0], words[1]);
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (size_t i = 0; i < model->properties.count; i++)
    g_ptr_array_add(names, (void *)property_title(&model->properties.items[i]));
  console_refuse(console, "there is no property or file named '%s'", argument);
  diagnostics_suggest(console->diagnostics, argument, (const char *const *)names->pdata,
                      names->len);
  return STATUS_BAD_INPUT;
}

// False if the budget refuses.
static bool write_result(Page *page, const Console *console, const Trace *trace) {
  const char *const *recorded[RECORDED_COUNT] = {[RECORDED_DEFINES] = console->setting.defines};
  Emitter emitter = result_json_begin(page, recorded);
  emit_open(&emitter, '{');
  emit_string(emit_key(&emitter, "name"), console->model->name);
  emit_open(emit_key(&emitter, "properties"), '[');
  emit_close(&emitter, ']');
  run_json(&emitter, console->model, trace, console->journey.from_initial);
  emit_close(&emitter, '}');
  result_json_end(&emitter);
  return budget_state(console->model->budget) != BUDGET_MEMORY;
}

Status order_save(Console *console, const char *argument) {
  if (!*argument)
    return console_refuse(console, "`save` takes the name of a file");
  g_auto(GStrv) words = split(argument);
  const char *path = words[1] ? argument : words[0];
  Outfile file;
  if (!outfile_open_report(&file, path, console->setting.spec->sources, console->diagnostics))
    return STATUS_BAD_INPUT;
  Trace trace = journey_trace(&console->journey, false);
  Page page = page_new(file.stream);
  bool whole = g_str_has_suffix(path, ".itf.json") || g_str_has_suffix(path, ".itf")
                   ? itf_write(&page, console->model, &trace, "a simulation")
                   : write_result(&page, console, &trace);
  page_flush(&page);
  page_free(&page);
  if (!whole) {
    outfile_discard(&file);
    return STATUS_EXHAUSTED;
  }
  if (!outfile_commit(&file, console->diagnostics))
    return STATUS_BAD_INPUT;
  page_add(console->page, "  saved ");
  page_count(console->page, trace.length, "step");
  page_add(console->page, " in ");
  page_text(console->page, path);
  page_add(console->page, "\n");
  return STATUS_OK;
}
