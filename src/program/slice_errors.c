#include "program/slice_errors.h"

#include "model/inference.h"

enum { MOST_TESTS = 8 };

// Which value of a variable the conditions about one node speak of.
typedef struct Reading {
  uint32_t node;
  Origin origin;
} Reading;

typedef struct ErrorSieve {
  const Terms *terms;
  const Dependences *dependences;
  Inference *inference;
  Reading *readings; // by variable
  Range *ranges;     // of the readings
} ErrorSieve;

static Range range_of(const ErrorSieve *sieve, uint32_t variable, Origin origin) {
  const Flow *flow = sieve->dependences->flow;
  Range range = flow->variables[variable].shape->range;
  bool one_assignment = origin < flow->node_count && flow->nodes[origin].kind == FLOW_ASSIGN;
  return one_assignment ? range_meet(range, term_range(sieve->terms, flow->nodes[origin].term))
                        : range;
}

// Adds what `reader` reads to the readings for `node`. False if it has read another value of one
// of their variables, which has then been assigned in between.
static bool reads_alike(ErrorSieve *sieve, uint32_t node, uint32_t reader) {
  FlowUses uses = sieve->dependences->flow->nodes[reader].uses;
  const Origin *origins = sieve->dependences->of_use[reader];
  for (uint32_t i = 0; i < uses.count; i++) {
    Reading reading = sieve->readings[uses.items[i]];
    if (reading.node == node && reading.origin != origins[i])
      return false;
  }
  for (uint32_t i = 0; i < uses.count; i++) {
    sieve->readings[uses.items[i]] = (Reading){node, origins[i]};
    sieve->ranges[uses.items[i]] = range_of(sieve, uses.items[i], origins[i]);
  }
  return true;
}

// False if the node cannot be reached.
static bool assume_tests_around(ErrorSieve *sieve, uint32_t node) {
  const FlowNode *nodes = sieve->dependences->flow->nodes;
  inference_begin(sieve->inference, sieve->ranges, NULL);
  reads_alike(sieve, node, node);
  uint32_t inner = node;
  for (unsigned i = 0; i < MOST_TESTS && nodes[inner].parent != NO_NODE; i++) {
    uint32_t test = nodes[inner].parent;
    if (reads_alike(sieve, node, test) &&
        !inference_assume(sieve->inference, nodes[test].term, nodes[inner].branch))
      return false;
    inner = test;
  }
  return true;
}

static const ModelError *possible_error(ErrorSieve *sieve, uint32_t node) {
  ErrorList errors = sieve->dependences->flow->nodes[node].errors;
  if (!assume_tests_around(sieve, node))
    return NULL;
  InferenceMark mark = inference_mark(sieve->inference);
  for (uint32_t i = 0; i < errors.count && !budget_spent(sieve->dependences->arena.budget); i++) {
    if (inference_assume(sieve->inference, errors.items[i].condition, true) &&
        inference_survives_cases(sieve->inference))
      return &errors.items[i];
    inference_undo(sieve->inference, mark);
  }
  return NULL;
}

const ModelError **slice_possible_errors(const Model *model, const Dependences *dependences,
                                         Arena *arena) {
  const Flow *flow = model->flow;
  const ModelError **errors =
      (const ModelError **)arena_alloc(arena, flow->node_count, sizeof(const ModelError *));
  ErrorSieve sieve = {.terms = model->terms,
                      .dependences = dependences,
                      .inference = inference_new(model->terms),
                      .ranges = arena_alloc(arena, flow->variable_count, sizeof(Range)),
                      .readings = arena_alloc(arena, flow->variable_count, sizeof(Reading))};
  if (errors && sieve.inference && sieve.ranges && sieve.readings) {
    for (uint32_t n = 1; n < flow->node_count; n++)
      if (flow->nodes[n].errors.count && !budget_spent(model->budget))
        errors[n] = possible_error(&sieve, n);
  }
  if (sieve.inference)
    inference_free(sieve.inference);
  return budget_state(model->budget) == BUDGET_LEFT ? errors : NULL;
}
