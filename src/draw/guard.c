#include "draw/guard.h"

unsigned guard_as_arcs(const Model *model, Term condition, Arc arcs[2]) {
  const TermNode *node = term_node(model->terms, condition);
  bool negated = node->op == TERM_NOT;
  node = negated ? term_node(model->terms, node->operands[0]) : node;
  if (node->op == TERM_SLOT) { // a place with a capacity of 1 is its own truth value
    arcs[0] = (Arc){negated ? ARC_INHIBITOR : ARC_READ, node->detail, 1};
    return 1;
  }
  if (node->op != TERM_LESS && node->op != TERM_EQUAL)
    return 0;
  bool place_first = term_node(model->terms, node->operands[0])->op == TERM_SLOT;
  const TermNode *place = term_node(model->terms, node->operands[!place_first]);
  int64_t number = 0;
  if (place->op != TERM_SLOT ||
      !term_is_constant(model->terms, node->operands[place_first], &number) || number < 0 ||
      number == INT64_MAX)
    return 0;
  if (node->op == TERM_LESS) {
    arcs[0] = (Arc){place_first == negated ? ARC_READ : ARC_INHIBITOR, place->detail,
                    number + !place_first};
    return 1;
  }
  if (negated && number)
    return 0;
  arcs[0] = (Arc){negated ? ARC_READ : ARC_INHIBITOR, place->detail, number + 1};
  arcs[1] = (Arc){ARC_READ, place->detail, number};
  return number ? 2 : 1;
}
