#include "eval.h"

#include "actions.h"
#include "operators.h"
#include "program.h"

bool eval_truth(World *world, Env env, const Expr *expr) {
  return eval(world, env, expr).number != 0;
}

Value eval_list(World *world, Env env, ExprList items) {
  Value list = box_list(world, KIND_ARRAY, NULL, (int)items.count);
  for (int i = 0; i < list.count; i++)
    list.items[i] = eval(world, env, items.items[i]);
  return list;
}

static Value filled(World *world, Value value, const NaiveType *type) {
  int depth = 0;
  for (const NaiveType *at = type; at->kind == KIND_ARRAY; at = at->element)
    depth++;
  for (Value at = value; at.kind == KIND_ARRAY; at = at.items[0])
    depth--;
  if (depth <= 0)
    return box_stored(world, value, type);
  Value array = box_start(world, type);
  for (int i = 0; i < array.count; i++)
    array.items[i] = filled(world, value, type->element);
  return array;
}

Value *eval_variable(World *world, Entry *variable) {
  Value *value = &world->state[variable->slot];
  if (value->kind == KIND_UNSET) {
    const Expr *start = variable->decl->var.value;
    const NaiveType *type = entry_type(world, variable);
    *value = start ? filled(world, eval(world, entry_env(variable), start), type)
                   : box_start(world, type);
  }
  return value;
}

static int field_position(World *world, const NaiveType *record, Name name) {
  return box_position(world, (Value){KIND_ENUM, .name = name}, record);
}

Value *eval_part(World *world, Env env, Value whole, const Expr *expr) {
  if (expr->kind == EXPR_FIELD)
    return &whole.items[field_position(world, whole.type, expr->field.name.name)];
  Value *part = NULL;
  for (uint32_t i = 0; i < expr->index.indices.count; i++, whole = *part) {
    Value index = eval(world, env, expr->index.indices.items[i]);
    NaiveType positions = {KIND_NUMBER, .hi = whole.count - 1};
    bool typed = whole.kind == KIND_ARRAY && whole.type;
    part = &whole.items[box_position(world, index, typed ? whole.type->index : &positions)];
  }
  return part;
}

Env eval_arguments(World *world, Env env, const Entry *callee, BinderList parameters,
                   ArgumentList arguments) {
  Env inner = entry_env(callee);
  for (uint32_t i = 0; i < parameters.count; i++) {
    const Binder *parameter = &parameters.items[i];
    Local local = {parameter->name.name, .formula = arguments.items[i].value, .formula_env = env};
    if (parameter->domain) {
      const NaiveType *type = lookup_type(world, inner, parameter->domain);
      local.value = box_stored(world, eval(world, env, local.formula), type);
      local.formula = NULL;
    }
    inner = env_bind(world, inner, local);
  }
  return inner;
}

static Value domain_values(World *world, Env env, const Expr *domain) {
  const NaiveType *type = lookup_type(world, env, domain);
  if (type)
    return box_all(world, type);
  Value set = box_copy(world, eval(world, env, domain));
  box_sort(world, set);
  return set;
}

typedef struct Choosing {
  BinderList binders;
  Value choice;
  Visit *visit;
  void *context;
} Choosing;

static bool choose(World *world, Env env, const Choosing *choosing, uint32_t next) {
  if (next == choosing->binders.count)
    return choosing->visit(world, env, choosing->choice, choosing->context);
  const Binder *binder = &choosing->binders.items[next];
  Value values = domain_values(world, env, binder->domain);
  for (int i = 0; i < values.count; i++) {
    choosing->choice.items[next] = values.items[i];
    Env inner = env_bind(world, env, (Local){binder->name.name, .value = values.items[i]});
    if (!choose(world, inner, choosing, next + 1))
      return false;
  }
  return true;
}

bool eval_each(World *world, Env env, BinderList binders, Visit *visit, void *context) {
  Value choice = box_list(world, KIND_ARRAY, NULL, (int)binders.count);
  return choose(world, env, &(Choosing){binders, choice, visit, context}, 0);
}

typedef struct Fold {
  const Expr *expr;
  Value total;
} Fold;

static Value singleton(World *world, Value item) {
  Value set = box_list(world, KIND_SET, NULL, 1);
  set.items[0] = item;
  return set;
}

static bool fold_one(World *world, Env env, Value choice, void *context) {
  Fold *fold = context;
  ExprKind kind = fold->expr->kind;
  Value body = eval(world, env, fold->expr->quantifier.body);
  if (kind == EXPR_FORALL || kind == EXPR_EXISTS)
    return (body.number != 0) == (kind == EXPR_FORALL);
  if (body.number != 0) {
    Value term = kind == EXPR_SUM     ? body
                 : kind == EXPR_COUNT ? box_number(1)
                                      : singleton(world, choice.items[0]);
    fold->total = operate(world, INFIX_PLUS, fold->total, term);
  }
  return true;
}

static Value eval_quantifier(World *world, Env env, const Expr *expr) {
  Fold fold = {expr,
               expr->kind == EXPR_FILTER ? box_list(world, KIND_SET, NULL, 0) : box_number(0)};
  bool finished = eval_each(world, env, expr->quantifier.binders, fold_one, &fold);
  if (expr->kind == EXPR_FORALL || expr->kind == EXPR_EXISTS)
    return box_bool(finished == (expr->kind == EXPR_FORALL));
  return fold.total;
}

static Value eval_entry(World *world, Entry *entry) {
  if (entry_is(entry, DECL_VAR))
    return *eval_variable(world, entry);
  if (entry_is(entry, DECL_STATE))
    return box_bool(world->state[0].number == entry->slot);
  if (entry_is(entry, DECL_PLACE))
    return world->state[entry->members->slot];
  if (entry_is(entry, DECL_CONST) && entry->constant.kind != KIND_UNSET)
    return entry->constant;
  if (entry_is(entry, DECL_CONST))
    return eval(world, entry->definition_env, entry->definition);
  if (entry_is(entry, DECL_DEF) || entry_is(entry, DECL_FORMULA))
    return eval(world, entry_env(entry), entry->decl->definition.value);
  world_abandon(world, OUTCOME_BEYOND, "a name without a value");
}

static bool has_proposition(const World *world, Name name) {
  const Entry *state = world->variables->pdata[world->state[0].number];
  for (uint32_t i = 0; i < state->decl->propositions.count; i++)
    if (state->decl->propositions.items[i].name == name)
      return true;
  return false;
}

static Value eval_name(World *world, Env env, Name name) {
  Meaning meaning = lookup_name(env, name);
  const Local *local = meaning.local;
  if (local)
    return local->formula ? eval(world, local->formula_env, local->formula) : local->value;
  int slot = world->listing && env.scope == world->top ? program_slot(world, name) : -1;
  if (slot >= 0) {
    world_require(world, world->state[slot].kind != KIND_UNSET, "a variable without a value");
    return world->state[slot];
  }
  if (entry_is(meaning.entry, DECL_PROP))
    return box_bool(has_proposition(world, name));
  if (meaning.entry)
    return eval_entry(world, meaning.entry);
  Value value = {KIND_ENUM, .loose = true, .name = name};
  for (const Scope *scope = env.scope; scope && !value.type; scope = scope->parent)
    value.type = g_hash_table_lookup(scope->enum_values, name);
  return value;
}

static Value eval_field(World *world, Env env, const Expr *expr) {
  Entry *entry = lookup_entry(world, env, expr);
  if (entry)
    return eval_entry(world, entry);
  const NaiveType *type = lookup_type(world, env, expr->field.base);
  if (type)
    return box_stored(world, (Value){KIND_ENUM, .name = expr->field.name.name}, type);
  return *eval_part(world, env, eval(world, env, expr->field.base), expr);
}

static Value eval_index(World *world, Env env, const Expr *expr) {
  const Member *place = world->model->kind == DECL_NET ? lookup_member(world, env, expr) : NULL;
  return place ? world->state[place->slot]
               : *eval_part(world, env, eval(world, env, expr->index.base), expr);
}

static Value eval_record(World *world, Env env, const NaiveType *type, ArgumentList arguments) {
  Value record = box_list(world, KIND_RECORD, type, type->count);
  for (int i = 0; i < type->count; i++) {
    Name name = arguments.items[i].name.name;
    record.items[name ? field_position(world, type, name) : i] =
        eval(world, env, arguments.items[i].value);
  }
  return box_stored(world, record, type);
}

static Value eval_built_in(World *world, Env env, Name name, ArgumentList arguments) {
  Value first = eval(world, env, arguments.items[0].value);
  if (g_str_equal(name, "len"))
    return box_number(first.count);
  if (g_str_equal(name, "head")) {
    world_require(world, first.count > 0, "the head of an empty queue");
    return first.items[0];
  }
  if (g_str_equal(name, "abs"))
    return first.number < 0 ? operate(world, INFIX_MINUS, box_number(0), first) : first;
  Value second = eval(world, env, arguments.items[1].value);
  return (box_order(world, first, second) < 0) == g_str_equal(name, "min") ? first : second;
}

static Value eval_call(World *world, Env env, const Expr *expr) {
  Entry *callee = lookup_entry(world, env, expr->call.callee);
  if (entry_is(callee, DECL_TYPE))
    return eval_record(world, env, entry_type(world, callee), expr->call.arguments);
  if (!entry_is(callee, DECL_DEF) && !entry_is(callee, DECL_FORMULA))
    return eval_built_in(world, env, expr->call.callee->name, expr->call.arguments);
  const Decl *decl = callee->decl;
  Env inner = eval_arguments(world, env, callee, decl->definition.parameters, expr->call.arguments);
  return eval(world, inner, decl->definition.value);
}

static Value eval_comparison(World *world, Env env, const Expr *expr) {
  Value left = eval(world, env, expr->binary.left);
  const NaiveType *type =
      expr->binary.op == INFIX_IN ? lookup_type(world, env, expr->binary.right) : NULL;
  if (type && type->kind == KIND_NUMBER)
    return box_bool(type->lo <= left.number && left.number <= type->hi);
  Value right = type ? box_all(world, type) : eval(world, env, expr->binary.right);
  return operate(world, expr->binary.op, left, right);
}

static Value eval_chain(World *world, Env env, const Expr *expr) {
  const ChainLink *links = expr->chain.items;
  Value value = eval(world, env, links[0].operand);
  for (uint32_t i = 1; i < expr->chain.count; i++)
    value = operate(world, links[i].op, value, eval(world, env, links[i].operand));
  return value;
}

static bool eval_connective(World *world, Env env, const Expr *expr) {
  uint32_t last = expr->chain.count - 1;
  for (uint32_t i = 0; i < last; i++)
    if (eval_truth(world, env, expr->chain.items[i].operand) == (expr->kind == EXPR_OR))
      return expr->kind != EXPR_AND;
  return eval_truth(world, env, expr->chain.items[last].operand);
}

static Value eval_conditional(World *world, Env env, ExprList items) {
  uint32_t at = 0;
  while (at + 1 < items.count && !eval_truth(world, env, items.items[at]))
    at += 2;
  return eval(world, env, items.items[MIN(at + 1, items.count - 1)]);
}

Value eval(World *world, Env env, const Expr *expr) {
  switch (expr->kind) {
  case EXPR_NUMBER:
    return box_number(expr->number);
  case EXPR_BOOLEAN:
    return box_bool(expr->number);
  case EXPR_NAME:
    return eval_name(world, env, expr->name);
  case EXPR_INITIAL:
    return box_bool(world->node->distance == 0);
  case EXPR_DEADLOCK:
    return box_bool(!world->node->steps);
  case EXPR_ENABLED:
    return box_bool(actions_enabled(world, env, expr->unary.operand));
  case EXPR_FIELD:
    return eval_field(world, env, expr);
  case EXPR_INDEX:
    return eval_index(world, env, expr);
  case EXPR_CALL:
    return eval_call(world, env, expr);
  case EXPR_ARRAY:
    return eval_list(world, env, expr->items);
  case EXPR_SET:
    return operate(world, INFIX_PLUS, box_list(world, KIND_SET, NULL, 0),
                   eval_list(world, env, expr->items));
  case EXPR_NEGATE:
    return operate(world, INFIX_MINUS, box_number(0), eval(world, env, expr->unary.operand));
  case EXPR_NOT:
    return box_bool(!eval_truth(world, env, expr->unary.operand));
  case EXPR_COMPARE:
    return eval_comparison(world, env, expr);
  case EXPR_MULTIPLY:
  case EXPR_ADD:
  case EXPR_IFF:
    return eval_chain(world, env, expr);
  case EXPR_AND:
  case EXPR_OR:
  case EXPR_IMPLIES:
    return box_bool(eval_connective(world, env, expr));
  case EXPR_CONDITIONAL:
    return eval_conditional(world, env, expr->items);
  case EXPR_FILTER:
  case EXPR_FORALL:
  case EXPR_EXISTS:
  case EXPR_COUNT:
  case EXPR_SUM:
    return eval_quantifier(world, env, expr);
  default:
    world_abandon(world, OUTCOME_BEYOND, "a temporal formula inside an expression");
  }
}
