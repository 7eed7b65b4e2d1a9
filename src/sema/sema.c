#include "sema/sema.h"

#include "base/hash.h"

#include <inttypes.h>

typedef struct Entry {
  const void *owner; // NULL in a vacant entry
  uint64_t key;
  const void *value;
} Entry;

enum { FIRST_CAPACITY = 256 };

void sema_init(Sema *sema, Budget *budget, Diagnostics *diagnostics) {
  *sema = (Sema){.budget = budget,
                 .diagnostics = diagnostics,
                 .arena = {.budget = budget},
                 .text = g_string_new(NULL)};
}

void sema_clear(Sema *sema) {
  arena_clear(&sema->arena);
  budget_free(sema->budget, sema->entries);
  g_string_free(sema->text, true);
}

void sema_stop(Sema *sema) {
  longjmp(sema->exit, 1);
}

void *sema_alloc_in(Sema *sema, Arena *arena, size_t count, size_t size) {
  void *block = arena_alloc(arena, count, size);
  sema_need(sema, block);
  return block;
}

GString *sema_begin_text(Sema *sema) {
  return g_string_truncate(sema->text, 0);
}

const char *sema_keep_text(Sema *sema, Arena *arena) {
  const char *text = arena_strndup(arena, sema->text->str, sema->text->len);
  sema_need(sema, text);
  return text;
}

void sema_afford_text(Sema *sema) {
  Budget *budget = sema->budget;
  // GLib doubles a string's room, and may hold both blocks while it does.
  if (budget->used + 3 * sema->text->allocated_len > budget->limit)
    budget_exhaust_memory(budget);
  sema_need(sema, budget_state(budget) == BUDGET_LEFT);
}

static size_t hash_of(const void *owner, uint64_t key) {
  return hash_mix(hash_mix(0, (uintptr_t)owner), key ^ key >> 32);
}

void sema_prefetch(const Sema *sema, const void *owner, uint64_t key) {
  if (sema->entries)
    __builtin_prefetch(&sema->entries[hash_of(owner, key) & (sema->entry_capacity - 1)]);
}

static Entry *find(Entry *entries, size_t capacity, const void *owner, uint64_t key) {
  for (size_t i = hash_of(owner, key);; i++) {
    Entry *entry = &entries[i & (capacity - 1)];
    if (!entry->owner || (entry->owner == owner && entry->key == key))
      return entry;
  }
}

void sema_reserve(Sema *sema, size_t more) {
  size_t capacity = MAX(FIRST_CAPACITY, sema->entry_capacity);
  while (3 * (sema->entry_count + more) > 2 * capacity)
    capacity *= 2;
  if (capacity == sema->entry_capacity)
    return;
  Entry *entries = budget_alloc(sema->budget, capacity, sizeof *entries);
  sema_need(sema, entries);
  for (size_t i = 0; i < sema->entry_capacity; i++)
    if (sema->entries[i].owner)
      *find(entries, capacity, sema->entries[i].owner, sema->entries[i].key) = sema->entries[i];
  budget_free(sema->budget, sema->entries);
  sema->entries = entries;
  sema->entry_capacity = capacity;
}

void *sema_get(const Sema *sema, const void *owner, uint64_t key) {
  return sema->entries ? (void *)find(sema->entries, sema->entry_capacity, owner, key)->value
                       : NULL;
}

void sema_put(Sema *sema, const void *owner, uint64_t key, const void *value) {
  sema_reserve(sema, 1);
  Entry *entry = find(sema->entries, sema->entry_capacity, owner, key);
  sema->entry_count += !entry->owner;
  *entry = (Entry){owner, key, value};
}

void **sema_cell(Sema *sema, const void *owner, uint64_t key) {
  void **cell = (void **)sema_get(sema, owner, key);
  if (!cell) {
    cell = sema_new(sema, void *, 1);
    sema_put(sema, owner, key, (const void *)cell);
  }
  return cell;
}

static bool first_time(Sema *sema, const void *owner, uint64_t key) {
  if (sema_get(sema, owner, key))
    return false;
  sema_put(sema, owner, key, owner);
  return true;
}

bool sema_first_visit(Sema *sema, const void *node) {
  return first_time(sema, sema, (uintptr_t)node);
}

bool sema_repeats(Sema *sema, const void *list, const void *item, const char *name) {
  const void *first = sema_get(sema, list, (uintptr_t)name);
  if (!first)
    sema_put(sema, list, (uintptr_t)name, item);
  return first && first != item;
}

void sema_error(Sema *sema, Span span, const char *format, ...) {
  // Terms are meaningless once the budget has refused, and so is any complaint about them.
  sema_need(sema, budget_state(sema->budget) == BUDGET_LEFT);
  sema->failed = true;
  sema_need(sema, !diagnostics_full(sema->diagnostics));
  sema->dropped =
      span.source && !first_time(sema, span.source, (uint64_t)span.start << 32 | span.end);
  if (sema->dropped)
    return;
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  diagnostics_error(sema->diagnostics, span, "%s", message);
}

void sema_hint(Sema *sema, const char *format, ...) {
  if (sema->dropped)
    return;
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *hint = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  diagnostics_hint(sema->diagnostics, "%s", hint);
}

void sema_refuse(Sema *sema, Span span, const char *what, uint64_t limit, const char *unit) {
  sema_error(sema, span, "%s more than %" PRIu64 " %s, which is the limit", what, limit, unit);
  sema_stop(sema);
}
