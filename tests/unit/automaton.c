// Automata against the semantics on lassos, which is computed without them.
#include "logic/automaton.h"

#include "logic/lasso.h"
#include "logic/rewrite.h"
#include "unit.h"

enum { ATOMS = 3, LONGEST = 6, MANY = 100 };

static Budget budget;
static Formulas *formulas;
static GRand *dice;

static void begin(void) {
  budget_init(&budget, 1 << 30, 0);
  formulas = formulas_new(&budget);
  dice = g_rand_new_with_seed(1);
}

static void end(void) {
  formulas_free(formulas);
  g_rand_free(dice);
  CU_ASSERT_EQUAL(budget.used, 0);
}

static uint32_t roll(size_t sides) {
  return (uint32_t)g_rand_int_range(dice, 0, (int)sides);
}

static Formula atom(uint32_t key) {
  return formula_leaf(formulas, OP_ATOM, key, (char[]){(char)('a' + key % 26), 0});
}

// Prefix notation with one character to an operator; the atoms are numbered from `first`.
static Formula read_prefix(const char **text, uint32_t first) {
  static const char SYMBOLS[] = "01..!&|>=XFGUWRAE";
  char symbol = *(*text)++;
  if (g_ascii_islower(symbol))
    return atom(first + symbol - 'a');
  Operator op = (Operator)(strchr(SYMBOLS, symbol) - SYMBOLS);
  if (operator_arity(op) == 0)
    return op == OP_TRUE;
  Formula left = read_prefix(text, first);
  return operator_arity(op) == 1 ? formula_unary(formulas, op, left)
                                 : formula_binary(formulas, op, left, read_prefix(text, first));
}

static Formula prefix(const char *text) {
  return read_prefix(&text, 0);
}

// The conjunction of copies of a formula, each with two atoms of its own.
static Formula copies(const char *text, uint32_t count) {
  Formula items[MANY];
  for (uint32_t i = 0; i < count; i++)
    items[i] = read_prefix(&(const char *){text}, 2 * i);
  return formula_join(formulas, OP_AND, items, count);
}

static Formula random_formula(const char *symbols, unsigned size) {
  if (size <= 1) {
    Formula leaf = roll(20) ? atom(roll(ATOMS)) : roll(2);
    return roll(3) ? leaf : formula_unary(formulas, OP_NOT, leaf);
  }
  Operator op = (Operator)symbols[roll(strlen(symbols))];
  if (operator_arity(op) == 1)
    return formula_unary(formulas, op, random_formula(symbols, size - 1));
  unsigned share = 1 + roll(size - 1);
  Formula left = random_formula(symbols, share);
  return formula_binary(formulas, op, left, random_formula(symbols, size - share));
}

static const char ANY[] = {OP_NOT,        OP_AND,    OP_OR,    OP_IMPLIES,    OP_IFF,     OP_NEXT,
                           OP_EVENTUALLY, OP_ALWAYS, OP_UNTIL, OP_WEAK_UNTIL, OP_RELEASE, 0};
static const char LIVE[] = {OP_AND, OP_OR, OP_EVENTUALLY, OP_ALWAYS, OP_ALWAYS, OP_NEXT, 0};
static const char SAFE[] = {OP_AND, OP_OR, OP_NEXT, OP_ALWAYS, OP_WEAK_UNTIL, OP_RELEASE, 0};

typedef struct Word {
  size_t length, loop;
  bool letters[LONGEST][2 * MANY];
} Word;

static Word random_word(void) {
  Word word = {.length = 1 + roll(LONGEST)};
  word.loop = roll(word.length);
  for (size_t at = 0; at < word.length; at++)
    for (size_t key = 0; key < ATOMS; key++)
      word.letters[at][key] = roll(2);
  return word;
}

static Truth atom_truth(void *word, Formula leaf, size_t at) {
  return ((Word *)word)->letters[at][formula_node(formulas, leaf)->left] ? TRUTH_TRUE : TRUTH_FALSE;
}

static Truth truth(Formula formula, Word *word, size_t at) {
  Lasso lasso = {word->length, word->loop, GRAIN_ATOM, atom_truth, word};
  LassoValues *values = lasso_evaluate(&budget, formulas, formula, &lasso);
  Truth result = lasso_truth(values, formula, at);
  lasso_values_free(values);
  return result;
}

static bool enabled(const Automaton *automaton, const AutomatonEdge *edge, Word *word, size_t at) {
  for (uint32_t i = 0; i < edge->literal_count; i++) {
    Formula leaf = automaton->propositions[edge->literals[i].proposition];
    bool atomic = formula_node(formulas, leaf)->op == OP_ATOM;
    Truth value = atomic ? atom_truth(word, leaf, at) : truth(leaf, word, at);
    if ((value == TRUTH_TRUE) != edge->literals[i].value)
      return false;
  }
  return true;
}

typedef struct Step {
  size_t from, to;
  uint64_t marks;
} Step;

// The product's nodes are a state and a position; a finite word has one position more.
static GArray *product_steps(const Automaton *automaton, Word *word) {
  GArray *steps = g_array_new(FALSE, FALSE, sizeof(Step));
  for (size_t state = 0; state < automaton->state_count; state++)
    for (size_t at = 0; at < word->length; at++)
      for (uint32_t i = 0; i < automaton->states[state].edge_count; i++) {
        const AutomatonEdge *edge = &automaton->states[state].edges[i];
        size_t next = at + 1 < word->length || word->loop == LASSO_FINITE ? at + 1 : word->loop;
        Step step = {state * (LONGEST + 1) + at, (size_t)edge->target * (LONGEST + 1) + next,
                     edge->marks};
        if (enabled(automaton, edge, word, at))
          g_array_append_val(steps, step);
      }
  return steps;
}

static bool *reach(const GArray *steps, size_t nodes, size_t start, bool forwards) {
  bool *reached = g_new0(bool, nodes);
  reached[start] = true;
  for (bool grew = true; grew;) {
    grew = false;
    for (unsigned i = 0; i < steps->len; i++) {
      Step step = g_array_index(steps, Step, i);
      if (reached[step.from] != reached[step.to] && reached[step.from] == forwards)
        grew = reached[step.from] = reached[step.to] = true;
    }
  }
  return reached;
}

static bool lies_on_cycle(const GArray *steps, size_t nodes, size_t node, uint64_t marks) {
  bool *after = reach(steps, nodes, node, true);
  bool *before = reach(steps, nodes, node, false);
  bool cycle = false;
  for (unsigned i = 0; i < steps->len; i++) {
    Step step = g_array_index(steps, Step, i);
    if (after[step.from] && before[step.to]) {
      cycle = true;
      marks &= ~step.marks;
    }
  }
  g_free(after);
  g_free(before);
  return cycle && !marks;
}

// A finite word is accepted in a universal state.
static bool accepts(const Automaton *automaton, Word *word) {
  if (!automaton->state_count)
    return false;
  size_t nodes = (size_t)automaton->state_count * (LONGEST + 1);
  g_autoptr(GArray) steps = product_steps(automaton, word);
  g_autofree bool *reached = reach(steps, nodes, 0, true);
  for (size_t state = 0; state < automaton->state_count; state++) {
    const AutomatonComponent *component =
        &automaton->components[automaton->states[state].component];
    bool finite = word->loop == LASSO_FINITE;
    size_t node = state * (LONGEST + 1) + (finite ? word->length : word->loop);
    if (reached[node] && component->accepting &&
        (finite ? automaton->states[state].universal
                : lies_on_cycle(steps, nodes, node, component->marks)))
      return true;
  }
  return false;
}

static bool well_formed(const Automaton *automaton) {
  bool good = true;
  for (uint32_t i = 0; i < automaton->state_count; i++) {
    const AutomatonState *state = &automaton->states[i];
    const AutomatonComponent *component = &automaton->components[state->component];
    good &= state->edge_count && i - component->first_state < component->state_count;
    for (const AutomatonEdge *edge = state->edges; edge < state->edges + state->edge_count;
         edge++) {
      uint32_t entered = automaton->states[edge->target].component;
      good &= entered == state->component ? !(edge->marks & ~component->marks)
                                          : entered > state->component && !edge->marks;
      for (uint32_t j = 1; j < edge->literal_count; j++)
        good &= edge->literals[j - 1].proposition < edge->literals[j].proposition;
    }
  }
  return good;
}

static Automaton *translate(Formula formula, bool value) {
  return automaton_new(&budget, formulas, (Literal){formula, value}, GRAIN_ATOM);
}

static void expect(bool good, Formula formula) {
  CU_ASSERT(good);
  if (good)
    return;
  g_autoptr(GString) text = g_string_new(NULL);
  formula_write(formulas, formula, text);
  printf("wrong for %s\n", text->str);
}

static void lassos_follow_the_semantics(void) {
  begin();
  Word word = {.length = 3, .loop = 1, .letters = {{true, false}, {false, true}, {true, false}}};
  const char *const HOLD[] = {"Uab", "GFa", "GFb", "XXXb", "G=a!b", "GUab", "RbFa", "W|ab0"};
  const char *const FAIL[] = {"FGa", "XXXa", "U|abc", "F&ab", "Rba", "XXWac"};
  for (size_t i = 0; i < G_N_ELEMENTS(HOLD); i++)
    expect(truth(prefix(HOLD[i]), &word, 0) == TRUTH_TRUE, prefix(HOLD[i]));
  for (size_t i = 0; i < G_N_ELEMENTS(FAIL); i++)
    expect(truth(prefix(FAIL[i]), &word, 0) == TRUTH_FALSE, prefix(FAIL[i]));
  word.loop = LASSO_FINITE;
  CU_ASSERT_EQUAL(truth(prefix("Fb"), &word, 0), TRUTH_TRUE);
  CU_ASSERT_EQUAL(truth(prefix("Fb"), &word, 2), TRUTH_UNKNOWN);
  CU_ASSERT_EQUAL(truth(prefix("Ga"), &word, 0), TRUTH_FALSE);
  CU_ASSERT_EQUAL(truth(prefix("G|ab"), &word, 0), TRUTH_UNKNOWN);
  CU_ASSERT_EQUAL(truth(prefix("Xa"), &word, 2), TRUTH_UNKNOWN);
  end();
}

// AUTOMATON_TRIALS sets the number of formulas, for a longer run.
static void a_formula_and_its_negation_divide_the_lassos(void) {
  begin();
  const char *wanted = getenv("AUTOMATON_TRIALS");
  for (long trial = wanted ? strtol(wanted, NULL, 10) : 2000; trial > 0; trial--) {
    Formula formula = random_formula(trial % 3 ? ANY : LIVE, 2 + roll(11));
    bool good = true;
    for (int value = 0; value < 2; value++) {
      Automaton *automaton = automaton_new(&budget, formulas, (Literal){formula, value},
                                           trial % 4 ? GRAIN_ATOM : GRAIN_STATE);
      good &= well_formed(automaton);
      for (int i = 0; i < 12; i++) {
        Word word = random_word();
        good &= accepts(automaton, &word) == ((truth(formula, &word, 0) == TRUTH_TRUE) == value);
      }
      automaton_free(automaton);
    }
    expect(good, formula);
  }
  end();
}

static void informative_prefixes_reach_a_universal_state(void) {
  begin();
  unsigned informative = 0;
  for (int trial = 0; trial < 3000; trial++) {
    Formula formula = random_formula(SAFE, 2 + roll(10));
    Automaton *automaton = translate(formula, false);
    for (int i = 0; i < 8; i++) {
      Word word = random_word();
      Truth on_lasso = truth(formula, &word, 0);
      word.loop = LASSO_FINITE;
      bool bad = truth(formula, &word, 0) == TRUTH_FALSE;
      informative += bad;
      expect(accepts(automaton, &word) ? on_lasso == TRUTH_FALSE : !bad, formula);
    }
    automaton_free(automaton);
  }
  CU_ASSERT(informative > 5000);
  end();
}

static void expect_size(Formula formula, bool value, uint32_t states, uint32_t edges) {
  Automaton *automaton = translate(formula, value);
  expect(automaton->state_count == states && automaton->edge_count == edges, formula);
  automaton_free(automaton);
}

static void known_automata_are_small(void) {
  static const struct {
    const char *formula;
    uint32_t states, edges;
  } CASES[] = {
      {"0", 0, 0},     {"1", 1, 1},       {"&GaF!a", 0, 0},   {"|GFaFG!a", 1, 1}, {"a", 2, 2},
      {"Ga", 1, 1},    {"Fa", 2, 3},      {"Uab", 2, 3},      {"GFa", 1, 2},      {"FGa", 2, 3},
      {"XXa", 4, 4},   {"G>aFb", 2, 5},   {"!G>aFb", 2, 3},   {"GFXFa", 1, 2},    {"&FGaFGb", 2, 3},
      {"UaUab", 2, 3}, {"&GFaGFb", 1, 3}, {"&GFaFG!a", 0, 0}, {"&aXGa", 1, 1},
  };
  begin();
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
    expect_size(prefix(CASES[i].formula), true, CASES[i].states, CASES[i].edges);
  expect_size(copies("G>aFb", MANY), false, MANY + 1, 2 * MANY + 1);
  expect_size(copies("GFa", MANY), false, MANY + 1, 2 * MANY + 1);
  expect_size(copies("GFa", 64), true, 1, 65);
  end();
}

static void more_eventualities_than_marks(void) {
  enum { COUNT = 68 };
  begin();
  Automaton *automaton = translate(copies("GFa", COUNT), true);
  CU_ASSERT(well_formed(automaton));
  for (size_t missing = 0; missing <= COUNT; missing++) {
    Word word = {.length = 2};
    for (size_t i = 0; i < COUNT; i++)
      word.letters[i % 2][2 * i] = i != missing;
    CU_ASSERT_EQUAL(accepts(automaton, &word), missing == COUNT);
  }
  automaton_free(automaton);
  end();
}

static void a_vast_automaton_is_refused(void) {
  begin();
  CU_ASSERT_PTR_NULL(translate(copies("Fa", 44), true));
  CU_ASSERT_EQUAL(budget_state(&budget), BUDGET_LEFT);
  end();
}

static void any_allocation_may_be_refused(void) {
  begin();
  Formula formula = prefix("&&G>aUbXc|GFaFGb&GFcWaRbc");
  size_t used = budget.used;
  Automaton *automaton = NULL;
  long refused = 0;
  while (!automaton) {
    budget_start_afresh(&budget);
    budget.failure_countdown = ++refused;
    automaton = translate(formula, true);
    CU_ASSERT(automaton ? budget.failure_countdown > 0 : budget.used == used);
    CU_ASSERT_EQUAL(!automaton, budget_state(&budget) == BUDGET_MEMORY);
  }
  CU_ASSERT(refused > 50);
  automaton_free(automaton);
  end();
}

static void invariants_are_recognised(void) {
  static const char *const CASES[][2] = {
      {"Ga", "a"},   {"!Fa", "!a"},   {"GGa", "a"},    {"&GaGb", "&ab"},  {"!EF!a", "a"},
      {"R0a", "a"},  {"Wa0", "a"},    {"!U1a", "!a"},  {"G&aAGb", "&ab"}, {"a", NULL},
      {"Fa", NULL},  {"&aGb", NULL},  {"|GaGb", NULL}, {"EGa", NULL},     {"GXa", NULL},
      {"!Ga", NULL}, {"G|aGb", NULL}, {"!Wa0", NULL},  {"!AFa", NULL},    {"Aa", NULL},
  };
  begin();
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    Formula found = FORMULA_FALSE;
    bool is = rewrite_as_invariant(&budget, formulas, prefix(CASES[i][0]), &found);
    expect(CASES[i][1] ? is && found == prefix(CASES[i][1]) : !is, prefix(CASES[i][0]));
  }
  end();
}

static void quantifiers_are_distributed(void) {
  static const char *const CASES[][2] = {
      {"AG>aFb", "AG|!aAFb"}, {"AGFa", "AGAFa"},   {"EFGa", "EFEGa"},     {"A&aFb", "&AaAFb"},
      {"A|aFb", "|aAFb"},     {"E&aGb", "&aEGb"},  {"E|aGb", "|EaEGb"},   {"A!FGa", "AGAF!a"},
      {"AUFab", "AUAFab"},    {"EUaGb", "EUaEGb"}, {"AXXEFa", "AXAXEFa"}, {"A!Wab", "AU!b!|ab"},
      {"AFGa", NULL},         {"EGFa", NULL},      {"A|GaGb", NULL},      {"E&FaFb", NULL},
      {"AUaGb", NULL},        {"ARFab", NULL},     {"EUFab", NULL},       {"A=aFb", NULL},
  };
  begin();
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    FormulaNode node = *formula_node(formulas, prefix(CASES[i][0]));
    Formula found = FORMULA_FALSE;
    bool is = rewrite_as_ctl(&budget, formulas, node.op, node.left, &found);
    expect(CASES[i][1] ? is && found == prefix(CASES[i][1]) : !is, prefix(CASES[i][0]));
  }
  end();
}

UNIT_MAIN(UNIT_TEST(lassos_follow_the_semantics),
          UNIT_TEST(a_formula_and_its_negation_divide_the_lassos),
          UNIT_TEST(informative_prefixes_reach_a_universal_state),
          UNIT_TEST(known_automata_are_small), UNIT_TEST(more_eventualities_than_marks),
          UNIT_TEST(a_vast_automaton_is_refused), UNIT_TEST(any_allocation_may_be_refused),
          UNIT_TEST(invariants_are_recognised), UNIT_TEST(quantifiers_are_distributed))
