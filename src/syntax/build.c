#include "syntax/build.h"

#include "syntax/complain.h"
#include "syntax/cure.h"
#include "syntax/reader.h"

#include <string.h>

static void cover(Reader *reader, Expr *parent, const Expr *child) {
  if (!child || child->depth < parent->depth)
    return;
  parent->depth = child->depth + 1;
  if (parent->depth > NESTING_LIMIT)
    reader_too_deep(reader, parent->span);
}

static void cover_list(Reader *reader, Expr *parent, ExprList children) {
  for (uint32_t i = 0; i < children.count; i++)
    cover(reader, parent, children.items[i]);
}

static void cover_arguments(Reader *reader, Expr *parent, ArgumentList children) {
  for (uint32_t i = 0; i < children.count; i++)
    cover(reader, parent, children.items[i].value);
}

Expr *build_expr(Reader *reader, Expr expr) {
  Expr *node = reader_new(reader, Expr);
  *node = expr;
  switch (expr.kind) {
  case EXPR_FIELD:
    cover(reader, node, expr.field.base);
    break;
  case EXPR_INDEX:
    cover(reader, node, expr.index.base);
    cover_list(reader, node, expr.index.indices);
    break;
  case EXPR_CALL:
    cover(reader, node, expr.call.callee);
    cover_arguments(reader, node, expr.call.arguments);
    break;
  case EXPR_ARRAY:
  case EXPR_SET:
    cover_list(reader, node, expr.items);
    break;
  case EXPR_FILTER:
  case EXPR_FORALL:
  case EXPR_EXISTS:
  case EXPR_COUNT:
  case EXPR_SUM:
    for (uint32_t i = 0; i < expr.quantifier.binders.count; i++)
      cover(reader, node, expr.quantifier.binders.items[i].domain);
    cover(reader, node, expr.quantifier.body);
    break;
  case EXPR_RECORD_TYPE:
    cover_arguments(reader, node, expr.fields);
    break;
  default: // a leaf, or a node whose own function below covers its operands
    break;
  }
  return node;
}

static bool is_assignable(const Expr *target) {
  while (target->kind == EXPR_FIELD || target->kind == EXPR_INDEX)
    target = target->kind == EXPR_FIELD ? target->field.base : target->index.base;
  return target->kind == EXPR_NAME;
}

static void check_in_program(Reader *reader, const Stmt *stmt) {
  static const struct {
    const char *what, *hint;
  } ABSENT[STMT_RETURN + 1] = {
      [STMT_LET] = {"'let'", LOCALS_BY_ASSIGNMENT},
      [STMT_FOR] = {"'for'", "write the loop with 'while'"},
      [STMT_AWAIT] = {"'await'", "'assume' ends the runs in which a condition is false"},
      [STMT_CALL] = {"such statement",
                     "its statements are ':=', 'if', 'while', 'assert', 'assume' and 'return'"}};
  if (ABSENT[stmt->kind].what) {
    reader_error(reader, stmt->span, "a program has no %s", ABSENT[stmt->kind].what);
    reader_hint(reader, "%s", ABSENT[stmt->kind].hint);
  } else if (stmt->kind == STMT_ASSIGN && stmt->assign.target->kind != EXPR_NAME) {
    reader_error(reader, stmt->assign.target->span, "a program can assign only to a name");
    reader_hint(reader, "its variables are integers and booleans");
  } else if (stmt->kind == STMT_RETURN && filter_block(&reader->filter)->holds != HOLDS_PROGRAM) {
    reader_error(reader, stmt->span, "'return' cannot be inside an 'if' or a 'while'");
    reader_hint(reader, "assign the value to a local, and return that as the last statement");
  }
}

Stmt *build_stmt(Reader *reader, Stmt stmt) {
  if (reader_in_program(reader)) {
    check_in_program(reader, &stmt);
  } else if (stmt.kind >= STMT_WHILE) {
    reader_error(reader, stmt.span, "this statement belongs in a 'program'");
    reader_hint(reader,
                "a system's statements are ':=', 'let', 'if', 'for', 'assert', 'await' and calls");
  } else if (stmt.kind == STMT_ASSIGN && !is_assignable(stmt.assign.target)) {
    reader_error(reader, stmt.assign.target->span, "the result of a call cannot be assigned to");
    reader_hint(reader, "an element of an array is written 'a[i]'");
  } else if (stmt.kind == STMT_CALL && stmt.expr->kind != EXPR_CALL) {
    reader_error(reader, stmt.expr->span, "this is neither an assignment nor a call");
    reader_hint(reader, "assign with ':=', or call a proc with '()'");
  }
  Stmt *node = reader_new(reader, Stmt);
  *node = stmt;
  return node;
}

Expr *build_group(Expr *inner, Span span) {
  inner->parenthesised = true;
  inner->span = span;
  return inner;
}

Expr *build_prefix(Reader *reader, ExprKind kind, Span span, const Expr *operand) {
  Expr *node = build_expr(reader, (Expr){kind, .span = span, .unary = {.operand = operand}});
  cover(reader, node, operand);
  return node;
}

// The first U, W or R that only connectives, and no parentheses, separate from the root.
static const Expr *bare_until(const Expr *root) {
  if (root->kind != EXPR_AND && root->kind != EXPR_OR && root->kind != EXPR_IMPLIES &&
      root->kind != EXPR_IFF)
    return NULL;
  for (uint32_t i = 0; i < root->chain.count; i++) {
    const Expr *operand = root->chain.items[i].operand;
    if (operand->parenthesised)
      continue;
    const Expr *until = operand->kind == EXPR_UNTIL ? operand : bare_until(operand);
    if (until)
      return until;
  }
  return NULL;
}

Expr *build_temporal(Reader *reader, ExprKind kind, Span span, Expr *operand) {
  // The brackets of `A[p U q]` have been read as an array.
  if (operand->kind == EXPR_ARRAY && operand->items.count == 1 && !operand->parenthesised)
    operand = build_group((Expr *)operand->items.items[0], operand->span);
  const Expr *until = kind == EXPR_ALL_PATHS || kind == EXPR_SOME_PATH ? bare_until(operand) : NULL;
  if (until)
    complain_of_until(reader, kind, operand, until);
  return build_prefix(reader, kind, span, operand);
}

Expr *build_letters(Reader *reader, Letters letters, Span span, Expr *operand) {
  static const ExprKind KINDS[] = {['A'] = EXPR_ALL_PATHS,
                                   ['E'] = EXPR_SOME_PATH,
                                   ['F'] = EXPR_EVENTUALLY,
                                   ['G'] = EXPR_ALWAYS,
                                   ['X'] = EXPR_NEXT};
  for (uint32_t i = strlen(letters.word); i-- > 0;) {
    Span rest = {span.source, span.start + i, span.end};
    operand = build_temporal(reader, KINDS[(unsigned char)letters.word[i]], rest, operand);
  }
  if (letters.next == '(' || letters.next == '[') {
    operand->unary.word = letters.word;
    operand->unary.bracket = (char)letters.next;
  }
  return operand;
}

static bool continues(const Expr *left, ExprKind kind) {
  return left->kind == kind && !left->parenthesised;
}

Expr *build_binary(Reader *reader, const Expr *left, Infix op, Span at, const Expr *right) {
  ExprKind kind = op == INFIX_RANGE ? EXPR_RANGE : EXPR_COMPARE;
  if (continues(left, kind) && kind == EXPR_RANGE) {
    reader_error(reader, at, "a range has just two bounds");
  } else if (continues(left, kind) && !continues(left->binary.left, kind)) {
    reader_error(reader, at, "comparisons do not chain");
    reader_hint(reader, "write 'a < b && b < c', or put one of them in parentheses");
  }
  Span span = span_join(left->span, right->span);
  Expr *node = build_expr(reader, (Expr){kind, .span = span, .binary = {op, left, right}});
  cover(reader, node, left);
  cover(reader, node, right);
  return node;
}

Expr *build_chain(Reader *reader, Expr *left, ChainLink link) {
  static const ExprKind KINDS[] = {[INFIX_TIMES] = EXPR_MULTIPLY,   [INFIX_DIVIDE] = EXPR_MULTIPLY,
                                   [INFIX_MODULO] = EXPR_MULTIPLY,  [INFIX_PLUS] = EXPR_ADD,
                                   [INFIX_MINUS] = EXPR_ADD,        [INFIX_UNTIL] = EXPR_UNTIL,
                                   [INFIX_WEAK_UNTIL] = EXPR_UNTIL, [INFIX_RELEASE] = EXPR_UNTIL,
                                   [INFIX_AND] = EXPR_AND,          [INFIX_OR] = EXPR_OR,
                                   [INFIX_IMPLIES] = EXPR_IMPLIES,  [INFIX_IFF] = EXPR_IFF};
  Expr *node = left;
  if (!continues(left, KINDS[link.op])) {
    node = build_expr(reader, (Expr){KINDS[link.op], .span = left->span});
    reader_append(reader, node->chain, (ChainLink){INFIX_NONE, left->span.start, left});
    cover(reader, node, left);
  }
  reader_append(reader, node->chain, link);
  node->span.end = link.operand->span.end;
  cover(reader, node, link.operand);
  return node;
}

// In `a ? b : c ? d : e`, what was the last resort so far, `c`, becomes the next condition.
Expr *build_conditional(Reader *reader, Expr *left, const Expr *then, const Expr *otherwise) {
  Expr *node = left;
  if (!continues(left, EXPR_CONDITIONAL)) {
    node = build_expr(reader, (Expr){EXPR_CONDITIONAL, .span = left->span});
    reader_append(reader, node->items, left);
    cover(reader, node, left);
  }
  reader_append(reader, node->items, then);
  reader_append(reader, node->items, otherwise);
  node->span.end = otherwise->span.end;
  cover(reader, node, then);
  cover(reader, node, otherwise);
  return node;
}

Expr *build_filter(Reader *reader, const Expr *membership, const Expr *condition, Span span) {
  BinderList binders = {0};
  if (membership->kind == EXPR_COMPARE && membership->binary.op == INFIX_IN &&
      membership->binary.left->kind == EXPR_NAME) {
    Ident name = {membership->binary.left->name, membership->binary.left->span};
    reader_append(reader, binders, (Binder){name, membership->binary.right, true});
  } else {
    reader_error(reader, membership->span, "expected 'name in domain' before the ':' of a set");
    reader_hint(reader, "a filter is '{x in domain: condition}'; a record is 'Type(field: value)'");
  }
  return build_expr(reader, (Expr){EXPR_FILTER, .span = span, .quantifier = {binders, condition}});
}

Expr *build_listed_type(Reader *reader, Ident word, Expr type) {
  if (strcmp(word.name, type.kind == EXPR_ENUM_TYPE ? "enum" : "record") != 0) {
    reader_error(reader, type.span, "this is neither an enum nor a record");
    reader_hint(reader, "write 'enum { a, b }' or 'record { f: T, g: U }'");
  }
  return build_expr(reader, type);
}

Expr *build_record_type(Reader *reader, Ident word, BinderList fields, Span span) {
  Expr type = {EXPR_RECORD_TYPE, .span = span};
  for (uint32_t i = 0; i < fields.count; i++)
    reader_append(reader, type.fields, (Argument){fields.items[i].name, fields.items[i].domain});
  return build_listed_type(reader, word, type);
}

static bool is_word(const Expr *expr, const char *word) {
  return expr->kind == EXPR_NAME && strcmp(expr->name, word) == 0;
}

Expr *build_container_type(Reader *reader, const Expr *head, const Expr *element) {
  Span span = span_join(head->span, element->span);
  Expr *node =
      build_expr(reader, (Expr){EXPR_SET_TYPE, .span = span, .container = {NULL, element}});
  bool indexed = head->kind == EXPR_INDEX;
  bool array = indexed && is_word(head->index.base, "array");
  bool queue = indexed && is_word(head->index.base, "queue");
  if ((array || queue) && head->index.indices.count == 1) {
    node->kind = array ? EXPR_ARRAY_TYPE : EXPR_QUEUE_TYPE;
    node->container.size = head->index.indices.items[0];
  } else if (array) {
    reader_error(reader, head->span, "an array has one index");
    reader_hint(reader, "write 'array[I] of array[J] of T'");
  } else if (!is_word(head, "set")) {
    reader_error(reader, head->span, "expected 'array[I]', 'queue[n]' or 'set' before 'of'");
  }
  cover(reader, node, node->container.size);
  cover(reader, node, element);
  return node;
}

BinderList build_binders(Reader *reader, IdentList names, const Expr *domain, bool member) {
  BinderList binders = {0};
  for (uint32_t i = 0; i < names.count; i++)
    reader_append(reader, binders, (Binder){names.items[i], domain, member});
  return binders;
}

BinderList build_more_binders(Reader *reader, BinderList binders, BinderList more) {
  for (uint32_t i = 0; i < more.count; i++)
    reader_append(reader, binders, more.items[i]);
  return binders;
}
