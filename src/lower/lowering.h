// The state of lowering one model. Lowering runs the source symbolically: it checks types, unfolds
// loops, defs and processes, and builds terms, all in one pass, because types depend on constants
// and those on the process that is being unfolded.
#pragma once

#include "base/order.h"
#include "lower/catalogue.h"
#include "model/net.h"
#include "sema/scope.h"

enum {
  MOST_STEPS = 200 * 1000 * 1000, // of unfolding, in one model
  MOST_ROUNDS = 1 << 24,          // of one loop
  MOST_DEPTH = 2500, // of expressions, blocks, calls and declarations within each other
};

// The places at which a computed index can put a value: ascending distances from its first place.
typedef struct IndexSpread {
  const uint32_t *offsets;
  uint32_t count;
} IndexSpread;

// A typed row of terms. It stays a view of its cells or slots until they are read, so that indexing
// costs nothing for the parts that are passed over.
typedef struct Value {
  const Type *type; // NULL if it is wrong and that has been dealt with
  enum { VALUE_TERM, VALUE_CELLS, VALUE_SLOTS } form;
  Term term;                 // VALUE_TERM: the value; with a spread: the position in that
  uint32_t base;             // the first cell or slot
  const Term *cells;         // VALUE_CELLS; they never change
  const IndexSpread *spread; // NULL unless an index is computed
} Value;

typedef enum {
  MODE_CONSTANT, // there is no state
  MODE_START,    // variables are read through their initialisers
  MODE_ACTION,
  MODE_PROPERTY,
} Mode;

typedef struct Local Local;

// A formula that is being expanded, within others.
typedef struct Expansion {
  const Symbol *formula;
  const struct Expansion *outer;
} Expansion;

// Where an expression stands.
typedef struct Context {
  Scope *scope;
  const Local *locals;
  const Expansion *expansion;
  Mode mode;
  bool dead; // it is never run: only its types matter, and each loop goes round once
} Context;

struct Local {
  const Local *outer;
  Name name;
  Value value;
  const Expr *argument;  // a formula's parameter stands for this expression ...
  const Context *caller; // ... in this context
  bool from_let;         // then it lies in the arena, and never changes
};

// A possible model error. Its condition grows as the constructs around it are left.
typedef struct Hazard {
  Term condition;
  Span span;
  const char *message;
  const char *role; // if set, `value` is outside `range`, which is this to `subject`
  Span subject;
  Range range;
  Term value;
  const char *after; // without a role: as in a ModelError
  bool unassigned;   // a property reads a program's variable before that has a value
} Hazard;

typedef struct Define {
  Name name;
  const Expr *value;
} Define;

// What is the same for all models of a run.
typedef struct Program {
  Sources *sources;
  Names *names;
  bool places_by_id; // a contest's files name a PNML net's nodes so
  bool with_instances;
  const Source *source; // the user's own file
  Catalogue catalogue;  // of that and its imports; all zeros for PNML
  const Define *defines;
  uint32_t define_count;
} Program;

// What the statements so far have done to the state; see store.h.
typedef struct WriteLog {
  struct Written *slots;
  VECTOR(struct Change) trail, arms;
  VECTOR(struct Scatter) scatters;
  uint64_t version;
} WriteLog;

// The implication under the `forall` of the atom that is being lowered, over its instances so far.
typedef struct Implication {
  const Expr *expr; // NULL if there is none, or once an instance's conclusion is a constant
  Term premise;     // true where some instance's premise is
} Implication;

typedef struct Lowering {
  Sema sema;
  const Program *program;
  Model *model;
  Terms *terms;
  Scope *globals, *root;
  Context context;
  WriteLog store;
  Implication implication;
  VECTOR(Hazard) hazards;
  VECTOR(Hazard) strays; // set aside, so that the constructs being left do not restrict them
  IndexVector stack;     // of terms, formulas or actions; each user leaves it as it found it
  VECTOR(int64_t) numbers;
  NameVector suggestions;
  struct Kripke *kripke;     // NULL in other kinds of model
  const Range *local_ranges; // of a program, by slot; NULL until they are known
  VECTOR(Place) places;
  VECTOR(Transition) transitions;
  VECTOR(Arc) arcs;
  struct Stepper *stepper;
  char *path; // of the PNML file that is being read
  uint64_t steps, state_reads;
  bool local_read;     // since the latest round of any loop began
  uint64_t steered_at; // the count of steps when a loop last started after such a read
  uint32_t depth, groups;
  bool checking_only; // the model is not wanted, only its mistakes
  bool runnable;      // its actions are complete, and have no mistakes
  bool excused;       // a constant has settled the formula around: a missing instance is no mistake
  bool initial_known;
  Term initial;
} Lowering;

#define lowering_push(lw, vector, ...) sema_push(&(lw)->sema, &(lw)->vector, __VA_ARGS__)
#define lowering_new(lw, Item, count) sema_new(&(lw)->sema, Item, count)
#define lowering_keep(lw, Item, count)                                                             \
  ((Item *)sema_alloc_in(&(lw)->sema, &(lw)->model->arena, count, sizeof(Item)))
#define lowering_error(lw, span, ...) sema_error(&(lw)->sema, lowering_blame(lw, span), __VA_ARGS__)
#define lowering_hint(lw, ...) sema_hint(&(lw)->sema, __VA_ARGS__)

void lowering_init(Lowering *lw, const Program *program, Model *model, Diagnostics *diagnostics);
void lowering_clear(Lowering *lw);

// Returns the span of an error that is about to be reported. If it lies in an imported model whose
// constants or types have been replaced, first reports where that was done.
Span lowering_blame(Lowering *lw, Span span);

// Counts work against the limit and the budget.
void lowering_spend(Lowering *lw, uint64_t steps);

// Brackets one level of recursion.
void lowering_enter(Lowering *lw, Span span);
static inline void lowering_leave(Lowering *lw) {
  lw->depth--;
}

// Moves to the top of a scope, and returns the context to go back to.
Context lowering_switch(Lowering *lw, Scope *scope, Mode mode, bool dead);

// The same for where a formula's argument was written.
Context lowering_return_to(Lowering *lw, const Context *caller);

// The local must outlive its place in the context.
void lowering_bind(Lowering *lw, Local *local, Name name, Value value);
const Local *lowering_local(Lowering *lw, Name name);

// Pops the terms from `first` on, and joins them.
Term lowering_join(Lowering *lw, TermOp op, size_t first);

// Sorts the stack from `first` on, and drops what repeats there.
void lowering_sort(Lowering *lw, size_t first);

// Interns `numbers` as a list, and empties it.
ListId lowering_list(Lowering *lw);

// Stops if the model cannot have another action after `count`.
void lowering_room_for_action(Lowering *lw, size_t count, Span span);

// Made on first use, once the actions are complete.
struct Stepper *lowering_stepper(Lowering *lw);

// Whether the starts can be listed.
bool lowering_has_finite_start(const Lowering *lw);

// Stops unless another stage has succeeded.
void lowering_accept(Lowering *lw, Status status);

// Whether a model is being built, and has had no mistake so far.
static inline bool lowering_is_sound(const Lowering *lw) {
  return !lw->checking_only && !lw->sema.failed;
}

// A copy in the model's arena.
const char *lowering_keep_name(Lowering *lw, const char *name);

static inline Term number_term(Lowering *lw, int64_t value) {
  return term_constant(lw->terms, value);
}

static inline Term is_number(Lowering *lw, Term term, int64_t value) {
  return term_binary(lw->terms, TERM_EQUAL, term, number_term(lw, value));
}

static inline Term implies(Lowering *lw, Term premise, Term conclusion) {
  return conclusion == TERM_TRUE ? TERM_TRUE
                                 : term_or(lw->terms, term_not(lw->terms, premise), conclusion);
}
