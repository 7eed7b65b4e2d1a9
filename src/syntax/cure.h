// Guesses what the user meant by a token that the parser has rejected.
#pragma once

#include "syntax/filter.h"

#define STATEMENTS_IN_ACTIONS "a statement belongs in an action, a proc or 'init'"
#define LOCALS_BY_ASSIGNMENT "a program needs no declarations for its locals: write 'x := e;'"

// A static hint, or NULL. `expected` tells which kinds of token would have been accepted.
const char *cure_for_token(const Filter *filter, const bool *expected);

// The same for a character that is no token, where the text around it tells more than it does.
const char *cure_for_stray(const Filter *filter, const bool *expected);

// The same for a word that stands where a declaration should start.
const char *cure_for_leader(const Token *word);
