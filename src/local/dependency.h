// CTL formulas as a graph of subgoals, and what is known so far of each subgoal in each state of an
// atlas. A function that returns false has met a spent budget, or the atlas has failed.
#pragma once

#include "space/atlas.h"
#include "technique/agenda.h"

// Twice the index of a subgoal, plus one for its negation.
typedef uint32_t Signed;
enum { SIGNED_TRUE, SIGNED_FALSE, NOT_CTL = UINT32_MAX, MOST_SUBGOAL_HEIGHT = 200 };

typedef enum {
  SUBGOAL_ATOM,
  SUBGOAL_BOTH,       // hold && goal
  SUBGOAL_NEXT,       // EX goal
  SUBGOAL_UNTIL,      // E(hold U goal)
  SUBGOAL_WEAK_UNTIL, // E(hold W goal)
} SubgoalKind;

// A finding is a Truth and these flags. It exists once its state has been glanced at.
enum {
  FINDING_TRUTH = 3,
  FINDING_GLANCED = 4,
  FINDING_EVIDENT = 8,   // the state's own values settle it
  FINDING_CITED = 16,    // by the footing that is being gathered
  FINDING_SURVEYED = 32, // its horizon has been tried
  FINDING_FORESEEN = 64, // its horizon or a pump settles it
  FINDINGS_TO_A_PAGE = 4096,
};

// The work that may go on the horizons of sources, on those of lanes, and on pumps.
typedef enum { CREDIT_SOURCES, CREDIT_LANES, CREDIT_PUMPS, CREDIT_KINDS } SubgoalCredit;

// In each pair of terms the first is for the subgoal, and the second for its negation.
typedef struct Subgoal {
  SubgoalKind kind;
  Signed hold, goal;
  uint32_t height; // 0 for an atom
  Term enough[2];  // it is so wherever this condition holds
  Term likely[2];  // what it asks for, without its temporal operators
  AtlasGauge *glance, *distance;
  VECTOR(uint8_t *) pages; // of findings, by state
  int64_t credits[CREDIT_KINDS];
} Subgoal;

// The caller sets the first two, and owns the atlas, which keeps edges.
typedef struct Dependencies {
  Model *model;
  Atlas *atlas;

  VECTOR(Subgoal) subgoals;
  IndexVector translated; // by formula: its Signed plus one
  IndexVector unseen;
  VECTOR(uint64_t) truths;
  Work work;    // without the atlas's
  bool spoiled; // the atlas failed while a footing was gathered, and must be replaced
} Dependencies;

void dependency_clear(Dependencies *graph);

// NOT_CTL also if the formula is too deep, or the budget refuses. It may move the subgoals.
Signed dependency_add(Dependencies *graph, Formula formula);

// Settles the subgoal in those of the states whose own values are enough for that.
bool dependency_glance(Dependencies *graph, Subgoal *subgoal, const IndexVector *states);

// How far each state seems to be from where a search for the subgoal would end.
bool dependency_distances(Dependencies *graph, Subgoal *subgoal, const IndexVector *states,
                          int64_t *distances);

static inline Work dependency_work(const Dependencies *graph) {
  return graph->work + atlas_work(graph->atlas);
}

static inline Subgoal *dependency_subgoal(const Dependencies *graph, Signed which) {
  return &graph->subgoals.items[which / 2];
}

static inline uint8_t *subgoal_finding(const Subgoal *subgoal, StateId state) {
  return &subgoal->pages.items[state / FINDINGS_TO_A_PAGE][state % FINDINGS_TO_A_PAGE];
}

// The state has been glanced at.
static inline Truth subgoal_truth(const Subgoal *subgoal, StateId state) {
  return *subgoal_finding(subgoal, state) & FINDING_TRUTH;
}

static inline void subgoal_settle(const Subgoal *subgoal, StateId state, Truth truth) {
  *subgoal_finding(subgoal, state) |= truth;
}

// Given the truth of its subgoal.
static inline Truth signed_truth(Signed which, Truth truth) {
  return truth != TRUTH_UNKNOWN && which % 2 ? TRUTH_TRUE + TRUTH_FALSE - truth : truth;
}

Truth dependency_truth(const Dependencies *graph, Signed which, StateId state);

// The operands of an until, in a state where a glance has not settled it. That alone says what the
// atoms among them are, unless the goal is no atom.
Truth dependency_goal(const Dependencies *graph, const Subgoal *until, StateId state);
Truth dependency_hold(const Dependencies *graph, const Subgoal *until, StateId state);
