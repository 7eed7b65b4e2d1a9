// Reads a place/transition net from PNML (ISO/IEC 15909-2) and from the dialects that editors save.
// A net that means more than its places, transitions and arcs can say is refused.
#pragma once

#include "base/diagnostic.h"
#include "model/net.h"

typedef enum {
  PNML_READABLE_NAMES, // a node's name is its label if that is unambiguous, and else its id
  PNML_IDS,            // every name is the id
} PnmlNaming;

// On STATUS_OK, *net is in the arena, and has a name. Spans are in a UTF-8 copy of the source,
// added to `sources`, if it has another encoding.
Status pnml_read(Sources *sources, const Source *source, PnmlNaming naming, Arena *arena,
                 Diagnostics *diagnostics, Net **net);
