// Takes successors to the ranks that own them. Those that pass a thread's cache of recent states go
// into the store, or wait in a box for their rank. On the wire a state is its sleep mark and the
// bytes that hold its slots, since the ids in a tree mean nothing on another rank.
#pragma once

#include "space/crew.h"
#include "space/ranks.h"

typedef struct Post Post;

// Borrows all three. NULL if the budget refuses.
Post *post_new(Crew *crew, const Owners *owners, Ranks *ranks);
void post_free(Post *post);

// Gets ready for the present layout and owners, unless it is. False if the budget refuses.
bool post_open(Post *post);

// Call it before either of those changes.
void post_close(Post *post);

// As worker_expand into the store. A box that cannot grow leaves the budget spent.
BatchOutcome post_expand(Post *post, Worker *worker);

// All ranks call these in turn. The first tells each rank what is coming, and returns how many
// bytes this one will send; a refusal leaves the budget spent. The second, which is only for ranks
// that all have budget left, empties the boxes into the owners' stores.
size_t post_announce(Post *post);
TableGrowth post_deliver(Post *post);
