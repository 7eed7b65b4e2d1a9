// The JSON document of a run, `{"models": [...]}`, written one model at a time. Its keys are a
// contract: see docs/json.md.
#pragma once

#include "report/emitter.h"
#include "result/result.h"

// It goes up only when a reader of the earlier format would misread the document.
enum { RESULT_FORMAT = 1 };

// The options that say what was checked, which the document records for `replay`.
enum { RECORDED_DEFINES, RECORDED_NAMES, RECORDED_FORMULAS, RECORDED_FILES, RECORDED_COUNT };
extern const char *const recorded_keys[RECORDED_COUNT];

// `recorded` has the values of each of those options, as a list that ends with NULL. The lists, and
// `recorded` itself, may be NULL. result_json_end frees the emitter.
Emitter result_json_begin(Page *page, const char *const *const *recorded);
void result_json_end(Emitter *emitter);

// The result has no model if the budget ran out before one was loaded.
void result_json(Emitter *emitter, const Result *result);

// Just the keys from `cut_short` to `properties`, in an object that the caller has opened.
void result_json_findings(Emitter *emitter, const Result *result);
