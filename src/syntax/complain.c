#include "syntax/complain.h"

#include "grammar/parser.h"
#include "syntax/cure.h"
#include "syntax/foreign.h"
#include "syntax/reader.h"

#include <string.h>

enum { LONGEST_QUOTED = 60, LONGEST_READING = 120 };

// The text of a span on one line, for a message.
static const char *excerpt(Reader *reader, uint32_t start, uint32_t end) {
  const char *text = reader->source->text;
  char *copy = reader_need(reader, arena_alloc(&reader->scratch, end - start + 1, 1));
  size_t length = 0;
  for (uint32_t i = start; i < end; i++)
    if (!g_ascii_isspace(text[i]))
      copy[length++] = text[i];
    else if (length > 0 && copy[length - 1] != ' ')
      copy[length++] = ' ';
  return g_strchomp(copy);
}

static const char *describe(Reader *reader, const Token *token) {
  if (token->kind == T_END)
    return reader->filter.previous.span.end ? "the end of the text" : "nothing";
  if (token_length(token) > LONGEST_QUOTED)
    return token->kind == T_NUMBER ? "a number" : "a name";
  return reader_need(
      reader, arena_printf(&reader->scratch, "'%.*s'", token_length(token), token_text(token)));
}

// ---- Tokens that are wrong wherever they stand ----

static void complain_of_character(Reader *reader, const Token *token, const bool *expected) {
  static const struct {
    const char *characters, *hint;
  } HINTS[] = {
      {"#", "a comment starts with '//'"},
      {"~", "'not' is written '!'"},
      {"^", "there is no power operator, and 'and' is written '&&'"},
      {"\\", "'and' is written '&&', and 'or' is written '||'"},
      {"`", "leave out the backticks of Markdown; a quoted name takes double quotes"},
      {"'‘’「」『』«»", "a quoted name takes double quotes; a prime goes straight after a name"},
      {"×·∗", "write '*'"},
      {"…", "write '..'"},
      {"—‐‑", "write '-'"},
      {"。", "write '.'"},
      {"、", "write ','"},
      {"⟶⟹➔➝⊃", "write '->'"},
      {"⟷⟺≡", "write '<->'"},
      {"⩽≦", "write '<='"},
      {"⩾≧", "write '>='"},
      {"⬜◽▫■", "write 'G' or '□'"},
      {"♢⬦♦◆", "write 'F' or '◇'"},
      {"⚪◦∘〇", "write 'X' or '◯'"},
      {"￢", "write '!'"},
      {"⋀", "write '&&'"},
      {"⋁", "write '||'"},
      {"∉", "write '!(x in s)'"},
      {"【", "write '['"},
      {"】", "write ']'"},
      {"∀", "write 'forall' for all values, or 'A' for all paths"},
      {"∃", "write 'exists' for some value, or 'E' for some path"},
      {"≔←", "write ':='"},
      {"@$", "a name with such a character goes in double quotes"},
  };
  gunichar c = g_utf8_get_char(token_text(token));
  if (!g_unichar_isgraph(c) || g_unichar_ismark(c)) {
    reader_error(reader, token->span, "unexpected invisible character U+%04X", c);
    reader_hint(reader, "delete it");
    return;
  }
  // Unicode's Fullwidth Forms are the printable ASCII characters, shifted.
  if (c >= 0xFF01 && c <= 0xFF5E) {
    reader_error(reader, token->span, "%s is a full-width character", describe(reader, token));
    reader_hint(reader, "write '%c'", (char)(c - 0xFEE0));
    return;
  }
  reader_error(reader, token->span, "unexpected character %s", describe(reader, token));
  const char *hint = cure_for_stray(&reader->filter, expected);
  for (size_t i = 0; !hint && i < G_N_ELEMENTS(HINTS); i++)
    if (g_utf8_strchr(HINTS[i].characters, -1, c))
      hint = HINTS[i].hint;
  if (hint)
    reader_hint(reader, "%s", hint);
}

static bool complain_of_spelling(Reader *reader, const Token *token, const bool *expected) {
  Span span = token->span;
  switch (token->kind) {
  case T_STRAY:
    complain_of_character(reader, token, expected);
    return true;
  case T_OPEN_COMMENT:
    span.end = span.start + 2;
    reader_error(reader, span, "this comment is never closed");
    reader_hint(reader, "end it with '*/'");
    return true;
  case T_OPEN_QUOTE:
    reader_error(reader, span, "this quote is not closed on its line");
    return true;
  case T_EMPTY_QUOTES:
    reader_error(reader, span, "there is nothing between these quotes");
    return true;
  case T_HUGE_NUMBER:
    reader_error(reader, span, "this number is too large");
    reader_hint(reader, "the largest is %" G_GINT64_FORMAT, G_MAXINT64);
    return true;
  default:
    return false;
  }
}

// ---- Tokens in the wrong place ----

static bool is_reserved(const Token *token) {
  return token->name && !token->keyword && !token->quoted && token->kind != T_NAME &&
         token->kind != T_RESUME;
}

// What could have come next, leaving out the operators that would only continue an operand.
static const char *list_expected(Reader *reader, const bool *expected) {
  static const struct {
    int kind;
    const char *text;
  } CHOICES[] = {{T_NAME, "a name"}, {T_FILE_NAME, "a file name in quotes"},
                 {T_ASSIGN, "':='"}, {T_IF, "'if'"},
                 {T_IN, "'in'"},     {'=', "'='"},
                 {T_ARROW, "'->'"},  {':', "':'"},
                 {',', "','"},       {';', "';'"},
                 {'{', "'{'"},       {')', "')'"},
                 {']', "']'"},       {'}', "'}'"}};
  if (expected[T_CONST] || expected[T_LET])
    return expected[T_LET] ? "a statement" : "a declaration";
  if (expected[T_NUMBER] && !expected[T_NOT])
    return reader->filter.declaration == T_TRANSITION ? "a place" : "a type or a bound";
  if (expected[T_NUMBER])
    return filter_in_formula(&reader->filter) ? "a formula" : "an expression";
  const char *list = NULL;
  for (size_t i = 0; i < G_N_ELEMENTS(CHOICES); i++) {
    int kind = CHOICES[i].kind;
    if (!expected[kind] || (expected[T_AND] && (kind == T_IN || kind == '=' || kind == T_ARROW)))
      continue;
    list = list ? reader_need(reader,
                              arena_printf(&reader->scratch, "%s or %s", list, CHOICES[i].text))
                : CHOICES[i].text;
  }
  if (list)
    return list;
  return expected['('] ? "'('" : "nothing more";
}

// A reserved word that is accepted, such as `initial`, shows that it was meant as a name only when
// the next token fails.
static bool complain_of_reserved(Reader *reader, const bool *expected) {
  const Filter *filter = &reader->filter;
  const Token *word = &filter->current;
  bool operand_missing = expected[T_NUMBER] && (word->kind == T_AND || word->kind == T_OR);
  bool other_use = word->kind == T_ELSE || word->kind == T_ANY || word->kind == T_QUANTIFIER ||
                   token_starts_statement(word);
  const Decl *owner = reader->body->owner;
  bool only_name = !expected[T_NUMBER] && !expected[T_LET] &&
                   (!expected[T_CONST] || (owner && owner->kind == DECL_KRIPKE));
  if (!is_reserved(word) || !expected[T_NAME] || operand_missing || (other_use && !only_name)) {
    word = &filter->previous;
    bool as_label = filter->current.kind == ':' && expected[';'];
    bool as_operand =
        word->kind == T_ACTION_TEST || word->kind == T_LOOP || filter->current.kind == T_ASSIGN;
    if (!is_reserved(word) || !(as_label || as_operand))
      return false;
  }
  reader_error(reader, word->span, "'%s' is a reserved word", word->name);
  if (word == &filter->current && expected[T_CONST] && g_str_equal(word->name, "initial"))
    reader_hint(reader, "the initial states are listed after 'init'");
  else
    reader_hint(reader, "to use it as a name, write \"%s\"", word->name);
  return true;
}

// A word in a program that is no keyword has been read as the target of an assignment.
static bool complain_of_statement(Reader *reader) {
  static const char *const KEYWORDS[] = {"if",        "while", "assert", "assume",   "return",
                                         "const",     "type",  "def",    "formula",  "ensure",
                                         "invariant", "check", "refute", "candidate"};
  const Token *leader = &reader->filter.leader;
  if (!reader->filter.current.name)
    return false;
  reader_error(reader, leader->span, "expected a statement, found %s", describe(reader, leader));
  if (g_strv_contains((const char *const[]){"int", "bool", "long", NULL}, leader->name))
    reader_hint(reader, LOCALS_BY_ASSIGNMENT);
  else if (g_strv_contains((const char *const[]){"elif", "elsif", "elseif", NULL}, leader->name))
    reader_hint(reader, "write 'else if'");
  else if (g_str_has_prefix(leader->name, "require"))
    reader_hint(reader, "a precondition is written 'assume e;'");
  else
    diagnostics_suggest(reader->syntax->diagnostics, leader->name, KEYWORDS,
                        G_N_ELEMENTS(KEYWORDS));
  return true;
}

// A line that starts with a word that is no keyword has been read as the start of an edge.
static bool complain_of_leader(Reader *reader) {
  static const char *const KEYWORDS[] = {
      "import",  "kripke", "net",      "system",     "const",   "type",    "def",
      "formula", "var",    "init",     "action",     "proc",    "process", "instance",
      "state",   "prop",   "place",    "transition", "fair",    "path",    "invariant",
      "check",   "refute", "terminal", "candidate",  "program", "ensure"};
  const Filter *filter = &reader->filter;
  const Token *leader = &filter->leader;
  const Decl *owner = reader->body->owner;
  if (leader->kind != T_NAME || leader->span.start != filter->previous.span.start)
    return false;
  if (reader_in_program(reader) && !token_declares(leader))
    return complain_of_statement(reader);
  if (filter_block(filter)->holds == HOLDS_STATEMENTS) {
    if (!token_declares(leader) || (!filter->current.name && filter->current.kind != '{'))
      return false;
    if (reader->status != STATUS_OK) // recovery may have passed the block's end
      reader_stop(reader, STATUS_BAD_INPUT);
    reader_error(reader, leader->span, "'%s' cannot be used among statements", leader->name);
    reader_hint(reader, "%s",
                leader->keyword != T_VAR && leader->keyword != T_CONST
                    ? "is a '}' missing before it?"
                : reader_in_program(reader) ? LOCALS_BY_ASSIGNMENT
                                            : "a local value is written 'let x = e;'");
    reader_stop(reader, STATUS_BAD_INPUT);
  }
  if (((owner && owner->kind == DECL_KRIPKE) || reader_in_program(reader)) &&
      filter->current.kind != T_NAME)
    return false;
  reader_error(reader, leader->span, "expected a declaration, found %s", describe(reader, leader));
  if (filter->current.kind == T_ASSIGN)
    reader_hint(reader, STATEMENTS_IN_ACTIONS);
  else if (!owner)
    reader_hint(reader, KINDS_OF_MODEL);
  diagnostics_suggest(reader->syntax->diagnostics, leader->name, KEYWORDS, G_N_ELEMENTS(KEYWORDS));
  const char *hint = cure_for_leader(leader);
  if (hint)
    reader_hint(reader, "%s", hint);
  return true;
}

static bool complain_of_omission(Reader *reader, const bool *expected) {
  const Filter *filter = &reader->filter;
  const Token *token = &filter->current;
  if (token->kind == T_END && filter->depth > 0) {
    Span open = filter->brackets[filter->depth].span;
    reader_error(reader, open, "this '%c' is never closed", open.source->text[open.start]);
    return true;
  }
  bool next_item = token->kind == '}' || token->kind == T_END || token_declares(token) ||
                   (token->name && token_on_later_line(&filter->previous, token));
  if (!expected[';'] || !next_item || expected[T_CONST] || expected[T_LET] || expected[T_END])
    return false;
  reader_error(reader, filter->previous.span, "missing ';' after %s",
               describe(reader, &filter->previous));
  return true;
}

static void complain(Reader *reader, const bool *expected) {
  const Filter *filter = &reader->filter;
  const Token *token = &filter->current;
  if (complain_of_spelling(reader, token, expected) || complain_of_reserved(reader, expected) ||
      complain_of_leader(reader) || complain_of_omission(reader, expected))
    return;
  reader_error(reader, token->span, "expected %s, found %s", list_expected(reader, expected),
               describe(reader, token));
  const char *hint = cure_for_token(filter, expected);
  if (hint)
    reader_hint(reader, "%s", hint);
}

// Each line of a file in another language is a mistake, and none of them is the cause.
static void complain_of_language(Reader *reader) {
  Span at;
  const ForeignLanguage *language = foreign_language(reader->source, &at);
  if (!language)
    return;
  reader_error(reader, at, "this looks like %s, which tense does not read as a model",
               language->name);
  reader_hint(reader, "%s", language->advice);
  reader_stop(reader, STATUS_BAD_INPUT);
}

void complain_of_token(Reader *reader, const bool *expected) {
  if (reader->status == STATUS_OK)
    complain_of_language(reader);
  Filter *filter = &reader->filter;
  // Recovery can leave the braces unbalanced, which is then no news.
  int kind = filter->current.kind;
  bool echo = reader->status != STATUS_OK && (kind == T_END || (kind == '}' && filter->depth == 0));
  if (!echo && !filter->second_chance)
    complain(reader, expected);
  if (echo || kind == T_END || diagnostics_full(reader->syntax->diagnostics))
    reader_stop(reader, STATUS_BAD_INPUT);
  filter->rejected = true;
}

void complain_of_until(Reader *reader, ExprKind quantifier, const Expr *operand,
                       const Expr *until) {
  uint32_t at = until->chain.items[1].at;
  char op = reader->source->text[at];
  reader_error(reader, (Span){reader->source, at, at + 1},
               "'%c' beside a connective has two readings directly inside %c( )", op,
               quantifier == EXPR_ALL_PATHS ? 'A' : 'E');
  uint32_t start = operand->chain.items[0].operand->span.start;
  uint32_t end = operand->chain.items[operand->chain.count - 1].operand->span.end;
  if (end - start > LONGEST_READING) {
    reader_hint(reader, "add parentheses, as in '(p && q) %c r' or 'p && (q %c r)'", op, op);
    return;
  }
  bool before = start < until->span.start;
  bool after = until->span.end < end;
  reader_hint(reader, "write '%s%s%s %c %s%s%s' or '%s%s(%s)%s%s'", before ? "(" : "",
              excerpt(reader, start, at), before ? ")" : "", op, after ? "(" : "",
              excerpt(reader, at + 1, end), after ? ")" : "",
              excerpt(reader, start, until->span.start), before ? " " : "",
              excerpt(reader, until->span.start, until->span.end), after ? " " : "",
              excerpt(reader, until->span.end, end));
}

void complain_of_encoding(Reader *reader) {
  const Source *source = reader->source;
  const char *bad = NULL;
  if (g_utf8_validate_len(source->text, source->length, &bad))
    return;
  uint32_t at = bad - source->text;
  Span span = {source, at, at + 1};
  const char *wide = source_wide_encoding(source);
  if (wide)
    reader_error(reader, span, "this is not UTF-8; it looks like %.6s", wide);
  else if (memchr(bad, 0, source->length - at))
    reader_error(reader, span, "this is not a text file: it has a NUL byte");
  else
    reader_error(reader, span,
                 "byte 0x%02X is not UTF-8; the text may be in Latin-1 or another older encoding",
                 (unsigned char)*bad);
  reader_hint(reader, "save the model as UTF-8 text");
  reader_stop(reader, STATUS_BAD_INPUT);
}
