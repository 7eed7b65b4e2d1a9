#include "technique/agenda.h"

#include <assert.h>

static bool improves(const Response *reply, const Response *earlier) {
  if (earlier->truth == TRUTH_UNKNOWN)
    return true;
  if (!reply->trace)
    return reply->footing.count && !earlier->trace && !earlier->footing.count;
  return !earlier->trace || reply->shortest || reply->trace->length < earlier->trace->length;
}

bool agenda_is_settled(const Agenda *agenda, const Query *query) {
  const Response *reply = &query->reply;
  if (reply->truth == TRUTH_UNKNOWN)
    return false;
  bool has_path = query->kind == QUERY_REACH && reply->truth == TRUTH_TRUE;
  if (has_path && query->wants_shortest)
    return reply->trace && (reply->shortest || reply->trace->length == 0);
  if (query->kind == QUERY_FORMULA)
    has_path = formula_node(agenda->model->formulas, query->formula)->op ==
               (reply->truth == TRUTH_TRUE ? OP_EXISTS : OP_ALL);
  return !has_path || query->auxiliary || !query->patience || reply->trace || reply->footing.count;
}

void agenda_answer(Agenda *agenda, uint32_t index, Response reply) {
  Model *model = agenda->model;
  Query *query = &agenda->queries.items[index];
  assert(reply.truth != TRUTH_UNKNOWN && query->kind != QUERY_MAXIMUM);
  if (budget_state(model->budget) != BUDGET_LEFT || !query->open ||
      !improves(&reply, &query->reply))
    return;
  if (reply.trace)
    reply.trace = trace_copy(reply.trace, model, &model->arena);
  if (reply.footing.count)
    reply.footing.values =
        arena_copy(&model->arena, reply.footing.values,
                   (size_t)reply.footing.count * model_slot_count(model), sizeof(int64_t));
  if (budget_state(model->budget) != BUDGET_LEFT)
    return;
  query->reply = reply;
  query->techniques = agenda->technique;
  query->open = !agenda_is_settled(agenda, query);
}

void agenda_narrow(Agenda *agenda, uint32_t index, Range greatest) {
  Query *query = &agenda->queries.items[index];
  assert(query->kind == QUERY_MAXIMUM);
  if (budget_state(agenda->model->budget) != BUDGET_LEFT || !query->open ||
      range_covers(greatest, query->greatest))
    return;
  query->greatest = range_meet(query->greatest, greatest);
  query->techniques |= agenda->technique;
  if (range_is_single(query->greatest)) {
    query->reply.truth = TRUTH_TRUE;
    query->open = false;
  }
}

bool agenda_post(Agenda *agenda, Query query) {
  query.open = query.kind != QUERY_REACH || query.term != TERM_FALSE;
  query.reply.truth = query.open ? TRUTH_UNKNOWN : TRUTH_FALSE;
  query.greatest =
      query.kind == QUERY_MAXIMUM ? term_range(agenda->model->terms, query.term) : RANGE_ALL;
  return vector_push(agenda->model->budget, &agenda->queries, query);
}
