// The user's variables and enum values as symbols of SMT-LIB 2. Each carries a mark (`x@0`,
// `$idle`, `safe?`) that no word of the standard has, and no two are the same.
#pragma once

#include "smt/slots.h"

typedef struct SlotSymbol {
  const char *stem; // `P[1].at`, `q.len`; an `@` and a time complete it
  bool needs_bars, is_bool;
  const char *const *values; // of an enum: a symbol for each
} SlotSymbol;

typedef struct ValueSymbol {
  const char *symbol;
  uint32_t position;
} ValueSymbol;

typedef struct Symbols {
  const Model *model;
  const char *logic; // the smallest standard one that is sure to have all of the model's terms
  Arena arena;
  const SlotFacts *facts; // by slot
  VECTOR(SlotSymbol) slots;
  VECTOR(ValueSymbol) values;
} Symbols;

// False if the budget refuses. Clear the symbols in either case.
bool symbols_init(Symbols *symbols, const Model *model);
void symbols_clear(Symbols *symbols);

// NULL unless the slot is an enum that has this value.
const char *symbols_value(const Symbols *symbols, uint32_t slot, int64_t value);

// A set of names that are taken, and a symbol for a further one, which the caller frees.
GHashTable *symbols_new_names(void);
char *symbols_unique(GHashTable *taken, const char *prefix, const char *name, const char *suffix);
