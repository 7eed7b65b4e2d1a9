#include "nets/classes.h"

#include "model/footprint.h"

#include <assert.h>

typedef struct Change {
  bool may_rise, may_fall;
  bool unsettles; // a place that held its initial count no longer does
} Change;

// An update of a net either sets its place to a constant, or adds a constant other than 0 to it.
static Change change_of(const Model *model, const Update *update) {
  int64_t value = 0;
  if (term_is_constant(model->terms, update->value, &value))
    return (Change){value > 0, true, value != model->net->places[update->slot].marking};
  bool adds = update_is_increment(model->terms, update, &value);
  assert(adds);
  return (Change){value > 0, value < 0, true};
}

Classes *classes_new(const Model *model, Arena *arena) {
  const Net *net = model->net;
  Classes classes = {.places = arena_alloc(arena, net->place_count, sizeof(PlaceFacts)),
                     .fires = arena_alloc(arena, net->transition_count, sizeof(Truth))};
  if (!classes.places || !classes.fires)
    return NULL;
  for (uint32_t p = 0; p < net->place_count; p++)
    classes.places[p].tokens = net->places[p].marking;
  for (uint32_t t = 0; t < net->transition_count; t++)
    if (model->actions.items[t].guard == TERM_FALSE)
      classes.fires[t] = TRUTH_FALSE;
  return arena_copy(arena, &classes, 1, sizeof classes);
}

// By induction on runs, a place is stable just if no transition that fires unsettles it.
static void trace_changes(Classes *classes, const Model *model) {
  for (uint32_t p = 0; p < model->net->place_count; p++) {
    PlaceFacts *place = &classes->places[p];
    place->stable = TRUTH_TRUE;
    place->may_rise = place->may_fall = false;
  }
  for (uint32_t t = 0; t < model->net->transition_count; t++) {
    const Action *action = &model->actions.items[t];
    for (uint32_t i = 0; classes->fires[t] != TRUTH_FALSE && i < action->update_count; i++) {
      PlaceFacts *place = &classes->places[action->updates[i].slot];
      Change change = change_of(model, &action->updates[i]);
      place->may_rise |= change.may_rise;
      place->may_fall |= change.may_fall;
      if (change.unsettles && place->stable != TRUTH_FALSE)
        place->stable = classes->fires[t] == TRUTH_TRUE ? TRUTH_FALSE : TRUTH_UNKNOWN;
    }
  }
}

static void deduce_from_places(Classes *classes, const Net *net) {
  bool safe = true;
  Answer stable = {TRUTH_FALSE, .reason = REASON_ALL_CHANGE};
  for (uint32_t p = 0; p < net->place_count; p++) {
    PlaceFacts *place = &classes->places[p];
    place->bounded |= !place->unbounded && (place->stable == TRUTH_TRUE || !place->may_rise ||
                                            place->tokens == net->places[p].capacity);
    safe &= (place->bounded && place->tokens <= 1) || net->places[p].capacity <= 1;
    if (place->stable != TRUTH_FALSE && stable.holds != TRUTH_TRUE)
      stable = (Answer){.holds = place->stable};
  }
  classes->answers[CLASS_STABLE_PLACE] = stable;
  if (safe)
    classes->answers[CLASS_SAFE].holds = TRUTH_TRUE;
}

static Answer quasi_liveness(const Classes *classes, const Net *net) {
  Answer answer = {.holds = TRUTH_TRUE};
  for (uint32_t t = 0; t < net->transition_count; t++) {
    if (classes->fires[t] == TRUTH_FALSE)
      return (Answer){TRUTH_FALSE, REASON_DEAD, t, NULL};
    if (classes->fires[t] == TRUTH_UNKNOWN)
      answer.holds = TRUTH_UNKNOWN;
  }
  return answer;
}

void classes_deduce(Classes *classes, const Model *model) {
  trace_changes(classes, model);
  deduce_from_places(classes, model->net);
  classes->answers[CLASS_QUASI_LIVE] = quasi_liveness(classes, model->net);
}

uint32_t classes_draining_transition(const Classes *classes, const Model *model) {
  for (uint32_t t = 0; t < model->net->transition_count; t++) {
    const Action *action = &model->actions.items[t];
    for (uint32_t i = 0; i < action->update_count; i++) {
      const Update *update = &action->updates[i];
      bool resets = term_node(model->terms, update->value)->op == TERM_CONSTANT;
      if (!resets && change_of(model, update).may_fall && !classes->places[update->slot].may_rise)
        return t;
    }
  }
  return NO_NODE;
}

bool place_is_one_way(const PlaceFacts *place) {
  return place->stable == TRUTH_FALSE && !(place->may_rise && place->may_fall);
}
