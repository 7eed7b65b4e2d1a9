#include "check/evidence.h"

#include "advice/starve.h"
#include "check/searched.h"
#include "check/tree.h"
#include "result/audit.h"
#include "result/claim.h"

enum { MOST_CLAUSES = 3 };

static bool stands(Inquiry *inquiry, Flaw flaw) {
  if (flaw.problem)
    result_fault(inquiry->result, "evidence failed its replay", flaw.problem);
  return !flaw.problem;
}

static void set_searched(Result *result, Verdict *verdict, const GString *text) {
  verdict->searched = arena_strndup(&result->arena, text->str, text->len);
}

// The root has no paths, only claims about all paths from its start. With several starts, each may
// have reasons of its own.
static void say_searched(Inquiry *inquiry, Verdict *verdict, const Branch *root, size_t starts) {
  const Graph *graph = space_graph(inquiry->space);
  Vantage vantage = {starts > 1 ? "an initial state" : "the initial state",
                     graph->expanded == graph->states ? graph->states : 0};
  if (verdict->property->subject != SUBJECT_INITIAL)
    vantage = (Vantage){.origin = "that state"};
  g_autoptr(GString) text = g_string_new(NULL);
  for (uint32_t i = 0; starts == 1 && i < MIN(root->branch_count, MOST_CLAUSES); i++) {
    g_string_append(text, i ? "; " : "");
    searched_claim(inquiry->model, root->branches[i].claim, vantage, text);
  }
  if (starts > 1)
    searched_claim(inquiry->model, root->claim, vantage, text);
  else if (root->branch_count > MOST_CLAUSES)
    g_string_append_printf(text, "; and so on for %u more", root->branch_count - MOST_CLAUSES);
  else if (!root->branch_count)
    g_string_append_printf(text, "%s itself settles it", vantage.origin);
  set_searched(inquiry->result, verdict, text);
}

static bool has_paths(const Branch *root) {
  for (uint32_t i = 0; i < root->branch_count; i++)
    if (!root->branches[i].searched)
      return true;
  return false;
}

static void attach(Inquiry *inquiry, Verdict *verdict, const Branch *root, bool told,
                   size_t starts) {
  bool some_starts_only =
      verdict->property->subject == SUBJECT_INITIAL && starts < space_graph(inquiry->space)->roots;
  if (!told && !some_starts_only && !has_paths(root)) {
    say_searched(inquiry, verdict, root, starts);
    return;
  }
  verdict->evidence = root;
  verdict->trace = told ? root->trace : NULL;
  if (root->claim.value && starts > 1)
    verdict->note = inquiry_note_starts(inquiry, starts);
}

void evidence_give(Inquiry *inquiry, Labeller *labeller, Verdict *verdict, Formula formula,
                   const IndexVector *starts) {
  Branch *root = arena_alloc(&inquiry->result->arena, 1, sizeof *root);
  StoryOutcome outcome = STORY_EXHAUSTED;
  if (root) {
    root->claim = (Literal){formula, verdict->holds == TRUTH_TRUE};
    outcome = tree_grow(inquiry, labeller, starts, root);
  }
  if (outcome == STORY_BROKEN)
    result_fault(inquiry->result, "a verdict has no evidence", "no path bears out its labels");
  else if (outcome != STORY_EXHAUSTED &&
           stands(inquiry,
                  audit_evidence(inquiry->model, inquiry->stepper, verdict->property, root)))
    attach(inquiry, verdict, root, outcome == STORY_TOLD, starts->count);
  else
    verdict->note = NOTE_NO_TRACE;
}

// A trace to a watched state settles a rewritten formula, which may be more than the semantics of a
// finite path can see in the original. A branch then records the claim as unshown.
static void audit_trace(Inquiry *inquiry, Verdict *verdict) {
  static const Stretch at_start = {0, 0};
  Model *model = inquiry->model;
  Literal claim = claim_of_property(model, verdict->property, verdict->holds == TRUTH_TRUE);
  Branch root = {claim, .trace = verdict->trace};
  Flaw flaw = audit_evidence(model, inquiry->stepper, verdict->property, &root);
  if (!flaw.undecided || root.trace->loop != NO_LOOP) {
    stands(inquiry, flaw);
    return;
  }
  Arena *arena = &inquiry->result->arena;
  root.branches =
      arena_copy(arena, &(Branch){claim, &at_start, .stretch_count = 1}, 1, sizeof root);
  root.branch_count = 1;
  verdict->evidence = root.branches ? arena_copy(arena, &root, 1, sizeof root) : NULL;
}

static void say_what_was_watched(Model *model, Result *result, Verdict *verdict) {
  const Property *property = verdict->property;
  Vantage vantage = {"an initial state", result->complete ? result->states : 0};
  g_autoptr(GString) text = g_string_new(NULL);
  if (property->kind == PROPERTY_FORMULA)
    searched_claim(model, claim_of_property(model, property, verdict->holds == TRUTH_TRUE), vantage,
                   text);
  else
    searched_states(model, property, vantage, text);
  set_searched(result, verdict, text);
}

static bool is_liveness_lasso(const Verdict *verdict) {
  return verdict->trace && verdict->trace->loop != NO_LOOP && verdict->holds == TRUTH_FALSE &&
         verdict->property->subject != SUBJECT_PATH && verdict->property->claim != CLAIM_NOTHING;
}

void evidence_conclude(Model *model, Result *result) {
  Inquiry inquiry = {.model = model, .result = result, .stepper = stepper_new(model)};
  for (uint32_t i = 0; i < result->verdict_count && !result->fault; i++) {
    Verdict *verdict = &result->verdicts[i];
    if (verdict->holds == TRUTH_UNKNOWN)
      continue;
    if (verdict->property->subject == SUBJECT_PATH)
      verdict->basis = (Basis){.kind = BASIS_PATH};
    if (!verdict->trace && !verdict->evidence && !verdict->searched && !verdict->note)
      say_what_was_watched(model, result, verdict);
    if (!inquiry.stepper || budget_spent(model->budget))
      continue;
    if (verdict->trace && !verdict->evidence && verdict->property->kind == PROPERTY_FORMULA)
      audit_trace(&inquiry, verdict);
    if (is_liveness_lasso(verdict) && !result->fault)
      starve_find(model, inquiry.stepper, &result->arena, verdict);
  }
  stepper_free(inquiry.stepper);
}
