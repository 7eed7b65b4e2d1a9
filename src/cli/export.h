// The ways in which `graph` and `slice` fill a file, and what each has to tell of it.
#pragma once

#include "cli/session.h"

typedef struct Figure {
  const char *key, *noun; // "states", "state"; the noun is NULL if only JSON shows the figure
  uint64_t value;
} Figure;

typedef struct Export {
  Session *session;
  Model *model;
  const char *format; // the extension, without its dot
  FILE *stream;       // NULL for standard output, which takes only DOT
  void *context;      // the exporter's own

  Figure figures[3];
  bool partial;         // the file holds only a part of the graph
  GPtrArray *notes;     // sentences, which it owns
  ExitCode code;        // of the run; never EXIT_CONFIRMED if nothing was written
  const char *obstacle; // why nothing was written, with EXIT_UNDECIDED
} Export;

// Each returns whether the stream now holds the whole file.
typedef bool Exporter(Export *export);
Exporter export_pnml, export_aut, export_net_picture, export_graph_picture;

// Whether the file was written. It takes its name when the command has printed all its output.
bool export_file(Export *export, Exporter *exporter, const char *path);

// Writes a picture, given as DOT, in the export's format.
bool export_render(Export *export, const GString *dot);

// These return false. The second is for a search that ended in that status.
bool export_refuse(Export *export, const char *hint, const char *format, ...) G_GNUC_PRINTF(3, 4);
bool export_give_up(Export *export, SpaceStatus status);
