#include "technique/distance.h"

#include "model/cone.h"

// Of one member of the cone, by the truth value that it is to take.
typedef struct Remoteness {
  bool wanted[2];
  Term distance[2];
} Remoteness;

static void pass_wants_down(const Cone *cone, Remoteness *members) {
  for (size_t i = cone->order.count; i-- > 0;) {
    const TermNode *node = term_node(cone->terms, cone->order.items[i]);
    for (unsigned k = 0; term_op_is_connective(node->op) && k < node->arity; k++)
      for (int value = 0; value <= 1; value++)
        members[cone_position(cone, node->operands[k])].wanted[value ^ (node->op == TERM_NOT)] |=
            members[i].wanted[value];
  }
}

static Term comparison_distance(Terms *terms, TermNode node, bool value) {
  Term left = node.operands[!value];
  Term right = node.operands[value];
  Term excess = term_binary(terms, TERM_SUBTRACT, left, right);
  if (node.op == TERM_EQUAL)
    return term_binary(terms, TERM_MAX, excess, term_binary(terms, TERM_SUBTRACT, right, left));
  return term_binary(terms, TERM_MAX,
                     term_binary(terms, TERM_ADD, excess, term_constant(terms, value)),
                     term_constant(terms, 0));
}

static Term member_distance(Terms *terms, const Cone *cone, const Remoteness *members, Term term,
                            bool value) {
  TermNode node = *term_node(terms, term);
  if (node.op == TERM_LESS || (node.op == TERM_EQUAL && value))
    return comparison_distance(terms, node, value);
  if (!term_op_is_connective(node.op))
    return value ? term_not(terms, term) : term;
  const Remoteness *left = &members[cone_position(cone, node.operands[0])];
  if (node.op == TERM_NOT)
    return left->distance[!value];
  return term_binary(terms, (node.op == TERM_AND) == value ? TERM_ADD : TERM_MIN,
                     left->distance[value],
                     members[cone_position(cone, node.operands[1])].distance[value]);
}

Term distance_to(Terms *terms, Term condition) {
  Budget *budget = terms_budget(terms);
  Cone cone = {.terms = terms};
  Remoteness *members =
      cone_add(&cone, condition) ? budget_alloc(budget, cone.order.count, sizeof *members) : NULL;
  Term distance = TERM_FALSE;
  if (members) {
    Remoteness *root = &members[cone_position(&cone, condition)];
    root->wanted[true] = true;
    pass_wants_down(&cone, members);
    for (size_t i = 0; i < cone.order.count; i++)
      for (int value = 0; value <= 1; value++)
        if (members[i].wanted[value])
          members[i].distance[value] =
              member_distance(terms, &cone, members, cone.order.items[i], value);
    distance = root->distance[true];
  }
  budget_free(budget, members);
  cone_clear(&cone);
  return distance;
}
