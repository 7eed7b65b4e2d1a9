// Re-runs what `explore` saves of a net: a pump, and the runs that put it outside a class.
#include "cover/rules.h"
#include "rerun/pieces.h"

static char *check_repetition(Rerun *rerun, Rules *rules, const Trace *trace, uint32_t from,
                              const int64_t *before) {
  const int64_t *after = stepper_state(rerun->retracer.stepper);
  if (!rules_exceeds(rules, after, before))
    return g_strdup("its steps do not add to the marking that they start from");
  for (uint32_t i = from; i < trace->length; i++) {
    uint32_t action = trace->actions[i];
    if (action != NO_ACTION && rules_hinders(rules, &rules->items[action], after, before))
      return rerun_at_step(rerun, i + 1,
                           g_strdup_printf("%s may be stopped by the added tokens, or lose them",
                                           rerun->model->actions.items[action].name));
  }
  return NULL;
}

char *rerun_pump(Rerun *rerun, json_t *saved) {
  Trace trace;
  char *problem = rerun_trace(rerun, saved_get(saved, "trace"), true, &trace);
  if (problem)
    return problem;
  int64_t *before = rerun_allocate(rerun, model_slot_count(rerun->model), sizeof *before, &problem);
  if (!before)
    return problem;
  uint32_t from = (uint32_t)json_integer_value(saved_get(saved, "from"));
  const json_t *step = json_array_get(saved_get(saved_get(saved, "trace"), "steps"), from);
  if ((problem = state_read(&rerun->retracer.reader, saved_get(step, "state"), before)))
    return problem;
  Rules *rules = rules_new(rerun->model);
  problem = rules ? check_repetition(rerun, rules, &trace, from, before)
                  : g_strdup("the net is too large to examine");
  rules_free(rules);
  return problem;
}

// That a transition is dead or a marking out of reach from there on, only a search can show.
char *rerun_class(Rerun *rerun, json_t *saved) {
  Trace trace;
  char *problem = rerun_trace(rerun, saved_get(saved, "trace"), true, &trace);
  if (problem)
    return problem;
  if (g_str_equal(rerun->piece->name, "deadlock_free"))
    return rerun_check_deadlock(rerun);
  if (!g_str_equal(rerun->piece->name, "safe")) {
    rerun->piece->unchecked++;
    return NULL;
  }
  for (uint32_t p = 0; p < model_slot_count(rerun->model); p++)
    if (stepper_state(rerun->retracer.stepper)[p] > 1)
      return NULL;
  return g_strdup("no place has two tokens in its last marking");
}
