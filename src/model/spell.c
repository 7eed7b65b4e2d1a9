#include "model/spell.h"

#include "model/designator.h"
#include "model/flow.h"
#include "model/linear.h"
#include "model/speller.h"

#define NO_SLOT UINT32_MAX

// The depth keeps the text within the reader's limit on nesting.
enum { DEEPEST_TEXT = 300, MOST_TRIED_NUMBERS = 16 };

static void parenthesise(GString *out, size_t start) {
  g_string_append_c(g_string_insert_c(out, (gssize)start, '('), ')');
}

void speller_write(Speller *speller, TermWriter *writer, Term term, Binding wanted) {
  size_t start = speller->out->len;
  speller->failed |= start > speller->most || speller->depth == DEEPEST_TEXT ||
                     budget_spent(speller->model->budget);
  if (speller->failed)
    return;
  speller->depth++;
  if (writer(speller, term) < wanted)
    parenthesise(speller->out, start);
  speller->depth--;
}

Binding speller_conditional(Speller *speller, TermWriter *writer, Term condition, Term then,
                            Term otherwise) {
  speller_write(speller, speller_truth, condition, BINDS_OR);
  g_string_append(speller->out, " ? ");
  speller_write(speller, writer, then, BINDS_OR);
  g_string_append(speller->out, " : ");
  speller_write(speller, writer, otherwise, BINDS_CONDITIONAL);
  return BINDS_CONDITIONAL;
}

// The only slot that the term reads, or NO_SLOT.
static uint32_t sole_slot(Speller *speller, Term term) {
  cone_truncate(&speller->cone, 0);
  speller->failed |= !cone_add(&speller->cone, term);
  uint32_t slot = NO_SLOT;
  for (size_t i = 0; i < speller->cone.order.count; i++) {
    const TermNode *node = term_node(speller->terms, speller->cone.order.items[i]);
    if (node->op == TERM_LOAD || (node->op == TERM_SLOT && slot != NO_SLOT))
      return NO_SLOT;
    if (node->op == TERM_SLOT)
      slot = node->detail;
  }
  return speller->failed ? NO_SLOT : slot;
}

// A condition on one slot, as the values for which it is false and those for which it is true.
// However a solver has put it, `at > 0 && at < 2` then reads `at == waiting`.
typedef struct ValueSplit {
  Designator name;
  IndexVector values[2]; // ascending, and counted from `first`
  int64_t first;
} ValueSplit;

static void split_clear(Speller *speller, ValueSplit *split) {
  designator_clear(&split->name);
  vector_free(speller->model->budget, &split->values[0]);
  vector_free(speller->model->budget, &split->values[1]);
}

// False if the condition is better written in some other way. Either way the caller clears it.
static bool split_values(Speller *speller, Term term, ValueSplit *split) {
  *split = (ValueSplit){0};
  uint32_t slot = sole_slot(speller, term);
  if (slot == NO_SLOT)
    return false;
  split->name = designator_of_slot(speller->model, slot);
  Range range = terms_slot_range(speller->terms, slot);
  uint64_t last = (uint64_t)range.hi - (uint64_t)range.lo;
  bool number = split->name.shape->kind == SHAPE_NUMBER;
  if (number && last >= MOST_TRIED_NUMBERS)
    return false;
  split->first = range.lo;
  for (uint32_t i = 0; i <= last; i++) {
    int64_t truth = 0;
    speller->by_slot.items[slot] = term_constant(speller->terms, range.lo + i);
    Term result = term_substitute(speller->terms, term, speller->by_slot.items);
    if (!term_is_constant(speller->terms, result, &truth) ||
        !vector_push(speller->model->budget, &split->values[truth != 0], i)) {
      speller->failed = true;
      return false;
    }
  }
  const IndexVector *excluded = &split->values[0];
  return !number || split->values[1].count <= 1 || !excluded->count ||
         (excluded->count == 1 && excluded->items[0] > 0 && excluded->items[0] < last);
}

// Whether it is written by the values that it excludes.
static bool split_is_negative(const ValueSplit *split) {
  if (split->name.shape->kind == SHAPE_BOOL)
    return split->values[0].count && split->values[0].items[0] == 1;
  return split->values[0].count < split->values[1].count;
}

static void write_values(Speller *speller, const ValueSplit *split, const IndexVector *values,
                         const char *separator) {
  for (size_t i = 0; i < values->count; i++) {
    g_string_append(speller->out, i ? separator : "");
    literal_append(speller->out, speller->model, split->name.shape,
                   split->first + values->items[i]);
  }
}

static Binding write_value_test(Speller *speller, const ValueSplit *split) {
  GString *out = speller->out;
  bool negative = split_is_negative(split);
  const IndexVector *values = &split->values[!negative];
  size_t start = out->len;
  Binding binding = BINDS_COMPARISON;
  if (speller->model->kind == MODEL_KRIPKE) {
    write_values(speller, split, values, " || ");
    binding = values->count > 1 ? BINDS_OR : BINDS_TIGHT;
  } else if (split->name.shape->kind == SHAPE_BOOL) {
    g_string_append(out, split->name.text->str);
    binding = split->name.is_comparison ? BINDS_COMPARISON : BINDS_TIGHT;
  } else if (values->count == 1) {
    g_string_append_printf(out, "%s %s ", split->name.text->str, negative ? "!=" : "==");
    write_values(speller, split, values, "");
    return binding;
  } else {
    g_string_append_printf(out, "%s in {", split->name.text->str);
    write_values(speller, split, values, ", ");
    g_string_append_c(out, '}');
  }
  if (!negative)
    return binding;
  if (binding != BINDS_TIGHT)
    parenthesise(out, start);
  g_string_insert_c(out, (gssize)start, '!');
  return BINDS_COMPARISON;
}

static Binding write_split(Speller *speller, const ValueSplit *split) {
  if (!split->values[0].count || !split->values[1].count)
    return speller_truth(speller, split->values[1].count ? TERM_TRUE : TERM_FALSE);
  if (!split->name.held->len)
    return write_value_test(speller, split);
  bool true_at_start = split->values[1].items[0] == 0;
  g_string_append_printf(speller->out, "%s %s ", split->name.held->str,
                         true_at_start ? "->" : "&&");
  write_value_test(speller, split);
  return true_at_start ? BINDS_IMPLIES : BINDS_AND;
}

// The node beneath any negation.
static TermNode unsigned_node(const Speller *speller, Term *term, bool *negated) {
  const TermNode *node = term_node(speller->terms, *term);
  *negated = node->op == TERM_NOT;
  if (*negated)
    *term = node->operands[0];
  return *term_node(speller->terms, *term);
}

static Term signed_term(Speller *speller, Term term, bool negated) {
  return negated ? term_not(speller->terms, term) : term;
}

// The operands of a nest of one connective, through negations by De Morgan's laws.
static void gather_operands(Speller *speller, TermOp op, Term term, IndexVector *operands) {
  Budget *budget = speller->model->budget;
  IndexVector pending = {0};
  Cone seen = {.terms = speller->terms};
  bool ok = vector_push(budget, &pending, term);
  while (ok && pending.count) {
    Term next = pending.items[--pending.count];
    if (cone_has(&seen, next))
      continue;
    Term inner = next;
    bool negated = false;
    TermNode node = unsigned_node(speller, &inner, &negated);
    ok = cone_add_leaf(&seen, next);
    if ((node.op == TERM_AND || node.op == TERM_OR) && (node.op == op) != negated)
      for (int i = 1; i >= 0; i--)
        ok = ok && vector_push(budget, &pending, signed_term(speller, node.operands[i], negated));
    else
      ok = ok && vector_push(budget, operands, next);
  }
  speller->failed |= !ok;
  vector_free(budget, &pending);
  cone_clear(&seen);
}

// Joins the operands that test the same slot, so that they can be written as one test.
static void group_by_slot(Speller *speller, TermOp op, IndexVector *operands) {
  IndexVector slots = {0};
  speller->failed |= !vector_reserve(speller->model->budget, &slots, operands->count);
  for (size_t i = 0; i < operands->count && !speller->failed; i++) {
    Term term = operands->items[i];
    uint32_t slot = sole_slot(speller, term);
    uint32_t at = slot == NO_SLOT ? NO_SLOT : speller->by_slot.items[slot];
    if (at < slots.count && slots.items[at] == slot) {
      operands->items[at] = term_binary(speller->terms, op, operands->items[at], term);
      continue;
    }
    if (slot != NO_SLOT)
      speller->by_slot.items[slot] = (uint32_t)slots.count;
    operands->items[slots.count] = term;
    slots.items[slots.count++] = slot;
  }
  operands->count = slots.count;
  vector_free(speller->model->budget, &slots);
}

// Whether its text would have a `!` or a `!=` that that of its negation lacks.
static bool is_denial(Speller *speller, Term term) {
  const Flow *flow = speller->model->flow;
  if (flow && sole_slot(speller, term) == flow_pc_slot(flow))
    return true; // a clause about a program reads best as "at these nodes, that"
  ValueSplit split;
  bool negated = false;
  bool is_split = split_values(speller, term, &split);
  TermOp op = unsigned_node(speller, &term, &negated).op;
  bool denial =
      is_split ? split_is_negative(&split) : negated && (op == TERM_EQUAL || op == TERM_LOAD);
  split_clear(speller, &split);
  return denial;
}

static void write_joined(Speller *speller, const IndexVector *operands, TermOp op) {
  for (size_t i = 0; i < operands->count; i++) {
    g_string_append(speller->out, !i ? "" : op == TERM_AND ? " && " : " || ");
    speller_write(speller, speller_truth, operands->items[i],
                  op == TERM_AND ? BINDS_AND : BINDS_OR);
  }
}

// Moves a clause's denials, but never all of it, to the premises of an implication.
static void take_premises(Speller *speller, IndexVector *clause, IndexVector *premises) {
  size_t kept = 0;
  for (size_t i = 0; i < clause->count && !speller->failed; i++) {
    Term term = clause->items[i];
    if ((kept || i + 1 < clause->count) && is_denial(speller, term))
      speller->failed |=
          !vector_push(speller->model->budget, premises, term_not(speller->terms, term));
    else
      clause->items[kept++] = term;
  }
  clause->count = kept;
}

static Binding write_junction(Speller *speller, TermOp op, Term term) {
  IndexVector operands = {0};
  IndexVector premises = {0};
  gather_operands(speller, op, term, &operands);
  linear_join_bounds(speller->terms, op, &operands);
  if (sole_slot(speller, term) == NO_SLOT) {
    group_by_slot(speller, op, &operands);
    if (op == TERM_OR)
      take_premises(speller, &operands, &premises);
  }
  Binding binding = premises.count ? BINDS_IMPLIES : op == TERM_OR ? BINDS_OR : BINDS_AND;
  write_joined(speller, &premises, TERM_AND);
  g_string_append(speller->out, premises.count ? " -> " : "");
  write_joined(speller, &operands, op);
  vector_free(speller->model->budget, &operands);
  vector_free(speller->model->budget, &premises);
  return binding;
}

// Whether the language takes it for a truth value, and not for a number that is 0 or 1.
static bool is_boolean(Speller *speller, Term term) {
  TermOp op = term_node(speller->terms, term)->op;
  const Shape *shape = speller_variable_shape(speller, term);
  return (op >= TERM_NOT && op <= TERM_LESS) || (shape && shape->kind == SHAPE_BOOL);
}

static Binding write_equality(Speller *speller, Term left, Term right, bool negated) {
  if (!is_boolean(speller, left) || !is_boolean(speller, right))
    return speller_comparison(speller, TERM_EQUAL, left, right, negated);
  speller_write(speller, speller_truth, left, BINDS_TIGHT);
  g_string_append(speller->out, negated ? " != " : " == ");
  speller_write(speller, speller_truth, right, BINDS_TIGHT);
  return BINDS_COMPARISON;
}

static Binding write_by_operator(Speller *speller, Term whole) {
  Term term = whole;
  bool negated = false;
  TermNode node = unsigned_node(speller, &term, &negated);
  const Term *operands = node.operands;
  if (node.op == TERM_AND || node.op == TERM_OR)
    return write_junction(speller, (node.op == TERM_AND) != negated ? TERM_AND : TERM_OR, whole);
  if (node.op == TERM_EQUAL)
    return write_equality(speller, operands[0], operands[1], negated);
  if (node.op == TERM_LESS)
    return speller_comparison(speller, TERM_LESS, operands[0], operands[1], negated);
  if (node.op == TERM_IF)
    return speller_conditional(speller, speller_truth, operands[0],
                               signed_term(speller, operands[1], negated),
                               signed_term(speller, operands[2], negated));
  if (is_boolean(speller, term)) {
    g_string_append(speller->out, negated ? "!" : "");
    speller_write(speller, speller_variable, term, BINDS_TIGHT);
    return negated ? BINDS_COMPARISON : BINDS_TIGHT;
  }
  if (node.op == TERM_LOAD && !speller_variable_shape(speller, term))
    return speller_truth(speller,
                         signed_term(speller, speller_unfold_load(speller, term), negated));
  return speller_comparison(speller, TERM_EQUAL, term, TERM_FALSE, !negated);
}

Binding speller_truth(Speller *speller, Term term) {
  int64_t value = 0;
  if (term_is_constant(speller->terms, term, &value)) {
    g_string_append(speller->out, value ? "true" : "false");
    return BINDS_TIGHT;
  }
  ValueSplit split;
  Binding binding = split_values(speller, term, &split) ? write_split(speller, &split)
                                                        : write_by_operator(speller, term);
  split_clear(speller, &split);
  return binding;
}

static const char *spell(Model *model, TermWriter *writer, Term term, size_t most,
                         bool bare_divisions) {
  g_autoptr(GString) out = g_string_new(NULL);
  Speller speller = {model, model->terms, out, most, .cone = {.terms = model->terms}};
  speller.bare_divisions = bare_divisions;
  speller.failed = !vector_reserve(model->budget, &speller.by_slot, model_slot_count(model));
  speller_write(&speller, writer, term, BINDS_CONDITIONAL);
  vector_free(model->budget, &speller.by_slot);
  cone_clear(&speller.cone);
  if (speller.failed || out->len > most || budget_state(model->budget) != BUDGET_LEFT)
    return NULL;
  return arena_strndup(&model->arena, out->str, out->len);
}

const char *spell_condition(Model *model, Term term, size_t most) {
  return spell(model, speller_truth, term, most, false);
}

const char *spell_reached(Model *model, Term term, bool is_condition, size_t most) {
  return spell(model, is_condition ? speller_truth : speller_number, term, most, true);
}
