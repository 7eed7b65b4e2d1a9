#include "explain/board.h"

#include "graph/sets.h"
#include "result/replay.h"
#include "space/space.h"

enum { POLL_STATES = 4096 };

void board_sketch(Board *board) {
  bool made = sketch_init(&board->sketch, board->model,
                          &(SketchOptions){.most = EXPLAIN_MOST_LISTED, .around = 1});
  board->listed = made && board->sketch.whole && board->sketch.states.count <= EXPLAIN_MOST_LISTED;
}

static const Shape *kripke_states(const Model *model) {
  return model->shape->fields[0].shape;
}

const char *board_name(const Board *board, const int64_t *values) {
  if (board->model->kind == MODEL_KRIPKE)
    return kripke_states(board->model)->names[values[0]];
  uint32_t number = board->listed ? sketch_find(&board->sketch, values) : NOT_SKETCHED;
  return number == NOT_SKETCHED
             ? NULL
             : arena_printf(board->arena, "%s", board->sketch.states.items[number].name);
}

StateList board_list(const Board *board, const uint64_t *set) {
  uint64_t count = set_size(set, bitset_words(board->graph->states));
  uint32_t *states = board->listed ? arena_alloc(board->arena, count + 1, sizeof *states) : NULL;
  for (StateId state = 0, at = 0; states && at < count; state++)
    if (bitset_has(set, state))
      states[at++] = state;
  return (StateList){count, states};
}

bool board_flood(const Board *board, const uint64_t *region, IndexVector *states) {
  const Graph *graph = board->graph;
  Budget *budget = board->model->budget;
  uint64_t *seen = bitset_new(budget, graph->states);
  bool good = seen != NULL;
  for (size_t i = 0; good && i < states->count; i++)
    bitset_add(seen, states->items[i]);
  for (size_t i = 0; good && i < states->count; i++) {
    StateId state = states->items[i];
    uint32_t degree = !region || bitset_has(region, state) ? graph_degree(graph, state) : 0;
    good = i % POLL_STATES || !budget_spent(budget);
    for (uint32_t k = 0; good && k < degree; k++) {
      StateId target = graph->targets[graph_first_edge(graph, state) + k];
      good = bitset_has(seen, target) || vector_push(budget, states, target);
      bitset_add(seen, target);
    }
  }
  budget_free(budget, seen);
  return good;
}

// The listed states, or all that a Kripke structure declares, or else none.
static bool choose_roots(Board *board, SpaceOptions *options) {
  if (board->listed) {
    options->root_count = (uint32_t)board->sketch.states.count;
    return (options->roots = sketch_roots(&board->sketch)) != NULL;
  }
  if (board->model->kind != MODEL_KRIPKE)
    return true;
  uint32_t count = options->root_count = kripke_states(board->model)->count;
  int64_t *values = arena_alloc(&board->sketch.arena, count, sizeof *values);
  const int64_t **roots = (const int64_t **)arena_alloc(&board->sketch.arena, count, sizeof *roots);
  for (uint32_t i = 0; values && roots && i < count; i++) {
    values[i] = i;
    roots[i] = &values[i];
  }
  options->roots = roots;
  return values && roots;
}

// A check may stop at its counterexamples, short of a state in which an atom has no value.
static Term formula_errors(Model *model) {
  Term any = TERM_FALSE;
  for (size_t i = 0; i < model->properties.count; i++)
    any = term_or(model->terms, any, model_any_error(model, model->properties.items[i].errors));
  for (size_t i = 0; i < model->fairness.count; i++)
    any = term_or(model->terms, any, model_any_error(model, model->fairness.items[i].errors));
  return any;
}

static bool needs_actions(const Model *model) {
  bool needed = false;
  for (size_t i = 0; i < model->fairness.count; i++)
    needed = needed || model->fairness.items[i].kind != FAIR_STATE;
  for (size_t i = 0; i < model->properties.count; i++)
    needed = needed || formula_node(model->formulas, model->properties.items[i].formula)->has_fires;
  return needed;
}

static SpaceStatus explore(Board *board, const CheckOptions *search) {
  Term errors = formula_errors(board->model);
  SpaceOptions options = {.threads = search->threads,
                          .keep_edges = true,
                          .keep_actions = needs_actions(board->model),
                          .watches = &errors,
                          .watch_count = 1,
                          .progress = search->progress,
                          .progress_context = search->progress_context};
  if (!choose_roots(board, &options) || budget_spent(board->model->budget) ||
      !(board->space = space_new(board->model, &options)))
    return SPACE_EXHAUSTED;
  SpaceStatus status = SPACE_PAUSED;
  while (status == SPACE_PAUSED) {
    status = space_explore(board->space, UINT64_MAX);
    if (status <= SPACE_COMPLETE && space_watch_state(board->space, 0) != NO_STATE)
      return SPACE_ERROR;
  }
  return status;
}

static bool mark_initial(Board *board) {
  Model *model = board->model;
  board->initial = bitset_new(model->budget, board->graph->states);
  Stepper *stepper = board->initial ? stepper_new(model) : NULL;
  bool made = stepper != NULL;
  for (StateId root = 0; made && root < board->graph->roots; root++)
    if (board->listed
            ? board->sketch.states.items[root].initial
            : model->kind != MODEL_KRIPKE || replay_is_initial(model, stepper, &(int64_t){root}))
      bitset_add(board->initial, root);
  stepper_free(stepper);
  return made;
}

static StateList list_successors(const Board *board, StateId state) {
  const Graph *graph = board->graph;
  uint64_t set[(EXPLAIN_MOST_LISTED + 63) / 64] = {0};
  for (uint32_t i = 0; i < graph_degree(graph, state); i++)
    bitset_add(set, graph->targets[graph_first_edge(graph, state) + i]);
  return board_list(board, set);
}

static const ListedState *list_states(const Board *board) {
  Budget *budget = board->model->budget;
  ListedState *states = arena_alloc(board->arena, board->graph->states, sizeof *states);
  IndexVector reached = {0};
  for (StateId state = 0; states && state < board->graph->states; state++) {
    const SketchState *from = &board->sketch.states.items[state];
    states[state] = (ListedState){
        board_name(board, from->values),
        arena_copy(board->arena, from->values, model_slot_count(board->model), sizeof(int64_t)),
        from->initial, .dead = from->dead, .successors = list_successors(board, state)};
    if (from->initial)
      (void)vector_push(budget, &reached, state);
  }
  if (states && board_flood(board, NULL, &reached))
    for (size_t i = 0; i < reached.count; i++)
      states[reached.items[i]].reachable = true;
  vector_free(budget, &reached);
  return states;
}

const char *board_explore(Board *board, const CheckOptions *search, Lesson *lesson) {
  Budget *budget = board->model->budget;
  SpaceStatus status = explore(board, search);
  if (status != SPACE_COMPLETE)
    return space_obstacle(budget, status);
  space_stop(board->space);
  board->graph = space_graph(board->space);
  const ListedState *states = mark_initial(board) && board->listed ? list_states(board) : NULL;
  if (budget_spent(budget))
    return budget_obstacle(budget);
  lesson->state_count = board->graph->states;
  lesson->states = states;
  return NULL;
}

void board_clear(Board *board) {
  budget_free(board->model->budget, board->initial);
  space_free(board->space);
  sketch_clear(&board->sketch);
}
