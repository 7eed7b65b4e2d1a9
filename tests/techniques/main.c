// Holds each technique alone, and all of them together, to the verdicts of the plain search.
//   techniques                     on a few dozen random models
//   techniques NAME FIRST COUNT    one technique, or `all`, on the models of these seeds
//   techniques starved FIRST COUNT    whole checks, each with one allocation refused
// A model that shows a difference is printed.
#include "../naive/generate/generate.h"
#include "check/check.h"
#include "check/techniques.h"
#include "concurrent.h"
#include "lower/load.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_SEEDS = 24, MOST_WORK = 60000000, MOST_SEARCH_WORK = 3000000, BOUNDS = 2 };
enum { REFUSALS = 16 };

#define ALL_TECHNIQUES (~(uint32_t)TECHNIQUE_SEARCH)
#define STARVED UINT32_MAX

typedef struct Score {
  unsigned asked, decided, wrong;
} Score;

// Bounds have no syntax: a sum of one or two slots each.
static void add_bounds(Model *model, uint32_t seed) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  for (int i = 0; model->net && model_slot_count(model) && i < BOUNDS; i++) {
    Property bound = {.text = "bound", .kind = PROPERTY_BOUND, .claim = CLAIM_NOTHING};
    for (int summand = 0; summand <= i; summand++) {
      uint32_t slot = (uint32_t)g_rand_int_range(random, 0, (int)model_slot_count(model));
      bound.bound = term_binary(model->terms, TERM_ADD, bound.bound, term_slot(model->terms, slot));
    }
    (void)vector_push(model->budget, &model->properties, bound);
  }
}

static bool is_longer(const Trace *trace, const char *note, const Trace *shortest) {
  return trace && !note && shortest && trace->length > shortest->length;
}

static const char *compare_verdicts(const Verdict *got, const Verdict *right) {
  if (got->holds == TRUTH_UNKNOWN || right->holds == TRUTH_UNKNOWN)
    return NULL;
  if (got->holds != right->holds || got->value != right->value)
    return "a wrong verdict";
  return got->property->kind != PROPERTY_FORMULA && is_longer(got->trace, got->note, right->trace)
             ? "a trace that is not a shortest one, and does not say so"
             : NULL;
}

static const char *compare(const Result *got, const Result *right, Score *score) {
  bool contradicted = false;
  for (uint32_t i = 0; i < got->verdict_count; i++) {
    const Verdict *verdict = &got->verdicts[i];
    const char *problem = compare_verdicts(verdict, &right->verdicts[i]);
    if (problem) {
      printf("%s\n", verdict->property->text);
      return problem;
    }
    contradicted |= verdict_contradicts(verdict);
    score->asked++;
    score->decided += verdict->basis.techniques != NULL;
  }
  if (right->error && !got->error && !got->cut_short && !contradicted)
    return "a model error is missed";
  if (got->error && right->error &&
      is_longer(got->error->trace, got->error->note, right->error->trace))
    return "a model error's trace is not a shortest one, and does not say so";
  if (got->error && !right->error && right->complete)
    return "a model error is invented";
  return got->fault;
}

static Result *check_with(Model *model, uint32_t techniques) {
  return check_model(
      model,
      &(CheckOptions){.threads = 1, .techniques = techniques, .eager = true, .work = MOST_WORK});
}

static Result *search(Model *model) {
  return check_model(model,
                     &(CheckOptions){.threads = 1, .no_reduce = true, .work = MOST_SEARCH_WORK});
}

// What the search cannot finish is put to the other techniques. What it can, it also shares with
// all of them, as it does by default.
static bool try_model(Model *model, uint32_t techniques, Score *score) {
  Result *right = search(model);
  Result *got = check_with(model, techniques);
  const char *problem = compare(got, right, score);
  if (!problem && right->cut_short && techniques != ALL_TECHNIQUES) {
    result_free(right);
    right = check_with(model, ALL_TECHNIQUES & ~techniques);
    problem = compare(got, right, &(Score){0});
  } else if (!problem && (right->complete || right->error) && techniques == ALL_TECHNIQUES) {
    result_free(got);
    got = check_with(model, UINT32_MAX);
    problem = compare(got, right, &(Score){0});
  }
  if (problem)
    printf("%s: %s\n", model->name, problem);
  result_free(got);
  result_free(right);
  return !problem;
}

// On a fresh copy, since a second check would find its terms already made. Returns the problem, and
// leaves in `allocation` how many there were.
static const char *refuse_one(const LoadRequest *request, size_t index, const Result *right,
                              bool eager, long *allocation, Score *score) {
  Budget budget;
  budget_init(&budget, 1U << 30, 0);
  Diagnostics *diagnostics = diagnostics_new();
  Spec spec;
  g_assert(spec_load(&spec, request, &budget, diagnostics) == STATUS_OK);
  budget.failure_countdown = *allocation;
  Result *got = check_model(spec.models.items[index],
                            &(CheckOptions){.threads = 1, .eager = eager, .work = MOST_WORK});
  *allocation -= budget.failure_countdown;
  const char *problem = got ? g_intern_string(compare(got, right, score)) : NULL;
  result_free(got);
  spec_clear(&spec);
  diagnostics_free(diagnostics);
  return !problem && budget.used ? "a leak" : problem;
}

static bool starve_model(const LoadRequest *request, const Spec *spec, size_t index, uint32_t seed,
                         Score *score) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  Result *right = search(spec->models.items[index]);
  bool eager = g_rand_boolean(random);
  bool finished = right->complete || right->error;
  long allocations = INT32_MAX;
  const char *problem =
      finished ? refuse_one(request, index, right, eager, &allocations, score) : NULL;
  for (int i = 0; finished && !problem && i < REFUSALS; i++) {
    long allocation = 1 + g_rand_int_range(random, 0, (int)allocations);
    if ((problem = refuse_one(request, index, right, eager, &allocation, score)))
      printf("with allocation %ld refused\n", allocation);
  }
  if (problem)
    printf("%s: %s\n", right->model->name, problem);
  result_free(right);
  return !problem;
}

// One seed in three gives a sample of the whole language.
static void try_seed(uint32_t seed, uint32_t techniques, Score *score) {
  Sample sample = seed % 3 ? (Sample){.text = concurrent_model(seed)} : sample_generate(seed);
  Budget budget;
  budget_init(&budget, 1U << 30, 0);
  Diagnostics *diagnostics = diagnostics_new();
  Spec spec = {0};
  LoadRequest request = {.path = "sample.mc", .text = sample.text, .with_properties = true};
  bool usable = !sample.library && !strstr(sample.text, SAMPLE_VAST);
  bool good =
      !usable || spec_load(&spec, &request, &budget, diagnostics) == STATUS_OK || seed % 3 == 0;
  for (size_t i = 0; good && i < spec.models.count; i++) {
    if (techniques == STARVED) {
      good = starve_model(&request, &spec, i, seed, score);
    } else {
      add_bounds(spec.models.items[i], seed);
      good = try_model(spec.models.items[i], techniques, score);
    }
  }
  if (usable)
    spec_clear(&spec);
  if (!good || budget.used) {
    printf("MISMATCH or leak, seed %u\n%s%s\n", seed, sample.text,
           diagnostics_count(diagnostics) ? diagnostics_at(diagnostics, 0)->message : "");
    score->wrong++;
  }
  diagnostics_free(diagnostics);
  sample_clear(&sample);
}

// A technique that decides nothing would agree with anything.
static bool try_techniques(const char *name, uint32_t first, uint32_t count) {
  uint32_t techniques = !strcmp(name, "all")       ? ALL_TECHNIQUES
                        : !strcmp(name, "starved") ? STARVED
                                                   : technique_bit(name);
  Score score = {0};
  for (uint32_t seed = first; techniques && seed < first + count; seed++)
    try_seed(seed, techniques, &score);
  printf("%s: %u of %u decided, %u wrong\n", name, score.decided, score.asked, score.wrong);
  return !score.wrong && score.decided;
}

int main(int count, char **words) {
  if (count == 4)
    return !try_techniques(words[1], strtoul(words[2], NULL, 10), strtoul(words[3], NULL, 10));
  unsigned passed = try_techniques("all", 1, DEFAULT_SEEDS);
  unsigned tried = 1;
  for (; technique_at(tried); tried++)
    passed += try_techniques(technique_at(tried)->technique->name, 1, DEFAULT_SEEDS);
  passed += try_techniques("starved", 1, DEFAULT_SEEDS);
  tried++;
  printf("%u passed, %u failed\n", passed, tried - passed);
  return passed != tried;
}
