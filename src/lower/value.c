#include "lower/value.h"

#include "lower/set.h"
#include "lower/store.h"
#include "model/arithmetic.h"

Term *value_new_cells(Lowering *lw, const Type *type) {
  lowering_spend(lw, type->cells);
  return lowering_new(lw, Term, type->cells);
}

static Term computed_cell(Lowering *lw, const Term *cells, const IndexSpread *spread,
                          Term position) {
  const ListId *table = sema_get(&lw->sema, &spread->count, (uintptr_t)cells);
  if (table)
    return term_indexed(lw->terms, TERM_LOOK_UP, *table, position);
  int64_t number = 0;
  for (uint32_t i = 0;
       i < spread->count && term_is_constant(lw->terms, cells[spread->offsets[i]], &number); i++)
    lowering_push(lw, numbers, number);
  if (lw->numbers.count == spread->count) {
    ListId *list = lowering_new(lw, ListId, 1);
    *list = lowering_list(lw);
    sema_put(&lw->sema, &spread->count, (uintptr_t)cells, list);
    return term_indexed(lw->terms, TERM_LOOK_UP, *list, position);
  }
  lw->numbers.count = 0;
  for (uint32_t i = 0; i < spread->count; i++)
    lowering_push(lw, stack, cells[spread->offsets[i]]);
  return select_term(lw, position, spread->count);
}

Term value_cell(Lowering *lw, Value value, uint32_t cell) {
  if (value.form == VALUE_TERM)
    return value.term;
  if (value.form == VALUE_SLOTS)
    return store_read(lw, (Address){value.base + cell, value.spread, value.term});
  const Term *cells = value.cells + value.base + cell;
  return value.spread ? computed_cell(lw, cells, value.spread, value.term) : *cells;
}

Value value_part(Value value, const Type *type, uint32_t cell) {
  value.type = type;
  value.base += cell;
  return value;
}

static const IndexSpread *refine_spread(Lowering *lw, const IndexSpread *outer, uint32_t stride,
                                        uint32_t count) {
  void **known = sema_cell(&lw->sema, outer ? (const void *)outer : (const void *)&lw->store,
                           (uint64_t)stride << 32 | count);
  if (*known)
    return *known;
  uint32_t total = (outer ? outer->count : 1) * count;
  lowering_spend(lw, total);
  uint32_t *offsets = lowering_new(lw, uint32_t, total);
  for (uint32_t i = 0; i < total; i++)
    offsets[i] = (outer ? outer->offsets[i / count] : 0) + i % count * stride;
  IndexSpread *spread = lowering_new(lw, IndexSpread, 1);
  *spread = (IndexSpread){offsets, total};
  return *known = spread;
}

Value value_element(Lowering *lw, Value value, const Type *type, uint32_t cell, uint32_t count,
                    Term position) {
  int64_t known = 0;
  if (!count || !type->cells)
    return value_start(lw, type);
  if (term_is_constant(lw->terms, position, &known) || count == 1)
    return value_part(value, type, cell + clamp_index(known, count) * type->cells);
  if (value.spread)
    position = term_binary(
        lw->terms, TERM_ADD,
        term_binary(lw->terms, TERM_MULTIPLY, value.term, number_term(lw, count)), position);
  value.spread = refine_spread(lw, value.spread, type->cells, count);
  value.term = position;
  return value_part(value, type, cell);
}

void value_copy(Lowering *lw, Value value, Term *cells) {
  for (uint32_t i = 0; i < value.type->cells; i++)
    cells[i] = value_cell(lw, value, i);
}

Value value_snapshot(Lowering *lw, Value value) {
  if (value.type && type_is_scalar(value.type))
    return value_of_term(value.type, value_cell(lw, value, 0));
  if (!value.type || value.form != VALUE_SLOTS)
    return value;
  Term *cells = value_new_cells(lw, value.type);
  value_copy(lw, value, cells);
  return value_of_cells(value.type, cells);
}

void value_assign(Lowering *lw, Value target, Value value) {
  value = value_snapshot(lw, value);
  lowering_spend(lw, target.type->cells);
  for (uint32_t i = 0; i < target.type->cells; i++)
    store_write(lw, (Address){target.base + i, target.spread, target.term},
                value_cell(lw, value, i));
}

bool value_is_constant(Lowering *lw, Value value) {
  int64_t number = 0;
  for (uint32_t i = 0; i < value.type->cells; i++)
    if (!term_is_constant(lw->terms, value_cell(lw, value, i), &number))
      return false;
  return true;
}

// If the two disagree, an error has come first, and any answer will do.
Range value_range(Lowering *lw, Value value) {
  Range own = term_range(lw->terms, value_cell(lw, value, 0));
  Range both = range_meet(own, value.type->range);
  return range_is_empty(both) ? own : both;
}

static void spell(Lowering *lw, const Type *type, uint64_t position, Term *cells);

// The first item is the most significant.
static void spell_items(Lowering *lw, const Type *item, uint32_t count, uint64_t position,
                        Term *cells) {
  for (uint32_t i = count; i-- > 0; position /= MAX(item->values, 1))
    spell(lw, item, position % MAX(item->values, 1), cells + i * item->cells);
}

// Shorter queues come first.
static void spell_queue(Lowering *lw, const Type *type, uint64_t position, Term *cells) {
  uint32_t length = 0;
  for (uint64_t alike = 1; position >= alike; alike *= type->element->values, length++)
    position -= alike;
  cells[0] = number_term(lw, length);
  spell_items(lw, type->element, type->count, 0, cells + 1);
  spell_items(lw, type->element, length, position, cells + 1);
}

static Term scalar_at(Lowering *lw, const Type *type, uint64_t position) {
  bool has_least = type->written || type->range.lo != INT64_MIN;
  return number_term(lw, has_least ? type->range.lo + (int64_t)position : 0);
}

static void spell(Lowering *lw, const Type *type, uint64_t position, Term *cells) {
  if (type_is_scalar(type)) {
    *cells = scalar_at(lw, type, position);
  } else if (type->kind == SHAPE_RECORD) {
    for (uint32_t i = type->count; i-- > 0;) {
      const TypeField *field = &type->fields[i];
      spell_items(lw, field->type, 1, position, cells + field->offset);
      position /= MAX(field->type->values, 1);
    }
  } else if (type->kind == SHAPE_QUEUE) {
    spell_queue(lw, type, position, cells);
  } else if (type->cells) {
    spell_items(lw, type->kind == SHAPE_SET ? &BOOL_TYPE : type->element, type->count, position,
                cells);
  }
}

Value value_at(Lowering *lw, const Type *type, uint64_t position) {
  if (type_is_scalar(type))
    return value_of_term(type, scalar_at(lw, type, position));
  Term *cells = value_new_cells(lw, type);
  spell(lw, type, position, cells);
  return value_of_cells(type, cells);
}

Value value_start(Lowering *lw, const Type *type) {
  return value_at(lw, type, 0);
}

Term value_position(Lowering *lw, Value value, const Type *type, Term *inside) {
  Terms *terms = lw->terms;
  if (type_is_scalar(type)) {
    Term term = value_cell(lw, value, 0);
    *inside = within(lw, term, type->range);
    return term_binary(terms, TERM_SUBTRACT, term, number_term(lw, type->range.lo));
  }
  Term position = TERM_FALSE;
  *inside = TERM_TRUE;
  for (uint32_t i = 0; i < type->count; i++) {
    const TypeField *own = &value.type->fields[i];
    Term fits = TERM_TRUE;
    Term digit =
        value_position(lw, value_part(value, own->type, own->offset), type->fields[i].type, &fits);
    position = term_binary(terms, TERM_MULTIPLY, position,
                           number_term(lw, (int64_t)type->fields[i].type->values));
    position = term_binary(terms, TERM_ADD, position, digit);
    *inside = term_and(terms, *inside, fits);
  }
  return position;
}

void value_check(Lowering *lw, Value value, const Type *type, const Check *check) {
  if (type->written && !value.type->written && !range_is_bounded(type->range))
    hazard_beyond_extremes(lw, check, value_cell(lw, value, 0), type->range);
  if (type->kind == SHAPE_NUMBER && !range_covers(type->range, value.type->range))
    hazard_unless_within(lw, check, value_cell(lw, value, 0), type->range);
  for (uint32_t i = 0; type->kind == SHAPE_RECORD && i < type->count; i++) {
    const TypeField *own = &value.type->fields[i];
    value_check(lw, value_part(value, own->type, own->offset), type->fields[i].type, check);
  }
}

// A number without bounds is given those of its type, which changes nothing where there is no
// error, so that loops up to it can still be unfolded.
static Term convert_scalar(Lowering *lw, Value value, const Type *type, const Check *check) {
  Term term = value_cell(lw, value, 0);
  if (!check)
    return term;
  value_check(lw, value, type, check);
  Range range = term_range(lw->terms, term);
  if (range_is_bounded(range) || !range_is_bounded(type->range))
    return term;
  term = term_binary(lw->terms, TERM_MAX, term, number_term(lw, type->range.lo));
  return term_binary(lw->terms, TERM_MIN, term, number_term(lw, type->range.hi));
}

static void convert_into(Lowering *lw, Value value, const Type *type, const Check *check,
                         Term *cells);

static Term holds_item(Lowering *lw, Term length, uint32_t position) {
  return term_binary(lw->terms, TERM_LESS, number_term(lw, position), length);
}

static void convert_queue(Lowering *lw, Value queue, const Type *type, const Check *check,
                          Term *cells) {
  const Type *own = queue.type->element;
  spell(lw, type, 0, cells);
  cells[0] = value_cell(lw, queue, 0);
  if (check)
    hazard_unless_within(lw, &(Check){check->span, "the length ", "the lengths of", check->subject},
                         cells[0], (Range){0, type->count});
  for (uint32_t i = 0; i < MIN(type->count, queue.type->count); i++) {
    size_t mark = lw->hazards.count;
    convert_into(lw, value_part(queue, own, 1 + i * own->cells), type->element, check,
                 cells + 1 + i * type->element->cells);
    hazards_restrict(lw, mark, holds_item(lw, cells[0], i));
  }
  value_tidy(lw, type, cells);
}

static void convert_into(Lowering *lw, Value value, const Type *type, const Check *check,
                         Term *cells) {
  const Type *own = value.type;
  if (type_is_scalar(type)) {
    *cells = convert_scalar(lw, value, type, check);
  } else if (type_equals(own, type)) {
    value_copy(lw, value, cells);
  } else if (type->kind == SHAPE_SET) {
    set_convert(lw, value, type, check, cells);
  } else if (type->kind == SHAPE_QUEUE) {
    convert_queue(lw, value, type, check, cells);
  } else if (type->kind == SHAPE_ARRAY) {
    for (uint32_t i = 0; i < type->count; i++)
      convert_into(lw, value_part(value, own->element, i * own->element->cells), type->element,
                   check, cells + i * type->element->cells);
  } else {
    for (uint32_t i = 0; i < type->count; i++)
      convert_into(lw, value_part(value, own->fields[i].type, own->fields[i].offset),
                   type->fields[i].type, check, cells + type->fields[i].offset);
  }
}

Value value_convert(Lowering *lw, Value value, const Type *type, const Check *check) {
  if (type_is_scalar(type))
    return value_of_term(type, convert_scalar(lw, value, type, check));
  if (type_equals(value.type, type))
    return value_part(value, type, 0);
  Term *cells = value_new_cells(lw, type);
  convert_into(lw, value, type, check, cells);
  return value_of_cells(type, cells);
}

void value_tidy(Lowering *lw, const Type *type, Term *cells) {
  for (uint32_t i = 0; type->kind == SHAPE_RECORD && i < type->count; i++)
    value_tidy(lw, type->fields[i].type, cells + type->fields[i].offset);
  for (uint32_t i = 0; type->kind == SHAPE_ARRAY && i < type->count; i++)
    value_tidy(lw, type->element, cells + i * type->element->cells);
  if (type->kind != SHAPE_QUEUE)
    return;
  Value start = value_start(lw, type->element);
  for (uint32_t i = 0; i < type->count; i++) {
    Term *item = cells + 1 + i * type->element->cells;
    value_tidy(lw, type->element, item);
    for (uint32_t k = 0; k < type->element->cells; k++)
      item[k] = term_if(lw->terms, holds_item(lw, cells[0], i), item[k], value_cell(lw, start, k));
  }
}

static const Type *unify(Lowering *lw, Value *a, Value *b) {
  const Type *type = type_join(&lw->sema, a->type, b->type);
  *a = value_convert(lw, *a, type, NULL);
  *b = value_convert(lw, *b, type, NULL);
  return type;
}

Term value_equal(Lowering *lw, Value a, Value b) {
  if (sets_are_sparse(lw, a.type, b.type)) {
    Term subset = set_is_subset(lw, a, b);
    return term_and(lw->terms, subset, set_is_subset(lw, b, a));
  }
  uint32_t cells = type_is_scalar(a.type) ? 1 : unify(lw, &a, &b)->cells;
  lowering_spend(lw, cells);
  size_t first = lw->stack.count;
  for (uint32_t i = 0; i < cells; i++) {
    Term left = value_cell(lw, a, i);
    Term same = term_binary(lw->terms, TERM_EQUAL, left, value_cell(lw, b, i));
    lowering_push(lw, stack, same);
  }
  return lowering_join(lw, TERM_AND, first);
}

Value value_if(Lowering *lw, Term condition, Value then, Value otherwise) {
  if (sets_are_sparse(lw, then.type, otherwise.type))
    return set_list_both(lw, then, condition, otherwise, term_not(lw->terms, condition));
  const Type *type = unify(lw, &then, &otherwise);
  Term *cells = value_new_cells(lw, type);
  for (uint32_t i = 0; i < type->cells; i++) {
    Term first = value_cell(lw, then, i);
    cells[i] = term_if(lw->terms, condition, first, value_cell(lw, otherwise, i));
  }
  return value_of_cells(type, cells);
}

void **value_key(Lowering *lw, void **node, Value value) {
  lowering_spend(lw, value.type->cells);
  for (uint32_t i = 0; i < value.type->cells; i++)
    node = sema_cell(&lw->sema, (const void *)node, value_cell(lw, value, i));
  return node;
}
