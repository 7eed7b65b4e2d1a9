// A model's drawings for a page: each an object with its `svg` and `caption`, or the `problem` that
// prevents it.
#pragma once

#include "draw/sketch.h"
#include "report/emitter.h"
#include "result/result.h"

// Graphviz's time is shared by all the drawings of a page.
typedef struct Easel {
  Emitter *emitter;
  double seconds_left;
} Easel;

Easel easel_new(Emitter *emitter);

// Every Trace of the result's evidence. The caller frees the array.
GPtrArray *figures_traces(const Result *result);

// The whole graph if it is small, or else what lies round those traces. False if the
// budget is spent. Clear the sketch in either case.
bool figures_sketch(Sketch *sketch, Model *model, const GPtrArray *traces);

// With `whole`, and for each state that the lesson lists, its number in the
// drawing (`nodes`). The sketch takes the lesson's names. It, and the lesson, may be NULL.
void figures_graph(Easel *easel, const Model *model, Sketch *sketch, const Lesson *lesson);

// With the names of the `places`, the initial `marking`, and for each of the `transitions` what it
// `takes` and `gives`, as pairs of a place and a weight; a reset takes `null`.
void figures_net(Easel *easel, Model *model);
