#include "lower/hazard.h"

#include "lower/text.h"
#include "model/arithmetic.h"

#include <inttypes.h>

enum { MOST_FACTS = 24, REFUTATION_DEPTH = 6, REPEATS_SOUGHT = 16 };

// Bounds that a condition puts on terms. They rule out most errors at once, as in
// `when x < 3 { x := x + 1; }`, so that no search has to.
typedef struct Facts {
  Term terms[MOST_FACTS];
  Range ranges[MOST_FACTS];
  unsigned count;
} Facts;

static void add_fact(Facts *facts, Term term, Range range) {
  if (facts->count == MOST_FACTS)
    return;
  facts->terms[facts->count] = term;
  facts->ranges[facts->count++] = range;
}

static void learn_comparison(const Terms *terms, Facts *facts, const TermNode *node, bool holds) {
  Term left = node->operands[0];
  Range own = term_range(terms, left);
  int64_t bound = 0;
  if (!term_is_constant(terms, node->operands[1], &bound) ||
      !range_is_bounded((Range){bound, bound}))
    return;
  if (node->op == TERM_LESS)
    add_fact(facts, left, holds ? (Range){own.lo, bound - 1} : (Range){bound, own.hi});
  else if (holds)
    add_fact(facts, left, (Range){bound, bound});
  else if (bound == own.lo || bound == own.hi)
    add_fact(facts, left, (Range){own.lo + (bound == own.lo), own.hi - (bound == own.hi)});
}

static void learn(const Terms *terms, Facts *facts, Term term, bool holds, unsigned *fuel) {
  if (!*fuel)
    return;
  --*fuel;
  const TermNode *node = term_node(terms, term);
  if (node->op == TERM_NOT) {
    learn(terms, facts, node->operands[0], !holds, fuel);
  } else if (node->op == (holds ? TERM_AND : TERM_OR)) {
    learn(terms, facts, node->operands[1], holds, fuel);
    learn(terms, facts, node->operands[0], holds, fuel);
  } else {
    add_fact(facts, term, (Range){holds, holds});
    if (node->op == TERM_LESS || node->op == TERM_EQUAL)
      learn_comparison(terms, facts, node, holds);
  }
}

static Range range_given(const Terms *terms, const Facts *facts, Term term, unsigned depth) {
  const TermNode *node = term_node(terms, term);
  Range range = node->range;
  if (depth && node->arity && node->op < TERM_LOOK_UP) {
    Range operands[3];
    for (unsigned i = 0; i < node->arity; i++)
      operands[i] = range_given(terms, facts, node->operands[i], depth - 1);
    range = arithmetic_node_range(terms, node, operands, range);
  }
  for (unsigned i = 0; i < facts->count; i++) {
    Range both = range_meet(range, facts->ranges[i]);
    if (facts->terms[i] == term && !range_is_empty(both))
      range = both;
  }
  return range;
}

void hazard_raise(Lowering *lw, Hazard hazard) {
  if (hazard.condition != TERM_FALSE)
    lowering_push(lw, hazards, hazard);
}

void hazards_adopt(Lowering *lw, size_t first) {
  for (size_t i = first; i < lw->strays.count; i++)
    hazard_raise(lw, lw->strays.items[i]);
  lw->strays.count = first;
}

Term within(Lowering *lw, Term value, Range range) {
  Term above =
      range.lo == INT64_MIN ? TERM_TRUE : term_at_most(lw->terms, number_term(lw, range.lo), value);
  Term below =
      range.hi == INT64_MAX ? TERM_TRUE : term_at_most(lw->terms, value, number_term(lw, range.hi));
  return range.lo > range.hi ? TERM_FALSE : term_and(lw->terms, above, below);
}

void hazard_unless_within(Lowering *lw, const Check *check, Term value, Range range) {
  Range own = term_range(lw->terms, value);
  if (!range_has(range, own.lo) || !range_has(range, own.hi))
    hazard_raise(lw,
                 (Hazard){term_not(lw->terms, within(lw, value, range)), check->span,
                          check->message, check->role, check->subject, range, value, NULL, false});
}

// The comparisons are shifted by one, since an extreme constant would stand for no bound.
void hazard_beyond_extremes(Lowering *lw, const Check *check, Term value, Range range) {
  Terms *terms = lw->terms;
  Term above = term_binary(terms, TERM_SUBTRACT, value, number_term(lw, INT64_MAX - 1));
  Term below = term_binary(terms, TERM_SUBTRACT, number_term(lw, INT64_MIN + 1), value);
  Term beyond = TERM_FALSE;
  if (range.hi == INT64_MAX && term_range(terms, value).hi == INT64_MAX)
    beyond = term_binary(terms, TERM_LESS, TERM_TRUE, above);
  if (range.lo == INT64_MIN && term_range(terms, value).lo == INT64_MIN)
    beyond = term_or(terms, beyond, term_binary(terms, TERM_LESS, TERM_TRUE, below));
  hazard_raise(lw, (Hazard){beyond, check->span, check->message, check->role, check->subject, range,
                            value, NULL, false});
}

// Of two hazards with one condition, only the first can happen.
static bool repeats(const Lowering *lw, size_t from, size_t to, Term condition) {
  for (size_t i = to; i > from && i + REPEATS_SOUGHT > to; i--)
    if (lw->hazards.items[i - 1].condition == condition)
      return true;
  return false;
}

void hazards_restrict(Lowering *lw, size_t mark, Term condition) {
  if (mark == lw->hazards.count)
    return;
  lowering_spend(lw, lw->hazards.count - mark);
  Facts facts = {0};
  unsigned fuel = 2 * MOST_FACTS;
  learn(lw->terms, &facts, condition, true, &fuel);
  size_t kept = mark;
  for (size_t i = mark; i < lw->hazards.count; i++) {
    Hazard hazard = lw->hazards.items[i];
    if (condition != TERM_TRUE &&
        range_given(lw->terms, &facts, hazard.condition, REFUTATION_DEPTH).hi == 0)
      continue;
    hazard.condition = term_and(lw->terms, condition, hazard.condition);
    if (hazard.condition != TERM_FALSE && !repeats(lw, mark, kept, hazard.condition))
      lw->hazards.items[kept++] = hazard;
  }
  lw->hazards.count = kept;
}

// The instances of an action share their texts.
static const char *text_after_value(Lowering *lw, const Hazard *hazard) {
  if (!hazard->role)
    return hazard->after;
  Sema *sema = &lw->sema;
  void **text = sema_cell(sema, hazard->role,
                          (uintptr_t)(hazard->subject.source->text + hazard->subject.start));
  const uint64_t keys[] = {hazard->subject.end, (uint64_t)hazard->range.lo,
                           (uint64_t)hazard->range.hi};
  for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
    text = sema_cell(sema, (const void *)text, keys[i]);
  if (!*text) {
    GString *out = sema_begin_text(sema);
    if (hazard->range.lo > hazard->range.hi)
      g_string_append(out, " is not among");
    else
      g_string_printf(out, " is outside %" PRId64 "..%" PRId64 ",", hazard->range.lo,
                      hazard->range.hi);
    g_string_append_printf(out, " %s '", hazard->role);
    text_append_source(out, hazard->subject);
    g_string_append_c(out, '\'');
    *text = (void *)sema_keep_text(sema, &lw->model->arena);
  }
  return *text;
}

ErrorList hazards_keep(Lowering *lw) {
  size_t count = lw->hazards.count;
  if (!count)
    return (ErrorList){0};
  ModelError *errors = lowering_keep(lw, ModelError, count);
  for (size_t i = 0; i < count; i++) {
    const Hazard *hazard = &lw->hazards.items[i];
    errors[i] = (ModelError){hazard->condition, hazard->span, hazard->message,
                             text_after_value(lw, hazard), hazard->value};
  }
  return (ErrorList){errors, (uint32_t)count};
}

ErrorList hazards_take(Lowering *lw) {
  ErrorList errors = hazards_keep(lw);
  lw->hazards.count = 0;
  return errors;
}

bool hazards_forbid(Lowering *lw, size_t mark) {
  if (mark == lw->hazards.count)
    return true;
  Hazard hazard = lw->hazards.items[mark];
  lw->hazards.count = mark;
  int64_t value = 0;
  if (lw->context.dead)
    return false;
  if (hazard.condition != TERM_TRUE)
    lowering_error(lw, hazard.span, "this must be a constant within 64 bits");
  else if ((hazard.role || hazard.after) && term_is_constant(lw->terms, hazard.value, &value))
    lowering_error(lw, hazard.span, "%s%" PRId64 "%s", hazard.message, value,
                   text_after_value(lw, &hazard));
  else
    lowering_error(lw, hazard.span, "%s", hazard.message);
  return false;
}

Junction junction_start(Lowering *lw, TermOp op) {
  return (Junction){op, lw->stack.count, lw->stack.count, lw->hazards.count, TERM_TRUE, false};
}

void junction_add(Lowering *lw, Junction *junction, Term operand) {
  if (lw->hazards.count > junction->mark) {
    for (; junction->folded < lw->stack.count; junction->folded++) {
      Term earlier = lw->stack.items[junction->folded];
      junction->reached =
          term_and(lw->terms, junction->reached,
                   junction->op == TERM_AND ? earlier : term_not(lw->terms, earlier));
    }
    if (junction->reached != TERM_TRUE)
      hazards_restrict(lw, junction->mark, junction->reached);
    junction->mark = lw->hazards.count;
  }
  Term neutral = junction->op == TERM_AND;
  if (operand != neutral)
    lowering_push(lw, stack, operand);
  junction->settled |= operand == !neutral;
}

Term junction_end(Lowering *lw, const Junction *junction) {
  return lowering_join(lw, junction->op, junction->first);
}
