// XML as a tree of elements with spans, read by Expat. Nothing outside the source is ever read.
#pragma once

#include "base/arena.h"
#include "base/diagnostic.h"

// Readers may recurse on the tree.
enum { XML_DEEPEST_NESTING = 1000 };

typedef struct Element Element;
struct Element {
  const char *name;              // without a namespace prefix
  const char *const *attributes; // a name, its value, and so on; ends with NULL
  const char *text;              // its first run of text that is not blank, trimmed
  const Element *children, *next;
  Span span; // of the start tag
};

// On STATUS_OK, *root is in the arena. Elements named `skipped` (if not NULL) are left out, with
// their contents. A source that is not in UTF-8 is converted, and the copy added to `sources`.
Status xml_read(Sources *sources, const Source *source, const char *skipped, Arena *arena,
                Diagnostics *diagnostics, const Element **root);

// Whether the first character after any byte-order mark and space is `<`, in any encoding. That
// of no `.mc` text is.
bool xml_is_likely(const Source *source);

// These two give NULL if there is none.
const char *element_attribute(const Element *element, const char *name);
const Element *element_child(const Element *element, const char *name);

static inline bool element_is(const Element *element, const char *name) {
  return *element->name == *name && strcmp(element->name, name) == 0;
}
