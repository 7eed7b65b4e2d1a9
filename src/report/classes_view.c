#include "report/classes_view.h"

#include "report/evidence_text.h"
#include "report/state_json.h"
#include "report/trace_text.h"

#include <inttypes.h>

enum { MOST_NAMES = 30, MOST_BOUNDS = 8, LABEL_WIDTH = 16, ANSWER_COLUMN = LABEL_WIDTH + 4 };

static const struct {
  const char *key, *label;
} class_names[] = {
    [CLASS_DEADLOCK_FREE] = {"deadlock_free", "deadlock-free"},
    [CLASS_SAFE] = {"safe", "safe"},
    [CLASS_QUASI_LIVE] = {"quasi_live", "quasi-live"},
    [CLASS_LIVE] = {"live", "live"},
    [CLASS_REVERSIBLE] = {"reversible", "reversible"},
    [CLASS_STABLE_PLACE] = {"has_stable_place", "stable places"},
};

// The first few of some nodes, and how many there are.
typedef struct Names {
  const char *first[MOST_NAMES];
  uint32_t count;
} Names;

static void names_add(Names *names, const char *name) {
  if (names->count < MOST_NAMES)
    names->first[names->count] = name;
  names->count++;
}

// The cursor is at this column, which is also where further lines begin.
static void add_names(Page *page, const Names *names, size_t margin) {
  uint32_t shown = MIN(names->count, MOST_NAMES);
  g_autofree char *rest = g_strdup_printf("and %u more", names->count - shown);
  size_t column = margin;
  for (uint32_t i = 0; i < shown + (names->count > shown); i++) {
    const char *item = i < shown ? names->first[i] : rest;
    column += page_text(page, i && i < shown ? "," : "");
    if (i && column + text_width(item) + 2 > page->width) {
      page_add(page, "\n");
      page_pad(page, 0, column = margin);
    } else if (i) {
      column += page_text(page, " ");
    }
    column += page_text(page, item);
  }
}

static Names transitions_where(const Result *result, Truth fires) {
  const Net *net = result->model->net;
  Names names = {0};
  for (uint32_t t = 0; t < net->transition_count; t++)
    if (result->classes->fires[t] == fires)
      names_add(&names, net->transitions[t].name);
  return names;
}

static Names stable_places(const Result *result) {
  const Net *net = result->model->net;
  Names names = {0};
  for (uint32_t p = 0; p < net->place_count; p++)
    if (result->classes->places[p].stable == TRUTH_TRUE)
      names_add(&names, net->places[p].name);
  return names;
}

static bool names_place(Reason reason) {
  return reason == REASON_CROWDED || reason == REASON_ONE_WAY;
}

static const char *node_name(const Net *net, const Answer *answer) {
  Reason reason = answer->reason;
  if (reason == REASON_DEAD || reason == REASON_DIES || reason == REASON_DRAINS)
    return net->transitions[answer->node].name;
  return names_place(reason) ? net->places[answer->node].name : NULL;
}

// Why the answer is no. The caller frees it.
static char *explain(const Net *net, const Answer *answer) {
  static const char *const clauses[] = {
      [REASON_DEADLOCK] = "a marking is reachable in which nothing can fire",
      [REASON_CROWDED] = " can hold more than one token",
      [REASON_DEAD] = " is enabled in no reachable marking",
      [REASON_DIES] = " can never fire again after some run",
      [REASON_DRAINS] = " takes from a place that nothing refills",
      [REASON_NO_RETURN] = "after some run the initial marking cannot be reached again",
      [REASON_ONE_WAY] = " changes, and no transition changes it back",
      [REASON_ALL_CHANGE] = "every place is changed by a transition that fires",
  };
  const char *name = node_name(net, answer);
  return g_strconcat(name ? name : "", clauses[answer->reason], NULL);
}

// What is neither good nor bad has a bullet in place of a mark.
static void add_label(Page *page, bool neutral, Truth holds, const char *label) {
  if (neutral)
    page_add(page, "  • ");
  else
    mark_text(page, holds);
  page_pad(page, page_styled(page, STYLE_BOLD, label), LABEL_WIDTH);
}

static void add_quasi_liveness(Page *page, const Result *result, Truth holds) {
  Names names = transitions_where(result, holds);
  page_add(page, holds == TRUTH_FALSE ? "no: " : "undecided: ");
  page_count(page, names.count, holds == TRUTH_FALSE ? "dead transition" : "transition");
  page_add(page,
           holds == TRUTH_FALSE ? ", enabled in no reachable marking:\n" : " not yet fired:\n");
  page_pad(page, 0, ANSWER_COLUMN);
  add_names(page, &names, ANSWER_COLUMN);
}

static void add_answer(Page *page, const Result *result, Class kind) {
  const Answer *answer = &result->classes->answers[kind];
  if (kind == CLASS_QUASI_LIVE && answer->holds != TRUTH_TRUE) {
    add_quasi_liveness(page, result, answer->holds);
  } else if (answer->holds == TRUTH_UNKNOWN) {
    page_add(page, "undecided");
  } else if (answer->holds == TRUTH_FALSE) {
    g_autofree char *reason = explain(result->model->net, answer);
    bool shown = answer->reason == REASON_DEADLOCK && kind != CLASS_DEADLOCK_FREE;
    page_add(page, kind == CLASS_STABLE_PLACE ? "none: " : "no: ");
    page_text(page, shown ? "the net can deadlock" : reason);
  } else if (kind == CLASS_STABLE_PLACE) {
    Names names = stable_places(result);
    add_names(page, &names, ANSWER_COLUMN);
  } else {
    page_add(page, "yes");
  }
}

// A place's bound, in an order that puts the most interesting first.
typedef struct Bound {
  int64_t tokens;
  bool exact;
} Bound;

static Bound bound_of(const PlaceFacts *place) {
  return (Bound){place->unbounded ? INT64_MAX : place->tokens, place->bounded || place->unbounded};
}

static bool bound_precedes(Bound a, Bound b) {
  return a.tokens != b.tokens ? a.tokens > b.tokens : a.exact < b.exact;
}

// The places with the next bound after `*bound`, or with the first if there is no `previous` one.
static Names next_bound(const Result *result, bool previous, Bound *bound) {
  const Net *net = result->model->net;
  Bound last = *bound;
  Names names = {0};
  for (uint32_t p = 0; p < net->place_count; p++) {
    Bound own = bound_of(&result->classes->places[p]);
    if ((previous && !bound_precedes(last, own)) || (names.count && bound_precedes(*bound, own)))
      continue;
    if (bound_precedes(own, *bound))
      names.count = 0;
    *bound = own;
    names_add(&names, net->places[p].name);
  }
  return names;
}

static void add_bounds(Page *page, const Result *result) {
  uint32_t left = result->model->net->place_count;
  Bound bound = {0};
  for (uint32_t line = 0; left; line++) {
    if (line)
      page_pad(page, 0, ANSWER_COLUMN);
    else
      add_label(page, true, TRUTH_TRUE, "bounds");
    if (line == MOST_BOUNDS) {
      page_count(page, left, "other place");
      page_add(page, ": see --json\n");
      return;
    }
    Names names = next_bound(result, line > 0, &bound);
    g_autofree char *heading =
        bound.tokens == INT64_MAX && bound.exact
            ? g_strdup("unbounded: ")
            : g_strdup_printf("%" PRId64 "%s: ", bound.tokens, bound.exact ? "" : " or more");
    add_names(page, &names, ANSWER_COLUMN + page_text(page, heading));
    page_add(page, "\n");
    left -= names.count;
  }
}

static void add_evidence(Page *page, const Result *result, Class kind) {
  static const char *const captions[] = {
      [REASON_DEADLOCK] = "nothing can fire",
      [REASON_CROWDED] = " has more than one token",
      [REASON_DIES] = " can never fire again",
      [REASON_NO_RETURN] = "the initial marking cannot be reached again",
      [REASON_ONE_WAY] = " can never return to its initial count",
      [REASON_ALL_CHANGE] = NULL,
  };
  const Answer *answer = &result->classes->answers[kind];
  if (!captions[answer->reason] ||
      (answer->reason == REASON_DEADLOCK && kind != CLASS_DEADLOCK_FREE))
    return;
  const char *name = node_name(result->model->net, answer);
  page_add(page, "\n  ");
  page_style(page, STYLE_BOLD);
  page_add(page, "not ");
  page_add(page, class_names[kind].label);
  page_style(page, STYLE_PLAIN);
  page_add(page, ": at the end of this run, ");
  page_text(page, name ? name : "");
  page_add(page, captions[answer->reason]);
  page_add(page, "\n");
  if (answer->trace)
    trace_text(page, result->model, answer->trace, "initially");
  else
    remark_text(page, NOTE_NO_TRACE);
}

void classes_text(Page *page, const Result *result) {
  for (Class kind = 0; kind < CLASS_COUNT; kind++) {
    Truth holds = result->classes->answers[kind].holds;
    add_label(page, kind == CLASS_STABLE_PLACE && holds != TRUTH_UNKNOWN, holds,
              class_names[kind].label);
    add_answer(page, result, kind);
    page_add(page, "\n");
  }
  add_bounds(page, result);
  for (Class kind = 0; kind < CLASS_COUNT && page_spill(page); kind++)
    add_evidence(page, result, kind);
}

static void emit_places(Emitter *emitter, const Result *result) {
  const Net *net = result->model->net;
  const PlaceFacts *places = result->classes->places;
  emit_break(emitter);
  emit_open(emit_key(emitter, "bounds"), '{');
  for (uint32_t p = 0; p < net->place_count; p++) {
    emit_key(emitter, net->places[p].name);
    if (places[p].bounded)
      emit_number(emitter, places[p].tokens);
    else
      emit_name(emitter, places[p].unbounded ? "+inf" : NULL);
  }
  emit_close(emitter, '}');
  emit_break(emitter);
  emit_open(emit_key(emitter, "stable_places"), '[');
  for (uint32_t p = 0; p < net->place_count; p++)
    if (places[p].stable == TRUTH_TRUE)
      emit_name(emitter, net->places[p].name);
  emit_close(emitter, ']');
}

static void emit_transitions(Emitter *emitter, const Result *result, const char *key, Truth fires) {
  const Net *net = result->model->net;
  emit_break(emitter);
  emit_open(emit_key(emitter, key), '[');
  for (uint32_t t = 0; t < net->transition_count; t++)
    if (result->classes->fires[t] == fires)
      emit_name(emitter, net->transitions[t].name);
  emit_close(emitter, ']');
}

static void emit_evidence(Emitter *emitter, const Model *model, const Answer *answer) {
  g_autofree char *reason = explain(model->net, answer);
  const char *name = node_name(model->net, answer);
  emit_open(emitter, '{');
  emit_string(emit_key(emitter, "reason"), reason);
  if (name)
    emit_name(emit_key(emitter, names_place(answer->reason) ? "place" : "transition"), name);
  trace_json(emit_key(emitter, "trace"), model, answer->trace);
  emit_close(emitter, '}');
}

void classes_json(Emitter *emitter, const Result *result) {
  const Answer *answers = result->classes->answers;
  emit_break(emitter);
  for (Class kind = 0; kind < CLASS_COUNT; kind++) {
    emit_truth(emit_key(emitter, class_names[kind].key), answers[kind].holds);
  }
  emit_places(emitter, result);
  emit_transitions(emitter, result, "dead_transitions", TRUTH_FALSE);
  emit_transitions(emitter, result, "undecided_transitions", TRUTH_UNKNOWN);
  emit_break(emitter);
  emit_open(emit_key(emitter, "why_not"), '{');
  for (Class kind = 0; kind < CLASS_COUNT; kind++) {
    if (answers[kind].holds != TRUTH_FALSE)
      continue;
    emit_break(emitter);
    emit_evidence(emit_key(emitter, class_names[kind].key), result->model, &answers[kind]);
  }
  emit_close(emitter, '}');
}
