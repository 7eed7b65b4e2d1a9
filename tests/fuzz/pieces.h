// Mutations that keep XML or JSON well formed, so that most inputs get past Expat and Jansson to
// our own code. They move whole pieces: an element, an array or an object, or else a word.
#pragma once

#include "fuzz.h"

typedef enum { MARKUP_XML, MARKUP_JSON } Markup;

typedef struct Cut {
  size_t start, end;
} Cut;

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

static inline bool in_word(uint8_t byte) {
  return g_ascii_isalnum(byte) || byte == '-' || byte == '_' || byte >= 0x80;
}

// Where the piece that starts here ends, or `start` if none does.
static inline size_t piece_end(Markup markup, const uint8_t *data, size_t size, size_t start) {
  int depth = 0;
  bool closing = false;
  for (size_t i = start; i < size; i++) {
    if (markup == MARKUP_JSON) {
      depth += (data[i] == '{' || data[i] == '[') - (data[i] == '}' || data[i] == ']');
    } else if (data[i] == '<' && i + 1 < size) {
      closing = data[i + 1] == '/';
      depth += in_word(data[i + 1]);
    } else if (data[i] == '>' && i > start) {
      depth -= closing || data[i - 1] == '/';
    }
    if (depth <= 0)
      return i == start ? start : i + 1;
  }
  return start;
}

// The first word or piece from a random offset on. It is empty if there is none.
static inline Cut some_cut(Markup markup, const uint8_t *data, size_t size, bool word,
                           unsigned *seed) {
  for (size_t at = (size_t)rand_r(seed) % size; at < size; at++) {
    size_t end = word ? at : piece_end(markup, data, size, at);
    while (word && (!at || !in_word(data[at - 1])) && end < size && in_word(data[end]))
      end++;
    if (end > at)
      return (Cut){at, end};
  }
  return (Cut){size, size};
}

static inline size_t mutate_pieces(Markup markup, uint8_t *data, size_t size, size_t room,
                                   unsigned seed) {
  enum { BYTES, DROP, REPLACE, REPEAT, SWAP_WORD, NUMBER, WAYS };
  static const char *const numbers[] = {"0",
                                        "1",
                                        "2",
                                        "-1",
                                        "4294967294",
                                        "4611686018427387904",
                                        "9223372036854775806",
                                        "9223372036854775807",
                                        "-9223372036854775808"};
  int way = rand_r(&seed) % WAYS;
  if (way == BYTES || !size)
    return LLVMFuzzerMutate(data, size, room);
  Cut old = some_cut(markup, data, size, way >= SWAP_WORD, &seed);
  Cut other = some_cut(markup, data, size, way >= SWAP_WORD, &seed);
  for (int tries = 0; way == NUMBER && tries < 32; tries++)
    if (old.start == size || !g_ascii_isdigit(data[old.start]))
      old = some_cut(markup, data, size, true, &seed);
  g_autoptr(GString) text =
      g_string_new_len((char *)data, (gssize)(way == REPEAT ? old.end : old.start));
  if (markup == MARKUP_JSON)
    g_string_append(text, way == DROP ? "null" : way == REPEAT ? "," : "");
  if (way == NUMBER)
    g_string_append(text, numbers[(size_t)rand_r(&seed) % G_N_ELEMENTS(numbers)]);
  else if (way != DROP)
    g_string_append_len(text, (char *)data + other.start, (gssize)(other.end - other.start));
  g_string_append_len(text, (char *)data + old.end, (gssize)(size - old.end));
  if (text->len > room)
    return size;
  memcpy(data, text->str, text->len);
  return text->len;
}
