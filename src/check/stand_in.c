#include "check/stand_in.h"

// Returns where one of them would have happened.
static Term disable_errors(Model *model) {
  IndexVector errors = {0};
  for (size_t i = 0; i < model->actions.count; i++) {
    Action *action = &model->actions.items[i];
    Term error = model_any_error(model, action->errors);
    action->guard = term_and(model->terms, action->guard, term_not(model->terms, error));
    action->errors = (ErrorList){0};
    if (error != TERM_FALSE)
      (void)vector_push(model->budget, &errors, error);
  }
  Term any = term_join(model->terms, TERM_OR, errors.items, errors.count);
  vector_free(model->budget, &errors);
  return any;
}

// Or strong fairness could ask for an action that never fires, and leave a state no fair path.
static void renew_action_sets(Model *model) {
  for (size_t i = 0; i < model->action_sets.count; i++) {
    ActionSet *set = &model->action_sets.items[i];
    if (set->count)
      set->enabled = model_enabled(model, set->actions, set->count);
  }
}

static bool renew_enabling(StandIn *stand_in) {
  Model *model = stand_in->mirror.model;
  Term old = model->can_step;
  model->can_step = TERM_FALSE;
  model->can_step = model_enabled(model, NULL, 0);
  renew_action_sets(model);
  stand_in->renaming = (Mirror){.original = model, .model = model};
  IndexVector *terms = &stand_in->renaming.terms;
  if (!vector_reserve(model->budget, terms, (size_t)old + 1))
    return false;
  for (Term term = 0; term <= old; term++)
    terms->items[terms->count++] = term == old && old > TERM_TRUE ? model->can_step : term;
  return mirror_update(&stand_in->renaming);
}

bool stand_in_init(StandIn *stand_in, const Model *original, const Plan *plan, Budget *budget) {
  *stand_in = (StandIn){0};
  if (!mirror_init(&stand_in->mirror, original, budget))
    return false;
  Model *model = stand_in->mirror.model;
  if (plan->tests_fairness || !plan->needs_actions)
    model->fairness.count = 0;
  stand_in->error = disable_errors(model);
  if (stand_in->error != TERM_FALSE && !renew_enabling(stand_in))
    return false;
  for (size_t i = 0; i < plan->error_watches.count; i++)
    stand_in->error = term_or(model->terms, stand_in->error,
                              plan->watches.items[plan->error_watches.items[i].watch]);
  return budget_state(budget) == BUDGET_LEFT;
}

void stand_in_clear(StandIn *stand_in) {
  mirror_forget(&stand_in->renaming);
  mirror_clear(&stand_in->mirror);
}

Term stand_in_term(const StandIn *stand_in, Term term) {
  return stand_in->renaming.model ? stand_in->renaming.terms.items[term] : term;
}

Formula stand_in_formula(const StandIn *stand_in, Formula formula) {
  return stand_in->renaming.model ? stand_in->renaming.formulas.items[formula] : formula;
}
