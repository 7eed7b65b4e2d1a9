#include "onthefly/ltl.h"

#include "onthefly/review.h"
#include "onthefly/search.h"

#include <assert.h>

enum {
  SLICE = 200000,
  REVIEW_SPACING = 5, // between two reviews, the search does this many times the work of the first
  TRANSLATION_COST = 5000000, // of one that is given up
};

// The work on one query.
typedef struct LtlCase {
  LtlSearch *search;
  bool declined;
  Truth if_found;
  Work spent, review_due;
} LtlCase;

typedef struct LtlDesk {
  Agenda *agenda;
  Atlas *atlas; // for all queries, so that a state is expanded once
  LtlReviewer reviewer;
  VECTOR(LtlCase) cases;
  Work work; // without that of the atlas and the reviewer
  bool failed;
} LtlDesk;

static void *open_desk(Agenda *agenda) {
  LtlDesk *desk = budget_alloc(agenda->model->budget, 1, sizeof *desk);
  if (desk)
    desk->agenda = agenda;
  return desk;
}

static void drop_all(LtlDesk *desk) {
  for (size_t i = 0; i < desk->cases.count; i++)
    g_clear_pointer(&desk->cases.items[i].search, ltl_search_free);
  desk->work += desk->atlas ? atlas_work(desk->atlas) : 0;
  g_clear_pointer(&desk->atlas, atlas_free);
  ltl_reviewer_clear(&desk->reviewer, desk->agenda->model->budget);
}

static void close_desk(void *state) {
  LtlDesk *desk = state;
  Budget *budget = desk->agenda->model->budget;
  drop_all(desk);
  vector_free(budget, &desk->cases);
  budget_free(budget, desk);
}

static Work work_so_far(const LtlDesk *desk) {
  return desk->work + desk->reviewer.work + (desk->atlas ? atlas_work(desk->atlas) : 0);
}

// Whether one path from an initial state would settle the query, and if so, what kind of path. A
// claim that there is one would need a path from each.
static bool read_query(const Agenda *agenda, const Query *query, Literal *path, Truth *if_found) {
  const Formulas *formulas = agenda->model->formulas;
  if (query->kind != QUERY_FORMULA)
    return false;
  Literal claim = literal_strip(formulas, (Literal){query->formula, true});
  const FormulaNode *node = formula_node(formulas, claim.formula);
  if (!operator_is_quantifier(node->op) || formula_node(formulas, node->left)->quantified)
    return false;
  *path = (Literal){node->left, node->op == OP_EXISTS};
  *if_found = path->value == claim.value ? TRUTH_TRUE : TRUTH_FALSE;
  return *if_found == TRUTH_FALSE || agenda->start;
}

static void take_up(LtlDesk *desk, uint32_t index) {
  Agenda *agenda = desk->agenda;
  LtlCase *matter = &desk->cases.items[index];
  Literal path;
  matter->declined = !read_query(agenda, &agenda->queries.items[index], &path, &matter->if_found);
  if (matter->declined)
    return;
  if (!desk->atlas)
    desk->atlas = desk->reviewer.atlas =
        atlas_new(agenda->model, (AtlasOptions){.keep_edges = true});
  desk->failed = !desk->atlas;
  matter->search = desk->atlas ? ltl_search_new(agenda->model, desk->atlas, path) : NULL;
  matter->declined = !matter->search;
  desk->work += matter->search ? matter->search->work : TRANSLATION_COST;
}

// True if that is the end of the case.
static bool review(LtlDesk *desk, uint32_t index) {
  LtlCase *matter = &desk->cases.items[index];
  LtlSearch *search = matter->search;
  Work before = work_so_far(desk);
  LegOutcome outcome =
      ltl_review(&desk->reviewer, &search->guide, search->letters_gauge, &search->expanded);
  assert(outcome != LEG_NONE || !search->arrived);
  search->looped = false;
  matter->review_due = matter->spent + (1 + REVIEW_SPACING) * (work_so_far(desk) - before);
  if (outcome == LEG_FOUND)
    agenda_answer(desk->agenda, index,
                  (Response){matter->if_found, .trace = &desk->reviewer.trace});
  desk->failed = outcome == LEG_EXHAUSTED;
  return outcome != LEG_NONE;
}

// A cycle is whole once its last node is closed, and that node has then met a closed one. So a
// complete search that has not looped since its last review has no accepted path.
static void pursue(LtlDesk *desk, uint32_t index) {
  LtlCase *matter = &desk->cases.items[index];
  LtlSearch *search = matter->search;
  LtlProgress progress = LTL_GOING;
  for (Work end = work_so_far(desk) + SLICE;
       progress == LTL_GOING && !search->arrived && work_so_far(desk) < end;) {
    search->work = 0;
    progress = ltl_search_step(search);
    desk->work += search->work;
  }
  desk->failed = progress == LTL_FAILED;
  bool due = progress == LTL_COMPLETE || matter->spent >= matter->review_due;
  if (desk->failed || ((search->arrived || (search->looped && due)) && review(desk, index)))
    return;
  if (progress == LTL_COMPLETE)
    agenda_answer(desk->agenda, index,
                  (Response){.truth = matter->if_found == TRUTH_TRUE ? TRUTH_FALSE : TRUTH_TRUE});
}

// The open case that has had the least work, or UINT32_MAX. Closed ones are dropped.
static uint32_t neediest(LtlDesk *desk) {
  uint32_t best = UINT32_MAX;
  for (uint32_t i = 0; i < desk->cases.count; i++) {
    LtlCase *matter = &desk->cases.items[i];
    if (!desk->agenda->queries.items[i].open)
      g_clear_pointer(&matter->search, ltl_search_free);
    else if (!matter->declined &&
             (best == UINT32_MAX || matter->spent < desk->cases.items[best].spent))
      best = i;
  }
  desk->work += 2 * desk->cases.count;
  return best;
}

static Work advance(void *state, Work allowed) {
  LtlDesk *desk = state;
  const Agenda *agenda = desk->agenda;
  Budget *budget = agenda->model->budget;
  Work first = work_so_far(desk);
  if (!vector_reserve(budget, &desk->cases, agenda->queries.count))
    return 0;
  for (; desk->cases.count < agenda->queries.count; desk->cases.count++)
    desk->cases.items[desk->cases.count].declined =
        agenda->queries.items[desk->cases.count].kind != QUERY_FORMULA;
  uint32_t index = 0;
  while (!desk->failed && work_so_far(desk) - first < allowed && !budget_spent(budget) &&
         (index = neediest(desk)) != UINT32_MAX) {
    Work before = work_so_far(desk);
    (desk->cases.items[index].search ? pursue : take_up)(desk, index);
    desk->cases.items[index].spent += work_so_far(desk) - before;
  }
  if (desk->failed)
    drop_all(desk);
  return work_so_far(desk) - first;
}

const Technique ltl_technique = {"ltl", "searching the product on the fly", open_desk, advance,
                                 close_desk};
