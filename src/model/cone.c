#include "model/cone.h"

bool cone_add_leaf(Cone *cone, Term term) {
  Budget *budget = terms_budget(cone->terms);
  if (cone_has(cone, term))
    return true;
  if (!vector_reserve(budget, &cone->pages, terms_count(cone->terms) / CONE_PAGE + 1))
    return false;
  uint32_t *end = &cone->pages.items[term / CONE_PAGE];
  if (!*end) {
    if (!vector_reserve(budget, &cone->positions, cone->positions.count + CONE_PAGE))
      return false;
    cone->positions.count += CONE_PAGE;
    *end = (uint32_t)cone->positions.count;
  }
  cone->positions.items[*end - CONE_PAGE + term % CONE_PAGE] = (uint32_t)cone->order.count;
  return vector_push(budget, &cone->order, term);
}

bool cone_add(Cone *cone, Term term) {
  cone->stack.count = 0;
  if (cone_has(cone, term))
    return true;
  for (;;) {
    const TermNode *node = term_node(cone->terms, term);
    unsigned missing = 0;
    while (missing < node->arity && cone_has(cone, node->operands[missing]))
      missing++;
    if (missing < node->arity) {
      if (!vector_push(terms_budget(cone->terms), &cone->stack, term))
        return false;
      term = node->operands[missing];
      continue;
    }
    if (!cone_add_leaf(cone, term))
      return false;
    if (!cone->stack.count)
      return true;
    term = cone->stack.items[--cone->stack.count];
  }
}

bool cone_add_update(Cone *cone, const Update *update) {
  return cone_add(cone, update->value) &&
         (!update->indexed || (cone_add(cone, update->index) && cone_add(cone, update->condition)));
}

bool cone_slots(const Cone *cone, size_t first, IndexVector *slots) {
  bool ok = true;
  for (size_t i = first; ok && i < cone->order.count; i++) {
    const TermNode *node = term_node(cone->terms, cone->order.items[i]);
    if (node->op == TERM_SLOT)
      ok = vector_push(terms_budget(cone->terms), slots, node->detail);
    else if (node->op == TERM_LOAD)
      ok = terms_list_slots(cone->terms, node->detail, slots);
  }
  return ok;
}

void cone_clear(Cone *cone) {
  Budget *budget = terms_budget(cone->terms);
  vector_free(budget, &cone->order);
  vector_free(budget, &cone->pages);
  vector_free(budget, &cone->positions);
  vector_free(budget, &cone->stack);
}
