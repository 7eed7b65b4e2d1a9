// What the grammar's actions do to add declarations to the file, model or process being read, and
// to refuse those that do not belong there.
#pragma once

#include "syntax/token.h"

typedef LIST(Decl *) PlaceList;

#define NO_LOOP_YET UINT32_MAX

typedef struct Steps {
  ExprList list;
  uint32_t loop;
} Steps;

void declare(Reader *reader, Decl decl);

// One copy of the declaration for each name.
void declare_each(Reader *reader, IdentList names, Decl decl);

// Around the body of a model or a process.
void declare_enter(Reader *reader, Decl decl);
void declare_leave(Reader *reader, Span span);

// Directly in the body of a program.
void declare_statement(Reader *reader, const Stmt *stmt);

void declare_import(Reader *reader, Import import);
Name declare_module(Reader *reader, Name library, Name module);

// Returns the edge's index. The edges from `first` on get their label when their line ends.
uint32_t declare_edge(Reader *reader, Ident from, Ident to);
void declare_sibling_edge(Reader *reader, uint32_t first, Ident to);
void declare_edges_end(Reader *reader, uint32_t first, Ident label, Span span);

void declare_places(Reader *reader, PlaceList places, Span span);
ArcList declare_arcs(Reader *reader, const Expr *side);
ExprList declare_resets(Reader *reader, ExprList places);

ClaimSyntax declare_claim(Reader *reader, const Expr *subject, const Expr *formula);

// Starts the loop at the step that comes next.
Steps declare_loop(Reader *reader, Steps steps, Span at);
