// Reads the file that `--json` wrote. It swaps Jansson's allocator for the whole process while it
// does, which a program may do and a library may not.
#pragma once

#include "rerun/saved.h"

SavedReader saved_read;
