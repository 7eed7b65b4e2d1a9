// Substitution of terms for slots.
#include "model/cone.h"

// A search tree over the replaced slots, whose outermost branches do the clamping.
static Term select_slot(Terms *terms, Term index, const int64_t *slots, uint32_t from, uint32_t to,
                        const Term *replacements) {
  if (to - from == 1)
    return replacements[slots[from]];
  uint32_t middle = from + (to - from) / 2;
  Term below = term_binary(terms, TERM_LESS, index, term_constant(terms, middle));
  Term left =
      below == TERM_FALSE ? 0 : select_slot(terms, index, slots, from, middle, replacements);
  Term right = below == TERM_TRUE ? 0 : select_slot(terms, index, slots, middle, to, replacements);
  return term_if(terms, below, left, right);
}

// A number that can only be 0 or 1 serves as a truth value, but what replaces it may have a wider
// range, as `x - 1` has.
static Term as_truth(Terms *terms, Term image) {
  return range_covers(RANGE_BOOL, term_range(terms, image))
             ? image
             : term_binary(terms, TERM_LESS, TERM_FALSE, image);
}

static Term rebuild(Terms *terms, Term term, const Term *operands, const Term *replacements) {
  TermNode node = *term_node(terms, term);
  switch (node.op) {
  case TERM_CONSTANT:
    return term;
  case TERM_SLOT:
    return replacements[node.detail];
  case TERM_NOT:
    return term_not(terms, as_truth(terms, operands[0]));
  case TERM_AND:
  case TERM_OR: {
    Term left = as_truth(terms, operands[0]);
    return term_binary(terms, node.op, left, as_truth(terms, operands[1]));
  }
  case TERM_IF:
    return term_if(terms, as_truth(terms, operands[0]), operands[1], operands[2]);
  case TERM_LOOK_UP:
    return term_indexed(terms, TERM_LOOK_UP, node.detail, operands[0]);
  case TERM_LOAD: {
    List slots = terms_list(terms, node.detail);
    return select_slot(terms, operands[0], slots.items, 0, slots.count, replacements);
  }
  default:
    return term_binary(terms, node.op, operands[0], operands[1]);
  }
}

Term term_substitute(Terms *terms, Term term, const Term *replacements) {
  Cone cone = {.terms = terms};
  Term result = TERM_FALSE;
  Term *images = cone_add(&cone, term)
                     ? budget_alloc(terms_budget(terms), cone.order.count, sizeof *images)
                     : NULL;
  if (!images)
    budget_spoil(terms_budget(terms));
  for (size_t i = 0; images && i < cone.order.count; i++) {
    const TermNode *node = term_node(terms, cone.order.items[i]);
    Term operands[3] = {0};
    for (unsigned k = 0; k < node->arity; k++)
      operands[k] = images[cone_position(&cone, node->operands[k])];
    result = images[i] = rebuild(terms, cone.order.items[i], operands, replacements);
  }
  budget_free(terms_budget(terms), images);
  cone_clear(&cone);
  return range_covers(RANGE_BOOL, term_range(terms, term)) ? as_truth(terms, result) : result;
}
