#include "report/emitter.h"

Emitter emitter_new(Page *page) {
  return (Emitter){.page = page, .names = quoted_names_new()};
}

void emitter_free(Emitter *emitter) {
  g_hash_table_unref(emitter->names);
}

GString *emit_raw(Emitter *emitter) {
  GString *text = emitter->page->text;
  if (emitter->needs_comma)
    g_string_append_c(text, ',');
  if (emitter->needs_break) {
    page_spill(emitter->page);
    g_string_append_c(text, '\n');
    page_pad(emitter->page, 0, emitter->depth);
  } else if (emitter->needs_comma) {
    g_string_append_c(text, ' ');
  }
  emitter->needs_comma = true;
  emitter->needs_break = false;
  return text;
}

void emit_open(Emitter *emitter, char bracket) {
  GString *text = emit_raw(emitter);
  g_string_append_c(text, bracket);
  emitter->depth++;
  emitter->needs_comma = false;
}

void emit_close(Emitter *emitter, char bracket) {
  g_assert(emitter->depth > 0);
  g_string_append_c(emitter->page->text, bracket);
  emitter->depth--;
  emitter->needs_comma = true;
}

void emit_break(Emitter *emitter) {
  emitter->needs_break = true;
}

void emit_name(Emitter *emitter, const char *name) {
  if (name)
    text_quoted_name(emit_raw(emitter), emitter->names, name);
  else
    emit_null(emitter);
}

Emitter *emit_key(Emitter *emitter, const char *key) {
  emit_name(emitter, key);
  g_string_append_c(emitter->page->text, ':');
  g_string_append_c(emitter->page->text, ' ');
  emitter->needs_comma = false;
  return emitter;
}

void emit_string(Emitter *emitter, const char *text) {
  if (text)
    text_quoted(emit_raw(emitter), text);
  else
    emit_null(emitter);
}

void emit_number(Emitter *emitter, int64_t value) {
  text_number(emit_raw(emitter), value);
}

void emit_bool(Emitter *emitter, bool value) {
  g_string_append(emit_raw(emitter), value ? "true" : "false");
}

void emit_null(Emitter *emitter) {
  g_string_append(emit_raw(emitter), "null");
}

void emit_answer(Emitter *emitter, bool known, bool value) {
  if (known)
    emit_bool(emitter, value);
  else
    emit_null(emitter);
}

void emit_quantity(Emitter *emitter, bool known, int64_t value) {
  if (known)
    emit_number(emitter, value);
  else
    emit_null(emitter);
}

void emit_truth(Emitter *emitter, Truth truth) {
  emit_answer(emitter, truth != TRUTH_UNKNOWN, truth == TRUTH_TRUE);
}
