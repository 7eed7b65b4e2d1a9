#include "lower/contest.h"

#include "lower/contest_atom.h"

enum { LONGEST_TEXT = 200 }; // characters of a property's text

typedef struct Connective {
  const char *element;
  Operator op;
} Connective;

static const Connective CONNECTIVES[] = {
    {"true", OP_TRUE},          {"false", OP_FALSE},       {"negation", OP_NOT},
    {"conjunction", OP_AND},    {"disjunction", OP_OR},    {"next", OP_NEXT},
    {"finally", OP_EVENTUALLY}, {"globally", OP_ALWAYS},   {"until", OP_UNTIL},
    {"all-paths", OP_ALL},      {"exists-path", OP_EXISTS}};

// OP_ATOM for any other element.
static Operator operator_of(const Element *element) {
  for (size_t i = 0; i < G_N_ELEMENTS(CONNECTIVES); i++)
    if (element_is(element, CONNECTIVES[i].element))
      return CONNECTIVES[i].op;
  return OP_ATOM;
}

static Formula read_formula(ContestReader *reader, const Element *element);

static Formula read_operand(ContestReader *reader, const Element *element) {
  return contest_has_operands(reader, element, 1, 1) ? read_formula(reader, element->children)
                                                     : FORMULA_FALSE;
}

static Formula read_until(ContestReader *reader, const Element *element) {
  const Element *before = element_child(element, "before"),
                *reach = element_child(element, "reach");
  if (!before || !reach) {
    contest_refuse(reader, element, "<until> needs a <before> and a <reach>");
    return FORMULA_FALSE;
  }
  if (!contest_has_operands(reader, element, 2, 2))
    return FORMULA_FALSE;
  Formula left = read_operand(reader, before);
  Formula right = read_operand(reader, reach);
  return formula_binary(reader->model->formulas, OP_UNTIL, left, right);
}

static Formula read_junction(ContestReader *reader, const Element *element, Operator op) {
  if (!contest_has_operands(reader, element, 1, SIZE_MAX))
    return FORMULA_FALSE;
  size_t base = reader->stack.count, count = 0;
  for (const Element *child = element->children; child; child = child->next)
    contest_push(reader, read_formula(reader, child));
  const Formula *operands = contest_pop_to(reader, base, &count);
  return formula_join(reader->model->formulas, op, operands, count);
}

// We repeat a deadlock for ever. In the contest's CTL it has no successor, which changes the truth
// of EX and AX there, and of no other operator.
static Formula read_quantified(ContestReader *reader, const Element *element, Operator op) {
  Formulas *formulas = reader->model->formulas;
  Formula path = read_operand(reader, element);
  Formula ours = formula_unary(formulas, op, path);
  if (!reader->branching || formula_node(formulas, path)->op != OP_NEXT)
    return ours;
  Formula stuck = contest_deadlock(reader->model);
  return op == OP_ALL
             ? formula_binary(formulas, OP_OR, stuck, ours)
             : formula_binary(formulas, OP_AND, formula_unary(formulas, OP_NOT, stuck), ours);
}

static Formula read_formula(ContestReader *reader, const Element *element) {
  Operator op = operator_of(element);
  switch (op) {
  case OP_ATOM:
    return contest_atom(reader, element);
  case OP_TRUE:
  case OP_FALSE:
    return contest_has_operands(reader, element, 0, 0) && op == OP_TRUE ? FORMULA_TRUE
                                                                        : FORMULA_FALSE;
  case OP_AND:
  case OP_OR:
    return read_junction(reader, element, op);
  case OP_UNTIL:
    return read_until(reader, element);
  case OP_ALL:
  case OP_EXISTS:
    return read_quantified(reader, element, op);
  default:
    return formula_unary(reader->model->formulas, op, read_operand(reader, element));
  }
}

// The logics in which the contest could have written a formula, as a set.
enum { FITS_CTL = 1, FITS_LTL = 2, FITS_BOTH = FITS_CTL | FITS_LTL };

static unsigned fits_below(const Element *element) {
  unsigned fits = FITS_BOTH;
  bool quantifies = operator_is_quantifier(operator_of(element));
  for (const Element *child = element->children; child; child = child->next) {
    Operator op = operator_of(child);
    if (operator_is_quantifier(op))
      fits &= ~FITS_LTL;
    if (operator_is_temporal(op) != quantifies)
      fits &= ~FITS_CTL;
    if (!element_is(child, "integer-le") && !element_is(child, "is-fireable"))
      fits &= fits_below(child);
  }
  return fits;
}

static unsigned fits_of(const Element *property) {
  const Element *formula = element_child(property, "formula");
  const Element *top = formula ? formula->children : NULL;
  if (!top || element_is(top, "place-bound"))
    return FITS_BOTH;
  return operator_of(top) == OP_ALL ? fits_below(top) : fits_below(formula) & FITS_CTL;
}

// `A X p` is a formula of both logics, and means two things at a deadlock. Its id decides if it
// names an examination (`Kanban-PT-00005-LTLCardinality-03`), and else the file's other formulas.
// `proven` holds the logics that some formula of the file fits alone.
static unsigned choose_logic(const char *id, unsigned proven) {
  g_autofree char *capitals = g_ascii_strup(id, -1);
  const char *ctl = g_strrstr(capitals, "CTL"), *ltl = g_strrstr(capitals, "LTL");
  if (ctl || ltl)
    return !ctl || (ltl && ltl > ctl) ? FITS_LTL : FITS_CTL;
  return proven ? proven : FITS_CTL;
}

static Formula read_claim(ContestReader *reader, const Element *top, const char *id, unsigned fits,
                          unsigned proven) {
  if (fits == FITS_BOTH)
    fits = choose_logic(id, proven);
  if (fits == FITS_BOTH && top->children && operator_of(top->children) == OP_NEXT) {
    contest_refuse(reader, top,
                   "at a deadlock this means one thing in the contest's CTL and another in its "
                   "LTL, and the file has formulas of both");
    diagnostics_hint(reader->diagnostics, "put 'CTL' or 'LTL' into the property's id");
  }
  reader->branching = fits != FITS_LTL;
  Formula formula = fits == FITS_LTL ? read_operand(reader, top) : read_formula(reader, top);
  const FormulaNode *node = formula_node(reader->model->formulas, formula);
  if (node->quantified && node->needs_path)
    contest_refuse(reader, top,
                   "this formula has a temporal operator that is inside no <all-paths> or "
                   "<exists-path>");
  return formula;
}

static const char *shortened(Arena *arena, const GString *text) {
  if (g_utf8_strlen(text->str, -1) <= LONGEST_TEXT)
    return arena_strndup(arena, text->str, text->len);
  int length = g_utf8_offset_to_pointer(text->str, LONGEST_TEXT) - text->str;
  return arena_printf(arena, "%.*s ...", length, text->str);
}

// Finds the id and the one element in the formula.
static bool read_parts(ContestReader *reader, const Element *property, const char **id,
                       const Element **top) {
  const Element *name = element_child(property, "id"),
                *formula = element_child(property, "formula");
  for (const Element *child = property->children; child; child = child->next)
    if (child != name && child != formula && !element_is(child, "description") &&
        !element_is(child, "tags") && !element_is(child, "expected-result"))
      contest_unexpected(reader, child, "one <id>, a <description> and one <formula>");
  if (!name || !*name->text || !formula) {
    contest_refuse(reader, property, "this property has no <%s>", formula ? "id" : "formula");
    return false;
  }
  *id = name->text;
  *top = formula->children;
  return contest_has_operands(reader, formula, 1, 1);
}

static void read_property(ContestReader *reader, const Element *element, unsigned proven) {
  Model *model = reader->model;
  const char *id = NULL;
  const Element *top = NULL;
  if (!read_parts(reader, element, &id, &top))
    return;
  Property property = {.span = element->span,
                       .claim = CLAIM_NOTHING,
                       .from_outside = true,
                       .subject = SUBJECT_INITIAL};
  g_autoptr(GString) text = g_string_new(NULL);
  if (element_is(top, "place-bound")) {
    property.kind = PROPERTY_BOUND;
    g_string_append(text, "bound of ");
    property.bound = contest_tokens(reader, top, text);
  } else {
    property.kind = PROPERTY_FORMULA;
    property.formula = read_claim(reader, top, id, fits_of(element), proven);
    formula_write(model->formulas, property.formula, text);
  }
  property.name = arena_strndup(&model->arena, id, strlen(id));
  property.text = shortened(&model->arena, text);
  if (property.name && property.text)
    (void)vector_push(model->budget, &model->properties, property);
}

static void read_properties(ContestReader *reader, const Element *root) {
  if (!element_is(root, "property-set")) {
    contest_unexpected(reader, root, "the <property-set> of a contest's property file");
    return;
  }
  if (!contest_has_operands(reader, root, 1, SIZE_MAX))
    return;
  unsigned proven = 0;
  for (const Element *child = root->children; child; child = child->next) {
    unsigned fits = fits_of(child);
    proven |= fits == FITS_BOTH ? 0 : fits;
  }
  for (const Element *child = root->children; child; child = child->next) {
    if (diagnostics_full(reader->diagnostics) || budget_spent(reader->model->budget))
      return;
    if (element_is(child, "property"))
      read_property(reader, child, proven);
    else
      contest_unexpected(reader, child, "<property>");
  }
}

Status contest_read(Model *model, Sources *sources, const Source *source,
                    Diagnostics *diagnostics) {
  if (!model->net) {
    diagnostics_error(diagnostics, (Span){source, 0, 0},
                      "a contest's properties are about a net, and '%s' is not one", model->name);
    return STATUS_BAD_INPUT;
  }
  Arena scratch = {.budget = model->budget};
  const Element *root = NULL;
  Status status = xml_read(sources, source, NULL, &scratch, diagnostics, &root);
  if (status == STATUS_OK) {
    ContestReader reader = {.model = model, .diagnostics = diagnostics};
    reader.index = net_index_new(model->net);
    // The stack is never NULL, which model_enabled would take for "all actions".
    if (vector_reserve(model->budget, &reader.stack, 1))
      read_properties(&reader, root);
    net_index_free(&reader.index);
    vector_free(model->budget, &reader.stack);
    if (budget_state(model->budget) != BUDGET_LEFT)
      status = STATUS_EXHAUSTED;
    else if (reader.failed)
      status = STATUS_BAD_INPUT;
  }
  arena_clear(&scratch);
  return status;
}
