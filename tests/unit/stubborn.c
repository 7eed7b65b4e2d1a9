#include "stubborn/stubborn.h"
#include "loaded.h"
#include "stubborn/stubborn_set.h"

#include <string.h>

enum { SLOTS = 5, VALUES = 3, STATES = 243, MOST_ACTIONS = 9, GOALS = 4, FAR = 1000 };

static Model *open_without_errors(Loaded *loaded, const char *text) {
  Model *model = loaded_open(loaded, text);
  for (size_t i = 0; i < model->actions.count; i++) {
    Action *action = &model->actions.items[i];
    action->guard = term_and(model->terms, action->guard,
                             term_not(model->terms, model_any_error(model, action->errors)));
    action->errors.count = 0;
  }
  return model;
}

// In a pattern, `@` is a variable and `$` the last one again, and `#` is a value.
static void add_one_of(GString *text, GRand *random, const char *const *patterns, int count) {
  int slot = 0;
  for (const char *at = patterns[g_rand_int_range(random, 0, count)]; *at; at++) {
    if (*at == '@')
      slot = g_rand_int_range(random, 0, SLOTS);
    if (*at == '@' || *at == '$')
      g_string_append_printf(text, "v[%d]", slot);
    else
      g_string_append_c(text, (char)(*at == '#' ? '0' + g_rand_int_range(random, 0, VALUES) : *at));
  }
}

static void add_test(GString *text, GRand *random) {
  static const char *const tests[] = {"@ == #",
                                      "@ == #",
                                      "@ == #",
                                      "@ != #",
                                      "@ > 0",
                                      "@ < 2",
                                      "@ == @",
                                      "@ + @ != 2",
                                      "@ - 2 * @ < # - 1",
                                      "(@ == # || @ == #)",
                                      "(@ == # ? 1 : 0) + (@ == # ? 1 : 0) == 1",
                                      "@ * @ > 1",
                                      "v[@] == #"};
  add_one_of(text, random, tests, G_N_ELEMENTS(tests));
}

static char *random_system(unsigned seed) {
  static const char *const updates[] = {"@ := $ + 1;",
                                        "@ := $ - 1;",
                                        "@ := $ + 1;",
                                        "@ := $ - 1;",
                                        "@ := #;",
                                        "@ := #;",
                                        "await @ == #; $ := #;",
                                        "await @ < 2; $ := #;",
                                        "await @ == 1; $ := $ + 1;",
                                        "@ := @;",
                                        "@ := ($ + 1) % 3;",
                                        "if @ == # { @ := #; }",
                                        "v[@] := #;"};
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  GString *text = g_string_new("system S { var v: array[0..4] of 0..2 = any;\n");
  for (int action = g_rand_int_range(random, 3, MOST_ACTIONS + 1); action > 0; action--) {
    g_string_append_printf(text, "action a%d when true", action);
    for (int count = g_rand_int_range(random, 0, 3); count > 0; count--)
      add_test(g_string_append(text, " && "), random);
    g_string_append(text, " { ");
    for (int count = g_rand_int_range(random, 1, 3); count > 0; count--)
      add_one_of(text, random, updates, seed % 2 ? G_N_ELEMENTS(updates) : 9);
    g_string_append(text, " }\n");
  }
  for (int goal = 1; goal < GOALS; goal++) {
    add_test(g_string_append(text, "invariant "), random);
    for (int count = 1; count < goal; count++)
      add_test(g_string_append(text, g_rand_int_range(random, 0, 4) ? " && " : " || "), random);
    g_string_append(text, ";\n");
  }
  return g_string_free(g_string_append(text, "}"), FALSE);
}

typedef struct Whole {
  int64_t values[STATES][SLOTS];
  int next[STATES][MOST_ACTIONS]; // -1 where the action is disabled
  int distance[STATES];
} Whole;

static void draw_whole(Whole *whole, const Model *model, Stepper *stepper) {
  for (int state = 0; state < STATES; state++) {
    for (int slot = 0, rest = state; slot < SLOTS; slot++, rest /= VALUES)
      whole->values[state][slot] = rest % VALUES;
    for (size_t action = 0; action < MOST_ACTIONS; action++) {
      stepper_set(stepper, whole->values[state]);
      bool fires = action < model->actions.count &&
                   stepper_fire(stepper, &model->actions.items[action]) == STEP_DONE;
      int next = 0;
      for (int slot = SLOTS; slot-- > 0;)
        next = next * VALUES + (int)stepper_state(stepper)[slot];
      whole->next[state][action] = fires ? next : -1;
    }
  }
}

static void measure(Whole *whole, Stepper *stepper, Term goal) {
  for (int state = 0; state < STATES; state++) {
    int64_t value = 0;
    stepper_set(stepper, whole->values[state]);
    CU_ASSERT(stepper_value(stepper, goal, &value));
    whole->distance[state] = value ? 0 : FAR;
  }
  for (bool changed = true; changed;) {
    changed = false;
    for (int state = 0; state < STATES; state++)
      for (int action = 0; action < MOST_ACTIONS; action++) {
        int next = whole->next[state][action];
        if (next >= 0 && whole->distance[next] + 1 < whole->distance[state]) {
          whole->distance[state] = whole->distance[next] + 1;
          changed = true;
        }
      }
  }
}

// Whether every state keeps a step that brings it nearer. Counts those that lose some other step.
static bool keeps_distances(const Whole *whole, Independence *independence, StubbornSet *set,
                            Requisite *goal, unsigned *reduced) {
  for (int state = 0; state < STATES; state++) {
    int distance = whole->distance[state];
    requisites_look_at(&independence->requisites, whole->values[state]);
    if (goal->kind != REQUISITE_RISE &&
        requisite_holds(&independence->requisites, goal) != !distance)
      return false;
    if (!distance || distance == FAR)
      continue;
    uint32_t actions[MOST_ACTIONS];
    uint32_t count = 0;
    for (uint32_t action = 0; action < MOST_ACTIONS; action++)
      if (whole->next[state][action] >= 0)
        actions[count++] = action;
    uint32_t chosen = stubborn_set_choose(set, goal, actions, count);
    *reduced += chosen < count;
    bool nearer = false;
    for (uint32_t i = 0; i < chosen; i++)
      nearer |= whole->distance[whole->next[state][actions[i]]] < distance;
    if (!nearer)
      return false;
  }
  return true;
}

static bool keeps_all_distances(Model *model, unsigned *reduced) {
  Terms *terms = model->terms;
  Stepper *stepper = stepper_new(model);
  Independence *independence = independence_new(model);
  StubbornSet *set = stubborn_set_new(independence);
  Requisites *requisites = &independence->requisites;
  g_autofree Whole *whole = g_new(Whole, 1);
  draw_whole(whole, model, stepper);
  model->can_step = TERM_FALSE;
  bool kept = true;
  for (size_t i = 0; kept && i <= model->properties.count; i++) {
    Term goal = i ? property_term(model, i - 1) : term_not(terms, model_enabled(model, NULL, 0));
    measure(whole, stepper, goal);
    kept = keeps_distances(whole, independence, set, requisite_of(requisites, goal), reduced);
  }
  Term number = term_binary(terms, TERM_SUBTRACT, term_slot(terms, 0), term_slot(terms, 1));
  measure(whole, stepper, term_at_most(terms, TERM_TRUE, number));
  kept = kept &&
         keeps_distances(whole, independence, set, requisite_of_rise(requisites, number), reduced);
  stubborn_set_free(set);
  independence_free(independence);
  stepper_free(stepper);
  return kept;
}

static void every_state_keeps_a_shortest_path(void) {
  unsigned seeds = seeds_wanted("STUBBORN_SEEDS", 400);
  unsigned reduced = 0;
  for (unsigned seed = 1; seed <= seeds; seed++) {
    g_autofree char *text = random_system(seed);
    Loaded loaded;
    bool kept = keeps_all_distances(open_without_errors(&loaded, text), &reduced);
    loaded_close(&loaded);
    if (!kept)
      printf("seed %u:\n%s\n", seed, text);
    CU_ASSERT_FATAL(kept);
  }
  CU_ASSERT(reduced > 20 * seeds);
}

// In each, `t` tests v[0], and the only shortest path fires it last, after others have changed v[0]
// and changed it back.
static void a_guard_may_fail_on_the_way(void) {
  static const char *const systems[] = {
      "action t when v[0] == 0 && v[2] == 0 { v[0] := v[0] + 1; v[2] := 1; }"
      "action u when v[3] == 0 { v[0] := v[0] + 1; v[3] := 1; }"
      "action w when v[0] == 1 && v[3] == 1 { v[1] := 1; }"
      "action d when v[1] == 1 { v[0] := v[0] - 1; }",
      "action t when v[0] == 0 && v[2] == 0 { v[0] := 1; v[2] := 1; }"
      "action u when v[3] == 0 { v[0] := 1; v[3] := 1; }"
      "action w when v[0] == 1 && v[3] == 1 { v[0] := 0; v[1] := 1; }",
      "action t when v[0] == 1 && v[2] == 0 { v[0] := v[0] + 1; v[2] := 1; }"
      "action u when v[3] == 0 { v[0] := v[0] - 1; v[3] := 1; }"
      "action w when v[0] == 0 && v[3] == 1 { v[0] := v[0] + 1; v[1] := 1; }"};
  for (size_t i = 0; i < G_N_ELEMENTS(systems); i++) {
    g_autofree char *text = g_strdup_printf("system S { var v: array[0..4] of 0..2 = any; %s"
                                            "  invariant v[2] == 1 && v[1] == 1 && v[0] >= 1; }",
                                            systems[i]);
    Loaded loaded;
    unsigned reduced = 0;
    CU_ASSERT(keeps_all_distances(open_without_errors(&loaded, text), &reduced));
    loaded_close(&loaded);
  }
}

// Runs the technique until it rests.
static Query ask(Model *model, Query query) {
  Agenda agenda = {.model = model};
  query.open = true;
  void *state = agenda_post(&agenda, query) ? stubborn_technique.open(&agenda) : NULL;
  const Work turn = 1000000;
  while (state && stubborn_technique.advance(state, turn) >= turn / 2 &&
         budget_state(model->budget) == BUDGET_LEFT) {
  }
  if (state)
    stubborn_technique.close(state);
  if (agenda.queries.count)
    query = agenda.queries.items[0];
  vector_free(model->budget, &agenda.queries);
  return query;
}

static const char counters[] =
    "system S { const N = 40; var x: array[1..N] of 0..9;"
    "  action up(i: 1..N) when x[i] < 9 && (i != 7 || x[i] < 8) { x[i] := x[i] + 1; }"
    "  action leap when x[N] == 1 { x[N] := 8; }"
    "  invariant exists i in 1..N: x[i] == 9;"
    "  invariant x[7] == 9; }";

static void the_last_part_has_the_shortest_trace(void) {
  Loaded loaded;
  Model *model = loaded_open(&loaded, counters);
  Query query = ask(model, (Query){QUERY_REACH, property_term(model, 0), .wants_shortest = true});
  CU_ASSERT_FATAL(!query.open && query.reply.shortest);
  CU_ASSERT_EQUAL(query.reply.trace->length, 3);
  loaded_close(&loaded);
}

static Query ask_sum(Model *model) {
  Terms *terms = model->terms;
  return ask(model, (Query){QUERY_MAXIMUM, .term = term_binary(terms, TERM_ADD, term_slot(terms, 6),
                                                               term_slot(terms, 39))});
}

static void a_maximum_is_exact(void) {
  Loaded loaded;
  Query query = ask_sum(loaded_open(&loaded, counters));
  CU_ASSERT(!query.open && query.greatest.lo == 17 && query.greatest.hi == 17);
  loaded_close(&loaded);
}

static void it_rests_where_nothing_is_reduced(void) {
  Loaded loaded;
  Model *model = loaded_open(&loaded, "system S { var x: int = 0; action a { x := x + 2; }"
                                      "  action b { x := x - 2; } invariant x % 2 == 1; }");
  CU_ASSERT(ask(model, (Query){QUERY_REACH, .term = property_term(model, 0)}).open);
  CU_ASSERT_EQUAL(budget_state(model->budget), BUDGET_LEFT);
  loaded_close(&loaded);
}

static void an_overflow_decides_nothing(void) {
  Loaded loaded;
  Model *model = loaded_open(
      &loaded, "system S { var x: int = 1; action a { x := x * 2; } invariant x < 0; }");
  CU_ASSERT(ask(model, (Query){QUERY_REACH, .term = property_term(model, 0)}).open);
  loaded_close(&loaded);
}

static void deep_nesting_stays_whole(void) {
  Loaded loaded;
  Model *model = loaded_open(&loaded, counters);
  Terms *terms = model->terms;
  Term never = property_term(model, 1);
  Term often = term_not(terms, term_binary(terms, TERM_EQUAL, term_slot(terms, 6), TERM_TRUE));
  Term goal = never;
  for (uint32_t level = 0; level < 100000; level++)
    goal = level % 2 ? term_and(terms, often, goal)
                     : term_or(terms, goal, term_and(terms, never, term_not(terms, goal)));
  CU_ASSERT(goal > 100000);
  CU_ASSERT_EQUAL(ask(model, (Query){QUERY_REACH, .term = goal}).reply.truth, TRUTH_FALSE);
  loaded_close(&loaded);
}

static void a_refusal_gives_no_wrong_answer(void) {
  bool refused = true;
  for (long allocation = 1; refused; allocation++) {
    Loaded loaded;
    Model *model = loaded_open(&loaded, counters);
    Term goal = property_term(model, 0);
    loaded.budget.failure_countdown = allocation;
    Query query = ask(model, (Query){QUERY_REACH, goal, .wants_shortest = true});
    CU_ASSERT(query.open || (query.reply.trace && query.reply.trace->length == 3));
    refused = budget_state(&loaded.budget) != BUDGET_LEFT;
    CU_ASSERT(refused || !query.open);
    loaded_close(&loaded);
  }
}

UNIT_MAIN(UNIT_TEST(every_state_keeps_a_shortest_path), UNIT_TEST(a_guard_may_fail_on_the_way),
          UNIT_TEST(the_last_part_has_the_shortest_trace), UNIT_TEST(a_maximum_is_exact),
          UNIT_TEST(it_rests_where_nothing_is_reduced), UNIT_TEST(an_overflow_decides_nothing),
          UNIT_TEST(deep_nesting_stays_whole), UNIT_TEST(a_refusal_gives_no_wrong_answer))
