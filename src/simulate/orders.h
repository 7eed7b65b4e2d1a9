// The commands of the prompt. Each gets the rest of its line, without blanks at the ends.
#pragma once

#include "simulate/console.h"

typedef Status Order(Console *console, const char *argument);

// moves.c
Order order_step, order_back, order_next, order_goto, order_random, order_seed;
void order_reset(Console *console);

// Whether `step` would take the text for a number or for the name of some action.
bool names_a_step(const Console *console, const char *text);

// Hints at the action that the text nearly names, if there is one.
void suggest_action(Console *console, const char *typed);

// questions.c
Order order_eval, order_start;

// Checks one of the model's properties, shows the verdict, and passes on its trace.
typedef Status TraceUse(Console *console, const Trace *trace);
Status ask_for_evidence(Console *console, const Property *property, TraceUse *use);

// files.c
Order order_load, order_save;

// STATUS_OK for STEP_DONE, and otherwise what is to be said of a search for initial states.
Status judge_starts(Console *console, const Starts *starts, StepOutcome outcome);

// False unless the text is a number from 0 to UINT32_MAX.
bool read_number(const char *text, uint32_t *number);
