#include "local/local.h"

#include "local/footing.h"
#include "local/search.h"

enum {
  FIRST_SHARE = 50000,
  SHARE_DIVISOR = 4, // an attempt gets this part of what its formula has had so far
  MOST_ROOTS_AT_ONCE = 256,
  ROOT_WORK = 3,
  POLL_WORK = 1000000,
  MEMORY_DIVISOR = 2, // the atlas is forgotten at this part of the budget, leaving room to grow
};

#define NO_QUERY UINT32_MAX

typedef struct Effort {
  Work spent;
  StateId next_root;
  bool foreign; // it is not CTL
} Effort;

typedef struct Local {
  Agenda *agenda;
  Dependencies graph;
  LocalSearch *search;
  VECTOR(Effort) efforts; // by query
  IndexVector roots;
  uint32_t query; // of the attempt in hand
  Signed which;
  uint32_t atlases;
  Work forgotten; // the work on earlier atlases
  bool failed;
} Local;

static void *local_open(Agenda *agenda) {
  Local *local = budget_alloc(agenda->model->budget, 1, sizeof *local);
  if (local)
    *local = (Local){agenda, .graph.model = agenda->model, .query = NO_QUERY};
  return local;
}

static Work work_done(const Local *local) {
  return local->forgotten + (local->graph.atlas ? dependency_work(&local->graph) : 0);
}

static void forget(Local *local) {
  local->forgotten = work_done(local);
  g_clear_pointer(&local->search, local_search_free);
  dependency_clear(&local->graph);
  g_clear_pointer(&local->graph.atlas, atlas_free);
  local->graph.work = 0;
  local->graph.spoiled = false;
  local->query = NO_QUERY;
}

static void local_close(void *state) {
  Local *local = state;
  Budget *budget = local->agenda->model->budget;
  forget(local);
  vector_free(budget, &local->efforts);
  vector_free(budget, &local->roots);
  budget_free(budget, local);
}

// The open CTL formula that has had the least work, or NO_QUERY.
static uint32_t choose_query(const Local *local) {
  const Agenda *agenda = local->agenda;
  const Effort *efforts = local->efforts.items;
  uint32_t best = NO_QUERY;
  for (uint32_t i = 0; i < agenda->queries.count; i++) {
    const Query *query = &agenda->queries.items[i];
    if (query->open && query->kind == QUERY_FORMULA && !efforts[i].foreign &&
        formula_node(agenda->model->formulas, query->formula)->ctl &&
        (best == NO_QUERY || efforts[i].spent < efforts[best].spent))
      best = i;
  }
  return best;
}

static bool list_roots(Local *local, Effort *effort) {
  uint32_t roots = atlas_roots(local->graph.atlas);
  local->roots.count = 0;
  for (uint32_t i = 0; i < roots && local->roots.count < MOST_ROOTS_AT_ONCE; i++) {
    StateId root = effort->next_root;
    effort->next_root = (root + 1) % roots;
    if (dependency_truth(&local->graph, local->which, root) == TRUTH_UNKNOWN &&
        !vector_push(local->agenda->model->budget, &local->roots, root))
      return false;
  }
  return true;
}

static bool begin_attempt(Local *local, uint32_t query) {
  Dependencies *graph = &local->graph;
  if (!graph->atlas &&
      (!(graph->atlas = atlas_new(graph->model, (AtlasOptions){.keep_edges = true})) ||
       !(local->search = local_search_new(graph, local->atlases++))))
    return false;
  Effort *effort = &local->efforts.items[query];
  local->which = dependency_add(graph, local->agenda->queries.items[query].formula);
  effort->foreign = local->which == NOT_CTL;
  local->query = effort->foreign ? NO_QUERY : query;
  return effort->foreign || (list_roots(local, effort) &&
                             local_search_begin(local->search, local->which, &local->roots,
                                                FIRST_SHARE + effort->spent / SHARE_DIVISOR));
}

static void end_attempt(Local *local) {
  Dependencies *graph = &local->graph;
  Truth truth = TRUTH_TRUE;
  for (StateId root = 0; root < atlas_roots(graph->atlas) && truth != TRUTH_FALSE; root++) {
    Truth here = dependency_truth(graph, local->which, root);
    truth = here == TRUTH_TRUE ? truth : here;
    graph->work += ROOT_WORK;
  }
  if (truth != TRUTH_UNKNOWN) {
    Arena arena = {.budget = graph->model->budget};
    agenda_answer(local->agenda, local->query,
                  local_response(graph, local->which, truth, local->agenda->start, &arena));
    arena_clear(&arena);
  }
  local->query = NO_QUERY;
}

static bool work_on(Local *local, uint32_t query, Work allowed) {
  if (local->query != query && !begin_attempt(local, query))
    return false;
  if (local->query == NO_QUERY)
    return true;
  if (!local_search_run(local->search, dependency_work(&local->graph) + allowed))
    return false;
  Budget *budget = local->agenda->model->budget;
  if (local_search_is_over(local->search))
    end_attempt(local);
  if (local->graph.spoiled || budget->used > budget->limit / MEMORY_DIVISOR)
    forget(local);
  return true;
}

static Work local_advance(void *state, Work allowed) {
  Local *local = state;
  Agenda *agenda = local->agenda;
  Budget *budget = agenda->model->budget;
  Work start = work_done(local);
  if (!vector_reserve(budget, &local->efforts, agenda->queries.count))
    return 0;
  while (!local->failed && work_done(local) - start < allowed && !budget_spent(budget)) {
    bool resumes = local->query != NO_QUERY && agenda->queries.items[local->query].open;
    uint32_t query = resumes ? local->query : choose_query(local);
    Work before = work_done(local);
    if (query != NO_QUERY)
      local->failed = !work_on(local, query, MIN(start + allowed - before, POLL_WORK));
    if (query == NO_QUERY || local->failed) {
      forget(local);
      break;
    }
    local->efforts.items[query].spent += work_done(local) - before;
  }
  return work_done(local) - start;
}

const Technique local_technique = {"ctl", "local CTL search", local_open, local_advance,
                                   local_close};
