// Re-runs the evidence for a property: a trace to a violation, or a tree that is audited.
#include "logic/subformulas.h"
#include "rerun/pieces.h"
#include "result/audit.h"
#include "result/claim.h"

typedef struct TreeReader {
  Rerun *rerun;
  GHashTable *captions;     // the current formula's subformulas, by their text
  GHashTable *branch_texts; // from a branch to its saved formula
} TreeReader;

// *read is NULL if `saved` is.
static char *read_trace(Rerun *rerun, json_t *saved, const Trace **read) {
  char *problem = NULL;
  Trace *trace = saved ? rerun_allocate(rerun, 1, sizeof *trace, &problem) : NULL;
  *read = trace;
  return trace ? rerun_trace(rerun, saved, false, trace) : problem;
}

static char *read_offshoots(TreeReader *reader, json_t *saved, Branch *parent);

static char *read_branch(TreeReader *reader, json_t *saved, Branch *branch) {
  Rerun *rerun = reader->rerun;
  const char *text = saved_text(saved, "formula");
  const Formula *formula = g_hash_table_lookup(reader->captions, text);
  const json_t *at = saved_get(saved, "at");
  rerun->piece->branch = text;
  g_hash_table_insert(reader->branch_texts, branch, (void *)text);
  char *problem = formula ? NULL : g_strdup("that is no longer a part of the formula");
  Stretch *stretches = rerun_allocate(rerun, json_array_size(at), sizeof *stretches, &problem);
  if (!formula || !stretches)
    return problem;
  *branch = (Branch){{*formula, json_is_true(saved_get(saved, "holds"))},
                     stretches,
                     (uint32_t)json_array_size(at),
                     .from = (uint32_t)json_integer_value(saved_get(saved, "from"))};
  for (size_t i = 0; i < branch->stretch_count; i++)
    stretches[i] =
        (Stretch){(uint32_t)json_integer_value(json_array_get(json_array_get(at, i), 0)),
                  (uint32_t)json_integer_value(json_array_get(json_array_get(at, i), 1))};
  problem = read_trace(rerun, saved_get(saved, "trace"), &branch->trace);
  rerun->piece->unchecked += !branch->trace;
  return problem || !branch->trace ? problem : read_offshoots(reader, saved, branch);
}

// A continuation matters only while the model has a `fair e`.
static char *read_offshoots(TreeReader *reader, json_t *saved, Branch *parent) {
  Rerun *rerun = reader->rerun;
  const json_t *list = saved_get(saved, "branches");
  json_t *sequel = has_state_fairness(rerun->model) ? saved_get(saved, "continuation") : NULL;
  g_autofree char *cause = read_trace(rerun, sequel, &parent->sequel);
  char *problem = cause ? g_strconcat("in its fair continuation, ", cause, NULL) : NULL;
  Branch *branches = rerun_allocate(rerun, json_array_size(list), sizeof *branches, &problem);
  parent->branches = branches;
  parent->branch_count = (uint32_t)json_array_size(list);
  for (size_t i = 0; branches && i < parent->branch_count && !problem; i++)
    problem = read_branch(reader, json_array_get(list, i), &branches[i]);
  return problem;
}

static char *rerun_tree(Rerun *rerun, const Property *property, json_t *tree, Branch *root) {
  Model *model = rerun->model;
  g_autoptr(GHashTable) captions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GHashTable) branch_texts = g_hash_table_new(NULL, NULL);
  IndexVector parts = {0};
  bool listed = !saved_get(tree, "branches") ||
                subformulas_list(model->budget, model->formulas, root->claim.formula,
                                 GRAIN_PROPOSITION, &parts);
  for (size_t i = 0; listed && i < parts.count; i++) {
    if (formula_node(model->formulas, parts.items[i])->needs_path)
      continue;
    GString *text = g_string_new(NULL);
    formula_write(model->formulas, parts.items[i], text);
    g_hash_table_insert(captions, g_string_free(text, FALSE), &parts.items[i]);
  }
  char *problem = read_offshoots(&(TreeReader){rerun, captions, branch_texts}, tree, root);
  vector_free(model->budget, &parts);
  if (problem)
    return problem;
  Flaw flaw = audit_evidence(model, rerun->retracer.stepper, property, root);
  rerun->piece->branch = flaw.problem ? g_hash_table_lookup(branch_texts, flaw.branch) : NULL;
  if (flaw.fairness)
    return g_strdup_printf("%s: it breaks `%s`", flaw.problem, flaw.fairness->text);
  return g_strdup(flaw.problem);
}

static char *check_violation(Rerun *rerun, const Property *property, bool holds) {
  if (holds || property->kind == PROPERTY_BOUND)
    return g_strdup("the property is of another kind now");
  if (!replay_has_truth(rerun->retracer.stepper, model_proposition(rerun->model, property->formula),
                        false))
    return g_strdup("its last state does not break the formula");
  return property->kind == PROPERTY_TERMINAL ? rerun_check_deadlock(rerun) : NULL;
}

char *rerun_property(Rerun *rerun, const Property *property, json_t *saved) {
  json_t *steps = saved_get(saved, "trace");
  json_t *tree = saved_get(saved, "evidence");
  bool holds = json_is_true(saved_get(saved, "holds"));
  Trace trace;
  char *problem =
      rerun_start(rerun, steps ? saved_first_state(steps) : saved_get(tree, "start"), &trace);
  if (!problem && property->subject == SUBJECT_INITIAL)
    problem = rerun_check_initial(rerun, trace.start);
  if (!problem && steps)
    problem = rerun_steps(rerun, steps, &trace);
  if (problem)
    return problem;
  if (property->kind != PROPERTY_FORMULA)
    return check_violation(rerun, property, holds || !steps);
  Branch root = {claim_of_property(rerun->model, property, holds), .trace = &trace};
  return rerun_tree(rerun, property, tree, &root);
}
