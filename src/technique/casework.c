#include "technique/casework.h"

#include "logic/rewrite.h"

typedef enum { NEED_NONE, NEED_AUXILIARY, NEED_ANSWER, NEED_SHORTEST } Urgency;

// A formula with more operators than this, counting shared parts each time, is asked as it stands.
enum { MOST_OPERATORS = 2000 };

static gpointer key_of(QueryKind kind, uint32_t subject) {
  return GSIZE_TO_POINTER((size_t)subject << 2 | kind);
}

// The query, posted now if it is new or was dropped. NULL if the budget refuses.
static const Query *consult(Casework *casework, QueryKind kind, uint32_t subject, Urgency need) {
  Agenda *agenda = casework->agenda;
  uint32_t index = GPOINTER_TO_UINT(g_hash_table_lookup(casework->posted, key_of(kind, subject)));
  const Query *known = index-- ? &agenda->queries.items[index] : NULL;
  bool answered = known && known->reply.truth != TRUTH_UNKNOWN;
  bool wants_trace = answered && need > NEED_AUXILIARY && known->auxiliary && kind == QUERY_REACH &&
                     known->reply.truth == TRUTH_TRUE && !known->reply.trace;
  if (!known || (!known->open && !answered) || wants_trace) {
    index = (uint32_t)agenda->queries.count;
    Query query = {kind, kind == QUERY_FORMULA ? TERM_FALSE : subject,
                   kind == QUERY_FORMULA ? subject : FORMULA_FALSE, .auxiliary = true,
                   .patience = casework->patience};
    if (!vector_reserve(agenda->model->budget, &casework->needs, index + 1) ||
        !agenda_post(agenda, query))
      return NULL;
    g_hash_table_insert(casework->posted, key_of(kind, subject), GUINT_TO_POINTER(index + 1));
  }
  casework->needs.items[index] = MAX(casework->needs.items[index], need);
  return &agenda->queries.items[index];
}

static Truth holds_at_start(void *context, Term condition) {
  Casework *casework = context;
  int64_t value = 0;
  if (!casework->stepper || !stepper_value(casework->stepper, condition, &value))
    return TRUTH_UNKNOWN;
  return value ? TRUTH_TRUE : TRUTH_FALSE;
}

static bool is_impossible(void *context, Term condition) {
  Casework *casework = context;
  if (holds_at_start(casework, condition) == TRUTH_TRUE)
    return false;
  const Query *query = consult(casework, QUERY_REACH, condition, NEED_AUXILIARY);
  if (!query || query->reply.truth != TRUTH_FALSE)
    return false;
  casework->matter->query.techniques |= query->techniques;
  casework->matter->simplified = true;
  return true;
}

// Notes the query as a ground, if it has an answer.
static Truth ask(Casework *casework, QueryKind kind, uint32_t subject, Urgency need) {
  const Query *query = consult(casework, kind, subject, need);
  Agenda *agenda = casework->agenda;
  if (!query || query->reply.truth == TRUTH_UNKNOWN ||
      !vector_push(agenda->model->budget, &casework->matter->grounds,
                   (uint32_t)(query - agenda->queries.items)))
    return TRUTH_UNKNOWN;
  return query->reply.truth;
}

// `EF p` or `AG p`, where p is a state formula, and the search for one state may settle it.
static Truth ask_reachability(Casework *casework, FormulaNode node, bool *enough) {
  Model *model = casework->agenda->model;
  FormulaNode path = *formula_node(model->formulas, node.left);
  bool exists = node.op == OP_EXISTS;
  if (path.op != (exists ? OP_EVENTUALLY : OP_ALWAYS) || (exists && !casework->agenda->start))
    return TRUTH_UNKNOWN;
  *enough = formula_node(model->formulas, path.left)->propositional;
  Term bound = fold_bound(&casework->folder, path.left, !exists);
  Term target = exists ? bound : term_not(model->terms, bound);
  Truth reached =
      target == TERM_FALSE ? TRUTH_UNKNOWN : ask(casework, QUERY_REACH, target, NEED_ANSWER);
  if (reached == TRUTH_FALSE && !*enough) {
    casework->matter->grounds.count--;
    return TRUTH_UNKNOWN;
  }
  return reached == TRUTH_UNKNOWN            ? reached
         : (reached == TRUTH_TRUE) == exists ? TRUTH_TRUE
                                             : TRUTH_FALSE;
}

static Truth resolve(Casework *casework, Formula formula);

// One operand that settles it is all the ground that it needs.
static Truth resolve_connective(Casework *casework, FormulaNode node) {
  IndexVector *grounds = &casework->matter->grounds;
  Truth settling = node.op == OP_AND ? TRUTH_FALSE : TRUTH_TRUE;
  size_t mark = grounds->count;
  Truth left = resolve(casework, node.left);
  if (left == settling)
    return left;
  size_t middle = grounds->count;
  Truth right = resolve(casework, node.right);
  if (right != settling)
    return left == right ? left : TRUTH_UNKNOWN;
  for (size_t i = middle; i < grounds->count; i++)
    grounds->items[mark + i - middle] = grounds->items[i];
  grounds->count -= middle - mark;
  return right;
}

// The formula is folded. With several initial states, a disjunction may hold in each for a reason
// of its own.
static Truth resolve(Casework *casework, Formula formula) {
  Model *model = casework->agenda->model;
  FormulaNode node = *formula_node(model->formulas, formula);
  if (formula <= FORMULA_TRUE)
    return formula ? TRUTH_TRUE : TRUTH_FALSE;
  if (node.op == OP_AND || (node.op == OP_OR && casework->agenda->start))
    return resolve_connective(casework, node);
  bool enough = false;
  bool quantifies = operator_is_quantifier(node.op);
  Truth truth = quantifies ? ask_reachability(casework, node, &enough) : TRUTH_UNKNOWN;
  if (truth == TRUTH_UNKNOWN && !enough)
    truth = ask(casework, QUERY_FORMULA, formula, NEED_ANSWER);
  Formula branching = FORMULA_FALSE;
  if (truth == TRUTH_UNKNOWN && quantifies && !node.ctl &&
      rewrite_as_ctl(model->budget, model->formulas, node.op, node.left, &branching))
    truth = ask(casework, QUERY_FORMULA, branching, NEED_ANSWER);
  return truth;
}

static bool is_modest(Casework *casework, Formula formula) {
  const FormulaNode *node = formula_node(casework->agenda->model->formulas, formula);
  if (node->propositional || node->op == OP_FIRES)
    return true;
  if (!casework->fuel)
    return false;
  casework->fuel--;
  bool modest = true;
  for (int side = 0; side <= (node->op == OP_IFF || node->op == OP_WEAK_UNTIL); side++)
    modest = modest && is_modest(casework, node->left) &&
             (operator_arity(node->op) == 1 || is_modest(casework, node->right));
  return modest;
}

static Truth work_on_formula(Casework *casework, Formula formula) {
  casework->fuel = MOST_OPERATORS;
  if (!casework->simplifies || !is_modest(casework, formula))
    return ask(casework, QUERY_FORMULA, formula, NEED_ANSWER);
  folder_forget(&casework->folder);
  formula = fold_literal(&casework->folder, (Literal){formula, true});
  return resolve(casework, fold_here(&casework->folder, formula, holds_at_start));
}

static void work_on(Casework *casework, Matter *matter) {
  Query *asked = &matter->query;
  casework->matter = matter;
  matter->grounds.count = asked->techniques = 0;
  matter->simplified = false;
  Truth truth = asked->kind == QUERY_FORMULA
                    ? work_on_formula(casework, asked->formula)
                    : ask(casework, asked->kind, asked->term,
                          asked->wants_shortest ? NEED_SHORTEST : NEED_ANSWER);
  if (truth == TRUTH_UNKNOWN || budget_state(casework->agenda->model->budget) != BUDGET_LEFT)
    return;
  asked->reply = (Response){.truth = truth};
  asked->open = false;
  for (size_t i = 0; i < matter->grounds.count; i++) {
    const Query *ground = &casework->agenda->queries.items[matter->grounds.items[i]];
    asked->techniques |= ground->techniques;
    asked->greatest = ground->greatest;
    asked->open |= ground->open;
    if (!asked->reply.trace) {
      asked->reply.trace = ground->reply.trace;
      asked->reply.shortest = ground->reply.shortest;
    }
  }
  matter->simplified |= !matter->grounds.count;
}

static bool prepare(Casework *casework) {
  Agenda *agenda = casework->agenda;
  casework->folder =
      (Folder){.model = agenda->model, .impossible = is_impossible, .context = casework};
  casework->posted = g_hash_table_new(NULL, NULL);
  if (agenda->start && (casework->stepper = stepper_new(agenda->model)))
    stepper_set(casework->stepper, agenda->start);
  return casework->stepper || !agenda->start;
}

bool casework_update(Casework *casework) {
  Agenda *agenda = casework->agenda;
  Budget *budget = agenda->model->budget;
  if (!casework->posted && !prepare(casework))
    return false;
  for (size_t i = 0; i < agenda->queries.count; i++) {
    Query *query = &agenda->queries.items[i];
    casework->needs.items[i] = NEED_NONE;
    query->patience -= query->patience && query->reply.truth != TRUTH_UNKNOWN;
    query->open = query->open && !agenda_is_settled(agenda, query);
  }
  for (size_t i = 0; i < casework->matters.count && budget_state(budget) == BUDGET_LEFT; i++)
    if (casework->matters.items[i].query.open)
      work_on(casework, &casework->matters.items[i]);
  for (size_t i = 0; i < agenda->queries.count; i++) {
    Query *query = &agenda->queries.items[i];
    Urgency need = casework->needs.items[i];
    if (!query->open)
      continue;
    query->auxiliary = need < NEED_ANSWER;
    query->wants_shortest = need == NEED_SHORTEST;
    query->open = need && !agenda_is_settled(agenda, query);
  }
  return budget_state(budget) == BUDGET_LEFT;
}

void casework_clear(Casework *casework) {
  Budget *budget = casework->agenda->model->budget;
  for (size_t i = 0; i < casework->matters.count; i++)
    vector_free(budget, &casework->matters.items[i].grounds);
  vector_free(budget, &casework->matters);
  vector_free(budget, &casework->needs);
  stepper_free(casework->stepper);
  if (casework->posted) {
    g_hash_table_unref(casework->posted);
    folder_clear(&casework->folder);
  }
}
