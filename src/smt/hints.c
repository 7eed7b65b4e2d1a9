#include "smt/hints.h"

#include "model/cone.h"

// A summand that reads more slots than this is seldom left alone by a step.
enum { MOST_READS = 4 };

typedef struct Reads {
  uint32_t count; // above MOST_READS if there are too many
  uint32_t slots[MOST_READS];
  bool is_summand;
} Reads;

static void add_read(Reads *reads, uint32_t slot) {
  for (uint32_t i = 0; i < MIN(reads->count, MOST_READS); i++)
    if (reads->slots[i] == slot)
      return;
  if (reads->count < MOST_READS)
    reads->slots[reads->count] = slot;
  reads->count++;
}

static bool is_linear(const Terms *terms, const TermNode *node) {
  return node->op == TERM_ADD || node->op == TERM_SUBTRACT ||
         (node->op == TERM_MULTIPLY && term_node(terms, node->operands[1])->op == TERM_CONSTANT);
}

// `reads` is by position in the cone.
static void find_reads(const Cone *cone, Reads *reads) {
  for (size_t at = 0; at < cone->order.count; at++) {
    const TermNode *node = term_node(cone->terms, cone->order.items[at]);
    if (node->op == TERM_SLOT)
      add_read(&reads[at], node->detail);
    if (node->op == TERM_LOAD)
      reads[at].count = MOST_READS + 1;
    for (unsigned i = 0; i < node->arity; i++) {
      Reads *operand = &reads[cone_position(cone, node->operands[i])];
      operand->is_summand |= is_linear(cone->terms, node);
      for (uint32_t k = 0; k < MIN(operand->count, MOST_READS); k++)
        add_read(&reads[at], operand->slots[k]);
      if (operand->count > MOST_READS)
        reads[at].count = operand->count;
    }
  }
}

static Z3_ast hint(Smt *smt, SmtFrame *before, SmtFrame *after, Term summand, const Reads *reads) {
  Z3_ast same = smt_truth(smt, true);
  for (uint32_t i = 0; i < reads->count; i++) {
    uint32_t slot = reads->slots[i];
    same = smt_and(smt, same,
                   smt_equal(smt, frame_variables(after)[slot], frame_variables(before)[slot]));
  }
  Z3_ast value = frame_number(before, summand);
  Z3_ast kept = smt_equal(smt, frame_number(after, summand), value);
  return kept == same ? smt_truth(smt, true) : smt_implies(smt, same, kept);
}

Z3_ast hints_for_step(Encoder *encoder, Term term, uint32_t time) {
  Smt *smt = encoder_smt(encoder);
  Budget *budget = smt_budget(smt);
  SmtFrame *before = encoder_frame(encoder, time);
  SmtFrame *after = encoder_frame(encoder, time + 1);
  Cone cone = {.terms = encoder_model(encoder)->terms};
  AstVector hints = {0};
  Reads *reads = before && after && cone_add(&cone, term)
                     ? budget_alloc(budget, cone.order.count, sizeof *reads)
                     : NULL;
  if (reads)
    find_reads(&cone, reads);
  for (size_t at = 0; reads && at < cone.order.count; at++) {
    Term member = cone.order.items[at];
    const TermNode *node = term_node(cone.terms, member);
    if (reads[at].is_summand && reads[at].count <= MOST_READS && !is_linear(cone.terms, node) &&
        (smt_spent(smt) ||
         !vector_push(budget, &hints, hint(smt, before, after, member, &reads[at]))))
      break;
  }
  Z3_ast all = smt_all(smt, hints.items, hints.count);
  vector_free(budget, &hints);
  budget_free(budget, reads);
  cone_clear(&cone);
  return all;
}
