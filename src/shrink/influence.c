#include "shrink/influence.h"

#include "logic/subformulas.h"

enum { WORK_TO_CUT = 20 }; // for each tie, update, term or slot

void influence_begin_cone(Model *model, Cone *cone) {
  cone_truncate(cone, 0);
  if (model->can_step > TERM_TRUE && cone_add_leaf(cone, term_not(model->terms, model->can_step)))
    cone_add_leaf(cone, model->can_step);
}

enum { LASTS_IF_TRUE = 1, LASTS_IF_FALSE = 2 };

static unsigned opposite(unsigned lasts) {
  return (lasts & LASTS_IF_TRUE) << 1 | lasts >> 1;
}

// The truths of a path formula that it may take a whole infinite path to show.
static unsigned lasting(Operator op, unsigned left, unsigned right) {
  switch (op) {
  case OP_NOT:
  case OP_IMPLIES:
    return opposite(left) | right;
  case OP_IFF:
    return left | right | opposite(left | right);
  case OP_EVENTUALLY:
  case OP_UNTIL:
    return left | right | LASTS_IF_FALSE;
  case OP_ALWAYS:
  case OP_WEAK_UNTIL:
  case OP_RELEASE:
    return left | right | LASTS_IF_TRUE;
  default:
    return operator_is_quantifier(op) ? 0 : left | right;
  }
}

// Appends its conditions on states. Returns whether infinite paths matter to it.
static bool read_formula(Model *model, Formula formula, Concern *concern, IndexVector *roots) {
  IndexVector parts = {0};
  uint8_t *lasts =
      subformulas_list(model->budget, model->formulas, formula, GRAIN_PROPOSITION, &parts)
          ? budget_alloc(model->budget, parts.count, 1)
          : NULL;
  bool infinite = false;
  for (size_t i = 0; lasts && i < parts.count; i++) {
    FormulaNode node = *formula_node(model->formulas, parts.items[i]);
    if (node.propositional) {
      (void)vector_push(model->budget, roots, model_proposition(model, parts.items[i]));
      continue;
    }
    unsigned left = lasts[subformulas_find(&parts, node.left)];
    unsigned right = operator_arity(node.op) > 1 ? lasts[subformulas_find(&parts, node.right)] : 0;
    lasts[i] = (uint8_t)lasting(node.op, left, right);
    if (operator_is_quantifier(node.op))
      infinite |= (left & (node.op == OP_EXISTS ? LASTS_IF_TRUE : LASTS_IF_FALSE)) != 0;
    if (node.op == OP_NEXT)
      concern->keeps |= KEEP_STEPS;
    if (operator_is_temporal(node.op) && node.quantified)
      concern->keeps |= KEEP_CHOICES;
  }
  budget_free(model->budget, lasts);
  vector_free(model->budget, &parts);
  return infinite;
}

// Looking for a deadlock asks less of a smaller model than reading `deadlock` along the way does.
static void read_conditions(Model *model, const IndexVector *roots, bool conjoined,
                            Concern *concern) {
  Cone cone = {.terms = model->terms};
  influence_begin_cone(model, &cone);
  size_t leaves = cone.order.count;
  for (size_t i = 0; i < roots->count && cone_add(&cone, roots->items[i]); i++) {
    uint32_t position = cone_position(&cone, roots->items[i]);
    if (position < leaves)
      concern->keeps |= conjoined && position == 0 ? KEEP_ENDINGS : KEEP_STEPS;
  }
  for (size_t i = leaves; i < cone.order.count; i++) {
    const TermNode *node = term_node(model->terms, cone.order.items[i]);
    for (unsigned k = 0; k < node->arity; k++)
      if (cone_position(&cone, node->operands[k]) < leaves)
        concern->keeps |= KEEP_STEPS;
  }
  cone_slots(&cone, leaves, &concern->slots);
  cone_clear(&cone);
}

// Weak and strong fairness extend every finite run, so they matter only to infinite ones.
bool influence_concern(Model *model, const Query *query, Concern *concern) {
  *concern = (Concern){0};
  IndexVector roots = {0};
  bool infinite = false;
  if (query->kind == QUERY_REACH)
    term_conjuncts(model->terms, query->term, &roots);
  else if (query->kind == QUERY_MAXIMUM)
    (void)vector_push(model->budget, &roots, query->term);
  else if (formula_node(model->formulas, query->formula)->has_fires)
    return false;
  else
    infinite = read_formula(model, query->formula, concern, &roots);
  concern->keeps |= infinite ? KEEP_ENDINGS : 0;
  read_conditions(model, &roots, query->kind == QUERY_REACH, concern);
  vector_free(model->budget, &roots);
  return !(infinite && model->fairness.count);
}

// An update that ties do not stand for, in the list of one slot that it may write.
typedef struct Authorship {
  const Update *update;
  uint32_t move, next; // `next` counts from 1
} Authorship;

typedef struct Influence {
  Structure *structure;
  VECTOR(Authorship) writers;
  uint32_t *first_writer; // by slot, from 1
  bool *slots, *moves;    // that matter
  bool *writes;           // by move: one of its other updates matters
  IndexVector pending;    // slots
  Cone cone;
} Influence;

static void list_writers(Influence *influence, uint32_t move, const Action *action) {
  const Structure *structure = influence->structure;
  IndexVector *targets = &influence->pending;
  for (uint32_t i = 0; i < action->update_count; i++) {
    const Update *update = &action->updates[i];
    if (update->indexed)
      terms_list_slots(structure->model->terms, update->slots, targets);
    else if (structure_is_opaque(structure, update))
      (void)vector_push(structure->model->budget, targets, update->slot);
    while (targets->count) {
      uint32_t *first = &influence->first_writer[targets->items[--targets->count]];
      if (vector_push(structure->model->budget, &influence->writers,
                      (Authorship){update, move, *first}))
        *first = (uint32_t)influence->writers.count;
    }
  }
}

static void need_move(Influence *influence, uint32_t index) {
  const Structure *structure = influence->structure;
  const NetMove *move = &structure->moves.items[index];
  if (influence->moves[index])
    return;
  influence->moves[index] = true;
  const Tie *ties = structure_ties(structure, move);
  for (uint32_t i = 0; i < move->count; i++)
    if (ties[i].need && !influence->slots[ties[i].slot])
      (void)vector_push(structure->model->budget, &influence->pending, ties[i].slot);
  if (move->guard != TERM_TRUE)
    cone_add(&influence->cone, move->guard);
}

// An indexed update keeps all its targets or none. Going by way of the first lists them just once.
static void need_array(Influence *influence, const Update *update, uint32_t slot) {
  const Model *model = influence->structure->model;
  uint32_t first = (uint32_t)terms_list(model->terms, update->slots).items[0];
  if (slot == first)
    terms_list_slots(model->terms, update->slots, &influence->pending);
  else
    (void)vector_push(model->budget, &influence->pending, first);
}

// Taking from an unseen plain slot only disables moves, so it leads to nothing new.
static void need_slot(Influence *influence, uint32_t slot) {
  const Structure *structure = influence->structure;
  const Site *site = &structure->sites.items[slot];
  bool losses_matter = site->seen || structure->keeps & KEEP_CHOICES;
  influence->slots[slot] = true;
  for (uint32_t i = site->ties; i != NO_TIE; i = structure->ties.items[i].next) {
    const Tie *tie = &structure->ties.items[i];
    if (tie->change > 0 || (tie->change && losses_matter))
      need_move(influence, tie->move);
  }
  for (uint32_t i = influence->first_writer[slot]; i; i = influence->writers.items[i - 1].next) {
    Authorship writer = influence->writers.items[i - 1];
    need_move(influence, writer.move);
    influence->writes[writer.move] = true;
    cone_add_update(&influence->cone, writer.update);
    if (writer.update->indexed)
      need_array(influence, writer.update, slot);
  }
}

static void spread(Influence *influence) {
  const Structure *structure = influence->structure;
  const Model *model = structure->model;
  for (uint32_t i = 0; i < structure->moves.count; i++)
    if (structure->moves.items[i].origin != NO_ACTION)
      list_writers(influence, i, &model->actions.items[structure->moves.items[i].origin]);
  for (uint32_t slot = 0; slot < structure->sites.count; slot++)
    if (structure->sites.items[slot].seen)
      (void)vector_push(model->budget, &influence->pending, slot);
  for (uint32_t i = 0; structure->keeps & KEEP_ENDINGS && i < structure->moves.count; i++)
    need_move(influence, i);
  for (size_t scanned = 0;;) {
    cone_slots(&influence->cone, scanned, &influence->pending);
    scanned = influence->cone.order.count;
    if (!influence->pending.count)
      return;
    uint32_t slot = influence->pending.items[--influence->pending.count];
    if (!influence->slots[slot])
      need_slot(influence, slot);
  }
}

static void drop_the_rest(const Influence *influence) {
  Structure *structure = influence->structure;
  for (uint32_t slot = 0; slot < structure->sites.count; slot++) {
    Site *site = &structure->sites.items[slot];
    if (influence->slots[slot] || site->gone)
      continue;
    bool varies = influence->first_writer[slot];
    for (uint32_t i = site->ties; i != NO_TIE && !varies; i = structure->ties.items[i].next)
      varies = structure->ties.items[i].change;
    structure->savings += varies;
    structure_remove(structure, &site->gone);
  }
  for (uint32_t i = 0; i < structure->moves.count; i++) {
    if (!influence->moves[i])
      structure_remove(structure, &structure->moves.items[i].gone);
    if (!influence->writes[i])
      structure->moves.items[i].origin = NO_ACTION;
  }
}

void influence_cut(Structure *structure) {
  Budget *budget = structure->model->budget;
  size_t slots = structure->sites.count;
  size_t moves = structure->moves.count;
  Influence influence = {structure,
                         .first_writer = budget_alloc(budget, slots, sizeof(uint32_t)),
                         .slots = budget_alloc(budget, slots, sizeof(bool)),
                         .moves = budget_alloc(budget, moves, sizeof(bool)),
                         .writes = budget_alloc(budget, moves, sizeof(bool)),
                         .cone = {.terms = structure->model->terms}};
  if (influence.first_writer && influence.slots && influence.moves && influence.writes) {
    spread(&influence);
    drop_the_rest(&influence);
  }
  structure->work += WORK_TO_CUT * (slots + structure->ties.count + influence.writers.count +
                                    influence.cone.order.count);
  budget_free(budget, influence.first_writer);
  budget_free(budget, influence.slots);
  budget_free(budget, influence.moves);
  budget_free(budget, influence.writes);
  vector_free(budget, &influence.writers);
  vector_free(budget, &influence.pending);
  cone_clear(&influence.cone);
}
