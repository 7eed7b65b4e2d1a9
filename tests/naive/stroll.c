#include "stroll.h"

static const Step *random_move(GRand *dice, const Node *node) {
  const Step *picked = node->moves;
  int seen = 1;
  for (const Step *move = picked->next; move; move = move->next)
    if (g_rand_int_range(dice, 0, ++seen) == 0)
      picked = move;
  return picked;
}

static Lasso wander(GRand *dice, const Node *node, GPtrArray *moves) {
  for (;;) {
    const Step *move = random_move(dice, node);
    g_ptr_array_add(moves, (Step *)move);
    node = move->target;
    Lasso lasso = {(const Step **)moves->pdata, (int)moves->len, 0};
    while (lasso.loop < lasso.count && lasso.moves[lasso.loop]->source != node)
      lasso.loop++;
    if (lasso.loop < lasso.count && (!node->steps || g_rand_boolean(dice)))
      return lasso;
  }
}

// The naive checker's names lack the types of records, and any quotes. A queue has no literal.
static bool can_be_written(const Step *move) {
  return !move->source->action_fails &&
         (!move->action || !g_regex_match_simple("[([ ]\\(|-a\\.b|\\(.*\\[", move->action, 0, 0));
}

char *stroll_path(const Oracle *oracle, uint32_t seed) {
  const GPtrArray *nodes = oracle->reach.nodes;
  bool by_states = oracle->world.model->kind == DECL_KRIPKE;
  if (oracle->no_graph || oracle->reach.start_fails || nodes->len == 0 ||
      (!by_states && nodes->len > 1 && ((const Node *)nodes->pdata[1])->distance == 0))
    return NULL;
  g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
  g_autoptr(GPtrArray) moves = g_ptr_array_new();
  Lasso lasso =
      wander(dice, nodes->pdata[by_states ? g_rand_int_range(dice, 0, (int)nodes->len) : 0], moves);
  bool ends = !lasso.moves[lasso.loop]->source->steps;
  int count = lasso.count - (ends && !by_states);
  g_autoptr(GString) text = g_string_new("path xi =");
  for (int i = 0; i < count; i++) {
    const Step *move = lasso.moves[i];
    g_string_append(text, i == lasso.loop && !ends ? " loop " : " ");
    if (by_states)
      g_string_append_printf(text, "\"%s\"", reach_state_name(&oracle->world, move->source));
    else if (can_be_written(move))
      g_string_append(text, move->action);
    else
      return NULL;
    g_string_append_c(text, i + 1 < count ? ',' : ';');
  }
  return count > 0 ? g_strdup(text->str) : NULL;
}
