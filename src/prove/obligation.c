#include "prove/obligation.h"

#include "prove/definitions.h"

#include <assert.h>

typedef struct Predicate {
  char *symbol;
  IndexVector slots;
} Predicate;

typedef struct Writer {
  Script script;
  Obligation obligation;
  GHashTable *origins;
  GHashTable *taken;      // the stems of the predicates' symbols
  GHashTable *predicates; // by term
} Writer;

typedef struct Moment {
  char text[sizeof "4294967295"];
} Moment;

static Moment moment(uint32_t time) {
  Moment name;
  g_snprintf(name.text, sizeof name.text, "%u", time);
  return name;
}

static bool is_k_induction(Obligation obligation) {
  return obligation.derivation && obligation.derivation->method == METHOD_INDUCTION;
}

static void write_claim(Script *script, Obligation obligation) {
  static const char *const claims[] = {
      [OBLIGATION_START] = "No initialiser or `init` block has a model error.",
      [OBLIGATION_TYPES_INITIAL] = "In an initial state, each variable has a value of its type.",
      [OBLIGATION_TYPES_STEP] = "A step leaves each variable with a value of its type.",
      [OBLIGATION_INITIATION] = "Initiation: the invariant holds in every initial state.",
      [OBLIGATION_CONSECUTION] = "Consecution: every step preserves the invariant.",
      [OBLIGATION_IMPLICATION] = "Implication: the goal holds wherever the invariant does."};
  if (!is_k_induction(obligation) || obligation.kind == OBLIGATION_IMPLICATION)
    script_comment(script, 0, "%s", claims[obligation.kind]);
  else if (obligation.kind == OBLIGATION_INITIATION)
    script_comment(script, 0, "Base of %u-induction: the invariant holds at depth %u of every run.",
                   obligation.derivation->k, obligation.steps);
  else
    script_comment(script, 0,
                   "Step of %u-induction: if the invariant holds in %u state%s in a row, it holds "
                   "in the next.",
                   obligation.steps, obligation.steps, obligation.steps == 1 ? "" : "s");
  script_comment(script, 0, "This script asks for a case to the contrary, so it must be `unsat`.");
}

static void define_lemmas(Writer *writer, Lemmas lemmas, const char *role) {
  static const char *const kinds[] = {[LEMMA_CANDIDATE] = "candidate",
                                      [LEMMA_GUESS] = "guess",
                                      [LEMMA_PROPERTY] = "property",
                                      [LEMMA_NO_ERROR] = "no_error",
                                      [LEMMA_LEARNT] = "learnt"};
  Script *script = &writer->script;
  for (const Lemma *lemma = lemmas.items; lemma != lemmas.items + lemmas.count; lemma++) {
    void *key = GUINT_TO_POINTER(lemma->term);
    const char *origin = role ? role : g_hash_table_lookup(writer->origins, key);
    assert(origin);
    script_comment(script, 0, "%s: %s%s%s", origin, lemma->name ? lemma->name : "",
                   lemma->name && lemma->text ? ": " : "", lemma->text ? lemma->text : "");
    Predicate *predicate = g_hash_table_lookup(writer->predicates, key);
    if (predicate) {
      script_comment(script, 0, "That is %s above.", predicate->symbol);
      script_print(script, "\n");
      continue;
    }
    predicate = g_new0(Predicate, 1);
    predicate->symbol =
        symbols_unique(writer->taken, "", lemma->name ? lemma->name : kinds[lemma->kind], "?");
    g_hash_table_insert(writer->predicates, key, predicate);
    define_condition(script, predicate->symbol, lemma->term, &predicate->slots);
  }
}

// A function without parameters is applied without parentheses.
static void write_call(Script *script, const char *function, const IndexVector *slots,
                       const char *time) {
  bool bare = (slots ? slots->count : script->symbols->slots.count) == 0;
  script_print(script, "%s%s", bare ? "" : "(", function);
  list_variables(script, slots, time, AS_ARGUMENTS);
  script_print(script, "%s", bare ? "" : ")");
}

static void assert_typed(Script *script, uint32_t time, bool holds) {
  script_print(script, "(assert %s", holds ? "" : "(not ");
  write_call(script, "typed", NULL, moment(time).text);
  script_print(script, "%s)\n", holds ? "" : ")");
}

static void write_lemma(Writer *writer, const Lemma *lemma, uint32_t time) {
  const Predicate *predicate =
      g_hash_table_lookup(writer->predicates, GUINT_TO_POINTER(lemma->term));
  write_call(&writer->script, predicate->symbol, &predicate->slots, moment(time).text);
}

static void assert_lemmas(Writer *writer, Lemmas lemmas, uint32_t time) {
  for (uint32_t i = 0; i < lemmas.count; i++) {
    script_print(&writer->script, "(assert ");
    write_lemma(writer, &lemmas.items[i], time);
    script_print(&writer->script, ")\n");
  }
}

static void deny_lemmas(Writer *writer, Lemmas lemmas, uint32_t time) {
  assert(lemmas.count);
  script_print(&writer->script, "(assert (not %s", lemmas.count > 1 ? "(and" : "");
  for (uint32_t i = 0; i < lemmas.count; i++) {
    script_print(&writer->script, "%s", lemmas.count > 1 ? "\n  " : "");
    write_lemma(writer, &lemmas.items[i], time);
  }
  script_print(&writer->script, "%s))\n", lemmas.count > 1 ? ")" : "");
}

static void assert_initial(Script *script) {
  const IndexVector *choices = &script->model->free_slots;
  bool bare = model_slot_count(script->model) == 0;
  list_variables(script, choices, "start", AS_CONSTANTS);
  script_print(script, "(assert %sinitial", bare ? "" : "(");
  list_variables(script, choices, "start", AS_ARGUMENTS);
  list_variables(script, NULL, "0", AS_ARGUMENTS);
  script_print(script, "%s)\n", bare ? "" : ")");
}

static void assert_step(Script *script, uint32_t time) {
  script_print(script, "(declare-const action%u Int)\n(assert (step action%u", time, time);
  list_variables(script, NULL, moment(time - 1).text, AS_ARGUMENTS);
  list_variables(script, NULL, moment(time).text, AS_ARGUMENTS);
  script_print(script, "))\n");
}

static void write_state(Writer *writer, uint32_t time, bool from_start) {
  Script *script = &writer->script;
  const Derivation *derivation = writer->obligation.derivation;
  script_comment(script, 0, "State %u %s.", time,
                 time         ? "follows by a step"
                 : from_start ? "is initial"
                              : "is any state");
  list_variables(script, NULL, moment(time).text, AS_CONSTANTS);
  if (time)
    assert_step(script, time);
  else if (from_start)
    assert_initial(script);
  bool last = time == writer->obligation.steps;
  if (derivation || !last)
    assert_typed(script, time, true);
  if (derivation)
    assert_lemmas(writer, derivation->assumed, time);
  if (derivation && (!last || writer->obligation.kind == OBLIGATION_IMPLICATION))
    assert_lemmas(writer, derivation->invariant, time);
  script_print(script, "\n");
}

static void write_run(Writer *writer) {
  Script *script = &writer->script;
  Obligation obligation = writer->obligation;
  const Derivation *derivation = obligation.derivation;
  bool implies = obligation.kind == OBLIGATION_IMPLICATION;
  bool from_start =
      obligation.kind == OBLIGATION_TYPES_INITIAL || obligation.kind == OBLIGATION_INITIATION;
  define_typed(script);
  if (from_start)
    define_initial(script);
  if (obligation.steps)
    define_step(script);
  if (derivation) {
    define_lemmas(writer, derivation->assumed, NULL);
    define_lemmas(writer, derivation->invariant, "Invariant");
  }
  if (derivation && implies)
    define_lemmas(writer, derivation->goal, "Goal");
  for (uint32_t time = 0; time <= obligation.steps; time++)
    write_state(writer, time, from_start);
  script_comment(script, 0, "Suppose that the claim fails there.");
  if (derivation)
    deny_lemmas(writer, implies ? derivation->goal : derivation->invariant, obligation.steps);
  else
    assert_typed(script, obligation.steps, false);
}

static void write_start(Script *script) {
  define_start_fails(script);
  list_variables(script, &script->model->free_slots, "start", AS_CONSTANTS);
  script_print(script, "(assert ");
  write_call(script, "start-fails", &script->model->free_slots, "start");
  script_print(script, ")\n");
}

static void free_predicate(void *term G_GNUC_UNUSED, void *item, void *budget) {
  Predicate *predicate = item;
  vector_free(budget, &predicate->slots);
  g_free(predicate->symbol);
  g_free(predicate);
}

bool obligation_write(FILE *out, const Model *model, const Symbols *symbols, Obligation obligation,
                      GHashTable *origins) {
  g_autoptr(GHashTable) taken = symbols_new_names();
  g_autoptr(GHashTable) predicates = g_hash_table_new(NULL, NULL);
  Writer writer = {script_new(out, model, symbols), obligation, origins, taken, predicates};
  Script *script = &writer.script;
  script_comment(script, 0, "Model: %s", model->name);
  write_claim(script, obligation);
  script_print(script, "(set-info :smt-lib-version 2.6)\n(set-logic %s)\n\n", symbols->logic);
  define_enum_values(script);
  if (obligation.kind == OBLIGATION_START)
    write_start(script);
  else
    write_run(&writer);
  script_print(script, "(check-sat)\n");
  g_hash_table_foreach(predicates, free_predicate, model->budget);
  script_clear(script);
  return !script->refused;
}
