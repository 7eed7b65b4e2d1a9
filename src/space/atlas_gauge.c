// Evaluates terms in states of the atlas.
#include "base/bitset.h"
#include "space/atlas_inside.h"

struct AtlasGauge {
  Observer observer;
  AtlasGauge *next, **link; // the second points at whatever points here
  IndexVector nodes;        // of the tree: those below the root that the code needs
};

AtlasGauge *atlas_gauge(Atlas *atlas, const Term *terms, uint32_t conditions, uint32_t numbers) {
  uint32_t count = conditions + numbers;
  AtlasGauge *gauge = budget_alloc(atlas->model->budget, 1, sizeof *gauge + count * sizeof *terms);
  if (!gauge)
    return NULL;
  *gauge = (AtlasGauge){{.terms = (Term *)(gauge + 1), .conditions = conditions, .count = count},
                        .next = atlas->gauges,
                        .link = &atlas->gauges};
  for (uint32_t i = 0; i < count; i++)
    gauge->observer.terms[i] = terms[i];
  if (gauge->next)
    gauge->next->link = &gauge->next;
  return atlas->gauges = gauge;
}

void atlas_drop_gauge(Atlas *atlas, AtlasGauge *gauge) {
  if (!gauge)
    return;
  *gauge->link = gauge->next;
  if (gauge->next)
    gauge->next->link = gauge->link;
  code_clear(&gauge->observer.code, atlas->model->budget);
  vector_free(atlas->model->budget, &gauge->nodes);
  budget_free(atlas->model->budget, gauge);
}

// A formula mostly reads a few leaves of a wide state.
static bool list_nodes(AtlasGauge *gauge, const Terms *terms, const Layout *layout) {
  if (!node_list_begin(&gauge->nodes, layout))
    return false;
  const Code *code = &gauge->observer.code;
  for (size_t i = 0; i < code->instructions.count; i++) {
    const Instruction *at = &code->instructions.items[i];
    if (at->opcode <= DO_EXTRACT + LANE_64 || at->opcode == DO_PLANE)
      node_list_add(&gauge->nodes, layout, at->detail);
    List slots = at->opcode == DO_LOAD ? terms_list(terms, at->detail) : (List){0};
    for (uint32_t k = 0; k < slots.count; k++)
      node_list_add(&gauge->nodes, layout, layout->slots[slots.items[k]].word);
  }
  node_list_end(&gauge->nodes, layout);
  return true;
}

typedef struct GaugeReading {
  const Observer *observer;
  uint64_t *truths;
  int64_t *numbers;
  size_t first; // the position of the batch's first row
} GaugeReading;

static void take_output(Worker *worker, uint32_t index, const int64_t *numbers, void *context) {
  const GaugeReading *reading = context;
  const Observer *observer = reading->observer;
  uint32_t rows = worker->batch.rows;
  if (numbers) {
    size_t width = observer->count - observer->conditions;
    int64_t *column = reading->numbers + reading->first * width + (index - observer->conditions);
    for (uint32_t row = 0; row < rows; row++)
      column[row * width] = numbers[row];
    return;
  }
  size_t width = bitset_words(observer->conditions);
  uint64_t *column = reading->truths + reading->first * width + index / 64;
  for (size_t word = 0; word < bitset_words(rows); word++)
    for (uint64_t left = worker->frame.rows.words[word]; left; left &= left - 1)
      column[(word * 64 + (size_t)__builtin_ctzll(left)) * width] |= UINT64_C(1) << index % 64;
}

bool atlas_read(Atlas *atlas, AtlasGauge *gauge, const StateId *states, uint32_t count,
                uint64_t *truths, int64_t *numbers) {
  Observer *observer = &gauge->observer;
  GaugeReading reading = {.observer = observer, .truths = truths};
  reading.numbers = numbers;
  if (observer->conditions && count)
    memset(truths, 0, count * bitset_words(observer->conditions) * sizeof *truths);
  while (reading.first < count) {
    uint32_t generation = observer->generation;
    Worker *worker = atlas_worker(atlas, observer);
    if (!worker || (observer->generation != generation &&
                    !list_nodes(gauge, atlas->model->terms, worker->batch.layout)))
      return false;
    uint32_t rows = (uint32_t)MIN(count - reading.first, worker->batch.capacity);
    worker_gather(worker, states + reading.first, rows, &gauge->nodes);
    atlas->work +=
        atlas_evaluation_cost(rows, gauge->nodes.count + 1, observer->code.instructions.count) +
        (uint64_t)(rows + 8) * observer->count;
    if (worker_observe(worker, observer, take_output, &reading) != BATCH_DONE || worker->overflowed)
      return false;
    reading.first += rows;
  }
  return true;
}
