#include "hunt/quarry.h"

#include "technique/distance.h"

enum {
  AUXILIARY_PERIOD = 4,
  TOKENS_PER_PART = 32,
  PATIENCE_PER_PART = 3000000,
  MOST_PATIENCE = 600000000
};

uint32_t quarry_count(const Agenda *agenda) {
  uint32_t count = 0;
  for (size_t i = 0; i < agenda->queries.count; i++)
    count += query_is_sought(&agenda->queries.items[i]);
  return count;
}

bool quarry_is_stale(const Quarry *quarry, const Agenda *agenda) {
  return quarry->seen != agenda->queries.count ||
         4 * (size_t)quarry_count(agenda) <= 3 * quarry->queries.count;
}

static bool gather_kind(Quarry *quarry, const Agenda *agenda, QueryKind kind) {
  Budget *budget = agenda->model->budget;
  for (uint32_t i = 0; i < agenda->queries.count; i++) {
    const Query *query = &agenda->queries.items[i];
    if (query_is_sought(query) && query->kind == kind &&
        !(vector_push(budget, &quarry->queries, i) &&
          vector_push(budget, &quarry->terms, query->term)))
      return false;
  }
  return true;
}

bool quarry_gather(Quarry *quarry, const Agenda *agenda) {
  quarry->seen = agenda->queries.count;
  quarry->queries.count = quarry->terms.count = 0;
  bool ok = gather_kind(quarry, agenda, QUERY_REACH);
  quarry->conditions = (uint32_t)quarry->terms.count;
  return ok && gather_kind(quarry, agenda, QUERY_MAXIMUM);
}

void quarry_clear(Quarry *quarry, Budget *budget) {
  vector_free(budget, &quarry->queries);
  vector_free(budget, &quarry->terms);
}

uint32_t quarry_next(Quarry *quarry, const Agenda *agenda) {
  for (;;) {
    uint64_t lap = quarry->turn / agenda->queries.count;
    uint32_t index = (uint32_t)(quarry->turn++ % agenda->queries.count);
    const Query *query = &agenda->queries.items[index];
    if (query_is_sought(query) && (!query->auxiliary || (lap + index) % AUXILIARY_PERIOD == 0))
      return index;
  }
}

Term quarry_cost(Terms *terms, const Query *query) {
  return query->kind == QUERY_REACH
             ? distance_to(terms, query->term)
             : term_binary(terms, TERM_SUBTRACT, term_constant(terms, 0), query->term);
}

bool quarry_raise(Agenda *agenda, uint32_t index, int64_t value) {
  int64_t known = agenda->queries.items[index].greatest.lo;
  agenda_narrow(agenda, index, (Range){value, INT64_MAX});
  return value > known && (value ^ known) > known;
}

bool quarry_has_patience(const Agenda *agenda, Work done, Work news) {
  const Model *model = agenda->model;
  Work parts = model->actions.count + model_slot_count(model);
  for (uint32_t slot = 0; agenda->start && slot < model_slot_count(model); slot++)
    parts += (Work)CLAMP(agenda->start[slot], 0, INT16_MAX) / TOKENS_PER_PART;
  return done < 3 * news + MIN(parts * PATIENCE_PER_PART, MOST_PATIENCE);
}
