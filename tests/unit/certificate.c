// A certificate's `step` against the stepper. An obligation that is `unsat` says nothing if the
// model in it has too few steps, so this asks for each step both ways.
#include "cvc5.h"
#include "random_models.h"
#include "unit.h"

#include "model/stepper.h"
#include "prove/definitions.h"

enum { SEEDS = 10, STEPS = 8, MOST_SLOTS = 30 };

static void give_shape(Model *model) {
  uint32_t count = model_slot_count(model);
  Shape *shapes = arena_alloc(&model->arena, count + 1, sizeof *shapes);
  Field *fields = arena_alloc(&model->arena, count, sizeof *fields);
  for (uint32_t slot = 0; slot < count; slot++) {
    Range range = terms_slot_range(model->terms, slot);
    shapes[slot] = (Shape){.kind = range_covers(RANGE_BOOL, range) ? SHAPE_BOOL : SHAPE_NUMBER,
                           .slots = 1,
                           .range = range};
    fields[slot] = (Field){slot % 2 ? "x" : ".a|b", &shapes[slot]};
  }
  shapes[count] = (Shape){.kind = SHAPE_GROUP, .slots = count, .count = count, .fields = fields};
  model->shape = &shapes[count];
}

static void write_state(Script *script, const int64_t *state) {
  for (uint32_t slot = 0; slot < model_slot_count(script->model); slot++) {
    script_print(script, " ");
    if (script->symbols->slots.items[slot].is_bool)
      script_print(script, "%s", state[slot] ? "true" : "false");
    else
      script_number(script, state[slot]);
  }
}

static void ask_step(Script *script, uint32_t action, const int64_t *from, const int64_t *to) {
  script_print(script, "(check-sat-assuming ((step %u", action);
  write_state(script, from);
  write_state(script, to);
  script_print(script, ")))\n");
}

// Asks along a random walk, and returns the number of steps that it took.
static int ask_walk(Script *script, GRand *random, GString *expected) {
  const Model *model = script->model;
  uint32_t slots = model_slot_count(model);
  Stepper *stepper = stepper_new(model);
  CU_ASSERT_EQUAL(stepper_first_start(stepper), STEP_DONE);
  int taken = 0;
  for (int attempt = 0; attempt < 3 * STEPS && taken < STEPS; attempt++) {
    uint32_t action = (uint32_t)g_rand_int_range(random, 0, (int)model->actions.count);
    g_autofree int64_t *from = g_memdup2(stepper_state(stepper), slots * sizeof *from);
    StepOutcome outcome = stepper_fire(stepper, &model->actions.items[action]);
    if (outcome == STEP_OVERFLOW)
      continue;
    g_autofree int64_t *to = g_memdup2(stepper_state(stepper), slots * sizeof *to);
    ask_step(script, action, from, to);
    g_string_append(expected, outcome == STEP_DONE ? "sat\nunsat\n" : "unsat\nunsat\n");
    to[g_rand_int_range(random, 0, (int)slots)] ^= 1;
    ask_step(script, action, from, to);
    taken += outcome == STEP_DONE;
  }
  stepper_free(stepper);
  return taken;
}

static int compare_steps(Model *model, GRand *random) {
  give_shape(model);
  Symbols symbols;
  CU_ASSERT(symbols_init(&symbols, model));
  char *text = NULL;
  size_t length = 0;
  Script script = script_new(open_memstream(&text, &length), model, &symbols);
  g_autoptr(GString) expected = g_string_new(NULL);
  script_print(&script, "(set-logic %s)\n", script.symbols->logic);
  define_step(&script);
  int taken = ask_walk(&script, random, expected);
  CU_ASSERT_EQUAL(fclose(script.out), 0);
  g_autofree char *answers = cvc5_answers(text);
  CU_ASSERT_STRING_EQUAL(answers, expected->str);
  free(text);
  script_clear(&script);
  symbols_clear(&symbols);
  return taken;
}

static void steps_are_the_steppers(void) {
  const char *wanted = g_getenv("CERTIFICATE_SEEDS");
  int seeds = wanted ? (int)g_ascii_strtoll(wanted, NULL, 10) : SEEDS;
  int taken = 0;
  for (int seed = 0; seed < seeds; seed++) {
    Budget budget;
    budget_init(&budget, 0, 0);
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)seed);
    Model *model = random_model(&budget, random);
    if (model_slot_count(model) <= MOST_SLOTS)
      taken += compare_steps(model, random);
    model_free(model);
  }
  CU_ASSERT(taken > 2 * seeds);
}

// A long run of statements makes such a term.
static void a_deep_term_needs_no_stack(void) {
  enum { DEPTH = 100000 };
  Budget budget;
  budget_init(&budget, 0, 0);
  Model *model = model_new(&budget, "m", MODEL_SYSTEM);
  Term x = term_slot(model->terms, terms_add_slot(model->terms, RANGE_ALL));
  Term term = x;
  for (int i = 0; i < DEPTH; i++)
    term = term_binary(model->terms, i % 2 ? TERM_MAX : TERM_SUBTRACT, term, x);
  give_shape(model);
  Symbols symbols;
  CU_ASSERT(symbols_init(&symbols, model));
  char *text = NULL;
  size_t length = 0;
  Script script = script_new(open_memstream(&text, &length), model, &symbols);
  IndexVector slots = {0};
  define_condition(&script, "deep?", term_binary(model->terms, TERM_LESS, term, x), &slots);
  CU_ASSERT_EQUAL(fclose(script.out), 0);
  CU_ASSERT(!script.refused && slots.count == 1 && length > DEPTH && length < 200UL * DEPTH);
  free(text);
  vector_free(&budget, &slots);
  script_clear(&script);
  symbols_clear(&symbols);
  model_free(model);
}

UNIT_MAIN(UNIT_TEST(steps_are_the_steppers), UNIT_TEST(a_deep_term_needs_no_stack))
