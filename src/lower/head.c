#include "lower/head.h"

#include "lower/expression.h"
#include "lower/resolve.h"
#include "model/arithmetic.h"

static Head head_of(const Expr *expr, Symbol *symbol) {
  return (Head){.expr = expr, .named = true, .count = symbol != NULL, .one = symbol};
}

static Head several(const Expr *expr, Symbol *const *symbols, uint32_t count, Term position) {
  if (count <= 1)
    return head_of(expr, count ? symbols[0] : NULL);
  return (Head){.expr = expr, .named = true, .count = count, .many = symbols, .position = position};
}

Term head_condition(Lowering *lw, const Head *head, uint32_t choice) {
  return head->count == 1 ? TERM_TRUE : is_number(lw, head->position, choice);
}

static Symbol *member_of(Lowering *lw, Symbol *group, const Expr *expr) {
  Ident name = expr->field.name;
  if (!resolve_symbol(lw, group, expr->span))
    return NULL;
  Symbol *member = scope_own(&lw->sema, group->inner, SYMBOL_VARIABLE, name.name);
  if (member)
    return member;
  lowering_error(lw, name.span, "'%s' has nothing named '%s'", group->name, name.name);
  scope_gather(&lw->sema, group->inner, SYMBOL_VARIABLE, &lw->suggestions);
  scope_suggest(&lw->sema, name.name, &lw->suggestions);
  if (scope_own(&lw->sema, group->inner, SYMBOL_ACTION, name.name))
    lowering_hint(lw, "that is an action, which only enabled(), fires(), fair and path can name");
  return NULL;
}

static Head head_member(Lowering *lw, Head groups, const Expr *expr) {
  if (groups.count == 1)
    return head_of(expr, member_of(lw, groups.one, expr));
  void **known = sema_cell(&lw->sema, (const void *)groups.many, (uintptr_t)expr->field.name.name);
  if (!*known) {
    lowering_spend(lw, groups.count);
    Symbol **members = lowering_new(lw, Symbol *, groups.count);
    for (uint32_t i = 0; i < groups.count; i++)
      if (!(members[i] = member_of(lw, groups.many[i], expr)))
        return head_of(expr, NULL);
    *known = (void *)members;
  }
  return several(expr, (Symbol *const *)*known, groups.count, groups.position);
}

Term index_position(Lowering *lw, Value key, const Type *index, const Expr *expr, Span subject) {
  Term inside = TERM_TRUE;
  value_check(lw, key, index, &(Check){expr->span, "the index ", "the indices of", subject});
  return value_position(lw, key, index, &inside);
}

static Head index_family(Lowering *lw, Symbol *family, const Expr *whole, const Expr *index,
                         Value key) {
  uint32_t count = family->family.count;
  if (!family->type || (family->type->values && !expect_type(lw, index, key, family->type)))
    return head_of(whole, NULL);
  Term position = family->type->values ? index_position(lw, key, family->type, index, family->span)
                                       : TERM_FALSE;
  Term present = count > 0;
  if (count && family->family.present)
    present = value_cell(lw,
                         value_element(lw, value_of_cells(&BOOL_TYPE, family->family.present),
                                       &BOOL_TYPE, 0, count, position),
                         0);
  hazard_raise(lw, (Hazard){.condition = term_not(lw->terms, present),
                            .span = index->span,
                            .message = "the family has no member with this index"});
  int64_t known = 0;
  if (count && term_is_constant(lw->terms, position, &known))
    return head_of(whole, family->family.members[clamp_index(known, count)]);
  return several(whole, family->family.members, count, position);
}

Head head_index(Lowering *lw, Head families, const Expr *whole, const Expr *index) {
  uint64_t room = 0;
  for (uint32_t i = 0; i < families.count; i++) {
    if (!resolve_symbol(lw, head_symbol(&families, i), whole->span))
      return head_of(whole, NULL);
    room += head_symbol(&families, i)->family.count;
  }
  Value key = value_snapshot(lw, lower_expression(lw, index, head_symbol(&families, 0)->type));
  if (!key.type)
    return head_of(whole, NULL);
  if (families.count == 1)
    return index_family(lw, families.one, whole, index, key);
  lowering_spend(lw, room);
  Symbol **all = lowering_new(lw, Symbol *, room);
  uint32_t count = 0;
  Term position = TERM_FALSE;
  for (uint32_t i = 0; i < families.count; i++) {
    size_t mark = lw->hazards.count;
    Head part = index_family(lw, families.many[i], whole, index, key);
    Term here = head_condition(lw, &families, i);
    hazards_restrict(lw, mark, here);
    position =
        term_if(lw->terms, here,
                term_binary(lw->terms, TERM_ADD, part.position, number_term(lw, count)), position);
    for (uint32_t k = 0; k < part.count; k++)
      all[count++] = head_symbol(&part, k);
  }
  return several(whole, all, count, position);
}

static Head index_all(Lowering *lw, Head head, const Expr *expr) {
  for (uint32_t i = 0; i < expr->index.indices.count && head.count; i++) {
    const Expr *index = expr->index.indices.items[i];
    if (head_symbol(&head, 0)->kind != SYMBOL_FAMILY) {
      lowering_error(lw, index->span, "'%s' takes only %u %s", head_symbol(&head, 0)->name, i,
                     i == 1 ? "index" : "indices");
      return head_of(expr, NULL);
    }
    head = head_index(lw, head, expr, index);
  }
  return head;
}

static Head find_prefix(Lowering *lw, const Expr *expr) {
  if (expr->kind == EXPR_NAME && !lowering_local(lw, expr->name)) {
    Symbol *symbol = scope_find(&lw->sema, lw->context.scope, expr->name).symbol;
    if (symbol)
      return head_of(expr, symbol);
  }
  if (expr->kind != EXPR_FIELD && expr->kind != EXPR_INDEX)
    return (Head){.expr = expr, .count = 1};
  const Expr *base = expr->kind == EXPR_FIELD ? expr->field.base : expr->index.base;
  lowering_enter(lw, expr->span);
  Head head = find_prefix(lw, base);
  if (head.named && head.expr == base) {
    if (!head.count)
      head.expr = expr;
    else if (expr->kind == EXPR_FIELD && head_symbol(&head, 0)->kind == SYMBOL_GROUP)
      head = head_member(lw, head, expr);
    else if (expr->kind == EXPR_INDEX && head_symbol(&head, 0)->kind == SYMBOL_FAMILY)
      head = index_all(lw, head, expr);
  }
  lowering_leave(lw);
  return head;
}

// Variables of one type, in the order of their slots, are as good as an array.
static const IndexSpread *spread_of(Lowering *lw, const Head *head) {
  static const IndexSpread IRREGULAR;
  void **known = sema_cell(&lw->sema, (const void *)head->many, 0);
  if (!*known) {
    const Symbol *first = head->many[0];
    uint32_t *offsets = lowering_new(lw, uint32_t, head->count);
    IndexSpread *spread = *known = lowering_new(lw, IndexSpread, 1);
    *spread = (IndexSpread){offsets, head->count};
    for (uint32_t i = 1; i < head->count; i++) {
      const Symbol *next = head->many[i];
      offsets[i] = next->variable.slot - first->variable.slot;
      if (!type_equals(first->type, next->type) ||
          next->variable.slot <= head->many[i - 1]->variable.slot)
        *known = (void *)&IRREGULAR;
    }
  }
  return *known == &IRREGULAR ? NULL : *known;
}

Head find_head(Lowering *lw, const Expr *expr) {
  Head head = find_prefix(lw, expr);
  if (head.many && head.many[0]->kind == SYMBOL_VARIABLE && lw->context.mode >= MODE_ACTION &&
      (head.spread = spread_of(lw, &head)))
    head.count = 1;
  return head;
}

Symbol *find_symbol(Lowering *lw, const Expr *expr, SymbolKind kind) {
  if (expr->kind != EXPR_NAME && expr->kind != EXPR_FIELD)
    return NULL;
  size_t mark = lw->hazards.count;
  Head head = find_prefix(lw, expr);
  if (head.expr == expr && head.one && head.one->kind == kind)
    return head.one;
  lw->hazards.count = mark;
  return NULL;
}
