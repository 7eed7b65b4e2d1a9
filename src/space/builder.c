#include "space/builder.h"

#include "model/arithmetic.h"
#include "space/columns.h"

// Up to this many entries, selecting among whole columns beats a gather for each row.
enum { SHORT_LIST = 24 };
enum { NODE_BYTES = 2 * sizeof(uint64_t) };

static Budget *budget_of(const Builder *builder) {
  return builder->layout->budget;
}

void builder_init(Builder *builder, const Terms *terms, const Layout *layout, Code *code) {
  *builder = (Builder){.terms = terms, .layout = layout, .code = code, .cone = {.terms = terms}};
  builder->slot_registers = budget_alloc(layout->budget, layout->slot_count, sizeof(uint32_t));
  builder->plane_registers =
      budget_alloc(layout->budget, (size_t)layout->node_count * NODE_BYTES, sizeof(uint32_t));
  builder->failed = !builder->slot_registers || !builder->plane_registers ||
                    !vector_push(layout->budget, &builder->registers, (Register){.stale = true});
}

bool builder_finish(Builder *builder) {
  Budget *budget = budget_of(builder);
  bool ok = !builder->failed && columns_assign(builder->code, builder->registers.items,
                                               builder->registers.count, budget);
  cone_clear(&builder->cone);
  vector_free(budget, &builder->values);
  vector_free(budget, &builder->registers);
  budget_free(budget, builder->slot_registers);
  budget_free(budget, builder->plane_registers);
  return ok;
}

Section builder_begin(const Builder *builder) {
  return (Section){builder->cone.order.count, builder->registers.count};
}

void builder_end(Builder *builder, Section section) {
  cone_truncate(&builder->cone, section.members);
  for (size_t reg = section.registers; reg < builder->registers.count; reg++)
    builder->registers.items[reg].stale = true;
}

void builder_append(Builder *builder, Instruction instruction) {
  builder->failed = builder->failed ||
                    !vector_push(budget_of(builder), &builder->code->instructions, instruction);
}

static uint32_t define(Builder *builder, Lane lane, Instruction instruction) {
  instruction.out = (uint32_t)builder->registers.count;
  builder->failed = builder->failed ||
                    !vector_push(budget_of(builder), &builder->registers, (Register){.lane = lane});
  builder_append(builder, instruction);
  return builder->failed ? 0 : instruction.out;
}

static Register *at(const Builder *builder, uint32_t reg) {
  return &builder->registers.items[reg];
}

// The register's copy in a lane, which the instruction makes if there is none yet.
static uint32_t copy(Builder *builder, uint32_t reg, Lane lane, Instruction instruction) {
  if (at(builder, at(builder, reg)->copies[lane])->stale) {
    instruction.in[0] = reg;
    uint32_t made = define(builder, lane, instruction);
    at(builder, reg)->copies[lane] = made;
  }
  return at(builder, reg)->copies[lane];
}

Lane lane_for(Range range) {
  if (range.lo >= INT8_MIN && range.hi <= INT8_MAX)
    return LANE_8;
  if (range.lo >= INT16_MIN && range.hi <= INT16_MAX)
    return LANE_16;
  return range.lo >= INT32_MIN && range.hi <= INT32_MAX ? LANE_32 : LANE_64;
}

static Operand constant(int64_t value) {
  return (Operand){.range = {value, value}};
}

static Operand truth(uint32_t reg, bool negated) {
  return (Operand){reg, negated, RANGE_BOOL};
}

static bool is_bits(const Builder *builder, Operand operand) {
  return operand.reg && at(builder, operand.reg)->lane == LANE_BIT;
}

static uint32_t negation(Builder *builder, uint32_t reg) {
  Lane lane = at(builder, reg)->lane;
  uint8_t opcode = lane == LANE_BIT ? DO_NOT : DO_EQUAL_NUMBER + lane;
  return copy(builder, reg, LANE_BIT, (Instruction){.opcode = opcode});
}

Operand builder_truth(Builder *builder, Operand operand) {
  if (!operand.reg) {
    Instruction fill = {.opcode = DO_FILL_BITS, .number = operand.range.lo ? -1 : 0};
    return truth(define(builder, LANE_BIT, fill), false);
  }
  return is_bits(builder, operand) ? operand : truth(negation(builder, operand.reg), true);
}

uint32_t builder_bits(Builder *builder, Operand operand) {
  operand = builder_truth(builder, operand);
  return operand.negated && operand.reg ? negation(builder, operand.reg) : operand.reg;
}

uint32_t builder_number(Builder *builder, Operand operand, Lane lane) {
  if (!operand.reg)
    return define(builder, lane,
                  (Instruction){.opcode = DO_FILL + lane, .number = operand.range.lo});
  Lane from = at(builder, operand.reg)->lane;
  if (from == LANE_BIT)
    return copy(builder, builder_bits(builder, operand), lane,
                (Instruction){.opcode = DO_SPREAD + lane});
  return from == lane ? operand.reg
                      : copy(builder, operand.reg, lane,
                             (Instruction){.opcode = DO_CONVERT + lane, .detail = from});
}

static Operand negate(Builder *builder, Operand operand) {
  if (!operand.reg)
    return constant(!operand.range.lo);
  operand = builder_truth(builder, operand);
  return truth(operand.reg, !operand.negated);
}

static uint32_t combine(Builder *builder, Opcode opcode, Operand left, Operand right) {
  return define(builder, LANE_BIT, (Instruction){.opcode = opcode, .in = {left.reg, right.reg}});
}

static Operand conjoin(Builder *builder, Operand left, Operand right) {
  if (!left.reg)
    return left.range.lo ? right : left;
  if (!right.reg)
    return right.range.lo ? left : right;
  left = builder_truth(builder, left);
  right = builder_truth(builder, right);
  if (left.negated == right.negated)
    return truth(combine(builder, left.negated ? DO_OR : DO_AND, left, right), left.negated);
  return truth(
      combine(builder, DO_AND_NOT, left.negated ? right : left, left.negated ? left : right),
      false);
}

Operand builder_or(Builder *builder, Operand left, Operand right) {
  left = negate(builder, left);
  return negate(builder, conjoin(builder, left, negate(builder, right)));
}

Range builder_slot_range(const Builder *builder, uint32_t slot) {
  return packing_range(&builder->layout->slots[slot], terms_slot_range(builder->terms, slot));
}

static uint32_t extract(Builder *builder, const Packing *packing, Lane lane) {
  Instruction field = {.opcode = DO_EXTRACT + lane,
                       .shift = packing->shift,
                       .bits = packing->bits,
                       .detail = packing->word,
                       .number = packing->base};
  if (lane != LANE_8 || packing->shift % 8 + packing->bits > 8)
    return define(builder, lane, field);
  uint32_t *plane = &builder->plane_registers[packing->word * 8 + packing->shift / 8];
  if (at(builder, *plane)->stale)
    *plane =
        define(builder, LANE_8,
               (Instruction){
                   .opcode = DO_PLANE, .shift = packing->shift / 8 * 8, .detail = packing->word});
  bool is_bit = packing->bits == 1 && packing->base == 0;
  field.opcode = is_bit ? DO_PLANE_BIT : DO_PLANE_FIELD;
  field.shift %= 8;
  field.in[0] = *plane;
  uint32_t reg = define(builder, is_bit ? LANE_BIT : LANE_8, field);
  Instruction add = {.opcode = DO_ADD_NUMBER + LANE_8, .in = {reg}, .number = packing->base};
  return packing->base ? define(builder, LANE_8, add) : reg;
}

static Operand slot_value(Builder *builder, uint32_t slot) {
  Range range = builder_slot_range(builder, slot);
  uint32_t *reg = &builder->slot_registers[slot];
  if (range.lo != range.hi && at(builder, *reg)->stale)
    *reg = extract(builder, &builder->layout->slots[slot], lane_for(range));
  return (Operand){.reg = *reg, .range = range};
}

static Operand on_bits(Builder *builder, TermOp op, Operand left, Operand right) {
  // The ranges have settled every comparison of a bit with a constant but these.
  if (!right.reg)
    return op == TERM_EQUAL && right.range.lo ? left : negate(builder, left);
  if (op == TERM_LESS)
    return conjoin(builder, negate(builder, left), right);
  return truth(combine(builder, DO_XOR, left, right), left.negated == right.negated);
}

static Operand arithmetic(Builder *builder, TermOp op, Operand left, Operand right) {
  static const uint8_t opcodes[] = {
      [TERM_EQUAL] = DO_EQUAL,         [TERM_LESS] = DO_LESS,         [TERM_ADD] = DO_ADD,
      [TERM_SUBTRACT] = DO_SUBTRACT,   [TERM_MULTIPLY] = DO_MULTIPLY, [TERM_DIVIDE] = DO_DIVIDE,
      [TERM_REMAINDER] = DO_REMAINDER, [TERM_MIN] = DO_MIN,           [TERM_MAX] = DO_MAX};
  Range range = arithmetic_range(op, left.range, right.range);
  if (range_is_single(range))
    return constant(range.lo);
  bool compares = op == TERM_EQUAL || op == TERM_LESS;
  if (compares && is_bits(builder, left) && (!right.reg || is_bits(builder, right)))
    return on_bits(builder, op, left, right);
  Lane lane = lane_for(range_hull(range, range_hull(left.range, right.range)));
  Instruction instruction = {.opcode = opcodes[op] + lane, .detail = op};
  bool checked = !range_is_bounded(range) && op >= TERM_ADD && op <= TERM_DIVIDE;
  instruction.in[0] = builder_number(builder, left, lane);
  if (!checked && !right.reg && op <= TERM_ADD) {
    instruction.opcode += DO_ADD_NUMBER - DO_ADD;
    instruction.number = right.range.lo;
  } else {
    instruction.in[1] = builder_number(builder, right, lane);
  }
  instruction.opcode = checked ? DO_CHECKED : instruction.opcode;
  return (Operand){.reg = define(builder, compares ? LANE_BIT : lane, instruction), .range = range};
}

static Operand choose(Builder *builder, Operand condition, Operand then, Operand otherwise) {
  if (!condition.reg)
    return condition.range.lo ? then : otherwise;
  Range range = range_hull(then.range, otherwise.range);
  if (range_is_single(range))
    return then;
  if (range.lo == 0 && range.hi == 1) {
    then = conjoin(builder, condition, then);
    return builder_or(builder, then, conjoin(builder, negate(builder, condition), otherwise));
  }
  Lane lane = lane_for(range);
  condition = builder_truth(builder, condition);
  Instruction select = {.opcode = DO_SELECT + lane, .in = {condition.reg}};
  select.in[condition.negated ? 2 : 1] = builder_number(builder, then, lane);
  select.in[condition.negated ? 1 : 2] = builder_number(builder, otherwise, lane);
  return (Operand){.reg = define(builder, lane, select), .range = range};
}

static Operand entry_value(Builder *builder, TermOp op, int64_t entry) {
  return op == TERM_LOAD ? slot_value(builder, (uint32_t)entry) : constant(entry);
}

static Operand indexed(Builder *builder, const TermNode *node, Operand index) {
  List list = terms_list(builder->terms, node->detail);
  uint32_t first = clamp_index(index.range.lo, list.count);
  uint32_t last = clamp_index(index.range.hi, list.count);
  if (last - first < SHORT_LIST) {
    Operand result = entry_value(builder, node->op, list.items[last]);
    for (uint32_t k = last; k-- > first;) {
      Operand below = arithmetic(builder, TERM_LESS, index, constant(k + 1));
      result = choose(builder, below, entry_value(builder, node->op, list.items[k]), result);
    }
    return result;
  }
  Instruction gather = {.opcode = node->op == TERM_LOAD ? DO_LOAD : DO_LOOK_UP,
                        .detail = node->detail,
                        .in = {builder_number(builder, index, LANE_64)}};
  return (Operand){.reg = define(builder, LANE_64, gather), .range = node->range};
}

static Operand compute(Builder *builder, const TermNode *node) {
  Operand in[3] = {{0}};
  for (unsigned k = 0; k < node->arity; k++)
    in[k] = builder->values.items[cone_position(&builder->cone, node->operands[k])];
  switch (node->op) {
  case TERM_CONSTANT:
    return constant(node->range.lo);
  case TERM_SLOT:
    return slot_value(builder, node->detail);
  case TERM_NOT:
    return negate(builder, in[0]);
  case TERM_AND:
    return conjoin(builder, in[0], in[1]);
  case TERM_OR:
    return builder_or(builder, in[0], in[1]);
  case TERM_IF:
    return choose(builder, in[0], in[1], in[2]);
  case TERM_LOOK_UP:
  case TERM_LOAD:
    return indexed(builder, node, in[0]);
  default:
    return arithmetic(builder, node->op, in[0], in[1]);
  }
}

static bool admit(Builder *builder, bool added) {
  builder->failed =
      builder->failed || !added ||
      !vector_reserve(budget_of(builder), &builder->values, builder->cone.order.count);
  return !builder->failed;
}

void builder_assume_stepped(Builder *builder, Term term) {
  if (term_node(builder->terms, term)->op == TERM_CONSTANT ||
      !admit(builder, cone_add_leaf(&builder->cone, term)))
    return;
  uint32_t reg = define(builder, LANE_BIT, (Instruction){.opcode = DO_STEPPED});
  builder->values.items[cone_position(&builder->cone, term)] = truth(reg, false);
}

Operand builder_term(Builder *builder, Term term) {
  size_t known = builder->cone.order.count;
  if (!admit(builder, cone_add(&builder->cone, term)))
    return constant(0);
  for (size_t i = known; i < builder->cone.order.count && !builder->failed; i++)
    builder->values.items[i] =
        compute(builder, term_node(builder->terms, builder->cone.order.items[i]));
  return builder->failed ? constant(0) : builder->values.items[cone_position(&builder->cone, term)];
}
