// How the language spells names.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Valid UTF-8 in the one form in which names are compared: composed (NFC), with every kind of prime
// as `'`. The caller frees it with g_free.
char *name_normalise(const char *text, size_t length);

// Valid UTF-8 text with its accents composed (NFC; g_free it), or NULL if it has none to compose.
char *name_compose(const char *text, size_t length);

// The length in bytes of the unquoted name that starts the NUL-terminated, valid UTF-8 text, or 0.
size_t name_prefix(const char *text);

// "true" or "false" for a word that may be meant as one, such as `TRUE`; otherwise NULL.
const char *name_as_constant(const char *word);

// Appends the name as a model would have to write it: in double quotes if it is reserved or lacks a
// name's form, and there with `\"` for a quote and `\\` for a backslash.
void name_append(GString *out, const char *name);

// The same, as a string that the caller frees with g_free.
char *name_written(const char *name);
