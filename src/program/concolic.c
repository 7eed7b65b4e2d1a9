#include "program/concolic.h"

#include "model/spell.h"
#include "program/shadow.h"
#include "program/simplify.h"

#include <string.h>

enum { LONGEST_CONDITION = 400, MOST_SPELT_FORKS = 200, SHORTEST_STREAK = 2 };

// A branch of the latest run.
typedef struct Fork {
  ConcolicBranch branch;
  uint32_t run; // the first that came to it
  bool is_open; // its other side is yet to be tried
} Fork;

typedef struct Tester {
  Concolic *concolic;
  Shadow shadow;
  Finder *finder;
  int64_t *input;
  VECTOR(Fork) forks;
  IndexVector prefix; // the forks' conditions
} Tester;

static bool may_flip(const Flow *flow, ConcolicBranch branch) {
  return branch.of_error || !branch.outcome || flow->nodes[branch.node].kind != FLOW_ASSUME;
}

static bool follows_prefix(const Tester *tester, const ConcolicRun *run) {
  for (size_t i = 0; i < tester->forks.count; i++) {
    if (i == run->branch_count)
      return run->end == CONCOLIC_STOPPED;
    ConcolicBranch wanted = tester->forks.items[i].branch;
    ConcolicBranch taken = run->branches[i];
    if (taken.node != wanted.node || taken.of_error != wanted.of_error ||
        taken.outcome != wanted.outcome)
      return false;
  }
  return true;
}

// Runs the tester's input, which was made to follow the forks. False if the search must stop.
static bool add_run(Tester *tester, ConcolicRun run) {
  Concolic *concolic = tester->concolic;
  Budget *budget = concolic->model->budget;
  if (!shadow_run(&tester->shadow, tester->input, &run))
    return false;
  if (!follows_prefix(tester, &run)) {
    concolic->fault = "a concolic run does not follow the branches that its input was made for";
    return false;
  }
  concolic->is_cut |= run.is_cut || run.end == CONCOLIC_STOPPED;
  for (size_t i = tester->forks.count; i < run.branch_count; i++) {
    Fork fork = {run.branches[i], (uint32_t)concolic->runs.count,
                 may_flip(concolic->model->flow, run.branches[i])};
    if (!vector_push(budget, &tester->forks, fork) ||
        !vector_push(budget, &tester->prefix, tester->shadow.conditions.items[i]))
      return false;
  }
  return vector_push(budget, &concolic->runs, run);
}

// A run's input that is the least for its own target is also the least for each later prefix of
// that run. So the inputs that have no bearing on what is wanted can stay as they are.
static LeastAnswer solve(Tester *tester, const Fork *fork, Term wanted) {
  Model *model = tester->concolic->model;
  const ConcolicRun *run = &tester->concolic->runs.items[fork->run];
  if (run->is_least) {
    memcpy(tester->input, run->input, model->flow->input_count * sizeof *tester->input);
    return finder_least(tester->finder, &tester->prefix, wanted, NULL, tester->input);
  }
  for (uint32_t i = 0; i < model->flow->input_count; i++)
    tester->input[i] = least_value(terms_slot_range(model->terms, i), RANGE_ALL);
  Term prefix = term_join(model->terms, TERM_AND, tester->prefix.items, tester->prefix.count);
  return finder_least(tester->finder, &(IndexVector){0}, term_and(model->terms, prefix, wanted),
                      NULL, tester->input);
}

static const char *spell_prefix(const Tester *tester) {
  Model *model = tester->concolic->model;
  if (tester->prefix.count > MOST_SPELT_FORKS)
    return NULL;
  return spell_reached(model, simplify_condition(model, tester->finder, &tester->prefix), true,
                       LONGEST_CONDITION);
}

// Tries the other side of the last fork. False if the search must stop.
static bool flip(Tester *tester) {
  Concolic *concolic = tester->concolic;
  Model *model = concolic->model;
  Fork *fork = &tester->forks.items[tester->forks.count - 1];
  fork->branch.outcome = !fork->branch.outcome;
  fork->is_open = false;
  Term wanted = term_not(model->terms, tester->prefix.items[--tester->prefix.count]);
  LeastAnswer answer = solve(tester, fork, wanted);
  tester->prefix.items[tester->prefix.count++] = wanted;
  if (budget_spent(model->budget))
    return false;
  concolic->infeasible += answer == LEAST_NONE;
  if (answer == LEAST_NONE)
    return true;
  if (answer == LEAST_UNKNOWN)
    return vector_push(model->budget, &concolic->doubts, (ConcolicDoubt){fork->run, fork->branch});
  return concolic->runs.count < concolic->options.most_paths &&
         add_run(tester, (ConcolicRun){.target = fork->branch,
                                       .solved = spell_prefix(tester),
                                       .is_least = answer == LEAST_FOUND});
}

// Drops up to that many forks from the end, if no input leaves the path at any of them.
static void drop_infeasible(Tester *tester, size_t most) {
  Terms *terms = tester->concolic->model->terms;
  size_t end = tester->forks.count;
  size_t first = end;
  while (first > 0 && end - first < most && tester->forks.items[first - 1].is_open)
    first--;
  Term stays = term_join(terms, TERM_AND, tester->prefix.items + first, end - first);
  tester->prefix.count = first;
  bool is_dropped =
      solve(tester, &tester->forks.items[first], term_not(terms, stays)) == LEAST_NONE &&
      !budget_spent(tester->concolic->model->budget);
  tester->concolic->infeasible += is_dropped ? end - first : 0;
  tester->prefix.count = tester->forks.count = is_dropped ? first : end;
}

// An early branch often settles thousands of later ones. So the longer a streak of infeasible flips
// is, the more forks go into one question.
static bool search(Tester *tester) {
  const Concolic *concolic = tester->concolic;
  bool going = add_run(tester, (ConcolicRun){0});
  uint64_t streak = 0;
  while (going && tester->forks.count) {
    uint64_t before = concolic->infeasible;
    if (!tester->forks.items[tester->forks.count - 1].is_open) {
      tester->prefix.count = --tester->forks.count;
      continue;
    }
    if (streak < SHORTEST_STREAK)
      going = !finder_is_weary(tester->finder) && flip(tester);
    else
      drop_infeasible(tester, streak);
    streak = concolic->infeasible > before ? streak + concolic->infeasible - before : 0;
  }
  return going;
}

void concolic_explore(Concolic *concolic, Model *model, const int64_t *input, PathOptions options) {
  const Flow *flow = model->flow;
  *concolic = (Concolic){model, {.budget = model->budget}, .options = options};
  concolic->taken = arena_alloc(&concolic->arena, flow->node_count, sizeof *concolic->taken);
  Tester tester = {.concolic = concolic,
                   .finder = finder_new(model, options.patient),
                   .input = arena_copy(&concolic->arena, input, flow->input_count, sizeof *input)};
  concolic->is_unfinished = !shadow_begin(&tester.shadow, concolic) || !concolic->taken ||
                            !tester.finder || !tester.input || !search(&tester);
  vector_free(model->budget, &tester.forks);
  vector_free(model->budget, &tester.prefix);
  finder_free(tester.finder);
  shadow_clear(&tester.shadow);
}

static void add_failure(Paths *paths, const ConcolicRun *run, const Property *property) {
  if (!paths_failure(paths, property, run->error))
    paths_add_failure(paths, (PathFailure){property, run->error, run->node, run->steps, run->input,
                                           run->message, run->result});
}

void concolic_inform(const Concolic *concolic, Paths *paths) {
  for (size_t i = 0; i < concolic->runs.count; i++) {
    const ConcolicRun *run = &concolic->runs.items[i];
    if (run->error)
      add_failure(paths, run, NULL);
    for (uint32_t k = 0; k < run->broken_count; k++)
      add_failure(paths, run, &concolic->model->properties.items[run->broken[k]]);
  }
  paths->fault = paths->fault ? paths->fault : concolic->fault;
}

void concolic_clear(Concolic *concolic) {
  vector_free(concolic->arena.budget, &concolic->runs);
  vector_free(concolic->arena.budget, &concolic->doubts);
  arena_clear(&concolic->arena);
}
