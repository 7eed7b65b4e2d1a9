// Writes a model's terms as SMT-LIB 2 text. A term that is used twice or nested deeply is bound by
// `let`, so the text is linear in the terms' number and nothing recurses on their depth.
//
// A formula is written in three steps: script_need for each use of a term, script_bind, and then
// script_term for each use. script_unbind ends it.
#pragma once

#include "model/cone.h"
#include "prove/symbols.h"

#include <stdio.h>

typedef enum { WANT_INT, WANT_BOOL } Want;

typedef struct ScriptNode {
  uint32_t uses;
  uint32_t size;  // of its text in operators, counting a bound term as one
  uint32_t depth; // likewise
  uint32_t level; // the most bindings on a way down from it, its own included
  bool is_bool, is_bound;
} ScriptNode;

typedef struct Script {
  FILE *out;
  const Model *model;
  const Symbols *symbols;
  const char *time; // what follows the `@` in the name of a variable
  Cone cone;
  IndexVector roots;
  VECTOR(ScriptNode) nodes; // by position in the cone
  uint32_t open_lets;
  bool refused; // by the budget; the text is then worthless
} Script;

Script script_new(FILE *out, const Model *model, const Symbols *symbols);
void script_clear(Script *script);

void script_print(Script *script, const char *format, ...) G_GNUC_PRINTF(2, 3);

// A line of its own, which no character of the text can end early.
void script_comment(Script *script, int indent, const char *format, ...) G_GNUC_PRINTF(3, 4);

void script_number(Script *script, int64_t value);
void script_variable(Script *script, uint32_t slot, const char *time);

// The slot's value at the script's time. A slot that has only one needs no variable, and before the
// start it has none.
void script_read(Script *script, uint32_t slot);

void script_need(Script *script, Term term);
void script_bind(Script *script);
void script_term(Script *script, Term term, Want want);
void script_unbind(Script *script);

// As script_term, for a value of the slot's type.
void script_value(Script *script, Term term, uint32_t slot);
