// The top-level declarations of a file and its imports, sorted once, so that lowering one model
// costs nothing for each of the others.
#pragma once

#include "base/diagnostic.h"
#include "base/vector.h"
#include "syntax/tree.h"

#include <glib.h>

typedef struct Catalogue {
  VECTOR(const Decl *) globals; // all but the models
  VECTOR(Name) model_names;
  GHashTable *models; // by name
} Catalogue;

static inline bool decl_is_model(const Decl *decl) {
  return decl->kind >= DECL_KRIPKE && decl->kind <= DECL_PROGRAM;
}

// For a catalogue of all zeros, and the user's file before its imports. Two models of one name are
// bad input. Clear it in any case.
Status catalogue_fill(Catalogue *catalogue, Budget *budget, const File *const *files,
                      uint32_t count, Diagnostics *diagnostics);
void catalogue_clear(Catalogue *catalogue, Budget *budget);

// NULL if there is none.
const Decl *catalogue_model(const Catalogue *catalogue, Name name);
