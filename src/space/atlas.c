#include "base/bitset.h"
#include "space/atlas_inside.h"
#include "space/kernels.h"

#include <assert.h>

enum {
  MOST_START_VALUES = 1 << 22, // slots of all starts together
  POLL_WORK = 1 << 16,
  // Costs, in about nanoseconds.
  COMPILING_COST = 90, // of an instruction
  LAYOUT_COST = 150000,
  CACHED_STATES = 1 << 17, // in a larger table, a successor costs a miss
};

static size_t code_size(const Engine *engine) {
  return engine->together.instructions.count + engine->apart.instructions.count;
}

Worker *atlas_worker(Atlas *atlas, Observer *observer) {
  const Engine *engine = &atlas->crew.engine;
  bool compiles = observer && observer->generation != engine->generation;
  if (atlas->work >= atlas->poll_due) {
    atlas->poll_due = atlas->work + POLL_WORK;
    budget_spent(atlas->model->budget);
  }
  // A spent budget may have spoiled a term.
  if (budget_state(atlas->model->budget) != BUDGET_LEFT || !crew_prepare(&atlas->crew, observer, 1))
    return NULL;
  if (compiles)
    atlas->work += 5000 + terms_count(atlas->model->terms) +
                   COMPILING_COST * observer->code.instructions.count;
  if (atlas->paid_generation != engine->generation)
    atlas->work +=
        LAYOUT_COST + COMPILING_COST * (code_size(engine) + engine->together.touches.count +
                                        engine->apart.touches.count);
  atlas->paid_generation = engine->generation;
  return atlas->crew.workers[0];
}

uint64_t atlas_evaluation_cost(uint32_t rows, size_t nodes, size_t instructions) {
  return 60 + nodes * (10 + 2 * rows) + instructions * (2 + bitset_words(rows));
}

BatchOutcome atlas_run(Atlas *atlas, Worker *worker, Sink sink) {
  const Engine *engine = worker->engine;
  BatchOutcome outcome = worker_expand(worker, sink, NULL, true);
  assert(!worker->failed);
  size_t instructions = engine->together.instructions.count;
  if (worker->ran_apart)
    instructions = worker->candidates.actions.count *
                       (8 + engine->apart.instructions.count / atlas->model->actions.count) +
                   16 * (size_t)worker->batch.live_count;
  uint64_t keys = engine->store->layout.nodes[0].tier * 3 / 2 + 1;
  uint64_t each = 8 + 10 * keys + (atlas_states(atlas) > CACHED_STATES ? 10 * keys : 0);
  atlas->work += atlas_evaluation_cost(worker->batch.rows, worker->batch.live_count, instructions) +
                 10 * worker->enabled.count + (30 + 15 * keys) * worker->successors.runs.count +
                 each * worker->successors.made;
  return outcome;
}

static bool has_few_starts(const Model *model) {
  double values = model_slot_count(model);
  for (size_t i = 0; i < model->free_slots.count; i++) {
    Range range = terms_slot_range(model->terms, model->free_slots.items[i]);
    values *= (double)range.hi - (double)range.lo + 1;
  }
  return values <= MAX(MOST_START_VALUES, model_slot_count(model));
}

// Gives the new states their entries.
static bool catch_up(Atlas *atlas) {
  Budget *budget = atlas->model->budget;
  uint32_t states = atlas_states(atlas);
  if (atlas->options.keep_edges && !vector_reserve(budget, &atlas->kept, states))
    return false;
  if (!atlas->options.keep_parents)
    return true;
  if (!vector_reserve(budget, &atlas->parents, states))
    return false;
  while (atlas->parents.count < states)
    atlas->parents.items[atlas->parents.count++] = (Parent){NO_STATE, NO_ACTION};
  return true;
}

Atlas *atlas_new(Model *model, AtlasOptions options) {
  Atlas *atlas = has_few_starts(model) ? budget_alloc(model->budget, 1, sizeof *atlas) : NULL;
  if (!atlas)
    return NULL;
  uint32_t slots = model_slot_count(model);
  atlas->model = model;
  atlas->options = options;
  atlas->values = budget_alloc(model->budget, slots, sizeof *atlas->values);
  atlas->start = budget_alloc(model->budget, slots, sizeof *atlas->start);
  // No row begins at the first edge, so none is 0.
  if (crew_init(&atlas->crew, model, kernels_supported()[0], 1) && atlas->values && atlas->start &&
      crew_seed(&atlas->crew) == SPACE_COMPLETE && catch_up(atlas) &&
      vector_push(model->budget, &atlas->targets, NO_STATE) &&
      vector_push(model->budget, &atlas->actions, NO_ACTION)) {
    atlas->roots = atlas_states(atlas);
    atlas->work = LAYOUT_COST + 1000 * model->actions.count +
                  (uint64_t)atlas->roots * (200 + 30 * (uint64_t)slots);
    return atlas;
  }
  atlas_free(atlas);
  return NULL;
}

void atlas_free(Atlas *atlas) {
  if (!atlas)
    return;
  Budget *budget = atlas->model->budget;
  while (atlas->gauges)
    atlas_drop_gauge(atlas, atlas->gauges);
  crew_clear(&atlas->crew);
  ballot_clear(&atlas->ballot, budget);
  vector_free(budget, &atlas->targets);
  vector_free(budget, &atlas->actions);
  vector_free(budget, &atlas->rows);
  vector_free(budget, &atlas->kept);
  vector_free(budget, &atlas->parents);
  vector_free(budget, &atlas->trace);
  budget_free(budget, atlas->values);
  budget_free(budget, atlas->start);
  budget_free(budget, atlas);
}

uint32_t atlas_roots(const Atlas *atlas) {
  return atlas->roots;
}

uint32_t atlas_states(const Atlas *atlas) {
  return atlas->crew.engine.store->roots.count;
}

uint64_t atlas_work(const Atlas *atlas) {
  return atlas->work;
}

// Some states of the user's list, which are expanded together.
typedef struct Sheet {
  StateId states[MAX_ROWS];
  uint32_t positions[MAX_ROWS];
  uint32_t count;
} Sheet;

static bool make_room(Atlas *atlas, BatchOutcome outcome) {
  const Engine *engine = &atlas->crew.engine;
  const Layout *layout = &engine->store->layout;
  uint64_t states = atlas_states(atlas);
  atlas->work += 8 * states;
  if (outcome == BATCH_OUTGROWN) {
    atlas->work += 100 * (uint64_t)layout->slot_count + states * 12 * layout->node_count;
    if (!crew_widen(&atlas->crew))
      return false;
  }
  return outcome != BATCH_EXHAUSTED && store_make_room(engine->store) == TABLE_GROWN;
}

static bool append_rows(Atlas *atlas, const Worker *worker, const Sheet *sheet) {
  const Successors *successors = &worker->successors;
  size_t edge = atlas->targets.count;
  size_t most = edge + successors->made + sheet->count;
  if (!vector_reserve(atlas->model->budget, &atlas->targets, most) ||
      !vector_reserve(atlas->model->budget, &atlas->actions, most) || !catch_up(atlas))
    return false;
  StateId *targets = atlas->targets.items;
  uint32_t *actions = atlas->actions.items;
  RowCounts next;
  successors_count_by_row(successors, sheet->count, &next);
  for (uint32_t row = 0; row < sheet->count; row++) {
    uint32_t degree = (uint32_t)next.of[row];
    if (!bitset_has(worker->frame.stepped.words, row)) {
      degree = 1;
      targets[edge] = sheet->states[row];
      actions[edge] = NO_ACTION;
    }
    atlas->rows.items[sheet->positions[row]] = graph_row(edge, degree);
    if (atlas->options.keep_edges)
      atlas->kept.items[sheet->states[row]] = graph_row(edge, degree);
    next.of[row] = edge;
    edge += degree;
  }
  atlas->targets.count = atlas->actions.count = edge;
  successors_deal_with_actions(successors, &next, targets, actions);
  return true;
}

static void adopt(Atlas *atlas, const Sheet *sheet, StateId first_new) {
  for (uint32_t i = 0; i < sheet->count; i++) {
    AtlasRow row = atlas_row(atlas, sheet->positions[i]);
    for (uint32_t k = 0; k < row.count; k++)
      if (row.targets[k] >= first_new && atlas->parents.items[row.targets[k]].state == NO_STATE)
        atlas->parents.items[row.targets[k]] = (Parent){sheet->states[i], row.actions[k]};
  }
}

static bool expand_sheet(Atlas *atlas, const Sheet *sheet) {
  StateId first_new = atlas_states(atlas);
  for (bool chosen = false;; chosen = true) {
    Worker *worker = atlas_worker(atlas, NULL);
    // A wider layout may have made batches smaller.
    if (!worker || !batch_reserve(&worker->batch, sheet->count))
      return false;
    worker_gather(worker, sheet->states, sheet->count, NULL);
    if (atlas->options.choose && !chosen && !ballot_hold(atlas, worker, sheet->positions))
      return false;
    worker->filter = atlas->options.choose ? ballot_filter : NULL;
    worker->filter_context = &atlas->ballot;
    BatchOutcome outcome = atlas_run(atlas, worker, successors_store);
    if (worker->overflowed)
      return false;
    if (outcome == BATCH_DONE) {
      if (!append_rows(atlas, worker, sheet))
        return false;
      if (atlas->options.keep_parents)
        adopt(atlas, sheet, first_new);
      return true;
    }
    if (!make_room(atlas, outcome))
      return false;
  }
}

// An explicit graph's worker expects each state at most once.
static bool repeats(const Atlas *atlas, const Sheet *sheet, StateId state) {
  for (uint32_t i = 0; atlas->crew.engine.hops.items && i < sheet->count; i++)
    if (sheet->states[i] == state)
      return true;
  return false;
}

bool atlas_expand(Atlas *atlas, const StateId *states, uint32_t count) {
  bool keeps = atlas->options.keep_edges;
  if (!keeps)
    atlas->targets.count = atlas->actions.count = 1;
  if (!vector_reserve(atlas->model->budget, &atlas->rows, count))
    return false;
  atlas->work += 6 * (uint64_t)count;
  for (uint32_t position = 0; position < count;) {
    Worker *worker = atlas_worker(atlas, NULL);
    if (!worker)
      return false;
    Sheet sheet;
    sheet.count = 0;
    for (uint32_t most = worker_capacity(worker); position < count && sheet.count < most;
         position++) {
      StateId state = states[position];
      assert(state < atlas_states(atlas));
      if (keeps && atlas->kept.items[state])
        continue;
      if (keeps)
        atlas->kept.items[state] = UINT64_MAX;
      else if (repeats(atlas, &sheet, state))
        break;
      sheet.states[sheet.count] = state;
      sheet.positions[sheet.count++] = position;
    }
    if (sheet.count && !expand_sheet(atlas, &sheet))
      return false;
  }
  for (uint32_t position = 0; keeps && position < count; position++)
    atlas->rows.items[position] = atlas->kept.items[states[position]];
  return true;
}

static AtlasRow row_of(const Atlas *atlas, const uint64_t *rows, uint32_t index) {
  const Graph graph = {.rows = rows};
  uint64_t first = graph_first_edge(&graph, index);
  return (AtlasRow){atlas->targets.items + first, atlas->actions.items + first,
                    graph_degree(&graph, index)};
}

AtlasRow atlas_row(const Atlas *atlas, uint32_t position) {
  return row_of(atlas, atlas->rows.items, position);
}

AtlasRow atlas_edges(const Atlas *atlas, StateId state) {
  assert(atlas->kept.items[state]);
  return row_of(atlas, atlas->kept.items, state);
}

void atlas_values(Atlas *atlas, StateId state, int64_t *values) {
  atlas->work += 20 + 3 * (uint64_t)model_slot_count(atlas->model) / 2;
  store_values(atlas->crew.engine.store, state, values);
}

bool atlas_trace(Atlas *atlas, StateId state, Trace *trace) {
  const Parent *parents = atlas->parents.items;
  uint32_t length = 0;
  for (StateId at = state; at >= atlas->roots; at = parents[at].state)
    length++;
  if (!vector_reserve(atlas->model->budget, &atlas->trace, length))
    return false;
  for (uint32_t i = length; i--; state = parents[state].state)
    atlas->trace.items[i] = parents[state].action;
  atlas_values(atlas, state, atlas->start);
  *trace = (Trace){atlas->start, atlas->trace.items, length, NO_LOOP};
  return true;
}
