#include "syntax/parse.h"

#include "grammar/parser.h"
#include "syntax/complain.h"
#include "syntax/reader.h"

#include <assert.h>

void syntax_init(Syntax *syntax, Budget *budget, Sources *sources, Diagnostics *diagnostics) {
  *syntax = (Syntax){{.budget = budget}, {.arena = &syntax->arena}, sources, diagnostics};
}

void syntax_clear(Syntax *syntax) {
  names_clear(&syntax->names);
  arena_clear(&syntax->arena);
}

// The reader belongs to the caller, so its contents are defined after the longjmp.
static void run(Reader *reader, int start) {
  if (setjmp(reader->end))
    return;
  complain_of_encoding(reader);
  filter_start(reader, start);
  int failed = mc_yyparse(reader);
  assert(!failed || reader->status == STATUS_BAD_INPUT);
  (void)failed;
}

static Status parse(Syntax *syntax, const Source *source, int start, File *file,
                    ClaimSyntax *claim) {
  OpenBody top = {0};
  Reader reader = {.syntax = syntax,
                   .source = source,
                   .scratch = {.budget = syntax->arena.budget},
                   .body = &top};
  run(&reader, start);
  arena_clear(&reader.scratch);
  if (reader.status == STATUS_OK && file)
    *file = (File){source, reader.imports, top.members};
  if (reader.status == STATUS_OK && claim)
    *claim = reader.claim;
  return reader.status;
}

Status parse_file(Syntax *syntax, const Source *source, File **file) {
  *file = arena_alloc(&syntax->arena, 1, sizeof **file);
  return *file ? parse(syntax, source, T_START_FILE, *file, NULL) : STATUS_EXHAUSTED;
}

Status parse_expression(Syntax *syntax, const Source *source, const Expr **expr) {
  ClaimSyntax claim = {0};
  Status status = parse(syntax, source, T_START_EXPRESSION, NULL, &claim);
  *expr = claim.formula;
  return status;
}

Status parse_claim(Syntax *syntax, const Source *source, ClaimSyntax *claim) {
  return parse(syntax, source, T_START_CLAIM, NULL, claim);
}
