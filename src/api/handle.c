#include "api/handle.h"

#include "report/excerpt.h"

const char *tense_version(void) {
  return TENSE_VERSION;
}

tense_model *tense_new(void) {
  tense_model *handle = g_rc_box_new0(tense_model);
  budget_init(&handle->budget, 0, 0);
  for (size_t i = 0; i < RECORDED_COUNT; i++)
    handle->lists[i] = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  handle->message = g_strdup("");
  return handle;
}

tense_model *handle_hold(tense_model *handle) {
  return g_rc_box_acquire(handle);
}

static void unload(tense_model *handle) {
  leaves_clear(&handle->leaves);
  actions_clear(&handle->actions);
  spec_clear(&handle->spec);
  handle->model = NULL;
}

static void clear(void *data) {
  tense_model *handle = data;
  unload(handle);
  for (size_t i = 0; i < RECORDED_COUNT; i++)
    g_ptr_array_unref(handle->lists[i]);
  g_free(handle->chosen);
  g_free(handle->message);
}

void tense_free(tense_model *model) {
  if (model)
    g_rc_box_release_full(model, clear);
}

// Takes the text over.
static void add_option(tense_model *handle, size_t list, char *text) {
  handle->changed_late |= handle->model != NULL;
  if (handle->model)
    g_free(text);
  else
    g_ptr_array_add(handle->lists[list], text);
}

void tense_define(tense_model *model, const char *constant, const char *value) {
  add_option(model, RECORDED_DEFINES, g_strconcat(constant, "=", value, NULL));
}

void tense_choose_property(tense_model *model, const char *name) {
  add_option(model, RECORDED_NAMES, g_strdup(name));
}

void tense_add_formula(tense_model *model, const char *formula) {
  add_option(model, RECORDED_FORMULAS, g_strdup(formula));
}

void tense_choose_model(tense_model *model, const char *name) {
  model->changed_late |= model->model != NULL;
  g_free(model->chosen);
  model->chosen = g_strdup(name);
}

void handle_recorded(const tense_model *handle, const char *const **recorded) {
  for (size_t i = 0; i < RECORDED_COUNT; i++)
    recorded[i] = handle->lists[i]->len ? (const char *const *)handle->lists[i]->pdata : NULL;
}

void tense_set_threads(tense_model *model, unsigned threads) {
  model->threads = threads;
}

void tense_set_memory(tense_model *model, size_t bytes) {
  model->memory = bytes;
}

void tense_set_timeout(tense_model *model, double seconds) {
  model->timeout = seconds > 0 ? seconds : 0;
}

void tense_interrupt(tense_model *model) {
  budget_interrupt(&model->budget);
}

const char *tense_message(const tense_model *model) {
  return model->message;
}

// Shows the diagnostics, or else one error that has no position.
static void set_message(tense_model *handle, const Diagnostics *diagnostics, const char *error) {
  Page page = page_new(NULL);
  if (diagnostics)
    excerpt_diagnostics(&page, diagnostics);
  else
    excerpt_error(&page, (Span){0}, error, NULL);
  g_free(handle->message);
  handle->message = g_strdup(page.text->str);
  page_free(&page);
}

bool handle_begin(tense_model *handle) {
  if (handle->diagnostics) {
    set_message(handle, NULL, "a callback cannot start a load or a job on its own model");
    return false;
  }
  handle->diagnostics = diagnostics_new();
  budget_set_limit(&handle->budget, handle->memory);
  budget_renew(&handle->budget, handle->timeout);
  return true;
}

tense_status handle_end(tense_model *handle, tense_status status, const char *obstacle) {
  if (!obstacle && budget_state(&handle->budget) != BUDGET_LEFT)
    obstacle = budget_obstacle(&handle->budget);
  // What a stage says of input that it could not finish reading may be wrong.
  set_message(handle, status == TENSE_UNDECIDED ? NULL : handle->diagnostics,
              obstacle ? obstacle : "the job was left undecided");
  g_clear_pointer(&handle->diagnostics, diagnostics_free);
  budget_renew(&handle->budget, 0);
  return status;
}

tense_status handle_status(Status status) {
  static const tense_status statuses[] = {[STATUS_OK] = TENSE_OK,
                                          [STATUS_BAD_INPUT] = TENSE_BAD_INPUT,
                                          [STATUS_EXHAUSTED] = TENSE_UNDECIDED,
                                          [STATUS_FAULT] = TENSE_FAULT};
  return statuses[status];
}

static Status take_only_model(tense_model *handle) {
  const Model *model = handle->spec.models.items[0];
  if (handle->spec.models.count > 1) {
    diagnostics_error(handle->diagnostics, (Span){0},
                      "a tense_model is one model, and the file has several");
    diagnostics_hint(handle->diagnostics, "choose one, as in tense_choose_model(model, \"%s\")",
                     model->name);
    return STATUS_BAD_INPUT;
  }
  handle->model = model;
  return actions_init(&handle->actions, model) ? STATUS_OK : STATUS_EXHAUSTED;
}

static tense_status load(tense_model *handle, const char *path, const char *text) {
  if (!handle_begin(handle))
    return TENSE_BAD_INPUT;
  if (handle->model) {
    diagnostics_error(handle->diagnostics, (Span){0}, "'%s' is loaded already",
                      handle->model->name);
    diagnostics_hint(handle->diagnostics, "call tense_new for another model");
    return handle_end(handle, TENSE_BAD_INPUT, NULL);
  }
  const char *const *lists[RECORDED_COUNT];
  handle_recorded(handle, lists);
  LoadRequest request = {.path = path,
                         .text = text,
                         .model = handle->chosen,
                         .defines = lists[RECORDED_DEFINES],
                         .with_properties = true,
                         .property_names = lists[RECORDED_NAMES],
                         .formulas = lists[RECORDED_FORMULAS],
                         .with_instances = true,
                         .keeps_syntax = true};
  Status status = spec_load(&handle->spec, &request, &handle->budget, handle->diagnostics);
  if (status == STATUS_BAD_INPUT && budget_state(&handle->budget) == BUDGET_INTERRUPTED)
    status = STATUS_EXHAUSTED;
  if (status == STATUS_OK)
    status = take_only_model(handle);
  tense_status outcome = handle_end(handle, handle_status(status), NULL);
  if (status != STATUS_OK)
    unload(handle);
  return outcome;
}

tense_status tense_load_file(tense_model *model, const char *path) {
  return load(model, path, NULL);
}

tense_status tense_load_text(tense_model *model, const char *name, const char *text) {
  return load(model, name, text);
}
