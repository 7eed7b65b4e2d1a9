#include "base/name.h"

static const char *const RESERVED[] = {
    "and",    "or",     "not",     "in",       "true",    "false",  "if",   "else", "for",
    "while",  "let",    "return",  "assert",   "await",   "assume", "when", "any",  "loop",
    "forall", "exists", "initial", "deadlock", "enabled", "fires",  NULL};

char *name_normalise(const char *text, size_t length) {
  g_autofree char *composed = g_utf8_normalize(text, (gssize)length, G_NORMALIZE_NFC);
  GString *name = g_string_new(composed);
  g_string_replace(name, "’", "'", 0);
  g_string_replace(name, "′", "'", 0);
  g_string_replace(name, "″", "''", 0);
  return g_string_free(name, FALSE);
}

// A mark, a Hangul vowel or final, or a double of another character, such as the ohm sign.
static bool may_compose(gunichar c) {
  gunichar first = 0, second = 0;
  return g_unichar_ismark(c) || (c >= 0x1160 && c <= 0x11FF) ||
         (g_unichar_decompose(c, &first, &second) && !second);
}

char *name_compose(const char *text, size_t length) {
  for (const char *at = text; at < text + length; at = g_utf8_next_char(at))
    if ((*at & 0x80) && may_compose(g_utf8_get_char(at)))
      return g_utf8_normalize(text, (gssize)length, G_NORMALIZE_NFC);
  return NULL;
}

static bool starts_name(gunichar c) {
  return c == '_' || g_unichar_isalpha(c);
}

// Many scripts need marks and joiners to spell a word; subscripts such as `₁` count as digits.
static bool continues_name(gunichar c) {
  return c == '_' || g_unichar_isalnum(c) || g_unichar_ismark(c) || c == 0x200C || c == 0x200D;
}

static bool is_prime(gunichar c) {
  return c == '\'' || c == U'’' || c == U'′' || c == U'″';
}

size_t name_prefix(const char *text) {
  if (!starts_name(g_utf8_get_char(text)))
    return 0;
  const char *end = text;
  while (continues_name(g_utf8_get_char(end)))
    end = g_utf8_next_char(end);
  while (is_prime(g_utf8_get_char(end)))
    end = g_utf8_next_char(end);
  return (size_t)(end - text);
}

const char *name_as_constant(const char *word) {
  if (!g_ascii_strcasecmp(word, "true"))
    return "true";
  return g_ascii_strcasecmp(word, "false") ? NULL : "false";
}

static bool is_plain(const char *name) {
  return *name && !name[name_prefix(name)] && !g_strv_contains(RESERVED, name);
}

void name_append(GString *out, const char *name) {
  if (is_plain(name)) {
    g_string_append(out, name);
    return;
  }
  g_string_append_c(out, '"');
  for (const char *c = name; *c; c++) {
    if (*c == '"' || *c == '\\')
      g_string_append_c(out, '\\');
    g_string_append_c(out, *c);
  }
  g_string_append_c(out, '"');
}

char *name_written(const char *name) {
  GString *out = g_string_new(NULL);
  name_append(out, name);
  return g_string_free(out, FALSE);
}
