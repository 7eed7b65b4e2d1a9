// Pruning follows Valmari and Hansen, "Old and new algorithms for minimal coverability sets"
// (2014): a covered node is not expanded, but stays in the tree as an ancestor, and nothing is ever
// withdrawn because of what happened to its parent. Nodes with most OMEGAs go first.
#include "cover/cover.h"

#include "base/heap.h"

#include <string.h>

enum {
  NEAR_ANCESTORS = 64,
  FIRST_BUCKETS = 64,
  WORK_OF_A_STORED_PLACE = 8, // which keeps the bytes used below the work done
  WORK_OF_A_NODE = sizeof(CoverNode),
};

typedef struct Grower {
  Rules *rules;
  Cover *cover;
  CoverKind kind;
  IndexVector buckets; // of the maximal nodes, by hash
  Heap pending;
  int64_t *marking; // of the node that is being made
  bool left_out;
} Grower;

static CoverNode *node_at(const Grower *grower, uint32_t index) {
  return &grower->cover->nodes.items[index];
}

static bool push_pending(Grower *grower, uint32_t node) {
  uint64_t rank = UINT32_MAX - node_at(grower, node)->omegas;
  return heap_push(grower->rules->budget, &grower->pending, rank << 32 | node);
}

static bool is_rigid(const Cover *cover, uint32_t place) {
  return !cover->rigid || cover->rigid[place];
}

// The node for the marking that is being made.
static CoverNode describe(Grower *grower, uint32_t parent, uint32_t transition, uint32_t loop) {
  CoverNode node = {grower->marking, parent, transition, loop, .landmark = NO_NODE};
  for (uint32_t p = 0; p < grower->rules->places; p++) {
    int64_t tokens = grower->marking[p];
    if (!tokens)
      continue;
    node.omegas += tokens == OMEGA;
    node.support |= UINT64_C(1) << p % 64;
    if (is_rigid(grower->cover, p))
      node.hash = ((node.hash ^ node.hash >> 29) + (uint64_t)tokens + ((uint64_t)p << 32)) *
                  UINT64_C(0x9e3779b97f4a7c15);
  }
  grower->rules->work += 2 * (uint64_t)grower->rules->places;
  if (parent != NO_NODE) {
    const CoverNode *above = node_at(grower, parent);
    node.depth = above->depth + 1;
    node.landmark = above->depth & (above->depth - 1) ? above->landmark : parent;
  }
  return node;
}

static bool covers(Grower *grower, const CoverNode *big, const CoverNode *small) {
  grower->rules->work += 2;
  if (big->hash != small->hash || small->support & ~big->support)
    return false;
  for (uint32_t p = 0; p < grower->rules->places; p++, grower->rules->work++)
    if (big->marking[p] != small->marking[p] &&
        (big->marking[p] < small->marking[p] || is_rigid(grower->cover, p)))
      return false;
  return true;
}

static uint32_t *bucket_of(const Grower *grower, const CoverNode *node) {
  return &grower->buckets.items[(node->hash >> 32) & (grower->buckets.count - 1)];
}

static bool is_covered(Grower *grower, const CoverNode *node) {
  for (uint32_t i = *bucket_of(grower, node); i != NO_NODE; i = node_at(grower, i)->next)
    if (covers(grower, node_at(grower, i), node))
      return true;
  return false;
}

static void enter(Grower *grower, uint32_t index) {
  uint32_t *bucket = bucket_of(grower, node_at(grower, index));
  node_at(grower, index)->next = *bucket;
  *bucket = index;
}

static bool rehash(Grower *grower, size_t count) {
  if (!vector_reserve(grower->rules->budget, &grower->buckets, count))
    return false;
  grower->buckets.count = count;
  memset(grower->buckets.items, 0xff, count * sizeof *grower->buckets.items);
  for (uint32_t i = 0; i < grower->cover->nodes.count; i++)
    if (node_at(grower, i)->maximal)
      enter(grower, i);
  return true;
}

static bool make_maximal(Grower *grower, uint32_t index) {
  CoverNode *node = node_at(grower, index);
  for (uint32_t *at = bucket_of(grower, node); *at != NO_NODE;) {
    CoverNode *other = node_at(grower, *at);
    other->maximal = !covers(grower, node, other);
    if (other->maximal)
      at = &other->next;
    else
      *at = other->next;
  }
  node->maximal = true;
  enter(grower, index);
  return push_pending(grower, index) &&
         (index < grower->buckets.count || rehash(grower, 2 * grower->buckets.count));
}

static bool store(Grower *grower, CoverNode node) {
  Rules *rules = grower->rules;
  rules->work += WORK_OF_A_NODE + WORK_OF_A_STORED_PLACE * (uint64_t)rules->places;
  node.marking = arena_copy(&grower->cover->arena, node.marking, rules->places, sizeof(int64_t));
  return node.marking && grower->cover->nodes.count < NO_NODE &&
         vector_push(rules->budget, &grower->cover->nodes, node);
}

static bool closes_pump(Grower *grower, const CoverNode *node, const CoverNode *ancestor) {
  Rules *rules = grower->rules;
  rules->work++;
  if (ancestor->support & ~node->support || !rules_exceeds(rules, node->marking, ancestor->marking))
    return false;
  for (const CoverNode *step = node; step != ancestor; step = node_at(grower, step->parent))
    if (step->transition != NO_NODE &&
        rules_hinders(rules, &rules->items[step->transition], node->marking, ancestor->marking))
      return false;
  return true;
}

// Far ancestors are tried only if they are landmarks. An endless branch has endlessly many, so by
// Dickson's lemma one still covers another.
static uint32_t find_loop(Grower *grower, const CoverNode *node) {
  uint32_t at = node->parent;
  for (int tried = 1; at != NO_NODE && !closes_pump(grower, node, node_at(grower, at)); tried++)
    at = tried < NEAR_ANCESTORS ? node_at(grower, at)->parent : node_at(grower, at)->landmark;
  return at;
}

// Adds the marking that is being made, and its accelerations. Returns whether to go on.
static bool add_marking(Grower *grower, uint32_t parent, uint32_t transition) {
  CoverNode node = describe(grower, parent, transition, NO_NODE);
  while (!is_covered(grower, &node)) {
    uint32_t index = (uint32_t)grower->cover->nodes.count;
    if (!store(grower, node) || (grower->kind == COVER_HUNT && node.omegas))
      return false;
    uint32_t loop = find_loop(grower, &node);
    if (loop == NO_NODE)
      return make_maximal(grower, index);
    for (uint32_t p = 0; p < grower->rules->places; p++)
      if (grower->marking[p] > node_at(grower, loop)->marking[p])
        grower->marking[p] = OMEGA;
    node = describe(grower, index, NO_NODE, loop);
  }
  return true;
}

static bool is_touchy_about_omega(const Rule *rule, const int64_t *marking) {
  for (const Link *link = rule->links; link < rule->end; link++)
    if (link->touchy && marking[link->place] == OMEGA)
      return true;
  return false;
}

static bool expand(Grower *grower, uint32_t index) {
  Rules *rules = grower->rules;
  const int64_t *marking = node_at(grower, index)->marking;
  for (uint32_t t = 0; t < rules->count && node_at(grower, index)->maximal; t++) {
    const Rule *rule = &rules->items[t];
    if (!rules_enabled(rules, rule, marking))
      continue;
    if (grower->kind == COVER_LOWER && is_touchy_about_omega(rule, marking)) {
      grower->left_out = true;
      continue;
    }
    if (rules->gauge.imprecise || rules_tired(rules))
      return false;
    grower->cover->fired[t] = true;
    memcpy(grower->marking, marking, rules->places * sizeof *marking);
    if (!rules_fire(rules, rule, grower->marking) || !add_marking(grower, index, t))
      return false;
  }
  return !rules_tired(rules);
}

static void grow(Grower *grower) {
  Rules *rules = grower->rules;
  rules->gauge.imprecise = false;
  memcpy(grower->marking, rules->start, rules->places * sizeof *rules->start);
  bool going = add_marking(grower, NO_NODE, NO_NODE);
  while (going && grower->pending.count)
    going = expand(grower, (uint32_t)heap_pop(&grower->pending));
  grower->cover->finished = going;
  grower->cover->whole = going && !grower->left_out;
}

Cover *cover_new(Rules *rules, CoverKind kind, const bool *rigid) {
  Budget *budget = rules->budget;
  Cover *cover = budget_alloc(budget, 1, sizeof *cover);
  if (!cover)
    return NULL;
  *cover = (Cover){.arena = {.budget = budget}, .rigid = rigid};
  cover->fired = arena_alloc(&cover->arena, rules->count, sizeof *cover->fired);
  Grower grower = {rules, cover, kind,
                   .marking = arena_alloc(&cover->arena, rules->places, sizeof(int64_t))};
  if (cover->fired && grower.marking && rehash(&grower, FIRST_BUCKETS))
    grow(&grower);
  vector_free(budget, &grower.buckets);
  vector_free(budget, &grower.pending);
  if (cover->nodes.count)
    return cover;
  cover_free(cover);
  return NULL;
}

void cover_free(Cover *cover) {
  if (!cover)
    return;
  Budget *budget = cover->arena.budget;
  vector_free(budget, &cover->nodes);
  arena_clear(&cover->arena);
  budget_free(budget, cover);
}

bool cover_pump(const Cover *cover, Sequence *sequence) {
  const CoverNode *nodes = cover->nodes.items;
  const CoverNode *last = &nodes[cover->nodes.count - 1];
  if (!last->omegas || !vector_reserve(cover->arena.budget, &sequence->steps, last->depth))
    return false;
  sequence->from = nodes[last->loop].depth;
  sequence->steps.count = last->depth - 1;
  for (const CoverNode *node = &nodes[last->parent]; node->depth; node = &nodes[node->parent])
    sequence->steps.items[node->depth - 1] = node->transition;
  return true;
}

int64_t cover_ceiling(const Cover *cover, Rules *rules, Term term) {
  int64_t ceiling = INT64_MIN;
  int64_t most = term_range(rules->model->terms, term).hi;
  for (size_t i = 0; i < cover->nodes.count && ceiling < most; i++) {
    const CoverNode *node = &cover->nodes.items[i];
    if (rules_tired(rules))
      return OMEGA;
    if (node->maximal) {
      Range range = gauge_range(&rules->gauge, term, node->marking, cover->rigid);
      ceiling = MAX(ceiling, range.hi);
    }
  }
  return ceiling;
}
