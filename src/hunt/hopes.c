#include "hunt/hopes.h"

#include "technique/fold.h"

typedef struct Wiring {
  Hopes *hopes;
  Model *model;
  Folder folder;
  GHashTable *conditions, *sets; // their places in the lists, plus one
  GHashTable *gates;             // the same for the formulas of the hope in hand
  Hope hope;
} Wiring;

static uint32_t place_in(Wiring *wiring, GHashTable *places, IndexVector *list, uint32_t item) {
  uint32_t place = GPOINTER_TO_UINT(g_hash_table_lookup(places, GUINT_TO_POINTER(item)));
  if (!place && vector_push(wiring->model->budget, list, item)) {
    place = (uint32_t)list->count;
    g_hash_table_insert(places, GUINT_TO_POINTER(item), GUINT_TO_POINTER(place));
  }
  return place - 1;
}

static uint32_t add_gate(Wiring *wiring, Operator op, uint32_t left, uint32_t right) {
  (void)vector_push(wiring->model->budget, &wiring->hopes->gates, (HopeGate){op, left, right});
  return wiring->hope.count++;
}

static uint32_t add_condition(Wiring *wiring, Term term) {
  return add_gate(wiring, OP_ATOM,
                  place_in(wiring, wiring->conditions, &wiring->hopes->conditions, term), 0);
}

static uint32_t wire(Wiring *wiring, Formula formula);

static uint32_t wire_anew(Wiring *wiring, Formula formula) {
  Model *model = wiring->model;
  FormulaNode node = *formula_node(model->formulas, formula);
  if (node.op <= OP_ATOM)
    return add_condition(wiring, node.op == OP_ATOM ? node.left : node.op == OP_TRUE);
  wiring->hope.reads_steps |= node.op == OP_FIRES;
  if (node.op == OP_FIRES)
    return add_gate(wiring, OP_FIRES,
                    place_in(wiring, wiring->sets, &wiring->hopes->sets, node.left), 0);
  uint32_t left = wire(wiring, node.left);
  if (node.op == OP_EXISTS)
    return left;
  if (node.op != OP_ALL)
    return add_gate(wiring, node.op, left,
                    operator_arity(node.op) == 2 ? wire(wiring, node.right) : left);
  uint32_t deadlock = add_condition(wiring, term_not(model->terms, model->can_step));
  uint32_t forced = add_gate(wiring, OP_AND, deadlock, left);
  return add_gate(wiring, OP_OR, forced,
                  add_condition(wiring, fold_bound(&wiring->folder, formula, false)));
}

static uint32_t wire(Wiring *wiring, Formula formula) {
  uint32_t gate = GPOINTER_TO_UINT(g_hash_table_lookup(wiring->gates, GUINT_TO_POINTER(formula)));
  if (!gate) {
    gate = wire_anew(wiring, formula) + 1;
    g_hash_table_insert(wiring->gates, GUINT_TO_POINTER(formula), GUINT_TO_POINTER(gate));
  }
  return gate - 1;
}

static void add_hope(Wiring *wiring, uint32_t query, Literal literal) {
  Formula folded = fold_literal(&wiring->folder, literal);
  if (folded == FORMULA_FALSE || formula_node(wiring->model->formulas, folded)->op == OP_ALL)
    return;
  wiring->hope = (Hope){query, literal.value ? TRUTH_TRUE : TRUTH_FALSE,
                        .first = (uint32_t)wiring->hopes->gates.count};
  g_hash_table_remove_all(wiring->gates);
  uint32_t last = wire(wiring, folded);
  wiring->hope.count = last + 1;
  (void)vector_push(wiring->model->budget, &wiring->hopes->list, wiring->hope);
}

bool hopes_gather(Hopes *hopes, const Agenda *agenda) {
  Model *model = agenda->model;
  g_autoptr(GHashTable) conditions = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) sets = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) gates = g_hash_table_new(NULL, NULL);
  Wiring wiring = {hopes, model, {.model = model}, conditions, sets, .gates = gates};
  hopes->list.count = hopes->gates.count = hopes->conditions.count = hopes->sets.count = 0;
  for (size_t i = 0; i < model->fairness.count; i++) {
    uint32_t set = model->fairness.items[i].action_set;
    (void)vector_push(model->budget, &hopes->conditions, model->action_sets.items[set].enabled);
    (void)vector_push(model->budget, &hopes->sets, set);
  }
  for (uint32_t i = 0; i < agenda->queries.count; i++) {
    const Query *query = &agenda->queries.items[i];
    if (!query->open || query->kind != QUERY_FORMULA)
      continue;
    add_hope(&wiring, i, (Literal){query->formula, false});
    if (agenda->start)
      add_hope(&wiring, i, (Literal){query->formula, true});
  }
  folder_clear(&wiring.folder);
  return budget_state(model->budget) == BUDGET_LEFT;
}

void hopes_clear(Hopes *hopes, Budget *budget) {
  vector_free(budget, &hopes->list);
  vector_free(budget, &hopes->gates);
  vector_free(budget, &hopes->conditions);
  vector_free(budget, &hopes->sets);
}
