#include "base/arena.h"

#include <string.h>

// AddressSanitizer sees only whole chunks, unless it is told of the blocks and the gaps after them.
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define SANITIZED
#endif
#endif
#if defined(SANITIZED) || defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
enum { GAP = 8 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
enum { GAP = 0 };
#endif

struct ArenaChunk {
  struct ArenaChunk *previous;
  size_t size;
};

enum { SMALLEST_CHUNK = 4000, LARGEST_CHUNK = (8 << 20) - 128 };

static bool add_chunk(Arena *arena, size_t wanted) {
  size_t bytes = MAX(wanted, CLAMP(arena->total, SMALLEST_CHUNK, LARGEST_CHUNK));
  struct ArenaChunk *chunk = budget_alloc(arena->budget, 1, sizeof *chunk + bytes);
  if (!chunk)
    return false;
  *chunk = (struct ArenaChunk){arena->chunks, bytes};
  ASAN_POISON_MEMORY_REGION(chunk + 1, bytes);
  arena->chunks = chunk;
  arena->next = (char *)(chunk + 1);
  arena->left = bytes;
  arena->total += bytes;
  return true;
}

void *arena_alloc(Arena *arena, size_t count, size_t size) {
  size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
    bytes = SIZE_MAX / 2; // which the budget refuses
  bytes = (bytes + GAP + 7) & ~(size_t)7;
  if ((bytes > arena->left || !arena->next) && !add_chunk(arena, bytes))
    return NULL;
  void *block = arena->next;
  arena->next += bytes;
  arena->left -= bytes;
  ASAN_UNPOISON_MEMORY_REGION(block, count * size);
  return block;
}

void *arena_copy(Arena *arena, const void *items, size_t count, size_t size) {
  void *copy = arena_alloc(arena, count, size);
  return copy && count ? memcpy(copy, items, count * size) : copy;
}

char *arena_strndup(Arena *arena, const char *text, size_t length) {
  char *copy = arena_alloc(arena, length + 1, 1);
  return copy && length ? memcpy(copy, text, length) : copy;
}

char *arena_printf(Arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return arena_strndup(arena, text, strlen(text));
}

void arena_clear(Arena *arena) {
  while (arena->chunks) {
    struct ArenaChunk *previous = arena->chunks->previous;
    ASAN_UNPOISON_MEMORY_REGION(arena->chunks + 1, arena->chunks->size);
    budget_free(arena->budget, arena->chunks);
    arena->chunks = previous;
  }
  *arena = (Arena){.budget = arena->budget};
}
