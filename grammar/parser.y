/* The grammar of .mc files; docs/language.md describes the language. Unreserved keywords and the
   temporal letters are settled beforehand, in filter.c. The grammar takes any declaration in any
   body, and arcs as arithmetic, so that declare.c can say in the user's terms what is wrong.

   Every list and chain is left-recursive, even those that group to the right, so that the stack
   grows only with real nesting. */

%require "3.8"
%expect 0
%define api.pure full
%define api.prefix {mc_yy}
%define api.location.type {Span}
%define api.value.type union
%define parse.error custom
%locations
%param {Reader *reader}

%code requires {
#include "syntax/build.h"
#include "syntax/declare.h"
}

%code {
#include "syntax/complain.h"
#include "syntax/reader.h"

#define YYMAXDEPTH (16 * NESTING_LIMIT)
#define YYMALLOC(size) reader_need(reader, arena_alloc(&reader->scratch, 1, size))
#define YYFREE(block) ((void)(block))
#define YYLLOC_DEFAULT(span, parts, count)                                                         \
  ((span) = (count) ? span_join(YYRHSLOC(parts, 1), YYRHSLOC(parts, count))                        \
                    : (Span){reader->source, YYRHSLOC(parts, 0).end, YYRHSLOC(parts, 0).end})

#define APPEND(list, ...) reader_append(reader, list, __VA_ARGS__)
#define START(list, ...) ((list).items = NULL, (list).count = 0, APPEND(list, __VA_ARGS__))
#define DECLARE(...) declare(reader, (Decl){__VA_ARGS__})
#define EXPR(...) build_expr(reader, (Expr){__VA_ARGS__})
#define STMT(...) build_stmt(reader, (Stmt){__VA_ARGS__})
#define CHAIN(left, op, at, right) build_chain(reader, left, (ChainLink){op, (at).start, right})

static int yylex(YYSTYPE *value, Span *span, Reader *reader);

/* With custom messages, bison calls this only when its stack is full. */
static void yyerror(const Span *span, Reader *reader, G_GNUC_UNUSED const char *message) {
  reader_too_deep(reader, *span);
}
}

%token T_END 0
%token T_START_FILE T_START_EXPRESSION T_START_CLAIM T_RESUME
%token <Name> T_NAME T_FILE_NAME
%token <Letters> T_LETTERS
%token <int64_t> T_NUMBER T_BOOLEAN T_QUANTIFIER T_STATE_TEST T_ACTION_TEST T_STRENGTH
%token <int64_t> T_TEMPORAL T_UNTIL T_COMPARE T_MULTIPLY
%token T_NOT T_AND T_OR T_ARROW T_IFF T_IN T_RANGE T_ASSIGN T_SATISFIES
%token T_ELSE T_WHEN T_ANY T_LOOP T_EXTENDS T_FROM T_OF T_CAPACITY T_RESET T_EACH

/* Each of these two groups is tested as a range: the words that start statements, declarations. */
%token T_IF T_WHILE T_ASSUME T_RETURN T_FOR T_LET T_ASSERT T_AWAIT
%token T_IMPORT T_KRIPKE T_NET T_SYSTEM T_PROGRAM T_CONST T_TYPE T_DEF T_FORMULA
       T_VAR T_INIT T_ACTION T_PROC T_PROCESS T_INSTANCE T_STATE T_PROP T_PLACE T_TRANSITION
       T_FAIR T_PATH T_INVARIANT T_CHECK T_REFUTE T_ENSURE T_TERMINAL T_CANDIDATE

/* No rule takes these. */
%token T_STRAY T_OPEN_COMMENT T_OPEN_QUOTE T_EMPTY_QUOTES T_HUGE_NUMBER T_MISPLACED_TEMPORAL

%precedence T_QUANTIFIER
%left '?'
%left T_IFF
%left T_ARROW
%left T_OR
%left T_AND
%left T_UNTIL
%precedence T_NOT T_TEMPORAL T_LETTERS
%left T_COMPARE '=' T_IN
%left T_RANGE
%left '+' '-'
%left T_MULTIPLY
%precedence NEGATION

%type <Ident> name label
%type <IdentList> names propositions
%type <Name> module
%type <DeclKind> model_kind state_claim temporal_claim
%type <ModelBody *> origin
%type <ModelUse *> use
%type <ClaimSyntax> claim
%type <bool> each
%type <uint32_t> edges
%type <Decl *> place
%type <PlaceList> places
%type <Steps> steps
%type <BinderList> parameters indices binders binder_group memberships membership fields
%type <BinderList> formula_parameters
%type <ArgumentList> arguments some_arguments replacements
%type <Argument> argument replacement
%type <Block> block statements
%type <Stmt *> statement
%type <BranchList> branches
%type <ExprList> exprs resets targets
%type <Expr *> expr arithmetic postfix primary target type compound_type guard marking capacity
%type <Expr *> side

%%

start
  : T_START_FILE members
  | T_START_EXPRESSION expr                   { reader->claim.formula = $2; }
  | T_START_CLAIM claim                       { reader->claim = $2; }
  | T_START_CLAIM claim ';'                   { reader->claim = $2; }
  ;

name: T_NAME                                  { $$ = (Ident){$1, @1}; };

names
  : name                                      { START($$, $1); }
  | names ',' name                            { $$ = $1; APPEND($$, $3); }
  ;

last_comma: %empty | ',';

/* ---- Declarations ---- */

members
  : %empty
  | members member
  | members error T_RESUME                    { yyerrok; }
  ;

body: '{' { reader->filter.opening = HOLDS_DECLARATIONS; } members '}';

member: ';' | import | model | definition | system_member | kripke_member | net_member | property;

import
  : T_IMPORT T_FILE_NAME ';'
      { declare_import(reader, (Import){@2, $2, false, NULL}); }
  | T_IMPORT module ';'
      { declare_import(reader, (Import){@2, $2, true, NULL}); }
  ;

module
  : T_NAME
  | T_NAME '.' T_NAME                         { $$ = declare_module(reader, $1, $3); }
  ;

model
  : model_kind name origin
      { declare_enter(reader, (Decl){$1, @1, $2, .model = $3}); }
    body                                      { declare_leave(reader, @$); }
  | T_PROGRAM name parameters
      { ModelBody *body = reader_new(reader, ModelBody);
      body->inputs = $3;
      declare_enter(reader, (Decl){DECL_PROGRAM, @1, $2, .model = body}); }
    '{' { reader->filter.opening = HOLDS_PROGRAM; } program_members '}'
      { declare_leave(reader, @$); }
  ;

program_members
  : %empty
  | program_members program_member
  | program_members error T_RESUME            { yyerrok; }
  ;

program_member
  : ';' | import | model | definition | system_member | property
  | statement                                 { declare_statement(reader, $1); }
  ;

model_kind
  : T_KRIPKE                                  { $$ = DECL_KRIPKE; }
  | T_NET                                     { $$ = DECL_NET; }
  | T_SYSTEM                                  { $$ = DECL_SYSTEM; }
  ;

origin
  : %empty                                    { $$ = reader_new(reader, ModelBody); }
  | T_EXTENDS use
      { $$ = reader_new(reader, ModelBody); $$->base = *$2; }
  | T_FROM T_FILE_NAME
      { $$ = reader_new(reader, ModelBody); $$->pnml = (Ident){$2, @2}; }
  ;

use
  : name                                      { $$ = reader_new(reader, ModelUse); $$->name = $1; }
  | name '(' ')'                              { $$ = reader_new(reader, ModelUse); $$->name = $1; }
  | name '(' replacements last_comma ')'
      { $$ = reader_new(reader, ModelUse); *$$ = (ModelUse){$1, $3}; }
  ;

replacements
  : replacement                               { START($$, $1); }
  | replacements ',' replacement              { $$ = $1; APPEND($$, $3); }
  ;

replacement
  : name ':' expr                             { $$ = (Argument){$1, $3}; }
  | name ':' compound_type                    { $$ = (Argument){$1, $3}; }
  ;

definition
  : T_CONST name '=' expr ';'
      { DECLARE(DECL_CONST, @$, $2, .definition = {.value = $4}); }
  | T_TYPE name '=' type ';'
      { DECLARE(DECL_TYPE, @$, $2, .definition = {.value = $4}); }
  | T_DEF name parameters '=' expr ';'        { DECLARE(DECL_DEF, @$, $2, .definition = {$3, $5}); }
  | T_FORMULA name formula_parameters '=' expr ';'
      { DECLARE(DECL_FORMULA, @$, $2, .definition = {$3, $5}); }
  ;

formula_parameters
  : %empty                                    { $$ = (BinderList){0}; }
  | '(' ')'                                   { $$ = (BinderList){0}; }
  | '(' names ')'                             { $$ = build_binders(reader, $2, NULL, false); }
  ;

parameters
  : %empty                                    { $$ = (BinderList){0}; }
  | '(' ')'                                   { $$ = (BinderList){0}; }
  | '(' binders last_comma ')'                { $$ = $2; }
  ;

indices
  : %empty                                    { $$ = (BinderList){0}; }
  | '[' binders ']'                           { $$ = $2; }
  ;

binders
  : binder_group
  | binders ',' binder_group                  { $$ = build_more_binders(reader, $1, $3); }
  ;

binder_group
  : names ':' type                            { $$ = build_binders(reader, $1, $3, false); }
  | membership
  ;

memberships
  : membership
  | memberships ',' membership                { $$ = build_more_binders(reader, $1, $3); }
  ;

membership: names T_IN expr                   { $$ = build_binders(reader, $1, $3, true); };

guard
  : %empty                                    { $$ = NULL; }
  | T_WHEN expr                               { $$ = $2; }
  ;

system_member
  : T_VAR names ':' type ';'
      { declare_each(reader, $2, (Decl){DECL_VAR, @$, .var = {$4, NULL, false}}); }
  | T_VAR names ':' type '=' expr ';'
      { declare_each(reader, $2, (Decl){DECL_VAR, @$, .var = {$4, $6, false}}); }
  | T_VAR names ':' type '=' T_ANY ';'
      { declare_each(reader, $2, (Decl){DECL_VAR, @$, .var = {$4, NULL, true}}); }
  | T_INIT block                              { DECLARE(DECL_INIT, @$, .action = {.body = $2}); }
  | T_ACTION name parameters guard block
      { DECLARE(DECL_ACTION, @$, $2, .action = {$3, $4, $5}); }
  | T_PROC name parameters block
      { DECLARE(DECL_PROC, @$, $2, .action = {$3, NULL, $4}); }
  | T_INSTANCE name indices '=' use ';'
      { DECLARE(DECL_INSTANCE, @$, $2, .instance = {$3, $5}); }
  | T_PROCESS name parameters
      { declare_enter(reader, (Decl){DECL_PROCESS, @1, $2, .process = {.parameters = $3}}); }
    body                                      { declare_leave(reader, @$); }
  ;

kripke_member
  : T_STATE names propositions ';'
      { declare_each(reader, $2, (Decl){DECL_STATE, @$, .propositions = $3}); }
  | T_PROP names ';'
      { declare_each(reader, $2, (Decl){.kind = DECL_PROP, .span = @$}); }
  | T_INIT names ';'
      { declare_each(reader, $2, (Decl){.kind = DECL_INITIAL_STATE, .span = @$}); }
  | edges ';'                                 { declare_edges_end(reader, $1, (Ident){0}, @$); }
  | edges ':' name ';'                        { declare_edges_end(reader, $1, $3, @$); }
  ;

propositions
  : %empty                                    { $$ = (IdentList){0}; }
  | '{' '}'                                   { $$ = (IdentList){0}; }
  | '{' names last_comma '}'                  { $$ = $2; }
  ;

/* The value is the index of the first edge. */
edges
  : name T_ARROW name                         { $$ = declare_edge(reader, $1, $3); }
  | edges ',' name
      { $$ = $1; declare_sibling_edge(reader, $1, $3); }
  ;

net_member
  : T_PLACE places ';'                        { declare_places(reader, $2, @$); }
  | T_TRANSITION name parameters ':' side T_ARROW side guard resets ';'
      { ArcList inputs = declare_arcs(reader, $5);
      TransitionBody *body = reader_new(reader, TransitionBody);
      *body = (TransitionBody){$3, inputs, declare_arcs(reader, $7), $8, $9};
      DECLARE(DECL_TRANSITION, @$, $2, .transition = body); }
  ;

places
  : place                                     { START($$, $1); }
  | places ',' place                          { $$ = $1; APPEND($$, $3); }
  ;

place
  : name indices marking capacity
      { $$ = reader_new(reader, Decl); *$$ = (Decl){DECL_PLACE, @$, $1, .place = {$2, $3, $4}}; }
  ;

marking
  : %empty                                    { $$ = NULL; }
  | '=' expr                                  { $$ = $2; }
  ;

capacity
  : %empty                                    { $$ = NULL; }
  | T_CAPACITY expr                           { $$ = $2; }
  ;

side
  : %empty                                    { $$ = NULL; }
  | arithmetic
  ;

resets
  : %empty                                    { $$ = (ExprList){0}; }
  | T_RESET targets                           { $$ = declare_resets(reader, $2); }
  ;

targets
  : target                                    { START($$, $1); }
  | targets ',' target                        { $$ = $1; APPEND($$, $3); }
  ;

property
  : state_claim expr ';'                      { DECLARE($1, @$, .property = {NULL, $2}); }
  | state_claim label expr ';'                { DECLARE($1, @$, $2, .property = {NULL, $3}); }
  | temporal_claim claim ';'                  { DECLARE($1, @$, .property = $2); }
  | temporal_claim label claim ';'            { DECLARE($1, @$, $2, .property = $3); }
  | T_FAIR expr ';'
      { DECLARE(DECL_FAIR, @$, .fair = {FAIRNESS_OFTEN, false, $2}); }
  | T_FAIR T_STRENGTH each expr ';'           { DECLARE(DECL_FAIR, @$, .fair = {$2, $3, $4}); }
  | T_PATH name '=' steps ';'
      { DECLARE(DECL_PATH, @$, $2, .path = {$4.list, MIN($4.loop, $4.list.count)}); }
  ;

label: name ':'                               { $$ = $1; };

state_claim
  : T_INVARIANT                               { $$ = DECL_INVARIANT; }
  | T_ENSURE                                  { $$ = DECL_ENSURE; }
  | T_TERMINAL                                { $$ = DECL_TERMINAL; }
  | T_CANDIDATE                               { $$ = DECL_CANDIDATE; }
  ;

temporal_claim
  : T_CHECK                                   { $$ = DECL_CHECK; }
  | T_REFUTE                                  { $$ = DECL_REFUTE; }
  ;

claim
  : expr                                      { $$ = (ClaimSyntax){NULL, $1}; }
  | expr T_SATISFIES expr                     { $$ = declare_claim(reader, $1, $3); }
  ;

each
  : %empty                                    { $$ = false; }
  | T_EACH                                    { $$ = true; }
  ;

steps
  : target                                    { $$.loop = NO_LOOP_YET; START($$.list, $1); }
  | T_LOOP target                             { $$.loop = 0; START($$.list, $2); }
  | steps ',' target                          { $$ = $1; APPEND($$.list, $3); }
  | steps ',' T_LOOP target
      { $$ = declare_loop(reader, $1, @3); APPEND($$.list, $4); }
  ;

/* ---- Statements ---- */

block: '{' { reader->filter.opening = HOLDS_STATEMENTS; } statements '}' { $$ = $3; };

statements
  : %empty                                    { $$ = (Block){0}; }
  | statements statement                      { $$ = $1; APPEND($$, $2); }
  | statements ';'                            { $$ = $1; }
  | statements error T_RESUME                 { $$ = $1; yyerrok; }
  ;

statement
  : target T_ASSIGN expr ';'                  { $$ = STMT(STMT_ASSIGN, @$, .assign = {$1, $3}); }
  | target ';'                                { $$ = STMT(STMT_CALL, @$, .expr = $1); }
  | T_LET name '=' expr ';'                   { $$ = STMT(STMT_LET, @$, .let = {$2, $4}); }
  | T_ASSERT expr ';'                         { $$ = STMT(STMT_ASSERT, @$, .expr = $2); }
  | T_AWAIT expr ';'                          { $$ = STMT(STMT_AWAIT, @$, .expr = $2); }
  | T_ASSUME expr ';'                         { $$ = STMT(STMT_ASSUME, @$, .expr = $2); }
  | T_RETURN expr ';'                         { $$ = STMT(STMT_RETURN, @$, .expr = $2); }
  | T_WHILE expr block                        { $$ = STMT(STMT_WHILE, @$, .repeat = {$2, $3, @1}); }
  | T_FOR memberships block                   { $$ = STMT(STMT_FOR, @$, .loop = {$2, $3}); }
  | branches                                  { $$ = STMT(STMT_IF, @$, .branches = $1); }
  | branches T_ELSE block
      { APPEND($1, (IfBranch){NULL, $3, @2}); $$ = STMT(STMT_IF, @$, .branches = $1); }
  ;

branches
  : T_IF expr block                           { START($$, (IfBranch){$2, $3, @1}); }
  | branches T_ELSE T_IF expr block           { $$ = $1; APPEND($$, (IfBranch){$4, $5, @3}); }
  ;

target
  : T_NAME                                    { $$ = EXPR(EXPR_NAME, .span = @$, .name = $1); }
  | target '.' name
      { $$ = EXPR(EXPR_FIELD, .span = @$, .field = {$1, $3}); }
  | target '[' exprs ']'
      { $$ = EXPR(EXPR_INDEX, .span = @$, .index = {$1, $3}); }
  | target '(' arguments ')'
      { $$ = EXPR(EXPR_CALL, .span = @$, .call = {$1, $3}); }
  ;

/* ---- Types ---- */

type
  : arithmetic
  | arithmetic T_RANGE arithmetic
      { $$ = build_binary(reader, $1, INFIX_RANGE, @2, $3); }
  | compound_type
  ;

compound_type
  : T_NAME '{' names last_comma '}'
      { $$ = build_listed_type(reader, (Ident){$1, @1},
            (Expr){EXPR_ENUM_TYPE, .span = @$, .values = $3}); }
  | T_NAME '{' fields last_comma '}'
      { $$ = build_record_type(reader, (Ident){$1, @1}, $3, @$); }
  | postfix T_OF type                         { $$ = build_container_type(reader, $1, $3); }
  ;

fields
  : names ':' type                            { $$ = build_binders(reader, $1, $3, false); }
  | fields ',' names ':' type
      { $$ = build_more_binders(reader, $1, build_binders(reader, $3, $5, false)); }
  ;

/* ---- Expressions and formulas ---- */

/* For range bounds and arcs, which `=` and `->` must end. */
arithmetic
  : postfix
  | '-' arithmetic %prec NEGATION             { $$ = build_prefix(reader, EXPR_NEGATE, @$, $2); }
  | arithmetic T_MULTIPLY arithmetic          { $$ = CHAIN($1, $2, @2, $3); }
  | arithmetic '+' arithmetic                 { $$ = CHAIN($1, INFIX_PLUS, @2, $3); }
  | arithmetic '-' arithmetic                 { $$ = CHAIN($1, INFIX_MINUS, @2, $3); }
  ;

expr
  : postfix
  | '-' expr %prec NEGATION                   { $$ = build_prefix(reader, EXPR_NEGATE, @$, $2); }
  | expr T_MULTIPLY expr                      { $$ = CHAIN($1, $2, @2, $3); }
  | expr '+' expr                             { $$ = CHAIN($1, INFIX_PLUS, @2, $3); }
  | expr '-' expr                             { $$ = CHAIN($1, INFIX_MINUS, @2, $3); }
  | expr T_RANGE expr
      { $$ = build_binary(reader, $1, INFIX_RANGE, @2, $3); }
  | expr T_COMPARE expr                       { $$ = build_binary(reader, $1, $2, @2, $3); }
  | expr '=' expr
      { $$ = build_binary(reader, $1, INFIX_EQUAL, @2, $3); }
  | expr T_IN expr                            { $$ = build_binary(reader, $1, INFIX_IN, @2, $3); }
  | T_NOT expr                                { $$ = build_prefix(reader, EXPR_NOT, @$, $2); }
  | T_TEMPORAL expr                           { $$ = build_temporal(reader, $1, @$, $2); }
  | T_LETTERS expr                            { $$ = build_letters(reader, $1, @$, $2); }
  | expr T_UNTIL expr                         { $$ = CHAIN($1, $2, @2, $3); }
  | expr T_AND expr                           { $$ = CHAIN($1, INFIX_AND, @2, $3); }
  | expr T_OR expr                            { $$ = CHAIN($1, INFIX_OR, @2, $3); }
  | expr T_ARROW expr                         { $$ = CHAIN($1, INFIX_IMPLIES, @2, $3); }
  | expr T_IFF expr                           { $$ = CHAIN($1, INFIX_IFF, @2, $3); }
  | expr '?' expr ':' expr %prec '?'          { $$ = build_conditional(reader, $1, $3, $5); }
  | T_QUANTIFIER memberships ':' expr %prec T_QUANTIFIER
                                              { $$ = EXPR($1, .span = @$, .quantifier = {$2, $4}); }
  ;

postfix
  : primary
  | postfix '.' name
      { $$ = EXPR(EXPR_FIELD, .span = @$, .field = {$1, $3}); }
  | postfix '[' exprs ']'
      { $$ = EXPR(EXPR_INDEX, .span = @$, .index = {$1, $3}); }
  | postfix '(' arguments ')'
      { $$ = EXPR(EXPR_CALL, .span = @$, .call = {$1, $3}); }
  ;

primary
  : T_NAME                                    { $$ = EXPR(EXPR_NAME, .span = @$, .name = $1); }
  | T_NUMBER                                  { $$ = EXPR(EXPR_NUMBER, .span = @$, .number = $1); }
  | T_BOOLEAN                                 { $$ = EXPR(EXPR_BOOLEAN, .span = @$, .number = $1); }
  | T_STATE_TEST                              { $$ = EXPR($1, .span = @$); }
  | T_ACTION_TEST '(' expr ')'                { $$ = build_prefix(reader, $1, @$, $3); }
  | '(' expr ')'                              { $$ = build_group($2, @$); }
  | '[' exprs last_comma ']'                  { $$ = EXPR(EXPR_ARRAY, .span = @$, .items = $2); }
  | '{' '}'                                   { $$ = EXPR(EXPR_SET, .span = @$); }
  | '{' exprs last_comma '}'                  { $$ = EXPR(EXPR_SET, .span = @$, .items = $2); }
  | '{' expr ':' expr '}'                     { $$ = build_filter(reader, $2, $4, @$); }
  ;

exprs
  : expr                                      { START($$, $1); }
  | exprs ',' expr                            { $$ = $1; APPEND($$, $3); }
  ;

arguments
  : %empty                                    { $$ = (ArgumentList){0}; }
  | some_arguments last_comma                 { $$ = $1; }
  ;

some_arguments
  : argument                                  { START($$, $1); }
  | some_arguments ',' argument               { $$ = $1; APPEND($$, $3); }
  ;

argument
  : expr                                      { $$ = (Argument){.value = $1}; }
  | label expr                                { $$ = (Argument){$1, $2}; }
  ;

%%

static int yylex(YYSTYPE *value, Span *span, Reader *reader) {
  const Token *token = filter_next(reader);
  *span = token->span;
  if (token->kind == T_NAME || token->kind == T_FILE_NAME)
    value->T_NAME = token->name;
  else if (token->kind == T_LETTERS)
    value->T_LETTERS = (Letters){token->name, (int)token->number};
  else
    value->T_NUMBER = token->number;
  return token->kind;
}

static int yyreport_syntax_error(const yypcontext_t *context, Reader *reader) {
  yysymbol_kind_t symbols[YYNTOKENS];
  int count = yypcontext_expected_tokens(context, symbols, YYNTOKENS);
  bool expected[YYMAXUTOK + 1] = {0};
  for (int kind = 0; kind <= YYMAXUTOK; kind++)
    for (int i = 0; i < count; i++)
      expected[kind] |= YYTRANSLATE(kind) == symbols[i];
  complain_of_token(reader, expected);
  return 0;
}
