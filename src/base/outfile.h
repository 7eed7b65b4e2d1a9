// An output file that appears whole or not at all. It is streamed under another name in the same
// folder and then renamed, so any failure leaves an existing file as it was.
#pragma once

#include "base/diagnostic.h"

#include <stdio.h>

typedef struct Outfile {
  FILE *stream;
  const char *path; // borrowed
  char *target;     // the path, or where it leads if it is a symbolic link
  char *draft;
} Outfile;

// Refuses to replace a file that `inputs` has read, one that is read-only, the one that standard
// output goes to, and anything but a regular file. False with a diagnostic; otherwise end with
// outfile_commit or outfile_discard.
bool outfile_open(Outfile *file, const char *path, const Sources *inputs, Diagnostics *diagnostics);

// For output that is no model. It also refuses a model's name, so that `check --itf a.mc b.mc`
// does not destroy a.mc.
bool outfile_open_report(Outfile *file, const char *path, const Sources *inputs,
                         Diagnostics *diagnostics);

// Whether committing both would leave only one.
bool outfile_collides(const Outfile *a, const Outfile *b);

// Both give false, with a diagnostic, and discard the file if any write to the stream has failed.
// To seal it first is optional: that closes the stream, and leaves only the renaming.
bool outfile_seal(Outfile *file, Diagnostics *diagnostics);
bool outfile_commit(Outfile *file, Diagnostics *diagnostics);
void outfile_discard(Outfile *file);
