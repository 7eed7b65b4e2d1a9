// Gives the techniques their turns at an agenda, in rounds of growing work. Each has a model and a
// budget of its own, and learns of the others' answers only between rounds, so the outcome is the
// same for any number of threads.
#pragma once

#include "technique/agenda.h"

typedef struct Portfolio Portfolio;

// With `eager`, no technique waits for its first turn. NULL if the budget refuses. The agenda must
// outlive the portfolio.
Portfolio *portfolio_new(Agenda *agenda, uint32_t techniques, bool eager, unsigned threads);
void portfolio_free(Portfolio *portfolio);

// Runs one round, and enters its answers in the agenda. False if no technique has anything to do
// until the queries change.
bool portfolio_round(Portfolio *portfolio);

// All that the techniques have done.
Work portfolio_work(const Portfolio *portfolio);

// The title of a technique whose answer went against what was known, which is our fault; or NULL.
const char *portfolio_dissent(const Portfolio *portfolio);
