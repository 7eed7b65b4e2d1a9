// The head of a path such as `P[i].queue[0].kind` is the part that names symbols: `P[i].queue`.
// A computed index into a family makes it a choice among several.
#pragma once

#include "lower/value.h"

typedef struct Head {
  const Expr *expr;
  bool named;     // if not, the expression is a local, an enum's value, a call or the like
  uint32_t count; // of symbols; 0 if it is wrong
  Symbol *one;
  Symbol *const *many;       // if there are several
  Term position;             // among them
  const IndexSpread *spread; // set when several variables of one type have been made one choice
} Head;

static inline Symbol *head_symbol(const Head *head, uint32_t choice) {
  return head->many ? head->many[choice] : head->one;
}

Head find_head(Lowering *lw, const Expr *expr);

// One step further: the members of families at an index.
Head head_index(Lowering *lw, Head families, const Expr *whole, const Expr *index);

// Where this choice is the one that is meant.
Term head_condition(Lowering *lw, const Head *head, uint32_t choice);

// The one symbol of this kind that the whole expression names. If there is none, it raises nothing.
Symbol *find_symbol(Lowering *lw, const Expr *expr, SymbolKind kind);

// The position of a key among an array's or a family's indices; one that they lack is a model
// error.
Term index_position(Lowering *lw, Value key, const Type *index, const Expr *expr, Span subject);
