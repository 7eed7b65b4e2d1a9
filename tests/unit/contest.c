#include "model/stepper.h"
#include "nets.h"

#define TAG(name, inside) "<" name ">" inside "</" name ">"
#define SET(properties) TAG("property-set", properties)
#define PROPERTY(id, formula) TAG("property", TAG("id", id) TAG("formula", formula))
#define ONE(formula) SET(PROPERTY("x", formula))
#define A(inside) TAG("all-paths", inside)
#define E(inside) TAG("exists-path", inside)
#define X(inside) TAG("next", inside)
#define F(inside) TAG("finally", inside)
#define NUMBER(n) TAG("integer-constant", n)
#define PLACES TAG("place", "p") TAG("place", "q-1")
#define TOKENS TAG("tokens-count", PLACES)
#define T TAG("is-fireable", TAG("transition", "t"))

static const char NET[] = PNML("<place id='p' initialMarking='2'/>"
                               "<place id='q-1' initialMarking='3'/>"
                               "<transition id='t'/><arc source='p' target='t' weight='3'/>"
                               "<transition id='u'/><arc source='p' target='u'/>");

static Loaded *load(const char *properties) {
  Loaded *loaded = load_net(NET);
  load_properties(loaded, properties);
  return loaded;
}

// Of the first property.
static void reads(const char *properties, const char *text) {
  g_autoptr(Loaded) loaded = load(properties);
  CU_ASSERT_EQUAL_FATAL(loaded->status, STATUS_OK);
  expect_text(loaded->model->properties.items[0].text, text);
  CU_ASSERT_EQUAL(loaded->model->properties.items[0].claim, CLAIM_NOTHING);
}

static int64_t initial_value(const char *properties) {
  g_autoptr(Loaded) loaded = load(properties);
  const Property *property = loaded->model->properties.items;
  Term term = property->kind == PROPERTY_BOUND
                  ? property->bound
                  : model_proposition(loaded->model, property->formula);
  Stepper *stepper = stepper_new(loaded->model);
  int64_t value = -1;
  CU_ASSERT(stepper_first_start(stepper) == STEP_DONE && stepper_value(stepper, term, &value));
  stepper_free(stepper);
  return value;
}

static void refuses(const char *properties, const char *cause) {
  g_autoptr(Loaded) loaded = load(properties);
  expect_refusal(loaded, 2, cause);
}

#define SIX_LESS_TOKENS TAG("integer-difference", NUMBER("6") TOKENS)

static void atoms(void) {
  CU_ASSERT_EQUAL(initial_value(ONE(TAG("place-bound", PLACES))), 5);
  CU_ASSERT_EQUAL(initial_value(ONE(TAG("integer-le", TOKENS NUMBER("5")))), 1);
  CU_ASSERT_EQUAL(initial_value(ONE(TAG("integer-le", TOKENS NUMBER("4")))), 0);
  CU_ASSERT_EQUAL(initial_value(ONE(TAG("integer-le", NUMBER("1") SIX_LESS_TOKENS))), 1);
  CU_ASSERT_EQUAL(initial_value(ONE(TAG("integer-le", NUMBER("2") SIX_LESS_TOKENS))), 0);
  CU_ASSERT_EQUAL(
      initial_value(ONE(TAG("integer-le", NUMBER("10") TAG("integer-sum", TOKENS TOKENS)))), 1);
  CU_ASSERT_EQUAL(initial_value(ONE(T)), 0);
  CU_ASSERT_EQUAL(
      initial_value(ONE(TAG("is-fireable", TAG("transition", "u") TAG("transition", "t")))), 1);
  CU_ASSERT_EQUAL(initial_value(ONE("<deadlock/>")), 0);
  CU_ASSERT_EQUAL(initial_value(ONE(TAG("disjunction", T T TAG("negation", T)))), 1);
  CU_ASSERT_EQUAL(initial_value(ONE(TAG("conjunction", "<true/><true/><false/>"))), 0);
}

static void texts(void) {
  reads(ONE(TAG("place-bound", PLACES)), "bound of p + \"q-1\"");
  reads(ONE(TAG("integer-le", NUMBER("1") SIX_LESS_TOKENS)), "1 <= 6 - (p + \"q-1\")");
  reads(ONE(TAG("integer-le",
                NUMBER("1") TAG("integer-difference", NUMBER("6") TAG("integer-sum", TOKENS)))),
        "1 <= 6 - (p + \"q-1\")");
  reads(ONE(E(TAG("until", TAG("reach", "<deadlock/>") TAG("before", T)))),
        "E(enabled(t) U deadlock)");
  reads(ONE(A(TAG("globally", T))), "AG enabled(t)");
}

static void next_in_each_logic(void) {
  const char *ctl = "deadlock || AX enabled(t)", *ltl = "X enabled(t)";
  reads(ONE(E(X(T))), "!deadlock && EX enabled(t)");
  reads(ONE(A(X(X(T)))), "X X enabled(t)");
  reads(ONE(A(X(T))), ctl);
  reads(SET(PROPERTY("CTLnet-LTLFireability-00", A(X(T)))), ltl);
  reads(SET(PROPERTY("n-CTLFireability-00", A(X(T))) PROPERTY("y", A(F(X(T))))), ctl);
  reads(SET(PROPERTY("x", A(X(T))) PROPERTY("y", A(F(X(T))))), ltl);
  reads(SET(PROPERTY("x", A(X(T))) PROPERTY("y", A(F(A(X(T)))))), ctl);
  refuses(SET(PROPERTY("x", "\n" A(X(T))) PROPERTY("y", A(F(X(T)))) PROPERTY("z", E(F(T)))),
          "formulas of both");
}

static void bad_files(void) {
  refuses(ONE(A(F("\n<sometimes/>"))), "found <sometimes>");
  refuses(ONE(TAG("place-bound", "\n" TAG("place", "t"))), "no place 't'");
  refuses(ONE(TAG("is-fireable", "\n" TAG("transition", "p"))), "no transition 'p'");
  refuses(ONE("\n<is-fireable/>"), "at least 1 element");
  refuses(ONE("\n" TAG("is-fireable", "t")), "not the text 't'");
  refuses(ONE("\n" TAG("negation", T T)), "takes 1 element, but has 2");
  refuses(ONE(E("\n" TAG("until", T T))), "<before>");
  refuses(ONE(TAG("integer-le", TOKENS "\n" NUMBER("1.5"))), "not an integer");
  refuses(ONE(TAG("integer-le", TOKENS "\n" TAG("place-bound", PLACES))), "found <place-bound>");
  refuses(ONE("\n" F(E(F(T)))), "inside no");
  refuses(SET("\n" TAG("property", TAG("formula", T))), "no <id>");
  refuses("\n<pnml/>", "<property-set>");
}

static void refused_allocations(void) {
  Status status = STATUS_EXHAUSTED;
  for (long failing = 1; status == STATUS_EXHAUSTED; failing++) {
    g_autoptr(Loaded) loaded = load_net(NET);
    loaded->budget.failure_countdown = failing;
    load_properties(loaded, ONE(E(X(TAG("conjunction", T TAG("integer-le", TOKENS TOKENS))))));
    status = loaded->status;
    CU_ASSERT_EQUAL(status, loaded->budget.failure_countdown > 0 ? STATUS_OK : STATUS_EXHAUSTED);
  }
}

UNIT_MAIN(UNIT_TEST(atoms), UNIT_TEST(texts), UNIT_TEST(next_in_each_logic), UNIT_TEST(bad_files),
          UNIT_TEST(refused_allocations))
