#include "cli/export.h"

#include "draw/aut.h"
#include "pnml/plain.h"
#include "pnml/write.h"
#include "space/space.h"

bool export_refuse(Export *export, const char *hint, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  diagnostics_error(export->session->diagnostics, (Span){0}, "%s", message);
  diagnostics_hint(export->session->diagnostics, "%s", hint);
  export->code = EXIT_BAD_INPUT;
  return false;
}

bool export_give_up(Export *export, SpaceStatus status) {
  if (status == SPACE_ERROR || status == SPACE_START_ERROR) {
    export_refuse(export, "'tense check' shows the error, and the way to it",
                  "nothing was written, since '%s' has a model error", export->model->name);
    export->code = EXIT_CONTRADICTED;
  } else {
    export->obstacle = space_obstacle(&export->session->budget, status);
    export->code = EXIT_UNDECIDED;
  }
  return false;
}

bool export_file(Export *export, Exporter *exporter, const char *path) {
  Session *session = export->session;
  Outfile *file = &session->exported;
  if (outfile_open(file, path, session->spec.sources, session->diagnostics)) {
    export->stream = file->stream;
    if (!exporter(export)) {
      outfile_discard(file);
      return false;
    }
    if (outfile_seal(file, session->diagnostics))
      return true;
  }
  export->code = EXIT_BAD_INPUT;
  return false;
}

bool export_pnml(Export *export) {
  Model *model = export->model;
  Net plain;
  Status status = plain_net(model, &model->arena, export->session->diagnostics, &plain);
  if (status == STATUS_BAD_INPUT) {
    export->code = EXIT_BAD_INPUT;
    return false;
  }
  if (status != STATUS_OK || !pnml_write(&plain, model->budget, export->stream))
    return export_give_up(export, SPACE_EXHAUSTED);
  uint32_t added = plain.place_count - model->net->place_count;
  export->figures[0] = (Figure){"places", "place", plain.place_count};
  export->figures[1] = (Figure){"transitions", "transition", plain.transition_count};
  export->figures[2] = (Figure){"added_places", NULL, added};
  if (added)
    g_ptr_array_add(export->notes,
                    g_strdup_printf("with %u added place%s, since standard PNML has no capacities "
                                    "or guards",
                                    added, added == 1 ? "" : "s"));
  return true;
}

// A plain search of an unbounded net would end only with the memory.
static bool has_finite_graph(Export *export, const CheckOptions *options) {
  Result *result = explore_model(export->model, options);
  bool unbounded = result && result->growth;
  result_free(result);
  return !unbounded ||
         export_refuse(export, "a picture, such as -o graph.svg, shows its first states",
                       "'%s' is unbounded, and a .aut file holds a whole graph",
                       export->model->name);
}

bool export_aut(Export *export) {
  CheckOptions options = session_check_options(export->session);
  if (export->model->net && !has_finite_graph(export, &options))
    return false;
  AutCounts counts;
  SpaceStatus status = aut_write(export->model, &options, export->stream, &counts);
  if (status != SPACE_COMPLETE)
    return export_give_up(export, status);
  export->figures[0] = (Figure){"states", "state", counts.states};
  export->figures[1] = (Figure){"transitions", "transition", counts.transitions};
  export->figures[2] = (Figure){"initial_states", NULL, counts.starts};
  if (counts.starts != 1)
    g_ptr_array_add(export->notes,
                    g_strdup_printf("The format has one initial state, so state 0 is added, with a "
                                    "step to each of the model's %u.",
                                    counts.starts));
  return true;
}
