// Draws what the command line asks for, and has Graphviz render it.
#include "cli/export.h"
#include "draw/graphviz.h"
#include "draw/overlay.h"
#include "draw/shade.h"
#include "result/explanation.h"

// A tree's sketch has room for every state that the tree can show, with as many starts.
enum { TREE_SKETCH_FACTOR = 4 };

typedef struct Drawing {
  Export *export;
  CheckOptions settings;
  Property formula; // of -f; its text is NULL if there is none
  Result *result;   // of -p, or NULL
  Sketch sketch;
  PictureOptions options;
  GString *dot;
} Drawing;

static void add_note(Export *export, char *note) {
  if (note)
    g_ptr_array_add(export->notes, note);
}

static void raise_code(Export *export, ExitCode code) {
  export->code = exit_graver(export->code, code);
}

static bool wants_dot(const Export *export) {
  return g_str_equal(export->format, "dot") || g_str_equal(export->format, "gv");
}

bool export_render(Export *export, const GString *dot) {
  g_autofree char *problem = NULL;
  g_autoptr(GString) picture = NULL;
  if (!wants_dot(export)) {
    picture = graphviz_render(dot, export->format, export->model->budget, 0, &problem);
    if (!picture && !problem)
      return export_give_up(export, SPACE_EXHAUSTED);
    if (!picture)
      return export_refuse(export, "a .dot file needs no Graphviz; the package is 'graphviz'", "%s",
                           problem);
    dot = picture;
  }
  if (export->stream)
    fwrite(dot->str, 1, dot->len, export->stream);
  else
    page_add(export->session->out, dot->str);
  return true;
}

bool export_net_picture(Export *export) {
  const Net *net = export->model->net;
  if ((uint64_t)net->place_count + net->transition_count > PICTURE_MOST_NODES)
    return export_refuse(export, "a .pnml file can hold it, for a net editor",
                         "'%s' has %u places and %u transitions, and a picture holds %d in all",
                         export->model->name, net->place_count, net->transition_count,
                         PICTURE_MOST_NODES);
  g_autoptr(GString) dot = g_string_new(NULL);
  if (!picture_net(dot, export->model, &(PictureOptions){.for_reading = wants_dot(export)}))
    return export_give_up(export, SPACE_EXHAUSTED);
  export->figures[0] = (Figure){"places", "place", net->place_count};
  export->figures[1] = (Figure){"transitions", "transition", net->transition_count};
  return export_render(export, dot);
}

// Takes the formula of -f out of the model's properties, which leaves the one of -p, if any.
static bool sort_properties(Drawing *drawing) {
  Model *model = drawing->export->model;
  size_t kept = 0;
  size_t formulas = 0;
  for (size_t i = 0; i < model->properties.count; i++) {
    Property property = model->properties.items[i];
    if (property.kind == PROPERTY_CANDIDATE)
      continue;
    if (property.name) {
      model->properties.items[kept++] = property;
    } else {
      drawing->formula = property;
      formulas++;
    }
  }
  model->properties.count = kept;
  if (kept > 1)
    return export_refuse(drawing->export, "choose one with -p NAME",
                         "a picture shows the evidence of one property, and not of %zu", kept);
  if (formulas > 1)
    return export_refuse(drawing->export, "join them with && or ||",
                         "a picture is shaded by one formula, and not by %zu", formulas);
  return drawing->formula.subject == SUBJECT_INITIAL ||
         export_refuse(drawing->export, "leave out the part up to |=",
                       "-f is asked of every state, so its formula takes no subject");
}

// A search that runs out of time or memory leaves enough of both to draw what it has found.
static void end_search(Budget *budget) {
  budget_release_time(budget);
  budget_recover_memory(budget);
}

static bool find_evidence(Drawing *drawing) {
  Export *export = drawing->export;
  if (!export->model->properties.count)
    return true;
  budget_hold_back_time(export->model->budget);
  Result *result = drawing->result = check_model(export->model, &drawing->settings);
  if (!result)
    return export_give_up(export, SPACE_EXHAUSTED);
  end_search(export->model->budget);
  if (result->fault)
    outcome_report_fault(export->session->diagnostics, export->model, result->fault);
  raise_code(export, exit_code_of(result));
  drawing->options.verdict = &result->verdicts[0];
  drawing->options.error = result->error;
  add_note(export, picture_outcome(&drawing->options));
  if (result->cut_short && !result->error)
    add_note(export, g_strdup_printf("The check is not finished: %s.", result->cut_short));
  return !result->fault;
}

static uint32_t most_states(const Export *export) {
  unsigned asked = export->session->arguments->most_states;
  return asked ? asked : SKETCH_MOST;
}

// Gives the states of a part the names that `explain` gives them, if it lists the model.
static bool name_as_listed(Sketch *sketch) {
  if (sketch->whole || sketch->model->kind == MODEL_KRIPKE)
    return true;
  Sketch all;
  bool good =
      sketch_init(&all, sketch->model, &(SketchOptions){.most = EXPLAIN_MOST_LISTED, .around = 1});
  for (size_t i = 0; good && all.whole && i < sketch->states.count; i++) {
    SketchState *state = &sketch->states.items[i];
    uint32_t number = sketch_find(&all, state->values);
    g_assert(number != NOT_SKETCHED); // only a Kripke structure's traces start out of reach
    state->name = arena_printf(&sketch->arena, "%s", all.states.items[number].name);
    good = state->name != NULL;
  }
  sketch_clear(&all);
  return good;
}

static bool make_sketch(Drawing *drawing) {
  Export *export = drawing->export;
  const Arguments *arguments = export->session->arguments;
  Sketch *sketch = &drawing->sketch;
  const Trace *traces[OVERLAY_MOST_TRACES];
  SketchOptions options = {most_states(export), arguments->most_states, traces,
                           overlay_traces(&drawing->options, traces)};
  if (arguments->tree) {
    uint32_t room = TREE_SKETCH_FACTOR * (options.most + 1);
    options = (SketchOptions){.most = room, .around = room};
  }
  if (!sketch_init(sketch, export->model, &options) || !name_as_listed(sketch))
    return export_give_up(export, SPACE_EXHAUSTED);
  if (!sketch->states.count)
    return export_give_up(export, sketch->start_fails ? SPACE_START_ERROR : SPACE_ENDLESS_STARTS);
  bool fails = sketch->start_fails;
  for (size_t i = 0; i < sketch->states.count; i++)
    fails |= sketch->states.items[i].failing;
  if (fails && !drawing->options.error) {
    add_note(export, g_strdup("The model has an error, which 'tense check' explains."));
    raise_code(export, EXIT_CONTRADICTED);
  }
  return true;
}

static bool shade(Drawing *drawing) {
  Export *export = drawing->export;
  if (!drawing->formula.text)
    return true;
  budget_hold_back_time(export->model->budget);
  Shading shading = shade_sketch(&drawing->sketch, &drawing->formula, &drawing->settings);
  if (!shading.truths)
    return export_give_up(export, SPACE_EXHAUSTED);
  end_search(export->model->budget);
  drawing->options.shades = shading.truths;
  drawing->options.formula = drawing->formula.text;
  if (shading.obstacle) {
    add_note(export,
             g_strdup_printf("The formula is undecided where ? stands: %s.", shading.obstacle));
    raise_code(export, shading.model_error ? EXIT_CONTRADICTED : EXIT_UNDECIDED);
  }
  return true;
}

static bool draw_tree(Drawing *drawing) {
  Export *export = drawing->export;
  uint32_t wanted = export->session->arguments->tree;
  TreeSize size = {wanted, most_states(export)};
  if (!picture_tree(drawing->dot, &drawing->sketch, &drawing->options, &size))
    return export_give_up(export, SPACE_EXHAUSTED);
  export->figures[0] = (Figure){"nodes", "node", size.nodes};
  if (size.depth == wanted)
    return true;
  g_autofree char *hint =
      g_strdup_printf("--tree %u fits; --states N raises the limit", size.depth);
  return export_refuse(export, size.depth ? hint : "--states N raises the limit",
                       "to depth %u the tree has more than %u nodes", wanted, most_states(export));
}

static bool draw_graph(Drawing *drawing) {
  Export *export = drawing->export;
  Sketch *sketch = &drawing->sketch;
  export->figures[0] = (Figure){"states", "state", sketch->states.count};
  export->figures[1] = (Figure){"transitions", "transition", sketch->edges.count};
  export->partial = !sketch->whole;
  add_note(export, picture_extent(sketch));
  return picture_graph(drawing->dot, sketch, &drawing->options) ||
         export_give_up(export, SPACE_EXHAUSTED);
}

bool export_graph_picture(Export *export) {
  g_autoptr(GString) dot = g_string_new(NULL);
  Drawing drawing = {.export = export,
                     .settings = session_check_options(export->session),
                     .options = {.for_reading = wants_dot(export)},
                     .dot = dot};
  bool drawn = sort_properties(&drawing) && find_evidence(&drawing) && make_sketch(&drawing) &&
               shade(&drawing) &&
               (export->session->arguments->tree ? draw_tree : draw_graph)(&drawing);
  sketch_clear(&drawing.sketch);
  result_free(drawing.result);
  return drawn && export_render(export, dot);
}
