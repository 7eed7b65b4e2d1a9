// tense graph: draws or exports a model, in the format that the output's extension names.
#include "cli/commands.h"
#include "cli/export.h"
#include "report/result_json.h"

typedef struct Format {
  const char *name;
  Exporter *of_graph, *of_net; // NULL if it cannot hold one
} Format;

// The first is that of standard output.
static const Format FORMATS[] = {
    {"dot", export_graph_picture, export_net_picture},
    {"gv", export_graph_picture, export_net_picture},
    {"svg", export_graph_picture, export_net_picture},
    {"png", export_graph_picture, export_net_picture},
    {"pdf", export_graph_picture, export_net_picture},
    {"aut", export_aut, NULL},
    {"pnml", NULL, export_pnml},
};

// NULL for standard output.
static const char *output_path(const Arguments *arguments) {
  return g_strcmp0(arguments->output, "-") ? arguments->output : NULL;
}

static const Format *choose_format(const char *path, Diagnostics *diagnostics) {
  if (!path)
    return FORMATS;
  const char *extension = strrchr(path, '.');
  g_autoptr(GString) known = g_string_new(NULL);
  for (const Format *format = FORMATS; format < FORMATS + G_N_ELEMENTS(FORMATS); format++) {
    if (extension && g_ascii_strcasecmp(extension + 1, format->name) == 0)
      return format;
    g_string_append_printf(known, " .%s", format->name);
  }
  diagnostics_error(diagnostics, (Span){0}, "'%s' names no format that 'graph' writes", path);
  diagnostics_hint(diagnostics, "the extension chooses the format:%s", known->str);
  return NULL;
}

// One of the given options that only a picture of states can honour, or NULL.
static const char *picture_option(const Arguments *arguments) {
  if (arguments->formulas)
    return "-f";
  if (arguments->properties || arguments->property_files)
    return arguments->properties ? "-p" : "--properties";
  if (arguments->tree)
    return "--tree";
  return arguments->most_states ? "--states" : NULL;
}

static Exporter *choose_exporter(const Arguments *arguments, const Format *format,
                                 Diagnostics *diagnostics) {
  Exporter *exporter = arguments->net ? format->of_net : format->of_graph;
  if (!exporter)
    diagnostics_error(diagnostics, (Span){0}, "a .%s file holds %s", format->name,
                      format->of_net ? "a net: add --net" : "a state graph: leave out --net");
  else if (exporter != export_graph_picture && picture_option(arguments))
    diagnostics_error(diagnostics, (Span){0}, "%s is for a picture of states, and not for %s",
                      picture_option(arguments), arguments->net ? "--net" : "a .aut file");
  else if (arguments->json && !output_path(arguments))
    diagnostics_error(diagnostics, (Span){0}, "--json takes standard output, so give -o FILE");
  else
    return exporter;
  return NULL;
}

static Model *choose_model(Session *session) {
  Model *model = session_only_model(session);
  if (!model || !session->arguments->net || model->net)
    return model;
  diagnostics_error(session->diagnostics, model->span, "--net needs a net, and '%s' is not one",
                    model->name);
  return NULL;
}

static void show_json(Page *page, const Export *export, const char *path) {
  Emitter emitter = result_json_begin(page, NULL);
  emit_open(&emitter, '{');
  emit_string(emit_key(&emitter, "name"), export->model->name);
  emit_string(emit_key(&emitter, "file"), path);
  for (size_t i = 0; i < G_N_ELEMENTS(export->figures) && export->figures[i].key; i++)
    emit_number(emit_key(&emitter, export->figures[i].key), (int64_t) export->figures[i].value);
  emit_bool(emit_key(&emitter, "complete"), path && !export->partial);
  emit_open(emit_key(&emitter, "notes"), '[');
  for (unsigned i = 0; i < export->notes->len; i++)
    emit_string(&emitter, g_ptr_array_index(export->notes, i));
  emit_close(&emitter, ']');
  emit_close(&emitter, '}');
  result_json_end(&emitter);
}

static void show_notes(Page *page, const Export *export, const char *indent) {
  for (unsigned i = 0; i < export->notes->len; i++) {
    page_add(page, indent);
    page_text(page, g_ptr_array_index(export->notes, i));
    page_add(page, "\n");
  }
}

static void show_text(Page *page, const Export *export, const char *path) {
  page_styled(page, STYLE_BOLD, export->model->name);
  for (size_t i = 0; i < G_N_ELEMENTS(export->figures) && export->figures[i].noun; i++) {
    page_add(page, i ? " and " : ": ");
    page_count(page, export->figures[i].value, export->figures[i].noun);
  }
  page_add(page, " written to ");
  page_text(page, path);
  page_add(page, "\n");
  show_notes(page, export, "  ");
}

// `path` is NULL unless a file was written. Standard output is then DOT, or nothing.
static void show_summary(Export *export, const char *path) {
  Session *session = export->session;
  progress_erase(&session->progress);
  if (export->obstacle) {
    g_ptr_array_set_size(export->notes, 0);
    g_ptr_array_add(export->notes, g_strdup_printf("Nothing was written: %s.", export->obstacle));
  }
  if (session->arguments->json) {
    show_json(session->out, export, path);
  } else if (path) {
    show_text(session->out, export, path);
  } else {
    Page errors = page_new(stderr);
    show_notes(&errors, export, "");
    page_flush(&errors);
    page_free(&errors);
  }
}

static ExitCode run(Session *session) {
  const Arguments *arguments = session->arguments;
  const char *path = output_path(arguments);
  const Format *format = choose_format(path, session->diagnostics);
  Exporter *exporter = format ? choose_exporter(arguments, format, session->diagnostics) : NULL;
  Model *model = exporter ? choose_model(session) : NULL;
  if (!model)
    return EXIT_BAD_INPUT;
  g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
  Export export = {.session = session, .model = model, .format = format->name, .notes = notes};
  bool written = path ? export_file(&export, exporter, path) : exporter(&export);
  if (written || export.obstacle)
    show_summary(&export, written ? path : NULL);
  return export.code;
}

const Command command_graph = {
    .name = "graph",
    .summary = "draws or exports the state graph, or a net",
    .description =
        "Draws the state graph as .dot, .svg, .png or .pdf, or prints it as DOT. -f shades the\n"
        "states that satisfy a formula, and -p draws a property's evidence. Of a large graph it\n"
        "draws a neighbourhood; a .aut file holds all of it. --net draws a net, or writes .pnml.",
    .examples = (const char *const[]){"spring.mc -f 'EG extended' -o spring.svg",
                                      "spring.mc --tree 3 -o tree.pdf",
                                      "locks.mc -p deadlock_free -o why.png",
                                      "locks.mc --net -o locks.svg", NULL},
    .options = OPTIONS_MODEL | OPTIONS_PROPERTIES | OPTIONS_SEARCH | OPTIONS_GRAPH,
    .only_asked_properties = true,
    .run = run,
};
