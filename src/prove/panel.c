#include "prove/panel.h"

#include "base/bitset.h"
#include "model/cone.h"
#include "prove/guess_program.h"

// A solver keeps each formula that it has been asked about, and grows slower for it.
enum { QUESTIONS_A_SOLVER = 128 };

static bool add_reader(Panel *panel, uint32_t slot, uint32_t conjecture) {
  IndexVector *readers = &panel->readers[slot];
  return (readers->count && readers->items[readers->count - 1] == conjecture) ||
         vector_push(panel->model->budget, readers, conjecture);
}

static bool note_reads(Panel *panel, Cone *cone, IndexVector *slots, uint32_t conjecture) {
  cone_truncate(cone, 0);
  slots->count = 0;
  bool ok = cone_add(cone, panel->contenders[conjecture].term) && cone_slots(cone, 0, slots);
  for (size_t i = 0; ok && i < slots->count; i++)
    ok = add_reader(panel, slots->items[i], conjecture);
  return ok;
}

static bool encode(Panel *panel, const Lemma *conjectures, Term assumed) {
  Z3_context context = smt_context(panel->smt);
  Cone cone = {.terms = panel->model->terms};
  IndexVector slots = {0};
  bool ok = true;
  panel->assumed = frame_truth(panel->frame, assumed);
  for (uint32_t i = 0; ok && i < panel->count; i++) {
    panel->contenders[i] =
        (Contender){.term = conjectures[i].term,
                    .declared = conjectures[i].kind == LEMMA_CANDIDATE,
                    .holds = frame_truth(panel->frame, conjectures[i].term),
                    .on = Z3_mk_fresh_const(context, "on", Z3_mk_bool_sort(context))};
    ok = note_reads(panel, &cone, &slots, i) && !smt_spent(panel->smt);
  }
  vector_free(panel->model->budget, &slots);
  cone_clear(&cone);
  return ok;
}

bool panel_init(Panel *panel, Model *model, const Lemma *conjectures, uint32_t count,
                Term assumed) {
  Budget *budget = model->budget;
  uint32_t slots = model_slot_count(model);
  *panel = (Panel){.model = model,
                   .smt = encoder_new_smt(model),
                   .contenders = budget_alloc(budget, count, sizeof(Contender)),
                   .count = count,
                   .readers = budget_alloc(budget, slots, sizeof(IndexVector)),
                   .touched = bitset_new(budget, count)};
  panel->nonlinear = is_nonlinear_program(model);
  if (panel->smt && panel->nonlinear)
    smt_expect_products(panel->smt);
  panel->encoder = panel->smt ? encoder_new(panel->smt, model) : NULL;
  panel->unroller = panel->encoder ? unroller_new(panel->encoder) : NULL;
  panel->frame = panel->unroller ? encoder_frame(panel->encoder, 0) : NULL;
  return panel->frame && panel->contenders && panel->readers && panel->touched &&
         vector_reserve(budget, &panel->demands, count) &&
         vector_reserve(budget, &panel->formulas, (size_t)count + 1) &&
         vector_reserve(budget, &panel->variables, slots) &&
         vector_reserve(budget, &panel->values, slots) && encode(panel, conjectures, assumed);
}

void panel_clear(Panel *panel) {
  Budget *budget = panel->model->budget;
  smt_solver_free(panel->smt, panel->solver);
  unroller_free(panel->unroller);
  encoder_free(panel->encoder);
  smt_free(panel->smt);
  for (uint32_t slot = 0; panel->readers && slot < model_slot_count(panel->model); slot++)
    vector_free(budget, &panel->readers[slot]);
  budget_free(budget, panel->readers);
  budget_free(budget, panel->contenders);
  budget_free(budget, panel->touched);
  firing_clear(&panel->firing, budget);
  vector_free(budget, &panel->demands);
  vector_free(budget, &panel->formulas);
  vector_free(budget, &panel->variables);
  vector_free(budget, &panel->values);
}

static Z3_ast some_unmet(Panel *panel, Z3_ast premise) {
  for (size_t i = 0; i < panel->demands.count; i++)
    panel->formulas.items[i] = panel->demands.items[i].formula;
  Z3_ast met = smt_all(panel->smt, panel->formulas.items, panel->demands.count);
  return smt_and(panel->smt, premise, smt_not(panel->smt, met));
}

Z3_ast panel_start(Panel *panel, const bool *chosen) {
  panel->demands.count = 0;
  for (uint32_t i = 0; i < panel->count; i++)
    if (chosen[i])
      panel->demands.items[panel->demands.count++] = (Demand){i, panel->contenders[i].holds};
  return panel->demands.count ? some_unmet(panel, unroll_initial(panel->unroller).formula) : NULL;
}

// Z3 fails here only for want of memory, or because the budget has interrupted it.
static Z3_ast after_firing(Panel *panel, Z3_ast formula) {
  if (smt_spent(panel->smt))
    return formula;
  Z3_ast after = Z3_substitute(smt_context(panel->smt), formula, (unsigned)panel->variables.count,
                               panel->variables.items, panel->values.items);
  if (!after && !smt_spent(panel->smt))
    budget_exhaust_memory(panel->model->budget);
  return after ? after : formula;
}

Z3_ast panel_step(Panel *panel, uint32_t action, const bool *chosen) {
  Firing *firing = &panel->firing;
  panel->demands.count = 0;
  if (smt_spent(panel->smt) ||
      !firing_find(firing, panel->frame, &panel->model->actions.items[action]))
    return smt_truth(panel->smt, true);
  panel->variables.count = firing->assignments.count;
  for (size_t i = 0; i < firing->assignments.count; i++) {
    SlotValue assignment = firing->assignments.items[i];
    panel->variables.items[i] = frame_variables(panel->frame)[assignment.slot];
    panel->values.items[i] = assignment.value;
    const IndexVector *readers = &panel->readers[assignment.slot];
    for (size_t k = 0; k < readers->count; k++)
      if (chosen[readers->items[k]])
        bitset_add(panel->touched, readers->items[k]);
  }
  for (size_t word = 0; word < bitset_words(panel->count); word++)
    for (uint64_t *bits = &panel->touched[word]; *bits; *bits &= *bits - 1) {
      uint32_t i = (uint32_t)(word * 64) + (uint32_t)__builtin_ctzll(*bits);
      panel->demands.items[panel->demands.count++] =
          (Demand){i, after_firing(panel, panel->contenders[i].holds)};
    }
  if (!panel->demands.count)
    return NULL;
  return some_unmet(panel,
                    smt_and(panel->smt, firing->possible, after_firing(panel, panel->assumed)));
}

// A conjecture is given to a solver only once it is assumed, since it slows every question.
static void ready_solver(Panel *panel, const IndexVector *members) {
  if (panel->questions++ % QUESTIONS_A_SOLVER == 0) {
    smt_solver_free(panel->smt, panel->solver);
    panel->solver = smt_solver_new(panel->smt);
    smt_assert(panel->smt, panel->solver, frame_typed(panel->frame));
    smt_assert(panel->smt, panel->solver, panel->assumed);
    for (uint32_t i = 0; i < panel->count; i++)
      panel->contenders[i].given = false;
  }
  for (size_t i = 0; i < members->count; i++) {
    Contender *member = &panel->contenders[members->items[i]];
    if (member->given)
      continue;
    smt_assert(panel->smt, panel->solver, smt_implies(panel->smt, member->on, member->holds));
    member->given = true;
  }
}

SmtAnswer panel_ask(Panel *panel, Z3_ast formula, const IndexVector *members) {
  if (smt_spent(panel->smt))
    return SMT_UNKNOWN;
  ready_solver(panel, members);
  for (size_t i = 0; i < members->count; i++)
    panel->formulas.items[i] = panel->contenders[members->items[i]].on;
  panel->formulas.items[members->count] = formula;
  return smt_check(panel->smt, panel->solver, panel->formulas.items, members->count + 1);
}

void panel_keep_used(Panel *panel, IndexVector *members, size_t fixed) {
  g_autoptr(GHashTable) used = smt_core(panel->smt, panel->solver);
  if (!used)
    return;
  size_t kept = fixed;
  for (size_t i = fixed; i < members->count; i++)
    if (g_hash_table_contains(used, panel->contenders[members->items[i]].on))
      members->items[kept++] = members->items[i];
  members->count = kept;
}

Trace panel_witness(Panel *panel, uint32_t action) {
  Arena *arena = &panel->model->arena;
  int64_t *state = arena_alloc(arena, model_slot_count(panel->model), sizeof *state);
  const uint32_t *actions = arena_copy(arena, &action, 1, sizeof action);
  if (!state || !actions || !frame_read(panel->frame, state))
    return (Trace){.loop = NO_LOOP};
  return (Trace){state, actions, action != NO_ACTION, NO_LOOP};
}
