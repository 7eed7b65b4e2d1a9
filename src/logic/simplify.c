// The rules are those of Etessami and Holzmann (2000), Somenzi and Bloem (2000) and Babiak et al.
// (2012). Only AND, X, U and W have any: OR, R and M are their negations.
#include "logic/simplify.h"

#include "logic/subformulas.h"

#include <stdlib.h>

// Longer conjunctions are not searched for pairs of which one implies the other.
enum { MAX_COMPARED = 32 };

// What recurses on a Normal may count on about this depth.
enum { MAX_DEPTH = 4000 };

static Normal conjoin(Normals *normals, IndexVector *operands);
static Normal until(Normals *normals, Normal left, Normal right);

static bool stopped(const Normals *normals) {
  return budget_state(normals->budget) != BUDGET_LEFT;
}

// A refusal shows in the budget.
static void add(Normals *normals, IndexVector *list, Normal formula) {
  (void)vector_push(normals->budget, list, formula);
}

static Normal both(Normals *normals, Normal a, Normal b) {
  IndexVector operands = {0};
  add(normals, &operands, a);
  add(normals, &operands, b);
  return conjoin(normals, &operands);
}

static Normal either(Normals *normals, Normal a, Normal b) {
  return normal_not(both(normals, normal_not(a), normal_not(b)));
}

static Normal release(Normals *normals, Normal left, Normal right) {
  return normal_not(until(normals, normal_not(left), normal_not(right)));
}

static Normal eventually(Normals *normals, Normal operand) {
  return until(normals, NORMAL_TRUE, operand);
}

Normal simplify_always(Normals *normals, Normal operand) {
  return release(normals, NORMAL_FALSE, operand);
}

static Normal next(Normals *normals, Normal operand) {
  if (normal_is_suspendable(normals, operand))
    return operand;
  Normal positive = operand & ~1U;
  return normal_node(normals, NORMAL_NEXT, &positive, 1) ^ operand % 2;
}

// ---- Conjunctions ----

// Conjuncts with the same context become one, round the conjunction of what differs.
typedef enum {
  CONTEXT_NONE,
  CONTEXT_NEXT,        // X _
  CONTEXT_RELEASE,     // shared R _, and so G _
  CONTEXT_UNTIL,       // _ U shared
  CONTEXT_PERSISTENCE, // F _, of a universal formula
} Context;

typedef struct Conjunct {
  Context context;
  Normal shared, inner, whole;
} Conjunct;

static Conjunct take_apart(const Normals *normals, Normal formula) {
  NormalKind kind = normal_kind(normals, formula);
  if (kind == NORMAL_NEXT)
    return (Conjunct){CONTEXT_NEXT, 0, normal_operand(normals, formula, 0), formula};
  if (kind != NORMAL_RELEASE && kind != NORMAL_UNTIL)
    return (Conjunct){CONTEXT_NONE, formula, formula, formula};
  Normal left = normal_operand(normals, formula, 0);
  Normal right = normal_operand(normals, formula, 1);
  if (kind == NORMAL_RELEASE)
    return (Conjunct){CONTEXT_RELEASE, left, right, formula};
  if (left == NORMAL_TRUE && normal_is_universal(normals, right))
    return (Conjunct){CONTEXT_PERSISTENCE, 0, right, formula};
  return (Conjunct){CONTEXT_UNTIL, right, left, formula};
}

static Normal put_together(Normals *normals, Conjunct like, Normal inner) {
  switch (like.context) {
  case CONTEXT_NEXT:
    return next(normals, inner);
  case CONTEXT_RELEASE:
    return release(normals, like.shared, inner);
  case CONTEXT_UNTIL:
    return until(normals, inner, like.shared);
  default:
    return eventually(normals, inner);
  }
}

static int compare_contexts(const void *left, const void *right) {
  const Conjunct *a = left;
  const Conjunct *b = right;
  if (a->context != b->context)
    return a->context < b->context ? -1 : 1;
  return (a->shared > b->shared) - (a->shared < b->shared);
}

// Whether any were merged.
static bool merge_contexts(Normals *normals, IndexVector *operands) {
  size_t count = operands->count;
  Conjunct *conjuncts = budget_alloc(normals->budget, count, sizeof *conjuncts);
  if (!conjuncts)
    return false;
  for (size_t i = 0; i < count; i++)
    conjuncts[i] = take_apart(normals, operands->items[i]);
  qsort(conjuncts, count, sizeof *conjuncts, compare_contexts);
  operands->count = 0;
  for (size_t first = 0, end = 0; first < count; first = end) {
    while (end < count && compare_contexts(&conjuncts[first], &conjuncts[end]) == 0)
      end++;
    Normal merged = conjuncts[first].whole;
    if (end - first > 1) {
      IndexVector inners = {0};
      for (size_t i = first; i < end; i++)
        add(normals, &inners, conjuncts[i].inner);
      merged = put_together(normals, conjuncts[first], conjoin(normals, &inners));
    }
    operands->items[operands->count++] = merged;
  }
  budget_free(normals->budget, conjuncts);
  return operands->count < count;
}

static void flatten(Normals *normals, IndexVector *operands) {
  for (size_t i = operands->count; i-- > 0;) {
    Normal operand = operands->items[i];
    if (normal_kind(normals, operand) != NORMAL_AND)
      continue;
    operands->items[i] = operands->items[--operands->count];
    for (uint32_t j = 0; j < normal_arity(normals, operand); j++)
      add(normals, operands, normal_operand(normals, operand, j));
  }
  indices_sort(operands);
}

// The operands are sorted, which puts a formula beside its negation.
static bool contradictory(const Normals *normals, const IndexVector *operands) {
  const Normal *items = operands->items;
  for (size_t i = 0; i < operands->count; i++) {
    if (items[i] == NORMAL_FALSE || (i > 0 && items[i - 1] == normal_not(items[i])))
      return true;
    for (size_t j = 0; operands->count <= MAX_COMPARED && j < i; j++)
      if (normal_implies(normals, items[i], normal_not(items[j])))
        return true;
  }
  return false;
}

static void drop_implied(const Normals *normals, IndexVector *operands) {
  for (size_t i = operands->count; operands->count <= MAX_COMPARED && i-- > 0;)
    for (size_t j = 0; j < operands->count; j++)
      if (j != i && normal_implies(normals, operands->items[j], operands->items[i])) {
        operands->items[i] = operands->items[--operands->count];
        break;
      }
}

// Frees the operands.
static Normal conjoin(Normals *normals, IndexVector *operands) {
  bool possible = true;
  do {
    flatten(normals, operands);
    possible = !stopped(normals) && !contradictory(normals, operands);
    drop_implied(normals, operands);
  } while (possible && operands->count > 1 && merge_contexts(normals, operands));
  indices_sort(operands);
  Normal result = possible ? NORMAL_TRUE : NORMAL_FALSE;
  if (possible && operands->count == 1)
    result = operands->items[0];
  else if (possible && operands->count > 1)
    result = normal_node(normals, NORMAL_AND, operands->items, operands->count);
  vector_free(normals->budget, operands);
  return result;
}

// ---- Until ----

typedef bool Class(const Normals *normals, Normal formula);

// Divides an AND or an OR into two of the same kind: the operands in the class, and the rest.
// False if either would be empty.
static bool divide(Normals *normals, Normal formula, Class *class, Normal *inside, Normal *rest) {
  if (normal_kind(normals, formula) > NORMAL_OR)
    return false;
  uint32_t arity = normal_arity(normals, formula);
  uint32_t members = 0;
  for (uint32_t i = 0; i < arity; i++)
    members += class(normals, normal_operand(normals, formula, i));
  if (members == 0 || members == arity)
    return false;
  Normal sign = formula % 2;
  IndexVector sides[2] = {{0}, {0}};
  for (uint32_t i = 0; i < arity; i++) {
    Normal operand = normal_operand(normals, formula, i);
    add(normals, &sides[class(normals, operand)], operand ^ sign);
  }
  *rest = conjoin(normals, &sides[false]) ^ sign;
  *inside = conjoin(normals, &sides[true]) ^ sign;
  return true;
}

static Normal binary_node(Normals *normals, NormalKind kind, Normal left, Normal right) {
  return normal_node(normals, kind, (Normal[]){left, right}, 2);
}

static bool is_next(const Normals *normals, Normal formula) {
  return normal_kind(normals, formula) == NORMAL_NEXT;
}

// `FG body`, where a rule makes it simpler.
static bool rewrite_persistence(Normals *normals, Normal body, Normal *result) {
  Normal inside = NORMAL_TRUE;
  Normal rest = NORMAL_TRUE;
  NormalKind kind = normal_kind(normals, body);
  if (kind == NORMAL_OR && divide(normals, body, normal_is_universal, &inside, &rest))
    *result = eventually(normals, either(normals, simplify_always(normals, rest), inside));
  else if (kind == NORMAL_AND && divide(normals, body, normal_is_eventual, &inside, &rest))
    *result = both(normals, eventually(normals, simplify_always(normals, rest)),
                   simplify_always(normals, inside));
  else if (kind == NORMAL_AND && divide(normals, body, is_next, &inside, &rest) &&
           is_next(normals, inside))
    *result = eventually(
        normals, simplify_always(normals, both(normals, rest, normal_operand(normals, inside, 0))));
  else
    return false;
  return true;
}

// The operand of an F, which is not eventual.
static Normal rewrite_eventually(Normals *normals, Normal operand) {
  Normal result = NORMAL_TRUE;
  switch (normal_kind(normals, operand)) {
  case NORMAL_NEXT:
    return next(normals, eventually(normals, normal_operand(normals, operand, 0)));
  case NORMAL_UNTIL:
    return eventually(normals, normal_operand(normals, operand, 1));
  case NORMAL_STRONG_RELEASE:
    return eventually(normals, both(normals, normal_operand(normals, operand, 0),
                                    normal_operand(normals, operand, 1)));
  default:
    if (normal_is_always(normals, operand) &&
        rewrite_persistence(normals, normal_operand(normals, operand, 1), &result))
      return result;
    return binary_node(normals, NORMAL_UNTIL, NORMAL_TRUE, operand);
  }
}

static Normal until(Normals *normals, Normal left, Normal right) {
  if (stopped(normals) || normal_is_eventual(normals, right) ||
      normal_implies(normals, left, right))
    return right;
  NormalKind kind = normal_kind(normals, right);
  Normal suspended = NORMAL_TRUE;
  Normal rest = NORMAL_TRUE;
  if (divide(normals, right, normal_is_suspendable, &suspended, &rest))
    return (kind == NORMAL_AND ? both : either)(normals, until(normals, left, rest), suspended);
  if (left == NORMAL_TRUE || normal_implies(normals, normal_not(right), left))
    return rewrite_eventually(normals, right);
  if (kind == NORMAL_NEXT && is_next(normals, left))
    return next(normals, until(normals, normal_operand(normals, left, 0),
                               normal_operand(normals, right, 0)));
  if ((kind == NORMAL_UNTIL || kind == NORMAL_WEAK_UNTIL) &&
      normal_implies(normals, left, normal_operand(normals, right, 0)))
    return right;
  if (normal_kind(normals, left) == NORMAL_UNTIL && normal_operand(normals, left, 1) == right)
    return left;
  return binary_node(normals, NORMAL_UNTIL, left, right);
}

static Normal weak_until(Normals *normals, Normal left, Normal right) {
  if (right == NORMAL_FALSE)
    return simplify_always(normals, left);
  if (normal_implies(normals, left, right))
    return right;
  if (normal_implies(normals, normal_not(left), right))
    return NORMAL_TRUE;
  if (normal_is_universal(normals, left) || normal_is_eventual(normals, right))
    return either(normals, simplify_always(normals, left), right);
  return binary_node(normals, NORMAL_WEAK_UNTIL, left, right);
}

// ---- From formulas as they were written ----

static Normal apply(Normals *normals, Operator op, Normal a, Normal b) {
  switch (op) {
  case OP_NOT:
    return normal_not(a);
  case OP_AND:
    return both(normals, a, b);
  case OP_OR:
    return either(normals, a, b);
  case OP_IMPLIES:
    return either(normals, normal_not(a), b);
  case OP_IFF: {
    Normal agreed = both(normals, a, b);
    return either(normals, agreed, both(normals, normal_not(a), normal_not(b)));
  }
  case OP_NEXT:
    return next(normals, a);
  case OP_EVENTUALLY:
    return eventually(normals, a);
  case OP_ALWAYS:
    return simplify_always(normals, a);
  case OP_UNTIL:
    return until(normals, a, b);
  case OP_WEAK_UNTIL:
    return weak_until(normals, a, b);
  case OP_RELEASE:
    return release(normals, a, b);
  default:
    return op == OP_TRUE ? NORMAL_TRUE : NORMAL_FALSE;
  }
}

bool simplify_formula(Normals *normals, const Formulas *formulas, Literal path, LeafGrain grain,
                      Normal *result) {
  Budget *budget = normals->budget;
  IndexVector parts = {0};
  IndexVector forms = {0};
  bool good = subformulas_list(budget, formulas, path.formula, grain, &parts) &&
              vector_reserve(budget, &forms, parts.count);
  for (size_t i = 0; good && i < parts.count; i++) {
    const FormulaNode *node = formula_node(formulas, parts.items[i]);
    if (formula_is_leaf(node, grain)) {
      forms.items[i] = normal_node(normals, NORMAL_LEAF, &parts.items[i], 1);
    } else {
      unsigned arity = operator_arity(node->op);
      Normal left = arity > 0 ? forms.items[subformulas_find(&parts, node->left)] : NORMAL_TRUE;
      Normal right = arity > 1 ? forms.items[subformulas_find(&parts, node->right)] : NORMAL_TRUE;
      forms.items[i] = apply(normals, node->op, left, right);
    }
    *result = forms.items[i] ^ !path.value;
    good = !budget_spent(budget) && normals->facts.items[*result].depth <= MAX_DEPTH;
  }
  vector_free(budget, &parts);
  vector_free(budget, &forms);
  return good;
}
