#include "explain/explain.h"

#include "check/labelling.h"
#include "explain/basis.h"
#include "explain/english.h"
#include "explain/reasons.h"
#include "explain/timeline.h"
#include "graph/sets.h"
#include "result/claim.h"
#include "space/space.h"

#include <string.h>

typedef struct Tutor {
  Model *model;
  Result *result;
  const CheckOptions *search;
  const ExplainOptions *options;
  Lesson *lesson;
  Explanation *explanations;
  Formula *rewritten; // by verdict
  Board board;
  Outline outline;
  Automata automata;
  StateId focus; // or NO_STATE
} Tutor;

static bool is_labelled(const Explanation *explanation) {
  return explanation->written && explanation->holds != TRUTH_UNKNOWN &&
         explanation->property->subject != SUBJECT_PATH;
}

// An invariant is about all reachable states, whatever the fairness.
static bool heeds_fairness(const Model *model, const Property *property) {
  return model->fairness.count && property->kind == PROPERTY_FORMULA;
}

// What the property says of a state or of each path, with an invariant's G spelt out.
static Formula formula_of(Model *model, const Property *property) {
  Formulas *formulas = model->formulas;
  Formula formula = property->formula;
  if (property->kind == PROPERTY_TERMINAL) {
    Formula deadlock =
        formula_leaf(formulas, OP_ATOM, term_not(model->terms, model->can_step), "deadlock");
    formula = formula_binary(formulas, OP_IMPLIES, deadlock, formula);
  }
  return property->kind == PROPERTY_FORMULA ? formula : formula_unary(formulas, OP_ALWAYS, formula);
}

static void add_timeline(Tutor *tutor, const Verdict *verdict, Formula formula,
                         Explanation *explanation) {
  const Property *property = verdict->property;
  const Path *path =
      property->subject == SUBJECT_PATH ? &tutor->model->paths.items[property->path] : NULL;
  const FormulaNode *node = formula_node(tutor->model->formulas, formula);
  bool refuted = verdict->holds == TRUTH_FALSE && verdict->trace && node->needs_path;
  if (verdict->holds == TRUTH_UNKNOWN || formula <= FORMULA_TRUE || (!path && !refuted))
    return;
  const Trace *trace = path ? &path->trace : verdict->trace;
  Timeline *timeline = timeline_new(&tutor->board, &tutor->outline, formula, trace);
  if (timeline && path) {
    timeline->path = path->name;
    timeline->start = property->position;
  }
  explanation->timeline = timeline;
  if (!timeline)
    explanation->note = "The path is too large to tabulate; `tense check` shows it.";
}

static bool may_have_several_starts(const Board *board) {
  size_t starts = 0;
  for (size_t i = 0; i < board->sketch.states.count; i++)
    starts += board->sketch.states.items[i].initial;
  return starts > 1 || (!board->listed && board->model->free_slots.count);
}

// Where the formula is claimed to hold, unless that goes without saying. "On every path" covers all
// starts, but "on some path" would suggest that one start is enough.
static const char *place_of(const Tutor *tutor, const Property *property, Formula formula) {
  if (property->subject == SUBJECT_STATE)
    return board_name(&tutor->board, property->state);
  if (property->subject == SUBJECT_PATH)
    return property->position
               ? outline_printf(&tutor->outline, "position %u", property->position + 1)
               : NULL;
  bool universal = formula_node(tutor->model->formulas, formula)->op == OP_ALL;
  return !universal && may_have_several_starts(&tutor->board) ? "each initial state" : NULL;
}

// All that needs no graph.
static void put_into_words(Tutor *tutor, uint32_t index) {
  Model *model = tutor->model;
  const Verdict *verdict = &tutor->result->verdicts[index];
  const Property *property = verdict->property;
  Explanation *explanation = &tutor->explanations[index];
  *explanation = (Explanation){property, verdict->logic, verdict->holds,
                               .note = verdict->holds == TRUTH_UNKNOWN ? verdict->note : NULL};
  if (property->kind == PROPERTY_BOUND) {
    explanation->note =
        "A bound is a number, so there is nothing to label; `tense check` shows it.";
    return;
  }
  if (budget_spent(model->budget))
    return;
  Explanation draft = *explanation;
  Formula formula = formula_of(model, property);
  add_timeline(tutor, verdict, formula, &draft);
  if (property->subject != SUBJECT_PATH) {
    if (formula_node(model->formulas, formula)->needs_path)
      formula = formula_unary(model->formulas, OP_ALL, formula);
    tutor->rewritten[index] = basis_rewrite(&tutor->outline, formula, &draft);
  }
  draft.written = outline_text(&tutor->outline, formula);
  draft.english = english_sentence(&tutor->outline, formula, heeds_fairness(model, property),
                                   place_of(tutor, property, formula));
  if (!budget_spent(model->budget))
    *explanation = draft;
}

static void find_by_name(Tutor *tutor, const char *name) {
  const Model *model = tutor->model;
  const Lesson *lesson = tutor->lesson;
  const char *const *names =
      model->kind == MODEL_KRIPKE ? model->shape->fields[0].shape->names : NULL;
  if (!names && !lesson->states)
    return;
  for (StateId state = 0; state < lesson->state_count && tutor->focus == NO_STATE; state++)
    if (g_str_equal(names ? names[state] : lesson->states[state].name, name))
      tutor->focus = state;
  guint64 number = 0;
  if (tutor->focus == NO_STATE &&
      g_ascii_string_to_unsigned(name, 10, 0, lesson->state_count - 1, &number, NULL))
    tutor->focus = (StateId)number;
  tutor->lesson->matches = tutor->focus != NO_STATE;
}

static SpaceStatus find_by_condition(Tutor *tutor) {
  const Board *board = &tutor->board;
  uint64_t *set = bitset_new(tutor->model->budget, board->graph->states);
  SpaceStatus status =
      set ? space_label(board->space, board->graph->states, &tutor->model->focus, 1, &set)
          : SPACE_EXHAUSTED;
  if (status == SPACE_COMPLETE) {
    StateList list = board_list(board, set);
    tutor->lesson->matches = list.count;
    if (list.count)
      tutor->focus = list.states ? list.states[0] : space_nearest(board->space, set);
  }
  budget_free(tutor->model->budget, set);
  return status;
}

static bool read_verdict(const Tutor *tutor, const Working *working, Formula formula,
                         Explanation *explanation) {
  const Board *board = &tutor->board;
  const Property *property = explanation->property;
  uint64_t *starts = bitset_new(tutor->model->budget, board->graph->states);
  uint64_t *failing = starts ? working_states(working, formula, false) : NULL;
  if (failing) {
    if (property->subject == SUBJECT_STATE)
      bitset_add(starts, (StateId)property->state[0]);
    else
      memcpy(starts, board->initial, bitset_words(board->graph->states) * sizeof *starts);
    set_restrict(failing, starts, true, board->graph->states);
    explanation->starts = board_list(board, starts);
    explanation->failing = board_list(board, failing);
  }
  budget_free(tutor->model->budget, starts);
  budget_free(tutor->model->budget, failing);
  return failing != NULL;
}

// The labeller keeps the set of each subformula for as long as it is expected.
static void each_subformula(const Working *working, void (*visit)(Labeller *, Formula)) {
  for (size_t i = 0; i < working->outline->parts.count; i++)
    if (working->outline->ids[i])
      visit(working->labeller, working->outline->parts.items[i]);
}

static bool label_subformulas(Tutor *tutor, Working *working, Formula formula,
                              Explanation *explanation) {
  Outline *outline = &tutor->outline;
  if (!outline_list(outline, formula) ||
      !outline_number(outline, 'g', false, &explanation->subformula_count) ||
      budget_spent(tutor->model->budget))
    return false;
  Subformula *next = arena_alloc(outline->arena, explanation->subformula_count + 1, sizeof *next);
  explanation->subformulas = next;
  bool labelled = next != NULL;
  each_subformula(working, labeller_expect);
  for (size_t i = 0; labelled && i < outline->parts.count; i++)
    labelled = !outline->ids[i] || (!budget_spent(tutor->model->budget) &&
                                    working_label(working, outline->parts.items[i], next++));
  labelled =
      labelled && read_verdict(tutor, working, formula, explanation) &&
      (tutor->focus == NO_STATE || reasons_give(working, formula, tutor->focus, explanation));
  each_subformula(working, labeller_release);
  return labelled && !budget_spent(tutor->model->budget);
}

static const char *obstacle(const Tutor *tutor, const Labelling *labelling) {
  if (tutor->automata.too_large)
    return "a formula's automaton is too large";
  return space_obstacle(tutor->model->budget,
                        labelling->overflowed ? SPACE_OVERFLOW : SPACE_EXHAUSTED);
}

static bool label_property(Tutor *tutor, Working working, uint32_t index) {
  Explanation draft = tutor->explanations[index];
  bool labelled = label_subformulas(tutor, &working, tutor->rewritten[index], &draft);
  if (labelled && truth_of(!draft.failing.count) != draft.holds)
    working.fault = "the labelling goes against a verdict";
  if (working.fault && budget_state(tutor->model->budget) == BUDGET_LEFT)
    tutor->result->fault = working.fault;
  if (labelled)
    tutor->explanations[index] = draft;
  return labelled;
}

static bool show_fairness(Tutor *tutor, const Working *working) {
  Lesson draft = *tutor->lesson;
  uint64_t *states = working_states(working, FORMULA_TRUE, true);
  bool shown = states && labeller_keep_fair(working->labeller, states);
  if (shown)
    draft.fair = board_list(&tutor->board, states);
  shown = shown &&
          (!draft.states ||
           working_components(working, states, &draft.components, &draft.component_count)) &&
          !budget_spent(tutor->model->budget);
  budget_free(tutor->model->budget, states);
  if (shown)
    *tutor->lesson = draft;
  return shown;
}

// Labels the properties that do, or do not, heed fairness. Returns what stood in the way, or NULL.
static const char *label_properties(Tutor *tutor, bool fair) {
  const Board *board = &tutor->board;
  Labelling labelling = {tutor->model,
                         board->space,
                         board->graph,
                         &tutor->automata,
                         tutor->search->threads,
                         .has_actions = true,
                         .ignores_fairness = !fair};
  bool good = labelling_open(&labelling);
  Working working = {board, labelling.labeller, &tutor->outline, fair,
                     .steps = tutor->options->steps || board->listed};
  good = good && (!fair || show_fairness(tutor, &working));
  for (uint32_t i = 0; good && i < tutor->lesson->explanation_count; i++) {
    const Explanation *explanation = &tutor->explanations[i];
    if (is_labelled(explanation) && heeds_fairness(tutor->model, explanation->property) == fair)
      good = label_property(tutor, working, i);
  }
  labelling_close(&labelling);
  return good ? NULL : obstacle(tutor, &labelling);
}

// A check can be decided before it is known whether the net is bounded.
static bool is_unbounded(const Tutor *tutor) {
  const Result *result = tutor->result;
  if (tutor->model->kind != MODEL_NET || result->complete || tutor->board.listed || result->growth)
    return result->growth != NULL;
  Result *count = explore_model(tutor->model, tutor->search);
  bool unbounded = count && count->growth;
  result_free(count);
  return unbounded;
}

// Returns what stood in the way, or NULL.
static const char *label_all(Tutor *tutor) {
  Budget *budget = tutor->model->budget;
  bool wanted = tutor->board.listed;
  for (uint32_t i = 0; i < tutor->lesson->explanation_count; i++)
    wanted = wanted || is_labelled(&tutor->explanations[i]);
  if (tutor->result->error || budget_spent(budget))
    return space_obstacle(budget, tutor->result->error ? SPACE_ERROR : SPACE_EXHAUSTED);
  if (!wanted)
    return tutor->result->cut_short;
  if (is_unbounded(tutor))
    return "the net is unbounded, so its states cannot all be labelled";
  const char *problem = board_explore(&tutor->board, tutor->search, tutor->lesson);
  if (problem)
    return problem;
  SpaceStatus status = tutor->model->has_focus ? find_by_condition(tutor) : SPACE_COMPLETE;
  if (status != SPACE_COMPLETE)
    return space_obstacle(budget, status);
  if (tutor->options->state && !tutor->model->has_focus)
    find_by_name(tutor, tutor->options->state);
  problem = label_properties(tutor, false);
  return problem || !tutor->model->fairness.count ? problem : label_properties(tutor, true);
}

void explain_result(Model *model, Result *result, const CheckOptions *search,
                    const ExplainOptions *options) {
  Arena *arena = &result->arena;
  uint32_t count = result->verdict_count;
  budget_recover_memory(model->budget);
  Tutor tutor = {model,
                 result,
                 search,
                 options,
                 .lesson = arena_alloc(arena, 1, sizeof(Lesson)),
                 .explanations = arena_alloc(arena, count + 1, sizeof(Explanation)),
                 .rewritten = arena_alloc(arena, count + 1, sizeof(Formula)),
                 .board = {.model = model, .arena = arena},
                 .outline = {.formulas = model->formulas, .arena = arena, .ascii = options->ascii},
                 .automata = {.budget = model->budget, .formulas = model->formulas},
                 .focus = NO_STATE};
  if (!tutor.lesson || !tutor.explanations || !tutor.rewritten) {
    result->cut_short = budget_obstacle(model->budget);
    return;
  }
  *tutor.lesson = (Lesson){.model = model,
                           .ascii = options->ascii,
                           .steps = options->steps,
                           .explanations = tutor.explanations,
                           .explanation_count = count};
  board_sketch(&tutor.board);
  for (uint32_t i = 0; i < count; i++)
    put_into_words(&tutor, i);
  tutor.lesson->cut_short = label_all(&tutor);
  if (!result->cut_short && !result->error)
    result->cut_short = tutor.lesson->cut_short;
  result->lesson = result->fault ? NULL : tutor.lesson;
  automata_clear(&tutor.automata);
  outline_clear(&tutor.outline);
  board_clear(&tutor.board);
}
