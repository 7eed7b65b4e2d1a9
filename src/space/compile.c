#include "space/compile.h"

#include "model/arithmetic.h"
#include "model/footprint.h"
#include "space/builder.h"

typedef struct Compiler {
  Builder builder;
  const Model *model;
  uint32_t serial;      // of the action in hand, from 1
  uint32_t *written_by; // for each slot, the serial of the last action to write it
  uint32_t *touched_by; // the same for each node
  WordEdit *edits;      // for each word of a touched node
  IndexVector touched;
  uint32_t roaming; // updates of the action in hand whose nodes are not among those
  VECTOR(Instruction) patches;
} Compiler;

static void touch(Compiler *compiler, uint32_t node) {
  const TreeNode *nodes = compiler->builder.layout->nodes;
  if (compiler->touched_by[node] == compiler->serial)
    return;
  compiler->touched_by[node] = compiler->serial;
  compiler->edits[2 * (size_t)node] = compiler->edits[2 * (size_t)node + 1] =
      (WordEdit){.keep = UINT64_MAX};
  if (node) {
    IdPlace place = tree_id_place(nodes, node);
    touch(compiler, nodes[node].parent);
    compiler->edits[place.word].keep &= ~((uint64_t)UINT32_MAX << place.shift);
  }
  compiler->touched.items[compiler->touched.count++] = node;
}

// Folds an assignment of a constant, or an increment by a constant, into the edit of its word.
static bool fold_update(Compiler *compiler, const Update *update) {
  const Terms *terms = compiler->model->terms;
  const Packing *packing = &compiler->builder.layout->slots[update->slot];
  WordEdit *edit = &compiler->edits[packing->word];
  uint64_t mask = packing_mask(packing);
  int64_t number = 0;
  if (term_is_constant(terms, update->value, &number)) {
    uint64_t stored = (uint64_t)number - (uint64_t)packing->base;
    if (stored > mask)
      return false;
    edit->keep &= ~(mask << packing->shift);
    edit->plus |= stored << packing->shift;
    return true;
  }
  if (!update_is_increment(terms, update, &number))
    return false;
  Range declared = terms_slot_range(terms, update->slot);
  uint64_t size = number < 0 ? -(uint64_t)number : (uint64_t)number;
  Range before = builder_slot_range(&compiler->builder, update->slot);
  if (size > mask || !range_is_bounded(arithmetic_range(TERM_ADD, before, (Range){number, number})))
    return false;
  *(number < 0 ? &edit->minus : &edit->plus) |= size << packing->shift;
  // A slot that lacks either bound starts narrow, so it may outgrow its bits upward.
  if (number < 0 ? declared.lo == INT64_MIN : !range_is_bounded(declared))
    edit->tops |= UINT64_C(1) << (packing->shift + packing->bits - 1);
  return true;
}

// A copy of one slot to another that is packed alike needs no column, and joins a copy of their
// neighbours: shifting a queue moves all its items at once.
static bool add_move(Compiler *compiler, const Update *update) {
  const TermNode *value = term_node(compiler->model->terms, update->value);
  if (update->indexed || value->op != TERM_SLOT)
    return false;
  Packing from = compiler->builder.layout->slots[value->detail];
  Packing to = compiler->builder.layout->slots[update->slot];
  if (from.base != to.base || from.bits != to.bits)
    return false;
  Instruction move = {.opcode = DO_PATCH_MOVE,
                      .detail = from.word,
                      .shift = from.shift,
                      .bits = from.bits,
                      .number = (int64_t)to.word * 64 + to.shift};
  size_t count = compiler->patches.count;
  Instruction *last = count ? &compiler->patches.items[count - 1] : NULL;
  if (count && last->opcode == DO_PATCH_MOVE && last->detail == move.detail && to.shift &&
      last->shift + last->bits == move.shift && last->number + last->bits == move.number)
    last->bits += move.bits;
  else
    compiler->builder.failed |= !vector_push(compiler->model->budget, &compiler->patches, move);
  return true;
}

static void add_patch(Compiler *compiler, const Update *update) {
  Builder *builder = &compiler->builder;
  Operand value = builder_term(builder, update->value);
  Instruction patch = {.opcode = DO_PATCH, .detail = update->slot, .shift = lane_for(value.range)};
  patch.in[0] = builder_number(builder, value, patch.shift);
  if (update->indexed) {
    Operand index = builder_term(builder, update->index);
    Operand condition = builder_term(builder, update->condition);
    patch.opcode = DO_PATCH_INDEXED;
    patch.detail = update->slots;
    patch.bits = lane_for(index.range);
    patch.in[1] = builder_number(builder, index, patch.bits);
    patch.number = operand_is(condition, 1);
    patch.in[2] = patch.number ? 0 : builder_bits(builder, condition);
  }
  builder->failed |= !vector_push(compiler->model->budget, &compiler->patches, patch);
}

// Whether copying every leaf that may be written would cost more than going row by row. A few
// samples of the list tell that.
static bool roams(const Layout *layout, List slots) {
  enum { SAMPLES = 16, FEW_LEAVES = 4 };
  uint32_t leaves[SAMPLES];
  uint32_t count = 0;
  for (uint64_t k = 0; k < SAMPLES && slots.count > FEW_LEAVES; k++) {
    leaves[count] = layout->slots[slots.items[k * slots.count / SAMPLES]].word / 2;
    uint32_t first = 0;
    while (leaves[first] != leaves[count])
      first++;
    count += first == count;
  }
  return count > FEW_LEAVES;
}

// Edits apply before patches, so an update is folded only if nothing earlier writes its slot.
static void add_update(Compiler *compiler, const Update *update) {
  const Packing *packings = compiler->builder.layout->slots;
  int64_t only = update->slot;
  List slots = update->indexed ? terms_list(compiler->model->terms, update->slots)
                               : (List){.items = &only, .count = 1};
  if (roams(compiler->builder.layout, slots)) {
    compiler->roaming++;
    add_patch(compiler, update);
    return;
  }
  bool first_write =
      !update->indexed && !compiler->roaming && compiler->written_by[only] != compiler->serial;
  if (!update->indexed && packings[only].bits == 0)
    return;
  for (uint32_t k = 0; k < slots.count; k++) {
    compiler->written_by[slots.items[k]] = compiler->serial;
    touch(compiler, packings[slots.items[k]].word / 2);
  }
  if (!(first_write && fold_update(compiler, update)) && !add_move(compiler, update))
    add_patch(compiler, update);
}

static void add_successors(Compiler *compiler, const Action *action) {
  Builder *builder = &compiler->builder;
  Code *code = builder->code;
  compiler->serial++;
  compiler->touched.count = compiler->patches.count = compiler->roaming = 0;
  touch(compiler, 0);
  for (uint32_t i = 0; i < action->update_count; i++)
    add_update(compiler, &action->updates[i]);
  uint32_t count = (uint32_t)compiler->touched.count;
  builder_append(builder, (Instruction){.opcode = DO_EMIT,
                                        .bits = compiler->roaming > 0,
                                        .detail = count,
                                        .number = (int64_t)code->touches.count});
  uint64_t most = count + (uint64_t)compiler->roaming * builder->layout->nodes[0].tier;
  code->most_touches = (uint32_t)MAX(code->most_touches, MIN(most, builder->layout->node_count));
  for (uint32_t i = 0; i < count; i++) {
    uint32_t node = compiler->touched.items[i];
    const WordEdit *edits = &compiler->edits[2 * (size_t)node];
    builder->failed |=
        !vector_push(compiler->model->budget, &code->touches, (Touch){node, {edits[0], edits[1]}});
  }
  for (size_t i = 0; i < compiler->patches.count; i++)
    builder_append(builder, compiler->patches.items[i]);
}

static void add_test(Builder *builder, Opcode opcode, uint32_t detail, Operand condition) {
  condition = builder_truth(builder, condition);
  builder_append(builder, (Instruction){.opcode = opcode,
                                        .detail = detail,
                                        .bits = condition.negated,
                                        .in = {condition.reg}});
}

static void add_action(Compiler *compiler, uint32_t index) {
  Builder *builder = &compiler->builder;
  const Action *action = &compiler->model->actions.items[index];
  Operand fails = {0};
  for (uint32_t i = 0; i < action->errors.count; i++)
    fails = builder_or(builder, fails, builder_term(builder, action->errors.items[i].condition));
  if (!operand_is(fails, 0))
    add_test(builder, DO_FAIL, index, fails);
  Operand guard = builder_term(builder, action->guard);
  if (operand_is(guard, 0))
    return;
  add_test(builder, DO_ENABLE, index, guard);
  Section updates = builder_begin(builder);
  add_successors(compiler, action);
  builder_end(builder, updates);
}

static void add_actions(Compiler *compiler, bool apart) {
  Builder *builder = &compiler->builder;
  const Model *model = compiler->model;
  size_t most = 16 * (model->actions.count + terms_count(model->terms)) + 100000;
  for (uint32_t index = 0; index < model->actions.count && !builder->failed; index++) {
    Section section = builder_begin(builder);
    add_action(compiler, index);
    builder->failed |= index % 1024 == 1023 && budget_spent(model->budget);
    if (!apart)
      continue;
    builder_end(builder, section);
    builder_append(builder, (Instruction){.opcode = DO_STOP});
    if (builder->code->instructions.count > most) {
      code_clear(builder->code, model->budget);
      return;
    }
  }
  if (!apart)
    builder_append(builder, (Instruction){.opcode = DO_STOP});
}

static bool compile_actions(Code *code, const Model *model, const Layout *layout, bool apart) {
  Budget *budget = model->budget;
  Compiler compiler = {.model = model};
  builder_init(&compiler.builder, model->terms, layout, code);
  compiler.written_by = budget_alloc(budget, layout->slot_count, sizeof(uint32_t));
  compiler.touched_by = budget_alloc(budget, layout->node_count, sizeof(uint32_t));
  compiler.edits = budget_alloc(budget, 2 * (size_t)layout->node_count, sizeof(WordEdit));
  if (compiler.written_by && compiler.touched_by && compiler.edits &&
      vector_reserve(budget, &compiler.touched, layout->node_count))
    add_actions(&compiler, apart);
  else
    compiler.builder.failed = true;
  budget_free(budget, compiler.written_by);
  budget_free(budget, compiler.touched_by);
  budget_free(budget, compiler.edits);
  vector_free(budget, &compiler.touched);
  vector_free(budget, &compiler.patches);
  return builder_finish(&compiler.builder);
}

bool compile_together(Code *code, const Model *model, const Layout *layout) {
  return compile_actions(code, model, layout, false);
}

bool compile_apart(Code *code, const Model *model, const Layout *layout) {
  return compile_actions(code, model, layout, true);
}

bool compile_outputs(Code *code, const Model *model, const Layout *layout, const Term *terms,
                     uint32_t conditions, uint32_t count, bool after_actions) {
  Builder builder;
  builder_init(&builder, model->terms, layout, code);
  if (after_actions)
    builder_assume_stepped(&builder, model->can_step);
  for (uint32_t index = 0; index < count && !builder.failed; index++) {
    Operand value = builder_term(&builder, terms[index]);
    if (index >= conditions)
      builder_append(&builder, (Instruction){.opcode = DO_OUTPUT,
                                             .detail = index,
                                             .shift = true,
                                             .in = {builder_number(&builder, value, LANE_64)}});
    else if (!operand_is(value, 0))
      add_test(&builder, DO_OUTPUT, index, value);
  }
  builder_append(&builder, (Instruction){.opcode = DO_STOP});
  return builder_finish(&builder);
}
