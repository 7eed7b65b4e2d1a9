// The syntax tree of a .mc file. It lies in an arena and never changes once it is parsed.
//
// Flat input is flat here: lists, operator chains and `else if` chains are arrays of any length.
// Real nesting is at most NESTING_LIMIT deep (within one expression, and among blocks), so it is
// safe to recurse on the tree. A tree is handed out only if it has no syntax error.
#pragma once

#include "base/source.h"
#include "syntax/names.h"

enum { NESTING_LIMIT = 1000 };

#define LIST(Item)                                                                                 \
  struct {                                                                                         \
    Item *items;                                                                                   \
    uint32_t count;                                                                                \
  }

// A name where it is written. An optional one that is absent has a NULL name.
typedef struct Ident {
  Name name;
  Span span;
} Ident;
typedef LIST(Ident) IdentList;

// ---- Expressions, formulas and types ----
//
// The three share one node, since only their declarations tell `Item: Msg` from `N: M`. `bool`,
// `int`, `min`, `max`, `abs`, `len` and `head` are not reserved, so they are plain EXPR_NAMEs.

typedef struct Expr Expr;
typedef LIST(const Expr *) ExprList;

// `name: value`: an argument, a replacement, or a record's field and its type.
typedef struct Argument {
  Ident name; // absent in a positional argument
  const Expr *value;
} Argument;
typedef LIST(Argument) ArgumentList;

// `name: type` or `name in domain`. Later binders of a list see the earlier ones.
typedef struct Binder {
  Ident name;
  const Expr *domain; // NULL only for the parameters of a `formula`
  bool member;        // written with `in`
} Binder;
typedef LIST(Binder) BinderList;

typedef enum {
  INFIX_NONE,
  INFIX_TIMES,
  INFIX_DIVIDE,
  INFIX_MODULO,
  INFIX_PLUS,
  INFIX_MINUS,
  INFIX_EQUAL,
  INFIX_UNEQUAL,
  INFIX_LESS,
  INFIX_AT_MOST,
  INFIX_GREATER,
  INFIX_AT_LEAST,
  INFIX_IN,
  INFIX_RANGE,
  INFIX_UNTIL,
  INFIX_WEAK_UNTIL,
  INFIX_RELEASE,
  INFIX_AND,
  INFIX_OR,
  INFIX_IMPLIES,
  INFIX_IFF,
} Infix;

// An operand of a chain, with the operator before it: INFIX_NONE for the first.
typedef struct ChainLink {
  Infix op;
  uint32_t at; // the operator's byte offset
  const Expr *operand;
} ChainLink;
typedef LIST(ChainLink) ChainLinkList;

typedef enum {
  EXPR_NUMBER,   // `number`, not negative
  EXPR_BOOLEAN,  // `number`, 0 or 1
  EXPR_NAME,     // `name`
  EXPR_INITIAL,  //
  EXPR_DEADLOCK, //

  EXPR_FIELD,  // `field`: base.name
  EXPR_INDEX,  // `index`: base[i] or base[i, j]
  EXPR_CALL,   // `call`: a def, formula, built-in, record or action instance
  EXPR_ARRAY,  // `items`: [a, b], at least one
  EXPR_SET,    // `items`: {a, b}, perhaps none; also a group of actions
  EXPR_FILTER, // `quantifier` with one binder: {x in domain: body}

  // `unary`
  EXPR_NEGATE,
  EXPR_NOT,
  EXPR_ENABLED,
  EXPR_FIRES,
  EXPR_NEXT,
  EXPR_EVENTUALLY,
  EXPR_ALWAYS,
  EXPR_ALL_PATHS,
  EXPR_SOME_PATH,

  // `binary`
  EXPR_COMPARE, // INFIX_EQUAL to INFIX_IN
  EXPR_RANGE,   // lo..hi, as a type or a domain

  // `chain`, of two or more links
  EXPR_MULTIPLY, // * / %, grouped to the left
  EXPR_ADD,      // + -, to the left
  EXPR_UNTIL,    // U W R, to the RIGHT
  EXPR_AND,
  EXPR_OR,
  EXPR_IMPLIES, // to the RIGHT
  EXPR_IFF,     // to the left

  EXPR_CONDITIONAL, // `items`, an odd number: c1 ? v1 : c2 ? v2 : otherwise

  // `quantifier`
  EXPR_FORALL,
  EXPR_EXISTS,
  EXPR_COUNT,
  EXPR_SUM,

  // Only where the grammar allows a type.
  EXPR_ENUM_TYPE,   // `values`, at least one
  EXPR_RECORD_TYPE, // `fields`, at least one; those of `a, b: T` share one type node
  EXPR_ARRAY_TYPE,  // `container`: array[size] of element, where `size` is the index type
  EXPR_QUEUE_TYPE,  // `container`: queue[size] of element
  EXPR_SET_TYPE,    // `container`, without a size
} ExprKind;

struct Expr {
  ExprKind kind;
  uint16_t depth;     // of the tree below; 0 for a leaf
  bool parenthesised; // if so, the span includes the parentheses
  Span span;
  union {
    int64_t number;
    Name name;
    ExprList items;
    ChainLinkList chain;
    IdentList values;
    ArgumentList fields;
    struct {
      const Expr *base;
      Ident name;
    } field;
    struct {
      const Expr *base;
      ExprList indices;
    } index;
    struct {
      const Expr *callee;
      ArgumentList arguments;
    } call;
    struct {
      const Expr *operand;
      // A word such as `AG` is one node for each letter. If `(` or `[` follows it, the outermost
      // has the word and that bracket here, so that a def or array of that name can be refused.
      Name word;
      char bracket;
    } unary;
    struct {
      Infix op;
      const Expr *left, *right;
    } binary;
    struct {
      BinderList binders;
      const Expr *body;
    } quantifier;
    struct {
      const Expr *size, *element;
    } container;
  };
};

// ---- Statements ----

typedef struct Stmt Stmt;
typedef LIST(const Stmt *) Block;

typedef struct IfBranch {
  const Expr *condition; // NULL for a final `else`
  Block body;
  Span keyword;
} IfBranch;
typedef LIST(IfBranch) BranchList;

typedef enum {
  STMT_ASSIGN, // `assign`; the target is a name, a field or an element
  STMT_LET,    // `let`
  STMT_IF,     // `branches`
  STMT_FOR,    // `loop`
  STMT_ASSERT, // `expr`
  STMT_AWAIT,  // `expr`
  STMT_CALL,   // `expr`, an EXPR_CALL: of a proc, or of `push`, `pop`, `remove` or `clear`

  // Only in a program, which otherwise has assignments to names, `if` and `assert`.
  STMT_WHILE,  // `repeat`
  STMT_ASSUME, // `expr`
  STMT_RETURN, // `expr`
} StmtKind;

struct Stmt {
  StmtKind kind;
  Span span;
  union {
    const Expr *expr;
    BranchList branches;
    IfBranch repeat;
    struct {
      const Expr *target, *value;
    } assign;
    struct {
      Ident name;
      const Expr *value;
    } let;
    struct {
      BinderList binders;
      Block body;
    } loop;
  };
};

// ---- Declarations ----

// One term on a side of a transition: `weight * place`, or `weight * (sum binders: arcs)`, or
// `weight * (arcs)`, which has no binders.
typedef struct ArcSyntax ArcSyntax;
typedef LIST(ArcSyntax) ArcList;
struct ArcSyntax {
  Span span;
  const Expr *weight; // NULL for 1
  const Expr *place;  // an EXPR_NAME, or an EXPR_INDEX of one; NULL for a group
  BinderList binders;
  ArcList arcs;
};

typedef struct TransitionBody {
  BinderList parameters;
  ArcList inputs, outputs;
  const Expr *guard; // or NULL
  ExprList resets;   // each like an arc's place
} TransitionBody;

// An Ident without its source, which is that of the model around it.
typedef struct BriefIdent {
  Name name;
  uint32_t start, end;
} BriefIdent;

// `a -> b, c : label;` is two of these. There may be millions, so they are kept small.
typedef struct Edge {
  BriefIdent from, to, label;
} Edge;
typedef LIST(const Edge *) EdgeList;

typedef struct Decl Decl;
typedef LIST(const Decl *) DeclList;

// The parser lets each kind stand only where it belongs.
typedef enum {
  // Anywhere.
  DECL_CONST,   // `definition`, without parameters
  DECL_TYPE,    // `definition`, without parameters
  DECL_DEF,     // `definition`
  DECL_FORMULA, // `definition`

  // At the top of a file.
  DECL_KRIPKE,  // `model`
  DECL_NET,     // `model`
  DECL_SYSTEM,  // `model`
  DECL_PROGRAM, // `model`

  // In a system or a process.
  DECL_VAR,      // `var`; `var a, b: T = e;` is two, which share the nodes T and e
  DECL_INIT,     // `action`, with only a body; no name
  DECL_ACTION,   // `action`
  DECL_PROC,     // `action`, without a guard
  DECL_PROCESS,  // `process`
  DECL_INSTANCE, // `instance`

  // In a Kripke structure, whose edges are in `model`. Lists give one declaration for each name.
  DECL_STATE,         // `propositions`
  DECL_PROP,          // just the name
  DECL_INITIAL_STATE, // just the name, which refers to a state

  // In a net.
  DECL_PLACE,      // `place`; one for each of a list
  DECL_TRANSITION, // `transition`

  // In any model, or a process; no name.
  DECL_FAIR, // `fair`

  // Directly in any model. A property's name is optional.
  DECL_PATH,      // `path`
  DECL_INVARIANT, // `property`
  DECL_CHECK,     // `property`, perhaps with a subject
  DECL_REFUTE,    // `property`, perhaps with a subject
  DECL_ENSURE,    // `property`; only in a program
  DECL_TERMINAL,  // `property`
  DECL_CANDIDATE, // `property`
} DeclKind;

typedef enum { FAIRNESS_OFTEN, FAIRNESS_WEAK, FAIRNESS_STRONG } FairKind;

// `subject |= formula`. The subject is NULL, an EXPR_NAME, or an EXPR_INDEX of one by one index.
typedef struct ClaimSyntax {
  const Expr *subject, *formula;
} ClaimSyntax;

// `Ring(N: 8)`. Every replacement is named; its value is an expression or a type.
typedef struct ModelUse {
  Ident name;
  ArgumentList replacements;
} ModelUse;

typedef struct ModelBody {
  ModelUse base; // after `extends`; its name is absent if there is none
  Ident pnml;    // after `from`: the path as written, or absent
  DeclList members;
  EdgeList edges;
  BinderList inputs; // of a program
  Block statements;  // of a program; the last is its only `return`
} ModelBody;

struct Decl {
  DeclKind kind;
  Span span;
  Ident name;
  union {
    const ModelBody *model;
    const TransitionBody *transition;
    IdentList propositions;
    ClaimSyntax property;
    struct {
      BinderList parameters;
      const Expr *value;
    } definition;
    struct {
      const Expr *type;
      const Expr *value; // NULL without an initialiser, and for `any`
      bool any;
    } var;
    struct {
      BinderList parameters;
      const Expr *guard; // or NULL
      Block body;
    } action;
    struct {
      BinderList parameters;
      DeclList members;
    } process;
    struct {
      BinderList indices;
      const ModelUse *of;
    } instance;
    struct {
      BinderList indices;
      const Expr *marking, *capacity; // each may be NULL
    } place;
    struct {
      FairKind kind;
      bool each;
      const Expr *subject; // the condition, or the actions
    } fair;
    struct {
      ExprList steps; // states or action instances; at least one
      uint32_t loop;  // the first step that repeats; `steps.count` if none does
    } path;
  };
};

// ---- Files ----

typedef struct File File;

typedef struct Import {
  Span span;
  Name path;        // as written: `lib/common.mc`, or `std.patterns`
  bool library;     // written without quotes
  const File *file; // NULL until the imports are loaded
} Import;
typedef LIST(Import) ImportList;

struct File {
  const Source *source;
  ImportList imports;
  DeclList declarations; // in source order
};
