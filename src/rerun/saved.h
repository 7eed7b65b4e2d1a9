// Checks that a document that `--json` wrote has the form that docs/json.md gives, so that those
// who walk it need not. Keys that it does not know are left alone.
#pragma once

#include "base/arena.h"
#include "base/diagnostic.h"

#include <jansson.h>

typedef struct Saved {
  json_t *document; // lies in the arena, so it must not be changed or released
  Arena arena;
} Saved;

// Whatever the status, the caller clears the result. Diagnostics may refer to the sources.
typedef Status SavedReader(Saved *saved, Sources *sources, const char *path, Budget *budget,
                           Diagnostics *diagnostics);
void saved_clear(Saved *saved);

// False with a diagnostic, which names the source.
bool saved_inspect(json_t *document, const Source *source, Diagnostics *diagnostics);

// A member of an object; NULL if it is missing or `null`.
json_t *saved_get(const json_t *object, const char *key);

// The same, for a string.
const char *saved_text(const json_t *object, const char *key);

json_t *saved_first_state(const json_t *trace);
