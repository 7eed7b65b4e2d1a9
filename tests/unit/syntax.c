// The scanner, the token filter, the parser and imports.
#include "base/name.h"
#include "syntax/parse.h"
#include "unit.h"

#include <glib/gstdio.h>
#include <string.h>

static Budget budget;
static Syntax syntax;

static void begin(void) {
  budget_init(&budget, 1 << 29, 0);
  syntax_init(&syntax, &budget, sources_new(&budget), diagnostics_new());
}

static void end(void) {
  syntax_clear(&syntax);
  diagnostics_free(syntax.diagnostics);
  sources_free(syntax.sources);
  CU_ASSERT_EQUAL(budget.used, 0);
}

static const Source *source_of(const char *text) {
  return sources_add(syntax.sources, "test.mc", text, strlen(text));
}

static void expect_text(const char *input, const char *found, const char *wanted) {
  if (strcmp(found, wanted) != 0)
    printf("%.200s\n  gives %s\n  not   %s\n", input, found, wanted);
  CU_ASSERT_STRING_EQUAL(found, wanted);
}

// ---- Trees as text, with every operator's operands in parentheses ----

static void show(GString *out, const Expr *expr);

static void show_between(GString *out, const char *before, const Expr *expr, const char *after) {
  g_string_append(out, before);
  show(out, expr);
  g_string_append(out, after);
}

static void show_list(GString *out, const char *open, ExprList list, const char *close) {
  g_string_append(out, open);
  for (uint32_t i = 0; i < list.count; i++)
    show_between(out, i ? "," : "", list.items[i], "");
  g_string_append(out, close);
}

static void show(GString *out, const Expr *expr) {
  static const char *const INFIX[] = {
      "",   "*",    "/",  "%",   "+",   "-",   "==", "!=", "<",  "<=", ">",
      ">=", " in ", "..", " U ", " W ", " R ", "&&", "||", "->", "<->"};
  static const char *const PREFIX[] = {
      [EXPR_INITIAL] = "@initial", [EXPR_DEADLOCK] = "@deadlock", [EXPR_NEGATE] = "(-",
      [EXPR_NOT] = "(!",           [EXPR_ENABLED] = "(enabled ",  [EXPR_FIRES] = "(fires ",
      [EXPR_NEXT] = "(X ",         [EXPR_EVENTUALLY] = "(F ",     [EXPR_ALWAYS] = "(G ",
      [EXPR_ALL_PATHS] = "(A ",    [EXPR_SOME_PATH] = "(E ",      [EXPR_FILTER] = "(filter",
      [EXPR_FORALL] = "(forall",   [EXPR_EXISTS] = "(exists",     [EXPR_COUNT] = "(count",
      [EXPR_SUM] = "(sum"};
  ExprKind kind = expr->kind;
  if (kind == EXPR_NUMBER || kind == EXPR_BOOLEAN) {
    g_string_append_printf(out, "%s%lld", kind == EXPR_BOOLEAN ? "@" : "", (long long)expr->number);
  } else if (kind == EXPR_NAME || kind == EXPR_INITIAL || kind == EXPR_DEADLOCK) {
    g_string_append(out, kind == EXPR_NAME ? expr->name : PREFIX[kind]);
  } else if (kind == EXPR_FIELD) {
    show_between(out, "", expr->field.base, ".");
    g_string_append(out, expr->field.name.name);
  } else if (kind == EXPR_INDEX) {
    show(out, expr->index.base);
    show_list(out, "[", expr->index.indices, "]");
  } else if (kind == EXPR_CALL) {
    show_between(out, "", expr->call.callee, "<");
    for (uint32_t i = 0; i < expr->call.arguments.count; i++) {
      Argument argument = expr->call.arguments.items[i];
      show_between(out, argument.name.name ? argument.name.name : "", argument.value, ";");
    }
  } else if (kind == EXPR_ARRAY || kind == EXPR_SET || kind == EXPR_CONDITIONAL) {
    show_list(out,
              kind == EXPR_ARRAY ? "["
              : kind == EXPR_SET ? "{"
                                 : "?[",
              expr->items, kind == EXPR_SET ? "}" : "]");
  } else if (kind >= EXPR_NEGATE && kind <= EXPR_SOME_PATH) {
    show_between(out, PREFIX[kind], expr->unary.operand, ")");
    if (expr->unary.word)
      g_string_append_printf(out, "@%s%c", expr->unary.word, expr->unary.bracket);
  } else if (kind == EXPR_COMPARE || kind == EXPR_RANGE) {
    show_between(out, "(", expr->binary.left, INFIX[expr->binary.op]);
    show_between(out, "", expr->binary.right, ")");
  } else if (kind >= EXPR_MULTIPLY && kind <= EXPR_IFF) {
    for (uint32_t i = 0; i < expr->chain.count; i++)
      show_between(out, i ? INFIX[expr->chain.items[i].op] : "(", expr->chain.items[i].operand, "");
    g_string_append_c(out, ')');
  } else {
    g_string_append(out, PREFIX[kind]);
    for (uint32_t i = 0; i < expr->quantifier.binders.count; i++) {
      g_string_append_printf(out, " %s", expr->quantifier.binders.items[i].name.name);
      show_between(out, ":", expr->quantifier.binders.items[i].domain, "");
    }
    show_between(out, " ", expr->quantifier.body, ")");
  }
}

static void expect_tree(const Expr *expr, const char *wanted) {
  g_autoptr(GString) out = g_string_new(NULL);
  show(out, expr);
  expect_text("a declaration", out->str, wanted);
}

typedef const char *const Case[2];

static void expect_formulas(const Case *cases, size_t count) {
  for (size_t i = 0; i < count; i++) {
    begin();
    ClaimSyntax claim = {0};
    g_autoptr(GString) out = g_string_new(NULL);
    if (parse_claim(&syntax, source_of(cases[i][0]), &claim) == STATUS_OK) {
      if (claim.subject)
        show_between(out, "", claim.subject, "|=");
      show(out, claim.formula);
    }
    expect_text(cases[i][0], out->str, cases[i][1]);
    end();
  }
}

static void precedence(void) {
  static const Case CASES[] = {
      {"-a[1].f(2, k: 3) * 3", "((-a[1].f<2;k3;)*3)"},
      {"a + b * c / d % e - f", "(a+(b*c/d%e)-f)"},
      {"(a - b) - c", "((a-b)-c)"},
      {"x in a + 1..b - 1", "(x in ((a+1)..(b-1)))"},
      {"!a == b", "(!(a==b))"},
      {"a == !b && c", "((a==(!b))&&c)"},
      {"G x > 0", "(G (x>0))"},
      {"G p -> q", "((G p)->q)"},
      {"!p U X q W r R s && t", "(((!p) U (X q) W r R s)&&t)"},
      {"a || b && c -> d -> e <-> f", "(((a||(b&&c))->d->e)<->f)"},
      {"a <-> b ? c : d ? e : f", "?[(a<->b),c,d,e,f]"},
      {"(a ? b : c) ? d ? 1 : 2 : 3", "?[?[a,b,c],?[d,1,2],3]"},
      {"p && forall i in I, j in 0..i: q || r ? s : t", "(p&&(forall i:I j:(0..i) ?[(q||r),s,t]))"},
      {"1 + sum i, j in I: i + j", "(1+(sum i:I j:I (i+j)))"},
      {"{x in 0..3: x > 1} <= {1, 2,} + {}", "((filter x:(0..3) (x>1))<=({1,2}+{}))"},
      {"xi[3] |= G (fires({a, b}) -> enabled(P[1].go));",
       "xi[3]|=(G ((fires {a,b})->(enabled P[1].go)))@G("},
  };
  expect_formulas(CASES, G_N_ELEMENTS(CASES));
}

static void spellings(void) {
  static const Case CASES[] = {
      {"!¬not a", "(!(!(!a)))"},
      {"a&&b&c∧d and e", "(a&&b&&c&&d&&e)"},
      {"a||b|c∨d or e", "(a||b||c||d||e)"},
      {"a->b=>c→d⇒e", "(a->b->c->d->e)"},
      {"a<->b<=>c↔d⇔e", "(a<->b<->c<->d<->e)"},
      {"[a==b, a=b, a!=b, a≠b, a=\u0338b]", "[(a==b),(a==b),(a!=b),(a!=b),(a!=b)]"},
      {"[a<-1, a<=b, a≤b, a>b, a>=b, a≥b, a∈b]",
       "[(a<(-1)),(a<=b),(a<=b),(a>b),(a>=b),(a>=b),(a in b)]"},
      {"[true, ⊤, false, ⊥, initial, deadlock]", "[@1,@1,@0,@0,@initial,@deadlock]"},
      {"G[]□◻\uFE0F☐p", "(G (G (G (G (G p)))))"},
      {"F<>◇◊⋄p", "(F (F (F (F (F p)))))"},
      {"s⊨X◯○p", "s|=(X (X (X p)))"},
      {"3−2 – 007 + 9223372036854775807", "(3-2-7+9223372036854775807)"},
      {"\uFEFFa\u00A0+\u3000b\u200B// c\r+/* ** / */d//\u2028+e", "(a+b+d+e)"},
      {"[ξ2, 等待支付, हिन्दी, P1', P1’, P1′′, x₁, inés, Gé, not']",
       "[ξ2,等待支付,हिन्दी,P1',P1',P1'',x₁,inés,Gé,not']"},
      {"[e\u0301, \"e\u0301\", \"Fork-1.a\", “in”, \"a\\\"\\\\\\b\"]",
       "[é,é,Fork-1.a,in,a\"\\\\b]"},
  };
  expect_formulas(CASES, G_N_ELEMENTS(CASES));
}

static void temporal_letters(void) {
  static const Case CASES[] = {
      {"AG (A -> EF E)", "(A (G (A->(E (F E)))))@AG("},
      {"A[p U q] && E(p W q)", "((A (p U q))@A[&&(E (p W q))@E()"},
      {"A((p && q) U r)", "(A ((p&&q) U r))@A("},
      {"AG (p && q U r)", "(A (G (p&&(q U r))))@AG("},
      {"A[]p", "(A (G p))"},
      {"U U U W W R R", "(U U U W W R R)"},
      {"A U G", "(A U G)"},
      {"G - 1 < X", "((G-1)<X)"},
      {"F 1 < x && G !p && X true", "((F (1<x))&&(G (!p))&&(X @1))"},
      {"G [1, 2] == a", "(G ([1,2]==a))@G["},
      {"\"F\"(b) && \"A\"[b] && x.F(b)", "(F<b;&&A[b]&&x.F<b;)"},
      {"G \"U\"", "(G U)"},
      {"F count i in I: count U sum", "(F (count i:I (count U sum)))"},
  };
  expect_formulas(CASES, G_N_ELEMENTS(CASES));
  begin();
  const Expr *expr = NULL;
  CU_ASSERT_EQUAL_FATAL(parse_expression(&syntax, source_of("F(W) + A[R]"), &expr), STATUS_OK);
  expect_tree(expr, "(F<W;+A[R])");
  end();
}

// ---- Declarations ----

static const ModelBody *model_of(const char *text) {
  File *file = NULL;
  Status status = parse_file(&syntax, source_of(text), &file);
  if (status == STATUS_BAD_INPUT)
    printf("%.200s: %s\n", text, diagnostics_at(syntax.diagnostics, 0)->message);
  CU_ASSERT_EQUAL_FATAL(status, STATUS_OK);
  return file->declarations.items[0]->model;
}

static const char SYSTEM[] =
    "system S extends T(N: 2, Item: set of 0..3) {\n"
    "  var a, var: array[I] of queue[N + 1] of record { f, g: enum { x, y } } = any;\n"
    "  process P(i: 0..N-1) { action go(m in s) when s == {} { if p { } else if q { } else { } } "
    "}\n"
    "  instance ch[i: I] = Channel(capacity: 3);\n"
    "  fair weak each P;  fair weak;  fair strong each;\n"
    "  path xi = go(1), loop P[1].go, go(2);\n"
    "  init { for i in I { let j = i; a[j].f := 1; check(j); } }\n"
    "  refute A: A |= s == {} U F p;\n"
    "}";

static void systems(void) {
  begin();
  const ModelBody *model = model_of(SYSTEM);
  CU_ASSERT_EQUAL(model->base.replacements.items[1].value->kind, EXPR_SET_TYPE);
  CU_ASSERT_EQUAL_FATAL(model->members.count, 10);
  const Decl *const *member = model->members.items;
  CU_ASSERT(strcmp(member[1]->name.name, "var") == 0 && member[1]->var.any);
  const Expr *queue = member[1]->var.type->container.element;
  expect_tree(queue->container.size, "(N+1)");
  CU_ASSERT_EQUAL(queue->container.element->fields.items[1].value->values.count, 2);
  const Decl *go = member[2]->process.members.items[0];
  CU_ASSERT(go->action.parameters.items[0].member);
  expect_tree(go->action.guard, "(s=={})");
  BranchList branches = go->action.body.items[0]->branches;
  CU_ASSERT(branches.count == 3 && !branches.items[2].condition);
  CU_ASSERT_STRING_EQUAL(member[3]->instance.of->replacements.items[0].name.name, "capacity");
  CU_ASSERT(member[4]->fair.kind == FAIRNESS_WEAK && member[4]->fair.each);
  CU_ASSERT_EQUAL(member[5]->fair.kind, FAIRNESS_OFTEN);
  CU_ASSERT(member[6]->fair.kind == FAIRNESS_STRONG && !member[6]->fair.each);
  CU_ASSERT(member[7]->path.steps.count == 3 && member[7]->path.loop == 1);
  expect_tree(member[8]->action.body.items[0]->loop.body.items[2]->expr, "check<j;");
  CU_ASSERT_PTR_EQUAL(member[9]->name.name, member[9]->property.subject->name);
  expect_tree(member[9]->property.formula, "((s=={}) U (F p))");
  end();
}

static void kripke_structures(void) {
  begin();
  const ModelBody *model = model_of("kripke K { state state, check {p, q}; init state;\n"
                                    "  state -> check, state : init; check -> check; }");
  CU_ASSERT_FATAL(model->members.count == 3 && model->edges.count == 3);
  CU_ASSERT_EQUAL(model->members.items[1]->propositions.count, 2);
  CU_ASSERT_EQUAL(model->members.items[2]->kind, DECL_INITIAL_STATE);
  const Edge *second = model->edges.items[1];
  CU_ASSERT(second->from.name == model->members.items[0]->name.name &&
            second->to.name == second->from.name);
  CU_ASSERT_STRING_EQUAL(second->label.name, "init");
  CU_ASSERT_PTR_NULL(model->edges.items[2]->label.name);
  end();
}

static void nets(void) {
  begin();
  const ModelBody *model =
      model_of("net N from \"it’s.pnml\" { place capacity = capacity capacity 3, reset;\n"
               "  transition t: N / 2 * p[1, 2] + (sum i in I: a[i] + b) -> reset reset;\n"
               "  transition u: -> reset reset reset, p;\n"
               "  transition v: reset -> reset when p -> q; }");
  CU_ASSERT_STRING_EQUAL(model->pnml.name, "it’s.pnml");
  CU_ASSERT_EQUAL_FATAL(model->members.count, 5);
  const Decl *const *member = model->members.items;
  expect_tree(member[0]->place.marking, "capacity");
  expect_tree(member[0]->place.capacity, "3");
  const ArcSyntax *inputs = member[2]->transition->inputs.items;
  expect_tree(inputs[0].weight, "(N/2)");
  expect_tree(inputs[0].place, "p[1,2]");
  CU_ASSERT(!inputs[1].place && inputs[1].binders.count == 1 && inputs[1].arcs.count == 2);
  CU_ASSERT(member[2]->transition->outputs.count == 0 && member[2]->transition->resets.count == 1);
  CU_ASSERT(member[3]->transition->outputs.count == 1 && member[3]->transition->resets.count == 2);
  CU_ASSERT(member[4]->transition->outputs.count == 1 && member[4]->transition->resets.count == 0);
  expect_tree(member[4]->transition->guard, "(p->q)");
  end();
}

// The scanner and name_written each have the list of reserved words.
static void written_names_read_back(void) {
  g_auto(GStrv) words = g_strsplit(
      "and or not in true false if else for while let return assert await assume when any loop "
      "forall exists initial deadlock enabled fires state count of enum U AG a-b 1 \" \\ a\\ ξ'",
      " ", 0);
  for (char **word = words; *word; word++) {
    begin();
    g_autofree char *written = name_written(*word);
    g_autofree char *quoted = g_strdup_printf("kripke K { state %s; }", written);
    g_autofree char *bare = g_strdup_printf("kripke K { state %s; }", *word);
    CU_ASSERT_STRING_EQUAL(model_of(quoted)->members.items[0]->name.name, *word);
    File *file = NULL;
    CU_ASSERT_EQUAL(parse_file(&syntax, source_of(bare), &file) == STATUS_OK,
                    g_str_equal(written, *word));
    end();
  }
}

// ---- Errors ----

// Each line of `wanted` is a position and a part of the message or hint, for one diagnostic.
static void expect_errors(const Source *source, const char *wanted) {
  FileList files = {0};
  CU_ASSERT_EQUAL(parse_with_imports(&syntax, source, &files), STATUS_BAD_INPUT);
  g_auto(GStrv) lines = g_strsplit(wanted, "\n", 0);
  g_autoptr(GString) found = g_string_new(NULL);
  for (size_t i = 0; i < diagnostics_count(syntax.diagnostics); i++) {
    const Diagnostic *error = diagnostics_at(syntax.diagnostics, i);
    Position at = span_position(error->span);
    g_autofree char *text = g_strjoin(" | ", error->message, error->hint, NULL);
    const char *part = i < g_strv_length(lines) ? strchr(lines[i], ' ') + 1 : text;
    g_string_append_printf(found, "%s%u:%u %s", i ? "\n" : "", at.line, at.column,
                           strstr(text, part) ? part : text);
  }
  expect_text(source->text, found->str, wanted);
}

static void errors(void) {
  static const Case CASES[] = {
      {" // nothing\n", "1:1 the file is empty"},
      {"system S { var loop: bool; }", "1:16 write \"loop\""},
      {"system S { check initial: p; }", "1:18 'initial' is a reserved word"},
      {"system S { action a { x = 1; } }", "1:25 an assignment is written ':='"},
      {"system S { action a { x += 1; } }", "1:25 x := x + 1"},
      {"system S { action a { f; f(1) := 2; } }", "1:23 nor a call\n1:26 cannot be assigned"},
      {"system S { check a < b < c; }", "1:24 comparisons do not chain"},
      {"system S { invariant G p; }", "1:24 only in 'check'"},
      {"system S { invariant [] p; }", "1:22 only in 'check'"},
      {"system S { check F(a, b); }", "1:21 double quotes"},
      {"system S { check A(p && q U r); }", "1:27 '(p && q) U r' or 'p && (q U r)'"},
      {"system S { check GE[p W q -> r]; }", "1:23 'p W (q -> r)' or '(p W q) -> r'"},
      {"system S { check a + b |= p; }", "1:18 a state or a path"},
      {"system S { var a: array[I, J] of T; }", "1:19 one index"},
      {"system S { var a: struct { f: T }; }", "1:19 neither an enum nor a record"},
      {"system S { acton a { } }", "1:12 did you mean 'action'?"},
      {"system S { path p = loop a, loop b; }", "1:29 only one 'loop'"},
      {"system S { place p; a -> b; }", "1:12 belongs in a 'net'\n1:21 belongs in a 'kripke'"},
      {"system S from \"a.pnml\" { }", "1:15 only a 'net'"},
      {"net N { place a, b = 1; }", "1:22 for 'b' alone, or for 'a' too"},
      {"net N { place a, b capacity 1; }", "1:29 this capacity"},
      {"net N { transition t: p * 2 -> a - b; }", "1:27 expected a place\n1:36 subtracted"},
      {"net N { transition t: 2p -> ; }", "1:24 write '*'"},
      {"program P(x: int) { while x > 0 { x := 0; } }", "1:9 has no 'return'"},
      {"const 等 = 1；", "1:12 write ';'"},
      {"const N = 9223372036854775808;", "1:11 too large"},
      {"const N = 1.5;", "1:13 numbers are whole"},
      {"const N = 1; /* a\n*", "1:14 never closed"},
      {"const \"N = 1;\nconst \"\" = 2;", "1:7 not closed\n2:7 nothing between"},
      {"const N = \x01;", "1:11 U+0001"},
      {"\n// caf\xE9\n", "2:7 Latin-1"},
      {"\xFF\xFEs", "1:1 UTF-16"},
      {"import std.none;", "1:8 the standard library has no 'std.none'"},
      {"system S { action a if c { } }", "1:21 a guard is written 'when'"},
      {"kripke K { initial a; }", "1:12 listed after 'init'"},
      {"kripke K { state a: p; }", "1:19 go in braces"},
      {"system S { fair weak a, b; }", "1:23 one 'fair' for each"},
      {"system S { weak fair a; }", "1:12 write 'fair weak a;'"},
      {"system S { ltl live { p } }", "1:12 'check name: f;'"},
      {"system S { check live F p; }", "1:23 followed by ':'"},
      {"system S { check p AU q; }", "1:20 'A(p U q)'"},
      {"system S { check ∀□ p; }", "1:18 'A' for all paths"},
      {"net N { place p: 4; }", "1:16 'place p = 1'"},
      {"net N { transition t: a, b -> ; transition u: 2 a -> ; }", "1:24 2 * b\n1:49 2 * b"},
      // Several in one run, and none that only follows from another.
      {"system S {\n var x: bool\n action a(i I) { x := 1; }\n action b { x := 1 }\n check (p;\n}",
       "2:9 missing ';'\n3:13 found 'I'\n4:18 missing ';'\n5:10 expected ')'"},
      {"system S { action a { if x == { y := 1; } else { y := 2; } z := ; } }",
       "1:35 found ':='\n1:65 expected an expression"},
      {"type T = record { a: A; b: B }; const N;", "1:23 separated by ','\n1:40 expected '='"},
      {"system S {\n action a {\n action b { }\n action c { }\n}", "3:2 is a '}' missing"},
      {"system S { }\n action a { }\n action b { }\n}", "2:2 inside the braces"},
      {"system S {\n action a { }\n", "1:10 '{' is never closed"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    begin();
    expect_errors(source_of(CASES[i][0]), CASES[i][1]);
    end();
  }
}

// Whatever is cut out of a model, the parse ends, with a tree or with a reason.
static void damaged_text(void) {
  for (size_t at = 0; at < sizeof SYSTEM - 1; at++)
    for (size_t length = 1; length < 1000; length *= 3) {
      begin();
      g_autoptr(GString) text = g_string_new(SYSTEM);
      g_string_erase(text, at, MIN(length, text->len - at));
      File *file = NULL;
      Status status = parse_file(&syntax, source_of(text->str), &file);
      CU_ASSERT_EQUAL(status, diagnostics_count(syntax.diagnostics) ? STATUS_BAD_INPUT : STATUS_OK);
      end();
    }
}

// ---- Size ----

// The parts are: the start, what repeats, the middle, what repeats after it, the end.
static Status parse_repeated(const char *const parts[5], int times) {
  g_autoptr(GString) text = g_string_new("system S {");
  for (int part = 0; part < 5; part++)
    for (int i = 0; i < (part % 2 ? times : 1); i++)
      g_string_append(text, parts[part]);
  g_string_append_c(text, '}');
  File *file = NULL;
  return parse_file(&syntax, source_of(text->str), &file);
}

static void flat_input_has_no_limit(void) {
  static const char *const CASES[][5] = {{"check ", "a∧", "a", "", ";"},
                                         {"check ", "a -> ", "a", "", ";"},
                                         {"check ", "a U ", "a", "", ";"},
                                         {"check ", "1 - 2 * 3 + ", "a", "", ";"},
                                         {"check ", "a ? 1 : ", "a", "", ";"},
                                         {"check {", "a, ", "a", "", "};"},
                                         {"init {", "if a { } else ", "{ }", "", "}"}};
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    begin();
    CU_ASSERT_EQUAL(parse_repeated(CASES[i], 100000), STATUS_OK);
    end();
  }
}

static void nesting_has_a_limit(void) {
  static const char *const CASES[][5] = {{"check ", "(", "a", ")", ";"},
                                         {"check ", "!", "a", "", ";"},
                                         {"check ", "X", " a", "", ";"},
                                         {"check ", "", "a", "[1]", ";"},
                                         {"check ", "f(1, k: ", "a", ")", ";"},
                                         {"check ", "forall i in I, j in I: ", "a", "", ";"},
                                         {"check ", "a ? ", "a", " : b", ";"},
                                         {"var v: ", "set of ", "T", "", ";"},
                                         {"init {", "if a { } else if b {", "", "}", "}"},
                                         {"", "process P {", "", "}", ""}};
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
    for (int times = NESTING_LIMIT + 1; times < 200 * NESTING_LIMIT; times *= 100) {
      begin();
      CU_ASSERT_EQUAL(parse_repeated(CASES[i], NESTING_LIMIT - 5), STATUS_OK);
      CU_ASSERT_EQUAL_FATAL(parse_repeated(CASES[i], times), STATUS_BAD_INPUT);
      CU_ASSERT_PTR_NOT_NULL(strstr(diagnostics_at(syntax.diagnostics, 0)->message, "nested more"));
      end();
    }
}

static void refused_allocations(void) {
  static const char *const PARTS[] = {"check ", "(\"a\" + ", "a", ")", ";"};
  Status status = STATUS_EXHAUSTED;
  long countdown = 0;
  while (status == STATUS_EXHAUSTED) {
    begin();
    source_of(""); // so that the sources' own memory is there already
    budget.failure_countdown = ++countdown;
    status = parse_repeated(PARTS, 300);
    CU_ASSERT_EQUAL(status, budget_state(&budget) == BUDGET_LEFT ? STATUS_OK : STATUS_EXHAUSTED);
    CU_ASSERT_EQUAL(diagnostics_count(syntax.diagnostics), 0);
    end();
  }
  CU_ASSERT(countdown > 5);
}

static void names_are_interned(void) {
  begin();
  for (int round = 0; round < 2; round++)
    for (uint32_t i = 0; i < 5000; i++) {
      g_autofree char *text = g_strdup_printf("%.*s%u", (int)(i % 12), "abcdefghijkl", i);
      Name name = names_intern(&syntax.names, text, strlen(text));
      CU_ASSERT(strcmp(name, text) == 0 && name_number(name) == i);
    }
  end();
}

// ---- Imports ----

static void imports(void) {
  g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  // Each file imports itself, the one before it and the one after it.
  enum { LAST = IMPORT_DEPTH_LIMIT + 1 };
  for (int i = 0; i <= LAST; i++) {
    g_ptr_array_add(paths, g_strdup_printf("%s/%d.mc", folder, i));
    g_autofree char *text =
        g_strdup_printf("import \"%d.mc\"; import \"./%d.mc\";\nimport \"%d.mc\";", i,
                        MAX(i - 1, 0), MIN(i + 1, LAST));
    CU_ASSERT(g_file_set_contents(paths->pdata[i], text, -1, NULL));
  }
  begin();
  FileList files = {0};
  const Source *second = sources_read(syntax.sources, paths->pdata[1], (Span){0}, NULL);
  CU_ASSERT_EQUAL_FATAL(parse_with_imports(&syntax, second, &files), STATUS_OK);
  CU_ASSERT_EQUAL(files.count, LAST + 1);
  CU_ASSERT_PTR_EQUAL(files.items[0]->source, second);
  CU_ASSERT_PTR_EQUAL(files.items[0]->imports.items[0].file, files.items[0]);
  expect_errors(sources_read(syntax.sources, paths->pdata[0], (Span){0}, NULL), "2:8 nested more");
  end();

  begin();
  g_remove(paths->pdata[2]);
  expect_errors(sources_read(syntax.sources, paths->pdata[0], (Span){0}, NULL), "2:8 no such file");
  end();
  for (int i = 0; i <= LAST; i++)
    g_remove(paths->pdata[i]);
  g_rmdir(folder);
}

UNIT_MAIN(UNIT_TEST(precedence), UNIT_TEST(spellings), UNIT_TEST(temporal_letters),
          UNIT_TEST(systems), UNIT_TEST(kripke_structures), UNIT_TEST(nets),
          UNIT_TEST(written_names_read_back), UNIT_TEST(errors), UNIT_TEST(damaged_text),
          UNIT_TEST(flat_input_has_no_limit), UNIT_TEST(nesting_has_a_limit),
          UNIT_TEST(refused_allocations), UNIT_TEST(names_are_interned), UNIT_TEST(imports))
