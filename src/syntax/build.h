// What the grammar's actions do to make expressions, types and statements. A mistake is reported
// and some node is returned all the same, so that the parse can go on.
#pragma once

#include "syntax/token.h"

// A word such as `AG`, and the kind of the token after it.
typedef struct Letters {
  Name word;
  int next;
} Letters;

// Copies the node into the arena, and works out its depth.
Expr *build_expr(Reader *reader, Expr expr);
Stmt *build_stmt(Reader *reader, Stmt stmt);

Expr *build_group(Expr *inner, Span span);
Expr *build_prefix(Reader *reader, ExprKind kind, Span span, const Expr *operand);
Expr *build_temporal(Reader *reader, ExprKind kind, Span span, Expr *operand);
Expr *build_letters(Reader *reader, Letters letters, Span span, Expr *operand);
Expr *build_binary(Reader *reader, const Expr *left, Infix op, Span at, const Expr *right);

// These two extend `left` in place if it is a chain of the same kind, without parentheses.
Expr *build_chain(Reader *reader, Expr *left, ChainLink link);
Expr *build_conditional(Reader *reader, Expr *left, const Expr *then, const Expr *otherwise);

// `{membership: condition}`
Expr *build_filter(Reader *reader, const Expr *membership, const Expr *condition, Span span);

// `word { ... }`, where the word must be the one for what the braces hold.
Expr *build_listed_type(Reader *reader, Ident word, Expr type);
Expr *build_record_type(Reader *reader, Ident word, BinderList fields, Span span);

// `head of element`
Expr *build_container_type(Reader *reader, const Expr *head, const Expr *element);

BinderList build_binders(Reader *reader, IdentList names, const Expr *domain, bool member);
BinderList build_more_binders(Reader *reader, BinderList binders, BinderList more);
