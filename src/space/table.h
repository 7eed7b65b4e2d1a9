// A set of keys of up to 16 bytes, shared by all threads, that numbers them densely. The keys lie
// in an array, in just the bytes that they need, and the hash table holds only their ids, with
// spare bits for a part of the hash. So it can be rebuilt from the array, in place, when it grows.
// Kernels.intern adds keys without locks; everything here runs between such calls.
#pragma once

#include "base/budget.h"

#include <stdalign.h>
#include <string.h>

typedef struct Kernels Kernels;

enum {
  BUCKET_ENTRIES = 16, // a cache line
  PROBE_KEYS = 2048,   // the most keys in one call of Kernels.intern
};

typedef struct Table {
  Budget *budget;
  // An entry is 0, or hash bits above `id_mask` and an id plus one. An id of all ones marks a key
  // that is being written.
  _Atomic uint32_t *entries;
  uint32_t buckets, id_mask;
  uint8_t *keys;
  unsigned key_bytes;
  // A byte for each key from `first_marked` on, which the call that added it chose; or else 0.
  uint8_t *marks;
  uint32_t first_marked;
  uint32_t capacity;
  uint64_t expected; // a guess at the final count, or 0
  bool guessed;      // the last growth went by that guess
  unsigned threads;
  uint32_t old_buckets, old_id_mask; // between table_reserve and table_rehash
  uint32_t slack;                    // what all threads together may add at once
  bool incomplete;                   // the budget cut its last rehash short
  alignas(64) _Atomic uint32_t count;
} Table;

// Keys in columns. `high` is for a wide table; `marks` may be NULL.
typedef struct Keys {
  const uint64_t *low, *high;
  const uint8_t *marks;
  uint32_t count;
} Keys;

typedef struct Key {
  uint64_t low, high;
} Key;

// A thread's cache of the keys that it met last. Successors of neighbouring states are often the
// same, and this spares them the shared table.
typedef struct Recent {
  uint64_t *keys; // one or two words each
  uint32_t *ids;
  uint32_t mask;
} Recent;

typedef enum { TABLE_GROWN, TABLE_REFUSED, TABLE_OUT_OF_IDS } TableGrowth;

void table_init(Table *table, unsigned key_bytes, unsigned threads, Budget *budget);
void table_clear(Table *table);

// Frees the hash table and keeps the keys.
void table_close(Table *table);

static inline bool table_has_room(const Table *table) {
  return (uint64_t)atomic_load_explicit(&table->count, memory_order_relaxed) + table->slack <=
         table->capacity;
}

static inline bool table_is_wide(const Table *table) {
  return table->key_bytes > sizeof(uint64_t);
}

// Makes room for at least `wanted` keys and the slack, and leaves the hash table to table_rehash.
TableGrowth table_reserve(Table *table, uint32_t wanted);
void table_rehash(Table *table, const Kernels *kernels);

// Both of those, if there is no room.
TableGrowth table_make_room(Table *table, const Kernels *kernels);

// The marks of earlier keys will not be read again.
void table_forget_marks(Table *table, uint32_t first);

// Stores keys under consecutive ids, without entering them in the hash table.
void table_write(Table *table, uint32_t first, const Keys *keys);

bool recent_init(Recent *recent, const Table *table, unsigned bits);
void recent_forget(Recent *recent, const Table *table);
void recent_clear(Recent *recent, Budget *budget);

static inline uint64_t key_hash(uint64_t low, uint64_t high) {
  uint64_t hash = low ^ high * 0xc2b2ae3d27d4eb4f;
  hash = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15;
  return (hash ^ hash >> 32) * 0xd6e8feb86659fd93;
}

// Whole words are read, and so a part of the next key, which another thread may be writing; that
// part is masked off.
__attribute__((no_sanitize("thread"))) static inline Key table_key(const Table *table, uint32_t id,
                                                                   bool wide) {
  _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a key's bytes are its low ones");
  const uint8_t *bytes = table->keys + (size_t)id * table->key_bytes;
  uint64_t last_mask = UINT64_MAX >> (-table->key_bytes * 8 & 63);
  Key key = {0};
  memcpy(&key.low, bytes, sizeof key.low);
  if (wide)
    memcpy(&key.high, bytes + sizeof key.low, sizeof key.high);
  return wide ? (Key){key.low, key.high & last_mask} : (Key){key.low & last_mask, 0};
}
