#include "model/failing.h"

#include "model/cone.h"

// A negation may have cancelled out, and a constant reads nothing.
static bool reads(const Cone *cone, Term guard) {
  const TermNode *node = term_node(cone->terms, guard);
  return node->op != TERM_CONSTANT &&
         cone_has(cone, node->op == TERM_NOT ? node->operands[0] : guard);
}

Term failing_excluded(Model *model, Term condition) {
  Terms *terms = model->terms;
  Cone cone = {.terms = terms};
  bool known = cone_add(&cone, condition);
  bool reads_all = known && reads(&cone, model->can_step);
  for (size_t i = 0; known && i < model->actions.count; i++) {
    const Action *action = &model->actions.items[i];
    if (action->errors.count && (reads_all || reads(&cone, action->guard)))
      condition =
          term_and(terms, condition, term_not(terms, model_any_error(model, action->errors)));
  }
  cone_clear(&cone);
  return condition;
}

bool failing_concerns(const Model *model, const Action *action, Term condition) {
  Cone cone = {.terms = model->terms};
  bool concerns =
      cone_add(&cone, condition) && (reads(&cone, model->can_step) || reads(&cone, action->guard));
  cone_clear(&cone);
  return concerns;
}
