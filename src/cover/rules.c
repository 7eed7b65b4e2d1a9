#include "cover/rules.h"

#include "model/footprint.h"

#include <assert.h>

enum { POLL_EVERY = 1 << 16, WORK_OF_A_TERM = 8 };

typedef struct Drafter {
  Rules *rules;
  VECTOR(Link) links;
  uint32_t *link_of; // by place; stale entries are told by the link's own place
} Drafter;

// There is room for a link to every place.
static Link *link_to(Drafter *drafter, uint32_t place) {
  uint32_t *at = &drafter->link_of[place];
  if (*at >= drafter->links.count || drafter->links.items[*at].place != place) {
    *at = drafter->links.count++;
    drafter->links.items[*at] = (Link){.place = place};
  }
  return &drafter->links.items[*at];
}

// Returns whether the needs are all that the arcs ask for.
static bool draft_needs(Drafter *drafter, const Transition *transition) {
  const Place *places = drafter->rules->model->net->places;
  const Arc *end = transition->arcs + transition->arc_count;
  for (const Arc *arc = transition->arcs; arc < end; arc++)
    if (arc->kind == ARC_INPUT)
      link_to(drafter, arc->place)->need += arc->weight;
  bool plain = true;
  for (const Arc *arc = transition->arcs; arc < end; arc++) {
    Link *link = link_to(drafter, arc->place);
    if (arc->kind == ARC_READ)
      link->need = MAX(link->need, arc->weight);
    plain = plain && arc->kind != ARC_INHIBITOR && places[arc->place].capacity == NO_CAPACITY;
  }
  return plain;
}

static void draft_changes(Drafter *drafter, const Action *action) {
  const Terms *terms = drafter->rules->model->terms;
  for (uint32_t i = 0; i < action->update_count; i++) {
    const Update *update = &action->updates[i];
    Link *link = link_to(drafter, update->slot);
    link->resets = link->touchy = !update_is_increment(terms, update, &link->change);
    if (link->resets) {
      Range left = term_range(terms, update->value);
      assert(left.lo == left.hi);
      link->change = left.lo;
    }
  }
}

static bool draft_rule(Drafter *drafter, Model *model, uint32_t index) {
  Rules *rules = drafter->rules;
  const Transition *transition = &model->net->transitions[index];
  const Action *action = &model->actions.items[index];
  drafter->links.count = 0;
  bool plain = draft_needs(drafter, transition) && transition->guard == TERM_TRUE;
  draft_changes(drafter, action);
  Term test = term_and(model->terms, plain ? TERM_TRUE : action->guard,
                       term_not(model->terms, model_any_error(model, action->errors)));
  if (!gauge_read(&rules->gauge, test))
    return false;
  for (size_t i = 0; i < rules->gauge.readings.count; i++) {
    Reading reading = rules->gauge.readings.items[i];
    Link *link = link_to(drafter, reading.place);
    link->tested = true;
    link->touchy |= reading.falls;
  }
  size_t count = drafter->links.count;
  const Link *links = arena_copy(&rules->arena, drafter->links.items, count, sizeof *links);
  if (!links)
    return false;
  for (size_t i = 0; i < count; i++)
    rules->touchy[links[i].place] |= links[i].touchy;
  rules->items[index] = (Rule){links, links + count, test, rules->gauge.threshold};
  rules->size += count;
  return true;
}

static bool draft_rules(Rules *rules, Model *model) {
  Budget *budget = rules->budget;
  Drafter drafter = {rules, .link_of = budget_alloc(budget, rules->places, sizeof(uint32_t))};
  bool drafted =
      drafter.link_of && vector_reserve(budget, &drafter.links, (size_t)rules->places + 1);
  for (uint32_t t = 0; t < rules->count && drafted; t++)
    drafted = draft_rule(&drafter, model, t);
  budget_free(budget, drafter.link_of);
  vector_free(budget, &drafter.links);
  return drafted && budget_state(budget) == BUDGET_LEFT;
}

static bool set_start(Rules *rules) {
  int64_t *start = arena_alloc(&rules->arena, rules->places, sizeof *start);
  for (uint32_t p = 0; start && p < rules->places; p++) {
    start[p] = rules->model->net->places[p].marking;
    if (start[p] == OMEGA)
      return false;
  }
  rules->start = start;
  return start;
}

Rules *rules_new(Model *model) {
  const Net *net = model->net;
  Rules *rules = budget_alloc(model->budget, 1, sizeof *rules);
  if (!rules)
    return NULL;
  *rules = (Rules){.model = model,
                   .budget = model->budget,
                   .arena = {.budget = model->budget},
                   .places = net->place_count,
                   .count = net->transition_count,
                   .size = (uint64_t)net->place_count + net->transition_count,
                   .gauge = gauge_new(model->budget, model->terms)};
  rules->items = arena_alloc(&rules->arena, rules->count, sizeof *rules->items);
  rules->touchy = arena_alloc(&rules->arena, rules->places, sizeof *rules->touchy);
  if (rules->items && rules->touchy && set_start(rules) && draft_rules(rules, model))
    return rules;
  rules_free(rules);
  return NULL;
}

void rules_free(Rules *rules) {
  if (!rules)
    return;
  gauge_clear(&rules->gauge);
  arena_clear(&rules->arena);
  budget_free(rules->budget, rules);
}

void rules_allow(Rules *rules, uint64_t work) {
  rules->work = rules->gauge.work = rules->next_poll = 0;
  rules->work_limit = work;
}

bool rules_tired(Rules *rules) {
  uint64_t work = rules->work + WORK_OF_A_TERM * rules->gauge.work;
  if (work >= rules->next_poll) {
    rules->next_poll = work + POLL_EVERY;
    budget_spent(rules->budget);
  }
  return work > rules->work_limit || budget_state(rules->budget) != BUDGET_LEFT;
}

static bool is_supplied(Rules *rules, const Rule *rule, const int64_t *marking) {
  rules->work++;
  for (const Link *link = rule->links; link < rule->end; link++, rules->work++)
    if (marking[link->place] < link->need)
      return false;
  return true;
}

bool rules_enabled(Rules *rules, const Rule *rule, const int64_t *marking) {
  return is_supplied(rules, rule, marking) &&
         (rule->test == TERM_TRUE || gauge_range(&rules->gauge, rule->test, marking, NULL).hi);
}

bool rules_fire(Rules *rules, const Rule *rule, int64_t *marking) {
  for (const Link *link = rule->links; link < rule->end; link++, rules->work++) {
    int64_t *tokens = &marking[link->place];
    if (link->resets)
      *tokens = link->change;
    else if (*tokens != OMEGA &&
             (__builtin_add_overflow(*tokens, link->change, tokens) || *tokens == OMEGA))
      return false;
  }
  return true;
}

bool rules_exceeds(Rules *rules, const int64_t *later, const int64_t *earlier) {
  bool more = false;
  uint32_t p = 0;
  for (; p < rules->places && later[p] >= earlier[p]; p++)
    more |= later[p] > earlier[p] && later[p] != OMEGA;
  rules->work += p + 1;
  return more && p == rules->places;
}

bool rules_hinders(Rules *rules, const Rule *rule, const int64_t *later, const int64_t *earlier) {
  for (const Link *link = rule->links; link < rule->end; link++, rules->work++)
    if (link->touchy && later[link->place] > earlier[link->place])
      return true;
  return false;
}
