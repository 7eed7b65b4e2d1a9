#include "check/searched.h"

#include "result/claim.h"

#include <inttypes.h>

enum { LONGEST_FORMULA = 200 };

static void add_formula(const Model *model, Formula formula, GString *out) {
  size_t start = out->len;
  formula_write(model->formulas, formula, out);
  if (g_utf8_strlen(out->str + start, -1) <= LONGEST_FORMULA)
    return;
  g_string_truncate(out, g_utf8_offset_to_pointer(out->str + start, LONGEST_FORMULA) - out->str);
  g_string_append(out, "…");
}

static void add_states(Vantage vantage, bool all, GString *out) {
  if (vantage.states == 1)
    g_string_append_printf(out, "the only reachable state %s ",
                           all ? "satisfies" : "does not satisfy");
  else if (vantage.states)
    g_string_append_printf(out, "%s of the %" PRIu64 " reachable states satisfies ",
                           all ? "each" : "none", vantage.states);
  else
    g_string_append_printf(out, "%s state reachable from %s satisfies ", all ? "every" : "no",
                           vantage.origin);
}

static void add_extent(Vantage vantage, GString *out) {
  if (vantage.states)
    g_string_append_printf(out, " (%" PRIu64 " state%s searched)", vantage.states,
                           vantage.states == 1 ? "" : "s");
}

void searched_claim(const Model *model, Literal claim, Vantage vantage, GString *out) {
  const Formulas *formulas = model->formulas;
  Literal stripped = literal_strip(formulas, claim);
  const FormulaNode *node = formula_node(formulas, stripped.formula);
  if (!claims_a_path(formulas, literal_not(stripped))) {
    add_formula(model, claim.formula, out);
    g_string_append_printf(out, " is %s in every initial state", claim.value ? "true" : "false");
  } else if (claims_reachability(formulas, literal_not(stripped)) &&
             !formula_node(formulas, formula_node(formulas, node->left)->left)->needs_path) {
    g_string_append(out,
                    has_state_fairness(model) ? "leaving aside those with no fair path, " : "");
    add_states(vantage, stripped.value, out);
    add_formula(model, formula_node(formulas, node->left)->left, out);
  } else {
    g_string_append_printf(out, "%s %spath from %s satisfies ", stripped.value ? "every" : "no",
                           model->fairness.count ? "fair " : "", vantage.origin);
    add_formula(model, node->left, out);
    add_extent(vantage, out);
  }
}

void searched_states(const Model *model, const Property *property, Vantage vantage, GString *out) {
  if (property->kind == PROPERTY_BOUND) {
    g_string_append(out, "no reachable state has a greater value");
    add_extent(vantage, out);
  } else if (property->kind == PROPERTY_TERMINAL) {
    g_string_append(out, "every reachable deadlock satisfies ");
    add_formula(model, property->formula, out);
    add_extent(vantage, out);
  } else {
    add_states(vantage, true, out);
    add_formula(model, property->formula, out);
  }
}
