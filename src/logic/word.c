#include "logic/word.h"

#include "logic/automaton.h"
#include "logic/lasso.h"

#include <assert.h>
#include <string.h>

// Longer words are not tried without each of their positions.
enum { MAX_SHORTENED = 64 };

typedef struct Arrival {
  uint32_t from, edge;
  bool found;
} Arrival;

typedef struct Run {
  const Automaton *automaton;
  IndexVector edges;
  uint32_t state; // where it has got to
  uint64_t last_marks;
  Arrival *arrivals;
  uint32_t *queue;
} Run;

// An edge that meets one of the marks or, if there are none, one that enters the state.
typedef struct Goal {
  uint64_t marks;
  uint32_t state;
} Goal;

static const AutomatonComponent *component_of(const Automaton *automaton, uint32_t state) {
  return &automaton->components[automaton->states[state].component];
}

// Breadth-first, from the run's state. With a goal it keeps to the component; without one it stops
// on entering an accepting component.
static Arrival find_last_edge(const Run *run, const Goal *goal) {
  const Automaton *automaton = run->automaton;
  memset(run->arrivals, 0, automaton->state_count * sizeof *run->arrivals);
  run->arrivals[run->state].found = true;
  run->queue[0] = run->state;
  for (uint32_t head = 0, tail = 1;; head++) {
    assert(head < tail);
    const AutomatonState *state = &automaton->states[run->queue[head]];
    for (uint32_t i = 0; i < state->edge_count; i++) {
      const AutomatonEdge *edge = &state->edges[i];
      Arrival arrival = {run->queue[head], (uint32_t)(edge - automaton->edges), true};
      if (goal && automaton->states[edge->target].component != state->component)
        continue;
      if (goal ? (goal->marks ? edge->marks & goal->marks : edge->target == goal->state)
               : component_of(automaton, edge->target)->accepting)
        return arrival;
      if (!run->arrivals[edge->target].found) {
        run->arrivals[edge->target] = arrival;
        run->queue[tail++] = edge->target;
      }
    }
  }
}

static bool extend(Run *run, const Goal *goal) {
  Arrival last = find_last_edge(run, goal);
  size_t count = run->edges.count + 1;
  for (uint32_t state = last.from; state != run->state; state = run->arrivals[state].from)
    count++;
  if (!vector_reserve(run->automaton->budget, &run->edges, count))
    return false;
  assert(run->edges.items);
  Arrival arrival = last;
  for (size_t i = count; i-- > run->edges.count; arrival = run->arrivals[arrival.from])
    run->edges.items[i] = arrival.edge;
  run->edges.count = count;
  run->last_marks = run->automaton->edges[last.edge].marks;
  run->state = run->automaton->edges[last.edge].target;
  return true;
}

static bool find_run(Run *run, size_t *loop) {
  const Automaton *automaton = run->automaton;
  if (!component_of(automaton, 0)->accepting && !extend(run, NULL))
    return false;
  *loop = run->edges.count;
  Goal goal = {component_of(automaton, run->state)->marks, run->state};
  do {
    if (!extend(run, &goal))
      return false;
    goal.marks &= ~run->last_marks;
  } while (goal.marks || run->state != goal.state);
  return true;
}

// An atom that an edge leaves open is false.
static bool spell(const Automaton *automaton, const Formulas *formulas, Word *word) {
  Budget *budget = automaton->budget;
  Run run = {.automaton = automaton,
             .arrivals = budget_alloc(budget, automaton->state_count, sizeof(Arrival)),
             .queue = budget_alloc(budget, automaton->state_count, sizeof(uint32_t))};
  if (run.arrivals && run.queue && find_run(&run, &word->loop)) {
    word->length = run.edges.count;
    word->letters = budget_alloc(budget, word->length, word->atom_count);
  }
  for (size_t at = 0; word->letters && at < run.edges.count; at++) {
    assert(run.edges.items);
    const AutomatonEdge *edge = &automaton->edges[run.edges.items[at]];
    for (uint32_t i = 0; i < edge->literal_count; i++) {
      Formula atom = automaton->propositions[edge->literals[i].proposition];
      word_letter(word, at)[formula_node(formulas, atom)->left] = edge->literals[i].value;
    }
  }
  vector_free(budget, &run.edges);
  budget_free(budget, run.arrivals);
  budget_free(budget, run.queue);
  return word->letters;
}

// A word without one of its positions, which may be past its end.
typedef struct Omission {
  Budget *budget;
  const Formulas *formulas;
  Formula formula;
  Word *word;
  size_t omitted;
} Omission;

static Truth atom_truth(void *context, Formula atom, size_t position) {
  const Omission *omission = context;
  const bool *letter = word_letter(omission->word, position + (position >= omission->omitted));
  return letter[formula_node(omission->formulas, atom)->left] ? TRUTH_TRUE : TRUTH_FALSE;
}

static Truth evaluate(Omission *omission, size_t loop) {
  size_t length = omission->word->length - (omission->omitted < omission->word->length);
  Lasso lasso = {length, loop, GRAIN_ATOM, atom_truth, omission};
  LassoValues *values =
      lasso_evaluate(omission->budget, omission->formulas, omission->formula, &lasso);
  Truth truth = values ? lasso_truth(values, omission->formula, 0) : TRUTH_UNKNOWN;
  lasso_values_free(values);
  return truth;
}

// Whether the formula holds without some position, with the loop starting about where it did.
static bool shorten(Omission *omission) {
  Word *word = omission->word;
  for (omission->omitted = word->length;
       omission->omitted-- > 0 && !budget_spent(omission->budget);)
    for (size_t loop = word->loop ? word->loop - 1 : 0; loop <= word->loop; loop++)
      if (loop + 1 < word->length && evaluate(omission, loop) == TRUTH_TRUE) {
        word->length--;
        word->loop = loop;
        memmove(word_letter(word, omission->omitted), word_letter(word, omission->omitted + 1),
                (word->length - omission->omitted) * word->atom_count);
        return true;
      }
  return false;
}

WordStatus word_find(Budget *budget, const Formulas *formulas, Formula formula, size_t atom_count,
                     Word *word) {
  *word = (Word){.atom_count = atom_count};
  Automaton *automaton = automaton_new(budget, formulas, (Literal){formula, true}, GRAIN_ATOM);
  if (!automaton)
    return WORD_UNKNOWN;
  bool empty = automaton->state_count == 0;
  bool spelt = !empty && spell(automaton, formulas, word);
  automaton_free(automaton);
  if (!spelt)
    return empty ? WORD_NONE : WORD_UNKNOWN;
  Omission omission = {budget, formulas, formula, word, SIZE_MAX};
  Truth truth = evaluate(&omission, word->loop);
  if (truth != TRUTH_TRUE) {
    budget_free(budget, word->letters);
    *word = (Word){0};
    return truth == TRUTH_FALSE ? WORD_FAULT : WORD_UNKNOWN;
  }
  while (word->length <= MAX_SHORTENED && shorten(&omission))
    continue;
  return WORD_FOUND;
}
