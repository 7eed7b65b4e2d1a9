// Loading: selection, -D, the shape of lowered actions, and refused allocations.
#include "lower/load.h"
#include "unit.h"

#include <string.h>

#define LIST_OF(...) ((const char *const[]){__VA_ARGS__, NULL})

static Budget budget;
static Diagnostics *diagnostics;
static Spec spec;

static Status load_failing(const char *text, LoadRequest request, long allocation) {
  budget_init(&budget, 1 << 29, 0);
  budget.failure_countdown = allocation;
  diagnostics = diagnostics_new();
  request.path = "test.mc";
  request.text = text;
  request.with_properties = true;
  return spec_load(&spec, &request, &budget, diagnostics);
}

static void unload(void) {
  diagnostics_free(diagnostics);
  spec_clear(&spec);
  CU_ASSERT_EQUAL(budget.used, 0);
}

static const Model *load(const char *text, LoadRequest request) {
  CU_ASSERT_EQUAL_FATAL(load_failing(text, request, 0), STATUS_OK);
  CU_ASSERT_EQUAL_FATAL(spec.models.count, 1);
  return spec.models.items[0];
}

static void expect_refusal(const char *text, LoadRequest request, const char *words) {
  CU_ASSERT_EQUAL_FATAL(load_failing(text, request, 0), STATUS_BAD_INPUT);
  CU_ASSERT_EQUAL(diagnostics_count(diagnostics), 1);
  const Diagnostic *first = diagnostics_at(diagnostics, 0);
  CU_ASSERT(strstr(first->message, words) || (first->hint && strstr(first->hint, words)));
  unload();
}

static const char TWO_MODELS[] =
    "system Part { const size = 2; var x: 0..size; }"
    "system Whole { type Mode = enum { slow, fast }; const mode = slow; instance part = Part();"
    "  invariant small: part.x < 3; check quick: mode == fast; candidate guess: true; }";

static void selection(void) {
  const Model *model = load(TWO_MODELS, (LoadRequest){0});
  CU_ASSERT_STRING_EQUAL(model->name, "Whole");
  CU_ASSERT_EQUAL(model->properties.count, 2);
  unload();
  model = load(TWO_MODELS, (LoadRequest){.model = "Part"});
  CU_ASSERT_STRING_EQUAL(model->properties.items[0].name, "deadlock_free");
  unload();
  model = load(TWO_MODELS, (LoadRequest){.formulas = LIST_OF("EF /* soon */\n part.x == 1")});
  CU_ASSERT_EQUAL(model->properties.count, 1);
  CU_ASSERT_STRING_EQUAL(model->properties.items[0].text, "EF part.x == 1");
  unload();
  expect_refusal(TWO_MODELS, (LoadRequest){.model = "Hole"}, "'Whole'");
  expect_refusal(TWO_MODELS, (LoadRequest){.property_names = LIST_OF("smal")}, "'small'");
}

static void defines(void) {
  Model *model = (Model *)load(TWO_MODELS, (LoadRequest){.defines = LIST_OF("size=5", "mode=fast"),
                                                         .property_names = LIST_OF("quick")});
  CU_ASSERT_EQUAL(terms_slot_range(model->terms, 0).hi, 5);
  CU_ASSERT_EQUAL(model_proposition(model, model->properties.items[0].formula), TERM_TRUE);
  unload();
  expect_refusal(TWO_MODELS, (LoadRequest){.defines = LIST_OF("sise=5")}, "'size'");
  expect_refusal(TWO_MODELS, (LoadRequest){.defines = LIST_OF("size=true")}, "expected a number");
}

static void actions_cost_what_they_touch(void) {
  const Model *model =
      load("system S { var a: array[0..999] of bool; var s: set of 0..999; var i: 0..999;"
           "action mark { a[i] := !a[999 - i]; s := s + {i}; i := i; }"
           "action up(k: 0..1) when k == 1 && i < 999 { i := i + 1; } }",
           (LoadRequest){0});
  CU_ASSERT_EQUAL_FATAL(model->actions.count, 2);
  const Action *actions = model->actions.items;
  CU_ASSERT_EQUAL_FATAL(actions[0].update_count, 2);
  CU_ASSERT(actions[0].updates[0].indexed && actions[0].updates[1].indexed);
  CU_ASSERT_STRING_EQUAL(actions[1].name, "up(1)");
  CU_ASSERT_EQUAL(actions[0].errors.count + actions[1].errors.count, 0);
  CU_ASSERT(terms_count(model->terms) < model_slot_count(model) + 100);
  unload();
}

static const char TEMPORAL[] =
    "system S { process P(i: 1..2) { var on: bool; action flip(v: bool) when on != v { on := v; } }"
    "  var q: queue[2] of 0..1; def first = len(q) > 0 && head(q) == 1;"
    "  fair weak each P; fair strong each P[1].flip; fair weak {P[1], P[2].flip(true)}; fair "
    "!first;"
    "  path xi = P[1].flip(true), loop P[2].flip(true), P[2].flip(false);"
    "  formula answered(p, r) = G (p -> F r);"
    "  check xi[5] |= forall i in 1..2: answered(P[i].on, fires(P[i])); }";

static void fairness_paths_and_atoms(void) {
  const Model *model = load(TEMPORAL, (LoadRequest){0});
  CU_ASSERT_EQUAL_FATAL(model->fairness.count, 6);
  CU_ASSERT_STRING_EQUAL(model->fairness.items[1].text, "fair weak P[2]");
  CU_ASSERT_STRING_EQUAL(model->fairness.items[3].text, "fair strong P[1].flip(true)");
  CU_ASSERT_EQUAL(model->action_sets.items[model->fairness.items[4].action_set].count, 3);
  CU_ASSERT_EQUAL(model->fairness.items[5].errors.count, 0);
  CU_ASSERT_EQUAL(model->paths.items[0].trace.length, 3);
  CU_ASSERT_EQUAL(model->paths.items[0].trace.loop, 1);
  CU_ASSERT_EQUAL(model->properties.items[0].position, 2);
  g_autoptr(GString) text = g_string_new(NULL);
  formula_write(model->formulas, model->properties.items[0].formula, text);
  CU_ASSERT_STRING_EQUAL(text->str, "G (P[1].on -> F fires(P[1])) && G (P[2].on -> F fires(P[2]))");
  unload();
}

static void flat_input_has_no_limit(void) {
  enum { COUNT = 20000 };
  g_autoptr(GString) text = g_string_new("system S { var x: 0..c0;");
  for (int i = 0; i < COUNT; i++)
    g_string_append_printf(text, "const c%d = c%d + 1;", i, i + 1);
  g_string_append_printf(text, "const c%d = 0; action a { let first = x;", COUNT);
  for (int i = 0; i < COUNT; i++)
    g_string_append_printf(text, "let y%d = first + x;", i);
  g_string_append(text, "} }");
  CU_ASSERT_EQUAL(terms_slot_range(load(text->str, (LoadRequest){0})->terms, 0).hi, COUNT);
  unload();
}

static void nesting_has_a_limit(void) {
  g_autoptr(GString) text = g_string_new("system S { var x: bool; def d0 = x;");
  for (int i = 0; i < 5000; i++)
    g_string_append_printf(text, "def d%d = d%d;", i + 1, i);
  g_string_append(text, "invariant d5000; }");
  expect_refusal(text->str, (LoadRequest){0}, "nested more than");
}

static void quotes_in_the_text_of_a_property(void) {
  const Model *model = load("system S { var “a // b”, „c  d\", \"e” /*\": bool;"
                            "  invariant “a // b” /* “ */ || „c  d\"  || \"e” /*\"; }",
                            (LoadRequest){0});
  CU_ASSERT_STRING_EQUAL(model->properties.items[0].text, "“a // b” || „c  d\" || \"e” /*\"");
  unload();
}

static void a_long_quotation_ends_between_characters(void) {
  for (int padding = 465; padding < 469; padding++) {
    g_autofree char *text = g_strdup_printf(
        "system S { const 等等等 = 1; invariant 1 + /*%*s*/ 等等等; }", padding, "");
    expect_refusal(text, (LoadRequest){0}, "等...' is a number");
  }
}

static void refused_allocations(void) {
  const char *const texts[] = {TWO_MODELS, TEMPORAL,
                               "kripke K { state a, b {p}; state c; init a, c; a -> b, c : go; "
                               "path xi = a, b; check xi |= F p; check enabled(go) || initial; }",
                               "net N { place p[i: 1..3] = 1; transition t(i: 1..3): p[i] -> p[i + "
                               "1] when i < 3; check EF enabled(t(2)); }"};
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
    Status status = STATUS_EXHAUSTED;
    for (long allocation = 1; status == STATUS_EXHAUSTED; allocation++) {
      status = load_failing(texts[i], (LoadRequest){0}, allocation);
      CU_ASSERT_EQUAL(status, budget.failure_countdown ? STATUS_OK : STATUS_EXHAUSTED);
      unload();
    }
  }
}

UNIT_MAIN(UNIT_TEST(selection), UNIT_TEST(defines), UNIT_TEST(actions_cost_what_they_touch),
          UNIT_TEST(fairness_paths_and_atoms), UNIT_TEST(flat_input_has_no_limit),
          UNIT_TEST(nesting_has_a_limit), UNIT_TEST(quotes_in_the_text_of_a_property),
          UNIT_TEST(a_long_quotation_ends_between_characters), UNIT_TEST(refused_allocations))
