#include "product/survey.h"

typedef struct Survey {
  const Duties *duties;
  const Slab *slab;
  const uint64_t *set;
  uint32_t word;
  Balance *total;
} Survey;

static SweepTally weigh_words(const void *context, size_t first, size_t end) {
  const Survey *survey = context;
  const Slab *slab = survey->slab;
  Balance balance = {.met = shared_word(&survey->total->met, 0)};
  SweepTally tally = {0};
  bool open = duties_open(survey->duties, slab, survey->word, balance) != 0;
  for (size_t word = first; open && word < end; word++)
    for (uint32_t layer = slab->first; slab_has_layer(slab, layer); layer++)
      for (uint64_t left = survey->set[slab_offset(slab, layer) + word]; open && left;
           left &= left - 1) {
        Node node = {word * 64 + __builtin_ctzll(left), layer};
        open = duties_add_node(survey->duties, slab, node, survey->set, survey->word, &balance);
        tally.work++;
      }
  if (tally.work) {
    __atomic_fetch_or(&survey->total->owed, balance.owed, __ATOMIC_RELAXED);
    __atomic_fetch_or(&survey->total->met, balance.met, __ATOMIC_RELAXED);
  }
  tally.work *= slab_degree(slab);
  return tally;
}

Prospect survey_set(const Duties *duties, Slab *slab, const uint64_t *set, uint64_t *unmet) {
  Prospect prospect = PROSPECT_GOOD;
  for (uint32_t word = 0; word < duties->word_count && prospect != PROSPECT_NONE; word++) {
    Balance total = {0};
    Survey survey = {duties, slab, set, word, &total};
    slab->work += sweep_words(slab->all.sweeper, false, weigh_words, &survey).work;
    Prospect own = duties_prospect(duties, slab, word, total, unmet);
    prospect = MIN(prospect, own);
  }
  return prospect;
}

typedef struct Purge {
  const Duties *duties;
  const Slab *slab;
  uint64_t *set;
  const uint64_t *unmet;
} Purge;

static SweepTally purge_words(const void *context, size_t first, size_t end) {
  const Purge *purge = context;
  const Slab *slab = purge->slab;
  SweepTally tally = {0};
  for (size_t word = first; word < end; word++)
    for (uint32_t layer = slab->first; slab_has_layer(slab, layer); layer++) {
      uint64_t *members = &purge->set[slab_offset(slab, layer) + word];
      for (uint64_t left = *members; left; left &= left - 1, tally.work++)
        if (duties_owed_by(purge->duties, slab, word * 64 + __builtin_ctzll(left), purge->unmet))
          *members ^= left & -left;
    }
  tally.work *= slab_degree(slab);
  return tally;
}

void survey_drop_debtors(const Duties *duties, Slab *slab, uint64_t *set, const uint64_t *unmet) {
  Purge purge = {duties, slab, set, unmet};
  slab->work += sweep_words(slab->all.sweeper, false, purge_words, &purge).work;
}
