#include "cli/saved_file.h"

#include "base/name.h"

#include <setjmp.h>
#include <stdlib.h>

// Windows PowerShell's `>` writes UTF-16.
static const Source *in_utf8(Sources *sources, const Source *source) {
  const char *encoding = source_wide_encoding(source);
  if (!encoding)
    return source;
  size_t length = 0;
  g_autofree char *text =
      g_convert(source->text, source->length, "UTF-8", encoding, NULL, &length, NULL);
  return text ? sources_add(sources, source->name, text, length) : source;
}

// A long trace is tens of millions of small blocks, which an arena makes and frees far faster than
// malloc. Jansson's hooks take no context, so the load in progress has to be a global.
typedef struct Load {
  Arena *arena;
  size_t blocks;
  jmp_buf refused; // Jansson's scanner does not check every allocation
} Load;
static Load *loading;

enum { POLL_BLOCKS = 1 << 16 };

static void *take_block(size_t size) {
  void *block = arena_alloc(loading->arena, 1, size);
  if (!block || (++loading->blocks % POLL_BLOCKS == 0 && budget_spent(loading->arena->budget)))
    longjmp(loading->refused, 1);
  return block;
}

static void keep_block(void *block) {
  (void)block;
}

// A model's names have their accents composed. The options stay as they are, for they hold paths.
static void compose_names(json_t *document, const char *composed) {
  json_t *models = saved_get(json_loads(composed, 0, NULL), "models");
  if (models)
    json_object_set(document, "models", models);
}

// False if the budget refuses.
static bool load(Saved *saved, const char *text, size_t length, json_error_t *error) {
  Load load = {.arena = &saved->arena};
  volatile bool finished = false;
  g_autofree char *composed =
      g_utf8_validate_len(text, length, NULL) ? name_compose(text, length) : NULL;
  loading = &load;
  json_set_alloc_funcs(take_block, keep_block);
  if (!setjmp(load.refused)) {
    saved->document = json_loadb(text, length, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, error);
    if (saved->document && composed)
      compose_names(saved->document, composed);
    finished = true;
  }
  json_set_alloc_funcs(malloc, free);
  loading = NULL;
  return finished;
}

static Status parse(Saved *saved, const Source *source, Diagnostics *diagnostics) {
  uint32_t start = source_start(source);
  json_error_t error;
  if (!load(saved, source->text + start, source->length - start, &error))
    return STATUS_EXHAUSTED;
  if (saved->document)
    return STATUS_OK;
  uint32_t end = MIN(start + (uint32_t)error.position, source->length);
  uint32_t at = end > start ? end - 1 : end;
  while (at > start && (source->text[at] & 0xc0) == 0x80)
    at--;
  Span span = {source, at, end};
  if (!source->text[start + strspn(source->text + start, " \t\r\n")] &&
      strlen(source->text) == source->length)
    diagnostics_error(diagnostics, span, "the file is empty");
  else if (json_error_code(&error) == json_error_invalid_utf8)
    diagnostics_error(diagnostics, span, "this is not UTF-8: %s", error.text);
  else
    diagnostics_error(diagnostics, span, "this is not JSON: %s", error.text);
  diagnostics_hint(diagnostics, "a result is what 'tense check FILE --json' prints");
  return STATUS_BAD_INPUT;
}

Status saved_read(Saved *saved, Sources *sources, const char *path, Budget *budget,
                  Diagnostics *diagnostics) {
  *saved = (Saved){.arena = {.budget = budget}};
  const Source *source = sources_read(sources, path, (Span){0}, diagnostics);
  source = source ? in_utf8(sources, source) : NULL;
  if (!source)
    return budget_spent(budget) ? STATUS_EXHAUSTED : STATUS_BAD_INPUT;
  Status status = parse(saved, source, diagnostics);
  if (status != STATUS_OK)
    return status;
  return saved_inspect(saved->document, source, diagnostics) ? STATUS_OK : STATUS_BAD_INPUT;
}
