#include "lower/loop.h"

#include "lower/expression.h"
#include "lower/resolve.h"
#include "lower/set.h"

enum { FORECAST_SHARE = 40, STEERED_SHARE = 4 }; // of the limit, spent before any forecast
enum { FORECAST_MARGIN = 4, FEW_ROUNDS = 8, EARLY_MARGIN = 1000 };

static void range_domain(Lowering *lw, Loop *loop, const Expr *domain) {
  Value low = lower_as(lw, domain->binary.left, &INT_TYPE);
  Value high = lower_as(lw, domain->binary.right, &INT_TYPE);
  if (!low.type || !high.type)
    return;
  loop->low = value_cell(lw, low, 0);
  loop->high = value_cell(lw, high, 0);
  loop->hull = (Range){value_range(lw, low).lo, value_range(lw, high).hi};
  if (!range_is_bounded(loop->hull)) {
    lowering_error(lw, domain->span, "the bounds of this range can be any integers");
    lowering_hint(
        lw, "%s",
        lw->model->kind == MODEL_PROGRAM
            ? "a local, like an int input, has no declared range; bound it, as in 0..min(n, 9)"
            : "a domain's bounds may vary only within finite types");
    return;
  }
  loop->kind = DOMAIN_RANGE;
  loop->type = &INT_TYPE;
  loop->count =
      loop->hull.lo > loop->hull.hi ? 0 : (uint64_t)loop->hull.hi - (uint64_t)loop->hull.lo + 1;
}

static void type_domain(Lowering *lw, Loop *loop, const Expr *domain) {
  const Type *type = resolve_type(lw, domain);
  if (type && type->kind == SHAPE_NUMBER && type->values == COUNTLESS) {
    lowering_error(lw, domain->span, "'%s' cannot range over all integers",
                   loop->binder->name.name);
    lowering_hint(lw, "give it a range, lo..hi");
  } else if (type) {
    loop->kind = DOMAIN_TYPE;
    loop->type = type;
    loop->count = type->values;
  }
}

static bool has_computed_member(Lowering *lw, Value set) {
  for (uint32_t i = 0; set.type->listed && i < set.type->count; i++)
    if (!value_is_constant(lw, set_member(lw, set, i)))
      return true;
  return false;
}

static void set_domain(Lowering *lw, Loop *loop, const Expr *domain) {
  Value set = lower_expression(lw, domain, NULL);
  if (set.type && set.type->kind != SHAPE_SET) {
    report_not_set(lw, domain, set.type);
  } else if (set.type) {
    loop->kind = DOMAIN_SET;
    loop->type = set.type->element;
    set = set_ordered(lw, has_computed_member(lw, set) ? set_unlisted(lw, set) : set);
    loop->set = value_snapshot(lw, set);
    loop->computed = has_computed_member(lw, set);
    loop->count = set.type->count;
  }
}

void loop_start(Lowering *lw, Loop *loop, const Binder *binder, const void *body) {
  const Expr *domain = binder->domain;
  lowering_enter(lw, domain->span);
  *loop = (Loop){.binder = binder, .body = body, .outer = lw->context};
  if (domain->kind == EXPR_RANGE)
    range_domain(lw, loop, domain);
  else if (!binder->member || names_type(lw, domain))
    type_domain(lw, loop, domain);
  else
    set_domain(lw, loop, domain);
  if (loop->count > MOST_ROUNDS && !lw->context.dead)
    sema_refuse(&lw->sema, domain->span, "this domain has", MOST_ROUNDS, "values");
  if (lw->local_read)
    lw->steered_at = lw->steps;
  loop->steps_before = loop->round_before = lw->steps;
}

static void bind_value(Lowering *lw, Loop *loop, uint64_t position) {
  Value value = NO_VALUE;
  if (loop->kind == DOMAIN_RANGE)
    value = value_of_term(&INT_TYPE, number_term(lw, loop->hull.lo + (int64_t)position));
  else if (loop->kind == DOMAIN_SET && loop->count)
    value = set_member(lw, loop->set, (uint32_t)position);
  else if (loop->type)
    value = value_at(lw, loop->type, position);
  loop->position = position;
  loop->ran = true;
  lw->local_read = false;
  lw->context = loop->outer;
  lowering_bind(lw, &loop->local, loop->binder->name.name, value);
}

static Term membership(Lowering *lw, const Loop *loop, uint64_t position) {
  if (loop->kind != DOMAIN_RANGE)
    return loop->kind == DOMAIN_TYPE ? TERM_TRUE : value_cell(lw, loop->set, (uint32_t)position);
  Term value = number_term(lw, loop->hull.lo + (int64_t)position);
  Term above = term_at_most(lw->terms, loop->low, value);
  return term_and(lw->terms, above, term_at_most(lw->terms, value, loop->high));
}

// A loop that is on course to pass the limit many times over is refused without waiting for that.
// The latest round must bear the average out, since an early one may be the only long one. Where a
// local may have chosen an inner loop or its length, the first rounds say less of the rest.
static void forecast(Lowering *lw, Loop *loop) {
  uint64_t spent = lw->steps - loop->steps_before;
  uint64_t latest = lw->steps - loop->round_before;
  loop->round_before = lw->steps;
  uint64_t share = lw->steered_at > loop->steps_before ? STEERED_SHARE : FORECAST_SHARE;
  if (loop->next < 2 || spent <= MOST_STEPS / share)
    return;
  uint64_t margin = loop->next < FEW_ROUNDS ? EARLY_MARGIN : FORECAST_MARGIN;
  if (MIN(spent / loop->next, latest) * loop->count / margin > MOST_STEPS)
    sema_refuse(&lw->sema, loop->binder->domain->span, "this loop is on course to take", MOST_STEPS,
                "steps");
}

bool loop_next(Lowering *lw, Loop *loop) {
  forecast(lw, loop);
  while (loop->next < loop->count && !loop->outer.dead) {
    lowering_spend(lw, 1);
    loop->member = membership(lw, loop, loop->next++);
    if (loop->member != TERM_FALSE) {
      bind_value(lw, loop, loop->next - 1);
      return true;
    }
  }
  if (!loop->ran && (loop->outer.dead || (loop->body && sema_first_visit(&lw->sema, loop->body)))) {
    bind_value(lw, loop, 0);
    loop->member = TERM_FALSE;
    lw->context.dead = true;
    return true;
  }
  loop_end(lw, loop);
  return false;
}

bool loop_pick(Lowering *lw, Loop *loop, uint64_t position) {
  loop->member = position < loop->count ? membership(lw, loop, position) : TERM_FALSE;
  if (loop->member != TERM_FALSE)
    bind_value(lw, loop, position);
  return loop->member != TERM_FALSE;
}

void loop_end(Lowering *lw, Loop *loop) {
  lw->context = loop->outer;
  lowering_leave(lw);
}

static const Type *loop_type(Lowering *lw, const Loop *loop) {
  return loop->kind == DOMAIN_RANGE ? type_range(&lw->sema, loop->hull) : loop->type;
}

const Type *loop_key_type(Lowering *lw, const Loop *loop) {
  if (loop->kind == DOMAIN_SET && !loop->type)
    return type_range(&lw->sema, (Range){1, 0});
  const Type *type = loop_type(lw, loop);
  if (!type || type_is_simple(type))
    return type;
  lowering_error(lw, loop->binder->domain->span,
                 "expected bool, a range, an enum or a record of those, not %s",
                 type_text(&lw->sema, type));
  return NULL;
}

typedef struct Choices {
  BinderList binders;
  const Type **types;
  ChoiceVisitor *visit;
  void *data;
  size_t mark;
} Choices;

static void choose(Lowering *lw, const Choices *choices, uint32_t depth, Term chosen) {
  size_t mark = lw->hazards.count;
  if (depth == choices->binders.count) {
    choices->visit(lw, chosen, choices->data);
    lw->hazards.count = mark;
    return;
  }
  Loop loop;
  const Binder *binder = &choices->binders.items[depth];
  loop_start(lw, &loop, binder, binder);
  hazards_restrict(lw, mark, chosen);
  if (lw->context.mode == MODE_CONSTANT)
    hazards_forbid(lw, mark);
  if (loop.computed) {
    lowering_error(lw, binder->domain->span, "the members of this set can be too many numbers");
    lowering_hint(lw, "a parameter's values may vary only within finite types");
  }
  const Type *type = choices->types ? loop_type(lw, &loop) : NULL;
  if (type) {
    const Type **known = &choices->types[depth];
    *known = *known && type_matches(*known, type) ? type_join(&lw->sema, *known, type) : type;
  }
  bool empty = !lw->context.dead;
  while (loop_next(lw, &loop)) {
    empty = empty && lw->context.dead;
    choose(lw, choices, depth + 1, term_and(lw->terms, chosen, loop.member));
  }
  for (size_t i = choices->mark; empty && i < lw->hazards.count; i++)
    lowering_push(lw, strays, lw->hazards.items[i]);
  lw->hazards.count = mark;
}

void loop_each_choice(Lowering *lw, BinderList binders, const Type **types, ChoiceVisitor *visit,
                      void *data) {
  size_t first = lw->strays.count;
  choose(lw, &(Choices){binders, types, visit, data, lw->hazards.count}, 0, TERM_TRUE);
  hazards_adopt(lw, first);
}
