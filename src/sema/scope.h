// Scopes and the symbols that they declare. Each process and instance has a scope of its own, since
// its constants and types may differ from its neighbours'. A symbol is declared at once, and worked
// out when it is first needed, which is how declarations can come in any order.
#pragma once

#include "model/term.h"
#include "sema/type.h"

typedef enum {
  SYMBOL_CONSTANT,
  SYMBOL_TYPE,
  SYMBOL_DEF,
  SYMBOL_FORMULA,
  SYMBOL_PROC,
  SYMBOL_VARIABLE, // also a place
  SYMBOL_GROUP,    // a process or an instance
  SYMBOL_FAMILY,   // of groups, of places, or of further families
  SYMBOL_STATE,
  SYMBOL_PROPOSITION,
  SYMBOL_PATH,
  SYMBOL_ACTION, // in a namespace of its own
} SymbolKind;

typedef enum { PROGRESS_NONE, PROGRESS_BUSY, PROGRESS_DONE } SymbolProgress;

typedef struct Scope Scope;
typedef struct Symbol Symbol;

// A list of the states that have a proposition, or of the edges that have a label; the last first.
typedef struct Occurrence {
  const struct Occurrence *previous;
  uint32_t number;
} Occurrence;

struct Symbol {
  SymbolKind kind;
  SymbolProgress progress;
  Name name;
  Span span;
  const Decl *decl; // NULL for what has no declaration of its own
  Scope *scope;     // that declares it
  Symbol *next;     // in its scope
  const Type *type; // of a constant, a type or a variable; of a family's index
  union {
    struct {
      const Term *cells;
      const Expr *replacement; // from `instance` or `extends`, also for a type
      Scope *replaced_in;
    } constant;
    struct {
      uint32_t slot;
      SymbolProgress start;
    } variable;
    struct {
      Symbol **members;    // by the index's position in its type; a hole repeats another member
      const Term *present; // NULL if there are no holes
      Symbol *phantom;     // see Scope
      uint32_t count;
    } family;
    struct {
      uint32_t first, count;   // in the model's actions, unless it has `edges`
      const Occurrence *edges; // of a Kripke label
      const char *label;       // its name in the model
      const Type **parameters;
    } action;
    struct {
      const Occurrence *states;
      Term term; // once it is done
    } proposition;
    Scope *inner;    // of a group
    uint32_t number; // of a state or a path
  };
};

// A model and the variants that are built on it, up to the one in use.
typedef struct Lineage {
  const Decl *model;
  const struct Lineage *variant;
} Lineage;

struct Scope {
  Scope *parent;     // where the names that it lacks are looked up
  Scope *host;       // what it is a part of
  const Decl *model; // if it is a model or an instance of one
  const Lineage *oldest;
  const ModelUse *use;       // the latest that replaces a constant or type of another file's model
  const Source *used_source; // that file
  DeclList members;          // with those that it inherits
  const char *name;          // `P[1]`; NULL for a whole model
  Symbol *first, *last;
  uint32_t first_action, action_count;
  bool phantom; // it stands for the members of an empty family, so that their code is checked
  char actions, enum_values; // their addresses own the other namespaces in the table
};

// The enums of one scope that have a value of some name.
typedef struct EnumChoice {
  const Type *type;
  const struct EnumChoice *other;
} EnumChoice;

// What a name means: at most one of the two.
typedef struct Meaning {
  Symbol *symbol;
  const EnumChoice *enums;
} Meaning;

Scope *scope_new(Sema *sema, Scope *parent);

// A name that is taken is an error, and then the new symbol cannot be found.
Symbol *scope_add(Sema *sema, Scope *scope, SymbolKind kind, Ident name);

// Makes the symbols of a list of declarations, without properties and Kripke labels.
void scope_declare(Sema *sema, Scope *scope, DeclList members);

// Makes the values of the enums that a type spells out visible in the scope.
void scope_declare_enums(Sema *sema, Scope *scope, const Expr *type);

// In this scope alone, in the namespace of symbols of that kind.
Symbol *scope_own(const Sema *sema, const Scope *scope, SymbolKind kind, Name name);

// In the innermost scope that has the name.
Meaning scope_find(const Sema *sema, const Scope *scope, Name name);

// Adds "did you mean" to the latest error. Candidates are gathered, and then offered.
typedef VECTOR(const char *) NameVector;
void scope_gather(Sema *sema, const Scope *scope, SymbolKind kind, NameVector *names);
void scope_suggest(Sema *sema, Name typed, NameVector *names);

// "a constant", "an action"
const char *symbol_noun(const Symbol *symbol);
