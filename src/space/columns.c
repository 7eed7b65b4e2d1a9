#include "space/columns.h"

typedef struct Allocator {
  Budget *budget;
  const Register *registers;
  uint32_t *last_uses; // an instruction's position plus one; 0 if the register is never read
  uint32_t *offsets;
  IndexVector spare[LANE_BIT + 1];
  size_t bytes;
} Allocator;

// A result that may overflow is computed even if ranges have settled all that reads it. Otherwise
// the search would find what the stepper cannot replay.
static bool is_dead(const Allocator *allocator, const Instruction *instruction) {
  return instruction->out && !allocator->last_uses[instruction->out] &&
         instruction->opcode != DO_CHECKED;
}

static void find_last_uses(Allocator *allocator, const Code *code) {
  for (size_t position = code->instructions.count; position-- > 0;) {
    const Instruction *instruction = &code->instructions.items[position];
    for (unsigned k = 0; k < 3 && !is_dead(allocator, instruction); k++)
      if (instruction->in[k] && !allocator->last_uses[instruction->in[k]])
        allocator->last_uses[instruction->in[k]] = (uint32_t)position + 1;
  }
}

static uint32_t take_column(Allocator *allocator, Lane lane) {
  IndexVector *spare = &allocator->spare[lane];
  if (spare->count)
    return spare->items[--spare->count];
  size_t offset = allocator->bytes;
  allocator->bytes += lane == LANE_BIT ? sizeof(Mask) : (size_t)MAX_ROWS << lane;
  return (uint32_t)offset;
}

// An operand's column may become the result's: kernels go row by row within one lane.
static bool place(Allocator *allocator, Instruction *instruction, size_t position) {
  for (unsigned k = 0; k < 3; k++) {
    uint32_t reg = instruction->in[k];
    instruction->in[k] = allocator->offsets[reg];
    if (allocator->last_uses[reg] != position + 1)
      continue;
    allocator->last_uses[reg] = 0;
    IndexVector *spare = &allocator->spare[allocator->registers[reg].lane];
    if (!vector_push(allocator->budget, spare, allocator->offsets[reg]))
      return false;
  }
  uint32_t reg = instruction->out;
  if (reg)
    instruction->out = allocator->offsets[reg] =
        take_column(allocator, allocator->registers[reg].lane);
  if (allocator->bytes > UINT32_MAX)
    budget_exhaust_memory(allocator->budget);
  return allocator->bytes <= UINT32_MAX;
}

static bool rewrite(Allocator *allocator, Code *code) {
  Instruction *instructions = code->instructions.items;
  size_t kept = 0;
  size_t enable = 0;
  for (size_t position = 0; position < code->instructions.count; position++) {
    Instruction instruction = instructions[position];
    if (is_dead(allocator, &instruction))
      continue;
    bool is_entry = kept == 0 || instructions[kept - 1].opcode == DO_STOP;
    if (!place(allocator, &instruction, position) ||
        (is_entry && !vector_push(allocator->budget, &code->entries, (uint32_t)kept)))
      return false;
    if (instruction.opcode == DO_ENABLE)
      enable = kept;
    if (instruction.opcode == DO_EMIT || instruction.opcode >= DO_PATCH)
      instructions[enable].number = (int64_t)(kept - enable);
    instructions[kept++] = instruction;
  }
  code->instructions.count = kept;
  code->column_bytes = allocator->bytes;
  return true;
}

bool columns_assign(Code *code, const Register *registers, size_t count, Budget *budget) {
  Allocator allocator = {.budget = budget, .registers = registers};
  allocator.last_uses = budget_alloc(budget, count, sizeof(uint32_t));
  allocator.offsets = budget_alloc(budget, count, sizeof(uint32_t));
  bool ok = allocator.last_uses && allocator.offsets;
  if (ok) {
    find_last_uses(&allocator, code);
    ok = rewrite(&allocator, code);
  }
  for (unsigned lane = 0; lane <= LANE_BIT; lane++)
    vector_free(budget, &allocator.spare[lane]);
  budget_free(budget, allocator.last_uses);
  budget_free(budget, allocator.offsets);
  return ok;
}
