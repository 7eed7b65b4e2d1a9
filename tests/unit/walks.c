// Witness searches on models that are too large to enumerate; flocks against the stepper;
// distances; and shortened traces.
#include "hunt/walks.h"

#include "hunt/guided.h"
#include "hunt/ramble.h"
#include "hunt/shorten.h"
#include "model/stepper.h"
#include "systems.h"
#include "technique/distance.h"
#include "unit.h"

enum { TURN = 1000000, TURNS = 400 };

typedef struct Fixture {
  Budget budget;
  Spec spec;
  Agenda agenda;
  Stepper *stepper;
} Fixture;

static Model *set_up(Fixture *fixture, const char *text) {
  Model *model = load_text(&fixture->spec, &fixture->budget, text);
  fixture->agenda = (Agenda){.model = model};
  fixture->stepper = stepper_new(model);
  return model;
}

static void tear_down(Fixture *fixture) {
  stepper_free(fixture->stepper);
  vector_free(&fixture->budget, &fixture->agenda.queries);
  spec_clear(&fixture->spec);
  CU_ASSERT_EQUAL(fixture->budget.used, 0);
}

static Term violation(Model *model) {
  return term_not(model->terms, model_proposition(model, model->properties.items[0].formula));
}

static const Query *run(Fixture *fixture, const Technique *technique, Query query) {
  Agenda *agenda = &fixture->agenda;
  void *state = agenda_post(agenda, query) ? technique->open(agenda) : NULL;
  for (int turn = 0; state && turn < TURNS && agenda->queries.items[0].open; turn++)
    if (technique->advance(state, TURN) < TURN / 2 || budget_spent(&fixture->budget))
      break;
  if (state)
    technique->close(state);
  return agenda->queries.items;
}

static bool replays(Fixture *fixture, const Trace *trace) {
  stepper_set(fixture->stepper, trace->start);
  for (uint32_t i = 0; i < trace->length; i++)
    if (trace->actions[i] != NO_ACTION &&
        stepper_fire(fixture->stepper, &fixture->agenda.model->actions.items[trace->actions[i]]))
      return false;
  return true;
}

static int64_t value_of(Fixture *fixture, Term term) {
  int64_t value = 0;
  CU_ASSERT(stepper_value(fixture->stepper, term, &value));
  return value;
}

static bool finds(const Technique *technique, const char *text) {
  Fixture fixture;
  Term goal = violation(set_up(&fixture, text));
  const Trace *trace = run(&fixture, technique, (Query){QUERY_REACH, .term = goal})->reply.trace;
  bool found = trace && replays(&fixture, trace) && value_of(&fixture, goal);
  tear_down(&fixture);
  return found;
}

#define NOISE "var noise: array[0..39] of bool; action flip(i: 0..39) { noise[i] := !noise[i]; }"

static const char climb[] =
    "system S { var x: int; var y: int;" NOISE "action up { x := x + 1; }"
    "action down { x := x - 1; } action copy { y := x * 2; } invariant y != -600; }";
static const char lock[] =
    "system S { var at: 0..40; var open: bool;" NOISE
    "action right(i: 0..39) when at == i { at := i + 1; } action wrong when at > 0 { at := 0; }"
    "action enter when at == 40 { open := true; } invariant !open; }";
static const char flood[] = "net N { place a = 100000; place b; place c; transition t: a -> b;"
                            "transition u: b -> c; transition v: c -> a; invariant c < 100000; }";

static void deep_witnesses(void) {
  CU_ASSERT(finds(&walks_technique, climb));
  CU_ASSERT(finds(&walks_technique, lock));
  CU_ASSERT(finds(&walks_technique, flood));
  CU_ASSERT(finds(&guided_technique, lock));
  CU_ASSERT(finds(&guided_technique, "system S { var x: int;" NOISE
                                     "action up { x := x + 1; } invariant x < 2000; }"));
}

static void values_do_not_wrap(void) {
  const char *text = "system S { var x: int = 1; action t { x := x * 3; } invariant x > 0; }";
  const Technique *both[] = {&walks_technique, &guided_technique};
  for (size_t i = 0; i < G_N_ELEMENTS(both); i++) {
    Fixture fixture;
    Query query = {QUERY_REACH, .term = violation(set_up(&fixture, text))};
    CU_ASSERT_EQUAL(run(&fixture, both[i], query)->reply.truth, TRUTH_UNKNOWN);
    tear_down(&fixture);
  }
}

static void maxima(void) {
  const char *text = "net N { place a = 700; place b; transition t: 3 * a -> 2 * b; }";
  Fixture fixture;
  Query query = {QUERY_MAXIMUM, .term = term_slot(set_up(&fixture, text)->terms, 1)};
  Range greatest = run(&fixture, &walks_technique, query)->greatest;
  CU_ASSERT(greatest.lo == 466 && greatest.hi == INT64_MAX);
  tear_down(&fixture);
  query.term = term_slot(set_up(&fixture, text)->terms, 1);
  greatest = run(&fixture, &guided_technique, query)->greatest;
  CU_ASSERT(greatest.lo == 466 && greatest.hi == 466);
  tear_down(&fixture);
}

static Query first_formula(Model *model) {
  return (Query){QUERY_FORMULA, .formula = formula_unary(model->formulas, OP_ALL,
                                                         model->properties.items[0].formula)};
}

static bool has_lasso(const char *rest) {
  g_autofree char *text = g_strdup_printf("system S { var on: bool; var done: bool;"
                                          "action blink { on := !on; }"
                                          "action finish when on { done := true; } %s }",
                                          rest);
  Fixture fixture;
  Query query = first_formula(set_up(&fixture, text));
  Response reply = run(&fixture, &walks_technique, query)->reply;
  bool found = reply.truth == TRUTH_FALSE;
  CU_ASSERT(found ? reply.trace->loop != NO_LOOP && replays(&fixture, reply.trace)
                  : reply.truth == TRUTH_UNKNOWN);
  tear_down(&fixture);
  return found;
}

static void lassos_are_fair(void) {
  CU_ASSERT(has_lasso("check F done;"));
  CU_ASSERT(has_lasso("check F done; fair weak finish;"));
  CU_ASSERT_FALSE(has_lasso("check F done; fair strong finish;"));
  CU_ASSERT(has_lasso("check G F fires(blink);"));
  CU_ASSERT_FALSE(has_lasso("check G F fires(blink); fair weak blink;"));
}

static bool row_is_state(const Flock *flock, uint32_t row, const int64_t *state) {
  for (uint32_t slot = 0; slot < flock->layout.slot_count; slot++) {
    const Packing *packing = &flock->layout.slots[slot];
    if (packing_value(packing, batch_column(&flock->batch, packing->word)[row]) != state[slot])
      return false;
  }
  return true;
}

// No replay checks a maximum, so it rests on this.
static void rows_follow_their_traces(void) {
  const char *texts[] = {
      climb, lock,
      "net N { place a = 90; place b capacity 70; place c; place d = 1;"
      "transition t: 2 * a + d -> 3 * b + d; transition u: b -> c when c < 50;"
      "transition v: c -> a when a != 40; transition w: d -> d reset c; }",
      "system S { var q: array[0..69] of 0..7; var i: 0..69 = any; var j: 0..7; var k: 0..7 = 3;"
      "action put(v: 0..7) { if v != j { q[i] := v; } i := (i + 11) % 70; }"
      "action swap { let t = j; j := k; k := t; } action get { j := q[i]; } }"};
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
    Fixture fixture;
    set_up(&fixture, texts[i]);
    Ramble ramble = {.leaping = true};
    CU_ASSERT_FATAL(ramble_init(&ramble, &fixture.agenda) && flock_widen(&ramble.flock) &&
                    flock_widen(&ramble.flock) && flock_widen(&ramble.flock));
    ramble_begin(&ramble, 100);
    int64_t costs[MAX_ROWS] = {0};
    for (int step = 1; step <= 70; step++)
      CU_ASSERT(ramble_step(&ramble) && (step % 32 || ramble_cull(&ramble, costs, true)));
    Trace trace;
    for (uint32_t row = 0; row < 100; row++)
      CU_ASSERT(ramble_trace(&ramble, row, &trace) && replays(&fixture, &trace) &&
                row_is_state(&ramble.flock, row, stepper_state(fixture.stepper)));
    ramble_clear(&ramble, &fixture.budget);
    tear_down(&fixture);
  }
}

static void distances(void) {
  Fixture fixture;
  Model *model = set_up(&fixture, "system S { var x: int; var y: int; var b: bool;"
                                  "invariant !(x > 5 && (y == 2 || x <= y) && !b); }");
  Term distance = distance_to(model->terms, violation(model));
  const int64_t cases[][4] = {
      {6, 2, 0, 0}, {6, 9, 0, 0}, {0, 2, 1, 7}, {9, -1, 0, 3}, {9, 8, 0, 1}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    stepper_set(fixture.stepper, cases[i]);
    CU_ASSERT_EQUAL(value_of(&fixture, distance), cases[i][3]);
  }
  tear_down(&fixture);
}

static void traces_lose_their_detours(void) {
  Fixture fixture;
  Model *model = set_up(&fixture, lock);
  Term goal = violation(model);
  const Trace *trace =
      run(&fixture, &walks_technique, (Query){QUERY_REACH, .term = goal})->reply.trace;
  CU_ASSERT_FATAL(trace && trace->length > 41);
  trace = shorten_trace(model, trace, goal, 100 * (Work)TURN);
  CU_ASSERT(trace->length == 41 && replays(&fixture, trace) && value_of(&fixture, goal));
  tear_down(&fixture);
}

// Returns whether the allocation of that number was made.
static bool survives_refusal(const Technique *technique, bool formula, long number) {
  Fixture fixture;
  Model *model = set_up(&fixture, "net N { place a = 1; place b; transition t: a -> a + b;"
                                  "check G (b > 3 -> X b < 9); invariant b < 9; }");
  Term goal = term_not(model->terms, model_proposition(model, model->properties.items[1].formula));
  Query query = formula ? first_formula(model) : (Query){QUERY_REACH, .term = goal};
  fixture.budget.failure_countdown = number;
  const Query *asked = run(&fixture, technique, query);
  const Trace *trace = asked ? asked->reply.trace : NULL;
  if (trace && !formula)
    trace = shorten_trace(model, trace, goal, TURN);
  bool refused = budget_state(&fixture.budget) != BUDGET_LEFT;
  fixture.budget.failure_countdown = 0;
  CU_ASSERT(trace ? trace->length >= 9 && replays(&fixture, trace)
                  : refused && (!asked || asked->open));
  tear_down(&fixture);
  return refused;
}

static void refused_allocations(void) {
  for (int kind = 0; kind < 3; kind++) {
    long number = 1;
    while (survives_refusal(kind ? &walks_technique : &guided_technique, kind == 2, number))
      number++;
    CU_ASSERT(number > 10);
  }
}

UNIT_MAIN(UNIT_TEST(deep_witnesses), UNIT_TEST(values_do_not_wrap), UNIT_TEST(maxima),
          UNIT_TEST(lassos_are_fair), UNIT_TEST(rows_follow_their_traces), UNIT_TEST(distances),
          UNIT_TEST(traces_lose_their_detours), UNIT_TEST(refused_allocations))
