#include "hunt/guided.h"

#include "base/bitset.h"
#include "base/dice.h"
#include "base/heap.h"
#include "hunt/quarry.h"
#include "space/atlas.h"

// Batches are narrow, to go deep soonest, while the cost falls, or if states have many successors.
// One state in STRAY_PERIOD is taken at random, so that no endless plateau holds the search
// (Valenzano and others, 2014).
enum { STINT = 400000, WIDEST_BATCH = 64, STRAY_PERIOD = 8, SCAN_BATCH = 512 };
enum { COMMONNESS_LEVELS = 32 };
enum { PUSH_WORK = 25, POP_WORK = 100, EDGE_WORK = 4 };

typedef struct Chase {
  AtlasGauge *cost;
  Heap heap;
  int64_t first_cost, least_cost;
  VECTOR(uint64_t) queued; // a set of states
  uint32_t batch;          // 0 until the initial states are queued
} Chase;

typedef struct Guided {
  Agenda *agenda;
  Budget *budget;
  Atlas *atlas;
  Quarry quarry;
  AtlasGauge *watch;
  StateId scanned; // the states before it have been held to the watch
  bool complete;   // the atlas has every reachable state
  bool failed;

  VECTOR(Chase) chases; // by query
  uint64_t *uses;       // by action: the states that were queued as its successors
  IndexVector states, commonness;
  VECTOR(int64_t) numbers;
  VECTOR(uint64_t) truths;
  uint64_t dice;
  Work work, news;
} Guided;

static Work work_done(const Guided *guided) {
  return guided->work + (guided->atlas ? atlas_work(guided->atlas) : 0);
}

// Of two states that cost the same, the first is the one that a rarer action led to, or else the
// newer. So the search follows a process into new ground rather than interleave the others.
static uint64_t key_of(const Chase *chase, int64_t cost, uint32_t commonness, StateId state) {
  __int128 rank = ((__int128)cost - chase->first_cost) * COMMONNESS_LEVELS + commonness + INT32_MAX;
  return (uint64_t)CLAMP(rank, 0, UINT32_MAX) << 32 | (uint32_t)~state;
}

// One that is taken at random also stays in the queue.
static StateId take_state(Guided *guided, Heap *heap) {
  if (dice_below(&guided->dice, STRAY_PERIOD))
    return ~(uint32_t)heap_pop(heap);
  return ~(uint32_t)heap->items[dice_below(&guided->dice, (uint32_t)heap->count)];
}

static bool note_state(Guided *guided, Chase *chase, StateId state, uint32_t action) {
  if (!vector_reserve(guided->budget, &chase->queued, state / 64 + 1))
    return false;
  if (bitset_has(chase->queued.items, state))
    return true;
  bitset_add(chase->queued.items, state);
  uint32_t commonness = action == NO_ACTION ? 0 : g_bit_storage(guided->uses[action]++);
  return vector_push(guided->budget, &guided->states, state) &&
         vector_push(guided->budget, &guided->commonness, commonness);
}

static bool queue_states(Guided *guided, Chase *chase) {
  uint32_t count = (uint32_t)guided->states.count;
  if (!vector_reserve(guided->budget, &guided->numbers, count) ||
      !atlas_read(guided->atlas, chase->cost, guided->states.items, count, NULL,
                  guided->numbers.items))
    return false;
  if (!chase->batch)
    chase->first_cost = chase->least_cost = guided->numbers.items[0];
  uint32_t batch = count < SCAN_BATCH ? 2 * chase->batch : chase->batch / 2;
  chase->batch = CLAMP(batch, 1, WIDEST_BATCH);
  for (uint32_t i = 0; i < count; i++) {
    if (guided->numbers.items[i] < chase->least_cost) {
      chase->least_cost = guided->numbers.items[i];
      chase->batch = 1;
    }
    if (!heap_push(guided->budget, &chase->heap,
                   key_of(chase, guided->numbers.items[i], guided->commonness.items[i],
                          guided->states.items[i])))
      return false;
  }
  guided->work += (Work)PUSH_WORK * count;
  guided->states.count = guided->commonness.count = 0;
  return true;
}

static bool begin_chase(Guided *guided, Chase *chase, const Query *query) {
  Term cost = quarry_cost(guided->agenda->model->terms, query);
  chase->cost = atlas_gauge(guided->atlas, &cost, 0, 1);
  for (StateId root = 0; root < atlas_roots(guided->atlas); root++)
    if (!note_state(guided, chase, root, NO_ACTION))
      return false;
  return chase->cost && queue_states(guided, chase);
}

static void end_chase(Guided *guided, Chase *chase) {
  if (chase->cost)
    atlas_drop_gauge(guided->atlas, chase->cost);
  chase->cost = NULL;
  vector_free(guided->budget, &chase->heap);
  vector_free(guided->budget, &chase->queued);
}

static bool expand_best(Guided *guided, Chase *chase) {
  StateId batch[WIDEST_BATCH];
  uint32_t count = 0;
  do
    batch[count++] = take_state(guided, &chase->heap);
  while (count < chase->batch && chase->heap.count);
  if (!atlas_expand(guided->atlas, batch, count))
    return false;
  for (uint32_t i = count; i-- > 0;) {
    AtlasRow row = atlas_row(guided->atlas, i);
    for (uint32_t k = 0; k < row.count; k++)
      if (!note_state(guided, chase, row.targets[k], row.actions[k]))
        return false;
    guided->work += POP_WORK + (Work)EDGE_WORK * row.count;
  }
  return queue_states(guided, chase);
}

static bool report_sightings(Guided *guided, uint32_t position) {
  const Quarry *quarry = &guided->quarry;
  size_t words = (quarry->conditions + 63) / 64;
  size_t numbers = quarry->queries.count - quarry->conditions;
  for (size_t word = 0; word < words; word++)
    for (uint64_t bits = guided->truths.items[position * words + word]; bits; bits &= bits - 1) {
      uint32_t index = quarry->queries.items[word * 64 + (size_t)__builtin_ctzll(bits)];
      Trace trace;
      if (!query_is_sought(&guided->agenda->queries.items[index]))
        continue;
      if (!atlas_trace(guided->atlas, guided->scanned + position, &trace))
        return false;
      agenda_answer(guided->agenda, index, (Response){TRUTH_TRUE, .trace = &trace});
      guided->news = work_done(guided);
    }
  for (size_t k = 0; k < numbers; k++) {
    uint32_t index = quarry->queries.items[quarry->conditions + k];
    int64_t value = guided->numbers.items[position * numbers + k];
    if (value > guided->agenda->queries.items[index].greatest.lo &&
        quarry_raise(guided->agenda, index, value))
      guided->news = work_done(guided);
  }
  guided->work += 2 * (words + numbers);
  return true;
}

static bool scan(Guided *guided) {
  StateId states[SCAN_BATCH];
  size_t outputs = guided->quarry.queries.count;
  uint32_t count = MIN(atlas_states(guided->atlas) - guided->scanned, SCAN_BATCH);
  for (uint32_t i = 0; i < count; i++)
    states[i] = guided->scanned + i;
  if (!vector_reserve(guided->budget, &guided->truths, count * (outputs / 64 + 1)) ||
      !vector_reserve(guided->budget, &guided->numbers,
                      count * (outputs - guided->quarry.conditions)) ||
      !atlas_read(guided->atlas, guided->watch, states, count, guided->truths.items,
                  guided->numbers.items))
    return false;
  for (uint32_t i = 0; i < count; i++)
    if (!report_sightings(guided, i))
      return false;
  guided->scanned += count;
  return true;
}

// New queries are held to the states that are known already.
static bool update_watch(Guided *guided) {
  Quarry *quarry = &guided->quarry;
  if (!quarry_is_stale(quarry, guided->agenda))
    return true;
  size_t seen = quarry->seen;
  if (!quarry_gather(quarry, guided->agenda))
    return false;
  for (size_t i = 0; i < quarry->queries.count; i++)
    guided->scanned = quarry->queries.items[i] < seen ? guided->scanned : 0;
  for (size_t i = 0; i < seen; i++)
    if (!query_is_sought(&guided->agenda->queries.items[i]))
      end_chase(guided, &guided->chases.items[i]);
  atlas_drop_gauge(guided->atlas, guided->watch);
  guided->watch = atlas_gauge(guided->atlas, quarry->terms.items, quarry->conditions,
                              (uint32_t)quarry->terms.count - quarry->conditions);
  return guided->watch;
}

static void settle_all(Guided *guided) {
  for (size_t i = 0; i < guided->quarry.queries.count; i++) {
    uint32_t index = guided->quarry.queries.items[i];
    const Query *query = &guided->agenda->queries.items[index];
    if (query->kind == QUERY_MAXIMUM)
      agenda_narrow(guided->agenda, index, (Range){INT64_MIN, query->greatest.lo});
    else if (query_is_sought(query))
      agenda_answer(guided->agenda, index, (Response){.truth = TRUTH_FALSE});
  }
}

static bool pursue(Guided *guided) {
  uint32_t index = quarry_next(&guided->quarry, guided->agenda);
  Chase *chase = &guided->chases.items[index];
  Work end = work_done(guided) + STINT;
  if (!chase->cost && !begin_chase(guided, chase, &guided->agenda->queries.items[index]))
    return false;

  while (chase->heap.count && work_done(guided) < end)
    if (!expand_best(guided, chase))
      return false;
  guided->complete = !chase->heap.count;
  return true;
}

// Returns whether there is more to do.
static bool work_on(Guided *guided) {
  Agenda *agenda = guided->agenda;
  if (guided->failed || !quarry_count(agenda) || budget_spent(guided->budget))
    return false;
  if (!guided->uses && (guided->uses = budget_alloc(guided->budget, agenda->model->actions.count,
                                                    sizeof *guided->uses)))
    guided->atlas = atlas_new(agenda->model, (AtlasOptions){.keep_parents = true});
  if (!guided->atlas || !vector_reserve(guided->budget, &guided->chases, agenda->queries.count) ||
      !update_watch(guided)) {
    guided->failed = true;
  } else if (guided->scanned < atlas_states(guided->atlas)) {
    guided->failed = !scan(guided);
  } else if (guided->complete) {
    settle_all(guided);
    return false;
  } else if (quarry_has_patience(agenda, work_done(guided), guided->news)) {
    guided->failed = !pursue(guided);
  } else {
    return false;
  }
  return true;
}

static Work advance_guided(void *state, Work allowed) {
  Guided *guided = state;
  Work before = work_done(guided);
  while (work_done(guided) - before < allowed && work_on(guided))
    continue;
  return work_done(guided) - before;
}

static void *open_guided(Agenda *agenda) {
  Guided *guided = budget_alloc(agenda->model->budget, 1, sizeof *guided);
  if (guided)
    *guided = (Guided){agenda, .budget = agenda->model->budget};
  return guided;
}

static void close_guided(void *state) {
  Guided *guided = state;
  for (size_t i = 0; i < guided->chases.capacity; i++)
    end_chase(guided, &guided->chases.items[i]);
  atlas_free(guided->atlas);
  quarry_clear(&guided->quarry, guided->budget);
  vector_free(guided->budget, &guided->chases);
  budget_free(guided->budget, guided->uses);
  vector_free(guided->budget, &guided->commonness);
  vector_free(guided->budget, &guided->states);
  vector_free(guided->budget, &guided->numbers);
  vector_free(guided->budget, &guided->truths);
  budget_free(guided->budget, guided);
}

const Technique guided_technique = {"guided", "guided search", open_guided, advance_guided,
                                    close_guided};
