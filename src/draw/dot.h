// What all pictures share: the frame of a DOT file, its caption, and the rules by which anybody's
// text stays text. Labels are Graphviz's HTML-like ones.
#pragma once

#include "draw/picture.h"

typedef struct Dot {
  GString *out;
  GString *caption; // rows of a table
  const PictureOptions *options;
} Dot;

// `settings` are attributes of the graph.
Dot dot_begin(GString *out, const PictureOptions *options, const char *settings);
void dot_end(Dot *dot);

// Appends anybody's text to a label, cut short after `longest` characters.
void dot_text(GString *label, const char *text, size_t longest);

// Adds anybody's text to the caption, as a paragraph in that colour.
void dot_caption(Dot *dot, const char *colour, const char *format, ...) G_GNUC_PRINTF(3, 4);

typedef struct DotNode {
  char kind;
  uint32_t number;
} DotNode;

// Opens an edge, and its list of classes, which the caller closes.
void dot_edge(Dot *dot, DotNode tail, DotNode head, bool against_flow);
