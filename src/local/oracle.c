#include "local/oracle.h"

enum { SHARE_DIVISOR = 32, REWARD = 16, MEMBER_WORK = 10, EDGE_WORK = 2 };

bool local_oracle_init(LocalOracle *oracle, Dependencies *graph) {
  const Model *model = graph->model;
  *oracle = (LocalOracle){.horizon.box = &oracle->box, .pump.box = &oracle->box};
  for (uint32_t slot = 0; slot < model_slot_count(model) && !model->fairness.count; slot++)
    oracle->pumps |= terms_slot_range(model->terms, slot).hi == INT64_MAX;
  return state_box_init(&oracle->box, graph);
}

void local_oracle_clear(LocalOracle *oracle) {
  horizon_clear(&oracle->horizon);
  state_box_clear(&oracle->box);
}

static uint32_t action_between(Dependencies *graph, StateId from, StateId to) {
  AtlasRow row = atlas_edges(graph->atlas, from);
  uint32_t at = 0;
  while (row.targets[at] != to)
    at++;
  graph->work += MEMBER_WORK + EDGE_WORK * at;
  return row.actions[at];
}

static Truth try_pump(LocalOracle *oracle, const Region *region, const RegionMember *member) {
  uint32_t actions[MOST_PUMP_STEPS];
  uint32_t count = 0;
  for (const RegionMember *to = member; to->parent != NO_MEMBER && count < MOST_PUMP_STEPS;) {
    const RegionMember *from = &region->members.items[to->parent];
    actions[count++] = action_between(region->graph, from->state, to->state);
    to = from;
  }
  return pump_holds(&oracle->pump, region->until->hold, member->state, actions, count)
             ? TRUTH_TRUE
             : TRUTH_UNKNOWN;
}

static void try_member(LocalOracle *oracle, Region *region, uint32_t index, SubgoalCredit way) {
  const RegionMember *member = &region->members.items[index];
  uint8_t *finding = subgoal_finding(region->until, member->state);
  uint8_t tried = way == CREDIT_PUMPS ? 0 : FINDING_SURVEYED;
  if (*finding & (FINDING_TRUTH | tried))
    return;
  Work start = dependency_work(region->graph);
  Truth truth = way == CREDIT_PUMPS ? try_pump(oracle, region, member)
                                    : horizon_truth(&oracle->horizon, region->until, member->state);
  int64_t cost = (int64_t)(dependency_work(region->graph) - start);
  region->until->credits[way] += truth == TRUTH_UNKNOWN ? -cost : REWARD * cost;
  *finding |= truth == TRUTH_UNKNOWN ? tried : FINDING_FORESEEN;
  if (truth != TRUTH_UNKNOWN)
    region_decide(region, index, truth);
}

void local_oracle_consult(LocalOracle *oracle, Foray *foray, Work searched) {
  Region *region = &foray->region;
  int64_t *credits = region->until->credits;
  for (int way = 0; way < CREDIT_KINDS; way++)
    credits[way] += (int64_t)(searched / SHARE_DIVISOR);
  for (; foray->surveyed < region->sources && credits[CREDIT_SOURCES] > 0; foray->surveyed++)
    try_member(oracle, region, foray->surveyed, CREDIT_SOURCES);
  bool pumps = oracle->pumps && region->until->kind == SUBGOAL_WEAK_UNTIL;
  for (size_t i = 0; i < foray->lanes.count; i++) {
    if (credits[CREDIT_LANES] > 0)
      try_member(oracle, region, foray->lanes.items[i].member, CREDIT_LANES);
    if (pumps && credits[CREDIT_PUMPS] > 0)
      try_member(oracle, region, foray->lanes.items[i].member, CREDIT_PUMPS);
  }
}
