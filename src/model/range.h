// Intervals of integers. The extreme 64-bit values stand for "no bound on this side".
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct Range {
  int64_t lo, hi;
} Range;

#define RANGE_BOOL ((Range){0, 1})
#define RANGE_NATURAL ((Range){0, INT64_MAX})
#define RANGE_ALL ((Range){INT64_MIN, INT64_MAX})
#define RANGE_EMPTY ((Range){INT64_MAX, INT64_MIN}) // its hull with any range is that range

static inline bool range_is_bounded(Range range) {
  return range.lo != INT64_MIN && range.hi != INT64_MAX;
}

// Whether it holds just one number, which does not stand for "no bound".
static inline bool range_is_single(Range range) {
  return range.lo == range.hi && range_is_bounded(range);
}

static inline bool range_has(Range range, int64_t value) {
  return range.lo <= value && value <= range.hi;
}

static inline Range range_hull(Range a, Range b) {
  return (Range){a.lo < b.lo ? a.lo : b.lo, a.hi > b.hi ? a.hi : b.hi};
}

static inline Range range_meet(Range a, Range b) {
  return (Range){a.lo > b.lo ? a.lo : b.lo, a.hi < b.hi ? a.hi : b.hi};
}

static inline bool range_is_empty(Range range) {
  return range.lo > range.hi;
}

static inline bool range_covers(Range outer, Range inner) {
  return outer.lo <= inner.lo && inner.hi <= outer.hi;
}
