// Lowers a PNML file. If the net can be written, what is read back must fire just as it does.
#include "pieces.h"

#include "lower/lower.h"
#include "model/stepper.h"
#include "pnml/plain.h"
#include "pnml/write.h"
#include "syntax/parse.h"

enum { ROUNDS = 3 };

static Status lower_text(FuzzRun *run, Sources *sources, const char *text, size_t size,
                         Model **model) {
  Syntax syntax;
  syntax_init(&syntax, &run->budget, sources, run->diagnostics);
  Program program = {.sources = sources,
                     .names = &syntax.names,
                     .source = sources_add(sources, "n.pnml", text, size),
                     .places_by_id = size % 2};
  LowerJob job = {&program, .pnml = program.source,
                  .selection = {.own = true, .deadlock_free = true}};
  Status status = lower_model(&job, &run->budget, run->diagnostics, model);
  syntax_clear(&syntax);
  fuzz_judge(run, status);
  return status;
}

// The copy may have further places, after those of the original.
static void fire_together(const Model *model, Stepper *ours, const Model *copy, Stepper *theirs) {
  size_t count = model->actions.count;
  g_assert(copy->actions.count == count);
  if (stepper_first_start(ours) != STEP_DONE || stepper_first_start(theirs) != STEP_DONE)
    return;
  for (size_t i = 0; i < ROUNDS * count; i++) {
    for (uint32_t p = 0; p < model->net->place_count; p++)
      g_assert(stepper_state(ours)[p] == stepper_state(theirs)[p]);
    StepOutcome one = stepper_fire(ours, &model->actions.items[i % count]);
    StepOutcome other = stepper_fire(theirs, &copy->actions.items[i % count]);
    if (one == STEP_OVERFLOW || other == STEP_OVERFLOW)
      return;
    g_assert(one == other);
  }
}

static void read_back(FuzzRun *run, Sources *sources, const Model *model, const char *text) {
  Model *copy = NULL;
  Status status = lower_text(run, sources, text, strlen(text), &copy);
  g_assert(status != STATUS_BAD_INPUT);
  if (status != STATUS_OK)
    return;
  Stepper *ours = stepper_new(model), *theirs = stepper_new(copy);
  if (ours && theirs)
    fire_together(model, ours, copy, theirs);
  stepper_free(ours);
  stepper_free(theirs);
  model_free(copy);
}

static void write_out(FuzzRun *run, Sources *sources, Model *model) {
  Net plain;
  Status status = plain_net(model, &model->arena, run->diagnostics, &plain);
  fuzz_judge(run, status);
  if (status != STATUS_OK)
    return;
  char *text = NULL;
  size_t size = 0;
  FILE *stream = open_memstream(&text, &size);
  bool written = pnml_write(&plain, &run->budget, stream);
  if (fclose(stream) == 0 && written)
    read_back(run, sources, model, text);
  free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  FuzzRun run;
  fuzz_begin(&run);
  Sources *sources = sources_new(&run.budget);
  Model *model = NULL;
  if (lower_text(&run, sources, (const char *)data, size, &model) == STATUS_OK) {
    write_out(&run, sources, model);
    model_free(model);
  }
  sources_free(sources);
  fuzz_end(&run);
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
  return mutate_pieces(MARKUP_XML, data, size, room, seed);
}
