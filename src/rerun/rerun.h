// Re-runs the evidence that a saved result has for one model, against the model as it is now.
#pragma once

#include "model/model.h"

#include <jansson.h>

#define NO_STEP UINT32_MAX

typedef enum {
  PIECE_ERROR,
  PIECE_PROPERTY,
  PIECE_WARNING,
  PIECE_PUMP,
  PIECE_CLASS,
  PIECE_RUN,
  PIECE_MISMATCH
} PieceKind;

typedef enum {
  PIECE_STANDS,
  PIECE_BROKEN,
  PIECE_EMPTY,      // there is nothing to re-run
  PIECE_UNFINISHED, // the budget ran out
} PieceFate;

// The constant strings are the document's.
typedef struct Piece {
  PieceKind kind;
  PieceFate fate;
  const char *name;   // of a property or a class of nets, or NULL
  const char *text;   // the saved formula, message, reason or action, or NULL
  char *problem;      // a clause, if it is broken
  const char *branch; // the formula of the branch with the problem, or NULL
  uint32_t step;      // the step with the problem, or NO_STEP
  uint32_t unchecked; // claims that it rests on, and that come with no trace
} Piece;

// The Pieces of an entry of `models`, in a document that saved_inspect has accepted. The model is
// NULL if it is gone. If `names` is not NULL, just those properties count. The caller frees the
// array.
GArray *rerun_model(Model *model, json_t *saved, const char *const *names);
