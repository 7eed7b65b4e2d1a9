// What a hunt for witnesses looks for: the reach and maximum queries that have no answer yet.
#pragma once

#include "technique/agenda.h"

// All zeros is empty.
typedef struct Quarry {
  IndexVector queries, terms; // the reach queries come first
  uint32_t conditions;        // how many those are
  size_t seen;                // the queries that the agenda had
  uint64_t turn;
} Quarry;

uint32_t quarry_count(const Agenda *agenda);

// Whether there are new queries, or many of those listed have been answered.
bool quarry_is_stale(const Quarry *quarry, const Agenda *agenda);

// False if the budget refuses.
bool quarry_gather(Quarry *quarry, const Agenda *agenda);
void quarry_clear(Quarry *quarry, Budget *budget);

// The sought queries take turns, and an auxiliary one passes most of its own. There must be one.
uint32_t quarry_next(Quarry *quarry, const Agenda *agenda);

// A number that is the less, the nearer a state is to what the query seeks.
Term quarry_cost(Terms *terms, const Query *query);

// Notes a value that is reached. Returns whether that is news: a maximum may rise for ever, so only
// a further binary digit is.
bool quarry_raise(Agenda *agenda, uint32_t index, int64_t value);

// A hunt rests once it has gone without news for twice the work that the last took, and for an
// amount that grows with the model and with the numbers in its initial state.
bool quarry_has_patience(const Agenda *agenda, Work done, Work news);
