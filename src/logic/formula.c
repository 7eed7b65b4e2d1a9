#include "logic/formula.h"

#include "base/arena.h"
#include "base/hash.h"
#include "base/vector.h"

#include <assert.h>
#include <string.h>

struct Formulas {
  Budget *budget;
  Arena texts;
  VECTOR(FormulaNode) nodes;
  Formula *table; // open addressing, at most half full; the constants are not in it, so 0 is free
  size_t table_size;
};

Formulas *formulas_new(Budget *budget) {
  Formulas *formulas = budget_alloc(budget, 1, sizeof *formulas);
  if (!formulas)
    return NULL;
  *formulas = (Formulas){.budget = budget, .texts = {.budget = budget}};
  for (Operator op = OP_FALSE; op <= OP_TRUE; op++)
    if (!vector_push(budget, &formulas->nodes,
                     (FormulaNode){.op = op, .propositional = true, .ctl = true})) {
      formulas_free(formulas);
      return NULL;
    }
  return formulas;
}

void formulas_free(Formulas *formulas) {
  if (!formulas)
    return;
  arena_clear(&formulas->texts);
  vector_free(formulas->budget, &formulas->nodes);
  budget_free(formulas->budget, formulas->table);
  budget_free(formulas->budget, formulas);
}

uint32_t formulas_count(const Formulas *formulas) {
  return (uint32_t)formulas->nodes.count;
}

const FormulaNode *formula_node(const Formulas *formulas, Formula formula) {
  assert(formula < formulas->nodes.count);
  return &formulas->nodes.items[formula];
}

static size_t hash_node(const FormulaNode *node) {
  uint64_t hash = hash_mix(hash_mix(0, node->left), (uint64_t)node->op << 32 | node->right);
  return node->text ? hash_mix(hash, g_str_hash(node->text)) : hash;
}

// Where the node is, or else where it belongs.
static Formula *find_entry(const Formulas *formulas, const FormulaNode *node) {
  for (size_t at = hash_node(node);; at++) {
    Formula *entry = &formulas->table[at & (formulas->table_size - 1)];
    const FormulaNode *other = &formulas->nodes.items[*entry];
    if (!*entry || (other->op == node->op && other->left == node->left &&
                    other->right == node->right && g_strcmp0(other->text, node->text) == 0))
      return entry;
  }
}

static bool grow_table(Formulas *formulas) {
  size_t size = MAX(64, 2 * formulas->table_size);
  Formula *table = budget_alloc(formulas->budget, size, sizeof *table);
  if (!table)
    return false;
  budget_free(formulas->budget, formulas->table);
  formulas->table = table;
  formulas->table_size = size;
  for (Formula formula = FORMULA_TRUE + 1; formula < formulas->nodes.count; formula++)
    *find_entry(formulas, &formulas->nodes.items[formula]) = formula;
  return true;
}

static Formula refused(const Formulas *formulas) {
  budget_spoil(formulas->budget);
  return FORMULA_FALSE;
}

static Formula intern(Formulas *formulas, FormulaNode node) {
  if (2 * formulas->nodes.count >= formulas->table_size && !grow_table(formulas))
    return refused(formulas);
  Formula *entry = find_entry(formulas, &node);
  if (*entry)
    return *entry;
  if (node.text) {
    node.text = arena_strndup(&formulas->texts, node.text, strlen(node.text));
    if (!node.text)
      return refused(formulas);
  }
  if (!vector_push(formulas->budget, &formulas->nodes, node))
    return refused(formulas);
  *entry = formulas_count(formulas) - 1;
  return *entry;
}

Formula formula_leaf(Formulas *formulas, Operator op, uint32_t key, const char *text) {
  assert((op == OP_ATOM || op == OP_FIRES) && text);
  return intern(formulas, (FormulaNode){.op = op,
                                        .left = key,
                                        .text = text,
                                        .propositional = op == OP_ATOM,
                                        .needs_path = op == OP_FIRES,
                                        .ctl = op == OP_ATOM,
                                        .has_fires = op == OP_FIRES});
}

// Whether an A or E in front makes this a CTL formula.
static bool completes_ctl(const Formulas *formulas, const FormulaNode *path) {
  if (!operator_is_temporal(path->op))
    return path->ctl;
  return formula_node(formulas, path->left)->ctl && formula_node(formulas, path->right)->ctl;
}

// A unary operator's `right` is FORMULA_FALSE, which changes none of the attributes.
static Formula compound(Formulas *formulas, Operator op, Formula left, Formula right) {
  const FormulaNode *a = formula_node(formulas, left);
  const FormulaNode *b = formula_node(formulas, right);
  FormulaNode node = {.op = op, .left = left, .right = right};
  node.quantified = a->quantified || b->quantified;
  node.has_fires = a->has_fires || b->has_fires;
  if (operator_is_quantifier(op)) {
    node.quantified = true;
    node.ctl = completes_ctl(formulas, a);
  } else if (operator_is_temporal(op)) {
    node.needs_path = true;
  } else {
    node.propositional = a->propositional && b->propositional;
    node.needs_path = a->needs_path || b->needs_path;
    node.ctl = a->ctl && b->ctl;
  }
  return intern(formulas, node);
}

Formula formula_unary(Formulas *formulas, Operator op, Formula operand) {
  assert(operator_arity(op) == 1);
  return compound(formulas, op, operand, FORMULA_FALSE);
}

Formula formula_binary(Formulas *formulas, Operator op, Formula left, Formula right) {
  assert(operator_arity(op) == 2);
  return compound(formulas, op, left, right);
}

Formula formula_join(Formulas *formulas, Operator op, const Formula *operands, size_t count) {
  assert(op == OP_AND || op == OP_OR);
  if (count == 0)
    return op == OP_AND ? FORMULA_TRUE : FORMULA_FALSE;
  if (count == 1)
    return operands[0];
  size_t half = (count + 1) / 2;
  Formula left = formula_join(formulas, op, operands, half);
  Formula right = formula_join(formulas, op, operands + half, count - half);
  return formula_binary(formulas, op, left, right);
}

Logic formula_logic(const Formulas *formulas, Formula formula) {
  const FormulaNode *node = formula_node(formulas, formula);
  if (node->ctl)
    return LOGIC_CTL;
  return node->quantified ? LOGIC_CTL_STAR : LOGIC_LTL;
}
