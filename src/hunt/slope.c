#include "hunt/slope.h"

#include "model/footprint.h"

#include <string.h>

// How the number may follow a term beneath it: a set of these.
enum { WITH = 1, AGAINST = 2, EITHER_WAY = WITH | AGAINST };
enum { MEMBER_WORK = 30, UPDATE_WORK = 4 };

static uint8_t operand_ways(TermOp op, unsigned operand, uint8_t ways) {
  if (op == TERM_NOT || (op == TERM_SUBTRACT && operand) || (op == TERM_LESS && !operand))
    return ways == EITHER_WAY ? ways : ways ^ EITHER_WAY;
  bool monotone = op == TERM_AND || op == TERM_OR || op == TERM_LESS || op == TERM_ADD ||
                  op == TERM_SUBTRACT || op == TERM_MIN || op == TERM_MAX;
  return monotone ? ways : EITHER_WAY;
}

typedef struct Incline {
  const Model *model;
  Cone cone;
  IndexVector roots;
  VECTOR(uint8_t) members;
  uint8_t *slots; // the ways of each
  Work work;
} Incline;

// The number follows the roots in the given way. They are used up.
static bool find_ways(Incline *incline, uint8_t ways) {
  Cone *cone = &incline->cone;
  cone_truncate(cone, 0);
  for (size_t i = 0; i < incline->roots.count; i++)
    if (!cone_add(cone, incline->roots.items[i]))
      return false;
  if (!vector_reserve(incline->model->budget, &incline->members, cone->order.count))
    return false;
  uint8_t *members = incline->members.items;
  memset(members, 0, cone->order.count);
  memset(incline->slots, 0, model_slot_count(incline->model));
  while (incline->roots.count)
    members[cone_position(cone, incline->roots.items[--incline->roots.count])] = ways;
  for (size_t i = cone->order.count; i-- > 0;) {
    const TermNode *node = term_node(cone->terms, cone->order.items[i]);
    if (node->op == TERM_SLOT)
      incline->slots[node->detail] = members[i];
    for (unsigned k = 0; k < node->arity; k++)
      members[cone_position(cone, node->operands[k])] |= operand_ways(node->op, k, members[i]);
  }
  incline->work += MEMBER_WORK * cone->order.count;
  return true;
}

// When looking for help, any write that may be of use counts, and none that does harm.
static int8_t action_slope(Incline *incline, const Action *action, bool for_help) {
  __int128 change = 0;
  bool helps = false;
  for (uint32_t i = 0; i < action->update_count; i++) {
    const Update *update = &action->updates[i];
    uint8_t ways = update->indexed ? 0 : incline->slots[update->slot];
    int64_t amount = 0;
    if (ways && ways != EITHER_WAY && update_is_increment(incline->model->terms, update, &amount))
      change += ways == WITH ? amount : -(__int128)amount;
    helps |= ways && (!amount || (amount < 0) == (ways == WITH));
  }
  incline->work += (Work)UPDATE_WORK * action->update_count;
  return (int8_t)(for_help ? -helps : (change > 0) - (change < 0));
}

// Lists the guards of the actions that are newly found to lower the number.
static bool add_slopes(Incline *incline, int8_t *slopes, bool for_help) {
  const Model *model = incline->model;
  for (size_t i = 0; i < model->actions.count; i++) {
    if (slopes[i])
      continue;
    slopes[i] = action_slope(incline, &model->actions.items[i], for_help);
    if (slopes[i] < 0 &&
        !vector_push(model->budget, &incline->roots, model->actions.items[i].guard))
      return false;
  }
  return true;
}

bool slopes_find(const Model *model, Term number, unsigned depth, int8_t *slopes, Work *work) {
  Incline incline = {model,
                     {.terms = model->terms},
                     .slots = budget_alloc(model->budget, model_slot_count(model), 1)};
  memset(slopes, 0, model->actions.count);
  bool ok = incline.slots && vector_push(model->budget, &incline.roots, number) &&
            find_ways(&incline, WITH) && add_slopes(&incline, slopes, false) &&
            (!depth || add_slopes(&incline, slopes, true));
  for (; ok && depth && incline.roots.count; depth--)
    ok = find_ways(&incline, AGAINST) && add_slopes(&incline, slopes, true);
  *work += incline.work;
  cone_clear(&incline.cone);
  vector_free(model->budget, &incline.roots);
  vector_free(model->budget, &incline.members);
  budget_free(model->budget, incline.slots);
  return ok;
}
