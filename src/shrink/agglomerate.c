#include "shrink/agglomerate.h"

#include <stdlib.h>

enum { MOST_PAIRS = 24, MOST_REPEATS = 1 << 16, WORK_TO_SCAN = 8, WORK_TO_JOIN = 25 };

// A slot that each of its moves only fills or only empties, in whole units.
typedef struct Passage {
  Structure *structure;
  uint32_t slot;
  int64_t unit;               // what each taker takes
  IndexVector givers, takers; // ties
  bool single_units;          // each giver gives one
} Passage;

static const NetMove *move_of(const Structure *structure, uint32_t tie) {
  return &structure->moves.items[structure->ties.items[tie].move];
}

static bool find_passage(Passage *passage) {
  Structure *structure = passage->structure;
  const Tie *ties = structure->ties.items;
  passage->givers.count = passage->takers.count = 0;
  passage->unit = 0;
  for (uint32_t i = structure->sites.items[passage->slot].ties; i != NO_TIE; i = ties[i].next) {
    structure->work += WORK_TO_SCAN;
    if (move_of(structure, i)->gone)
      continue;
    int64_t need = ties[i].need;
    if (need && (ties[i].change != -need || (passage->unit && need != passage->unit)))
      return false;
    passage->unit = MAX(passage->unit, need);
    IndexVector *side = need ? &passage->takers : &passage->givers;
    if (!vector_push(structure->model->budget, side, i))
      return false;
  }
  passage->single_units = true;
  for (size_t i = 0; passage->unit && i < passage->givers.count; i++) {
    int64_t given = ties[passage->givers.items[i]].change;
    if (given % passage->unit || given / passage->unit > MOST_REPEATS)
      return false;
    passage->single_units &= given == passage->unit;
  }
  return passage->unit;
}

static bool has_tokens(const Passage *passage) {
  return passage->structure->sites.items[passage->slot].marking >= passage->unit;
}

// Silent takers that wait for nothing else can fire at once. Among several, that makes the choice
// early, which only a branching logic can tell.
static bool can_hasten(const Passage *passage) {
  Structure *structure = passage->structure;
  if (passage->takers.count > 1 &&
      (structure->keeps & KEEP_CHOICES || !passage->single_units || has_tokens(passage)))
    return false;
  for (size_t i = 0; i < passage->takers.count; i++) {
    const NetMove *move = move_of(structure, passage->takers.items[i]);
    const Tie *ties = structure_ties(structure, move);
    structure->work += move->count;
    for (uint32_t k = 0; k < move->count; k++)
      if (ties[k].need && ties[k].slot != passage->slot)
        return false;
    if (!structure_is_silent(structure, move))
      return false;
  }
  return true;
}

static bool has_rival(Structure *structure, const Tie *tie) {
  const Tie *ties = structure->ties.items;
  for (uint32_t i = structure->sites.items[tie->slot].ties; i != NO_TIE; i = ties[i].next) {
    structure->work += WORK_TO_SCAN;
    if (ties[i].need && ties[i].move != tie->move && !move_of(structure, i)->gone)
      return true;
  }
  return false;
}

// A silent giver that does nothing else but take can wait until its token is wanted. If firing it
// could disable another move, or go on for ever, then waiting would hide a choice or an ending.
static bool can_wait(const Passage *passage, const NetMove *move) {
  Structure *structure = passage->structure;
  const Tie *ties = structure_ties(structure, move);
  structure->work += move->count;
  for (uint32_t i = 0; i < move->count; i++)
    if (ties[i].slot != passage->slot &&
        (ties[i].change != -ties[i].need || (structure->keeps && has_rival(structure, &ties[i]))))
      return false;
  return structure_is_silent(structure, move) &&
         (move->count > 1 || !(structure->keeps & KEEP_ENDINGS));
}

static bool can_postpone(const Passage *passage) {
  bool can = passage->single_units && !has_tokens(passage);
  for (size_t i = 0; can && i < passage->givers.count; i++)
    can = can_wait(passage, move_of(passage->structure, passage->givers.items[i]));
  return can;
}

// Only a taker that needs nothing else is repeated. False if a weight grows too large.
static bool join_ties(Structure *structure, uint32_t slot, const NetMove *pair, int64_t times,
                      bool writes) {
  const Tie *first = structure_ties(structure, &pair[0]);
  const Tie *second = structure_ties(structure, &pair[1]);
  structure->work += (Work)WORK_TO_JOIN * (pair[0].count + pair[1].count) / (writes ? 1 : 4);
  for (uint32_t i = 0, k = 0; i < pair[0].count || k < pair[1].count;) {
    uint32_t at = MIN(i < pair[0].count ? first[i].slot : UINT32_MAX,
                      k < pair[1].count ? second[k].slot : UINT32_MAX);
    Tie early = i < pair[0].count && first[i].slot == at ? first[i++] : (Tie){0};
    Tie late = k < pair[1].count && second[k].slot == at ? second[k++] : (Tie){0};
    Tie tie = {at, .need = MAX(early.need, late.need - early.change),
               .change = early.change + times * late.change};
    if (tie.need > HEAVIEST_TIE || llabs(tie.change) > HEAVIEST_TIE)
      return false;
    if (writes && at != slot && (tie.need || tie.change))
      structure->ties.items[structure->ties.count++] = tie;
  }
  return true;
}

// Without `writes`, it only finds out whether it can.
static bool join_pair(const Passage *passage, uint32_t giver, uint32_t taker, bool writes) {
  Structure *structure = passage->structure;
  NetMove pair[] = {*move_of(structure, giver), *move_of(structure, taker)};
  int64_t times = structure->ties.items[giver].change / passage->unit;
  uint32_t first = (uint32_t)structure->ties.count;
  if (!vector_reserve(structure->model->budget, &structure->ties,
                      (size_t)first + pair[0].count + pair[1].count) ||
      !join_ties(structure, passage->slot, pair, times, writes))
    return false;
  if (!writes)
    return true;
  MoveRecipe recipe = {pair[0].recipe, pair[1].recipe, (uint32_t)times};
  structure_add(structure,
                (NetMove){first, .recipe = structure_recipe(structure, recipe),
                          .origin = pair[0].origin == NO_ACTION ? pair[1].origin : pair[0].origin,
                          .guard = pair[0].guard == TERM_TRUE ? pair[1].guard : pair[0].guard});
  return true;
}

static bool join_all(const Passage *passage, bool writes) {
  for (size_t i = 0; i < passage->givers.count; i++)
    for (size_t k = 0; k < passage->takers.count; k++)
      if (!join_pair(passage, passage->givers.items[i], passage->takers.items[k], writes))
        return false;
  return true;
}

// Fires the only taker for the tokens that the slot starts with. False if they are too many.
static bool drain(const Passage *passage) {
  Structure *structure = passage->structure;
  Site *sites = structure->sites.items;
  const NetMove *move = move_of(structure, passage->takers.items[0]);
  const Tie *ties = structure_ties(structure, move);
  int64_t times = sites[passage->slot].marking / passage->unit;
  if (times > MOST_REPEATS)
    return false;
  for (uint32_t i = 0; i < move->count; i++)
    if (sites[ties[i].slot].marking + times * ties[i].change > HEAVIEST_TIE)
      return false;
  for (uint32_t i = 0; i < move->count; i++)
    sites[ties[i].slot].marking += times * ties[i].change;
  structure->opening =
      structure_recipe(structure, (MoveRecipe){structure->opening, move->recipe, (uint32_t)times});
  return true;
}

static void remove_moves(Structure *structure, const IndexVector *ties) {
  for (size_t i = 0; i < ties->count; i++)
    structure->moves.items[structure->ties.items[ties->items[i]].move].gone = true;
}

static void agglomerate(Passage *passage, bool widely) {
  Structure *structure = passage->structure;
  Site *site = &structure->sites.items[passage->slot];
  if (site->seen || site->gone || !find_passage(passage))
    return;
  size_t pairs = passage->givers.count * passage->takers.count;
  if ((pairs > passage->givers.count + passage->takers.count && (!widely || pairs > MOST_PAIRS)) ||
      !(can_hasten(passage) || can_postpone(passage)) || !join_all(passage, false) ||
      (has_tokens(passage) && !drain(passage)))
    return;
  join_all(passage, true);
  remove_moves(structure, &passage->givers);
  remove_moves(structure, &passage->takers);
  structure_remove(structure, &site->gone);
  structure->savings++;
}

// Along a chain, one move would be copied for each slot as it grows. So each stride is twice the
// last, which joins moves of like size.
void agglomerate_slots(Structure *structure, bool widely, Work limit) {
  Passage passage = {.structure = structure};
  size_t slots = structure->sites.count;
  for (size_t stride = 1; stride <= slots; stride *= 2)
    for (size_t slot = stride - 1; slot < slots && structure->work < limit; slot += 2 * stride) {
      passage.slot = (uint32_t)slot;
      agglomerate(&passage, widely);
    }
  vector_free(structure->model->budget, &passage.givers);
  vector_free(structure->model->budget, &passage.takers);
}
