#include "lower/probe.h"

#include "lower/claim.h"
#include "lower/expression.h"
#include "lower/load.h"
#include "lower/property.h"
#include "lower/set.h"
#include "lower/text.h"
#include "model/stepper.h"

// The value in the stepper's state, as constants.
static Value settle(Lowering *lw, Value value, Stepper *stepper, Span span) {
  Term *cells = value_new_cells(lw, value.type);
  value_copy(lw, value, cells);
  StepOutcome outcome = stepper_test(stepper, hazards_keep(lw));
  for (uint32_t i = 0; outcome == STEP_DONE && i < value.type->cells; i++) {
    int64_t number = 0;
    if (!stepper_value(stepper, cells[i], &number))
      outcome = STEP_OVERFLOW;
    cells[i] = number_term(lw, number);
  }
  sema_need(&lw->sema, budget_state(lw->sema.budget) == BUDGET_LEFT);
  if (outcome == STEP_DONE)
    return value_of_cells(value.type, cells);
  g_autofree char *message = outcome == STEP_ERROR ? stepper_error_message(stepper)
                                                   : g_strdup("this value is beyond 64 bits");
  diagnostics_error(lw->sema.diagnostics,
                    outcome == STEP_ERROR ? stepper_error(stepper)->span : span, "%s", message);
  lw->sema.failed = true;
  return NO_VALUE;
}

static void evaluate(Lowering *lw, const Expr *expr, Probe *probe) {
  Value value = lower_expression(lw, expr, NULL);
  if (!value.type || !lowering_is_sound(lw))
    return;
  Stepper *stepper = lowering_stepper(lw);
  stepper_set(stepper, probe->state);
  value = settle(lw, value, stepper, expr->span);
  if (!value.type)
    return;
  value = set_ordered(lw, value);
  text_append_value(lw, sema_begin_text(&lw->sema), value);
  probe->value = sema_keep_text(&lw->sema, &lw->model->arena);
}

void probe_lower(Lowering *lw, ClaimSyntax claim, Probe *probe) {
  lowering_switch(lw, lw->root, MODE_PROPERTY, false);
  bool temporal = claim.subject || claim_is_temporal(lw, claim.formula);
  properties_lower(lw, &(Selection){.formulas = &claim, .formula_count = temporal});
  lowering_switch(lw, lw->root, MODE_PROPERTY, false);
  if (temporal && !probe->state)
    lowering_error(lw, claim.formula->span, "this must be a condition on one state");
  else if (!probe->state)
    probe->condition = lower_condition(lw, claim.formula);
  else if (!temporal)
    evaluate(lw, claim.formula, probe);
  lw->hazards.count = 0;
}
