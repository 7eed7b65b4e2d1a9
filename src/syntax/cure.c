#include "syntax/cure.h"

#include "grammar/parser.h"

static bool touches(const Token *first, const Token *second) {
  return first->span.end == second->span.start;
}

// Whether the text at the token, or from the token that it touches, begins so.
static bool spells(const Filter *filter, const char *text) {
  return g_str_has_prefix(token_text(&filter->current), text) ||
         (touches(&filter->previous, &filter->current) && filter->previous.span.end &&
          g_str_has_prefix(token_text(&filter->previous), text));
}

// The cure for an operator of another notation, or NULL.
static const char *foreign_operator(const Filter *filter, const bool *expected) {
  static const char LEADS_TO[] = "'p leads to q' is written 'G (p -> F q)'";
  static const char UNEQUAL[] = "'not equal' is written '!='";
  static const struct {
    const char *text, *hint;
  } SYMBOLS[] = {{"~>", LEADS_TO},
                 {"-->", LEADS_TO},
                 {"--", "a comment starts with '//'"},
                 {"/=", UNEQUAL},
                 {"~=", UNEQUAL},
                 {"=<", "write '<='"},
                 {"<?xml", "a PNML file is read by 'net N from \"model.pnml\" { ... }'"}},
    PREFIXES[] = {{"always", "'always' is written 'G'"},
                  {"eventually", "'eventually' is written 'F'"}},
    INFIXES[] = {{"until", "'until' is written 'U'"},
                 {"V", "'release' is written 'R'"},
                 {"implies", "'implies' is written '->'"},
                 {"iff", "'iff' is written '<->'"},
                 {"xor", "'p xor q' is written '!(p <-> q)'"},
                 {"mod", "'mod' is written '%'"},
                 {"div", "'div' is written '/'"}};
  for (size_t i = 0; i < G_N_ELEMENTS(SYMBOLS); i++)
    if (spells(filter, SYMBOLS[i].text))
      return SYMBOLS[i].hint;
  for (size_t i = 0; i < G_N_ELEMENTS(PREFIXES); i++)
    if (filter->current.name && !g_strcmp0(filter->previous.name, PREFIXES[i].text))
      return PREFIXES[i].hint;
  for (size_t i = 0; i < G_N_ELEMENTS(INFIXES); i++)
    if (!expected[T_NAME] && !g_strcmp0(filter->current.name, INFIXES[i].text))
      return INFIXES[i].hint;
  return NULL;
}

// The cure for a habit from another language, or NULL.
static const char *foreign_habit(const Filter *filter, const bool *expected) {
  const Token *token = &filter->current;
  const Token *previous = &filter->previous;
  const char *text = token_text(token);
  if (expected[T_ASSIGN] && (token->kind == '=' || g_str_has_prefix(text, "==")))
    return "an assignment is written ':='";
  if (expected[T_ASSIGN] && (token->kind == '+' || token->kind == '-' || token->kind == T_MULTIPLY))
    return "write it out, as in 'x := x + 1'";
  if (token->kind == T_ASSIGN && expected['='])
    return "write '='; ':=' is for assignments in actions";
  if (token->kind == '=' && expected[':'] && filter->declaration == T_VAR)
    return "a variable needs a type, as in 'var x: 0..3 = 1'";
  if (g_str_has_prefix(text, "<>") && !expected[T_NUMBER])
    return "'not equal' is written '!='";
  if (token->kind == T_MISPLACED_TEMPORAL && *text == '[' && filter->declaration != T_INVARIANT)
    return "a queue starts empty, and 'clear(q);' empties it; the empty set is '{}'";
  if (token->kind == ':' && expected['='] &&
      (filter->declaration == T_CONST || filter->declaration == T_DEF))
    return "leave the type out; it is that of the value";
  if (token->kind == T_NOT && token->word && expected[';'])
    return "the negation of 'x in s' is '!(x in s)'";
  if (token->kind == ';' && previous->kind == T_RETURN)
    return "a program returns a value, as in 'return 0;'";
  if (token->kind == ':' && expected[T_ASSIGN] && filter_block(filter)->holds == HOLDS_PROGRAM)
    return LOCALS_BY_ASSIGNMENT;
  if ((token->kind == T_ARROW || token->kind == ':') && expected['{'] &&
      filter->declaration == T_PROGRAM)
    return "leave the result's type out; it is that of the returned value";
  if (token->name && expected['{'] && !expected[T_NUMBER] &&
      (filter->leader.kind == T_IF || filter->leader.kind == T_WHILE))
    return "the statements after a condition go in braces";
  if (token->kind == T_EXTENDS && filter->declaration == T_PROGRAM)
    return "only a 'system', a 'kripke' or a 'net' can extend another";
  if (token->kind == ')' && expected[T_IN] && expected[':'])
    return "a parameter needs a type, as in 'i: 0..3'";
  if (token->kind == T_NUMBER && previous->kind == '.' && touches(previous, token))
    return "numbers are whole, and a range is written 'lo..hi'";
  if (token->kind == T_NAME && previous->kind == T_NUMBER && touches(previous, token))
    return "write '*' to multiply; a name that starts with a digit goes in double quotes";
  if (token->kind == T_NUMBER && expected[T_NAME])
    return "a name that starts with a digit goes in double quotes";
  if (token->kind == '-' && previous->kind == T_NAME && touches(previous, token))
    return "a name with a '-' goes in double quotes";
  if (token->kind == T_ARROW && filter->leader.kind == T_NAME && expected[','])
    return "write each edge by itself, as in 'a -> b; b -> c;'";
  if (token->kind == ';' && filter->brackets[filter->depth].holds == HOLDS_ELEMENTS)
    return "items in braces are separated by ',' and closed by '}'";
  return NULL;
}

// The cure for a word that was taken in another sense than the user's, or NULL.
static const char *misread_word(const Filter *filter, const bool *expected) {
  const Token *token = &filter->current;
  const Token *previous = &filter->previous;
  bool after_letters = previous->kind == T_NAME && previous->keyword == T_LETTERS;
  if (!filter_in_formula(filter) &&
      (token->kind == T_MISPLACED_TEMPORAL || token->keyword == T_UNTIL ||
       (after_letters && (token->name || token->kind == T_NOT))))
    return "temporal operators can be used only in 'check', 'refute' and 'formula'";
  if (previous->kind == T_UNTIL)
    return "if the letter before this is a name, write it in double quotes";
  if (token_starts_statement(token) && filter_at_boundary(filter))
    return STATEMENTS_IN_ACTIONS;
  if (token->kind == T_IF && !expected[T_NUMBER] &&
      (filter->declaration == T_ACTION || filter->declaration == T_TRANSITION))
    return "a guard is written 'when'";
  if (token->kind == T_IF)
    return "in an expression, write 'c ? a : b'";
  if (token->kind == T_ANY)
    return "'any' is only for a variable's start; an action chooses by taking a parameter";
  if (token->kind == T_QUANTIFIER && filter->declaration == T_TRANSITION)
    return "put it in parentheses";
  if (token->kind == T_WHEN && filter->declaration == T_TRANSITION)
    return "the clauses come in the order 'when', 'reset'";
  if (token->kind == ',' && filter->brackets[filter->depth].after_letters)
    return "the letters before the bracket are temporal operators unless they are in double quotes";
  return NULL;
}

// The cure for a declaration that has been guessed at, or NULL.
static const char *guessed_form(const Filter *filter, const bool *expected) {
  const Token *token = &filter->current;
  int declaration = filter->declaration;
  bool labelled = token->kind == ':' || token->kind == T_LETTERS;
  if (expected[T_END] && declaration == T_CHECK && labelled && filter->previous.kind == T_NAME)
    return "give just the formula, with no keyword or name before it";
  if (token->kind == T_NOT && declaration == T_STATE)
    return "list only the propositions that are true there";
  if (filter->brackets[filter->depth].holds >= HOLDS_DECLARATIONS) {
    if (token->kind == ':' && declaration == T_STATE)
      return "its propositions go in braces, as in 'state s {p, q};'";
    if (token->kind == ',' && declaration == T_STATE)
      return "write one 'state' for each set of propositions";
    if (token->kind == '[' && declaration == T_VAR && expected[':'])
      return "an array is written 'var a: array[0..2] of bool'";
    if (declaration == T_INIT &&
        (token->kind == '=' || token->kind == T_ASSIGN || spells(filter, "==")))
      return "a variable starts as in 'var x: 0..3 = 1;', or is set in 'init { x := 1; }'";
    if (token->kind == ':' && declaration == T_PLACE)
      return "a marking is written 'place p = 1'";
    if (token->kind == ',' && declaration == T_FAIR)
      return "write one 'fair' for each";
    if (declaration == T_TRANSITION &&
        (token->kind == ',' || (token->kind == T_NAME && filter->previous.kind == T_NUMBER)))
      return "arcs are written as in 'a + 2 * b -> c'";
  }
  if (!filter_in_formula(filter) || !token->word)
    return NULL;
  if (g_regex_match_simple("^[AE][UWR]$", token->name, 0, 0))
    return "the quantifier goes in front, as in 'A(p U q)'";
  if (token->kind == T_LETTERS && filter->previous.kind == T_NAME && declaration != T_FORMULA)
    return "a property's name is followed by ':'";
  return NULL;
}

const char *cure_for_token(const Filter *filter, const bool *expected) {
  const char *hint = foreign_habit(filter, expected);
  hint = hint ? hint : misread_word(filter, expected);
  hint = hint ? hint : foreign_operator(filter, expected);
  return hint ? hint : guessed_form(filter, expected);
}

const char *cure_for_stray(const Filter *filter, const bool *expected) {
  const char *text = token_text(&filter->current);
  if (text[0] == '\\' && g_ascii_isalpha(text[1]) && g_ascii_isalpha(text[2]))
    return "in place of LaTeX or TLA+ commands, write G, F, X, U, !, &&, ||, -> or in";
  return text[0] == '~' ? foreign_operator(filter, expected) : NULL;
}

const char *cure_for_leader(const Token *word) {
  if (word->keyword == T_STRENGTH)
    return "write 'fair weak a;' or 'fair strong a;'";
  g_autofree char *name = g_ascii_strdown(word->name, -1);
  if (g_strv_contains((const char *const[]){"bool", "int", "byte", NULL}, name))
    return "a variable is declared as in 'var x: bool;'";
  const char *const claims[] = {"ltl", "ctl", "spec", "ltlspec", "ctlspec", "property", NULL};
  return g_strv_contains(claims, name) ? "a temporal property is written 'check name: f;'" : NULL;
}
