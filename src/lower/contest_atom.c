#include "lower/contest_atom.h"

#include "base/name.h"

// Pushes the places or the transitions that the element lists, and writes their names.
static void push_nodes(ContestReader *reader, const Element *list, bool places, GString *text) {
  const Net *net = reader->model->net;
  const char *kind = places ? "place" : "transition";
  if (!contest_has_operands(reader, list, 1, SIZE_MAX))
    return;
  for (const Element *child = list->children; child; child = child->next) {
    if (!element_is(child, kind)) {
      contest_unexpected(reader, child, places ? "<place>" : "<transition>");
      continue;
    }
    if (!contest_has_operands(reader, child, 0, 0))
      continue;
    uint32_t node = (places ? net_find_place : net_find_transition)(&reader->index, child->text);
    if (node == NO_NODE) {
      contest_refuse(reader, child, "the net has no %s '%s'", kind, child->text);
      continue;
    }
    contest_push(reader, node);
    name_append(text, places ? net->places[node].name : net->transitions[node].name);
    if (child->next)
      g_string_append(text, places ? " + " : ", ");
  }
}

static Term pop_sum(ContestReader *reader, size_t base) {
  size_t count = 0;
  const Term *summands = contest_pop_to(reader, base, &count);
  return term_join(reader->model->terms, TERM_ADD, summands, count);
}

Term contest_tokens(ContestReader *reader, const Element *element, GString *text) {
  size_t base = reader->stack.count;
  push_nodes(reader, element, true, text);
  for (size_t i = base; i < reader->stack.count; i++)
    reader->stack.items[i] = term_slot(reader->model->terms, reader->stack.items[i]);
  return pop_sum(reader, base);
}

static Term read_constant(ContestReader *reader, const Element *element, GString *text) {
  int64_t value = 0;
  if (contest_has_operands(reader, element, 0, 0) &&
      !g_ascii_string_to_signed(element->text, 10, INT64_MIN + 1, INT64_MAX - 1, &value, NULL))
    contest_refuse(reader, element, "'%.60s' is not an integer of 64 bits", element->text);
  g_string_append(text, element->text);
  return term_constant(reader->model->terms, value);
}

static bool has_several_parts(const Element *integer) {
  while (integer->children && !integer->children->next)
    integer = integer->children;
  return integer->children;
}

static Term read_integer(ContestReader *reader, const Element *element, GString *text) {
  if (element_is(element, "integer-constant"))
    return read_constant(reader, element, text);
  if (element_is(element, "tokens-count"))
    return contest_tokens(reader, element, text);
  bool subtracts = element_is(element, "integer-difference");
  if (!subtracts && !element_is(element, "integer-sum")) {
    contest_unexpected(reader, element, "an integer expression");
    return TERM_FALSE;
  }
  if (!contest_has_operands(reader, element, subtracts ? 2 : 1, SIZE_MAX))
    return TERM_FALSE;
  Term first = read_integer(reader, element->children, text);
  size_t base = reader->stack.count;
  for (const Element *child = element->children->next; child; child = child->next) {
    bool bracketed = subtracts && has_several_parts(child);
    g_string_append(text, subtracts ? " - " : " + ");
    g_string_append(text, bracketed ? "(" : "");
    Term operand = read_integer(reader, child, text);
    contest_push(reader, operand);
    g_string_append(text, bracketed ? ")" : "");
  }
  return term_binary(reader->model->terms, subtracts ? TERM_SUBTRACT : TERM_ADD, first,
                     pop_sum(reader, base));
}

static Term read_comparison(ContestReader *reader, const Element *element, GString *text) {
  if (!contest_has_operands(reader, element, 2, 2))
    return TERM_FALSE;
  Term left = read_integer(reader, element->children, text);
  g_string_append(text, " <= ");
  Term right = read_integer(reader, element->children->next, text);
  return term_at_most(reader->model->terms, left, right);
}

static Term read_fireable(ContestReader *reader, const Element *element, GString *text) {
  bool several = element->children && element->children->next;
  size_t base = reader->stack.count, count = 0;
  g_string_append(text, several ? "enabled({" : "enabled(");
  push_nodes(reader, element, false, text);
  g_string_append(text, several ? "})" : ")");
  const uint32_t *actions = contest_pop_to(reader, base, &count);
  return model_enabled(reader->model, actions, count);
}

Formula contest_deadlock(Model *model) {
  return formula_leaf(model->formulas, OP_ATOM, term_not(model->terms, model->can_step),
                      "deadlock");
}

Formula contest_atom(ContestReader *reader, const Element *element) {
  if (element_is(element, "deadlock"))
    return contest_has_operands(reader, element, 0, 0) ? contest_deadlock(reader->model)
                                                       : FORMULA_FALSE;
  g_autoptr(GString) text = g_string_new(NULL);
  Term term = TERM_FALSE;
  if (element_is(element, "integer-le"))
    term = read_comparison(reader, element, text);
  else if (element_is(element, "is-fireable"))
    term = read_fireable(reader, element, text);
  else
    contest_unexpected(reader, element, "a formula");
  return formula_leaf(reader->model->formulas, OP_ATOM, term, text->str);
}
