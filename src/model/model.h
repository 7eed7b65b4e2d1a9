// The one model that every kind of input is lowered to, and that every engine reads: slots, ground
// actions over terms, and properties. A state is an array with one int64_t for each slot.
// Everything that a model points to is in its arena, except the sources of its spans.
#pragma once

#include "base/arena.h"
#include "base/source.h"
#include "logic/formula.h"
#include "model/shape.h"
#include "model/term.h"

#define NO_ACTION UINT32_MAX
#define NO_LOOP UINT32_MAX
enum { MAX_ACTIONS = (1 << 24) - 1 };

// Something that must not happen. The condition is complete: it includes every guard, branch and
// short circuit on the way to it. Of several that hold in a state, the first in its list happens.
typedef struct ModelError {
  Term condition;
  Span span;
  const char *message; // "division by zero"; if `after` is set, the value stands between the two
  const char *after;
  Term value;
} ModelError;

typedef struct ErrorList {
  const ModelError *items;
  uint32_t count;
} ErrorList;

// `slot := value`, or, if `indexed`, `if condition { slots[index] := value }`. The value lies in
// the slot's range whenever the action is enabled and none of its errors happens.
typedef struct Update {
  Term value;
  uint32_t slot;
  bool indexed;
  ListId slots;
  Term index, condition;
} Update;

// A deterministic step. Every term reads the state before the step. Updates apply in order, so a
// later one overrides an earlier one.
typedef struct Action {
  const char *name;   // as in the language: `P[1].take(2)`; NULL for a Kripke edge with no label
  const char *family; // the same without its arguments: `P[1].take`
  Span span;          // of the declaration
  Term guard;         // complete: the `when` and every `await`
  uint32_t update_count;
  const Update *updates;
  ErrorList errors;
} Action;

// What an implementation can be asked to do: an action or transition with values for its
// parameters, a program's statement, or a Kripke structure's label.
typedef struct ActionInstance {
  const char *name;      // `P[1].take(2)`; NULL for the edges of a Kripke structure with no label
  const char *family;    // `P[1].take`; NULL if the name is
  const char *arguments; // a JSON array on one line: `[2]`, `[]`
  const int64_t *values; // one for each argument: a bool's, a number's or an enum's slot, else 0
  uint32_t value_count;
  uint32_t action; // the first that it stands for; NO_ACTION if its guard is never true
} ActionInstance;

// What `enabled`, `fires` and `fair` name.
typedef struct ActionSet {
  const char *text;        // `P[1]`, `{a, b}`
  const uint32_t *actions; // ascending
  uint32_t count;
  Term enabled;
} ActionSet;

typedef enum { FAIR_STATE, FAIR_WEAK, FAIR_STRONG } FairnessKind;

// One constraint; `each` has been unfolded.
typedef struct Fairness {
  FairnessKind kind;
  const char *text; // `fair weak P[1]`
  Span span;
  Term condition;      // FAIR_STATE
  ErrorList errors;    // of evaluating the condition
  uint32_t action_set; // FAIR_WEAK, FAIR_STRONG
} Fairness;

// A finite run or a lasso. It has length + 1 states, which replaying the actions gives.
typedef struct Trace {
  const int64_t *start;
  const uint32_t *actions; // NO_ACTION is a deadlock's repeat
  uint32_t length;
  uint32_t loop; // the earlier state that the last one repeats, or NO_LOOP
} Trace;

typedef struct Path {
  const char *name;
  Span span;
  Trace trace;
} Path;

typedef enum {
  PROPERTY_FORMULA,   // `check`, `refute`, a contest formula
  PROPERTY_INVARIANT, // the formula is propositional, as in the next two
  PROPERTY_TERMINAL,
  PROPERTY_CANDIDATE,
  PROPERTY_BOUND, // asks for the greatest value of `bound`
} PropertyKind;

typedef enum { CLAIM_HOLDS, CLAIM_FAILS, CLAIM_NOTHING } Claim;
typedef enum { SUBJECT_INITIAL, SUBJECT_STATE, SUBJECT_PATH } Subject;

typedef struct Property {
  const char *name; // or NULL
  const char *text; // as written, on one line, with its subject
  Span span;
  PropertyKind kind;
  Claim claim;
  bool from_outside; // of the model: it came with -f or --properties
  Formula formula;   // as written: an LTL formula has no A in front
  Term bound;
  ErrorList errors; // of evaluating its non-temporal parts
  Subject subject;
  const int64_t *state;    // SUBJECT_STATE
  uint32_t path, position; // SUBJECT_PATH; the position counts from 0
} Property;

// A property without a name goes by its formula.
static inline const char *property_title(const Property *property) {
  return property->name ? property->name : property->text;
}

typedef enum { MODEL_KRIPKE, MODEL_NET, MODEL_SYSTEM, MODEL_PROGRAM } ModelKind;

typedef struct Net Net;
typedef struct Flow Flow;

typedef struct Model {
  const char *name;
  ModelKind kind;
  Span span;
  Budget *budget;
  Arena arena;
  Terms *terms;
  Formulas *formulas; // an atom's key is its Term; the key of a `fires` is an index of action_sets

  // For an atom `forall i in D: p -> q`, an atom that is true where some instance of p is.
  // FORMULA_FALSE for other formulas, up to the vector's capacity.
  IndexVector atom_premises;

  // A group over all slots. A net's fields are its places, one slot each (`ready[1]`); a Kripke
  // structure's only field is `state`, an enum in order of declaration.
  const Shape *shape;
  const Net *net;   // NULL unless the kind is MODEL_NET
  const Flow *flow; // NULL unless the kind is MODEL_PROGRAM

  // Of a Kripke structure, by state: its propositions as written, `p, q`, or NULL if it has none.
  const char *const *labels;

  // The initial states are what `start` makes of each state in which the `free_slots` have any
  // values of their ranges. Its terms read no other slot, and it assigns all the others, by
  // updates that are not indexed.
  Action start;
  IndexVector free_slots;

  VECTOR(Action) actions;

  // Only names and spans: an action for each declaration that was left out because the variables'
  // types make its `when` false. One that a constant switches off is not among them.
  VECTOR(Action) impossible_actions;

  // Only if they were asked for: the instances of every `action` and `transition`, in order.
  VECTOR(ActionInstance) instances;
  bool has_instances;

  VECTOR(ActionSet) action_sets;
  VECTOR(Fairness) fairness;
  VECTOR(Path) paths;
  VECTOR(Property) properties; // the selected ones, in source order

  // The disjunction of all guards; `deadlock` is its negation. The search knows this term, and
  // gets its value for nothing.
  Term can_step;
  bool has_terminal; // whether or not that property is selected

  // The states that the user has asked about: the condition holds there, and has no error.
  Term focus;
  bool has_focus;
} Model;

// NULL if the budget refuses.
Model *model_new(Budget *budget, const char *name, ModelKind kind);
void model_free(Model *model);

static inline uint32_t model_slot_count(const Model *model) {
  return terms_slot_count(model->terms);
}

// True where one of the actions, or of all actions if `actions` is NULL, is enabled. Lowering
// sets `can_step` with it once the last action is in.
Term model_enabled(Model *model, const uint32_t *actions, size_t count);

// A copy in the arena; NULL if the budget refuses.
const Trace *trace_copy(const Trace *trace, const Model *model, Arena *arena);

bool action_set_has(const ActionSet *set, uint32_t action);

// True in just the initial states. False, with *term unset, if that would take more unfolding than
// is reasonable, which needs an `init` block that overwrites variables with very many starts.
bool model_initial(Model *model, Term *term);

// Whether a free slot may start with another value than was chosen for it.
bool model_overwrites_choice(const Model *model, uint32_t slot);

// The term of a propositional formula.
Term model_proposition(Model *model, Formula formula);

// True where one of the errors happens.
Term model_any_error(Model *model, ErrorList errors);
