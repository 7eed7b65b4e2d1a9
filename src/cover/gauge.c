#include "cover/gauge.h"

#include "model/arithmetic.h"
#include "model/interval.h"

#include <glib.h>
#include <string.h>

// How the whole term may move when a part of it grows.
enum { RISES = 1, FALLS = 2, EITHER = RISES | FALLS };

Gauge gauge_new(Budget *budget, const Terms *terms) {
  return (Gauge){.budget = budget, .cone = {.terms = terms}};
}

void gauge_clear(Gauge *gauge) {
  cone_clear(&gauge->cone);
  vector_free(gauge->budget, &gauge->ranges);
  vector_free(gauge->budget, &gauge->ways);
  vector_free(gauge->budget, &gauge->readings);
}

static bool take_term(Gauge *gauge, Term term) {
  cone_truncate(&gauge->cone, 0);
  bool taken = cone_add(&gauge->cone, term) &&
               vector_reserve(gauge->budget, &gauge->ranges, gauge->cone.order.count) &&
               vector_reserve(gauge->budget, &gauge->ways, gauge->cone.order.count);
  gauge->work += gauge->cone.order.count;
  gauge->imprecise |= !taken;
  return taken;
}

static Range place_range(const int64_t *marking, const bool *rigid, size_t place) {
  bool open = marking[place] == OMEGA || (rigid && !rigid[place]);
  return (Range){open ? 0 : marking[place], marking[place]};
}

static Range node_range(const Gauge *gauge, const TermNode *node, const int64_t *marking,
                        const bool *rigid) {
  const Terms *terms = gauge->cone.terms;
  if (node->op == TERM_CONSTANT)
    return node->range;
  if (node->op == TERM_SLOT)
    return place_range(marking, rigid, node->detail);
  Range of[3] = {0};
  for (unsigned i = 0; i < node->arity; i++)
    of[i] = gauge->ranges.items[cone_position(&gauge->cone, node->operands[i])];
  if (node->op == TERM_LOAD)
    return range_is_single(of[0])
               ? place_range(marking, rigid, list_entry(terms_list(terms, node->detail), of[0].lo))
               : node->range;
  return interval_forward(terms, node, of, NULL);
}

Range gauge_range(Gauge *gauge, Term term, const int64_t *marking, const bool *rigid) {
  if (!take_term(gauge, term))
    return RANGE_ALL;
  const IndexVector *order = &gauge->cone.order;
  for (size_t i = 0; i < order->count; i++) {
    Range range = node_range(gauge, term_node(gauge->cone.terms, order->items[i]), marking, rigid);
    gauge->imprecise |= range.lo == INT64_MAX || range.hi == INT64_MIN;
    gauge->ranges.items[i] = range;
  }
  return gauge->ranges.items[order->count - 1];
}

// How a term moves when this operand grows.
static unsigned operand_way(const Terms *terms, const TermNode *node, unsigned operand) {
  int64_t other = 0;
  bool beside_constant =
      node->arity == 2 && term_is_constant(terms, node->operands[1 - operand], &other);
  switch (node->op) {
  case TERM_AND:
  case TERM_OR:
  case TERM_ADD:
  case TERM_MIN:
  case TERM_MAX:
    return RISES;
  case TERM_NOT:
    return FALLS;
  case TERM_LESS:
    return operand ? RISES : FALLS;
  case TERM_SUBTRACT:
    return operand ? FALLS : RISES;
  case TERM_MULTIPLY:
    return !beside_constant ? EITHER : other < 0 ? FALLS : RISES;
  case TERM_EQUAL:
    return beside_constant && other == 0 && term_range(terms, node->operands[operand]).lo == 0
               ? FALLS
               : EITHER;
  default:
    return EITHER;
  }
}

static unsigned compose(unsigned outer, unsigned inner) {
  if (outer == EITHER || inner == EITHER)
    return EITHER;
  return outer == inner ? RISES : FALLS;
}

static bool read_node(Gauge *gauge, const TermNode *node, unsigned way) {
  if (node->op == TERM_SLOT)
    return vector_push(gauge->budget, &gauge->readings, (Reading){node->detail, way != RISES});
  if (node->op == TERM_CONSTANT && range_is_bounded(node->range))
    gauge->threshold = MAX(gauge->threshold, MIN(ABS(node->range.lo), INT32_MAX) + 1);
  List loaded = node->op == TERM_LOAD ? terms_list(gauge->cone.terms, node->detail) : (List){0};
  for (uint32_t i = 0; i < loaded.count; i++)
    if (!vector_push(gauge->budget, &gauge->readings, (Reading){(uint32_t)loaded.items[i], true}))
      return false;
  return true;
}

bool gauge_read(Gauge *gauge, Term term) {
  gauge->readings.count = 0;
  gauge->threshold = 1;
  if (!take_term(gauge, term))
    return false;
  const Cone *cone = &gauge->cone;
  uint8_t *ways = gauge->ways.items;
  memset(ways, 0, cone->order.count);
  ways[cone->order.count - 1] = RISES;
  for (size_t i = cone->order.count; i-- > 0;) {
    const TermNode *node = term_node(cone->terms, cone->order.items[i]);
    for (unsigned k = 0; k < node->arity; k++)
      ways[cone_position(cone, node->operands[k])] |=
          compose(ways[i], operand_way(cone->terms, node, k));
    if (!read_node(gauge, node, ways[i]))
      return false;
  }
  return true;
}
