// The state of one parse, private to the stages that share it:
//
//   lexer.l, token.c  ->  filter.c  ->  parser.y  ->  build.c, declare.c
//                                                \->  complain.c
//
// All their memory lies in arenas, so any of them can end the parse at once with reader_stop.
#pragma once

#include "syntax/filter.h"
#include "syntax/parse.h"

#include <setjmp.h>

// The file, model or process whose declarations are being read.
typedef struct OpenBody {
  struct OpenBody *outer;
  Decl *owner; // NULL for the file
  DeclList members;
  EdgeList edges;
  Block statements;
} OpenBody;

typedef struct Reader {
  Syntax *syntax;
  const Source *source;
  Arena scratch; // cleared when the parse ends
  void *scanner;
  uint32_t offset; // how far the scanner has come
  Filter filter;
  OpenBody *body;
  ImportList imports;
  ClaimSyntax claim; // the result, when the text is not a file
  Status status;
  jmp_buf end;
} Reader;

static inline bool reader_in_program(const Reader *reader) {
  return reader->body->owner && reader->body->owner->kind == DECL_PROGRAM;
}

// Ends the parse. STATUS_BAD_INPUT must follow a diagnostic.
_Noreturn void reader_stop(Reader *reader, Status status);

// Passes on the result of an allocation, unless it is a refusal, which ends the parse.
void *reader_need(Reader *reader, const void *block);

// The parse goes on, to find more errors, but will give no tree.
#define reader_error(reader, ...)                                                                  \
  ((reader)->status = STATUS_BAD_INPUT,                                                            \
   diagnostics_error((reader)->syntax->diagnostics, __VA_ARGS__))
#define reader_hint(reader, ...) diagnostics_hint((reader)->syntax->diagnostics, __VA_ARGS__)

_Noreturn void reader_too_deep(Reader *reader, Span span);

// Zeroed, and in the tree's arena.
#define reader_new(reader, Type)                                                                   \
  ((Type *)reader_need(reader, arena_alloc(&(reader)->syntax->arena, 1, sizeof(Type))))

// The items of a list that reader_append has built, with room for one more.
void *reader_grow(Reader *reader, void *items, uint32_t count, size_t size);

// Evaluates `list` more than once. The item must not refer to the list.
#define reader_append(reader, list, ...)                                                           \
  ((list).items =                                                                                  \
       reader_grow(reader, (void *)(list).items, (list).count, sizeof(__typeof__(*(list).items))), \
   (list).items[(list).count++] = (__VA_ARGS__))
