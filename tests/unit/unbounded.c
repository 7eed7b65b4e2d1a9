#include "check/check.h"
#include "cover/hunt.h"
#include "cover/weights.h"
#include "lower/load.h"
#include "model/stepper.h"
#include "unit.h"

#include <string.h>

enum { PLACES = 4, MOST_STATES = 1500, HUNT_WORK = 20000 };

typedef struct Case {
  Budget budget;
  Diagnostics *diagnostics;
  Spec spec;
  Model *model;
  Result *result;
} Case;

static Case *case_new(const char *body) {
  Case *net = g_new0(Case, 1);
  budget_init(&net->budget, 0, 0);
  net->diagnostics = diagnostics_new();
  g_autofree char *text = g_strdup_printf("net N { %s }", body);
  LoadRequest request = {.path = "n.mc", .text = text, .with_properties = true};
  if (spec_load(&net->spec, &request, &net->budget, net->diagnostics) != STATUS_OK)
    g_error("%s in %s", diagnostics_at(net->diagnostics, 0)->message, text);
  net->model = net->spec.models.items[0];
  return net;
}

static void case_free(Case *net) {
  result_free(net->result);
  spec_clear(&net->spec);
  diagnostics_free(net->diagnostics);
  CU_ASSERT_EQUAL(net->budget.used, 0);
  g_free(net);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Case, case_free)

// The patience leaves an unbounded net 2,000 states.
static Case *checked(const char *body) {
  Case *net = case_new(body);
  net->result = check_model(net->model, &(CheckOptions){.threads = 1, .patience = 0.0004});
  CU_ASSERT_PTR_NULL(net->result->fault);
  return net;
}

static Case *explored(const char *body) {
  Case *net = case_new(body);
  net->result = explore_model(net->model, &(CheckOptions){.threads = 1});
  CU_ASSERT(!net->result->fault && !net->result->cut_short);
  return net;
}

// What a plain search sees in its first MOST_STATES markings.
typedef struct Seen {
  bool all;
  int64_t most[PLACES];
  uint32_t fired;
  uint32_t met; // the conditions that hold somewhere
} Seen;

static void look(Stepper *stepper, const Term *conditions, size_t count, Seen *seen) {
  for (int p = 0; p < PLACES; p++)
    seen->most[p] = MAX(seen->most[p], stepper_state(stepper)[p]);
  for (size_t i = 0; i < count; i++) {
    int64_t value = 0;
    seen->met |= (uint32_t)(stepper_value(stepper, conditions[i], &value) && value) << i;
  }
}

static Seen brute_force(const Model *model, const Term *conditions, size_t count) {
  Stepper *stepper = stepper_new(model);
  g_autoptr(GHashTable) known = g_hash_table_new(g_bytes_hash, g_bytes_equal);
  g_autoptr(GPtrArray) queue = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
  stepper_first_start(stepper);
  g_ptr_array_add(queue, g_bytes_new(stepper_state(stepper), PLACES * sizeof(int64_t)));
  g_hash_table_add(known, queue->pdata[0]);
  Seen seen = {0};
  for (guint i = 0; i < MIN(queue->len, MOST_STATES); i++) {
    stepper_set(stepper, g_bytes_get_data(queue->pdata[i], NULL));
    look(stepper, conditions, count, &seen);
    for (size_t t = 0; t < model->actions.count; t++) {
      if (stepper_fire(stepper, &model->actions.items[t]) != STEP_DONE)
        continue;
      seen.fired |= 1U << t;
      g_autoptr(GBytes) next = g_bytes_new(stepper_state(stepper), PLACES * sizeof(int64_t));
      if (!g_hash_table_contains(known, next)) {
        g_hash_table_add(known, next);
        g_ptr_array_add(queue, g_bytes_ref(next));
      }
      stepper_undo(stepper);
    }
  }
  seen.all = queue->len <= MOST_STATES;
  stepper_free(stepper);
  return seen;
}

static void add_side(GString *text, GRand *random, int least) {
  for (int i = 0, arcs = g_rand_int_range(random, least, 3); i < arcs; i++)
    g_string_append_printf(text, "%s p%d", i ? " +" : "", g_rand_int_range(random, 0, PLACES));
}

static void add_condition(GString *text, GRand *random) {
  static const char *const forms[] = {"== 0",  "< 3",      ">= 2",     "!= 1",      "% 2 == 0",
                                      "<= p0", "+ p1 > 3", "- p2 < 2", "* p3 >= 2", "* -2 < -3"};
  g_string_append_printf(text, "p%d ", g_rand_int_range(random, 0, PLACES));
  g_string_append(text, forms[g_rand_int_range(random, 0, G_N_ELEMENTS(forms))]);
}

static char *random_net(GRand *random, bool monotone) {
  GString *text = g_string_new(NULL);
  for (int p = 0; p < PLACES; p++)
    g_string_append_printf(text, "place p%d = %d%s; ", p, g_rand_int_range(random, 0, 3),
                           monotone || g_rand_int_range(random, 0, 6) ? "" : " capacity 3");
  for (int t = 0, count = g_rand_int_range(random, 2, 6); t < count; t++) {
    g_string_append_printf(text, "transition t%d:", t);
    add_side(text, random, g_rand_int_range(random, 0, 8) != 0);
    g_string_append(text, " ->");
    add_side(text, random, 0);
    if (!monotone && !g_rand_int_range(random, 0, 3))
      add_condition(g_string_append(text, " when "), random);
    if (!monotone && !g_rand_int_range(random, 0, 5))
      g_string_append_printf(text, " reset p%d", g_rand_int_range(random, 0, PLACES));
    g_string_append(text, "; ");
  }
  g_string_append_printf(text, "invariant !(p%d >= 9 && p%d >= 2); invariant !(p%d > 5000 && ",
                         g_rand_int_range(random, 0, PLACES), g_rand_int_range(random, 0, PLACES),
                         g_rand_int_range(random, 0, PLACES));
  add_condition(text, random);
  add_condition(g_string_append(text, "); invariant "), random);
  return g_string_free(g_string_append(text, ";"), FALSE);
}

static bool pump_goes_on(const Model *model, const Pump *pump) {
  Stepper *stepper = stepper_new(model);
  bool going = stepper_first_start(stepper) == STEP_DONE;
  for (uint32_t round = 0; round < 50; round++)
    for (uint32_t i = round ? pump->from : 0; i < pump->trace.length; i++)
      going &= stepper_fire(stepper, &model->actions.items[pump->trace.actions[i]]) == STEP_DONE;
  for (int p = 0; p < PLACES; p++)
    going &= stepper_state(stepper)[p] >= 50 * pump->gain[p];
  stepper_free(stepper);
  return going;
}

static bool growth_agrees(const Case *net, const Seen *seen, bool monotone) {
  const Growth *growth = net->result->growth;
  bool agrees = !seen->all && pump_goes_on(net->model, &growth->pump);
  for (int p = 0; p < PLACES; p++)
    if (growth->bounds[p] == BOUND_UNKNOWN)
      agrees &= !monotone;
    else if (growth->bounds[p] == BOUND_NONE)
      agrees &= seen->most[p] > net->model->net->places[p].marking;
    else
      agrees &= growth->bounds[p] == seen->most[p];
  for (size_t t = 0; t < net->model->actions.count; t++)
    agrees &= growth->fires[t] == (seen->fired >> t & 1 ? TRUTH_TRUE : TRUTH_FALSE) ||
              (growth->fires[t] == TRUTH_UNKNOWN && !monotone);
  return agrees && (!monotone || (growth->all_named && net->result->verdicts[0].holds));
}

// A net may be infinite with no pump at all, so a plain search must not be left to run on it.
static void random_nets(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  int unbounded = 0;
  int weighted = 0;
  for (int round = 0; round < 600; round++) {
    bool monotone = round % 3 == 0;
    g_autofree char *text = random_net(random, monotone);
    g_autoptr(Case) net = case_new(text);
    Model *model = net->model;
    Term violations[3];
    for (size_t i = 0; i < G_N_ELEMENTS(violations); i++)
      violations[i] =
          term_not(model->terms, model_proposition(model, model->properties.items[i].formula));
    Seen seen = brute_force(model, violations, G_N_ELEMENTS(violations));
    Rules *rules = rules_new(model);
    Sequence sequence = {0};
    bool pumps = hunt_pump(rules, HUNT_WORK, &sequence);
    bool bounded = weights_bound_net(rules);
    vector_free(&net->budget, &sequence.steps);
    rules_free(rules);
    bool agrees = pumps ? !seen.all && !bounded : seen.all || (!monotone && !bounded);
    if (pumps) {
      net->result = check_model(model, &(CheckOptions){.threads = 1, .patience = 0.0004});
      agrees &= !net->result->fault && net->result->growth && growth_agrees(net, &seen, monotone);
      for (size_t i = 0; i < G_N_ELEMENTS(violations); i++)
        agrees &= !(seen.met >> i & 1) || net->result->verdicts[i].holds != TRUTH_TRUE;
    }
    if (!agrees)
      printf("net N { %s }\n", text);
    CU_ASSERT(agrees);
    unbounded += pumps;
    weighted += bounded;
  }
  CU_ASSERT(unbounded > 100 && weighted > 100);
}

static void a_covering_is_not_always_growth(void) {
  static const char *const finite[] = {
      "place p capacity 900; transition t: -> p;",
      "place p; transition t: -> p when p < 900;",
      "place p, q; transition t: -> p when p * p < 810000 + q;",
      "place fuel = 900; place p; transition t: fuel -> 2 * p; transition u: -> p reset p;",
  };
  for (size_t i = 0; i < G_N_ELEMENTS(finite); i++) {
    g_autoptr(Case) net = explored(finite[i]);
    CU_ASSERT(net->result->complete && !net->result->growth);
  }
}

static void deep_and_long_pump(void) {
  g_autoptr(Case) net =
      explored("place way = 5000; place gone, left, right, out; place down;"
               "transition go: way -> gone; transition open: 5000 * gone -> 700 * left + down;"
               "transition move: left + down -> right + down;"
               "transition close: 700 * right -> 700 * left + out;");
  const Growth *growth = net->result->growth;
  CU_ASSERT(growth && growth->pump.from == 5001 && growth->pump.trace.length == 5702);
  CU_ASSERT(growth && growth->bounds[4] == BOUND_NONE && !net->result->complete);
}

static void pump_among_many_parts(void) {
  g_autoptr(Case) net = explored(
      "place a[i: 1..30] = 1; place b[i: 1..30]; place r[i: 0..11]; place out; place key = 1;"
      "transition ab(i: 1..30): a[i] -> b[i]; transition ba(i: 1..30): b[i] -> a[i];"
      "transition enter: key -> r[0]; transition on(i: 0..10): r[i] -> r[i + 1];"
      "transition round: r[11] -> r[0] + out;");
  const Growth *growth = net->result->growth;
  CU_ASSERT(growth && growth->pump.trace.length == 13);

  // There are too many markings for a coverability set, but weights bound the other places.
  CU_ASSERT(growth && growth->all_named && growth->bounds[0] == 1);
}

#define CHAIN                                                                                      \
  "place run = 1; place p, q, done;"                                                               \
  "transition make: run -> run + p; transition stop: run -> done;"                                 \
  "transition pack: 3 * p + done -> q + done;"

static void bounds_are_refuted_by_pumping(void) {
  g_autoptr(Case) net = checked(CHAIN "invariant p <= 100000; invariant q < 1000;"
                                      "invariant q <= 1000000000000;");
  const Verdict *verdicts = net->result->verdicts;
  CU_ASSERT(verdicts[0].holds == TRUTH_FALSE && verdicts[0].trace->length == 100001);
  CU_ASSERT(verdicts[1].holds == TRUTH_FALSE && verdicts[1].trace->length == 4001);
  CU_ASSERT(verdicts[2].holds == TRUTH_FALSE && !verdicts[2].trace && verdicts[2].note);
}

static void coverability_proves_invariants(void) {
  g_autoptr(Case) net = checked(CHAIN "invariant run + done == 1; check !EF (run && q > 0);");
  CU_ASSERT(net->result->verdicts[0].holds == TRUTH_TRUE);
  CU_ASSERT(net->result->verdicts[1].holds == TRUTH_TRUE && !net->result->cut_short);
}

static void the_rest_is_undecided(void) {
  g_autoptr(Case) net = checked("place p, q; transition t: -> p; transition u: -> q;"
                                "invariant p * p != 2 * q * q || p == 0;");
  CU_ASSERT(net->result->verdicts[0].holds == TRUTH_UNKNOWN);
  CU_ASSERT(net->result->cut_short && strstr(net->result->cut_short, "tense prove"));
}

static void a_sum_beyond_64_bits_is_no_single_number(void) {
  g_autoptr(Case) net = checked("place p; transition t: -> p;"
                                "invariant (p / 100000 + 9223372036854775807) % 2 == 1;");
  CU_ASSERT(net->result->growth && net->result->verdicts[0].holds != TRUTH_TRUE);
}

static void a_far_error_is_not_ruled_out(void) {
  g_autoptr(Case) net = checked("place p, q; transition t: -> p; invariant q == 0;"
                                "transition u: p -> p when 1 / (p - 1000000) > 5;");
  CU_ASSERT(net->result->growth && net->result->cut_short);
}

static void refused_allocations(void) {
  for (long failing = 1;; failing++) {
    g_autoptr(Case) net = case_new(CHAIN "invariant q < 1000; invariant run + done == 1;");
    net->budget.failure_countdown = failing;
    net->result = check_model(net->model, &(CheckOptions){.threads = 1, .patience = 0.0004});
    CU_ASSERT(!net->result ||
              (!net->result->fault && net->result->verdicts[0].holds != TRUTH_TRUE &&
               net->result->verdicts[1].holds != TRUTH_FALSE));
    if (net->budget.failure_countdown > 0)
      break;
  }
}

UNIT_MAIN(UNIT_TEST(random_nets), UNIT_TEST(a_covering_is_not_always_growth),
          UNIT_TEST(deep_and_long_pump), UNIT_TEST(pump_among_many_parts),
          UNIT_TEST(bounds_are_refuted_by_pumping), UNIT_TEST(coverability_proves_invariants),
          UNIT_TEST(the_rest_is_undecided), UNIT_TEST(a_far_error_is_not_ruled_out),
          UNIT_TEST(a_sum_beyond_64_bits_is_no_single_number), UNIT_TEST(refused_allocations))
