// Lets the techniques take turns with a search, and enters what they decide.
#pragma once

#include "check/inquiry.h"
#include "check/portfolio.h"
#include "check/stand_in.h"
#include "technique/casework.h"

// `(Shortcuts){.inquiry = inquiry}` is ready for use, and must not be moved.
typedef struct Shortcuts {
  Inquiry *inquiry;
  bool error_free;   // no model error is reachable
  bool exit_reached; // of a program
  bool hasty; // set by the caller: a verdict no longer waits for the search to give it a trace

  bool off;
  Budget budget;
  StandIn stand_in;
  Agenda agenda;
  Casework casework; // a matter for each goal, then one for errors and one for the exit
  Portfolio *portfolio;
  uint8_t *offered; // by goal: how much was known when its answer was last tried
} Shortcuts;

// The techniques that the options and the plan allow, besides the search.
uint32_t shortcuts_allowed(const Inquiry *inquiry);

// Runs one round, unless the techniques have done this much work in all. False if it did not.
bool shortcuts_round(Shortcuts *shortcuts, Work limit);

Work shortcuts_work(const Shortcuts *shortcuts);

// Enters the answers that were waiting for a better trace, and frees what it holds; the first
// group of fields remains.
void shortcuts_finish(Shortcuts *shortcuts);
