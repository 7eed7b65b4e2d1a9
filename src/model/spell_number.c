#include "model/designator.h"
#include "model/linear.h"
#include "model/speller.h"

#include <inttypes.h>

enum { LONGEST_CHAIN = 8 };

static Term clamped(Terms *terms, Term index, uint32_t count) {
  index = term_binary(terms, TERM_MAX, index, term_constant(terms, 0));
  return term_binary(terms, TERM_MIN, index, term_constant(terms, count - 1));
}

// The slot at the index, or without slots the index itself, for an index from `first` to `last`.
static Term select_among(Terms *terms, Term index, const ListId *slots, uint32_t first,
                         uint32_t last) {
  if (first == last)
    return slots ? term_slot(terms, (uint32_t)terms_list(terms, *slots).items[first])
                 : term_constant(terms, first);
  uint32_t split = last - first < LONGEST_CHAIN ? first : first + (last - first) / 2;
  Term bound = term_constant(terms, split);
  Term low = split == first ? term_binary(terms, TERM_EQUAL, index, bound)
                            : term_at_most(terms, index, bound);
  Term then = select_among(terms, index, slots, first, split);
  return term_if(terms, low, then, select_among(terms, index, slots, split + 1, last));
}

Term speller_unfold_load(Speller *speller, Term load) {
  TermNode node = *term_node(speller->terms, load);
  uint32_t count = terms_list(speller->terms, node.detail).count;
  return select_among(speller->terms, clamped(speller->terms, node.operands[0], count),
                      &node.detail, 0, count - 1);
}

static Designator designate(const Speller *speller, Term term) {
  const TermNode *node = term_node(speller->terms, term);
  return node->op == TERM_SLOT
             ? designator_of_slot(speller->model, node->detail)
             : designator_of_slots(speller->model, terms_list(speller->terms, node->detail));
}

const Shape *speller_variable_shape(Speller *speller, Term term) {
  TermNode node = *term_node(speller->terms, term);
  if ((node.op != TERM_SLOT && node.op != TERM_LOAD) || speller->model->kind == MODEL_KRIPKE)
    return NULL;
  g_auto(Designator) name = designate(speller, term);
  if (node.op == TERM_SLOT)
    return name.held->len ? NULL : name.shape;
  if (!name.index)
    return NULL;
  // No number can be turned into an enum, so such an index must be a variable of that type.
  bool fits = name.index->kind != SHAPE_ENUM ||
              (term_node(speller->terms, node.operands[0])->op == TERM_SLOT &&
               speller_variable_shape(speller, node.operands[0]) == name.index);
  return fits ? name.shape : NULL;
}

Binding speller_variable(Speller *speller, Term term) {
  Terms *terms = speller->terms;
  TermNode node = *term_node(terms, term);
  g_auto(Designator) name = designate(speller, term);
  if (node.op == TERM_SLOT) {
    g_string_append(speller->out, name.text->str);
    return name.is_comparison ? BINDS_COMPARISON : BINDS_TIGHT;
  }
  Term index = clamped(terms, node.operands[0], terms_list(terms, node.detail).count);
  g_string_append_len(speller->out, name.text->str, (gssize)name.index_start);
  speller_write(speller,
                name.index->kind == SHAPE_ENUM   ? speller_variable
                : name.index->kind == SHAPE_BOOL ? speller_truth
                                                 : speller_number,
                term_binary(terms, TERM_ADD, index, term_constant(terms, name.index->range.lo)),
                BINDS_CONDITIONAL);
  g_string_append(speller->out, name.text->str + name.index_end);
  return BINDS_TIGHT;
}

static Binding write_indicator(Speller *speller, Term truth) {
  return speller_conditional(speller, speller_number, truth, TERM_TRUE, TERM_FALSE);
}

static Binding write_slot(Speller *speller, Term term) {
  g_auto(Designator) name = designate(speller, term);
  if (name.shape->kind != SHAPE_NUMBER)
    return name.shape->range.hi == 1
               ? write_indicator(speller, term)
               : speller_number(speller, select_among(speller->terms, term, NULL, 0,
                                                      (uint32_t)name.shape->range.hi));
  if (!name.held->len)
    return speller_variable(speller, term);
  g_string_append_printf(speller->out, "%s ? %s : %" PRId64, name.held->str, name.text->str,
                         scalar_start(name.shape));
  return BINDS_CONDITIONAL;
}

static Binding write_load(Speller *speller, Term term) {
  const Shape *shape = speller_variable_shape(speller, term);
  if (shape && shape->kind == SHAPE_NUMBER)
    return speller_variable(speller, term);
  if (shape && shape->kind == SHAPE_BOOL)
    return write_indicator(speller, term);
  return speller_number(speller, speller_unfold_load(speller, term));
}

static Binding write_look_up(Speller *speller, TermNode node) {
  List list = terms_list(speller->terms, node.detail);
  for (uint32_t i = 0; i < list.count; i++)
    g_string_append_printf(speller->out, "%s%" PRId64, i ? ", " : "[", list.items[i]);
  g_string_append(speller->out, "][");
  speller_write(speller, speller_number, clamped(speller->terms, node.operands[0], list.count),
                BINDS_CONDITIONAL);
  g_string_append_c(speller->out, ']');
  return BINDS_TIGHT;
}

static Binding write_extremum(Speller *speller, TermNode node) {
  g_string_append(speller->out, node.op == TERM_MIN ? "min(" : "max(");
  speller_write(speller, speller_number, node.operands[0], BINDS_CONDITIONAL);
  g_string_append(speller->out, ", ");
  speller_write(speller, speller_number, node.operands[1], BINDS_CONDITIONAL);
  g_string_append_c(speller->out, ')');
  return BINDS_TIGHT;
}

static Binding write_product(Speller *speller, TermNode node) {
  Term right = node.operands[1];
  bool guarded = !speller->bare_divisions && node.op != TERM_MULTIPLY &&
                 range_has(term_range(speller->terms, right), 0);
  if (guarded) {
    speller_comparison(speller, TERM_EQUAL, right, TERM_FALSE, false);
    g_string_append(speller->out, " ? 0 : ");
  }
  speller_write(speller, speller_number, node.operands[0], BINDS_PRODUCT);
  g_string_append(speller->out, node.op == TERM_MULTIPLY ? " * "
                                : node.op == TERM_DIVIDE ? " / "
                                                         : " % ");
  speller_write(speller, speller_number, right, BINDS_TIGHT);
  return guarded ? BINDS_CONDITIONAL : BINDS_PRODUCT;
}

// Of a term that linear_form leaves whole.
static Binding write_primary(Speller *speller, Term term) {
  TermNode node = *term_node(speller->terms, term);
  switch (node.op) {
  case TERM_SLOT:
    return write_slot(speller, term);
  case TERM_LOAD:
    return write_load(speller, term);
  case TERM_LOOK_UP:
    return write_look_up(speller, node);
  case TERM_MIN:
  case TERM_MAX:
    return write_extremum(speller, node);
  case TERM_MULTIPLY:
  case TERM_DIVIDE:
  case TERM_REMAINDER:
    return write_product(speller, node);
  case TERM_IF:
    return speller_conditional(speller, speller_number, node.operands[0], node.operands[1],
                               node.operands[2]);
  default:
    return write_indicator(speller, term);
  }
}

// Appends the multiples whose factors have this sign, without it, and returns how many there are.
static size_t write_multiples(Speller *speller, const LinearForm *form, int sign, const char *first,
                              const char *later) {
  size_t count = 0;
  for (size_t i = 0; i < form->multiples.count && !speller->failed; i++) {
    Multiple multiple = form->multiples.items[i];
    int64_t factor = multiple.factor * sign;
    if (factor < 0)
      continue;
    const char *lead = count++ ? later : first;
    g_string_append(speller->out, lead);
    if (factor > 1)
      g_string_append_printf(speller->out, "%" PRId64 " * ", factor);
    speller_write(speller, write_primary, multiple.term,
                  factor > 1 || *lead == '-' ? BINDS_TIGHT : BINDS_PRODUCT);
  }
  return count;
}

static void write_offset(GString *out, int64_t offset, bool alone) {
  if (alone)
    g_string_append_printf(out, "%" PRId64, offset);
  else if (offset)
    g_string_append_printf(out, " %c %" PRId64, offset < 0 ? '-' : '+', ABS(offset));
}

static size_t count_positive(const LinearForm *form) {
  size_t count = 0;
  for (size_t i = 0; i < form->multiples.count; i++)
    count += form->multiples.items[i].factor > 0;
  return count;
}

static Binding write_sum(Speller *speller, const LinearForm *form) {
  size_t count = form->multiples.count;
  if (count == 1 && form->multiples.items[0].factor == 1 && !form->constant)
    return write_primary(speller, form->multiples.items[0].term);
  bool positive = write_multiples(speller, form, 1, "", " + ") > 0;
  bool constant_leads = !positive && (form->constant > 0 || !count);
  if (constant_leads)
    write_offset(speller->out, form->constant, true);
  write_multiples(speller, form, -1, positive || constant_leads ? " - " : "-", " - ");
  if (!constant_leads)
    write_offset(speller->out, form->constant, false);
  return !count ? BINDS_TIGHT : count == 1 && !form->constant ? BINDS_PRODUCT : BINDS_SUM;
}

Binding speller_number(Speller *speller, Term term) {
  LinearForm form;
  speller->failed |= !linear_form(speller->terms, term, TERM_FALSE, &form);
  Binding binding = speller->failed ? BINDS_TIGHT : write_sum(speller, &form);
  vector_free(speller->model->budget, &form.multiples);
  return binding;
}

// Writes `form sign 0` if it compares an enum with one of its values or with another of its type.
static bool write_enum_comparison(Speller *speller, const LinearForm *form, const char *sign) {
  size_t count = form->multiples.count;
  const Multiple *items = form->multiples.items;
  if (count < 1 || count > 2)
    return false;
  const Multiple *left = &items[items[0].factor < 0];
  const Multiple *right = &items[items[0].factor > 0];
  const Shape *shape = left->factor == 1 ? speller_variable_shape(speller, left->term) : NULL;
  if (!shape || shape->kind != SHAPE_ENUM)
    return false;
  if (count == 1 ? !range_has(shape->range, -form->constant)
                 : form->constant || right->factor != -1 ||
                       speller_variable_shape(speller, right->term) != shape)
    return false;
  speller_write(speller, speller_variable, left->term, BINDS_SUM);
  g_string_append(speller->out, sign);
  if (count == 1)
    literal_append(speller->out, speller->model, shape, -form->constant);
  else
    speller_write(speller, speller_variable, right->term, BINDS_SUM);
  return true;
}

// Makes `form < 0` or `form >= 0` read well, and returns the sign that then stands before the 0.
static const char *arrange_order(LinearForm *form, bool negated) {
  size_t positive = count_positive(form);
  bool two_sided = positive && positive < form->multiples.count;
  if (negated && !two_sided && positive)
    return " >= ";
  if (negated)
    linear_negate(form);
  else if (form->constant == INT64_MAX)
    return " < ";
  else
    form->constant++;

  // Now it says `form <= 0`.
  if (!count_positive(form)) {
    linear_negate(form);
    return " >= ";
  }
  if (!two_sided || form->constant < 1)
    return " <= ";
  form->constant--;
  return " < ";
}

Binding speller_comparison(Speller *speller, TermOp op, Term left, Term right, bool negated) {
  LinearForm form;
  speller->failed |= !linear_form(speller->terms, left, right, &form);
  if (op == TERM_EQUAL && form.multiples.count && form.multiples.items[0].factor < 0)
    linear_negate(&form);
  const char *sign = op == TERM_LESS ? arrange_order(&form, negated) : negated ? " != " : " == ";
  if (!speller->failed &&
      (!count_positive(&form) || !write_enum_comparison(speller, &form, sign))) {
    if (!write_multiples(speller, &form, 1, "", " + "))
      g_string_append_c(speller->out, '0');
    g_string_append(speller->out, sign);
    write_offset(speller->out, -form.constant, !write_multiples(speller, &form, -1, "", " + "));
  }
  vector_free(speller->model->budget, &form.multiples);
  return BINDS_COMPARISON;
}
