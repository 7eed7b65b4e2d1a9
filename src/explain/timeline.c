#include "explain/timeline.h"

#include "logic/lasso.h"
#include "model/stepper.h"
#include "result/claim.h"

enum { MOST_CELLS = 1 << 20 };

typedef struct Traveller {
  Model *model;
  const Trace *trace;
  Stepper *stepper;
  bool failed;
} Traveller;

// Positions are visited in order, from 0.
static void travel_to(Traveller *traveller, size_t position) {
  uint32_t action = position ? traveller->trace->actions[position - 1] : NO_ACTION;
  if (!position)
    stepper_set(traveller->stepper, traveller->trace->start);
  if (action != NO_ACTION &&
      stepper_fire(traveller->stepper, &traveller->model->actions.items[action]) != STEP_DONE)
    traveller->failed = true;
}

static Truth read_leaf(void *context, Formula leaf, size_t position) {
  Traveller *traveller = context;
  const FormulaNode *node = formula_node(traveller->model->formulas, leaf);
  if (node->op == OP_FIRES)
    return trace_fires(traveller->trace, &traveller->model->action_sets.items[node->left],
                       position);
  int64_t value = 0;
  travel_to(traveller, position);
  traveller->failed = !stepper_value(traveller->stepper, node->left, &value) || traveller->failed;
  return truth_of(value);
}

static const char *const *name_states(const Board *board, Traveller *traveller,
                                      uint32_t positions) {
  const char **names = (const char **)arena_alloc(board->arena, positions, sizeof *names);
  for (uint32_t position = 0; names && position < positions; position++) {
    travel_to(traveller, position);
    if (!(names[position] = board_name(board, stepper_state(traveller->stepper))))
      return NULL;
  }
  return names;
}

static bool add_rows(Timeline *timeline, const Outline *outline, const LassoValues *values) {
  TimelineRow *row = arena_alloc(outline->arena, timeline->row_count, sizeof *row);
  timeline->rows = row;
  for (size_t i = 0; row && i < outline->parts.count; i++) {
    Formula part = outline->parts.items[i];
    if (!outline->ids[i])
      continue;
    Truth *truths = arena_alloc(outline->arena, timeline->positions, sizeof *truths);
    if (!truths)
      return false;
    for (uint32_t position = 0; position < timeline->positions; position++)
      truths[position] = lasso_truth(values, part, position);
    *row++ = (TimelineRow){outline->ids[i], outline_text(outline, part),
                           outline_brief(outline, part), truths};
  }
  return row != NULL;
}

Timeline *timeline_new(const Board *board, Outline *outline, Formula formula, const Trace *trace) {
  Model *model = board->model;
  Timeline timeline = {.trace = trace, .positions = trace_positions(trace)};
  if (timeline.positions > EXPLAIN_MOST_LISTED || !outline_list(outline, formula) ||
      outline->parts.count * timeline.positions > MOST_CELLS)
    return NULL;
  Traveller traveller = {model, trace, .stepper = stepper_new(model)};
  Lasso lasso = {timeline.positions, trace->loop == NO_LOOP ? LASSO_FINITE : trace->loop,
                 GRAIN_ATOM, read_leaf, &traveller};
  LassoValues *values =
      traveller.stepper ? lasso_evaluate(model->budget, model->formulas, formula, &lasso) : NULL;
  bool made = values && !traveller.failed &&
              outline_number(outline, 'h', true, &timeline.row_count) &&
              add_rows(&timeline, outline, values);
  if (made)
    timeline.states = name_states(board, &traveller, timeline.positions);
  lasso_values_free(values);
  stepper_free(traveller.stepper);
  return made ? arena_copy(board->arena, &timeline, 1, sizeof timeline) : NULL;
}
