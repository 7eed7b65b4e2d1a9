// The estimate is that of Knuth, "Estimating the efficiency of backtrack programs" (1975): a random
// descent stands for the product of the sizes of the domains on its way. It is exact if the domains
// are independent and no instance is ruled out. Otherwise its standard error at the limit is under
// 2%. The dice are seeded, so a file always fares alike.
#include "lower/census.h"

#include "base/dice.h"
#include "lower/call.h"
#include "lower/group.h"
#include "lower/loop.h"

enum { MANY = 1 << 15, CHOICES_FOR_EACH_DESCENT = 1 << 12, MOST_DESCENTS = 1 << 14 };

typedef struct Census {
  InstanceTest *exists; // NULL to count every choice
  uint64_t dice;
  double total;
} Census;

typedef struct Count {
  double choices, instances;
} Count;

static Count descend(Lowering *lw, Census *census, const Symbol *action, uint32_t depth,
                     Term chosen) {
  BinderList parameters = call_parameters(action);
  if (depth == parameters.count)
    return (Count){1, !census->exists || census->exists(lw, action->decl, chosen)};
  Loop loop;
  loop_start(lw, &loop, &parameters.items[depth], NULL);
  Count below = {1, 0};
  if (loop_pick(lw, &loop, dice_below(&census->dice, (uint32_t)loop.count)))
    below = descend(lw, census, action, depth + 1, term_and(lw->terms, chosen, loop.member));
  loop_end(lw, &loop);
  return (Count){below.choices * (double)loop.count, below.instances * (double)loop.count};
}

static void count_action(Lowering *lw, Census *census, const Symbol *action) {
  size_t mark = lw->hazards.count;
  Context outer = lowering_switch(lw, action->scope, MODE_ACTION, false);
  Count sum = {0};
  double descents = 0;
  do {
    Count one = descend(lw, census, action, 0, TERM_TRUE);
    lw->hazards.count = mark;
    sum = (Count){sum.choices + one.choices, sum.instances + one.instances};
  } while (++descents < MOST_DESCENTS &&
           descents * CHOICES_FOR_EACH_DESCENT < sum.choices / descents);
  lw->context = outer;
  census->total += sum.instances / descents;
  if (census->exists)
    lowering_room_for_action(lw, (size_t)MIN(MAX(census->total - 1, 0), MAX_ACTIONS), action->span);
}

static void count_group(Lowering *lw, Symbol *group, void *census) {
  for (Symbol *symbol = group->inner->first; symbol && !group->inner->phantom;
       symbol = symbol->next)
    if (symbol->kind == SYMBOL_ACTION && symbol->decl)
      count_action(lw, census, symbol);
    else
      group_each(lw, symbol, count_group, census);
}

void census_check(Lowering *lw, size_t made, InstanceTest *exists) {
  if (made != MANY)
    return;
  Symbol whole = {.kind = SYMBOL_GROUP, .inner = lw->root};
  Census choices = {0};
  count_group(lw, &whole, &choices);
  if (choices.total > MAX_ACTIONS)
    count_group(lw, &whole, &(Census){.exists = exists});
}
