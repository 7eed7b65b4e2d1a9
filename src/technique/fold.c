// The rules for nested CTL operators are those of Bønneland, Dyhr, Jensen, Johannsen and Srba,
// "Simplification of CTL formulae for efficient model checking of Petri nets", 2018.
#include "technique/fold.h"

#include <string.h>

void folder_clear(Folder *folder) {
  vector_free(folder->model->budget, &folder->folded);
  vector_free(folder->model->budget, &folder->bounds);
}

void folder_forget(Folder *folder) {
  if (folder->folded.items)
    memset(folder->folded.items, 0, folder->folded.capacity * sizeof *folder->folded.items);
}

static FormulaNode node_of(const Folder *folder, Formula formula) {
  return *formula_node(folder->model->formulas, formula);
}

static bool is_constant(Formula formula) {
  return formula <= FORMULA_TRUE;
}

static Formula atom(Folder *folder, Term term) {
  return term <= TERM_TRUE ? term : formula_leaf(folder->model->formulas, OP_ATOM, term, "p");
}

static Formula fold_connective(Folder *folder, Operator op, Formula left, Formula right) {
  Formula neutral = op == OP_AND;
  if (is_constant(left) || is_constant(right) || left == right)
    return left == neutral ? right : right == neutral || left == right ? left : !neutral;
  FormulaNode first = node_of(folder, left);
  FormulaNode second = node_of(folder, right);
  if (first.op == OP_ATOM && second.op == OP_ATOM)
    return atom(folder, term_binary(folder->model->terms, op == OP_AND ? TERM_AND : TERM_OR,
                                    first.left, second.left));
  return second.op == OP_ATOM ? formula_binary(folder->model->formulas, op, right, left)
                              : formula_binary(folder->model->formulas, op, left, right);
}

static Formula temporal(Folder *folder, Operator op, Formula operand) {
  FormulaNode node = node_of(folder, operand);
  Operator dual = op == OP_ALWAYS ? OP_EVENTUALLY : OP_ALWAYS;
  if (is_constant(operand))
    return operand;
  if (op == OP_NEXT)
    return formula_unary(folder->model->formulas, op, operand);
  if (node.op == op || (node.op == dual && node_of(folder, node.left).op == op))
    return operand;
  if (node.op == (op == OP_EVENTUALLY ? OP_UNTIL : OP_RELEASE))
    return temporal(folder, op, node.right);
  return formula_unary(folder->model->formulas, op, operand);
}

// OP_UNTIL or OP_RELEASE.
static Formula until(Folder *folder, Operator op, Formula left, Formula right) {
  Operator unary = op == OP_UNTIL ? OP_EVENTUALLY : OP_ALWAYS;
  if (is_constant(right) || left == right || node_of(folder, right).op == unary)
    return right;
  if (is_constant(left))
    return left == (op == OP_UNTIL) ? temporal(folder, unary, right) : right;
  return formula_binary(folder->model->formulas, op, left, right);
}

// Of `Q F goal` or `Q (p U goal)`, and dually of G and R: the last operand. Else the formula
// itself.
static Formula goal_of(const Folder *folder, Formula path, Operator unary) {
  FormulaNode node = node_of(folder, path);
  if (node.op == unary)
    return node.left;
  return node.op == (unary == OP_EVENTUALLY ? OP_UNTIL : OP_RELEASE) ? node.right : path;
}

static Formula fold_quantifier(Folder *folder, Operator op, Formula path);

// For `Q (p U Q' (q U goal))` and its duals. `wide` is the quantifier that takes in the other: E
// beside F, and A beside G.
static Formula absorb(Folder *folder, Operator op, Formula path, Operator unary) {
  Operator wide = unary == OP_EVENTUALLY ? OP_EXISTS : OP_ALL;
  Formula goal = goal_of(folder, path, unary);
  FormulaNode inner = node_of(folder, goal);
  if (goal == path || !operator_is_quantifier(inner.op))
    return path;
  if (node_of(folder, inner.left).op == unary && (inner.op == wide || op == inner.op))
    return goal;
  Formula last = goal_of(folder, inner.left, unary);
  if (last == inner.left || node_of(folder, path).op != unary || (op != wide && op != inner.op) ||
      node_of(folder, last).needs_path || !ctl_has_quest(folder->model->formulas, goal))
    return path;
  return fold_quantifier(folder, op, temporal(folder, unary, last));
}

// Whether the quantifier goes onto each operand of the connective: always if it suits it, as A
// does `&&`, and otherwise if one operand is the same on all paths.
static bool distributes(const Folder *folder, Operator op, FormulaNode node) {
  return (node.op == OP_AND || node.op == OP_OR) &&
         ((node.op == OP_AND) == (op == OP_ALL) || !node_of(folder, node.left).needs_path ||
          !node_of(folder, node.right).needs_path);
}

static Formula fold_quantifier(Folder *folder, Operator op, Formula path) {
  FormulaNode node = node_of(folder, path);
  if (!node.needs_path)
    return path;
  if (distributes(folder, op, node)) {
    Formula left = fold_quantifier(folder, op, node.left);
    return fold_connective(folder, node.op, left, fold_quantifier(folder, op, node.right));
  }
  Formula absorbed = absorb(folder, op, path, OP_EVENTUALLY);
  absorbed = absorbed == path ? absorb(folder, op, path, OP_ALWAYS) : absorbed;
  return absorbed == path ? formula_unary(folder->model->formulas, op, path) : absorbed;
}

static Term bound_of(Folder *folder, FormulaNode node, bool needed) {
  Terms *terms = folder->model->terms;
  switch (node.op) {
  case OP_FALSE:
  case OP_TRUE:
    return node.op == OP_TRUE;
  case OP_ATOM:
    return node.left;
  case OP_ALL:
  case OP_EXISTS:
    return fold_bound(folder, node.left, needed);
  case OP_EVENTUALLY:
  case OP_ALWAYS:
    return needed == (node.op == OP_ALWAYS) ? fold_bound(folder, node.left, needed) : needed;
  case OP_UNTIL:
  case OP_RELEASE:
  case OP_AND:
  case OP_OR:
    break;
  default:
    return needed;
  }
  Term right = fold_bound(folder, node.right, needed);
  if (node.op == (needed ? OP_RELEASE : OP_UNTIL))
    return right;
  return term_binary(terms, node.op == OP_AND || node.op == OP_RELEASE ? TERM_AND : TERM_OR,
                     fold_bound(folder, node.left, needed), right);
}

Term fold_bound(Folder *folder, Formula formula, bool needed) {
  size_t at = 2 * (size_t)formula + needed;
  if (!vector_reserve(folder->model->budget, &folder->bounds, at + 1))
    return needed;
  if (!folder->bounds.items[at]) {
    Term bound = bound_of(folder, node_of(folder, formula), needed);
    folder->bounds.items[at] = bound + 1;
  }
  return folder->bounds.items[at] - 1;
}

static bool is_impossible(const Folder *folder, Term condition) {
  return condition == TERM_FALSE || (condition != TERM_TRUE && folder->impossible &&
                                     folder->impossible(folder->context, condition));
}

static Formula settle(Folder *folder, Formula formula) {
  if (is_impossible(folder, fold_bound(folder, formula, true)))
    return FORMULA_FALSE;
  Term enough = fold_bound(folder, formula, false);
  return is_impossible(folder, term_not(folder->model->terms, enough)) ? FORMULA_TRUE : formula;
}

static Formula fold(Folder *folder, Formula formula, bool value) {
  return fold_literal(folder, (Literal){formula, value});
}

// `left && right`, or its negation.
static Formula fold_both(Folder *folder, Literal left, Literal right, bool value) {
  Formula first = fold(folder, left.formula, left.value == value);
  if (first == !value)
    return first;
  return fold_connective(folder, value ? OP_AND : OP_OR, first,
                         fold(folder, right.formula, right.value == value));
}

static Formula fold_binary(Folder *folder, FormulaNode node, bool value) {
  Literal left = {node.left, true};
  Literal right = {node.right, true};
  if (node.op == OP_AND)
    return fold_both(folder, left, right, value);
  if (node.op == OP_OR || node.op == OP_IMPLIES)
    return fold_both(folder, (Literal){node.left, node.op == OP_IMPLIES}, literal_not(right),
                     !value);
  if (node.op == OP_IFF) {
    right.value = value;
    Formula both = fold_both(folder, left, right, true);
    return fold_connective(folder, OP_OR, both,
                           fold_both(folder, literal_not(left), literal_not(right), true));
  }
  Formula last = settle(folder, fold(folder, node.right, value));
  if (is_constant(last) && node.op != OP_WEAK_UNTIL)
    return last;
  Formula first = settle(folder, fold(folder, node.left, value));
  if (node.op != OP_WEAK_UNTIL)
    return until(folder, (node.op == OP_UNTIL) == value ? OP_UNTIL : OP_RELEASE, first, last);
  return until(folder, value ? OP_RELEASE : OP_UNTIL, last,
               fold_connective(folder, value ? OP_OR : OP_AND, first, last));
}

static Formula fold_anew(Folder *folder, Formula formula, bool value) {
  Model *model = folder->model;
  FormulaNode node = node_of(folder, formula);
  if (node.propositional) {
    Term term = model_proposition(model, formula);
    return settle(folder, atom(folder, value ? term : term_not(model->terms, term)));
  }
  if (node.op == OP_FIRES)
    return value ? formula : formula_unary(model->formulas, OP_NOT, formula);
  if (node.op == OP_NOT)
    return fold(folder, node.left, !value);
  if (operator_arity(node.op) == 2)
    return fold_binary(folder, node, value);
  Formula operand = fold(folder, node.left, value);
  if (operator_is_quantifier(node.op))
    return fold_quantifier(folder, (node.op == OP_ALL) == value ? OP_ALL : OP_EXISTS, operand);
  Operator op = (node.op == OP_ALWAYS) == value ? OP_ALWAYS : OP_EVENTUALLY;
  return temporal(folder, node.op == OP_NEXT ? OP_NEXT : op, settle(folder, operand));
}

Formula fold_literal(Folder *folder, Literal literal) {
  size_t at = 2 * (size_t)literal.formula + literal.value;
  if (!vector_reserve(folder->model->budget, &folder->folded, at + 1))
    return FORMULA_FALSE;
  if (!folder->folded.items[at]) {
    Formula folded = fold_anew(folder, literal.formula, literal.value);
    folder->folded.items[at] = folded + 1;
  }
  return folder->folded.items[at] - 1;
}

Formula fold_here(Folder *folder, Formula formula, Truth (*holds)(void *context, Term atom)) {
  FormulaNode node = node_of(folder, formula);
  if (node.op == OP_ATOM) {
    Truth truth = holds(folder->context, node.left);
    return truth == TRUTH_UNKNOWN ? formula : truth == TRUTH_TRUE;
  }
  if (node.op < OP_AND || node.op == OP_NEXT)
    return formula;
  Formula left = fold_here(folder, node.left, holds);
  if (operator_is_quantifier(node.op))
    return fold_quantifier(folder, node.op, left);
  if (operator_arity(node.op) == 1)
    return left == (node.op == OP_EVENTUALLY) ? left : formula;
  Formula right = fold_here(folder, node.right, holds);
  if (node.op == OP_AND || node.op == OP_OR)
    return fold_connective(folder, node.op, left, right);
  return right == (node.op == OP_UNTIL) || left == (node.op == OP_RELEASE) ? right : formula;
}
