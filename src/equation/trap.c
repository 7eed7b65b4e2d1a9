// Siphons and traps are one search in two directions of time. A move *leans* on a pile that must
// have been *fed* first. Forwards, it leans on a pile that starts with too few tokens for it, and
// feeds one that it adds to. Backwards from the last marking, it leans on a pile that is empty
// there and in which it leaves tokens, and feeds one that it takes from.
#include "equation/trap.h"

#include "base/bitset.h"

#include <assert.h>

typedef struct Feeding {
  const TokenNet *net;
  Budget *budget;
  const uint64_t *moves; // those that take part; NULL for all
  const uint64_t *empty; // NULL to go forwards
  uint32_t *waits;       // by move: on how many piles it leans that are not fed
  uint64_t *fed, *chosen, *held;
  IndexVector queue;
} Feeding;

static bool leans(const Feeding *feeding, const Transfer *transfer) {
  if (feeding->empty)
    return bitset_has(feeding->empty, transfer->pile) && transfer->need + transfer->change > 0;
  return transfer->need > MAX(feeding->net->piles.items[transfer->pile].start, 0);
}

static bool feeds(const Feeding *feeding, const Transfer *transfer) {
  return feeding->empty ? transfer->change < 0 : transfer->change > 0;
}

static bool takes_part(const Feeding *feeding, uint32_t move) {
  return !feeding->moves || bitset_has(feeding->moves, move);
}

static void release(Feeding *feeding, uint32_t move) {
  const TokenNet *net = feeding->net;
  if (feeding->waits[move] || !takes_part(feeding, move))
    return;
  for (uint32_t i = net->moves.items[move].first; i < net->moves.items[move].end; i++) {
    const Transfer *transfer = &net->transfers.items[i];
    if (feeds(feeding, transfer) && !bitset_has(feeding->fed, transfer->pile)) {
      assert(feeding->queue.count < feeding->queue.capacity);
      bitset_add(feeding->fed, transfer->pile);
      feeding->queue.items[feeding->queue.count++] = transfer->pile;
    }
  }
}

// The caller clears the feeding, even if the budget refuses.
static bool feed(Feeding *feeding) {
  const TokenNet *net = feeding->net;
  Budget *budget = feeding->budget = net->model->budget;
  feeding->waits = budget_alloc(budget, net->moves.count, sizeof *feeding->waits);
  feeding->fed = bitset_new(budget, net->piles.count);
  feeding->chosen = bitset_new(budget, net->piles.count);
  feeding->held = bitset_new(budget, net->moves.count);
  if (!feeding->waits || !feeding->fed || !feeding->chosen || !feeding->held ||
      !vector_reserve(budget, &feeding->queue, net->piles.count))
    return false;
  for (size_t i = 0; i < net->transfers.count; i++)
    feeding->waits[net->transfers.items[i].move] += leans(feeding, &net->transfers.items[i]);
  for (uint32_t move = 0; move < net->moves.count; move++)
    release(feeding, move);
  while (feeding->queue.count) {
    const IndexVector *list =
        &net->piles.items[feeding->queue.items[--feeding->queue.count]].transfers;
    for (size_t i = 0; i < list->count; i++) {
      const Transfer *transfer = &net->transfers.items[list->items[i]];
      if (leans(feeding, transfer) && !--feeding->waits[transfer->move])
        release(feeding, transfer->move);
    }
  }
  return true;
}

static void clear_feeding(Feeding *feeding) {
  budget_free(feeding->budget, feeding->waits);
  budget_free(feeding->budget, feeding->fed);
  budget_free(feeding->budget, feeding->chosen);
  budget_free(feeding->budget, feeding->held);
  vector_free(feeding->budget, &feeding->queue);
}

// Of the piles that a waiting move waits for, the one with the fewest neighbours.
static uint32_t awaited_pile(const Feeding *feeding, uint32_t move) {
  const TokenNet *net = feeding->net;
  uint32_t best = NO_PILE;
  for (uint32_t i = net->moves.items[move].first; i < net->moves.items[move].end; i++) {
    uint32_t pile = net->transfers.items[i].pile;
    if (leans(feeding, &net->transfers.items[i]) && !bitset_has(feeding->fed, pile) &&
        (best == NO_PILE ||
         net->piles.items[pile].transfers.count < net->piles.items[best].transfers.count))
      best = pile;
  }
  return best;
}

static void choose(Feeding *feeding, uint32_t pile) {
  const IndexVector *list = &feeding->net->piles.items[pile].transfers;
  bitset_add(feeding->chosen, pile);
  feeding->queue.items[feeding->queue.count++] = pile;
  for (size_t i = 0; i < list->count; i++) {
    const Transfer *transfer = &feeding->net->transfers.items[list->items[i]];
    if (leans(feeding, transfer))
      bitset_add(feeding->held, transfer->move);
  }
}

// Grows a small set of piles, in the queue, such that each move that takes part and feeds one of
// them leans on one of them. Those that lean are `held`.
static void enclose(Feeding *feeding, uint32_t seed) {
  const TokenNet *net = feeding->net;
  choose(feeding, seed);
  for (size_t next = 0; next < feeding->queue.count; next++) {
    const IndexVector *list = &net->piles.items[feeding->queue.items[next]].transfers;
    for (size_t i = 0; i < list->count; i++) {
      const Transfer *transfer = &net->transfers.items[list->items[i]];
      if (feeds(feeding, transfer) && takes_part(feeding, transfer->move) &&
          !bitset_has(feeding->held, transfer->move))
        choose(feeding, awaited_pile(feeding, transfer->move));
    }
  }
}

static bool feeds_chosen(const Feeding *feeding, uint32_t move) {
  const TokenNet *net = feeding->net;
  for (uint32_t i = net->moves.items[move].first; i < net->moves.items[move].end; i++)
    if (feeds(feeding, &net->transfers.items[i]) &&
        bitset_has(feeding->chosen, net->transfers.items[i].pile))
      return true;
  return false;
}

static bool write_snare(const Feeding *feeding, bool marked, Snare *snare) {
  bool ok = true;
  snare->premises.count = snare->moves.count = snare->piles.count = 0;
  for (uint32_t move = 0; ok && move < feeding->net->moves.count; move++)
    if (bitset_has(feeding->held, move))
      ok = marked || vector_push(feeding->budget, &snare->premises, move);
    else if (feeds_chosen(feeding, move))
      ok = vector_push(feeding->budget, &snare->moves, move);
  for (size_t i = 0; ok && feeding->empty && i < feeding->queue.count; i++)
    ok = vector_push(feeding->budget, &snare->piles, feeding->queue.items[i]);
  return ok;
}

// A pile of the greatest trap that has a token at the start.
static uint32_t marked_seed(const Feeding *feeding) {
  for (uint32_t pile = 0; feeding->empty && pile < feeding->net->piles.count; pile++)
    if (feeding->net->piles.items[pile].start > 0 && bitset_has(feeding->empty, pile) &&
        !bitset_has(feeding->fed, pile))
      return pile;
  return NO_PILE;
}

static bool search(Feeding feeding, const uint64_t *used, Snare *snare) {
  bool ok = feed(&feeding);
  uint32_t seed = ok ? marked_seed(&feeding) : NO_PILE;
  bool marked = seed != NO_PILE;
  for (uint32_t move = 0; ok && seed == NO_PILE && move < feeding.net->moves.count; move++)
    if (feeding.waits[move] && bitset_has(used, move))
      seed = awaited_pile(&feeding, move);
  if (seed != NO_PILE)
    enclose(&feeding, seed);
  ok = seed != NO_PILE && write_snare(&feeding, marked, snare);
  clear_feeding(&feeding);
  return ok;
}

// A trap of the whole net comes first, as it says the most.
bool snare_find(const TokenNet *net, const uint64_t *used, const uint64_t *empty, Snare *snare) {
  return search((Feeding){.net = net, .empty = empty}, used, snare) ||
         search((Feeding){.net = net, .moves = used}, used, snare) ||
         search((Feeding){.net = net, .moves = used, .empty = empty}, used, snare);
}

void snare_clear(Snare *snare, Budget *budget) {
  vector_free(budget, &snare->premises);
  vector_free(budget, &snare->moves);
  vector_free(budget, &snare->piles);
}

bool snare_drop_starved(const TokenNet *net, uint64_t *moves) {
  Feeding feeding = {.net = net, .moves = moves};
  bool ok = feed(&feeding);
  for (size_t move = 0; ok && move < net->moves.count; move++)
    if (feeding.waits[move])
      bitset_remove(moves, move);
  clear_feeding(&feeding);
  return ok;
}
