// What every fuzz target does around one input: a small budget, and the checks that hold for any
// reader. A target keeps the order fuzz_begin, read, fuzz_judge, free what it made, fuzz_end.
#pragma once

#include "report/excerpt.h"

enum { FUZZ_BYTES = 64 << 20, FUZZ_SECONDS = 1 };

typedef struct FuzzRun {
  Budget budget;
  Diagnostics *diagnostics;
} FuzzRun;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void fuzz_begin(FuzzRun *run) {
  budget_init(&run->budget, FUZZ_BYTES, FUZZ_SECONDS);
  run->diagnostics = diagnostics_new();
}

// The sources that the diagnostics point into must still be there.
static inline void fuzz_judge(FuzzRun *run, Status status) {
  size_t count = diagnostics_count(run->diagnostics);
  g_assert(status != STATUS_FAULT);
  g_assert(status != STATUS_OK || count == 0);
  g_assert(status != STATUS_BAD_INPUT || count > 0);
  g_assert(status != STATUS_EXHAUSTED || budget_state(&run->budget) != BUDGET_LEFT);
  for (size_t i = 0; i < count; i++) {
    Span span = diagnostics_at(run->diagnostics, i)->span;
    g_assert(!span.source || (span.start <= span.end && span.end <= span.source->length));
  }
  Page page = page_new(NULL);
  excerpt_diagnostics(&page, run->diagnostics);
  g_assert(g_utf8_validate_len(page.text->str, page.text->len, NULL));
  page_free(&page);
}

static inline void fuzz_end(FuzzRun *run) {
  diagnostics_free(run->diagnostics);
  g_assert(run->budget.used == 0);
}
