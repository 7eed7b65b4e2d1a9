#include "draw/shade.h"

#include "base/bitset.h"
#include "check/labelling.h"
#include "model/stepper.h"
#include "result/claim.h"
#include "space/space.h"

// The space may be infinite, so it is labelled at growing sizes, and given up at the last.
enum { FIRST_ATTEMPT = 1 << 12, GROWTH = 8, USUAL_STATES = 1 << 21 };

typedef struct Shader {
  Sketch *sketch;
  Formula formula;
  Truth *truths;
  size_t open; // the truths that are unknown
  Labelling labelling;
} Shader;

static void decide(Shader *shader, size_t state, bool value) {
  shader->open -= shader->truths[state] == TRUTH_UNKNOWN;
  shader->truths[state] = truth_of(value);
}

static SpaceStatus shade_by_values(Shader *shader, ErrorList errors) {
  Model *model = shader->sketch->model;
  Term term = model_proposition(model, shader->formula);
  Stepper *stepper = budget_spent(model->budget) ? NULL : stepper_new(model);
  SpaceStatus status = stepper ? SPACE_OVERFLOW : SPACE_EXHAUSTED;
  for (size_t i = 0; stepper && i < shader->sketch->states.count; i++) {
    int64_t value = 0;
    stepper_set(stepper, shader->sketch->states.items[i].values);
    StepOutcome outcome = stepper_test(stepper, errors);
    if (outcome == STEP_ERROR)
      status = SPACE_ERROR;
    else if (outcome == STEP_DONE && stepper_value(stepper, term, &value))
      decide(shader, i, value);
  }
  g_clear_pointer(&stepper, stepper_free);
  return status;
}

// The sketch's states are the roots, so their ids are their numbers.
static bool label_roots(Shader *shader) {
  Labelling labelling = shader->labelling;
  labelling.graph = space_graph(labelling.space);
  bool labelled = labelling_open(&labelling);
  if (labelled)
    labeller_expect(labelling.labeller, shader->formula);
  for (int value = 0; labelled && value <= 1; value++) {
    uint64_t *set = labeller_states(labelling.labeller, &(Literal){shader->formula, value}, 1);
    labelled = set != NULL;
    for (size_t i = 0; set && i < shader->sketch->states.count; i++)
      if (bitset_has(set, i))
        decide(shader, i, value);
    budget_free(labelling.model->budget, set);
  }
  shader->labelling.overflowed = labelling.overflowed;
  labelling_close(&labelling);
  return labelled;
}

static SpaceStatus label_growing(Shader *shader, double most) {
  Space *space = shader->labelling.space;
  for (uint64_t states = FIRST_ATTEMPT;; states = GROWTH * space_counts(space).states) {
    SpaceStatus status = space_explore(space, (uint64_t)MIN((double)states, most));
    if (space_watch_state(space, 0) != NO_STATE)
      return SPACE_ERROR;
    if (status != SPACE_PAUSED && status != SPACE_COMPLETE)
      return status;
    if (!label_roots(shader))
      return shader->labelling.overflowed ? SPACE_OVERFLOW : SPACE_EXHAUSTED;
    if (!shader->open || status == SPACE_COMPLETE || (double)space_counts(space).states >= most)
      return status;
  }
}

static SpaceStatus shade_by_labelling(Shader *shader, ErrorList errors,
                                      const CheckOptions *options) {
  Model *model = shader->sketch->model;
  Term error = model_any_error(model, errors);
  for (size_t i = 0; i < model->fairness.count; i++)
    error = term_or(model->terms, error, model_any_error(model, model->fairness.items[i].errors));
  SpaceOptions settings = {.threads = options->threads,
                           .keep_edges = true,
                           .keep_actions =
                               model->fairness.count ||
                               formula_node(model->formulas, shader->formula)->has_fires,
                           .watches = &error,
                           .watch_count = 1,
                           .roots = sketch_roots(shader->sketch),
                           .root_count = (uint32_t)shader->sketch->states.count,
                           .progress = options->progress,
                           .progress_context = options->progress_context};
  Labelling *labelling = &shader->labelling;
  labelling->has_actions = settings.keep_actions;
  if (!settings.roots || budget_spent(model->budget) ||
      !(labelling->space = space_new(model, &settings)))
    return SPACE_EXHAUSTED;
  SpaceStatus status = label_growing(shader, USUAL_STATES * MAX(1, options->patience));
  space_free(labelling->space);
  return status;
}

Shading shade_sketch(Sketch *sketch, const Property *property, const CheckOptions *options) {
  Model *model = sketch->model;
  Automata automata = {.budget = model->budget, .formulas = model->formulas};
  Shader shader = {sketch,
                   claim_of_property(model, property, true).formula,
                   arena_alloc(&sketch->arena, sketch->states.count, sizeof(Truth)),
                   sketch->states.count,
                   {.model = model, .automata = &automata, .threads = options->threads}};
  if (!shader.truths)
    return (Shading){0};
  SpaceStatus status = formula_node(model->formulas, shader.formula)->propositional
                           ? shade_by_values(&shader, property->errors)
                           : shade_by_labelling(&shader, property->errors, options);
  Shading shading = {shader.truths, NULL, shader.open && status == SPACE_ERROR};
  if (shader.open && automata.too_large)
    shading.obstacle = "the formula's automaton is too large";
  else if (shader.open && status == SPACE_PAUSED)
    shading.obstacle = "millions of states did not settle it; a long --timeout allows more";
  else if (shader.open)
    shading.obstacle = space_obstacle(model->budget, status);
  automata_clear(&automata);
  return shading;
}
