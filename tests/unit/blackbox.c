// Black boxes that are tables, with seeded faults, against Kripke structures made from the same
// tables; and some that are written out, against systems.
#include "conform/conform.h"
#include "report/conform_view.h"

#include "loaded.h"

enum { MOST_STATES = 24, LABELS = 4, REFUSED = -1, NOWHERE = 1000 };

typedef enum { SOUND, WRONG, DISTURBS, ARMS, SPRINGS } Flaw;

typedef struct Cell {
  uint32_t answers; // a set of states
  Flaw flaw;
  int value; // the wrong reply, or the state that a refusal leaves
} Cell;

typedef struct Automat {
  Implementation implementation;
  int states;
  uint32_t starts;
  Cell cells[MOST_STATES][LABELS];
  GRand *picker; // without one it always picks the least answer
  int state;
  bool armed;
  bool keeps_state; // over a reset
} Automat;

typedef struct Session {
  Loaded loaded;
  Result *result;
  const Conformance *conformance;
} Session;

static int below(GRand *random, int bound) {
  return g_rand_int_range(random, 0, bound);
}

static int pick(GRand *picker, uint32_t set) {
  for (int skip = picker && set ? below(picker, __builtin_popcount(set)) : 0; skip; skip--)
    set &= set - 1;
  return set ? __builtin_ctz(set) : REFUSED;
}

static int reset(Automat *box) {
  box->armed = false;
  return box->keeps_state ? box->state : (box->state = pick(box->picker, box->starts));
}

static int step(Automat *box, const ActionInstance *instance) {
  const Cell *cell = &box->cells[box->state][instance->name[0] - 'a'];
  bool wrong = cell->flaw == WRONG || (cell->flaw == SPRINGS && box->armed);
  int reply = wrong ? cell->value : pick(box->picker, cell->answers);
  box->armed |= cell->flaw == ARMS;
  box->state = cell->flaw == DISTURBS ? cell->value : reply == REFUSED ? box->state : reply;
  return reply;
}

static void answer_by_table(Implementation *self, Exchange *exchange) {
  for (; exchange->answered < exchange->count; exchange->answered++) {
    const Request *request = &exchange->requests[exchange->answered];
    g_assert(request->kind != REQUEST_APPLY);
    int reply =
        request->instance ? step((Automat *)self, request->instance) : reset((Automat *)self);
    exchange->replies[exchange->answered].kind = reply == REFUSED ? REPLY_REFUSED : REPLY_STATE;
    exchange->replies[exchange->answered].state[0] = reply;
  }
}

// Every label is on some edge, so that it is an instance.
static Automat random_automat(GRand *random, int most_states, bool choices) {
  Automat box = {
      {answer_by_table, NULL}, .states = 2 + below(random, most_states - 1), .starts = 1};
  bool downhill = below(random, 2);
  for (int state = 0; state < box.states; state++) {
    box.starts |= (uint32_t)(choices && !below(random, 6)) << state;
    for (int label = 0; label < LABELS; label++)
      for (bool more = below(random, 2) || state == label % box.states; more;
           more = choices && !below(random, 4)) {
        int least = downhill && below(random, 8) ? state : 0;
        box.cells[state][label].answers |= 1U << (least + below(random, box.states - least));
      }
  }
  return box;
}

static void conform_text(Session *session, const char *text, Implementation *implementation) {
  session->result = conform_model(loaded_open(&session->loaded, text), implementation,
                                  &(ConformOptions){.threads = 1, .black_box = true});
  session->conformance = session->result->conformance;
}

static char *kripke_of(const Automat *box) {
  GString *text = g_string_new("kripke K {");
  for (int state = 0; state < box->states; state++)
    g_string_append_printf(text, " state s%d;", state);
  const char *before = " init";
  for (int state = 0; state < box->states; state++)
    if (box->starts >> state & 1) {
      g_string_append_printf(text, "%s s%d", before, state);
      before = ",";
    }
  g_string_append(text, ";");
  for (int state = 0; state < box->states; state++)
    for (int label = 0; label < LABELS; label++)
      for (int target = 0; target < box->states; target++)
        if (box->cells[state][label].answers >> target & 1)
          g_string_append_printf(text, " s%d -> s%d : %c;", state, target, 'a' + label);
  return g_string_free(g_string_append(text, " }"), FALSE);
}

static const Conformance *conform_table(Session *session, Automat *box) {
  g_autofree char *text = kripke_of(box);
  conform_text(session, text, &box->implementation);
  CU_ASSERT_EQUAL(session->conformance->checked + session->conformance->uncovered,
                  session->conformance->pairs);
  return session->conformance;
}

static void session_close(Session *session) {
  result_free(session->result);
  loaded_close(&session->loaded);
}

// Fills in each state's distance along answers that are not wrong, and returns how many have one.
static int measure(const Automat *box, bool any_answer, int *depths) {
  uint32_t seen = 0, level = any_answer ? box->starts : box->starts & -box->starts;
  for (int state = 0; state < box->states; state++)
    depths[state] = NOWHERE;
  for (int depth = 0; level; depth++) {
    uint32_t next = 0;
    seen |= level;
    for (; level; level &= level - 1) {
      depths[__builtin_ctz(level)] = depth;
      const Cell *row = box->cells[__builtin_ctz(level)];
      for (const Cell *cell = row; cell < row + LABELS; cell++)
        if (cell->flaw != WRONG)
          next |= any_answer ? cell->answers : cell->answers & -cell->answers;
    }
    level = next & ~seen;
  }
  return __builtin_popcount(seen);
}

static int wrong_reply(GRand *random, const Automat *box, const Cell *cell) {
  for (;;) {
    int reply = below(random, box->states + 1) - 1;
    if (reply == REFUSED ? cell->answers : !(cell->answers >> reply & 1))
      return reply;
  }
}

static Cell *some_cell(GRand *random, Automat *box) {
  return &box->cells[below(random, box->states)][below(random, LABELS)];
}

// Whether the last step, and no other, gets a wrong reply, which is the one reported.
static bool fails_as_told(Automat *box, const Mismatch *mismatch) {
  int state = reset(box);
  for (uint32_t i = 0; i < mismatch->sequence_length; i++) {
    int expected = pick(NULL, box->cells[state][mismatch->sequence[i]->name[0] - 'a'].answers);
    int reply = step(box, mismatch->sequence[i]);
    if (reply != expected)
      return i + 1 == mismatch->sequence_length && state == mismatch->state[0] &&
             mismatch->sequence[i] == mismatch->instance &&
             reply == (mismatch->actual.kind == REPLY_STATE ? mismatch->actual.state[0] : REFUSED);
    state = reply == REFUSED ? state : reply;
  }
  return false;
}

static void check_sequences(Automat *box, const Conformance *conformance) {
  for (uint32_t i = 0; i < conformance->group_count; i++)
    for (uint32_t k = 0; k < conformance->groups[i]->kept_count; k++) {
      CU_ASSERT(conformance->groups[i]->kept[k].confirmed);
      CU_ASSERT(fails_as_told(box, &conformance->groups[i]->kept[k]));
    }
}

static void for_each_seed(void (*trial)(GRand *random, int *hits), int share) {
  int seeds = (int)seeds_wanted("BLACKBOX_SEEDS", 300), hits = 0;
  for (int seed = 0; seed < seeds; seed++) {
    unsigned failures = CU_get_number_of_failures();
    GRand *random = g_rand_new_with_seed((guint32)seed);
    trial(random, &hits);
    g_rand_free(random);
    if (CU_get_number_of_failures() > failures) {
      printf("seed %d\n", seed);
      return;
    }
  }
  CU_ASSERT(hits >= seeds / share);
}

static void try_sound(GRand *random, int *hits) {
  Automat box = random_automat(random, MOST_STATES, true);
  box.picker = below(random, 2) ? random : NULL;
  int depths[MOST_STATES];
  Session session;
  const Conformance *conformance = conform_table(&session, &box);
  CU_ASSERT_EQUAL(conformance->mismatch_count, 0);
  uint64_t within_reach = (uint64_t)LABELS * measure(&box, box.picker, depths);
  CU_ASSERT_EQUAL(conformance->checked, within_reach);
  CU_ASSERT_EQUAL(!session.result->cut_short, !conformance->uncovered);
  for (uint32_t i = 0; i < conformance->uncovered_kept_count; i++)
    CU_ASSERT_EQUAL(depths[conformance->uncovered_kept[i].state[0]], NOWHERE);
  *hits += conformance->uncovered > 0;
  session_close(&session);
}

static void covers_what_the_choices_allow(void) {
  for_each_seed(try_sound, 20);
}

static void try_wrong(GRand *random, int *hits) {
  bool choices = !below(random, 3);
  Automat box = random_automat(random, MOST_STATES, choices);
  for (int faults = 1 + below(random, 12); faults; faults--) {
    Cell *cell = some_cell(random, &box);
    *cell = (Cell){cell->answers, WRONG, wrong_reply(random, &box, cell)};
  }
  int depths[MOST_STATES];
  uint64_t within_reach = (uint64_t)LABELS * measure(&box, false, depths), faults = 0;
  for (int state = 0; state < box.states; state++)
    for (int label = 0; label < LABELS; label++)
      faults += depths[state] != NOWHERE && box.cells[state][label].flaw == WRONG;
  Session session;
  const Conformance *conformance = conform_table(&session, &box);
  CU_ASSERT_EQUAL(conformance->mismatch_count, faults);
  CU_ASSERT_EQUAL(conformance->checked, within_reach);
  check_sequences(&box, conformance);
  for (uint32_t i = 0; !choices && i < conformance->group_count; i++) {
    const Mismatch *mismatch = conformance->groups[i]->kept;
    CU_ASSERT_EQUAL(mismatch->sequence_length, (uint32_t)depths[mismatch->state[0]] + 1);
    CU_ASSERT(mismatch->shortest && !mismatch->culprit);
  }
  *hits += faults > 1;
  session_close(&session);
}

static void finds_every_wrong_reply_by_a_shortest_sequence(void) {
  for_each_seed(try_wrong, 3);
}

static void try_disturbing(GRand *random, int *hits) {
  Automat box = random_automat(random, MOST_STATES, false);
  int depths[MOST_STATES];
  measure(&box, false, depths);
  int state = below(random, box.states), label = below(random, LABELS);
  int other = below(random, box.states);
  if (box.cells[state][label].answers || depths[state] == NOWHERE)
    return;
  box.cells[state][label] = (Cell){0, DISTURBS, other};
  bool visible = false;
  for (int i = 0; i < LABELS; i++)
    visible |= box.cells[state][i].answers != box.cells[other][i].answers;
  Session session;
  const Conformance *conformance = conform_table(&session, &box);
  CU_ASSERT_EQUAL(conformance->mismatch_count, visible);
  CU_ASSERT_EQUAL(conformance->uncovered, 0);
  check_sequences(&box, conformance);
  if (conformance->group_count) {
    const Mismatch *mismatch = conformance->groups[0]->kept;
    CU_ASSERT(mismatch->culprit && mismatch->culprit->name[0] == 'a' + label);
    CU_ASSERT_EQUAL(mismatch->sequence_length, (uint32_t)depths[state] + 2);
  }
  *hits += visible;
  session_close(&session);
}

static void blames_a_refusal_that_changes_the_state(void) {
  for_each_seed(try_disturbing, 10);
}

// The steps of a shortest sequence that arms the trap and then springs it.
static int shortest_trap(Automat box, int armed_at, const Cell *arms, int sprung_at) {
  int depths[MOST_STATES], onward[MOST_STATES];
  measure(&box, false, depths);
  box.starts = arms->answers ? arms->answers : 1U << armed_at;
  measure(&box, false, onward);
  return depths[armed_at] + 1 + onward[sprung_at] + 1;
}

static void try_hidden(GRand *random, int *hits) {
  Automat box = random_automat(random, 8, false);
  int armed_at = below(random, box.states), sprung_at = below(random, box.states);
  Cell *arms = &box.cells[armed_at][below(random, LABELS)];
  Cell *springs = &box.cells[sprung_at][below(random, LABELS)];
  if (arms == springs)
    return;
  arms->flaw = ARMS;
  *springs = (Cell){springs->answers, SPRINGS, wrong_reply(random, &box, springs)};
  Session session;
  const Conformance *conformance = conform_table(&session, &box);
  CU_ASSERT(conformance->mismatch_count <= 1);
  check_sequences(&box, conformance);
  if (conformance->group_count) {
    const Mismatch *mismatch = conformance->groups[0]->kept;
    uint32_t least = (uint32_t)shortest_trap(box, armed_at, arms, sprung_at);
    CU_ASSERT(mismatch->shortest ? mismatch->sequence_length == least : least > 7);
    CU_ASSERT_EQUAL(!mismatch->culprit, !!arms->answers);
    *hits += mismatch->sequence_length > mismatch->trace->length + 1;
  }
  session_close(&session);
}

static void shortens_a_fault_of_hidden_history(void) {
  for_each_seed(try_hidden, 10);
}

// One refusal leads to a twin of the state, whose steps are wrong, and the same or another leads
// back.
static void try_undone(GRand *random, int *hits) {
  Automat box = random_automat(random, MOST_STATES - 1, false);
  int depths[MOST_STATES];
  measure(&box, false, depths);
  int state = below(random, box.states), twin = box.states;
  int there = below(random, LABELS), back = below(random, LABELS), steps = 0;
  Cell *row = box.cells[state];
  for (int label = 0; label < LABELS; label++) {
    steps += !!row[label].answers;
    box.cells[twin][label] = (Cell){0, row[label].answers ? WRONG : SOUND, REFUSED};
  }
  if (row[there].answers || row[back].answers || !steps || depths[state] == NOWHERE)
    return;
  row[there] = (Cell){0, DISTURBS, twin};
  box.cells[twin][back] = (Cell){0, DISTURBS, state};
  Session session;
  const Conformance *conformance = conform_table(&session, &box);
  CU_ASSERT(conformance->mismatch_count > 0);
  check_sequences(&box, conformance);
  *hits += there <= back;
  session_close(&session);
}

static void sees_a_change_that_another_refusal_undoes(void) {
  for_each_seed(try_undone, 50);
}

static Automat fork_automat(void) {
  return (Automat){{answer_by_table, NULL},
                   .states = 3,
                   .starts = 1,
                   .cells = {{{.answers = 2}, {.answers = 4}}}};
}

static void reports_a_reset_that_keeps_the_state(void) {
  Automat box = fork_automat();
  box.keeps_state = true;
  Session session;
  const Conformance *conformance = conform_table(&session, &box);
  CU_ASSERT_EQUAL_FATAL(conformance->mismatch_count, 1);
  CU_ASSERT_EQUAL(conformance->groups[0]->kind, MISMATCH_START);
  CU_ASSERT(conformance->groups[0]->kept->confirmed);
  CU_ASSERT_STRING_EQUAL(conformance->groups[0]->kept->sequence[0]->name, "a");
  CU_ASSERT_EQUAL(conformance->uncovered, 3);
  Page page = page_new(NULL);
  conformance_text(&page, session.result);
  CU_ASSERT_PTR_NOT_NULL(
      strstr(page.text->str, "? 3 pairs could not be reached, such as\n      state "));
  page_free(&page);
  session_close(&session);
}

static void sees_a_change_that_a_loop_undoes(void) {
  Automat box = {{answer_by_table, NULL},
                 .states = 3,
                 .starts = 1,
                 .cells = {{{.answers = 1}, {0, DISTURBS, 1}, {.answers = 2}},
                           {{.answers = 1}, [2] = {.answers = 4}},
                           {[1] = {.answers = 4}}}};
  Session session;
  const Conformance *conformance = conform_table(&session, &box);
  CU_ASSERT_EQUAL_FATAL(conformance->mismatch_count, 1);
  CU_ASSERT_EQUAL(conformance->groups[0]->kind, MISMATCH_DISTURBED);
  session_close(&session);
}

static void survives_every_refused_allocation(void) {
  Automat box = fork_automat();
  box.cells[0][0].flaw = ARMS;
  box.cells[1][0] = (Cell){1, SOUND, 0};
  box.cells[0][1] = (Cell){4, SPRINGS, REFUSED};
  g_autofree char *text = kripke_of(&box);
  bool refused = true;
  for (long countdown = 1; refused; countdown++) {
    Loaded loaded;
    Model *model = loaded_open(&loaded, text);
    loaded.budget.failure_countdown = countdown;
    Result *result = conform_model(model, &box.implementation,
                                   &(ConformOptions){.threads = 1, .black_box = true});
    refused = loaded.budget.failure_countdown <= 0;
    CU_ASSERT(!result || result->cut_short ||
              (result->conformance->mismatch_count == 1 && result->conformance->checked == 6));
    result_free(result);
    loaded_close(&loaded);
  }
}

// Two counters. `x` and `y` add one below the limit, `zero` clears x, and `never` is refused.
typedef struct Counters {
  Implementation implementation;
  int64_t limit, values[2];
  bool wraps, never_sets_x;
  uint64_t steps, flaky_step, last_step, batches;
} Counters;

static bool count(Counters *box, const char *name) {
  if (++box->steps == box->flaky_step)
    return true;
  if (name[0] == 'n') {
    box->values[0] = box->never_sets_x ? 1 : box->values[0];
    return false;
  }
  int64_t *value = &box->values[name[0] == 'y'];
  if (name[0] != 'z' && !box->wraps && *value == box->limit)
    return false;
  *value = name[0] == 'z' ? 0 : (*value + 1) % (box->limit + 1);
  return true;
}

static void answer_by_counting(Implementation *self, Exchange *exchange) {
  Counters *box = (Counters *)self;
  box->batches++;
  for (; exchange->answered < exchange->count; exchange->answered++) {
    if (box->last_step && box->steps == box->last_step) {
      exchange->failure = "it crashed";
      return;
    }
    const ActionInstance *instance = exchange->requests[exchange->answered].instance;
    Reply *reply = &exchange->replies[exchange->answered];
    if (!instance)
      box->values[0] = box->values[1] = 0;
    reply->kind = !instance || count(box, instance->name) ? REPLY_STATE : REPLY_REFUSED;
    memcpy(reply->state, box->values, sizeof box->values);
  }
}

static char *counters_text(const Counters *box, const char *actions) {
  return g_strdup_printf("system S { const N = %d; var a: 0..N = 0; var b: 0..N = 0; %s }",
                         (int)box->limit, actions);
}

static const Conformance *conform_counters(Session *session, Counters *box, const char *actions) {
  box->implementation.exchange = answer_by_counting;
  g_autofree char *text = counters_text(box, actions);
  conform_text(session, text, &box->implementation);
  CU_ASSERT_EQUAL(session->conformance->checked, session->conformance->pairs);
  return session->conformance;
}

static const char TORUS[] = "action x { a := (a + 1) % (N + 1); }"
                            "action y { b := (b + 1) % (N + 1); }";
static const char GRID[] = "action x when a < N { a := a + 1; }"
                           "action y when b < N { b := b + 1; }";

static void a_strongly_connected_model_needs_one_reset(void) {
  Counters box = {.limit = 99, .wraps = true};
  Session session;
  const Conformance *conformance = conform_counters(&session, &box, TORUS);
  CU_ASSERT_EQUAL(conformance->mismatch_count, 0);
  CU_ASSERT_EQUAL(conformance->resets, 1);
  CU_ASSERT(conformance->steps < 2 * conformance->pairs);
  CU_ASSERT(box.batches < 40);
  session_close(&session);
}

// No run crosses the grid's diagonal twice, and 2N edges do.
static void a_grid_needs_a_reset_for_each_edge_of_its_widest_cut(void) {
  Counters box = {.limit = 40};
  Session session;
  const Conformance *conformance = conform_counters(&session, &box, GRID);
  CU_ASSERT_EQUAL(conformance->mismatch_count, 0);
  CU_ASSERT_EQUAL(conformance->resets, 80);
  session_close(&session);
}

static void sees_a_change_that_the_first_step_overwrites(void) {
  Counters box = {.limit = 1, .wraps = true, .never_sets_x = true};
  Session session;
  const Conformance *conformance = conform_counters(
      &session, &box,
      "action zero { a := 0; } action y { b := 1 - b; } action never when a == 1 { a := 1; }");
  CU_ASSERT_EQUAL_FATAL(conformance->mismatch_count, 2);
  CU_ASSERT_EQUAL(conformance->groups[0]->kind, MISMATCH_DISTURBED);
  CU_ASSERT_EQUAL(conformance->groups[0]->count, 2);
  CU_ASSERT_STRING_EQUAL(conformance->groups[0]->kept->culprit->name, "never");
  session_close(&session);
}

static void a_fault_that_does_not_repeat_is_reported_unconfirmed(void) {
  Counters box = {.limit = 3, .wraps = true, .flaky_step = 9};
  Session session;
  const Conformance *conformance = conform_counters(&session, &box, TORUS);
  CU_ASSERT_EQUAL_FATAL(conformance->mismatch_count, 1);
  const Mismatch *mismatch = conformance->groups[0]->kept;
  CU_ASSERT(!mismatch->confirmed && !mismatch->shortest);
  CU_ASSERT_EQUAL(mismatch->sequence_length, 9);
  session_close(&session);
}

static void a_part_of_a_model_is_covered_whole(void) {
  Counters box = {{answer_by_counting, NULL}, .limit = 99, .wraps = true};
  g_autofree char *text = counters_text(&box, TORUS);
  Session session;
  session.result =
      conform_model(loaded_open(&session.loaded, text), &box.implementation,
                    &(ConformOptions){.threads = 1, .black_box = true, .most_states = 50});
  CU_ASSERT_PTR_NOT_NULL(session.result->cut_short);
  CU_ASSERT_EQUAL(session.result->conformance->checked, 100);
  CU_ASSERT_EQUAL(session.result->conformance->mismatch_count, 0);
  session_close(&session);
}

static void a_mismatch_outlives_a_crash_that_follows_it(void) {
  Counters box = {
      {answer_by_counting, NULL}, .limit = 9, .wraps = true, .flaky_step = 20, .last_step = 21};
  g_autofree char *text = counters_text(&box, TORUS);
  Session session;
  conform_text(&session, text, &box.implementation);
  CU_ASSERT_STRING_EQUAL(session.conformance->failure, "it crashed");
  CU_ASSERT_EQUAL_FATAL(session.conformance->mismatch_count, 1);
  CU_ASSERT_FALSE(session.conformance->groups[0]->kept->confirmed);
  CU_ASSERT_EQUAL(session.conformance->checked, 20);
  session_close(&session);
}

UNIT_MAIN(UNIT_TEST(a_part_of_a_model_is_covered_whole),
          UNIT_TEST(a_mismatch_outlives_a_crash_that_follows_it),
          UNIT_TEST(covers_what_the_choices_allow),
          UNIT_TEST(finds_every_wrong_reply_by_a_shortest_sequence),
          UNIT_TEST(blames_a_refusal_that_changes_the_state),
          UNIT_TEST(shortens_a_fault_of_hidden_history),
          UNIT_TEST(sees_a_change_that_another_refusal_undoes),
          UNIT_TEST(reports_a_reset_that_keeps_the_state),
          UNIT_TEST(sees_a_change_that_a_loop_undoes), UNIT_TEST(survives_every_refused_allocation),
          UNIT_TEST(a_strongly_connected_model_needs_one_reset),
          UNIT_TEST(a_grid_needs_a_reset_for_each_edge_of_its_widest_cut),
          UNIT_TEST(sees_a_change_that_the_first_step_overwrites),
          UNIT_TEST(a_fault_that_does_not_repeat_is_reported_unconfirmed))
