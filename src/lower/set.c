#include "lower/set.h"

#include <stdlib.h>

enum { FEW_FLAGS = 4096, FLAGS_FOR_EACH_MEMBER = 64 };

typedef struct Entry {
  Term present, member;
  Range range;
} Entry;

// Whether that many members of this type are better listed.
static bool set_is_sparse(const Type *element, uint64_t count) {
  return element->kind == SHAPE_NUMBER &&
         element->values > MIN(FEW_FLAGS + FLAGS_FOR_EACH_MEMBER * count, MOST_CELLS);
}

static const Type *joint_element(Lowering *lw, const Type *a, const Type *b) {
  if (a->element && b->element)
    return type_join(&lw->sema, a->element, b->element);
  return a->element ? a->element : b->element;
}

bool sets_are_sparse(Lowering *lw, const Type *a, const Type *b) {
  return a->listed || b->listed ||
         (a->kind == SHAPE_SET && a->element && b->element &&
          set_is_sparse(joint_element(lw, a, b), (uint64_t)a->count + b->count));
}

Value set_member(Lowering *lw, Value set, uint32_t flag) {
  const Type *type = set.type;
  return type->listed ? value_of_term(type->element, value_cell(lw, set, type->count + flag))
                      : value_at(lw, type->element, flag);
}

static Value list_of(Lowering *lw, const Type *element, const Entry *entries, uint32_t count) {
  if (!count)
    return value_of_cells(&EMPTY_SET_TYPE, NULL);
  const Type *type = type_listed_set(&lw->sema, element, count);
  Term *cells = value_new_cells(lw, type);
  for (uint32_t i = 0; i < count; i++) {
    cells[i] = entries[i].present;
    cells[count + i] = entries[i].member;
  }
  return value_of_cells(type, cells);
}

// Returns the number of entries written.
static uint32_t list_members(Lowering *lw, Value set, Term condition, Entry *entries) {
  uint32_t count = 0;
  lowering_spend(lw, set.type->count);
  for (uint32_t i = 0; i < set.type->count; i++) {
    Term present = term_and(lw->terms, condition, value_cell(lw, set, i));
    if (present == TERM_FALSE)
      continue;
    Term member = value_cell(lw, set_member(lw, set, i), 0);
    entries[count++] = (Entry){present, member, term_range(lw->terms, member)};
  }
  return count;
}

Value set_list_both(Lowering *lw, Value left, Term with_left, Value right, Term with_right) {
  Entry *entries = lowering_new(lw, Entry, left.type->count + right.type->count);
  uint32_t count = list_members(lw, left, with_left, entries);
  count += list_members(lw, right, with_right, entries + count);
  return list_of(lw, joint_element(lw, left.type, right.type), entries, count);
}

static void raise_flag(Lowering *lw, const Type *type, Term *cells, Value member, Term present) {
  Term inside = TERM_TRUE;
  Term position = value_position(lw, member, type->element, &inside);
  Range range = term_range(lw->terms, position);
  present = term_and(lw->terms, present, inside);
  for (int64_t k = MAX(range.lo, 0); k <= range.hi && k < type->count; k++) {
    lowering_spend(lw, 1);
    cells[k] =
        term_or(lw->terms, cells[k], term_and(lw->terms, present, is_number(lw, position, k)));
  }
}

Value set_of(Lowering *lw, const Type *element, const Value *members, uint32_t count) {
  const Type *type = set_is_sparse(element, count) ? type_listed_set(&lw->sema, element, count)
                                                   : type_set(&lw->sema, element);
  Term *cells = value_new_cells(lw, type);
  for (uint32_t i = 0; i < count; i++) {
    if (type->listed) {
      cells[i] = TERM_TRUE;
      cells[count + i] = value_cell(lw, members[i], 0);
    } else {
      raise_flag(lw, type, cells, members[i], TERM_TRUE);
    }
  }
  return value_of_cells(type, cells);
}

void set_convert(Lowering *lw, Value set, const Type *type, const Check *check, Term *cells) {
  for (uint32_t i = 0; i < set.type->count; i++) {
    Term present = value_cell(lw, set, i);
    if (present == TERM_FALSE)
      continue;
    Value member = set_member(lw, set, i);
    raise_flag(lw, type, cells, member, present);
    if (check) {
      size_t mark = lw->hazards.count;
      value_check(lw, member, type->element, check);
      hazards_restrict(lw, mark, present);
    }
  }
}

Value set_unlisted(Lowering *lw, Value set) {
  if (!set.type->listed || set.type->element->values > MOST_CELLS)
    return set;
  return value_convert(lw, set, type_set(&lw->sema, set.type->element), NULL);
}

static int compare_entries(const void *a, const void *b) {
  int64_t left = ((const Entry *)a)->range.lo;
  int64_t right = ((const Entry *)b)->range.lo;
  return (left > right) - (left < right);
}

// Puts two neighbours in order. False if they are in order in every state.
static bool exchange(Lowering *lw, Entry *pair) {
  Terms *terms = lw->terms;
  Entry a = pair[0];
  Entry b = pair[1];
  Term swap = term_binary(terms, TERM_LESS, b.member, a.member);
  lowering_spend(lw, 1);
  if (swap == TERM_FALSE)
    return false;
  pair[0].present = term_if(terms, swap, b.present, a.present);
  pair[1].present = term_if(terms, swap, a.present, b.present);
  pair[0].member = term_binary(terms, TERM_MIN, a.member, b.member);
  pair[1].member = term_binary(terms, TERM_MAX, a.member, b.member);
  return true;
}

// An insertion sort, unfolded. Sorting by least values first leaves it nothing to do for constants.
Value set_ordered(Lowering *lw, Value set) {
  if (!set.type->listed)
    return set;
  Terms *terms = lw->terms;
  Entry *entries = lowering_new(lw, Entry, set.type->count);
  uint32_t count = list_members(lw, set, TERM_TRUE, entries);
  qsort(entries, count, sizeof *entries, compare_entries);
  for (uint32_t i = 1; i < count; i++)
    for (uint32_t k = i; k > 0 && exchange(lw, &entries[k - 1]);)
      k--;
  Term met = TERM_FALSE; // whether an equal member further left is present
  for (uint32_t i = 1; i < count; i++) {
    met = term_and(terms, term_binary(terms, TERM_EQUAL, entries[i - 1].member, entries[i].member),
                   term_or(terms, met, entries[i - 1].present));
    entries[i].present = term_and(terms, entries[i].present, term_not(terms, met));
  }
  return list_of(lw, set.type->element, entries, count);
}

Term set_has(Lowering *lw, Value set, Value member) {
  if (set.type->listed) {
    size_t first = lw->stack.count;
    for (uint32_t i = 0; i < set.type->count; i++) {
      Term same = value_equal(lw, member, set_member(lw, set, i));
      Term found = term_and(lw->terms, value_cell(lw, set, i), same);
      lowering_push(lw, stack, found);
    }
    return lowering_join(lw, TERM_OR, first);
  }
  if (!set.type->count)
    return TERM_FALSE;
  Term inside = TERM_TRUE;
  Term position = value_position(lw, member, set.type->element, &inside);
  Value flag = value_element(lw, set, &BOOL_TYPE, 0, set.type->count, position);
  return term_and(lw->terms, inside, value_cell(lw, flag, 0));
}

static Term join_flags(Lowering *lw, TermOp op, Value set) {
  size_t first = lw->stack.count;
  lowering_spend(lw, set.type->count);
  for (uint32_t i = 0; i < set.type->count; i++) {
    Term present = value_cell(lw, set, i);
    lowering_push(lw, stack, present);
  }
  return lowering_join(lw, op, first);
}

Term set_size(Lowering *lw, Value set) {
  return join_flags(lw, TERM_ADD, set_ordered(lw, set));
}

Term set_is_subset(Lowering *lw, Value part, Value whole) {
  return term_not(lw->terms, join_flags(lw, TERM_OR, set_combine(lw, INFIX_MINUS, part, whole)));
}

Value set_combine(Lowering *lw, Infix op, Value left, Value right) {
  bool sparse = sets_are_sparse(lw, left.type, right.type);
  if (sparse && op == INFIX_PLUS)
    return set_list_both(lw, left, TERM_TRUE, right, TERM_TRUE);
  if (!sparse) {
    const Type *type = type_join(&lw->sema, left.type, right.type);
    left = value_convert(lw, left, type, NULL);
    right = value_convert(lw, right, type, NULL);
  }
  Term *cells = value_new_cells(lw, left.type);
  value_copy(lw, left, cells);
  for (uint32_t i = 0; i < left.type->count; i++) {
    Term other = sparse ? set_has(lw, right, set_member(lw, left, i)) : value_cell(lw, right, i);
    other = op == INFIX_MINUS ? term_not(lw->terms, other) : other;
    cells[i] = term_binary(lw->terms, op == INFIX_PLUS ? TERM_OR : TERM_AND, cells[i], other);
  }
  return value_of_cells(left.type, cells);
}
