// Writes JSON to a page as it goes, so that a document need not fit in memory. The emitter places
// the commas; the caller pairs the brackets.
#pragma once

#include "logic/formula.h"
#include "report/page.h"

typedef struct StepFilter StepFilter;

typedef struct Emitter {
  Page *page;
  StepFilter *steps; // for the traces (state_json.h), or NULL
  GHashTable *names; // from a name's address to its JSON
  unsigned depth;
  bool needs_comma, needs_break;
} Emitter;

Emitter emitter_new(Page *page);
void emitter_free(Emitter *emitter);

// Returns the text to which the caller appends one whole value.
GString *emit_raw(Emitter *emitter);

void emit_open(Emitter *emitter, char bracket);
void emit_close(Emitter *emitter, char bracket);

// Puts the next key or value on a new line.
void emit_break(Emitter *emitter);

// A key or a name is escaped only once, so it must stay unchanged while the emitter lives.
// emit_key returns the emitter: `emit_number(emit_key(emitter, "depth"), 3)`.
Emitter *emit_key(Emitter *emitter, const char *key);
void emit_name(Emitter *emitter, const char *name);

// NULL is `null`, here and in emit_name.
void emit_string(Emitter *emitter, const char *text);
void emit_number(Emitter *emitter, int64_t value);
void emit_bool(Emitter *emitter, bool value);
void emit_null(Emitter *emitter);

// These are `null` unless the value is known.
void emit_answer(Emitter *emitter, bool known, bool value);
void emit_quantity(Emitter *emitter, bool known, int64_t value);
void emit_truth(Emitter *emitter, Truth truth);
