#include "reading.h"

#include "actions.h"
#include "eval.h"
#include "tableau.h"

// What a formula's name or parameter stands for; anything else stands for itself.
static const Expr *expand_macro(World *world, Env *env, const Expr *expr) {
  const Expr *name = expr->kind == EXPR_CALL ? expr->call.callee : expr;
  Meaning meaning = name->kind == EXPR_NAME ? lookup_name(*env, name->name) : (Meaning){0};
  if (meaning.local && meaning.local->formula) {
    *env = meaning.local->formula_env;
    return expand_macro(world, env, meaning.local->formula);
  }
  if (!meaning.entry || !entry_is(meaning.entry, DECL_FORMULA))
    return expr;
  const Decl *decl = meaning.entry->decl;
  *env = eval_arguments(world, *env, meaning.entry, decl->definition.parameters,
                        name == expr ? (ArgumentList){0} : expr->call.arguments);
  return expand_macro(world, env, decl->definition.value);
}

static bool is_connective(ExprKind kind) {
  return kind == EXPR_AND || kind == EXPR_OR || kind == EXPR_IMPLIES || kind == EXPR_IFF;
}

static bool is_temporal(World *world, Env env, const Expr *expr) {
  expr = expand_macro(world, &env, expr);
  if (expr->kind == EXPR_NOT)
    return is_temporal(world, env, expr->unary.operand);
  if (expr->kind == EXPR_FORALL || expr->kind == EXPR_EXISTS) {
    for (uint32_t i = 0; i < expr->quantifier.binders.count; i++)
      env = env_bind(world, env, (Local){.name = expr->quantifier.binders.items[i].name.name});
    return is_temporal(world, env, expr->quantifier.body);
  }
  for (uint32_t i = 0; is_connective(expr->kind) && i < expr->chain.count; i++)
    if (is_temporal(world, env, expr->chain.items[i].operand))
      return true;
  return expr->kind == EXPR_UNTIL || (expr->kind >= EXPR_FIRES && expr->kind <= EXPR_SOME_PATH);
}

typedef struct Atom {
  Env env;
  const Expr *expr;
  bool truth;
} Atom;

static void evaluate(World *world, void *context) {
  Atom *atom = context;
  arena_clear(&world->scratch);
  world->arena = &world->scratch;
  atom->truth = eval_truth(world, atom->env, atom->expr);
}

const Phrase *reading_atom(World *world, const Reach *reach, Env env, const Expr *expr) {
  bool *holds = WORLD_NEW(world, bool, reach->nodes->len);
  for (guint i = 0; i < reach->nodes->len; i++) {
    Node *node = reach->nodes->pdata[i];
    Atom atom = {env, expr, true};
    world->node = node;
    world->state = node->state.items;
    node->atom_fails |= world_attempt(world, evaluate, &atom) == OUTCOME_ERROR;
    holds[i] = atom.truth;
  }
  return phrase_new(world, (Phrase){PHRASE_STATES, .holds = holds});
}

const Phrase *reading_quantify(Reading *reading, const Phrase *path, bool universal) {
  World *world = reading->world;
  const Reach *reach = reading->reach;
  const Phrase *story = universal ? phrase_not(world, reach, path) : path;
  bool *holds = WORLD_NEW(world, bool, reach->nodes->len);
  reading->too_large =
      reading->too_large || !tableau_exists(reach, &reading->fairness, story, holds);
  for (guint i = 0; i < reach->nodes->len; i++)
    holds[i] ^= universal;
  return phrase_new(world,
                    (Phrase){PHRASE_STATES, .holds = holds, .story = story, .shown = !universal});
}

typedef struct Unrolling {
  Reading *reading;
  const Expr *quantifier;
  const Phrase *phrase;
} Unrolling;

static bool add_instance(World *world, Env env, Value choice G_GNUC_UNUSED, void *context) {
  Unrolling *unrolling = context;
  const Expr *expr = unrolling->quantifier;
  unrolling->phrase = phrase_binary(
      world, unrolling->reading->reach, expr->kind == EXPR_FORALL ? INFIX_AND : INFIX_OR,
      unrolling->phrase, reading_phrase(unrolling->reading, env, expr->quantifier.body));
  return true;
}

static const Phrase *chain_phrase(Reading *reading, Env env, const Expr *expr) {
  // `&&`, `||` and `<->` are associative, so every chain can be taken from the right.
  const ChainLink *link = &expr->chain.items[expr->chain.count - 1];
  const Phrase *phrase = reading_phrase(reading, env, link->operand);
  for (; link != expr->chain.items; link--)
    phrase = phrase_binary(reading->world, reading->reach, link->op,
                           reading_phrase(reading, env, link[-1].operand), phrase);
  return phrase;
}

static const Phrase *unary_phrase(Reading *reading, ExprKind kind, const Phrase *operand) {
  World *world = reading->world;
  const Reach *reach = reading->reach;
  switch (kind) {
  case EXPR_NOT:
    return phrase_not(world, reach, operand);
  case EXPR_NEXT:
    return phrase_new(world, (Phrase){PHRASE_NEXT, .left = operand});
  case EXPR_EVENTUALLY:
    return phrase_binary(world, reach, INFIX_UNTIL, phrase_constant(world, reach, true), operand);
  case EXPR_ALWAYS:
    return phrase_binary(world, reach, INFIX_RELEASE, phrase_constant(world, reach, false),
                         operand);
  default:
    return reading_quantify(reading, operand, kind == EXPR_ALL_PATHS);
  }
}

const Phrase *reading_phrase(Reading *reading, Env env, const Expr *formula) {
  World *world = reading->world;
  const Reach *reach = reading->reach;
  formula = expand_macro(world, &env, formula);
  if (!is_temporal(world, env, formula))
    return reading_atom(world, reach, env, formula);
  if (is_connective(formula->kind) || formula->kind == EXPR_UNTIL)
    return chain_phrase(reading, env, formula);
  if (formula->kind == EXPR_FORALL || formula->kind == EXPR_EXISTS) {
    Unrolling unrolling = {reading, formula,
                           phrase_constant(world, reach, formula->kind == EXPR_FORALL)};
    eval_each(world, env, formula->quantifier.binders, add_instance, &unrolling);
    return unrolling.phrase;
  }
  if (formula->kind != EXPR_FIRES)
    return unary_phrase(reading, formula->kind,
                        reading_phrase(reading, env, formula->unary.operand));
  g_autoptr(GPtrArray) prefixes = g_ptr_array_new();
  actions_prefixes(world, env, formula->unary.operand, prefixes);
  return phrase_new(world, (Phrase){PHRASE_MOVES, .holds = actions_moves(world, reach, prefixes)});
}
