#include "draw/overlay.h"

enum { MOST_STEPS_SHOWN = 4, MOST_REMARKS = 6 };

// One trace of the evidence. A branch has a claim; a sequel or the main trace has none.
typedef struct Strand {
  const Trace *trace;
  const Branch *branch;
  bool is_sequel;
} Strand;

typedef struct Strands {
  Strand items[OVERLAY_MOST_TRACES];
  uint32_t count, left_out;
} Strands;

// Told apart by people of every kind of colour vision (Okabe and Ito, 2008), darkened for text.
const char *overlay_colour(bool main) {
  return main ? "#c24e00" : "#00659e";
}

static void add_strand(Strands *strands, Strand strand) {
  if (strand.trace && strands->count < OVERLAY_MOST_TRACES)
    strands->items[strands->count++] = strand;
  else if (strand.trace)
    strands->left_out++;
}

// The recursion is as deep as the formula.
static void add_branches(Strands *strands, const Branch *parent) {
  add_strand(strands, (Strand){parent->sequel, .is_sequel = true});
  for (uint32_t i = 0; i < parent->branch_count; i++) {
    const Branch *branch = &parent->branches[i];
    add_strand(strands, (Strand){branch->trace, branch, false});
    add_branches(strands, branch);
  }
}

static Strands strands_of(const PictureOptions *options) {
  Strands strands = {0};
  const Verdict *verdict = options->verdict;
  if (options->error) {
    add_strand(&strands, (Strand){.trace = options->error->trace});
  } else if (verdict && verdict->evidence) {
    add_strand(&strands, (Strand){.trace = verdict->evidence->trace});
    add_branches(&strands, verdict->evidence);
  } else if (verdict) {
    add_strand(&strands, (Strand){.trace = verdict->trace});
  }
  return strands;
}

uint32_t overlay_traces(const PictureOptions *options, const Trace *traces[OVERLAY_MOST_TRACES]) {
  Strands strands = strands_of(options);
  for (uint32_t i = 0; i < strands.count; i++)
    traces[i] = strands.items[i].trace;
  return strands.count;
}

// NULL if the step is not in the sketch.
static EdgeUse *use_of(const Overlay *overlay, uint32_t from, uint32_t action) {
  if (from == NOT_SKETCHED)
    return NULL;
  if (action == NO_ACTION)
    return &overlay->repeats[from];
  uint32_t edge = sketch_edge(overlay->sketch, from, action);
  return edge == NOT_SKETCHED ? NULL : &overlay->edges[edge];
}

static bool note_use(Arena *arena, EdgeUse *use, const char *letter, uint32_t step) {
  if (++use->count <= MOST_STEPS_SHOWN)
    use->steps = arena_printf(arena, "%s%s%s%u", use->steps ? use->steps : "",
                              use->steps ? ", " : "", letter, step);
  else if (use->count == MOST_STEPS_SHOWN + 1)
    use->steps = arena_printf(arena, "%s, …", use->steps);
  return use->steps != NULL;
}

static void add_range(GString *text, const char *letter, uint32_t first, uint32_t last) {
  g_string_append_printf(text, "%s%u", letter, first);
  if (last > first)
    g_string_append_printf(text, "–%s%u", letter, last);
}

static const char *name_of(const Sketch *sketch, uint32_t state) {
  return state == NOT_SKETCHED ? "a state that is not drawn" : sketch->states.items[state].name;
}

static void add_claim(GString *text, const Model *model, Literal claim) {
  formula_write(model->formulas, claim.formula, text);
  g_string_append(text, claim.value ? " is true" : " is false");
}

static void caption_strand(Dot *dot, const Sketch *sketch, Strand strand, const char *letter,
                           const uint32_t *states, uint32_t missing) {
  const Trace *trace = strand.trace;
  g_autoptr(GString) text = g_string_new(NULL);
  if (trace->length) {
    add_range(g_string_append(text, trace->length > 1 ? "Steps " : "Step "), letter, 1,
              trace->length);
    g_string_append_printf(text, " from %s", name_of(sketch, states[0]));
  } else {
    g_string_append_printf(text, "At %s", name_of(sketch, states[0]));
  }
  if (trace->loop == 0) {
    g_string_append(text, ", repeated for ever (↻)");
  } else if (trace->loop != NO_LOOP) {
    add_range(g_string_append(text, ", with "), letter, trace->loop + 1, trace->length);
    g_string_append(text, " repeated for ever (↻)");
  } else if (trace->length) {
    g_string_append_printf(text, " to %s", name_of(sketch, states[trace->length]));
  }
  if (missing)
    g_string_append_printf(text, " (%u of them not drawn)", missing);
  if (strand.branch)
    add_claim(g_string_append(text, ": "), sketch->model, strand.branch->claim);
  dot_caption(dot, overlay_colour(!*letter), "%s%s.", text->str,
              strand.is_sequel ? ": a fair way to go on" : "");
}

static bool lay_strand(Overlay *overlay, Dot *dot, Strand strand, const char *letter) {
  Sketch *sketch = overlay->sketch;
  const Trace *trace = strand.trace;
  const uint32_t *states = sketch_follow(sketch, trace);
  if (!states)
    return false;
  uint32_t missing = 0;
  for (size_t i = 0; i <= trace->length; i++)
    if (states[i] != NOT_SKETCHED && !overlay->colours[states[i]])
      overlay->colours[states[i]] = overlay_colour(!*letter);
  for (uint32_t i = 0; i < trace->length; i++) {
    EdgeUse *use = use_of(overlay, states[i], trace->actions[i]);
    missing += !use;
    if (!use)
      continue;
    use->main |= !*letter;
    use->looping |= i >= trace->loop;
    if (!note_use(&sketch->arena, use, letter, i + 1))
      return false;
  }
  caption_strand(dot, sketch, strand, letter, states, missing);
  return true;
}

// The claims about the main trace that no trace can show.
static void caption_remarks(Dot *dot, const Model *model, const Branch *root) {
  for (uint32_t i = 0, shown = 0; i < root->branch_count && shown < MOST_REMARKS; i++) {
    const Branch *branch = &root->branches[i];
    if (branch->trace || !branch->stretch_count)
      continue;
    g_autoptr(GString) text = g_string_new(NULL);
    add_claim(text, model, branch->claim);
    if (branch->stretches[0].first)
      dot_caption(dot, PICTURE_INK, "After step %u, %s.", branch->stretches[0].first, text->str);
    else
      dot_caption(dot, PICTURE_INK, "At the start, %s.", text->str);
    shown++;
  }
}

char *picture_outcome(const PictureOptions *options) {
  const Verdict *verdict = options->verdict;
  if (options->error)
    return g_strdup_printf("The way to a model error: %s", options->error->message);
  if (!verdict)
    return NULL;
  const Property *property = verdict->property;
  const char *truth = verdict->holds == TRUTH_TRUE ? "true" : "false";
  const char *kind = verdict->holds == TRUTH_TRUE ? "Witness for" : "Counterexample to";
  g_autofree char *what = property->name ? g_strdup_printf("%s: %s", property->name, property->text)
                                         : g_strdup(property->text);
  if (verdict->holds == TRUTH_UNKNOWN)
    return g_strdup_printf("Undecided: %s", what);
  if (verdict->logic == LOGIC_BOUND)
    return g_strdup_printf("A bound, which 'check' gives: %s", what);
  if (!strands_of(options).count)
    return g_strdup_printf("%s is %s, which no single path shows", what, truth);
  return g_strdup_printf("%s %s", kind, what);
}

void overlay_heading(Dot *dot) {
  g_autofree char *outcome = picture_outcome(dot->options);
  if (outcome)
    dot_caption(dot, overlay_colour(true), "%s", outcome);
}

bool overlay_init(Overlay *overlay, Sketch *sketch, Dot *dot) {
  Arena *arena = &sketch->arena;
  *overlay = (Overlay){sketch, arena_alloc(arena, sketch->edges.count, sizeof(EdgeUse)),
                       arena_alloc(arena, sketch->states.count, sizeof(EdgeUse)),
                       (const char **)arena_alloc(arena, sketch->states.count, sizeof(char *))};
  if (!overlay->edges || !overlay->repeats || !overlay->colours)
    return false;
  overlay_heading(dot);
  Strands strands = strands_of(dot->options);
  for (uint32_t i = 0; i < strands.count; i++)
    if (!lay_strand(overlay, dot, strands.items[i], (char[]){i ? (char)('a' + i - 1) : '\0', '\0'}))
      return false;
  if (strands.left_out)
    dot_caption(dot, PICTURE_INK, "Further branches, not drawn: %u.", strands.left_out);
  const Verdict *verdict = dot->options->verdict;
  if (verdict && verdict->evidence && !dot->options->error)
    caption_remarks(dot, sketch->model, verdict->evidence);
  return true;
}
