#include "hunt/whims.h"

#include "base/dice.h"

enum { BID_WORK = 14, BLOCK_WORK = 40 };

bool whims_init(Whims *whims, const Model *model) {
  size_t actions = model->actions.count;
  whims->recollections = budget_alloc(model->budget, actions * MASK_WORDS, sizeof(Recollection));
  whims->bids = budget_alloc(model->budget, actions + 1, sizeof *whims->bids);
  whims->slopes = budget_alloc(model->budget, actions, sizeof *whims->slopes);
  return whims->recollections && whims->bids && whims->slopes;
}

void whims_clear(Whims *whims, Budget *budget) {
  budget_free(budget, whims->recollections);
  budget_free(budget, whims->bids);
  budget_free(budget, whims->slopes);
}

// Each bit is set with a chance of one in 2 to this power.
static uint64_t rare_bits(uint64_t *dice, unsigned power) {
  uint64_t bits = UINT64_MAX;
  while (power--)
    bits &= dice_roll(dice);
  return bits;
}

void whims_renew(Whims *whims) {
  uint64_t *dice = &whims->dice;
  for (Temper *temper = whims->tempers; temper < whims->tempers + MASK_WORDS; temper++) {
    temper->salt = dice_roll(dice);
    temper->repeats = rare_bits(dice, 2);
    temper->follows = rare_bits(dice, 2);
    temper->leans = whims->aimed ? dice_roll(dice) : 0;
    temper->favours = dice_roll(dice);
    temper->starves = ~rare_bits(dice, 2);
    for (size_t i = 0; i < G_N_ELEMENTS(temper->broad); i++)
      temper->broad[i] = dice_roll(dice);
    temper->steadfast = dice_roll(dice);
    temper->wavering = rare_bits(dice, 2);
  }
}

static uint64_t rotated(uint64_t bits, unsigned places) {
  return bits << places | bits >> (64 - places);
}

// Rotations of one random word serve as several: they tie a row only to other rows.
static void weigh(const Temper *temper, Bid *bid, uint64_t heeds, int slope) {
  uint64_t seed = temper->salt + bid->action * UINT64_C(0x9e3779b97f4a7c15);
  uint64_t luck = dice_roll(&seed);
  uint64_t some = (rotated(luck, 7) | temper->broad[0]) & (rotated(luck, 19) | temper->broad[1]) &
                  (rotated(luck, 41) | temper->broad[2]);
  bid->habitual &= bid->rows & heeds;
  bid->favoured = bid->rows & heeds & temper->favours & luck & rotated(some, 3);
  bid->fed = bid->rows & ~(heeds & temper->starves & ~luck & some);
  uint64_t uphill = slope > 0 ? heeds & temper->leans : 0;
  uint64_t downhill = slope < 0 ? heeds & temper->leans & bid->rows : 0;
  bid->favoured = (bid->favoured & ~uphill) | downhill;
  bid->fed = (bid->fed & ~uphill) | downhill;
}

static uint32_t gather_bids(Whims *whims, const Flock *flock, uint32_t block) {
  uint32_t count = 0;
  for (size_t i = 0; i < flock->offered.count; i++) {
    Bid *bid = &whims->bids[count];
    bid->action = flock->offered.items[i];
    bid->rows = flock->offers[i].words[block] & flock->frame.valid.words[block];
    count += bid->rows != 0;
  }
  return count;
}

// Leaves each row in the bids of the first kind that it has: habitual, favoured, fed, or any.
// Returns the rows that have a bid.
static uint64_t narrow_bids(Whims *whims, uint32_t count, const Temper *temper,
                            Recollection *recollections) {
  uint64_t lapses = dice_roll(&whims->dice) & (temper->wavering | rare_bits(&whims->dice, 3));
  uint64_t heeds = temper->steadfast | ~lapses;
  Bid any = {0};
  for (Bid *bid = whims->bids; bid < whims->bids + count; bid++) {
    Recollection *last = &recollections[bid->action];
    uint64_t recent = last->step + 1 == whims->step ? UINT64_MAX : 0;
    bid->habitual =
        (temper->repeats & last->taken & recent) | (temper->follows & ~(last->enabled & recent));
    *last = (Recollection){whims->step, bid->rows, 0};
    weigh(temper, bid, heeds, whims->slopes[bid->action]);
    any.rows |= bid->rows;
    any.habitual |= bid->habitual & bid->fed;
    any.favoured |= bid->favoured;
    any.fed |= bid->fed;
  }
  for (Bid *bid = whims->bids; bid < whims->bids + count; bid++) {
    uint64_t usual = bid->fed | (bid->rows & ~any.fed);
    uint64_t liked = bid->favoured | (usual & ~any.favoured);
    bid->rows = (bid->habitual & bid->fed) | (liked & ~any.habitual);
  }
  return any.rows;
}

// The bids come in a random order. In the first lap a row passes over most of them, so that rows in
// the same state part company.
static void choose_block(Whims *whims, Flock *flock, uint32_t block) {
  Recollection *recollections = whims->recollections + block * flock->model->actions.count;
  uint32_t count = gather_bids(whims, flock, block);
  uint64_t waiting = narrow_bids(whims, count, &whims->tempers[block], recollections);
  uint64_t dice = whims->dice;
  Bid *bids = whims->bids;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t other = i + dice_below(&dice, count - i);
    FlockMove bid = {bids[other].action, block, bids[other].rows};
    bids[other].action = bids[i].action;
    bids[other].rows = bids[i].rows;
    bids[i].action = bid.action;
    bids[i].rows = bid.rows;
    bids[i].won = bid.rows & waiting & rare_bits(&dice, 2);
    waiting &= ~bids[i].won;
  }
  whims->dice = dice;
  for (uint32_t i = 0; i < count; i++) {
    uint64_t rows = bids[i].won | (bids[i].rows & waiting);
    waiting &= ~rows;
    recollections[bids[i].action].taken = rows;
    whims->moves[whims->move_count] = (FlockMove){bids[i].action, block, rows};
    whims->move_count += rows != 0;
  }
  flock->work += BLOCK_WORK + flock->offered.count + (uint64_t)BID_WORK * count;
}

void whims_choose(Whims *whims, Flock *flock) {
  whims->step++;
  whims->move_count = 0;
  for (uint32_t block = 0; block < flock_blocks(flock); block++)
    choose_block(whims, flock, block);
}
