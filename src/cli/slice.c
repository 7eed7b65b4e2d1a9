// tense slice: the dependences and the backward slice of a program.
#include "base/name.h"
#include "cli/commands.h"
#include "cli/export.h"
#include "draw/dependence_picture.h"
#include "program/slice_source.h"
#include "report/result_json.h"
#include "report/slice_json.h"
#include "report/slice_text.h"

#include <string.h>

typedef struct SliceFormat {
  const char *name;
  size_t most; // nodes and edges in all; 0 if it is no picture
} SliceFormat;

// Graphviz takes minutes over a few thousand labelled edges.
enum { MOST_LAID_OUT = 1000, MOST_IN_DOT = 500000 };

static const SliceFormat FORMATS[] = {{"dot", MOST_IN_DOT},   {"gv", MOST_IN_DOT},
                                      {"svg", MOST_LAID_OUT}, {"png", MOST_LAID_OUT},
                                      {"pdf", MOST_LAID_OUT}, {"mc", 0}};

static const SliceFormat *format_of(const char *path, Diagnostics *diagnostics) {
  const char *extension = strrchr(path, '.');
  for (size_t i = 0; extension && i < G_N_ELEMENTS(FORMATS); i++)
    if (g_ascii_strcasecmp(extension + 1, FORMATS[i].name) == 0)
      return &FORMATS[i];
  diagnostics_error(diagnostics, (Span){0}, "'%s' names no format that 'slice' writes", path);
  diagnostics_hint(diagnostics, ".dot, .gv, .svg, .png or .pdf for the graph; .mc for the slice");
  return NULL;
}

static bool read_variable(const Model *model, const char *typed, Diagnostics *diagnostics,
                          uint32_t *variable) {
  const Flow *flow = model->flow;
  g_autofree char *valid = g_strstrip(g_utf8_make_valid(typed, -1));
  size_t length = strlen(valid);
  bool quoted = length >= 2 && valid[0] == '"' && valid[length - 1] == '"';
  g_autofree char *name = name_normalise(valid + quoted, length - (quoted ? 2 : 0));
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (*variable = 0; *variable < flow->variable_count; ++*variable) {
    if (g_str_equal(flow->variables[*variable].name, name))
      return true;
    g_ptr_array_add(names, (void *)flow->variables[*variable].name);
  }
  diagnostics_error(diagnostics, (Span){0}, "'%s' has no variable named '%s'", model->name, name);
  diagnostics_suggest(diagnostics, name, (const char *const *)names->pdata, names->len);
  return false;
}

static bool read_criterion(const Model *model, const char *text, Diagnostics *diagnostics,
                           Criterion *criterion) {
  g_auto(GStrv) parts = g_strsplit(text, ":", 2);
  guint64 node = 0;
  if (g_strv_length(parts) < 2 ||
      !g_ascii_string_to_unsigned(g_strstrip(parts[0]), 10, 0, G_MAXUINT64, &node, NULL)) {
    diagnostics_error(diagnostics, (Span){0}, "--at takes NODE:VARIABLE, and cannot take '%s'",
                      text);
  } else if (node > flow_exit(model->flow)) {
    diagnostics_error(diagnostics, (Span){0}, "'%s' has the nodes 0 to %u, and no node %s",
                      model->name, flow_exit(model->flow), parts[0]);
  } else {
    criterion->node = (uint32_t)node;
    return read_variable(model, parts[1], diagnostics, &criterion->variable);
  }
  diagnostics_hint(diagnostics, "without --at, 'tense slice' lists the nodes");
  return false;
}

typedef struct SliceFile {
  Slice *slice;
  const SliceFormat *format;
} SliceFile;

static bool fill_file(Export *export) {
  const SliceFile *file = export->context;
  Slice *slice = file->slice;
  const SliceFormat *format = file->format;
  if (!format->most) {
    g_autofree char *source = slice_source(slice);
    fputs(source, export->stream);
    return true;
  }
  g_autoptr(GString) dot = g_string_new(NULL);
  if (picture_dependences(dot, slice, format->most))
    return export_render(export, dot);
  return export_refuse(
      export, format->most < MOST_IN_DOT ? "a .dot file holds more" : "--json lists them all",
      "the graph of '%s' has more than the %zu nodes and edges that a .%s file holds",
      export->model->name, format->most, format->name);
}

static ExitCode write_file(Session *session, Model *model, Slice *slice) {
  const char *path = session->arguments->output;
  const SliceFormat *format = format_of(path, session->diagnostics);
  if (!format)
    return EXIT_BAD_INPUT;
  Export export = {session, model, format->name, .context = &(SliceFile){slice, format}};
  export_file(&export, fill_file, path);
  return export.code;
}

static ExitCode show(Session *session, Slice *slice) {
  if (!session->arguments->json) {
    slice_text(session->out, slice);
    return EXIT_CONFIRMED;
  }
  Emitter emitter = session_begin_json(session);
  bool complete = slice_json(&emitter, slice);
  result_json_end(&emitter);
  return complete ? EXIT_CONFIRMED : EXIT_UNDECIDED;
}

static ExitCode run(Session *session) {
  const Arguments *arguments = session->arguments;
  Model *model = session_only_program(session);
  if (!model)
    return EXIT_BAD_INPUT;
  Criterion criterion = slice_returned_value(model->flow);
  if (arguments->at && !read_criterion(model, arguments->at, session->diagnostics, &criterion))
    return EXIT_BAD_INPUT;
  Slice slice;
  Status status = slice_program(&slice, model, criterion, session->diagnostics);
  ExitCode code = status == STATUS_BAD_INPUT ? EXIT_BAD_INPUT : EXIT_UNDECIDED;
  if (status == STATUS_OK)
    code = arguments->output ? write_file(session, model, &slice) : EXIT_CONFIRMED;
  if (code == EXIT_CONFIRMED)
    code = show(session, &slice);
  else if (code == EXIT_UNDECIDED)
    code = session_give_up(session, model);
  slice_clear(&slice);
  return code;
}

const Command command_slice = {
    .name = "slice",
    .summary = "the dependences and the backward slice of a program",
    .description =
        "Lists a program's post-dominators and its control and data dependences, and prints the\n"
        "part that the returned value depends on, as a program. What may fail, block or loop for\n"
        "ever is kept too. -o draws the dependence graph as .dot, .svg, .png or .pdf, or saves\n"
        "the slice as .mc.",
    .examples = (const char *const[]){"classify.mc", "classify.mc --at 8:junk",
                                      "classify.mc -o graph.svg", "classify.mc -o slice.mc", NULL},
    .options = OPTIONS_MODEL | OPTIONS_SLICE,
    .run = run,
};
