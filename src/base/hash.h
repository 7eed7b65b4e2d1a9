// Hashing of numbers, for tables in inner loops and for orders that look random.
#pragma once

#include <stdint.h>

// Takes one more value into a hash, which may start as any number. Its low bits are fit for use.
static inline uint64_t hash_mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
  return hash ^ hash >> 32;
}

// The value's place in an order that differs with each salt.
static inline uint32_t hash_shuffle(uint32_t salt, uint32_t value) {
  return (uint32_t)(hash_mix((uint64_t)salt << 32, value) * UINT64_C(0xd6e8feb86659fd93) >> 32);
}
