#include "logic/tableau.h"

#include "logic/automaton.h"
#include "logic/simplify.h"

#include <assert.h>

enum {
  MAX_COMPARED = 512,                 // longer lists of ways are not searched for redundant ones
  MAX_WAYS = 8 * AUTOMATON_MAX_EDGES, // over all the lists
};

// One way of satisfying a formula. All three are sets of Normals.
typedef struct Way {
  Tuple now, later, promises;
} Way;

// A disjunction: a slice of Tableau.ways.
typedef struct Ways {
  uint32_t first, count;
} Ways;

typedef struct Expansion {
  Ways ways;
  bool known;
} Expansion;

typedef struct Tableau {
  Draft *draft;
  Normals *normals;
  Budget *budget;
  Tuples *sets;
  VECTOR(Way) ways;
  VECTOR(Expansion) expansions; // by Normal
  IndexVector states;           // the set of each state
  IndexVector state_of;         // by set: its state plus one, or 0
  bool too_large;
} Tableau;

static bool stopped(const Tableau *tableau) {
  return tableau->too_large || budget_state(tableau->budget) != BUDGET_LEFT;
}

// ---- Disjunctions of ways ----

static Way way_at(const Tableau *tableau, Ways ways, uint32_t index) {
  return tableau->ways.items[ways.first + index];
}

static Ways ways_begin(const Tableau *tableau) {
  return (Ways){(uint32_t)tableau->ways.count, 0};
}

// Only the list that was begun last can grow.
static void ways_add(Tableau *tableau, Ways *ways, Way way) {
  tableau->too_large |= tableau->ways.count >= MAX_WAYS;
  if (!stopped(tableau) && vector_push(tableau->budget, &tableau->ways, way))
    ways->count++;
}

static Ways only(Tableau *tableau, Way way) {
  Ways ways = ways_begin(tableau);
  ways_add(tableau, &ways, way);
  return ways;
}

static bool asks_no_more(const Tuples *sets, Way a, Way b) {
  return tuple_within(sets, a.now, b.now) && tuple_within(sets, a.later, b.later) &&
         tuple_within(sets, a.promises, b.promises);
}

// Of the list that was begun last.
static Ways drop_redundant(Tableau *tableau, Ways ways) {
  for (uint32_t i = ways.count; ways.count <= MAX_COMPARED && i-- > 0;)
    for (uint32_t j = 0; j < ways.count; j++)
      if (j != i &&
          asks_no_more(tableau->sets, way_at(tableau, ways, j), way_at(tableau, ways, i))) {
        tableau->ways.items[ways.first + i] = way_at(tableau, ways, --ways.count);
        tableau->ways.count--;
        break;
      }
  return ways;
}

static Ways sum(Tableau *tableau, Ways a, Ways b) {
  Ways ways = ways_begin(tableau);
  for (uint32_t i = 0; i < a.count + b.count; i++)
    ways_add(tableau, &ways, i < a.count ? way_at(tableau, a, i) : way_at(tableau, b, i - a.count));
  return drop_redundant(tableau, ways);
}

static bool clash(const Tuples *sets, Tuple a, Tuple b) {
  TupleView view = tuple_view(sets, a);
  for (uint32_t i = 0; i < view.count; i++)
    if (tuple_has(sets, b, normal_not(view.items[i])))
      return true;
  return false;
}

static Ways product(Tableau *tableau, Ways a, Ways b) {
  Tuples *sets = tableau->sets;
  Ways ways = ways_begin(tableau);
  tableau->too_large |= (uint64_t)a.count * b.count > AUTOMATON_MAX_EDGES;
  for (uint32_t i = 0; i < a.count && !stopped(tableau); i++) {
    for (uint32_t j = 0; j < b.count; j++) {
      Way x = way_at(tableau, a, i);
      Way y = way_at(tableau, b, j);
      if (clash(sets, x.now, y.now) || clash(sets, x.later, y.later))
        continue;
      x.now = tuple_union(sets, x.now, y.now);
      x.later = tuple_union(sets, x.later, y.later);
      x.promises = tuple_union(sets, x.promises, y.promises);
      ways_add(tableau, &ways, x);
    }
    if (i % 64 == 63)
      budget_spent(tableau->budget);
  }
  return drop_redundant(tableau, ways);
}

// ---- The ways of satisfying a formula ----

static bool is_split(const Normals *normals, Normal formula) {
  if (normal_is_always(normals, formula))
    formula = normal_operand(normals, formula, 1);
  return normal_kind(normals, formula) == NORMAL_AND;
}

// Takes apart `a && b` and `G (a && b)`, so that states can share their members.
static void list_members(Tableau *tableau, Normal formula, IndexVector *members) {
  Normals *normals = tableau->normals;
  if (!is_split(normals, formula)) {
    (void)vector_push(tableau->budget, members, formula);
    return;
  }
  bool always = normal_is_always(normals, formula);
  Normal body = always ? normal_operand(normals, formula, 1) : formula;
  for (uint32_t i = 0; i < normal_arity(normals, body) && !stopped(tableau); i++) {
    Normal operand = normal_operand(normals, body, i);
    list_members(tableau, always ? simplify_always(normals, operand) : operand, members);
  }
}

static Tuple members_of(Tableau *tableau, Normal formula) {
  IndexVector members = {0};
  list_members(tableau, formula, &members);
  indices_sort(&members);
  Tuple set = tuple_of(tableau->sets, members.items, members.count);
  vector_free(tableau->budget, &members);
  return set;
}

static Ways postpone(Tableau *tableau, Normal formula) {
  return only(tableau, (Way){.later = members_of(tableau, formula)});
}

static Ways expand(Tableau *tableau, Normal formula);

// What no prefix matters to can wait until it is a member of a state, where it costs least.
static Ways expand_part(Tableau *tableau, Normal formula) {
  if (formula > NORMAL_FALSE && normal_is_suspendable(tableau->normals, formula))
    return postpone(tableau, formula);
  return expand(tableau, formula);
}

typedef Ways Expander(Tableau *tableau, Normal formula);

// The ways of satisfying all the formulas, or with a sign of 1, any of their negations. It goes by
// halves, so that a long list is not copied once for each item.
static Ways combine(Tableau *tableau, Expander *expander, const Normal *items, size_t count,
                    Normal sign) {
  if (count == 0)
    return sign ? ways_begin(tableau) : only(tableau, (Way){0});
  if (count == 1)
    return expander(tableau, items[0] ^ sign);
  Ways left = combine(tableau, expander, items, count / 2, sign);
  Ways right = combine(tableau, expander, items + count / 2, count - count / 2, sign);
  return sign ? sum(tableau, left, right) : product(tableau, left, right);
}

static Ways expand_binary(Tableau *tableau, Normal formula, NormalKind kind) {
  Ways left = expand_part(tableau, normal_operand(tableau->normals, formula, 0));
  Ways right = expand_part(tableau, normal_operand(tableau->normals, formula, 1));
  Way again = {.later = tuple_of(tableau->sets, &formula, 1)};
  if (kind == NORMAL_UNTIL || kind == NORMAL_STRONG_RELEASE)
    again.promises = again.later;
  Ways wait = only(tableau, again);
  if (kind == NORMAL_UNTIL || kind == NORMAL_WEAK_UNTIL)
    return sum(tableau, right, product(tableau, left, wait));
  return product(tableau, right, sum(tableau, left, wait));
}

static Ways expand_afresh(Tableau *tableau, Normal formula) {
  const Normals *normals = tableau->normals;
  if (is_split(normals, formula)) {
    TupleView members = tuple_view(tableau->sets, members_of(tableau, formula));
    return combine(tableau, expand_part, members.items, members.count, 0);
  }
  NormalKind kind = normal_kind(normals, formula);
  switch (kind) {
  case NORMAL_OR: {
    TupleView node = tuple_view(&normals->nodes, formula / 2);
    return node.count ? combine(tableau, expand_part, node.items + 1, node.count - 1, 1)
                      : ways_begin(tableau);
  }
  case NORMAL_LEAF:
  case NORMAL_NEGATED_LEAF:
    return only(tableau, (Way){.now = tuple_of(tableau->sets, &formula, 1)});
  case NORMAL_NEXT:
    return postpone(tableau, normal_operand(normals, formula, 0));
  default:
    return expand_binary(tableau, formula, kind);
  }
}

static Ways expand(Tableau *tableau, Normal formula) {
  if (stopped(tableau) || !vector_reserve(tableau->budget, &tableau->expansions, formula + 1))
    return ways_begin(tableau);
  if (!tableau->expansions.items[formula].known) {
    Ways ways = expand_afresh(tableau, formula);
    tableau->expansions.items[formula] = (Expansion){ways, true};
  }
  return tableau->expansions.items[formula].ways;
}

// ---- States ----

static bool is_recurrence(const Normals *normals, Normal formula) {
  return normal_is_always(normals, formula) &&
         normal_is_eventually(normals, normal_operand(normals, formula, 1));
}

// Members `GF a` can be served in turn, so n of them need n + 1 ways and not 2^n. Each way
// promises all the others, and the counter of marks_fit has about n^2 edges.
static Ways expand_recurrences(Tableau *tableau, const IndexVector *members) {
  tableau->too_large |= (uint64_t)members->count * members->count > 2 * AUTOMATON_MAX_EDGES;
  Tuples *sets = tableau->sets;
  IndexVector goals = {0};
  for (size_t i = 0; i < members->count; i++)
    (void)vector_push(tableau->budget, &goals,
                      normal_operand(tableau->normals, members->items[i], 1));
  indices_sort(&goals);
  Way wait = {.later = tuple_of(sets, members->items, members->count)};
  wait.promises = tuple_of(sets, goals.items, goals.count);
  VECTOR(Ways) turns = {0};
  for (size_t i = 0; i < goals.count && !budget_spent(tableau->budget) && !stopped(tableau); i++) {
    Ways goal = expand_part(tableau, normal_operand(tableau->normals, goals.items[i], 1));
    Way served = {.later = wait.later,
                  .promises = tuple_without(sets, wait.promises, goals.items[i])};
    Ways turn = product(tableau, goal, only(tableau, served));
    (void)vector_push(tableau->budget, &turns, turn);
  }
  Ways ways = only(tableau, wait);
  for (size_t i = 0; i < turns.count; i++)
    for (uint32_t j = 0; j < turns.items[i].count; j++)
      ways_add(tableau, &ways, way_at(tableau, turns.items[i], j));
  vector_free(tableau->budget, &turns);
  vector_free(tableau->budget, &goals);
  return ways;
}

static Ways expand_state(Tableau *tableau, Tuple state) {
  TupleView members = tuple_view(tableau->sets, state);
  IndexVector kinds[2] = {{0}, {0}};
  for (uint32_t i = 0; i < members.count; i++) {
    IndexVector *kind = &kinds[is_recurrence(tableau->normals, members.items[i])];
    (void)vector_push(tableau->budget, kind, members.items[i]);
  }
  Ways ways = combine(tableau, expand, kinds[false].items, kinds[false].count, 0);
  if (kinds[true].count)
    ways = product(tableau, ways, expand_recurrences(tableau, &kinds[true]));
  vector_free(tableau->budget, &kinds[false]);
  vector_free(tableau->budget, &kinds[true]);
  return ways;
}

// Drops from the set what each way of satisfying the formula satisfies, with the same promises.
// Implication would not do: `G X F a` implies `F a`, and would put it off for ever.
static Tuple drop_entailed(Tableau *tableau, Tuple set, Normal formula) {
  const Normals *normals = tableau->normals;
  NormalKind kind = normal_kind(normals, formula);
  if (kind != NORMAL_AND && kind != NORMAL_RELEASE && kind != NORMAL_STRONG_RELEASE)
    return set;
  for (uint32_t i = kind != NORMAL_AND; i < normal_arity(normals, formula); i++) {
    Normal part = normal_operand(normals, formula, i);
    if (normal_is_suspendable(normals, part) || normal_is_always(normals, part))
      continue;
    if (tuple_has(tableau->sets, set, part))
      set = tuple_without(tableau->sets, set, part);
    if (kind != NORMAL_AND)
      set = drop_entailed(tableau, set, part);
  }
  return set;
}

static uint32_t state_for(Tableau *tableau, Tuple set) {
  IndexVector *state_of = &tableau->state_of;
  if (set < state_of->capacity && state_of->items[set])
    return state_of->items[set] - 1;
  TupleView members = tuple_view(tableau->sets, set);
  Tuple least = set;
  for (uint32_t i = 0; i < members.count; i++)
    least = drop_entailed(tableau, least, members.items[i]);
  if (!vector_reserve(tableau->budget, state_of, MAX(set, least) + 1))
    return 0;
  assert(state_of->items);
  if (!state_of->items[least] && vector_push(tableau->budget, &tableau->states, least))
    state_of->items[least] = (uint32_t)tableau->states.count;
  state_of->items[set] = state_of->items[least];
  return state_of->items[set] - 1;
}

static bool add_edges(Tableau *tableau, uint32_t state) {
  Ways ways = expand_state(tableau, tableau->states.items[state]);
  for (uint32_t i = 0; i < ways.count && !stopped(tableau); i++) {
    Way way = way_at(tableau, ways, i);
    DraftEdge edge = {state, state_for(tableau, way.later), way.now, way.promises};
    if (!draft_add_edge(tableau->draft, edge))
      return false;
  }
  return !budget_spent(tableau->budget) && !stopped(tableau);
}

bool tableau_build(Draft *draft, Normals *normals, Normal formula) {
  Budget *budget = draft->budget;
  Tableau tableau = {.draft = draft, .normals = normals, .budget = budget, .sets = &draft->sets};
  state_for(&tableau, members_of(&tableau, formula));
  bool good = !stopped(&tableau);
  for (uint32_t state = 0; good && state < tableau.states.count; state++)
    good = add_edges(&tableau, state);
  draft->state_count = (uint32_t)tableau.states.count;
  vector_free(budget, &tableau.ways);
  vector_free(budget, &tableau.expansions);
  vector_free(budget, &tableau.states);
  vector_free(budget, &tableau.state_of);
  return good;
}
