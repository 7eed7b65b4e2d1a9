#include "report/lesson_json.h"

#include "report/state_json.h"

static const char *const RULE_NAMES[] = {[RULE_ATOM] = "atom",
                                         [RULE_NOT] = "not",
                                         [RULE_AND] = "and",
                                         [RULE_NEXT] = "EX",
                                         [RULE_INEVITABLE] = "AF",
                                         [RULE_UNTIL] = "EU",
                                         [RULE_AUTOMATON] = "automaton"};

static void open_item(Emitter *emitter) {
  emit_break(emitter);
  emit_open(emitter, '{');
}

static void emit_names(Emitter *emitter, const Lesson *lesson, StateList list) {
  if (!list.states) {
    emit_null(emitter);
    return;
  }
  emit_open(emitter, '[');
  for (uint64_t i = 0; i < list.count; i++)
    emit_string(emitter, lesson->states[list.states[i]].name);
  emit_close(emitter, ']');
}

static void emit_states(Emitter *emitter, const Lesson *lesson, StateList list) {
  emit_number(emit_key(emitter, "count"), (int64_t)list.count);
  emit_names(emit_key(emitter, "states"), lesson, list);
}

static void emit_set(Emitter *emitter, const Lesson *lesson, StateList list) {
  emit_open(emitter, '{');
  emit_states(emitter, lesson, list);
  emit_close(emitter, '}');
}

static void emit_components(Emitter *emitter, const Lesson *lesson, const StateList *components,
                            uint32_t count) {
  if (!components)
    return;
  emit_open(emit_key(emitter, "fair_components"), '[');
  for (uint32_t i = 0; i < count; i++)
    emit_names(emitter, lesson, components[i]);
  emit_close(emitter, ']');
}

void lesson_json(Emitter *emitter, const Lesson *lesson) {
  emit_break(emitter);
  emit_number(emit_key(emitter, "labelled"), (int64_t)lesson->state_count);
  if (lesson->fair.count)
    emit_set(emit_key(emitter, "fair"), lesson, lesson->fair);
  emit_components(emitter, lesson, lesson->components, lesson->component_count);
  if (lesson->matches)
    emit_number(emit_key(emitter, "matches"), (int64_t)lesson->matches);
  if (!lesson->states)
    return;
  emit_open(emit_key(emitter, "graph"), '[');
  for (const ListedState *state = lesson->states; state < lesson->states + lesson->state_count;
       state++) {
    open_item(emitter);
    emit_string(emit_key(emitter, "name"), state->name);
    emit_bool(emit_key(emitter, "initial"), state->initial);
    emit_bool(emit_key(emitter, "reachable"), state->reachable);
    emit_bool(emit_key(emitter, "deadlock"), state->dead);
    emit_names(emit_key(emitter, "successors"), lesson, state->successors);
    state_json(emit_key(emitter, "state"), lesson->model, state->values);
    emit_close(emitter, '}');
  }
  emit_close(emitter, ']');
}

static void emit_rounds(Emitter *emitter, const Lesson *lesson, const Subformula *subformula) {
  emit_bool(emit_key(emitter, "refutes"), subformula->refutes);
  emit_components(emitter, lesson, subformula->components, subformula->component_count);
  emit_number(emit_key(emitter, "labelled_later"), (int64_t)subformula->labelled_later);
  emit_open(emit_key(emitter, "rounds"), '[');
  for (uint32_t i = 0; i < subformula->round_count; i++) {
    open_item(emitter);
    emit_string(emit_key(emitter, "rule"), subformula->rounds[i].rule);
    emit_states(emitter, lesson, subformula->rounds[i].added);
    emit_close(emitter, '}');
  }
  emit_close(emitter, ']');
}

static void open_part(Emitter *emitter, const char *id, const char *formula, const char *brief) {
  open_item(emitter);
  emit_string(emit_key(emitter, "id"), id);
  emit_string(emit_key(emitter, "formula"), formula);
  emit_string(emit_key(emitter, "brief"), brief);
}

static void emit_subformulas(Emitter *emitter, const Lesson *lesson,
                             const Explanation *explanation) {
  const Subformula *all = explanation->subformulas;
  emit_open(emit_key(emitter, "subformulas"), '[');
  for (uint32_t i = 0; i < explanation->subformula_count; i++) {
    open_part(emitter, all[i].id, all[i].formula, all[i].brief);
    emit_name(emit_key(emitter, "rule"), RULE_NAMES[all[i].rule]);
    emit_string(emit_key(emitter, "how"), all[i].how);
    emit_string(emit_key(emitter, "left"),
                all[i].left == NO_SUBFORMULA ? NULL : all[all[i].left].id);
    emit_string(emit_key(emitter, "right"),
                all[i].right == NO_SUBFORMULA ? NULL : all[all[i].right].id);
    emit_states(emitter, lesson, all[i].states);
    if (all[i].round_count)
      emit_rounds(emitter, lesson, &all[i]);
    emit_close(emitter, '}');
  }
  emit_close(emitter, ']');
}

static void emit_reasons(Emitter *emitter, const Model *model, const Explanation *explanation) {
  emit_bool(emit_key(emitter, "reasons_cut"), explanation->reasons_cut);
  emit_open(emit_key(emitter, "reasons"), '[');
  for (uint32_t i = 0; i < explanation->reason_count; i++) {
    const StateReason *reason = &explanation->reasons[i];
    open_item(emitter);
    emit_number(emit_key(emitter, "depth"), reason->depth);
    emit_string(emit_key(emitter, "state"), reason->state);
    emit_string(emit_key(emitter, "subformula"), explanation->subformulas[reason->subformula].id);
    emit_bool(emit_key(emitter, "holds"), reason->holds);
    emit_string(emit_key(emitter, "because"), reason->because);
    emit_close(emitter, '}');
  }
  emit_close(emitter, ']');
  emit_open(emit_key(emitter, "mentions"), '[');
  for (uint32_t i = 0; i < explanation->mention_count; i++) {
    open_item(emitter);
    emit_string(emit_key(emitter, "name"), explanation->mentions[i].name);
    state_json(emit_key(emitter, "state"), model, explanation->mentions[i].values);
    emit_close(emitter, '}');
  }
  emit_close(emitter, ']');
}

static void emit_timeline(Emitter *emitter, const Model *model, const Timeline *timeline) {
  emit_open(emit_key(emitter, "timeline"), '{');
  emit_string(emit_key(emitter, "path"), timeline->path);
  emit_number(emit_key(emitter, "start"), timeline->start);
  trace_json(emit_key(emitter, "trace"), model, timeline->trace);
  if (timeline->states) {
    emit_open(emit_key(emitter, "states"), '[');
    for (uint32_t position = 0; position < timeline->positions; position++)
      emit_string(emitter, timeline->states[position]);
    emit_close(emitter, ']');
  }
  emit_open(emit_key(emitter, "subformulas"), '[');
  for (const TimelineRow *row = timeline->rows; row < timeline->rows + timeline->row_count; row++) {
    open_part(emitter, row->id, row->formula, row->brief);
    emit_open(emit_key(emitter, "holds"), '[');
    for (uint32_t position = 0; position < timeline->positions; position++)
      emit_truth(emitter, row->truths[position]);
    emit_close(emitter, ']');
    emit_close(emitter, '}');
  }
  emit_close(emitter, ']');
  emit_close(emitter, '}');
}

void explanation_json(Emitter *emitter, const Lesson *lesson, const Explanation *explanation) {
  emit_break(emitter);
  emit_string(emit_key(emitter, "written"), explanation->written);
  emit_string(emit_key(emitter, "english"), explanation->english);
  emit_open(emit_key(emitter, "rewriting"), '[');
  for (uint32_t i = 0; i < explanation->rewriting_count; i++) {
    open_item(emitter);
    emit_string(emit_key(emitter, "law"), explanation->rewriting[i].law);
    emit_string(emit_key(emitter, "formula"), explanation->rewriting[i].formula);
    emit_close(emitter, '}');
  }
  emit_close(emitter, ']');
  emit_subformulas(emitter, lesson, explanation);
  if (explanation->starts.count) {
    emit_set(emit_key(emitter, "starts"), lesson, explanation->starts);
    emit_set(emit_key(emitter, "failing"), lesson, explanation->failing);
  }
  if (explanation->reason_count)
    emit_reasons(emitter, lesson->model, explanation);
  if (explanation->timeline)
    emit_timeline(emitter, lesson->model, explanation->timeline);
}
