#include "prove/docket.h"

#include "prove/goal.h"
#include "prove/guess_program.h"

static bool add_errands(Docket *docket) {
  Model *model = docket->model;
  Result *result = docket->result;
  uint32_t count = result->verdict_count;
  Errand *errands = arena_alloc(&result->arena, count + 1, sizeof *errands);
  Attempt *attempts = arena_alloc(&result->arena, count + 1, sizeof *attempts);
  Lemma *goals = arena_alloc(&result->arena, 2 * (size_t)count + 1, sizeof *goals);
  if (!errands || !attempts || !goals)
    return false;
  docket->proof->attempts = attempts;
  Lemma no_error = {LEMMA_NO_ERROR, goal_no_error(model), .text = "no model error"};
  for (uint32_t i = 0; i < count; i++, goals += 2) {
    goals[0] = goal_lemma(model, result->verdicts[i].property);
    goals[1] = no_error;
    errands[i] = (Errand){&result->verdicts[i], &attempts[i], .goal = {goals, 2}};
  }
  goals[0] = no_error;
  errands[count] = (Errand){.attempt = &docket->proof->no_error, .goal = {goals, 1}};
  for (uint32_t i = 0; i <= count; i++)
    errands[i].term = goal_conjunction(model, errands[i].goal);
  docket->errands = errands;
  docket->errand_count = count + 1;
  return true;
}

bool docket_open(Docket *docket, Model *model, const ProveOptions *options, Result *result,
                 Proof *proof) {
  *docket = (Docket){model, options, result, proof, .sources = g_hash_table_new(NULL, NULL)};
  if (!add_errands(docket))
    return false;
  docket->stepper = stepper_new(model);
  docket->smt = docket->stepper ? encoder_new_smt(model) : NULL;
  if (docket->smt && is_nonlinear_program(model))
    smt_expect_products(docket->smt);
  docket->encoder = docket->smt ? encoder_new(docket->smt, model) : NULL;
  docket->unroller = docket->encoder ? unroller_new(docket->encoder) : NULL;
  return docket->unroller;
}

// What the guesses came to is of interest only where a verdict rests on it.
static void publish_derivations(Docket *docket) {
  g_autoptr(GHashTable) needed = g_hash_table_new(NULL, NULL);
  const Derivation **all = docket->derivations.items;
  size_t first = docket->derivations.count;
  for (size_t i = first; i-- > 0;) {
    const Derivation *derivation = all[i];
    if (!derivation->goal.count && docket->options->method != METHOD_HOUDINI &&
        !g_hash_table_contains(needed, derivation))
      continue;
    for (uint32_t k = 0; k < derivation->assumed.count; k++)
      g_hash_table_add(needed,
                       g_hash_table_lookup(docket->sources,
                                           GUINT_TO_POINTER(derivation->assumed.items[k].term)));
    all[--first] = derivation;
  }
  docket->proof->derivation_count = (uint32_t)(docket->derivations.count - first);
  docket->proof->derivations = all ? all + first : NULL;
}

void docket_close(Docket *docket) {
  publish_derivations(docket);
  for (uint32_t i = 0; i < docket->errand_count; i++)
    g_clear_pointer(&docket->errands[i].induction, induction_free);
  g_clear_pointer(&docket->unroller, unroller_free);
  g_clear_pointer(&docket->encoder, encoder_free);
  g_clear_pointer(&docket->smt, smt_free);
  stepper_free(docket->stepper);
  vector_free(docket->model->budget, &docket->lemmas);
  g_hash_table_unref(docket->sources);
}

bool docket_halted(const Docket *docket) {
  return docket->result->error || docket->result->fault || budget_spent(docket->model->budget);
}

bool docket_is_open(const Docket *docket, const Errand *errand) {
  if (errand->attempt->method != METHOD_ANY || docket_halted(docket))
    return false;
  for (const Errand *other = docket->errands; !errand->verdict && other->verdict; other++)
    if (other->attempt->method == METHOD_ANY)
      return false;
  return true;
}

uint32_t docket_open_count(const Docket *docket) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < docket->errand_count; i++)
    count += docket_is_open(docket, &docket->errands[i]);
  return count;
}

Lemmas docket_lemmas(const Docket *docket, size_t count) {
  g_assert(count <= docket->lemmas.count);
  return (Lemmas){docket->lemmas.items, (uint32_t)count};
}

static void learn(Docket *docket, Lemmas lemmas, const Derivation *source) {
  for (const Lemma *lemma = lemmas.items; lemma != lemmas.items + lemmas.count; lemma++) {
    void *key = GUINT_TO_POINTER(lemma->term);
    if (lemma->term != TERM_TRUE && !g_hash_table_contains(docket->sources, key) &&
        vector_push(docket->model->budget, &docket->lemmas, *lemma))
      g_hash_table_insert(docket->sources, key, (void *)source);
  }
}

// The list lies in the arena, so that publishing it cannot be refused.
static bool make_room(Docket *docket) {
  size_t count = docket->derivations.count;
  if (count < docket->derivations.capacity)
    return true;
  const Derivation **items = arena_alloc(&docket->result->arena, 2 * count + 4, sizeof(void *));
  if (!items)
    return false;
  for (size_t i = 0; i < count; i++)
    items[i] = docket->derivations.items[i];
  docket->derivations.items = items;
  docket->derivations.capacity = 2 * count + 4;
  return true;
}

void docket_record(Docket *docket, Errand *errand, Derivation derivation) {
  Arena *arena = &docket->result->arena;
  Lemmas *assumed = &derivation.assumed;
  assumed->items = arena_copy(arena, assumed->items, assumed->count, sizeof(Lemma));
  const Derivation *kept = arena_copy(arena, &derivation, 1, sizeof derivation);
  if (!assumed->items || !kept || !make_room(docket) || docket->result->fault)
    return;
  docket->derivations.items[docket->derivations.count++] = kept;
  learn(docket, kept->goal, kept);
  learn(docket, kept->invariant, kept);
  if (!errand)
    return;
  *errand->attempt = (Attempt){kept->method, kept, .implied = errand->attempt->implied,
                               .gap = errand->attempt->gap};
  if (errand->verdict)
    errand->verdict->holds = errand->goal.items[0].negated ? TRUTH_FALSE : TRUTH_TRUE;
  if (!docket->proof->no_error.derivation)
    docket->proof->no_error = (Attempt){.method = kept->method, .derivation = kept};
  g_clear_pointer(&errand->induction, induction_free);
}
