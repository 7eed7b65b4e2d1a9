#include "concurrent.h"

#include <glib.h>
#include <inttypes.h>
#include <stdbool.h>

typedef struct Author {
  GRand *random;
  GString *text;
  bool is_net, is_awkward, uses_next;
  int parts, places, shared, actions;
} Author;

#define say(...) g_string_append_printf(author->text, __VA_ARGS__)

static int below(const Author *author, int bound) {
  return g_rand_int_range(author->random, 0, bound);
}

static void add_place(Author *author, int part) {
  say("p%d_%d", part, below(author, author->places));
}

static void add_count(Author *author) {
  if (!below(author, 4))
    say("r%d", below(author, author->shared));
  else
    add_place(author, below(author, 2) ? 0 : below(author, author->parts));
}

// Each transition keeps the number of tokens, or loses some, so the net is bounded.
static void add_transition(Author *author, int part, int from) {
  int to = below(author, 4) ? (from + 1) % author->places : below(author, author->places);
  int other = below(author, author->parts);
  int shared = below(author, author->shared);
  int step = below(author, author->places);
  say("transition t%d: p%d_%d", author->actions++, part, from);
  switch (below(author, 20)) {
  case 0:
  case 1:
    say(" + p%d_%d -> p%d_%d + p%d_%d", other, step, part, to, other, (step + 1) % author->places);
    break;
  case 2:
    say(" + r%d -> p%d_%d + r%d", shared, part, to, below(author, author->shared));
    break;
  case 3:
    say(" + p%d_%d -> p%d_%d + p%d_%d", other, step, part, to, other, step);
    break;
  case 4:
    say(" + r%d -> 2 * p%d_%d", shared, part, to);
    break;
  case 5:
    say(" + p%d_%d -> p%d_%d + r%d", part, from, part, to, shared);
    break;
  case 6:
    say(" -> p%d_%d when r%d %s", part, to, shared, below(author, 2) ? "== 0" : ">= 1");
    break;
  case 7:
    say(below(author, 3) ? " -> r%d" : " -> reset r%d", shared);
    break;
  default:
    say(" -> p%d_%d", part, to);
  }
  say(";\n");
}

static void add_net(Author *author) {
  say("net N {\n");
  for (int i = 0; i < author->shared; i++)
    say("place r%d = %d%s;\n", i, below(author, 3), below(author, 8) ? "" : " capacity 2");
  for (int part = 0; part < author->parts; part++)
    for (int i = 0; i < author->places; i++) {
      say("place p%d_%d = %d;\n", part, i, i ? !below(author, 12) : 1 + !below(author, 3));
      for (int count = 1 + !below(author, 3); count > 0; count--)
        add_transition(author, part, i);
    }
}

static void add_action(Author *author, int part, int from) {
  int shared = below(author, author->shared);
  int other = below(author, author->parts);
  int value = below(author, 3);
  say("action t%d when at%d == %d", author->actions++, part, from);
  switch (below(author, 24)) {
  case 0:
  case 1:
  case 2:
    say(" && r%d < 2 { r%d := r%d + 1;", shared, shared, shared);
    break;
  case 3:
  case 4:
  case 5:
    say(" && r%d > 0 { r%d := r%d - 1;", shared, shared, shared);
    break;
  case 6:
    say(" && at%d %s %d {", other, below(author, 2) ? "==" : "!=", value);
    break;
  case 7:
    say(" { r%d := %d;", shared, value);
    break;
  case 8:
    say(" && (r%d == %d || at%d == 1) { marks[r%d] := !marks[0];", shared, value, other, shared);
    break;
  case 9:
    say(" { if marks[%d] { r%d := at%d %% 3; }", value, shared, other);
    break;
  case 10:
    say(" && at%d == 2 { r%d := r%d + 1;", other, shared, shared);
    break;
  default:
    say(" {");
  }
  say(" at%d := %d; }\n", part,
      below(author, 4) ? (from + 1) % author->places : below(author, author->places));
}

static void add_system(Author *author) {
  say("system S {\nvar marks: array[0..2] of bool;\n");
  for (int i = 0; i < author->shared; i++)
    say("var r%d: 0..2%s;\n", i, below(author, 10) ? "" : " = any");
  for (int part = 0; part < author->parts; part++) {
    say("var at%d: 0..%d;\n", part, author->places - 1);
    for (int i = 0; i < author->places; i++) {
      say("def p%d_%d = at%d == %d ? 1 : 0;\n", part, i, part, i);
      for (int count = 1 + !below(author, 3); count > 0; count--)
        add_action(author, part, i);
    }
  }
}

#define pick(...)                                                                                  \
  (const char *[]){__VA_ARGS__}[below(author, G_N_ELEMENTS(((const char *[]){__VA_ARGS__})))]

// Arcs anywhere, so that places may have no bound, and transitions no effect.
static void add_awkward_transition(Author *author) {
  say("transition t%d: ", author->actions++);
  for (int side = 0; side < 2; side++) {
    for (int arcs = below(author, 8) ? 1 + !below(author, 3) : 0; arcs > 0; arcs--) {
      say("%s", below(author, 6) ? "" : pick("2 * ", "3 * "));
      add_count(author);
      say("%s", arcs > 1 ? " + " : "");
    }
    say("%s", side ? "" : " -> ");
  }
  if (!below(author, 5)) {
    say(" when ");
    add_count(author);
    say(" %s ", pick("==", "!=", "<", ">=", "% 2 ==", "+ r0 <=", "- r0 >", "== 0 || r0 >"));
    say("%d", below(author, 3));
  }
  if (!below(author, 8)) {
    say(" reset ");
    add_count(author);
  }
  say(";\n");
}

static void add_awkward_net(Author *author) {
  bool capped = below(author, 2);
  bool safe = !below(author, 3); // a count that can only be 0 or 1 is its own test
  say("net N {\n");
  for (int i = 0; i < author->shared; i++)
    say("place r%d = %d%s;\n", i, below(author, 4), capped ? " capacity 5" : "");
  for (int i = 0; i < author->places; i++) {
    int tokens = below(author, 16) ? below(author, 3) : 70;
    say("place p0_%d = %d", i, safe ? tokens % 2 : tokens);
    if (safe)
      say(" capacity 1");
    else if (!below(author, capped ? 2 : 8))
      say(" capacity %d", MAX(1, tokens + below(author, 3)));
    say(";\n");
  }
  for (int count = 1 + below(author, 7); count > 0; count--)
    add_awkward_transition(author);
}

// `$` is a variable and `@` is that one again, `#` its distance from the origin O, and `~` a small
// number.
static void add_pattern(Author *author, const char *pattern) {
  int variable = 0;
  for (; *pattern; pattern++) {
    variable = *pattern == '$' ? below(author, author->places) : variable;
    if (*pattern == '$' || *pattern == '@')
      say("v%d", variable);
    else if (*pattern == '#')
      add_count(author);
    else if (*pattern == '~')
      say("(%d)", below(author, 5) - 2);
    else
      say("%c", *pattern);
  }
}

static void add_awkward_action(Author *author) {
  say("action t%d(k: 0..%d) when ", author->actions++, !below(author, 4));
  add_pattern(author, pick("true", "true", "$ >= O + ~", "$ <= O + ~", "$ == O + ~", "$ != O + ~",
                           "$ < $", "$ == $", "# + # <= ~", "# * ~ > #", "r0 == k", "r0 != k",
                           "# > ~ || # < ~", "len(q) > 0 && head(q) == k", "!(k in s)"));
  say(" { ");
  for (int count = below(author, 4); count > 0; count--)
    add_pattern(author,
                below(author, 16)
                    ? pick("await $ < O + 2; @ := @ + 1; ", "await $ > O - 2; @ := @ - 1; ",
                           "await $ < O + 2; @ := @ + 1; ", "await $ > O - 2; @ := @ - 1; ",
                           "await $ < O; @ := @ + 2; ", "$ := O + ~; ", "$ := $; ", "r0 := k; ",
                           "$ := O - (@ - O); ", "$ := O + (# + #) % 3; ", "$ := O + # / 2; ",
                           "$ := min(@, $); ", "if $ < O + 2 { @ := @ + 1; } ", "r0 := 1 - r0; ",
                           "if # > ~ { $ := O; } ", "await len(q) < 2; push(q, k); ",
                           "await len(q) > 0; pop(q); ", "s := s + {k}; ", "s := s - {k}; ",
                           "await w < 38; w := w + 3; ", "await w > -36; w := w - 5; ", "w := -w; ",
                           "await w == 9 * ~; ", "if r0 > 0 { r0 := r0 - 1; } ",
                           "if r0 == 0 { r0 := r0 + 1; } ", "r0 := # % 3 == 0 ? 1 : r0 * r0 - r0; ")
                    : pick("$ := @ + 1; ", "$ := @ - 1; ", "$ := O + 2 / #; ", "assert # != ~; ",
                           "pop(q); ", "push(q, k); "));
  say("}\n");
}

// Values on both sides of zero or near a limit of 64 bits, with no bound, or chosen at the start.
static void add_awkward_system(Author *author) {
  static const int64_t origins[] = {0, 0, 0, 2, -70, INT32_MAX, INT64_MAX - 4, INT64_MIN + 5};
  say("system S {\nconst O = %" PRId64 ";\n", origins[below(author, G_N_ELEMENTS(origins))]);
  say("var q: queue[2] of 0..1;\nvar s: set of 0..1;\nvar w: -40..40 = 0;\n");
  say("def r1 = len(q) + len(s) + w / 8;\n");
  say("var r0: 0..1%s;\n", below(author, 5) ? "" : " = any");
  for (int i = 0; i < author->places; i++) {
    say("def p0_%d = v%d - O;\nvar v%d: ", i, i, i);
    add_pattern(author, below(author, 12) ? pick("O - 2..O + 2 = O + ~;\n", "int = O + ~;\n",
                                                 "O - 2..O + 2 = O;\n", "O - 4..O + 3 = O;\n")
                                          : "O - 2..O + 2 = any;\n");
  }
  for (int count = 1 + below(author, 7); count > 0; count--)
    add_awkward_action(author);
}

static void add_atom(Author *author) {
  int choice = below(author, 16);
  if (author->is_awkward && !below(author, 3)) {
    add_pattern(author, below(author, 40)
                            ? pick("true", "false", "initial", "deadlock", "# != ~", "# - # < ~",
                                   "# * # > ~", "# % 2 == 0", "~ * # + # == ~", "# / 2 >= ~",
                                   "max(#, #) > ~", "abs(#) == 1", "# != #", "# >= 4",
                                   "(r0 == 0 ? 1 : 0) + # > ~", "(r0 == 0) == (# > 0)", "r0 == 0")
                            : "2 / # > 0");
  } else if (choice < 4) {
    say("enabled(t%d)", below(author, author->actions));
  } else if (choice == 4) {
    say("deadlock");
  } else {
    add_count(author);
    say("%s", choice < 8 ? " + " : choice < 10 ? " <= " : "");
    if (choice < 10)
      add_count(author);
    if (choice < 8 || choice >= 10)
      say(" %s %d", (const char *[]){">", "<=", "=="}[below(author, 3)], below(author, 2));
  }
}

typedef enum { PLAIN, BRANCHING, LINEAR, MIXED } Dialect;

static void add_formula(Author *author, Dialect dialect, int depth) {
  static const char *const infixes[] = {"&&", "||", "&&", "||", "->", "<->", "U", "U", "W", "R"};
  int choice = depth ? below(author, dialect == PLAIN ? 5 : 14) : 0;
  bool quantifies = dialect == BRANCHING || (dialect == MIXED && below(author, 2));
  say("%s(", choice < 5 || !quantifies ? "" : below(author, 2) ? "A" : "E");
  if (!choice && (dialect == LINEAR || dialect == MIXED) && author->uses_next &&
      !below(author, 8)) {
    say("fires(t%d)", below(author, author->actions));
  } else if (!choice) {
    add_atom(author);
  } else if (choice == 1 || choice > 6) {
    say("%c ", choice == 1 ? '!' : "FGX"[below(author, 2 + author->uses_next)]);
    add_formula(author, dialect, depth - 1);
  } else {
    add_formula(author, dialect, depth - 1);
    say(" %s ", infixes[choice < 5 ? below(author, 6) : 6 + below(author, 4)]);
    add_formula(author, dialect, depth - 1);
  }
  say(")");
}

static void add_properties(Author *author) {
  static const struct {
    const char *opening;
    Dialect dialect;
  } forms[] = {{"invariant", PLAIN}, {"check EF", PLAIN},  {"check", BRANCHING},
               {"check", BRANCHING}, {"check", BRANCHING}, {"check", LINEAR},
               {"check", LINEAR},    {"check A", MIXED},   {"terminal", PLAIN},
               {"check E", MIXED}};
  for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
    if (!below(author, 4))
      continue;
    author->uses_next = below(author, 2);
    say("%s ", forms[i].opening);
    add_formula(author, forms[i].dialect, 1 + below(author, 3));
    say(";\n");
  }
  say("check EF (");
  add_count(author);
  say(" > 1);\n");
  if (author->is_awkward && !below(author, 12))
    add_pattern(author, "fair # != ~;\n");
  for (int count = below(author, author->is_awkward ? 3 : 6) ? 0 : 1 + below(author, 3); count > 0;
       count--)
    say("fair %s t%d;\n", below(author, 2) ? "weak" : "strong", below(author, author->actions));
}

char *concurrent_model(uint32_t seed) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  Author author = {random, .text = g_string_new(NULL)};
  author.is_net = below(&author, 3);
  author.parts = 1 + below(&author, author.is_net ? 3 : 4);
  author.places = 3 + below(&author, 3);
  author.shared = 1 + below(&author, 2);
  author.is_awkward = below(&author, 2);
  if (author.is_awkward) {
    author.parts = 1;
    author.is_net = below(&author, 2);
    (author.is_net ? add_awkward_net : add_awkward_system)(&author);
  } else {
    (author.is_net ? add_net : add_system)(&author);
  }
  add_properties(&author);
  g_string_append(author.text, "}\n");
  return g_string_free(author.text, FALSE);
}
