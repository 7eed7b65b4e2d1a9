#include "onthefly/guide.h"

#include "technique/distance.h"

enum {
  TRANSLATION_BYTES = 4 << 20,
  MOST_PHASES = 1024,
  ASTRAY = 12, // the rank of an accepting component from which the goal cannot be reached
  MOST_RANK = 30,
  RANK_COST = 2048, // more than any distance
};

static bool add_step(LtlGuide *guide, uint32_t proposition, const ActionSet *set) {
  const Model *model = guide->model;
  if (!guide->steps)
    guide->step_letters = budget_alloc(model->budget, model->actions.count, sizeof(LtlLetter));
  if (!guide->step_letters)
    return false;
  guide->steps |= UINT64_C(1) << proposition;
  for (uint32_t i = 0; i < set->count; i++)
    guide->step_letters[set->actions[i]] |= UINT64_C(1) << proposition;
  return true;
}

static bool read_propositions(LtlGuide *guide) {
  Model *model = guide->model;
  uint32_t count = guide->automaton->proposition_count;
  for (uint32_t i = 0; i < count; i++) {
    Formula leaf = guide->automaton->propositions[i];
    FormulaNode node = *formula_node(model->formulas, leaf);
    if (node.op == OP_FIRES) {
      if (!add_step(guide, i, &model->action_sets.items[node.left]))
        return false;
      continue;
    }
    Term condition = guide->terms[i] = model_proposition(model, leaf);
    guide->terms[count + 2 * i] = distance_to(model->terms, term_not(model->terms, condition));
    guide->terms[count + 2 * i + 1] = distance_to(model->terms, condition);
  }
  return budget_state(model->budget) == BUDGET_LEFT;
}

static void read_arcs(LtlGuide *guide) {
  const Automaton *automaton = guide->automaton;
  for (uint32_t phase = 0; phase < automaton->state_count; phase++) {
    const AutomatonState *state = &automaton->states[phase];
    for (const AutomatonEdge *edge = state->edges; edge < state->edges + state->edge_count;
         edge++) {
      LtlArc *arc = &guide->arcs[edge - automaton->edges];
      *arc = (LtlArc){.marks = edge->marks, .target = edge->target};
      arc->recurs = automaton->states[edge->target].component == state->component &&
                    automaton->components[state->component].accepting;
      for (uint32_t i = 0; i < edge->literal_count; i++) {
        arc->reads |= UINT64_C(1) << edge->literals[i].proposition;
        arc->wants |= (LtlLetter)edge->literals[i].value << edge->literals[i].proposition;
      }
    }
  }
}

bool ltl_guide_init(LtlGuide *guide, Model *model, Literal path) {
  guide->model = model;
  budget_init_within(&guide->allowance, model->budget, TRANSLATION_BYTES);
  const Automaton *automaton = guide->automaton =
      automaton_new(&guide->allowance, model->formulas, path, GRAIN_STATE);
  if (!automaton || automaton->proposition_count > LTL_PROPOSITIONS ||
      automaton->state_count > MOST_PHASES)
    return false;
  guide->arcs = budget_alloc(model->budget, automaton->edge_count, sizeof *guide->arcs);
  guide->ranks = budget_alloc(model->budget, automaton->state_count, sizeof *guide->ranks);
  if (!guide->arcs || !guide->ranks)
    return false;
  read_arcs(guide);
  return read_propositions(guide);
}

void ltl_guide_clear(LtlGuide *guide) {
  Budget *budget = guide->model->budget;
  automaton_free(guide->automaton);
  budget_free(budget, guide->arcs);
  budget_free(budget, guide->ranks);
  budget_free(budget, guide->step_letters);
}

static bool lower_rank(LtlGuide *guide, uint32_t phase) {
  uint32_t old = guide->ranks[phase];
  const LtlArc *end = NULL;
  for (const LtlArc *arc = ltl_arcs(guide, phase, &end); arc < end; arc++)
    guide->ranks[phase] = MIN(guide->ranks[phase], guide->ranks[arc->target] + 1);
  return guide->ranks[phase] < old;
}

// No edge leaves the last component, so that one accepts.
static uint32_t draw_goal(const Automaton *automaton, uint32_t random) {
  uint32_t count = 1;
  for (uint32_t i = 0; i + 1 < automaton->component_count; i++)
    count += automaton->components[i].accepting;
  uint32_t goal = 0;
  for (uint32_t skip = random % count; !automaton->components[goal].accepting || skip--;)
    goal++;
  return goal;
}

void ltl_guide_aim(LtlGuide *guide, uint32_t random) {
  const Automaton *automaton = guide->automaton;
  uint32_t goal = draw_goal(automaton, random);
  for (uint32_t phase = 0; phase < automaton->state_count; phase++) {
    const AutomatonState *state = &automaton->states[phase];
    guide->ranks[phase] = state->component == goal                            ? 0
                          : automaton->components[state->component].accepting ? ASTRAY
                                                                              : MOST_RANK;
  }
  for (bool lowered = true; lowered;) {
    lowered = false;
    for (uint32_t phase = automaton->state_count; phase--;)
      lowered |= lower_rank(guide, phase);
  }
}

// How far these propositions are from their wanted values, below RANK_COST.
static uint64_t distance_of(LtlLetter unmet, LtlLetter wants, const int64_t *distances) {
  uint64_t sum = 0;
  for (; unmet; unmet &= unmet - 1) {
    unsigned proposition = (unsigned)__builtin_ctzll(unmet);
    uint64_t distance = (uint64_t)distances[2 * proposition + (wants >> proposition & 1)];
    sum += MIN(distance, UINT32_MAX);
  }
  // Large distances keep their order, and their leading bits.
  if (sum < RANK_COST / 2)
    return sum;
  unsigned shift = 58 - (unsigned)__builtin_clzll(sum);
  return RANK_COST / 2 + (shift - 5) * 32 + (sum >> shift & 31);
}

static uint64_t weigh(const LtlGuide *guide, const LtlArc *arc, LtlLetter unmet,
                      const int64_t *distances) {
  if (!distances)
    return (uint64_t)__builtin_popcountll(unmet);
  if (!guide->wary)
    return distance_of(unmet, arc->wants, distances);
  if (unmet)
    return (RANK_COST + distance_of(unmet, arc->wants, distances)) / 2;
  return (RANK_COST - 1 - distance_of(arc->reads & ~guide->steps, ~arc->wants, distances)) / 2;
}

uint16_t ltl_cost(const LtlGuide *guide, uint32_t phase, LtlLetter letter, uint64_t met,
                  const int64_t *distances) {
  const Automaton *automaton = guide->automaton;
  uint64_t owed = automaton->components[automaton->states[phase].component].marks & ~met;
  uint64_t least = LTL_DEAD - 1;
  bool alive = false;
  const LtlArc *end = NULL;
  for (const LtlArc *arc = ltl_arcs(guide, phase, &end); arc < end; arc++) {
    LtlLetter unmet = (letter ^ arc->wants) & arc->reads & ~guide->steps;
    uint64_t rank = guide->ranks[phase] + guide->ranks[arc->target];
    uint64_t cost = RANK_COST * (rank + (owed && !(owed & arc->marks)));
    alive |= !unmet;
    if (automaton->states[arc->target].universal && !unmet)
      return 0;
    if (cost < least)
      least = MIN(least, cost + weigh(guide, arc, unmet, distances));
  }
  return alive ? (uint16_t)least : LTL_DEAD;
}
