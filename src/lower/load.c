#include "lower/load.h"

#include "lower/lower.h"
#include "pnml/xml.h"
#include "syntax/parse.h"

#include <string.h>

typedef struct Loader {
  Spec *spec;
  const LoadRequest *request;
  Diagnostics *diagnostics;
  Syntax syntax;
  Program program;
  Selection selection;
  DeclList declarations; // of the user's file
  Name model;            // from -m
  GPtrArray *known;      // names, for "did you mean"
} Loader;

static uint32_t length_of(const char *const *list) {
  return list ? g_strv_length((char **)list) : 0;
}

// A name as it was typed on the command line, with or without its quotes. NULL if the budget
// refuses.
static Name typed_name(Loader *loader, const char *text, size_t length) {
  bool quoted = length >= 2 && text[0] == '"' && text[length - 1] == '"';
  g_autofree char *valid = g_utf8_make_valid(text + quoted, (gssize)(length - (quoted ? 2 : 0)));
  return names_intern(&loader->syntax.names, valid, strlen(valid));
}

static bool is_known(const Loader *loader, const char *name) {
  return g_ptr_array_find_with_equal_func(loader->known, name, g_str_equal, NULL);
}

static Status refuse_unknown(Loader *loader, const char *noun, const char *name) {
  diagnostics_error(loader->diagnostics, (Span){0}, "%s has no %s named '%s'",
                    loader->program.source->name, noun, name);
  diagnostics_suggest(loader->diagnostics, name, (const char *const *)loader->known->pdata,
                      loader->known->len);
  return STATUS_BAD_INPUT;
}

static void gather_constants(GPtrArray *names, DeclList declarations) {
  for (uint32_t i = 0; i < declarations.count; i++) {
    const Decl *decl = declarations.items[i];
    if (decl->kind == DECL_CONST)
      g_ptr_array_add(names, (void *)decl->name.name);
    else if (decl_is_model(decl) || decl->kind == DECL_PROCESS)
      gather_constants(names, decl_is_model(decl) ? decl->model->members : decl->process.members);
  }
}

static Status read_define(Loader *loader, const char *text, Define *define) {
  const char *equals = strchr(text, '=');
  if (!equals || equals == text) {
    diagnostics_error(loader->diagnostics, (Span){0}, "-D needs NAME=VALUE, not '%s'", text);
    return STATUS_BAD_INPUT;
  }
  g_autofree char *written = g_strstrip(g_strndup(text, (gsize)(equals - text)));
  if (!(define->name = typed_name(loader, written, strlen(written))))
    return STATUS_EXHAUSTED;
  if (!is_known(loader, define->name))
    return refuse_unknown(loader, "constant", define->name);
  g_autofree char *label = g_strdup_printf("<-D %s>", define->name);
  const Source *source = sources_add(loader->spec->sources, label, equals + 1, strlen(equals + 1));
  return source ? parse_expression(&loader->syntax, source, &define->value) : STATUS_EXHAUSTED;
}

static Status read_defines(Loader *loader) {
  uint32_t count = length_of(loader->request->defines);
  Define *defines = arena_alloc(&loader->syntax.arena, count, sizeof *defines);
  Status status = defines ? STATUS_OK : STATUS_EXHAUSTED;
  if (count)
    gather_constants(loader->known, loader->declarations);
  for (uint32_t i = 0; i < count && status == STATUS_OK; i++)
    status = read_define(loader, loader->request->defines[i], &defines[i]);
  loader->program.defines = defines;
  loader->program.define_count = count;
  return status;
}

static Status failure_to_read(const Loader *loader) {
  return budget_state(loader->spec->budget) == BUDGET_LEFT ? STATUS_BAD_INPUT : STATUS_EXHAUSTED;
}

static Status read_selection(Loader *loader) {
  const LoadRequest *request = loader->request;
  Arena *arena = &loader->syntax.arena;
  Selection *selection = &loader->selection;
  uint32_t name_count = length_of(request->property_names);
  selection->formula_count = length_of(request->formulas);
  selection->file_count = length_of(request->property_files);
  ClaimSyntax *formulas = arena_alloc(arena, selection->formula_count, sizeof *formulas);
  const Source **files =
      (const Source **)arena_alloc(arena, selection->file_count, sizeof(const Source *));
  Name *names = (Name *)arena_alloc(arena, (size_t)name_count + 1, sizeof *names);
  Status status = formulas && files && names ? STATUS_OK : STATUS_EXHAUSTED;
  for (uint32_t i = 0; i < selection->formula_count && status == STATUS_OK; i++) {
    const Source *source = sources_add(loader->spec->sources, "<formula>", request->formulas[i],
                                       strlen(request->formulas[i]));
    status = source ? parse_claim(&loader->syntax, source, &formulas[i]) : STATUS_EXHAUSTED;
  }
  for (uint32_t i = 0; i < selection->file_count && status == STATUS_OK; i++)
    if (!(files[i] = sources_read(loader->spec->sources, request->property_files[i], (Span){0},
                                  loader->diagnostics)))
      status = failure_to_read(loader);
  for (uint32_t i = 0; i < name_count && status == STATUS_OK; i++)
    if (!(names[i] =
              typed_name(loader, request->property_names[i], strlen(request->property_names[i]))))
      status = STATUS_EXHAUSTED;
  if (request->focus && status == STATUS_OK) {
    const Source *source =
        sources_add(loader->spec->sources, "<state>", request->focus, strlen(request->focus));
    status =
        source ? parse_expression(&loader->syntax, source, &selection->focus) : STATUS_EXHAUSTED;
  }
  selection->formulas = formulas;
  selection->files = files;
  selection->candidates = request->with_candidates;
  selection->names = name_count ? names : NULL;
  selection->own = !selection->file_count && (name_count || !selection->formula_count);
  loader->program.places_by_id = selection->file_count;
  return status;
}

// Whether the model has a property that `check` decides, and one of these names if there are any.
static bool has_property(const Decl *model, const char *const *names) {
  DeclList members = model->model->members;
  for (uint32_t i = 0; i < members.count; i++) {
    Name name = members.items[i]->name.name;
    if (decl_is_decided(members.items[i]) && (!names || (name && g_strv_contains(names, name))))
      return true;
  }
  return false;
}

static bool may_be_taken(const Loader *loader, const Decl *decl) {
  return decl_is_model(decl) && (!loader->model || decl->name.name == loader->model);
}

static Status find_models(Loader *loader) {
  g_ptr_array_set_size(loader->known, 0);
  for (uint32_t i = 0; i < loader->declarations.count; i++)
    if (decl_is_model(loader->declarations.items[i]))
      g_ptr_array_add(loader->known, (void *)loader->declarations.items[i]->name.name);
  if (loader->model && !is_known(loader, loader->model))
    return refuse_unknown(loader, "model", loader->model);
  if (loader->known->len)
    return STATUS_OK;
  diagnostics_error(loader->diagnostics, (Span){0}, "%s declares no model",
                    loader->program.source->name);
  diagnostics_hint(loader->diagnostics, KINDS_OF_MODEL);
  return STATUS_BAD_INPUT;
}

// Leaves in `known` the names of the properties that -p could mean. False if there is no property.
static bool gather_properties(Loader *loader) {
  bool any = false;
  g_ptr_array_set_size(loader->known, 0);
  for (uint32_t i = 0; i < loader->declarations.count; i++) {
    const Decl *decl = loader->declarations.items[i];
    for (uint32_t k = 0; may_be_taken(loader, decl) && k < decl->model->members.count; k++) {
      const Decl *member = decl->model->members.items[k];
      any = any || decl_is_decided(member);
      if (decl_is_decided(member) && member->name.name && loader->selection.own)
        g_ptr_array_add(loader->known, (void *)member->name.name);
    }
  }
  loader->selection.deadlock_free = loader->selection.own && !any;
  if (loader->selection.deadlock_free)
    g_ptr_array_add(loader->known, DEADLOCK_FREE);
  return any;
}

static Status run_job(Loader *loader, LowerJob job) {
  Spec *spec = loader->spec;
  Model *model = NULL;
  job.program = &loader->program;
  job.selection = job.checking_only ? (Selection){0} : loader->selection;
  Status status = lower_model(&job, spec->budget, loader->diagnostics, &model);
  if (!model || vector_push(spec->budget, &spec->models, model))
    return status;
  model_free(model);
  return STATUS_EXHAUSTED;
}

static Status lower_models(Loader *loader) {
  const Selection *selection = &loader->selection;
  Status status = find_models(loader);
  if (status != STATUS_OK)
    return status;
  bool by_property = gather_properties(loader) && loader->request->with_properties;
  for (uint32_t i = 0; i < loader->declarations.count && status != STATUS_EXHAUSTED; i++) {
    const Decl *decl = loader->declarations.items[i];
    if (!decl_is_model(decl))
      continue;
    bool wanted = may_be_taken(loader, decl) &&
                  (!by_property || has_property(decl, selection->own ? selection->names : NULL));
    Status own = run_job(loader, (LowerJob){.decl = decl, .checking_only = !wanted});
    status = status == STATUS_OK ? own : status;
  }
  return status;
}

static Status lower_pnml(Loader *loader) {
  gather_properties(loader);
  Status status = run_job(loader, (LowerJob){.pnml = loader->program.source});
  if (status != STATUS_OK || !loader->model)
    return status;
  const char *name = loader->spec->models.items[0]->name;
  if (typed_name(loader, name, strlen(name)) == loader->model)
    return STATUS_OK;
  g_ptr_array_add(loader->known, (void *)name);
  return refuse_unknown(loader, "model", loader->model);
}

// A contest's properties have names only once they have been read.
static Status select_by_name(Loader *loader) {
  const Selection *selection = &loader->selection;
  for (size_t m = 0; selection->file_count && m < loader->spec->models.count; m++) {
    Model *model = loader->spec->models.items[m];
    size_t kept = 0;
    for (size_t i = 0; i < model->properties.count; i++) {
      Property property = model->properties.items[i];
      if (property.name && property.kind != PROPERTY_CANDIDATE)
        g_ptr_array_add(loader->known, (void *)property.name);
      if (!property.name || g_strv_contains(selection->names, property.name) ||
          property.kind == PROPERTY_CANDIDATE)
        model->properties.items[kept++] = property;
    }
    model->properties.count = kept;
  }
  Status status = STATUS_OK;
  for (const char *const *name = selection->names; *name; name++)
    if (!is_known(loader, *name))
      status = refuse_unknown(loader, "property", *name);
  return status;
}

static bool is_pnml(const Source *source) {
  g_autofree char *name = g_ascii_strdown(source->name, -1);
  return g_str_has_suffix(name, ".pnml") || g_str_has_suffix(name, ".xml") || xml_is_likely(source);
}

static Status read_program(Loader *loader) {
  const LoadRequest *request = loader->request;
  Program *program = &loader->program;
  program->source =
      request->text
          ? sources_add(program->sources, request->path, request->text, strlen(request->text))
          : sources_read(program->sources, request->path, (Span){0}, loader->diagnostics);
  if (!program->source)
    return failure_to_read(loader);
  if (request->model &&
      !(loader->model = typed_name(loader, request->model, strlen(request->model))))
    return STATUS_EXHAUSTED;
  if (is_pnml(program->source))
    return STATUS_OK;
  FileList files = {0};
  Status status = parse_with_imports(&loader->syntax, program->source, &files);
  if (status != STATUS_OK)
    return status;
  loader->declarations = files.items[0]->declarations;
  return catalogue_fill(&program->catalogue, loader->spec->budget, files.items, files.count,
                        loader->diagnostics);
}

static Status load(Loader *loader) {
  Status status = read_program(loader);
  if (status == STATUS_OK)
    status = read_defines(loader);
  if (status == STATUS_OK && loader->request->with_properties)
    status = read_selection(loader);
  if (status == STATUS_OK)
    status = loader->program.catalogue.models ? lower_models(loader) : lower_pnml(loader);
  return status == STATUS_OK && loader->selection.names ? select_by_name(loader) : status;
}

static void loader_free(Loader *loader) {
  catalogue_clear(&loader->program.catalogue, loader->spec->budget);
  syntax_clear(&loader->syntax);
  g_ptr_array_unref(loader->known);
  g_free(loader);
}

Status spec_load(Spec *spec, const LoadRequest *request, Budget *budget, Diagnostics *diagnostics) {
  *spec = (Spec){.budget = budget, .sources = sources_new(budget)};
  if (!spec->sources)
    return STATUS_EXHAUSTED;
  Loader *loader = spec->loader = g_new(Loader, 1);
  *loader = (Loader){
      .spec = spec, .request = request, .diagnostics = diagnostics, .known = g_ptr_array_new()};
  syntax_init(&loader->syntax, budget, spec->sources, diagnostics);
  loader->program = (Program){.sources = spec->sources,
                              .names = &loader->syntax.names,
                              .with_instances = request->with_instances};
  Status status = load(loader);
  loader->request = NULL;
  if (!request->keeps_syntax)
    g_clear_pointer(&spec->loader, loader_free);
  return status;
}

static Status lower_again(Spec *spec, const Model *original, LowerJob job, Diagnostics *diagnostics,
                          Model **model) {
  const Loader *loader = spec->loader;
  job.program = &loader->program;
  for (uint32_t i = 0; i < loader->declarations.count; i++) {
    const Decl *decl = loader->declarations.items[i];
    if (decl_is_model(decl) && g_str_equal(decl->name.name, original->name))
      job.decl = decl;
  }
  job.pnml = job.decl ? NULL : loader->program.source;
  return lower_model(&job, spec->budget, diagnostics, model);
}

Status spec_relower(Spec *spec, const Model *original, Relowering with, Diagnostics *diagnostics,
                    Model **model) {
  LowerJob job = {.selection = with == RELOWER_BARE ? (Selection){0} : spec->loader->selection};
  job.selection.candidates = with == RELOWER_CANDIDATES_TOO;
  return lower_again(spec, original, job, diagnostics, model);
}

Status spec_probe(Spec *spec, const Model *original, const char *text, Probe *probe,
                  Diagnostics *diagnostics, Model **model) {
  Syntax *syntax = &spec->loader->syntax;
  syntax->diagnostics = diagnostics;
  ClaimSyntax claim;
  const Source *source = sources_add(spec->sources, "<input>", text, strlen(text));
  Status status = source ? parse_claim(syntax, source, &claim) : STATUS_EXHAUSTED;
  LowerJob job = {.selection = {.formulas = &claim, .formula_count = 1}, .probe = probe};
  return status == STATUS_OK ? lower_again(spec, original, job, diagnostics, model) : status;
}

void spec_clear(Spec *spec) {
  g_clear_pointer(&spec->loader, loader_free);
  for (size_t i = 0; i < spec->models.count; i++)
    model_free(spec->models.items[i]);
  vector_free(spec->budget, &spec->models);
  if (spec->sources)
    sources_free(spec->sources);
  spec->sources = NULL;
}
