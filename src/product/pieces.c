// Fleischer, Hendrickson and Pinar's divide and conquer: no cycle leaves what a pivot reaches, or
// the pivot's component within that. A piece that fails a duty as a whole is dropped or refined
// without being divided. The method is quadratic at worst, so it lives on credit, which it earns by
// the nodes that it saves the component search.
#include "product/pieces.h"

#include "product/closure.h"
#include "product/survey.h"

#include <string.h>

enum {
  MOST_PIECES = 256,  // smaller ones than this share of the region are not worth sweeps
  LARGE_SHARE = 32,   // of its piece, for a component to count as large
  EARLY_SHARE = 1024, // of its piece, that comes before a first pivot
  MOST_MISSES = 4,
  FIRST_CREDIT = 10, // readings of the region's rows
  REWARD = 24,       // readings of a row, for each node that is settled
};

typedef struct Piece {
  uint64_t *set;
  uint64_t size;
  bool connected;
  unsigned misses; // pivots in a row that had only a small component
} Piece;

typedef struct Sieve {
  const Duties *duties;
  Slab *slab;
  Workloads *rest;
  uint64_t *good;
  uint64_t *unmet;
  VECTOR(Piece) pieces;
  uint64_t least; // nodes of a piece
  uint64_t limit; // on Slab.work
} Sieve;

// Takes over the piece's set. A workload costs a few sets, so only a large piece starts a further
// one.
static bool leave_piece(Sieve *sieve, Piece piece) {
  const Slab *slab = sieve->slab;
  Workloads *rest = sieve->rest;
  bool own = piece.size && (!rest->count || (rest->count < slab->all.sweeper->threads &&
                                             piece.size >= slab_words(slab)));
  if (own && vector_push(slab->budget, rest, ((Workload){piece.set, piece.size})))
    return true;
  if (!own && piece.size) {
    Workload *lightest = rest->items;
    for (Workload *workload = rest->items; workload < rest->items + rest->count; workload++)
      lightest = workload->size < lightest->size ? workload : lightest;
    slab_unite(slab, lightest->set, piece.set);
    lightest->size += piece.size;
  }
  budget_free(slab->budget, piece.set);
  return !own;
}

// Takes over the set, which is NULL if the budget refused it.
static bool add_piece(Sieve *sieve, uint64_t *set, bool connected, unsigned misses) {
  if (!set)
    return false;
  Piece piece = {set, slab_size(sieve->slab, set), connected, misses};
  if (piece.size < sieve->least || misses == MOST_MISSES)
    return leave_piece(sieve, piece);
  if (vector_push(sieve->slab->budget, &sieve->pieces, piece))
    return true;
  budget_free(sieve->slab->budget, set);
  return false;
}

// Sweeps close fastest on an early node, but the first nodes may lie on no cycle.
static size_t choose_pivot(const Piece *piece) {
  uint64_t rank = piece->size / (piece->misses ? 2 : EARLY_SHARE);
  size_t word = 0;
  for (uint64_t passed = 0; (passed += __builtin_popcountll(piece->set[word])) <= rank;)
    word++;
  return word * 64 + __builtin_ctzll(piece->set[word]);
}

// If sweeps do not find the pivot's component, all that the pivot reaches is left to the search.
static bool divide(Sieve *sieve, const Piece *piece) {
  Slab *slab = sieve->slab;
  size_t pivot = choose_pivot(piece);
  uint64_t *after = slab_set(slab, NULL);
  uint64_t *component = slab_set(slab, NULL);
  bool divided = after && component;
  bool found = false;
  if (divided) {
    bitset_add(after, pivot);
    bitset_add(component, pivot);
    divided = closure_forwards(slab, piece->set, after) &&
              closure_try_backwards(slab, after, component, &found);
  }
  if (divided) {
    slab_subtract(slab, piece->set, after);
    if (found)
      slab_subtract(slab, after, component);
    bool large = found && slab_size(slab, component) >= piece->size / LARGE_SHARE;
    unsigned misses = large ? 0 : piece->misses + 1;
    divided = add_piece(sieve, slab_set(slab, piece->set), false, misses) &&
              add_piece(sieve, slab_set(slab, after), false, found ? misses : MOST_MISSES) &&
              (!found || add_piece(sieve, slab_set(slab, component), true, 0));
  }
  budget_free(slab->budget, after);
  budget_free(slab->budget, component);
  return divided;
}

static bool sift_piece(Sieve *sieve, const Piece *piece) {
  Slab *slab = sieve->slab;
  Prospect prospect = survey_set(sieve->duties, slab, piece->set, sieve->unmet);
  if (budget_spent(slab->budget))
    return false;
  if (prospect == PROSPECT_GOOD && !piece->connected)
    return divide(sieve, piece);
  if (prospect == PROSPECT_GOOD)
    slab_unite(slab, sieve->good, piece->set);
  uint64_t left = 0;
  if (prospect == PROSPECT_REFINE) {
    survey_drop_debtors(sieve->duties, slab, piece->set, sieve->unmet);
    left = slab_size(slab, piece->set);
  }
  sieve->limit += REWARD * (piece->size - left) * slab_degree(slab);
  return !left || add_piece(sieve, slab_set(slab, piece->set), false, piece->misses);
}

bool pieces_sift(const Duties *duties, Slab *slab, uint64_t *region, Workloads *rest) {
  uint64_t size = slab_size(slab, region);
  Sieve sieve = {.duties = duties,
                 .slab = slab,
                 .rest = rest,
                 .good = region,
                 .unmet = budget_alloc(slab->budget, duties->word_count, sizeof(uint64_t)),
                 .least = 2 + MAX(size / MOST_PIECES, slab_words(slab) / 4),
                 .limit = slab->work + FIRST_CREDIT * size * slab_degree(slab)};
  uint64_t *all = slab_set(slab, region);
  memset(region, 0, slab_words(slab) * sizeof *region);
  bool going = add_piece(&sieve, all, false, 0) && sieve.unmet;
  while (sieve.pieces.count) {
    Piece piece = sieve.pieces.items[--sieve.pieces.count];
    if (going && slab->work > sieve.limit) {
      going = leave_piece(&sieve, piece);
      continue;
    }
    going = going && sift_piece(&sieve, &piece);
    budget_free(slab->budget, piece.set);
  }
  vector_free(slab->budget, &sieve.pieces);
  budget_free(slab->budget, sieve.unmet);
  return going;
}
