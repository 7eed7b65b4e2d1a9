#include "program.h"

#include "eval.h"

int program_slot(const World *world, const char *name) {
  guint slot = 0;
  return g_ptr_array_find_with_equal_func(world->variables, name, g_str_equal, &slot) ? (int)slot
                                                                                      : -1;
}

static int count_lines(Block block) {
  int count = 0;
  for (uint32_t i = 0; i < block.count; i++) {
    const Stmt *stmt = block.items[i];
    if (stmt->kind != STMT_IF)
      count += 1 + (stmt->kind == STMT_WHILE ? count_lines(stmt->repeat.body) : 0);
    for (uint32_t k = 0; stmt->kind == STMT_IF && k < stmt->branches.count; k++)
      count += !!stmt->branches.items[k].condition + count_lines(stmt->branches.items[k].body);
  }
  return count;
}

static int list_block(World *world, Block block, int at, int after);

// These list from line `at` on, and return the line that runs first, or `after` if there is none.
static int list_branches(World *world, const Stmt *stmt, uint32_t first, int at, int after) {
  if (first == stmt->branches.count)
    return after;
  IfBranch branch = stmt->branches.items[first];
  if (!branch.condition)
    return list_block(world, branch.body, at, after);
  int next = list_block(world, branch.body, at + 1, after);
  int otherwise = list_branches(world, stmt, first + 1, at + 1 + count_lines(branch.body), after);
  world->listing->lines[at] = (Line){stmt, branch.condition, next, otherwise};
  return at;
}

static int list_block(World *world, Block block, int at, int after) {
  if (block.count == 0)
    return after;
  const Stmt *stmt = block.items[0];
  if (stmt->kind == STMT_ASSIGN && program_slot(world, stmt->assign.target->name) < 0)
    g_ptr_array_add(world->variables, (char *)stmt->assign.target->name);
  int size = count_lines((Block){.items = block.items, .count = 1});
  Block rest = {.items = block.items + 1, .count = block.count - 1};
  after = list_block(world, rest, at + size, after);
  if (stmt->kind == STMT_IF)
    return list_branches(world, stmt, 0, at, after);
  world->listing->lines[at] = stmt->kind == STMT_WHILE
                                  ? (Line){stmt, stmt->repeat.condition,
                                           list_block(world, stmt->repeat.body, at + 1, at), after}
                                  : (Line){stmt, .next = after};
  return at;
}

void program_unfold(World *world, const ModelBody *body) {
  int exit = 1 + count_lines(body->statements);
  world->listing = WORLD_NEW(world, Listing, 1);
  *world->listing = (Listing){body->inputs, WORLD_NEW(world, Line, exit + 1), exit};
  for (uint32_t i = 0; i < body->inputs.count; i++)
    g_ptr_array_add(world->variables, (char *)body->inputs.items[i].name.name);
  g_ptr_array_add(world->variables, "pc");
  g_ptr_array_add(world->variables, "result");
  list_block(world, body->statements, 1, exit);
}

static bool add_start(World *world, Env env G_GNUC_UNUSED, Value inputs, void *starts) {
  Value state = box_list(world, KIND_ARRAY, NULL, (int)world->variables->len);
  memcpy(state.items, inputs.items, inputs.count * sizeof(Value));
  state.items[inputs.count] = box_number(1);
  box_append(world, starts, state);
  return true;
}

Value program_starts(World *world) {
  Value starts = box_list(world, KIND_ARRAY, NULL, 0);
  eval_each(world, (Env){world->top, NULL}, world->listing->inputs, add_start, &starts);
  return starts;
}

void program_step(World *world, void *unused G_GNUC_UNUSED) {
  Env env = {world->top, NULL};
  Value state = {KIND_ARRAY, .count = (int)world->variables->len, .items = world->state};
  Line line = world->listing->lines[program_pc(world, state)];
  const Stmt *stmt = line.statement;
  if (!stmt || (stmt->kind == STMT_ASSUME && !eval_truth(world, env, stmt->expr)))
    world_abandon(world, OUTCOME_BLOCKED, "the end of a run");
  state = box_copy(world, state);
  if (stmt->kind == STMT_ASSERT)
    world_require(world, eval_truth(world, env, stmt->expr), "a false assertion");
  if (stmt->kind == STMT_ASSIGN)
    state.items[program_slot(world, stmt->assign.target->name)] =
        eval(world, env, stmt->assign.value);
  if (stmt->kind == STMT_RETURN)
    state.items[program_slot(world, "result")] = eval(world, env, stmt->expr);
  bool goes_on = !line.test || eval_truth(world, env, line.test);
  state.items[program_slot(world, "pc")] = box_number(goes_on ? line.next : line.otherwise);
  world->state = state.items;
}

const Expr *program_at_exit(World *world, const Expr *claim) {
  Expr *parts = WORLD_NEW(world, Expr, 4);
  ChainLink *links = WORLD_NEW(world, ChainLink, 2);
  parts[0] = (Expr){EXPR_NAME, .name = "pc"};
  parts[1] = (Expr){EXPR_NUMBER, .number = world->listing->exit};
  parts[2] = (Expr){EXPR_COMPARE, .binary = {INFIX_EQUAL, &parts[0], &parts[1]}};
  links[0] = (ChainLink){.operand = &parts[2]};
  links[1] = (ChainLink){.op = INFIX_IMPLIES, .operand = claim};
  parts[3] = (Expr){EXPR_IMPLIES, .chain = {.items = links, .count = 2}};
  return &parts[3];
}

json_t *program_json(const World *world, Value state, int count) {
  json_t *json = json_object();
  for (int i = 0; i < count; i++)
    if (state.items[i].kind != KIND_UNSET)
      json_object_set_new(json, world->variables->pdata[i], box_json(state.items[i]));
  return json;
}
