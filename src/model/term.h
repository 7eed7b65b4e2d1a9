// Terms: one hash-consed DAG of total functions from a state's slots to mathematical integers.
// Truth values are 0 and 1, and enum values are their positions. Constructors fold constants and
// whatever the operands' ranges decide. An operand's id is always less than its term's, so a pass
// in order of id needs no recursion.
//
// No term can fail: a division by zero gives 0 and an index is clamped. The conditions under which
// that is an error of the model are terms of their own (see ModelError).
#pragma once

#include "base/vector.h"
#include "model/range.h"

typedef uint32_t Term;
enum { TERM_FALSE, TERM_TRUE }; // also the numbers 0 and 1

typedef enum {
  TERM_CONSTANT, // the value is range.lo
  TERM_SLOT,     // `detail` is the slot
  TERM_NOT,
  TERM_AND,
  TERM_OR,
  TERM_EQUAL,
  TERM_LESS,
  TERM_ADD,
  TERM_SUBTRACT,
  TERM_MULTIPLY,
  TERM_DIVIDE, // Euclidean, as is the remainder
  TERM_REMAINDER,
  TERM_MIN,
  TERM_MAX,
  TERM_IF,      // condition, then, else
  TERM_LOOK_UP, // `detail` is a list of numbers, and the operand an index into it, from 0
  TERM_LOAD,    // `detail` is a list of slots, and the operand an index into it, from 0
} TermOp;

static inline bool term_op_is_connective(TermOp op) {
  return op == TERM_NOT || op == TERM_AND || op == TERM_OR;
}

typedef struct TermNode {
  uint8_t op, arity;
  Term operands[3];
  uint32_t detail;
  Range range;
} TermNode;

typedef uint32_t ListId;
typedef struct List {
  const int64_t *items;
  uint32_t count;
  Range range;
} List;

// When the budget refuses, constructors return TERM_FALSE and spoil the budget; the caller finds
// out by asking the budget when it has finished.
typedef struct Terms Terms;

Terms *terms_new(Budget *budget);
void terms_free(Terms *terms);
Budget *terms_budget(const Terms *terms);
uint32_t terms_count(const Terms *terms);

// Makes adding this many terms cheaper. False if the budget refuses.
bool terms_reserve(Terms *terms, size_t more);

// Valid until the next constructor call.
const TermNode *term_node(const Terms *terms, Term term);
Range term_range(const Terms *terms, Term term);
bool term_is_constant(const Terms *terms, Term term, int64_t *value);

// Slots are numbered from 0 in the order of these calls. Returns the number.
uint32_t terms_add_slot(Terms *terms, Range range);
uint32_t terms_slot_count(const Terms *terms);
Range terms_slot_range(const Terms *terms, uint32_t slot);

// Interns a copy of a list that is not empty, in time linear in its length.
ListId terms_add_list(Terms *terms, const int64_t *items, uint32_t count);
List terms_list(const Terms *terms, ListId list);

// Appends the entries of a list of slots. False if the budget refuses.
bool terms_list_slots(const Terms *terms, ListId list, IndexVector *slots);

Term term_constant(Terms *terms, int64_t value);
Term term_slot(Terms *terms, uint32_t slot);
Term term_not(Terms *terms, Term operand);

// TERM_AND to TERM_MAX. Constants whose result is beyond 64 bits stay unfolded.
Term term_binary(Terms *terms, TermOp op, Term left, Term right);
Term term_if(Terms *terms, Term condition, Term then, Term otherwise);

// TERM_LOOK_UP or TERM_LOAD.
Term term_indexed(Terms *terms, TermOp op, ListId list, Term index);

// TERM_AND, TERM_OR or TERM_ADD over any number of operands, or TERM_MIN or TERM_MAX over at least
// one, as a balanced tree.
Term term_join(Terms *terms, TermOp op, const Term *operands, size_t count);

// The term with each slot s replaced by replacements[s]. It has the right value wherever those lie
// in their slots' ranges, and a truth value stays one everywhere.
Term term_substitute(Terms *terms, Term term, const Term *replacements);

// Appends the operands of a nest of conjunctions, left to right. False if the budget refuses.
bool term_conjuncts(const Terms *terms, Term term, IndexVector *conjuncts);

static inline Term term_and(Terms *terms, Term left, Term right) {
  return term_binary(terms, TERM_AND, left, right);
}

static inline Term term_or(Terms *terms, Term left, Term right) {
  return term_binary(terms, TERM_OR, left, right);
}

static inline Term term_at_most(Terms *terms, Term value, Term bound) {
  return term_not(terms, term_binary(terms, TERM_LESS, bound, value));
}
