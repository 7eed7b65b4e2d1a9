#include "shrink/miniature.h"

#include "logic/subformulas.h"
#include "model/term_store.h"
#include "shrink/agglomerate.h"
#include "shrink/pooling.h"
#include "shrink/redundancy.h"

// The rules stop, wherever they are, after this much work for each slot, move and tie.
enum { WORK_BY_SIZE = 4000 };

static void apply(Structure *structure, void (*rule)(Structure *)) {
  uint32_t removals = structure->removals;
  if (budget_state(structure->model->budget) == BUDGET_LEFT)
    rule(structure);
  if (structure->removals != removals)
    structure_tidy(structure);
}

static void apply_rules(Miniature *miniature) {
  Structure *structure = &miniature->structure;
  Work limit =
      WORK_BY_SIZE * (structure->sites.count + structure->moves.count + structure->ties.count);
  bool joins = !(structure->keeps & KEEP_LENGTHS);
  apply(structure, redundancy_drop_dead);
  apply(structure, influence_cut);
  if (joins) {
    pooling_merge(structure, &miniature->sources);
    structure_tidy(structure);
  }
  for (bool widely = false; structure->work < limit && !budget_spent(structure->model->budget);) {
    uint32_t removals = structure->removals;
    if (joins)
      agglomerate_slots(structure, widely, limit);
    if (structure->removals != removals)
      structure_tidy(structure);
    else if (widely)
      return;
    apply(structure, redundancy_drop_moves);
    apply(structure, redundancy_drop_slots);
    apply(structure, redundancy_drop_dead);
    apply(structure, influence_cut);
    widely = structure->removals == removals;
  }
}

bool miniature_init(Miniature *miniature, const Structure *whole, const int64_t *start,
                    const Concern *concern) {
  *miniature = (Miniature){whole, start, .cone = {.terms = whole->model->terms}};
  Structure *structure = &miniature->structure;
  if (!structure_copy(structure, whole))
    return false;
  structure->keeps = concern->keeps;
  for (size_t i = 0; i < concern->slots.count; i++)
    structure->sites.items[concern->slots.items[i]].seen = true;
  apply_rules(miniature);
  return budget_state(whole->model->budget) == BUDGET_LEFT;
}

void miniature_clear(Miniature *miniature) {
  Budget *budget = miniature->whole->model->budget;
  model_free(miniature->model);
  structure_clear(&miniature->structure);
  vector_free(budget, &miniature->sources);
  vector_free(budget, &miniature->slots);
  vector_free(budget, &miniature->images);
  cone_clear(&miniature->cone);
}

bool miniature_serves(const Miniature *miniature, const Concern *concern) {
  for (size_t i = 0; i < concern->slots.count; i++)
    if (!miniature->structure.sites.items[concern->slots.items[i]].seen)
      return false;
  return !(concern->keeps & ~miniature->structure.keeps);
}

static bool is_well(const Miniature *miniature) {
  return budget_state(miniature->model->budget) == BUDGET_LEFT &&
         budget_state(miniature->whole->model->budget) == BUDGET_LEFT;
}

static ListId copy_list(const Miniature *miniature, ListId id, bool of_slots) {
  Model *model = miniature->model;
  List list = terms_list(miniature->whole->model->terms, id);
  int64_t *items = budget_alloc(model->budget, list.count, sizeof *items);
  for (uint32_t i = 0; items && i < list.count; i++)
    items[i] = of_slots ? miniature->slots.items[list.items[i]] : list.items[i];
  ListId copy = items ? terms_add_list(model->terms, items, list.count) : 0;
  budget_free(model->budget, items);
  return copy;
}

// The slots that terms read keep their ranges, so the copies need no simplifying.
static Term copy_term(Miniature *miniature, Term term) {
  Cone *cone = &miniature->cone;
  IndexVector *images = &miniature->images;
  if (!is_well(miniature) || !cone_add(cone, term) ||
      !vector_reserve(miniature->whole->model->budget, images, cone->order.count))
    return TERM_FALSE;
  while (images->count < cone->order.count) {
    TermNode node = *term_node(cone->terms, cone->order.items[images->count]);
    for (unsigned i = 0; i < node.arity; i++)
      node.operands[i] = images->items[cone_position(cone, node.operands[i])];
    if (node.op == TERM_SLOT)
      node.detail = miniature->slots.items[node.detail];
    else if (node.op == TERM_LOAD || node.op == TERM_LOOK_UP)
      node.detail = copy_list(miniature, node.detail, node.op == TERM_LOAD);
    if (!is_well(miniature))
      return TERM_FALSE;
    images->items[images->count++] = terms_intern(miniature->model->terms, node);
  }
  return images->items[cone_position(cone, term)];
}

// Those that ties do not stand for, of slots that stay. There is room for them.
static uint32_t copy_updates(Miniature *miniature, const Action *action, Update *updates) {
  const Structure *structure = &miniature->structure;
  uint32_t count = 0;
  for (uint32_t i = 0; i < action->update_count; i++) {
    Update update = action->updates[i];
    int64_t target =
        update.indexed ? terms_list(structure->model->terms, update.slots).items[0] : update.slot;
    if (!structure_is_opaque(structure, &update) || structure->sites.items[target].gone)
      continue;
    update.value = copy_term(miniature, update.value);
    update.slot = miniature->slots.items[target];
    if (update.indexed) {
      update.slots = copy_list(miniature, update.slots, true);
      update.index = copy_term(miniature, update.index);
      update.condition = copy_term(miniature, update.condition);
    }
    updates[count++] = update;
  }
  return count;
}

static bool add_slots(Miniature *miniature) {
  const Model *original = miniature->whole->model;
  const Site *sites = miniature->structure.sites.items;
  Model *model = miniature->model;
  uint32_t slots = model_slot_count(original);
  Update *updates =
      arena_alloc(&model->arena, (size_t)slots + original->start.update_count, sizeof *updates);
  if (!updates || !vector_reserve(original->budget, &miniature->slots, slots))
    return false;
  uint32_t count = 0;
  for (uint32_t slot = 0; slot < slots && is_well(miniature); slot++) {
    if (sites[slot].gone)
      continue;
    Range range = sites[slot].pooled ? RANGE_NATURAL : terms_slot_range(original->terms, slot);
    miniature->slots.items[slot] = terms_add_slot(model->terms, range);
    if (miniature->start || sites[slot].plain)
      updates[count++] = (Update){term_constant(model->terms, sites[slot].marking),
                                  .slot = miniature->slots.items[slot]};
  }
  if (!miniature->start) {
    count += copy_updates(miniature, &original->start, updates + count);
    model->start.guard = copy_term(miniature, original->start.guard);
    for (size_t i = 0; i < original->free_slots.count; i++)
      if (!sites[original->free_slots.items[i]].gone)
        (void)vector_push(model->budget, &model->free_slots,
                          miniature->slots.items[original->free_slots.items[i]]);
  }
  model->start.updates = updates;
  model->start.update_count = count;
  return is_well(miniature);
}

static bool add_action(Miniature *miniature, const NetMove *move, IndexVector *conjuncts) {
  Model *model = miniature->model;
  Terms *terms = model->terms;
  const Action *origin = move->origin == NO_ACTION
                             ? &(Action){0}
                             : &miniature->whole->model->actions.items[move->origin];
  Update *updates =
      arena_alloc(&model->arena, (size_t)move->count + origin->update_count, sizeof *updates);
  if (!updates || !vector_reserve(model->budget, conjuncts, (size_t)move->count + 1))
    return false;
  Action action = {"step", "step", .updates = updates,
                   .update_count = copy_updates(miniature, origin, updates)};
  const Tie *ties = structure_ties(&miniature->structure, move);
  conjuncts->count = 0;
  for (uint32_t i = 0; i < move->count; i++) {
    uint32_t slot = miniature->slots.items[ties[i].slot];
    Term tokens = term_slot(terms, slot);
    if (ties[i].need)
      conjuncts->items[conjuncts->count++] =
          term_at_most(terms, term_constant(terms, ties[i].need), tokens);
    if (ties[i].change)
      updates[action.update_count++] = (Update){
          term_binary(terms, TERM_ADD, tokens, term_constant(terms, ties[i].change)), .slot = slot};
  }
  action.guard = term_and(terms, term_join(terms, TERM_AND, conjuncts->items, conjuncts->count),
                          copy_term(miniature, move->guard));
  return vector_push(model->budget, &model->actions, action) && is_well(miniature);
}

bool miniature_build(Miniature *miniature, Budget *budget) {
  const Structure *structure = &miniature->structure;
  Model *model = miniature->model = model_new(budget, structure->model->name, MODEL_SYSTEM);
  bool built = model && add_slots(miniature);
  IndexVector conjuncts = {0};
  for (size_t i = 0; built && i < structure->moves.count; i++)
    built = add_action(miniature, &structure->moves.items[i], &conjuncts);
  vector_free(budget, &conjuncts);
  if (!built || !vector_reserve(structure->model->budget, &miniature->images, 2))
    return false;
  model->can_step = model_enabled(model, NULL, 0);
  influence_begin_cone(structure->model, &miniature->cone);
  miniature->images.items[0] = term_not(model->terms, model->can_step);
  miniature->images.items[1] = model->can_step;
  miniature->images.count = miniature->cone.order.count;
  return is_well(miniature);
}

static Formula atom_of(const Miniature *miniature, Term term) {
  return formula_leaf(miniature->model->formulas, OP_ATOM, term, "condition");
}

static Formula copy_formula(Miniature *miniature, Formula formula) {
  Model *original = miniature->whole->model;
  Model *model = miniature->model;
  IndexVector parts = {0};
  Formula copy = FORMULA_FALSE;
  Formula *copies =
      subformulas_list(model->budget, original->formulas, formula, GRAIN_PROPOSITION, &parts)
          ? budget_alloc(model->budget, parts.count, sizeof *copies)
          : NULL;
  for (size_t i = 0; copies && i < parts.count; i++) {
    FormulaNode node = *formula_node(original->formulas, parts.items[i]);
    if (parts.items[i] <= FORMULA_TRUE)
      copy = parts.items[i];
    else if (node.propositional)
      copy = atom_of(miniature, copy_term(miniature, model_proposition(original, parts.items[i])));
    else if (operator_arity(node.op) == 1)
      copy = formula_unary(model->formulas, node.op, copies[subformulas_find(&parts, node.left)]);
    else
      copy = formula_binary(model->formulas, node.op, copies[subformulas_find(&parts, node.left)],
                            copies[subformulas_find(&parts, node.right)]);
    copies[i] = copy;
  }
  budget_free(model->budget, copies);
  vector_free(model->budget, &parts);
  return copy;
}

bool miniature_ask(Miniature *miniature, const Query *query) {
  Model *model = miniature->model;
  Property property = {.text = "query", .claim = CLAIM_NOTHING};
  if (query->kind == QUERY_FORMULA) {
    property.formula = copy_formula(miniature, query->formula);
  } else if (query->kind == QUERY_MAXIMUM) {
    property.kind = PROPERTY_BOUND;
    property.bound = copy_term(miniature, query->term);
  } else {
    property.kind = PROPERTY_INVARIANT;
    property.formula =
        atom_of(miniature, term_not(model->terms, copy_term(miniature, query->term)));
  }
  return vector_push(model->budget, &model->properties, property) && is_well(miniature);
}
