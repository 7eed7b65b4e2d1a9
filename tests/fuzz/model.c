// Takes bytes as a .mc file, from the scanner to a few steps of each model. What follows a NUL is
// the file `other`, which is all that an `import` or a `from` can reach.
#include "fuzz.h"
#include "lower/load.h"
#include "model/stepper.h"
#include "model_mutator.h"
#include "syntax/parse.h"

#include <glib/gstdio.h>
#include <stdlib.h>

enum { STARTS = 3, STEPS = 8, TRIES = 64 };
static const double SECONDS = 0.1; // a changed digit often makes a vast model

static char *folder, *own_path, *other_path;

static void remove_folder(void) {
  g_remove(other_path);
  g_rmdir(folder);
}

int LLVMFuzzerInitialize(G_GNUC_UNUSED int *count, G_GNUC_UNUSED char ***words) {
  folder = g_dir_make_tmp("tense-fuzz-XXXXXX", NULL);
  g_assert(folder);
  own_path = g_build_filename(folder, "model.mc", NULL);
  other_path = g_build_filename(folder, "other", NULL);
  return atexit(remove_folder);
}

static bool leaves_folder(Name path) {
  return path && strchr(path, '/');
}

static bool stays_in_folder(const char *text, size_t length) {
  if (!memchr(text, '/', length) ||
      (!memmem(text, length, "import", 6) && !memmem(text, length, "from", 4)))
    return true;
  FuzzRun run;
  fuzz_begin(&run);
  Sources *sources = sources_new(&run.budget);
  Syntax syntax;
  syntax_init(&syntax, &run.budget, sources, run.diagnostics);
  File *file = NULL;
  Status status = parse_file(&syntax, sources_add(sources, "", text, length), &file);
  bool stays = status != STATUS_EXHAUSTED;
  for (uint32_t i = 0; status == STATUS_OK && i < file->imports.count; i++)
    stays = stays && !leaves_folder(file->imports.items[i].path);
  for (uint32_t i = 0; status == STATUS_OK && i < file->declarations.count; i++) {
    const Decl *decl = file->declarations.items[i];
    stays = stays && !(decl->kind == DECL_NET && leaves_folder(decl->model->pnml.name));
  }
  syntax_clear(&syntax);
  sources_free(sources);
  fuzz_end(&run);
  return stays;
}

// An error without a position is about the whole file.
static void check_positions(const Diagnostics *diagnostics) {
  for (size_t i = 0; i < diagnostics_count(diagnostics); i++) {
    const Diagnostic *error = diagnostics_at(diagnostics, i);
    g_assert(error->span.source || g_str_has_prefix(error->message, own_path));
  }
}

static void check_state(const Model *model, Stepper *stepper) {
  for (uint32_t slot = 0; slot < model_slot_count(model); slot++)
    g_assert(range_has(terms_slot_range(model->terms, slot), stepper_state(stepper)[slot]));
  for (size_t i = 0; i < model->properties.count; i++)
    if (stepper_test(stepper, model->properties.items[i].errors) == STEP_ERROR)
      g_free(stepper_error_message(stepper));
}

static void walk(const Model *model, Stepper *stepper) {
  size_t count = model->actions.count;
  for (size_t try = 0, steps = 0; count && try < TRIES && steps < STEPS; try++) {
    int64_t can_step = true;
    stepper_value(stepper, model->can_step, &can_step);
    StepOutcome outcome = stepper_fire(stepper, &model->actions.items[try * 7919 % count]);
    if (outcome == STEP_ERROR)
      g_free(stepper_error_message(stepper));
    if (outcome != STEP_DONE)
      continue;
    g_assert(can_step);
    check_state(model, stepper);
    steps++;
  }
}

static void take_steps(const Model *model) {
  for (size_t i = 0; i < model->free_slots.count; i++)
    if (!range_is_bounded(terms_slot_range(model->terms, model->free_slots.items[i])))
      return;
  Stepper *starts = stepper_new(model);
  Stepper *walker = stepper_new(model);
  for (unsigned i = 0; starts && walker && i < STARTS; i++) {
    if ((i ? stepper_next_start : stepper_first_start)(starts) != STEP_DONE)
      break;
    check_state(model, starts);
    stepper_set(walker, stepper_state(starts));
    walk(model, walker);
  }
  stepper_free(starts);
  stepper_free(walker);
}

static Status load(const char *text, bool with_properties) {
  FuzzRun run;
  fuzz_begin(&run);
  budget_renew(&run.budget, SECONDS);
  LoadRequest request = {.path = own_path,
                         .text = text,
                         .with_properties = with_properties,
                         .with_candidates = with_properties,
                         .with_instances = !with_properties};
  Spec spec;
  Status status = spec_load(&spec, &request, &run.budget, run.diagnostics);
  fuzz_judge(&run, status);
  check_positions(run.diagnostics);
  g_assert(status != STATUS_OK || spec.models.count);
  for (size_t i = 0; status == STATUS_OK && i < spec.models.count; i++)
    take_steps(spec.models.items[i]);
  spec_clear(&spec);
  fuzz_end(&run);
  return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_autofree char *text = g_strndup((const char *)data, size);
  size_t length = strlen(text);
  const char *other = (const char *)data + MIN(length + 1, size);
  size_t other_length = size - MIN(length + 1, size);
  if (!stays_in_folder(text, length) || !stays_in_folder(other, other_length))
    return -1;
  if (other_length && !g_file_set_contents_full(other_path, other, (gssize)other_length,
                                                G_FILE_SET_CONTENTS_NONE, 0600, NULL))
    abort();
  // The first load leaves out the models that have no property.
  if (load(text, true) == STATUS_OK)
    load(text, false);
  if (other_length)
    g_remove(other_path);
  return 0;
}
