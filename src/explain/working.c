#include "explain/working.h"

#include "graph/sets.h"

#include <stdlib.h>
#include <string.h>

// Each round reads the whole graph, so a large one gets only so many.
enum { MOST_COUNTED_ROUNDS = 30 };

// A least fixpoint at its round 0.
typedef struct Growing {
  uint64_t *set, *open;
  Quorum needed;
  const char *first_rule, *next_rule;
} Growing;

Recipe working_recipe(const Working *working, Formula part) {
  const Formulas *formulas = working->outline->formulas;
  const FormulaNode *node = formula_node(formulas, part);
  if (node->op == OP_NOT)
    return (Recipe){RULE_NOT, node->left, FORMULA_TRUE};
  if (node->op == OP_AND)
    return (Recipe){RULE_AND, node->left, node->right};
  if (!ctl_has_quest(formulas, part))
    return (Recipe){node->op == OP_ATOM ? RULE_ATOM : RULE_AUTOMATON, FORMULA_TRUE, FORMULA_TRUE};
  const FormulaNode *path = formula_node(formulas, node->left);
  if (path->op == OP_UNTIL)
    return (Recipe){RULE_UNTIL, path->left, path->right};
  return (Recipe){path->op == OP_NEXT ? RULE_NEXT : RULE_INEVITABLE, path->left, FORMULA_TRUE};
}

uint32_t working_index(const Working *working, Formula part) {
  if (part <= FORMULA_TRUE)
    return NO_SUBFORMULA;
  return (uint32_t)strtoul(outline_id(working->outline, part) + 1, NULL, 10) - 1;
}

uint64_t *working_states(const Working *working, Formula part, bool value) {
  return labeller_states(working->labeller, &(Literal){part, value}, 1);
}

// Empties `numbers` of the component as it goes.
static StateList take_component(const Board *board, uint32_t *numbers, StateId first) {
  uint64_t set[(EXPLAIN_MOST_LISTED + 63) / 64] = {0};
  uint32_t number = numbers[first];
  for (StateId state = first; state < board->graph->states; state++)
    if (numbers[state] == number) {
      bitset_add(set, state);
      numbers[state] = 0;
    }
  return board_list(board, set);
}

bool working_components(const Working *working, uint64_t *region, const StateList **components,
                        uint32_t *count) {
  const Board *board = working->board;
  uint32_t *numbers = labeller_components(working->labeller, region);
  if (!numbers)
    return false;
  uint32_t most = 0;
  for (StateId state = 0; state < board->graph->states; state++) {
    most = MAX(most, numbers[state]);
    if (!numbers[state])
      bitset_remove(region, state);
  }
  StateList *lists = board->listed ? arena_alloc(board->arena, most + 1, sizeof *lists) : NULL;
  *components = lists;
  *count = 0;
  for (StateId state = 0; lists && state < board->graph->states; state++)
    if (numbers[state])
      lists[(*count)++] = take_component(board, numbers, state);
  budget_free(board->model->budget, numbers);
  return lists || !board->listed;
}

static const char *describe_rule(const Working *working, Formula part, Recipe recipe) {
  const Outline *outline = working->outline;
  const char *left = recipe.rule == RULE_ATOM || recipe.rule == RULE_AUTOMATON
                         ? ""
                         : outline_id(outline, recipe.left);
  const char *fair = working->fair ? "fair " : "";
  switch (recipe.rule) {
  case RULE_ATOM:
    return "Label the states in which it is true.";
  case RULE_NOT:
    return outline_printf(outline, "Label the states that lack %s.", left);
  case RULE_AND:
    return outline_printf(outline, "Label the states that have both %s and %s.", left,
                          outline_id(outline, recipe.right));
  case RULE_NEXT:
    return outline_printf(outline, "Label the states with a successor that has %s%s.", left,
                          working->fair ? " and starts a fair path" : "");
  case RULE_INEVITABLE:
    return outline_printf(
        outline,
        working->fair
            ? "Mark the states from which a fair path avoids %s for ever, and label the others."
            : "Label the states from which every path reaches %s.",
        left);
  case RULE_UNTIL:
    return outline_printf(outline, "Label the states from which a %spath reaches %s%s%s.", fair,
                          outline_id(outline, recipe.right),
                          recipe.left == FORMULA_TRUE ? "" : " through states that have ",
                          recipe.left == FORMULA_TRUE ? "" : left);
  default:
    break;
  }
  bool some = formula_node(outline->formulas, part)->op == OP_EXISTS;
  return outline_printf(outline,
                        "This is not CTL, so it goes to an automaton for %s. Label the states "
                        "from which the automaton accepts %s %spath.",
                        some ? "the path formula" : "the negated path formula",
                        some ? "some" : "no", fair);
}

static bool begin_until(const Working *working, Recipe recipe, Growing *growing) {
  const Outline *outline = working->outline;
  *growing = (Growing){working_states(working, recipe.right, true),
                       working_states(working, recipe.left, true), SOME_SUCCESSOR,
                       outline_printf(outline, "each state that has %s%s",
                                      outline_id(outline, recipe.right),
                                      working->fair ? " and starts a fair path" : ""),
                       recipe.left == FORMULA_TRUE
                           ? "each state with a labelled successor"
                           : outline_printf(outline, "each state with %s and a labelled successor",
                                            outline_id(outline, recipe.left))};
  return growing->set && growing->open && labeller_keep_fair(working->labeller, growing->set);
}

// Under fairness AF f is found as the complement of EG !f (Clarke, Emerson and Sistla, 1986).
static bool begin_inevitable(const Working *working, Recipe recipe, Growing *growing,
                             Subformula *subformula) {
  const Outline *outline = working->outline;
  const char *goal = outline_id(outline, recipe.left);
  *growing = (Growing){working_states(working, recipe.left, !working->fair),
                       working_states(working, recipe.left, false), EVERY_SUCCESSOR,
                       outline_printf(outline, "each state that has %s", goal),
                       "each state whose successors are all labelled"};
  if (!growing->set || !growing->open)
    return false;
  if (!working->fair)
    return true;
  subformula->refutes = true;
  growing->needed = SOME_SUCCESSOR;
  growing->first_rule = outline_printf(outline, "each state in a fair component without %s", goal);
  growing->next_rule =
      outline_printf(outline, "each state without %s that has a marked successor", goal);
  return working_components(working, growing->set, &subformula->components,
                            &subformula->component_count);
}

// `expected` is where the labeller's own run of the fixpoint has ended.
static bool record_rounds(Working *working, Growing growing, const uint64_t *expected,
                          Subformula *subformula) {
  const Board *board = working->board;
  size_t words = bitset_words(board->graph->states);
  uint64_t total = set_size(expected, words);
  uint32_t most = 1 + (board->listed ? (uint32_t)total : MOST_COUNTED_ROUNDS);
  LabelRound *rounds = arena_alloc(board->arena, most, sizeof *rounds);
  if (!rounds)
    return false;
  set_restrict(growing.open, growing.set, false, board->graph->states);
  rounds[0] = (LabelRound){growing.first_rule, board_list(board, growing.set)};
  subformula->rounds = rounds;
  for (subformula->round_count = 1; subformula->round_count < most; subformula->round_count++) {
    uint64_t *added = labeller_round(working->labeller, growing.needed, growing.open, growing.set);
    if (!added)
      return false;
    rounds[subformula->round_count] = (LabelRound){growing.next_rule, board_list(board, added)};
    budget_free(board->model->budget, added);
    if (!rounds[subformula->round_count].added.count)
      break;
  }
  if (!board->listed && subformula->round_count == most)
    subformula->labelled_later = total - set_size(growing.set, words);
  else if (memcmp(growing.set, expected, words * sizeof *expected) != 0)
    working->fault = "the rounds of a fixpoint do not add up to its set";
  return true;
}

static bool show_rounds(Working *working, Formula part, Recipe recipe, Subformula *subformula) {
  Budget *budget = working->board->model->budget;
  Growing growing;
  bool begun = recipe.rule == RULE_UNTIL ? begin_until(working, recipe, &growing)
                                         : begin_inevitable(working, recipe, &growing, subformula);
  uint64_t *expected = begun ? working_states(working, part, !subformula->refutes) : NULL;
  bool shown = expected && record_rounds(working, growing, expected, subformula);
  budget_free(budget, expected);
  budget_free(budget, growing.set);
  budget_free(budget, growing.open);
  return shown;
}

bool working_label(Working *working, Formula part, Subformula *subformula) {
  const Outline *outline = working->outline;
  Recipe recipe = working_recipe(working, part);
  uint64_t *set = working_states(working, part, true);
  if (!set)
    return false;
  *subformula = (Subformula){.id = outline_id(outline, part),
                             .formula = outline_text(outline, part),
                             .brief = outline_brief(outline, part),
                             .rule = recipe.rule,
                             .how = describe_rule(working, part, recipe),
                             .left = working_index(working, recipe.left),
                             .right = working_index(working, recipe.right),
                             .states = board_list(working->board, set)};
  budget_free(working->board->model->budget, set);
  bool fixpoint = recipe.rule == RULE_UNTIL || recipe.rule == RULE_INEVITABLE;
  return !working->steps || !fixpoint || show_rounds(working, part, recipe, subformula);
}
