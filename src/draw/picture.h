// Pictures in Graphviz's DOT language. In the SVG that Graphviz makes of them, each part is a <g>
// with an id and classes, so that a page can restyle it:
//
//   s3       the state with that number: `state`, and `initial`, `dead`, `failing`, `holds`, ...
//   e3-5     all steps from state 3 to state 5: `step`; a dead state's repeat is drawn only
//            if the evidence takes it
//   p2, t7   a net's place (`place`) and transition (`transition`), by index
//   a7-0     the arcs of transition 7, counted as they are drawn: `arc`
//
// A place's only <text> is its tokens; its name stands in name2. Lines and text are
// PICTURE_INK, and plain fills are white.
#pragma once

#include "draw/sketch.h"
#include "result/result.h"

#define PICTURE_INK "#222222"
enum { PICTURE_MOST_NODES = 1024 }; // of a net or a tree

typedef struct PictureOptions {
  bool bare;      // without the caption and the legend
  GString *words; // unless NULL, receives those as plain text, a paragraph to a line

  // Other programs may read the DOT. Otherwise an arrow that goes against the flow is written from
  // its head to its tail, with the class `back`, which gives a better layout.
  bool for_reading;

  const Truth *shades; // for each state of the sketch, or NULL
  const char *formula; // what the shades are the truth of

  const Verdict *verdict;    // whose evidence is drawn over the graph, or NULL
  const ReachedError *error; // whose trace is drawn instead, or NULL
} PictureOptions;

// Sentences of the caption that a terminal should show too; or NULL. The caller frees them.
char *picture_extent(const Sketch *sketch);
char *picture_outcome(const PictureOptions *options);

typedef struct TreeSize {
  uint32_t depth, nodes;
} TreeSize;

// These append to `out`, and return false if the budget is spent.
bool picture_graph(GString *out, Sketch *sketch, const PictureOptions *options);

// The sketch lies round the initial states, and ids count the tree's nodes. `size` is the depth
// that is wanted and the most nodes, and becomes what fits. If that is less deep, nothing is drawn.
bool picture_tree(GString *out, Sketch *sketch, const PictureOptions *options, TreeSize *size);

// The net has at most PICTURE_MOST_NODES places and transitions, and is in its initial marking.
bool picture_net(GString *out, Model *model, const PictureOptions *options);
