// Miniatures: what each rule removes, what it must leave, and that verdicts and runs carry over.
#include "check/check.h"
#include "check/shrunk.h"
#include "loaded.h"
#include "result/audit.h"
#include "result/claim.h"
#include "result/replay.h"
#include "shrink/lift.h"

typedef struct Trial {
  Loaded loaded;
  Model *model;
  Stepper *stepper;
  int64_t *start;
} Trial;

static void trial_open(Trial *trial, const char *text) {
  Model *model = trial->model = loaded_open(&trial->loaded, text);
  trial->stepper = stepper_new(model);
  stepper_first_start(trial->stepper);
  trial->start = model->free_slots.count ? NULL
                                         : arena_copy(&model->arena, stepper_state(trial->stepper),
                                                      model_slot_count(model), sizeof(int64_t));
}

static void trial_close(Trial *trial) {
  stepper_free(trial->stepper);
  loaded_close(&trial->loaded);
}

static Query query_for(Model *model, size_t index) {
  const Property *property = &model->properties.items[index];
  if (property->kind == PROPERTY_FORMULA)
    return (Query){QUERY_FORMULA, .formula = property->formula};
  Term where =
      property->kind == PROPERTY_TERMINAL ? term_not(model->terms, model->can_step) : TERM_TRUE;
  return (Query){
      QUERY_REACH,
      .term = term_and(model->terms, where, term_not(model->terms, property_term(model, index)))};
}

static Result *search(Model *model) {
  return check_model(model, &(CheckOptions){.threads = 1, .no_reduce = true, .work = 1000000});
}

static bool lifts(Trial *trial, const Miniature *miniature, const Verdict *small,
                  const Property *property) {
  Model *model = trial->model;
  Work work = 0;
  const Trace *trace = lift_trace(miniature, small->trace, property->kind == PROPERTY_TERMINAL,
                                  trial->stepper, &model->arena, &work);
  if (!trace)
    return small->trace->loop != NO_LOOP;
  if (property->kind != PROPERTY_FORMULA) {
    Query query = query_for(model, (size_t)(property - model->properties.items));
    return !replay_evidence(model, trial->stepper, &(Evidence){trace, .last = query.term});
  }
  Literal claim = claim_of_property(model, property, small->holds == TRUTH_TRUE);
  Flaw flaw = audit_evidence(model, trial->stepper, property, &(Branch){claim, .trace = trace});
  return !flaw.problem || flaw.undecided;
}

typedef struct Outcome {
  uint32_t slots, actions;
  bool agrees;
} Outcome;

static Outcome shrink_for(Trial *trial, const Structure *whole, const Result *right, size_t index) {
  Query query = query_for(trial->model, index);
  Concern concern;
  Miniature miniature;
  CU_ASSERT(influence_concern(trial->model, &query, &concern));
  CU_ASSERT(miniature_init(&miniature, whole, trial->start, &concern) &&
            miniature_build(&miniature, trial->model->budget) && miniature_ask(&miniature, &query));
  Result *result = search(miniature.model);
  const Verdict *small = result->verdicts;
  const Verdict *large = &right->verdicts[index];
  Outcome outcome = {model_slot_count(miniature.model), (uint32_t)miniature.model->actions.count,
                     !result->fault &&
                         (large->holds == TRUTH_UNKNOWN || small->holds == large->holds ||
                          (small->holds == TRUTH_UNKNOWN && !right->complete))};
  outcome.agrees &= !small->trace || lifts(trial, &miniature, small, large->property);
  result_free(result);
  miniature_clear(&miniature);
  vector_free(trial->model->budget, &concern.slots);
  return outcome;
}

// Tries every property, and returns the outcome of the last.
static Outcome shrink_text(const char *text) {
  Trial trial;
  trial_open(&trial, text);
  Structure whole;
  CU_ASSERT(structure_read(&whole, trial.model, trial.start));
  Result *right = search(trial.model);
  Outcome outcome = {0};
  for (size_t i = 0; i < right->verdict_count; i++) {
    outcome = shrink_for(&trial, &whole, right, i);
    if (!outcome.agrees)
      printf("%s\nin %s\n", right->verdicts[i].property->text, text);
    CU_ASSERT(outcome.agrees);
  }
  result_free(right);
  structure_clear(&whole);
  trial_close(&trial);
  return outcome;
}

static bool leaves(const char *opening, const char *property, uint32_t slots, uint32_t actions) {
  g_autofree char *text = g_strdup_printf("%s %s; }", opening, property);
  Outcome outcome = shrink_text(text);
  if (outcome.slots != slots || outcome.actions != actions)
    printf("%s: %u slots, %u actions\n", property, outcome.slots, outcome.actions);
  return outcome.slots == slots && outcome.actions == actions;
}

static void chains_join_unless_steps_count(void) {
  const char *net = "net N { place a = 2; place b; place c; place d;"
                    "transition t: a -> b; transition u: b -> c; transition v: c -> d;";
  CU_ASSERT(leaves(net, "invariant d < 2", 2, 1));
  CU_ASSERT(leaves(net, "check AG EF d == 2", 2, 1));
  CU_ASSERT(leaves(net, "check EX EX EX d == 1", 4, 3));
}

static void a_spinning_bystander_matters_only_to_endings(void) {
  const char *system = "system S { var done: bool; var spin: bool; var log: 0..3 = any;"
                       "action finish { done := true; log := 2; } "
                       "action turn when spin || !spin && log < 9 { spin := !spin; }";
  CU_ASSERT(leaves(system, "check AG EF done", 1, 1));
  CU_ASSERT(leaves(system, "check AF done", 1, 2));
}

static void a_choice_stays_where_it_is_for_branching_logic(void) {
  const char *net = "net N { place a = 1; place b; place l; place r; place x; place y;"
                    "transition t: a -> b; transition u: b -> l; transition v: b -> r;"
                    "transition w: l -> x; transition z: r -> y;";
  CU_ASSERT(leaves(net, "check EF (a == 0 && EF x > 0 && EF y > 0)", 6, 5));
  CU_ASSERT(leaves(net, "check A (F (a == 0 && (F x > 0 || F y > 0)))", 5, 4));
}

static void a_thief_matters_to_all_but_reach(void) {
  const char *net = "net N { place a = 1; place k = 1; place d;"
                    "transition t: a + k -> d; transition steal: k -> ;";
  CU_ASSERT(leaves(net, "invariant d == 0", 2, 1));
  CU_ASSERT(leaves(net, "terminal d == 1", 3, 2));
  CU_ASSERT(leaves(net, "check AG EF d == 1", 3, 2));
}

static void a_source_is_not_put_off_where_it_can_run_for_ever(void) {
  const char *net = "net N { place b; place k = 1; place d;"
                    "transition source: -> b; transition t: b + k -> d;";
  CU_ASSERT(leaves(net, "invariant d == 0", 2, 1));
  CU_ASSERT(leaves(net, "check AF d > 0", 3, 2));
}

static void a_twin_with_fewer_tokens_raises_the_need(void) {
  CU_ASSERT(leaves("net N { place a = 3; place twin = 2; transition t: a + twin -> ;",
                   "check AG EX a > 0", 1, 1));
}

static void tokens_are_fetched_within_a_pool(void) {
  const char *net = "net N { place a = 3; place b; place c; place d; transition t: a -> b;"
                    "transition u: b -> c; transition v: c -> a; transition w: 2 * c + b -> d;";
  CU_ASSERT(leaves(net, "invariant d == 0", 2, 1));
  CU_ASSERT(leaves(net, "check AF d > 0", 2, 2));
}

static void twins_and_the_dead_go_in_any_logic(void) {
  CU_ASSERT(leaves("net N { place a = 3; place twin = 2; place never; place always = 1; place d;"
                   "transition t: a + twin + always -> d + always; transition u: never -> a;"
                   "transition v: 2 * a + twin -> a + d;",
                   "check AG (d < 2 -> EX !deadlock || EX d == 2)", 2, 1));
}

static void indexed_updates_keep_their_array(void) {
  CU_ASSERT(leaves("system S { var other: bool; var i: 0..2 = any; var a: array[0..2] of bool;"
                   "action set { a[i] := true; other := !other; } action flip { other := false; }",
                   "invariant !a[2]", 4, 1));
}

static void fairness_and_fires_are_left_alone(void) {
  Trial trial;
  trial_open(&trial, "system S { var x: bool; action a { x := true; } action b { } fair weak a;"
                     "check AF x; check EG !x; check A (F fires(a)); check AG EF x; }");
  for (size_t i = 0; i < 4; i++) {
    Query query = query_for(trial.model, i);
    Concern concern;
    CU_ASSERT_EQUAL(influence_concern(trial.model, &query, &concern), i == 3);
    vector_free(trial.model->budget, &concern.slots);
  }
  trial_close(&trial);
}

static void add_side(GString *text, GRand *random, int places, int first) {
  int count = (int[]){1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 0}[g_rand_int_range(random, 0, 12)];
  for (int i = 0; i < count; i++)
    g_string_append_printf(text, "%s%sp%d", i ? " + " : "",
                           g_rand_int_range(random, 0, 12) ? "" : "2 * ",
                           i ? g_rand_int_range(random, 0, places) : first);
}

// Sparse nets, most of whose places the properties do not read, give the rules the most to do.
static char *sparse_net(uint32_t seed) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  GString *text = g_string_new("net N {\n");
  int places = g_rand_int_range(random, 3, 10);
  for (int i = 0; i < places; i++)
    g_string_append_printf(text, "place p%d = %d;\n", i, g_rand_int_range(random, 0, 6) % 4 % 3);
  for (int i = g_rand_int_range(random, places - 1, 2 * places); i > 0; i--) {
    g_string_append_printf(text, "transition t%d: ", i);
    add_side(text, random, places, i % places);
    g_string_append(text, " -> ");
    add_side(text, random, places, g_rand_int_range(random, 0, places));
    g_string_append(text, g_rand_int_range(random, 0, 30) ? ";\n" : " when p2 == 0;\n");
  }
  g_string_append_printf(text, "def p = p0 > %d; def q = p%d == 0;\n", g_rand_boolean(random),
                         g_rand_boolean(random));
  g_string_append(text, "invariant p || q; invariant p0 < 3; terminal p;"
                        "check E (q U p); check AF p; check EG q; check A (G F p || F G q);"
                        "check AG EF p; check EF (q && AG !p); check EF (EF p && EF !q && q);"
                        "check AG (p -> AF q); check E (EF p U EG q); check AG (p -> EX q);"
                        "check AF (deadlock && p); check A (p W (q W !p)); }");
  return g_string_free(text, FALSE);
}

static void random_nets_keep_their_verdicts(void) {
  for (unsigned seed = seeds_wanted("SHRINK_SEEDS", 40); seed > 0; seed--) {
    g_autofree char *text = sparse_net(seed);
    shrink_text(text);
  }
}

// False if an allocation was refused.
static bool answers_within(long allocations) {
  Trial trial;
  trial_open(&trial, "net N { place a = 3; place b; place c; place d; place e; place log;"
                     "transition t: a -> b; transition u: b -> a; transition v: 2 * b -> c + log;"
                     "transition w: c -> d; transition x: d -> e when e < 5;"
                     "invariant e == 0; check AG EF e == 1; check AF e == 1; }");
  Budget *budget = trial.model->budget;
  Agenda agenda = {trial.model, .start = trial.start};
  for (size_t i = 0; i < 3; i++)
    agenda_post(&agenda, query_for(trial.model, i));
  budget->failure_countdown = allocations;
  void *state = shrunk_technique.open(&agenda);
  if (state) {
    shrunk_technique.advance(state, 100000000);
    shrunk_technique.close(state);
  }
  bool whole = budget->failure_countdown > 0;
  for (size_t i = 0; i < 3; i++) {
    Truth truth = agenda.queries.items[i].reply.truth;
    CU_ASSERT(truth == truth_of(i < 2) || (!whole && truth == TRUTH_UNKNOWN));
  }
  vector_free(budget, &agenda.queries);
  trial_close(&trial);
  return whole;
}

static void a_refusal_decides_nothing(void) {
  long allocations = 1;
  while (!answers_within(allocations))
    allocations++;
  CU_ASSERT(allocations > 50);
}

UNIT_MAIN(UNIT_TEST(chains_join_unless_steps_count),
          UNIT_TEST(a_spinning_bystander_matters_only_to_endings),
          UNIT_TEST(a_choice_stays_where_it_is_for_branching_logic),
          UNIT_TEST(a_thief_matters_to_all_but_reach),
          UNIT_TEST(a_source_is_not_put_off_where_it_can_run_for_ever),
          UNIT_TEST(a_twin_with_fewer_tokens_raises_the_need),
          UNIT_TEST(tokens_are_fetched_within_a_pool),
          UNIT_TEST(twins_and_the_dead_go_in_any_logic),
          UNIT_TEST(indexed_updates_keep_their_array), UNIT_TEST(fairness_and_fires_are_left_alone),
          UNIT_TEST(random_nets_keep_their_verdicts), UNIT_TEST(a_refusal_decides_nothing))
