// Removes an unseen slot by joining each move that fills it to each move that empties it, where one
// side is silent and so can be brought forward or put off. After Haddad and Pradat-Peyre, "New
// efficient Petri nets reductions for parallel programs verification" (2006), and Thierry-Mieg,
// "Structural reductions revisited" (2020).
#pragma once

#include "shrink/structure.h"

// With `widely`, even where that leaves some more moves than there were. Stops once the structure's
// work reaches the limit. It needs a tidy structure, and leaves one that needs tidying.
void agglomerate_slots(Structure *structure, bool widely, Work limit);
