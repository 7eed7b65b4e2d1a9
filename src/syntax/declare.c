#include "syntax/declare.h"

#include "syntax/build.h"
#include "syntax/cure.h"
#include "syntax/reader.h"

#include <string.h>

typedef enum {
  IN_FILE = 1,
  IN_KRIPKE = 2,
  IN_NET = 4,
  IN_SYSTEM = 8,
  IN_PROCESS = 16,
  IN_PROGRAM = 32,
  IN_MODEL = IN_KRIPKE | IN_NET | IN_SYSTEM | IN_PROGRAM,
} Where;

typedef struct Home {
  const char *what;
  unsigned where;
  const char *described;
} Home;

static Home home_of(DeclKind kind) {
  static const char *const WHAT[] = {
      [DECL_VAR] = "a variable",
      [DECL_INIT] = "an 'init' block",
      [DECL_ACTION] = "an action",
      [DECL_PROC] = "a proc",
      [DECL_PROCESS] = "a process",
      [DECL_INSTANCE] = "an instance",
      [DECL_STATE] = "a state",
      [DECL_PROP] = "a proposition",
      [DECL_INITIAL_STATE] = "a list of initial states",
      [DECL_PLACE] = "a place",
      [DECL_TRANSITION] = "a transition",
      [DECL_FAIR] = "fairness",
      [DECL_PATH] = "a path",
  };
  if (kind <= DECL_FORMULA)
    return (Home){"a definition", IN_FILE | IN_MODEL | IN_PROCESS, "anywhere"};
  if (kind <= DECL_PROGRAM)
    return (Home){"a model", IN_FILE, "at the top of a file"};
  if (kind <= DECL_INSTANCE)
    return (Home){WHAT[kind], IN_SYSTEM | IN_PROCESS, "in a 'system'"};
  if (kind <= DECL_INITIAL_STATE)
    return (Home){WHAT[kind], IN_KRIPKE, "in a 'kripke'"};
  if (kind <= DECL_TRANSITION)
    return (Home){WHAT[kind], IN_NET, "in a 'net'"};
  if (kind == DECL_FAIR)
    return (Home){WHAT[kind], IN_MODEL | IN_PROCESS, "in a model"};
  if (kind == DECL_ENSURE)
    return (Home){"'ensure'", IN_PROGRAM, "in a 'program'"};
  return (Home){kind == DECL_PATH ? WHAT[kind] : "a property", IN_MODEL, "directly in a model"};
}

static Where where_of(const OpenBody *open, const char **described) {
  static const struct {
    Where where;
    const char *described;
  } BODIES[] = {[DECL_KRIPKE] = {IN_KRIPKE, "in a 'kripke'"},
                [DECL_NET] = {IN_NET, "in a 'net'"},
                [DECL_SYSTEM] = {IN_SYSTEM, "in a 'system'"},
                [DECL_PROGRAM] = {IN_PROGRAM, "in a 'program'"},
                [DECL_PROCESS] = {IN_PROCESS, "in a process"}};
  *described = open->owner ? BODIES[open->owner->kind].described : "at the top of a file";
  return open->owner ? BODIES[open->owner->kind].where : IN_FILE;
}

static void check_home(Reader *reader, Home home, Span span) {
  const char *here = NULL;
  Where where = where_of(reader->body, &here);
  if (home.where & where)
    return;
  // A brace too many or too few would put everything that follows in the wrong place as well.
  bool unbalanced = where == IN_FILE || home.where == IN_FILE;
  if (unbalanced && reader->status != STATUS_OK)
    reader_stop(reader, STATUS_BAD_INPUT);
  reader_error(reader, span, "%s belongs %s, not %s", home.what, home.described, here);
  if (where == IN_FILE)
    reader_hint(reader, "put it inside the braces of a model");
  else if (unbalanced || where == IN_PROCESS)
    reader_hint(reader, "is a '}' missing before it?");
  else if (where == IN_PROGRAM)
    reader_hint(reader, LOCALS_BY_ASSIGNMENT);
  if (unbalanced || (where == IN_PROCESS && home.where == IN_MODEL))
    reader_stop(reader, STATUS_BAD_INPUT);
}

static Decl *add_member(Reader *reader, Decl decl) {
  check_home(reader, home_of(decl.kind), decl.span);
  Decl *node = reader_new(reader, Decl);
  *node = decl;
  reader_append(reader, reader->body->members, node);
  return node;
}

void declare(Reader *reader, Decl decl) {
  add_member(reader, decl);
}

void declare_each(Reader *reader, IdentList names, Decl decl) {
  for (uint32_t i = 0; i < names.count; i++) {
    decl.name = names.items[i];
    add_member(reader, decl);
  }
}

void declare_enter(Reader *reader, Decl decl) {
  if (decl.kind != DECL_PROCESS && decl.kind != DECL_NET && decl.model->pnml.name)
    reader_error(reader, decl.model->pnml.span, "only a 'net' can be read from a PNML file");
  OpenBody *open = reader_need(reader, arena_alloc(&reader->scratch, 1, sizeof *open));
  *open = (OpenBody){.outer = reader->body, .owner = add_member(reader, decl)};
  reader->body = open;
}

static bool has_returned(Block block) {
  return block.count && block.items[block.count - 1]->kind == STMT_RETURN;
}

void declare_statement(Reader *reader, const Stmt *stmt) {
  if (has_returned(reader->body->statements)) {
    reader_error(reader, stmt->span, "this statement comes after the 'return'");
    reader_hint(reader, "a program has one 'return', as its last statement");
  }
  reader_append(reader, reader->body->statements, stmt);
}

void declare_leave(Reader *reader, Span span) {
  OpenBody *open = reader->body;
  open->owner->span = span;
  if (open->owner->kind == DECL_PROCESS) {
    open->owner->process.members = open->members;
  } else {
    ModelBody *body = (ModelBody *)open->owner->model;
    body->members = open->members;
    body->edges = open->edges;
    body->statements = open->statements;
  }
  // After an error, it may be the `return` that was skipped.
  if (reader_in_program(reader) && !has_returned(open->statements) && reader->status == STATUS_OK) {
    reader_error(reader, open->owner->name.span, "'%s' has no 'return'", open->owner->name.name);
    reader_hint(reader, "end its statements with one, as in 'return 0;'");
  }
  reader->body = open->outer;
}

void declare_import(Reader *reader, Import import) {
  if (reader->body->owner)
    reader_error(reader, import.span, "an import belongs at the top of a file, not in a model");
  reader_append(reader, reader->imports, import);
}

Name declare_module(Reader *reader, Name library, Name module) {
  const char *path = reader_need(reader, arena_printf(&reader->scratch, "%s.%s", library, module));
  return reader_need(reader, names_intern_verbatim(&reader->syntax->names, path, strlen(path)));
}

static BriefIdent brief(Ident name) {
  return (BriefIdent){name.name, name.span.start, name.span.end};
}

static void add_edge(Reader *reader, BriefIdent from, Ident to) {
  Edge *edge = reader_new(reader, Edge);
  edge->from = from;
  edge->to = brief(to);
  reader_append(reader, reader->body->edges, edge);
}

uint32_t declare_edge(Reader *reader, Ident from, Ident to) {
  add_edge(reader, brief(from), to);
  return reader->body->edges.count - 1;
}

void declare_sibling_edge(Reader *reader, uint32_t first, Ident to) {
  add_edge(reader, reader->body->edges.items[first]->from, to);
}

void declare_edges_end(Reader *reader, uint32_t first, Ident label, Span span) {
  check_home(reader, (Home){"an edge", IN_KRIPKE, "in a 'kripke'"}, span);
  EdgeList edges = reader->body->edges;
  for (uint32_t i = first; i < edges.count; i++)
    ((Edge *)edges.items[i])->label = brief(label);
}

// `place a, b = 1;` reads as if both were marked. A list that starts with a place that has a
// clause of its own, or ends with one that has none, does not.
static void check_shared_clauses(Reader *reader, PlaceList places) {
  const Decl *last = places.items[places.count - 1];
  const Decl *first = places.items[0];
  const Expr *clause = last->place.marking ? last->place.marking : last->place.capacity;
  if (!clause || first->place.marking || first->place.capacity)
    return;
  reader_error(reader, clause->span, "this %s could be for '%s' alone, or for '%s' too",
               last->place.marking ? "marking" : "capacity", last->name.name, first->name.name);
  reader_hint(reader, "give each place its own, or declare them separately");
}

void declare_places(Reader *reader, PlaceList places, Span span) {
  check_home(reader, home_of(DECL_PLACE), span);
  check_shared_clauses(reader, places);
  for (uint32_t i = 0; i < places.count; i++)
    reader_append(reader, reader->body->members, places.items[i]);
}

static bool is_name_or_element(const Expr *expr) {
  return (expr->kind == EXPR_INDEX ? expr->index.base : expr)->kind == EXPR_NAME;
}

// All factors but the last.
static const Expr *weight_of(Reader *reader, const Expr *product) {
  const ChainLink *links = product->chain.items;
  uint32_t count = product->chain.count - 1;
  if (count == 1)
    return links[0].operand;
  Expr weight = *product;
  weight.parenthesised = false;
  weight.span = span_join(links[0].operand->span, links[count - 1].operand->span);
  weight.chain.count = count;
  return build_expr(reader, weight);
}

static ArcSyntax arc_of(Reader *reader, const Expr *term) {
  ArcSyntax arc = {.span = term->span};
  if (term->kind == EXPR_MULTIPLY && term->chain.items[term->chain.count - 1].op == INFIX_TIMES) {
    arc.weight = weight_of(reader, term);
    term = term->chain.items[term->chain.count - 1].operand;
  }
  if (is_name_or_element(term)) {
    arc.place = term;
  } else if (term->kind == EXPR_SUM) {
    arc.binders = term->quantifier.binders;
    arc.arcs = declare_arcs(reader, term->quantifier.body);
  } else if (term->kind == EXPR_ADD || (arc.weight && term->kind == EXPR_MULTIPLY)) {
    arc.arcs = declare_arcs(reader, term);
  } else {
    reader_error(reader, term->span, "expected a place");
    reader_hint(reader, "an arc is 'p', 'p[i]' or '2 * p'; a side with no arcs is left empty");
  }
  return arc;
}

ArcList declare_arcs(Reader *reader, const Expr *side) {
  if (!side)
    return (ArcList){0};
  ChainLink only = {INFIX_NONE, side->span.start, side};
  ChainLinkList terms = side->kind == EXPR_ADD ? side->chain : (ChainLinkList){&only, 1};
  ArcList arcs = {0};
  for (uint32_t i = 0; i < terms.count; i++) {
    if (terms.items[i].op == INFIX_MINUS) {
      reader_error(reader, terms.items[i].operand->span, "an arc cannot be subtracted");
      reader_hint(reader, "a place that loses tokens goes on the left of '->'");
    }
    ArcSyntax arc = arc_of(reader, terms.items[i].operand);
    reader_append(reader, arcs, arc);
  }
  return arcs;
}

ExprList declare_resets(Reader *reader, ExprList places) {
  for (uint32_t i = 0; i < places.count; i++)
    if (!is_name_or_element(places.items[i]))
      reader_error(reader, places.items[i]->span, "expected a place to reset");
  return places;
}

ClaimSyntax declare_claim(Reader *reader, const Expr *subject, const Expr *formula) {
  if (!is_name_or_element(subject) ||
      (subject->kind == EXPR_INDEX && subject->index.indices.count != 1)) {
    reader_error(reader, subject->span, "expected a state or a path on the left of '|='");
    if (subject->kind >= EXPR_NEXT && subject->kind <= EXPR_SOME_PATH && subject->unary.word)
      reader_hint(reader, "if '%s' is a path, write it in quotes", subject->unary.word);
  }
  return (ClaimSyntax){subject, formula};
}

Steps declare_loop(Reader *reader, Steps steps, Span at) {
  if (steps.loop != NO_LOOP_YET) {
    reader_error(reader, at, "a path has only one 'loop'");
    reader_hint(reader, "everything after the first one repeats");
  }
  steps.loop = steps.list.count;
  return steps;
}
